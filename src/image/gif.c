/* Animated GIF. Each frame has its own palette and holds only the pixels that changed, so a still background keeps
 * its colours and costs nothing. */
#include <stdlib.h>
#include <string.h>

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

enum { CLEAR_CODE = 256, END_CODE, FIRST_RUN_CODE, LAST_CODE = 4095, TABLE_BITS = 14 };

static void write_u16(reel_buffer *out, uint32_t value) {
    reel_buffer_append(out, (uint8_t[]){(uint8_t)value, (uint8_t)(value >> 8)}, 2);
}

/* LZW gives a code to each run of indices that it meets: a run that has one already, and one index more. */
typedef struct lzw_writer {
    reel_buffer *out;
    uint32_t next_code, width, bits, bit_count;
    uint8_t block[256];             /* Its length, and then its bytes. */
    uint32_t runs[1 << TABLE_BITS]; /* A hash table. An entry packs a run's prefix code, last index and own code. */
} lzw_writer;

static void end_block(lzw_writer *lzw) {
    reel_buffer_append(lzw->out, lzw->block, 1u + lzw->block[0]);
    lzw->block[0] = 0;
}

static void write_bits(lzw_writer *lzw, uint32_t value, uint32_t count) {
    lzw->bits |= value << lzw->bit_count;
    for (lzw->bit_count += count; lzw->bit_count >= 8; lzw->bit_count -= 8, lzw->bits >>= 8) {
        if (lzw->block[0] == 255) end_block(lzw);
        lzw->block[++lzw->block[0]] = (uint8_t)lzw->bits;
    }
}

static void write_code(lzw_writer *lzw, uint32_t code) {
    write_bits(lzw, code, lzw->width);
    if (lzw->next_code >= 1u << lzw->width) lzw->width++;
    if (code != CLEAR_CODE) return;
    lzw->next_code = FIRST_RUN_CODE, lzw->width = 9;
    memset(lzw->runs, 0, sizeof lzw->runs);
}

static void compress(const uint8_t *indices, size_t count, reel_buffer *out) {
    lzw_writer lzw = {.out = out, .width = 9};
    reel_buffer_text(out, "\x08"); /* The bits of an index. */
    write_code(&lzw, CLEAR_CODE);
    uint32_t code = indices[0];
    for (size_t i = 1; i < count; i++) {
        uint32_t run = code << 8 | indices[i], slot = run * 0x9e3779b1u >> (32 - TABLE_BITS);
        while (lzw.runs[slot] && lzw.runs[slot] >> 12 != run) slot = (slot + 1) % (1 << TABLE_BITS);
        if (lzw.runs[slot]) {
            code = lzw.runs[slot] & LAST_CODE;
            continue;
        }
        write_code(&lzw, code);
        code = indices[i];
        if (lzw.next_code < LAST_CODE) {
            lzw.runs[slot] = run << 12 | lzw.next_code++;
        } else {
            write_code(&lzw, CLEAR_CODE);
        }
    }
    write_code(&lzw, code);
    write_code(&lzw, END_CODE);
    write_bits(&lzw, 0, 7);
    end_block(&lzw);
    end_block(&lzw); /* An empty one ends the image. */
}

static void write_image(reel_area area, const uint8_t *indices, uint8_t palette[256][3], reel_buffer *out) {
    reel_buffer_text(out, ",");
    const uint32_t fields[] = {area.x, area.y, area.width, area.height};
    for (size_t i = 0; i < 4; i++) write_u16(out, fields[i]);
    reel_buffer_text(out, "\x87"); /* It has a palette of its own, of 256 colours. */
    reel_buffer_append(out, palette, 256 * sizeof *palette);
    compress(indices, (size_t)area.width * area.height, out);
}

static void encode(const reel_pixels *previous, const reel_pixels *frame, const reel_pixels *next,
                   reel_encoded_frame *encoded) {
    if (previous && must_clear(previous, frame)) previous = NULL;
    encoded->clears = next && must_clear(frame, next);
    reel_area area = encoded->area = reel_changed_area(encoded->clears ? NULL : previous, frame);
    uint8_t *indices = calloc(area.width, area.height), *index = indices, palette[256][3] = {{0}};
    for (uint32_t y = area.y; indices && y < area.y + area.height; y++) {
        for (uint32_t x = area.x; x < area.x + area.width; x++) {
            const uint8_t *pixel = reel_pixel_at(frame, x, y);
            bool same = previous && memcmp(pixel, reel_pixel_at(previous, x, y), 4) == 0;
            *index++ = same || !is_shown(pixel) ? REEL_PALETTE_SKIP : 0;
        }
    }
    if (indices && reel_quantize(frame, area, indices, palette)) {
        write_image(area, indices, palette, &encoded->data);
    } else {
        encoded->data.failed = true;
    }
    free(indices);
}

static void assemble(const reel_encoded_frame *frames, uint32_t count, uint32_t width, uint32_t height,
                     reel_buffer *out) {
    static const char no_global_palette[] = {0x70, 0, 0}, loop_for_ever[] = "\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0";
    reel_buffer_text(out, "GIF89a");
    write_u16(out, width);
    write_u16(out, height);
    reel_buffer_append(out, no_global_palette, sizeof no_global_palette);
    reel_buffer_append(out, loop_for_ever, sizeof loop_for_ever);
    for (uint32_t i = 0; i < count; i++) {
        enum { HAS_TRANSPARENCY = 1, STAYS = 1 << 2, IS_CLEARED = 2 << 2 };
        uint8_t flags = HAS_TRANSPARENCY | (frames[i].clears ? IS_CLEARED : STAYS);
        reel_buffer_append(out, (uint8_t[]){'!', 0xf9, 4, flags}, 4); /* A graphic control extension. */
        write_u16(out, reel_frame_ticks(&frames[i], 10));
        reel_buffer_append(out, (uint8_t[]){REEL_PALETTE_SKIP, 0}, 2);
        reel_buffer_append(out, frames[i].data.data, frames[i].data.size);
    }
    reel_buffer_text(out, ";");
}

const reel_sequence_format reel_gif_format = {UINT16_MAX, encode, assemble};
