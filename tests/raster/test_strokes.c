/* Strokes: caps, joins, paint, and how thin they may be. */
#include "raster/shot.h"

static shot shoot_stroke(const char *row, test_stroke stroke, const char *path, test_place place) {
    test_swf *swf = test_swf_create(NULL);
    if (stroke.fill.type == SWF_FILL_SOLID && stroke.fill.color == 0) stroke.fill.color = BLACK;
    place.id = test_swf_shape(swf, NULL, &stroke, "%s", path);
    return shoot(row, showing(swf, place));
}

static void test_caps_and_joins(void **state) {
    (void)state;
    /* Without caps or a join, the line covers 800 pixels and the corner 1500. */
    static const char line[] = "M 30 50 H 70", corner[] = "M 30 30 H 70 V 70", square[] = "R 30 30 40 40";
#define NO_CAPS .start_cap = SWF_CAP_NONE, .end_cap = SWF_CAP_NONE
    const struct {
        const char *name, *path;
        test_stroke stroke;
        double area;
        spot spots[4];
    } cases[] = {
        {"no caps", line, {20, NO_CAPS}, 800, {{29, 50, CLEAR}, {30, 50, BLACK}}},
        {"round caps", line, {.width = 20}, 800 + M_PI * 100, {{21, 50, BLACK}, {21, 41, CLEAR}}},
        {"square caps",
         line,
         {20, .start_cap = SWF_CAP_SQUARE, .end_cap = SWF_CAP_SQUARE},
         1200,
         {{20, 40, BLACK}, {79, 59, BLACK}}},
        {"square, then round",
         line,
         {20, .start_cap = SWF_CAP_SQUARE},
         1000 + M_PI * 50,
         {{20, 40, BLACK}, {79, 59, CLEAR}}},
        {"round, then none", line, {20, .end_cap = SWF_CAP_NONE}, 800 + M_PI * 50, {{21, 50, BLACK}, {70, 50, CLEAR}}},
        {"a round join", corner, {20, NO_CAPS}, 1500 + M_PI * 25, {{75, 24, BLACK}, {79, 20, CLEAR}}},
        {"a bevel", corner, {20, NO_CAPS, .join = SWF_JOIN_BEVEL}, 1550, {{73, 26, BLACK}, {76, 23, CLEAR}}},
        {"a miter", corner, {20, NO_CAPS, .join = SWF_JOIN_MITER}, 1600, {{79, 20, BLACK}}},
        {"a miter is cut at its limit",
         corner,
         {20, NO_CAPS, .join = SWF_JOIN_MITER, .miter_limit = 1},
         1600 - pow(10 * M_SQRT2 - 10, 2),
         {{75, 24, BLACK}, {79, 20, CLEAR}}},
        {"a closed path is joined", square, {20, NO_CAPS, .join = SWF_JOIN_MITER}, 3200, {{20, 20, BLACK}}},
        {"unless it says not",
         square,
         {20, NO_CAPS, .join = SWF_JOIN_MITER, .no_close = true},
         3100,
         {{25, 25, CLEAR}}},
        {"a dot", "M 50 50 L 50 50", {.width = 20}, M_PI * 100, {{50, 50, BLACK}}},
        {"a thin ring", "E 50 50 40 40", {.width = 2}, M_PI * 160, {{50, 50, CLEAR}}},
    };
#undef NO_CAPS
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        shot s = shoot_stroke(cases[i].name, cases[i].stroke, cases[i].path, (test_place){0});
        CHECK_NEAR(cases[i].name, ink_of(&s), cases[i].area, 4);
        check_spots(cases[i].name, &s, cases[i].spots, 0);
    }
}

static void test_a_stroke_may_be_filled(void **state) {
    (void)state;
    test_stroke stroke = {10, .fill = test_linear((reel_point){20.5f, 0}, RED, (reel_point){80.5f, 0}, BLUE)};
    shot s = shoot_stroke("gradient", stroke, "M 10 50 H 90", (test_place){0});
    check_spots("gradient", &s, SPOTS({12, 50, RED}, {50, 50, 0x800080ff}, {88, 50, BLUE}, {50, 56, CLEAR}), 2);
}

/* How wide a line across the shot is at x = 50. */
static double width_across(const shot *s) {
    double sum = 0;
    for (int y = 0; y < SHOT_SIDE; y++) sum += s->pixels[y][50][3];
    return sum / 255;
}

