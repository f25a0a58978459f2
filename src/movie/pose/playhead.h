/* Where a timeline's playhead is at any age, without playing up to it.
 *
 * Frame actions read no state, so a playhead's path is fixed: a prefix, then a cycle or a stop. It is kept as runs of
 * consecutive frames, at most a few for each action. An age counts ticks since the instance was placed. Negative ages
 * extend the cycle backwards. */
#ifndef REEL_MOVIE_POSE_PLAYHEAD_H
#define REEL_MOVIE_POSE_PLAYHEAD_H

#include "movie/data.h"

/* From `tick` on the playhead shows `frame` to `last`, then waits there for the next run. */
typedef struct reel_run {
    uint32_t tick, frame, last;
    uint32_t entry, jumps; /* The frame that it first came to on that tick, and the gotos from there to `frame`. */
    uint32_t low, high;    /* Around the frames that it touched on the way from the run before. */
    uint32_t block_low, block_high; /* The same over the runs of its block, as in a Fenwick tree. */
} reel_run;

typedef REEL_ARRAY(reel_run) reel_runs;

typedef struct reel_playhead {
    uint32_t frame_count;
    reel_range runs;        /* The prefix and two laps of the cycle. None: it plainly loops. */
    uint32_t prefix, cycle; /* In ticks. With no cycle it stops at the age `prefix`. */
    uint32_t pass;          /* Ticks until it first loops, or has nothing more to show. */
    uint32_t next;          /* The animation that it leaves for after `pass` ticks, or REEL_NONE. */
    bool keeps_clips;       /* One of its clips may survive a rewind. */
} reel_playhead;

typedef struct reel_position {
    int64_t age;
    uint32_t frame;
    uint32_t tick, run; /* If there are runs: the age folded into them, and the one that holds it. */
} reel_position;

/* The one that ignores frame actions. */
static inline reel_playhead reel_playhead_plain(uint32_t frame_count) {
    uint32_t length = frame_count > 0 ? frame_count : 1;
    return (reel_playhead){.frame_count = length, .cycle = length, .pass = length, .next = REEL_NONE};
}

static inline reel_playhead reel_playhead_without_scripts(const reel_playhead *scripted) {
    reel_playhead plain = reel_playhead_plain(scripted->frame_count);
    plain.keeps_clips = scripted->keeps_clips;
    return plain;
}

/* `animation` is NULL for a sprite. Returns false if memory ran out. */
bool reel_playhead_build(reel_playhead *playhead, const reel_movie_data *data, const reel_timeline *timeline,
                         const reel_animation *animation, reel_runs *runs, const reel_allocator *allocator);

/* From 0 up to `period`, for negative values too. */
static inline uint32_t reel_wrap_ticks(int64_t ticks, uint32_t period) {
    if ((uint64_t)ticks <= UINT32_MAX) return (uint32_t)ticks % period;
    int64_t rest = ticks % period;
    return (uint32_t)(rest < 0 ? rest + period : rest);
}

void reel_playhead_follow(const reel_playhead *playhead, const reel_run *runs, int64_t age, reel_position *position);
int64_t reel_playhead_look_back(const reel_playhead *playhead, const reel_run *runs, const reel_position *position,
                                uint32_t placed, uint32_t end);

/* `runs` is the whole array, here and below. */
static inline void reel_playhead_at(const reel_playhead *playhead, const reel_run *runs, int64_t age,
                                    reel_position *position) {
    if (playhead->runs.count > 0) {
        reel_playhead_follow(playhead, runs, age, position);
        return;
    }
    position->age = age;
    position->frame = reel_wrap_ticks(age, playhead->frame_count);
}

static inline uint32_t reel_playhead_next_frame(const reel_playhead *playhead, const reel_run *runs,
                                                const reel_position *position) {
    if (playhead->runs.count == 0) return position->frame + 1 < playhead->frame_count ? position->frame + 1 : 0;
    reel_position next;
    reel_playhead_follow(playhead, runs, position->age + 1, &next);
    return next.frame;
}

/* The age of an instance that is there from frame `placed` up to `end`: the time since the playhead last came into
 * those frames. */
static inline int64_t reel_playhead_child_age(const reel_playhead *playhead, const reel_run *runs,
                                              const reel_position *position, uint32_t placed, uint32_t end) {
    if (playhead->runs.count > 0) return reel_playhead_look_back(playhead, runs, position, placed, end);
    return end - placed == playhead->frame_count ? position->age : position->frame - placed;
}

/* The age of a clip that stops at the age `stop`, given that it starts again whenever `root` loops after that. */
int64_t reel_playhead_repeat(const reel_playhead *root, int64_t root_age, int64_t age, uint32_t stop);

/* What all the actions of one frame come to. */
typedef struct reel_cue {
    uint32_t frame;
    uint32_t target; /* The frame gone to, or REEL_NONE. */
    uint32_t next;   /* The animation left for, or REEL_NONE. */
    bool plays;
} reel_cue;

/* A frame without actions gives a cue that plays. */
reel_cue reel_timeline_cue(const reel_movie_data *data, const reel_timeline *timeline, uint32_t frame);
/* The frame on which a timeline stops, if it comes there by no goto; otherwise REEL_NONE. */
uint32_t reel_timeline_plain_stop(const reel_movie_data *data, const reel_timeline *timeline);

#endif
