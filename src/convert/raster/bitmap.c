/* Decodes a SWF's bitmaps: palette, 15-bit and 32-bit ones, and JPEG, PNG and GIF files. It keeps what it can of
 * damaged ones. */
#include "convert/raster/bitmap.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "convert/raster/texel.h"
#include "image/codec.h"

enum { JPEG_START = 0xd8, JPEG_END = 0xd9, JPEG_SCAN = 0xda };

/* Finds the next JPEG segment, skipping start and end markers. SWFs put those where a JPEG may not have them: in front,
 * and between the tables and the picture. Stepping by each segment's length leaves the same bytes inside a segment
 * alone. The scan's segment runs to the end of the file. */
static bool next_jpeg_segment(reel_bytes *rest, reel_bytes *segment) {
    const uint8_t *at = rest->data;
    size_t left = rest->size;
    for (; left >= 4; at++, left--) {
        bool has_length = at[1] >= 0xc0 && at[1] != 0xff && (at[1] < 0xd0 || at[1] > JPEG_END);
        if (at[0] != 0xff || !has_length) continue;
        size_t size = 2 + (size_t)(at[2] << 8 | at[3]);
        if (at[1] == JPEG_SCAN || size > left) size = left;
        *segment = (reel_bytes){at, size};
        *rest = (reel_bytes){at + size, left - size};
        return true;
    }
    return false;
}

static void append_jpeg_segments(reel_buffer *jpeg, reel_bytes rest) {
    for (reel_bytes segment; next_jpeg_segment(&rest, &segment);) reel_buffer_append(jpeg, segment.data, segment.size);
}

static uint32_t big_endian(const uint8_t *bytes, int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; i++) value = value << 8 | bytes[i];
    return value;
}

static bool is_lossless(const swf_bitmap *source) {
    return source->format != SWF_BITMAP_JPEG_BODY && source->format != SWF_BITMAP_IMAGE;
}

void reel_bitmap_size(const swf_bitmap *source, uint32_t *width, uint32_t *height) {
    *width = source->width;
    *height = source->height;
    if (is_lossless(source)) return;
    *width = *height = 0;
    const uint8_t *bytes = source->data.data;
    reel_image_format format = reel_image_sniff(source->data);
    if (format == REEL_IMAGE_PNG && source->data.size >= 24) {
        *width = big_endian(bytes + 16, 4);
        *height = big_endian(bytes + 20, 4);
    } else if (format == REEL_IMAGE_GIF && source->data.size >= 10) {
        *width = bytes[6] | bytes[7] << 8;
        *height = bytes[8] | bytes[9] << 8;
    } else {
        for (reel_bytes rest = source->data, segment; next_jpeg_segment(&rest, &segment);) {
            bytes = segment.data;
            bool is_frame = bytes[1] <= 0xcf && bytes[1] != 0xc4 && bytes[1] != 0xc8 && bytes[1] != 0xcc;
            if (!is_frame || segment.size < 9) continue;
            *height = big_endian(bytes + 5, 2);
            *width = big_endian(bytes + 7, 2);
            return;
        }
    }
}

/* Returns how many bytes came out. zlib salvages the streams that libdeflate refuses: cut short, or too long. */
static size_t inflate_into(reel_bytes stream, uint8_t *out, size_t size) {
    struct libdeflate_decompressor *fast = libdeflate_alloc_decompressor();
    size_t made = 0;
    bool whole = fast && libdeflate_zlib_decompress(fast, stream.data, stream.size, out, size, &made) == 0;
    libdeflate_free_decompressor(fast);
    if (whole) return made;

    z_stream z = {
        .next_in = (Bytef *)stream.data, .avail_in = (uInt)stream.size, .next_out = out, .avail_out = (uInt)size};
    if (inflateInit(&z) != Z_OK) return 0;
    inflate(&z, Z_FINISH);
    made = z.total_out;
    inflateEnd(&z);
    memset(out + made, 0, size - made);
    return made;
}

/* The colour should be premultiplied already. Where a channel is above alpha, Flash clamps it. */
static uint32_t clamped_texel(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha) {
    return reel_texel(red < alpha ? red : alpha, green < alpha ? green : alpha, blue < alpha ? blue : alpha, alpha);
}

static uint32_t five_to_eight_bits(uint32_t value) {
    return (value & 31) << 3 | (value & 31) >> 2;
}

static void unpack_row(const swf_bitmap *source, const uint32_t *palette, const uint8_t *row, uint32_t *out) {
    if (source->format == SWF_BITMAP_PALETTE) {
        for (uint32_t x = 0; x < source->width; x++) out[x] = palette[row[x]];
    } else if (source->format == SWF_BITMAP_RGB15) {
        for (uint32_t x = 0; x < source->width; x++, row += 2) {
            uint32_t bits = big_endian(row, 2);
            out[x] = reel_texel(five_to_eight_bits(bits >> 10), five_to_eight_bits(bits >> 5), five_to_eight_bits(bits),
                                255);
        }
    } else {
        for (uint32_t x = 0; x < source->width; x++, row += 4) {
            out[x] = clamped_texel(row[1], row[2], row[3], source->has_alpha ? row[0] : 255);
        }
    }
}

