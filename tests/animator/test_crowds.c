/* A crowd in one draw list shares work, which no member's picture may show. */
#include "pose/random_movie.h"
#include "puppet.h"
#include "reel/player.h"
#include "rig.h"

enum { CROWD_SIZE = 80, CROWD_FRAMES = 5 };

/* Members differ in all that a pose depends on. The same seed gives the same member. */
static reel_animator *make_member(const reel_movie *movie, const reel_overrides *overrides, uint64_t seed) {
    test_random random = {seed};
    reel_animator_desc desc = {.movie = movie,
                               .root = (reel_root)test_random_below(&random, REEL_ROOT_KEEP + 1),
                               .smooth = test_random_below(&random, 8) == 0,
                               .no_scripts = test_random_below(&random, 4) == 0};
    reel_error err;
    reel_animator *animator = reel_animator_create(&desc, &err);
    CHECK_OK(animator, err);
    if (test_random_below(&random, 8) == 0) CHECK_OK(reel_animator_set_overrides(animator, overrides, &err), err);
    for (int track = 0; track < 2; track++) {
        const char *name =
            reel_movie_animation(movie, test_random_below(&random, reel_movie_animation_count(movie))).name;
        reel_handle *handle = reel_animator_handle(animator, NULL, name, NULL);
        if (test_random_below(&random, 4) == 0) reel_handle_set_wrap(handle, REEL_WRAP_ONCE);
        if (test_random_below(&random, 4) == 0) CHECK_OK(reel_handle_set_speed(handle, -1, &err), err);
        reel_switch_desc fade = {.state = name, .duration = 2e4 * track, .mode = REEL_FADE_POSE};
        CHECK_OK(reel_animator_switch(animator, &fade, &err), err);
        CHECK_OK(reel_animator_update(animator, test_random_between(&random, 0, 3000), &err), err);
    }
    return animator;
}

/* `together` is kept from movie to movie, as a game's is. */
static void check_crowd(const char *row, const reel_movie *movie, const char *hidden, reel_draw_list *together) {
    reel_overrides *overrides = reel_overrides_create(movie, NULL, NULL);
    if (hidden) CHECK(row, reel_overrides_hide(overrides, reel_movie_find_part(movie, hidden, NULL), true, NULL));
    reel_draw_list *alone = reel_draw_list_create(NULL, NULL);
    reel_animator *members[CROWD_SIZE], *twins[CROWD_SIZE];
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        members[i] = make_member(movie, overrides, i);
        twins[i] = make_member(movie, overrides, i);
    }
    for (int frame = 0; frame < CROWD_FRAMES; frame++) {
        reel_draw_list_begin(together, NULL);
        for (uint32_t i = 0; i < CROWD_SIZE; i++) {
            uint32_t first = reel_draw_list_data(together).quad_count;
            reel_draw_list_begin(alone, NULL);
            CHECK(row, reel_animator_update(members[i], 70, NULL) && reel_animator_draw(members[i], together));
            CHECK(row, reel_animator_update(twins[i], 70, NULL) && reel_animator_draw(twins[i], alone));
            reel_draw_data got = reel_draw_list_data(together), want = reel_draw_list_data(alone);
            CHECK_INT(row, got.quad_count - first, want.quad_count);
            const void *got_bytes = want.quad_count ? got.quads + first : NULL, *want_bytes = want.quads;
            CHECK(row, !got_bytes || memcmp(got_bytes, want_bytes, want.quad_count * sizeof *want.quads) == 0);
        }
    }
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        reel_animator_destroy(members[i]);
        reel_animator_destroy(twins[i]);
    }
    reel_draw_list_destroy(alone);
    reel_overrides_destroy(overrides);
}

static void test_a_member_of_a_crowd_is_drawn_as_it_is_alone(void **state) {
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    check_crowd("puppet", *state, "body", list);
    for (uint64_t seed = 0; seed < 60; seed++) {
        char row[32];
        snprintf(row, sizeof row, "seed %d", (int)seed);
        reel_movie *movie = random_movie(&(random_recipe){.random = {seed}, .effects = true});
        CHECK(row, reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
        check_crowd(row, movie, NULL, list);
        reel_movie_destroy(movie);
    }
    reel_draw_list_destroy(list);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_member_of_a_crowd_is_drawn_as_it_is_alone)};
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
