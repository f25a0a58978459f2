/* Addressing parts of a picture. */
#ifndef REEL_IMAGE_PIXELS_H
#define REEL_IMAGE_PIXELS_H

#include <string.h>

#include "reel/texture.h"

typedef struct reel_area {
    uint32_t x, y, width, height;
} reel_area;

static inline size_t reel_pixels_stride(const reel_pixels *pixels) {
    return pixels->stride ? pixels->stride : (size_t)pixels->width * 4;
}

static inline uint8_t *reel_pixel_at(const reel_pixels *pixels, uint32_t x, uint32_t y) {
    return pixels->data + y * reel_pixels_stride(pixels) + (size_t)x * 4;
}

/* A view of the same memory. */
static inline reel_pixels reel_pixels_crop(const reel_pixels *pixels, reel_area area) {
    return (reel_pixels){reel_pixel_at(pixels, area.x, area.y), area.width, area.height, reel_pixels_stride(pixels),
                         pixels->premultiplied};
}

/* Copies all of `from` to the top left of `to`, byte for byte. */
static inline void reel_pixels_copy(const reel_pixels *to, const reel_pixels *from) {
    for (uint32_t y = 0; y < from->height; y++) {
        memcpy(reel_pixel_at(to, 0, y), reel_pixel_at(from, 0, y), (size_t)from->width * 4);
    }
}

static inline void reel_pixels_fill(const reel_pixels *pixels, const uint8_t color[4]) {
    for (uint32_t x = 0; x < pixels->width; x++) memcpy(pixels->data + (size_t)x * 4, color, 4);
    for (uint32_t y = 1; y < pixels->height; y++) {
        memcpy(reel_pixel_at(pixels, 0, y), pixels->data, (size_t)pixels->width * 4);
    }
}

#endif
