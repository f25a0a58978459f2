/* What a key's look becomes in a draw list: colours, masks, groups, variants, `smooth` and 9-slice scaling. */
#include "showing.h"

enum { INNER = LETTERS, OUTER };

static const reel_color_transform half = {{1, 1, 1, 0.5f}, {0}}, clear = {{1, 1, 1, 0}, {0}};
static const reel_movie_filter blur = {{REEL_FILTER_BLUR, .blur_x = 4, .blur_y = 2}, .swf_flags = 1 << 3};
static const reel_movie_filter wider_blur = {{REEL_FILTER_BLUR, .blur_x = 8, .blur_y = 2}, .swf_flags = 1 << 3};
static const reel_movie_filter no_blur = {{REEL_FILTER_BLUR, .blur_x = 0}, .swf_flags = 1 << 3};

static void test_masks_and_groups(void **state) {
    (void)state;
    const struct {
        const char *name, *want;
        test_timeline root, sprites[2];
    } cases[] = {
        {"lower depths first, and matrices multiply down",
         "C A@7,2 B@7,2",
         STILL({1, .symbol = C}, {5, OUTER, .matrix = {2, 0, 0, 2, 1, 0}}),
         {PAIR, STILL({1, INNER, .x = 3, .y = 1})}},
        {"unseen parts make no quads", "C",
         .root = STILL({1, A, .hidden = true}, {2, B, .color = &clear}, {3, .symbol = C})},
        {"a fade passes down to each shape", "A*0.5 B*0.5", STILL({1, INNER, .color = &half}), {PAIR}},
        {"a mask clips up to its clip depth", "A mask B ( C D ) E",
         .root =
             STILL({1, .symbol = A}, {2, B, .clip_depth = 5}, {3, .symbol = C}, {5, .symbol = D}, {6, .symbol = E})},
        {"masks nest", "mask A ( mask B ( C ) D )",
         .root = STILL({1, A, .clip_depth = 4}, {2, B, .clip_depth = 3}, {3, .symbol = C}, {4, .symbol = D})},
        {"a mask of a clip", "mask A B ( C )", STILL({1, INNER, .clip_depth = 2}, {2, .symbol = C}), {PAIR}},
        {"whatever its alpha, blend or filters", "mask A*0 ( C )",
         .root =
             STILL({1, A, .clip_depth = 2, .color = &clear, .blend = REEL_BLEND_ADD, .filter = &blur, .hidden = true},
                   {2, .symbol = C})},
        {"a mask ends with its clip",
         "mask A ( B ) C",
         STILL({1, .symbol = INNER}, {2, .symbol = C}),
         {STILL({1, A, .clip_depth = 9}, {2, .symbol = B})}},
        {"a mask on a blank frame clips nothing",
         "C D",
         STILL({1, INNER, .clip_depth = 2}, {2, .symbol = C}, {3, .symbol = D}),
         {{.frame_count = 2, TEST_KEYS({1, A, .start = 1})}}},
        {"one that holds something with no area hides all",
         "D",
         STILL({1, OUTER, .clip_depth = 2}, {2, .symbol = C}, {3, .symbol = D}),
         {{.frame_count = 2, TEST_KEYS({1, A, .start = 1})}, STILL({1, .symbol = INNER})}},
        {"a mask over nothing is left out", "C", .root = STILL({1, A, .clip_depth = 2}, {3, .symbol = C})},
        {"a blend mode makes a group", "multiply ( A B )", STILL({1, INNER, .blend = REEL_BLEND_MULTIPLY}), {PAIR}},
        {"which one quad does without", "A:multiply", .root = STILL({1, A, .blend = REEL_BLEND_MULTIPLY})},
        {"as do adds inside an add",
         "A:add B:add",
         STILL({1, INNER, .blend = REEL_BLEND_ADD}),
         {STILL({1, A, .blend = REEL_BLEND_ADD}, {2, B, .blend = REEL_BLEND_ADD})}},
        {"a Layer of plain parts needs no pass", "A B", STILL({1, INNER, .blend = REEL_BLEND_LAYER}), {PAIR}},
        {"a Layer holds an Erase",
         "layer ( A erase ( B ) )",
         STILL({1, INNER, .blend = REEL_BLEND_LAYER}),
         {STILL({1, .symbol = A}, {2, B, .blend = REEL_BLEND_ERASE})}},
        {"without one, Alpha and Erase draw nothing", "A",
         .root = STILL({1, .symbol = A}, {2, B, .blend = REEL_BLEND_ERASE}, {3, C, .blend = REEL_BLEND_ALPHA})},
        {"colour comes after filters, a parent's too",
         "normal*0.25 blur ( A B )",
         STILL({1, OUTER, .color = &half}),
         {PAIR, STILL({1, INNER, .color = &half, .filter = &blur})}},
        {"a filter that does nothing is left out", "A B", STILL({1, INNER, .filter = &no_blur}), {PAIR}},
        {"so is an empty group", "", STILL({1, INNER, .filter = &blur}), {STILL({1, A, .hidden = true})}},
    };
    EACH_ROW(i, cases) {
        reel_movie *movie = letter_movie(cases[i].root, cases[i].sprites, 2);
        reel_player *player = create_player(movie, (reel_player_desc){.root = REEL_ROOT_KEEP});
        CHECK_SHOWN(cases[i].name, player, cases[i].want);
        CHECK("precompute", reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
        CHECK_SHOWN(cases[i].name, player, cases[i].want);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
}

static void test_colours_compose(void **state) {
    (void)state;
    static const reel_color_transform parent = {{0.5f, 2, 1, 0.5f}, {0.25f, 0, 0, 0}};
    static const reel_color_transform child = {{0.5f, 1, 0, 1}, {0.5f, 0.75f, -0.5f, 0.25f}};
    static const reel_color_transform want = {{0.25f, 2, 0, 0.5f}, {0.5f, 1.5f, -0.5f, 0.125f}};
    reel_movie *movie = letter_movie(STILL({1, INNER, .color = &parent}), &STILL({1, A, .color = &child}), 1);
    reel_draw_list *list = create_list(NULL);
    CHECK("draw", reel_pose_draw(&(reel_pose){.movie = movie}, 1, list));
    const reel_color_transform *got = &reel_draw_list_data(list).quads[0].color;
    for (int i = 0; i < 4; i++) {
        CHECK_NEAR("multiply", got->multiply[i], want.multiply[i], 0);
        CHECK_NEAR("add", got->add[i], want.add[i], 0);
    }
    reel_draw_list_destroy(list);
    reel_movie_destroy(movie);
}

static void test_filters_are_in_stage_pixels(void **state) {
    (void)state;
    static const struct {
        const char *name;
        float inside;
        reel_matrix transform, camera;
        reel_point want;
    } cases[] = {
        {"scales inside the movie do not count", 3, {1, 0, 0, 1, 0, 0}, {1, 0, 0, 1, 0, 0}, {4, 2}},
        {"the player's and the camera's do", 3, {2, 0, 0, 2, 0, 0}, {3, 0, 0, 5, 0, 0}, {24, 20}},
        {"mirrored", 1, {-2, 0, 0, 2, 0, 0}, {1, 0, 0, 1, 0, 0}, {8, 4}},
        {"turned", 1, {0, 2, -2, 0, 0, 0}, {1, 0, 0, 1, 0, 0}, {8, 4}},
    };
    reel_draw_list *list = create_list(NULL);
    EACH_ROW(i, cases) {
        reel_matrix scale = reel_matrix_at(0, 0, cases[i].inside);
        reel_movie *movie =
            letter_movie(STILL({1, INNER, .matrix = scale}), &STILL({1, A, .matrix = scale, .filter = &blur}), 1);
        reel_draw_list_begin(list, &(reel_view){.camera = &cases[i].camera});
        CHECK("draw", reel_pose_draw(&(reel_pose){movie, .transform = &cases[i].transform}, 1, list));
        CHECK_INT(cases[i].name, reel_draw_list_data(list).filter_count, 1);
        CHECK_NEAR(cases[i].name, reel_draw_list_data(list).filters[0].blur_x, cases[i].want.x, 1e-5);
        CHECK_NEAR(cases[i].name, reel_draw_list_data(list).filters[0].blur_y, cases[i].want.y, 1e-5);
        reel_movie_destroy(movie);
    }
    reel_draw_list_destroy(list);
}

static void test_variants(void **state) {
    (void)state;
    const struct {
        const char *name, *want;
        reel_variant more[2]; /* After the one of scale 1, which is A. */
        test_key key;
        float scale;
    } cases[] = {
        {"the nearest scale", "A", {{{0, 1}, .scale = 0.25f}}, .scale = 0.6f},
        {"as a ratio", "B", {{{0, 1}, .scale = 0.25f}}, .scale = 0.4f},
        {"with the movie's own scales", "B", {{{0, 1}, .scale = 0.25f}}, {.matrix = {0.1f, 0, 0, 0.1f, 0, 0}}, 2},
        {"tiles", "B C@1,0", {{{0, 2}, .scale = 0.25f}}, .scale = 0.2f},
        {"the nearest morph", "B", {{{0, 1}, 1, .ratio = 100}, {{0, 1}, 1, .ratio = 900}}, {.ratio = 400}, 1},
        {"a mask's coverage is not for show", "A", {{{0, 1}, 1, .is_mask = 1}}, .scale = 1},
        {"a mask takes it", "mask B ( A )", {{{0, 1}, 1, .is_mask = 1}}, {.clip_depth = 2}, 1},
        {"an underlay is not drawn", "B", {{{0, 2}, 0.5f, .underlay_layers = 2}}, .scale = 0.5f},
        {"until the shape fades", "C@2.5,0*0.75 B*0.5", {{{0, 2}, 0.5f, .underlay_layers = 2}}, {.color = &half}, 0.5f},
    };
    EACH_ROW(i, cases) {
        reel_movie_builder builder;
        test_movie_begin(&builder);
        reel_rect square = {0, 0, SQUARE, SQUARE};
        test_add_shape(&builder, square);
        for (int j = 0; j < 2 && cases[i].more[j].scale > 0; j++) test_add_variant(&builder, cases[i].more[j], square);
        test_key key = cases[i].key;
        key.depth = 1;
        test_add_animation(&builder, STILL(key, {2, .hidden = !key.clip_depth}));
        reel_movie *movie = test_movie_finish(&builder);
        reel_player *player = create_player(movie, (reel_player_desc){0});
        reel_player_set_transform(player, reel_matrix_at(0, 0, cases[i].scale));
        CHECK_SHOWN(cases[i].name, player, cases[i].want);
        CHECK("precompute", reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
        CHECK_SHOWN(cases[i].name, player, cases[i].want);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
}

/* The first key of an instance, and one that moves it, each for one frame. */
#define PLACE(...) \
    { .depth = 1, .duration = 1, __VA_ARGS__ }
#define MOVE(frame, ...) \
    { .depth = 1, .start = frame, .duration = 1, .moves = true, __VA_ARGS__ }

static void test_smooth(void **state) {
    (void)state;
    const struct {
        const char *name, *want; /* At every half frame. */
        test_timeline root, sprite;
        bool once;
    } cases[] = {
        {"position and colour", "A|A@5,0*0.75|A@10,0*0.5",
         .root = {NULL, 2, TEST_KEYS(PLACE(.x = 0), MOVE(1, .x = 10, .color = &half))}},
        {"only on a key's last frame", "A|A|A|A@5,0|A@10,0",
         .root = {NULL, 3, TEST_KEYS({1, .duration = 2}, MOVE(2, .x = 10))}},
        {"not towards another instance", "A|A|A@10,0", .root = {NULL, 2, TEST_KEYS(PLACE(.x = 0), {1, A, 1, .x = 10})}},
        {"not towards another drawing", "A|A|B@10,0",
         .root = {NULL, 2, TEST_KEYS(PLACE(.x = 0), MOVE(1, .symbol = B, .x = 10))}},
        {"a turn does not shrink",
         "A@10,0|A@7.07,7.07|A@0,10",
         {NULL, 2, TEST_KEYS(PLACE(.symbol = INNER), MOVE(1, .symbol = INNER, .matrix = {0, 1, -1, 0, 0, 0}))},
         .sprite = STILL({1, A, .x = 10})},
        {"a mirroring is a cut", "A|A|A@10,0",
         .root = {NULL, 2, TEST_KEYS(PLACE(.x = 0), MOVE(1, .matrix = {-1, 0, 0, 1, 10, 0}))}},
        {"growing from nothing",
         "A|A@5,0|A@10,0",
         {NULL, 2, TEST_KEYS(PLACE(.symbol = INNER, .matrix = {0, 0, 0, 1e-30f, 0, 0}), MOVE(1, .symbol = INNER))},
         .sprite = STILL({1, A, .x = 10})},
        {"inside a clip", "A|A@5,0|A@10,0", STILL({1, .symbol = INNER}),
         .sprite = {NULL, 2, TEST_KEYS(PLACE(.x = 0), MOVE(1, .x = 10))}},
        {"not after a stop", "A|A|A", STILL({1, .symbol = INNER}),
         .sprite = {NULL, 2, TEST_KEYS(PLACE(.x = 0), MOVE(1, .x = 10)), TEST_ACTIONS({0, REEL_ACTION_STOP, 0})}},
        {"a cycle closes", "A|A@5,0|A@10,0|A@10,5|A@10,10|A@5,10|A@0,10|A@0,5|A",
         .root = {NULL, 4, TEST_KEYS(PLACE(.x = 0), MOVE(1, .x = 10), MOVE(2, .x = 10, .y = 10), MOVE(3, .y = 10))}},
        {"unless it plays once",
         "A|A@5,0|A@10,0|A@10,5|A@10,10|A@5,10|A@0,10|A@0,10|A@0,10",
         {NULL, 4, TEST_KEYS(PLACE(.x = 0), MOVE(1, .x = 10), MOVE(2, .x = 10, .y = 10), MOVE(3, .y = 10))},
         .once = true},
        {"a strip snaps back", "A|A@5,0|A@10,0|A@15,0|A@20,0|A@25,0|A@30,0|A@30,0|A",
         .root = {NULL, 4, TEST_KEYS(PLACE(.x = 0), MOVE(1, .x = 10), MOVE(2, .x = 20), MOVE(3, .x = 30))}},
    };
    EACH_ROW(i, cases) {
        reel_movie *movie = letter_movie(cases[i].root, &cases[i].sprite, 1);
        CHECK("precompute", reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
        reel_player *player = create_player(movie, (reel_player_desc){.smooth = true, .once = cases[i].once});
        check_steps(cases[i].name, player, TEST_FRAME_MS / 2.0, cases[i].want);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
}

static void test_smooth_filters(void **state) {
    (void)state;
    test_timeline root = {NULL, 2, TEST_KEYS(PLACE(.filter = &blur), MOVE(1, .filter = &wider_blur))};
    reel_movie *movie = letter_movie(root, NULL, 0);
    reel_draw_list *list = create_list(NULL);
    CHECK("draw", reel_pose_draw(&(reel_pose){movie, .time = TEST_FRAME_MS / 4.0, .smooth = true}, 1, list));
    CHECK_NEAR("a quarter of the way", reel_draw_list_data(list).filters[0].blur_x, 5, 1e-5);
    reel_draw_list_destroy(list);
    reel_movie_destroy(movie);
}

static void test_nine_slices(void **state) {
    (void)state;
    static const struct {
        const char *name, *want;
        reel_matrix matrix;
        float world, width;
    } cases[] = {
        {"the corners keep their size",
         "A A@2,0 A@37,0 A@0,2 A@2,2 A@37,2 A@0,17 A@2,17 A@37,17",
         {4, 0, 0, 2, 0, 0},
         1,
         40},
        {"the world scales them", "A A@4,0 A@74,0 A@0,4 A@4,4 A@74,4 A@0,34 A@4,34 A@74,34", {4, 0, 0, 2, 0, 0}, 2, 80},
        {"mirrored", "A A@-2,0 A@-37,0 A@0,2 A@-2,2 A@-37,2 A@0,7 A@-2,7 A@-37,7", {-4, 0, 0, 1, 0, 0}, 1, 40},
        {"too narrow for its borders", "A A@1,0 A@0,2 A@1,2 A@0,7 A@1,7", {0.25f, 0, 0, 1, 0, 0}, 1, 2.5f},
        {"not scaled", "A", {1, 0, 0, 1, 0, 0}, 1, 10},
        {"turned, it scales plainly", "A", {0, 4, -2, 0, 0, 0}, 1, 20},
    };
    EACH_ROW(i, cases) {
        test_timeline panel = {NULL, 1, TEST_KEYS({1, .symbol = A}), .scale_grid = {2, 2, 5, 5}};
        reel_movie *movie = letter_movie(STILL({1, INNER, .matrix = cases[i].matrix}), &panel, 1);
        reel_player *player = create_player(movie, (reel_player_desc){0});
        reel_player_set_transform(player, reel_matrix_at(0, 0, cases[i].world));
        CHECK_SHOWN(cases[i].name, player, cases[i].want);
        CHECK_NEAR(cases[i].name, reel_player_bounds(player).width, cases[i].width, 1e-4);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_masks_and_groups),
        cmocka_unit_test(test_colours_compose),
        cmocka_unit_test(test_filters_are_in_stage_pixels),
        cmocka_unit_test(test_variants),
        cmocka_unit_test(test_smooth),
        cmocka_unit_test(test_smooth_filters),
        cmocka_unit_test(test_nine_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
