/* The GL renderer against the CPU renderer, on lists made here: every blend, filter and effect. */
#include <stdio.h>

#include "gl/rig.h"
#include "render/gl/renderer.h"
#include "support/check.h"

enum { WIDTH = 128, HEIGHT = 96, BLEND_COUNT = REEL_BLEND_HARD_LIGHT + 1 };

static gl_rig rig;
static reel_pixels backdrop;

static const reel_color_transform unchanged = {{1, 1, 1, 1}, {0}};
static const reel_color_transform tinted = {{0.5f, 1.2f, 0.8f, 0.75f}, {0.25f, -0.1f, 0.1f, 0}};

static reel_matrix turned(float x, float y, float scale, float radians) {
    return reel_matrix_compose((reel_point){x, y}, radians, (reel_point){scale, scale});
}

static void add_character(float x, reel_blend blend) {
    gl_add_quad(rig.list, rig.art, turned(x + 12.3f, 14.6f, 1.5f, 0.2f), blend, NULL);
    gl_add_quad(rig.list, rig.disc, turned(x + 44.5f, 36, 1.25f, 0), blend, NULL);
}

static void begin_mask(reel_matrix matrix) {
    reel_draw_begin_mask_shape(rig.list);
    gl_add_quad(rig.list, rig.disc, matrix, REEL_BLEND_NORMAL, &tinted);
    gl_add_quad(rig.list, rig.art, reel_matrix_multiply(matrix, turned(20, 0, 0.5f, 0)), REEL_BLEND_NORMAL, NULL);
    reel_draw_begin_masked(rig.list);
}

static void check(gl_tolerance tolerance, const char *kind, int number) {
    char row[100];
    snprintf(row, sizeof row, number < 0 ? "%s" : "%s-%d", kind, number);
    gl_check_list(row, &rig, &backdrop, tolerance);
    reel_draw_list_begin(rig.list, NULL);
}

static void test_quads(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_matrix matrix;
        reel_color_transform color;
    } cases[] = {
        {"whole-pixels", {1, 0, 0, 1, 20, 30}, {{1, 1, 1, 1}, {0}}},
        {"between-pixels", {1, 0, 0, 1, 20.5f, 30.25f}, {{1, 1, 1, 1}, {0}}},
        {"enlarged", {2.7f, 0.6f, -0.6f, 2.7f, 24, -8}, {{1, 1, 1, 1}, {0}}},
        {"just-reduced", {0.85f, 0, 0, 0.85f, 20.2f, 30.7f}, {{1, 1, 1, 1}, {0}}},
        {"reduced", {0.37f, 0.1f, -0.1f, 0.37f, 20.5f, 30.5f}, {{1, 1, 1, 1}, {0}}},
        {"squeezed", {2.5f, 0, 0, 0.11f, 10, 30.3f}, {{1, 1, 1, 1}, {0}}},
        {"thinner-than-a-pixel", {2.5f, 0.5f, 0, 0.02f, 10, 30.3f}, {{1, 1, 1, 1}, {0}}},
        {"mirrored-and-skewed", {-1.5f, 0.3f, 0.9f, 1.4f, 70, 10}, {{1, 1, 1, 1}, {0}}},
        {"sliver", {1.5f, 1, 1.5f, 1.05f, 4, 10}, {{1, 1, 1, 1}, {0}}},
        {"far-larger-than-the-target", {300, 0, 0, 300, -4400, -4450}, {{1, 1, 1, 1}, {0}}},
        {"tinted", {2, 0, 0, 2, 30.5f, 10}, {{0.5f, 1.2f, 0.8f, 0.75f}, {0.25f, -0.1f, 0.1f, 0}}},
        {"flat-colour", {2, 0, 0, 2, 30, 10}, {{0, 0, 0, 1}, {1, 0.5f, 0, 0}}},
        {"added-alpha", {1, 0, 0, 1, 30, 10}, {{1, 1, 1, 0.5f}, {0, 0, 0, 0.25f}}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        gl_add_quad(rig.list, rig.art, cases[i].matrix, REEL_BLEND_NORMAL, &cases[i].color);
        check(gl_close, cases[i].name, -1);
    }
}

