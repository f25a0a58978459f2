#include "convert/raster/outline.h"

#include <stdlib.h>

/* Texels by which a flattened curve may stray. */
static const double TOLERANCE = 0.1;
/* A longer miter is cut here, so that the room left for one stays small. */
static const double MAX_MITER = 10;
/* Rounding in a morph can leave an outline's ends this many twips apart. */
enum { MAX_GAP = 4, MAX_GAP_SEARCH = 256 };

typedef struct vector {
    double x, y;
} vector;

double reel_stroke_own_width(const swf_stroke *stroke) {
    return stroke->width <= 1 ? 0 : (double)stroke->width / SWF_TWIPS;
}

/* A stroke that scales along one axis only is drawn as if it scaled along both. */
bool reel_stroke_is_fixed(const swf_stroke *stroke) {
    return stroke->no_scale_x && stroke->no_scale_y;
}

static double miter_limit(const swf_stroke *stroke) {
    return fmin(fmax(stroke->miter_limit, 1), MAX_MITER);
}

double reel_stroke_reach(const swf_stroke *stroke) {
    if (stroke->join == SWF_JOIN_MITER) return hypot(miter_limit(stroke), 1) / 2;
    return stroke->start_cap == SWF_CAP_SQUARE || stroke->end_cap == SWF_CAP_SQUARE ? M_SQRT1_2 : 0.5;
}

static swf_point path_end(const swf_path *path) {
    return path->edges[path->edge_count - 1].to;
}

static int compare_points(swf_point a, swf_point b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

static int compare_contours(const void *left, const void *right) {
    const reel_contour *a = left, *b = right;
    if (a->style != b->style) return a->style - b->style;
    int order = compare_points(a->from, b->from);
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
            contours->items[contours->count++] = (reel_contour){path, path_end(path), 0, 0, path->fill0, true};
        if (path->fill1)
            contours->items[contours->count++] = (reel_contour){path, path->from, 0, 0, path->fill1, false};
    }
    sort_contours(contours);
    return true;
}

/* `from` stays 0, so that they keep their authored order. */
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

/* Fills */

typedef struct tracer {
    cairo_t *cr;
    const cairo_matrix_t *matrix;
    reel_extent box;
} tracer;

static vector to_texels(const tracer *t, swf_point point) {
    const cairo_matrix_t *m = t->matrix;
    return (vector){m->xx * point.x + m->xy * point.y + m->x0, m->yx * point.x + m->yy * point.y + m->y0};
}

static void trace_line(tracer *t, vector to) {
    cairo_line_to(t->cr, to.x, to.y);
    reel_extent_add(&t->box, to.x, to.y);
}

/* Even steps give the same points in both directions, so two fills that share a curve meet exactly. */
static void trace_curve(tracer *t, vector from, vector control, vector to) {
    vector bend = {from.x - 2 * control.x + to.x, from.y - 2 * control.y + to.y};
    int steps = (int)fmin(sqrt(sqrt(bend.x * bend.x + bend.y * bend.y) / (4 * TOLERANCE)) + 1, 1024);
    for (int i = 1; i < steps; i++) {
        double at = (double)i / steps;
        trace_line(t, (vector){from.x + at * (2 * (control.x - from.x) + at * bend.x),
                               from.y + at * (2 * (control.y - from.y) + at * bend.y)});
    }
    trace_line(t, to);
}

/* Returns the point at which it ends. */
static swf_point trace_contour(tracer *t, const reel_contour *contour) {
    const swf_path *path = contour->path;
    vector pen = to_texels(t, contour->from);
    swf_point end = contour->from;
    trace_line(t, pen);
    for (uint32_t step = 0; step < path->edge_count; step++) {
        uint32_t i = contour->reversed ? path->edge_count - 1 - step : step;
        end = !contour->reversed ? path->edges[i].to : i > 0 ? path->edges[i - 1].to : path->from;
        vector to = to_texels(t, end);
        if (path->edges[i].curved) {
            trace_curve(t, pen, to_texels(t, path->edges[i].control), to);
        } else {
            trace_line(t, to);
        }
        pen = to;
    }
    return end;
}

