/* The player's controls, the root options and bounds. */
#include "showing.h"

enum { WALK, INTRO, ONE_FRAME, EMPTY, WAIT };

static reel_movie *make_movie(void) {
    reel_movie_builder builder;
    begin_letters(&builder);
    test_add_animation(&builder, with_letters((test_timeline){"anim_walk", .frame_count = 4}));
    test_add_animation(&builder, with_letters((test_timeline){"intro", 4, TEST_ACTIONS({2, REEL_ACTION_LEAVE, WALK})}));
    test_add_animation(&builder, with_letters((test_timeline){"still", .frame_count = 1}));
    test_add_animation(&builder, (test_timeline){"empty", .frame_count = 0});
    test_add_animation(&builder, with_letters((test_timeline){"wait", 4, TEST_ACTIONS({1, REEL_ACTION_STOP, 0})}));
    return test_movie_finish(&builder);
}

typedef enum control { NOTHING, UPDATE, SEEK, SEEK_FRAME, SPEED, PAUSE, LOOP, PLAY } control;

typedef struct player_command {
    control control;
    double value;
} player_command;

static void obey(reel_player *player, player_command command) {
    switch (command.control) {
    case NOTHING: break;
    case UPDATE: reel_player_update(player, command.value); break;
    case SEEK: reel_player_seek(player, command.value); break;
    case SEEK_FRAME: reel_player_seek_frame(player, (uint32_t)command.value); break;
    case SPEED: reel_player_set_speed(player, command.value); break;
    case PAUSE: reel_player_set_paused(player, command.value != 0); break;
    case LOOP: reel_player_set_looping(player, command.value != 0); break;
    case PLAY: CHECK("play", reel_player_play_index(player, (uint32_t)command.value, NULL)); break;
    }
}

static void test_an_absurd_step_does_not_freeze_it(void **state) {
    (void)state;
    static const double steps[] = {1.8e19, -1.8e19, 1e300, 2e13};
    reel_movie *movie = make_movie();
    EACH_ROW(i, steps) {
        reel_player *player = create_player(movie, (reel_player_desc){0});
        reel_player_update(player, steps[i]);
        reel_player_update(player, 0);
        uint32_t frame = reel_player_frame(player);
        for (uint32_t next = 1; next < 6; next++) {
            reel_player_update(player, 40);
            CHECK_INT("it plays on", reel_player_frame(player), (frame + next) % 4);
        }
        reel_player_destroy(player);
    }
    reel_movie_destroy(movie);
}

