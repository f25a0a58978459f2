/* An animator's picture is a weighted mix of *branches*. Each branch is a set of poses that are blended part by part,
 * so a pose fade is one branch and a dissolve is two. */
#ifndef REEL_ANIMATOR_PICTURE_H
#define REEL_ANIMATOR_PICTURE_H

#include "animator/machine.h"

/* With no inputs, it lets the backdrop show. */
typedef struct reel_branch {
    reel_blend_input *inputs;
    uint32_t count;
    float weight;
} reel_branch;

/* Past this many, the lightest give their weight to the others. */
enum { REEL_MAX_BRANCHES = 32 };

typedef struct reel_branches {
    reel_branch *items; /* Their weights sum to 1. */
    uint32_t count;
} reel_branches;

/* `weight` leaves out the layer's. */
reel_blend_input reel_track_input(const reel_animator *animator, const reel_layer_run *layer, const reel_track *track,
                                  double weight);

/* The branches of all tracks, except spawned ones that are drawn on top. They are allocated in the scratch of `blend`,
 * whose inputs are not read. If `dissolves` is false, every fade is treated as a pose fade. */
reel_branches reel_compose_branches(const reel_animator *animator, const reel_blend_desc *blend, bool dissolves);

#endif
