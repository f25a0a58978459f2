/* Sampling, colour, blend modes, masks, groups and mixes. */
#include <stdio.h>

#include "canvas.h"
#include "draw/empty_space.h"
#include "draw/texture.h"
#include "render/sampling.h"

enum { RED = 0, GREEN = 1, ALPHA = 3 };
static const reel_rect everywhere = {0, 0, CANVAS_SIDE, CANVAS_SIDE};

static reel_matrix turned(float x, float y, float radians, float scale) {
    return reel_matrix_compose((reel_point){x, y}, radians, (reel_point){scale, scale});
}

static reel_texture *noise_texture(canvas *c, uint32_t side, test_random *random) {
    static uint32_t colors[96 * 96];
    for (uint32_t i = 0; i < side * side; i++) colors[i] = (uint32_t)test_random_next(random);
    return canvas_texture(c, side, side, colors);
}

static void test_whole_pixels_are_copied(void **state) {
    canvas *c = *state;
    canvas_begin(c, 0);
    reel_texture *texture = noise_texture(c, 37, &(test_random){1});
    reel_draw_list_add_texture(c->list, texture, reel_matrix_at(5, 50, 1), NULL);
    reel_draw_list_add_texture(c->list, texture, (reel_matrix){0, 1, 1, 0, 100, 50}, NULL);
    canvas_draw(c);
    reel_pixels texels = reel_texture_pixels(texture);
    for (int y = 0; y < 37; y++) {
        for (int x = 0; x < 37; x++) {
            assert_memory_equal(c->pixels[50 + y][5 + x], texels.data + y * texels.stride + 4 * x, 4);
            assert_memory_equal(c->pixels[50 + x][100 + y], texels.data + y * texels.stride + 4 * x, 4);
        }
    }
    canvas_check(c, "left of it", 4, 60, 0, 0);
    canvas_check(c, "below it", 10, 87, 0, 0);
}

/* One axis of the rule in render/sampling.h: the weight of each texel of a rectangle `size` long. */
static void reference_weights(double t, double footprint, int size, double weights[]) {
    double width = reel_sample_width((float)footprint);
    double from = fmin(fmax(t - width / 2, 0), size - 1e-6), to = fmax(fmin(t + width / 2, size), from + 1e-6);
    double coverage = fmax(fmin(t + footprint / 2, size) - fmax(t - footprint / 2, 0), 0) / footprint;
    for (int i = 0; i < size; i++) weights[i] = fmax(fmin(to, i + 1) - fmax(from, i), 0) / (to - from) * coverage;
}

static void check_sampled_pixel(const canvas *c, reel_pixels texels, reel_matrix inverse, int size, int x, int y) {
    reel_point t = reel_matrix_apply(inverse, (reel_point){(float)x + 0.5f, (float)y + 0.5f});
    double across[96], down[96], want[4] = {0};
    reference_weights(t.x, hypotf(inverse.a, inverse.c), size, across);
    reference_weights(t.y, hypotf(inverse.b, inverse.d), size, down);
    for (int v = 0; v < size; v++) {
        for (int u = 0; u < size && down[v] > 0; u++) {
            for (int i = 0; i < 4; i++)
                want[i] += across[u] * down[v] * texels.data[(v + 3) * texels.stride + 4 * (u + 5) + i];
        }
    }
    for (int i = 0; i < 4; i++) CHECK_NEAR("against the rule", c->pixels[y][x][i], want[i], 4);
}

