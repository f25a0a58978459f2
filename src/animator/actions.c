/* Reads an actions file line by line, and makes each call. */
#include "animator/actions.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "animator/members.h"
#include "animator/tables.h"
#include "base/text.h"

/* What a `save` made. The bytes follow the name's NUL, in one block. */
typedef struct actions_save {
    char *name;
    reel_bytes bytes;
} actions_save;

typedef struct reel_named_saves {
    REEL_ARRAY(actions_save) list;
    reel_hash_index index;
} reel_named_saves;

/* One action that is being run. A fault in `members` refuses it, as does a call that fails. */
typedef struct actions_call {
    reel_members members;
    const reel_json *object;
    reel_actions *actions;
    reel_animator *animator;
    reel_error refusal;
    double dt;
} actions_call;

static const char *actions_text(actions_call *call, const char *key) {
    return reel_members_text(&call->members, call->object, key);
}

/* The texts "nan" and "inf" need no reading: every call refuses them as it refuses any text. */
static double actions_number(actions_call *call, const char *key) {
    return reel_members_number(&call->members, call->object, key);
}

static reel_switch_desc actions_read_switch(actions_call *call) {
    reel_switch_desc desc = {0};
    desc.state = actions_text(call, "state");
    desc.layer = actions_text(call, "layer");
    desc.offset = actions_number(call, "offset");
    desc.duration = reel_members_given(&call->members, call->object, "duration");
    desc.normalized_duration = reel_members_given(&call->members, call->object, "normalized_duration");
    uint32_t mode = reel_members_choice(&call->members, call->object, "mode", REEL_FADE_MODE_WORDS);
    if (mode) desc.mode = (reel_fade_mode)(mode - 1);
    return desc;
}

static bool actions_switch(actions_call *call) {
    reel_switch_desc desc = actions_read_switch(call);
    return !call->members.failed && reel_animator_switch(call->animator, &desc, &call->refusal);
}

static bool actions_queue(actions_call *call) {
    reel_switch_desc desc = actions_read_switch(call);
    return !call->members.failed && reel_animator_queue(call->animator, &desc, &call->refusal);
}

static bool actions_spawn(actions_call *call) {
    reel_spawn_desc desc = {0};
    desc.state = actions_text(call, "state");
    desc.layer = actions_text(call, "layer");
    desc.offset = actions_number(call, "offset");
    desc.weight = reel_members_given(&call->members, call->object, "weight");
    return !call->members.failed && reel_animator_spawn(call->animator, &desc, &call->refusal);
}

/* The id under "track". One that no track can have gives 0, which every call refuses. */
static reel_track_id actions_track(actions_call *call) {
    double id = actions_number(call, "track");
    if (!isfinite(id) || id != floor(id)) {
        reel_members_fail(&call->members, reel_json_get(call->object, "track"), REEL_BAD_VALUE,
                          "must be a whole number");
    }
    return id > 0 && id < 1e19 ? (reel_track_id)id : 0;
}

static bool actions_stop(actions_call *call) {
    if (!reel_json_get(call->object, "track") == !reel_json_get(call->object, "layer")) {
        reel_members_fail(&call->members, call->object, REEL_BAD_FORMAT, "stop takes either \"track\" or \"layer\"");
    }
    const char *layer = actions_text(call, "layer");
    reel_track_id track = actions_track(call);
    double duration = actions_number(call, "duration");
    if (call->members.failed) return false;
    if (layer) return reel_animator_stop_layer(call->animator, layer, duration, &call->refusal);
    return reel_animator_stop_track(call->animator, track, duration, &call->refusal);
}

/* The "track", or else the current one of the "layer" or of the first layer. Returns false if the action is refused. */
static bool actions_target(actions_call *call, reel_track_id *track) {
    bool by_id = reel_json_get(call->object, "track") != NULL;
    if (by_id && reel_json_get(call->object, "layer")) {
        reel_members_fail(&call->members, call->object, REEL_BAD_FORMAT, "give \"track\" or \"layer\", not both");
    }
    const char *name = actions_text(call, "layer");
    *track = actions_track(call);
    if (call->members.failed || by_id) return !call->members.failed;
    const reel_controller *controller = reel_animator_controller(call->animator);
    uint32_t layer = name ? reel_controller_find_layer(controller, name, &call->refusal) : 0;
    if (layer == REEL_NONE) return false;
    *track = reel_animator_layer(call->animator, layer).current.id;
    return *track || reel_fail(&call->refusal, REEL_UNKNOWN_TRACK, "the layer has no current track");
}

static bool actions_seek(actions_call *call) {
    double time = actions_number(call, "time");
    reel_track_id track = 0;
    return actions_target(call, &track) && reel_animator_seek(call->animator, track, time, &call->refusal);
}

