/* Matrices, boxes and colour transforms in vector registers. */
#ifndef REEL_MOVIE_POSE_AFFINE_H
#define REEL_MOVIE_POSE_AFFINE_H

#include "base/float4.h"
#include "reel/geometry.h"

/* A matrix as (a, b, c, d) and (tx, ty, any, any). */
typedef struct reel_affine {
    reel_float4 axes, origin;
} reel_affine;

REEL_INLINE reel_affine reel_affine_from(const reel_matrix *m) {
    return (reel_affine){reel_float4_load(m), reel_float4_load_two(&m->tx)};
}

REEL_INLINE void reel_affine_store(reel_matrix *matrix, reel_affine m) {
    reel_float4_store(matrix, m.axes);
    reel_float4_store_two(&matrix->tx, m.origin);
}

/* Moves two directions, given as (x0, y0, x1, y1). */
REEL_INLINE reel_float4 reel_axes_apply(reel_float4 axes, reel_float4 two) {
    return reel_float4_add(reel_float4_mul(REEL_FLOAT4_PICK(axes, 0, 1, 0, 1), REEL_FLOAT4_PICK(two, 0, 0, 2, 2)),
                           reel_float4_mul(REEL_FLOAT4_PICK(axes, 2, 3, 2, 3), REEL_FLOAT4_PICK(two, 1, 1, 3, 3)));
}

REEL_INLINE reel_float4 reel_affine_apply_two(reel_affine m, reel_float4 points) {
    return reel_float4_add(reel_axes_apply(m.axes, points), REEL_FLOAT4_PICK(m.origin, 0, 1, 0, 1));
}

/* The sum of the two halves, in each half. */
REEL_INLINE reel_float4 reel_float4_fold(reel_float4 v) {
    return reel_float4_add(v, REEL_FLOAT4_PICK(v, 2, 3, 0, 1));
}

/* Moves the point in the first two lanes. */
REEL_INLINE reel_float4 reel_affine_apply(reel_affine m, reel_float4 point) {
    return reel_float4_add(reel_float4_fold(reel_float4_mul(m.axes, REEL_FLOAT4_PICK(point, 0, 0, 1, 1))), m.origin);
}

REEL_INLINE reel_affine reel_affine_multiply(reel_affine parent, reel_affine child) {
    return (reel_affine){reel_axes_apply(parent.axes, child.axes), reel_affine_apply(parent, child.origin)};
}

REEL_INLINE reel_affine reel_matrix_carry(const reel_matrix *parent, reel_affine child) {
    return reel_affine_multiply(reel_affine_from(parent), child);
}

/* The dot products of the x axes, twice, and of the y axes, twice. */
REEL_INLINE reel_float4 reel_axes_dot(reel_float4 a, reel_float4 b) {
    reel_float4 products = reel_float4_mul(a, b);
    return reel_float4_add(products, REEL_FLOAT4_PICK(products, 1, 0, 3, 2));
}

/* Part of the way from one key's matrix to the next one's. The straight mix of the axes is stretched back to the mix of
 * their lengths, so that a part does not shrink as it rotates. */
REEL_INLINE reel_affine reel_affine_smooth(reel_affine from, const reel_matrix *to, float fraction) {
    reel_affine goal = reel_affine_from(to);
    reel_float4 axes = reel_float4_lerp(from.axes, goal.axes, fraction);
    reel_float4 length = reel_float4_lerp(reel_float4_sqrt(reel_axes_dot(from.axes, from.axes)),
                                          reel_float4_sqrt(reel_axes_dot(goal.axes, goal.axes)), fraction);
    reel_float4 shrunk = reel_float4_max(reel_float4_sqrt(reel_axes_dot(axes, axes)), reel_float4_all(1e-18f));
    return (reel_affine){reel_float4_mul(axes, reel_float4_div(length, shrunk)),
                         reel_float4_lerp(from.origin, goal.origin, fraction)};
}

static inline float reel_matrix_determinant(const reel_matrix *m) {
    return m->a * m->d - m->b * m->c;
}

