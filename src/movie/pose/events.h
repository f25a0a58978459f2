/* The `event_` labels that playheads cross. Time here is in ticks: tick n is the moment at which the animation has
 * played n whole frames, over all its loops. */
#ifndef REEL_MOVIE_POSE_EVENTS_H
#define REEL_MOVIE_POSE_EVENTS_H

#include "reel/player.h"

/* Milliseconds as ticks. A time within rounding error of a whole tick gives exactly that tick. */
double reel_movie_ticks(const reel_movie *movie, double ms);
double reel_movie_tick_time(const reel_movie *movie, int64_t tick);

/* For what reel_movie_ticks() gives. */
static inline int64_t reel_ticks_floor(double ticks) {
    int64_t whole = (int64_t)ticks;
    return whole - (ticks < (double)whole);
}

/* Whether any timeline that the pose's animation can show has an event. */
bool reel_pose_has_events(const reel_pose *pose);

/* Reports the events of each tick from `first` to `last`, both included, and backwards if `last` is less. Within a tick
 * parents come first, in drawing order. The pose's `time` is ignored; if it plays `once`, ticks outside the animation
 * have none. Returns false if `report` did, or if the search gave up after a few million frames. */
bool reel_pose_events(const reel_pose *pose, int64_t first, int64_t last,
                      bool (*report)(void *user, const reel_player_event *event), void *user);

#endif
