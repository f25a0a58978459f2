/* Reads what save.c wrote. Everything is checked and staged first, and only then swapped in. */
#include <float.h>

#include "animator/machine.h"
#include "animator/saved_flags.h"

/* The fewest bytes that an item of each list takes. */
enum { RESTORE_LEAST_TRACK = 52, RESTORE_LEAST_ITEM = 4 };
/* Half the range, so that later ids cannot wrap round to 0, which means no track. */
#define RESTORE_MOST_ID (UINT64_MAX / 2)
/* Weights that sum to 1 may round to a little more. */
#define RESTORE_MOST_WEIGHT (1 + 1e-9)

typedef struct restore_reader {
    reel_restorer in;
    reel_animator *animator;
    reel_staging *staging;
    /* The values that have no array to be staged in. */
    uint64_t flags;
    double time, tween_time, speed;
    reel_track_id last_id;
    reel_channels channels;
    reel_matrix transform;
    float alpha;
    reel_coloring coloring;
} restore_reader;

#define RESTORE_RESERVE(reader, array, count) \
    reel_restore_check_memory(&(reader)->in, REEL_RESERVE(&(reader)->animator->allocator, array, count))

static void restore_refuse(restore_reader *reader, const reel_error *cause) {
    reel_restorer_refuse(&reader->in, cause->status, "%s", cause->message);
}

/* NULL after a fault. */
static const reel_layer *restore_layer_name(restore_reader *reader) {
    const reel_controller *controller = reader->animator->controller;
    const char *name = reel_restore_text(&reader->in);
    if (reader->in.failed) return NULL;
    reel_error cause;
    uint32_t index = reel_controller_find_layer(controller, name, &cause);
    if (index != REEL_NONE) return &controller->layers[index];
    restore_refuse(reader, &cause);
    return NULL;
}

/* NULL after a fault. */
static const reel_handle *restore_state_name(restore_reader *reader, const reel_layer *layer) {
    const reel_animator *animator = reader->animator;
    const char *name = reel_restore_text(&reader->in);
    if (!layer || reader->in.failed) return NULL;
    uint32_t scope = REEL_NAMES_STATES + (uint32_t)(layer - animator->controller->layers);
    uint32_t index = reel_controller_lookup(animator->controller, scope, name);
    if (index != REEL_NONE) return &animator->handles[layer->states[index].number];
    reel_error cause;
    const reel_handle *handle = reel_animator_handle(reader->animator, layer->name, name, &cause);
    if (!handle) reel_restorer_refuse(&reader->in, cause.status, "layer \"%.200s\": %s", layer->name, cause.message);
    return handle;
}

static double restore_speed(restore_reader *reader) {
    return reel_restore_double(&reader->in, -REEL_MAX_SPEED, REEL_MAX_SPEED, "speed");
}

static double restore_weight(restore_reader *reader) {
    return reel_restore_double(&reader->in, 0, RESTORE_MOST_WEIGHT, "weight");
}

static double restore_finite(restore_reader *reader, const char *what) {
    return reel_restore_double(&reader->in, -DBL_MAX, DBL_MAX, what);
}

static reel_track_id restore_id(restore_reader *reader) {
    return reel_restore_integer(&reader->in, reader->last_id, "track id");
}

static uint8_t restore_mode(restore_reader *reader) {
    return (uint8_t)reel_restore_integer(&reader->in, REEL_FADE_DISSOLVE, "fade mode");
}

static reel_fade restore_fade(restore_reader *reader) {
    reel_fade fade = {.duration = reel_restore_double(&reader->in, 0, INFINITY, "fade")};
    fade.elapsed = reel_restore_double(&reader->in, 0, fmin(fade.duration, DBL_MAX), "fade");
    return fade;
}

/* Start poses only guide the pairing of parts, so it is no error if a reload has removed one's animation. */
static void restore_fade_start(restore_reader *reader, const reel_layer *layer, reel_fade_start *start) {
    reel_restorer *in = &reader->in;
    const reel_movie *movie = reader->animator->pose.movie;
    *start = (reel_fade_start){.count = (uint32_t)reel_restore_integer(in, REEL_MAX_START_POSES, "count")};
    if (start->count > 0) start->parts = layer->part_bits;
    for (reel_start_pose *pose = start->poses; pose < start->poses + start->count; pose++) {
        const char *name = reel_restore_text(in);
        pose->animation = movie && !in->failed ? reel_movie_find_animation(movie, name, NULL) : REEL_NONE;
        pose->once = (uint32_t)reel_restore_integer(in, 1, "flag");
        pose->time = restore_finite(reader, "time");
        pose->ahead = (float)reel_restore_double(in, -FLT_MAX, FLT_MAX, "time");
        pose->weight = (float)restore_weight(reader);
    }
    reel_fade_start_set_key(start);
}

