/* Draws the coverage of strokes with Cairo, and adds what Cairo lacks: Flash's cut-off miters, and a different cap at
 * each end. */
#include "convert/raster/stroke.h"

#include "convert/raster/curve.h"

/* Miters are cut off at this limit at the latest, so that a picture needs only a small margin for them. */
static const double MAX_MITER = 10;
/* Cairo's memory grows with a path's edges times their width, so a long path is stroked in parts of this size. */
static const double MAX_WAITING = 1 << 17;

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

typedef struct stroker {
    cairo_t *cr;
    const cairo_matrix_t *matrix;
    reel_extent box;
    const swf_stroke *stroke;
    double width;
    double waiting; /* The sum of the widths of the edges on Cairo's path, in texels. */
} stroker;

uint32_t reel_chain_length(const reel_contour *contours, uint32_t count) {
    uint32_t length = 1;
    while (length < count &&
           reel_compare_points(reel_path_end(contours[length - 1].path), contours[length].path->from) == 0 &&
           reel_compare_points(contours[length].path->from, contours[0].path->from) != 0) {
        length++;
    }
    return length;
}

static bool chain_is_closed(const stroker *s, const reel_contour *chain, uint32_t length) {
    return !s->stroke->no_close && reel_compare_points(chain[0].path->from, reel_path_end(chain[length - 1].path)) == 0;
}

static reel_vector trace_point(stroker *s, swf_point point) {
    reel_vector texel = reel_to_texels(s->matrix, point);
    reel_extent_add(&s->box, texel.x, texel.y);
    return texel;
}

static void stroke_path(stroker *s) {
    cairo_set_matrix(s->cr, s->matrix);
    cairo_stroke(s->cr);
    cairo_identity_matrix(s->cr);
    s->waiting = 0;
}

static void trace_chain(stroker *s, const reel_contour *chain, uint32_t length) {
    reel_vector pen = trace_point(s, chain[0].path->from);
    cairo_move_to(s->cr, pen.x, pen.y);
    double texels = s->width * fmax(fabs(s->matrix->xx), fabs(s->matrix->yy));
    bool whole = true;
    for (uint32_t i = 0; i < length; i++) {
        const swf_path *path = chain[i].path;
        for (const swf_edge *edge = path->edges; edge != path->edges + path->edge_count; edge++) {
            if ((s->waiting += texels) > MAX_WAITING) {
                stroke_path(s);
                cairo_move_to(s->cr, pen.x, pen.y);
                whole = false;
            }
            reel_vector to = trace_point(s, edge->to);
            if (edge->curved) {
                reel_vector control = trace_point(s, edge->control);
                cairo_curve_to(s->cr, (pen.x + 2 * control.x) / 3, (pen.y + 2 * control.y) / 3,
                               (to.x + 2 * control.x) / 3, (to.y + 2 * control.y) / 3, to.x, to.y);
            } else {
                cairo_line_to(s->cr, to.x, to.y);
            }
            pen = to;
        }
    }
    if (whole && chain_is_closed(s, chain, length)) cairo_close_path(s->cr);
}

/* A unit vector from `from` towards `first`, or towards `second` if those are one point. */
static reel_vector heading(swf_point from, swf_point first, swf_point second) {
    swf_point to = reel_compare_points(from, first) ? first : second;
    double length = hypot(to.x - from.x, to.y - from.y);
    return length > 0 ? (reel_vector){(to.x - from.x) / length, (to.y - from.y) / length} : (reel_vector){0, 0};
}

/* Adds the corner `at` + `a` * `along_a` + `b` * `along_b` to the path. */
static void corner(cairo_t *cr, swf_point at, reel_vector a, double along_a, reel_vector b, double along_b) {
    cairo_line_to(cr, at.x + a.x * along_a + b.x * along_b, at.y + a.y * along_a + b.y * along_b);
}

