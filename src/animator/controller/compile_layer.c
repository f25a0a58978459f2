/* Checks one layer of a definition: its masks, states and transitions. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "animator/controller/compile.h"
#include "animator/controller/members.h"
#include "base/text.h"
#include "keyframes/clip.h"

enum { LAYER_DEFAULT_MAX_TRACKS = 8, LAYER_DEFAULT_MAX_SPAWNS = 32 };

static bool layer_compile_condition(reel_compiler *compiler, const reel_condition_def *def, const reel_def_path *path,
                                    reel_condition *condition) {
    uint32_t parameter = reel_compile_reference(compiler, REEL_PATH_KEY(path, "parameter"), REEL_NAMES_PARAMETERS,
                                                "parameter", def->parameter);
    const reel_def_path *op = REEL_PATH_KEY(path, "op"), *value = REEL_PATH_KEY(path, "value");
    if (parameter == REEL_NONE || !reel_compile_range(compiler, op, def->op, 0, REEL_GREATER_OR_EQUAL)) return false;

    reel_parameter_type type = compiler->controller->parameters[parameter].type;
    if (type == REEL_PARAMETER_TRIGGER && def->op != REEL_IS_SET) {
        return reel_compile_fail(compiler, op, REEL_BAD_FORMAT, "the trigger \"%s\" is tested by its name alone",
                                 def->parameter);
    }
    if (type != REEL_PARAMETER_TRIGGER && def->op == REEL_IS_SET) {
        return reel_compile_fail(compiler, path, REEL_BAD_FORMAT,
                                 "\"%s\" is no trigger, so it needs \"op\" and \"value\"", def->parameter);
    }
    if (type == REEL_PARAMETER_BOOL && def->op != REEL_EQUAL && def->op != REEL_NOT_EQUAL) {
        return reel_compile_fail(compiler, op, REEL_BAD_VALUE, "the bool \"%s\" takes only == and !=", def->parameter);
    }
    const reel_json *operand = type == REEL_PARAMETER_TRIGGER ? NULL : reel_compile_json_at(compiler, value);
    reel_json_type wanted = type == REEL_PARAMETER_BOOL ? REEL_JSON_BOOL : REEL_JSON_NUMBER;
    if (operand && operand->type != wanted) {
        return reel_compile_fail(compiler, value, REEL_BAD_VALUE, "must be %s, as \"%s\" is",
                                 reel_json_type_name(wanted), def->parameter);
    }
    *condition = (reel_condition){parameter, def->op, type == REEL_PARAMETER_NUMBER ? def->value : def->value != 0};
    return reel_compile_range(compiler, value, def->value, -DBL_MAX, DBL_MAX);
}

static bool layer_compile_conditions(reel_compiler *compiler, const reel_transition_def *def, const reel_def_path *path,
                                     reel_transition *transition) {
    if (!reel_compile_list(compiler, path, def->conditions, def->condition_count)) return false;
    reel_condition *conditions = reel_compile_allocate(compiler, def->condition_count, sizeof *conditions);
    if (!conditions) return false;
    for (uint32_t i = 0; i < def->condition_count; i++) {
        if (!layer_compile_condition(compiler, &def->conditions[i], REEL_PATH_INDEX(path, i), &conditions[i])) {
            return false;
        }
    }
    transition->conditions = conditions;
    transition->condition_count = def->condition_count;
    return true;
}

static bool layer_compile_timing(reel_compiler *compiler, const reel_transition_def *def, const reel_def_path *path,
                                 reel_transition *transition) {
    bool normalized = def->normalized_duration != 0;
    const reel_def_path *duration = REEL_PATH_KEY(path, normalized ? "normalized_duration" : "duration");
    const reel_def_path *exit_time = REEL_PATH_KEY(path, "exit_time");
    if (normalized && def->duration != 0) {
        return reel_compile_fail(compiler, duration, REEL_BAD_VALUE, "cannot be given together with \"duration\"");
    }
    double span = reel_field_value(normalized ? def->normalized_duration : def->duration, 0);
    transition->fade = (reel_fade_spec){span, normalized, def->mode};
    transition->offset = def->offset;
    transition->exit_time = reel_field_value(def->exit_time, 0);
    if (def->exit_time != 0 && transition->exit_time <= 0) {
        return reel_compile_fail(compiler, exit_time, REEL_BAD_VALUE, "must be above 0");
    }
    return reel_compile_range(compiler, duration, span, 0, DBL_MAX) &&
           reel_compile_range(compiler, exit_time, transition->exit_time, 0, DBL_MAX) &&
           reel_compile_range(compiler, REEL_PATH_KEY(path, "offset"), def->offset, 0, 1) &&
           reel_compile_range(compiler, REEL_PATH_KEY(path, "mode"), def->mode, 0, REEL_FADE_DISSOLVE);
}

static const reel_state *layer_state_named(const reel_compiler *compiler, const reel_layer *layer, const char *name,
                                           const reel_def_path *path) {
    uint32_t scope = REEL_NAMES_STATES + (uint32_t)(layer - compiler->controller->layers);
    uint32_t index = reel_compile_reference(compiler, path, scope, "state of this layer", name);
    return index == REEL_NONE ? NULL : &layer->states[index];
}

static bool layer_compile_transition(reel_compiler *compiler, reel_layer *layer, const reel_transitions *list,
                                     const reel_transition_def *def, const reel_def_path *path,
                                     reel_transition *transition) {
    if (def->reenter && list != &layer->any_state) {
        return reel_compile_fail(compiler, path, REEL_BAD_FORMAT, "only an any-state transition has \"reenter\"");
    }
    if (list == &layer->entry && (def->exit_time != 0 || def->interrupt)) {
        return reel_compile_fail(compiler, path, REEL_BAD_FORMAT, "an entry has no \"exit_time\" or \"interrupt\"");
    }
    if (list == &layer->entry && !def->to) {
        return reel_compile_fail(compiler, REEL_PATH_KEY(path, "to"), REEL_BAD_VALUE, "an entry cannot be an exit");
    }
    *transition = (reel_transition){.number = layer->transition_count++};
    transition->interrupt = def->interrupt;
    transition->reenter = def->reenter || list != &layer->any_state;
    if (def->to) {
        transition->to = layer_state_named(compiler, layer, def->to, REEL_PATH_KEY(path, "to"));
        if (!transition->to) return false;
    }
    return layer_compile_timing(compiler, def, path, transition) &&
           layer_compile_conditions(compiler, def, REEL_PATH_KEY(path, "conditions"), transition);
}

/* Checks them all, and keeps those that mute and solo leave enabled. With `last`, a cut to that state is appended. */
static bool layer_compile_transitions(reel_compiler *compiler, reel_layer *layer, reel_transitions *list,
                                      const reel_transition_def *defs, uint32_t count, const reel_state *last,
                                      const reel_def_path *path) {
    if (!reel_compile_list(compiler, path, defs, count)) return false;
    reel_transition *items = reel_compile_allocate(compiler, (size_t)count + (last != NULL), sizeof *items);
    if (!items) return false;
    bool has_solo = false;
    for (uint32_t i = 0; i < count; i++) has_solo |= defs[i].solo;

    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!layer_compile_transition(compiler, layer, list, &defs[i], REEL_PATH_INDEX(path, i), &items[kept])) {
            return false;
        }
        if (!defs[i].mute && defs[i].solo == has_solo) kept++;
    }
    if (last) items[kept++] = (reel_transition){.to = last, .number = layer->transition_count++};
    *list = (reel_transitions){items, kept};
    return true;
}

