/* A coarse map of a texture's empty space, with which the CPU renderer skips transparent texels unread. For each block,
 * it holds the distance in blocks, as a king moves in chess, to the nearest that is not wholly transparent. */
#ifndef REEL_DRAW_EMPTY_SPACE_H
#define REEL_DRAW_EMPTY_SPACE_H

#include "reel/texture.h"

enum { REEL_EMPTY_SPACE_SHIFT = 3, REEL_EMPTY_SPACE_BLOCK = 1 << REEL_EMPTY_SPACE_SHIFT };

static inline uint32_t reel_empty_space_blocks(uint32_t texels) {
    return (texels + REEL_EMPTY_SPACE_BLOCK - 1) / REEL_EMPTY_SPACE_BLOCK;
}

/* `pixels` are premultiplied, and have a stride. */
void reel_empty_space_measure(uint8_t *map, const reel_pixels *pixels);

#endif
