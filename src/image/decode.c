/* Still images to pixels, through libpng, libjpeg, libwebp and gif_decode.c. */
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>
#include <png.h>

#include <jerror.h> /* After jpeglib.h, whose version decides its numbers. */

#include "image/codec.h"
#include "image/gif_decode.h"
#include "image/size.h"
#include "image/webp_decode.h"

static bool has_bytes(reel_bytes file, size_t offset, const char *bytes) {
    size_t length = strlen(bytes);
    return file.size >= offset + length && memcmp((const char *)file.data + offset, bytes, length) == 0;
}

reel_image_format reel_image_sniff(reel_bytes file) {
    if (has_bytes(file, 0, "\x89PNG\r\n\x1a\n")) return REEL_IMAGE_PNG;
    if (has_bytes(file, 0, "\xff\xd8")) return REEL_IMAGE_JPEG;
    if (has_bytes(file, 0, "GIF87a") || has_bytes(file, 0, "GIF89a")) return REEL_IMAGE_GIF;
    if (has_bytes(file, 0, "RIFF") && has_bytes(file, 8, "WEBP")) return REEL_IMAGE_WEBP;
    return REEL_IMAGE_UNKNOWN;
}

/* One image being decoded. On failure reel_image_decode() frees the pixels. */
typedef struct decoding {
    const char *name;
    reel_bytes file;
    const reel_image_request *request;
    reel_pixels pixels;
    reel_error *err;
} decoding;

bool reel_image_check_size(const char *name, uint32_t width, uint32_t height, const reel_image_request *request,
                           reel_error *err) {
    if (!reel_check_image_size(name, width, height, request->max_side, err)) return false;
    if (!request->max_texels || (uint64_t)width * height <= request->max_texels) return true;
    return reel_fail(err, REEL_OVER_LIMIT, "%s: the image is %ux%u, over the limit of %llu pixels; scale it down", name,
                     (unsigned)width, (unsigned)height, (unsigned long long)request->max_texels);
}

static bool allocate_pixels(decoding *d, uint32_t width, uint32_t height) {
    if (!reel_image_check_size(d->name, width, height, d->request, d->err)) return false;
    d->pixels = (reel_pixels){calloc(height, (size_t)width * 4), width, height, (size_t)width * 4, false};
    return d->pixels.data || reel_fail_memory(d->err, d->name);
}

static bool damaged(decoding *d, const char *format, const char *cause) {
    return reel_fail(d->err, REEL_BAD_FORMAT, "%s: damaged %s: %s", d->name, format, cause ? cause : "unknown fault");
}

typedef struct png_decoding {
    decoding *image;
    size_t used;
    jmp_buf escape;
} png_decoding;

static void abort_png(png_structp png, const char *cause) {
    png_decoding *state = png_get_error_ptr(png);
    damaged(state->image, "PNG", cause);
    if (strstr(cause, " memory")) reel_fail_memory(state->image->err, state->image->name);
    longjmp(state->escape, 1);
}

static void ignore_png_warning(png_structp png, const char *cause) {
    (void)png, (void)cause;
}

static void take_png_bytes(png_structp png, png_bytep out, size_t count) {
    png_decoding *state = png_get_io_ptr(png);
    reel_bytes file = state->image->file;
    if (count > file.size - state->used) png_error(png, "it is cut short");
    memcpy(out, (const uint8_t *)file.data + state->used, count);
    state->used += count;
}

static bool read_png(png_decoding *state, png_structp png, png_infop info) {
    if (setjmp(state->escape)) return false;
    png_set_read_fn(png, state, take_png_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);         /* max_side is the limit. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* Text and profiles stay compressed. */
    png_read_info(png, info);
    if (!allocate_pixels(state->image, png_get_image_width(png, info), png_get_image_height(png, info))) return false;
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    const reel_pixels *pixels = &state->image->pixels;
    for (int passes = png_set_interlace_handling(png); passes > 0; passes--) {
        for (uint32_t y = 0; y < pixels->height; y++) png_read_row(png, pixels->data + y * pixels->stride, NULL);
    }
    return true;
}

