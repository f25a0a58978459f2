/* The builder: the one way from a timeline to nodes, and the only code that knows which instances become masks, groups
 * and 9-slices. docs/pose.md shows how it fits with the passes, the row cache and the emitter. */
#ifndef REEL_MOVIE_POSE_BUILD_H
#define REEL_MOVIE_POSE_BUILD_H

#include "movie/pose/emit.h"

/* `instance` is that of a shape or a clip, or for a clip that only wraps a shape, the shape's. It is NULL for the root,
 * for MASKED and for END. The arguments last for the call only. */
typedef void reel_node_visitor(void *user, reel_node *node, const reel_moment *moment, const reel_instance *instance);

/* Nodes go to an emitter, or else to a visitor, a row or both. Only a row takes memory. */
typedef struct reel_build_desc {
    reel_emitter *emitter;
    reel_node_visitor *visit;
    void *user;
    reel_row *row; /* They are added to it, and it grows in `scratch`. */
    reel_scratch *scratch;
    const reel_matrix *matrix;         /* Of the root, instead of the pose's `transform`. Default: the identity. */
    const reel_color_transform *color; /* Of the root. Default: the identity. */
    const reel_part *parts;            /* At most 32, for the nodes' `parts`. */
    uint32_t part_count;
    float weight;               /* For the nodes' `weight`. */
    const bool *lane_is_linked; /* For the row cache: keys of these lanes on the top level become LINK nodes. */
} reel_build_desc;

/* Transparent shapes are among the nodes. Returns how many keys it looked at, as a measure of the work. */
uint64_t reel_build_pose(const reel_pose *pose, const reel_build_desc *desc);
/* The same for one clip by itself, in its own space and with no root node. */
uint64_t reel_build_clip(const reel_movie *movie, const reel_moment *moment, const reel_clip *clip,
                         const reel_build_desc *desc);
/* As reel_pose_draw() with an alpha of 1. `color` applies to the whole, and may be NULL. For a dressed pose, the list's
 * scratch must be in use. */
void reel_build_and_emit(const reel_pose *pose, const reel_color_transform *color, reel_draw_list *list);

/* To measure many animations, share one budget among them: once it is spent, each gets looser bounds for no work. */
uint64_t reel_bounds_budget(const reel_movie *movie);
reel_rect reel_pose_animation_bounds_within(const reel_pose *pose, uint64_t *budget);

/* What an instance adds to its parent's id. */
static inline uint32_t reel_key_id(const reel_moment *moment, uint32_t key) {
    uint64_t both = (uint64_t)moment->index->keys[key].lane << 32 | moment->data->keys.items[key].symbol;
    return (uint32_t)reel_structure_add(reel_structure_add(0, both), 0);
}

/* It must take in all that pairing and ordering read of a node, apart from its matrices and colour. */
uint64_t reel_structure_add_node(uint64_t structure, const reel_movie_data *data, const reel_node *node);

#endif
