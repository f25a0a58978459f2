/* What a host asks of an animator. Each call checks everything and finds its memory before it changes anything. */
#include <float.h>

#include "animator/machine.h"
#include "base/error.h"

static bool calls_check_fraction(const char *what, double value, reel_error *err) {
    return (value >= 0 && value <= 1) || reel_fail(err, REEL_BAD_VALUE, "%s must be from 0 to 1", what);
}

static bool calls_check_duration(double value, reel_error *err) {
    return (value >= 0 && value <= DBL_MAX) ||
           reel_fail(err, REEL_BAD_VALUE, "a duration must be finite, and 0 or more");
}

/* Room for an `exit` of each of the layer's tracks, and one `enter`. */
static bool calls_reserve_events(reel_animator *animator, const reel_layer_run *layer, reel_error *err) {
    return REEL_RESERVE(&animator->allocator, &animator->queued, layer->tracks.count + 1) ||
           reel_fail_memory(err, NULL);
}

static bool calls_reserve_animation(reel_animator *animator, const reel_state *state, reel_error *err) {
    return !state->animate || reel_animations_reserve(animator) || reel_fail_memory(err, NULL);
}

static const reel_state *calls_find_state(reel_animator *animator, const reel_handle *handle, const char *layer,
                                          const char *state, reel_error *err) {
    if (!handle) handle = reel_animator_handle(animator, layer, state, err);
    if (!handle) return NULL;
    uint32_t number = handle->state->number;
    if (number < reel_handle_count(animator) && handle == reel_handle_at(animator, number)) return handle->state;
    reel_set_error(err, REEL_BAD_VALUE, "the handle is another animator's");
    return NULL;
}

static reel_layer_run *calls_find_layer(const reel_animator *animator, const char *name, reel_error *err) {
    if (!name && animator->controller->layer_count) return animator->layers;
    uint32_t layer = reel_controller_find_layer(animator->controller, name, err);
    return layer == REEL_NONE ? NULL : &animator->layers[layer];
}

static reel_track *calls_find_track(const reel_animator *animator, reel_track_id id, reel_layer_run **layer,
                                    reel_error *err) {
    reel_track *track = reel_animator_locate(animator, id, layer);
    if (!track) reel_set_error(err, REEL_UNKNOWN_TRACK, "there is no track %llu", (unsigned long long)id);
    return track;
}

static bool calls_read_fade(const reel_switch_desc *desc, reel_fade_spec *fade, reel_error *err) {
    if (desc->duration != 0 && desc->normalized_duration != 0) {
        return reel_fail(err, REEL_BAD_VALUE, "a fade has a duration or a normalized duration, not both");
    }
    if ((unsigned)desc->mode > REEL_FADE_DISSOLVE) return reel_fail(err, REEL_BAD_VALUE, "there is no such fade mode");
    bool normalized = desc->normalized_duration != 0;
    double duration = reel_field_value(normalized ? desc->normalized_duration : desc->duration, 0);
    *fade = (reel_fade_spec){duration, normalized, desc->mode};
    return calls_check_duration(duration, err);
}

static bool calls_read_switch(reel_animator *animator, const reel_switch_desc *desc, reel_waiting_switch *out,
                              reel_error *err) {
    reel_switch_desc options = desc ? *desc : (reel_switch_desc){0};
    out->state = calls_find_state(animator, options.handle, options.layer, options.state, err);
    out->offset = options.offset;
    return out->state && calls_read_fade(&options, &out->fade, err) &&
           calls_check_fraction("an offset", options.offset, err);
}

reel_track_id reel_animator_switch(reel_animator *animator, const reel_switch_desc *desc, reel_error *err) {
    reel_waiting_switch next;
    if (!calls_read_switch(animator, desc, &next, err)) return 0;
    reel_layer_run *layer = &animator->layers[next.state->layer];
    if (!calls_reserve_events(animator, layer, err) || !calls_reserve_animation(animator, next.state, err)) return 0;
    layer->halted = false;
    layer->must_decide = true;
    layer->waiting.count = 0;
    return reel_layer_switch(animator, layer, next.state, next.offset, next.fade)->id;
}

bool reel_animator_queue(reel_animator *animator, const reel_switch_desc *desc, reel_error *err) {
    reel_waiting_switch next;
    if (!calls_read_switch(animator, desc, &next, err)) return false;
    reel_layer_run *layer = &animator->layers[next.state->layer];
    if (layer->waiting.count == REEL_MAX_WAITING) {
        return reel_fail(err, REEL_OVER_LIMIT, "the layer \"%s\" already has %d states queued, which is the limit",
                         layer->def->name, REEL_MAX_WAITING);
    }
    return REEL_PUSH(&animator->allocator, &layer->waiting, next) || reel_fail_memory(err, NULL);
}