/* A box is (left, top, -right, -bottom), so that a union is one minimum. This is the box around four points. */
REEL_INLINE reel_float4 reel_float4_box(reel_float4 two, reel_float4 other_two) {
    reel_float4 low = reel_float4_min(two, other_two), high = reel_float4_max(two, other_two);
    low = reel_float4_min(low, REEL_FLOAT4_PICK(low, 2, 3, 0, 1));
    high = reel_float4_sub(reel_float4_all(0), reel_float4_max(high, REEL_FLOAT4_PICK(high, 2, 3, 0, 1)));
    return REEL_FLOAT4(REEL_FLOAT4_AT(low, 0), REEL_FLOAT4_AT(low, 1), REEL_FLOAT4_AT(high, 0),
                       REEL_FLOAT4_AT(high, 1));
}

/* The box around a moved rectangle, which is given as its centre and half its size. */
REEL_INLINE reel_float4 reel_affine_box(reel_affine m, reel_float4 rect) {
    reel_float4 centre = reel_float4_fold(reel_float4_mul(m.axes, REEL_FLOAT4_PICK(rect, 0, 0, 1, 1)));
    reel_float4 half = reel_float4_fold(reel_float4_mul(reel_float4_abs(m.axes), REEL_FLOAT4_PICK(rect, 2, 2, 3, 3)));
    centre = reel_float4_add(centre, REEL_FLOAT4_PICK(m.origin, 0, 1, 0, 1));
    return reel_float4_sub(reel_float4_mul(centre, REEL_FLOAT4(1, 1, -1, -1)), half);
}

REEL_INLINE bool reel_boxes_apart(reel_float4 a, reel_float4 b) {
    return reel_float4_any_less(reel_float4_sub(reel_float4_all(0), REEL_FLOAT4_PICK(b, 2, 3, 0, 1)), a);
}

/* A colour transform. */
typedef struct reel_tint {
    reel_float4 multiply, add;
} reel_tint;

REEL_INLINE reel_tint reel_tint_from(const reel_color_transform *color) {
    return (reel_tint){reel_float4_load(color->multiply), reel_float4_load(color->add)};
}

REEL_INLINE reel_tint reel_tint_identity(void) {
    return (reel_tint){reel_float4_all(1), reel_float4_all(0)};
}

REEL_INLINE void reel_tint_store(reel_color_transform *color, const reel_tint *tint) {
    reel_float4_store(color->multiply, tint->multiply);
    reel_float4_store(color->add, tint->add);
}

REEL_INLINE reel_tint reel_tint_multiply(const reel_tint *parent, const reel_color_transform *child) {
    return (reel_tint){reel_float4_mul(parent->multiply, reel_float4_load(child->multiply)),
                       reel_float4_add(parent->add, reel_float4_mul(parent->multiply, reel_float4_load(child->add)))};
}

REEL_INLINE reel_tint reel_tint_lerp(const reel_color_transform *from, const reel_color_transform *to, float share) {
    return (reel_tint){reel_float4_lerp(reel_float4_load(from->multiply), reel_float4_load(to->multiply), share),
                       reel_float4_lerp(reel_float4_load(from->add), reel_float4_load(to->add), share)};
}

static inline bool reel_colors_equal(const reel_color_transform *a, const reel_color_transform *b) {
    reel_tint x = reel_tint_from(a), y = reel_tint_from(b);
    return reel_float4_equal(x.multiply, y.multiply) && reel_float4_equal(x.add, y.add);
}

#define REEL_FADED_ALPHA 0.99f

/* Whether a shape is faded enough for its underlay to show. */
REEL_INLINE bool reel_tint_is_faded(const reel_tint *tint) {
    return REEL_FLOAT4_AT(tint->multiply, 3) < REEL_FADED_ALPHA;
}

/* Whether it makes everything transparent, whatever is composed into it. */
REEL_INLINE bool reel_tint_is_clear(const reel_tint *tint) {
    return REEL_UNLIKELY(REEL_FLOAT4_AT(tint->multiply, 3) == 0) && REEL_FLOAT4_AT(tint->add, 3) <= 0;
}

#endif