static bool decode_lossless(const swf_bitmap *source, reel_bitmap *bitmap, reel_error *err) {
    size_t depth = source->format == SWF_BITMAP_PALETTE ? 1 : source->format == SWF_BITMAP_RGB15 ? 2 : 4;
    size_t stride = (source->width * depth + 3) & ~(size_t)3, entry = source->has_alpha ? 4 : 3;
    size_t entries = depth == 1 ? source->palette_count : 0, size = entries * entry + stride * source->height;
    uint8_t *bytes = reel_allocate(NULL, size, 1);
    if (!bytes) return reel_fail_memory(err, NULL);
    size_t made = inflate_into(source->data, bytes, size), last_padding = stride - source->width * depth;
    if (made + last_padding < size) reel_set_error(err, REEL_TRUNCATED, "its pixels are cut short");
    if (made <= entries * entry) {
        free(bytes);
        return reel_fail(err, REEL_BAD_FORMAT, "its pixels cannot be decompressed");
    }
    static const uint8_t unlisted[4] = {0};
    uint32_t palette[256];
    for (size_t i = 0; i < REEL_COUNT(palette); i++) {
        const uint8_t *color = i < entries ? bytes + i * entry : unlisted;
        palette[i] = clamped_texel(color[0], color[1], color[2], source->has_alpha ? color[3] : 255);
    }
    /* Four-byte pixels are converted in place. */
    uint32_t *texels = depth == 4 ? (void *)bytes : reel_allocate(NULL, (size_t)source->width * source->height, 4);
    for (size_t y = 0; texels && y < source->height; y++) {
        unpack_row(source, palette, bytes + entries * entry + y * stride, texels + y * source->width);
    }
    if (depth != 4) free(bytes);
    *bitmap = (reel_bitmap){texels, source->width, source->height};
    return texels || reel_fail_memory(err, NULL);
}

static bool decode_file(const swf_file *swf, const swf_bitmap *source, bool is_jpeg, reel_pixels *pixels,
                        reel_error *err) {
    uint32_t width, height;
    reel_bitmap_size(source, &width, &height);
    uint32_t max_side = width > height ? width : height;
    if (max_side == 0) return reel_fail(err, REEL_BAD_FORMAT, "it is not a JPEG, PNG or GIF picture");
    if (!is_jpeg) return reel_image_decode("its picture", source->data, max_side, pixels, err);

    reel_buffer jpeg = {0};
    reel_buffer_append(&jpeg, (const uint8_t[]){0xff, JPEG_START}, 2);
    if (source->format == SWF_BITMAP_JPEG_BODY) append_jpeg_segments(&jpeg, swf->jpeg_tables);
    append_jpeg_segments(&jpeg, source->data);
    bool ok = jpeg.failed
                  ? reel_fail_memory(err, NULL)
                  : reel_image_decode_with("its picture", (reel_bytes){jpeg.data, jpeg.size},
                                           &(reel_image_request){.max_side = max_side, .flaw = err}, pixels, err);
    reel_buffer_free(&jpeg);
    return ok;
}

static bool decode_image(const swf_file *swf, const swf_bitmap *source, reel_bitmap *bitmap, reel_error *err) {
    reel_image_format format = reel_image_sniff(source->data);
    bool is_jpeg = format != REEL_IMAGE_PNG && format != REEL_IMAGE_GIF;
    reel_pixels pixels = {0};
    if (!decode_file(swf, source, is_jpeg, &pixels, err)) return false;

    size_t count = (size_t)pixels.width * pixels.height;
    uint8_t *alpha = NULL;
    if (is_jpeg && source->alpha.size > 0) {
        alpha = reel_allocate(NULL, count, 1);
        if (!alpha) {
            free(pixels.data);
            return reel_fail_memory(err, NULL);
        }
        size_t made = inflate_into(source->alpha, alpha, count);
        memset(alpha + made, 255, count - made);
        if (made < count) reel_set_error(err, REEL_TRUNCATED, "its alpha is cut short");
    }
    uint32_t *texels = (void *)pixels.data;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *p = pixels.data + 4 * i;
        texels[i] =
            alpha ? clamped_texel(p[0], p[1], p[2], alpha[i]) : reel_texel_from_straight(p[0], p[1], p[2], p[3]);
    }
    free(alpha);
    *bitmap = (reel_bitmap){texels, pixels.width, pixels.height};
    return true;
}

bool reel_bitmap_decode(const swf_file *swf, const swf_bitmap *source, reel_bitmap *bitmap, reel_error *err) {
    reel_set_error(err, REEL_OK, "%s", "");
    return is_lossless(source) ? decode_lossless(source, bitmap, err) : decode_image(swf, source, bitmap, err);
}
