/* A tween's fields, for the stage and the animator, which run tweens on their own clocks.
 *
 * A tween is a stack of *layers*, one for each animation. The bottom one changes the *rest state*, and each other one
 * the result of the layer below. A finished layer at the bottom is applied to the rest state for good, and removed. */
#ifndef REEL_KEYFRAMES_TWEEN_H
#define REEL_KEYFRAMES_TWEEN_H

#include "base/saved.h"
#include "keyframes/keyframes.h"
#include "reel/tween.h"

/* On a huge clock, a frame's step is lost to rounding. So past this many milliseconds an idle tween's goes back to 0.
 */
#define REEL_TWEEN_MAX_CLOCK 1e13

/* One animation that was started, or several finished ones that were folded into one. */
typedef struct reel_tween_layer {
    const reel_keyframes *keyframes; /* NULL once frozen into the rest state, or folded. */
    double start, end;               /* A cut brings `end` forward. */
    reel_channels zero_based;        /* Where its base was going to end at 0, so REEL_CALC_MULTIPLY_OR_SET sets. */
    uint64_t tag;
    bool from_default, resets, keep, cut, reported;
    bool owns_keyframes;
    bool folded; /* What it does is in `folds`, at its own index. */
} reel_tween_layer;

/* What a run of finished animations does to each channel: `factor * value + offset`. They cannot join the rest state
 * while an older animation runs beneath them. */
typedef struct reel_tween_fold {
    reel_transform factor, offset;
} reel_tween_fold;

/* A tween holds REEL_TWEEN_OWN_LAYERS without allocating. Folding changes the last bits of the results, so it starts
 * only above REEL_TWEEN_UNFOLDED_LAYERS. */
enum { REEL_TWEEN_OWN_LAYERS = 2, REEL_TWEEN_UNFOLDED_LAYERS = 8 };

/* It points into itself, so it cannot be moved. What every update reads comes first. */
struct reel_tween {
    reel_tween_layer *layers; /* Oldest first. */
    uint32_t layer_count, finished_count;
    double now;           /* May be moved forward at any time. */
    reel_channels moving; /* Where `state` may differ from `rest`. */
    reel_tween_layer own_layers[REEL_TWEEN_OWN_LAYERS];
    reel_transform state, rest, settled; /* At the last update; beneath every layer; and once all have finished. */

    reel_finished *finished;
    reel_finished own_finished[REEL_TWEEN_OWN_LAYERS];
    reel_tween_fold *folds; /* NULL until `capacity` is above REEL_TWEEN_UNFOLDED_LAYERS. */
    uint32_t capacity;      /* Of `layers`, `finished` and `folds`, which share a block once they outgrow the tween. */
    /* Where the next skip starts, with and without `kept_too`. Earlier layers have been cut already, and visiting them
     * again would make many skips quadratic. */
    uint32_t first_uncut, first_unskipped;
    /* An animator's tween works on the changing values of its keyframe clips, the base. Finished animations may have
     * scaled or replaced that, so the rest state is `rest + base_factors * (base - default)`. */
    reel_transform *base_factors;   /* NULL for any other tween. */
    struct reel_tween_store *store; /* NULL until it has copied keyframes, or has been restored. */
    reel_allocator allocator;
};

enum { REEL_TWEEN_MAX_CACHED = 32 };

/* What a tween keeps so that playing a copy, and restoring, allocate nothing in a steady state. */
typedef struct reel_tween_store {
    reel_keyframes *cached[REEL_TWEEN_MAX_CACHED]; /* Copies that have finished playing, oldest first. */
    uint32_t cached_count;
    reel_keyframe_draft draft; /* Keyframes that are being read. */
    reel_tween staged;         /* Saved state that has been read, but not yet accepted. */
    reel_transform staged_base_factors;
} reel_tween_store;

void reel_tween_init(reel_tween *tween, const reel_tween_desc *desc);
void reel_tween_release(reel_tween *tween);

/* Drops every layer, without reporting it. */
void reel_tween_drop_layers(reel_tween *tween);
/* Makes room for `count` layers in all. */
bool reel_tween_reserve_total(reel_tween *tween, uint32_t count);
/* Makes room for one more layer, so that the next reel_tween_start() cannot fail. */
bool reel_tween_reserve(reel_tween *tween);
/* With `owned`, the tween destroys `keyframes` when it is done with them. */
void reel_tween_start(reel_tween *tween, const reel_keyframes *keyframes, bool owned, const reel_start_desc *desc);
/* Makes the state at `now` the rest state, and ends every layer where it is. */
void reel_tween_freeze(reel_tween *tween);

/* For an animator's tween. Takes `values` as the base, and applies every layer as it is at `now`. Infinity gives the
 * settled state. */
void reel_tween_apply_over(const reel_tween *tween, double now, reel_transform *values);
/* reel_tween_start() for such a tween, whose `settled` state depends on the values beneath it. */
void reel_tween_start_over(reel_tween *tween, const reel_keyframes *keyframes, bool owned, const reel_start_desc *desc,
                           const reel_transform *settled);

/* Makes the store if there is none. NULL if memory ran out. */
reel_tween_store *reel_tween_store_of(reel_tween *tween);
/* A copy for the tween to own, reusing a cached one if that is equal. Only the options, frames and values of
 * `keyframes` are read. NULL if memory ran out. */
reel_keyframes *reel_tween_copy_keyframes(reel_tween *tween, const reel_keyframes *keyframes);

/* tween_save.c */

void reel_tween_write(const reel_tween *tween, reel_saver *saver);
/* Reads into the store, and makes room in `tween`. If it succeeds, reel_tween_accept() may follow, and cannot fail. */
bool reel_tween_read(reel_tween *tween, reel_restorer *restorer);
void reel_tween_accept(reel_tween *tween);

#endif
