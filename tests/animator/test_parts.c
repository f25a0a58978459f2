/* Which parts pair, where they go, and which layer drives them: read from the quads. */
#include "fades.h"
#include "puppet.h"

#define DEGREES (PUPPET_QUARTER_TURN / 90)

/* Each quad as "IMAGE X,Y ANGLE ALPHA", by its centre and its top edge. */
static const char *quads_of(const rig *r) {
    static const char *const names[PUPPET_SHAPES] = {"body", "arm", "leg", "spark", "sheet"};
    static char out[1024];
    reel_draw_list_begin(r->list, NULL);
    CHECK("draw", reel_animator_draw(r->animator, r->list));
    reel_draw_data data = reel_draw_list_data(r->list);
    out[0] = '\0';
    for (const reel_quad *q = data.quads; q != data.quads + data.quad_count; q++) {
        const reel_point *c = q->corners;
        snprintf(out + strlen(out), sizeof out - strlen(out), "%s%s %ld,%ld %ld %.2g", out[0] ? "; " : "",
                 names[test_image_at((q->u0 + q->u1) / 2, (q->v0 + q->v1) / 2)], lroundf((c[0].x + c[2].x) / 2),
                 lroundf((c[0].y + c[2].y) / 2), lroundf(atan2f(c[1].y - c[0].y, c[1].x - c[0].x) / DEGREES),
                 q->color.multiply[3]);
    }
    return out;
}

/* A shape, or for CLIP_OF(shape) a clip of two frames that holds it 10 to the right. */
#define CLIP_OF(shape) (PUPPET_SHAPES + (shape))

/* Animations "a", "b" and "c", of up to three keys each. */
static reel_movie *make_poses(const test_key poses[3][3]) {
    reel_movie_builder builder;
    puppet_begin(&builder);
    for (uint32_t shape = 0; shape < PUPPET_SHAPES; shape++) {
        test_add_sprite(&builder,
                        (test_timeline){.frame_count = 2,
                                        TEST_KEYS({.depth = 1, .symbol = shape, .x = 10, .duration = 1},
                                                  {.depth = 1, .symbol = shape, .x = 10, .start = 1, .moves = true})});
    }
    for (size_t i = 0; i < 3; i++) {
        size_t count = 0;
        while (count < 3 && poses[i][count].depth) count++;
        test_add_animation(&builder, (test_timeline){.name = (const char *[]){"a", "b", "c"}[i],
                                                     .frame_count = 9,
                                                     .keys = poses[i],
                                                     .key_count = count});
    }
    /* An animation that opens on two objects keeps every root where it was put. */
    test_add_animation(&builder,
                       (test_timeline){.name = "two", .frame_count = 1, TEST_KEYS({.depth = 1}, {.depth = 2})});
    return puppet_finish(&builder);
}

