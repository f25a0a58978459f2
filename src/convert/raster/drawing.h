/* A drawing is a list of shapes and glyphs, which is all that the rasteriser needs to know of a graphic. */
#ifndef REEL_CONVERT_DRAWING_H
#define REEL_CONVERT_DRAWING_H

#include <cairo.h>

#include "base/array.h"
#include "convert/raster/text/device_fonts.h"
#include "swf/swf.h"

typedef struct reel_piece {
    const swf_shape *shape;
    cairo_matrix_t matrix; /* From the shape's coordinates to the graphic's twips. */
    swf_color color;       /* Used only by a glyph. */
    bool is_glyph;
} reel_piece;

/* Start it zeroed, apart from `fonts`. It points into those fonts and into the SWF, which must outlive it. */
typedef struct reel_drawing {
    reel_device_fonts *fonts;
    REEL_ARRAY(reel_piece) pieces;
    reel_arena arena;
    bool clipped;
    swf_rect clip;
    bool lacks_glyphs; /* Some text was left out, because no font has its characters. */
} reel_drawing;

/* These return false if memory ran out. Any thread may call them. */
bool reel_drawing_add_shape(reel_drawing *drawing, const swf_shape *shape);
/* The glyph's baseline starts at (x, y), and `height` is that of the em. */
bool reel_drawing_add_glyph(reel_drawing *drawing, const swf_font *font, uint32_t glyph, double x, double y,
                            double height, swf_color color);
/* `stroke` may be NULL. Both styles are copied. */
bool reel_drawing_add_box(reel_drawing *drawing, swf_rect box, const swf_fill *fill, const swf_stroke *stroke);
/* Counts the drawing's edges and styles, and stops early once they pass `most`. */
uint64_t reel_drawing_size(const reel_drawing *drawing, uint64_t most);
void reel_drawing_free(reel_drawing *drawing);

/* The font with this id, or NULL. */
const swf_font *reel_find_font(const swf_file *swf, uint32_t id);

static inline cairo_matrix_t reel_cairo_matrix(swf_matrix m) {
    return (cairo_matrix_t){m.a, m.b, m.c, m.d, m.tx, m.ty};
}

#endif
