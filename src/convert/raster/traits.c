/* Measures a drawing without rasterising it: its bounds, its strokes, the resolution of its bitmaps, and the cost of
 * drawing it. */
#include "convert/raster/traits.h"

#include "convert/raster/paint.h"
#include "convert/raster/stroke.h"

/* Flash's own tools write this bitmap id in fills that show nothing. */
enum { NO_BITMAP = 65535 };

/* In the units of reel_draw_cost: setting up an edge, following it across a texel, and skipping an uncovered texel. */
static const double EDGE_COST = 64, LENGTH_COST = 8, SKIP_COST = 1.0 / 16;

/* What the paths of one layer add up to, in twips. */
typedef struct layer_totals {
    reel_extent box;
    double edges, length, rise;
    uint32_t paints; /* How many times the box is scanned for covered texels. */
} layer_totals;

typedef struct survey {
    reel_traits *traits;
    reel_id_list *bitmaps;
    bool fixed_strokes, has_vector_paint, has_curves;
} survey;

static bool note_fill(survey *s, const swf_fill *fill) {
    reel_traits *traits = s->traits;
    traits->is_coverage &= reel_fill_is_opaque(fill);
    if (fill->type != SWF_FILL_BITMAP) {
        s->has_vector_paint = true;
        return true;
    }
    if (fill->bitmap == NO_BITMAP) return true;
    cairo_matrix_t to_texels = reel_cairo_matrix(fill->matrix);
    if (cairo_matrix_invert(&to_texels) == CAIRO_STATUS_SUCCESS) {
        traits->bitmap_density_x = fmax(traits->bitmap_density_x, SWF_TWIPS * hypot(to_texels.xx, to_texels.yx));
        traits->bitmap_density_y = fmax(traits->bitmap_density_y, SWF_TWIPS * hypot(to_texels.xy, to_texels.yy));
        traits->bitmap_upright &= fill->matrix.b == 0 && fill->matrix.c == 0;
        traits->bitmap_smoothed |= fill->smooth;
        traits->bitmap_x = (double)fill->matrix.tx / SWF_TWIPS;
        traits->bitmap_y = (double)fill->matrix.ty / SWF_TWIPS;
    }
    return REEL_PUSH(NULL, s->bitmaps, fill->bitmap);
}

static bool note_stroke(survey *s, const swf_stroke *stroke) {
    reel_traits *traits = s->traits;
    double width = reel_stroke_own_width(stroke), reach = reel_stroke_reach(stroke);
    bool scales = !s->fixed_strokes || !reel_stroke_is_fixed(stroke);
    traits->has_fixed_strokes |= reel_stroke_is_fixed(stroke) && width > 0;
    traits->thinnest = fmin(traits->thinnest, scales ? width : 0);
    traits->scaled_reach = fmax(traits->scaled_reach, scales ? width * reach : 0);
    traits->shown_reach = fmax(traits->shown_reach, (scales ? 1 : fmax(width, 1)) * reach);
    traits->is_coverage = false;
    s->has_vector_paint = true;
    return note_fill(s, &stroke->fill);
}

static void note_edges(survey *s, const swf_path *path, layer_totals *t) {
    reel_extent *box = &t->box;
    swf_point pen = path->from;
    reel_extent_add(box, pen.x, pen.y);
    for (const swf_edge *edge = path->edges; edge != path->edges + path->edge_count; pen = edge++->to) {
        reel_extent_add(box, edge->to.x, edge->to.y);
        double rise = fabs((double)edge->control.y - pen.y) + fabs((double)edge->to.y - edge->control.y);
        t->rise += rise;
        t->length += rise + fabs((double)edge->control.x - pen.x) + fabs((double)edge->to.x - edge->control.x);
        if (edge->curved) {
            /* The curve lies inside the hull of its two halves. */
            reel_extent_add(box, ((double)pen.x + edge->control.x) / 2, ((double)pen.y + edge->control.y) / 2);
            reel_extent_add(box, ((double)edge->to.x + edge->control.x) / 2,
                            ((double)edge->to.y + edge->control.y) / 2);
            s->has_curves = true;
        }
        s->traits->bitmap_upright &= pen.x == edge->to.x || pen.y == edge->to.y;
    }
}

static reel_extent box_to_pixels(reel_extent box, const cairo_matrix_t *matrix) {
    reel_extent moved = reel_extent_none();
    for (int corner = 0; corner < 4; corner++) {
        double x = corner & 1 ? box.left : box.right, y = corner & 2 ? box.top : box.bottom;
        cairo_matrix_transform_point(matrix, &x, &y);
        reel_extent_add(&moved, x / SWF_TWIPS, y / SWF_TWIPS);
    }
    return moved;
}

