/* What a browser does beyond decoding: it turns a photograph upright, and takes a still from an animation. */
#include <stdlib.h>
#include <string.h>

#include <webp/mux.h>

#include "base/error.h"
#include "image/codec.h"

enum { EXIF_ORIENTATION_TAG = 0x112, EXIF_ENTRY_SIZE = 12, JPEG_APP1 = 0xe1, JPEG_SCAN = 0xda };
enum { HUGE_TEXELS = 4096 * 4096 };

/* Gives 0 past the end. */
static uint32_t read_number(reel_bytes bytes, uint64_t at, unsigned size, bool big_endian) {
    uint32_t value = 0;
    for (unsigned i = 0; i < size && at + size <= bytes.size; i++) {
        value = value << 8 | ((const uint8_t *)bytes.data)[at + (big_endian ? i : size - 1 - i)];
    }
    return value;
}

static uint32_t read_exif_orientation(reel_bytes tiff) {
    bool big_endian = read_number(tiff, 0, 1, true) == 'M';
    uint64_t table = read_number(tiff, 4, 4, big_endian);
    for (uint64_t i = 0, count = read_number(tiff, table, 2, big_endian); i < count; i++) {
        uint64_t entry = table + 2 + i * EXIF_ENTRY_SIZE;
        if (read_number(tiff, entry, 2, big_endian) != EXIF_ORIENTATION_TAG) continue;
        return read_number(tiff, entry + 8, 2, big_endian);
    }
    return 0;
}

/* Exif's code, from 1 to 8, or 0 if there is none. */
static uint32_t read_jpeg_orientation(reel_bytes file) {
    const uint8_t *bytes = file.data;
    for (size_t at = 2; at + 4 <= file.size && bytes[at] == 0xff && bytes[at + 1] != JPEG_SCAN;) {
        size_t end = at + 2 + read_number(file, at + 2, 2, true), tiff = at + 10;
        if (bytes[at + 1] == JPEG_APP1 && tiff <= end && end <= file.size && memcmp(bytes + at + 4, "Exif", 4) == 0) {
            return read_exif_orientation((reel_bytes){bytes + tiff, end - tiff});
        }
        at = end;
    }
    return 0;
}

static bool turn_upright(const char *name, uint32_t orientation, reel_pixels *pixels, reel_error *err) {
    static const struct {
        bool from_right, from_bottom;
    } sources[] = {[2] = {1, 0}, [3] = {1, 1}, [4] = {0, 1}, [6] = {0, 1}, [7] = {1, 1}, [8] = {1, 0}};
    if (orientation < 2 || orientation > 8) return true;
    reel_pixels stored = *pixels;
    bool transposed = orientation >= 5;
    uint32_t width = transposed ? stored.height : stored.width, height = transposed ? stored.width : stored.height;
    *pixels = (reel_pixels){calloc(height, (size_t)width * 4), width, height, (size_t)width * 4, false};
    for (size_t y = 0; pixels->data && y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            size_t column = transposed ? y : x, row = transposed ? x : y;
            if (sources[orientation].from_right) column = stored.width - 1 - column;
            if (sources[orientation].from_bottom) row = stored.height - 1 - row;
            memcpy(pixels->data + y * pixels->stride + x * 4, stored.data + row * stored.stride + column * 4, 4);
        }
    }
    free(stored.data);
    return pixels->data || reel_fail_memory(err, name);
}

