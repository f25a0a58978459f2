/* The arithmetic of the stage's effects that the CPU renderer and the planner share: blurs, matrices and offsets. */
#ifndef REEL_DRAW_EFFECTS_H
#define REEL_DRAW_EFFECTS_H

#include "draw/filter_math.h"

/* The effects of a usable REEL_FILTER_EFFECTS, with every field finite and within what can be drawn. */
reel_effects reel_effects_read(const reel_filter *filter, const float *values);

/* The blurs that stand for `blur` and for `bloom_blur`, on both axes. */
reel_box_blur reel_effects_blur(const reel_effects *effects);
reel_box_blur reel_effects_bloom_blur(const reel_effects *effects);

/* Whether an effect is on that can put pixels anywhere in the box. */
bool reel_effects_fill_box(const reel_effects *effects);
/* How far past the pixels that are wanted of them the effects read. */
reel_margins reel_effects_reach(const reel_effects *effects);

/* `saturation`, `contrast`, the three colours and `brightness`, as a colour matrix filter's. They follow `gamma`. */
void reel_effects_matrix(const reel_effects *effects, float matrix[20]);

/* A bevel lights a pixel P where there is less alpha towards the light. It takes that alpha as the mean of the samples
 * at P + first + i * step, for each i below `count`. */
typedef struct reel_bevel_taps {
    reel_point first, step;
    int32_t count;
} reel_bevel_taps;

reel_bevel_taps reel_effects_bevel_taps(const reel_effects *effects);

/* How many whole pixels to the right the glitch moves a row of the target. */
int32_t reel_effects_glitch_shift(const reel_effects *effects, int32_t row);

/* The reflection reads a row of the target from `*source`, `*shift` pixels further right. False in the upper half. */
bool reel_effects_reflect(const reel_effects *effects, int32_t row, int32_t *source, float *shift);

enum { REEL_RAY_COUNT = 2048 };

/* The brightness of the god rays, from 0 to 255. It repeats, every two widths of the box. */
void reel_effects_rays(uint8_t rays[REEL_RAY_COUNT]);

/* Scrambles a number. The effects take their noise from this, so that every renderer draws the same pattern. */
static inline uint32_t reel_effects_hash(uint32_t value) {
    value = (value ^ value >> 16) * 0x7feb352dU;
    value = (value ^ value >> 15) * 0x846ca68bU;
    return value ^ value >> 16;
}

#endif
