/* Saving and restoring animators and tweens. */
#include "puppet.h"
#include "random_calls.h"
#include "reel/convert.h"
#include "rig.h"

typedef struct saved {
    uint8_t data[1 << 15];
    size_t size;
} saved;

static reel_bytes save(const reel_animator *animator, saved *out) {
    out->size = reel_animator_save(animator, out->data, sizeof out->data);
    CHECK("it fits", out->size <= sizeof out->data);
    return (reel_bytes){out->data, out->size};
}

static void restore(reel_animator *animator, reel_bytes bytes) {
    reel_error err;
    CHECK_OK(reel_animator_restore(animator, bytes, &err), err);
}

static void check_same_bytes(const char *row, const void *a, size_t a_size, const void *b, size_t b_size) {
    CHECK_INT(row, a_size, b_size);
    CHECK(row, a_size == 0 || memcmp(a, b, a_size) == 0);
}

static void check_same_events(const reel_animator *a, const reel_animator *b) {
    reel_animator_event_list want = reel_animator_events(a), got = reel_animator_events(b);
    CHECK_INT("events", got.count, want.count);
    for (uint32_t i = 0; i < want.count; i++) {
        const reel_animator_event *x = &want.items[i], *y = &got.items[i];
        CHECK("event", x->type == y->type && x->time == y->time && x->layer == y->layer && x->track == y->track &&
                           x->state == y->state && x->name == y->name && x->role == y->role && x->weight == y->weight);
    }
}

static void check_same_lists(reel_animator *const pair[2], reel_draw_list *const lists[2]) {
    reel_draw_data data[2];
    for (int i = 0; i < 2; i++) {
        reel_draw_list_begin(lists[i], NULL);
        assert_true(reel_animator_draw(pair[i], lists[i]));
        data[i] = reel_draw_list_data(lists[i]);
    }
#define CHECK_SAME(array, count) \
    check_same_bytes(#array, data[0].array, data[0].count * sizeof *data[0].array, data[1].array, \
                     data[1].count * sizeof *data[1].array)
    CHECK_SAME(quads, quad_count);
    CHECK_SAME(batches, batch_count);
    CHECK_SAME(marks, mark_count);
    CHECK_SAME(filters, filter_count);
    CHECK_SAME(values, value_count);
}

/* At random moments the second animator becomes the first. Before that it is new, or has gone its own way with the
 * same track ids, as in a rollback. */
static void check_random_saves(const reel_movie *movie, const char *const animations[3], const char *part, int seeds) {
    static saved first, second;
    reel_error err;
    reel_controller *controller = random_calls_controller(movie, animations, part, &err);
    CHECK_OK(controller, err);
    reel_draw_list *lists[] = {reel_draw_list_create(NULL, NULL), reel_draw_list_create(NULL, NULL)};
    for (int seed = 0; seed < seeds; seed++) {
        test_random random = {(uint64_t)seed};
        reel_animator_desc desc = {.controller = controller, .smooth = seed % 2};
        reel_animator *pair[] = {reel_animator_create(&desc, NULL), reel_animator_create(&desc, NULL)};
        for (int step = 0; step < 200; step++) {
            uint64_t call = test_random_next(&random);
            double ms = test_random_between(&random, 0, 60);
            for (int i = 0; i < 2 && step % 3 != 0; i++) random_call(pair[i], call);
            uint32_t moment = test_random_below(&random, 16);
            if (moment == 0) {
                reel_animator_destroy(pair[1]);
                pair[1] = reel_animator_create(&desc, NULL);
            }
            for (int i = 0; moment == 1 && i < 5; i++) {
                random_call(pair[1], test_random_next(&random));
                reel_animator_update(pair[1], ms, NULL);
                reel_animator_draw(pair[1], lists[1]);
            }
            if (moment < 2) {
                restore(pair[1], save(pair[0], &first));
                CHECK_INT("no event is read twice", reel_animator_events(pair[1]).count, 0);
                check_same_lists(pair, lists);
            }
            for (int i = 0; i < 2; i++) assert_true(reel_animator_update(pair[i], ms, NULL));
            check_same_events(pair[0], pair[1]);
            check_same_lists(pair, lists);
            save(pair[0], &first);
            save(pair[1], &second);
            check_same_bytes("saved state", first.data, first.size, second.data, second.size);
        }
        for (int i = 0; i < 2; i++) reel_animator_destroy(pair[i]);
    }
    for (int i = 0; i < 2; i++) reel_draw_list_destroy(lists[i]);
    reel_controller_destroy(controller);
}

