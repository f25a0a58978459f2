/* Playing keeps to the limits that a movie was checked against, whatever its overrides, and fits a small stack. */
#include <pthread.h>

#include "../animator/rig.h"
#include "showing.h"

static uint32_t add_grid(reel_movie_builder *builder, const char *name, uint32_t symbol, const char *instances) {
    test_key keys[40];
    EACH_ROW(i, keys) keys[i] = (test_key){(uint32_t)i + 1, symbol, .name = instances, .x = (float)i + 1};
    return test_add_sprite(builder, (test_timeline){name, 1, keys, .key_count = REEL_COUNT(keys)});
}

static void test_a_swap_keeps_to_the_limit_of_parts(void **state) {
    (void)state;
    enum { MAX_PARTS = 10000 };
    reel_movie_builder builder;
    begin_letters(&builder);
    uint32_t crowd = add_grid(&builder, NULL, add_grid(&builder, NULL, A, "dot"), NULL);
    add_grid(&builder, "Large", add_grid(&builder, NULL, B, NULL), NULL);
    test_add_animation(&builder, STILL({1, .symbol = crowd}));
    reel_movie *movie =
        reel_movie_from_data(&builder.data, "test", &(reel_movie_desc){.limits.max_parts = MAX_PARTS}, NULL);
    reel_builder_free(&builder);
    CHECK("movie", movie && reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
    reel_overrides *overrides = create_overrides(movie);
    CHECK("swap", reel_overrides_swap(overrides, reel_movie_find_part(movie, "dot", NULL), "Large", NULL));
    rig r = rig_open(movie, NULL);
    CHECK("overrides", reel_animator_set_overrides(r.animator, overrides, NULL));
    rig_switch(&r, (reel_switch_desc){.state = "default"});
    uint32_t quads = rig_draw(&r).quad_count;
    CHECK("one pose", quads > MAX_PARTS / 2 && quads <= MAX_PARTS);
    rig_switch(&r, (reel_switch_desc){.state = "default", .duration = 100, .mode = REEL_FADE_POSE});
    rig_update(&r, 50);
    CHECK("two poses", rig_draw(&r).quad_count <= 2 * MAX_PARTS);
    rig_close(&r);
    reel_overrides_destroy(overrides);
    reel_movie_destroy(movie);
}

/* Hiding a part changes the row, even when the limit leaves no room to build its node. */
static void test_a_fade_at_the_limit_of_parts_sees_a_new_override(void **state) {
    (void)state;
    reel_movie_builder builder;
    begin_letters(&builder);
    test_add_sprite(&builder, (test_timeline){"Large", 1, TEST_KEYS({1, .symbol = E}, {2, .symbol = F})});
    test_add_animation(&builder, STILL({1, A, .name = "dot"}, {2, B, .name = "hat"}, {3, C, .x = 20}, {4, D, .x = 40}));
    reel_movie *movie = reel_movie_from_data(&builder.data, "test", &(reel_movie_desc){.limits.max_parts = 6}, NULL);
    reel_builder_free(&builder);
    CHECK("movie", movie && reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
    words pictures[2];
    EACH_ROW(drew_before, pictures) {
        reel_overrides *overrides = create_overrides(movie);
        CHECK("swap", reel_overrides_swap(overrides, find_part(movie, "dot"), "Large", NULL));
        rig r = rig_open(movie, NULL);
        CHECK("overrides", reel_animator_set_overrides(r.animator, overrides, NULL));
        rig_switch(&r, (reel_switch_desc){.state = "default"});
        rig_switch(&r, (reel_switch_desc){.state = "default", .duration = 100, .mode = REEL_FADE_POSE});
        rig_update(&r, 50);
        if (drew_before) rig_draw(&r);
        CHECK("hide", reel_overrides_hide(overrides, find_part(movie, "hat"), true, NULL));
        rig_draw(&r);
        pictures[drew_before] = describe_list(r.list);
        rig_close(&r);
        reel_overrides_destroy(overrides);
    }
    CHECK_STR("the same picture", pictures[1].text, pictures[0].text);
    reel_movie_destroy(movie);
}

static bool count_visit(void *user, const reel_part_info *info) {
    (void)info;
    return ++*(uint32_t *)user;
}

enum { NESTING = 255 };

typedef struct deep_results {
    uint32_t events, quads, fading_quads, visited;
    bool hit, hit_in_fade, found;
    float width;
} deep_results;

static void *play_deep_movie(void *user) {
    deep_results *results = user;
    reel_movie_builder builder;
    begin_letters(&builder);
    uint32_t symbol = test_add_sprite(
        &builder, (test_timeline){.frame_count = 2, TEST_KEYS({1, A, .name = "core"}), TEST_LABELS({1, "event_deep"})});
    for (int i = 1; i < NESTING; i++) symbol = test_add_sprite(&builder, STILL({1, symbol, .name = "ring"}));
    test_add_animation(&builder, (test_timeline){.frame_count = 9, TEST_KEYS({1, .symbol = symbol})});
    reel_movie *movie = test_movie_finish(&builder);
    reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL);
    reel_overrides *overrides = create_overrides(movie);
    reel_part core = reel_movie_find_part(movie, "ring/core", NULL);
    reel_overrides_tint(overrides, core, reel_color_identity(), NULL);
    rig r = rig_open(movie, NULL);

    reel_player *player = create_player(movie, (reel_player_desc){.smooth = true});
    reel_player_set_overrides(player, overrides, NULL);
    reel_player_update(player, 50);
    results->events = reel_player_events(player).count;
    draw_player(player, NULL, r.list);
    results->quads = reel_draw_list_data(r.list).quad_count;
    results->width = reel_player_bounds(player).width;
    reel_pose pose = reel_player_pose(player);
    results->hit = reel_pose_hit(&pose, (reel_point){5, 5}, &(reel_hit){0});
    results->found = reel_pose_find(&pose, core, &(reel_part_info){0});
    reel_pose_visit(&pose, count_visit, &results->visited);

    rig_switch(&r, (reel_switch_desc){.state = "default"});
    rig_switch(&r, (reel_switch_desc){.state = "default", .duration = 100});
    rig_update(&r, 50);
    results->fading_quads = rig_draw(&r).quad_count;
    results->hit_in_fade = reel_animator_hit(r.animator, (reel_point){5, 5}, &(reel_hit){0});
    rig_close(&r);
    reel_player_destroy(player);
    reel_overrides_destroy(overrides);
    reel_movie_destroy(movie);
    return NULL;
}

static void test_the_deepest_movie_plays_on_a_small_stack(void **state) {
    (void)state;
    size_t stack = 256 << 10;
#ifdef __SANITIZE_ADDRESS__
    stack *= 8; /* It puts guards around every variable. */
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
    stack *= 8;
#endif
#endif
    deep_results results = {0};
    pthread_attr_t attributes;
    pthread_t thread;
    CHECK("thread", !pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, stack) &&
                        !pthread_create(&thread, &attributes, play_deep_movie, &results) &&
                        !pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
    CHECK("drawn", results.quads == 1 && results.fading_quads == 1 && results.width == SQUARE);
    CHECK("asked about", results.hit && results.hit_in_fade && results.found && results.events == 1);
    CHECK_INT("visited", results.visited, NESTING + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_swap_keeps_to_the_limit_of_parts),
                                       cmocka_unit_test(test_a_fade_at_the_limit_of_parts_sees_a_new_override),
                                       cmocka_unit_test(test_the_deepest_movie_plays_on_a_small_stack)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