static void test_pairing(void **state) {
    (void)state;
    enum { BODY = PUPPET_BODY, ARM = PUPPET_ARM, SPARK = PUPPET_SPARK, SHEET = PUPPET_SHEET };
    static const reel_color_transform faint = {{1, 1, 1, 0.2f}, {0}};
    const struct {
        const char *name;
        test_key poses[3][3];
        const char *quarter; /* Of the way from a to b. */
    } cases[] = {
        {"by image, whatever the depth", {{{1, BODY, .x = 0}}, {{7, BODY, .x = 40}}}, "body 10,0 0 1"},
        {"never by depth", {{{1, BODY, .x = 0}}, {{1, SHEET, .x = 40}}}, "body 0,0 0 1; sheet 40,0 0 0.5"},
        {"the nearest of repeats",
         {{{1, SPARK, .x = 0}, {2, SPARK, .x = 100}}, {{1, SPARK, .x = 96}}},
         "spark 0,0 0 1; spark 99,0 0 1"},
        {"a part rather than its afterimage",
         {{{1, BODY, .x = 36, .color = &faint}, {2, BODY, .x = 0}}, {{1, BODY, .x = 40}}},
         "body 36,0 0 0.2; body 10,0 0 1"},
        {"by name before nearness",
         {{{1, SPARK, .name = "p"}, {2, SPARK, .x = 100}}, {{1, SPARK, .name = "p", .x = 96}}},
         "spark 24,0 0 1; spark 100,0 0 1"},
        {"a name moves other art together",
         {{{1, BODY, .name = "p"}}, {{1, SHEET, .name = "p", .x = 40}}},
         "body 10,0 0 1; sheet 10,0 0 0.5"},
        {"through clips", {{{1, CLIP_OF(BODY), .x = -10}}, {{1, BODY, .y = 40}}}, "body 0,10 0 1"},
        {"colour", {{{1, BODY, .x = 0}}, {{1, BODY, .color = &faint}}}, "body 0,0 0 0.8"},
        {"rotation keeps the size",
         {{{1, ARM, .x = 0}}, {{1, ARM, .matrix = puppet_turn(120 * DEGREES)}}},
         "arm 10,6 30 1"},
        {"the short way round",
         {{{1, BODY, .matrix = puppet_turn(160 * DEGREES)}}, {{1, BODY, .matrix = puppet_turn(-160 * DEGREES)}}},
         "body 0,0 170 1"},
        {"a clip swings what it holds",
         {{{1, CLIP_OF(SPARK), .x = 0}}, {{1, CLIP_OF(SPARK), .matrix = puppet_turn(120 * DEGREES)}}},
         "spark 9,5 30 1"},
        {"out of order, in both places",
         {{{1, BODY, .x = 0}, {2, SPARK, .x = 0}}, {{1, SPARK, .x = 40}, {2, BODY, .x = 0}}},
         "spark 10,0 0 0.5; body 0,0 0 1; spark 10,0 0 1"},
        {"another blend mode, in both places",
         {{{1, BODY, .x = 0}}, {{1, BODY, .x = 40, .blend = REEL_BLEND_ADD}}},
         "body 10,0 0 1; body 10,0 0 0.5"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_movie *movie = make_poses(cases[i].poses);
        rig r = rig_open(movie, NULL);
        fade_start(&r, &(fade_case){"a", "b", 0, REEL_FADE_POSE}, 100);
        rig_update(&r, 25);
        CHECK_STR(cases[i].name, quads_of(&r), cases[i].quarter);
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

static void test_an_arm_that_every_pose_holds_up_stays_up_through_an_interrupted_fade(void **state) {
    (void)state;
    const test_key arm = {1, PUPPET_ARM, .matrix = puppet_turn(90 * DEGREES)};
    const test_key poses[3][3] = {{arm}, {arm}, {arm}};
    reel_movie *movie = make_poses(poses);
    rig r = rig_open(movie, NULL);
    fade_start(&r, &(fade_case){"a", "b", 0, REEL_FADE_AUTO}, 100);
    for (int step = 0; step < 16; step++, rig_update(&r, 10)) {
        if (step == 5) rig_switch(&r, (reel_switch_desc){.state = "c", .duration = 100});
        CHECK_STR("arm", quads_of(&r), "arm 0,12 90 1");
    }
    rig_close(&r);
    reel_movie_destroy(movie);
}

static void test_a_part_that_loses_its_partner_does_not_jump_to_another(void **state) {
    (void)state;
    const test_key poses[3][3] = {{{1, PUPPET_SPARK, .duration = 1}, {2, PUPPET_SPARK, .x = 100}},
                                  {{1, PUPPET_SPARK, .x = 0}}};
    reel_movie *movie = make_poses(poses);
    rig r = rig_open(movie, NULL);
    fade_start(&r, &(fade_case){"a", "b", 0, REEL_FADE_POSE}, 100);
    rig_update(&r, 25);
    CHECK_STR("paired", quads_of(&r), "spark 0,0 0 1; spark 100,0 0 1");
    rig_update(&r, 25);
    CHECK_STR("alone", quads_of(&r), "spark 100,0 0 1; spark 0,0 0 1");
    rig_close(&r);
    reel_movie_destroy(movie);
}

static void test_pages_keep_their_order_when_a_fade_to_other_art_begins(void **state) {
    (void)state;
    reel_movie_builder builder;
    puppet_begin(&builder);
    uint32_t book = test_add_sprite(
        &builder,
        (test_timeline){.frame_count = 2, TEST_KEYS({1, PUPPET_BODY, .duration = 1}, {1, PUPPET_SHEET, .start = 1})});
    test_add_animation(&builder, (test_timeline){.name = "book", .frame_count = 2, TEST_KEYS({1, book, .x = 0})});
    test_add_animation(&builder,
                       (test_timeline){.name = "other", .frame_count = 1, TEST_KEYS({1, PUPPET_SPARK, .x = 0})});
    reel_movie *movie = puppet_finish(&builder);
    rig r = rig_open(movie, NULL);
    rig_freeze(&r, "book");
    fade_start(&r, &(fade_case){"book", "book", 0.75, REEL_FADE_POSE}, 100);
    rig_update(&r, 50);
    picture before = rig_picture(&r);
    rig_switch(&r, (reel_switch_desc){.state = "other", .duration = 100, .mode = REEL_FADE_POSE});
    rig_update(&r, 0.01);
    check_picture("interrupted", &r, before, 1);
    rig_close(&r);
    reel_movie_destroy(movie);
}

static void test_filters_that_tween_apart_are_both_drawn(void **state) {
    (void)state;
    static const reel_movie_filter blurs[] = {
        {.filter = {.type = REEL_FILTER_BLUR, .blur_x = 3, .blur_y = 3}, .swf_flags = 1 << 3},
        {.filter = {.type = REEL_FILTER_BLUR, .blur_x = 9, .blur_y = 9}, .swf_flags = 1 << 3}};
    const test_key poses[3][3] = {{{1, PUPPET_BODY, .duration = 2, .filter = &blurs[0]},
                                   {1, PUPPET_BODY, .start = 2, .moves = true, .filter = &blurs[1]}}};
    reel_movie *movie = make_poses(poses);
    rig r = rig_open(movie, NULL);
    fade_start(&r, &(fade_case){"a", "a", 1.5 / 9, REEL_FADE_POSE}, 100);
    rig_update(&r, 10);
    CHECK_INT("alike", rig_draw(&r).filter_count, 1);
    rig_update(&r, 40);
    CHECK_INT("apart", rig_draw(&r).filter_count, 2);
    rig_close(&r);
    reel_movie_destroy(movie);
}

#define UNDER_STEP(keys) \
    "{'clips': {'step': {'animation': 'step'}, 'wave': {'animation': 'wave'}, 'flat': {'animation': 'flat'}}, " \
    "'layers': [" \
    " {'name': 'base', 'default_state': 'step', 'states': [{'name': 'step', 'clip': 'step'}]}," \
    " {'name': 'top', " keys " 'states': [{'name': 'wave', 'clip': 'wave'}, {'name': 'flat', 'clip': 'flat'}]}]}"
#define STEP_BUT_THE_ARM "body 16,0 0 1; leg 22,20 0 1; leg 10,20 0 1; "

static void test_layers(void **state) {
    static const struct {
        const char *name, *controller;
        double fade;
        const char *quads; /* 150 ms into wave, whose arm is then up. */
    } cases[] = {
        {"override", UNDER_STEP(""), 0, "body 0,4 0 1; arm 0,-12 -90 1"},
        {"no weight", UNDER_STEP("'weight': 0,"), 0, STEP_BUT_THE_ARM "arm 28,0 0 1"},
        {"half its weight", UNDER_STEP("'weight': 0.5,"), 0,
         "body 8,2 0 1; leg 14,22 0 1; leg 2,22 0 1; arm 16,-8 -45 1"},
        {"one part", UNDER_STEP("'parts': ['arm'],"), 0, STEP_BUT_THE_ARM "arm 0,-12 -90 1"},
        {"one part, fading in", UNDER_STEP("'parts': ['arm'],"), 300, STEP_BUT_THE_ARM "arm 16,-8 -45 1"},
        {"no parts", UNDER_STEP("'parts': [],"), 0, STEP_BUT_THE_ARM "arm 28,0 0 1"},
        {"additive", UNDER_STEP("'blend': 'additive',"), 0, STEP_BUT_THE_ARM "arm 16,-12 -90 1"},
        {"additive, by half", UNDER_STEP("'blend': 'additive', 'weight': 0.5,"), 0, STEP_BUT_THE_ARM "arm 24,-8 -45 1"},
        {"additive, elsewhere", UNDER_STEP("'blend': 'additive', 'parts': ['body'],"), 0,
         STEP_BUT_THE_ARM "arm 28,0 0 1"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        rig r = rig_open(*state, cases[i].controller);
        rig_switch(&r, (reel_switch_desc){.state = "wave", .duration = cases[i].fade});
        rig_update(&r, 150);
        CHECK_STR(cases[i].name, quads_of(&r), cases[i].quads);
        rig_close(&r);
    }
}

static void test_a_layer_of_other_art_dissolves_over_those_below(void **state) {
    rig r = rig_open(*state, UNDER_STEP("'weight': 0.25,"));
    rig_switch(&r, (reel_switch_desc){.state = "flat"});
    rig_update(&r, 0);
    picture p = rig_picture(&r);
    CHECK_NEAR("the sheet alone", picture_at(&p, -8, 0)[2], 191, 1);
    CHECK_NEAR("both", picture_at(&p, 8, 8)[2], 0, 1);
    rig_close(&r);
}

static void test_spawned_tracks_are_drawn_together(void **state) {
    rig r = rig_open(*state, NULL);
    reel_handle_set_wrap(reel_animator_handle(r.animator, NULL, "wave", NULL), REEL_WRAP_ONCE);
    rig_switch(&r, (reel_switch_desc){.state = "flat"});
    reel_track_id last = 0;
    for (int i = 0; i < 2; i++, rig_update(&r, 70))
        last = reel_animator_spawn(r.animator, &(reel_spawn_desc){.state = "wave"}, NULL);
    CHECK_STR("two", quads_of(&r), "sheet 0,0 0 1; body 0,4 0 1; arm 0,-12 -90 1; body 0,4 0 1; arm 12,0 0 1");
    CHECK("stop", reel_animator_stop_track(r.animator, last, 260, NULL));
    rig_update(&r, 65);
    CHECK_STR("the first has finished", quads_of(&r), "sheet 0,0 0 1; body 0,4 0 1; arm 0,-12 -90 1");
    picture p = rig_picture(&r);
    CHECK_NEAR("the second fades as one picture", picture_at(&p, 0, -20)[2], 64, 1);
    rig_close(&r);
}

static void test_a_part_is_found_where_it_is_drawn(void **state) {
    reel_part arm = reel_movie_find_part(*state, "arm", NULL);
    for (int mode = REEL_FADE_POSE; mode <= REEL_FADE_DISSOLVE; mode++) {
        rig r = rig_open(*state, NULL);
        reel_matrix matrix;
        CHECK("nothing plays", !reel_animator_find_part(r.animator, arm, &matrix));
        reel_animator_set_transform(r.animator, reel_matrix_at(100, 0, 2));
        fade_start(&r, &(fade_case){"idle", "step", 0, (reel_fade_mode)mode}, 100);
        for (int step = 0; step <= 4; step++, rig_update(&r, 25)) {
            CHECK("fading", reel_animator_find_part(r.animator, arm, &matrix));
            CHECK_NEAR("fading", matrix.tx, 100 + 8 * step, 1e-3);
        }
        reel_pose pose = reel_animator_pose(r.animator);
        CHECK("hit test",
              reel_pose_hit(&pose, (reel_point){170, 0}, NULL) && !reel_pose_hit(&pose, (reel_point){90, 0}, NULL));
        rig_close(&r);
    }
}

static void test_overrides_hold_through_a_fade(void **state) {
    rig r = rig_open(*state, NULL);
    reel_overrides *overrides = reel_overrides_create(*state, NULL, NULL);
    CHECK("set", reel_animator_set_overrides(r.animator, overrides, NULL));
    fade_start(&r, &(fade_case){"wave", "wave", 0.6, REEL_FADE_POSE}, 100);
    rig_update(&r, 50);
    CHECK_STR("shown", quads_of(&r), "body 0,4 0 1; arm 8,-8 -45 1");
    CHECK("hide", reel_overrides_hide(overrides, reel_movie_find_part(*state, "body", NULL), true, NULL));
    CHECK_STR("hidden", quads_of(&r), "arm 8,-8 -45 1");
    rig_close(&r);
    reel_overrides_destroy(overrides);
}

static void test_keyframes_move_fade_and_filter_the_whole(void **state) {
    rig r = rig_open(
        *state, "{'clips': {'flat': {'animation': 'flat'}, 'go': {'version': 2, 'relative': false, 'keyframes': ["
                " {'time': 100, 'position': {'x': 20}, 'alpha': 0, 'brightness': 0, 'ease': 'linear'}]}}, 'layers': ["
                " {'name': 'base', 'default_state': 'flat', 'states': [{'name': 'flat', 'clip': 'flat'}]},"
                " {'name': 'top', 'default_state': 'go', 'states': [{'name': 'go', 'clip': 'go'}]}]}");
    rig_update(&r, 50);
    CHECK_NEAR("bounds", reel_animator_bounds(r.animator).x, -6, 1e-3);
    picture p = rig_picture(&r);
    CHECK_NEAR("half as bright, at half the alpha", picture_at(&p, 20, 0)[0], 60, 2);
    CHECK_NEAR("the backdrop", picture_at(&p, 20, 0)[2], 127.5, 1);
    rig_close(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pairing),
        cmocka_unit_test(test_an_arm_that_every_pose_holds_up_stays_up_through_an_interrupted_fade),
        cmocka_unit_test(test_a_part_that_loses_its_partner_does_not_jump_to_another),
        cmocka_unit_test(test_pages_keep_their_order_when_a_fade_to_other_art_begins),
        cmocka_unit_test(test_filters_that_tween_apart_are_both_drawn),
        cmocka_unit_test(test_layers),
        cmocka_unit_test(test_a_layer_of_other_art_dissolves_over_those_below),
        cmocka_unit_test(test_spawned_tracks_are_drawn_together),
        cmocka_unit_test(test_a_part_is_found_where_it_is_drawn),
        cmocka_unit_test(test_overrides_hold_through_a_fade),
        cmocka_unit_test(test_keyframes_move_fade_and_filter_the_whole),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
