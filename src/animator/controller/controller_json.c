/* Reads a controller's JSON into a definition. This checks keys and types; compiling checks values and names. */
#include <math.h>

#include "animator/controller/compile.h"
#include "animator/controller/members.h"
#include "base/file.h"

typedef struct controller_reader {
    reel_members members;
    reel_arena arena;
    const char *file;
} controller_reader;

typedef void controller_item_reader(controller_reader *reader, const reel_json *value, void *item);

/* The items of an array or the members of an object. NULL if the key is absent, but not if the list is empty. */
static const void *controller_read_items(controller_reader *reader, const reel_json *list, reel_json_type type,
                                         controller_item_reader *read, size_t item_size, uint32_t *count) {
    if (!reel_members_expect(&reader->members, list, type)) return NULL;
    char *items = reel_arena_allocate(&reader->arena, list->count, item_size);
    if (!items) {
        reel_fail_memory(reader->members.err, reader->file);
        reader->members.failed = true;
        return NULL;
    }
    for (uint32_t i = 0; i < list->count; i++) read(reader, &list->items[i], items + i * item_size);
    *count = list->count;
    return items;
}

#define CONTROLLER_READ_LIST(reader, object, key, read, items, count) \
    ((items) = \
         controller_read_items(reader, reel_json_get(object, key), REEL_JSON_ARRAY, read, sizeof *(items), &(count)))

/* A 0 that is written out becomes REEL_NONE. */
static uint32_t controller_read_limit(reel_members *members, const reel_json *object, const char *key, uint32_t least,
                                      uint32_t most) {
    const reel_json *value = reel_json_get(object, key);
    if (!reel_members_expect(members, value, REEL_JSON_NUMBER)) return 0;
    if (value->number >= least && value->number <= most && value->number == floor(value->number)) {
        return value->number == 0 ? REEL_NONE : (uint32_t)value->number;
    }
    reel_members_fail(members, value, REEL_BAD_VALUE, "must be a whole number from %lu to %lu", (unsigned long)least,
                      (unsigned long)most);
    return 0;
}

static void controller_read_text(controller_reader *reader, const reel_json *value, void *item) {
    if (reel_members_expect(&reader->members, value, REEL_JSON_STRING)) *(const char **)item = value->string;
}

static void controller_read_parameter(controller_reader *reader, const reel_json *value, void *item) {
    reel_members *members = &reader->members;
    reel_parameter_def *def = item;
    if (!reel_members_object(members, value, "a parameter", "name, type", "default")) return;
    def->name = reel_members_text(members, value, "name");
    uint32_t type = reel_members_choice(members, value, "type", "number, bool, trigger");
    if (!type) return;
    def->type = (reel_parameter_type)(type - 1);
    if (def->type == REEL_PARAMETER_NUMBER) def->value = reel_members_number(members, value, "default");
    if (def->type == REEL_PARAMETER_BOOL) def->value = reel_members_flag(members, value, "default");
    if (def->type == REEL_PARAMETER_TRIGGER) reel_members_object(members, value, "a trigger", "name, type", "");
}

static void controller_read_clip(controller_reader *reader, const reel_json *value, void *item) {
    reel_members *members = &reader->members;
    reel_clip_def *def = item;
    def->name = value->key;
    if (!reel_members_expect(members, value, REEL_JSON_OBJECT)) return;
    if (reel_json_get(value, "animation")) {
        reel_members_object(members, value, "a movie's clip", "animation", "");
        def->animation = reel_members_text(members, value, "animation");
    } else if (!reel_json_get(value, "keyframes") && !reel_json_get(value, "version")) {
        /* Any object would pass for an empty keyframe animation, and a misspelt key would then show nothing. */
        reel_members_fail(members, value, REEL_BAD_FORMAT, "a clip needs \"animation\" or \"keyframes\"");
    }
}