static void test_parts_of_a_texture(void **state) {
    (void)state;
    static const float scales[] = {0.3f, 1, 2.2f};
    for (int i = 0; i < 6; i++) {
        reel_matrix matrix = turned(30.3f, 4.4f, scales[i / 2], 0.3f);
        for (int tile = 0; tile < 4; tile++) {
            float x = (float)(tile & 1) / 2, y = (float)(tile >> 1) / 2;
            reel_quad *quad = reel_draw_quads(rig.list, rig.art, REEL_BLEND_NORMAL, i % 2 ? REEL_BATCH_TILED : 0, 1);
            *quad = (reel_quad){.u0 = x, .v0 = y, .u1 = x + 0.5f, .v1 = y + 0.5f, .color = unchanged};
            const reel_point corners[4] = {{x, y}, {quad->u1, y}, {quad->u1, quad->v1}, {x, quad->v1}};
            for (int c = 0; c < 4; c++) {
                quad->corners[c] = reel_matrix_apply(matrix, (reel_point){40 * corners[c].x, 32 * corners[c].y});
            }
        }
        check(gl_close, i % 2 ? "tiles" : "pieces", i / 2);
    }
}

static void test_blends(void **state) {
    (void)state;
    for (int blend = 0; blend < BLEND_COUNT; blend++) {
        bool needs_layer = blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE;
        if (!needs_layer && blend != REEL_BLEND_LAYER) {
            add_character(0, blend);
            add_character(45, blend);
            check(gl_close, "batch-blend", blend);
        }
        if (needs_layer) {
            reel_draw_begin_group(rig.list, REEL_BLEND_LAYER, &unchanged);
            gl_add_quad(rig.list, rig.art, turned(5, 2, 2.8f, 0), REEL_BLEND_NORMAL, NULL);
        }
        reel_draw_begin_group(rig.list, blend, &tinted);
        add_character(0, REEL_BLEND_NORMAL);
        add_character(45, REEL_BLEND_NORMAL);
        reel_draw_end(rig.list);
        if (needs_layer) reel_draw_end(rig.list);
        check(blend == REEL_BLEND_ALPHA ? gl_magnified : gl_close, "group-blend", blend);
    }
}

static void test_masks(void **state) {
    (void)state;
    static const reel_blend blends[] = {REEL_BLEND_NORMAL, REEL_BLEND_ADD, REEL_BLEND_OVERLAY};
    for (int i = 0; i < 3; i++) {
        begin_mask(turned(20.5f, 10, 2.4f, 0.1f));
        add_character(0, REEL_BLEND_NORMAL);
        begin_mask(turned(50, 20, 2, 0));
        add_character(35, blends[i]);
        reel_draw_end(rig.list);
        reel_draw_end(rig.list);
        check(gl_close, "masks", i);
    }
    for (int between = 0; between < 2; between++) {
        reel_draw_begin_group(rig.list, REEL_BLEND_LAYER, &unchanged);
        gl_add_quad(rig.list, rig.art, turned(5, 2, 2.8f, 0), REEL_BLEND_NORMAL, NULL);
        if (between) reel_draw_begin_group(rig.list, REEL_BLEND_SCREEN, &unchanged);
        begin_mask(turned(20.5f, 10, 1.5f, 0.1f));
        reel_draw_begin_group(rig.list, REEL_BLEND_ERASE, &unchanged);
        add_character(0, REEL_BLEND_NORMAL);
        for (int i = 0; i < 3 + between; i++) reel_draw_end(rig.list);
        check(gl_close, "masked-eraser", between);
    }
}

