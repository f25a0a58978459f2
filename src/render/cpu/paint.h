/* A colour transform and a blend mode, prepared for the span loops. */
#ifndef REEL_RENDER_CPU_PAINT_H
#define REEL_RENDER_CPU_PAINT_H

#include "reel/filter.h"

typedef enum reel_tinting {
    REEL_TINT_NONE,
    REEL_TINT_SCALE, /* Only factors from 0 to 1, which work on premultiplied colour as it is. */
    REEL_TINT_ANY,
} reel_tinting;

typedef struct reel_span_paint {
    reel_blend blend;
    bool is_mask; /* Adds all four channels in place of blending, as the shapes of a mask do. */
    reel_tinting tint;
    uint32_t even_scale, odd_scale; /* SCALE: red and blue, green and alpha, in 16 bits each, over 256. */
    reel_color_transform color;     /* ANY. */
} reel_span_paint;

/* False if nothing would show. */
bool reel_span_paint_make(reel_span_paint *paint, const reel_color_transform *color, reel_blend blend);

#endif
