/* The state machine through its C API. The conformance cases cover its rules; these cover movies, memory and misuse. */
#include "puppet.h"
#include "rig.h"

static const char two_layers[] =
    "{'parameters': [{'name': 'pace', 'type': 'number'}, {'name': 'armed', 'type': 'bool'}, {'name': 'hit', 'type': "
    "'trigger'}],"
    " 'clips': {'idle': {'animation': 'idle'}, 'wave': {'animation': 'wave'}, 'flat': {'animation': 'flat'},"
    "           'slide': {'version': 2, 'keyframes': [{'time': 300, 'position': {'x': 30}, 'ease': 'linear'}]}},"
    " 'layers': ["
    "  {'name': 'base', 'default_state': 'idle', 'max_tracks': 4, 'max_spawns': 2, 'states': ["
    "    {'name': 'idle', 'clip': 'idle', 'transitions': [{'to': 'flat', 'duration': 90, 'interrupt': true,"
    "                                                      'conditions': [{'parameter': 'pace', 'op': '>', 'value': "
    "0.9}]}]},"
    "    {'name': 'wave', 'clip': 'wave', 'wrap': 'once', 'transitions': [{'to': 'idle', 'exit_time': 1, 'duration': "
    "50}]},"
    "    {'name': 'flat', 'clip': 'flat'}]},"
    "  {'name': 'move', 'max_tracks': 2, 'max_spawns': 2, 'states': [{'name': 'slide', 'clip': 'slide'}],"
    "   'any_state': [{'to': 'slide', 'duration': 70, 'reenter': true, 'interrupt': true, 'conditions': [{'parameter': "
    "'hit'}]}]}]}";
static const char *const state_names[] = {"idle", "wave", "flat", "slide"};

typedef struct text {
    char chars[2048];
} text;

#define APPEND(out, ...) \
    snprintf((out).chars + strlen((out).chars), sizeof(out).chars - strlen((out).chars), __VA_ARGS__)

/* As "TIME TYPE STATE#TRACK NAME", with commas between. */
static text events_of(const rig *r) {
    text out = {""};
    reel_animator_event_list events = reel_animator_events(r->animator);
    for (const reel_animator_event *e = events.items; e != events.items + events.count; e++) {
        APPEND(out, "%s%g %s %s#%d%s%s", e == events.items ? "" : ", ", e->time, reel_animator_event_name(e->type),
               e->state, (int)e->track, e->name ? " " : "", e->name ? e->name : "");
    }
    return out;
}

static void test_events_name_their_track_when_a_fade_begins_just_before_the_end(void **state) {
    rig r = rig_open(*state, NULL);
    rig_update(&r, 390);
    CHECK_STR("idle", events_of(&r).chars, "0 enter idle#1, 80 event idle#1 breath");
    rig_switch(&r, (reel_switch_desc){.state = "wave", .duration = 200});
    rig_update(&r, 250);
    CHECK_STR("fade", events_of(&r).chars,
              "390 enter wave#2, 400 loop idle#1, 480 event idle#1 breath, 510 event wave#2 wave, 590 exit idle#1, 590 "
              "loop wave#2");
    rig_close(&r);
}

static void test_a_movie_s_events_come_once_for_each_crossing(void **state) {
    static const struct {
        const char *name;
        double speed, offset, step;
        int steps, crossings;
    } cases[] = {
        {"one long update", 1, 0, 1400, 1, 4},       {"updates that end on the label", 1, 0, 40, 35, 4},
        {"tiny updates", 1, 0, 0.7, 2000, 4},        {"backwards", -1, 0, 1400, 1, 3},
        {"starting on the label", 1, 0.2, 10, 1, 1}, {"starting past it", 1, 0.21, 300, 1, 0},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        rig r = rig_open(*state, NULL);
        CHECK(cases[i].name, reel_animator_set_speed(r.animator, cases[i].speed, NULL));
        rig_switch(&r, (reel_switch_desc){.state = "idle", .offset = cases[i].offset});
        int crossings = 0;
        for (int step = 0; step < cases[i].steps; step++) {
            rig_update(&r, cases[i].step);
            reel_animator_event_list events = reel_animator_events(r.animator);
            for (uint32_t e = 0; e < events.count; e++) crossings += events.items[e].type == REEL_ANIMATOR_EVENT;
        }
        CHECK_INT(cases[i].name, crossings, cases[i].crossings);
        rig_close(&r);
    }
}

