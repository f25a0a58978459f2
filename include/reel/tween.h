/* A tween: one object's state, and the keyframe animations that are stacked on it. Each animation works on what the
 * older ones give, so parallel ones add up, and results stay, so relative ones accumulate. */
#ifndef REEL_TWEEN_H
#define REEL_TWEEN_H

#include "reel/keyframes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time; tweens are independent. */
typedef struct reel_tween reel_tween;

typedef struct reel_tween_desc {
    const reel_transform *transform; /* The initial state. Default: reel_transform_default(). */
    reel_allocator allocator;
} reel_tween_desc;

REEL_API reel_tween *reel_tween_create(const reel_tween_desc *desc, reel_error *err);
REEL_API void reel_tween_destroy(reel_tween *tween);

/* How an animation starts. */
typedef struct reel_start_desc {
    bool parallel;     /* Stack it on those that are running. Default: they are cut to their ends first. */
    bool keep;         /* It runs on through a skip. */
    bool from_default; /* Its base is the default transform, not the object's state. */
    /* A version 1 animation from default, or reel_tween_to(), also takes the channels that it does not name to their
     * defaults. */
    bool reset;
    uint64_t tag; /* Any number of yours, which reel_tween_finished() gives back. */
} reel_start_desc;

/* Starts an animation. `keyframes` must last until it and every older animation have been reported finished, which is
 * always so when the tween is idle. It allocates only for more animations at once than ever before. */
REEL_API bool reel_tween_play(reel_tween *tween, const reel_keyframes *keyframes, const reel_start_desc *desc,
                              reel_error *err);

/* Where reel_tween_to() goes. */
typedef struct reel_goal {
    reel_channels channels; /* Those of `transform` that count. */
    reel_transform transform;
    double duration;
    reel_ease ease;
} reel_goal;

/* Eases from the present state to absolute values, as a script's setTransform does. `from_default` has no effect. */
REEL_API bool reel_tween_to(reel_tween *tween, const reel_goal *goal, const reel_start_desc *desc, reel_error *err);
/* Sets a channel's rest value at once: the base of the animations that are running, and the state if there are none. */
REEL_API void reel_tween_set(reel_tween *tween, reel_channel channel, double value);
/* Cuts the animations to their ends: all of them, or all but the kept ones. */
REEL_API void reel_tween_skip(reel_tween *tween, bool kept_too);

/* Advances by `ms`, without allocating, and returns the state, which belongs to the tween. A step that is negative or
 * not finite counts as 0. What was started, set or skipped shows after the next update, even one of 0. */
REEL_API const reel_transform *reel_tween_update(reel_tween *tween, double ms);
/* The state as of the last update. */
REEL_API const reel_transform *reel_tween_transform(const reel_tween *tween);
/* The state that it will have when every animation has finished. */
REEL_API const reel_transform *reel_tween_settled(const reel_tween *tween);
/* Whether every animation has been reported finished. */
REEL_API bool reel_tween_is_idle(const reel_tween *tween);

/* Every animation that was started is reported once. */
typedef struct reel_finished {
    uint64_t tag;
    double time; /* When it finished, on the clock that the updates advance from 0. */
    bool cut;    /* By a skip or a later animation, before its end. */
} reel_finished;

/* What the last update found finished, oldest first. Valid until the next call that changes the tween. */
REEL_API const reel_finished *reel_tween_finished(const reel_tween *tween, uint32_t *count);

/* Writes the tween's whole state, with the keyframes that it is playing, and returns its size. As with snprintf, call
 * it again with more room if that is above `capacity`; `out` may be NULL. */
REEL_API size_t reel_tween_save(const reel_tween *tween, void *out, size_t capacity);
/* Makes it the tween that was saved, with no animation to report as finished until the next update. It keeps its own
 * copies of the keyframes. Damaged bytes are refused, which changes nothing. */
REEL_API bool reel_tween_restore(reel_tween *tween, reel_bytes saved, reel_error *err);

#ifdef __cplusplus
}
#endif
#endif
