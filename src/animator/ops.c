/* The ops of an actions file: each reads its keys and makes one call on the animator. */
#include "animator/ops.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

#include "animator/controller/members.h"
#include "animator/machine.h"

/* What a `save` made. The bytes follow the name's NUL, in one block. */
typedef struct ops_save {
    char *name;
    reel_bytes bytes;
} ops_save;

typedef struct reel_named_saves {
    REEL_ARRAY(ops_save) list;
    reel_hash_index index;
} reel_named_saves;

/* One action that is being run. A fault in `members` refuses it, as does a call that fails. */
typedef struct ops_call {
    reel_members members;
    const reel_json *object;
    reel_actions *actions;
    reel_animator *animator;
    reel_error refusal;
    double dt;
} ops_call;

static const char *ops_text(ops_call *call, const char *key) {
    return reel_members_text(&call->members, call->object, key);
}

static double ops_number(ops_call *call, const char *key) {
    return reel_members_number(&call->members, call->object, key);
}

static reel_switch_desc ops_read_switch(ops_call *call) {
    reel_switch_desc desc = {0};
    desc.state = ops_text(call, "state");
    desc.layer = ops_text(call, "layer");
    desc.offset = ops_number(call, "offset");
    desc.duration = reel_members_field(&call->members, call->object, "duration");
    desc.normalized_duration = reel_members_field(&call->members, call->object, "normalized_duration");
    uint32_t mode = reel_members_choice(&call->members, call->object, "mode", REEL_FADE_MODE_WORDS);
    if (mode) desc.mode = (reel_fade_mode)(mode - 1);
    return desc;
}

static bool ops_switch(ops_call *call) {
    reel_switch_desc desc = ops_read_switch(call);
    return !call->members.failed && reel_animator_switch(call->animator, &desc, &call->refusal);
}

static bool ops_queue(ops_call *call) {
    reel_switch_desc desc = ops_read_switch(call);
    return !call->members.failed && reel_animator_queue(call->animator, &desc, &call->refusal);
}

/* Reads an array of exactly `count` numbers. Returns false if the key is absent, and after a fault. */
static bool ops_floats(ops_call *call, const char *key, float *out, uint32_t count) {
    const reel_json *list = reel_json_get(call->object, key);
    if (!reel_members_expect(&call->members, list, REEL_JSON_ARRAY)) return false;
    if (list->count != count) {
        reel_members_fail(&call->members, list, REEL_BAD_VALUE, "must have %lu numbers, not %lu", (unsigned long)count,
                          (unsigned long)list->count);
    }
    for (uint32_t i = 0; i < count && !call->members.failed; i++) {
        const reel_json *item = &list->items[i];
        if (!reel_members_expect(&call->members, item, REEL_JSON_NUMBER)) break;
        if (fabs(item->number) <= FLT_MAX) {
            out[i] = (float)item->number;
        } else {
            reel_members_fail(&call->members, item, REEL_BAD_VALUE, "is too large");
        }
    }
    return !call->members.failed;
}

static bool ops_transform(ops_call *call, reel_matrix *matrix) {
    float m[6];
    if (!ops_floats(call, "transform", m, 6)) return false;
    *matrix = (reel_matrix){m[0], m[1], m[2], m[3], m[4], m[5]};
    return true;
}

static bool ops_spawn(ops_call *call) {
    reel_spawn_desc desc = {0};
    desc.state = ops_text(call, "state");
    desc.layer = ops_text(call, "layer");
    desc.offset = ops_number(call, "offset");
    desc.weight = reel_members_field(&call->members, call->object, "weight");
    bool blend = reel_members_flag(&call->members, call->object, "blend");
    reel_matrix transform;
    bool placed = ops_transform(call, &transform);
    reel_track_id track = call->members.failed ? 0 : reel_animator_spawn(call->animator, &desc, &call->refusal);
    return track && reel_animator_set_track_blend(call->animator, track, blend, &call->refusal) &&
           (!placed || reel_animator_set_track_transform(call->animator, track, transform, &call->refusal));
}