/* Whether `value` suits the parameter's type is checked once parameters can be looked up. */
static void controller_read_condition(controller_reader *reader, const reel_json *value, void *item) {
    static const char comparisons[] = "==, !=, <, <=, >, >=";
    reel_members *members = &reader->members;
    reel_condition_def *def = item;
    const reel_json *operand = reel_json_get(value, "value");
    bool compares = operand || reel_json_get(value, "op");
    if (!reel_members_object(members, value, "a condition", compares ? "parameter, op, value" : "parameter",
                             compares ? "" : "op, value")) {
        return;
    }
    def->parameter = reel_members_text(members, value, "parameter");
    const char *op = reel_members_text(members, value, "op");
    if (!op || !operand) return;
    def->op = (reel_comparison)reel_word_number(comparisons, op);
    if (def->op == REEL_IS_SET) {
        reel_members_fail(members, reel_json_get(value, "op"), REEL_BAD_FORMAT, "must be one of %s; not \"%s\"",
                          comparisons, op);
    }
    if (operand->type == REEL_JSON_BOOL) def->value = operand->boolean;
    if (operand->type == REEL_JSON_NUMBER) def->value = operand->number;
}

#define CONTROLLER_ENTRY_KEYS "conditions, duration, normalized_duration, offset, mode, mute, solo"

static void controller_read_switch(controller_reader *reader, const reel_json *value, const char *what,
                                   const char *optional, reel_transition_def *def) {
    reel_members *members = &reader->members;
    if (!reel_members_object(members, value, what, "to", optional)) return;
    if (!reel_json_is(reel_json_get(value, "to"), REEL_JSON_NULL)) def->to = reel_members_text(members, value, "to");
    CONTROLLER_READ_LIST(reader, value, "conditions", controller_read_condition, def->conditions, def->condition_count);
    def->duration = reel_members_field(members, value, "duration");
    def->normalized_duration = reel_members_field(members, value, "normalized_duration");
    def->offset = reel_members_number(members, value, "offset");
    def->exit_time = reel_members_field(members, value, "exit_time");
    uint32_t mode = reel_members_choice(members, value, "mode", REEL_FADE_MODE_WORDS);
    if (mode) def->mode = (reel_fade_mode)(mode - 1);
    def->mute = reel_members_flag(members, value, "mute");
    def->solo = reel_members_flag(members, value, "solo");
    def->interrupt = reel_members_flag(members, value, "interrupt");
    def->reenter = reel_members_flag(members, value, "reenter");
}

static void controller_read_entry(controller_reader *reader, const reel_json *value, void *item) {
    controller_read_switch(reader, value, "an entry", CONTROLLER_ENTRY_KEYS, item);
}

static void controller_read_transition(controller_reader *reader, const reel_json *value, void *item) {
    controller_read_switch(reader, value, "a state's transition", CONTROLLER_ENTRY_KEYS ", exit_time, interrupt", item);
}

static void controller_read_any_state(controller_reader *reader, const reel_json *value, void *item) {
    controller_read_switch(reader, value, "an any-state transition",
                           CONTROLLER_ENTRY_KEYS ", exit_time, interrupt, reenter", item);
}

static void controller_read_event(controller_reader *reader, const reel_json *value, void *item) {
    reel_members *members = &reader->members;
    reel_event_def *def = item;
    if (!reel_members_object(members, value, "an event", "name", "time, frame, data")) return;
    bool in_frames = reel_json_get(value, "frame") != NULL;
    if (in_frames == (reel_json_get(value, "time") != NULL)) {
        reel_members_fail(members, value, REEL_BAD_FORMAT, "an event needs \"time\" or \"frame\"%s",
                          in_frames ? ", not both" : "");
    }
    def->time = reel_members_number(members, value, in_frames ? "frame" : "time"); /* Compiling converts a frame. */
    def->name = reel_members_text(members, value, "name");
    def->data = reel_members_text(members, value, "data");
}

static void controller_read_state(controller_reader *reader, const reel_json *value, void *item) {
    reel_members *members = &reader->members;
    reel_state_def *def = item;
    if (!reel_members_object(members, value, "a state", "name, clip",
                             "speed, wrap, clip_start, clip_end, events, transitions, animate, " REEL_START_KEYS)) {
        return;
    }
    def->name = reel_members_text(members, value, "name");
    def->clip = reel_members_text(members, value, "clip");
    def->speed = reel_members_field(members, value, "speed");
    def->wrap = (reel_wrap)reel_members_choice(members, value, "wrap", REEL_WRAP_WORDS);
    def->clip_start = reel_members_number(members, value, "clip_start");
    def->clip_end = reel_members_field(members, value, "clip_end");
    CONTROLLER_READ_LIST(reader, value, "events", controller_read_event, def->events, def->event_count);
    CONTROLLER_READ_LIST(reader, value, "transitions", controller_read_transition, def->transitions,
                         def->transition_count);
}

