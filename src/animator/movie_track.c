/* What a track's playhead means in a movie: the time to sample it at, and the `event_` labels that it crosses. */
#include "animator/machine.h"
#include "movie/pose/events.h"

/* The loop count is taken modulo this, so that a movie's time stays exact however long a track has played. It has many
 * divisors, so most inner clips are back at their first frame by then. */
#define MOVIE_TRACK_MOST_LOOPS 3603600.0
/* At its end a state shows the frame before, not the first of what follows. This is how far before, in frames. */
#define MOVIE_TRACK_END_MARGIN 1e-3

/* A state that shows all of an animation samples it at the unwrapped time, so the clips inside it play on across loops.
 * A state that shows only a part repeats that part exactly. */
static double movie_track_loops(const reel_track *track) {
    if (!track->handle->state->whole_clip) return 0;
    return fabs(track->loops) < MOVIE_TRACK_MOST_LOOPS ? track->loops : fmod(track->loops, MOVIE_TRACK_MOST_LOOPS);
}

static double movie_track_last_shown(const reel_state *state) {
    double last = state->length - state->clip->frame_time * MOVIE_TRACK_END_MARGIN;
    return last > 0 ? last : 0;
}

reel_pose reel_track_pose(const reel_animator *animator, const reel_track *track) {
    const reel_state *state = track->handle->state;
    reel_pose pose = animator->pose;
    pose.animation = state->clip->animation;
    double loops = movie_track_loops(track), position = track->playhead;
    pose.once = loops == 0 && (track->handle->wrap == REEL_WRAP_ONCE || !state->whole_clip);

    /* With `smooth`, only a loop of the whole animation interpolates from its last frame to its first. */
    bool wraps_to_start = track->handle->wrap == REEL_WRAP_LOOP && state->whole_clip;
    double frame = state->clip->frame_time, last = movie_track_last_shown(state);
    if (pose.smooth && !wraps_to_start) last = floor((state->start + last) / frame) * frame - state->start;
    /* Going backwards, it is leaving the frame that starts here, and shows the one before. */
    double frames = (state->start + position) / frame;
    if (track->backward && reel_is_near(frames * frame, floor(frames + 0.5) * frame)) {
        position = fmax(position - frame * MOVIE_TRACK_END_MARGIN, 0);
    }
    if (position > last) position = last > 0 ? last : 0;
    pose.time = loops * state->length + state->start + position;
    return pose;
}

static bool movie_track_has_events(const reel_animator *animator, const reel_track *track) {
    reel_pose pose = animator->pose;
    pose.animation = track->handle->state->clip->animation;
    return reel_pose_has_events(&pose);
}

/* A track's events are those of the ticks of its present loop. */
typedef struct movie_track_ticks {
    reel_pose pose;
    int64_t origin; /* The tick of this loop's frame 0. */
    int64_t frame_count;
} movie_track_ticks;

static movie_track_ticks movie_track_ticks_of(const reel_animator *animator, const reel_track *track) {
    movie_track_ticks ticks = {.pose = reel_track_pose(animator, track)};
    ticks.frame_count = reel_movie_animation(ticks.pose.movie, ticks.pose.animation).frame_count;
    ticks.origin = (int64_t)movie_track_loops(track) * ticks.frame_count;
    return ticks;
}

static double movie_track_position(const reel_animator *animator, const reel_track *track, int64_t frame) {
    return reel_movie_tick_time(animator->pose.movie, frame) - track->handle->state->start;
}

/* The frame whose start is nearest to a position. */
static int64_t movie_track_frame_near(const reel_track *track, double position) {
    const reel_state *state = track->handle->state;
    return (int64_t)floor((state->start + position) / state->clip->frame_time + 0.5);
}

typedef struct movie_track_first {
    bool found;
    double time;
} movie_track_first;

static bool movie_track_note_first(void *user, const reel_player_event *event) {
    *(movie_track_first *)user = (movie_track_first){true, event->time};
    return false;
}

double reel_track_next_movie_event(const reel_animator *animator, const reel_track *track, int direction,
                                   double limit) {
    if (!movie_track_has_events(animator, track)) return limit;
    int64_t first = movie_track_frame_near(track, track->playhead), last = movie_track_frame_near(track, limit);
    if ((movie_track_position(animator, track, first) - track->playhead) * direction <= REEL_MARK_TOLERANCE) {
        first += direction;
    }
    if ((limit - movie_track_position(animator, track, last)) * direction <= REEL_MARK_TOLERANCE) last -= direction;
    if ((last - first) * direction < 0) return limit;

    movie_track_ticks ticks = movie_track_ticks_of(animator, track);
    movie_track_first event = {0};
    reel_pose_events(&ticks.pose, ticks.origin + first, ticks.origin + last, movie_track_note_first, &event);
    if (!event.found) return limit;
    int64_t frame = (int64_t)floor(event.time / track->handle->state->clip->frame_time + 0.5) - ticks.origin;
    return movie_track_position(animator, track, frame);
}

typedef struct movie_track_listener {
    reel_animator *animator;
    const reel_layer_run *layer;
    const reel_track *track;
} movie_track_listener;

static bool movie_track_queue_event(void *user, const reel_player_event *event) {
    const movie_track_listener *listener = user;
    reel_animator_event *entry =
        reel_animator_emit(listener->animator, REEL_ANIMATOR_EVENT, listener->layer, listener->track);
    if (!entry) return false;
    entry->name = event->name;
    entry->part = event->part;
    return true;
}

void reel_track_queue_movie_events(reel_animator *animator, const reel_layer_run *layer, const reel_track *track) {
    if (!movie_track_has_events(animator, track)) return;
    movie_track_ticks ticks = movie_track_ticks_of(animator, track);
    int64_t frame = movie_track_frame_near(track, track->playhead);
    double position = movie_track_position(animator, track, frame);
    if (!reel_track_reached(track, position) || frame >= ticks.frame_count) return;
    /* The frame that starts where the state ends is never shown. */
    if (position > movie_track_last_shown(track->handle->state) + REEL_MARK_TOLERANCE) return;

    uint32_t first = animator->queued.count;
    movie_track_listener listener = {animator, layer, track};
    reel_pose_events(&ticks.pose, ticks.origin + frame, ticks.origin + frame, movie_track_queue_event, &listener);
    if (reel_track_rate(animator, track) >= 0) return;
    reel_animator_event *entries = animator->queued.items;
    for (uint32_t low = first, high = animator->queued.count; low + 1 < high; low++, high--) {
        reel_animator_event kept = entries[low];
        entries[low] = entries[high - 1];
        entries[high - 1] = kept;
    }
}
