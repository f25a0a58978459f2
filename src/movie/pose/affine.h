/* Matrices, boxes and colour transforms in vector registers. */
#ifndef REEL_MOVIE_POSE_AFFINE_H
#define REEL_MOVIE_POSE_AFFINE_H

#include "base/float4.h"
#include "reel/geometry.h"

/* A matrix as (a, b, c, d) and (tx, ty, any, any). */
typedef struct reel_packed {
    reel_float4 axes, origin;
} reel_packed;

REEL_INLINE reel_packed reel_packed_from(const reel_matrix *m) {
    return (reel_packed){reel_float4_load(m), reel_float4_load_two(&m->tx)};
}

REEL_INLINE void reel_packed_store(reel_matrix *matrix, reel_packed m) {
    reel_float4_store(matrix, m.axes);
    reel_float4_store_two(&matrix->tx, m.origin);
}

/* A matrix as (a, b, a, b), (c, d, c, d) and (tx, ty, tx, ty), which moves two points at a time. */
typedef struct reel_affine {
    reel_float4 x_axis, y_axis, origin;
} reel_affine;

REEL_INLINE reel_affine reel_affine_unpack(reel_packed m) {
    return (reel_affine){REEL_FLOAT4_PICK(m.axes, 0, 1, 0, 1), REEL_FLOAT4_PICK(m.axes, 2, 3, 2, 3),
                         REEL_FLOAT4_PICK(m.origin, 0, 1, 0, 1)};
}

REEL_INLINE reel_affine reel_affine_from(const reel_matrix *m) {
    return reel_affine_unpack(reel_packed_from(m));
}

/* Moves two directions, which the translation does not affect. */
REEL_INLINE reel_float4 reel_affine_linear(const reel_affine *m, reel_float4 xs, reel_float4 ys) {
    return reel_float4_add(reel_float4_mul(m->x_axis, xs), reel_float4_mul(m->y_axis, ys));
}

/* Moves two points, given as (x0, y0, x1, y1). */
REEL_INLINE reel_float4 reel_affine_apply(const reel_affine *m, reel_float4 points) {
    reel_float4 moved =
        reel_affine_linear(m, REEL_FLOAT4_PICK(points, 0, 0, 2, 2), REEL_FLOAT4_PICK(points, 1, 1, 3, 3));
    return reel_float4_add(moved, m->origin);
}

REEL_INLINE reel_packed reel_affine_carry(const reel_affine *parent, reel_packed child) {
    return (reel_packed){
        reel_affine_linear(parent, REEL_FLOAT4_PICK(child.axes, 0, 0, 2, 2), REEL_FLOAT4_PICK(child.axes, 1, 1, 3, 3)),
        reel_affine_apply(parent, REEL_FLOAT4_PICK(child.origin, 0, 1, 0, 1))};
}

REEL_INLINE reel_packed reel_matrix_carry(const reel_matrix *parent, reel_packed child) {
    reel_affine outer = reel_affine_from(parent);
    return reel_affine_carry(&outer, child);
}

REEL_INLINE reel_affine reel_affine_multiply(const reel_affine *parent, const reel_matrix *child) {
    return reel_affine_unpack(reel_affine_carry(parent, reel_packed_from(child)));
}

/* The dot products of the x axes, twice, and of the y axes, twice. */
REEL_INLINE reel_float4 reel_axes_dot(reel_float4 a, reel_float4 b) {
    reel_float4 products = reel_float4_mul(a, b);
    return reel_float4_add(products, REEL_FLOAT4_PICK(products, 1, 0, 3, 2));
}

/* Part of the way from one key's matrix to the next one's. The straight mix of the axes is stretched back to the mix of
 * their lengths, so that a part does not shrink as it rotates. */
REEL_INLINE reel_packed reel_packed_smooth(reel_packed from, const reel_matrix *to, float fraction) {
    reel_packed goal = reel_packed_from(to);
    reel_float4 axes = reel_float4_lerp(from.axes, goal.axes, fraction);
    reel_float4 length = reel_float4_lerp(reel_float4_sqrt(reel_axes_dot(from.axes, from.axes)),
                                          reel_float4_sqrt(reel_axes_dot(goal.axes, goal.axes)), fraction);
    reel_float4 shrunk = reel_float4_max(reel_float4_sqrt(reel_axes_dot(axes, axes)), reel_float4_all(1e-18f));
    return (reel_packed){reel_float4_mul(axes, reel_float4_div(length, shrunk)),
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
REEL_INLINE reel_float4 reel_affine_box(const reel_affine *m, reel_float4 rect) {
    reel_float4 centre = reel_affine_linear(m, REEL_FLOAT4_PICK(rect, 0, 0, 0, 0), REEL_FLOAT4_PICK(rect, 1, 1, 1, 1));
    reel_float4 across = reel_float4_mul(m->x_axis, REEL_FLOAT4_PICK(rect, 2, 2, 2, 2));
    reel_float4 down = reel_float4_mul(m->y_axis, REEL_FLOAT4_PICK(rect, 3, 3, 3, 3));
    reel_float4 half = reel_float4_add(reel_float4_max(across, reel_float4_sub(reel_float4_all(0), across)),
                                       reel_float4_max(down, reel_float4_sub(reel_float4_all(0), down)));
    return reel_float4_sub(reel_float4_mul(reel_float4_add(centre, m->origin), REEL_FLOAT4(1, 1, -1, -1)), half);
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