static void test_two_tracks_of_one_state_each_fire_their_own_events(void **state) {
    rig r = rig_open(*state, NULL);
    rig_update(&r, 40);
    rig_switch(&r, (reel_switch_desc){.state = "idle", .duration = 100});
    rig_update(&r, 100);
    CHECK_STR("self", events_of(&r).chars,
              "40 enter idle#2, 80 event idle#1 breath, 120 event idle#2 breath, 140 exit idle#1");
    rig_close(&r);
}

static void test_loops_of_no_frames_and_of_one_frame(void **state) {
    (void)state;
    static const struct {
        const char *state, *events;
    } cases[] = {{"none", "0 enter none#1, 0 finish none#1"},
                 {"one", "0 enter one#1, 40 loop one#1, 80 loop one#1, 120 loop one#1"}};
    reel_movie_builder builder;
    puppet_begin(&builder);
    test_add_animation(&builder, (test_timeline){.name = "none"});
    test_add_animation(
        &builder, (test_timeline){.name = "one", .frame_count = 1, TEST_KEYS({.depth = 1, .symbol = PUPPET_BODY})});
    reel_movie *movie = puppet_finish(&builder);
    for (uint32_t i = 0; i < REEL_COUNT(cases); i++) {
        rig r = rig_open(movie, NULL);
        rig_switch(&r, (reel_switch_desc){.state = cases[i].state});
        rig_update(&r, 3.5 * TEST_FRAME_MS);
        CHECK_STR(cases[i].state, events_of(&r).chars, cases[i].events);
        CHECK_NEAR(cases[i].state, reel_animator_layer(r.animator, 0).current.clip_time, i * 20, 1e-9);
        CHECK(cases[i].state, isfinite(reel_animator_layer(r.animator, 0).current.progress));
        rig_switch(&r, (reel_switch_desc){.state = cases[1 - i].state, .duration = 100, .mode = REEL_FADE_POSE});
        rig_update(&r, 50);
        CHECK_INT(cases[i].state, rig_draw(&r).quad_count, 1);
        rig_close(&r);
    }
    reel_movie_destroy(movie);
}

static void test_a_controller_may_have_no_layers(void **state) {
    rig r = rig_open(*state, "{'clips': {}, 'layers': []}");
    rig_update(&r, 100);
    CHECK_NEAR("time", reel_animator_time(r.animator), 100, 0);
    CHECK_INT("quads", rig_draw(&r).quad_count, 0);
    rig_close(&r);
}

static void random_call(reel_animator *animator, test_random *random) {
    const char *state = state_names[test_random_below(random, REEL_COUNT(state_names))];
    double fraction = test_random_between(random, 0, 1);
    uint32_t place = test_random_below(random, 8);
    reel_track_id track = reel_animator_track(animator, place / 4, place % 4).id;
    switch (test_random_below(random, 10)) {
    case 0: reel_animator_spawn(animator, &(reel_spawn_desc){.state = state, .weight = fraction}, NULL); break;
    case 1: reel_animator_stop_track(animator, track, 100 * fraction, NULL); break;
    case 2: reel_animator_set_number(animator, "pace", fraction, NULL); break;
    case 3: reel_animator_trigger(animator, "hit", NULL); break;
    case 4: reel_handle_set_speed(reel_animator_handle(animator, NULL, state, NULL), 4 * fraction - 2, NULL); break;
    case 5: reel_animator_set_speed(animator, 3 * fraction - 1, NULL); break;
    case 6: reel_animator_set_layer_weight(animator, "move", fraction, NULL); break;
    case 7: reel_handle_set_wrap(reel_animator_handle(animator, NULL, state, NULL), (reel_wrap)(3 * fraction)); break;
    case 8: reel_animator_stop_layer(animator, NULL, 300 * fraction, NULL); break;
    default:
        if (fraction < 0.1) reel_animator_play(animator, state, NULL);
    }
    reel_switch_desc fade = {.state = state, .offset = fraction, .duration = test_random_between(random, 0, 400)};
    CHECK("cross-fade", reel_animator_switch(animator, &fade, NULL));
    CHECK("update", reel_animator_update(animator, test_random_between(random, 0, 33), NULL));
}