static reel_movie *convert_small(const char *path) {
    reel_bytes swf;
    swf.data = test_read_file(path, &swf.size);
    reel_error err;
    reel_conversion *conversion = reel_convert(swf, &(reel_convert_desc){.scale = 0.05, .prune = true}, &err);
    free((void *)swf.data);
    reel_movie *movie = conversion ? reel_conversion_movie(conversion, &err) : NULL;
    reel_conversion_destroy(conversion);
    CHECK_OK(movie, err);
    return movie;
}

static const char *const puppet_animations[] = {"idle", "spell", "wave"};
static const char *const fox_animations[] = {"idle", "walk", "hit"};

static void test_random_saves_of_our_own_characters(void **state) {
    check_random_saves(*state, puppet_animations, "arm", 40);
    reel_movie *fox = convert_small(test_source_path("samples/hero.swf").text);
    check_random_saves(fox, fox_animations, "near_arm", 10);
    reel_movie_destroy(fox);
}

static void test_random_saves_of_shipped_characters(void **state) {
    (void)state;
    static const struct {
        const char *file, *animations[3];
    } characters[] = {{"corpus/swf/spirit2159src.swf", {"WAI", "ATT", "UDA"}},
                      {"corpus/studios/aqw-zardmanboss.swf", {"Idle", "Walk", "Attack1"}}};
    for (size_t i = 0; i < REEL_COUNT(characters); i++) {
        test_path path;
        if (!test_shared_path(characters[i].file, &path)) skip();
        reel_movie *movie = convert_small(path.text);
        check_random_saves(movie, characters[i].animations, "/#1", 6);
        reel_movie_destroy(movie);
    }
}

static void test_a_refusal_names_the_cause_and_changes_nothing(void **state) {
    static const struct {
        const char *parameter, *type, *layer, *state;
        int max_tracks;
        reel_status status;
        const char *message;
    } cases[] = {
        {"pace", "number", "body", "b", 8, REEL_OK, ""},
        {"speed", "number", "body", "b", 8, REEL_UNKNOWN_PARAMETER, "saved state: no parameter is named \"pace\""},
        {"pace", "bool", "body", "b", 8, REEL_BAD_VALUE, "\"pace\" was a number, and is now a bool"},
        {"pace", "number", "legs", "b", 8, REEL_UNKNOWN_LAYER, "no layer is named \"body\""},
        {"pace", "number", "body", "c", 8, REEL_UNKNOWN_STATE, "is named \"b\""},
        {"pace", "number", "body", "b", 2, REEL_OVER_LIMIT, "had 3 tracks, but its max_tracks is now 2"},
    };
    static saved original, before, after;
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        char text[512];
        snprintf(
            text, sizeof text,
            "{'parameters': [{'name': '%s', 'type': '%s'}], 'clips': {'c': {'animation': 'idle'}}, 'layers': [{'name':"
            "'%s', 'max_tracks': %d, 'states': [{'name': 'a', 'clip': 'c'}, {'name': '%s', 'clip': 'c'}]}]}",
            cases[i].parameter, cases[i].type, cases[i].layer, cases[i].max_tracks, cases[i].state);
        rig r = rig_open(*state, text);
        for (int fade = 0; fade < 3; fade++, rig_update(&r, 20))
            reel_animator_cross_fade(r.animator, fade == 1 ? cases[i].state : "a", 100, NULL);
        if (i == 0) save(r.animator, &original);
        save(r.animator, &before);
        reel_error err = {0};
        CHECK_INT(text, reel_animator_restore(r.animator, (reel_bytes){original.data, original.size}, &err), i == 0);
        CHECK_INT(text, err.status, cases[i].status);
        CHECK_CONTAINS(text, err.message, cases[i].message);
        save(r.animator, &after);
        check_same_bytes(text, before.data, before.size, after.data, after.size);
        rig_close(&r);
    }
}