/* A frame may be only the part of the canvas that is not transparent. */
static bool place_frame(const char *name, const WebPMux *mux, const WebPMuxFrameInfo *frame,
                        const reel_image_request *request, reel_pixels *pixels, reel_error *err) {
    int width = 0, height = 0;
    WebPMuxGetCanvasSize(mux, &width, &height);
    reel_pixels part;
    if (!reel_image_check_size(name, (uint32_t)width, (uint32_t)height, request, err) ||
        !reel_image_decode_with(name, (reel_bytes){frame->bitstream.bytes, frame->bitstream.size}, request, &part,
                                err)) {
        return false;
    }
    size_t left = (size_t)frame->x_offset, top = (size_t)frame->y_offset, stride = (size_t)width * 4;
    bool fits = left + part.width <= (size_t)width && top + part.height <= (size_t)height;
    *pixels =
        (reel_pixels){fits ? calloc((size_t)height, stride) : NULL, (uint32_t)width, (uint32_t)height, stride, false};
    for (size_t y = 0; pixels->data && y < part.height; y++) {
        memcpy(pixels->data + (top + y) * stride + left * 4, part.data + y * part.stride, (size_t)part.width * 4);
    }
    free(part.data);
    if (!fits) return reel_fail(err, REEL_BAD_FORMAT, "%s: damaged WebP: a frame lies outside the canvas", name);
    return pixels->data || reel_fail_memory(err, name);
}

static bool decode_first_webp_frame(const char *name, reel_bytes file, const reel_image_request *request,
                                    reel_pixels *pixels, reel_error *err) {
    WebPMux *mux = WebPMuxCreate(&(WebPData){file.data, file.size}, 0);
    WebPMuxFrameInfo frame = {0};
    bool animated = mux && WebPMuxGetFrame(mux, 1, &frame) == WEBP_MUX_OK && frame.id == WEBP_CHUNK_ANMF;
    bool decoded = animated ? place_frame(name, mux, &frame, request, pixels, err)
                            : reel_image_decode_with(name, file, request, pixels, err);
    WebPDataClear(&frame.bitstream);
    WebPMuxDelete(mux);
    return decoded;
}

/* Averages each square of four in place, weighing colour by alpha. An odd side's last pixel counts twice. */
static void halve(reel_pixels *pixels) {
    reel_pixels half = {pixels->data, (pixels->width + 1) / 2, (pixels->height + 1) / 2, 0, false};
    half.stride = (size_t)half.width * 4;
    for (size_t y = 0; y < half.height; y++) {
        const uint8_t *upper = pixels->data + 2 * y * pixels->stride;
        const uint8_t *lower = 2 * y + 1 < pixels->height ? upper + pixels->stride : upper;
        for (size_t x = 0; x < half.width; x++) {
            size_t left = 8 * x, right = 2 * x + 1 < pixels->width ? left + 4 : left;
            const uint8_t *a = upper + left, *b = upper + right, *c = lower + left, *d = lower + right;
            uint32_t alpha = a[3] + b[3] + c[3] + d[3];
            float share = alpha ? 1.0f / (float)alpha : 0;
            uint8_t mean[4] = {[3] = (uint8_t)((alpha + 2) / 4)};
            for (int i = 0; i < 3; i++) {
                mean[i] = (uint8_t)((float)(a[i] * a[3] + b[i] * b[3] + c[i] * c[3] + d[i] * d[3]) * share + 0.5f);
            }
            memcpy(half.data + y * half.stride + 4 * x, mean, sizeof mean);
        }
    }
    size_t size = half.height * half.stride;
    uint8_t *smaller = size > 0 ? realloc(half.data, size) : NULL;
    if (smaller) half.data = smaller;
    *pixels = half;
}

bool reel_image_decode_as_shown(const char *name, reel_bytes file, const reel_image_request *request,
                                reel_pixels *pixels, reel_error *err) {
    reel_image_format format = reel_image_sniff(file);
    if (!(format == REEL_IMAGE_WEBP ? decode_first_webp_frame : reel_image_decode_with)(name, file, request, pixels,
                                                                                        err)) {
        return false;
    }
    uint32_t orientation = format == REEL_IMAGE_JPEG ? read_jpeg_orientation(file) : 0;
    bool transposed = orientation >= 5;
    uint32_t width = transposed ? pixels->height : pixels->width, height = transposed ? pixels->width : pixels->height;
    if (request->least_width > 0 && (uint64_t)width * height > HUGE_TEXELS && width / 2 >= request->least_width &&
        height / 2 >= request->least_height) {
        halve(pixels);
    }
    return turn_upright(name, orientation, pixels, err);
}
