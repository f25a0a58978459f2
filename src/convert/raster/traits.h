/* What choosing a resolution needs to know about a drawing. Lengths are the graphic's own pixels. */
#ifndef REEL_CONVERT_TRAITS_H
#define REEL_CONVERT_TRAITS_H

#include "convert/raster/draw_cost.h"
#include "convert/raster/drawing.h"
#include "convert/raster/extent.h"

typedef REEL_ARRAY(uint16_t) reel_id_list;

typedef struct reel_traits {
    reel_extent edges; /* Without the strokes' width. */
    reel_extent clip;
    reel_draw_cost cost;
    double thinnest;     /* Of the strokes: 0 if one does not scale, and infinite if there are none. */
    double scaled_reach; /* How far strokes reach past the edges at their own width. */
    double shown_reach;  /* The same in pixels as shown, for the least width and for strokes that do not scale. */
    uint32_t styles;     /* In use, over all layers. */
    bool has_fixed_strokes;
    bool is_layered;  /* It has strokes or several layers, and no bitmap. */
    bool is_coverage; /* It has only opaque fills, so its alpha is its coverage as a mask. */
    /* If it is only bitmaps in straight-edged outlines: their texels to a pixel. Otherwise 0. */
    double bitmap_density_x, bitmap_density_y;
    bool bitmap_upright; /* The outlines and the bitmaps' rows are all parallel to the axes. */
    bool bitmap_smoothed;
    double bitmap_x, bitmap_y; /* A corner of a bitmap's texel. */
} reel_traits;

/* Appends the ids of the bitmaps that it uses, some maybe twice. False if memory ran out. */
bool reel_traits_measure(reel_traits *traits, reel_drawing *drawing, bool fixed_strokes, reel_id_list *bitmaps);
/* Around all that is drawn, when a pixel of the graphic is shown `stroke_scale` pixels long. */
reel_extent reel_traits_bounds(const reel_traits *traits, double stroke_scale);

#endif