static bool actions_set_track_speed(actions_call *call) {
    double speed = actions_number(call, "speed");
    reel_track_id track = 0;
    return actions_target(call, &track) && reel_animator_set_track_speed(call->animator, track, speed, &call->refusal);
}

static bool actions_set_layer_speed(actions_call *call) {
    const char *layer = actions_text(call, "layer");
    double speed = actions_number(call, "speed");
    return !call->members.failed && reel_animator_set_layer_speed(call->animator, layer, speed, &call->refusal);
}

static bool actions_set_parameter(actions_call *call) {
    const char *name = actions_text(call, "name");
    const reel_json *value = reel_json_get(call->object, "value");
    if (value->type != REEL_JSON_BOOL && value->type != REEL_JSON_NUMBER) {
        reel_members_fail(&call->members, value, REEL_BAD_VALUE, "must be a finite number, true or false");
    }
    if (call->members.failed) return false;
    if (value->type == REEL_JSON_BOOL)
        return reel_animator_set_bool(call->animator, name, value->boolean, &call->refusal);
    return reel_animator_set_number(call->animator, name, value->number, &call->refusal);
}

static bool actions_trigger(actions_call *call) {
    const char *name = actions_text(call, "name");
    return name && reel_animator_trigger(call->animator, name, &call->refusal);
}

static bool actions_reset_trigger(actions_call *call) {
    const char *name = actions_text(call, "name");
    return name && reel_animator_reset_trigger(call->animator, name, &call->refusal);
}

static bool actions_set_handle(actions_call *call) {
    const reel_json *speed = reel_json_get(call->object, "speed"), *wrap = reel_json_get(call->object, "wrap");
    bool clears_speed = reel_json_is(speed, REEL_JSON_NULL), clears_wrap = reel_json_is(wrap, REEL_JSON_NULL);
    const char *state = actions_text(call, "state");
    const char *layer = actions_text(call, "layer");
    double new_speed = clears_speed ? 0 : actions_number(call, "speed");
    uint32_t new_wrap = clears_wrap ? 0 : reel_members_choice(&call->members, call->object, "wrap", REEL_WRAP_WORDS);
    if (call->members.failed) return false;

    reel_handle *handle = reel_animator_handle(call->animator, layer, state, &call->refusal);
    if (!handle || (speed && !reel_handle_set_speed(handle, new_speed, &call->refusal))) return false;
    if (clears_speed) reel_handle_clear_speed(handle);
    if (wrap) reel_handle_set_wrap(handle, (reel_wrap)new_wrap);
    return true;
}

static bool actions_set_layer_weight(actions_call *call) {
    const char *layer = actions_text(call, "layer");
    double weight = actions_number(call, "weight");
    return !call->members.failed && reel_animator_set_layer_weight(call->animator, layer, weight, &call->refusal);
}

static bool actions_set_speed(actions_call *call) {
    double speed = actions_number(call, "speed");
    return !call->members.failed && reel_animator_set_speed(call->animator, speed, &call->refusal);
}

static reel_override actions_override(actions_call *call, const char *key) {
    if (!reel_json_get(call->object, key)) return REEL_OVERRIDE_NONE;
    return reel_members_flag(&call->members, call->object, key) ? REEL_OVERRIDE_TRUE : REEL_OVERRIDE_FALSE;
}

static bool actions_animate(actions_call *call) {
    reel_start_desc start = reel_members_start(&call->members, call->object);
    reel_keyframes_desc desc = {.warnings = call->actions->warnings, .allocator = call->actions->allocator};
    desc.relative = actions_override(call, "relative");
    desc.inherit = actions_override(call, "inherit");
    reel_keyframes *keyframes = reel_members_keyframes(&call->members, reel_json_get(call->object, "keyframes"), &desc);
    bool started = keyframes && reel_animator_animate(call->animator, keyframes, &start, &call->refusal);
    reel_keyframes_destroy(keyframes);
    return started;
}

static bool actions_skip_animations(actions_call *call) {
    bool kept_too = reel_members_flag(&call->members, call->object, "kept_too");
    if (!call->members.failed) reel_animator_skip_animations(call->animator, kept_too);
    return !call->members.failed;
}

static bool actions_clear_animations(actions_call *call) {
    reel_animator_clear_animations(call->animator);
    return true;
}

static actions_save *actions_find_save(const reel_named_saves *saves, const char *name) {
    uint64_t hash = reel_hash(name, strlen(name), 0);
    for (uint32_t cursor = 0, row; saves && (row = reel_hash_index_next(&saves->index, hash, &cursor)) != REEL_NONE;) {
        if (strcmp(saves->list.items[row].name, name) == 0) return &saves->list.items[row];
    }
    return NULL;
}

