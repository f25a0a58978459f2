/* What is worked out once for a movie so that any pose is cheap. Its size, and the time to build it, are linear in the
 * size of the movie's tables, whatever they hold. */
#ifndef REEL_MOVIE_POSE_INDEX_H
#define REEL_MOVIE_POSE_INDEX_H

#include "movie/movie.h"
#include "movie/pose/playhead.h"

/* What a key, or anything inside a symbol, has. Testing these bits is how most instances are passed over quickly. */
enum reel_trait {
    REEL_TRAIT_MASK = 1,
    REEL_TRAIT_BLEND = 2,
    REEL_TRAIT_EVENTS = 4,
    REEL_TRAIT_SCRIPTED = 8, /* A sprite with frame actions or skins. */
    REEL_TRAIT_SKINS = 16,
    REEL_TRAIT_GRID = 32,    /* A 9-slice. */
    REEL_TRAIT_CHANGES = 64, /* A sprite that does not show the same keys at every age. */
    REEL_TRAIT_LINK = 128,   /* Only in the row cache. */
    REEL_TRAIT_DEPTHS = 0x3f00,
};

/* Each depth, name and symbol has one of the other bits, so a path can only mean a key that has its last step's. */
static inline uint32_t reel_depth_trait(uint32_t depth) {
    return 1u << (8 + depth % 6);
}

static inline uint32_t reel_name_trait(reel_string name) {
    return name ? 1u << (14 + (name * 2654435761u >> 16) % 12) : 0;
}

static inline uint32_t reel_symbol_trait(uint32_t symbol) {
    return 1u << (26 + symbol % 6);
}

/* An image as a quad, in the space of a symbol. */
typedef struct reel_cell {
    reel_point corners[4];
    float uv[4];
    const reel_texture *texture;
} reel_cell;

typedef struct reel_symbol_index {
    reel_cell cell;      /* Of a shape that is always the same one quad while its alpha is above `least_alpha`. */
    float least_alpha;   /* FLT_MAX for any other symbol. */
    uint32_t timeline;   /* REEL_NONE for a shape. */
    reel_range variants; /* Those that a shape is drawn with, unless it is a morph or a mask. */
    uint32_t traits, inner_traits; /* Its own, and those of the keys at any level inside it. */
    uint32_t nesting;              /* Sprites inside sprites, itself included. */
    float margin;                  /* How far its filters can draw past `rect`, in stage pixels. */
    float rect[4];                 /* The centre and half the size of all that it can show. */
    float radius; /* Around its origin. It also holds between two keys, where a rotating part can leave `rect`. */
    bool is_morph;
} reel_symbol_index;

/* A clip's rows in the cache, by age: a prefix, then a period that repeats. With a period of 0 it has none. */
typedef struct reel_cached_clip {
    uint32_t first_row, prefix, period;
    bool by_frame; /* Instead of by age: it is a slot, and its skin alone decides what it shows. */
} reel_cached_clip;

typedef struct reel_timeline_index {
    reel_playhead playhead; /* As a sprite. */
    /* Time is cut into slices of 2^shift frames, each with a list of the keys that touch it, by depth. A slice is one
     * frame unless that would take too much memory. */
    uint32_t first_slice, shift;
    uint32_t skin_frame; /* Of its first skin, or REEL_NONE if it is not a slot. */
    bool has_grid, has_events, never_changes;
    bool wraps_shapes; /* Its keys are all shapes with no matrix, colour, name or effect of their own. */
    reel_cached_clip cached;
    reel_symbol_index content;
} reel_timeline_index;

typedef struct reel_key_index {
    uint32_t lane;
    uint32_t end;    /* The frame after the last of its instance. */
    uint32_t traits; /* Its own and its symbol's. */
} reel_key_index;

typedef struct reel_animation_index {
    reel_playhead playhead;
    reel_cached_clip cached;
    reel_point opening; /* What REEL_ROOT_AUTO subtracts. */
} reel_animation_index;

struct reel_pose_index {
    bool *label_is_event;
    reel_symbol_index *symbols;
    reel_timeline_index *timelines;
    reel_key_index *keys;
    reel_animation_index *animations;
    reel_cell *cells;                 /* One for each image. */
    REEL_ARRAY(uint32_t) slice_start; /* In `slice_keys`; a slice ends where the next starts. */
    REEL_ARRAY(uint32_t) slice_keys;
    reel_runs runs;
    struct reel_row_cache *cache;    /* Or NULL. */
    uint32_t max_parts, max_nesting; /* The limits that the movie was checked against, which swaps must keep to. */
    bool has_events, has_names;      /* On any timeline. */
};

/* The keys that may be on a frame, by depth. */
static inline void reel_index_slice(const reel_pose_index *index, const reel_timeline_index *timeline, uint32_t frame,
                                    const uint32_t **keys, const uint32_t **end) {
    const uint32_t *start = &index->slice_start.items[timeline->first_slice + (frame >> timeline->shift)];
    *keys = index->slice_keys.items + start[0];
    *end = index->slice_keys.items + start[1];
}

/* Only a clip that changes can show whether it did. */
static inline bool reel_key_may_survive_rewind(const reel_movie *movie, uint32_t key) {
    return (movie->index->keys[key].traits & REEL_TRAIT_CHANGES) &&
           movie->data.styles.items[movie->data.keys.items[key].style].ratio != 0;
}

/* Sets `movie->index`, for checked tables and their pages. Returns false if memory ran out. */
bool reel_pose_index_build(reel_movie *movie, const reel_limits *limits);
void reel_pose_index_destroy(reel_pose_index *index, const reel_allocator *allocator);

/* Fills the slices, and each key's `lane` and `end`. */
bool reel_pose_index_slices(reel_movie *movie);

#endif