static void test_mixes(void **state) {
    (void)state;
    static const float weights[][3] = {
        {0.5f, 0, 0}, {0.3f, 0.7f, 0}, {0.2f, 0.3f, 0.4f}, {1, 1, 0.5f}, {0.4f, 0.2f, -1}};
    for (int i = 0; i < 2 * (int)REEL_COUNT(weights); i++) {
        reel_draw_begin_mix(rig.list);
        for (int branch = 0; branch < 3; branch++) {
            float weight = weights[i / 2][branch];
            reel_draw_branch(rig.list, fabsf(weight));
            if (weight >= 0) add_character(20.0f * (float)branch, i % 2 ? REEL_BLEND_ADD : REEL_BLEND_NORMAL);
        }
        reel_draw_end(rig.list);
        check(gl_close, "mix", i);
    }
}

/* Partly off the target, where a filter has to see what is not shown. */
static void add_filtered(const reel_filter *filters, size_t count, const float *values, reel_blend blend) {
    reel_draw_begin_group(rig.list, blend, blend == REEL_BLEND_NORMAL ? &unchanged : &tinted);
    for (size_t i = 0; i < count; i++) reel_draw_filter(rig.list, &filters[i], values);
    add_character(-20, REEL_BLEND_NORMAL);
    add_character(35, REEL_BLEND_NORMAL);
    reel_draw_end(rig.list);
}

static void test_blurs(void **state) {
    (void)state;
    static const float cases[][3] = {{4, 4, 1},  {5.5f, 0, 1},   {1, 9, 2},   {8, 3, 3},
                                     {2, 2, 15}, {60, 47.3f, 1}, {255, 90, 3}};
    for (int i = 0; i < (int)REEL_COUNT(cases); i++) {
        reel_filter blur = {REEL_FILTER_BLUR, .blur_x = cases[i][0], .blur_y = cases[i][1], .passes = cases[i][2]};
        add_filtered(&blur, 1, NULL, REEL_BLEND_NORMAL);
        check(blur.passes > 3 ? gl_magnified : gl_close, "blur", i);
    }
}

static void test_lights(void **state) {
    (void)state;
    static const float stops[] = {0, 255, 0, 0, 0, 100, 0, 0, 255, 200, 128, 0, 255, 0, 0, 255, 255, 255, 0, 255};
    static const struct {
        const char *name;
        reel_filter_type type;
    } kinds[] = {
        {"shadow", REEL_FILTER_DROP_SHADOW},
        {"glow", REEL_FILTER_GLOW},
        {"bevel", REEL_FILTER_BEVEL},
        {"gradient-glow", REEL_FILTER_GRADIENT_GLOW},
        {"gradient-bevel", REEL_FILTER_GRADIENT_BEVEL},
    };
    for (size_t kind = 0; kind < REEL_COUNT(kinds); kind++) {
        for (int flags = 0; flags < 2 * REEL_FILTER_ON_TOP; flags++) {
            reel_filter filter = {
                .type = kinds[kind].type,
                .flags = (uint8_t)flags,
                .passes = 1 + flags % 3,
                .color = {20, 0, 90, 220},
                .highlight = {255, 240, 200, 255},
                .blur_x = 6,
                .blur_y = 4.5f,
                .offset_x = flags % 2 ? 2.83f : -4,
                .offset_y = flags % 2 ? 2.83f : 3,
                .strength = 1.5f,
                .value_count = REEL_COUNT(stops),
            };
            add_filtered(&filter, 1, stops, REEL_BLEND_NORMAL);
            check(kinds[kind].type >= REEL_FILTER_GRADIENT_GLOW ? gl_magnified : gl_close, kinds[kind].name, flags);
        }
    }
}