static void test_a_character_is_carried_over_a_reload(void **state) {
    static saved bytes;
    rig old = rig_open(*state, "{'clips': {'c': {'animation': 'wave'}}, 'layers': [{'name': 'body', 'states': ["
                               "{'name': 'dead', 'clip': 'c', 'wrap': 'once'}, {'name': 'run', 'clip': 'c'}]}]}");
    reel_track_id dead = reel_animator_play(old.animator, "dead", NULL);
    rig_update(&old, 500);
    reel_track_id run = reel_animator_cross_fade(old.animator, "run", 400, NULL);
    rig_update(&old, 180);
    /* The order has changed, a layer is new, and one clip is longer and the other shorter. */
    rig new = rig_open(*state, "{'clips': {'c': {'animation': 'step'}, 'd': {'animation': 'flat'}}, 'layers': ["
                               "{'name': 'new', 'default_state': 's', 'states': [{'name': 's', 'clip': 'c'}]},"
                               "{'name': 'body', 'states': [{'name': 'run', 'clip': 'd'},"
                               "{'name': 'dead', 'clip': 'c', 'wrap': 'once'}]}]}");
    restore(new.animator, save(old.animator, &bytes));
    rig_update(&new, 20);
    CHECK_NEAR("still at its end", reel_animator_find_track(new.animator, dead).clip_time, 400, 0);
    CHECK_NEAR("wrapped", reel_animator_find_track(new.animator, run).clip_time, 20, 1e-9);
    CHECK_NEAR("the fade goes on", reel_animator_find_track(new.animator, run).weight, 0.5, 1e-9);
    CHECK_STR("the new layer starts", reel_animator_layer(new.animator, 0).current.state, "s");
    reel_animator_event_list events = reel_animator_events(new.animator);
    for (uint32_t i = 0; i < events.count; i++) CHECK("finished once", events.items[i].type != REEL_ANIMATOR_FINISH);
    rig_draw(&new);
    rig_close(&new);
    rig_close(&old);
}

/* An animator with something in each of its lists. */
static reel_animator *busy_animator(const reel_controller *controller, reel_allocator allocator) {
    reel_animator *animator =
        reel_animator_create(&(reel_animator_desc){.controller = controller, .allocator = allocator}, NULL);
    for (uint64_t seed = 0; seed < 90; seed++) {
        reel_animator_update(animator, 7, NULL);
        random_call(animator, seed);
    }
    reel_animator_play(animator, "c", NULL);
    reel_animator_cross_fade(animator, "a", 300, NULL);
    return animator;
}

static void test_damaged_bytes_are_refused(void **state) {
    static saved good, bad;
    reel_controller *controller = random_calls_controller(*state, puppet_animations, "arm", NULL);
    reel_animator *animator = busy_animator(controller, (reel_allocator){0});
    size_t size = save(animator, &good).size;
    CHECK_INT("measured", reel_animator_save(animator, NULL, 0), size);
    reel_error err;
    for (size_t at = 0; at < size; at++) {
        assert_false(reel_animator_restore(animator, (reel_bytes){good.data, at}, &err));
        CHECK_INT("cut short", err.status, REEL_TRUNCATED);
        memcpy(bad.data, good.data, size);
        bad.data[at] ^= 0x10;
        assert_false(reel_animator_restore(animator, (reel_bytes){bad.data, size}, &err));
        if (at == 4) CHECK_CONTAINS("a later version", err.message, "has version 17");
    }
    memset(bad.data, 0x55, size);
    CHECK_INT("too little room", reel_animator_save(animator, bad.data, size - 1), size);
    CHECK_INT("is not overrun", bad.data[size - 1], 0x55);
    save(animator, &bad);
    check_same_bytes("nothing changed", good.data, size, bad.data, bad.size);
    restore(animator, (reel_bytes){good.data, sizeof good.data}); /* What follows the state is ignored. */
    reel_animator_destroy(animator);
    reel_controller_destroy(controller);
}

static void test_memory(void **state) {
    static saved busy, empty, after;
    reel_controller *controller = random_calls_controller(*state, puppet_animations, "arm", NULL);
    test_heap heap = {0};
    reel_animator *animator = busy_animator(controller, test_heap_allocator(&heap));
    reel_draw_list *list = reel_draw_list_create(&(reel_draw_list_desc){test_heap_allocator(&heap)}, NULL);
    reel_keyframes *shake = reel_keyframes_find(NULL, "shake", NULL, NULL);
    reel_bytes bytes = save(animator, &busy);
    size_t calls = 0;
    for (int round = 0; round < 12; round++) {
        if (round == 6) calls = heap.calls;
        reel_animator_animate(animator, shake, NULL, NULL);
        reel_animator_queue(animator, &(reel_switch_desc){.state = "b", .duration = 50}, NULL);
        for (int frame = 0; frame < 20; frame++) {
            reel_animator_update(animator, 16, NULL);
            reel_draw_list_begin(list, NULL);
            reel_animator_draw(animator, list);
            save(animator, &after);
        }
        restore(animator, bytes);
    }
    CHECK_INT("a steady rollback allocates nothing", heap.calls, calls);
    reel_keyframes_destroy(shake);
    reel_draw_list_destroy(list);
    reel_animator_destroy(animator);

    reel_animator_desc desc = {.controller = controller, .allocator = test_heap_allocator(&heap)};
    for (size_t fails = 1, restored = false; !restored; fails++) {
        animator = reel_animator_create(&desc, NULL);
        save(animator, &empty);
        heap.fail_at = heap.calls + fails;
        reel_error err;
        restored = reel_animator_restore(animator, bytes, &err);
        heap.fail_at = 0;
        if (!restored) CHECK_INT("the cause", err.status, REEL_NO_MEMORY);
        const saved *want = restored ? &busy : &empty;
        save(animator, &after);
        check_same_bytes("all or nothing", want->data, want->size, after.data, after.size);
        reel_animator_destroy(animator);
    }
    CHECK_INT("leaks", heap.blocks, 0);
    reel_controller_destroy(controller);
}

