/* A tween's insides, for the stage, which embeds tweens and runs them on its own clock. */
#ifndef REEL_KEYFRAMES_TWEEN_H
#define REEL_KEYFRAMES_TWEEN_H

#include "keyframes/keyframes.h"
#include "reel/tween.h"

/* One animation that was started. */
typedef struct reel_tween_layer {
    const reel_keyframes *keyframes; /* NULL once frozen into the rest state. */
    double start, end;               /* A cut brings `end` forward. */
    reel_channels zero_based;
    uint64_t tag;
    bool from_default, resets, keep, cut, reported;
    bool owns_keyframes;
} reel_tween_layer;

enum { REEL_TWEEN_OWN_LAYERS = 2 };

/* It points into itself, so it cannot be moved. What every update reads comes first. */
struct reel_tween {
    reel_tween_layer *layers; /* Oldest first. */
    uint32_t layer_count, finished_count;
    double now;           /* May be moved forward at any time. */
    reel_channels moving; /* Where `state` may differ from `rest`. */
    reel_tween_layer own_layers[REEL_TWEEN_OWN_LAYERS];
    reel_transform state, rest, settled;

    reel_finished *finished;
    reel_finished own_finished[REEL_TWEEN_OWN_LAYERS];
    uint32_t capacity; /* Of `layers` and of `finished`, which share a block once they outgrow the tween's own. */
    /* The layers below these have been through a cut of all, or of all but the kept, so no cut passes a layer twice. */
    uint32_t first_uncut, first_unskipped;
    reel_allocator allocator;
};

void reel_tween_init(reel_tween *tween, const reel_tween_desc *desc);
void reel_tween_release(reel_tween *tween);

/* Makes room for one more layer, so that the next reel_tween_start() cannot fail. */
bool reel_tween_reserve(reel_tween *tween);
/* With `owned`, the tween destroys `keyframes` when it is done with them. */
void reel_tween_start(reel_tween *tween, const reel_keyframes *keyframes, bool owned, const reel_start_desc *desc);
/* Makes the state at `now` the rest state, and ends every layer where it is. */
void reel_tween_freeze(reel_tween *tween);

#endif
