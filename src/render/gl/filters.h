/* Flash's filters and the stage's effects, as passes. A function that is given `picture` by value takes it over. */
#ifndef REEL_RENDER_GL_FILTERS_H
#define REEL_RENDER_GL_FILTERS_H

#include "draw/filter_math.h"
#include "render/gl/renderer.h"

typedef struct reel_gl_filtering {
    reel_box area;    /* Nothing is kept outside it. */
    reel_box needed;  /* Of the result. */
    reel_box content; /* Around all of the input, in the area or not. */
} reel_gl_filtering;

/* `filter` is usable. */
reel_gl_canvas reel_gl_filter(reel_gl_frame *frame, reel_gl_canvas picture, const reel_filter *filter,
                              const reel_gl_filtering *filtering);

reel_gl_canvas reel_gl_apply_effects(reel_gl_frame *frame, reel_gl_canvas picture, const reel_effects *effects,
                                     const reel_gl_filtering *filtering);

/* A colour matrix, after raising red, green and blue to `exponent`. */
reel_gl_canvas reel_gl_take_recolored(reel_gl_frame *frame, const reel_gl_canvas *picture, const float matrix[20],
                                      float exponent, reel_box bounds);

/* Uploads rows of 256 texels for a pass to look things up in. It lasts until the next, and is not to be returned. */
reel_gl_canvas reel_gl_table(reel_gl_frame *frame, const uint8_t *texels, GLsizei rows);

typedef struct reel_gl_blur {
    reel_box_blur x, y;
    bool rounds_down; /* As Flash does. Otherwise each pass rounds to the nearest. */
} reel_gl_blur;

/* Gives `picture` itself if the blur changes nothing. */
reel_gl_canvas reel_gl_take_blurred(reel_gl_frame *frame, const reel_gl_canvas *picture, reel_gl_blur blur,
                                    reel_box area);

/* Returns `old`, unless it is `result`, and gives `result`. */
reel_gl_canvas reel_gl_replace(reel_gl_frame *frame, reel_gl_canvas old, reel_gl_canvas result);

#endif
