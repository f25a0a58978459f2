/* Rectangles of whole pixels. */
#ifndef REEL_DRAW_BOX_H
#define REEL_DRAW_BOX_H

#include <math.h>

#include "reel/geometry.h"

/* No box reaches further than this from the origin, so that sums of coordinates cannot overflow. */
#define REEL_BOX_LIMIT (1 << 24)

/* Pixels on each side of a box. */
typedef struct reel_margins {
    int32_t left, top, right, bottom;
} reel_margins;

static inline int32_t reel_min(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static inline int32_t reel_max(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* NaN gives `least`. */
static inline float reel_clamp(float value, float least, float most) {
    float above = value > least ? value : least;
    return above < most ? above : most;
}

static inline bool reel_box_is_empty(reel_box box) {
    return box.x0 >= box.x1 || box.y0 >= box.y1;
}

static inline int32_t reel_box_width(reel_box box) {
    return box.x1 - box.x0;
}

static inline int32_t reel_box_height(reel_box box) {
    return box.y1 - box.y0;
}

static inline reel_box reel_box_intersect(reel_box a, reel_box b) {
    reel_box both = {reel_max(a.x0, b.x0), reel_max(a.y0, b.y0), reel_min(a.x1, b.x1), reel_min(a.y1, b.y1)};
    return reel_box_is_empty(both) ? (reel_box){0} : both;
}

static inline reel_box reel_box_union(reel_box a, reel_box b) {
    if (reel_box_is_empty(a)) return b;
    if (reel_box_is_empty(b)) return a;
    return (reel_box){reel_min(a.x0, b.x0), reel_min(a.y0, b.y0), reel_max(a.x1, b.x1), reel_max(a.y1, b.y1)};
}

/* An empty box stays empty. */
static inline reel_box reel_box_grow(reel_box box, reel_margins by) {
    if (reel_box_is_empty(box)) return box;
    return (reel_box){reel_max(box.x0 - by.left, -REEL_BOX_LIMIT), reel_max(box.y0 - by.top, -REEL_BOX_LIMIT),
                      reel_min(box.x1 + by.right, REEL_BOX_LIMIT), reel_min(box.y1 + by.bottom, REEL_BOX_LIMIT)};
}

/* The pixels that `rect` touches. */
static inline reel_box reel_box_around(reel_rect rect) {
    const float limit = REEL_BOX_LIMIT;
    if (reel_rect_is_empty(rect)) return (reel_box){0};
    return (reel_box){(int32_t)floorf(reel_clamp(rect.x, -limit, limit)),
                      (int32_t)floorf(reel_clamp(rect.y, -limit, limit)),
                      (int32_t)ceilf(reel_clamp(rect.x + rect.width, -limit, limit)),
                      (int32_t)ceilf(reel_clamp(rect.y + rect.height, -limit, limit))};
}

#endif