static bool decode_png(decoding *d) {
    png_decoding state = {.image = d};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &state, abort_png, ignore_png_warning);
    png_infop info = png_create_info_struct(png);
    bool ok = info ? read_png(&state, png, info) : reel_fail_memory(d->err, d->name);
    png_destroy_read_struct(&png, &info, NULL);
    return ok;
}

typedef struct jpeg_decoding {
    struct jpeg_decompress_struct info; /* First, so that libjpeg's pointer is ours. */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    char cause[JMSG_LENGTH_MAX];
    bool ended_early; /* It has no end marker. */
    const char *flaw;
} jpeg_decoding;

static void abort_jpeg(j_common_ptr info) {
    jpeg_decoding *jpeg = (jpeg_decoding *)info;
    info->err->format_message(info, jpeg->cause);
    longjmp(jpeg->escape, 1);
}

/* libjpeg carries on after these, and makes up the rest of the picture. */
static void note_jpeg_warning(j_common_ptr info, int level) {
    jpeg_decoding *jpeg = (jpeg_decoding *)info;
    int code = info->err->msg_code;
    if (level >= 0 || jpeg->flaw) return;
    jpeg->ended_early |= code == JWRN_JPEG_EOF;
    if (code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC || code == JWRN_HUFF_BAD_CODE) {
        jpeg->flaw = jpeg->ended_early ? "it is cut short" : "part of its data is missing or corrupt";
    }
}

/* Whether a progressive file lacks its last scans. If it is cut between two, libjpeg warns only of the missing end. */
static bool lacks_scans(const struct jpeg_decompress_struct *info) {
    for (int i = 0; info->progressive_mode && i < info->num_components * DCTSIZE2; i++) {
        if (info->coef_bits[i / DCTSIZE2][i % DCTSIZE2] != 0) return true;
    }
    return false;
}

/* A file of several scans is held whole, at 128 bytes for each block of 8 by 8. A whole file has at least a bit for
 * each block, so a few bytes cannot ask for much. */
static bool check_jpeg_memory(decoding *d, struct jpeg_decompress_struct *info) {
    const uint64_t free_bytes = 64 << 20, most_bytes = 1 << 30;
    uint64_t blocks = 0;
    for (int i = 0; i < info->num_components; i++) {
        blocks += (uint64_t)info->comp_info[i].width_in_blocks * info->comp_info[i].height_in_blocks;
    }
    if (blocks * sizeof(JBLOCK) <= free_bytes || !jpeg_has_multiple_scans(info)) return true;
    if (blocks / 8 > d->file.size) return damaged(d, "JPEG", "it is cut short");
    return blocks * sizeof(JBLOCK) <= most_bytes ||
           reel_fail(
               d->err, REEL_OVER_LIMIT,
               "%s: a progressive JPEG of %ux%u is over the limit of 1 GiB for decoding; save it as a baseline one",
               d->name, info->image_width, info->image_height);
}

/* Each scan of a progressive file walks the whole image, and a few bytes make a scan. */
static void limit_jpeg_scans(j_common_ptr info) {
    jpeg_decoding *jpeg = (jpeg_decoding *)info;
    if (jpeg->info.input_scan_number <= 100) return;
    snprintf(jpeg->cause, sizeof jpeg->cause, "over 100 scans");
    longjmp(jpeg->escape, 1);
}