/* The id under "track". One that no track can have gives 0, which every call refuses. */
static reel_track_id ops_track(ops_call *call) {
    double id = ops_number(call, "track");
    if (!isfinite(id) || id != floor(id)) {
        reel_members_fail(&call->members, reel_json_get(call->object, "track"), REEL_BAD_VALUE,
                          "must be a whole number");
    }
    return id > 0 && id < 1e19 ? (reel_track_id)id : 0;
}

static bool ops_stop(ops_call *call) {
    if (!reel_json_get(call->object, "track") == !reel_json_get(call->object, "layer")) {
        reel_members_fail(&call->members, call->object, REEL_BAD_FORMAT, "stop takes either \"track\" or \"layer\"");
    }
    const char *layer = ops_text(call, "layer");
    reel_track_id track = ops_track(call);
    double duration = ops_number(call, "duration");
    if (call->members.failed) return false;
    if (layer) return reel_animator_stop_layer(call->animator, layer, duration, &call->refusal);
    return reel_animator_stop_track(call->animator, track, duration, &call->refusal);
}

/* The "track", or else the current one of the "layer" or of the first layer. Returns false if the action is refused. */
static bool ops_target(ops_call *call, reel_track_id *track) {
    bool by_id = reel_json_get(call->object, "track") != NULL;
    if (by_id && reel_json_get(call->object, "layer")) {
        reel_members_fail(&call->members, call->object, REEL_BAD_FORMAT, "give \"track\" or \"layer\", not both");
    }
    const char *name = ops_text(call, "layer");
    *track = ops_track(call);
    if (call->members.failed || by_id) return !call->members.failed;
    const reel_controller *controller = reel_animator_controller(call->animator);
    uint32_t layer = name ? reel_controller_find_layer(controller, name, &call->refusal) : 0;
    if (layer == REEL_NONE) return false;
    *track = reel_animator_layer(call->animator, layer).current.id;
    return *track || reel_fail(&call->refusal, REEL_UNKNOWN_TRACK, "the layer has no current track");
}

static bool ops_seek(ops_call *call) {
    double time = ops_number(call, "time");
    reel_track_id track = 0;
    return ops_target(call, &track) && reel_animator_seek(call->animator, track, time, &call->refusal);
}

static bool ops_set_track_speed(ops_call *call) {
    double speed = ops_number(call, "speed");
    reel_track_id track = 0;
    return ops_target(call, &track) && reel_animator_set_track_speed(call->animator, track, speed, &call->refusal);
}

static bool ops_set_layer_speed(ops_call *call) {
    const char *layer = ops_text(call, "layer");
    double speed = ops_number(call, "speed");
    return !call->members.failed && reel_animator_set_layer_speed(call->animator, layer, speed, &call->refusal);
}

static bool ops_set_parameter(ops_call *call) {
    const char *name = ops_text(call, "name");
    const reel_json *value = reel_json_get(call->object, "value");
    if (value->type != REEL_JSON_BOOL && value->type != REEL_JSON_NUMBER) {
        reel_members_fail(&call->members, value, REEL_BAD_VALUE, "must be a finite number, true or false");
    }
    if (call->members.failed) return false;
    if (value->type == REEL_JSON_BOOL)
        return reel_animator_set_bool(call->animator, name, value->boolean, &call->refusal);
    return reel_animator_set_number(call->animator, name, value->number, &call->refusal);
}

static bool ops_trigger(ops_call *call) {
    const char *name = ops_text(call, "name");
    return name && reel_animator_trigger(call->animator, name, &call->refusal);
}

static bool ops_reset_trigger(ops_call *call) {
    const char *name = ops_text(call, "name");
    return name && reel_animator_reset_trigger(call->animator, name, &call->refusal);
}

