/* Writes an animator's state as bytes, in the order of docs/saved-state.md. restore.c reads them. */
#include "animator/machine.h"
#include "animator/saved_flags.h"

static void save_fade(reel_saver *saver, reel_fade fade) {
    reel_save_double(saver, fade.duration);
    reel_save_double(saver, fade.elapsed);
}

static void save_fade_start(reel_saver *saver, const reel_movie *movie, const reel_fade_start *start) {
    reel_save_integer(saver, start->count);
    for (const reel_start_pose *pose = start->poses; pose < start->poses + start->count; pose++) {
        const char *name = movie ? reel_movie_animation(movie, pose->animation).name : NULL;
        reel_save_text(saver, name ? name : "");
        reel_save_integer(saver, pose->once);
        reel_save_double(saver, pose->time);
        reel_save_double(saver, pose->ahead);
        reel_save_double(saver, pose->weight);
    }
}

static void save_pairing(reel_saver *saver, const reel_movie *movie, const reel_pairing *pairing) {
    reel_save_integer(saver, pairing->mode);
    reel_save_integer(saver, pairing->below_mode);
    save_fade_start(saver, movie, &pairing->start);
    save_fade_start(saver, movie, &pairing->below);
}

static void save_track(reel_saver *saver, const reel_movie *movie, const reel_track *track) {
    const reel_state *state = track->handle->state;
    reel_save_text(saver, state->name);
    reel_save_integer(saver, track->id);
    reel_save_integer(saver, track->role);
    reel_save_integer(saver, track->started * REEL_SAVED_STARTED | track->finished * REEL_SAVED_FINISHED |
                                 track->backward * REEL_SAVED_BACKWARD | track->blends * REEL_SAVED_BLENDS |
                                 track->has_transform * REEL_SAVED_TRANSFORM);
    reel_save_double(saver, state->length);
    reel_save_double(saver, track->playhead);
    reel_save_double(saver, track->loops);
    reel_save_double(saver, track->distance);
    reel_save_double(saver, track->speed);
    reel_save_double(saver, track->share);
    if (track->has_transform) reel_save_floats(saver, &track->transform, sizeof track->transform);
    if (track->role == REEL_TRACK_SPAWNED) save_fade(saver, track->stop);
    save_pairing(saver, movie, &track->pairing);
}

static void save_held_pose(reel_saver *saver, const reel_animator *animator, const reel_held_pose *held) {
    reel_save_integer(saver, held->channels);
    for (reel_channels set = held->channels; set; set &= set - 1) {
        reel_save_double(saver, held->sums[reel_channels_first(set)]);
        reel_save_double(saver, held->shares[reel_channels_first(set)]);
    }
    reel_save_integer(saver, held->tracks.count);
    for (uint32_t i = 0; i < held->tracks.count; i++) {
        const reel_held_track *frozen = &held->tracks.items[i];
        reel_save_text(saver, reel_movie_animation(animator->pose.movie, frozen->animation).name);
        reel_save_integer(saver, frozen->id);
        reel_save_integer(saver, frozen->once);
        reel_save_double(saver, frozen->time);
        reel_save_double(saver, frozen->share);
        save_pairing(saver, animator->pose.movie, &frozen->pairing);
    }
}

static void save_layer(reel_saver *saver, const reel_animator *animator, const reel_layer_run *layer) {
    reel_save_text(saver, layer->def->name);
    reel_save_integer(saver, layer->must_decide * REEL_SAVED_MUST_DECIDE | layer->halted * REEL_SAVED_HALTED);
    reel_save_double(saver, layer->weight);
    reel_save_double(saver, layer->speed);
    save_fade(saver, layer->fade);
    reel_save_integer(saver, layer->tracks.count);
    for (uint32_t i = 0; i < layer->tracks.count; i++) save_track(saver, animator->pose.movie, &layer->tracks.items[i]);
    save_held_pose(saver, animator, &layer->held);
    reel_save_integer(saver, layer->waiting.count);
    for (uint32_t i = 0; i < layer->waiting.count; i++) {
        const reel_waiting_switch *waiting = &layer->waiting.items[i];
        reel_save_text(saver, waiting->state->name);
        reel_save_double(saver, waiting->offset);
        reel_save_double(saver, waiting->fade.duration);
        reel_save_integer(saver, waiting->fade.normalized);
        reel_save_integer(saver, waiting->fade.mode);
    }
}