static void test_sampling_follows_its_rule(void **state) {
    canvas *c = *state;
    static const float scales[] = {3.3f, 1.4f, 1, 0.93f, 0.85f, 0.7f, 0.45f, 0.3f, 0.11f, 0.05f};
    test_random random = {2};
    for (size_t i = 0; i < 3 * REEL_COUNT(scales); i++) {
        canvas_begin(c, 0);
        reel_texture *texture = noise_texture(c, 96, &random);
        reel_point scale = {scales[i / 3], scales[i % 3 == 2 ? test_random_below(&random, REEL_COUNT(scales)) : i / 3]};
        int size = (int)fminf(90, 40 / fmaxf(scale.x, scale.y));
        reel_matrix m = reel_matrix_compose((reel_point){80.25f, 80.625f}, i % 3 ? (float)i : 0, scale), inverse;
        const reel_point *corners =
            canvas_part(c, texture, (reel_rect){5, 3, (float)size, (float)size}, m, REEL_BLEND_NORMAL, 0)->corners;
        canvas_draw(c);
        CHECK("invertible", reel_matrix_invert(m, &inverse));
        float x0 = fminf(fminf(corners[0].x, corners[1].x), fminf(corners[2].x, corners[3].x));
        float x1 = fmaxf(fmaxf(corners[0].x, corners[1].x), fmaxf(corners[2].x, corners[3].x));
        float y0 = fminf(fminf(corners[0].y, corners[1].y), fminf(corners[2].y, corners[3].y));
        float y1 = fmaxf(fmaxf(corners[0].y, corners[1].y), fmaxf(corners[2].y, corners[3].y));
        for (int y = (int)y0; y < (int)ceilf(y1); y++) {
            for (int x = (int)x0; x < (int)ceilf(x1); x++)
                check_sampled_pixel(c, reel_texture_pixels(texture), inverse, size, x, y);
        }
    }
}

static void test_no_colour_of_a_neighbour(void **state) {
    canvas *c = *state;
    static const float scales[] = {4, 1, 0.9f, 0.37f, 0.05f, 0.02f};
    static uint32_t colors[96 * 96];
    for (int i = 0; i < 96 * 96; i++) colors[i] = i % 96 / 32 == 1 && i / 96 / 32 == 1 ? 0xff0000ff : 0x00ff00ff;
    for (size_t i = 0; i < 2 * REEL_COUNT(scales); i++) {
        canvas_begin(c, 0);
        reel_matrix m = turned(20.5f, 10.5f, i % 2 ? 0.1f : 0, scales[i / 2]);
        canvas_part(c, canvas_texture(c, 96, 96, colors), (reel_rect){32, 32, 32, 32}, m, REEL_BLEND_NORMAL, 0);
        canvas_draw(c);
        double area = 32 * 32 * scales[i / 2] * scales[i / 2];
        CHECK_NEAR("green", canvas_ink(c, GREEN), 0, 0);
        CHECK_NEAR("red", canvas_ink(c, RED), area, 0.03 * area);
    }
}

static void test_minification_does_not_shimmer(void **state) {
    canvas *c = *state;
    static const float scales[] = {0.75f, 0.5f, 0.37f, 0.2f, 0.05f};
    static uint32_t lines[200 * 200];
    for (int i = 0; i < 200 * 200; i++) lines[i] = i % 200 == 67 || i % 200 == 131 ? 0xffffffff : 0;
    for (size_t i = 0; i < REEL_COUNT(scales); i++) {
        for (int step = 0; step < 8; step++) {
            canvas_begin(c, 0);
            reel_matrix m = reel_matrix_at(2 + (float)step / 8, 2, scales[i]);
            reel_draw_list_add_texture(c->list, canvas_texture(c, 200, 200, lines), m, NULL);
            canvas_draw(c);
            double ink = 400 * scales[i] * scales[i];
            CHECK_NEAR("thin lines keep their ink wherever they fall", canvas_ink(c, ALPHA), ink, 0.06 * ink);
        }
    }
}

static void test_skipping_empty_space_loses_nothing(void **state) {
    canvas *c = *state;
    static uint32_t specks[250 * 203];
    static uint8_t skipped[CANVAS_SIDE][CANVAS_SIDE][4];
    test_random random = {5};
    for (int i = 0; i < 200; i++) {
        memset(specks, 0, sizeof specks);
        for (int k = 0; k < 12; k++) specks[test_random_below(&random, REEL_COUNT(specks))] = UINT32_MAX;
        reel_point scale = {(float)test_random_between(&random, 0.2, i % 2 ? 1 : 4),
                            (float)test_random_between(&random, 0.2, 1.5)};
        reel_matrix m = reel_matrix_multiply(reel_matrix_compose((reel_point){80, 80}, (float)i, scale),
                                             reel_matrix_at(-110, -90, 1));
        for (int has_map = 1; has_map >= 0; has_map--) {
            canvas_begin(c, 0);
            reel_texture *texture = canvas_texture(c, 250, 203, specks);
            if (!has_map)
                memset(texture->empty_space, 0, (size_t)reel_empty_space_blocks(250) * reel_empty_space_blocks(203));
            canvas_part(c, texture, (reel_rect){21, 13, 229, 190}, m, REEL_BLEND_NORMAL, 0);
            canvas_draw(c);
            if (has_map) memcpy(skipped, c->pixels, sizeof skipped);
        }
        CHECK("the same as reading every texel", memcmp(skipped, c->pixels, sizeof skipped) == 0);
    }
}

