/* Blending poses of one movie part by part.
 *
 * Each pose is built as a row, and rows are blended two at a time, the oldest first. Their nodes are paired (pair.c),
 * each pair is placed between its two sides (place.c), what has no partner rides with the pairs that it touches
 * (ride.c), and the two drawing orders are merged (order.c). The result is a row again.
 *
 * A blend is a function of its description alone: what is kept from one frame to the next only saves time. */
#ifndef REEL_MOVIE_BLEND_BLEND_H
#define REEL_MOVIE_BLEND_BLEND_H

#include "base/array.h"
#include "base/hash.h"
#include "base/scratch.h"
#include "reel/pose.h"

/* A track's pose when a fade began. It has no padding, so that it can be hashed as bytes. */
typedef struct reel_start_pose {
    double time;
    float ahead; /* How much later its time is expected to be halfway through the fade. */
    float weight;
    uint32_t animation;
    uint32_t once; /* 0 or 1. */
} reel_start_pose;

enum { REEL_MAX_START_POSES = 4 };

/* The poses from which a fade's pairs are chosen, once and for all: those fading out, oldest first, and last the one
 * fading in. With fewer than two, parts are paired afresh on each frame. Unused ones are zero. */
typedef struct reel_fade_start {
    uint64_t key; /* A hash of the rest, by which its pairs are cached. */
    reel_start_pose poses[REEL_MAX_START_POSES];
    uint32_t count;
    uint32_t parts; /* If not 0, the fade shows only these of the blend's `parts`. */
} reel_fade_start;

/* Call it whenever the rest has changed. */
static inline void reel_fade_start_set_key(reel_fade_start *start) {
    start->key = 0;
    start->key = reel_hash(start, sizeof *start, 0);
}

typedef struct reel_blend_input {
    double time;
    const reel_fade_start *start; /* Of its fade over the inputs before it on its layer. May be NULL. */
    const reel_matrix *matrix;    /* Applied to it in the movie's space. May be NULL. */
    reel_point shift;             /* Applied after that. */
    uint32_t animation;
    uint32_t layer; /* The weights of a layer sum to 1 at most, and the layers below share what is left. */
    uint32_t parts; /* If `masked`, it weighs nothing outside these of the blend's `parts`. */
    float weight;
    bool once, masked;
    bool additive; /* It is not drawn, but moves the inputs before it as it has itself moved since its time 0. */
} reel_blend_input;

/* Pairs that one character has worked out already. It only saves time, and may be emptied at will. Starts zeroed. */
typedef struct reel_pair_cache {
    REEL_ARRAY(struct reel_cached_pairs) entries;
    uint64_t clock; /* The owner advances it before each picture. */
    uint64_t plans; /* How many it has made. */
} reel_pair_cache;

/* For the plans of the last picture, which the next is likely to need. */
void reel_pair_cache_prefetch(const reel_pair_cache *cache);
void reel_pair_cache_free(reel_pair_cache *cache, const reel_allocator *allocator);

typedef struct reel_blend_desc {
    reel_pose pose;                    /* What the inputs' poses have in common. */
    const reel_color_transform *color; /* Of the whole, when it is drawn. May be NULL. */
    const reel_blend_input *inputs;    /* Lowest layer first, and oldest first in it. */
    uint32_t input_count;
    const reel_part *parts;
    uint32_t part_count; /* At most 32. */
    reel_pair_cache *cache;
    const reel_allocator *allocator; /* Of the cache. */
    reel_scratch *scratch;           /* In use. If memory runs out it is `failed`, and the results are to be ignored. */
} reel_blend_desc;

/* How to fade so that the character stays whole. */
typedef struct reel_fade_advice {
    bool by_pose;
    reel_point apart; /* Otherwise: how far the new picture's body is from the old one's. */
} reel_fade_advice;

/* It ignores the description's inputs, overrides and `smooth`, so it stays the same throughout the fade. */
reel_fade_advice reel_blend_advise(const reel_blend_desc *blend, const reel_fade_start *start);

/* As their namesakes in reel/pose.h. `reel_blend_visit` returns false if `visit` did. */
void reel_blend_draw(const reel_blend_desc *blend, reel_draw_list *list);
reel_rect reel_blend_bounds(const reel_blend_desc *blend);
bool reel_blend_find(const reel_blend_desc *blend, const reel_part *part, reel_matrix *matrix);
bool reel_blend_hit(const reel_blend_desc *blend, reel_point point, reel_hit *hit);
bool reel_blend_visit(const reel_blend_desc *blend, bool (*visit)(void *user, const reel_part_info *info), void *user);

#endif