/* The save of that name, or a new, empty one. NULL if memory ran out. */
static actions_save *actions_add_save(reel_actions *actions, const char *name) {
    const reel_allocator *allocator = &actions->allocator;
    actions_save *known = actions_find_save(actions->saves, name);
    if (known) return known;
    if (!actions->saves) actions->saves = reel_allocate(allocator, 1, sizeof *actions->saves);
    reel_named_saves *saves = actions->saves;
    if (!saves || !REEL_RESERVE(allocator, &saves->list, 1) ||
        !reel_hash_index_add(&saves->index, allocator, reel_hash(name, strlen(name), 0), saves->list.count)) {
        return NULL;
    }
    saves->list.items[saves->list.count] = (actions_save){0};
    return &saves->list.items[saves->list.count++];
}

static void actions_forget_saves(reel_actions *actions) {
    reel_named_saves *saves = actions->saves;
    if (!saves) return;
    for (uint32_t i = 0; i < saves->list.count; i++) reel_free(&actions->allocator, saves->list.items[i].name);
    REEL_ARRAY_FREE(&actions->allocator, &saves->list);
    reel_hash_index_free(&saves->index, &actions->allocator);
    reel_free(&actions->allocator, saves);
    actions->saves = NULL;
}

static bool actions_save_state(actions_call *call) {
    const char *name = actions_text(call, "name");
    if (!name) return false;
    const reel_allocator *allocator = &call->actions->allocator;
    size_t name_size = strlen(name) + 1, size = reel_animator_save(call->animator, NULL, 0);
    char *block = reel_allocate(allocator, name_size + size, 1);
    actions_save *save = block ? actions_add_save(call->actions, name) : NULL;
    reel_free(allocator, save ? save->name : block);
    if (!save) return reel_fail_memory(&call->refusal, NULL);
    reel_animator_save(call->animator, block + name_size, size);
    *save = (actions_save){memcpy(block, name, name_size), {block + name_size, size}};
    return true;
}

static bool actions_restore_state(actions_call *call) {
    const char *name = actions_text(call, "name");
    if (!name) return false;
    const actions_save *save = actions_find_save(call->actions->saves, name);
    if (!save) return reel_fail(&call->refusal, REEL_BAD_REFERENCE, "nothing has been saved as \"%.200s\"", name);
    return reel_animator_restore(call->animator, save->bytes, &call->refusal);
}

static bool actions_update(actions_call *call) {
    call->dt = actions_number(call, "dt");
    if (!(call->dt >= 0 && isfinite(call->dt))) {
        reel_members_fail(&call->members, reel_json_get(call->object, "dt"), REEL_BAD_VALUE,
                          "must be finite, and 0 or more");
    }
    return !call->members.failed;
}

typedef struct actions_op {
    const char *name, *required, *optional;
    bool (*run)(actions_call *call);
} actions_op;

static const actions_op actions_ops[] = {
    {"play", "op, state", "layer, offset", actions_switch},
    {"cross_fade", "op, state", "layer, offset, duration, normalized_duration, mode", actions_switch},
    {"queue", "op, state", "layer, offset, duration, normalized_duration, mode", actions_queue},
    {"seek", "op, time", "track, layer", actions_seek},
    {"spawn", "op, state", "layer, offset, weight", actions_spawn},
    {"stop", "op", "track, layer, duration", actions_stop},
    {"set_parameter", "op, name, value", "", actions_set_parameter},
    {"trigger", "op, name", "", actions_trigger},
    {"reset_trigger", "op, name", "", actions_reset_trigger},
    {"set_handle", "op, state", "layer, speed, wrap", actions_set_handle},
    {"set_layer_weight", "op, layer, weight", "", actions_set_layer_weight},
    {"set_layer_speed", "op, layer, speed", "", actions_set_layer_speed},
    {"set_track_speed", "op, speed", "track, layer", actions_set_track_speed},
    {"set_speed", "op, speed", "", actions_set_speed},
    {"animate", "op, keyframes", REEL_START_KEYS ", relative, inherit", actions_animate},
    {"skip_animations", "op", "kept_too", actions_skip_animations},
    {"clear_animations", "op", "", actions_clear_animations},
    {"save", "op, name", "", actions_save_state},
    {"restore", "op, name", "", actions_restore_state},
    {"update", "op, dt", "", actions_update},
};