static void test_width_as_shown(void **state) {
    (void)state;
    static const struct {
        const char *name;
        float width, scale;
        bool marked, fixed_strokes;
        double shown;
    } cases[] = {
        {"a pixel at 0.1x", 1, 0.1f, false, false, 1},
        {"a hairline at 10x", 0.05f, 10, false, false, 1},
        {"no width at 10x", 0, 10, false, false, 1},
        {"a quarter pixel", 0.25f, 1, false, false, 1},
        {"a quarter pixel at 10x", 0.25f, 10, false, false, 2.5},
        {"not scaling, by default", 2, 4, true, false, 8},
        {"not scaling, kept", 2, 4, true, true, 2},
        {"not scaling, kept at 0.25x", 4, 0.25f, true, true, 4},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        test_stroke stroke = {cases[i].width, .fill.color = BLACK, .no_scale_x = cases[i].marked,
                              .no_scale_y = cases[i].marked};
        uint16_t line = test_swf_shape(swf, NULL, &stroke, "M 0 0 H %g", 80 / cases[i].scale);
        showing(swf, (test_place){.id = line, .matrix = reel_matrix_at(10, 50.3f, cases[i].scale)});
        converted c = convert(swf, (reel_convert_desc){.fixed_strokes = cases[i].fixed_strokes});
        shot s = shoot_frame(&c, 0);
        CHECK_NEAR(cases[i].name, width_across(&s), cases[i].shown, 0.1);
        CHECK_INT(cases[i].name, strstr(c.warnings.text, "--fixed-strokes") != NULL,
                  cases[i].marked && !cases[i].fixed_strokes);
        converted_free(&c);
    }
}

static void test_a_line_stays_a_pixel_wide_through_a_zoom(void **state) {
    (void)state;
    enum { FRAMES = 30 };
    test_swf *swf = test_swf_create(NULL);
    uint16_t line = test_swf_shape(swf, NULL, &(test_stroke){1, .fill.color = BLACK}, "M -40 0 H 40");
    for (int frame = 0; frame < FRAMES; frame++)
        showing(swf,
                (test_place){.id = frame ? 0 : line, .matrix = reel_matrix_at(50, 50.3f, powf(0.92f, (float)frame))});
    converted c = convert(swf, (reel_convert_desc){0});
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        shot s = shoot_frame(&c, frame);
        CHECK_NEAR("zoom", width_across(&s), 1, 0.25);
    }
    converted_free(&c);
}

static void test_crowded_lines_add_up(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_swf_begin_shape(swf, NULL);
    uint16_t stroke = test_swf_stroke(swf, (test_stroke){1, .fill.color = BLACK});
    for (int y = 10; y <= 30; y++) test_swf_path(swf, 0, 0, stroke, "M 10 %d H 30", y);
    shot s = shoot("hatching", showing(swf, (test_place){.id = test_swf_end_shape(swf)}));
    check_spots("hatching", &s, SPOTS({20, 19, BLACK}, {20, 20, BLACK}), 8);
}

/* Ruffle's triangles overlap where a line turns back on a very short edge, as a frame of the corpus shows. */
static void test_a_faded_line_does_not_darken_itself(void **state) {
    (void)state;
    shot s = shoot_stroke("hairpin", (test_stroke){.width = 16}, "M 20 20 L 60 20.05 V 20 L 80 80",
                          (test_place){.color = faded_to(0.5f)});
    for (int at = 0; at < SHOT_SIDE * SHOT_SIDE; at++)
        CHECK("hairpin", s.pixels[at / SHOT_SIDE][at % SHOT_SIDE][3] <= 128);
    check_spots("hairpin", &s, SPOTS({60, 20, 0x00000080}, {64, 40, 0x00000080}), 1);
}

static void test_translucent_lines_darken_where_they_cross(void **state) {
    (void)state;
    shot s = shoot_stroke("cross", (test_stroke){10, .fill.color = 0x00000080}, "M 10 50 H 90 M 50 10 V 90",
                          (test_place){0});
    check_spots("cross", &s, SPOTS({20, 50, 0x00000080}, {50, 50, 0x000000c0}), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_caps_and_joins),
        cmocka_unit_test(test_a_stroke_may_be_filled),
        cmocka_unit_test(test_width_as_shown),
        cmocka_unit_test(test_a_line_stays_a_pixel_wide_through_a_zoom),
        cmocka_unit_test(test_crowded_lines_add_up),
        cmocka_unit_test(test_a_faded_line_does_not_darken_itself),
        cmocka_unit_test(test_translucent_lines_darken_where_they_cross),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
