/* The PNG encoder. libdeflate is several times faster than zlib but compresses only whole streams, so a picture is cut
 * into bands that are compressed apart, on any thread, and spliced into one stream. */
#include "image/png.h"

#include <stdlib.h>
#include <string.h>

#include <libdeflate.h>
#include <zlib.h>

#include "base/jobs.h"
#include "image/codec.h"
#include "image/pixels.h"

enum { BAND_BYTES = 1 << 20, COMPRESSION_LEVEL = 4, FILTER_NONE = 0, FILTER_UP = 2, SEAM_BYTES = 5 };

typedef struct png_band {
    uint8_t *data; /* NULL if memory ran out. */
    size_t size, raw_size;
    uint32_t checksum;
} png_band;

typedef struct png_work {
    const reel_pixels *pixels;
    uint32_t band_rows, band_count;
    png_band *bands;
} png_work;

static void copy_straight_row(const reel_pixels *pixels, uint32_t y, uint8_t *out) {
    memcpy(out, reel_pixel_at(pixels, 0, y), (size_t)pixels->width * 4);
    reel_pixels_unpremultiply(&(reel_pixels){out, pixels->width, 1, 0, pixels->premultiplied});
}

/* `rows` each start with their filter byte. The first is left as it is, so that no band needs another. */
static void filter_up(uint8_t *rows, size_t row_size, uint32_t count) {
    for (uint32_t y = count; y-- > 1;) {
        uint8_t *restrict row = rows + y * row_size;
        const uint8_t *restrict above = row - row_size;
        for (size_t i = 1; i < row_size; i++) row[i] -= above[i];
        row[0] = FILTER_UP;
    }
}

/* Flat art packs best unfiltered, and gradients and photographs as differences: a few rows are tried both ways. */
static bool prefers_up(struct libdeflate_compressor *compressor, const uint8_t *rows, size_t row_size, uint32_t count,
                       uint8_t *scratch, size_t capacity) {
    enum { SAMPLE_ROWS = 5 };
    if (count < 4 * SAMPLE_ROWS) return false;
    size_t size = SAMPLE_ROWS * row_size;
    memcpy(scratch, rows + count / 2 * row_size, size);
    size_t plain = libdeflate_deflate_compress(compressor, scratch, size, scratch + size, capacity - size);
    filter_up(scratch, row_size, SAMPLE_ROWS);
    return libdeflate_deflate_compress(compressor, scratch, size, scratch + size, capacity - size) < plain;
}

/* Lets more follow a finished stream: its last block loses the "final" bit, and an empty stored block pads it to a
 * byte. Only inflating it, into `scratch`, tells where that block starts and ends. */
static bool reopen_stream(png_band *band, uint8_t *scratch) {
    z_stream stream = {.next_in = band->data, .avail_in = (uInt)band->size, .avail_out = (uInt)band->raw_size + 1};
    stream.next_out = scratch;
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) return false;
    enum { IN_LAST_BLOCK = 64, AT_BLOCK_END = 128, SPARE_BITS = 63 };
    size_t block_start = 0, bits = 0;
    int result;
    do {
        result = inflate(&stream, Z_BLOCK);
        if (!(stream.data_type & AT_BLOCK_END)) continue;
        block_start = bits;
        bits = (size_t)stream.total_in * 8 - (size_t)(stream.data_type & SPARE_BITS);
    } while (result == Z_OK && (~stream.data_type & (IN_LAST_BLOCK | AT_BLOCK_END)));
    inflateEnd(&stream);
    if (result != Z_OK) return false;
    band->data[block_start / 8] &= (uint8_t) ~(1u << block_start % 8);
    band->data[band->size] = 0;
    band->data[bits / 8] &= (uint8_t)((1u << bits % 8) - 1);
    band->size = (bits + 3 + 7) / 8;
    memcpy(band->data + band->size, (uint8_t[]){0, 0, 0xff, 0xff}, 4);
    band->size += 4;
    return true;
}

