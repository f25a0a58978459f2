/* Points, rectangles, affine matrices and colour transforms, as Flash defines them. */
#ifndef REEL_GEOMETRY_H
#define REEL_GEOMETRY_H

#include "reel/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct reel_point {
    float x, y;
} reel_point;

/* Empty when the width or the height is not above 0. */
typedef struct reel_rect {
    float x, y, width, height;
} reel_rect;

/* Whole pixels, from (x0, y0) up to, but without, (x1, y1). */
typedef struct reel_box {
    int32_t x0, y0, x1, y1;
} reel_box;

/* Maps (x, y) to (a x + c y + tx, b x + d y + ty). */
typedef struct reel_matrix {
    float a, b, c, d, tx, ty;
} reel_matrix;

/* Maps straight RGBA in 0..1 to `colour * multiply + add`, clamped. What is fully transparent stays so. */
typedef struct reel_color_transform {
    float multiply[4], add[4];
} reel_color_transform;

static inline reel_matrix reel_matrix_identity(void) {
    reel_matrix m = {1, 0, 0, 1, 0, 0};
    return m;
}

/* Scales about the origin, then moves to (x, y). */
static inline reel_matrix reel_matrix_at(float x, float y, float scale) {
    reel_matrix m = {scale, 0, 0, scale, x, y};
    return m;
}

/* Applies `child` first, then `parent`. */
static inline reel_matrix reel_matrix_multiply(reel_matrix parent, reel_matrix child) {
    reel_matrix m = {
        parent.a * child.a + parent.c * child.b,
        parent.b * child.a + parent.d * child.b,
        parent.a * child.c + parent.c * child.d,
        parent.b * child.c + parent.d * child.d,
        parent.a * child.tx + parent.c * child.ty + parent.tx,
        parent.b * child.tx + parent.d * child.ty + parent.ty,
    };
    return m;
}

static inline reel_point reel_matrix_apply(reel_matrix m, reel_point point) {
    reel_point moved = {m.a * point.x + m.c * point.y + m.tx, m.b * point.x + m.d * point.y + m.ty};
    return moved;
}

/* Scales, turns clockwise by `radians`, then moves to `position`. */
REEL_API reel_matrix reel_matrix_compose(reel_point position, float radians, reel_point scale);
/* Returns false if `m` flattens the plane. */
REEL_API bool reel_matrix_invert(reel_matrix m, reel_matrix *inverse);

static inline bool reel_rect_is_empty(reel_rect rect) {
    return !(rect.width > 0 && rect.height > 0);
}

/* The smallest rectangle around both; an empty one adds nothing. */
REEL_API reel_rect reel_rect_union(reel_rect a, reel_rect b);
/* The smallest rectangle around the transformed corners. */
REEL_API reel_rect reel_rect_transform(reel_rect rect, reel_matrix m);

static inline reel_color_transform reel_color_identity(void) {
    reel_color_transform color = {{1, 1, 1, 1}, {0, 0, 0, 0}};
    return color;
}

/* Applies `child` first, then `parent`, with no clamping between them. */
static inline reel_color_transform reel_color_multiply(reel_color_transform parent, reel_color_transform child) {
    reel_color_transform color;
    for (int i = 0; i < 4; i++) {
        color.multiply[i] = parent.multiply[i] * child.multiply[i];
        color.add[i] = parent.add[i] + parent.multiply[i] * child.add[i];
    }
    return color;
}

#ifdef __cplusplus
}
#endif
#endif
