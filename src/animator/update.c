/* Advances an animator. All layers move together from one instant to the next, so events come out in order of time. */
#include <float.h>

#include "animator/machine.h"
#include "base/error.h"
#include "base/float4.h"

/* An update that reaches `max_events` with only a rounding error's worth of time left should finish, not overflow. But
 * at the highest speeds even that time holds a billion loops, so it may queue only this many more events. */
enum { UPDATE_REMAINDER_EVENTS = 4096 };
enum { UPDATE_MOST_PREFETCHED_HANDLES = 16 };

static void update_end_tracks(reel_animator *animator, reel_layer_run *layer) {
    bool any = reel_fade_is_over(layer->fade);
    if (any) {
        reel_layer_end_fade(layer);
        layer->must_decide = true;
    }
    for (uint32_t i = 0; layer->spawn_count && i < layer->tracks.count; i++) {
        reel_track *track = &layer->tracks.items[i];
        if (track->role != REEL_TRACK_SPAWNED || !(track->finished || reel_fade_is_over(track->stop))) continue;
        track->ending = any = true;
    }
    if (any) reel_layer_remove_ended(animator, layer);
}

/* Most of the time every track is between two marks, and nothing else has happened. */
static bool update_is_quiet(const reel_layer_run *layer) {
    for (const reel_track *track = layer->tracks.items, *end = track + layer->tracks.count; track != end; track++) {
        if (!track->started || track->arrived || track->finished || !(track->playhead > REEL_MARK_TOLERANCE) ||
            !(track->handle->state->length - track->playhead > REEL_MARK_TOLERANCE))
            return false;
    }
    return !layer->must_decide && !(layer->spawn_count | layer->waiting.count) && !reel_fade_is_over(layer->fade);
}

static REEL_NOINLINE void update_instant(reel_animator *animator, reel_layer_run *layer) {
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        reel_track *track = &layer->tracks.items[i];
        bool just_finished = reel_track_arrive(animator, layer, track);
        if (track->role != REEL_TRACK_CURRENT) continue;
        if (just_finished || reel_layer_at_exit_time(animator, layer, track)) layer->must_decide = true;
    }
    update_end_tracks(animator, layer);
    if (layer->waiting.count) reel_layer_take_waiting(animator, layer);
    if (layer->must_decide && !layer->halted) reel_layer_decide(animator, layer);
    layer->must_decide = false;
    for (uint32_t i = 0; i < layer->tracks.count; i++) reel_track_wrap(animator, layer, &layer->tracks.items[i]);
}

static double update_time_to_end(reel_fade fade, double speed) {
    return fade.duration > 0 && speed > 0 ? (fade.duration - fade.elapsed) / speed : INFINITY;
}

static void update_advance_fade(reel_fade *fade, double speed, double ms) {
    if (fade->duration == 0) return;
    bool ends = ms >= update_time_to_end(*fade, speed);
    fade->elapsed += speed * ms;
    if (ends || fade->duration - fade->elapsed <= REEL_MARK_TOLERANCE) fade->elapsed = fade->duration;
}

static double update_lesser(double a, double b) {
    return b < a ? b : a;
}

/* Moves everything on to the next instant, or by `most` if that is sooner, and returns how far. */
static double update_step(reel_animator *animator, double most) {
    reel_layer_run *first = animator->layers, *end = first + animator->controller->layer_count;
    double step = most;
    for (reel_layer_run *layer = first; layer != end; layer++) {
        double speed = reel_layer_fade_rate(animator, layer);
        step = update_lesser(step, update_time_to_end(layer->fade, speed));
        for (uint32_t i = 0; i < layer->tracks.count; i++) {
            reel_track *track = &layer->tracks.items[i];
            step = update_lesser(step, reel_track_time_to_mark(animator, layer, track, step));
            step = update_lesser(step, update_time_to_end(track->stop, speed));
        }
    }
    for (reel_layer_run *layer = first; layer != end; layer++) {
        double speed = reel_layer_fade_rate(animator, layer);
        update_advance_fade(&layer->fade, speed, step);
        for (uint32_t i = 0; i < layer->tracks.count; i++) {
            reel_track_advance(animator, layer, &layer->tracks.items[i], step);
            update_advance_fade(&layer->tracks.items[i].stop, speed, step);
        }
    }
    return step;
}