static void test_matrices(void **state) {
    (void)state;
    static const float values[] = {/* 0: a colour matrix that also turns red into alpha. */
                                   0.3f, 0.6f, 0.1f, 0, 20, 0, -1, 0, 0, 255, 0.5f, 0, 1.2f, 0, -30, 0.2f, 0, 0, 0.7f,
                                   0,
                                   /* 20: a lopsided convolution of four columns and three rows. */
                                   4, 3, 6, 10, 1, 0, 0, 2, 0, -1, 3, 0, 0, 0, 0, 1};
    reel_filter matrix = {REEL_FILTER_COLOR_MATRIX, .value_count = 20};
    add_filtered(&matrix, 1, values, REEL_BLEND_NORMAL);
    check(gl_magnified, "colour-matrix", -1);

    reel_filter convolution = {REEL_FILTER_CONVOLUTION, .color = {0, 255, 0, 200}, .first_value = 20,
                               .value_count = 16};
    for (int i = 0; i < 4; i++) {
        convolution.flags = (i & 1 ? REEL_FILTER_CLAMP : 0) | (i & 2 ? REEL_FILTER_PRESERVE_ALPHA : 0);
        add_filtered(&convolution, 1, values, REEL_BLEND_NORMAL);
        check(gl_magnified, "convolution", i);
    }

    const reel_filter chain[] = {
        matrix,
        {REEL_FILTER_GLOW, .passes = 2, .color = {255, 255, 0, 255}, .blur_x = 7, .blur_y = 7, .strength = 2},
        {REEL_FILTER_COLOR_MATRIX, .value_count = 3},
        {REEL_FILTER_DROP_SHADOW, .passes = 1, .color = {0, 0, 0, 160}, .offset_x = 9, .offset_y = 5, .strength = 1},
    };
    add_filtered(chain, REEL_COUNT(chain), values, REEL_BLEND_HARD_LIGHT);
    check(gl_magnified, "chain", -1);
}

static void test_effects(void **state) {
    (void)state;
#define AT(name) offsetof(reel_effects, name)
    static const struct {
        const char *name;
        struct {
            size_t offset;
            float value;
        } fields[5]; /* Up to the first at offset 0. */
    } cases[] = {
        {"gamma", {{AT(gamma), 0.6f}}},
        {"colours", {{AT(saturation), 0.3f}, {AT(contrast), 1.3f}, {AT(color_red), 120}, {AT(brightness), 1.1f}}},
        {"rim", {{AT(bevel), 0.9f}, {AT(bevel_thickness), 7}, {AT(bevel_rotation), 40}, {AT(bevel_blue), 9}}},
        {"soft-rim", {{AT(bevel), 1.5f}, {AT(bevel_thickness), 12}, {AT(bevel_softness), 0.7f}}},
        {"god-rays", {{AT(godray_film), 1}}},
        {"bloom", {{AT(bloom), 0.8f}, {AT(bloom_blur), 4}, {AT(bloom_threshold), 0.45f}}},
        {"bloom-brightness", {{AT(bloom_brightness), 1.4f}}},
        {"old-film", {{AT(old_film), 1}}},
        {"glitch", {{AT(glitch_film), 1}}},
        {"dots", {{AT(dot_film), 1}}},
        {"rgb", {{AT(rgb_film), 1}}},
        {"gaussian", {{AT(blur), 9}}},
        {"disc", {{AT(radius_alpha), 0.4f}}},
        {"reflection", {{AT(reflection_film), 1}}},
        {"shockwave", {{AT(shockwave), 2.75f}}},
        {"together", {{AT(gamma), 1.4f}, {AT(rgb_film), 1}, {AT(blur), 3}, {AT(reflection_film), 1}}},
    };
#undef AT
    for (int i = 0; i < 2 * (int)REEL_COUNT(cases); i++) {
        reel_effects effects = {.box = {-14.5f, 8, 125, 80}, .pixel_scale = i % 2 ? 1 : 0.3f};
        effects.gamma = effects.saturation = effects.contrast = effects.brightness = effects.bloom_brightness = 1;
        effects.color_red = effects.color_green = effects.color_blue = 255;
        effects.bevel_red = effects.bevel_green = effects.bevel_blue = 255;
        for (int field = 0; cases[i / 2].fields[field].offset; field++) {
            memcpy((char *)&effects + cases[i / 2].fields[field].offset, &cases[i / 2].fields[field].value,
                   sizeof(float));
        }
        reel_draw_begin_group(rig.list, REEL_BLEND_NORMAL, &unchanged);
        reel_draw_effects(rig.list, &effects);
        add_character(-20, REEL_BLEND_NORMAL);
        add_character(25, REEL_BLEND_NORMAL);
        reel_draw_end(rig.list);
        check(gl_magnified, cases[i / 2].name, i % 2);
    }
}

