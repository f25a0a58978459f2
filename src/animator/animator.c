/* Creating and destroying an animator, and reading its layers and tracks. */
#include "animator/machine.h"
#include "base/error.h"

static bool animator_set_up_layer(const reel_animator *animator, const reel_layer *def, reel_layer_run *layer) {
    *layer = (reel_layer_run){.def = def, .weight = def->weight, .speed = 1, .must_decide = true};
    if (animator->controller->channels) {
        layer->held.sums = reel_allocate(&animator->allocator, 2 * REEL_CHANNEL_COUNT, sizeof *layer->held.sums);
        if (!layer->held.sums) return false;
        layer->held.shares = layer->held.sums + REEL_CHANNEL_COUNT;
    }
    return REEL_RESERVE(&animator->allocator, &layer->tracks, def->max_tracks);
}

static void animator_free_layers(const reel_animator *animator, reel_layer_run *layers) {
    const reel_allocator *allocator = &animator->allocator;
    for (uint32_t i = 0; layers && i < animator->controller->layer_count; i++) {
        reel_layer_run *layer = &layers[i];
        REEL_ARRAY_FREE(allocator, &layer->tracks);
        REEL_ARRAY_FREE(allocator, &layer->held.tracks);
        REEL_ARRAY_FREE(allocator, &layer->waiting);
        reel_free(allocator, layer->held.sums);
    }
    reel_free(allocator, layers);
}

reel_layer_run *reel_layers_create(const reel_animator *animator) {
    const reel_controller *controller = animator->controller;
    reel_layer_run *layers = reel_allocate(&animator->allocator, controller->layer_count, sizeof *layers);
    for (uint32_t i = 0; layers && i < controller->layer_count; i++) {
        if (animator_set_up_layer(animator, &controller->layers[i], &layers[i])) continue;
        animator_free_layers(animator, layers);
        return NULL;
    }
    return layers;
}

static bool animator_set_up(reel_animator *animator) {
    const reel_controller *controller = animator->controller;
    const reel_allocator *allocator = &animator->allocator;
    uint32_t most_transitions = 0;
    for (uint32_t i = 0; i < controller->layer_count; i++) {
        if (controller->layers[i].transition_count > most_transitions) {
            most_transitions = controller->layers[i].transition_count;
        }
    }
    animator->layers = reel_layers_create(animator);
    animator->handles = reel_allocate(allocator, controller->state_count, sizeof *animator->handles);
    animator->parameters = reel_allocate(allocator, controller->parameter_count, sizeof *animator->parameters);
    animator->transitions_taken = reel_allocate(allocator, most_transitions, sizeof *animator->transitions_taken);
    if (!animator->layers || !animator->handles || !animator->parameters || !animator->transitions_taken) return false;

    for (uint32_t i = 0; i < controller->parameter_count; i++)
        animator->parameters[i] = controller->parameters[i].value;
    for (uint32_t i = 0; i < controller->layer_count; i++) {
        const reel_layer *layer = &controller->layers[i];
        for (const reel_state *state = layer->states; state != layer->states + layer->state_count; state++)
            animator->handles[state->number] = (reel_handle){state, state->speed, state->wrap};
    }
    animator->channels = controller->channels;
    return true;
}

static bool animator_check_desc(const reel_animator_desc *desc, reel_error *err) {
    if (!desc || (!desc->controller && !desc->movie)) {
        return reel_fail(err, REEL_BAD_VALUE, "an animator needs a controller or a movie");
    }
    if (desc->controller && desc->movie && desc->controller->movie != desc->movie) {
        return reel_fail(err, REEL_BAD_VALUE, "the controller was not made for this movie");
    }
    return (unsigned)desc->root <= REEL_ROOT_KEEP || reel_fail(err, REEL_BAD_VALUE, "there is no such root option");
}

reel_animator *reel_animator_create(const reel_animator_desc *desc, reel_error *err) {
    if (!animator_check_desc(desc, err)) return NULL;
    reel_animator *animator = reel_allocate(&desc->allocator, 1, sizeof *animator);
    if (!animator) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    *animator = (reel_animator){
        .controller = desc->controller,
        .speed = 1,
        .pose = {.root = desc->root, .smooth = desc->smooth, .no_scripts = desc->no_scripts},
        .transform = reel_matrix_identity(),
        .alpha = 1,
        .coloring.color = reel_color_identity(),
        .scratch.allocator = desc->allocator,
        .allocator = desc->allocator,
    };
    if (!desc->controller) {
        reel_controller_desc options = {.movie = desc->movie, .allocator = desc->allocator};
        animator->controller = animator->own_controller = reel_controller_create(NULL, &options, err);
    }
    if (animator->controller) {
        animator->pose.movie = animator->controller->movie;
        if (animator_set_up(animator)) return animator;
        reel_fail_memory(err, NULL);
    }
    reel_animator_destroy(animator);
    return NULL;
}

static void animator_free_staging(const reel_animator *animator, reel_staging *staging) {
    if (!staging) return;
    animator_free_layers(animator, staging->layers);
    void *blocks[] = {staging->parameters, staging->overrides.items, staging->queued.items, staging};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(&animator->allocator, blocks[i]);
}

