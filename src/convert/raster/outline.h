/* Covers the area of one of a layer's fills or strokes, with Cairo. */
#ifndef REEL_CONVERT_OUTLINE_H
#define REEL_CONVERT_OUTLINE_H

#include "convert/raster/drawing.h"
#include "convert/raster/extent.h"

/* A path as one of its styles sees it. Those of a fill all have the fill on the same side. */
typedef struct reel_contour {
    const swf_path *path;
    swf_point from;
    uint32_t taken;   /* Of those from this one on that start at the same point, how many have been traced. */
    uint32_t entered; /* How many end at that point. */
    uint16_t style;
    bool reversed;
} reel_contour;

typedef REEL_ARRAY(reel_contour) reel_contours;

/* Replace `contours` with those of the layer's fills or strokes, by rising style. False if memory ran out. */
bool reel_contours_of_fills(reel_contours *contours, const swf_layer *layer);
bool reel_contours_of_strokes(reel_contours *contours, const swf_layer *layer);

/* How many of a stroke's contours continue the first. A change of fill starts a new path, but not a new line. */
uint32_t reel_chain_length(const reel_contour *contours, uint32_t count);

/* Each takes the contours of one style, draws with `cr`'s source, and returns a box around that in texels. `matrix`
 * maps twips to texels and `width` is in twips. */
reel_extent reel_outline_fill(cairo_t *cr, const cairo_matrix_t *matrix, reel_contour *contours, uint32_t count,
                              bool nonzero);
reel_extent reel_outline_stroke(cairo_t *cr, const cairo_matrix_t *matrix, const reel_contour *contours, uint32_t count,
                                const swf_stroke *stroke, double width);

/* In pixels; 0 for a hairline. */
double reel_stroke_own_width(const swf_stroke *stroke);
/* Whether it is marked as not scaling. */
bool reel_stroke_is_fixed(const swf_stroke *stroke);
/* How many widths it may reach from its path. */
double reel_stroke_reach(const swf_stroke *stroke);

#endif
