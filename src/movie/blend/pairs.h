/* Two rows that are being blended, and the steps that make one of them. If a step needs memory and there is none, it
 * leaves the scratch `failed`. */
#ifndef REEL_MOVIE_BLEND_PAIRS_H
#define REEL_MOVIE_BLEND_PAIRS_H

#include "movie/blend/blend.h"
#include "movie/pose/build.h"

/* What one node has to do with the other row. */
typedef struct reel_link {
    uint32_t partner; /* Or REEL_NONE. */
    /* The nearest ancestor that has a partner, other than the root; or REEL_NONE. An older node that has a partner
     * itself keeps its anchor only if that is paired with its partner's. */
    uint32_t anchor;
    union {
        float angle; /* Older, with a partner: to that, as the fade began. Passing 180 degrees then does not flip it. */
        uint32_t rider; /* With no partner: the number of the rider that it is, or is inside; or REEL_NONE. */
    };
    bool is_shared;  /* Older: it is drawn once, for its partner too. */
    bool is_known;   /* It was there as the fade began. */
    bool was_free;   /* The start gave it no partner that is still there. */
    bool holds_pair; /* Something inside it has a partner. */
} reel_link;

/* All that depends only on the structure of the two rows, and so lasts for many frames. */
typedef struct reel_blend_plan {
    reel_link *links;
    uint32_t *order; /* The nodes that the blend draws. */
    uint32_t order_count;
    uint32_t rider_counts[2], first_carriers[2]; /* For each row. No rider, nor what carries one, comes earlier. */
    uint32_t first_follower;                     /* The first newer node that has an anchor but no partner. */
} reel_blend_plan;

typedef struct reel_pairs {
    const reel_movie *movie;
    reel_scratch *scratch;
    reel_node *nodes; /* The older row, and from `split` on the newer. Each begins with its root. */
    uint32_t split, count;
    reel_blend_plan plan;
    float share; /* Of the way from the older row to the newer. */
    bool masked; /* The share is 0 outside `parts`. */
    uint32_t parts;
} reel_pairs;

/* A node as a fade began, in a hash table whose size is a power of two. */
typedef struct reel_start_node {
    uint32_t tag;     /* Of its id and its row. An empty slot has 0. */
    uint32_t partner; /* The slot of a newer node's, or REEL_NONE. */
    float angle;
} reel_start_node;

REEL_INLINE void reel_node_follow_parent(reel_node *nodes, uint32_t index) {
    reel_node *node = &nodes[index];
    reel_affine_store(&node->world, reel_matrix_carry(&nodes[node->parent].world, reel_affine_from(&node->local)));
}

/* pair.c: the first three fill in the partners. */

void reel_pair_at_start(const reel_pairs *pairs);
/* Keeps the pairs of the start. Returns false if others had to be chosen by where they are. */
bool reel_pair_again(const reel_pairs *pairs, const reel_start_node *start, uint32_t size);
/* For two rows of one animation. */
void reel_pair_by_id(const reel_pairs *pairs);
/* A hash of where those others are. */
uint64_t reel_pairs_places(const reel_pairs *pairs);
/* `start` has more slots than there are nodes. */
void reel_note_start(const reel_pairs *pairs, reel_start_node *start, uint32_t size);

/* ride.c */

/* Fills in the anchors and the riders. */
void reel_find_riders(reel_pairs *pairs);
/* Turns each node's `world` into its place in the blend, with reel_place_pairs() and by riding. */
void reel_place_and_ride(const reel_pairs *pairs);

/* place.c */

void reel_note_angles(const reel_pairs *pairs);
/* A shared node also takes its part of its partner's colour, and all its weight. */
void reel_place_pairs(const reel_pairs *pairs);
/* Adds to the older row `share` of how the newer differs from `rest`'s newer row, whose older row it is. */
void reel_place_added(const reel_pairs *pairs, const reel_pairs *rest);
/* Gives a blend's nodes the `local` matrices that a further blend needs. */
void reel_row_restore_locals(reel_row *row);

/* order.c */

/* Fills in the order, and which nodes are shared, which completes the plan. */
void reel_order_pairs(reel_pairs *pairs);
/* Copies the nodes in that order into a row of their own. `structure` stands for the plan. */
reel_row reel_merge_pairs(const reel_pairs *pairs, uint64_t structure);

/* advise.c: for a complete plan, whose nodes are still to be placed. */
reel_fade_advice reel_advise_pairs(const reel_pairs *pairs);

/* blend.c: the blend of a description's inputs. `visit`, which may be NULL, sees each input's nodes first. If the
 * caller needs `no_parents`, the row may have an `order`. */
reel_row reel_blend_row(const reel_blend_desc *blend, bool no_parents, reel_node_visitor *visit, void *user);
/* Its `transform` is the blend's. Gives the input's own matrix too. */
reel_pose reel_blend_input_pose(const reel_blend_desc *blend, const reel_blend_input *input, reel_matrix *matrix);

#endif
