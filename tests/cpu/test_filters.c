/* Flash's filters and the stage's effects, against values worked out from their definitions. */
#include "canvas.h"
#include "keyframes/effects.h"

static const reel_rect square = {40, 40, 40, 40};

static void draw_filtered(canvas *c, reel_rect rect, uint32_t color, const reel_filter *filter, const float *values) {
    canvas_begin(c, 0);
    canvas_group(c, REEL_BLEND_NORMAL);
    reel_draw_filter(c->list, filter, values);
    canvas_rect(c, rect, color);
    reel_draw_end(c->list);
    canvas_draw(c);
}

/* One pass of a box of any width, straight from its definition. */
static void reference_box(double *line, int count, double width) {
    static double blurred[4000];
    for (int i = 0; i < count; i++) {
        blurred[i] = 0;
        for (int j = (int)fmax(i - width, 0); j < count && j <= i + width; j++) {
            blurred[i] += line[j] * fmax(fmin(j + 0.5, i + width / 2) - fmax(j - 0.5, i - width / 2), 0) / width;
        }
    }
    memcpy(line, blurred, (size_t)count * sizeof *line);
}

static void test_blur_is_a_box_of_fractional_width(void **state) {
    canvas *c = *state;
    static const struct {
        float width;
        uint8_t passes;
    } cases[] = {{1, 3},  {1.5f, 1},  {2, 1},   {3, 2},   {4.3f, 3}, {9, 1},
                 {20, 2}, {64.5f, 1}, {128, 1}, {254, 1}, {255, 2},  {700.5f, 1}};
    enum { MARGIN = 1000, COUNT = CANVAS_SIDE + 2 * MARGIN };
    for (size_t i = 0; i < 4 * REEL_COUNT(cases); i++) {
        bool is_down = i % 2, is_glow = i / 2 % 2;
        float width = cases[i / 4].width;
        reel_filter filter = {.type = is_glow ? REEL_FILTER_GLOW : REEL_FILTER_BLUR,
                              .flags = REEL_FILTER_HIDE_OBJECT,
                              .passes = cases[i / 4].passes,
                              .color = {255, 255, 255, 255},
                              .strength = 1,
                              .blur_x = is_down ? 0 : width,
                              .blur_y = is_down ? width : 0};
        /* Most of the object is off the target, and still has to count. */
        draw_filtered(c, is_down ? (reel_rect){0, -300, 9, 380} : (reel_rect){-300, 0, 380, 9}, 0xffffffff, &filter,
                      NULL);
        double line[COUNT];
        for (int x = 0; x < COUNT; x++) line[x] = x >= MARGIN - 300 && x < MARGIN + 80 ? 255 : 0;
        for (int pass = 0; pass < filter.passes; pass++) reference_box(line, COUNT, width);
        for (int x = 0; x < CANVAS_SIDE; x++) {
            const uint8_t *got = is_down ? c->pixels[x][4] : c->pixels[4][x];
            CHECK_NEAR("blurred", got[x % 4], line[MARGIN + x], line[MARGIN + x] > 254.999 ? 0.01 : 1 + filter.passes);
        }
    }
}

/* The square, blurred by a box of 5, has alpha 1/5, 2/5 | 3/5, 4/5, 1 across its left edge, at x = 38, 39 | 40, 41, 42.
 */
