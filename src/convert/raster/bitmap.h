/* Decodes a SWF's bitmaps. */
#ifndef REEL_CONVERT_BITMAP_H
#define REEL_CONVERT_BITMAP_H

#include "swf/swf.h"

/* Cairo's ARGB32: premultiplied, with alpha in the top byte. The owner frees `texels`. */
typedef struct reel_bitmap {
    uint32_t *texels;
    uint32_t width, height;
} reel_bitmap;

/* Reads the size from the bitmap's header without decoding it; 0 by 0 if no header is found. */
void reel_bitmap_size(const swf_bitmap *source, uint32_t *width, uint32_t *height);

/* The caller must check the size against the limits first. A message in `err` gives only the cause, not the file. If
 * only part of the bitmap could be decoded, it returns true and `err` says why; after a full success the status is
 * REEL_OK. Any thread may call it. */
bool reel_bitmap_decode(const swf_file *swf, const swf_bitmap *source, reel_bitmap *bitmap, reel_error *err);

#endif
