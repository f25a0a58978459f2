/* Rasterises a drawing: for each layer of each piece, it draws the fills and then the strokes onto a canvas. */
#include "convert/raster/raster.h"

#include "convert/raster/stroke.h"
#include "convert/raster/underlay.h"

/* Painting a line by itself costs its whole bounding box, so more lines than this are painted together. */
enum { MAX_SEPARATE_LINES = 4096 };
/* Pictures of up to this many texels are supersampled: four times along each axis if tiny, and twice if small. */
enum { TINY_PICTURE = 48 * 48, SMALL_PICTURE = 128 * 128 };

typedef struct rasteriser {
    const reel_raster_desc *desc;
    reel_canvas canvas;
    reel_contours contours;
    const reel_piece *piece;
    cairo_matrix_t to_canvas; /* From the graphic's twips. */
    cairo_matrix_t matrix;    /* From the piece to the canvas. */
} rasteriser;

static const reel_bitmap *bitmap_of(const rasteriser *r, const swf_fill *fill) {
    const swf_file *swf = r->desc->swf;
    const swf_character *character = fill->type == SWF_FILL_BITMAP ? swf_find(swf, fill->bitmap) : NULL;
    const reel_bitmap *bitmap = character ? &r->desc->bitmaps[character - swf->characters] : NULL;
    return bitmap && bitmap->texels ? bitmap : NULL;
}

/* Paints a fill through the coverage that was just drawn inside `box`. */
static bool paint_covered(rasteriser *r, const swf_fill *fill, reel_extent box, bool gather) {
    reel_box area = reel_canvas_area(&r->canvas, box);
    if (reel_box_is_empty(area)) return true;
    reel_paint paint;
    bool ok = true;
    if (r->desc->is_mask) {
        reel_paint_solid(&paint, (swf_color){255, 255, 255, 255});
    } else if (r->piece->is_glyph) {
        reel_paint_solid(&paint, r->piece->color);
    } else {
        ok = reel_paint_begin(&paint, fill, bitmap_of(r, fill), &r->matrix, area);
    }
    if (ok && gather) {
        ok = reel_canvas_gather(&r->canvas, &paint, area);
    } else if (ok) {
        reel_canvas_draw(&r->canvas, &paint, area);
    }
    reel_paint_end(&paint);
    return ok;
}

static bool draw_fills(rasteriser *r, const swf_layer *layer) {
    if (!reel_contours_of_fills(&r->contours, layer)) return false;
    reel_contour *contours = r->contours.items;
    uint32_t end = r->contours.count;
    bool several = end > 0 && contours[0].style != contours[end - 1].style;
    for (uint32_t start = end; end > 0; end = start) {
        uint16_t style = contours[end - 1].style;
        while (start > 0 && contours[start - 1].style == style) start--;
        reel_extent box =
            reel_outline_fill(r->canvas.cr, &r->matrix, contours + start, end - start, r->piece->shape->nonzero);
        if (!paint_covered(r, &layer->fills[style - 1], box, several)) return false;
    }
    reel_canvas_close_layer(&r->canvas);
    return true;
}

/* Translucent lines darken where they cross, so each is painted by itself. */
static bool draw_stroke(rasteriser *r, const swf_stroke *stroke, const reel_contour *contours, uint32_t count) {
    bool fixed = r->desc->fixed_strokes && reel_stroke_is_fixed(stroke);
    double pixel = 1 / r->desc->stroke_scale,
           width = SWF_TWIPS * fmax(reel_stroke_own_width(stroke) * (fixed ? pixel : 1), pixel);
    bool thin = reel_stroke_is_thin_and_round(&r->matrix, stroke, width);
    bool together = count > MAX_SEPARATE_LINES || reel_fill_is_opaque(&stroke->fill);
    for (uint32_t i = 0, length; i < count; i += length) {
        length = together ? count : reel_chain_length(contours + i, count - i);
        reel_extent box = thin ? reel_stroke_cover_thin(&r->canvas, &r->matrix, contours + i, length, width)
                               : reel_stroke_cover(r->canvas.cr, &r->matrix, contours + i, length, stroke, width);
        if (!paint_covered(r, &stroke->fill, box, false)) return false;
    }
    return true;
}

static bool draw_strokes(rasteriser *r, const swf_layer *layer) {
    if (!reel_contours_of_strokes(&r->contours, layer)) return false;
    const reel_contour *contours = r->contours.items;
    for (uint32_t start = 0, end = 0; start < r->contours.count; start = end) {
        while (end < r->contours.count && contours[end].style == contours[start].style) end++;
        if (!draw_stroke(r, &layer->strokes[contours[start].style - 1], contours + start, end - start)) return false;
    }
    return true;
}

static bool draw_piece(rasteriser *r, const reel_piece *piece) {
    r->piece = piece;
    cairo_matrix_multiply(&r->matrix, &piece->matrix, &r->to_canvas);
    for (uint32_t i = 0; i < piece->shape->layer_count; i++) {
        const swf_layer *layer = &piece->shape->layers[i];
        if (!draw_fills(r, layer) || (!r->desc->is_mask && !draw_strokes(r, layer))) return false;
    }
    return true;
}

/* Antialiasing is wrong where layers or lines share a texel: abutting layers let the backdrop through, and two lines
 * count as one. Most texels of a small picture are like that, so it is supersampled. */
static int samples_for(const reel_raster_desc *desc) {
    uint64_t texels = (uint64_t)desc->width * desc->height;
    return !desc->is_layered || texels > SMALL_PICTURE ? 1 : texels > TINY_PICTURE ? 2 : 4;
}

reel_rastered reel_raster(const reel_drawing *drawing, const reel_raster_desc *desc) {
    rasteriser r = {.desc = desc};
    reel_canvas *canvas = &r.canvas;
    int samples = samples_for(desc);
    cairo_matrix_multiply(&r.to_canvas, &desc->matrix, &(cairo_matrix_t){.xx = samples, .yy = samples});
    bool ok = reel_canvas_init(canvas, (int)desc->width, (int)desc->height, samples, desc->opacity);
    for (uint32_t i = 0; ok && i < drawing->pieces.count; i++) ok = draw_piece(&r, &drawing->pieces.items[i]);
    reel_rastered result = {0};
    if (ok && cairo_status(canvas->cr) != CAIRO_STATUS_NO_MEMORY) {
        reel_canvas_reduce(canvas);
        if (canvas->faded) result.underlay_layers = reel_underlay_solve(canvas);
        if (result.underlay_layers) {
            result.underlay = canvas->faded;
            canvas->faded = NULL;
        }
        result.texels = canvas->texels;
        canvas->texels = NULL;
    }
    reel_canvas_free(canvas);
    REEL_ARRAY_FREE(NULL, &r.contours);
    return result;
}
