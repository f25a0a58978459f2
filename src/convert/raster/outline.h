/* Sorts a layer's paths by style, and joins those of a fill into outlines for Cairo. */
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

/* Fills the contours of one style with `cr`'s source, and returns a box around that. `matrix` maps twips to texels. */
reel_extent reel_outline_fill(cairo_t *cr, const cairo_matrix_t *matrix, reel_contour *contours, uint32_t count,
                              bool nonzero);

#endif
