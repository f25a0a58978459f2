/* Transforms points to texels, and flattens quadratic curves into lines. */
#ifndef REEL_CONVERT_CURVE_H
#define REEL_CONVERT_CURVE_H

#include <cairo.h>
#include <math.h>

#include "swf/shape.h"

/* How far a flattened curve may stray from the true one, in texels. */
#define REEL_CURVE_TOLERANCE 0.1

typedef struct reel_vector {
    double x, y;
} reel_vector;

/* Even steps give the same points in both directions, so two fills that share a curve meet exactly. */
typedef struct reel_quadratic {
    reel_vector from, lead, bend, to;
    int steps;
} reel_quadratic;

static inline reel_vector reel_to_texels(const cairo_matrix_t *m, swf_point point) {
    return (reel_vector){m->xx * point.x + m->xy * point.y + m->x0, m->yx * point.x + m->yy * point.y + m->y0};
}

/* Only the control point is read from `edge`. A straight edge is a single step. */
static inline reel_quadratic reel_quadratic_of(const cairo_matrix_t *m, const swf_edge *edge, reel_vector from,
                                               reel_vector to) {
    reel_quadratic curve = {.from = from, .to = to, .steps = 1};
    if (!edge->curved) return curve;
    reel_vector control = reel_to_texels(m, edge->control);
    curve.lead = (reel_vector){2 * (control.x - from.x), 2 * (control.y - from.y)};
    curve.bend = (reel_vector){from.x - 2 * control.x + to.x, from.y - 2 * control.y + to.y};
    double steps = sqrt(sqrt(curve.bend.x * curve.bend.x + curve.bend.y * curve.bend.y) / (4 * REEL_CURVE_TOLERANCE));
    curve.steps += steps < 1024 ? (int)steps : 1024;
    return curve;
}

/* The point at the end of a step. Steps count from 1 to `steps`. */
static inline reel_vector reel_quadratic_at(const reel_quadratic *curve, int step) {
    if (step == curve->steps) return curve->to;
    double at = (double)step / curve->steps;
    return (reel_vector){curve->from.x + at * (curve->lead.x + at * curve->bend.x),
                         curve->from.y + at * (curve->lead.y + at * curve->bend.y)};
}

static inline swf_point reel_path_end(const swf_path *path) {
    return path->edges[path->edge_count - 1].to;
}

static inline int reel_compare_points(swf_point a, swf_point b) {
    return a.x != b.x ? (a.x > b.x) - (a.x < b.x) : (a.y > b.y) - (a.y < b.y);
}

#endif
