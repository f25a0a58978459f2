/* What an animator's tracks come to as a picture: a weighted sum of branches, each a blend of poses. */
#ifndef REEL_ANIMATOR_CANVAS_H
#define REEL_ANIMATOR_CANVAS_H

#include "animator/machine.h"

/* A current, fading or folded track of the movie. */
typedef struct reel_canvas_source {
    reel_blend_input input; /* Its weight includes its layer's. */
    reel_joining *joining;
} reel_canvas_source;

/* Poses that are blended part by part. With none, it is the backdrop. */
typedef struct reel_canvas_branch {
    uint32_t first, count; /* Of the canvas's `inputs`. */
    float weight;
} reel_canvas_branch;

typedef REEL_ARRAY(reel_canvas_branch) reel_canvas_branches;

/* Scratch space. A draw list has one, so that a whole crowd shares it and it stays in the cache. */
typedef struct reel_canvas {
    REEL_ARRAY(reel_canvas_source) sources; /* Of one layer, by id. */
    REEL_ARRAY(reel_blend_input) inputs;
    reel_canvas_branches branches; /* Their weights sum to 1. */
    reel_canvas_branches below;    /* Those of the layers under the one that is being added. */
    reel_blend_work *work;
    struct reel_shelf *shelf; /* NULL until it has drawn a crowd. */
    uint64_t frame, members;  /* The list's frame, and the animators drawn in it. */
    reel_allocator allocator;
} reel_canvas;

/* `weight` leaves out the layer's. */
reel_blend_input reel_canvas_input(const reel_animator *animator, const reel_layer_run *layer, const reel_track *track,
                                   double weight);

/* Fills the canvas's branches. `blend` has all but the inputs. Unless `dissolves`, every fade is taken to be by pose.
 * Returns false if memory ran out. */
bool reel_canvas_compose(reel_canvas *canvas, reel_animator *animator, const reel_blend_desc *blend, bool dissolves);

#endif