static void test_controls(void **state) {
    (void)state;
    static const struct {
        const char *name;
        player_command commands[5];
        const char *want; /* What shows, the time, the loops, and how it has ended. */
    } cases[] = {
        {"at first", {{NOTHING, 0}}, "A 0 ms, 0 loops"},
        {"frames step", {{UPDATE, 39}}, "A 39 ms, 0 loops"},
        {"on the tick", {{UPDATE, 40}}, "B 40 ms, 0 loops"},
        {"rounding does not miss a tick",
         {{UPDATE, 40 / 3.0}, {UPDATE, 40 / 3.0}, {UPDATE, 40 / 3.0 - 1e-9}},
         "B 40 ms, 0 loops"},
        {"a loop", {{UPDATE, 160}}, "A 160 ms, 1 loops"},
        {"a step of 3.5 loops", {{UPDATE, 560}}, "C 560 ms, 3 loops"},
        {"paused", {{UPDATE, 40}, {PAUSE, 1}, {UPDATE, 40}}, "B 40 ms, 0 loops"},
        {"resumed", {{PAUSE, 1}, {UPDATE, 40}, {PAUSE, 0}, {UPDATE, 80}}, "C 80 ms, 0 loops"},
        {"a seek while paused", {{PAUSE, 1}, {SEEK, 130}, {UPDATE, 40}}, "D 130 ms, 0 loops"},
        {"playing ends a pause and starts again",
         {{UPDATE, 500}, {PAUSE, 1}, {PLAY, WALK}, {UPDATE, 40}},
         "B 40 ms, 0 loops"},
        {"a seek by frames", {{SEEK_FRAME, 6}}, "C 240 ms, 1 loops"},
        {"a seek of years", {{SEEK, 160e9 + 40}}, "B 1.6e+11 ms, 1000000000 loops"},
        {"a seek before the start", {{SEEK, -1}}, "D -1 ms, -1 loops"},
        {"twice the speed", {{SPEED, 2}, {UPDATE, 40}}, "C 80 ms, 0 loops"},
        {"no speed", {{UPDATE, 40}, {SPEED, 0}, {UPDATE, 400}}, "B 40 ms, 0 loops"},
        {"turning round", {{UPDATE, 100}, {SPEED, -1}, {UPDATE, 40}}, "B 60 ms, 0 loops"},
        {"backwards, it starts from its last frame", {{SPEED, -1}, {PLAY, WALK}}, "D 160 ms, 0 loops"},
        {"and loops", {{SPEED, -1}, {PLAY, WALK}, {UPDATE, 200}}, "C -40 ms, -1 loops"},
        {"backwards once", {{LOOP, 0}, {SPEED, -1}, {PLAY, WALK}, {UPDATE, 100}}, "B 60 ms, 0 loops"},
        {"backwards to the start", {{LOOP, 0}, {SPEED, -1}, {PLAY, WALK}, {UPDATE, 500}}, "A 0 ms, 0 loops, finished"},
        {"once, the last frame has its full time", {{LOOP, 0}, {UPDATE, 159}}, "D 159 ms, 0 loops"},
        {"once, to the end", {{LOOP, 0}, {UPDATE, 1000}}, "D 160 ms, 0 loops, finished"},
        {"the present loop plays out", {{UPDATE, 360}, {LOOP, 0}, {UPDATE, 40}}, "C 80 ms, 0 loops"},
        {"looping again after the end", {{LOOP, 0}, {UPDATE, 1000}, {LOOP, 1}, {UPDATE, 40}}, "B 200 ms, 1 loops"},
        {"numbers that are not finite",
         {{UPDATE, NAN}, {SEEK, INFINITY}, {SPEED, NAN}, {UPDATE, -INFINITY}, {UPDATE, 40}},
         "B 40 ms, 0 loops"},
        {"a step that overflows", {{SPEED, 1e300}, {UPDATE, 1e300}}, "A 0 ms, 0 loops"},
        {"before a goto leaves", {{PLAY, INTRO}, {UPDATE, 79}}, "B 79 ms, 0 loops"},
        {"after it", {{PLAY, INTRO}, {UPDATE, 1000}}, "C 120 ms, 0 loops, finished, next anim_walk"},
        {"the next animation loops again",
         {{PLAY, INTRO}, {UPDATE, 1000}, {PLAY, WALK}, {UPDATE, 200}},
         "B 200 ms, 1 loops"},
        {"a stop waits for the loop", {{PLAY, WAIT}, {UPDATE, 150}}, "B 150 ms, 0 loops"},
        {"which then comes", {{PLAY, WAIT}, {UPDATE, 160}}, "A 160 ms, 1 loops"},
        {"a loop of one frame", {{PLAY, ONE_FRAME}, {UPDATE, 140}}, "A 140 ms, 3 loops"},
        {"one frame, once", {{LOOP, 0}, {PLAY, ONE_FRAME}, {UPDATE, 140}}, "A 40 ms, 0 loops, finished"},
        {"a loop of no frames", {{PLAY, EMPTY}, {UPDATE, 140}}, "140 ms, 0 loops"},
        {"no frames, once", {{LOOP, 0}, {PLAY, EMPTY}}, "0 ms, 0 loops, finished"},
        {"no frames, backwards", {{SPEED, -1}, {PLAY, EMPTY}, {UPDATE, 140}, {LOOP, 0}}, "0 ms, 0 loops, finished"},
    };
    reel_movie *movie = make_movie();
    EACH_ROW(i, cases) {
        reel_player *player = create_player(movie, (reel_player_desc){0});
        EACH_ROW(j, cases[i].commands) obey(player, cases[i].commands[j]);
        words got = shown(player);
        if (got.text[0]) CHECK_INT(cases[i].name, reel_player_frame(player), got.text[0] - 'A');
        ADD_WORD(&got, "%g ms, %lld loops", round(reel_player_time(player)), (long long)reel_player_loops(player));
        if (reel_player_finished(player)) ADD_TEXT(&got, ", finished");
        if (reel_player_next(player)) ADD_TEXT(&got, ", next %s", reel_player_next(player));
        CHECK_STR(cases[i].name, got.text, cases[i].want);
        reel_player_destroy(player);
    }
    reel_movie_destroy(movie);
}

