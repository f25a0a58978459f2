/* giflib has no Windows build to link, and stb_image takes a cut file for a whole one. */
#include "image/gif_decode.h"

#include <stdlib.h>
#include <string.h>

#include "image/pixels.h"
#include "image/size.h"

enum { MOST_CODES = 4096, WIDEST_CODE = 12, HAS_PALETTE = 0x80, INTERLACED = 0x40, GRAPHIC_CONTROL = 0xf9 };

typedef struct gif_reader {
    const uint8_t *at, *end;
    bool is_cut;
    uint32_t block_left, bits, bit_count; /* Codes run on through blocks of up to 255 bytes. */
    uint8_t palette[256][4];
    bool has_palette, is_interlaced;
    reel_pixels frame; /* The part of the picture that the frame covers. */
    uint32_t x, y, pass;
} gif_reader;

/* Gives 0 past the end. */
static uint32_t read_byte(gif_reader *gif) {
    gif->is_cut |= gif->at == gif->end;
    return gif->is_cut ? 0 : *gif->at++;
}

static uint32_t read_u16(gif_reader *gif) {
    uint32_t low = read_byte(gif);
    return low | read_byte(gif) << 8;
}

static void read_palette(gif_reader *gif, uint32_t flags) {
    if (!(flags & HAS_PALETTE)) return;
    gif->has_palette = true;
    memset(gif->palette, 0, sizeof gif->palette);
    for (uint32_t i = 0; i < 2u << (flags & 7); i++) {
        for (int channel = 0; channel < 4; channel++) gif->palette[i][channel] = channel < 3 ? read_byte(gif) : 255;
    }
}

/* Returns the transparent index that the extension gives, or else `transparent`. */
static uint32_t read_extension(gif_reader *gif, uint32_t transparent) {
    bool is_control = read_byte(gif) == GRAPHIC_CONTROL;
    for (uint32_t size; (size = read_byte(gif)) > 0; is_control = false) {
        uint8_t block[255];
        for (uint32_t i = 0; i < size; i++) block[i] = (uint8_t)read_byte(gif);
        if (is_control && size == 4) transparent = block[0] & 1 ? block[3] : REEL_NONE;
    }
    return transparent;
}

static uint32_t read_code(gif_reader *gif, uint32_t width) {
    for (; gif->bit_count < width; gif->bit_count += 8, gif->block_left--) {
        if (gif->block_left == 0) gif->block_left = read_byte(gif);
        gif->is_cut |= gif->block_left == 0;
        gif->bits |= read_byte(gif) << gif->bit_count;
    }
    uint32_t code = gif->bits & ((1u << width) - 1);
    gif->bits >>= width;
    gif->bit_count -= width;
    return code;
}

static void put_pixel(gif_reader *gif, uint8_t index) {
    static const uint32_t first_rows[] = {0, 4, 2, 1}, steps[] = {8, 8, 4, 2};
    memcpy(reel_pixel_at(&gif->frame, gif->x, gif->y), gif->palette[index], 4);
    if (++gif->x < gif->frame.width) return;
    gif->x = 0;
    gif->y += gif->is_interlaced ? steps[gif->pass] : 1;
    while (gif->is_interlaced && gif->y >= gif->frame.height && gif->pass < 3) gif->y = first_rows[++gif->pass];
}

/* LZW: a code above `clear` + 1 stands for an earlier code's run of indices and one more. Returns a fault or NULL. */
static const char *read_pixels(gif_reader *gif) {
    uint16_t prefixes[MOST_CODES] = {0};
    uint8_t suffixes[MOST_CODES] = {0}, run[MOST_CODES + 1], first = 0; /* `run` is filled backwards. */
    uint32_t depth = read_byte(gif);
    if (depth > 8) return "over 8 bits to a pixel";
    uint32_t clear = 1u << depth, next = clear + 2, width = depth + 1, previous = REEL_NONE;
    while (gif->y < gif->frame.height) {
        uint32_t code = read_code(gif, width), length = 0, link = code;
        if (gif->is_cut || code == clear + 1) return "it ends before its last pixel";
        if (code == clear) {
            next = clear + 2, width = depth + 1, previous = REEL_NONE;
            continue;
        }
        if (code > next || (code == next && previous == REEL_NONE)) return "a code that is not defined";
        if (code == next) run[length++] = first, link = previous;
        for (; link > clear; link = prefixes[link]) run[length++] = suffixes[link];
        run[length++] = first = (uint8_t)link;
        while (length > 0 && gif->y < gif->frame.height) put_pixel(gif, run[--length]);
        if (previous != REEL_NONE && next < MOST_CODES) prefixes[next] = (uint16_t)previous, suffixes[next++] = first;
        if (next >= 1u << width && width < WIDEST_CODE) width++;
        previous = code;
    }
    return NULL;
}

bool reel_gif_decode(const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels, reel_error *err) {
    gif_reader gif = {.at = (const uint8_t *)file.data + strlen("GIF89a"),
                      .end = (const uint8_t *)file.data + file.size};
    uint32_t width = read_u16(&gif), height = read_u16(&gif), flags = read_byte(&gif), transparent = REEL_NONE, mark;
    read_u16(&gif); /* The background and the shape of a pixel. */
    read_palette(&gif, flags);
    while ((mark = read_byte(&gif)) == '!') transparent = read_extension(&gif, transparent);
    uint32_t left = read_u16(&gif), top = read_u16(&gif);
    gif.frame.width = read_u16(&gif);
    gif.frame.height = read_u16(&gif);
    flags = read_byte(&gif);
    gif.is_interlaced = flags & INTERLACED;
    read_palette(&gif, flags);
    if (transparent != REEL_NONE) memset(gif.palette[transparent], 0, 4);
    const char *fault = mark != ',' || gif.is_cut                  ? "no image"
                        : !gif.has_palette || gif.frame.width == 0 ? "no palette or no pixels"
                                                                   : NULL;
    if (!fault) {
        if (left + gif.frame.width > width) width = left + gif.frame.width;
        if (top + gif.frame.height > height) height = top + gif.frame.height;
        if (!reel_check_image_size(name, width, height, max_side, err)) return false;
        *pixels = (reel_pixels){calloc(height, (size_t)width * 4), width, height, (size_t)width * 4, false};
        if (!pixels->data) return reel_fail_memory(err, name);
        gif.frame.data = reel_pixel_at(pixels, left, gif.frame.height > 0 ? top : 0);
        gif.frame.stride = pixels->stride;
        fault = read_pixels(&gif);
    }
    return !fault || reel_fail(err, REEL_BAD_FORMAT, "%s: damaged GIF: %s", name, fault);
}