/* The action's operation, if it has the right keys for it. */
static const actions_op *actions_find_op(actions_call *call) {
    const reel_json *op = reel_json_get(call->object, "op");
    if (!reel_json_is(op, REEL_JSON_STRING)) {
        reel_members_fail(&call->members, call->object, REEL_BAD_FORMAT,
                          "an action is an object with the name of an \"op\"");
        return NULL;
    }
    for (const actions_op *known = actions_ops; known != actions_ops + REEL_COUNT(actions_ops); known++) {
        if (strcmp(known->name, op->string) != 0) continue;
        return reel_members_object(&call->members, call->object, known->name, known->required, known->optional) ? known
                                                                                                                : NULL;
    }
    char names[512];
    size_t used = 0;
    for (size_t i = 0; i < REEL_COUNT(actions_ops) && used < sizeof names; i++)
        used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", actions_ops[i].name);
    reel_members_fail(&call->members, op, REEL_BAD_FORMAT, "there is no op \"%.100s\"; there are: %s", op->string,
                      names);
    return NULL;
}

static reel_actions_result actions_run(reel_actions *actions, const reel_json_document *document,
                                       reel_animator *animator, double *dt, reel_error *err) {
    actions_call call = {
        .members = {document, err, false}, .object = &document->root, .actions = actions, .animator = animator};
    const actions_op *op = actions_find_op(&call);
    if (!op) return REEL_ACTIONS_FATAL;
    bool updates = op->run == actions_update;
    if (op->run(&call)) {
        *dt = call.dt;
        return updates ? REEL_ACTIONS_UPDATE : REEL_ACTIONS_CALLED;
    }
    if (!call.members.failed)
        reel_json_fail_at(document, call.object->offset, err, call.refusal.status, call.refusal.message);
    if (err->status == REEL_BAD_FORMAT || err->status == REEL_NO_MEMORY) return REEL_ACTIONS_FATAL;
    return updates ? REEL_ACTIONS_REFUSED_UPDATE : REEL_ACTIONS_REFUSED;
}

/* The next line that is not blank, without the space and the comma that may end it. Empty at the end. */
static reel_bytes actions_take_line(reel_actions *actions) {
    while (actions->position < actions->size) {
        const char *start = actions->text + actions->position;
        const char *newline = memchr(start, '\n', actions->size - actions->position);
        size_t size = newline ? (size_t)(newline - start) : actions->size - actions->position;
        actions->position += size + 1;
        actions->line++;
        while (size && (start[size - 1] == ' ' || start[size - 1] == '\t' || start[size - 1] == '\r')) size--;
        if (size > 1 && start[size - 1] == ',') size--;
        if (size) return (reel_bytes){start, size};
    }
    return (reel_bytes){0};
}

reel_actions_result reel_actions_next(reel_actions *actions, reel_animator *animator, double *dt, reel_error *err) {
    if (actions->position == 0) actions_forget_saves(actions);
    reel_bytes line = actions_take_line(actions);
    if (!line.size) return REEL_ACTIONS_END;
    if (*(const char *)line.data == '[') {
        reel_set_error(err, REEL_BAD_FORMAT, "%s:%lu:1: actions are one object a line, with no array around them",
                       actions->file, (unsigned long)actions->line);
        return REEL_ACTIONS_FATAL;
    }
    reel_json_desc syntax = {
        .file = actions->file, .lenient = true, .first_line = actions->line, .allocator = actions->allocator};
    reel_json_document document;
    if (!reel_json_parse(&document, line, &syntax, err)) return REEL_ACTIONS_FATAL;
    reel_actions_result result = actions_run(actions, &document, animator, dt, err);
    reel_json_free(&document);
    return result;
}

static char *actions_skip_string(char *text) {
    for (text++; *text && *text != '"' && *text != '\n'; text++) text += *text == '\\' && text[1] && text[1] != '\n';
    return text + (*text == '"');
}

/* A comment may be all of a line, or span several, so comments become spaces before the lines are parsed. One that is
 * never closed stays, for the parser to report. */
static void actions_blank_comments(char *text) {
    while (*text) {
        if (*text == '"') {
            text = actions_skip_string(text);
        } else if (text[0] == '/' && (text[1] == '/' || text[1] == '*')) {
            const char *end = text[1] == '/' ? text + strcspn(text, "\n") : strstr(text + 2, "*/");
            if (!end) return;
            if (text[1] == '*') end += 2;
            for (; text != end; text++) *text = *text == '\n' ? '\n' : ' ';
        } else {
            text++;
        }
    }
}

bool reel_actions_open(reel_actions *actions, reel_bytes contents, const char *file, const reel_allocator *allocator,
                       reel_error *err) {
    *actions = (reel_actions){.file = file};
    if (allocator) actions->allocator = *allocator;
    char *text = actions->text = reel_text_decode(allocator, contents, &actions->size);
    if (!text) return reel_fail_memory(err, file);
    for (size_t i = 0; i < actions->size; i++) {
        if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
    }
    actions_blank_comments(text);
    return true;
}

void reel_actions_close(reel_actions *actions) {
    actions_forget_saves(actions);
    reel_free(&actions->allocator, actions->text);
    actions->text = NULL;
}
