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
} reel_raster_desc;

/* Gives ARGB32 texels, which the caller frees, or NULL if memory ran out. Any thread may call it. */
uint32_t *reel_raster(const reel_drawing *drawing, const reel_raster_desc *desc);

#endif