static void test_edges_are_one_pixel_soft(void **state) {
    canvas *c = *state;
    canvas_begin(c, 0);
    canvas_rect(c, (reel_rect){10.25f, 10, 100, 50.5f}, 0xffffffff);
    canvas_rect(c, (reel_rect){10.4f, 100, 0.25f, 20}, 0xffffffff);
    canvas_draw(c);
    canvas_check(c, "outside", 9, 20, 0, 0);
    canvas_check(c, "three quarters in", 10, 20, 0xbfbfbfbf, 1);
    canvas_check(c, "a magnified texel does not fade", 11, 10, 0xffffffff, 0);
    canvas_check(c, "corner", 110, 60, 0x20202020, 1);
    canvas_check(c, "thinner than a pixel", 10, 110, 0x40404040, 1);
}

static void test_tiles_leave_no_seam(void **state) {
    canvas *c = *state;
    static const struct {
        float x, y, radians, scale;
    } cases[] = {{10.5f, 10.5f, 0, 1},
                 {10.3f, 9.9f, 0, 2.5f},
                 {80, 5, 0.7853982f, 1.7f},
                 {90.5f, 20.5f, 1.5707964f, 1},
                 {30, 30, 0.01f, 0.6f}};
    static uint8_t whole[CANVAS_SIDE][CANVAS_SIDE][4];
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_matrix m = turned(cases[i].x, cases[i].y, cases[i].radians, cases[i].scale);
        for (int tile = 48; tile >= 16; tile -= 32) {
            canvas_begin(c, 0);
            uint32_t colors[48 * 48];
            for (uint32_t t = 0; t < 48 * 48; t++) colors[t] = t % 48 * 5 << 24 | t / 48 * 5 << 16 | 0x80;
            reel_texture *texture = canvas_texture(c, 48, 48, colors);
            for (int y = 0; y < 48; y += tile) {
                for (int x = 0; x < 48; x += tile) {
                    reel_matrix place = reel_matrix_multiply(m, reel_matrix_at((float)x, (float)y, 1));
                    canvas_part(c, texture, (reel_rect){(float)x, (float)y, (float)tile, (float)tile}, place,
                                REEL_BLEND_NORMAL, REEL_BATCH_TILED);
                }
            }
            canvas_draw(c);
            if (tile == 48) memcpy(whole, c->pixels, sizeof whole);
        }
        int differing = 0;
        for (size_t b = 0; b < sizeof whole; b++)
            differing += abs(((uint8_t *)whole)[b] - ((uint8_t *)c->pixels)[b]) > 1;
        CHECK_INT("nine tiles against one", differing, 0);
        CHECK_NEAR("area", canvas_ink(c, ALPHA) * 255 / 128, 48 * 48 * cases[i].scale * cases[i].scale, 60);
    }
}

static void test_colour_transforms(void **state) {
    canvas *c = *state;
    static const struct {
        const char *name;
        uint32_t color;
        reel_color_transform transform;
        uint32_t want;
    } cases[] = {
        {"multiply", 0x80c040ff, {{0.5f, 1, 0, 1}, {0}}, 0x40c000ff},
        {"fade", 0x80c040ff, {{1, 1, 1, 0.5f}, {0}}, 0x40602080},
        {"add to straight colour", 0x00000080, {{1, 1, 1, 1}, {1, 0.5f, 0, 0}}, 0x80400080},
        {"clamp before premultiplying", 0xc0c0c080, {{2, 1, -1, 1}, {0}}, 0x80600080},
        {"raise alpha", 0xff800040, {{1, 1, 1, 2}, {0, 0, 0, 0.25f}}, 0xc06000c0},
        {"invert", 0xff4000ff, {{-1, -1, -1, 1}, {1, 1, 1, 0}}, 0x00bfffff},
        {"transparent stays so", 0xffffff00, {{1, 1, 1, 1}, {1, 1, 1, 1}}, 0},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        canvas_begin(c, 0);
        canvas_rect(c, (reel_rect){0, 0, 10, 10}, cases[i].color)->color = cases[i].transform;
        reel_draw_begin_group(c->list, REEL_BLEND_NORMAL, &cases[i].transform);
        canvas_rect(c, (reel_rect){20, 0, 10, 10}, cases[i].color);
        reel_draw_end(c->list);
        canvas_draw(c);
        canvas_check(c, cases[i].name, 5, 5, cases[i].want, 1);
        canvas_check(c, cases[i].name, 25, 5, cases[i].want, 1);
    }
}