/* The first contour that starts at `point` or after it. */
static uint32_t first_from(const reel_contour *contours, uint32_t count, swf_point point) {
    uint32_t low = 0, high = count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_points(contours[middle].from, point) < 0) {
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
    if (next == count || compare_points(contours[next].from, point) != 0) return NULL;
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
        if (compare_points(end, start) == 0) break;
        contour = take_from(contours, count, end);
        if (!contour && !is_near(end, start)) contour = take_near(contours, count, end);
    }
}

/* An outline that does not close must be traced from its start, or each of its pieces would be closed by itself. */
static void trace_open_outlines(tracer *t, reel_contour *contours, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        swf_point end = contours[i].reversed ? contours[i].path->from : path_end(contours[i].path);
        uint32_t next = first_from(contours, count, end);
        if (next < count && compare_points(contours[next].from, end) == 0) contours[next].entered++;
    }
    for (uint32_t i = 0, first = 0; i < count; i++) {
        if (compare_points(contours[i].from, contours[first].from) != 0) first = i;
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

/* Strokes */

typedef struct stroker {
    tracer tracer;
    const swf_stroke *stroke;
    double width;
} stroker;

uint32_t reel_chain_length(const reel_contour *contours, uint32_t count) {
    uint32_t length = 1;
    while (length < count && compare_points(path_end(contours[length - 1].path), contours[length].path->from) == 0 &&
           compare_points(contours[length].path->from, contours[0].path->from) != 0) {
        length++;
    }
    return length;
}

static bool chain_is_closed(const stroker *s, const reel_contour *chain, uint32_t length) {
    return !s->stroke->no_close && compare_points(chain[0].path->from, path_end(chain[length - 1].path)) == 0;
}

static vector trace_point(tracer *t, swf_point point) {
    vector texel = to_texels(t, point);
    reel_extent_add(&t->box, texel.x, texel.y);
    return texel;
}

static void trace_chain(stroker *s, const reel_contour *chain, uint32_t length) {
    tracer *t = &s->tracer;
    vector pen = trace_point(t, chain[0].path->from);
    cairo_move_to(t->cr, pen.x, pen.y);
    for (uint32_t i = 0; i < length; i++) {
        const swf_path *path = chain[i].path;
        for (const swf_edge *edge = path->edges; edge != path->edges + path->edge_count; edge++) {
            vector to = trace_point(t, edge->to);
            if (edge->curved) {
                vector control = trace_point(t, edge->control);
                cairo_curve_to(t->cr, (pen.x + 2 * control.x) / 3, (pen.y + 2 * control.y) / 3,
                               (to.x + 2 * control.x) / 3, (to.y + 2 * control.y) / 3, to.x, to.y);
            } else {
                cairo_line_to(t->cr, to.x, to.y);
            }
            pen = to;
        }
    }
    if (chain_is_closed(s, chain, length)) cairo_close_path(t->cr);
}

/* A unit vector from `from` towards `first`, or towards `second` if those are one point. */
static vector heading(swf_point from, swf_point first, swf_point second) {
    swf_point to = compare_points(from, first) ? first : second;
    double length = hypot(to.x - from.x, to.y - from.y);
    return length > 0 ? (vector){(to.x - from.x) / length, (to.y - from.y) / length} : (vector){0, 0};
}

/* Adds the corner `at` + `a` * `along_a` + `b` * `along_b` to the path. */
static void corner(cairo_t *cr, swf_point at, vector a, double along_a, vector b, double along_b) {
    cairo_line_to(cr, at.x + a.x * along_a + b.x * along_b, at.y + a.y * along_a + b.y * along_b);
}

/* Where Cairo bevels a miter that passes the limit, Flash cuts it off there. `a` and `b` point away from the join. */
static void add_cut_miter(const stroker *s, swf_point at, vector a, vector b) {
    double cross = a.x * b.y - a.y * b.x, sine = sqrt(fmax(0, (1 - (a.x * b.x + a.y * b.y)) / 2));
    double limit = miter_limit(s->stroke), half = s->width / 2;
    if (sine * limit >= 1) return;
    if (cross < 0) {
        vector swap = a;
        a = b;
        b = swap;
    }
    double length = half * (limit - sine) / sqrt(1 - sine * sine);
    vector side_a = {a.y, -a.x}, side_b = {-b.y, b.x};
    cairo_t *cr = s->tracer.cr;
    cairo_move_to(cr, at.x, at.y);
    corner(cr, at, side_a, half, a, 0);
    corner(cr, at, side_a, half, a, -length);
    corner(cr, at, side_b, half, b, -length);
    corner(cr, at, side_b, half, b, 0);
}

/* `inward` points along the stroke. Each cap overlaps the stroke a little, so that no seam shows. */
static void add_cap(const stroker *s, swf_cap cap, swf_point at, vector inward) {
    cairo_t *cr = s->tracer.cr;
    double half = s->width / 2;
    vector side = {inward.y, -inward.x};
    cairo_new_sub_path(cr);
    if (cap == SWF_CAP_ROUND) {
        cairo_arc(cr, at.x, at.y, half, 0, 2 * M_PI);
    } else if (cap == SWF_CAP_SQUARE) {
        corner(cr, at, side, -half, inward, -half);
        corner(cr, at, side, half, inward, -half);
        corner(cr, at, side, half, inward, half / 2);
        corner(cr, at, side, -half, inward, half / 2);
    }
}

/* Fills what Cairo's stroker has no setting for: cut miters, and two kinds of cap on one stroke. */
static void finish_chain(const stroker *s, const reel_contour *chain, uint32_t length) {
    const swf_stroke *stroke = s->stroke;
    swf_point start = chain[0].path->from, pen = start;
    vector first = {0, 0}, back = {0, 0};
    bool started = false, miters = stroke->join == SWF_JOIN_MITER;
    for (uint32_t i = 0; i < length; i++) {
        const swf_path *path = chain[i].path;
        for (const swf_edge *edge = path->edges; edge != path->edges + path->edge_count; pen = edge++->to) {
            vector onward = heading(pen, edge->curved ? edge->control : pen, edge->to);
            if (onward.x == 0 && onward.y == 0) continue;
            if (!started) first = onward;
            if (started && miters) add_cut_miter(s, pen, back, onward);
            back = heading(edge->to, edge->curved ? edge->control : pen, pen);
            started = true;
        }
    }
    if (chain_is_closed(s, chain, length)) {
        if (started && miters) add_cut_miter(s, start, back, first);
    } else if (stroke->start_cap != stroke->end_cap) {
        add_cap(s, stroke->start_cap, start, first);
        cairo_fill(s->tracer.cr);
        add_cap(s, stroke->end_cap, pen, back);
    }
    cairo_fill(s->tracer.cr);
}

reel_extent reel_outline_stroke(cairo_t *cr, const cairo_matrix_t *matrix, const reel_contour *contours, uint32_t count,
                                const swf_stroke *stroke, double width) {
    static const cairo_line_cap_t caps[] = {CAIRO_LINE_CAP_ROUND, CAIRO_LINE_CAP_BUTT, CAIRO_LINE_CAP_SQUARE};
    static const cairo_line_join_t joins[] = {CAIRO_LINE_JOIN_ROUND, CAIRO_LINE_JOIN_BEVEL, CAIRO_LINE_JOIN_MITER};
    stroker s = {{cr, matrix, reel_extent_none()}, stroke, width};
    for (uint32_t i = 0, length; i < count; i += length) {
        length = reel_chain_length(contours + i, count - i);
        trace_chain(&s, contours + i, length);
    }
    bool one_cap = stroke->start_cap == stroke->end_cap;
    cairo_set_matrix(cr, matrix);
    cairo_set_tolerance(cr, TOLERANCE);
    cairo_set_line_width(cr, width);
    cairo_set_line_cap(cr, one_cap ? caps[stroke->start_cap] : CAIRO_LINE_CAP_BUTT);
    cairo_set_line_join(cr, joins[stroke->join]);
    cairo_set_miter_limit(cr, miter_limit(stroke));
    cairo_stroke(cr);

    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_WINDING);
    for (uint32_t i = 0, length; i < count && (!one_cap || stroke->join == SWF_JOIN_MITER); i += length) {
        length = reel_chain_length(contours + i, count - i);
        finish_chain(&s, contours + i, length);
    }
    cairo_identity_matrix(cr);
    double reach = width * reel_stroke_reach(stroke);
    return reel_extent_grow(s.tracer.box, reach * hypot(matrix->xx, matrix->xy), reach * hypot(matrix->yx, matrix->yy));
}
