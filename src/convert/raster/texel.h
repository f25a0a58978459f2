/* Arithmetic on Cairo's ARGB32: premultiplied, with alpha in the top byte. */
#ifndef REEL_CONVERT_TEXEL_H
#define REEL_CONVERT_TEXEL_H

#include <stdint.h>

static inline uint32_t reel_texel(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha) {
    return alpha << 24 | red << 16 | green << 8 | blue;
}

/* Multiplies all four channels by `factor` / 255, rounded, two at a time. */
static inline uint32_t reel_texel_scale(uint32_t texel, uint32_t factor) {
    uint32_t even = (texel & 0xff00ff) * factor + 0x800080, odd = (texel >> 8 & 0xff00ff) * factor + 0x800080;
    return ((even + (even >> 8 & 0xff00ff)) >> 8 & 0xff00ff) | ((odd + (odd >> 8 & 0xff00ff)) & 0xff00ff00);
}

static inline uint32_t reel_texel_from_straight(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha) {
    return reel_texel_scale(reel_texel(red, green, blue, 255), alpha);
}

static inline uint32_t reel_texel_over(uint32_t top, uint32_t bottom) {
    return top + reel_texel_scale(bottom, 255 - (top >> 24));
}

#endif
