/* Composites paint through the coverage that Cairo has drawn.
 *
 * Drawing two fills that share an edge one over the other would leave a seam, since half covered twice is only three
 * quarters covered. So the fills of a layer are gathered first, each into the part of a texel that the others left. */
#ifndef REEL_CONVERT_CANVAS_H
#define REEL_CONVERT_CANVAS_H

#include "convert/raster/extent.h"
#include "convert/raster/paint.h"

typedef struct reel_canvas {
    uint32_t *texels; /* ARGB32. */
    uint32_t *faded;  /* A second copy, in which each layer and stroke is faded by itself to `opacity`; or NULL. */
    uint8_t opacity;
    int width, height, samples;
    cairo_t *cr; /* Draws into `coverage`, which drawing or gathering then clears. */
    uint8_t *coverage;
    size_t coverage_stride;
    uint32_t *gathered; /* The fills of the open layer. */
    uint8_t *claimed;   /* How much of each texel they cover. */
    reel_box gathered_area;
    uint32_t *span;
} reel_canvas;

/* `samples` is 1, 2 or 4, and multiplies the width and the height. With an `opacity` of 0 there is no `faded` copy.
 * Returns false if memory ran out; free the canvas either way. */
bool reel_canvas_init(reel_canvas *canvas, int width, int height, int samples, uint8_t opacity);
void reel_canvas_free(reel_canvas *canvas);

/* The canvas's texels that a box touches. */
reel_box reel_canvas_area(const reel_canvas *canvas, reel_extent box);

void reel_canvas_draw(reel_canvas *canvas, const reel_paint *paint, reel_box area);
/* Adds a fill to the open layer, beneath the fills gathered before. Returns false if memory ran out. */
bool reel_canvas_gather(reel_canvas *canvas, const reel_paint *paint, reel_box area);
/* Draws the open layer, and empties it. */
void reel_canvas_close_layer(reel_canvas *canvas);

/* Averages the samples of each texel. Nothing may be drawn afterwards. */
void reel_canvas_reduce(reel_canvas *canvas);

#endif
