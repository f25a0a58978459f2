/* Overrides as the pose reads them, and how a path picks its instances. */
#ifndef REEL_MOVIE_POSE_OVERRIDES_H
#define REEL_MOVIE_POSE_OVERRIDES_H

#include <math.h>

#include "base/hash.h"
#include "movie/data.h"
#include "reel/overrides.h"

/* In a part's `kinds`, bit i says that step i is a depth; otherwise it is a name, as a reel_string, or with
 * REEL_STEP_SYMBOL a symbol's index. */
#define REEL_PART_FROM_ROOT (1u << 31)
#define REEL_STEP_SYMBOL (1u << 31)

static inline bool reel_part_step_is_symbol(const reel_part *part, uint32_t step) {
    return !(part->kinds >> step & 1) && (part->steps[step] & REEL_STEP_SYMBOL);
}

static inline bool reel_part_ends_in_depth(const reel_part *part) {
    return part->length - 1 < REEL_MAX_PART_STEPS && (part->kinds >> (part->length - 1) & 1);
}

static inline bool reel_matrix_is_finite(const reel_matrix *m) {
    return isfinite(m->a) && isfinite(m->b) && isfinite(m->c) && isfinite(m->d) && isfinite(m->tx) && isfinite(m->ty);
}

enum { REEL_COLOR_MATRIX_SIZE = 20 };

static inline bool reel_floats_are_finite(const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i])) return false;
    }
    return true;
}

/* A summary of some paths, from which most keys can be told at once to be none of them. Starts zeroed. */
typedef struct reel_path_filter {
    uint32_t traits;       /* Of their last steps; see reel_trait. */
    uint32_t depth_levels; /* Bit n: one that ends in a depth can mean an instance on level n. Bit 31: or deeper. */
} reel_path_filter;

void reel_path_filter_add(reel_path_filter *filter, const reel_part *part);

/* The two spellings of a skin's label, `skin_X` and `X`, or the one of any other. 0 stands for none. */
typedef struct reel_label_choice {
    reel_string names[2];
} reel_label_choice;

/* Everything that is changed about one path. */
typedef struct reel_rule {
    reel_part part;
    bool sets_hidden, hidden, tints, transforms;
    uint32_t frame, symbol; /* Or REEL_NONE. */
    reel_label_choice label, skin;
    reel_color_transform tint;
    reel_matrix transform;
    bool has_slot, slot_in_front, has_color_matrix;
    uint32_t slot;
    float color_matrix[REEL_COLOR_MATRIX_SIZE];
} reel_rule;

struct reel_overrides {
    const reel_movie *movie;
    REEL_ARRAY(reel_rule) rules; /* Later ones win. */
    uint32_t *skin_frames;       /* For each timeline, the skin chosen or REEL_NONE. NULL until one is. */
    reel_path_filter filter;     /* Of the rules' paths. */
    reel_hash_index paths; /* Each rule by its path's hash, and REEL_PATH_TAIL by that of each shorter end of it. */
    bool swaps, moves;     /* Some rule does, so a symbol can show more than the index says. */
    bool swaps_blends;     /* A symbol that is swapped in holds a blend mode, so any Layer may need its group. */
    bool dresses;          /* Some rule has a slot or a colour matrix. */
    reel_allocator allocator;
};

/* NULL if memory ran out. */
reel_overrides *reel_overrides_copy(const reel_overrides *overrides, const reel_allocator *allocator);

#define REEL_PATH_TAIL (REEL_NONE - 1)

/* A path is hashed from its last step to its first, which is the order in which it is matched. */
static inline uint64_t reel_path_hash(uint64_t later_steps, uint32_t step, bool is_depth) {
    uint64_t hash = (later_steps + step * 2ull + is_depth + 1) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

/* The frame of a timeline's first label of that choice, or REEL_NONE. */
uint32_t reel_label_frame(const reel_movie_data *data, uint32_t timeline, reel_label_choice choice);

#endif
