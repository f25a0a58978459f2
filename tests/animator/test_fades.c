/* Cross-fades as pictures. The puppet has no blue in it, so blue is the backdrop showing through. */
#include "fades.h"
#include "pose/random_movie.h"
#include "puppet.h"

static const fade_case puppet_fades[] = {
    {"idle", "step", 0.1, REEL_FADE_AUTO},   {"wave", "wave", 0.7, REEL_FADE_AUTO},
    {"idle", "flat", 0, REEL_FADE_AUTO},     {"idle", "flat", 0, REEL_FADE_POSE},
    {"idle", "step", 0, REEL_FADE_DISSOLVE}, {"step", "spell", 0, REEL_FADE_POSE},
    {"spell", "wave", 0.5, REEL_FADE_POSE},  {"spell", "idle", 0, REEL_FADE_DISSOLVE},
};

static void test_a_fade_leads_evenly_from_the_old_picture_to_the_new(void **state) {
    for (size_t i = 0; i < REEL_COUNT(puppet_fades); i++) {
        char row[64];
        snprintf(row, sizeof row, "fade %zu", i);
        rig r = rig_open(*state, NULL);
        check_fade_ends(row, &r, &puppet_fades[i], 6, 0.01);
        check_fade_is_even(row, &r, &puppet_fades[i]);
        rig_close(&r);
    }
}

static void test_an_opaque_character_never_turns_see_through(void **state) {
    for (size_t i = 0; i < REEL_COUNT(puppet_fades); i++) {
        rig r = rig_open(*state, NULL);
        fade_start(&r, &puppet_fades[i], 160);
        for (int step = 0; step <= 16; step++, rig_update(&r, 10)) {
            picture p = rig_picture(&r);
            CHECK_NEAR(puppet_fades[i].to, picture_at(&p, 8, 7)[2], 0, 1);
        }
        rig_close(&r);
    }
}

static void test_three_loops_look_as_the_plain_player_s_do(void **state) {
    rig r = rig_open(*state, NULL);
    check_three_loops(&r, "idle", 1);
    check_three_loops(&r, "spell", 1);
    rig_close(&r);
}

static void test_auto_goes_by_how_much_pairs_up(void **state) {
    static const struct {
        const char *to;
        bool dissolves;
    } cases[] = {{"idle", false}, {"step", false}, {"wave", false}, {"flat", true}, {"blink", true}};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        rig r = rig_open(*state, NULL);
        fade_start(&r, &(fade_case){"idle", cases[i].to, 0, REEL_FADE_AUTO}, 100);
        rig_update(&r, 30);
        reel_draw_data data = rig_draw(&r);
        CHECK_INT(cases[i].to, data.mark_count > 0 && data.marks[0].type == REEL_MARK_MIX, cases[i].dissolves);
        rig_close(&r);
    }
}

static void test_a_dissolve_mixes_pictures_that_were_drawn_over_the_backdrop(void **state) {
    rig r = rig_open(*state, NULL);
    picture old = rig_plain_picture(&r, "spell", 25), new = rig_plain_picture(&r, "flat", 25), mixed;
    CHECK("the spark adds to the blue", picture_at(&old, -24, 0)[0] == 100 && picture_at(&old, -24, 0)[2] == 255);
    for (size_t i = 0; i < sizeof mixed; i++)
        ((uint8_t *)&mixed)[i] = (uint8_t)((3 * ((uint8_t *)&old)[i] + ((uint8_t *)&new)[i] + 2) / 4);
    fade_start(&r, &(fade_case){"spell", "flat", 0, REEL_FADE_DISSOLVE}, 100);
    rig_update(&r, 25);
    check_picture("a quarter", &r, mixed, 1);
    rig_close(&r);
}

static void test_a_faded_character_is_no_darker_where_its_parts_overlap(void **state) {
    for (int fading = 0; fading < 2; fading++) {
        rig r = rig_open(*state, NULL);
        fade_start(&r, &(fade_case){"idle", "wave", 0, REEL_FADE_POSE}, fading * 100);
        rig_update(&r, 50);
        reel_animator_set_alpha(r.animator, 0.5f);
        picture p = rig_picture(&r);
        CHECK_NEAR("the body alone", picture_at(&p, -6, 0)[2], 127.5, 1);
        CHECK_NEAR("the arm over it", picture_at(&p, 6, 0)[2], 127.5, 1);
        CHECK_NEAR("no body through the arm", picture_at(&p, 6, 0)[0], puppet_colors[PUPPET_ARM][0] / 2.0, 1);
        rig_close(&r);
    }
}

/* Whatever is fading, and however many tracks it folds. Only after two dozen in a row is the lightest held pose given
 * up, and even that hardly shows. */
