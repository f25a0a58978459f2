/* The pieces of a PNG file, which APNG shares. */
#ifndef REEL_IMAGE_PNG_H
#define REEL_IMAGE_PNG_H

#include "base/buffer.h"
#include "reel/texture.h"

/* The signature, and the header of an 8-bit RGBA image. */
void reel_png_header(reel_buffer *out, uint32_t width, uint32_t height);
/* A chunk is whatever is appended between these two calls. */
size_t reel_png_begin_chunk(reel_buffer *out, const char *type);
void reel_png_end_chunk(reel_buffer *out, size_t start);
void reel_png_u32(reel_buffer *out, uint32_t value);
/* Appends the zlib stream of the rows. */
void reel_png_compress(const reel_pixels *pixels, const reel_jobs *jobs, reel_buffer *out);

#endif
