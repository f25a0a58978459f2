/* Fills: their outlines, their paint, and how they meet. */
#include "raster/shot.h"

static shot shoot_shape(const char *row, test_swf *swf) {
    return shoot(row, showing(swf, (test_place){.id = test_swf_end_shape(swf)}));
}

static test_swf *begin_shape(const test_shape *desc) {
    test_swf *swf = test_swf_create(NULL);
    test_swf_begin_shape(swf, desc);
    return swf;
}

static void test_outlines(void **state) {
    (void)state;
    static const struct {
        const char *name, *path;
        bool nonzero;
        double area;
    } cases[] = {
        {"a square off the grid", "R 10.25 10.5 30.5 20.25", false, 30.5 * 20.25},
        {"a circle", "E 50 50 40 40", false, M_PI * 1600},
        {"a hole by even-odd", "R 10 10 60 60 R 30 30 20 20", false, 3200},
        {"no hole by non-zero", "R 10 10 60 60 R 30 30 20 20", true, 3600},
        {"edges out of order", "M 50 50 H 10 M 10 10 H 50 M 10 50 V 10 M 50 10 V 50", false, 1600},
        {"an open outline in pieces", "M 50 10 V 50 M 10 10 H 50 M 50 50 H 10", false, 1600},
        /* Ruffle fills part of such a notch in one frame of the corpus. */
        {"a notch beside a sliver", "M 10 10 H 90 L 20 50 L 90 90 H 10 V 50.2 H 10.05 V 50 H 10 Z", false, 3600},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = begin_shape(&(test_shape){.nonzero = cases[i].nonzero});
        test_swf_path(swf, 0, test_swf_fill(swf, test_solid(RED)), 0, "%s", cases[i].path);
        shot s = shoot_shape(cases[i].name, swf);
        CHECK_NEAR(cases[i].name, ink_of(&s), cases[i].area, cases[i].area * 0.004);
    }
}

static void test_every_version_and_either_side(void **state) {
    (void)state;
    for (int version = 1; version <= 4; version++) {
        test_swf *swf = begin_shape(&(test_shape){.version = version});
        uint16_t fill = test_swf_fill(swf, test_solid(0x336699ff));
        test_swf_path(swf, 0, fill, 0, "M 10 10 H 50 V 50");
        test_swf_path(swf, fill, 0, 0, "M 10 10 V 50 H 50");
        shot s = shoot_shape("version", swf);
        check_spots("version", &s, SPOTS({10, 10, 0x336699ff}, {49, 49, 0x336699ff}, {9, 10, CLEAR}, {50, 49, CLEAR}),
                    0);
    }
}