static void add_random_scope(test_random *random, int depth) {
    for (uint32_t count = 1 + test_random_below(random, 3); count > 0; count--) {
        reel_matrix matrix = turned(test_random_between(random, -10, 100), test_random_between(random, -20, 60),
                                    test_random_between(random, 0.4, 2.5), test_random_between(random, -1, 1));
        reel_blend blend = test_random_below(random, 2) ? REEL_BLEND_NORMAL : test_random_below(random, BLEND_COUNT);
        uint32_t kind = depth == 0 ? 0 : test_random_below(random, 5);
        if (kind == 0) {
            bool is_group_only = blend == REEL_BLEND_LAYER || blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE;
            gl_add_quad(rig.list, count % 2 ? rig.art : rig.disc, matrix, is_group_only ? 0 : blend, NULL);
            continue;
        }
        if (kind == 1) begin_mask(matrix);
        if (kind == 2) {
            reel_draw_begin_mix(rig.list);
            reel_draw_branch(rig.list, 0.35f);
            add_random_scope(random, depth - 1);
            reel_draw_branch(rig.list, 0.5f);
        }
        if (kind >= 3) reel_draw_begin_group(rig.list, blend, test_random_below(random, 2) ? &tinted : &unchanged);
        if (kind == 4) reel_draw_filter(rig.list, &(reel_filter){REEL_FILTER_BLUR, .passes = 1, .blur_x = 5}, NULL);
        add_random_scope(random, depth - 1);
        reel_draw_end(rig.list);
    }
}

static void test_random_nestings(void **state) {
    (void)state;
    test_random random = {7};
    for (int i = 0; i < 60; i++) {
        add_character(0, REEL_BLEND_NORMAL);
        add_random_scope(&random, 4);
        check(gl_close, "random", i);
    }
}

/* Many groups share each surface, and from the second frame on some of them come from the cache, moved. */
static void test_cached_pictures(void **state) {
    (void)state;
    for (int frame = 0; frame < 4; frame++) {
        for (int i = 0; i < 24; i++) {
            reel_filter glow = {REEL_FILTER_GLOW,    .passes = 1 + i % 2, .color = {0, 255, 9 * i, 255},
                                .blur_x = 2 + i % 5, .blur_y = 4,         .strength = 2};
            float drift = (float)frame * (i % 3 ? 1 : 0.3f);
            reel_draw_begin_group(rig.list, i % 4 ? REEL_BLEND_NORMAL : REEL_BLEND_LIGHTEN,
                                  i % 2 ? &tinted : &unchanged);
            reel_draw_filter(rig.list, &glow, NULL);
            gl_add_quad(rig.list, rig.art, turned(8 + i % 6 * 18 + drift, 8 + (i - i % 6) * 3, 0.375f, 0), 0, NULL);
            reel_draw_end(rig.list);
        }
        check(gl_close, "cached", frame);
        if (frame > 0) CHECK_INT("hits", reel_gl_last_work(reel_headless_renderer(rig.headless)).cache_hits, 16);
    }
}

/* Has the renderer carry out the plans that another kind of host would ask for. */
static void plan_for(reel_planner_desc desc) {
    reel_gl_renderer *renderer = reel_headless_renderer(rig.headless);
    reel_planner_destroy(renderer->planner);
    renderer->planner = reel_planner_create(&desc, NULL);
}

