/* Still images to pixels, through libspng, libjpeg, giflib and libwebp. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gif_lib.h>
#include <jpeglib.h>
#include <spng.h>

#include "image/codec.h"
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
    uint32_t max_side;
    reel_pixels pixels;
    reel_error *err;
} decoding;

static bool allocate_pixels(decoding *d, uint32_t width, uint32_t height) {
    if (!reel_check_image_size(d->name, width, height, d->max_side, d->err)) return false;
    d->pixels = (reel_pixels){calloc(height, (size_t)width * 4), width, height, (size_t)width * 4, false};
    return d->pixels.data || reel_fail_memory(d->err, d->name);
}

static bool damaged(decoding *d, const char *format, const char *cause) {
    return reel_fail(d->err, REEL_BAD_FORMAT, "%s: damaged %s: %s", d->name, format, cause ? cause : "unknown fault");
}

static bool decode_png(decoding *d) {
    spng_ctx *png = spng_ctx_new(0);
    if (!png) return reel_fail_memory(d->err, d->name);
    spng_set_chunk_limits(png, 16 << 20, 32 << 20);
    struct spng_ihdr header;
    int fault = spng_set_png_buffer(png, d->file.data, d->file.size);
    if (!fault) fault = spng_get_ihdr(png, &header);
    bool ok = !fault && allocate_pixels(d, header.width, header.height);
    if (ok) {
        fault =
            spng_decode_image(png, d->pixels.data, d->pixels.stride * header.height, SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    }
    spng_ctx_free(png);
    return fault ? damaged(d, "PNG", spng_strerror(fault)) : ok;
}

typedef struct jpeg_decoding {
    struct jpeg_decompress_struct info; /* First, so that libjpeg's pointer is ours. */
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    char cause[JMSG_LENGTH_MAX];
} jpeg_decoding;

static void leave_jpeg(j_common_ptr info) {
    jpeg_decoding *jpeg = (jpeg_decoding *)info;
    info->err->format_message(info, jpeg->cause);
    longjmp(jpeg->escape, 1);
}

static void ignore_jpeg_warning(j_common_ptr info) {
    (void)info;
}

/* Each scan of a progressive file walks the whole image, and a few bytes make a scan. */
static void limit_jpeg_scans(j_common_ptr info) {
    jpeg_decoding *jpeg = (jpeg_decoding *)info;
    if (jpeg->info.input_scan_number <= 100) return;
    snprintf(jpeg->cause, sizeof jpeg->cause, "over 100 scans");
    longjmp(jpeg->escape, 1);
}

/* Adobe's four-channel files store the inks inverted. */
static void inks_to_rgba(uint8_t *pixel, uint32_t count) {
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
    info->mem->max_memory_to_use = 256 << 20;
    jpeg_mem_src(info, d->file.data, d->file.size);
    jpeg_read_header(info, TRUE);
    if (!allocate_pixels(d, info->image_width, info->image_height)) return false;
    info->out_color_space = info->num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(info);
    while (info->output_scanline < info->output_height) {
        JSAMPROW row = d->pixels.data + info->output_scanline * d->pixels.stride;
        jpeg_read_scanlines(info, &row, 1);
        if (info->out_color_space == JCS_CMYK) inks_to_rgba(row, d->pixels.width);
    }
    return true;
}

static bool decode_jpeg(decoding *d) {
    jpeg_decoding jpeg = {.progress = {.progress_monitor = limit_jpeg_scans}};
    jpeg.info.err = jpeg_std_error(&jpeg.errors);
    jpeg.errors.error_exit = leave_jpeg;
    jpeg.errors.output_message = ignore_jpeg_warning;
    bool ok = read_jpeg(d, &jpeg);
    jpeg_destroy_decompress(&jpeg.info);
    return ok;
}

static int take_gif_bytes(GifFileType *gif, GifByteType *out, int wanted) {
    reel_bytes *left = gif->UserData;
    size_t count = (size_t)wanted < left->size ? (size_t)wanted : left->size;
    memcpy(out, left->data, count);
    *left = (reel_bytes){(const uint8_t *)left->data + count, left->size - count};
    return (int)count;
}