static void restore_pairing(restore_reader *reader, const reel_layer *layer, reel_pairing *pairing) {
    pairing->mode = restore_mode(reader);
    pairing->below_mode = restore_mode(reader);
    restore_fade_start(reader, layer, &pairing->start);
    restore_fade_start(reader, layer, &pairing->below);
}

/* After a reload of the art, the state may have another length than it was saved with. A finished track stays at its
 * end, so that it does not finish twice. Any other keeps its time, as far as there is room for it. */
static void restore_fit_playhead(reel_track *track, double saved_length) {
    double length = track->handle->state->length;
    if (length == saved_length) return;
    if ((track->finished && track->playhead > 0) || track->playhead > length) track->playhead = length;
}

static void restore_track(restore_reader *reader, reel_layer_run *layer) {
    reel_restorer *in = &reader->in;
    reel_track *track = &layer->tracks.items[layer->tracks.count];
    *track = (reel_track){.handle = restore_state_name(reader, layer->def)};
    track->id = restore_id(reader);
    reel_restore_check(in, track->id > (layer->tracks.count ? track[-1].id : 0), "track id");
    track->role = (uint8_t)reel_restore_integer(in, REEL_TRACK_SPAWNED, "role");
    uint64_t flags = reel_restore_integer(in, REEL_SAVED_TRACK_FLAGS, "track flags");
    track->started = flags & REEL_SAVED_STARTED;
    track->finished = flags & REEL_SAVED_FINISHED;
    track->backward = flags & REEL_SAVED_BACKWARD;
    track->blends = flags & REEL_SAVED_BLENDS;
    track->has_transform = flags & REEL_SAVED_TRANSFORM;
    double length = reel_restore_double(in, 0, DBL_MAX, "length of a state");
    track->playhead = reel_restore_double(in, 0, length, "playhead");
    track->loops = restore_finite(reader, "loop count");
    reel_restore_check(in, track->loops == floor(track->loops), "loop count");
    track->distance = reel_restore_double(in, 0, INFINITY, "distance");
    track->speed = restore_speed(reader);
    track->share = restore_weight(reader);
    if (track->has_transform) reel_restore_floats(in, &track->transform, sizeof track->transform);
    if (track->role == REEL_TRACK_SPAWNED) track->stop = restore_fade(reader);
    restore_pairing(reader, layer->def, &track->pairing);
    if (in->failed || !track->handle) return;
    restore_fit_playhead(track, length);
    layer->spawn_count += track->role == REEL_TRACK_SPAWNED;
    layer->tracks.count++;
}

static void restore_held_track(restore_reader *reader, const reel_layer *layer, reel_held_track *frozen) {
    reel_restorer *in = &reader->in;
    const reel_movie *movie = reader->animator->pose.movie;
    const char *name = reel_restore_text(in);
    if (in->failed) return;
    reel_error cause;
    *frozen = (reel_held_track){.animation = movie ? reel_movie_find_animation(movie, name, &cause) : REEL_NONE};
    if (!movie) reel_set_error(&cause, REEL_UNKNOWN_ANIMATION, "there is no movie with the animation \"%.200s\"", name);
    if (frozen->animation == REEL_NONE) restore_refuse(reader, &cause);
    frozen->id = restore_id(reader);
    reel_restore_check(in, frozen->id > 0, "track id");
    frozen->once = reel_restore_integer(in, 1, "flag");
    frozen->time = restore_finite(reader, "time");
    frozen->share = restore_weight(reader);
    restore_pairing(reader, layer, &frozen->pairing);
}