static void test_glows_and_shadows(void **state) {
    canvas *c = *state;
    enum { INNER = REEL_FILTER_INNER, KNOCKOUT = REEL_FILTER_KNOCKOUT, HIDE = REEL_FILTER_HIDE_OBJECT };
    static const struct {
        const char *name;
        uint8_t flags;
        float offset, strength;
        uint32_t outside, edge, middle; /* At x = 39, 40 and 60. */
    } cases[] = {
        {"outer", 0, 0, 1, 0x66000066, 0x0000ffff, 0x0000ffff},
        {"strength", 0, 0, 2, 0xcc0000cc, 0x0000ffff, 0x0000ffff},
        {"strength clamps", 0, 0, 10, 0xff0000ff, 0x0000ffff, 0x0000ffff},
        {"knockout", KNOCKOUT, 0, 1, 0x66000066, 0, 0},
        {"hidden object", HIDE, 0, 1, 0x66000066, 0x99000099, 0xff0000ff},
        {"inner", INNER, 0, 1, 0, 0x660099ff, 0x0000ffff},
        {"inner knockout", INNER | KNOCKOUT, 0, 1, 0, 0x66000066, 0},
        {"inner, hidden object", INNER | HIDE, 0, 1, 0, 0x66000066, 0},
        {"moved right", 0, 1, 1, 0x33000033, 0x0000ffff, 0x0000ffff},
        {"moved half a pixel left", 0, -0.5f, 1, 0x80000080, 0x0000ffff, 0x0000ffff},
        {"inner, moved right", INNER, 2, 1, 0, 0xcc0033ff, 0x0000ffff},
    };
    for (size_t i = 0; i < 2 * REEL_COUNT(cases); i++) {
        bool is_down = i % 2;
        float offset = cases[i / 2].offset;
        reel_filter filter = {.type = offset == 0 ? REEL_FILTER_GLOW : REEL_FILTER_DROP_SHADOW,
                              .flags = cases[i / 2].flags,
                              .passes = 1,
                              .color = {255, 0, 0, 255},
                              .blur_x = 5,
                              .blur_y = 5,
                              .strength = cases[i / 2].strength,
                              .offset_x = is_down ? 0 : offset,
                              .offset_y = is_down ? offset : 0};
        draw_filtered(c, square, 0x0000ffff, &filter, NULL);
        canvas_check(c, cases[i / 2].name, is_down ? 60 : 39, is_down ? 39 : 60, cases[i / 2].outside, 1);
        canvas_check(c, cases[i / 2].name, is_down ? 60 : 40, is_down ? 40 : 60, cases[i / 2].edge, 1);
        canvas_check(c, cases[i / 2].name, 60, 60, cases[i / 2].middle, 0);
    }
}

/* With an offset of 1, the two readings differ by 2/5 on both sides of an edge: lit on the left, shaded on the right.
 */
static void test_bevels_and_gradients(void **state) {
    canvas *c = *state;
    enum { INNER = REEL_FILTER_INNER, KNOCKOUT = REEL_FILTER_KNOCKOUT, ON_TOP = REEL_FILTER_ON_TOP };
    enum { BEVEL = REEL_FILTER_BEVEL, GLOW_RAMP = REEL_FILTER_GRADIENT_GLOW, BEVEL_RAMP = REEL_FILTER_GRADIENT_BEVEL };
    static const float glow_ramp[] = {0, 255, 0, 0, 0, 102, 255, 0, 0, 255, 204, 0, 255, 0, 255};
    static const float bevel_ramp[] = {26, 255, 0, 0, 255, 128, 255, 255, 0, 0, 230, 0, 255, 0, 255};
    static const struct {
        const char *name;
        uint8_t type, flags;
        uint32_t want[5]; /* At x = 39 | 40, 60, 79 | 80. */
    } cases[] = {
        {"outer bevel", BEVEL, 0, {0x00660066, 0x0000ffff, 0x0000ffff, 0x0000ffff, 0x66000066}},
        {"inner bevel", BEVEL, INNER, {0, 0x006699ff, 0x0000ffff, 0x660099ff, 0}},
        {"full bevel", BEVEL, ON_TOP, {0x00660066, 0x006699ff, 0x0000ffff, 0x660099ff, 0x66000066}},
        {"full knockout", BEVEL, ON_TOP | KNOCKOUT, {0x00660066, 0x00660066, 0, 0x66000066, 0x66000066}},
        {"inner knockout", BEVEL, INNER | KNOCKOUT, {0, 0x00660066, 0, 0x66000066, 0}},
        /* Ratios 128 + 51 and 128 - 51 are halfway to the outer stops. */
        {"full gradient bevel", BEVEL_RAMP, ON_TOP, {0x40800080, 0x408080ff, 0x0000ffff, 0x804080ff, 0x80400080}},
        {"inner gradient bevel", BEVEL_RAMP, INNER, {0, 0x408080ff, 0x0000ffff, 0x804080ff, 0}},
        /* Moved by 1, the glow has ratios 51 | 102, 255, 204 | 153. */
        {"outer gradient glow", GLOW_RAMP, 0, {0x80000080, 0x0000ffff, 0x0000ffff, 0x0000ffff, 0x808000ff}},
        {"full gradient glow", GLOW_RAMP, ON_TOP, {0x80000080, 0xff0000ff, 0x00ff00ff, 0x00ff00ff, 0x808000ff}},
        {"inner gradient glow", GLOW_RAMP, INNER, {0, 0x808000ff, 0x0000ffff, 0x800080ff, 0}},
        {"gradient knockout", GLOW_RAMP, KNOCKOUT, {0x80000080, 0, 0, 0, 0x808000ff}},
    };
    static const int columns[] = {39, 40, 60, 79, 80};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_filter filter = {.type = cases[i].type,
                              .flags = cases[i].flags,
                              .passes = 1,
                              .color = {255, 0, 0, 255},
                              .highlight = {0, 255, 0, 255},
                              .blur_x = 5,
                              .offset_x = 1,
                              .strength = 1,
                              .value_count = 15};
        draw_filtered(c, square, 0x0000ffff, &filter, cases[i].type == GLOW_RAMP ? glow_ramp : bevel_ramp);
        for (int k = 0; k < 5; k++) canvas_check(c, cases[i].name, columns[k], 60, cases[i].want[k], 2);
    }
}