static void test_a_plain_tween(void **state) {
    static saved bytes;
    reel_keyframes *all[32];
    uint32_t count = reel_builtin_count();
    for (uint32_t i = 0; i < count; i++) all[i] = reel_keyframes_find(NULL, reel_builtin_name(i), NULL, NULL);
    reel_tween *pair[] = {reel_tween_create(NULL, NULL), reel_tween_create(NULL, NULL)};
    test_random random = {1};
    reel_error err;
    for (int step = 0; step < 3000; step++) {
        uint32_t pick = test_random_below(&random, count + 3);
        reel_start_desc start = {.parallel = step % 50 != 0, .keep = step % 7 == 0, .tag = test_random_next(&random)};
        reel_goal goal = {REEL_CHANNEL_BIT(REEL_CHANNEL_BLUR), {{[REEL_CHANNEL_BLUR] = step}}, 3000, REEL_EASE_IN};
        for (int i = 0; i < 2; i++) {
            if (pick < count) reel_tween_play(pair[i], all[pick], &start, NULL);
            if (pick == count) reel_tween_to(pair[i], &goal, &start, NULL);
            if (pick == count + 1) reel_tween_set(pair[i], REEL_CHANNEL_ROTATION, step);
        }
        if (step % 11 == 0) {
            reel_tween_destroy(pair[1]);
            pair[1] = reel_tween_create(NULL, NULL);
            bytes.size = reel_tween_save(pair[0], bytes.data, sizeof bytes.data);
            CHECK_OK(reel_tween_restore(pair[1], (reel_bytes){bytes.data, bytes.size}, &err), err);
        }
        double ms = test_random_between(&random, 0, 200);
        assert_memory_equal(reel_tween_update(pair[0], ms), reel_tween_update(pair[1], ms), sizeof(reel_transform));
        uint32_t counts[2];
        const reel_finished *a = reel_tween_finished(pair[0], &counts[0]),
                            *b = reel_tween_finished(pair[1], &counts[1]);
        CHECK_INT("finished", counts[1], counts[0]);
        for (uint32_t i = 0; i < counts[0]; i++) CHECK("report", a[i].tag == b[i].tag && a[i].time == b[i].time);
    }
    rig r = rig_open(*state, NULL);
    assert_false(reel_animator_restore(r.animator, (reel_bytes){bytes.data, bytes.size}, &err));
    CHECK_CONTAINS("the other kind", err.message, "it is of a tween, not of an animator");
    rig_close(&r);
    for (int i = 0; i < 2; i++) reel_tween_destroy(pair[i]);
    for (uint32_t i = 0; i < count; i++) reel_keyframes_destroy(all[i]);
}

static reel_bytes read_fixture(const char *name, saved *out) {
    char relative[64];
    snprintf(relative, sizeof relative, "tests/fixtures/saved-v1/%s", name);
    char *contents = test_read_file(test_source_path(relative).text, &out->size);
    memcpy(out->data, contents, out->size);
    free(contents);
    return (reel_bytes){out->data, out->size};
}