static void note_line(const swf_stroke *stroke, const swf_path *path, layer_totals *t) {
    t->length += M_PI * stroke->width * path->edge_count; /* The arcs around its joins. */
    t->paints += !reel_fill_is_opaque(&stroke->fill);
}

/* `box` is the box of the totals, in pixels. */
static void add_draw_cost(reel_traits *traits, const layer_totals *t, reel_extent box, const cairo_matrix_t *matrix) {
    /* Edges that share a row may all cross each other, and Cairo's sort of them then takes quadratic time. */
    double abreast = t->rise / (t->box.bottom - t->box.top + 1);
    traits->cost.fixed += EDGE_COST * t->edges + abreast * abreast * 4;
    traits->cost.linear +=
        LENGTH_COST * t->length / SWF_TWIPS * fmax(hypot(matrix->xx, matrix->yx), hypot(matrix->xy, matrix->yy));
    box = reel_extent_intersect(reel_extent_grow(box, traits->scaled_reach, traits->scaled_reach), traits->clip);
    if (!reel_extent_is_none(box))
        traits->cost.square += (1 + SKIP_COST * t->paints) * (box.right - box.left) * (box.bottom - box.top);
}

/* Files often define styles that no path uses, and those must not count. */
static bool note_layer(survey *s, const reel_piece *piece, const swf_layer *layer, reel_arena *arena) {
    bool *fills = reel_arena_allocate(arena, (size_t)layer->fill_count + layer->stroke_count + 2, sizeof *fills);
    if (!fills) return false;
    bool *strokes = fills + layer->fill_count + 1;
    layer_totals t = {.box = reel_extent_none()};
    for (uint32_t i = 0; i < layer->path_count; i++) {
        const swf_path *path = &layer->paths[i];
        fills[path->fill0] = fills[path->fill1] = strokes[path->stroke] = true;
        if (path->fill0 || path->fill1 || path->stroke) note_edges(s, path, &t);
        if (path->stroke) note_line(&layer->strokes[path->stroke - 1], path, &t);
        t.edges += path->edge_count;
    }
    if (reel_extent_is_none(t.box)) return true;

    uint32_t styles = 0;
    for (uint32_t i = 0; i < layer->fill_count; styles += fills[++i]) {
        if (fills[i + 1] && !note_fill(s, &layer->fills[i])) return false;
    }
    for (uint32_t i = 0; i < layer->stroke_count; styles += strokes[++i]) {
        if (strokes[i + 1] && !note_stroke(s, &layer->strokes[i])) return false;
    }
    s->traits->styles += styles;
    t.paints += styles;
    reel_extent box = box_to_pixels(t.box, &piece->matrix);
    s->traits->edges = reel_extent_union(s->traits->edges, box);
    add_draw_cost(s->traits, &t, box, &piece->matrix);
    return true;
}

bool reel_traits_measure(reel_traits *traits, reel_drawing *drawing, bool fixed_strokes, reel_id_list *bitmaps) {
    *traits = (reel_traits){.edges = reel_extent_none(),
                            .clip = {-INFINITY, -INFINITY, INFINITY, INFINITY},
                            .thinnest = INFINITY,
                            .is_coverage = true,
                            .bitmap_upright = true};
    if (drawing->clipped) {
        swf_rect clip = drawing->clip;
        traits->clip = box_to_pixels((reel_extent){clip.x_min, clip.y_min, clip.x_max, clip.y_max},
                                     &(cairo_matrix_t){1, 0, 0, 1, 0, 0});
    }
    survey s = {.traits = traits, .bitmaps = bitmaps, .fixed_strokes = fixed_strokes};
    for (uint32_t i = 0; i < drawing->pieces.count; i++) {
        const reel_piece *piece = &drawing->pieces.items[i];
        traits->is_layered |= piece->shape->layer_count > 1;
        traits->is_coverage &= !piece->is_glyph || piece->color.a == 255;
        for (uint32_t layer = 0; layer < piece->shape->layer_count; layer++) {
            if (!note_layer(&s, piece, &piece->shape->layers[layer], &drawing->arena)) return false;
        }
    }
    traits->is_layered = (traits->is_layered || isfinite(traits->thinnest)) && traits->bitmap_density_x == 0;
    if (s.has_vector_paint || s.has_curves) traits->bitmap_density_x = traits->bitmap_density_y = 0;
    traits->bitmap_upright &= traits->bitmap_density_x > 0;
    return true;
}

reel_extent reel_traits_bounds(const reel_traits *traits, double stroke_scale) {
    double reach = fmax(traits->scaled_reach, traits->shown_reach / stroke_scale);
    return reel_extent_intersect(reel_extent_grow(traits->edges, reach, reach), traits->clip);
}
