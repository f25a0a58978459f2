/* The draw list as a host reads it: batches, what stands in for marks, the view, and memory. */
#include "draw/draw_list.h"
#include "showing.h"

enum { INNER = LETTERS };

static const reel_color_transform half = {{1, 1, 1, 0.5f}, {0}};
static const reel_movie_filter blur = {{REEL_FILTER_BLUR, .blur_x = 20, .blur_y = 20}, .swf_flags = 1 << 3};

/* Each as its number of quads, then what a host that ignores marks is to use. */
static words batch_words(const reel_draw_list *list) {
    reel_draw_data data = reel_draw_list_data(list);
    words out = {""};
    for (const reel_batch *batch = data.batches; batch < data.batches + data.batch_count; batch++) {
        ADD_WORD(&out, "%u", (unsigned)batch->quad_count);
        if (batch->flat_blend != REEL_BLEND_NORMAL) ADD_TEXT(&out, ":%s", blend_word(batch->flat_blend));
        if (batch->flat_alpha != 1) ADD_TEXT(&out, "*%g", batch->flat_alpha);
    }
    return out;
}

static void test_batches_of_two_players(void **state) {
    (void)state;
    const struct {
        const char *name, *want;
        test_timeline root, sprite;
        float alpha;
    } cases[] = {
        {"one page is one batch, whatever the colours", "6", STILL({1, INNER, .color = &half}, {2, .symbol = C}), PAIR,
         1},
        {"a blend mode breaks it", "1 2:add 2 2:add 1",
         STILL({1, .symbol = A}, {2, B, .blend = REEL_BLEND_ADD}, {3, C, .blend = REEL_BLEND_ADD}, {4, .symbol = D}),
         .alpha = 1},
        {"a group that is left out does not", "4",
         STILL({1, .symbol = A}, {2, INNER, .filter = &blur}, {3, .symbol = B}), STILL({1, A, .hidden = true}), 1},
        {"a mask's quads are in none", "1 1", STILL({1, INNER, .clip_depth = 2}, {2, .symbol = C}), PAIR, 1},
        {"quads inherit from their group", "2:screen*0.5 2:screen*0.5",
         STILL({1, INNER, .color = &half, .filter = &blur, .blend = REEL_BLEND_SCREEN}), PAIR, 1},
        {"what erases is not to be drawn", "1 1*0 1 1*0", STILL({1, INNER, .blend = REEL_BLEND_LAYER}),
         STILL({1, .symbol = A}, {2, B, .blend = REEL_BLEND_ERASE}), 1},
        {"a faded player", "2*0.25 2*0.25", PAIR, .alpha = 0.25f},
        {"an invisible one", "", PAIR, .alpha = 0},
    };
    reel_draw_list *list = create_list(NULL);
    EACH_ROW(i, cases) {
        reel_movie *movie = letter_movie(cases[i].root, &cases[i].sprite, 1);
        reel_player *players[] = {create_player(movie, (reel_player_desc){0}),
                                  create_player(movie, (reel_player_desc){0})};
        for (int j = 0; j < 2; j++) reel_player_set_alpha(players[j], cases[i].alpha);
        reel_draw_list_begin(list, NULL);
        CHECK("step", reel_players_step(players, 2, 0, list, NULL));
        words got = batch_words(list);
        CHECK_STR(cases[i].name, got.text, cases[i].want);
        for (int j = 0; j < 2; j++) reel_player_destroy(players[j]);
        reel_movie_destroy(movie);
    }
    reel_draw_list_destroy(list);
}

