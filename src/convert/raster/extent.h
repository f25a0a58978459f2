/* Bounding boxes that grow point by point. */
#ifndef REEL_CONVERT_EXTENT_H
#define REEL_CONVERT_EXTENT_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct reel_extent {
    double left, top, right, bottom;
} reel_extent;

/* Rounds down and clamps to the range from 0 to `most`. NaN gives 0. */
static inline int32_t reel_floor_within(double value, int32_t most) {
    return value > 0 ? (value < most ? (int32_t)value : most) : 0;
}

static inline reel_extent reel_extent_none(void) {
    return (reel_extent){INFINITY, INFINITY, -INFINITY, -INFINITY};
}

/* True if it holds no point. A box of zero size still holds one. */
static inline bool reel_extent_is_none(reel_extent box) {
    return !(box.left <= box.right && box.top <= box.bottom);
}

static inline void reel_extent_add(reel_extent *box, double x, double y) {
    box->left = x < box->left ? x : box->left;
    box->right = x > box->right ? x : box->right;
    box->top = y < box->top ? y : box->top;
    box->bottom = y > box->bottom ? y : box->bottom;
}

static inline reel_extent reel_extent_grow(reel_extent box, double x, double y) {
    return (reel_extent){box.left - x, box.top - y, box.right + x, box.bottom + y};
}

static inline reel_extent reel_extent_union(reel_extent a, reel_extent b) {
    return (reel_extent){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right), fmax(a.bottom, b.bottom)};
}

static inline reel_extent reel_extent_intersect(reel_extent a, reel_extent b) {
    return (reel_extent){fmax(a.left, b.left), fmax(a.top, b.top), fmin(a.right, b.right), fmin(a.bottom, b.bottom)};
}

#endif