reel_track_id reel_animator_play(reel_animator *animator, const char *state, reel_error *err) {
    return reel_animator_switch(animator, &(reel_switch_desc){.state = state}, err);
}

reel_track_id reel_animator_cross_fade(reel_animator *animator, const char *state, double ms, reel_error *err) {
    return reel_animator_switch(animator, &(reel_switch_desc){.state = state, .duration = ms}, err);
}

reel_track_id reel_animator_spawn(reel_animator *animator, const reel_spawn_desc *desc, reel_error *err) {
    reel_spawn_desc options = desc ? *desc : (reel_spawn_desc){0};
    const reel_state *state = calls_find_state(animator, options.handle, options.layer, options.state, err);
    double weight = reel_field_value(options.weight, 1);
    if (!state || !calls_check_fraction("an offset", options.offset, err) ||
        !calls_check_fraction("a weight", weight, err)) {
        return 0;
    }
    reel_layer_run *layer = &animator->layers[state->layer];
    if (layer->spawn_count == layer->def->max_spawns) {
        reel_set_error(err, REEL_SPAWN_LIMIT, "the layer \"%s\" already has its max_spawns of %lu spawned tracks",
                       layer->def->name, (unsigned long)layer->def->max_spawns);
        return 0;
    }
    uint32_t needed = layer->def->max_tracks + layer->spawn_count + 1;
    animator->last_tracks = NULL;
    if (!REEL_RESERVE(&animator->allocator, &layer->tracks, needed - layer->tracks.count) ||
        !REEL_RESERVE(&animator->allocator, &animator->queued, 1)) {
        reel_fail_memory(err, NULL);
        return 0;
    }
    if (!calls_reserve_animation(animator, state, err)) return 0;
    return reel_layer_add_track(animator, layer, state, options.offset, REEL_TRACK_SPAWNED, weight)->id;
}

static reel_track *calls_find_spawned(const reel_animator *animator, reel_track_id id, reel_error *err) {
    reel_layer_run *layer = NULL;
    reel_track *track = calls_find_track(animator, id, &layer, err);
    if (!track || track->role == REEL_TRACK_SPAWNED) return track;
    reel_set_error(err, REEL_BAD_VALUE, "the track %llu was not spawned", (unsigned long long)id);
    return NULL;
}

bool reel_animator_set_track_transform(reel_animator *animator, reel_track_id track, reel_matrix transform,
                                       reel_error *err) {
    reel_track *found = calls_find_spawned(animator, track, err);
    if (!found) return false;
    if (!reel_matrix_is_finite(&transform)) return reel_fail(err, REEL_BAD_VALUE, "a transform must be finite");
    found->transform = transform;
    found->has_transform = true;
    return true;
}

bool reel_animator_set_track_blend(reel_animator *animator, reel_track_id track, bool blend, reel_error *err) {
    reel_track *found = calls_find_spawned(animator, track, err);
    if (found) found->blends = blend;
    return found != NULL;
}

static void calls_stop_spawned(const reel_layer_run *layer, reel_track *track, double ms) {
    track->share = reel_track_weight(layer, track);
    track->stop = (reel_fade){0, ms};
    track->ending = ms < REEL_SHORTEST_SPAN;
}

static void calls_halt(reel_animator *animator, reel_layer_run *layer, double ms) {
    reel_layer_switch(animator, layer, NULL, 0, (reel_fade_spec){.duration = ms});
    layer->halted = true;
    layer->waiting.count = 0;
}

bool reel_animator_stop_track(reel_animator *animator, reel_track_id track, double ms, reel_error *err) {
    reel_layer_run *layer = NULL;
    if (!calls_check_duration(ms, err)) return false;
    reel_track *found = calls_find_track(animator, track, &layer, err);
    if (!found || !calls_reserve_events(animator, layer, err)) return false;
    switch ((reel_track_role)found->role) {
    case REEL_TRACK_CURRENT: calls_halt(animator, layer, ms); break;
    case REEL_TRACK_FADING: reel_layer_fold(animator, layer, found); break;
    case REEL_TRACK_SPAWNED: calls_stop_spawned(layer, found, ms); break;
    }
    reel_layer_remove_ended(animator, layer);
    return true;
}

