/* Checks a definition's root, parameters and clips. */
#include "animator/controller/compile.h"

#include <float.h>
#include <string.h>

#include "keyframes/clip.h"

enum { COMPILE_DEFAULT_MAX_EVENTS = 4096 };

static bool compile_keyframe_clip(reel_compiler *compiler, const reel_def_path *path, const char *text,
                                  reel_state_clip *clip) {
    const reel_controller_desc *desc = &compiler->desc;
    reel_keyframes_desc options = {.warnings = desc->warnings, .allocator = desc->allocator, .limits = desc->limits};
    if (compiler->document) {
        const reel_json *value = reel_compile_json_at(compiler, path);
        clip->keyframes = reel_keyframes_from_json(compiler->document, value, &options, compiler->err);
        if (!clip->keyframes) return false;
    } else {
        reel_error fault;
        options.file = "keyframes";
        clip->keyframes = reel_keyframes_parse((reel_bytes){text, strlen(text)}, &options, &fault);
        if (!clip->keyframes) return reel_compile_fail(compiler, path, fault.status, "%s", fault.message);
    }

    double *start_values = reel_compile_allocate(compiler, REEL_CHANNEL_COUNT, sizeof *start_values);
    if (!start_values) return false;
    reel_keyframes_sample_clip(clip->keyframes, 0, start_values);
    clip->start_values = start_values;
    clip->channels = reel_keyframes_channels(clip->keyframes);
    clip->length = reel_keyframes_length(clip->keyframes);
    clip->animation = REEL_NONE;
    compiler->controller->channels |= clip->channels;
    return true;
}

static bool compile_clip(reel_compiler *compiler, const reel_clip_def *def, uint32_t index, const reel_def_path *path) {
    reel_state_clip *clip = &compiler->controller->clips[index];
    if (!reel_compile_name(compiler, path, REEL_NAMES_CLIPS, def->name, index)) return false;
    if (!compiler->document && !def->animation == !def->keyframes) {
        return reel_compile_fail(compiler, path, REEL_BAD_FORMAT, "needs one of `animation` and `keyframes`");
    }
    if (def->animation)
        return reel_compile_movie_clip(compiler, REEL_PATH_KEY(path, "animation"), def->animation, clip);
    return compile_keyframe_clip(compiler, path, def->keyframes, clip);
}

static bool compile_clips(reel_compiler *compiler, const reel_controller_def *def) {
    reel_controller *controller = compiler->controller;
    const reel_def_path *path = REEL_PATH_KEY(NULL, "clips");
    if (!reel_compile_list(compiler, path, def->clips, def->clip_count)) return false;
    controller->clips = reel_compile_allocate(compiler, def->clip_count, sizeof *controller->clips);
    if (!controller->clips) return false;
    controller->clip_count = def->clip_count;

    /* From the end, because of two equal keys in a file the last counts. */
    for (uint32_t i = def->clip_count; i-- > 0;) {
        const reel_clip_def *clip = &def->clips[i];
        if (compiler->document && reel_controller_lookup(controller, REEL_NAMES_CLIPS, clip->name) != REEL_NONE)
            continue;
        if (!compile_clip(compiler, clip, i, REEL_PATH_INDEX(path, i))) return false;
    }
    return true;
}

static bool compile_parameter(reel_compiler *compiler, const reel_parameter_def *def, uint32_t index,
                              const reel_def_path *path) {
    const char *name = reel_compile_name(compiler, path, REEL_NAMES_PARAMETERS, def->name, index);
    if (!name || !reel_compile_range(compiler, REEL_PATH_KEY(path, "type"), def->type, 0, REEL_PARAMETER_TRIGGER)) {
        return false;
    }
    const reel_def_path *value_path = REEL_PATH_KEY(path, "default");
    if (!reel_compile_range(compiler, value_path, def->value, -DBL_MAX, DBL_MAX)) return false;
    if (def->type == REEL_PARAMETER_TRIGGER && def->value != 0) {
        return reel_compile_fail(compiler, value_path, REEL_BAD_VALUE, "a trigger cannot start out set");
    }
    double value = def->type == REEL_PARAMETER_NUMBER ? def->value : def->value != 0;
    compiler->controller->parameters[index] = (reel_parameter_def){name, def->type, value};
    return true;
}

