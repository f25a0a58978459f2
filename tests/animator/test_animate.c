/* Keyframe animations on a character: the animator's own tween, over its layers. */
#include "puppet.h"
#include "rig.h"

#define RIGHT "{'version': 2, 'keyframes': [{'time': 100, 'position': {'x': 100}, 'ease': 'linear'}]}"
#define HALVE "{'version': 2, 'relativeCalc': {'alpha': 'multiply'}, 'keyframes': [{'time': 100, 'alpha': 0.5}]}"

static reel_keyframes *parse(const char *text) {
    reel_error err;
    reel_keyframes *keyframes =
        text[0] == '{' ? reel_keyframes_parse(rig_json(text), NULL, &err) : reel_keyframes_find(NULL, text, NULL, &err);
    CHECK_OK(keyframes, err);
    return keyframes;
}

static void animate(const rig *r, const char *text, bool parallel) {
    reel_error err;
    reel_keyframes *keyframes = parse(text);
    CHECK_OK(reel_animator_animate(r->animator, keyframes, &(reel_start_desc){.parallel = parallel}, &err), err);
    reel_keyframes_destroy(keyframes);
}

static double value(const rig *r, reel_channel channel) {
    reel_transform values;
    reel_animator_values(r->animator, &values);
    return values.values[channel];
}

static void test_the_published_meaning_holds(void **state) {
    static const struct {
        const char *name, *first, *second;
        double ms;
        bool parallel;
        reel_channel channel;
        double want;
    } cases[] = {
        {"right twice", RIGHT, RIGHT, 500, false, REEL_CHANNEL_POSITION_X, 200},
        {"the first is cut to its end", RIGHT, RIGHT, 50, false, REEL_CHANNEL_POSITION_X, 150},
        {"a shake around a knockback", RIGHT, "shake", 250, true, REEL_CHANNEL_POSITION_X, 0},
        {"and after it", RIGHT, "shake", 750, true, REEL_CHANNEL_POSITION_X, 200},
        {"two halvings", HALVE, HALVE, 100, true, REEL_CHANNEL_ALPHA, 0.25},
        {"an entrance after an exit", "exit", "enter", 300, false, REEL_CHANNEL_ALPHA, 1},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        rig r = rig_open(*state, NULL);
        assert_true(reel_tween_is_idle(reel_animator_tween(r.animator)));
        animate(&r, cases[i].first, false);
        rig_update(&r, 10);
        animate(&r, cases[i].second, cases[i].parallel);
        assert_false(reel_tween_is_idle(reel_animator_tween(r.animator)));
        rig_update(&r, cases[i].ms);
        CHECK_NEAR(cases[i].name, value(&r, cases[i].channel), cases[i].want, 1e-9);
        reel_animator_clear_animations(r.animator);
        CHECK_NEAR("cleared", value(&r, cases[i].channel), reel_transform_default()->values[cases[i].channel], 0);
        rig_close(&r);
    }
}

static void test_it_moves_the_picture_and_runs_through_a_hit_stop(void **state) {
    rig r = rig_open(*state, NULL);
    rig_update(&r, 0);
    float before = rig_draw(&r).quads[0].corners[0].x;
    reel_animator_set_layer_speed(r.animator, NULL, 0, NULL);
    reel_animator_set_speed(r.animator, -2, NULL);
    animate(&r, RIGHT, true);
    rig_update(&r, 10);
    CHECK_NEAR("at the animator's speed, forwards", rig_draw(&r).quads[0].corners[0].x, before + 20, 1e-4);
    reel_animator_skip_animations(r.animator, true);
    CHECK_NEAR("skipped", reel_animator_bounds(r.animator).x, 100 - 12, 1e-4);
    rig_update(&r, 0);
    uint32_t count = 0;
    const reel_finished *finished = reel_tween_finished(reel_animator_tween(r.animator), &count);
    CHECK("reported", count == 1 && finished->cut);
    rig_close(&r);
}

static void test_animations_take_their_time_after_a_huge_step(void **state) {
    for (int earlier = 0; earlier < 2; earlier++) {
        rig r = rig_open(*state, NULL);
        reel_animator_set_layer_speed(r.animator, NULL, 0, NULL);
        if (earlier) animate(&r, RIGHT, false);
        rig_update(&r, 1.8e19);
        animate(&r, RIGHT, false);
        rig_update(&r, 25);
        CHECK_NEAR("a quarter of the way", value(&r, REEL_CHANNEL_POSITION_X), earlier * 100 + 25, 1e-9);
        rig_close(&r);
    }
}