/* On straight colour, as the SWF specification gives them. */
static double reference_blend(reel_blend blend, double s, double d) {
    switch (blend) {
    case REEL_BLEND_MULTIPLY: return s * d;
    case REEL_BLEND_SCREEN: return 1 - (1 - s) * (1 - d);
    case REEL_BLEND_LIGHTEN: return fmax(s, d);
    case REEL_BLEND_DARKEN: return fmin(s, d);
    case REEL_BLEND_DIFFERENCE: return fabs(s - d);
    case REEL_BLEND_INVERT: return 1 - d;
    case REEL_BLEND_OVERLAY: return d <= 0.5 ? 2 * s * d : 1 - 2 * (1 - s) * (1 - d);
    case REEL_BLEND_HARD_LIGHT: return s <= 0.5 ? 2 * s * d : 1 - 2 * (1 - s) * (1 - d);
    default: return s;
    }
}

static uint32_t reference_composite(reel_blend blend, uint32_t source, uint32_t backdrop) {
    double sa = (source & 255) / 255.0, da = (backdrop & 255) / 255.0;
    uint32_t result = (uint32_t)lround((sa + da - sa * da) * 255);
    for (int shift = 8; shift < 32; shift += 8) {
        double s = (source >> shift & 255) / 255.0, d = (backdrop >> shift & 255) / 255.0;
        double value = s * sa * (1 - da) + d * da * (1 - sa) + sa * da * reference_blend(blend, s, d);
        if (blend == REEL_BLEND_ADD) value = fmin(d * da + s * sa, 1);
        if (blend == REEL_BLEND_SUBTRACT) value = fmax(d * da - s * sa, 0);
        result |= (uint32_t)lround(value * 255) << shift;
    }
    return result;
}

static void test_blend_modes(void **state) {
    canvas *c = *state;
    test_random random = {3};
    for (reel_blend blend = REEL_BLEND_NORMAL; blend <= REEL_BLEND_HARD_LIGHT; blend++) {
        if (blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE) continue;
        char row[32];
        snprintf(row, sizeof row, "mode %d", blend);
        for (int i = 0; i < 24; i++) {
            uint32_t source = (uint32_t)test_random_next(&random) | (i % 2 ? 255 : 0);
            uint32_t backdrop = i == 0 ? 0 : (uint32_t)test_random_next(&random) | (i % 3 ? 255 : 0);
            canvas_begin(c, 0);
            canvas_rect(c, (reel_rect){0, 0, 30, 3}, backdrop);
            canvas_blend_rect(c, (reel_rect){0, 0, 10, 3}, source,
                              blend == REEL_BLEND_LAYER ? REEL_BLEND_NORMAL : blend);
            canvas_group(c, blend);
            canvas_rect(c, (reel_rect){11, 0, 3, 3}, source);
            canvas_rect(c, (reel_rect){16, 0, 3, 3}, source);
            reel_draw_end(c->list);
            canvas_draw(c);
            canvas_check(c, row, 5, 1, reference_composite(blend, source, backdrop), 2);
            canvas_check(c, row, 12, 1, reference_composite(blend, source, backdrop), 2);
            canvas_check(c, "a gap in the group", 15, 1, reference_composite(REEL_BLEND_NORMAL, 0, backdrop), 0);
        }
    }
}

static void test_a_group_blends_as_one_picture(void **state) {
    canvas *c = *state;
    canvas_begin(c, 0x202020ff);
    canvas_group(c, REEL_BLEND_ADD);
    canvas_rect(c, (reel_rect){0, 0, 20, 10}, 0x400000ff);
    canvas_rect(c, (reel_rect){10, 0, 20, 10}, 0x004000ff);
    reel_draw_end(c->list);
    canvas_group(c, REEL_BLEND_LAYER);
    canvas_blend_rect(c, (reel_rect){0, 20, 10, 10}, 0x808080ff, REEL_BLEND_MULTIPLY);
    reel_draw_end(c->list);
    canvas_draw(c);
    canvas_check(c, "only the upper part is added", 15, 5, 0x206020ff, 0);
    canvas_check(c, "a layer hides the backdrop from its parts", 5, 25, 0x808080ff, 0);
}

