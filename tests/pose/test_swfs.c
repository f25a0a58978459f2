/* Faults that users of similar tools have met, and Flash's compositing, from SWFs through to pixels. */
#include "reel/convert.h"
#include "reel/cpu.h"
#include "showing.h"
#include "support/swf_writer.h"

enum { SIDE = 40 };

static const uint32_t red = 0xff0000ff, green = 0x00ff00ff, blue = 0x0000ffff, white = 0xffffffff, black = 0x000000ff;

typedef struct show {
    reel_movie *movie;
    reel_player *player;
} show;

static show convert(test_swf *swf) {
    reel_error err;
    reel_conversion *conversion = reel_convert(test_swf_finish(swf), NULL, &err);
    CHECK_OK(conversion, err);
    reel_movie *movie = reel_conversion_movie(conversion, &err);
    CHECK_OK(movie, err);
    reel_conversion_destroy(conversion);
    test_swf_destroy(swf);
    return (show){movie, create_player(movie, (reel_player_desc){.root = REEL_ROOT_KEEP})};
}

static void destroy_show(show s) {
    reel_player_destroy(s.player);
    reel_movie_destroy(s.movie);
}

/* The colour at a point, over black. */
static uint32_t color_at(const reel_player *player, int x, int y) {
    uint8_t pixels[SIDE][SIDE][4] = {{{0}}};
    for (int i = 0; i < SIDE * SIDE; i++) pixels[i / SIDE][i % SIDE][3] = 255;
    reel_pixels target = {.data = &pixels[0][0][0], .width = SIDE, .height = SIDE, .premultiplied = true};
    reel_draw_list *list = create_list(NULL);
    reel_cpu_renderer *renderer = reel_cpu_create(NULL, NULL);
    draw_player(player, NULL, list);
    CHECK("render", renderer && reel_cpu_draw(renderer, list, &target, NULL));
    reel_cpu_destroy(renderer);
    reel_draw_list_destroy(list);
    const uint8_t *p = pixels[y][x];
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}

static char letter_at(const reel_player *player, int x, int y) {
    uint32_t color = color_at(player, x, y);
    return color == red     ? 'r'
           : color == green ? 'g'
           : color == blue  ? 'b'
           : color == white ? 'w'
           : color == black ? '.'
                            : '?';
}

/* One letter for each frame, by playing and by seeking. */
static void check_colors(const char *row, reel_player *player, int x, const char *want) {
    char played[64] = "", sought[64] = "";
    uint32_t count = (uint32_t)strlen(want);
    reel_player_seek(player, 0);
    for (uint32_t frame = 0; frame < count; frame++, reel_player_update(player, 1000.0 / 24)) {
        played[frame] = letter_at(player, x, 5);
    }
    for (uint32_t frame = count; frame-- > 0;) {
        reel_player_seek_frame(player, frame);
        sought[frame] = letter_at(player, x, 5);
    }
    CHECK_STR(row, played, want);
    CHECK_STR(row, sought, want);
}

/* Each frame is a bar of the next colour: red, green, blue, white. */
static void show_colors(test_swf *swf, uint16_t depth, bool stops) {
    const uint32_t colors[] = {red, green, blue, white};
    EACH_ROW(i, colors) {
        uint16_t bar = test_swf_rect(swf, 0, 0, SIDE, 10, colors[i]);
        test_swf_place(swf, (test_place){.depth = depth, .id = bar, .replace = i > 0});
        if (stops && i + 1 == REEL_COUNT(colors)) test_swf_stop(swf);
        test_swf_show(swf, 1);
    }
}

static uint16_t define_colors(test_swf *swf, bool stops) {
    test_swf_begin_sprite(swf);
    show_colors(swf, 1, stops);
    return test_swf_end_sprite(swf);
}