void reel_animator_destroy(reel_animator *animator) {
    if (!animator) return;
    reel_allocator allocator = animator->allocator;
    reel_pair_cache_free(&animator->pairs, &allocator);
    reel_scratch_free(&animator->scratch);
    REEL_ARRAY_FREE(&allocator, &animator->queued);
    REEL_ARRAY_FREE(&allocator, &animator->reported);
    for (uint32_t i = 0; i < animator->sprites.count; i++) reel_free(&allocator, animator->sprites.items[i].state);
    REEL_ARRAY_FREE(&allocator, &animator->sprites);
    reel_hash_index_free(&animator->sprite_index, &allocator);
    animator_free_layers(animator, animator->layers);
    animator_free_staging(animator, animator->staging);
    if (animator->animations) reel_tween_release(&animator->animations->tween);
    reel_free(&allocator, animator->animations);
    reel_free(&allocator, animator->handles);
    reel_free(&allocator, animator->parameters);
    reel_free(&allocator, animator->transitions_taken);
    reel_overrides_destroy(animator->own_overrides);
    reel_controller_destroy(animator->own_controller);
    reel_free(&allocator, animator);
}

reel_track *reel_animator_locate(const reel_animator *animator, reel_track_id id, reel_layer_run **layer) {
    for (uint32_t i = 0; i < animator->controller->layer_count; i++) {
        *layer = &animator->layers[i];
        for (uint32_t t = 0; t < (*layer)->tracks.count; t++) {
            if ((*layer)->tracks.items[t].id == id) return &(*layer)->tracks.items[t];
        }
    }
    return NULL;
}

const reel_controller *reel_animator_controller(const reel_animator *animator) {
    return animator->controller;
}

double reel_animator_time(const reel_animator *animator) {
    return animator->time;
}

double reel_animator_speed(const reel_animator *animator) {
    return animator->speed;
}

double reel_animator_parameter(const reel_animator *animator, uint32_t parameter) {
    return parameter < animator->controller->parameter_count ? animator->parameters[parameter] : 0;
}

static reel_track_info animator_describe_track(const reel_layer_run *layer, const reel_track *track) {
    if (!track) return (reel_track_info){0};
    const reel_state *state = track->handle->state;
    return (reel_track_info){
        .id = track->id,
        .state = state->name,
        .role = (reel_track_role)track->role,
        .clip_time = reel_track_clip_time(track),
        .length = state->length,
        .progress = state->length > 0 ? track->playhead / state->length : 1,
        .weight = reel_track_weight(layer, track),
        .finished = track->finished,
    };
}

reel_layer_info reel_animator_layer(const reel_animator *animator, uint32_t layer) {
    if (layer >= animator->controller->layer_count) return (reel_layer_info){0};
    const reel_layer_run *run = &animator->layers[layer];
    double rest = 1;
    for (uint32_t i = 0; i < run->tracks.count; i++) {
        const reel_track *track = &run->tracks.items[i];
        if (track->role != REEL_TRACK_SPAWNED) rest -= reel_track_weight(run, track);
    }
    return (reel_layer_info){
        .name = run->def->name,
        .weight = run->weight,
        .rest = rest > 1e-14 ? rest : 0, /* Less is the rounding of the weights. */
        .track_count = run->tracks.count,
        .current = animator_describe_track(run, reel_layer_current(run)),
        .fading = run->fade.duration > 0,
    };
}

reel_track_info reel_animator_track(const reel_animator *animator, uint32_t layer, uint32_t index) {
    if (layer >= animator->controller->layer_count) return (reel_track_info){0};
    const reel_layer_run *run = &animator->layers[layer];
    return animator_describe_track(run, index < run->tracks.count ? &run->tracks.items[index] : NULL);
}

reel_track_info reel_animator_find_track(const reel_animator *animator, reel_track_id track) {
    reel_layer_run *layer = NULL;
    const reel_track *found = reel_animator_locate(animator, track, &layer);
    return animator_describe_track(layer, found);
}

double reel_animator_layer_speed(const reel_animator *animator, uint32_t layer) {
    return layer < animator->controller->layer_count ? animator->layers[layer].speed : 0;
}

uint32_t reel_animator_queued_count(const reel_animator *animator, uint32_t layer) {
    return layer < animator->controller->layer_count ? animator->layers[layer].waiting.count : 0;
}

double reel_animator_track_speed(const reel_animator *animator, reel_track_id track) {
    reel_layer_run *layer = NULL;
    const reel_track *found = reel_animator_locate(animator, track, &layer);
    return found ? found->speed : 0;
}

double reel_animator_track_time(const reel_animator *animator, reel_track_id track) {
    reel_layer_run *layer = NULL;
    const reel_track *found = reel_animator_locate(animator, track, &layer);
    return found ? found->loops * found->handle->state->length + found->playhead : 0;
}

reel_matrix reel_animator_transform(const reel_animator *animator) {
    return animator->transform;
}

float reel_animator_alpha(const reel_animator *animator) {
    return animator->alpha;
}