static void add_faint_group(canvas *c, reel_blend blend, reel_rect rect) {
    canvas_group(c, blend);
    canvas_rect(c, rect, 0x00ff0040);
    reel_draw_end(c->list);
}

static void test_alpha_and_erase(void **state) {
    canvas *c = *state;
    for (int has_layer = 0; has_layer < 2; has_layer++) {
        canvas_begin(c, 0x0000ffff);
        canvas_group(c, has_layer ? REEL_BLEND_LAYER : REEL_BLEND_NORMAL);
        canvas_rect(c, everywhere, 0xff0000ff);
        add_faint_group(c, REEL_BLEND_ALPHA, (reel_rect){0, 0, 10, 10});
        add_faint_group(c, REEL_BLEND_ERASE, (reel_rect){20, 0, 10, 10});
        canvas_group(c, REEL_BLEND_SCREEN);
        reel_draw_begin_mask_shape(c->list);
        canvas_rect(c, (reel_rect){40, 0, 10, 10}, 0xffffffff);
        canvas_rect(c, (reel_rect){60, 0, 10, 10}, 0xffffffff);
        reel_draw_begin_masked(c->list);
        add_faint_group(c, REEL_BLEND_ERASE, everywhere);
        for (int i = 0; i < 3; i++) reel_draw_end(c->list);
        canvas_draw(c);
        canvas_check(c, "alpha", 5, 5, has_layer ? 0x4000bfff : 0xff0000ff, 0);
        canvas_check(c, "erase", 25, 5, has_layer ? 0xbf0040ff : 0xff0000ff, 0);
        canvas_check(c, "through a group and a mask", 45, 5, has_layer ? 0xbf0040ff : 0xff0000ff, 0);
        canvas_check(c, "outside that mask", 55, 5, 0xff0000ff, 0);
        canvas_check(c, "elsewhere", 15, 5, 0xff0000ff, 0);
    }
}

static void test_masks(void **state) {
    canvas *c = *state;
    canvas_begin(c, 0x000080ff);
    reel_draw_begin_mask_shape(c->list);
    canvas_rect(c, (reel_rect){10.5f, 10, 20, 100}, 0x000000ff)->color.multiply[ALPHA] = 0;
    canvas_rect(c, (reel_rect){30.5f, 10, 20, 100}, 0x000000ff);
    reel_draw_begin_masked(c->list);
    canvas_blend_rect(c, everywhere, 0xff0000ff, REEL_BLEND_ADD);
    reel_draw_begin_mask_shape(c->list);
    canvas_rect(c, (reel_rect){40, 100, 50, 50}, 0xffffffff);
    reel_draw_begin_masked(c->list);
    canvas_rect(c, everywhere, 0x00ff00ff);
    reel_draw_end(c->list);
    reel_draw_end(c->list);
    reel_draw_begin_mask_shape(c->list);
    reel_draw_begin_masked(c->list);
    canvas_rect(c, everywhere, 0xffffffff);
    reel_draw_end(c->list);
    canvas_draw(c);
    canvas_check(c, "outside, and under an empty mask", 9, 20, 0x000080ff, 0);
    canvas_check(c, "a smooth edge", 10, 20, 0x800080ff, 1);
    canvas_check(c, "blends with the real backdrop, whatever the mask's colour", 20, 70, 0xff0080ff, 0);
    canvas_check(c, "no seam between two shapes", 30, 20, 0xff0080ff, 0);
    canvas_check(c, "inside both masks", 45, 105, 0x00ff00ff, 0);
    canvas_check(c, "inside only the inner one", 60, 105, 0x000080ff, 0);
}

