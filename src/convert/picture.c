#include "convert/picture.h"

#include <stdlib.h>
#include <string.h>

static bool is_clear(const uint32_t *texels, int32_t count) {
    uint32_t all = 0;
    for (int32_t i = 0; i < count; i++) all |= texels[i];
    return all >> 24 == 0;
}

static reel_box visible_box(const uint32_t *drawn, int32_t width, int32_t height) {
    reel_box box = {width, 0, 0, height};
    while (box.y0 < box.y1 && is_clear(drawn + (size_t)box.y0 * width, width)) box.y0++;
    while (box.y0 < box.y1 && is_clear(drawn + (size_t)(box.y1 - 1) * width, width)) box.y1--;
    for (int32_t y = box.y0; y < box.y1; y++) {
        const uint32_t *row = drawn + (size_t)y * width;
        int32_t left = 0, right = width;
        while (left < box.x0 && row[left] >> 24 == 0) left++;
        while (right > box.x1 && row[right - 1] >> 24 == 0) right--;
        box.x0 = left;
        box.x1 = right;
    }
    return box;
}

static uint8_t straight(uint32_t channel, float factor) {
    return (uint8_t)reel_least((int32_t)((float)(channel & 255) * factor + 0.5f), 255);
}

static void straighten_row(uint8_t *restrict out, const uint32_t *restrict drawn, uint32_t count) {
    for (size_t x = 0; x < count; x++) {
        uint32_t texel = drawn[x];
        int32_t alpha = (int32_t)(texel >> 24);
        float factor = 255.0f / (float)reel_most(alpha, 1);
        out[4 * x] = straight(texel >> 16, factor);
        out[4 * x + 1] = straight(texel >> 8, factor);
        out[4 * x + 2] = straight(texel, factor);
        out[4 * x + 3] = (uint8_t)alpha;
    }
}

static void take_color(uint8_t *to, const uint8_t *from) {
    uint8_t color[4] = {from[0], from[1], from[2], 0};
    memcpy(to, color, sizeof color);
}

/* A transparent texel takes the colour of a visible one beside it, or else above or below it, or else of the nearest
 * along its row. Returns whether the row or those around it show anything. */
static bool bleed_row(uint8_t *row, const uint8_t *above, const uint8_t *below, int32_t width) {
    const uint8_t *last = NULL;
    int32_t waiting = 0;
    for (int32_t x = 0; x < width; x++) {
        uint8_t *texel = row + 4 * (size_t)x;
        const uint8_t *up = above + 4 * (size_t)x, *down = below + 4 * (size_t)x;
        if (!(texel[3] | up[3] | down[3])) continue;
        if (!texel[3]) take_color(texel, x > 0 && texel[-1] ? texel - 4 : up[3] > down[3] ? up : down);
        for (int32_t middle = last ? (waiting + x + 1) / 2 : 0; waiting < x; waiting++) {
            take_color(row + 4 * (size_t)waiting, waiting < middle ? last : texel);
        }
        last = texel;
        waiting = x + 1;
    }
    for (; last && waiting < width; waiting++) take_color(row + 4 * (size_t)waiting, last);
    return last != NULL;
}

/* An engine that filters straight alpha mixes in the colour of transparent texels, so they must not be black. */
static void bleed(reel_cutout *cutout) {
    size_t stride = reel_cutout_stride(cutout);
    int32_t width = (int32_t)cutout->width + 2 * REEL_RING, height = (int32_t)cutout->height + 2 * REEL_RING;
    for (int32_t y = 0; y < height; y++) {
        uint8_t *row = cutout->texels + y * stride;
        const uint8_t *above = y > 0 ? row - stride : row, *below = y + 1 < height ? row + stride : row;
        if (!bleed_row(row, above, below, width) && y > 0) memcpy(row, above, stride);
    }
}

bool reel_cutout_make(reel_cutout *cutout, const uint32_t *drawn, uint32_t width, uint32_t height, reel_extent rect) {
    reel_box box = visible_box(drawn, (int32_t)width, (int32_t)height);
    if (reel_box_is_empty(box)) return true;
    cutout->width = (uint32_t)reel_box_width(box);
    cutout->height = (uint32_t)reel_box_height(box);
    double texel_x = (rect.right - rect.left) / width, texel_y = (rect.bottom - rect.top) / height;
    cutout->rect = (reel_extent){rect.left + box.x0 * texel_x, rect.top + box.y0 * texel_y,
                                 rect.left + box.x1 * texel_x, rect.top + box.y1 * texel_y};
    size_t stride = reel_cutout_stride(cutout);
    cutout->texels = reel_allocate(NULL, cutout->height + 2 * REEL_RING, stride);
    if (!cutout->texels) return false;
    for (size_t y = 0; y < cutout->height; y++) {
        straighten_row(cutout->texels + (y + REEL_RING) * stride + 4 * REEL_RING, drawn + (y + box.y0) * width + box.x0,
                       cutout->width);
    }
    bleed(cutout);
    return true;
}

void reel_picture_clear(reel_picture *picture) {
    free(picture->image.texels);
    free(picture->underlay.texels);
    picture->image = picture->underlay = (reel_cutout){0};
}
