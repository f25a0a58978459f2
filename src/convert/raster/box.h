/* Bounding boxes that grow point by point. */
#ifndef REEL_CONVERT_BOX_H
#define REEL_CONVERT_BOX_H

#include <math.h>
#include <stdbool.h>

typedef struct reel_box {
    double left, top, right, bottom;
} reel_box;

static inline reel_box reel_box_none(void) {
    return (reel_box){INFINITY, INFINITY, -INFINITY, -INFINITY};
}

/* A box around a single point is not none. */
static inline bool reel_box_is_none(reel_box box) {
    return !(box.left <= box.right && box.top <= box.bottom);
}

static inline void reel_box_add(reel_box *box, double x, double y) {
    box->left = x < box->left ? x : box->left;
    box->right = x > box->right ? x : box->right;
    box->top = y < box->top ? y : box->top;
    box->bottom = y > box->bottom ? y : box->bottom;
}

static inline reel_box reel_box_grow(reel_box box, double x, double y) {
    return (reel_box){box.left - x, box.top - y, box.right + x, box.bottom + y};
}

static inline reel_box reel_box_union(reel_box a, reel_box b) {
    return (reel_box){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right), fmax(a.bottom, b.bottom)};
}

static inline reel_box reel_box_intersect(reel_box a, reel_box b) {
    return (reel_box){fmax(a.left, b.left), fmax(a.top, b.top), fmin(a.right, b.right), fmin(a.bottom, b.bottom)};
}

#endif
