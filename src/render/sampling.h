/* How a quad reads its texture. Along each of the texture's axes, for a pixel whose centre is at texel coordinate t:
 *
 * - f, the footprint, is the length of t's gradient on the target: texels to a pixel.
 * - The colour is the mean of the texels, as squares, under a box of reel_sample_width(f) around t. The box is cut to
 *   the quad's rectangle, so nothing of a neighbour gets in. One texel wide, this is bilinear sampling with clamping.
 * - It is multiplied by the share of [t - f / 2, t + f / 2] that lies in the rectangle, which smooths the edge.
 *
 * A tiled quad has no such factor, covers the pixels whose centres it holds, and cuts the box one texel further out. */
#ifndef REEL_RENDER_SAMPLING_H
#define REEL_RENDER_SAMPLING_H

#include <math.h>
#include <stdint.h>

#include "draw/box.h"

/* A corner's coordinate as it is drawn: to the nearest 1/256 of a pixel, as on a GPU. */
static inline double reel_quad_snap(float coordinate) {
    if (!(fabsf(coordinate) < REEL_BOX_LIMIT)) return coordinate;
    const int64_t bias = (int64_t)REEL_BOX_LIMIT * 256;
    return (double)((int64_t)((double)coordinate * 256 + ((double)bias + 0.5)) - bias) / 256;
}

/* Bilinear sampling is steady enough just below full size. From there the box catches up with the footprint. */
static inline float reel_sample_width(float footprint) {
    if (footprint <= 1.125f) return 1;
    return footprint >= 1.25f ? footprint : 2 * footprint - 1.25f;
}

/* Under a very wide box, each run of this many texels from the rectangle's start is taken to be like its first. */
static inline int32_t reel_sample_step(float width) {
    return width <= 32 ? 1 : (int32_t)ceilf((width < 65536 ? width : 65536) / 16);
}

#endif
