/* The measurements of a drawing from which its resolution is chosen. Lengths are in the graphic's own pixels. */
#ifndef REEL_CONVERT_TRAITS_H
#define REEL_CONVERT_TRAITS_H

#include "convert/raster/draw_cost.h"
#include "convert/raster/drawing.h"
#include "convert/raster/extent.h"

typedef REEL_ARRAY(uint16_t) reel_id_list;

typedef struct reel_traits {
    reel_extent edges; /* The bounds of the paths, without the strokes' width. */
    reel_extent clip;
    reel_draw_cost cost;
    /* The width of the thinnest stroke: 0 if one does not scale, and infinite if there are none. */
    double thinnest;
    double scaled_reach; /* How far strokes reach past the edges at their own width. */
    /* How far they reach in pixels as shown, because of the one-pixel minimum or because they do not scale. */
    double shown_reach;
    uint32_t styles; /* How many fills and strokes are in use, over all layers. */
    bool has_fixed_strokes;
    bool is_layered;  /* It has strokes or several layers, and no bitmap. */
    bool is_coverage; /* It has only opaque fills, so its alpha is its coverage as a mask. */
    /* Bitmap texels per pixel, if the drawing is only bitmap fills with straight edges. Otherwise 0. */
    double bitmap_density_x, bitmap_density_y;
    bool bitmap_upright; /* The outlines and the bitmaps' rows are all parallel to the axes. */
    bool bitmap_smoothed;
    double bitmap_x, bitmap_y; /* A corner of a bitmap's texel. */
} reel_traits;

/* Fills `traits`, and appends the ids of the drawing's bitmaps to `bitmaps`, possibly with repeats. Returns false if
 * memory ran out. */
bool reel_traits_measure(reel_traits *traits, reel_drawing *drawing, bool fixed_strokes, reel_id_list *bitmaps);
/* The bounds of all that is drawn, strokes included, when the graphic is shown at `stroke_scale`. */
reel_extent reel_traits_bounds(const reel_traits *traits, double stroke_scale);

#endif