static int layer_compare_events(const void *left, const void *right) {
    const reel_state_event *a = left, *b = right;
    if (a->position != b->position) return a->position < b->position ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* `reel info` prints an animation's length to the nearest millisecond, and what it prints means the end. */
static double layer_round_to_end(const reel_state_clip *clip, double time) {
    return !clip->keyframes && time > clip->length && time <= clip->length + 0.5 ? clip->length : time;
}

/* The event's time in the clip. In a file, it may have been given as a frame. */
static bool layer_time_event(const reel_compiler *compiler, const reel_event_def *event, const reel_def_path *path,
                             const reel_state_clip *clip, double *time) {
    bool in_frames = reel_json_get(reel_compile_json_at(compiler, path), "frame") != NULL;
    const reel_def_path *time_path = REEL_PATH_KEY(path, in_frames ? "frame" : "time");
    if (!reel_compile_range(compiler, time_path, event->time, 0, DBL_MAX)) return false;
    if (in_frames && clip->keyframes) {
        return reel_compile_fail(compiler, time_path, REEL_BAD_VALUE, "a keyframe clip has no frames; give a \"time\"");
    }
    *time = in_frames ? event->time * 1000 / reel_movie_frame_rate(compiler->desc.movie) : event->time;
    *time = layer_round_to_end(clip, *time);
    return true;
}

static void layer_warn_of_lost_event(reel_compiler *compiler, const reel_def_path *path, const char *name, double time,
                                     const reel_state *state, double end) {
    char at[REEL_NUMBER_SIZE], from[REEL_NUMBER_SIZE], to[REEL_NUMBER_SIZE];
    reel_format_float((float)time, at);
    reel_format_float((float)state->start, from);
    reel_format_float((float)end, to);
    reel_compile_warn(
        compiler, path,
        "the event \"%.200s\" never fires: it is at %s ms, and the state \"%.200s\" plays from %s to %s ms", name, at,
        state->name, from, to);
}

static bool layer_compile_events(reel_compiler *compiler, const reel_state_def *def, double end,
                                 const reel_def_path *path, reel_state *state) {
    if (!reel_compile_list(compiler, path, def->events, def->event_count)) return false;
    reel_state_event *events = reel_compile_allocate(compiler, def->event_count, sizeof *events);
    if (!events) return false;
    for (uint32_t i = 0; i < def->event_count; i++) {
        const reel_event_def *event = &def->events[i];
        const reel_def_path *event_path = REEL_PATH_INDEX(path, i);
        if (!event->name) return reel_compile_fail(compiler, event_path, REEL_BAD_FORMAT, "has no name");
        double time = 0;
        if (!layer_time_event(compiler, event, event_path, state->clip, &time)) return false;
        /* A frame's time has no exact decimal, so a typed `clip_start` or `clip_end` may miss it by a rounding error.
         */
        double slack = state->clip->keyframes ? 0 : REEL_SHORTEST_SPAN;
        if (time < state->start - slack || time > end + slack) {
            layer_warn_of_lost_event(compiler, event_path, event->name, time, state, end);
            continue;
        }

        reel_state_event *kept = &events[state->event_count++];
        *kept = (reel_state_event){.position = fmin(fmax(time, state->start), end) - state->start, .order = i};
        kept->name = reel_compile_string(compiler, event->name);
        if (event->data) kept->data = reel_compile_string(compiler, event->data);
        if (!kept->name || (event->data && !kept->data)) return false;
    }
    qsort(events, state->event_count, sizeof *events, layer_compare_events);
    state->events = events;
    return true;
}

static const reel_state_clip *layer_clip_of(reel_compiler *compiler, const reel_state_def *def, uint32_t number,
                                            const reel_def_path *path) {
    const reel_controller *controller = compiler->controller;
    const char *name = def->clip ? def->clip : def->name;
    if (!def->clip && controller->movie && reel_controller_lookup(controller, REEL_NAMES_CLIPS, name) == REEL_NONE) {
        reel_state_clip *clip = reel_compile_allocate(compiler, 1, sizeof *clip);
        if (!clip) return NULL;
        if (!controller->made_from_movie) return reel_compile_movie_clip(compiler, path, name, clip) ? clip : NULL;
        *clip = reel_movie_clip(controller->movie, number);
        return clip;
    }
    uint32_t index = reel_compile_reference(compiler, path, REEL_NAMES_CLIPS, "clip", name);
    return index == REEL_NONE ? NULL : &controller->clips[index];
}

/* Only a file has this key. From C it is set with reel_controller_set_animate(). */
static bool layer_compile_animate(reel_compiler *compiler, const reel_def_path *path, reel_state *state) {
    const reel_json *object = reel_compile_json_at(compiler, path), *value = reel_json_get(object, "animate");
    if (!object) return true;
    reel_members members = {compiler->document, compiler->err, false};
    state->animate_start = reel_members_start(&members, object);
    if (!value) return !members.failed;
    const reel_controller_desc *desc = &compiler->desc;
    reel_keyframes_desc options = {
        .warnings = desc->warnings, .files = desc->files, .allocator = desc->allocator, .limits = desc->limits};
    state->animate = reel_members_keyframes(&members, value, &options);
    if (state->animate) compiler->controller->channels |= reel_keyframes_channels(state->animate);
    return state->animate != NULL;
}

static bool layer_compile_state(reel_compiler *compiler, const reel_state_def *def, const reel_def_path *path,
                                reel_state *state) {
    const reel_state_clip *clip = layer_clip_of(compiler, def, state->number, REEL_PATH_KEY(path, "clip"));
    if (!clip) return false;
    double end = layer_round_to_end(clip, reel_field_value(def->clip_end, clip->length));
    state->clip = clip;
    state->speed = reel_field_value(def->speed, 1);
    state->wrap = def->wrap == REEL_WRAP_DEFAULT ? REEL_WRAP_LOOP : def->wrap;
    state->start = def->clip_start;
    if (!reel_compile_range(compiler, REEL_PATH_KEY(path, "speed"), state->speed, -REEL_MAX_SPEED, REEL_MAX_SPEED) ||
        !reel_compile_range(compiler, REEL_PATH_KEY(path, "wrap"), def->wrap, 0, REEL_WRAP_ONCE) ||
        !reel_compile_range(compiler, REEL_PATH_KEY(path, "clip_start"), state->start, 0, clip->length) ||
        !reel_compile_range(compiler, REEL_PATH_KEY(path, "clip_end"), end, state->start, clip->length)) {
        return false;
    }
    state->length = end - state->start < REEL_SHORTEST_SPAN ? 0 : end - state->start;
    state->whole_clip = state->start == 0 && end == clip->length;
    return layer_compile_events(compiler, def, end, REEL_PATH_KEY(path, "events"), state) &&
           layer_compile_animate(compiler, path, state);
}

static bool layer_compile_mask(reel_compiler *compiler, const reel_layer_def *def, const reel_def_path *path,
                               reel_layer *layer) {
    if (!reel_compile_list(compiler, path, def->mask, def->mask_count)) return false;
    layer->mask = def->mask ? 0 : REEL_ALL_CHANNELS;
    for (uint32_t i = 0; def->mask && i < def->mask_count; i++) {
        const char *name = def->mask[i] ? def->mask[i] : "";
        reel_channels channels = reel_channels_find(name);
        if (!channels) {
            return reel_compile_fail(compiler, REEL_PATH_INDEX(path, i), REEL_BAD_REFERENCE,
                                     "no property is named \"%s\"; the movie's instances go in \"parts\"", name);
        }
        layer->mask |= channels;
    }
    return true;
}

static bool layer_same_part(const reel_part *a, const reel_part *b) {
    return a->length == b->length && memcmp(a->steps, b->steps, a->length * sizeof *a->steps) == 0;
}

static bool layer_compile_parts(reel_compiler *compiler, const reel_layer_def *def, const reel_def_path *path,
                                reel_layer *layer) {
    reel_controller *controller = compiler->controller;
    if (!reel_compile_list(compiler, path, def->parts, def->part_count)) return false;
    layer->has_parts = def->parts != NULL;
    if (def->part_count && !controller->movie) {
        return reel_compile_fail(compiler, path, REEL_BAD_REFERENCE,
                                 "these would be instances of a movie, but no movie was given");
    }
    for (uint32_t i = 0; def->parts && i < def->part_count; i++) {
        reel_error fault;
        reel_part part = reel_movie_find_part(controller->movie, def->parts[i] ? def->parts[i] : "", &fault);
        if (!part.length) {
            return reel_compile_fail(compiler, REEL_PATH_INDEX(path, i), REEL_BAD_REFERENCE, "%s", fault.message);
        }
        uint32_t bit = 0;
        while (bit < controller->parts.count && !layer_same_part(&controller->parts.items[bit], &part)) bit++;
        if (bit == REEL_MAX_LAYER_PARTS) {
            return reel_compile_fail(compiler, REEL_PATH_INDEX(path, i), REEL_OVER_LIMIT,
                                     "the layers list more than %d different parts", REEL_MAX_LAYER_PARTS);
        }
        if (bit == controller->parts.count && !REEL_PUSH(&compiler->desc.allocator, &controller->parts, part)) {
            return reel_fail_memory(compiler->err, compiler->desc.file);
        }
        layer->part_bits |= (uint32_t)1 << bit;
    }
    return true;
}

static bool layer_compile_states(reel_compiler *compiler, const reel_layer_def *def, uint32_t index,
                                 const reel_def_path *path) {
    reel_layer *layer = &compiler->controller->layers[index];
    if (!reel_compile_list(compiler, path, def->states, def->state_count)) return false;
    layer->states = reel_compile_allocate(compiler, def->state_count, sizeof *layer->states);
    if (!layer->states) return false;
    layer->state_count = def->state_count;

    for (uint32_t i = 0; i < def->state_count; i++) {
        const reel_def_path *state_path = REEL_PATH_INDEX(path, i);
        reel_state *state = &layer->states[i];
        state->layer = index;
        state->number = compiler->controller->state_count++;
        state->name = reel_compile_name(compiler, state_path, REEL_NAMES_STATES + index, def->states[i].name, i);
        if (!state->name || !layer_compile_state(compiler, &def->states[i], state_path, state)) return false;
    }
    /* Now that every state has its name, transitions may lead forward. */
    for (uint32_t i = 0; i < def->state_count; i++) {
        const reel_state_def *state = &def->states[i];
        if (!layer_compile_transitions(compiler, layer, &layer->states[i].transitions, state->transitions,
                                       state->transition_count, NULL,
                                       REEL_PATH_KEY(REEL_PATH_INDEX(path, i), "transitions"))) {
            return false;
        }
    }
    return true;
}

/* An additive layer adds a clip's change since its start. So a flash from brightness 3 to 1 adds 0 to -2, and the
 * character goes black. */
static void layer_warn_of_offset_start(reel_compiler *compiler, const reel_layer *layer, const reel_state *state,
                                       const reel_def_path *path) {
    const reel_state_clip *clip = state->clip;
    for (reel_channels set = clip->channels & layer->mask; set; set &= set - 1) {
        reel_channel channel = reel_channels_first(set);
        if (clip->start_values[channel] == reel_transform_default()->values[channel]) continue;
        char start[REEL_NUMBER_SIZE], usual[REEL_NUMBER_SIZE];
        reel_format_double(clip->start_values[channel], start);
        reel_format_double(reel_transform_default()->values[channel], usual);
        reel_compile_warn(compiler, path,
                          "the clip of \"%.200s\" starts with %s at %s, not its default of %s, but an additive layer "
                          "adds only the change since the start; to play it as it is written, use \"animate\"",
                          state->name, reel_channel_name(channel), start, usual);
        return;
    }
}

static bool layer_has_late_exit(reel_transitions list) {
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.items[i].exit_time > 1) return true;
    }
    return false;
}