static void restore_held_pose(restore_reader *reader, const reel_layer *layer, reel_held_pose *held) {
    reel_restorer *in = &reader->in;
    reel_channels channels = reel_restore_integer(in, REEL_ALL_CHANNELS, "channels");
    held->channels = channels & reader->animator->controller->channels;
    for (; channels; channels &= channels - 1) {
        reel_channel channel = reel_channels_first(channels);
        double sum = reel_restore_any_double(in), share = restore_weight(reader);
        if (!(held->channels & REEL_CHANNEL_BIT(channel))) continue;
        held->sums[channel] = sum;
        held->shares[channel] = share;
    }
    uint32_t count = (uint32_t)reel_restore_integer(in, REEL_MAX_HELD_TRACKS, "count");
    if (!count || !RESTORE_RESERVE(reader, &held->tracks, REEL_MAX_HELD_TRACKS + 1)) return;
    while (held->tracks.count < count && !in->failed)
        restore_held_track(reader, layer, &held->tracks.items[held->tracks.count++]);
}

static void restore_waiting(restore_reader *reader, reel_layer_run *layer) {
    reel_restorer *in = &reader->in;
    uint32_t count = (uint32_t)reel_restore_integer(in, REEL_MAX_WAITING, "count");
    if (!RESTORE_RESERVE(reader, &layer->waiting, count)) return;
    while (layer->waiting.count < count) {
        const reel_handle *handle = restore_state_name(reader, layer->def);
        if (!handle) return;
        reel_waiting_switch *waiting = &layer->waiting.items[layer->waiting.count++];
        waiting->state = handle->state;
        waiting->offset = reel_restore_double(in, 0, 1, "offset");
        waiting->fade.duration = reel_restore_double(in, 0, DBL_MAX, "fade");
        waiting->fade.normalized = reel_restore_integer(in, 1, "flag");
        waiting->fade.mode = (reel_fade_mode)restore_mode(reader);
    }
}

/* Checks the invariants that the rest of the animator relies on: the limits, one current track, and weights up to 1. */
static void restore_check_tracks(restore_reader *reader, const reel_layer_run *layer) {
    const reel_layer *def = layer->def;
    uint32_t blended = layer->tracks.count - layer->spawn_count;
    if (blended > def->max_tracks || layer->spawn_count > def->max_spawns) {
        bool spawns = blended <= def->max_tracks;
        reel_restorer_refuse(&reader->in, REEL_OVER_LIMIT, "the layer \"%.200s\" had %lu tracks, but its %s is now %lu",
                             def->name, (unsigned long)(spawns ? layer->spawn_count : blended),
                             spawns ? "max_spawns" : "max_tracks",
                             (unsigned long)(spawns ? def->max_spawns : def->max_tracks));
    }
    double shares = 0;
    bool has_current = false;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        const reel_track *track = &layer->tracks.items[i];
        if (track->role == REEL_TRACK_SPAWNED) continue;
        reel_restore_check(&reader->in, !has_current, "role"); /* The current track is the newest. */
        has_current = track->role == REEL_TRACK_CURRENT;
        if (!has_current) shares += track->share;
    }
    for (uint32_t i = 0; i < layer->held.tracks.count; i++) shares += layer->held.tracks.items[i].share;
    reel_restore_check(&reader->in, shares <= RESTORE_MOST_WEIGHT, "weight");
}

static void restore_empty_layer(reel_layer_run *layer) {
    layer->tracks.count = layer->spawn_count = layer->held.tracks.count = layer->waiting.count = 0;
    layer->weight = layer->def->weight;
    layer->speed = 1;
    layer->fade = (reel_fade){0};
    layer->held.channels = 0;
    layer->must_decide = true;
    layer->halted = false;
}

static void restore_layer(restore_reader *reader) {
    reel_restorer *in = &reader->in;
    const reel_layer *def = restore_layer_name(reader);
    if (!def) return;
    reel_layer_run *layer = &reader->staging->layers[def - reader->animator->controller->layers];
    restore_empty_layer(layer);
    uint64_t flags = reel_restore_integer(in, REEL_SAVED_LAYER_FLAGS, "layer flags");
    layer->must_decide = flags & REEL_SAVED_MUST_DECIDE;
    layer->halted = flags & REEL_SAVED_HALTED;
    layer->weight = reel_restore_double(in, 0, 1, "weight");
    layer->speed = restore_speed(reader);
    layer->fade = restore_fade(reader);
    uint32_t count = reel_restore_count(in, RESTORE_LEAST_TRACK);
    if (!RESTORE_RESERVE(reader, &layer->tracks, def->max_tracks + count)) return;
    for (uint32_t i = 0; i < count && !in->failed; i++) restore_track(reader, layer);
    restore_held_pose(reader, def, &layer->held);
    restore_waiting(reader, layer);
    if (!in->failed) restore_check_tracks(reader, layer);
}

