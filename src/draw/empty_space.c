/* Measures a texture's empty space with a distance transform of two sweeps. */
#include "draw/empty_space.h"

#include <string.h>

static void empty_space_mark_filled(uint8_t *blocks, const uint8_t *row, uint32_t width) {
    uint32_t whole = width / REEL_EMPTY_SPACE_BLOCK;
    for (size_t block = 0; block < whole; block++) {
        uint64_t pairs[REEL_EMPTY_SPACE_BLOCK / 2], filled = 0;
        memcpy(pairs, row + block * sizeof pairs, sizeof pairs);
        for (int i = 0; i < REEL_EMPTY_SPACE_BLOCK / 2; i++) filled |= pairs[i];
        blocks[block] = filled ? 0 : blocks[block];
    }
    for (size_t i = (size_t)whole * REEL_EMPTY_SPACE_BLOCK * 4; i < (size_t)width * 4; i++) {
        if (row[i]) blocks[whole] = 0;
    }
}

static void empty_space_relax(uint8_t *block, uint8_t neighbour) {
    *block = neighbour < *block ? (uint8_t)(neighbour + 1) : *block;
}

/* Carries distances from the row before, and then along this one in the direction `way`. */
static void empty_space_sweep(uint8_t *row, const uint8_t *before, int32_t count, int32_t way) {
    if (before) {
        for (int32_t x = 0; x < count; x++) empty_space_relax(&row[x], before[x]);
        for (int32_t x = 1; x < count; x++) empty_space_relax(&row[x], before[x - 1]);
        for (int32_t x = 1; x < count; x++) empty_space_relax(&row[x - 1], before[x]);
    }
    for (int32_t i = 1, x = way > 0 ? 1 : count - 2; i < count; i++, x += way) empty_space_relax(&row[x], row[x - way]);
}

void reel_empty_space_measure(uint8_t *map, const reel_pixels *pixels) {
    size_t columns = reel_empty_space_blocks(pixels->width), rows = reel_empty_space_blocks(pixels->height);
    memset(map, UINT8_MAX, columns * rows);
    for (size_t y = 0; y < pixels->height; y++) {
        empty_space_mark_filled(map + y / REEL_EMPTY_SPACE_BLOCK * columns, pixels->data + y * pixels->stride,
                                pixels->width);
    }
    for (size_t y = 0; y < rows; y++) {
        empty_space_sweep(map + y * columns, y > 0 ? map + (y - 1) * columns : NULL, (int32_t)columns, 1);
    }
    for (size_t y = rows; y-- > 0;) {
        empty_space_sweep(map + y * columns, y + 1 < rows ? map + (y + 1) * columns : NULL, (int32_t)columns, -1);
    }
}
