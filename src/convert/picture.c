/* Turns what the rasteriser drew into an image for a page: trimmed, with straight alpha and a ring. */
#include "convert/picture.h"

#include <stdlib.h>
#include <string.h>

/* Texels that are tested together, in loops that the compiler turns into vector instructions. */
enum { BLOCK = 16 };

static bool is_clear(const uint32_t *texels, int32_t count) {
    uint32_t all = 0;
    for (int32_t i = 0; i < count; i++) all |= texels[i];
    return all >> 24 == 0;
}

reel_box reel_drawn_visible_box(const reel_drawn *drawn) {
    const uint32_t *texels = drawn->texels;
    int32_t width = drawn->width, height = drawn->height;
    reel_box box = {width, 0, 0, height};
    while (box.y0 < box.y1 && is_clear(texels + (size_t)box.y0 * width, width)) box.y0++;
    while (box.y0 < box.y1 && is_clear(texels + (size_t)(box.y1 - 1) * width, width)) box.y1--;
    for (int32_t y = box.y0; y < box.y1; y++) {
        const uint32_t *row = texels + (size_t)y * width;
        int32_t left = 0, right = width;
        while (left + BLOCK <= box.x0 && is_clear(row + left, BLOCK)) left += BLOCK;
        while (right - BLOCK >= box.x1 && is_clear(row + right - BLOCK, BLOCK)) right -= BLOCK;
        while (left < box.x0 && row[left] >> 24 == 0) left++;
        while (right > box.x1 && row[right - 1] >> 24 == 0) right--;
        box.x0 = left;
        box.x1 = right;
    }
    return box;
}

uint64_t reel_drawn_holes(const reel_drawn *drawn) {
    enum { CELLS = 8, SAMPLES = 4, SIDE = CELLS * SAMPLES, SOLID_ALPHA = 195 };
    reel_box box = reel_drawn_visible_box(drawn);
    if (reel_box_is_empty(box)) return 0;
    uint8_t solid[CELLS * CELLS] = {0};
    for (int32_t y = 0; y < SIDE; y++) {
        const uint32_t *row =
            drawn->texels + (size_t)(box.y0 + (2 * y + 1) * reel_box_height(box) / (2 * SIDE)) * drawn->width;
        for (int32_t x = 0; x < SIDE; x++)
            solid[y / SAMPLES * CELLS + x / SAMPLES] +=
                row[box.x0 + (2 * x + 1) * reel_box_width(box) / (2 * SIDE)] >> 24 >= SOLID_ALPHA;
    }
    uint64_t holes = 0;
    for (int i = 0; i < CELLS * CELLS; i++) holes |= (uint64_t)(solid[i] < SAMPLES * SAMPLES / 2) << i;
    return holes;
}

static uint32_t unpremultiply(uint32_t channel, float factor) {
    return (uint32_t)reel_min((int32_t)((float)(int32_t)(channel & 255) * factor + 0.5f), 255);
}

/* Packs a texel so that its bytes lie in memory as red, green, blue and alpha. */
static uint32_t rgba(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return red << 24 | green << 16 | blue << 8 | alpha;
#else
    return alpha << 24 | blue << 16 | green << 8 | red;
#endif
}

static void unpremultiply_block(uint32_t *restrict out, const uint32_t *restrict drawn, int32_t count) {
    uint32_t any = 0, all = UINT32_MAX;
    for (int32_t x = 0; x < count; x++) {
        any |= drawn[x];
        all &= drawn[x];
    }
    if (all >> 24 == 255) {
        for (int32_t x = 0; x < count; x++)
            out[x] = rgba(drawn[x] >> 16 & 255, drawn[x] >> 8 & 255, drawn[x] & 255, 255);
    } else if (any) {
        for (int32_t x = 0; x < count; x++) {
            uint32_t texel = drawn[x];
            float factor = 255.0f / (float)reel_max((int32_t)(texel >> 24), 1);
            out[x] = rgba(unpremultiply(texel >> 16, factor), unpremultiply(texel >> 8, factor),
                          unpremultiply(texel, factor), texel >> 24);
        }
    }
}

static void unpremultiply_row(uint32_t *out, const uint32_t *drawn, int32_t count) {
    int32_t x = 0;
    for (; x + BLOCK <= count; x += BLOCK) unpremultiply_block(out + x, drawn + x, BLOCK);
    unpremultiply_block(out + x, drawn + x, count - x);
}

static uint32_t alpha_of(uint32_t texel) {
    return texel & rgba(0, 0, 0, 255);
}