static void test_mixes(void **state) {
    canvas *c = *state;
    static const struct {
        const char *name;
        float red, green;
        uint32_t overlap, only_red, added;
    } cases[] = {
        {"a dissolve stays opaque", 0.25f, 0.75f, 0x40bf00ff, 0x400060ff, 0x00bf80ff},
        {"the backdrop has what is left", 0.5f, 0, 0x800040ff, 0x800040ff, 0x000080ff},
        {"three ways", 0.25f, 0.25f, 0x404040ff, 0x400060ff, 0x004080ff},
        {"weights over 1 are shared out", 1, 1, 0x808000ff, 0x800040ff, 0x008080ff},
        {"no weight", 0, NAN, 0x000080ff, 0x000080ff, 0x000080ff},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        canvas_begin(c, 0x000080ff);
        reel_draw_begin_mix(c->list);
        reel_draw_branch(c->list, cases[i].red);
        canvas_rect(c, (reel_rect){0, 0, 20, 100}, 0xff0000ff);
        canvas_rect(c, (reel_rect){0, 0, 20, 100}, 0xff0000ff);
        reel_draw_branch(c->list, cases[i].green);
        canvas_rect(c, (reel_rect){10, 0, 20, 100}, 0x00ff00ff);
        canvas_blend_rect(c, (reel_rect){40, 0, 10, 100}, 0x00ff00ff, REEL_BLEND_ADD);
        reel_draw_end(c->list);
        canvas_draw(c);
        canvas_check(c, cases[i].name, 15, 80, cases[i].overlap, 1);
        canvas_check(c, cases[i].name, 5, 80, cases[i].only_red, 1);
        canvas_check(c, cases[i].name, 45, 80, cases[i].added, 1);
        canvas_check(c, cases[i].name, 35, 80, 0x000080ff, 0);
    }
}

static void test_targets_of_any_layout(void **state) {
    canvas *c = *state;
    for (int premultiplied = 0; premultiplied < 2; premultiplied++) {
        enum { STRIDE = 15 };
        uint8_t bytes[1 + 2 * STRIDE];
        memset(bytes, 3, sizeof bytes);
        canvas_begin(c, 0);
        canvas_rect(c, (reel_rect){-5, 1, 6, 5}, 0xff800080);
        canvas_rect(c, (reel_rect){2, 0, 6, 1}, 0x102030ff);
        reel_error err;
        CHECK_OK(reel_cpu_draw(c->renderer, c->list, &(reel_pixels){bytes + 1, 3, 2, STRIDE, premultiplied}, &err),
                 err);
        CHECK_NEAR("red in the target's form", bytes[1 + STRIDE], premultiplied ? 129 : 253, 1);
        CHECK_INT("alpha", bytes[1 + STRIDE + 3], 129);
        CHECK_INT("opaque", bytes[1 + 2 * 4 + 2], 0x30);
        int changed = 0;
        for (size_t i = 0; i < sizeof bytes; i++) changed += bytes[i] != 3;
        CHECK_INT("faint pixels and padding are left alone", changed, 8);
    }
}

static void test_premultiplying(void **state) {
    (void)state;
    static uint8_t bytes[256][256][4];
    for (int i = 0; i < 65536; i++)
        canvas_put(bytes[i / 256][i % 256], (uint32_t)(i % 256) * 0x01010100 | (uint32_t)i / 256);
    reel_pixels pixels = {.data = (uint8_t *)bytes, .width = 256, .height = 256};
    reel_pixels_premultiply(&pixels);
    for (int round_trips = 0; round_trips < 2; round_trips++) {
        for (int i = 0; i < 65536 * 3; i++) {
            int alpha = i / 256 % 256, level = i % 256;
            CHECK_INT("exactly rounded", bytes[alpha][level][i / 65536], lround(alpha * level / 255.0));
        }
        reel_pixels_unpremultiply(&pixels);
        reel_pixels_premultiply(&pixels);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_whole_pixels_are_copied),
        cmocka_unit_test(test_sampling_follows_its_rule),
        cmocka_unit_test(test_no_colour_of_a_neighbour),
        cmocka_unit_test(test_minification_does_not_shimmer),
        cmocka_unit_test(test_skipping_empty_space_loses_nothing),
        cmocka_unit_test(test_edges_are_one_pixel_soft),
        cmocka_unit_test(test_tiles_leave_no_seam),
        cmocka_unit_test(test_colour_transforms),
        cmocka_unit_test(test_blend_modes),
        cmocka_unit_test(test_a_group_blends_as_one_picture),
        cmocka_unit_test(test_alpha_and_erase),
        cmocka_unit_test(test_masks),
        cmocka_unit_test(test_mixes),
        cmocka_unit_test(test_targets_of_any_layout),
        cmocka_unit_test(test_premultiplying),
    };
    return cmocka_run_group_tests(tests, canvas_set_up, canvas_tear_down);
}
