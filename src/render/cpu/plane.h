/* A picture's alpha by itself. */
#ifndef REEL_RENDER_CPU_PLANE_H
#define REEL_RENDER_CPU_PLANE_H

#include "render/cpu/kernels.h"

/* A byte for each pixel of a box. Rows are padded, so that a whole vector can be read at any of their pixels. */
typedef struct reel_plane {
    uint8_t *bytes;
    size_t stride;
    reel_box box;
} reel_plane;

static inline size_t reel_plane_stride(reel_box box) {
    return ((size_t)reel_box_width(box) + 15) / 16 * 16 + 16;
}

/* The alpha at `offset` from each pixel of `row`, padded as a plane's row is. Outside the plane it is 0. The result may
 * lie in `scratch`, which has room for two such rows. */
const uint8_t *reel_plane_read(const reel_plane *plane, const reel_kernels *kernels, reel_box row, reel_point offset,
                               uint8_t *scratch);

#endif
