/* Draws the coverage of strokes: which texels they touch, and by how much. */
#ifndef REEL_CONVERT_STROKE_H
#define REEL_CONVERT_STROKE_H

#include "convert/raster/canvas.h"
#include "convert/raster/outline.h"

/* The authored width in pixels; 0 for a hairline. */
double reel_stroke_own_width(const swf_stroke *stroke);
/* Whether it is marked as not scaling. */
bool reel_stroke_is_fixed(const swf_stroke *stroke);
/* How far a stroke may reach from its path, as a multiple of its width. */
double reel_stroke_reach(const swf_stroke *stroke);

/* How many contours, from the first, form one unbroken line. A SWF starts a new path wherever the fill changes, even in
 * the middle of a line. */
uint32_t reel_chain_length(const reel_contour *contours, uint32_t count);

/* Strokes the contours with `cr`'s source, and returns a box around what it drew. `matrix` maps twips to texels, and
 * `width` is in twips. */
reel_extent reel_stroke_cover(cairo_t *cr, const cairo_matrix_t *matrix, const reel_contour *contours, uint32_t count,
                              const swf_stroke *stroke, double width);

/* Most strokes are thin, with round caps and joins. reel_stroke_cover_thin() draws those several times faster than
 * Cairo. */
bool reel_stroke_is_thin_and_round(const cairo_matrix_t *matrix, const swf_stroke *stroke, double width);
reel_extent reel_stroke_cover_thin(reel_canvas *canvas, const cairo_matrix_t *matrix, const reel_contour *contours,
                                   uint32_t count, double width);

#endif
