/* Two rows that are being blended, and the steps that make one of them. If a step needs memory and there is none, it
 * leaves the scratch `failed`. */
#ifndef REEL_MOVIE_BLEND_PAIRS_H
#define REEL_MOVIE_BLEND_PAIRS_H

#include "draw/box.h"
#include "movie/blend/blend.h"
#include "movie/pose/build.h"

/* What one node has to do with the other row. */
typedef struct reel_link {
    uint32_t partner; /* Or REEL_NONE. */
    uint32_t rider;   /* The rider that it is, or is inside; or REEL_NONE. The root has their number. */
    /* These two are for the newer row. */
    uint32_t beside; /* The older node that it is drawn with, or else just after; REEL_NONE if that is out of order. */
    float angle;     /* From its partner as the fade began, so that one that passes 180 degrees goes on its way. */
} reel_link;

typedef struct reel_side {
    reel_node *nodes; /* The first is the root. */
    uint32_t count;
    reel_link *links;
    reel_matrix *placed; /* Where each node is in the blend. */
    bool *moved;         /* Whether that is not just where it is in its own pose. */
} reel_side;

typedef struct reel_pairs {
    const reel_movie *movie;
    reel_scratch *scratch;
    reel_side older, newer;
    float share; /* Of the way from the older row to the newer. */
    bool masked; /* The share is 0 outside `parts`. */
    uint32_t parts;
} reel_pairs;

/* A node of each row as a fade began, by its id. One that had no partner has 0 for the other. */
typedef struct reel_start_pair {
    uint32_t older, newer;
    float angle;
} reel_start_pair;

static inline float reel_pairs_share(const reel_pairs *pairs, const reel_node *node) {
    return !pairs->masked || node->parts & pairs->parts ? pairs->share : 0;
}

/* Whether their parents are a pair, other than the roots. */
static inline bool reel_pairs_are_siblings(const reel_pairs *pairs, const reel_node *older, const reel_node *newer) {
    return older->parent - 1 < REEL_NONE - 1 && newer->parent != REEL_NONE &&
           pairs->older.links[older->parent].partner == newer->parent;
}

static inline reel_matrix reel_blend_input_matrix(const reel_blend_input *input) {
    reel_matrix matrix = input->matrix ? *input->matrix : reel_matrix_identity();
    matrix.tx += input->shift.x;
    matrix.ty += input->shift.y;
    return matrix;
}

/* Never 0. */
static inline uint32_t reel_pair_id(const reel_node *node) {
    return node->id | 1;
}

static inline float reel_node_alpha(const reel_node *node) {
    return reel_clamp(node->color.multiply[3] + node->color.add[3], 0, 1);
}

/* pair.c */

/* A hash of all in the two rows that their links depend on, apart from where the nodes are. */
uint64_t reel_pairs_structure(const reel_pairs *pairs);
/* Fills in the partners at the start of a fade. */
void reel_pair_at_start(reel_pairs *pairs);
/* Fills them in later, keeping those of the start. Returns false if some had to be chosen by where they are. */
bool reel_pair_again(reel_pairs *pairs, const reel_start_pair *start, uint32_t count);
/* Fills them in for two rows of one animation. */
void reel_pair_by_id(reel_pairs *pairs);

/* place.c */

/* Fills in `placed`; and with `notes_angles`, each pair's `angle`. */
void reel_place_pairs(reel_pairs *pairs, bool notes_angles);
/* Adds to the older row `share` of how the newer differs from `rest`'s newer row, whose older row it is. */
void reel_place_added(reel_pairs *pairs, const reel_pairs *rest);
/* Gives a blend's nodes the `local` matrices that a further blend needs. */
void reel_row_restore_locals(reel_row *row);

/* ride.c: the first fills in `rider`, and the second moves the riders in `placed`. */
void reel_find_riders(const reel_pairs *pairs, const reel_side *side);
void reel_ride(const reel_pairs *pairs, reel_side *side);

/* order.c */

/* Fills in `beside` and `rider`, which completes the links. */
void reel_order_pairs(reel_pairs *pairs);
reel_row reel_merge_pairs(const reel_pairs *pairs);

/* advise.c: for pairs that are placed and have their angles, whose blend is `merged`. */
reel_fade_advice reel_advise_pairs(const reel_pairs *pairs, const reel_row *merged);

/* blend.c: the blend of a description's inputs. `visit`, which may be NULL, sees each input's nodes first. */
reel_row reel_blend_row(const reel_blend_desc *blend, reel_node_visitor *visit, void *user);
reel_pose reel_blend_input_pose(const reel_blend_desc *blend, const reel_blend_input *input);

#endif