static void restore_parameter(restore_reader *reader) {
    static const char *const types[] = {"number", "bool", "trigger"};
    const reel_controller *controller = reader->animator->controller;
    const char *name = reel_restore_text(&reader->in);
    uint64_t type = reel_restore_integer(&reader->in, REEL_PARAMETER_TRIGGER, "type of a parameter");
    double value = restore_finite(reader, "parameter");
    if (!reel_restore_check(&reader->in, type == REEL_PARAMETER_NUMBER || value == 0 || value == 1, "parameter"))
        return;
    reel_error cause;
    uint32_t index = reel_controller_find_parameter(controller, name, &cause);
    if (index == REEL_NONE) {
        restore_refuse(reader, &cause);
    } else if (controller->parameters[index].type != type) {
        reel_restorer_refuse(&reader->in, REEL_BAD_VALUE, "the parameter \"%.200s\" was a %s, and is now a %s", name,
                             types[type], types[controller->parameters[index].type]);
    } else {
        reader->staging->parameters[index] = value;
    }
}

static void restore_handle(restore_reader *reader) {
    const reel_handle *handle = restore_state_name(reader, restore_layer_name(reader));
    if (!handle || !RESTORE_RESERVE(reader, &reader->staging->overrides, 1)) return;
    const reel_state *state = handle->state;
    reel_wrap wrap = (reel_wrap)reel_restore_integer(&reader->in, REEL_WRAP_ONCE, "wrap");
    double speed = reel_restore_integer(&reader->in, 1, "flag") ? restore_speed(reader) : state->speed;
    reader->staging->overrides.items[reader->staging->overrides.count++] =
        (reel_handle_override){state->number, wrap == REEL_WRAP_DEFAULT ? state->wrap : wrap, speed};
}

static void restore_unreported_event(restore_reader *reader) {
    reel_restorer *in = &reader->in;
    const reel_layer *layer = restore_layer_name(reader);
    const reel_handle *handle = restore_state_name(reader, layer);
    if (!layer || !handle || !RESTORE_RESERVE(reader, &reader->staging->queued, 1)) return;
    reel_animator_event event = {.time = reader->time, .layer = layer->name, .state = handle->state->name};
    event.type = (reel_animator_event_type)reel_restore_integer(in, REEL_ANIMATOR_EXIT, "type of an event");
    reel_restore_check(in, event.type != REEL_ANIMATOR_EVENT, "type of an event");
    event.track = restore_id(reader);
    event.role = (reel_track_role)reel_restore_integer(in, REEL_TRACK_SPAWNED, "role");
    event.weight = restore_weight(reader);
    reader->staging->queued.items[reader->staging->queued.count++] = event;
}

static void restore_list(restore_reader *reader, void (*read_item)(restore_reader *reader)) {
    for (uint32_t left = reel_restore_count(&reader->in, RESTORE_LEAST_ITEM); left && !reader->in.failed; left--)
        read_item(reader);
}

