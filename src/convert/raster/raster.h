/* Rasterises a drawing into premultiplied texels. */
#ifndef REEL_CONVERT_RASTER_H
#define REEL_CONVERT_RASTER_H

#include "convert/raster/bitmap.h"
#include "convert/raster/drawing.h"

typedef struct reel_raster_desc {
    const swf_file *swf;
    const reel_bitmap *bitmaps; /* One for each of the file's characters. */
    cairo_matrix_t matrix;      /* From the graphic's twips to texels. */
    uint32_t width, height;
    /* The scale at which it will be shown. No stroke is drawn thinner than one pixel at that scale. */
    double stroke_scale;
    bool is_mask;    /* Draw the fills in white, and no strokes. */
    bool is_layered; /* From reel_traits. A small layered picture is supersampled. */
    bool fixed_strokes;
    uint8_t opacity; /* If not 0, also make an underlay, which is exact when the graphic is faded to this opacity. */
} reel_raster_desc;

/* ARGB32 texels, which the caller frees. */
typedef struct reel_rastered {
    uint32_t *texels;
    uint32_t *underlay; /* NULL if it would not be noticed. */
    uint8_t underlay_layers;
} reel_rastered;

/* `texels` is NULL if memory ran out. Any thread may call it. */
reel_rastered reel_raster(const reel_drawing *drawing, const reel_raster_desc *desc);

#endif