static void test_a_host_with_basic_blending(void **state) {
    plan_for((reel_planner_desc){.basic_blending = true, .max_pages = 1, .max_side = 160, .cache_side = 100});
    test_blends(state);
    test_masks(state);
    test_random_nestings(state);
}

static void test_a_host_with_single_passes(void **state) {
    plan_for((reel_planner_desc){.basic_blending = true, .single_pass = true});
    test_blends(state);
    /* Offscreen, everything is exact. */
    test_random random = {11};
    for (int i = 0; i < 30; i++) {
        reel_draw_begin_group(rig.list, REEL_BLEND_LAYER, &unchanged);
        add_character(0, REEL_BLEND_NORMAL);
        add_random_scope(&random, 4);
        reel_draw_end(rig.list);
        check(gl_magnified, "single-pass", i);
    }
    /* On the target, a blend mode under a mask or in a fade still acts on the backdrop and on the character. */
    const gl_tolerance approximate = {.most = 12, .wild_share = 0.04, .mean = 1};
    static const reel_blend blends[] = {REEL_BLEND_MULTIPLY, REEL_BLEND_SCREEN,   REEL_BLEND_LIGHTEN,
                                        REEL_BLEND_ADD,      REEL_BLEND_SUBTRACT, REEL_BLEND_OVERLAY};
    reel_pixels opaque = gl_copy_pixels(&backdrop);
    for (size_t i = 3; i < opaque.stride * opaque.height; i += 4) opaque.data[i] = 255;
    for (size_t i = 0; i < 2 * REEL_COUNT(blends); i++) {
        if (i % 2) begin_mask(turned(20.5f, 10, 2.4f, 0.1f));
        reel_draw_begin_mix(rig.list);
        reel_draw_branch(rig.list, 0.95f);
        gl_add_quad(rig.list, rig.disc, turned(30, 20, 1.5f, 0), REEL_BLEND_NORMAL, NULL);
        add_character(20, blends[i / 2]);
        reel_draw_end(rig.list);
        if (i % 2) reel_draw_end(rig.list);
        char row[32];
        snprintf(row, sizeof row, "single-pass-on-target-%zu", i);
        gl_check_list(row, &rig, &opaque, approximate);
        reel_draw_list_begin(rig.list, NULL);
    }
    free(opaque.data);
}

static void test_every_shader_compiles(void **state) {
    (void)state;
    reel_error err;
    CHECK_OK(reel_gl_warm_up(reel_headless_renderer(rig.headless), &err), err);
}

static int open_es(void **state) {
    (void)state;
    rig = gl_rig_open(REEL_GL_ES);
    return 0;
}

static int open_desktop(void **state) {
    (void)state;
    rig = gl_rig_open(REEL_GL_CORE);
    return 0;
}

static int close_rig(void **state) {
    (void)state;
    gl_rig_close(&rig);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_quads),
        cmocka_unit_test(test_parts_of_a_texture),
        cmocka_unit_test(test_blends),
        cmocka_unit_test(test_masks),
        cmocka_unit_test(test_mixes),
        cmocka_unit_test(test_blurs),
        cmocka_unit_test(test_lights),
        cmocka_unit_test(test_matrices),
        cmocka_unit_test(test_effects),
        cmocka_unit_test(test_random_nestings),
        cmocka_unit_test(test_cached_pictures),
        cmocka_unit_test(test_a_host_with_basic_blending),
        cmocka_unit_test(test_a_host_with_single_passes),
    };
    /* Desktop GL runs the same shaders, so it is enough that they all compile and that some draw alike. */
    const struct CMUnitTest desktop_tests[] = {cmocka_unit_test(test_every_shader_compiles),
                                               cmocka_unit_test(test_masks)};
    backdrop = gl_backdrop(WIDTH, HEIGHT);
    int failed = cmocka_run_group_tests_name("OpenGL ES 3", tests, open_es, close_rig);
    failed += cmocka_run_group_tests_name("OpenGL 3.3", desktop_tests, open_desktop, close_rig);
    free(backdrop.data);
    return failed;
}