static void compress_band(void *context, uint32_t index) {
    const png_work *work = context;
    uint32_t top = index * work->band_rows, left = work->pixels->height - top;
    uint32_t count = left < work->band_rows ? left : work->band_rows;
    size_t row_size = (size_t)work->pixels->width * 4 + 1;
    png_band band = {.raw_size = count * row_size};
    size_t capacity = libdeflate_deflate_compress_bound(NULL, band.raw_size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    uint8_t *rows = malloc(band.raw_size + 1);
    band.data = malloc(capacity + SEAM_BYTES);
    bool ok = compressor && rows && band.data;
    if (ok) {
        for (uint32_t y = 0; y < count; y++) {
            rows[y * row_size] = FILTER_NONE;
            copy_straight_row(work->pixels, top + y, rows + y * row_size + 1);
        }
        if (prefers_up(compressor, rows, row_size, count, band.data, capacity)) filter_up(rows, row_size, count);
        band.checksum = libdeflate_adler32(1, rows, band.raw_size);
        band.size = libdeflate_deflate_compress(compressor, rows, band.raw_size, band.data, capacity);
        ok = index + 1 == work->band_count || reopen_stream(&band, rows);
    }
    libdeflate_free_compressor(compressor);
    free(rows);
    if (ok) {
        work->bands[index] = band;
    } else {
        free(band.data);
    }
}

void reel_png_compress(const reel_pixels *pixels, const reel_jobs *jobs, reel_buffer *out) {
    png_work work = {.pixels = pixels, .band_rows = BAND_BYTES / 4 / pixels->width + 1};
    work.band_count = (pixels->height + work.band_rows - 1) / work.band_rows;
    work.bands = calloc(work.band_count, sizeof *work.bands);
    if (!work.bands) {
        out->failed = true;
        return;
    }
    reel_jobs_run(jobs, compress_band, &work, work.band_count);
    reel_buffer_text(out, "\x78\x5e");
    uLong checksum = 1;
    for (uint32_t i = 0; i < work.band_count; i++) {
        const png_band *band = &work.bands[i];
        out->failed |= !band->data;
        reel_buffer_append(out, band->data, band->size);
        checksum = adler32_combine(checksum, band->checksum, (z_off_t)band->raw_size);
        free(band->data);
    }
    reel_png_u32(out, (uint32_t)checksum);
    free(work.bands);
}

static void store_u32(void *to, uint32_t value) {
    memcpy(to, (uint8_t[]){(uint8_t)(value >> 24), (uint8_t)(value >> 16), (uint8_t)(value >> 8), (uint8_t)value}, 4);
}

void reel_png_u32(reel_buffer *out, uint32_t value) {
    char *end = reel_buffer_extend(out, 4);
    if (end) store_u32(end, value);
}

size_t reel_png_begin_chunk(reel_buffer *out, const char *type) {
    size_t start = out->size;
    reel_png_u32(out, 0);
    reel_buffer_append(out, type, 4);
    return start;
}

void reel_png_end_chunk(reel_buffer *out, size_t start) {
    if (out->failed) return;
    store_u32(out->data + start, (uint32_t)(out->size - start - 8));
    reel_png_u32(out, libdeflate_crc32(0, out->data + start + 4, out->size - start - 4));
}

void reel_png_header(reel_buffer *out, uint32_t width, uint32_t height) {
    reel_buffer_text(out, "\x89PNG\r\n\x1a\n");
    size_t chunk = reel_png_begin_chunk(out, "IHDR");
    reel_png_u32(out, width);
    reel_png_u32(out, height);
    reel_buffer_append(out, (uint8_t[]){8, 6, 0, 0, 0}, 5);
    reel_png_end_chunk(out, chunk);
}

bool reel_png_encode(const reel_pixels *pixels, const reel_jobs *jobs, reel_buffer *out) {
    reel_png_header(out, pixels->width, pixels->height);
    size_t chunk = reel_png_begin_chunk(out, "IDAT");
    reel_png_compress(pixels, jobs, out);
    reel_png_end_chunk(out, chunk);
    reel_png_end_chunk(out, reel_png_begin_chunk(out, "IEND"));
    return !out->failed;
}