static void test_children_start_when_placed(void **state) {
    (void)state;
    static const struct {
        const char *name, *want;
        uint32_t first, last;
        bool stops;
    } cases[] = {
        {"a 4-frame child placed on frame 3", "...rgbwrgb...rgb", 3, 9, false},
        {"a child that stops, on frames 2 to 8 of 10", "..rgbwwww...rgbwwww...r", 2, 8, true},
        {"a child that stops, on every frame", "rgbwrgbwr", 0, 9, true},
    };
    EACH_ROW(i, cases) {
        for (int as3 = 0; as3 < 2; as3++) {
            test_swf *swf = test_swf_create(&(test_swf_desc){.as3 = as3});
            uint16_t child = define_colors(swf, cases[i].stops);
            for (uint32_t frame = 0; frame < 10; frame++) {
                if (frame == cases[i].first) test_swf_place(swf, (test_place){.depth = 1, .id = child});
                if (frame == cases[i].last + 1) test_swf_remove(swf, 1);
                test_swf_show(swf, 1);
            }
            show s = convert(swf);
            check_colors(cases[i].name, s.player, 5, cases[i].want);
            destroy_show(s);
        }
    }
}

static void test_skew_under_a_mirror(void **state) {
    (void)state;
    const reel_matrix mirror = {-1, 0, 0, 1, 100, 20}, skew = {1, 0, 0.57735f, 1, 7, 3};
    test_swf *swf = test_swf_create(NULL);
    uint16_t box = test_swf_rect(swf, 0, 0, 20, 10, red), parent = test_swf_begin_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = box, .matrix = skew});
    test_swf_end_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = parent, .matrix = mirror});
    test_swf_place(swf, (test_place){.depth = 2, .id = box});
    test_swf_show(swf, 1);
    show s = convert(swf);
    reel_draw_list *list = create_list(NULL);
    draw_player(s.player, NULL, list);
    reel_draw_data data = reel_draw_list_data(list);
    CHECK_INT("the part, and the same shape by itself", data.quad_count, 2);
    for (int i = 0; i < 4; i++) {
        reel_point plain = data.quads[1].corners[i], got = data.quads[0].corners[i];
        CHECK_NEAR("x", got.x, 100 - (plain.x + 0.57735 * plain.y + 7), 1e-3);
        CHECK_NEAR("y", got.y, 20 + plain.y + 3, 1e-3);
    }
    reel_draw_list_destroy(list);
    destroy_show(s);
}

static void test_a_mask_over_changing_shapes(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    uint16_t faint = test_swf_rect(swf, 0, 0, 10, 10, 0x00000001);
    test_swf_place(swf, (test_place){.depth = 1, .id = faint, .clip_depth = 2});
    show_colors(swf, 2, false);
    show s = convert(swf);
    check_colors("inside", s.player, 5, "rgbwr");
    check_colors("outside", s.player, 15, ".....");
    destroy_show(s);
}

static void test_a_hat(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    uint16_t cap = test_swf_rect(swf, 0, 0, 10, 10, red), crown = test_swf_rect(swf, 0, 0, 10, 10, blue);
    test_swf_export(swf, crown, "Crown");
    uint16_t body = test_swf_begin_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = cap, .name = "hat", .matrix = reel_matrix_at(15, 0, 1)});
    test_swf_end_sprite(swf);
    test_swf_place(swf, (test_place){.depth = 1, .id = body, .matrix = reel_matrix_at(5, 0, 1)});
    test_swf_show(swf, 1);
    show s = convert(swf);
    reel_overrides *overrides = create_overrides(s.movie);
    reel_part hat = find_part(s.movie, "hat");
    CHECK("overrides", reel_player_set_overrides(s.player, overrides, NULL));
    check_colors("as it is", s.player, 25, "r");
    CHECK("swap", reel_overrides_swap(overrides, hat, "Crown", NULL));
    check_colors("swapped for a symbol that is placed nowhere", s.player, 25, "b");
    CHECK("hide", reel_overrides_hide(overrides, hat, true, NULL));
    check_colors("hidden", s.player, 25, ".");
    reel_pose pose = reel_player_pose(s.player);
    reel_part_info info;
    CHECK("its matrix", reel_pose_find(&pose, hat, &info) && info.matrix.tx == 20 && info.matrix.ty == 0);
    reel_overrides_destroy(overrides);
    destroy_show(s);
}

