/* Reducing a picture to a palette. The well-kept library for this, libimagequant, is under the GPL. */
#ifndef REEL_IMAGE_PALETTE_H
#define REEL_IMAGE_PALETTE_H

#include "image/pixels.h"

enum { REEL_PALETTE_SIZE = 255, REEL_PALETTE_SKIP = 255 };

/* `indices` has a byte for each pixel of `area`. Those that are REEL_PALETTE_SKIP stay so, and the others become
 * indices into `palette`. Gradients are dithered in a pattern that is fixed to the picture, so it does not crawl.
 * Returns false if memory ran out. */
bool reel_quantize(const reel_pixels *pixels, reel_area area, uint8_t *indices, uint8_t palette[REEL_PALETTE_SIZE][3]);

#endif
