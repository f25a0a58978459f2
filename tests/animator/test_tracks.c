/* A track of a movie against the plain player: the same pictures and the same events, however it is played. */
#include "base/hash.h"
#include "pose/random_movie.h"
#include "puppet.h"
#include "rig.h"

/* Over the names of an update's events and of their parts, in any order. */
typedef struct event_digest {
    uint32_t count;
    uint64_t sum;
} event_digest;

static void digest_add(event_digest *digest, const char *name, const char *part) {
    digest->count++;
    digest->sum += reel_hash(name, strlen(name), strlen(part));
}

static event_digest animator_digest(const reel_animator *animator) {
    event_digest digest = {0};
    reel_animator_event_list events = reel_animator_events(animator);
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type == REEL_ANIMATOR_EVENT)
            digest_add(&digest, events.items[i].name, events.items[i].part);
    }
    return digest;
}

static event_digest player_digest(const reel_player *player) {
    event_digest digest = {0};
    reel_player_event_list events = reel_player_events(player);
    for (uint32_t i = 0; i < events.count; i++) digest_add(&digest, events.items[i].name, events.items[i].part);
    return digest;
}

static void check_draws_as_player(const char *row, const rig *r, const reel_player *player) {
    static reel_quad drawn[4096];
    reel_draw_data got = rig_draw(r);
    CHECK(row, got.quad_count <= REEL_COUNT(drawn));
    for (uint32_t i = 0; i < got.quad_count; i++) drawn[i] = got.quads[i];
    rig_begin(r);
    CHECK(row, reel_player_draw(player, r->list));
    reel_draw_data want = reel_draw_list_data(r->list);
    CHECK_INT(row, got.quad_count, want.quad_count);
    for (uint32_t i = 0; i < want.quad_count; i++) {
        CHECK_NEAR(row, drawn[i].corners[0].x, want.quads[i].corners[0].x, 1e-2);
        CHECK_NEAR(row, drawn[i].corners[2].y, want.quads[i].corners[2].y, 1e-2);
    }
}

/* Both turn round now and then, and so come to loops before the first. */
static void test_random_movies_play_as_under_the_player(void **state) {
    (void)state;
    uint32_t events = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        random_recipe recipe = {.random = {seed}};
        reel_movie *movie = random_movie(&recipe);
        bool smooth = seed % 2;
        reel_player *player =
            reel_player_create(movie, &(reel_player_desc){.smooth = smooth, .max_events = 4096}, NULL);
        rig r = rig_open(movie, NULL);
        reel_animator_set_smooth(r.animator, smooth);
        double speed = 1;
        for (int step = 0; step < 30; step++) {
            char row[32];
            snprintf(row, sizeof row, "seed %d, step %d", (int)seed, step);
            double ms = test_random_between(&recipe.random, 0, random_one_in(&recipe, 5) ? 600 : 60);
            rig_update(&r, ms);
            reel_player_update(player, ms);
            event_digest got = animator_digest(r.animator), want = player_digest(player);
            CHECK_INT(row, got.count, want.count);
            CHECK(row, got.sum == want.sum);
            events += got.count;
            check_draws_as_player(row, &r, player);

            if (random_one_in(&recipe, 6)) speed = -speed;
            CHECK(row, reel_animator_set_speed(r.animator, speed, NULL));
            reel_player_set_speed(player, speed);
        }
        rig_close(&r);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
    CHECK("there were events", events > 1000);
}

/* Its "hand" holds `item`, of which "bell" rings at 120 ms and "stick" never. */
static reel_movie *make_holder(uint32_t item) {
    reel_movie_builder builder;
    puppet_begin(&builder);
    test_add_sprite(&builder,
                    (test_timeline){.name = "stick", .frame_count = 10, TEST_KEYS({.depth = 1, .symbol = PUPPET_LEG})});
    test_add_sprite(&builder, (test_timeline){.name = "bell",
                                              .frame_count = 10,
                                              TEST_KEYS({.depth = 1, .symbol = PUPPET_SPARK}),
                                              TEST_LABELS({3, "event_ring"})});
    test_add_animation(&builder,
                       (test_timeline){.name = "hold",
                                       .frame_count = 10,
                                       TEST_KEYS({.depth = 1, .symbol = PUPPET_SHAPES + item, .name = "hand"})});
    return puppet_finish(&builder);
}

static void test_events_follow_overrides_that_change_during_play(void **state) {
    (void)state;
    enum { STICK, BELL };
    static const struct {
        const char *name;
        const char *before, *after; /* What is swapped in, until 50 ms and from then on. */
        uint32_t item, rings;
    } cases[] = {{"swapped in from the start", "bell", "bell", STICK, 1},
                 {"swapped in on the way", "stick", "bell", STICK, 1},
                 {"swapped back on the way", "stick", "bell", BELL, 1},
                 {"swapped out on the way", "bell", "stick", BELL, 0}};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_movie *movie = make_holder(cases[i].item);
        reel_part hand = reel_movie_find_part(movie, "hand", NULL);
        reel_overrides *overrides = reel_overrides_create(movie, NULL, NULL);
        rig r = rig_open(movie, NULL);
        CHECK(cases[i].name, reel_animator_set_overrides(r.animator, overrides, NULL));
        CHECK(cases[i].name, reel_overrides_swap(overrides, hand, cases[i].before, NULL));
        rig_update(&r, 50);
        CHECK(cases[i].name, reel_overrides_swap(overrides, hand, cases[i].after, NULL));
        rig_update(&r, 300);
        CHECK_INT(cases[i].name, animator_digest(r.animator).count, cases[i].rings);
        rig_close(&r);
        reel_overrides_destroy(overrides);
        reel_movie_destroy(movie);
    }
}

/* The puppet's idle has an event on the frame from 80 to 120 ms. */
static void test_a_part_of_an_animation_has_the_events_of_the_frames_that_it_shows(void **state) {
    (void)state;
    static const struct {
        const char *window;
        uint32_t events; /* In one pass, either way. */
    } cases[] = {{"'clip_end': 80", 0},   {"'clip_end': 80.01", 0}, {"'clip_end': 120", 1},
                 {"'clip_start': 80", 1}, {"'clip_start': 120", 0}, {"'clip_start': 80, 'clip_end': 80", 1}};
    reel_movie *movie = puppet_movie();
    for (size_t i = 0; i < 2 * REEL_COUNT(cases); i++) {
        char controller[256];
        snprintf(controller, sizeof controller,
                 "{'clips': {'c': {'animation': 'idle'}}, 'layers': [{'name': 'l', 'default_state': 's', 'states': "
                 "[{'name': 's', 'clip': 'c', 'wrap': 'once', 'speed': %d, %s}]}]}",
                 i % 2 ? -1 : 1, cases[i / 2].window);
        rig r = rig_open(movie, controller);
        rig_update(&r, 1000);
        CHECK_INT(controller, animator_digest(r.animator).count, cases[i / 2].events);
        rig_close(&r);
    }
    reel_movie_destroy(movie);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_movies_play_as_under_the_player),
        cmocka_unit_test(test_events_follow_overrides_that_change_during_play),
        cmocka_unit_test(test_a_part_of_an_animation_has_the_events_of_the_frames_that_it_shows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
