/* What an animator's tracks come to as a picture: a weighted sum of branches, each a blend of poses. */
#ifndef REEL_ANIMATOR_PICTURE_H
#define REEL_ANIMATOR_PICTURE_H

#include "animator/machine.h"

/* Poses that are blended part by part. With none, it is the backdrop. */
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

/* The branches of all tracks but the spawned ones that are drawn apart, in the scratch of `blend`, which has all but
 * the inputs. Unless `dissolves`, every fade is taken to be by pose. */
reel_branches reel_compose_branches(const reel_animator *animator, const reel_blend_desc *blend, bool dissolves);

#endif