static void check_weights(const reel_animator *animator, uint32_t layer, uint32_t cap) {
    reel_layer_info info = reel_animator_layer(animator, layer);
    double sum = info.rest;
    uint32_t blended = 0;
    for (uint32_t i = 0; i < info.track_count; i++) {
        reel_track_info track = reel_animator_track(animator, layer, i);
        CHECK(info.name, track.weight >= 0 && track.weight <= 1);
        sum += track.role == REEL_TRACK_SPAWNED ? 0 : track.weight;
        blended += track.role != REEL_TRACK_SPAWNED;
    }
    CHECK_NEAR(info.name, sum, 1, 1e-9);
    CHECK(info.name, blended <= cap && info.track_count <= cap + 2);
}

/* Each round is three calls. They repeat after `period` rounds. */
static void check_random_rounds(const reel_movie *movie, int rounds, int warm_up, int period, bool draws) {
    rig r = rig_open(movie, two_layers);
    test_heap heap = {0};
    reel_animator_destroy(r.animator);
    reel_draw_list_destroy(r.list);
    r.animator = reel_animator_create(
        &(reel_animator_desc){.controller = r.controller, .allocator = test_heap_allocator(&heap)}, NULL);
    r.list = reel_draw_list_create(&(reel_draw_list_desc){test_heap_allocator(&heap)}, NULL);
    test_random random = {5};
    size_t warm_calls = 0;
    for (int round = -warm_up; round < rounds; round++) {
        if (round == 0) warm_calls = heap.calls;
        if ((round + warm_up) % period == 0) random = (test_random){5};
        random_call(r.animator, &random);
        check_weights(r.animator, 0, 4);
        check_weights(r.animator, 1, 2);
        if (draws) rig_draw(&r);
    }
    CHECK_INT("allocations after warm-up", heap.calls - warm_calls, 0);
    rig_close(&r);
    CHECK_INT("leaks", heap.blocks, 0);
}

static void test_a_million_random_calls(void **state) {
    check_random_rounds(*state, 333334, 20000, 400000, false);
}

/* `rest` is whatever the tracks leave, so it cannot show weight that was lost. A value that every clip shares does. */
static void test_folding_loses_no_weight(void **state) {
    (void)state;
    rig r = rig_open(NULL, "{'clips': {'c': {'keyframes': [{'time': 0, 'blur': 100}, {'time': 90, 'blur': 100}]}},"
                           " 'layers': [{'name': 'l', 'max_tracks': 3, 'states': [{'name': 's', 'clip': 'c'}]}]}");
    rig_switch(&r, (reel_switch_desc){.state = "s"});
    test_random random = {7};
    double most_held = 0;
    for (int round = 0; round < 100000; round++) {
        rig_switch(&r, (reel_switch_desc){.state = "s", .duration = test_random_between(&random, 0, 900)});
        reel_track_info oldest = reel_animator_track(r.animator, 0, 0);
        if (round % 7 == 0 && oldest.role == REEL_TRACK_FADING)
            CHECK("fold", reel_animator_stop_track(r.animator, oldest.id, 0, NULL));
        rig_update(&r, test_random_between(&random, 0, 33));
        reel_transform values;
        reel_animator_values(r.animator, &values);
        CHECK_NEAR("blur", values.values[REEL_CHANNEL_BLUR], 100, 1e-9);
        most_held = fmax(most_held, reel_animator_layer(r.animator, 0).rest);
    }
    CHECK("the held pose mattered", most_held > 0.5);
    rig_close(&r);
}