bool reel_animator_stop_layer(reel_animator *animator, const char *layer, double ms, reel_error *err) {
    reel_layer_run *found = calls_find_layer(animator, layer, err);
    if (!found || !calls_check_duration(ms, err) || !calls_reserve_events(animator, found, err)) return false;
    calls_halt(animator, found, ms);
    for (uint32_t i = 0; i < found->tracks.count; i++) {
        reel_track *track = &found->tracks.items[i];
        if (track->role == REEL_TRACK_SPAWNED) calls_stop_spawned(found, track, ms);
    }
    reel_layer_remove_ended(animator, found);
    return true;
}

bool reel_animator_set_parameter(reel_animator *animator, uint32_t parameter, double value, reel_error *err) {
    const reel_controller *controller = animator->controller;
    if (parameter >= controller->parameter_count) {
        return reel_fail(err, REEL_UNKNOWN_PARAMETER, "there is no parameter %lu", (unsigned long)parameter);
    }
    const reel_parameter_def *def = &controller->parameters[parameter];
    if (!isfinite(value)) return reel_fail(err, REEL_BAD_VALUE, "the value of \"%s\" must be finite", def->name);
    if (def->type != REEL_PARAMETER_NUMBER) value = value != 0;
    if (animator->parameters[parameter] == value) return true;
    animator->parameters[parameter] = value;
    for (uint32_t i = 0; i < controller->layer_count; i++) animator->layers[i].must_decide = true;
    return true;
}

static bool calls_set_named(reel_animator *animator, const char *name, reel_parameter_type type, double value,
                            reel_error *err) {
    static const char *const type_names[] = {"number", "bool", "trigger"};
    uint32_t parameter = reel_controller_find_parameter(animator->controller, name, err);
    if (parameter == REEL_NONE) return false;
    reel_parameter_type actual = animator->controller->parameters[parameter].type;
    if (actual != type) {
        return reel_fail(err, REEL_BAD_VALUE, "\"%s\" is a %s, not a %s", name, type_names[actual], type_names[type]);
    }
    return reel_animator_set_parameter(animator, parameter, value, err);
}

bool reel_animator_set_number(reel_animator *animator, const char *name, double value, reel_error *err) {
    return calls_set_named(animator, name, REEL_PARAMETER_NUMBER, value, err);
}

bool reel_animator_set_bool(reel_animator *animator, const char *name, bool value, reel_error *err) {
    return calls_set_named(animator, name, REEL_PARAMETER_BOOL, value, err);
}

bool reel_animator_trigger(reel_animator *animator, const char *name, reel_error *err) {
    return calls_set_named(animator, name, REEL_PARAMETER_TRIGGER, 1, err);
}

bool reel_animator_reset_trigger(reel_animator *animator, const char *name, reel_error *err) {
    return calls_set_named(animator, name, REEL_PARAMETER_TRIGGER, 0, err);
}

bool reel_animator_set_speed(reel_animator *animator, double speed, reel_error *err) {
    if (!reel_check_speed(speed, err)) return false;
    animator->speed = speed;
    return true;
}

bool reel_animator_set_layer_speed(reel_animator *animator, const char *layer, double speed, reel_error *err) {
    reel_layer_run *found = calls_find_layer(animator, layer, err);
    if (!found || !reel_check_speed(speed, err)) return false;
    found->speed = speed;
    return true;
}

bool reel_animator_set_track_speed(reel_animator *animator, reel_track_id track, double speed, reel_error *err) {
    reel_layer_run *layer = NULL;
    reel_track *found = calls_find_track(animator, track, &layer, err);
    if (!found || !reel_check_speed(speed, err)) return false;
    found->speed = speed;
    return true;
}

bool reel_animator_seek(reel_animator *animator, reel_track_id track, double ms, reel_error *err) {
    reel_layer_run *layer = NULL;
    reel_track *found = calls_find_track(animator, track, &layer, err);
    if (!found) return false;
    if (!(fabs(ms) <= REEL_MAX_SEEK)) return reel_fail(err, REEL_BAD_VALUE, "a time must be from -1e15 to 1e15");
    reel_track_seek(animator, layer, found, ms);
    return true;
}

bool reel_animator_set_layer_weight(reel_animator *animator, const char *layer, double weight, reel_error *err) {
    reel_layer_run *found = calls_find_layer(animator, layer, err);
    if (!found || !calls_check_fraction("a weight", weight, err)) return false;
    found->weight = weight;
    return true;
}
