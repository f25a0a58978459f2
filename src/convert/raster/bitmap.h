/* Decodes a SWF's bitmaps. */
#ifndef REEL_CONVERT_BITMAP_H
#define REEL_CONVERT_BITMAP_H

#include "swf/swf.h"

/* Cairo's ARGB32: premultiplied, with alpha in the top byte. The owner frees `texels`. */
typedef struct reel_bitmap {
    uint32_t *texels;
    uint32_t width, height;
} reel_bitmap;

/* What its header declares, without decoding it; 0 by 0 if there is no such header. */
void reel_bitmap_size(const swf_bitmap *source, uint32_t *width, uint32_t *height);

/* Check the size against the limits first. The message gives only the cause. Any thread may call it. If only a part
 * could be decoded it succeeds, and `err` says why; otherwise the status is then REEL_OK. */
bool reel_bitmap_decode(const swf_file *swf, const swf_bitmap *source, reel_bitmap *bitmap, reel_error *err);

#endif
