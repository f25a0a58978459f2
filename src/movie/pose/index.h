/* What is worked out once for a movie so that any pose is cheap. Its size, and the time to build it, are linear in the
 * size of the movie's tables, whatever they hold. */
#ifndef REEL_MOVIE_POSE_INDEX_H
#define REEL_MOVIE_POSE_INDEX_H

#include "movie/movie.h"
#include "movie/pose/playhead.h"

/* Reasons why a key cannot take the short way to its quads. Styles and symbols each have some. */
enum reel_trait {
    REEL_TRAIT_ANY = 1, /* Every style has it. */
    REEL_TRAIT_NAMED = 2,
    REEL_TRAIT_HIDDEN = 4,
    REEL_TRAIT_MASK = 8,
    REEL_TRAIT_BLEND = 16,
    REEL_TRAIT_FILTERS = 32,
    REEL_TRAIT_LIVE = 64,          /* A symbol that is not just its leaves. */
    REEL_TRAIT_EVENTS = 128,       /* A symbol with an event at any level. */
    REEL_TRAIT_DIRECTED = 256,     /* A sprite with frame actions or skins; a still that counts on one being held. */
    REEL_TRAIT_ODD = 512,          /* A morph, or a sprite with a 9-slice grid. */
    REEL_TRAIT_NAMES = 0x7ffffc00, /* Each name has one of these, so that overriding a few slows only a few keys. */
    /* Those that matter only with overrides, or without scripts. */
    REEL_TRAITS_OF_OPTIONS = REEL_TRAIT_NAMED | REEL_TRAIT_NAMES | REEL_TRAIT_DIRECTED,
};

static inline uint32_t reel_name_trait(reel_string name) {
    return name ? 1u << (10 + (name * 2654435761u >> 16) % 21) : 0;
}

/* An image as a quad, in the space of a symbol. */
typedef struct reel_cell {
    reel_point corners[4];
    float uv[4];
    const reel_texture *texture;
} reel_cell;

/* One shape of a symbol that never changes, with the levels between them multiplied out. */
typedef struct reel_leaf {
    reel_cell cell; /* It has no texture if the shape has several `variants` to choose from, or tiles. */
    reel_color_transform color;
    reel_matrix matrix;
    uint32_t symbol;
    reel_range variants;
    /* Below this alpha it has to go by its `variants`, which it always does if `cell` has no texture. */
    float least_alpha;
    bool has_underlay;
} reel_leaf;

typedef struct reel_symbol_index {
    uint32_t first_leaf;
    uint32_t traits;
    uint16_t leaf_count; /* 0 if it is LIVE. */
    /* A LIVE symbol may still be the same at every age while nothing overrides its names or its held clips. It is then
     * `still_count` leaves too, unless one of `still_traits` matters. For other symbols these are the same as above. */
    uint16_t still_count;
    uint32_t still_traits;
    uint32_t inner_traits; /* Of the styles and symbols at any level inside it. */
    uint32_t timeline;
    float margin;  /* How far its filters can draw past `rect`, in stage pixels. */
    float rect[4]; /* The centre and half the size of all that it can show. */
    float radius;  /* Around its origin; it also holds between two keys, where a turning part can leave `rect`. */
} reel_symbol_index;

/* A clip's frames in `tapes`: a prefix, then a period that repeats. Without a period it has none. */
typedef struct reel_tape {
    uint32_t first_frame, prefix, period;
    uint32_t traits; /* It does not hold if one of these matters. */
} reel_tape;

typedef struct reel_tapes reel_tapes;

typedef struct reel_timeline_index {
    reel_playhead playhead; /* As a sprite. */
    /* Time is cut into slices of 2^shift frames, each with a list of the keys that touch it, by depth. A slice is one
     * frame unless that would take too much memory. */
    uint32_t first_slice, shift;
    uint32_t skin_frame; /* Of its first skin, or REEL_NONE if it is not a slot. */
    bool has_grid, has_events;
    bool is_directed; /* It has runs or skins. */
    reel_tape tape;
    reel_symbol_index content;
} reel_timeline_index;

typedef struct reel_key_index {
    uint32_t lane;
    uint32_t end; /* The frame after the last of its instance. */
} reel_key_index;

typedef struct reel_animation_index {
    reel_playhead playhead;
    reel_tape tape;
    uint32_t prefix, period; /* As a tape's, but for all that it shows. The period is 0 if none is known. */
    reel_point opening;      /* What REEL_ROOT_AUTO subtracts. */
} reel_animation_index;

struct reel_pose_index {
    uint32_t *style_traits;
    bool *label_is_event;
    reel_symbol_index *symbols;
    reel_timeline_index *timelines;
    reel_key_index *keys;
    reel_animation_index *animations;
    reel_cell *cells;                 /* One for each image. */
    REEL_ARRAY(uint32_t) slice_start; /* In `slice_keys`; a slice ends where the next starts. */
    REEL_ARRAY(uint32_t) slice_keys;
    REEL_ARRAY(reel_leaf) leaves;
    reel_runs runs;
    reel_tapes *tapes; /* Or NULL. */
    bool has_events;   /* On any timeline. */
};

/* The keys that may be on a frame, by depth. */
static inline void reel_index_slice(const reel_pose_index *index, const reel_timeline_index *timeline, uint32_t frame,
                                    const uint32_t **keys, const uint32_t **end) {
    const uint32_t *start = &index->slice_start.items[timeline->first_slice + (frame >> timeline->shift)];
    *keys = index->slice_keys.items + start[0];
    *end = index->slice_keys.items + start[1];
}

/* Sets `movie->index`, for checked tables and their pages. Returns false if memory ran out. */
bool reel_pose_index_build(reel_movie *movie);
void reel_pose_index_destroy(reel_pose_index *index, const reel_allocator *allocator);

/* The step of that which fills `keys` and the slices. */
bool reel_pose_index_slices(reel_movie *movie);

#endif