/* Adobe's four-channel files store the inks inverted. */
static void cmyk_to_rgba(uint8_t *pixel, uint32_t count) {
    for (; count > 0; count--, pixel += 4) {
        for (int i = 0; i < 3; i++) pixel[i] = (uint8_t)((pixel[i] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static bool read_jpeg(decoding *d, jpeg_decoding *jpeg) {
    struct jpeg_decompress_struct *info = &jpeg->info;
    if (setjmp(jpeg->escape)) return damaged(d, "JPEG", jpeg->cause);
    jpeg_create_decompress(info);
    info->progress = &jpeg->progress;
    jpeg_mem_src(info, d->file.data, d->file.size);
    jpeg_read_header(info, TRUE);
    if (!allocate_pixels(d, info->image_width, info->image_height) || !check_jpeg_memory(d, info)) return false;
    info->out_color_space = info->num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(info);
    while (info->output_scanline < info->output_height) {
        JSAMPROW row = d->pixels.data + info->output_scanline * d->pixels.stride;
        jpeg_read_scanlines(info, &row, 1);
        if (info->out_color_space == JCS_CMYK) cmyk_to_rgba(row, d->pixels.width);
    }
    if (!jpeg->flaw && jpeg->ended_early && lacks_scans(info)) jpeg->flaw = "it is cut short";
    if (!jpeg->flaw) return true;
    reel_error *flaw = d->request->flaw;
    reel_set_error(flaw ? flaw : d->err, jpeg->ended_early ? REEL_TRUNCATED : REEL_BAD_FORMAT, "%s: damaged JPEG: %s",
                   d->name, jpeg->flaw);
    return flaw != NULL;
}

static bool decode_jpeg(decoding *d) {
    jpeg_decoding jpeg = {.progress = {.progress_monitor = limit_jpeg_scans}};
    jpeg.info.err = jpeg_std_error(&jpeg.errors);
    jpeg.errors.error_exit = abort_jpeg;
    jpeg.errors.emit_message = note_jpeg_warning;
    bool ok = read_jpeg(d, &jpeg);
    jpeg_destroy_decompress(&jpeg.info);
    return ok;
}

static bool decode_gif(decoding *d) {
    /* A frame may be larger than the header says, so the limit on texels becomes one on the sides. */
    uint32_t max_side = reel_limits_resolve(&(reel_limits){.max_image_side = d->request->max_side}).max_image_side;
    if (d->request->max_texels) max_side = (uint32_t)fmin(max_side, sqrt((double)d->request->max_texels));
    return reel_gif_decode(d->name, d->file, max_side, &d->pixels, d->err);
}

static bool decode_webp(decoding *d) {
    int width, height;
    bool fits = !WebPGetInfo(d->file.data, d->file.size, &width, &height) ||
                reel_image_check_size(d->name, (uint32_t)width, (uint32_t)height, d->request, d->err);
    return fits && reel_webp_decode(d->name, d->file, d->request->max_side, &d->pixels, d->err);
}

static bool decode_by_format(decoding *d) {
    switch (reel_image_sniff(d->file)) {
    case REEL_IMAGE_PNG: return decode_png(d);
    case REEL_IMAGE_JPEG: return decode_jpeg(d);
    case REEL_IMAGE_GIF: return decode_gif(d);
    case REEL_IMAGE_WEBP: return decode_webp(d);
    default: return reel_fail(d->err, REEL_BAD_FORMAT, "%s: not a PNG, JPEG, GIF or WebP image", d->name);
    }
}

bool reel_image_decode_with(const char *name, reel_bytes file, const reel_image_request *request, reel_pixels *pixels,
                            reel_error *err) {
    decoding d = {.name = name, .file = file, .request = request, .err = err};
    if (!decode_by_format(&d)) {
        free(d.pixels.data);
        return false;
    }
    *pixels = d.pixels;
    return true;
}

bool reel_image_decode(const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels, reel_error *err) {
    return reel_image_decode_with(name, file, &(reel_image_request){.max_side = max_side}, pixels, err);
}

static bool decode_hook(void *user, const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels,
                        reel_error *err) {
    (void)user;
    return reel_image_decode(name, file, max_side, pixels, err);
}

static void release_hook(void *user, reel_pixels *pixels) {
    (void)user;
    free(pixels->data);
}

reel_decoder reel_image_any_decoder(void) {
    return (reel_decoder){decode_hook, release_hook, NULL};
}
