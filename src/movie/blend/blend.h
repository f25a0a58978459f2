/* Blending poses of one movie part by part.
 *
 * Each input is sampled as a tree of instances (tree.c). A plan says which instances are one part (pair.c) and in what
 * order all of them are drawn (order.c). It is made with integers only, kept while the trees keep their shape, and
 * mended when they change, so that a pair lasts as long as both of its sides. Each frame then blends the matrices down
 * the tree (place.c) and paints the result (paint.c). */
#ifndef REEL_MOVIE_BLEND_BLEND_H
#define REEL_MOVIE_BLEND_BLEND_H

#include "base/array.h"
#include "reel/pose.h"

typedef enum reel_blend_role {
    REEL_INPUT_SHOWN,
    /* These two come in a row. The difference between them moves the parts of the others, and neither is drawn. */
    REEL_INPUT_ADDED,
    REEL_INPUT_SUBTRACTED,
} reel_blend_role;

typedef struct reel_blend_input {
    uint64_t id; /* The same from frame to frame. */
    double time;
    double first_time; /* Parts are first paired as they stood at this time. */
    uint32_t animation;
    uint32_t layer; /* The weights of a layer sum to 1 at most, and the layers below share what is left. */
    uint32_t parts; /* If `masked`, it weighs nothing outside these of the blend's `parts`. */
    float weight;
    reel_blend_role role;
    bool once, masked;
} reel_blend_input;

/* What one character remembers between frames. Starts zeroed. */
typedef struct reel_blend_memory {
    REEL_ARRAY(struct reel_blend_plan) plans; /* The one that ran last comes first. */
    reel_bytes last_run;                      /* Its block, if it ran in the last picture. */
    size_t plan_size; /* Of the largest so far. Plans grow to it at once, so that they soon stop growing. */
    uint64_t frame;   /* The owner counts its pictures here, each of which may hold several blends. */
} reel_blend_memory;

/* Scratch space, which any number of characters may use in turn. */
typedef struct reel_blend_work reel_blend_work;

typedef struct reel_blend_desc {
    reel_pose pose;                 /* What the inputs' poses have in common. */
    const reel_blend_input *inputs; /* Lowest layer first, and oldest first in it. */
    uint32_t input_count;
    const reel_part *parts;
    uint32_t part_count; /* At most 32. */
    reel_blend_memory *memory;
    const reel_allocator *allocator; /* Of `memory`. */
    reel_blend_work *work;
    struct reel_shelf *shelf; /* Optional. */
} reel_blend_desc;

static inline bool reel_blend_has_added(const reel_blend_desc *blend) {
    for (uint32_t i = 1; i < blend->input_count; i++) {
        if (blend->inputs[i].role == REEL_INPUT_ADDED) return true;
    }
    return false;
}

reel_blend_work *reel_blend_work_create(const reel_allocator *allocator);
void reel_blend_work_destroy(reel_blend_work *work);
/* Call it a little before a picture's blends, so that what they will read is on its way to the cache. */
void reel_blend_memory_prefetch(reel_blend_memory *memory);
void reel_blend_memory_free(reel_blend_memory *memory, const reel_allocator *allocator);

/* Each returns false if memory ran out. */
bool reel_blend_draw(const reel_blend_desc *blend, reel_draw_list *list);
bool reel_blend_bounds(const reel_blend_desc *blend, reel_rect *bounds);
/* `found` is left alone if no input has the part. */
bool reel_blend_find(const reel_blend_desc *blend, const reel_part *part, reel_matrix *matrix, bool *found);
/* How much of the visible area pairs up at the inputs' first times, from 0 to 1. */
bool reel_blend_paired_share(const reel_blend_desc *blend, float *share);

#endif