/* A picture can always be larger than any before it, so here the warm-up has seen the same calls. */
static void test_drawing_a_fade_on_every_frame_allocates_nothing(void **state) {
    check_random_rounds(*state, 1000, 3000, 1000, true);
}

static text describe(const rig *r) {
    text out = events_of(r);
    APPEND(out, "%g %g %g %g", reel_animator_time(r->animator), reel_animator_speed(r->animator),
           reel_animator_parameter(r->animator, 0), reel_animator_parameter(r->animator, 2));
    for (uint32_t layer = 0; layer < 2; layer++) {
        reel_layer_info info = reel_animator_layer(r->animator, layer);
        APPEND(out, " [%g %g]", info.weight, info.rest);
        for (uint32_t i = 0; i < info.track_count; i++) {
            reel_track_info track = reel_animator_track(r->animator, layer, i);
            APPEND(out, " %d %s %d %g %g", (int)track.id, track.state, (int)track.role, track.clip_time, track.weight);
        }
    }
    return out;
}

#define CHECK_REFUSED(call, code) \
    (CHECK(#call, !(call)), CHECK_INT(#call, err.status, code), CHECK(#call, err.message[0]))

static void refuse_calls(reel_animator *a, const reel_handle *foreign) {
    reel_error err;
    CHECK_REFUSED(reel_animator_play(a, "run", &err), REEL_UNKNOWN_STATE);
    CHECK_CONTAINS("names", err.message, "\"flat\", \"slide\"");
    CHECK_REFUSED(reel_animator_play(a, NULL, &err), REEL_UNKNOWN_STATE);
    CHECK_REFUSED(reel_animator_cross_fade(a, "idle", -1, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_cross_fade(a, "idle", NAN, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_switch(a, &(reel_switch_desc){"idle", .layer = "move"}, &err), REEL_UNKNOWN_STATE);
    CHECK_REFUSED(reel_animator_switch(a, &(reel_switch_desc){"idle", .layer = "top"}, &err), REEL_UNKNOWN_LAYER);
    CHECK_REFUSED(reel_animator_switch(a, &(reel_switch_desc){"idle", .offset = 2}, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_switch(a, &(reel_switch_desc){"idle", .duration = 1, .normalized_duration = 1}, &err),
                  REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_switch(a, &(reel_switch_desc){.handle = foreign}, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_spawn(a, &(reel_spawn_desc){"slide", .weight = 2}, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_spawn(a, &(reel_spawn_desc){.state = "flat"}, &err), REEL_SPAWN_LIMIT);
    CHECK_REFUSED(reel_animator_stop_track(a, 99, 0, &err), REEL_UNKNOWN_TRACK);
    CHECK_REFUSED(reel_animator_stop_track(a, 1, INFINITY, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_stop_layer(a, "base", -1, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_set_number(a, "pace", NAN, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_set_number(a, "hit", 1, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_trigger(a, "pace", &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_set_bool(a, "alive", true, &err), REEL_UNKNOWN_PARAMETER);
    CHECK_REFUSED(reel_animator_set_parameter(a, 3, 1, &err), REEL_UNKNOWN_PARAMETER);
    CHECK_REFUSED(reel_animator_set_speed(a, 2e6, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_animator_set_layer_weight(a, "move", -0.1, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_handle_set_speed(reel_animator_handle(a, NULL, "idle", NULL), NAN, &err), REEL_BAD_VALUE);
    CHECK_REFUSED(reel_handle_set_speed(reel_animator_handle(a, NULL, "run", NULL), 1, &err), REEL_UNKNOWN_STATE);
}

static void test_a_refused_call_changes_nothing(void **state) {
    rig twins[] = {rig_open(*state, two_layers), rig_open(*state, two_layers)};
    for (int i = 0; i < 2; i++) {
        rig_update(&twins[i], 100);
        rig_switch(&twins[i], (reel_switch_desc){.state = "wave", .duration = 200});
        for (int n = 0; n < 2; n++)
            CHECK("spawn", reel_animator_spawn(twins[i].animator, &(reel_spawn_desc){.state = "flat"}, NULL));
    }
    refuse_calls(twins[0].animator, reel_animator_handle(twins[1].animator, NULL, "idle", NULL));
    for (int step = 0; step < 3; step++) {
        CHECK_STR("afterwards", describe(&twins[0]).chars, describe(&twins[1]).chars);
        for (int i = 0; i < 2; i++) {
            rig_switch(&twins[i], (reel_switch_desc){.state = "slide", .duration = 100});
            rig_update(&twins[i], 70);
        }
    }
    for (int i = 0; i < 2; i++) rig_close(&twins[i]);
}

/* Returns whether every step worked. One that does not must say that memory ran out, and leave the animator usable. */
static bool live_a_life(const reel_movie *movie, reel_allocator allocator) {
    reel_error err = {0};
    reel_controller_desc desc = {.movie = movie, .allocator = allocator};
    reel_controller *controller = reel_controller_load_memory(rig_json(two_layers), &desc, &err);
    reel_animator *a =
        controller ? reel_animator_create(&(reel_animator_desc){.controller = controller, .allocator = allocator}, &err)
                   : NULL;
    reel_draw_list *list = a ? reel_draw_list_create(&(reel_draw_list_desc){allocator}, &err) : NULL;
    bool worked = list != NULL;
    for (uint32_t i = 0; list && i < 14; i++) {
        const char *state = state_names[i % REEL_COUNT(state_names)];
        worked &= reel_animator_cross_fade(a, state, 500, &err) != 0;
        if (i == 2) worked &= reel_animator_spawn(a, &(reel_spawn_desc){.state = state}, &err) != 0;
        worked &= reel_animator_update(a, 50, &err);
        reel_draw_list_begin(list, NULL);
        worked &= reel_animator_draw(a, list);
        worked &= !reel_rect_is_empty(reel_animator_bounds(a));
        check_weights(a, 0, 4);
    }
    CHECK(err.message, err.status == REEL_OK || err.status == REEL_NO_MEMORY);
    reel_draw_list_destroy(list);
    reel_animator_destroy(a);
    reel_controller_destroy(controller);
    return worked;
}

static void test_any_allocation_may_fail(void **state) {
    test_heap all = {0};
    CHECK("with memory", live_a_life(*state, test_heap_allocator(&all)));
    for (size_t i = 1; i <= all.calls; i++) {
        test_heap heap = {.fail_at = i};
        if (live_a_life(*state, test_heap_allocator(&heap))) FAIL("the failure of allocation %zu was not reported", i);
        CHECK_INT("leaks", heap.blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_events_name_their_track_when_a_fade_begins_just_before_the_end),
        cmocka_unit_test(test_a_movie_s_events_come_once_for_each_crossing),
        cmocka_unit_test(test_two_tracks_of_one_state_each_fire_their_own_events),
        cmocka_unit_test(test_loops_of_no_frames_and_of_one_frame),
        cmocka_unit_test(test_a_controller_may_have_no_layers),
        cmocka_unit_test(test_a_million_random_calls),
        cmocka_unit_test(test_folding_loses_no_weight),
        cmocka_unit_test(test_drawing_a_fade_on_every_frame_allocates_nothing),
        cmocka_unit_test(test_a_refused_call_changes_nothing),
        cmocka_unit_test(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