static void update_run(reel_animator *animator, double ms) {
    const reel_controller *controller = animator->controller;
    uint64_t counted_from = animator->event_total;
    double start = animator->time, tween_start = animator->tween_time, done = 0;
    for (;;) {
        for (uint32_t i = 0; i < controller->layer_count; i++) {
            if (!update_is_quiet(&animator->layers[i])) update_instant(animator, &animator->layers[i]);
        }
        double left = ms - done;
        if (left <= 0) return;

        uint64_t allowed = controller->max_events + (left > REEL_MARK_TOLERANCE ? 0 : UPDATE_REMAINDER_EVENTS);
        if (animator->event_total - counted_from >= allowed) {
            reel_animator_emit(animator, REEL_ANIMATOR_OVERFLOW, NULL, NULL);
            return;
        }
        double step = update_step(animator, left);
        done = step == left ? ms : done + step;
        animator->time = start + done;
        animator->tween_time = update_lesser(DBL_MAX, tween_start + done * fabs(animator->speed));
    }
}

/* The two queues trade places, so that the host may make calls while it reads the one that was filled. */
static bool update_report(reel_animator *animator) {
    reel_event_queue filled = animator->queued;
    animator->queued = animator->reported;
    animator->queued.count = 0;
    animator->reported = filled;
    bool had_memory =
        REEL_RESERVE(&animator->allocator, &animator->queued, filled.capacity) && !animator->out_of_memory;
    animator->out_of_memory = false;
    return had_memory;
}

/* In a crowd, an animator's memory is seldom in the CPU's cache. Prefetching makes the misses overlap. */
static void update_prefetch(const reel_animator *animator) {
    reel_prefetch(animator, offsetof(reel_animator, coloring.color));
    for (int i = 0; i < 2 && animator->last_tracks; i++)
        reel_prefetch(animator->last_tracks + i, offsetof(reel_track, pairing.start.poses));
    reel_prefetch(animator->layers, animator->controller->layer_count * sizeof *animator->layers);
    reel_prefetch(animator->pairs.entries.items, 2 * REEL_CACHE_LINE);
    if (animator->controller->state_count <= UPDATE_MOST_PREFETCHED_HANDLES)
        reel_prefetch(animator->handles, animator->controller->state_count * sizeof *animator->handles);
}

static void update_tween(reel_animator *animator) {
    reel_tween *tween = animator->has_animated ? &animator->animations->tween : NULL;
    if (tween) {
        tween->now = animator->tween_time;
        reel_tween_update(tween, 0);
    }
    if (animator->tween_time <= REEL_TWEEN_MAX_CLOCK || (tween && !reel_tween_is_idle(tween))) return;
    animator->tween_time = 0;
    if (tween) tween->now = 0;
}

bool reel_animator_update(reel_animator *animator, double ms, reel_error *err) {
    bool valid = ms >= 0 && isfinite(ms);
    update_prefetch(animator);
    if (valid) update_run(animator, ms);
    reel_pair_cache_prefetch(&animator->pairs);
    const reel_layer_run *first = animator->controller->layer_count > 0 ? animator->layers : NULL;
    animator->last_tracks = first && first->tracks.capacity >= 2 ? first->tracks.items : NULL;
    update_tween(animator);
    bool had_memory = update_report(animator);
    if (!valid) return reel_fail(err, REEL_BAD_VALUE, "an update's time must be finite, and 0 or more");
    return had_memory || reel_fail_memory(err, NULL);
}
