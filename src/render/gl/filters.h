/* Flash's filters and the stage's effects, as passes. Each function takes over `picture` and gives the result. */
#ifndef REEL_RENDER_GL_FILTERS_H
#define REEL_RENDER_GL_FILTERS_H

#include "render/filter_math.h"
#include "render/gl/renderer.h"

typedef struct reel_gl_filtering {
    reel_box area;    /* Nothing is kept outside it. */
    reel_box needed;  /* Of the result. */
    reel_box content; /* Around all of the input, in the area or not. */
} reel_gl_filtering;

/* `filter` is usable. */
reel_gl_canvas reel_gl_filter(reel_gl_frame *frame, reel_gl_canvas picture, const reel_filter *filter,
                              const reel_gl_filtering *filtering);

typedef struct reel_gl_blur {
    reel_box_blur x, y;
    bool rounds_down; /* As Flash does. Otherwise each pass rounds to the nearest. */
} reel_gl_blur;

/* This one leaves `picture` alone, and gives that very canvas if the blur changes nothing. */
reel_gl_canvas reel_gl_take_blurred(reel_gl_frame *frame, const reel_gl_canvas *picture, reel_gl_blur blur,
                                    reel_box area);

/* Returns `old`, unless it is `result`, and gives `result`. */
reel_gl_canvas reel_gl_replace(reel_gl_frame *frame, reel_gl_canvas old, reel_gl_canvas result);

#endif