/* Reads up to the first image's pixels, noting its transparent index. */
static bool find_gif_image(GifFileType *gif, GraphicsControlBlock *control) {
    for (GifRecordType type; DGifGetRecordType(gif, &type) == GIF_OK && type != TERMINATE_RECORD_TYPE;) {
        if (type == IMAGE_DESC_RECORD_TYPE) return DGifGetImageDesc(gif) == GIF_OK;
        int code;
        GifByteType *block;
        if (DGifGetExtension(gif, &code, &block) != GIF_OK) return false;
        if (block && code == GRAPHICS_EXT_FUNC_CODE) DGifExtensionToGCB(block[0], block + 1, control);
        while (block) {
            if (DGifGetExtensionNext(gif, &block) != GIF_OK) return false;
        }
    }
    return false;
}

static bool read_gif(decoding *d, GifFileType *gif) {
    GraphicsControlBlock control = {.TransparentColor = NO_TRANSPARENT_COLOR};
    if (!find_gif_image(gif, &control)) return damaged(d, "GIF", gif->Error ? GifErrorString(gif->Error) : "no image");
    const GifImageDesc *image = &gif->Image;
    const ColorMapObject *palette = image->ColorMap ? image->ColorMap : gif->SColorMap;
    if (!palette || image->Width <= 0) return damaged(d, "GIF", "no palette or no pixels");
    int right = image->Left + image->Width, bottom = image->Top + image->Height;
    if (!allocate_pixels(d, (uint32_t)(right > gif->SWidth ? right : gif->SWidth),
                         (uint32_t)(bottom > gif->SHeight ? bottom : gif->SHeight))) {
        return false;
    }
    static const int first_rows[] = {0, 4, 2, 1}, steps[] = {8, 8, 4, 2};
    for (int pass = 0; pass < (image->Interlace ? 4 : 1); pass++) {
        for (int y = first_rows[pass]; y < image->Height; y += image->Interlace ? steps[pass] : 1) {
            uint8_t *row = d->pixels.data + (size_t)(image->Top + y) * d->pixels.stride + (size_t)image->Left * 4;
            if (DGifGetLine(gif, row, image->Width) != GIF_OK) return damaged(d, "GIF", GifErrorString(gif->Error));
            /* From the right, so that no index is overwritten before it is read. */
            for (int x = image->Width - 1; x >= 0; x--) {
                bool shown = row[x] != control.TransparentColor && row[x] < palette->ColorCount;
                GifColorType color = shown ? palette->Colors[row[x]] : (GifColorType){0};
                memcpy(row + x * 4, (uint8_t[]){color.Red, color.Green, color.Blue, shown ? 255 : 0}, 4);
            }
        }
    }
    return true;
}

static bool decode_gif(decoding *d) {
    int fault = 0;
    reel_bytes left = d->file;
    GifFileType *gif = DGifOpen(&left, take_gif_bytes, &fault);
    if (!gif) return damaged(d, "GIF", GifErrorString(fault));
    bool ok = read_gif(d, gif);
    DGifCloseFile(gif, &fault);
    return ok;
}

static bool decode_by_format(decoding *d) {
    switch (reel_image_sniff(d->file)) {
    case REEL_IMAGE_PNG: return decode_png(d);
    case REEL_IMAGE_JPEG: return decode_jpeg(d);
    case REEL_IMAGE_GIF: return decode_gif(d);
    case REEL_IMAGE_WEBP: return reel_webp_decode(d->name, d->file, d->max_side, &d->pixels, d->err);
    default: return reel_fail(d->err, REEL_BAD_FORMAT, "%s: not a PNG, JPEG, GIF or WebP image", d->name);
    }
}

bool reel_image_decode(const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels, reel_error *err) {
    decoding d = {.name = name, .file = file, .max_side = max_side, .err = err};
    if (!decode_by_format(&d)) {
        free(d.pixels.data);
        return false;
    }
    *pixels = d.pixels;
    return true;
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