static void test_gradients(void **state) {
    (void)state;
    /* From x = 20.5 to 60.5, and around (40.5, 40.5) with a radius of 20: the centres of pixels. */
    const reel_matrix m = {20, 0, 0, 20, 40.5f, 40.5f};
#define GREYS .matrix = m, .stops = { {0, BLACK}, {255, WHITE} }
    const struct {
        const char *name;
        test_fill fill;
        spot spots[5];
    } cases[] = {
        {"linear, padded",
         {SWF_FILL_LINEAR, GREYS},
         {{5, 9, BLACK}, {30, 9, 0x404040ff}, {50, 70, 0xbfbfbfff}, {70, 9, WHITE}}},
        {"linear, reflected",
         {SWF_FILL_LINEAR, GREYS, .spread = SWF_SPREAD_REFLECT},
         {{10, 9, 0x404040ff}, {70, 9, 0xbfbfbfff}}},
        {"linear, repeated",
         {SWF_FILL_LINEAR, GREYS, .spread = SWF_SPREAD_REPEAT},
         {{10, 9, 0xbfbfbfff}, {70, 9, 0x404040ff}}},
        {"linear light", {SWF_FILL_LINEAR, GREYS, .linear_rgb = true}, {{30, 9, 0x898989ff}, {40, 9, 0xbcbcbcff}}},
        {"turned",
         {SWF_FILL_LINEAR, .matrix = {0, 20, -20, 0, 40.5f, 40.5f}, .stops = {{0, BLACK}, {255, WHITE}}},
         {{9, 30, 0x404040ff}, {70, 30, 0x404040ff}}},
        {"radial, padded",
         {SWF_FILL_RADIAL, GREYS},
         {{40, 40, BLACK}, {50, 40, 0x808080ff}, {40, 25, 0xbfbfbfff}, {65, 40, WHITE}}},
        {"radial, reflected", {SWF_FILL_RADIAL, GREYS, .spread = SWF_SPREAD_REFLECT}, {{65, 40, 0xbfbfbfff}}},
        {"radial, repeated", {SWF_FILL_RADIAL, GREYS, .spread = SWF_SPREAD_REPEAT}, {{65, 40, 0x404040ff}}},
        {"focal",
         {SWF_FILL_RADIAL, GREYS, .focus = 0.5f},
         {{50, 40, BLACK}, {55, 40, 0x808080ff}, {35, 40, 0x808080ff}}},
        {"inner stops",
         {SWF_FILL_LINEAR, .matrix = m, .stops = {{64, RED}, {128, GREEN}, {192, BLUE}}},
         {{25, 9, RED}, {35, 9, 0x808000ff}, {45, 9, 0x008080ff}, {55, 9, BLUE}}},
        {"a hard edge",
         {SWF_FILL_LINEAR, .matrix = m, .stops = {{0, RED}, {128, RED}, {128, BLUE}, {255, BLUE}}},
         {{39, 9, RED}, {41, 9, BLUE}}},
        {"straight colour is interpolated",
         {SWF_FILL_LINEAR, .matrix = m, .stops = {{0, RED}, {255, 0x0000ff00}}},
         {{40, 9, 0x80008080}}},
        {"one stop", {SWF_FILL_RADIAL, .matrix = m, .stops = {{100, GREEN}}}, {{40, 40, GREEN}, {70, 70, GREEN}}},
        {"a flat matrix",
         {SWF_FILL_LINEAR, .matrix = {0, 0, 0, 20, 0, 0}, .stops = {{0, RED}, {255, BLUE}}},
         {{40, 40, RED}}},
        {"no stops", {SWF_FILL_LINEAR, .matrix = m}, {{40, 40, BLACK}}},
    };
#undef GREYS
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = begin_shape(NULL);
        test_swf_draw(swf, &cases[i].fill, NULL, "R 0 0 80 80");
        shot s = shoot_shape(cases[i].name, swf);
        check_spots(cases[i].name, &s, cases[i].spots, 3);
    }
}

static void test_fills_that_share_an_edge_leave_no_seam(void **state) {
    (void)state;
    static const struct {
        const char *name, *edge, *back;
        uint8_t alpha;
        bool layered;
        int side, tolerance;
    } cases[] = {
        {"a diagonal", "L", "L", 255, false, 80, 0},
        {"a curve", "Q 3 12", "Q 3 12", 255, false, 80, 0},
        {"translucent", "L", "L", 128, false, 80, 1},
        {"two layers of a small shape", "L", "L", 255, true, 30, 0},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        int width = cases[i].side, height = width - 7;
        test_swf *swf = begin_shape(NULL);
        uint16_t red = test_swf_fill(swf, test_solid(0xff000000 | cases[i].alpha));
        test_swf_path(swf, 0, red, 0, "M 0 0 H %d V %d %s 0 0", width, height, cases[i].back);
        if (cases[i].layered) test_swf_new_layer(swf);
        uint16_t green = test_swf_fill(swf, test_solid(0x00ff0000 | cases[i].alpha));
        test_swf_path(swf, 0, green, 0, "M 0 0 %s %d %d H 0 Z", cases[i].edge, width, height);
        shot s = shoot_shape(cases[i].name, swf);
        for (int y = 0; y < height; y++) {
            for (int x = 0; x < width; x++)
                CHECK_NEAR(cases[i].name, s.pixels[y][x][3], cases[i].alpha, cases[i].tolerance);
        }
    }
}