static void test_flattening(void **state) {
    (void)state;
    static const reel_color_transform red = {{0.5f, 0.5f, 0.5f, 1}, {0.5f, 0, 0, 0}};
    static const reel_color_transform denser = {{1, 1, 1, 1}, {0, 0, 0, 0.5f}};
    const struct {
        const char *name, *want, *batches;
        test_timeline root, sprite;
        float alpha;
        float multiply, add; /* The first quad's red. */
    } cases[] = {
        {"no marks", "A B", "2", PAIR, .alpha = 1, 1, 0},
        {"a group's colour", "A B C", "3", STILL({1, INNER, .color = &red, .filter = &blur}, {2, .symbol = C}), PAIR, 1,
         0.5f, 0.5f},
        {"nested groups", "A", "1", STILL({1, INNER, .color = &red, .filter = &blur}),
         STILL({1, A, .color = &red, .filter = &blur}), 1, 0.25f, 0.75f},
        {"a group's colour ends with it", "C A*0.5 B*0.5 D", "4",
         STILL({1, .symbol = C}, {2, INNER, .color = &half, .filter = &blur}, {3, .symbol = D}), PAIR, 1, 1, 0},
        {"a blend mode", "A:screen B:screen C", "2:screen 1",
         STILL({1, INNER, .filter = &blur, .blend = REEL_BLEND_SCREEN}, {2, .symbol = C}), PAIR, 1, 1, 0},
        {"a fade", "A*0.25 B*0.25", "2", PAIR, .alpha = 0.25f, 1, 0},
        {"a mask's quads go", "C D", "2", STILL({1, INNER, .clip_depth = 2}, {2, .symbol = C}, {3, .symbol = D}), PAIR,
         1, 1, 0},
        {"and so does what erases", "A", "1", STILL({1, INNER, .color = &denser, .blend = REEL_BLEND_LAYER}),
         STILL({1, .symbol = A}, {2, B, .blend = REEL_BLEND_ERASE}), 1, 1, 0},
    };
    reel_draw_list *list = create_list(NULL);
    EACH_ROW(i, cases) {
        reel_movie *movie = letter_movie(cases[i].root, &cases[i].sprite, 1);
        reel_draw_list_begin(list, NULL);
        CHECK("draw", reel_pose_draw(&(reel_pose){.movie = movie}, cases[i].alpha, list));
        reel_draw_list_flatten(list);
        words got = describe_list(list), batches = batch_words(list);
        CHECK_STR(cases[i].name, got.text, cases[i].want);
        CHECK_STR(cases[i].name, batches.text, cases[i].batches);
        reel_draw_data data = reel_draw_list_data(list);
        CHECK(cases[i].name, data.mask_batch_count == 0 && data.filter_count == 0);
        CHECK_NEAR(cases[i].name, data.quads[0].color.multiply[0], cases[i].multiply, 0);
        CHECK_NEAR(cases[i].name, data.quads[0].color.add[0], cases[i].add, 0);
        reel_movie_destroy(movie);
    }
    reel_draw_list_destroy(list);
}

static void test_slots_and_dissolves_outlast_flattening(void **state) {
    (void)state;
    reel_movie *movie = letter_movie(PAIR, NULL, 0);
    reel_draw_list *list = create_list(NULL), *held = create_list(NULL);
    const reel_pose pose = {.movie = movie};
    reel_draw_begin_mix(list);
    for (int i = 0; i < 2; i++) {
        reel_draw_branch(list, i ? 0.75f : 0.25f);
        CHECK("draw", reel_pose_draw(&pose, 1, list));
        if (i == 0) reel_draw_slot(list, 7, reel_matrix_identity(), NULL);
    }
    reel_draw_end(list);
    reel_draw_list_flatten(list);
    reel_matrix aside = reel_matrix_at(5, 0, 1);
    CHECK("insert",
          reel_pose_draw(&(reel_pose){movie, .transform = &aside}, 1, held) && reel_draw_list_insert(list, 0, held));
    CHECK("more", reel_pose_draw(&pose, 1, list));
    words got = describe_list(list);
    CHECK_STR("in place", got.text, "A*0.25 B*0.25 A@5,0*0.25 B@5,0*0.25 A*0.75 B*0.75 A B");
    reel_draw_list_destroy(held);
    reel_draw_list_destroy(list);
    reel_movie_destroy(movie);
}

static void test_a_faded_player_is_one_picture(void **state) {
    (void)state;
    reel_movie *movie = letter_movie(PAIR, NULL, 0);
    reel_player *player = create_player(movie, (reel_player_desc){0});
    reel_player_set_alpha(player, 0.5f);
    CHECK_SHOWN("half", player, "mix ( 0.5 A B )");
    reel_player_set_alpha(player, 2);
    CHECK_SHOWN("above 1", player, "A B");
    reel_player_destroy(player);
    reel_movie_destroy(movie);
}

static void test_a_texture_of_the_hosts(void **state) {
    (void)state;
    reel_texture *texture = reel_texture_create(&(reel_texture_desc){.pixels = {.width = 30, .height = 20}}, NULL);
    reel_movie *movie = letter_movie(PAIR, NULL, 0);
    reel_draw_list *list = create_list(NULL);
    reel_draw_list_begin(list, &(reel_view){.camera = &(reel_matrix){2, 0, 0, 2, 0, 0}});
    CHECK("draw", texture && reel_draw_list_add_texture(list, texture, reel_matrix_at(1, 2, 1), NULL) &&
                      reel_pose_draw(&(reel_pose){.movie = movie}, 1, list));
    reel_draw_data data = reel_draw_list_data(list);
    CHECK("a batch for each texture", data.batch_count == 2 && data.batches[0].texture == texture &&
                                          data.batches[1].texture == reel_movie_page(movie, 0));
    CHECK("through the camera", data.quads[0].corners[2].x == 62 && data.quads[0].corners[2].y == 44);
    CHECK("a list cannot be appended to itself", !reel_draw_list_append(list, list));
    reel_draw_list_destroy(list);
    reel_movie_destroy(movie);
    reel_texture_destroy(texture);
}

