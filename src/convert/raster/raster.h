/* Draws a drawing into texels. */
#ifndef REEL_CONVERT_RASTER_H
#define REEL_CONVERT_RASTER_H

#include "convert/raster/bitmap.h"
#include "convert/raster/drawing.h"

typedef struct reel_raster_desc {
    const swf_file *swf;
    const reel_bitmap *bitmaps; /* One for each of the file's characters. */
    cairo_matrix_t matrix;      /* From the graphic's twips to texels. */
    uint32_t width, height;
    double stroke_scale; /* Pixels shown to one of the graphic's: no stroke is thinner than one of those. */
    bool is_mask;        /* Draw the fills in white, and no strokes. */
    bool is_layered;     /* As its traits say. */
    bool fixed_strokes;
    uint8_t opacity; /* If not 0, the underlay is wanted, and is to be exact when the graphic is faded to this. */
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