static bool ops_set_handle(ops_call *call) {
    const reel_json *speed = reel_json_get(call->object, "speed"), *wrap = reel_json_get(call->object, "wrap");
    bool clears_speed = reel_json_is(speed, REEL_JSON_NULL), clears_wrap = reel_json_is(wrap, REEL_JSON_NULL);
    const char *state = ops_text(call, "state");
    const char *layer = ops_text(call, "layer");
    double new_speed = clears_speed ? 0 : ops_number(call, "speed");
    uint32_t new_wrap = clears_wrap ? 0 : reel_members_choice(&call->members, call->object, "wrap", REEL_WRAP_WORDS);
    if (call->members.failed) return false;

    reel_handle *handle = reel_animator_handle(call->animator, layer, state, &call->refusal);
    if (!handle || (speed && !reel_handle_set_speed(handle, new_speed, &call->refusal))) return false;
    if (clears_speed) reel_handle_clear_speed(handle);
    if (wrap) reel_handle_set_wrap(handle, (reel_wrap)new_wrap);
    return true;
}

static bool ops_set_layer_weight(ops_call *call) {
    const char *layer = ops_text(call, "layer");
    double weight = ops_number(call, "weight");
    return !call->members.failed && reel_animator_set_layer_weight(call->animator, layer, weight, &call->refusal);
}

static bool ops_set_speed(ops_call *call) {
    double speed = ops_number(call, "speed");
    return !call->members.failed && reel_animator_set_speed(call->animator, speed, &call->refusal);
}

static reel_override ops_override(ops_call *call, const char *key) {
    if (!reel_json_get(call->object, key)) return REEL_OVERRIDE_NONE;
    return reel_members_flag(&call->members, call->object, key) ? REEL_OVERRIDE_TRUE : REEL_OVERRIDE_FALSE;
}

static bool ops_animate(ops_call *call) {
    reel_start_desc start = reel_members_start(&call->members, call->object);
    reel_keyframes_desc desc = {.warnings = call->actions->warnings, .allocator = call->actions->allocator};
    desc.relative = ops_override(call, "relative");
    desc.inherit = ops_override(call, "inherit");
    reel_keyframes *keyframes = reel_members_keyframes(&call->members, reel_json_get(call->object, "keyframes"), &desc);
    bool started = keyframes && reel_animator_animate(call->animator, keyframes, &start, &call->refusal);
    reel_keyframes_destroy(keyframes);
    return started;
}

static bool ops_skip_animations(ops_call *call) {
    bool kept_too = reel_members_flag(&call->members, call->object, "kept_too");
    if (!call->members.failed) reel_animator_skip_animations(call->animator, kept_too);
    return !call->members.failed;
}

static bool ops_clear_animations(ops_call *call) {
    reel_animator_clear_animations(call->animator);
    return true;
}

static ops_save *ops_find_save(const reel_named_saves *saves, const char *name) {
    uint64_t hash = reel_hash(name, strlen(name), 0);
    for (uint32_t cursor = 0, row; saves && (row = reel_hash_index_next(&saves->index, hash, &cursor)) != REEL_NONE;) {
        if (strcmp(saves->list.items[row].name, name) == 0) return &saves->list.items[row];
    }
    return NULL;
}

/* The save of that name, or a new, empty one. NULL if memory ran out. */
static ops_save *ops_add_save(reel_actions *actions, const char *name) {
    const reel_allocator *allocator = &actions->allocator;
    ops_save *known = ops_find_save(actions->saves, name);
    if (known) return known;
    if (!actions->saves) actions->saves = reel_allocate(allocator, 1, sizeof *actions->saves);
    reel_named_saves *saves = actions->saves;
    if (!saves || !REEL_RESERVE(allocator, &saves->list, 1) ||
        !reel_hash_index_add(&saves->index, allocator, reel_hash(name, strlen(name), 0), saves->list.count)) {
        return NULL;
    }
    saves->list.items[saves->list.count] = (ops_save){0};
    return &saves->list.items[saves->list.count++];
}

void reel_actions_forget_saves(reel_actions *actions) {
    reel_named_saves *saves = actions->saves;
    if (!saves) return;
    for (uint32_t i = 0; i < saves->list.count; i++) reel_free(&actions->allocator, saves->list.items[i].name);
    REEL_ARRAY_FREE(&actions->allocator, &saves->list);
    reel_hash_index_free(&saves->index, &actions->allocator);
    reel_free(&actions->allocator, saves);
    actions->saves = NULL;
}