static void test_choosing_an_animation(void **state) {
    (void)state;
    reel_movie *movie = make_movie();
    reel_player *player = create_player(movie, (reel_player_desc){.animation = "intro"});
    reel_error err;
    CHECK_NEAR("a goto shortens it", reel_player_length(player), 120, 0);
    CHECK_OK(reel_player_play(player, "walk", &err), err);
    CHECK_NEAR("anim_walk is found as walk", reel_player_length(player), 160, 0);
    reel_player_update(player, 40);
    CHECK("unknown", !reel_player_play(player, "run", &err));
    CHECK_INT("unknown", err.status, REEL_UNKNOWN_ANIMATION);
    CHECK_CONTAINS("the known ones are listed", err.message, "intro");
    CHECK("out of range", !reel_player_play_index(player, 5, &err));
    CHECK_STR("out of range", err.message, "test: there is no animation 5: it has 5");
    CHECK_INT("a failure changes nothing", reel_player_animation(player), WALK);
    CHECK_SHOWN("a failure changes nothing", player, "B");
    reel_player_destroy(player);

    CHECK("no movie", !reel_player_create(NULL, NULL, &err));
    CHECK("unknown", !reel_player_create(movie, &(reel_player_desc){.animation = "run"}, &err));
    CHECK("a bad root", !reel_player_create(movie, &(reel_player_desc){.root = (reel_root)3}, &err));
    CHECK("too many events", !reel_player_create(movie, &(reel_player_desc){.max_events = UINT32_MAX}, &err));
    CHECK_INT("too many events", err.status, REEL_BAD_VALUE);
    reel_movie_destroy(movie);
}