static void test_culling(void **state) {
    (void)state;
    const struct {
        const char *name, *want;
        test_timeline root, sprite;
        float push; /* By an override, on `part`. */
    } cases[] = {
        {"quads by themselves", "B@-9,0 C@99,0",
         .root = STILL({1, A, .x = -11}, {2, B, .x = -9}, {3, C, .x = 99}, {4, D, .y = 101})},
        {"a blur reaches in", "normal blur ( A@-15,0 )", .root = STILL({1, A, .x = -15, .filter = &blur})},
        {"from inside a clip", "normal blur ( A@-15,0 )", STILL({1, INNER, .x = -15}),
         .sprite = STILL({1, A, .filter = &blur})},
        {"but only so far", "", .root = STILL({1, A, .x = -50, .filter = &blur})},
        {"a mask out of view hides all", "", .root = STILL({1, A, .x = -50, .clip_depth = 2}, {2, .symbol = B})},
        {"an override brings a part into view", "A@10,0", STILL({1, INNER, .x = -500}), STILL({1, A, .name = "part"}),
         510},
    };
    reel_draw_list *list = create_list(NULL);
    EACH_ROW(i, cases) {
        reel_movie *movie = letter_movie(cases[i].root, &cases[i].sprite, 1);
        reel_overrides *overrides = create_overrides(movie);
        if (cases[i].push > 0) {
            CHECK("push", reel_overrides_transform(overrides, find_part(movie, "part"),
                                                   reel_matrix_at(cases[i].push, 0, 1), NULL));
        }
        reel_draw_list_begin(list, &(reel_view){.visible = {0, 0, 100, 100}});
        CHECK("draw", reel_pose_draw(&(reel_pose){movie, .root = REEL_ROOT_KEEP, .overrides = overrides}, 1, list));
        words got = describe_list(list);
        CHECK_STR(cases[i].name, got.text, cases[i].want);
        reel_overrides_destroy(overrides);
        reel_movie_destroy(movie);
    }
    reel_draw_list_destroy(list);
}

/* An arm swings from up and to the right to down and to the right, and only in between reaches the view. */
static void test_culling_between_frames(void **state) {
    (void)state;
    const test_timeline sprites[] = {
        STILL({1, A, .x = 100}),
        {NULL, 2,
         TEST_KEYS({1, INNER, .duration = 1, .matrix = {0.6f, -0.8f, 0.8f, 0.6f, 0, 0}},
                   {1, INNER, 1, .moves = true, .matrix = {0.6f, 0.8f, -0.8f, 0.6f, 0, 0}})}};
    reel_movie *movie = letter_movie(STILL({1, .symbol = INNER + 1}), sprites, 2);
    reel_draw_list *list = create_list(NULL);
    reel_draw_list_begin(list, &(reel_view){.visible = {100, 0, 100, 100}});
    CHECK("draw", reel_pose_draw(&(reel_pose){movie, .time = TEST_FRAME_MS / 2.0, .smooth = true}, 1, list));
    words got = describe_list(list);
    CHECK_STR("halfway", got.text, "A@100,0");
    reel_draw_list_destroy(list);
    reel_movie_destroy(movie);
}

static void test_a_list_recovers_on_the_next_frame(void **state) {
    (void)state;
    reel_movie *movie = letter_movie(STILL({1, A, .filter = &blur}), NULL, 0);
    for (size_t fail_at = 2;; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        reel_draw_list *list = create_list(&heap);
        bool drawn = reel_pose_draw(&(reel_pose){.movie = movie}, 1, list);
        words got = describe_list(list);
        CHECK_STR("all or nothing", got.text, drawn ? "normal blur ( A )" : "");
        reel_draw_list_begin(list, NULL);
        CHECK("the next frame", reel_pose_draw(&(reel_pose){.movie = movie}, 1, list));
        got = describe_list(list);
        CHECK_STR("the next frame", got.text, "normal blur ( A )");
        reel_draw_list_destroy(list);
        CHECK_INT("blocks left", heap.blocks, 0);
        if (drawn) break;
    }
    reel_movie_destroy(movie);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_batches_of_two_players),
        cmocka_unit_test(test_a_faded_player_is_one_picture),
        cmocka_unit_test(test_a_texture_of_the_hosts),
        cmocka_unit_test(test_culling),
        cmocka_unit_test(test_flattening),
        cmocka_unit_test(test_slots_and_dissolves_outlast_flattening),
        cmocka_unit_test(test_culling_between_frames),
        cmocka_unit_test(test_a_list_recovers_on_the_next_frame),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