static void restore_root(restore_reader *reader) {
    reel_restorer *in = &reader->in;
    reader->flags = reel_restore_integer(in, REEL_SAVED_ROOT_FLAGS, "flags");
    reader->time = reel_restore_double(in, 0, INFINITY, "clock");
    reader->tween_time = reel_restore_double(in, 0, DBL_MAX, "clock");
    reader->speed = restore_speed(reader);
    reader->last_id = reel_restore_integer(in, RESTORE_MOST_ID, "track id");
    reader->channels = reel_restore_integer(in, REEL_ALL_CHANNELS, "channels");
    reel_restore_floats(in, &reader->transform, sizeof reader->transform);
    reel_restore_floats(in, &reader->alpha, sizeof reader->alpha);
    reel_restore_check(in, reader->alpha >= 0 && reader->alpha <= 1, "alpha");
    reel_coloring *coloring = &reader->coloring;
    *coloring = (reel_coloring){.has_color = reader->flags & REEL_SAVED_COLOR,
                                .has_matrix = reader->flags & REEL_SAVED_COLOR_MATRIX,
                                .color = reel_color_identity()};
    if (coloring->has_color) reel_restore_floats(in, &coloring->color, sizeof coloring->color);
    if (coloring->has_matrix) reel_restore_floats(in, coloring->matrix, sizeof coloring->matrix);

    restore_list(reader, restore_parameter);
    restore_list(reader, restore_handle);
    restore_list(reader, restore_layer);
    restore_list(reader, restore_unreported_event);
    if (in->failed || !(reader->flags & REEL_SAVED_ANIMATIONS)) return;
    if (!reel_restore_check_memory(in, reel_animations_reserve(reader->animator))) return;
    reel_tween *tween = &reader->animator->animations->tween;
    if (reel_tween_read(tween, in)) reel_restore_check(in, tween->store->staged.now == reader->tween_time, "clock");
}

/* Resets the staging area to the state of a new animator, for any layers and parameters that the bytes do not have.
 * NULL if memory ran out. */
static reel_staging *restore_prepare(reel_animator *animator) {
    const reel_controller *controller = animator->controller;
    const reel_allocator *allocator = &animator->allocator;
    if (!animator->staging) animator->staging = reel_allocate(allocator, 1, sizeof *animator->staging);
    reel_staging *staging = animator->staging;
    if (!staging) return NULL;
    if (!staging->layers) staging->layers = reel_layers_create(animator);
    if (!staging->parameters)
        staging->parameters = reel_allocate(allocator, controller->parameter_count, sizeof *staging->parameters);
    if (!staging->layers || !staging->parameters) return NULL;
    for (uint32_t i = 0; i < controller->layer_count; i++) restore_empty_layer(&staging->layers[i]);
    for (uint32_t i = 0; i < controller->parameter_count; i++) staging->parameters[i] = controller->parameters[i].value;
    staging->overrides.count = staging->queued.count = 0;
    return staging;
}

static void restore_accept(const restore_reader *reader) {
    reel_animator *animator = reader->animator;
    reel_staging *staging = reader->staging;
    reel_layer_run *layers = animator->layers;
    animator->layers = staging->layers;
    animator->last_tracks = NULL;
    staging->layers = layers;
    for (uint32_t i = 0; i < animator->controller->parameter_count; i++)
        animator->parameters[i] = staging->parameters[i];
    for (uint32_t i = 0; i < reel_handle_count(animator); i++) {
        reel_handle *handle = reel_handle_at(animator, i);
        *handle = (reel_handle){handle->state, handle->state->speed, handle->state->wrap};
    }
    for (uint32_t i = 0; i < staging->overrides.count; i++) {
        const reel_handle_override *override = &staging->overrides.items[i];
        reel_handle *handle = reel_handle_at(animator, override->number);
        *handle = (reel_handle){handle->state, override->speed, override->wrap};
    }
    animator->reported.count = 0;
    animator->queued.count = staging->queued.count;
    for (uint32_t i = 0; i < staging->queued.count; i++) animator->queued.items[i] = staging->queued.items[i];

    reel_animator_clear_animations(animator);
    animator->has_animated = reader->flags & REEL_SAVED_ANIMATIONS;
    if (animator->has_animated) reel_tween_accept(&animator->animations->tween);
    animator->time = reader->time;
    animator->tween_time = reader->tween_time;
    animator->speed = reader->speed;
    animator->last_id = reader->last_id;
    animator->channels = reader->channels | animator->controller->channels;
    animator->transform = reader->transform;
    animator->alpha = reader->alpha;
    animator->coloring = reader->coloring;
}

bool reel_animator_restore(reel_animator *animator, reel_bytes saved, reel_error *err) {
    restore_reader reader = {.animator = animator};
    if (!reel_restorer_begin(&reader.in, saved, REEL_SAVED_ANIMATOR, err)) return false;
    reader.staging = restore_prepare(animator);
    if (!reader.staging) return reel_fail_memory(err, NULL);
    restore_root(&reader);
    if (!reel_restorer_finish(&reader.in) || !RESTORE_RESERVE(&reader, &animator->queued, reader.staging->queued.count))
        return false;
    restore_accept(&reader);
    return true;
}