static void test_convolution(void **state) {
    canvas *c = *state;
    enum { CLAMP = REEL_FILTER_CLAMP, KEEP = REEL_FILTER_PRESERVE_ALPHA };
    static const struct {
        const char *name;
        uint8_t flags;
        float values[13];
        uint32_t want[3];
    } cases[] = {
        /* The object is a row of red levels 0x10, 0x40 and 0xa0; beyond it the filter's colour is green. */
        {"the first cell reads the left", CLAMP, {3, 1, 1, 0, 1, 0, 0}, {0x100000ff, 0x100000ff, 0x400000ff}},
        {"the default colour", 0, {3, 1, 1, 0, 0, 0, 1}, {0x400000ff, 0xa00000ff, 0x00ff00ff}},
        {"rows", 0, {1, 3, 2, 0, 1, 1, 0}, {0x088000ff, 0x208000ff, 0x508000ff}},
        {"divisor and bias", CLAMP, {3, 1, 4, 8, 1, 2, 1}, {0x240808ff, 0x540808ff, 0x900808ff}},
        {"sharpening clamps", CLAMP, {3, 3, 1, 0, 0, -1, 0, -1, 5, -1, 0, -1, 0}, {0x000000ff, 0x100000ff, 0xff0000ff}},
        {"edges lose their alpha", CLAMP, {2, 1, 1, 0, -1, 1}, {0, 0, 0}},
        {"unless it is preserved", CLAMP | KEEP, {2, 1, 1, 0, -1, 1}, {0x000000ff, 0x300000ff, 0x600000ff}},
        {"a divisor of 0 is 1", CLAMP, {1, 1, 0, 0, 1}, {0x100000ff, 0x400000ff, 0xa00000ff}},
        {"too few cells: left out", 0, {4, 4, 1, 99}, {0x100000ff, 0x400000ff, 0xa00000ff}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        canvas_begin(c, 0);
        canvas_group(c, REEL_BLEND_NORMAL);
        reel_filter filter = {
            .type = REEL_FILTER_CONVOLUTION, .flags = cases[i].flags, .color = {0, 255, 0, 255}, .value_count = 13};
        reel_draw_filter(c->list, &filter, cases[i].values);
        reel_texture *row = canvas_texture(c, 3, 1, (const uint32_t[]){0x100000ff, 0x400000ff, 0xa00000ff});
        reel_draw_list_add_texture(c->list, row, reel_matrix_at(10, 10, 1), NULL);
        reel_draw_end(c->list);
        canvas_draw(c);
        for (int x = 0; x < 3; x++) canvas_check(c, cases[i].name, 10 + x, 10, cases[i].want[x], 1);
    }
}

static void test_filters_run_in_order_before_the_colour(void **state) {
    canvas *c = *state;
    static const float red_to_green[20] = {0, 0, 0, 0, 32, 1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0.5f, 0};
    canvas_begin(c, 0);
    reel_draw_begin_group(c->list, REEL_BLEND_NORMAL, &(reel_color_transform){{1, 0.5f, 1, 1}, {0}});
    reel_draw_filter(
        c->list,
        &(reel_filter){.type = REEL_FILTER_DROP_SHADOW, .color = {255, 0, 0, 255}, .offset_x = 50, .strength = 1},
        NULL);
    reel_draw_filter(c->list, &(reel_filter){.type = REEL_FILTER_COLOR_MATRIX, .value_count = 20}, red_to_green);
    canvas_rect(c, (reel_rect){-40, 0, 20, 20}, 0x0000ffff);
    canvas_rect(c, (reel_rect){40, 40, 20, 20}, 0x0000ff80);
    reel_draw_end(c->list);
    canvas_draw(c);
    canvas_check(c, "the shadow of what is out of view", 20, 10, 0x10400080, 1);
    canvas_check(c, "the matrix works on straight colour", 50, 50, 0x08004040, 1);
    canvas_check(c, "a gap", 70, 50, 0, 0);
}

static reel_effects no_effects(void) {
    return reel_transform_effects(reel_transform_default(), (reel_rect){0, 0, CANVAS_SIDE, CANVAS_SIDE}, 1);
}

static void draw_effects(canvas *c, const reel_effects *effects, reel_rect rect, uint32_t color) {
    canvas_begin(c, 0);
    canvas_group(c, REEL_BLEND_NORMAL);
    reel_draw_effects(c->list, effects);
    canvas_rect(c, rect, color);
    reel_draw_end(c->list);
    canvas_draw(c);
}

#define FIELD(name) offsetof(reel_effects, name)

/* Each case sets up to four fields, draws the square in 0x804020ff, and looks at one pixel. */
static void test_effects(void **state) {
    canvas *c = *state;
    static const struct {
        const char *name;
        struct {
            size_t field;
            float value;
        } set[4];
        int x, y;
        uint32_t want;
    } cases[] = {
        {"none", {{0}}, 60, 60, 0x804020ff},
        {"gamma", {{FIELD(gamma), 2}}, 60, 60, 0xb5805aff},
        {"saturation", {{FIELD(saturation), 0}}, 60, 60, 0x4b4b4bff},
        {"contrast, then brightness", {{FIELD(contrast), 0.5f}, {FIELD(brightness), 1.5f}}, 60, 60, 0xc09078ff},
        {"gamma, then colour", {{FIELD(gamma), 2}, {FIELD(color_green), 127.5f}}, 60, 60, 0xb5405aff},
        {"bevel's rim",
         {{FIELD(bevel), 0.5f}, {FIELD(bevel_thickness), 4}, {FIELD(bevel_blue), 0}},
         43,
         60,
         0xc0a020ff},
        {"inside the rim", {{FIELD(bevel), 1}, {FIELD(bevel_thickness), 4}}, 44, 60, 0x804020ff},
        {"bevel turned",
         {{FIELD(bevel), 1}, {FIELD(bevel_thickness), 4}, {FIELD(bevel_rotation), 90}},
         60,
         41,
         0xffffffff},
        {"soft bevel",
         {{FIELD(bevel), 1}, {FIELD(bevel_thickness), 9}, {FIELD(bevel_softness), 1}},
         49,
         60,
         0xb89583ff},
        {"bloom", {{FIELD(bloom), 0.5f}, {FIELD(bloom_threshold), 0.3f}}, 60, 60, 0xc06030ff},
        {"under the threshold", {{FIELD(bloom), 0.5f}, {FIELD(bloom_threshold), 0.32f}}, 60, 60, 0x804020ff},
        {"bloom spills", {{FIELD(bloom), 1}, {FIELD(bloom_blur), 4}}, 39, 60, 0x3c1e0f3c},
        {"bloom's brightness alone", {{FIELD(bloom_brightness), 0.5f}}, 60, 60, 0x402010ff},
        {"red from the left", {{FIELD(rgb_film), 1}}, 85, 60, 0x80000080},
        {"green from below", {{FIELD(rgb_film), -3}}, 60, 75, 0x800020ff},
        {"split at half size", {{FIELD(rgb_film), 1}, {FIELD(pixel_scale), 0.5f}}, 85, 60, 0},
        {"inside the disc", {{FIELD(radius_alpha), 0.2f}}, 79, 49, 0x804020ff},
        {"the disc's rim", {{FIELD(radius_alpha), 0.2f}}, 79, 44, 0x4c261397},
        {"x is stretched", {{FIELD(radius_alpha), 0.2f}}, 56, 79, 0},
        {"reflection", {{FIELD(reflection_film), 1}}, 60, 119, 0x804020ff},
        {"past the reflection", {{FIELD(reflection_film), 1}}, 60, 120, 0},
        {"glitch moves a slice", {{FIELD(glitch_film), 1}}, 131, 50, 0x804020ff},
        {"and leaves a gap", {{FIELD(glitch_film), 1}}, 60, 50, 0},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_effects effects = no_effects();
        for (int k = 0; k < 4 && cases[i].set[k].field; k++)
            memcpy((char *)&effects + cases[i].set[k].field, &cases[i].set[k].value, sizeof(float));
        draw_effects(c, &effects, square, 0x804020ff);
        canvas_check(c, cases[i].name, cases[i].x, cases[i].y, cases[i].want, 2);
    }
}

static void test_effect_blur_is_nearly_gaussian(void **state) {
    canvas *c = *state;
    static const float sizes[] = {2, 5, 24};
    for (size_t i = 0; i < REEL_COUNT(sizes); i++) {
        reel_effects effects = no_effects();
        effects.blur = 2 * sizes[i];
        effects.pixel_scale = 0.5f;
        draw_effects(c, &effects, (reel_rect){80, -200, 300, 500}, 0xffffffff);
        for (int x = 0; x < CANVAS_SIDE; x++) {
            CHECK_NEAR("an edge", c->pixels[80][x][3], 127.5 * erfc((79.5 - x) / (0.65 * sizes[i] * sqrt(2))), 5);
        }
    }
}

static void test_dots_and_shockwave(void **state) {
    canvas *c = *state;
    reel_effects effects = no_effects();
    effects.dot_film = 1;
    draw_effects(c, &effects, square, 0x60a080ff);
    for (int i = 0; i < 40 * 40; i++) {
        int column = 40 + i % 40, row = 40 + i / 40;
        double x = column + 0.5, y = row + 0.5;
        double level = 10 * 128 / 255.0 - 5 + 4 * sin(x * cos(5) - y * sin(5)) * sin(x * sin(5) + y * cos(5));
        CHECK_NEAR("halftone", c->pixels[row][column][i % 3], 255 * fmin(fmax(level, 0), 1), 3);
    }
    /* The ring's centre is at (20, 10.5) and its radius is 60; the object starts at x = 90. */
    effects = no_effects();
    effects.pixel_scale = 0.5f;
    effects.box = (reel_rect){20 - 640, 10.5f - 360, 1280, 720};
    effects.shockwave = 0.24f;
    draw_effects(c, &effects, (reel_rect){90, 0, 70, 160}, 0xffffffff);
    for (int x = 20; x < 150; x++) {
        double u = fmin(fmax((x + 0.5 - 20 - 60) / 40, -1), 1), read = x + 0.5 + 37.5 / 2 * sin(M_PI * u) * (1 - u * u);
        CHECK_NEAR("shockwave", c->pixels[10][x][3], 255 * fmin(fmax(read - 89.5, 0), 1), 6);
    }
}

static double mean_level(const canvas *c, int x0, int y0, int side, int channel) {
    double sum = 0;
    for (int y = y0; y < y0 + side; y++) {
        for (int x = x0; x < x0 + side; x++) sum += c->pixels[y][x][channel];
    }
    return sum / (side * side);
}

static void test_old_film_and_rays(void **state) {
    canvas *c = *state;
    reel_effects effects = no_effects();
    effects.old_film = 1;
    draw_effects(c, &effects, (reel_rect){0, 0, 160, 150}, 0x00c0c0ff);
    CHECK_NEAR("sepia red", mean_level(c, 60, 60, 40, 0), 128 * (0.7 + 0.6 * 112 / 255) - 0.15 * 255, 1);
    CHECK_NEAR("sepia blue", mean_level(c, 60, 60, 40, 2), 128 * (0.7 + 0.6 * 20 / 255) - 0.15 * 255, 1);
    CHECK("vignette", mean_level(c, 0, 0, 10, 0) < 0.7 * mean_level(c, 60, 60, 40, 0));
    int rough = 0;
    for (int y = 60; y < 100; y++) rough += abs(c->pixels[y][80][0] - c->pixels[y + 1][80][0]) > 0;
    CHECK_INT("grain", rough, 0);
    canvas_check(c, "nothing beside the object", 80, 155, 0, 0);

    effects = no_effects();
    effects.godray_film = 1;
    draw_effects(c, &effects, (reel_rect){0, 0, 150, 160}, 0x000000ff);
    CHECK("rays", mean_level(c, 0, 0, 60, 0) > 15);
    CHECK_NEAR("are white", mean_level(c, 0, 0, 60, 0), mean_level(c, 0, 0, 60, 2), 0);
    /* 15 left and 26 down is along a ray, which has faded by then. */
    for (int x = 20; x < 150; x++) CHECK_NEAR("slant", c->pixels[26][x - 15][0], c->pixels[0][x][0] * 133.5 / 159.5, 4);
    for (int x = 0; x < 150; x++) canvas_check(c, "none at the bottom", x, 159, 0x000000ff, 1);
    canvas_check(c, "none beside the object", 155, 5, 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_blur_is_a_box_of_fractional_width),
        cmocka_unit_test(test_glows_and_shadows),
        cmocka_unit_test(test_bevels_and_gradients),
        cmocka_unit_test(test_convolution),
        cmocka_unit_test(test_filters_run_in_order_before_the_colour),
        cmocka_unit_test(test_effects),
        cmocka_unit_test(test_effect_blur_is_nearly_gaussian),
        cmocka_unit_test(test_dots_and_shockwave),
        cmocka_unit_test(test_old_film_and_rays),
    };
    return cmocka_run_group_tests(tests, canvas_set_up, canvas_tear_down);
}