static bool compile_root(reel_compiler *compiler, const reel_controller_def *def) {
    reel_controller *controller = compiler->controller;
    const reel_def_path *parameters = REEL_PATH_KEY(NULL, "parameters"), *layers = REEL_PATH_KEY(NULL, "layers");
    controller->max_events = def->max_events ? def->max_events : COMPILE_DEFAULT_MAX_EVENTS;
    if (!reel_compile_range(compiler, REEL_PATH_KEY(NULL, "max_events"), controller->max_events, 1, REEL_MAX_EVENTS) ||
        !reel_compile_list(compiler, parameters, def->parameters, def->parameter_count) ||
        !reel_compile_list(compiler, layers, def->layers, def->layer_count)) {
        return false;
    }

    controller->parameters = reel_compile_allocate(compiler, def->parameter_count, sizeof *controller->parameters);
    controller->layers = reel_compile_allocate(compiler, def->layer_count, sizeof *controller->layers);
    if (!controller->parameters || !controller->layers) return false;
    controller->parameter_count = def->parameter_count;
    controller->layer_count = def->layer_count;

    for (uint32_t i = 0; i < def->parameter_count; i++) {
        if (!compile_parameter(compiler, &def->parameters[i], i, REEL_PATH_INDEX(parameters, i))) return false;
    }
    if (!compile_clips(compiler, def)) return false;
    for (uint32_t i = 0; i < def->layer_count; i++) {
        if (!reel_compile_layer(compiler, &def->layers[i], i, REEL_PATH_INDEX(layers, i))) return false;
    }
    return true;
}

static reel_controller *compile_controller(const reel_controller_def *def, const reel_controller_desc *desc,
                                           const reel_json_document *document, bool made_from_movie, reel_error *err) {
    reel_compiler compiler = {.desc = *desc, .document = document, .err = err};
    compiler.controller = reel_allocate(&desc->allocator, 1, sizeof *compiler.controller);
    if (!compiler.controller) {
        reel_fail_memory(err, desc->file);
        return NULL;
    }
    compiler.controller->arena.allocator = desc->allocator;
    compiler.controller->movie = desc->movie;
    compiler.controller->made_from_movie = made_from_movie;
    if (compile_root(&compiler, def)) return compiler.controller;
    reel_controller_destroy(compiler.controller);
    return NULL;
}

reel_controller *reel_controller_compile(const reel_controller_def *def, const reel_controller_desc *desc,
                                         const reel_json_document *document, reel_error *err) {
    return compile_controller(def, desc, document, false, err);
}

static reel_controller *compile_from_movie(const reel_controller_desc *desc, reel_error *err) {
    if (!desc->movie) {
        reel_set_error(err, REEL_BAD_VALUE, "%s: there is neither a definition nor a movie", desc->file);
        return NULL;
    }
    uint32_t count = reel_movie_animation_count(desc->movie);
    reel_state_def *states = reel_allocate(&desc->allocator, count, sizeof *states);
    if (!states) {
        reel_fail_memory(err, desc->file);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) states[i].name = reel_movie_animation(desc->movie, i).name;

    reel_layer_def layer = {.name = "base", .states = states, .state_count = count};
    if (count) layer.default_state = states[0].name;
    reel_controller_def def = {.layers = &layer, .layer_count = 1};
    reel_controller *controller = compile_controller(&def, desc, NULL, true, err);
    reel_free(&desc->allocator, states);
    return controller;
}

reel_controller *reel_controller_create(const reel_controller_def *def, const reel_controller_desc *desc,
                                        reel_error *err) {
    reel_controller_desc options = desc ? *desc : (reel_controller_desc){0};
    if (!options.file) options.file = "controller";
    return def ? reel_controller_compile(def, &options, NULL, err) : compile_from_movie(&options, err);
}