static void test_no_switch_changes_the_picture(void **state) {
    static const char *const names[] = {"idle", "wave", "step", "flat", "spell"};
    rig r = rig_open(*state, NULL);
    test_random random = {2};
    for (int i = 0; i < 160; i++) {
        if (i % 40 == 0) rig_switch(&r, (reel_switch_desc){.state = "idle"});
        rig_update(&r, 16);
        picture before = rig_picture(&r);
        rig_switch(&r, (reel_switch_desc){.state = names[test_random_below(&random, REEL_COUNT(names))],
                                          .offset = test_random_between(&random, 0, 1),
                                          .duration = test_random_between(&random, 40, 120),
                                          .mode = (reel_fade_mode)test_random_below(&random, 3)});
        rig_update(&r, 1e-3);
        picture after = rig_picture(&r);
        picture_difference apart = picture_compare(&before, &after);
        if (i % 40 < 23) CHECK_NEAR("exact", apart.most, 0, 2);
        CHECK_NEAR("switch", apart.mean, 0, 0.25);
    }
    CHECK("tracks were folded", reel_animator_layer(r.animator, 0).rest > 0);
    rig_close(&r);
}

static void test_a_folded_track_keeps_the_pose_that_it_had(void **state) {
    rig r = rig_open(*state, NULL);
    reel_track_id wave = rig_switch(&r, (reel_switch_desc){.state = "wave"});
    rig_switch(&r, (reel_switch_desc){.state = "idle", .duration = 1e7});
    CHECK("stop", reel_animator_stop_track(r.animator, wave, 0, NULL));
    rig_update(&r, 150);
    check_picture("its arm has not turned", &r, rig_plain_picture(&r, "wave", 0), 1);
    rig_close(&r);
}

static void test_a_fade_from_and_to_nothing_fades_the_whole(void **state) {
    rig r = rig_open(*state, NULL);
    rig_switch(&r, (reel_switch_desc){.state = "step", .duration = 100});
    CHECK_INT("at first", rig_draw(&r).quad_count, 0);
    rig_update(&r, 75);
    picture p = rig_picture(&r);
    CHECK_NEAR("coming", picture_at(&p, 20, 0)[2], 64, 1);
    CHECK("stop", reel_animator_stop_layer(r.animator, NULL, 90, NULL));
    rig_update(&r, 60);
    p = rig_picture(&r);
    CHECK_NEAR("going", picture_at(&p, 20, 0)[2], 191, 1);
    rig_update(&r, 30);
    CHECK("gone", rig_draw(&r).quad_count == 0 && reel_rect_is_empty(reel_animator_bounds(r.animator)));
    rig_close(&r);
}

static void check_bounds_hold_the_picture(const char *row, const rig *r) {
    picture p = rig_picture(r);
    reel_rect bounds = reel_rect_transform(reel_animator_bounds(r->animator), r->camera);
    for (int y = 0; y < PICTURE_SIDE; y++) {
        for (int x = 0; x < PICTURE_SIDE; x++) {
            bool near = (float)x > bounds.x - 3 && (float)x < bounds.x + bounds.width + 2 && (float)y > bounds.y - 3 &&
                        (float)y < bounds.y + bounds.height + 2;
            CHECK(row, near || memcmp(p.pixels[y][x], (uint8_t[]){0, 0, 255, 255}, 4) == 0);
        }
    }
}

/* Masks, blend modes, filters, frame actions and clips that come and go, paired in every way. */
static void test_random_movies(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 150; seed++) {
        char row[32];
        snprintf(row, sizeof row, "seed %d", (int)seed);
        random_recipe recipe = {.random = {seed}, .effects = true};
        reel_movie *movie = random_movie(&recipe);
        const char *name = reel_movie_animation(movie, 0).name;
        fade_case fade = {name, name, test_random_between(&recipe.random, 0, 0.99), REEL_FADE_POSE};
        rig r = rig_open(movie, NULL);
        r.smooth = seed % 2;
        reel_animator_set_smooth(r.animator, r.smooth);
        check_fade_ends(row, &r, &fade, 6, 0.02);

        fade_start(&r, &fade, 100);
        rig_update(&r, 50);
        check_bounds_hold_the_picture(row, &r);
        fade.offset = 0;
        fade_start(&r, &fade, 300);
        rig_update(&r, 130);
        picture got = rig_picture(&r), want = rig_plain_picture(&r, name, 130);
        CHECK_NEAR(row, picture_compare(&got, &want).mean, 0, 0.02);
        rig_close(&r);
        reel_movie_destroy(movie);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_fade_leads_evenly_from_the_old_picture_to_the_new),
        cmocka_unit_test(test_an_opaque_character_never_turns_see_through),
        cmocka_unit_test(test_three_loops_look_as_the_plain_player_s_do),
        cmocka_unit_test(test_auto_goes_by_how_much_pairs_up),
        cmocka_unit_test(test_a_dissolve_mixes_pictures_that_were_drawn_over_the_backdrop),
        cmocka_unit_test(test_a_faded_character_is_no_darker_where_its_parts_overlap),
        cmocka_unit_test(test_no_switch_changes_the_picture),
        cmocka_unit_test(test_a_folded_track_keeps_the_pose_that_it_had),
        cmocka_unit_test(test_a_fade_from_and_to_nothing_fades_the_whole),
        cmocka_unit_test(test_random_movies),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
