/* Animated GIF. Each frame has its own palette and holds only the pixels that changed, so a still background keeps
 * its colours and costs nothing. */
#include <stdlib.h>

#include <gif_lib.h>

#include "image/palette.h"
#include "image/sequence.h"

static bool is_shown(const uint8_t *pixel) {
    return pixel[3] >= 128;
}

/* A GIF can only turn a pixel transparent by clearing the frame that drew it. */
static bool must_clear(const reel_pixels *frame, const reel_pixels *next) {
    for (uint32_t y = 0; y < frame->height; y++) {
        const uint8_t *now = reel_pixel_at(frame, 0, y), *then = reel_pixel_at(next, 0, y);
        for (uint32_t x = 0; x < frame->width; x++) {
            if (is_shown(now + x * 4) && !is_shown(then + x * 4)) return true;
        }
    }
    return false;
}

static int collect(GifFileType *gif, const GifByteType *bytes, int count) {
    reel_buffer *out = gif->UserData;
    reel_buffer_append(out, bytes, (size_t)count);
    return out->failed ? 0 : count;
}

/* Leaves one image block in `out`. giflib only writes whole files, so the header and the trailer are cut off. */
static bool compress_block(reel_area area, uint8_t *indices, uint8_t palette[REEL_PALETTE_SIZE][3], reel_buffer *out) {
    GifColorType colors[256] = {{0}};
    for (int i = 0; i < REEL_PALETTE_SIZE; i++) colors[i] = (GifColorType){palette[i][0], palette[i][1], palette[i][2]};
    ColorMapObject map = {.ColorCount = 256, .BitsPerPixel = 8, .Colors = colors};
    int fault, width = (int)area.width, height = (int)area.height;
    GifFileType *gif = EGifOpen(out, collect, &fault);
    if (!gif) return false;
    bool ok = EGifPutScreenDesc(gif, width, height, 8, 0, NULL) == GIF_OK;
    out->size = 0;
    ok = ok && EGifPutImageDesc(gif, (int)area.x, (int)area.y, width, height, false, &map) == GIF_OK;
    for (size_t y = 0; ok && y < area.height; y++) ok = EGifPutLine(gif, indices + y * area.width, width) == GIF_OK;
    size_t block_size = out->size;
    EGifCloseFile(gif, &fault);
    out->size = block_size;
    return ok;
}

static void encode(const reel_pixels *previous, const reel_pixels *frame, const reel_pixels *next,
                   reel_encoded_frame *encoded) {
    if (previous && must_clear(previous, frame)) previous = NULL;
    encoded->clears = next && must_clear(frame, next);
    reel_area area = encoded->area = reel_changed_area(encoded->clears ? NULL : previous, frame);
    uint8_t *indices = malloc((size_t)area.width * area.height), *index = indices, palette[REEL_PALETTE_SIZE][3];
    for (uint32_t y = area.y; indices && y < area.y + area.height; y++) {
        for (uint32_t x = area.x; x < area.x + area.width; x++) {
            const uint8_t *pixel = reel_pixel_at(frame, x, y);
            bool same = previous && memcmp(pixel, reel_pixel_at(previous, x, y), 4) == 0;
            *index++ = same || !is_shown(pixel) ? REEL_PALETTE_SKIP : 0;
        }
    }
    if (!indices || !reel_quantize(frame, area, indices, palette) ||
        !compress_block(area, indices, palette, &encoded->data)) {
        encoded->data.failed = true;
    }
    free(indices);
}

static void write_u16(reel_buffer *out, uint32_t value) {
    reel_buffer_append(out, (uint8_t[]){(uint8_t)value, (uint8_t)(value >> 8)}, 2);
}

static void assemble(const reel_encoded_frame *frames, uint32_t count, uint32_t width, uint32_t height,
                     reel_buffer *out) {
    static const char no_global_palette[] = {0x70, 0, 0}, loop_for_ever[] = "\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0";
    reel_buffer_text(out, GIF89_STAMP);
    write_u16(out, width);
    write_u16(out, height);
    reel_buffer_append(out, no_global_palette, sizeof no_global_palette);
    reel_buffer_append(out, loop_for_ever, sizeof loop_for_ever);
    for (uint32_t i = 0; i < count; i++) {
        GraphicsControlBlock control = {.DisposalMode = frames[i].clears ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT,
                                        .DelayTime = (int)reel_frame_ticks(&frames[i], 10),
                                        .TransparentColor = REEL_PALETTE_SKIP};
        GifByteType extension[8] = {'!', GRAPHICS_EXT_FUNC_CODE, 4};
        EGifGCBToExtension(&control, extension + 3);
        reel_buffer_append(out, extension, sizeof extension);
        reel_buffer_append(out, frames[i].data.data, frames[i].data.size);
    }
    reel_buffer_text(out, ";");
}

const reel_sequence_format reel_gif_format = {UINT16_MAX, encode, assemble};