/* Where Cairo bevels a miter that passes the limit, Flash cuts it off there. `a` and `b` point away from the join. */
static void add_cut_miter(const stroker *s, swf_point at, reel_vector a, reel_vector b) {
    double cross = a.x * b.y - a.y * b.x, sine = sqrt(fmax(0, (1 - (a.x * b.x + a.y * b.y)) / 2));
    double limit = miter_limit(s->stroke), half = s->width / 2;
    if (sine * limit >= 1) return;
    if (cross < 0) {
        reel_vector swap = a;
        a = b;
        b = swap;
    }
    double length = half * (limit - sine) / sqrt(1 - sine * sine);
    reel_vector side_a = {a.y, -a.x}, side_b = {-b.y, b.x};
    cairo_t *cr = s->cr;
    cairo_move_to(cr, at.x, at.y);
    corner(cr, at, side_a, half, a, 0);
    corner(cr, at, side_a, half, a, -length);
    corner(cr, at, side_b, half, b, -length);
    corner(cr, at, side_b, half, b, 0);
}

/* `inward` points along the stroke. Each cap overlaps the stroke a little, so that no seam shows. */
static void add_cap(const stroker *s, swf_cap cap, swf_point at, reel_vector inward) {
    cairo_t *cr = s->cr;
    double half = s->width / 2;
    reel_vector side = {inward.y, -inward.x};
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

/* Fills the parts that Cairo's stroker cannot draw: cut-off miters, and two kinds of cap on one stroke. */
static void finish_chain(const stroker *s, const reel_contour *chain, uint32_t length) {
    const swf_stroke *stroke = s->stroke;
    swf_point start = chain[0].path->from, pen = start;
    reel_vector first = {0, 0}, back = {0, 0};
    bool started = false, miters = stroke->join == SWF_JOIN_MITER;
    for (uint32_t i = 0; i < length; i++) {
        const swf_path *path = chain[i].path;
        for (const swf_edge *edge = path->edges; edge != path->edges + path->edge_count; pen = edge++->to) {
            reel_vector onward = heading(pen, edge->curved ? edge->control : pen, edge->to);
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
        cairo_fill(s->cr);
        add_cap(s, stroke->end_cap, pen, back);
    }
    cairo_fill(s->cr);
}

reel_extent reel_stroke_cover(cairo_t *cr, const cairo_matrix_t *matrix, const reel_contour *contours, uint32_t count,
                              const swf_stroke *stroke, double width) {
    static const cairo_line_cap_t caps[] = {CAIRO_LINE_CAP_ROUND, CAIRO_LINE_CAP_BUTT, CAIRO_LINE_CAP_SQUARE};
    static const cairo_line_join_t joins[] = {CAIRO_LINE_JOIN_ROUND, CAIRO_LINE_JOIN_BEVEL, CAIRO_LINE_JOIN_MITER};
    stroker s = {cr, matrix, reel_extent_none(), stroke, width, 0};
    bool one_cap = stroke->start_cap == stroke->end_cap;
    cairo_set_tolerance(cr, REEL_CURVE_TOLERANCE);
    cairo_set_line_width(cr, width);
    cairo_set_line_cap(cr, one_cap ? caps[stroke->start_cap] : CAIRO_LINE_CAP_BUTT);
    cairo_set_line_join(cr, joins[stroke->join]);
    cairo_set_miter_limit(cr, miter_limit(stroke));
    for (uint32_t i = 0, length; i < count; i += length) {
        length = reel_chain_length(contours + i, count - i);
        trace_chain(&s, contours + i, length);
    }
    stroke_path(&s);

    cairo_set_matrix(cr, matrix);
    cairo_set_fill_rule(cr, CAIRO_FILL_RULE_WINDING);
    for (uint32_t i = 0, length; i < count && (!one_cap || stroke->join == SWF_JOIN_MITER); i += length) {
        length = reel_chain_length(contours + i, count - i);
        finish_chain(&s, contours + i, length);
    }
    cairo_identity_matrix(cr);
    double reach = width * reel_stroke_reach(stroke);
    return reel_extent_grow(s.box, reach * hypot(matrix->xx, matrix->xy), reach * hypot(matrix->yx, matrix->yy));
}