static bool ops_save_state(ops_call *call) {
    const char *name = ops_text(call, "name");
    if (!name) return false;
    const reel_allocator *allocator = &call->actions->allocator;
    size_t name_size = strlen(name) + 1, size = reel_animator_save(call->animator, NULL, 0);
    char *block = reel_allocate(allocator, name_size + size, 1);
    ops_save *save = block ? ops_add_save(call->actions, name) : NULL;
    reel_free(allocator, save ? save->name : block);
    if (!save) return reel_fail_memory(&call->refusal, NULL);
    reel_animator_save(call->animator, block + name_size, size);
    *save = (ops_save){memcpy(block, name, name_size), {block + name_size, size}};
    return true;
}

static bool ops_restore_state(ops_call *call) {
    const char *name = ops_text(call, "name");
    if (!name) return false;
    const ops_save *save = ops_find_save(call->actions->saves, name);
    if (!save) return reel_fail(&call->refusal, REEL_BAD_REFERENCE, "nothing has been saved as \"%.200s\"", name);
    return reel_animator_restore(call->animator, save->bytes, &call->refusal);
}

static bool ops_set_track_transform(ops_call *call) {
    reel_track_id track = ops_track(call);
    reel_matrix transform;
    return ops_transform(call, &transform) &&
           reel_animator_set_track_transform(call->animator, track, transform, &call->refusal);
}

static bool ops_set_color(ops_call *call) {
    reel_color_transform color = reel_color_identity();
    ops_floats(call, "multiply", color.multiply, 4);
    ops_floats(call, "add", color.add, 4);
    if (!call->members.failed) reel_animator_set_color(call->animator, color);
    return !call->members.failed;
}

/* Looks up the "part", and gives the overrides in which to change it; or NULL if the action is refused. */
static reel_overrides *ops_part(ops_call *call, reel_part *part) {
    const char *path = ops_text(call, "part");
    const reel_movie *movie = call->animator->pose.movie;
    if (call->members.failed) return NULL;
    if (!movie) {
        reel_set_error(&call->refusal, REEL_UNKNOWN_PART, "there is no movie, so there are no parts");
        return NULL;
    }
    *part = reel_movie_find_part(movie, path, &call->refusal);
    return part->length ? reel_animator_own_overrides(call->animator, &call->refusal) : NULL;
}

static bool ops_set_color_matrix(ops_call *call) {
    float numbers[REEL_COLOR_MATRIX_SIZE];
    bool clears = reel_json_is(reel_json_get(call->object, "matrix"), REEL_JSON_NULL);
    if (!clears && !ops_floats(call, "matrix", numbers, REEL_COLOR_MATRIX_SIZE)) return false;
    const float *matrix = clears ? NULL : numbers;
    if (!reel_json_get(call->object, "part"))
        return reel_animator_set_color_matrix(call->animator, matrix, &call->refusal);
    reel_part part;
    reel_overrides *overrides = ops_part(call, &part);
    return overrides && reel_overrides_color_matrix(overrides, part, matrix, &call->refusal);
}

static bool ops_set_slot(ops_call *call) {
    const reel_json *given = reel_json_get(call->object, "id");
    bool clears = reel_json_is(given, REEL_JSON_NULL);
    double id = clears ? 0 : ops_number(call, "id");
    if (!(id >= 0 && id < REEL_NONE && id == floor(id)))
        reel_members_fail(&call->members, given, REEL_BAD_VALUE, "must be a whole number from 0, or null");
    bool in_front = reel_members_choice(&call->members, call->object, "side", "behind, in_front") == 2;
    reel_part part;
    reel_overrides *overrides = ops_part(call, &part);
    return overrides && reel_overrides_slot(overrides, part, clears ? REEL_NONE : (uint32_t)id,
                                            in_front ? REEL_SLOT_IN_FRONT : REEL_SLOT_BEHIND, &call->refusal);
}