bool reel_compile_layer(reel_compiler *compiler, const reel_layer_def *def, uint32_t index, const reel_def_path *path) {
    reel_layer *layer = &compiler->controller->layers[index];
    layer->name = reel_compile_name(compiler, path, REEL_NAMES_LAYERS, def->name, index);
    layer->weight = reel_field_value(def->weight, 1);
    layer->additive = def->additive;
    layer->max_tracks = def->max_tracks ? def->max_tracks : LAYER_DEFAULT_MAX_TRACKS;
    layer->max_spawns = def->max_spawns ? def->max_spawns : LAYER_DEFAULT_MAX_SPAWNS;
    if (def->max_spawns == REEL_NONE) layer->max_spawns = 0;
    if (!layer->name || !reel_compile_range(compiler, REEL_PATH_KEY(path, "weight"), layer->weight, 0, 1) ||
        !reel_compile_range(compiler, REEL_PATH_KEY(path, "max_tracks"), layer->max_tracks, 2, REEL_MAX_TRACKS) ||
        !reel_compile_range(compiler, REEL_PATH_KEY(path, "max_spawns"), layer->max_spawns, 0, REEL_MAX_SPAWNS) ||
        !layer_compile_mask(compiler, def, REEL_PATH_KEY(path, "mask"), layer) ||
        !layer_compile_parts(compiler, def, REEL_PATH_KEY(path, "parts"), layer) ||
        !layer_compile_states(compiler, def, index, REEL_PATH_KEY(path, "states"))) {
        return false;
    }

    const reel_state *default_state = NULL;
    if (def->default_state) {
        default_state = layer_state_named(compiler, layer, def->default_state, REEL_PATH_KEY(path, "default_state"));
        if (!default_state) return false;
    }
    if (!layer_compile_transitions(compiler, layer, &layer->entry, def->entry, def->entry_count, default_state,
                                   REEL_PATH_KEY(path, "entry")) ||
        !layer_compile_transitions(compiler, layer, &layer->any_state, def->any_state, def->any_state_count, NULL,
                                   REEL_PATH_KEY(path, "any_state"))) {
        return false;
    }
    bool any_state_is_late = layer_has_late_exit(layer->any_state);
    for (uint32_t i = 0; i < layer->state_count; i++) {
        layer->states[i].has_late_exits = any_state_is_late || layer_has_late_exit(layer->states[i].transitions);
        const reel_def_path *clip_path = REEL_PATH_KEY(REEL_PATH_INDEX(REEL_PATH_KEY(path, "states"), i), "clip");
        if (layer->additive) layer_warn_of_offset_start(compiler, layer, &layer->states[i], clip_path);
    }
    return true;
}