static bool save_is_overridden(const reel_handle *handle) {
    return handle->speed != handle->state->speed || handle->wrap != handle->state->wrap;
}

/* Only the overrides, so that a state's own values still come from its controller. */
static void save_handles(reel_saver *saver, const reel_animator *animator) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < reel_handle_count(animator); i++) count += save_is_overridden(reel_handle_at(animator, i));
    reel_save_integer(saver, count);
    for (uint32_t i = 0; count > 0; i++) {
        const reel_handle *handle = reel_handle_at(animator, i);
        if (!save_is_overridden(handle)) continue;
        count--;
        const reel_state *state = handle->state;
        reel_save_text(saver, animator->controller->layers[state->layer].name);
        reel_save_text(saver, state->name);
        reel_save_integer(saver, handle->wrap == state->wrap ? REEL_WRAP_DEFAULT : handle->wrap);
        reel_save_integer(saver, handle->speed != state->speed);
        if (handle->speed != state->speed) reel_save_double(saver, handle->speed);
    }
}

/* The entries that calls have queued since the last update. Each is an `enter` or an `exit`. */
static void save_unreported_events(reel_saver *saver, const reel_animator *animator) {
    reel_save_integer(saver, animator->queued.count);
    for (uint32_t i = 0; i < animator->queued.count; i++) {
        const reel_animator_event *event = &animator->queued.items[i];
        reel_save_text(saver, event->layer);
        reel_save_text(saver, event->state);
        reel_save_integer(saver, event->type);
        reel_save_integer(saver, event->track);
        reel_save_integer(saver, event->role);
        reel_save_double(saver, event->weight);
    }
}

size_t reel_animator_save(const reel_animator *animator, void *out, size_t capacity) {
    const reel_controller *controller = animator->controller;
    const reel_coloring *coloring = &animator->coloring;
    reel_saver *saver = &(reel_saver){0};
    *saver = reel_saver_begin(out, capacity);
    const reel_tween *tween = animator->has_animated ? &animator->animations->tween : NULL;

    reel_save_integer(saver, coloring->has_color * REEL_SAVED_COLOR | coloring->has_matrix * REEL_SAVED_COLOR_MATRIX |
                                 (tween ? REEL_SAVED_ANIMATIONS : 0));
    reel_save_double(saver, animator->time);
    reel_save_double(saver, animator->tween_time);
    reel_save_double(saver, animator->speed);
    reel_save_integer(saver, animator->last_id);
    reel_save_integer(saver, animator->channels);
    reel_save_floats(saver, &animator->transform, sizeof animator->transform);
    reel_save_floats(saver, &animator->alpha, sizeof animator->alpha);
    if (coloring->has_color) reel_save_floats(saver, &coloring->color, sizeof coloring->color);
    if (coloring->has_matrix) reel_save_floats(saver, coloring->matrix, sizeof coloring->matrix);

    reel_save_integer(saver, controller->parameter_count);
    for (uint32_t i = 0; i < controller->parameter_count; i++) {
        reel_save_text(saver, controller->parameters[i].name);
        reel_save_integer(saver, controller->parameters[i].type);
        reel_save_double(saver, animator->parameters[i]);
    }
    save_handles(saver, animator);
    reel_save_integer(saver, controller->layer_count);
    for (uint32_t i = 0; i < controller->layer_count; i++) save_layer(saver, animator, &animator->layers[i]);
    save_unreported_events(saver, animator);
    if (tween) reel_tween_write(tween, saver);
    return reel_saver_finish(saver, REEL_SAVED_ANIMATOR);
}
