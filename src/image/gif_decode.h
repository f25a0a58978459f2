/* The first frame of a GIF, for reel_image_decode(). */
#ifndef REEL_IMAGE_GIF_DECODE_H
#define REEL_IMAGE_GIF_DECODE_H

#include "reel/texture.h"

/* `file` starts with a GIF's signature. The caller frees `pixels->data`, after a failure too. */
bool reel_gif_decode(const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels, reel_error *err);

#endif