/* The first column from `x` on in which one of the three rows shows anything, or `width`. */
static int32_t next_visible(const uint32_t *row, const uint32_t *above, const uint32_t *below, int32_t x,
                            int32_t width) {
    for (; x + BLOCK <= width; x += BLOCK) {
        uint32_t any = 0;
        for (int32_t i = 0; i < BLOCK; i++) any |= row[x + i] | above[x + i] | below[x + i];
        if (alpha_of(any)) break;
    }
    while (x < width && !alpha_of(row[x] | above[x] | below[x])) x++;
    return x;
}

static void spread_color(uint32_t *row, int32_t from, int32_t to, uint32_t texel) {
    for (int32_t x = from; x < to; x++) row[x] = texel - alpha_of(texel);
}

/* A transparent texel takes the colour of a visible one beside it, or else above or below it, or else of the nearest
 * along its row. Returns whether the row or those around it show anything. */
static bool bleed_row(uint32_t *row, const uint32_t *above, const uint32_t *below, int32_t width) {
    int32_t x = 0;
    for (int32_t start; (start = next_visible(row, above, below, x, width)) < width;) {
        int32_t gap = x, middle = gap > 0 ? (gap + start + 1) / 2 : 0;
        for (x = start; x < width; x++) {
            if (alpha_of(row[x])) continue;
            uint32_t near = alpha_of(above[x]) > alpha_of(below[x]) ? above[x] : below[x];
            if (!alpha_of(near)) break;
            spread_color(row, x, x + 1, x > 0 && alpha_of(row[x - 1]) ? row[x - 1] : near);
        }
        if (gap > 0) spread_color(row, gap, middle, row[gap - 1]);
        spread_color(row, middle, start, row[start]);
    }
    if (x > 0) spread_color(row, x, width, row[x - 1]);
    return x > 0;
}

/* An engine that filters straight alpha mixes in the colour of transparent texels, so they must not be black. */
static void bleed(uint32_t *texels, int32_t width, int32_t height) {
    for (int32_t y = 0; y < height; y++) {
        uint32_t *row = texels + (size_t)y * width;
        const uint32_t *above = y > 0 ? row - width : row, *below = y + 1 < height ? row + width : row;
        if (!bleed_row(row, above, below, width) && y > 0) memcpy(row, above, (size_t)width * sizeof *row);
    }
}

reel_extent reel_drawn_extent(const reel_drawn *drawn, reel_box box) {
    reel_extent rect = drawn->rect;
    double texel_x = (rect.right - rect.left) / drawn->width, texel_y = (rect.bottom - rect.top) / drawn->height;
    return (reel_extent){rect.left + box.x0 * texel_x, rect.top + box.y0 * texel_y, rect.left + box.x1 * texel_x,
                         rect.top + box.y1 * texel_y};
}

/* Copies texels into the cutout with straight alpha. `from` has rows of `stride` texels. `lacking` is REEL_RING if it
 * has no ring, and otherwise 0. */
static bool fill_cutout(reel_cutout *cutout, const uint32_t *from, size_t stride, size_t lacking) {
    size_t across = cutout->width + 2 * REEL_RING, down = cutout->height + 2 * REEL_RING;
    uint32_t *texels = reel_allocate(NULL, across * down, sizeof *texels);
    if (!texels) return false;
    for (size_t y = lacking; y < down - lacking; y++) {
        unpremultiply_row(texels + y * across + lacking, from + (y - lacking) * stride,
                          (int32_t)(across - 2 * lacking));
    }
    bleed(texels, (int32_t)across, (int32_t)down);
    cutout->texels = (uint8_t *)texels;
    return true;
}

bool reel_cutout_make(reel_cutout *cutout, const reel_drawn *drawn) {
    reel_box box = reel_drawn_visible_box(drawn);
    if (reel_box_is_empty(box)) return true;
    *cutout = (reel_cutout){NULL, (uint32_t)reel_box_width(box), (uint32_t)reel_box_height(box),
                            reel_drawn_extent(drawn, box)};
    return fill_cutout(cutout, drawn->texels + (size_t)box.y0 * drawn->width + box.x0, (size_t)drawn->width, REEL_RING);
}

bool reel_cutout_with_ring(reel_cutout *cutout, const uint32_t *texels, int32_t width, int32_t height,
                           reel_extent rect) {
    *cutout = (reel_cutout){NULL, (uint32_t)width, (uint32_t)height, rect};
    return fill_cutout(cutout, texels, (size_t)width + 2 * REEL_RING, 0);
}

void reel_atlas_picture_clear(reel_atlas_picture *picture) {
    free(picture->image.texels);
    free(picture->underlay.texels);
    picture->image = picture->underlay = (reel_cutout){0};
    for (uint32_t i = 0; i < picture->tiles.count; i++) free(picture->tiles.items[i].texels);
    REEL_ARRAY_FREE(NULL, &picture->tiles);
}
