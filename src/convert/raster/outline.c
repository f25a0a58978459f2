/* A SWF stores a shape as loose paths, each with a fill on either side. This joins the paths of one fill end to end
 * into outlines, and has Cairo fill them. */
#include "convert/raster/outline.h"

#include <stdlib.h>

#include "convert/raster/curve.h"

/* Rounding in a morph can leave an outline's ends this many twips apart. */
enum { MAX_GAP = 4, MAX_GAP_SEARCH = 256 };

static int compare_contours(const void *left, const void *right) {
    const reel_contour *a = left, *b = right;
    if (a->style != b->style) return a->style - b->style;
    int order = reel_compare_points(a->from, b->from);
    return order ? order : (a->path > b->path) - (a->path < b->path);
}

static void sort_contours(reel_contours *contours) {
    if (contours->count > 1) qsort(contours->items, contours->count, sizeof *contours->items, compare_contours);
}

bool reel_contours_of_fills(reel_contours *contours, const swf_layer *layer) {
    contours->count = 0;
    if (!REEL_RESERVE(NULL, contours, 2 * (size_t)layer->path_count)) return false;
    for (uint32_t i = 0; i < layer->path_count; i++) {
        const swf_path *path = &layer->paths[i];
        if (path->fill0 == path->fill1) continue;
        if (path->fill0)
            contours->items[contours->count++] = (reel_contour){path, reel_path_end(path), 0, 0, path->fill0, true};
        if (path->fill1)
            contours->items[contours->count++] = (reel_contour){path, path->from, 0, 0, path->fill1, false};
    }
    sort_contours(contours);
    return true;
}

/* Every `from` is left 0, so that sorting keeps the strokes of one style in their authored order. */
bool reel_contours_of_strokes(reel_contours *contours, const swf_layer *layer) {
    contours->count = 0;
    for (uint32_t i = 0; i < layer->path_count; i++) {
        const swf_path *path = &layer->paths[i];
        if (path->stroke && !REEL_PUSH(NULL, contours, (reel_contour){.path = path, .style = path->stroke}))
            return false;
    }
    sort_contours(contours);
    return true;
}

typedef struct tracer {
    cairo_t *cr;
    const cairo_matrix_t *matrix;
    reel_extent box;
} tracer;

static void trace_line(tracer *t, reel_vector to) {
    cairo_line_to(t->cr, to.x, to.y);
    reel_extent_add(&t->box, to.x, to.y);
}

/* Adds a contour to Cairo's path, and returns the point at which it ends. */
static swf_point trace_contour(tracer *t, const reel_contour *contour) {
    const swf_path *path = contour->path;
    reel_vector pen = reel_to_texels(t->matrix, contour->from);
    swf_point end = contour->from;
    trace_line(t, pen);
    for (uint32_t step = 0; step < path->edge_count; step++) {
        uint32_t i = contour->reversed ? path->edge_count - 1 - step : step;
        end = !contour->reversed ? path->edges[i].to : i > 0 ? path->edges[i - 1].to : path->from;
        reel_vector to = reel_to_texels(t->matrix, end);
        reel_quadratic curve = reel_quadratic_of(t->matrix, &path->edges[i], pen, to);
        for (int part = 1; part <= curve.steps; part++) trace_line(t, reel_quadratic_at(&curve, part));
        pen = to;
    }
    return end;
}

/* Binary search for the first contour whose start does not sort before `point`. */
static uint32_t first_from(const reel_contour *contours, uint32_t count, swf_point point) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (reel_compare_points(contours[middle].from, point) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* Takes a contour that starts at `point` and has not been traced, or returns NULL. */
static const reel_contour *take_from(reel_contour *contours, uint32_t count, swf_point point) {
    uint32_t first = first_from(contours, count, point);
    if (first == count) return NULL;
    uint32_t next = first + contours[first].taken;
    if (next == count || reel_compare_points(contours[next].from, point) != 0) return NULL;
    contours[first].taken++;
    return &contours[next];
}

static bool is_near(swf_point a, swf_point b) {
    return abs(a.x - b.x) <= MAX_GAP && abs(a.y - b.y) <= MAX_GAP;
}

static const reel_contour *take_near(reel_contour *contours, uint32_t count, swf_point point) {
    uint32_t first = first_from(contours, count, (swf_point){point.x - MAX_GAP, INT32_MIN});
    for (uint32_t i = first; i < count && i - first < MAX_GAP_SEARCH && contours[i].from.x <= point.x + MAX_GAP; i++) {
        const reel_contour *contour =
            is_near(contours[i].from, point) ? take_from(contours, count, contours[i].from) : NULL;
        if (contour) return contour;
    }
    return NULL;
}

static void trace_outline(tracer *t, reel_contour *contours, uint32_t count, swf_point start) {
    const reel_contour *contour = take_from(contours, count, start);
    if (contour) cairo_new_sub_path(t->cr);
    while (contour) {
        swf_point end = trace_contour(t, contour);
        if (reel_compare_points(end, start) == 0) break;
        contour = take_from(contours, count, end);
        if (!contour && !is_near(end, start)) contour = take_near(contours, count, end);
    }
}

/* Traces the outlines that do not close, each from its true start. Begun in the middle, an outline would fall into
 * pieces that Cairo closes one by one. */
static void trace_open_outlines(tracer *t, reel_contour *contours, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        swf_point end = contours[i].reversed ? contours[i].path->from : reel_path_end(contours[i].path);
        uint32_t next = first_from(contours, count, end);
        if (next < count && reel_compare_points(contours[next].from, end) == 0) contours[next].entered++;
    }
    for (uint32_t i = 0, first = 0; i < count; i++) {
        if (reel_compare_points(contours[i].from, contours[first].from) != 0) first = i;
        if (i - first >= contours[first].entered) trace_outline(t, contours, count, contours[i].from);
    }
}

reel_extent reel_outline_fill(cairo_t *cr, const cairo_matrix_t *matrix, reel_contour *contours, uint32_t count,
                              bool nonzero) {
    tracer t = {cr, matrix, reel_extent_none()};
    trace_open_outlines(&t, contours, count);
    for (uint32_t i = 0; i < count; i++) trace_outline(&t, contours, count, contours[i].from);
    cairo_set_fill_rule(cr, nonzero ? CAIRO_FILL_RULE_WINDING : CAIRO_FILL_RULE_EVEN_ODD);
    cairo_fill(cr);
    return t.box;
}
