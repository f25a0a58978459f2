/* Sorts a layer's paths by style, and joins those of a fill into outlines for Cairo. */
#ifndef REEL_CONVERT_OUTLINE_H
#define REEL_CONVERT_OUTLINE_H

#include "convert/raster/drawing.h"
#include "convert/raster/extent.h"

/* A path paired with one of its styles. A fill's contours are directed so that the fill is always on the same side. */
typedef struct reel_contour {
    const swf_path *path;
    swf_point from;
    uint32_t taken;   /* In the first of the contours that start at one point: how many of them have been traced. */
    uint32_t entered; /* In that same contour: how many contours end at the point. */
    uint16_t style;
    bool reversed;
} reel_contour;

typedef REEL_ARRAY(reel_contour) reel_contours;

/* Replace `contours` with those of the layer's fills or strokes, by rising style. False if memory ran out. */
bool reel_contours_of_fills(reel_contours *contours, const swf_layer *layer);
bool reel_contours_of_strokes(reel_contours *contours, const swf_layer *layer);

/* Fills the contours of one style with `cr`'s source, and returns a box around what it filled. `matrix` maps twips to
 * texels. */
reel_extent reel_outline_fill(cairo_t *cr, const cairo_matrix_t *matrix, reel_contour *contours, uint32_t count,
                              bool nonzero);

#endif
