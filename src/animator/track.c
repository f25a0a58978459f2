/* One playhead: the marks ahead of it, moving to them, and what happens there. */
#include "animator/machine.h"
#include "movie/pose/index.h"

static int track_direction(double rate) {
    return (rate > 0) - (rate < 0);
}

/* How many of the state's events lie at or before `position`. */
static uint32_t track_events_up_to(const reel_state *state, double position) {
    uint32_t low = 0, high = state->event_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (state->events[middle].position <= position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void track_queue_events(reel_animator *animator, const reel_layer_run *layer, const reel_track *track,
                               bool backward) {
    const reel_state *state = track->handle->state;
    bool all = state->length == 0, of_movie = !state->clip->keyframes;
    uint32_t first = all ? 0 : track_events_up_to(state, track->playhead - 2 * REEL_MARK_TOLERANCE);
    uint32_t end = all ? state->event_count : track_events_up_to(state, track->playhead + 2 * REEL_MARK_TOLERANCE);
    while (first > 0 && reel_is_near(state->events[first - 1].position, track->playhead)) first--;

    if (backward && of_movie) reel_track_queue_movie_events(animator, layer, track);
    for (uint32_t i = first; i < end; i++) {
        const reel_state_event *event = &state->events[backward ? first + end - 1 - i : i];
        if (!all && !reel_track_reached(track, event->position)) continue;
        reel_animator_event *entry = reel_animator_emit(animator, REEL_ANIMATOR_EVENT, layer, track);
        if (!entry) continue;
        entry->name = event->name;
        entry->data = event->data;
    }
    if (!backward && of_movie) reel_track_queue_movie_events(animator, layer, track);
}

/* For a start or a wrap. Unlike a seek, it lets the events at `position` fire. */
static void track_place_playhead(reel_track *track, double position) {
    track->playhead = position;
    track->came_from = -INFINITY;
    track->arrived = true;
    track->mark_direction = 0;
}

/* A track's or layer's speed of 0 counts as forwards, so that a reversed state which starts in a hit-stop starts at its
 * end. */
static bool track_faces_backward(const reel_animator *animator, const reel_layer_run *layer, const reel_track *track) {
    return track->handle->speed * animator->speed * (track->speed < 0 ? -1 : 1) * (layer->speed < 0 ? -1 : 1) < 0;
}

bool reel_track_arrive(reel_animator *animator, const reel_layer_run *layer, reel_track *track) {
    double length = track->handle->state->length, rate = reel_track_rate(animator, track);
    if (!track->started) {
        track->started = true;
        track->backward = track_faces_backward(animator, layer, track);
        track_place_playhead(track, track->playhead == 0 && track->backward ? length : track->playhead);
        double time = track->loops * length + track->playhead;
        track->distance = fmax(track->backward ? length - time : time, 0);
    }
    if (track->arrived) track_queue_events(animator, layer, track, rate < 0);

    bool was_finished = track->finished;
    if (length == 0) {
        track->finished = true;
    } else if (track->handle->wrap != REEL_WRAP_ONCE) {
        track->finished = false;
    } else if (rate != 0) {
        track->finished = reel_track_at_far_end(track, rate);
    }
    if (!track->finished || was_finished) return false;
    track->playhead = rate > 0 ? length : 0;
    reel_animator_emit(animator, REEL_ANIMATOR_FINISH, layer, track);
    return true;
}

void reel_track_wrap(reel_animator *animator, const reel_layer_run *layer, reel_track *track) {
    double rate = reel_track_rate(animator, track);
    if (!track->finished && reel_track_at_far_end(track, rate)) {
        reel_animator_emit(animator, REEL_ANIMATOR_LOOP, layer, track);
        track->loops += track_direction(rate);
        track->backward = rate < 0;
        track_place_playhead(track, rate > 0 ? 0 : track->handle->state->length);
        track_queue_events(animator, layer, track, rate < 0);
    }
    track->arrived = false;
}

/* `position` if it lies between the playhead and `mark`, beyond the tolerance; otherwise `mark`. */
static double track_nearer_mark(const reel_track *track, int direction, double mark, double position) {
    bool ahead = (position - track->playhead) * direction > REEL_MARK_TOLERANCE;
    return ahead && (mark - position) * direction > 0 ? position : mark;
}

static double track_next_event(const reel_track *track, int direction, double mark) {
    const reel_state *state = track->handle->state;
    uint32_t i = track_events_up_to(state, track->playhead) - (direction < 0);
    for (; i < state->event_count; i += (uint32_t)direction) {
        double position = state->events[i].position;
        if (!reel_is_near(position, track->playhead)) return track_nearer_mark(track, direction, mark, position);
    }
    return mark;
}

static double track_next_exit(const reel_track *track, reel_transitions list, int direction, double mark) {
    for (uint32_t i = 0; i < list.count; i++) {
        double exit_time = list.items[i].exit_time;
        if (exit_time <= 0 || exit_time >= 1) continue;
        mark = track_nearer_mark(track, direction, mark, exit_time * track->handle->state->length);
    }
    return mark;
}

static void track_find_mark(const reel_layer_run *layer, reel_track *track, int direction) {
    const reel_state *state = track->handle->state;
    double mark = track_next_event(track, direction, direction > 0 ? state->length : 0);
    if (track->role == REEL_TRACK_CURRENT) {
        mark = track_next_exit(track, layer->def->any_state, direction, mark);
        mark = track_next_exit(track, state->transitions, direction, mark);
    }
    track->mark = mark;
    track->mark_direction = (int8_t)direction;
}

/* The distance played at which the next exit time above 1 opens; infinite if there is none. */
static double track_next_distance(const reel_layer_run *layer, const reel_track *track) {
    const reel_state *state = track->handle->state;
    if (!state->has_late_exits || track->role != REEL_TRACK_CURRENT) return INFINITY;
    double nearest = INFINITY;
    const reel_transitions lists[] = {layer->def->any_state, state->transitions};
    for (size_t list = 0; list < REEL_COUNT(lists); list++) {
        for (uint32_t i = 0; i < lists[list].count; i++) {
            double exit_time = lists[list].items[i].exit_time, distance = exit_time * state->length;
            bool ahead = exit_time > 1 && distance - track->distance > REEL_MARK_TOLERANCE;
            if (ahead && distance < nearest) nearest = distance;
        }
    }
    return nearest;
}

/* Overrides change which events a movie has, and may change between updates, so it looks only `distance` ahead. */
static void track_find_movie_mark(const reel_animator *animator, reel_track *track, double distance) {
    int direction = track->mark_direction > 0 ? 1 : -1;
    double horizon = track->playhead + direction * (distance + 3 * REEL_MARK_TOLERANCE);
    double limit = track_nearer_mark(track, direction, track->mark, horizon);
    double event = reel_track_next_movie_event(animator, track, direction, limit);
    if (event != limit) track->mark = event;
}

double reel_track_time_to_mark(const reel_animator *animator, const reel_layer_run *layer, reel_track *track,
                               double most) {
    double rate = reel_track_rate(animator, track);
    if (rate == 0 || track->finished) return INFINITY;
    if (track->mark_direction != track_direction(rate)) track_find_mark(layer, track, track_direction(rate));
    if (!track->handle->state->clip->keyframes && animator->pose.movie->index->has_events)
        track_find_movie_mark(animator, track, fabs(rate) * most);
    double to_mark = fabs(track->mark - track->playhead);
    double to_distance = track_next_distance(layer, track) - track->distance;
    return (to_mark < to_distance ? to_mark : to_distance) / fabs(rate);
}

void reel_track_advance(const reel_animator *animator, reel_layer_run *layer, reel_track *track, double ms) {
    double rate = reel_track_rate(animator, track), speed = fabs(rate);
    if (rate == 0 || track->finished) return;

    /* Times are compared as well as positions, so that rounding can never keep a playhead from its mark. */
    double moved = speed * ms, to_mark = fabs(track->mark - track->playhead);
    if (moved > 0) track->backward = rate < 0;
    if (to_mark - moved <= REEL_MARK_TOLERANCE || ms >= to_mark / speed) {
        moved = to_mark;
        track->came_from = track->playhead;
        track->playhead = track->mark;
        track->arrived = true;
        track->mark_direction = 0;
    } else {
        track->playhead += rate * ms;
    }

    double next_distance = track_next_distance(layer, track), to_distance = next_distance - track->distance;
    track->distance += moved;
    if (to_distance < INFINITY && (to_distance - moved <= REEL_MARK_TOLERANCE || ms >= to_distance / speed)) {
        track->distance = next_distance;
        layer->must_decide = true;
    }
}

void reel_track_seek(const reel_animator *animator, reel_layer_run *layer, reel_track *track, double ms) {
    const reel_state *state = track->handle->state;
    double length = state->length;
    if (length == 0) return;
    /* A track may have looped before its wrap was set to once. It can seek into those passes, but not into a later one.
     */
    bool once = track->handle->wrap == REEL_WRAP_ONCE;
    double last_pass = fmax(track->loops, 0);
    if (once) ms = fmin(fmax(ms, fmin(track->loops, 0) * length), (last_pass + 1) * length);

    double loops = floor((ms + REEL_MARK_TOLERANCE) / length);
    if (once && loops > last_pass) loops = last_pass;
    double playhead = fmin(fmax(ms - loops * length, 0), length);
    if (!reel_is_near(playhead, track->playhead) || loops != track->loops) track->finished = false;
    track->loops = loops;
    track->playhead = playhead;
    track->distance = fmax(track_faces_backward(animator, layer, track) ? length - ms : ms, 0);
    track->backward = false;
    track->mark_direction = 0;
    if (state->has_late_exits && track->role == REEL_TRACK_CURRENT) layer->must_decide = true;
}
