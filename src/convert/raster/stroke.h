/* Covers the area of a stroke. */
#ifndef REEL_CONVERT_STROKE_H
#define REEL_CONVERT_STROKE_H

#include "convert/raster/canvas.h"
#include "convert/raster/outline.h"

/* In pixels; 0 for a hairline. */
double reel_stroke_own_width(const swf_stroke *stroke);
/* Whether it is marked as not scaling. */
bool reel_stroke_is_fixed(const swf_stroke *stroke);
/* How many widths it may reach from its path. */
double reel_stroke_reach(const swf_stroke *stroke);

/* How many of a stroke's contours continue the first. A change of fill starts a new path, but not a new line. */
uint32_t reel_chain_length(const reel_contour *contours, uint32_t count);

/* Draws with `cr`'s source, and returns a box around that. `matrix` maps twips to texels, and `width` is in twips. */
reel_extent reel_stroke_cover(cairo_t *cr, const cairo_matrix_t *matrix, const reel_contour *contours, uint32_t count,
                              const swf_stroke *stroke, double width);

/* Most strokes are thin and round, and those are covered several times faster by their distance from each texel. */
bool reel_stroke_is_thin_and_round(const cairo_matrix_t *matrix, const swf_stroke *stroke, double width);
reel_extent reel_stroke_cover_thin(reel_canvas *canvas, const cairo_matrix_t *matrix, const reel_contour *contours,
                                   uint32_t count, double width);

#endif
