/* Objects as they are placed: on the root, as buttons, with a 9-slice grid, and cached as bitmaps. */
#include "raster/shot.h"

static void check_rect(const char *row, reel_rect got, reel_rect want) {
    CHECK_NEAR(row, got.x, want.x, 1e-3);
    CHECK_NEAR(row, got.y, want.y, 1e-3);
    CHECK_NEAR(row, got.width, want.width, 1e-3);
    CHECK_NEAR(row, got.height, want.height, 1e-3);
}

static reel_rect default_bounds(const converted *c) {
    return reel_pose_bounds(&(reel_pose){.movie = c->movie});
}

static void test_parts_on_the_root_stay_apart(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    uint16_t head = test_swf_rect(swf, 0, 0, 10, 10, RED), body = test_swf_rect(swf, 0, 0, 10, 10, BLUE);
    test_swf_place(swf, (test_place){.depth = 1, .id = head, .matrix = reel_matrix_at(50, 20, 1)});
    converted c = convert(showing(swf, (test_place){.depth = 2, .id = body, .matrix = reel_matrix_at(50, 120, 1)}),
                          (reel_convert_desc){0});
    check_rect("head and body", default_bounds(&c), (reel_rect){50, 20, 10, 110});
    converted_free(&c);
}

static void test_corners_do_not_depend_on_the_resolution(void **state) {
    (void)state;
    for (int i = 0; i < 4; i++) {
        test_swf *swf = test_swf_create(NULL);
        showing(swf, (test_place){.id = test_swf_rect(swf, -30, -50, 40, 40, RED), .matrix = {0, 1, -1, 0, 0, 0}});
        converted c =
            convert(swf, (reel_convert_desc){.scale = 1 + i % 2, .fit = i < 2 ? REEL_FIT_AUTO : REEL_FIT_NONE});
        check_rect("turned square", default_bounds(&c), (reel_rect){10, -30, 40, 40});
        converted_free(&c);
    }
}

static void test_anchors(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_anchor anchor;
        reel_point corner;
    } cases[] = {
        {"none", REEL_ANCHOR_NONE, {10, 20}},
        {"a point", REEL_ANCHOR_POINT, {5, 27}},
        {"centre", REEL_ANCHOR_CENTER, {-20, -30}},
        {"bottom centre", REEL_ANCHOR_BOTTOM_CENTER, {-20, -60}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        showing(swf,
                (test_place){.id = test_swf_rect(swf, 10, 20, 40, 60, RED), .matrix = reel_matrix_at(300, 200, 1)});
        converted c = convert(swf, (reel_convert_desc){.anchor = cases[i].anchor, .anchor_point = {5, -7}});
        check_rect(cases[i].name, default_bounds(&c), (reel_rect){cases[i].corner.x, cases[i].corner.y, 40, 60});
        converted_free(&c);
    }
}

static void test_a_button_shows_its_up_state(void **state) {
    (void)state;
    for (int version = 1; version <= 2; version++) {
        test_swf *swf = test_swf_create(NULL);
        test_place up = {
            .depth = 1, .id = test_swf_rect(swf, 0, 0, 10, 10, GREEN), .matrix = reel_matrix_at(20, 20, 2)};
        test_place over = {.depth = 2, .id = test_swf_rect(swf, 0, 0, 90, 90, RED)};
        shot s = shoot("button", showing(swf, (test_place){.id = test_swf_button(swf, version, up, over)}));
        check_spots("button", &s, SPOTS({20, 20, GREEN}, {39, 39, GREEN}, {50, 50, CLEAR}), 0);
    }
}

static void test_a_grid_keeps_its_corners(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_swf_begin_shape(swf, NULL);
    test_swf_draw(swf, &(test_fill){.color = BLUE}, NULL, "R 0 0 30 30");
    test_swf_draw(swf, &(test_fill){.color = RED}, NULL, "R 0 0 6 6 R 24 24 6 6");
    uint16_t art = test_swf_end_shape(swf), panel = test_swf_begin_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = art});
    test_swf_scaling_grid(swf, test_swf_end_sprite(swf), (reel_rect){10, 10, 10, 10});
    shot s = shoot("panel", showing(swf, (test_place){.id = panel, .matrix = {3, 0, 0, 2, 0, 0}}));
    check_spots("panel", &s,
                SPOTS({4, 4, RED}, {7, 4, BLUE}, {4, 7, BLUE}, {85, 55, RED}, {82, 55, BLUE}, {85, 52, BLUE}), 2);
    CHECK_NEAR("no seam", ink_of(&s), 90 * 60, 1);
}

static uint16_t add_pair(test_swf *swf, reel_blend upper) {
    uint16_t red = test_swf_rect(swf, 0, 0, 20, 20, RED), blue = test_swf_rect(swf, 10, 0, 20, 20, BLUE);
    test_swf_begin_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = red});
    test_swf_place(swf, (test_place){.depth = 2, .id = blue, .blend = upper});
    return test_swf_end_sprite(swf);
}

static void test_a_cached_clip_is_one_picture(void **state) {
    (void)state;
    static const struct {
        const char *name;
        bool cached;
        float opacity;
        reel_blend upper;
        spot spots[3];
    } cases[] = {
        {"parts fade one by one", false, 0.5f, .spots = {{15, 5, 0x404080ff}}},
        {"cached, they fade together", true, 0.5f, .spots = {{15, 5, 0x008080ff}}},
        {"a part adds to the backdrop", false, 1, REEL_BLEND_ADD, {{15, 5, 0xff00ffff}, {25, 5, 0x00ffffff}}},
        {"cached, only to its clip", true, 1, REEL_BLEND_ADD, {{15, 5, 0xff00ffff}, {25, 5, BLUE}}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        test_swf_place(swf, (test_place){.depth = 1, .id = test_swf_rect(swf, 0, 0, 40, 40, GREEN)});
        test_swf_place(swf, (test_place){.depth = 2, .id = add_pair(swf, cases[i].upper), .cached = cases[i].cached});
        shot s = shoot(cases[i].name, showing(swf, (test_place){.depth = 2, .color = faded_to(cases[i].opacity)}));
        check_spots(cases[i].name, &s, cases[i].spots, 2);
    }
}

static void test_an_opaque_background_gets_a_warning(void **state) {
    (void)state;
    for (int opaque = 0; opaque < 2; opaque++) {
        test_swf *swf = test_swf_create(NULL);
        showing(swf, (test_place){.id = add_pair(swf, REEL_BLEND_NORMAL), .background = opaque ? WHITE : 0xffffff00});
        converted c = convert(swf, (reel_convert_desc){0});
        CHECK_INT("warned", strstr(c.warnings.text, "the opaque background of id 3 is skipped") != NULL, opaque);
        converted_free(&c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_parts_on_the_root_stay_apart),
        cmocka_unit_test(test_corners_do_not_depend_on_the_resolution),
        cmocka_unit_test(test_anchors),
        cmocka_unit_test(test_a_button_shows_its_up_state),
        cmocka_unit_test(test_a_grid_keeps_its_corners),
        cmocka_unit_test(test_a_cached_clip_is_one_picture),
        cmocka_unit_test(test_an_opaque_background_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
