/* Pixels that stand for a box of the target. Each is premultiplied RGBA, with red in the lowest byte. */
#ifndef REEL_RENDER_CPU_SURFACE_H
#define REEL_RENDER_CPU_SURFACE_H

#include <string.h>

#include "draw/box.h"

typedef struct reel_surface {
    uint32_t *pixels; /* At the box's top left. */
    size_t stride;    /* In pixels. */
    reel_box box;
} reel_surface;

static inline reel_surface reel_surface_make(void *memory, reel_box box) {
    return (reel_surface){memory, (size_t)reel_box_width(box), box};
}

static inline uint32_t *reel_surface_at(const reel_surface *surface, int32_t x, int32_t y) {
    return surface->pixels + (size_t)(y - surface->box.y0) * surface->stride + (size_t)(x - surface->box.x0);
}

/* What a surface over `box` takes, rounded up to whole cache lines. */
static inline uint64_t reel_surface_bytes(reel_box box) {
    return ((uint64_t)reel_box_width(box) * (uint64_t)reel_box_height(box) * 4 + 63) / 64 * 64;
}

static inline void reel_surface_clear(const reel_surface *surface, reel_box box) {
    size_t bytes = (size_t)reel_box_width(box) * 4;
    if (bytes == surface->stride * 4) {
        memset(reel_surface_at(surface, box.x0, box.y0), 0, bytes * (size_t)reel_box_height(box));
        return;
    }
    for (int32_t y = box.y0; y < box.y1; y++) memset(reel_surface_at(surface, box.x0, y), 0, bytes);
}

static inline void reel_surface_copy(const reel_surface *to, const reel_surface *from, reel_box box) {
    for (int32_t y = box.y0; y < box.y1; y++) {
        memcpy(reel_surface_at(to, box.x0, y), reel_surface_at(from, box.x0, y), (size_t)reel_box_width(box) * 4);
    }
}

#endif
