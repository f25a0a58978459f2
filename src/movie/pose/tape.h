/* Tapes: every frame that a clip can show, with all the levels inside it multiplied out, so that drawing one is little
 * more than a copy. They are optional, and cost memory; reel_movie_precompute() records them. */
#ifndef REEL_MOVIE_POSE_TAPE_H
#define REEL_MOVIE_POSE_TAPE_H

#include "movie/pose/painter.h"

typedef enum reel_tape_step_type {
    REEL_TAPE_SHAPE = REEL_ENTRY_SHAPE, /* The entry `first`, whose quads depend on how the clip is shown. */
    REEL_TAPE_GROUP = REEL_ENTRY_GROUP, /* The entry `first`. */
    REEL_TAPE_MASK = REEL_ENTRY_MASK,
    REEL_TAPE_MASKED = REEL_ENTRY_MASKED,
    REEL_TAPE_END = REEL_ENTRY_END,
    REEL_TAPE_QUADS, /* `count` of them from `first`, in one batch. */
    REEL_TAPE_LIVE,  /* One of the clip's own keys, `first`, which keeps other time and has to be walked. */
} reel_tape_step_type;

typedef struct reel_tape_step {
    const reel_texture *texture;
    uint32_t first;
    uint16_t count;
    uint8_t type;  /* A reel_tape_step_type. */
    uint8_t blend; /* A reel_blend. */
} reel_tape_step;

/* Half the size of a reel_quad, since most share their colours. */
typedef struct reel_tape_quad {
    reel_point corners[4];
    uint32_t image, color;
} reel_tape_quad;

struct reel_tapes {
    REEL_ARRAY(uint32_t) frames; /* Where each frame's steps start; it ends where the next starts. */
    REEL_ARRAY(reel_tape_step) steps;
    REEL_ARRAY(reel_tape_quad) quads;
    REEL_ARRAY(reel_color_transform) colors;
    REEL_ARRAY(reel_entry) entries;
};

void reel_tapes_destroy(reel_tapes *tapes, const reel_allocator *allocator);

static inline void reel_tape_steps(const reel_tapes *tapes, const reel_tape *tape, int64_t age,
                                   const reel_tape_step **steps, const reel_tape_step **end) {
    uint32_t frame = (uint32_t)age;
    if ((uint64_t)age >= tape->prefix) frame = tape->prefix + reel_wrap_ticks(age - tape->prefix, tape->period);
    *steps = tapes->steps.items + tapes->frames.items[tape->first_frame + frame];
    *end = tapes->steps.items + tapes->frames.items[tape->first_frame + frame + 1];
}

/* Draws steps up to the first that is LIVE, which it returns, or to `end`. The clip must be uncoloured, not culled, and
 * outside any Layer or mask's shape. */
const reel_tape_step *reel_tape_play(const reel_painter *painter, const reel_tape_step *step, const reel_tape_step *end,
                                     const reel_affine *matrix);

#endif
