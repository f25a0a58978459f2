/* Gives the colours of a fill style, a span of texels at a time. */
#ifndef REEL_CONVERT_PAINT_H
#define REEL_CONVERT_PAINT_H

#include "convert/raster/bitmap.h"
#include "convert/raster/drawing.h"
#include "draw/box.h"

typedef struct reel_paint {
    swf_fill_type type;
    uint32_t color; /* Used by a solid paint. */
    /* A gradient is looked up here, by a position from 0 to 1 along x or away from the focus. */
    uint32_t ramp[256];
    cairo_matrix_t to_gradient;
    swf_spread spread;
    float focus;
    /* A bitmap fill is resampled in advance, over the whole area. */
    uint32_t *texels;
    reel_box area;
} reel_paint;

/* A bitmap fill never counts as opaque. */
bool reel_fill_is_opaque(const swf_fill *fill);

void reel_paint_solid(reel_paint *paint, swf_color color);
/* Prepares to paint texels within `area`. `matrix` maps twips to texels. `bitmap` is the fill's, or NULL if that is
 * missing. Returns false if memory ran out. */
bool reel_paint_begin(reel_paint *paint, const swf_fill *fill, const reel_bitmap *bitmap, const cairo_matrix_t *matrix,
                      reel_box area);
/* The `count` texels from (x, y) rightwards, either in `scratch` or in the paint's own memory. */
const uint32_t *reel_paint_span(const reel_paint *paint, int x, int y, int count, uint32_t *scratch);
void reel_paint_end(reel_paint *paint);

#endif