/* Over green lies a clip of a red bar and, inside a further clip, a short blue one. */
static void test_compositing(void **state) {
    (void)state;
    static const test_filter glow = {.type = REEL_FILTER_GLOW, .color = 0xffffffff, .blur_x = 2, .blur_y = 2};
    static const struct {
        const char *name, *want; /* Where the short bar is, and beside it. */
        reel_blend outer, middle, bar;
        bool middle_glows;
    } cases[] = {
        {"plain", "br", .outer = REEL_BLEND_NORMAL},
        {"a part blends with the backdrop", "..", .outer = REEL_BLEND_MULTIPLY},
        {"Erase in a Layer", "gr", REEL_BLEND_LAYER, .bar = REEL_BLEND_ERASE},
        {"Erase without one", "rr", .bar = REEL_BLEND_ERASE},
        {"Erase in a nearer Layer", "rr", REEL_BLEND_LAYER, REEL_BLEND_LAYER, .bar = REEL_BLEND_ERASE},
        {"Erase through a blended group", "gr", REEL_BLEND_LAYER, REEL_BLEND_ADD, .bar = REEL_BLEND_ERASE},
        {"a filtered group is a picture of its own", "rr", REEL_BLEND_LAYER, .bar = REEL_BLEND_ERASE,
         .middle_glows = true},
        {"an opaque Alpha keeps all", "rr", REEL_BLEND_LAYER, .bar = REEL_BLEND_ALPHA},
    };
    EACH_ROW(i, cases) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t middle = test_swf_begin_sprite(swf);
        test_swf_place(swf, (test_place){1, test_swf_rect(swf, 0, 0, 10, 10, blue), .blend = cases[i].bar});
        test_swf_end_sprite(swf);
        uint16_t outer = test_swf_begin_sprite(swf);
        test_swf_place(swf, (test_place){1, .id = test_swf_rect(swf, 0, 0, SIDE, 10, red)});
        test_swf_place(swf, (test_place){2, middle, .blend = cases[i].middle,
                                         .filters = cases[i].middle_glows ? &glow : NULL,
                                         .filter_count = cases[i].middle_glows});
        test_swf_end_sprite(swf);
        test_swf_place(swf, (test_place){1, .id = test_swf_rect(swf, 0, 0, SIDE, SIDE, green)});
        test_swf_place(swf, (test_place){2, outer, .blend = cases[i].outer});
        test_swf_show(swf, 1);
        show s = convert(swf);
        char got[] = {letter_at(s.player, 5, 5), letter_at(s.player, 25, 5), '\0'};
        CHECK_STR(cases[i].name, got, cases[i].want);
        destroy_show(s);
    }
}

static void test_a_faded_character_has_no_dark_overlap(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    uint16_t box = test_swf_rect(swf, 0, 0, 20, 10, white);
    test_swf_place(swf, (test_place){.depth = 1, .id = box});
    test_swf_place(swf, (test_place){.depth = 2, .id = box, .matrix = reel_matrix_at(10, 0, 1)});
    test_swf_show(swf, 1);
    show s = convert(swf);
    reel_player_set_alpha(s.player, 0.5f);
    CHECK_NEAR("one part", color_at(s.player, 5, 5) >> 24, 127.5, 1);
    CHECK_INT("both", color_at(s.player, 15, 5), color_at(s.player, 5, 5));
    destroy_show(s);
}

static void test_a_goto_out_of_an_animation(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_swf_label(swf, "idle");
    show_colors(swf, 1, false);
    test_swf_label(swf, "attack");
    test_swf_show(swf, 1);
    test_swf_place(swf, (test_place){.depth = 1, .matrix = reel_matrix_at(1, 0, 1)});
    test_swf_goto_label(swf, "idle", true);
    test_swf_show(swf, 3);
    show s = convert(swf);
    CHECK("play", reel_player_play(s.player, "attack", NULL) && !reel_player_next(s.player));
    reel_player_update(s.player, 1000);
    CHECK("it ends", reel_player_finished(s.player));
    CHECK_STR("and names the next", reel_player_next(s.player), "idle");
    destroy_show(s);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_children_start_when_placed),
        cmocka_unit_test(test_skew_under_a_mirror),
        cmocka_unit_test(test_a_mask_over_changing_shapes),
        cmocka_unit_test(test_a_hat),
        cmocka_unit_test(test_compositing),
        cmocka_unit_test(test_a_faded_character_has_no_dark_overlap),
        cmocka_unit_test(test_a_goto_out_of_an_animation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