static void test_version_1_of_the_fox_in_a_fade(void **state) {
    (void)state;
    static saved bytes;
    reel_movie *fox = convert_small(test_source_path("samples/hero.swf").text);
    rig restored = rig_open(fox, NULL), played = rig_open(fox, NULL);
    restore(restored.animator, read_fixture("fox.state", &bytes));
    rig_update(&played, 4500);
    reel_animator_cross_fade(played.animator, "hit", 400, NULL);
    rig_update(&played, 100);
    for (int frame = 0; frame < 40; frame++) {
        rig_update(&played, 16);
        rig_update(&restored, 16);
        CHECK_INT("events", reel_animator_events(restored.animator).count, reel_animator_events(played.animator).count);
        check_same_lists((reel_animator *[]){played.animator, restored.animator},
                         (reel_draw_list *[]){played.list, restored.list});
    }
    rig_close(&restored);
    rig_close(&played);
    reel_movie_destroy(fox);
}

static void test_version_1_with_something_in_every_list(void **state) {
    (void)state;
    static saved bytes;
    reel_movie *fox = convert_small(test_source_path("samples/hero.swf").text);
    reel_controller *controller = reel_controller_load_memory(read_fixture("controller.json", &bytes),
                                                              &(reel_controller_desc){.movie = fox}, NULL);
    reel_animator *a = reel_animator_create(&(reel_animator_desc){.controller = controller}, NULL);
    restore(a, read_fixture("fox-layers.state", &bytes));
    reel_transform values;
    reel_animator_values(a, &values);
    const reel_handle *idle = reel_animator_handle(a, NULL, "idle", NULL);
    const struct {
        const char *name;
        double got, want;
    } facts[] = {
        {"time", reel_animator_time(a), 500},
        {"pace", reel_animator_parameter(a, 0), 1.5},
        {"trigger", reel_animator_parameter(a, 1), 1},
        {"handle speed", reel_handle_speed(idle), -2},
        {"handle wrap", reel_handle_wrap(idle), REEL_WRAP_ONCE},
        {"fade", reel_animator_layer(a, 0).current.weight, 0.25},
        {"held pose", reel_animator_layer(a, 0).rest, 0.1875},
        {"queue", reel_animator_queued_count(a, 0), 1},
        {"layer weight", reel_animator_layer(a, 1).weight, 0.75},
        {"layer speed", reel_animator_layer_speed(a, 1), 0.5},
        {"spawn weight", reel_animator_find_track(a, 8).weight, 0.5},
        {"spawn speed", reel_animator_track_speed(a, 8), 2},
        {"clips and held values", values.values[REEL_CHANNEL_ROTATION], 0.325},
        {"running animation", values.values[REEL_CHANNEL_POSITION_X], 25},
        {"finished animation", values.values[REEL_CHANNEL_ALPHA], 0.5},
        {"transform", reel_animator_transform(a).ty, 20},
        {"alpha", reel_animator_alpha(a), 0.75},
        {"colour", reel_animator_color(a).add[0], 0.25},
        {"colour matrix", reel_animator_color_matrix(a)[2], 1},
    };
    for (size_t i = 0; i < REEL_COUNT(facts); i++) CHECK_NEAR(facts[i].name, facts[i].got, facts[i].want, 1e-12);
    reel_animator_update(a, 600, NULL);
    CHECK_INT("the spawn's enter had not been read", reel_animator_events(a).items[0].track, 8);
    CHECK_STR("queued", reel_animator_layer(a, 0).current.state, "walk");
    reel_animator_destroy(a);
    reel_controller_destroy(controller);
    reel_movie_destroy(fox);

    /* A move to the right, under ten halvings of alpha that have been folded into one. */
    reel_tween *tween = reel_tween_create(NULL, NULL);
    assert_true(reel_tween_restore(tween, read_fixture("tween.state", &bytes), NULL));
    CHECK_NEAR("x", reel_tween_update(tween, 100)->values[REEL_CHANNEL_POSITION_X], 50, 1e-12);
    CHECK_NEAR("alpha", reel_tween_update(tween, 200)->values[REEL_CHANNEL_ALPHA], 1 / 1024.0, 0);
    uint32_t count;
    CHECK_INT("tag", reel_tween_finished(tween, &count)->tag, 7);
    reel_tween_destroy(tween);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_random_saves_of_our_own_characters),
        cmocka_unit_test(test_random_saves_of_shipped_characters),
        cmocka_unit_test(test_a_refusal_names_the_cause_and_changes_nothing),
        cmocka_unit_test(test_a_character_is_carried_over_a_reload),
        cmocka_unit_test(test_damaged_bytes_are_refused),
        cmocka_unit_test(test_memory),
        cmocka_unit_test(test_a_plain_tween),
        cmocka_unit_test(test_version_1_of_the_fox_in_a_fade),
        cmocka_unit_test(test_version_1_with_something_in_every_list),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
