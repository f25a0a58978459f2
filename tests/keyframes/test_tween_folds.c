/* Animations that finish above one that still runs: they keep their effect, and cost nothing more. */
#include "support/check.h"

#include "keyframes/tween.h"

enum { STARTS = 120, KINDS = 7 };

static const char *const sources[KINDS] = {
    "{\"version\":2,\"keyframes\":[{\"time\":30,\"position\":{\"x\":7.3},\"scale\":{\"x\":1.1}}]}",
    "{\"version\":2,\"keyframes\":[{\"time\":70,\"alpha\":0.9,\"rotation\":0.1,\"scale\":{\"x\":0.8}}]}",
    "{\"version\":2,\"relative\":false,\"keyframes\":[{\"time\":20,\"position\":{\"y\":5}}]}",
    "{\"version\":2,\"inherit\":false,\"keyframes\":[{\"time\":5,\"blur\":3},{\"time\":10,\"gamma\":1.2}]}",
    "{\"version\":2,\"keyframes\":[{\"time\":900,\"position\":{\"x\":50,\"y\":20},\"bloom\":2}]}",
    "[{\"duration\":10,\"brightness\":0.5}]",
    "{\"version\":2,\"keyframes\":[{\"time\":1e6,\"position\":{\"x\":1e4,\"y\":1e4},\"scale\":{\"x\":9}}]}",
};

static reel_keyframes *parse(int kind) {
    reel_error err;
    reel_keyframes *keyframes = reel_keyframes_parse(test_text(sources[kind]), NULL, &err);
    CHECK_OK(keyframes, err);
    return keyframes;
}

/* Every animation that was ever started, one after another. */
static reel_transform unfolded(const reel_tween_layer *layers, uint32_t count, double now) {
    reel_transform state = *reel_transform_default();
    for (const reel_tween_layer *layer = layers; layer != layers + count; layer++) {
        if (layer->resets) state = *reel_transform_default();
        const double *base = layer->from_default ? reel_transform_default()->values : state.values;
        double ms = now < layer->end ? now - layer->start : INFINITY;
        reel_keyframes_apply(layer->keyframes, ms, base, layer->zero_based, state.values);
    }
    return state;
}

static void test_folding_changes_no_value(void **state) {
    (void)state;
    reel_keyframes *kinds[KINDS];
    for (int i = 0; i < KINDS; i++) kinds[i] = parse(i);
    for (uint64_t seed = 0; seed < 40; seed++) {
        test_random random = {seed};
        reel_tween *tween = reel_tween_create(NULL, NULL);
        reel_tween_layer started[STARTS];
        uint32_t reports = 0, count = 0;
        for (uint32_t i = 0; i < STARTS; i++) {
            bool from_default = test_random_below(&random, 25) == 0;
            reel_start_desc start = {.parallel = true, .from_default = from_default, .reset = seed % 2};
            start.keep = i == 0 || test_random_below(&random, 4) == 0;
            reel_tween_play(tween, kinds[i ? test_random_below(&random, KINDS - 1) : KINDS - 1], &start, NULL);
            started[i] = tween->layers[tween->layer_count - 1];
            if (test_random_below(&random, 15) == 0) {
                reel_tween_skip(tween, false);
                for (uint32_t j = 0; j <= i; j++) {
                    if (!started[j].keep) started[j].end = fmin(started[j].end, tween->now);
                }
            }
            if (test_random_below(&random, 3) == 0) continue;
            const double *got = reel_tween_update(tween, test_random_between(&random, 0, 60))->values;
            reel_transform want = unfolded(started, i + 1, tween->now);
            for (int c = 0; c < REEL_CHANNEL_COUNT; c++) {
                CHECK_NEAR(reel_channel_name(c), got[c], want.values[c], 1e-9 * (1 + fabs(want.values[c])));
            }
            reel_tween_finished(tween, &count);
            reports += count;
        }
        const double *got = reel_tween_update(tween, 1e7)->values;
        reel_transform want = unfolded(started, STARTS, INFINITY);
        for (int c = 0; c < REEL_CHANNEL_COUNT; c++) CHECK_NEAR("the end is exact", got[c], want.values[c], 0);
        reel_tween_finished(tween, &count);
        CHECK_INT("each is reported once", reports + count, STARTS);
        reel_tween_destroy(tween);
    }
    for (int i = 0; i < KINDS; i++) reel_keyframes_destroy(kinds[i]);
}

static void test_finished_animations_cost_nothing(void **state) {
    (void)state;
    reel_keyframes *slow = parse(KINDS - 1), *quick = parse(2);
    for (int at_once = 0; at_once < 2; at_once++) {
        test_heap heap = {0};
        reel_tween *tween = reel_tween_create(&(reel_tween_desc){.allocator = test_heap_allocator(&heap)}, NULL);
        reel_tween_play(tween, slow, &(reel_start_desc){.keep = true}, NULL);
        for (int i = 0; i < 10000; i++) {
            reel_tween_play(tween, quick, &(reel_start_desc){.parallel = true}, NULL);
            if (!at_once) reel_tween_update(tween, 50);
        }
        size_t calls = heap.calls;
        reel_tween_update(tween, 50);
        CHECK_INT("the slow one and one fold", tween->layer_count, 2);
        CHECK("an update allocates nothing", heap.calls == calls);
        CHECK("memory follows what runs at once", at_once || heap.peak_bytes < 20000);
        reel_tween_destroy(tween);
    }
    reel_keyframes_destroy(slow);
    reel_keyframes_destroy(quick);
}

static void test_an_absurd_step_does_not_stop_the_clock(void **state) {
    (void)state;
    reel_keyframes *keyframes = parse(2);
    reel_tween *tween = reel_tween_create(NULL, NULL);
    reel_tween_update(tween, 0x1p64);
    reel_tween_play(tween, keyframes, NULL, NULL);
    CHECK_NEAR("halfway", reel_tween_update(tween, 10)->values[REEL_CHANNEL_POSITION_Y], 2.5, 1e-9);
    reel_tween_destroy(tween);
    reel_keyframes_destroy(keyframes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_folding_changes_no_value),
        cmocka_unit_test(test_finished_animations_cost_nothing),
        cmocka_unit_test(test_an_absurd_step_does_not_stop_the_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