/* Whatever has finished or been folded, the result is each animation's last value over the layers' present one. */
static void test_the_layers_stay_live_beneath_it(void **state) {
    static const char *const texts[] = {
        RIGHT,
        "{'version': 2, 'relativeCalc': {'position': 'multiply'}, 'keyframes': [{'time': 30, 'position': {'x': 0.5}}]}",
        "{'version': 2, 'keyframes': [{'time': 5000, 'position': {'x': 0}}]}"};
    for (uint64_t seed = 0; seed < 20; seed++) {
        test_random random = {seed};
        rig r =
            rig_open(*state, "{'clips': {'c': {'version': 2, 'keyframes': [{'time': 100000, 'position': {'x': 100000},"
                             "'ease': 'linear'}]}}, 'layers': [{'name': 'l', 'default_state': 's', 'states': ["
                             "{'name': 's', 'clip': 'c'}]}]}");
        double factor = 1, offset = 0;
        for (int i = 0; i < 30; i++) {
            uint32_t pick = test_random_below(&random, 3);
            animate(&r, texts[pick], true);
            offset = pick == 0 ? offset + 100 : pick == 1 ? offset / 2 : offset;
            factor /= pick == 1 ? 2 : 1;
            rig_update(&r, test_random_between(&random, 100, 900));
            CHECK_NEAR("x", value(&r, REEL_CHANNEL_POSITION_X), factor * reel_animator_time(r.animator) + offset, 1e-6);
        }
        rig_close(&r);
    }
}

static void test_a_state_animates_from_the_instant_of_its_entry(void **state) {
    rig r = rig_open(*state, "{'clips': {'w': {'animation': 'wave'}}, 'layers': [{'name': 'l', 'default_state': 'a',"
                             "'states': [{'name': 'a', 'clip': 'w', 'transitions': [{'to': 'b', 'exit_time': 1}]},"
                             "{'name': 'b', 'clip': 'w', 'animate': " RIGHT "},"
                             "{'name': 'c', 'clip': 'w', 'animate': 'shake', 'parallel': true}]}]}");
    rig_update(&r, 230);
    CHECK_NEAR("30 ms in", value(&r, REEL_CHANNEL_POSITION_X), 30, 1e-9);
    reel_animator_play(r.animator, "c", NULL);
    CHECK_NEAR("a parallel one cuts nothing", value(&r, REEL_CHANNEL_POSITION_X), 30, 1e-9);
    reel_animator_play(r.animator, "b", NULL);
    rig_update(&r, 1000);
    CHECK_NEAR("each entry adds, and a loop does not", value(&r, REEL_CHANNEL_POSITION_X), 200, 1e-9);
    rig_close(&r);

    reel_controller *controller = reel_controller_create(NULL, &(reel_controller_desc){.movie = *state}, NULL);
    reel_keyframes *right = parse(RIGHT);
    CHECK_INT("keyframes", reel_keyframes_count(right), 1);
    assert_false(reel_controller_set_animate(controller, NULL, "none", right, NULL, NULL));
    assert_true(reel_controller_set_animate(controller, NULL, "idle", right, NULL, NULL));
    reel_keyframes_destroy(right);
    r = (rig){.animator = reel_animator_create(&(reel_animator_desc){.controller = controller}, NULL),
              .controller = controller};
    rig_update(&r, 40);
    CHECK_NEAR("from C", value(&r, REEL_CHANNEL_POSITION_X), 40, 1e-9);
    rig_close(&r);
}

static void test_keyframes_are_counted_whatever_they_name(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint32_t count;
    } cases[] = {{"shake", 3}, {"{}", 0}, {"{'keyframes': [{'time': 5}, 7, {'time': 5, 'alpha': 1}]}", 2}};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_keyframes *keyframes = parse(cases[i].text);
        CHECK_INT(cases[i].text, reel_keyframes_count(keyframes), cases[i].count);
        reel_keyframes_destroy(keyframes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_the_published_meaning_holds),
        cmocka_unit_test(test_it_moves_the_picture_and_runs_through_a_hit_stop),
        cmocka_unit_test(test_the_layers_stay_live_beneath_it),
        cmocka_unit_test(test_animations_take_their_time_after_a_huge_step),
        cmocka_unit_test(test_a_state_animates_from_the_instant_of_its_entry),
        cmocka_unit_test(test_keyframes_are_counted_whatever_they_name),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