static void test_a_movie_without_animations(void **state) {
    (void)state;
    reel_movie_builder builder;
    begin_letters(&builder);
    reel_movie *movie = test_movie_finish(&builder);
    CHECK("precompute", reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
    reel_player *player = create_player(movie, (reel_player_desc){0});
    check_steps("nothing shows", player, TEST_FRAME_MS, "|");
    reel_player_set_looping(player, false);
    CHECK_INT("the animation", reel_player_animation(player), REEL_NONE);
    CHECK("it is over", reel_player_finished(player) && !reel_player_next(player));
    CHECK("no bounds", reel_rect_is_empty(reel_player_bounds(player)));
    CHECK("no bounds", reel_rect_is_empty(reel_player_animation_bounds(player)));
    reel_player_destroy(player);
    reel_movie_destroy(movie);
}

static void test_root_options(void **state) {
    (void)state;
    const test_timeline lone = {"other", 1, TEST_KEYS({1, B, .x = -2000})};
    const test_timeline parts = {"other", 1, TEST_KEYS({1, .symbol = B}, {2, C, .y = 100})};
    const test_timeline late = {"other", 3, TEST_KEYS({1, B, .start = 2}, {2, C, 1, .y = 100})};
    const struct {
        const char *name;
        reel_root root;
        test_timeline other;
        reel_point anchor;
        const char *want, *want_other;
    } cases[] = {
        {"keep", REEL_ROOT_KEEP, lone, {0, 0}, "A@101,50|A@131,50", "B@-2000,0"},
        {"drop", REEL_ROOT_DROP, lone, {0, 0}, "A@1,0|A@1,0", "B"},
        {"drop piles up parts", REEL_ROOT_DROP, parts, {0, 0}, "A@1,0|A@1,0", "B C"},
        {"auto keeps motion, and anchors each", REEL_ROOT_AUTO, lone, {0, 0}, "A@1,0|A@31,0", "B"},
        {"auto keeps all if one has parts", REEL_ROOT_AUTO, parts, {0, 0}, "A@101,50|A@131,50", "B C@0,100"},
        {"an empty animation has no say", REEL_ROOT_AUTO, {"other", .frame_count = 0}, {0, 0}, "A@1,0|A@31,0", ""},
        {"an animation may open late", REEL_ROOT_AUTO, late, {0, 0}, "A@1,0|A@31,0", "|C|B@0,-100 C"},
        {"the anchor comes after", REEL_ROOT_AUTO, lone, {5, 10}, "A@-4,-10|A@26,-10", "B@-5,-10"},
        {"also when dropping", REEL_ROOT_DROP, lone, {5, 10}, "A@-4,-10|A@-4,-10", "B@-5,-10"},
    };
    EACH_ROW(i, cases) {
        reel_movie_builder builder;
        begin_letters(&builder);
        builder.data.anchor = cases[i].anchor;
        uint32_t body = test_add_sprite(&builder, (test_timeline){.frame_count = 1, TEST_KEYS({1, A, .x = 1})});
        test_add_animation(&builder, (test_timeline){"lunge", 2,
                                                     TEST_KEYS({1, body, .duration = 1, .x = 100, .y = 50},
                                                               {1, body, 1, .moves = true, .x = 130, .y = 50})});
        test_add_animation(&builder, cases[i].other);
        reel_movie *movie = test_movie_finish(&builder);
        CHECK("precompute", reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
        reel_player *player = create_player(movie, (reel_player_desc){.root = cases[i].root});
        check_steps(cases[i].name, player, TEST_FRAME_MS, cases[i].want);
        CHECK(cases[i].name, reel_player_play(player, "other", NULL));
        check_steps(cases[i].name, player, TEST_FRAME_MS, cases[i].want_other);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
}

static void test_bounds(void **state) {
    (void)state;
    static const reel_color_transform clear = {{1, 1, 1, 0}, {0}};
    static const reel_movie_filter blur = {{REEL_FILTER_BLUR, .blur_x = 4, .blur_y = 2}, .swf_flags = 2 << 3};
    static const reel_movie_filter shadow = {
        {REEL_FILTER_DROP_SHADOW, .color = {0, 0, 0, 255}, .strength = 1}, .distance = 5, .swf_flags = 0x21};
    const struct {
        const char *name;
        test_timeline root;
        reel_rect now, all; /* The second defaults to the first. */
        float scale;
    } cases[] = {
        {"two parts", {NULL, 1, TEST_KEYS({1, A, .x = -5}, {2, B, .y = 20})}, .now = {-5, 0, 15, 30}},
        {"turned", {NULL, 1, TEST_KEYS({1, A, .matrix = {1, 1, -1, 1, 0, 0}})}, .now = {-10, 0, 20, 20}},
        {"in the world", {NULL, 1, TEST_KEYS({1, A, .x = 1})}, {3, 0, 30, 30}, .scale = 3},
        {"over all frames",
         {NULL, 2, TEST_KEYS({1, A, .duration = 1}, {1, A, 1, .x = 50})},
         {0, 0, 10, 10},
         .all = {0, 0, 60, 10}},
        {"not what is unseen",
         {NULL, 1, TEST_KEYS({1, .symbol = A}, {2, B, .x = 50, .hidden = true}, {3, C, .x = 70, .color = &clear})},
         .now = {0, 0, 10, 10}},
        {"a mask cuts them",
         {NULL, 1, TEST_KEYS({1, A, .x = 4, .clip_depth = 2}, {2, B, .y = 3})},
         .now = {4, 3, 6, 7}},
        {"a mask that misses",
         {NULL, 1, TEST_KEYS({1, A, .x = 40, .clip_depth = 2}, {2, .symbol = B})},
         .now = {0, 0, 0, 0}},
        {"a blur of two passes", {NULL, 1, TEST_KEYS({1, A, .filter = &blur})}, .now = {-4, -2, 18, 14}},
        {"a filter grows with the world", {NULL, 1, TEST_KEYS({1, A, .filter = &blur})}, {-8, -4, 36, 28}, .scale = 2},
        {"a shadow falls on one side", {NULL, 1, TEST_KEYS({1, A, .filter = &shadow})}, .now = {0, 0, 15, 10}},
    };
    EACH_ROW(i, cases) {
        reel_movie *movie = letter_movie(cases[i].root, NULL, 0);
        reel_player *player = create_player(movie, (reel_player_desc){.root = REEL_ROOT_KEEP});
        if (cases[i].scale > 0) reel_player_set_transform(player, reel_matrix_at(0, 0, cases[i].scale));
        check_rect(cases[i].name, reel_player_bounds(player), cases[i].now, 1e-4);
        reel_rect all = reel_rect_is_empty(cases[i].all) ? cases[i].now : cases[i].all;
        check_rect(cases[i].name, reel_player_animation_bounds(player), all, 1e-4);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_controls),
        cmocka_unit_test(test_an_absurd_step_does_not_freeze_it),
        cmocka_unit_test(test_choosing_an_animation),
        cmocka_unit_test(test_a_movie_without_animations),
        cmocka_unit_test(test_root_options),
        cmocka_unit_test(test_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