static void test_a_faded_shape_shows_its_lower_layers(void **state) {
    (void)state;
    test_swf *swf = begin_shape(NULL);
    test_swf_draw(swf, &(test_fill){.color = RED}, NULL, "R 10 10 40 40");
    test_swf_draw(swf, &(test_fill){.color = BLUE}, NULL, "R 30 30 40 40");
    showing(swf, (test_place){.id = test_swf_end_shape(swf)});
    converted c = convert(showing(swf, (test_place){.color = faded_to(0.5f)}), (reel_convert_desc){0});
    shot whole = shoot_frame(&c, 0), faded = shoot_frame(&c, 1);
    check_spots("whole", &whole, SPOTS({20, 20, RED}, {40, 40, BLUE}), 0);
    check_spots("faded", &faded, SPOTS({20, 20, 0xff000080}, {40, 40, 0x5500aabf}, {60, 60, 0x0000ff80}), 2);
    converted_free(&c);
}

static void test_a_mask_is_the_area_of_its_fills(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    uint16_t mask =
        test_swf_shape(swf, &(test_fill){.color = 0x12345600}, &(test_stroke){10, .fill.color = BLUE}, "R 20 20 30 30");
    test_swf_place(swf, (test_place){.depth = 1, .id = mask, .clip_depth = 2});
    shot s = shoot("mask", showing(swf, (test_place){.depth = 2, .id = test_swf_rect(swf, 0, 0, 100, 100, RED)}));
    check_spots("mask", &s, SPOTS({20, 20, RED}, {49, 49, RED}, {18, 30, CLEAR}), 0);
    CHECK_NEAR("mask", ink_of(&s), 900, 1);
}

static void test_morphs(void **state) {
    (void)state;
    for (int version = 1; version <= 2; version++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t morph =
            test_swf_morph(swf, (test_morph){version, "R 10 10 20 20", "R 30 30 60 60", &(test_fill){.color = RED},
                                             &(test_fill){.color = BLUE}, &(test_stroke){2, .fill.color = BLACK},
                                             &(test_stroke){10, .fill.color = WHITE}});
        showing(swf, (test_place){.id = morph});
        showing(swf, (test_place){.ratio = 32768});
        converted c = convert(showing(swf, (test_place){.ratio = 65535}), (reel_convert_desc){0});
        CHECK_INT("only the ratios in use", c.summary.images, 3);
        shot start = shoot_frame(&c, 0), middle = shoot_frame(&c, 1), end = shoot_frame(&c, 2);
        check_spots("start", &start, SPOTS({8, 20, CLEAR}, {9, 20, BLACK}, {11, 20, RED}, {31, 20, CLEAR}), 1);
        check_spots("middle", &middle,
                    SPOTS({16, 40, CLEAR}, {17, 40, 0x808080ff}, {23, 40, 0x800080ff}, {63, 40, CLEAR}), 1);
        check_spots("end", &end, SPOTS({24, 60, CLEAR}, {25, 60, WHITE}, {35, 60, BLUE}, {95, 60, CLEAR}), 1);
        converted_free(&c);
    }
}

static void test_a_morph_bends_lines_and_moves_gradients(void **state) {
    (void)state;
    test_fill start = test_linear((reel_point){0, 0}, BLACK, (reel_point){40, 0}, WHITE);
    test_fill end = test_linear((reel_point){41, 0}, BLACK, (reel_point){81, 0}, RED);
    test_swf *swf = test_swf_create(NULL);
    uint16_t morph = test_swf_morph(swf, (test_morph){.start = "M 10 50 H 70 V 80 H 10 Z",
                                                      .end = "M 10 50 Q 40 -10 70 50 V 80 H 10 Z",
                                                      .start_fill = &start,
                                                      .end_fill = &end});
    shot s = shoot("bent", showing(swf, (test_place){.id = morph, .ratio = 32768}));
    CHECK_NEAR("bent", ink_of(&s), 60 * 30 + 60 * 15 * 2 / 3.0, 6);
    check_spots("moved", &s, SPOTS({15, 60, BLACK}, {40, 60, 0x804040ff}, {65, 60, 0xff8080ff}), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_outlines),
        cmocka_unit_test(test_every_version_and_either_side),
        cmocka_unit_test(test_gradients),
        cmocka_unit_test(test_fills_that_share_an_edge_leave_no_seam),
        cmocka_unit_test(test_a_faded_shape_shows_its_lower_layers),
        cmocka_unit_test(test_a_mask_is_the_area_of_its_fills),
        cmocka_unit_test(test_morphs),
        cmocka_unit_test(test_a_morph_bends_lines_and_moves_gradients),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
