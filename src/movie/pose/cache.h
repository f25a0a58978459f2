/* The row cache: what the builder gives for each frame of a clip, kept so that it need not be worked out again. It is
 * optional, and a picture is the same without it. reel_movie_precompute() fills it.
 *
 * Each row is kept twice. The tree has every node, relative to its parent, so that it can be smoothed, overridden and
 * blended. The flat form has the levels multiplied out, so that drawing it as it is takes little more than a copy. */
#ifndef REEL_MOVIE_POSE_CACHE_H
#define REEL_MOVIE_POSE_CACHE_H

#include "movie/pose/emit.h"

enum reel_cached_flag {
    REEL_CACHED_OWN_COLOR = 1, /* Its parent's colour does not apply. */
    REEL_CACHED_COLORED = 2,   /* Its instance's colour applies. */
    REEL_CACHED_TINTS = 4,     /* It has a `color`, or is a group. */
    REEL_CACHED_PLAIN = 8,     /* It has no colour from within the row, and no filters around it. */
    REEL_CACHED_SLOT = 16,  /* A still slot that shows, and has no effects: another skin changes only what it holds. */
    REEL_CACHED_MOVES = 32, /* Its matrix changes on the way to `next_key`. */
    REEL_CACHED_RECOLORS = 64, /* Its colour does. */
};

/* How many of a row's flat nodes have begun before some place in it, and how many of its quads lie before that. */
typedef struct reel_flat_place {
    uint16_t nodes, quads;
} reel_flat_place;

typedef struct reel_cached_node {
    union {
        reel_matrix matrix;
        const reel_texture *texture; /* QUADS. */
    };
    uint32_t color; /* In the cache's `colors`, where 0 is the identity. */
    /* From `key` to `piece` it is laid out as a node is, and is copied to one at once. */
    uint32_t key;
    uint32_t shape; /* GROUP: its style. QUADS: the first of them in the row, and `id` is their number. */
    uint32_t id;    /* Its own term of a node's id. */
    uint8_t type, blend, flags, piece;
    uint32_t next_key;
    uint32_t traits, shape_traits; /* The second are of the shape that it wraps, and the first include them. */
    reel_flat_place place;         /* Of a node of the tree. */
    uint16_t up;                   /* How many nodes of the tree before it its parent is. */
    uint8_t how;                   /* reel_cached_flag bits. */
    uint8_t level;                 /* Below the row's clip, from 0. */
} reel_cached_node;

/* Each form ends where that of the next row starts. */
typedef struct reel_cached_row {
    uint32_t tree, flat, quads;
    uint32_t parts; /* How many instances it has. */
    uint64_t structure;
    uint16_t slots;    /* How many of its nodes are REEL_CACHED_SLOT. */
    bool is_still;     /* `smooth` changes nothing in it, outside its links. */
    bool links_a_mask; /* Then it is of no use, since a mask cannot be built apart from what it clips. */
} reel_cached_row;

typedef REEL_ARRAY(reel_cached_node) reel_cached_nodes;

typedef struct reel_row_cache {
    REEL_ARRAY(reel_cached_row) rows;
    reel_cached_nodes tree, flat;
    REEL_ARRAY(reel_baked_quad) quads;
    REEL_ARRAY(reel_color_transform) colors;
} reel_row_cache;

/* Rows are used only this near the root, which bounds the builder's state. */
enum { REEL_CACHED_LEVELS = 24 };

static inline const reel_cached_row *reel_cached_row_at(const reel_row_cache *cache, const reel_cached_clip *clip,
                                                        const reel_position *position) {
    int64_t age = clip->by_frame ? position->frame : position->age;
    uint32_t row = (uint32_t)age;
    if ((uint64_t)age >= clip->prefix) row = clip->prefix + reel_wrap_ticks(age - clip->prefix, clip->period);
    return &cache->rows.items[clip->first_row + row];
}

void reel_row_cache_free(reel_movie *movie);

/* period.c: how soon a clip, with all that is inside it, repeats itself. */

/* But for its linked lanes, the clip looks the same at the ages `prefix + n` and `prefix + n + period`. */
typedef struct reel_repeat {
    uint32_t prefix, period; /* The period is 0 if it does not repeat soon enough even so. */
    bool known, has_links;
    bool stops; /* It, or a clip that it only wraps, stops after playing; then the animation's loops can restart it. */
} reel_repeat;

/* Both arrays start out zeroed. */
typedef struct reel_repeats {
    const reel_movie *movie;
    reel_repeat *timelines;
    bool *lane_is_linked;
} reel_repeats;

/* Each marks the timeline's linked lanes. */
reel_repeat reel_sprite_repeat(const reel_repeats *repeats, uint32_t timeline);
reel_repeat reel_animation_repeat(const reel_repeats *repeats, uint32_t animation);

#endif
