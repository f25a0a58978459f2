/* A small target, and short ways to fill a draw list for it. Colours are written 0xRRGGBBAA. */
#ifndef REEL_TEST_CANVAS_H
#define REEL_TEST_CANVAS_H

#include "draw/draw_list.h"
#include "reel/cpu.h"
#include "support/check.h"

enum { CANVAS_SIDE = 160, CANVAS_TEXTURES = 64 };

typedef struct canvas {
    reel_cpu_renderer *renderer;
    reel_draw_list *list;
    reel_texture *textures[CANVAS_TEXTURES];
    uint32_t texture_count;
    uint8_t pixels[CANVAS_SIDE][CANVAS_SIDE][4]; /* Premultiplied. */
} canvas;

static inline void canvas_put(uint8_t *bytes, uint32_t color) {
    for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(color >> (24 - 8 * i));
}

/* Starts a new list, and clears the target to a premultiplied colour. */
static inline void canvas_begin(canvas *c, uint32_t backdrop) {
    while (c->texture_count > 0) reel_texture_destroy(c->textures[--c->texture_count]);
    reel_draw_list_begin(c->list, NULL);
    canvas_put(c->pixels[0][0], backdrop);
    for (int x = 1; x < CANVAS_SIDE; x++) memcpy(c->pixels[0][x], c->pixels[0][0], 4);
    for (int y = 1; y < CANVAS_SIDE; y++) memcpy(c->pixels[y], c->pixels[0], sizeof c->pixels[0]);
}

static inline int canvas_set_up(void **state) {
    canvas *c = *state = calloc(1, sizeof *c);
    if (!c) return 1;
    c->renderer = reel_cpu_create(NULL, NULL);
    c->list = reel_draw_list_create(NULL, NULL);
    return !c->renderer || !c->list;
}

static inline int canvas_tear_down(void **state) {
    canvas *c = *state;
    canvas_begin(c, 0);
    reel_draw_list_destroy(c->list);
    reel_cpu_destroy(c->renderer);
    free(c);
    return 0;
}

/* From straight colours. It lasts until the next canvas_begin(). */
static inline reel_texture *canvas_texture(canvas *c, uint32_t width, uint32_t height, const uint32_t *colors) {
    uint8_t *bytes = malloc((size_t)width * height * 4);
    CHECK("texture", bytes && c->texture_count < CANVAS_TEXTURES);
    for (size_t i = 0; i < (size_t)width * height; i++) canvas_put(bytes + 4 * i, colors[i]);
    reel_error err;
    reel_texture *texture =
        reel_texture_create(&(reel_texture_desc){.pixels = {.data = bytes, .width = width, .height = height}}, &err);
    free(bytes);
    CHECK_OK(texture, err);
    return c->textures[c->texture_count++] = texture;
}

/* Adds the texels in `part`, with its top left at the origin of `m`. */
static inline reel_quad *canvas_part(canvas *c, const reel_texture *texture, reel_rect part, reel_matrix m,
                                     reel_blend blend, uint32_t flags) {
    reel_quad *quad = reel_draw_quads(c->list, texture, blend, flags, 1);
    CHECK("quad", quad);
    float width = (float)reel_texture_pixels(texture).width, height = (float)reel_texture_pixels(texture).height;
    const reel_point corners[] = {{0, 0}, {part.width, 0}, {part.width, part.height}, {0, part.height}};
    *quad = (reel_quad){.u0 = part.x / width,
                        .v0 = part.y / height,
                        .u1 = (part.x + part.width) / width,
                        .v1 = (part.y + part.height) / height,
                        .color = reel_color_identity()};
    for (int i = 0; i < 4; i++) quad->corners[i] = reel_matrix_apply(m, corners[i]);
    return quad;
}

static inline reel_quad *canvas_blend_rect(canvas *c, reel_rect rect, uint32_t color, reel_blend blend) {
    reel_matrix m = {rect.width, 0, 0, rect.height, rect.x, rect.y};
    return canvas_part(c, canvas_texture(c, 1, 1, &color), (reel_rect){0, 0, 1, 1}, m, blend, 0);
}

static inline reel_quad *canvas_rect(canvas *c, reel_rect rect, uint32_t color) {
    return canvas_blend_rect(c, rect, color, REEL_BLEND_NORMAL);
}

static inline void canvas_group(canvas *c, reel_blend blend) {
    reel_color_transform color = reel_color_identity();
    reel_draw_begin_group(c->list, blend, &color);
}

static inline void canvas_draw(canvas *c) {
    reel_error err;
    reel_pixels target = {(uint8_t *)c->pixels, CANVAS_SIDE, CANVAS_SIDE, 0, true};
    CHECK_OK(reel_cpu_draw(c->renderer, c->list, &target, &err), err);
}

/* `want` is premultiplied. */
static inline void canvas_check(const canvas *c, const char *row, int x, int y, uint32_t want, int tolerance) {
    const uint8_t *got = c->pixels[y][x];
    for (int i = 0; i < 4; i++) {
        if (abs(got[i] - (int)(want >> (24 - 8 * i) & 255)) <= tolerance) continue;
        FAIL("%s: pixel (%d, %d) is %02x%02x%02x%02x, not %08x", row, x, y, got[0], got[1], got[2], got[3],
             (unsigned)want);
    }
}

/* The sum of a channel, in whole pixels' worth. */
static inline double canvas_ink(const canvas *c, int channel) {
    uint32_t sum = 0;
    for (int y = 0; y < CANVAS_SIDE; y++) {
        for (int x = 0; x < CANVAS_SIDE; x++) sum += c->pixels[y][x][channel];
    }
    return sum / 255.0;
}

#endif