static bool ops_update(ops_call *call) {
    call->dt = ops_number(call, "dt");
    if (!(call->dt >= 0 && isfinite(call->dt))) {
        reel_members_fail(&call->members, reel_json_get(call->object, "dt"), REEL_BAD_VALUE,
                          "must be finite, and 0 or more");
    }
    return !call->members.failed;
}

typedef struct ops_op {
    const char *name, *required, *optional;
    bool (*run)(ops_call *call);
} ops_op;

static const ops_op ops_table[] = {
    {"play", "op, state", "layer, offset", ops_switch},
    {"cross_fade", "op, state", "layer, offset, duration, normalized_duration, mode", ops_switch},
    {"queue", "op, state", "layer, offset, duration, normalized_duration, mode", ops_queue},
    {"seek", "op, time", "track, layer", ops_seek},
    {"spawn", "op, state", "layer, offset, weight, transform, blend", ops_spawn},
    {"set_track_transform", "op, track, transform", "", ops_set_track_transform},
    {"stop", "op", "track, layer, duration", ops_stop},
    {"set_parameter", "op, name, value", "", ops_set_parameter},
    {"trigger", "op, name", "", ops_trigger},
    {"reset_trigger", "op, name", "", ops_reset_trigger},
    {"set_handle", "op, state", "layer, speed, wrap", ops_set_handle},
    {"set_layer_weight", "op, layer, weight", "", ops_set_layer_weight},
    {"set_layer_speed", "op, layer, speed", "", ops_set_layer_speed},
    {"set_track_speed", "op, speed", "track, layer", ops_set_track_speed},
    {"set_speed", "op, speed", "", ops_set_speed},
    {"animate", "op, keyframes", REEL_START_KEYS ", relative, inherit", ops_animate},
    {"skip_animations", "op", "kept_too", ops_skip_animations},
    {"clear_animations", "op", "", ops_clear_animations},
    {"set_color", "op", "multiply, add", ops_set_color},
    {"set_color_matrix", "op, matrix", "part", ops_set_color_matrix},
    {"set_slot", "op, part", "id, side", ops_set_slot},
    {"save", "op, name", "", ops_save_state},
    {"restore", "op, name", "", ops_restore_state},
    {"update", "op, dt", "", ops_update},
};

/* The action's operation, if it has the right keys for it. */
static const ops_op *ops_find_op(ops_call *call) {
    const reel_json *op = reel_json_get(call->object, "op");
    if (!reel_json_is(op, REEL_JSON_STRING)) {
        reel_members_fail(&call->members, call->object, REEL_BAD_FORMAT,
                          "an action is an object with the name of an \"op\"");
        return NULL;
    }
    for (const ops_op *known = ops_table; known != ops_table + REEL_COUNT(ops_table); known++) {
        if (strcmp(known->name, op->string) != 0) continue;
        return reel_members_object(&call->members, call->object, known->name, known->required, known->optional) ? known
                                                                                                                : NULL;
    }
    char names[512];
    size_t used = 0;
    for (size_t i = 0; i < REEL_COUNT(ops_table) && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", ops_table[i].name);
    reel_members_fail(&call->members, op, REEL_BAD_FORMAT, "there is no op \"%.100s\"; there are: %s", op->string,
                      names);
    return NULL;
}

reel_actions_result reel_actions_run(reel_actions *actions, const reel_json_document *document, reel_animator *animator,
                                     double *dt, reel_error *err) {
    ops_call call = {
        .members = {document, err, false}, .object = &document->root, .actions = actions, .animator = animator};
    const ops_op *op = ops_find_op(&call);
    if (!op) return REEL_ACTIONS_FATAL;
    bool updates = op->run == ops_update;
    if (op->run(&call)) {
        *dt = call.dt;
        return updates ? REEL_ACTIONS_UPDATE : REEL_ACTIONS_CALLED;
    }
    if (!call.members.failed)
        reel_json_fail_at(document, call.object->offset, err, call.refusal.status, call.refusal.message);
    if (err->status == REEL_BAD_FORMAT || err->status == REEL_NO_MEMORY) return REEL_ACTIONS_FATAL;
    return updates ? REEL_ACTIONS_REFUSED_UPDATE : REEL_ACTIONS_REFUSED;
}