static void controller_read_layer(controller_reader *reader, const reel_json *value, void *item) {
    reel_members *members = &reader->members;
    reel_layer_def *def = item;
    if (!reel_members_object(members, value, "a layer", "name, states",
                             "weight, blend, mask, parts, default_state, entry, any_state, max_tracks, max_spawns")) {
        return;
    }
    def->name = reel_members_text(members, value, "name");
    def->default_state = reel_members_text(members, value, "default_state");
    def->weight = reel_members_field(members, value, "weight");
    def->additive = reel_members_choice(members, value, "blend", "override, additive") == 2;
    def->max_tracks = controller_read_limit(members, value, "max_tracks", 2, REEL_MAX_TRACKS);
    def->max_spawns = controller_read_limit(members, value, "max_spawns", 0, REEL_MAX_SPAWNS);
    CONTROLLER_READ_LIST(reader, value, "mask", controller_read_text, def->mask, def->mask_count);
    CONTROLLER_READ_LIST(reader, value, "parts", controller_read_text, def->parts, def->part_count);
    CONTROLLER_READ_LIST(reader, value, "states", controller_read_state, def->states, def->state_count);
    CONTROLLER_READ_LIST(reader, value, "entry", controller_read_entry, def->entry, def->entry_count);
    CONTROLLER_READ_LIST(reader, value, "any_state", controller_read_any_state, def->any_state, def->any_state_count);
}

static void controller_read_root(controller_reader *reader, const reel_json *root, reel_controller_def *def) {
    reel_members *members = &reader->members;
    if (root->type != REEL_JSON_OBJECT) {
        reel_members_fail(members, root, REEL_BAD_FORMAT,
                          "a controller is an object with \"clips\" and \"layers\", not %s",
                          reel_json_type_name(root->type));
    }
    if (!reel_members_object(members, root, "a controller", "clips, layers", "parameters, max_events")) return;
    def->max_events = controller_read_limit(members, root, "max_events", 1, REEL_MAX_EVENTS);
    def->clips = controller_read_items(reader, reel_json_get(root, "clips"), REEL_JSON_OBJECT, controller_read_clip,
                                       sizeof *def->clips, &def->clip_count);
    CONTROLLER_READ_LIST(reader, root, "parameters", controller_read_parameter, def->parameters, def->parameter_count);
    CONTROLLER_READ_LIST(reader, root, "layers", controller_read_layer, def->layers, def->layer_count);
}

reel_controller *reel_controller_load_memory(reel_bytes json, const reel_controller_desc *desc, reel_error *err) {
    reel_controller_desc options = desc ? *desc : (reel_controller_desc){0};
    if (!options.file) options.file = "controller";
    reel_limits limits = reel_limits_resolve(&options.limits);
    if (json.size > limits.max_bytes) {
        reel_set_error(err, REEL_OVER_LIMIT, "%s: is larger than the limit of %zu bytes", options.file,
                       limits.max_bytes);
        return NULL;
    }

    reel_json_desc syntax = {
        .file = options.file, .lenient = true, .max_depth = limits.max_json_depth, .allocator = options.allocator};
    reel_json_document document;
    if (!reel_json_parse(&document, json, &syntax, err)) return NULL;
    controller_reader reader = {{&document, err, false}, {.allocator = options.allocator}, options.file};
    reel_controller_def def = {0};
    controller_read_root(&reader, &document.root, &def);
    reel_controller *controller =
        reader.members.failed ? NULL : reel_controller_compile(&def, &options, &document, err);
    reel_arena_free(&reader.arena);
    reel_json_free(&document);
    return controller;
}

reel_controller *reel_controller_load(const char *path, const reel_controller_desc *desc, reel_error *err) {
    reel_controller_desc options = desc ? *desc : (reel_controller_desc){0};
    options.file = path;
    reel_file file;
    if (!reel_file_read(&file, path, &options.files, &options.allocator, options.limits.max_bytes, err)) return NULL;
    reel_controller *controller = reel_controller_load_memory(file.contents, &options, err);
    reel_file_release(&file);
    return controller;
}
