/* Seeking, speeds, the queue, and what events say about their tracks. */
#include "puppet.h"
#include "rig.h"

static const char *const fighter =
    "{'parameters': [{'name': 'die', 'type': 'trigger'}],"
    " 'clips': {'idle': {'animation': 'idle'}, 'wave': {'animation': 'wave'}, 'step': {'animation': 'step'},"
    "           'sway': {'version': 2, 'keyframes': [{'time': 1000, 'position': {'x': 100}, 'ease': 'linear'}]}},"
    " 'layers': [{'name': 'body', 'default_state': 'idle',"
    "   'any_state': [{'to': 'dead', 'conditions': [{'parameter': 'die'}]}], 'states': ["
    "   {'name': 'idle', 'clip': 'idle'}, {'name': 'step', 'clip': 'step'},"
    "   {'name': 'dead', 'clip': 'wave', 'wrap': 'once'},"
    "   {'name': 'wave', 'clip': 'wave', 'wrap': 'once', 'transitions': [{'to': 'idle', 'exit_time': 1}]},"
    "   {'name': 'punch', 'clip': 'step', 'events': [{'time': 330, 'name': 'strike'}, {'frame': 2, 'name': 'wind'}],"
    "    'transitions': [{'to': 'idle', 'exit_time': 0.8, 'duration': 100}]}]},"
    "  {'name': 'sway', 'default_state': 'sway', 'states': [{'name': 'sway', 'clip': 'sway'}]}]}";

static reel_track_info current(const rig *r) {
    return reel_animator_layer(r->animator, 0).current;
}

/* The last update's first entry of that type, and with that name if it is an event; or NULL. */
static const reel_animator_event *find_event(const rig *r, reel_animator_event_type type, const char *name) {
    reel_animator_event_list events = reel_animator_events(r->animator);
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type == type && (!name || strcmp(events.items[i].name, name) == 0)) return &events.items[i];
    }
    return NULL;
}

static void test_a_seek_shows_what_playing_would(void **state) {
    static const double times[] = {0, 130, 400, 1010, 4400, -90, 170};
    rig r = rig_open(*state, NULL);
    rig_update(&r, 10);
    reel_track_id track = current(&r).id;
    for (size_t i = 0; i < REEL_COUNT(times); i++) {
        assert_true(reel_animator_seek(r.animator, track, times[i], NULL));
        rig_update(&r, 0);
        CHECK_INT("events are skipped", reel_animator_events(r.animator).count, 0);
        CHECK_NEAR("time", reel_animator_track_time(r.animator, track), times[i], 1e-9);
        check_picture("the flame keeps its own time", &r, rig_plain_picture(&r, "idle", times[i]), 0);
    }
    reel_error err;
    assert_false(reel_animator_seek(r.animator, track, INFINITY, &err));
    CHECK_INT("not finite", err.status, REEL_BAD_VALUE);
    assert_false(reel_animator_seek(r.animator, 99, 0, &err));
    CHECK_INT("no such track", err.status, REEL_UNKNOWN_TRACK);
    rig_close(&r);
}

static void test_a_seek_reopens_a_finished_track(void **state) {
    rig r = rig_open(*state, fighter);
    reel_track_id track = reel_animator_play(r.animator, "dead", NULL);
    assert_true(reel_animator_seek(r.animator, track, 900, NULL));
    rig_update(&r, 0);
    assert_non_null(find_event(&r, REEL_ANIMATOR_FINISH, NULL));
    CHECK_NEAR("stops at its end", reel_animator_track_time(r.animator, track), 200, 0);
    assert_true(reel_animator_seek(r.animator, track, 50, NULL));
    assert_false(reel_animator_find_track(r.animator, track).finished);
    rig_update(&r, 150);
    assert_non_null(find_event(&r, REEL_ANIMATOR_EVENT, "wave"));
    assert_non_null(find_event(&r, REEL_ANIMATOR_FINISH, NULL));
    rig_close(&r);
}

static void test_a_hit_stop_freezes_one_layer_and_its_fade(void **state) {
    rig r = rig_open(*state, fighter);
    rig_update(&r, 0);
    reel_track_id idle = current(&r).id, step = reel_animator_cross_fade(r.animator, "step", 100, NULL);
    rig_update(&r, 25);
    assert_true(reel_animator_set_layer_speed(r.animator, "body", 0, NULL));
    rig_update(&r, 500);
    CHECK_NEAR("fade", current(&r).weight, 0.25, 0);
    CHECK_NEAR("playhead", current(&r).clip_time, 25, 0);
    CHECK_NEAR("the other layer", reel_animator_layer(r.animator, 1).current.clip_time, 525, 0);

    assert_true(reel_animator_set_layer_speed(r.animator, NULL, 2, NULL));
    assert_true(reel_animator_set_track_speed(r.animator, step, 3, NULL));
    rig_update(&r, 10);
    CHECK_NEAR("a track's speed leaves the fade alone", current(&r).weight, 0.45, 1e-12);
    CHECK_NEAR("speeds multiply", current(&r).clip_time, 85, 1e-12);
    CHECK_NEAR("the older track", reel_animator_find_track(r.animator, idle).clip_time, 45, 1e-12);
    CHECK_INT("its role", reel_animator_find_track(r.animator, idle).role, REEL_TRACK_FADING);
    CHECK_NEAR("read back", reel_animator_layer_speed(r.animator, 0) * reel_animator_track_speed(r.animator, step), 6,
               0);
    rig_update(&r, 100);
    CHECK_INT("ended", reel_animator_find_track(r.animator, idle).id, 0);
    assert_false(reel_animator_set_layer_speed(r.animator, "body", 1e7, NULL));
    assert_false(reel_animator_set_track_speed(r.animator, idle, 1, NULL));
    rig_close(&r);
}

static void queue(const rig *r, const char *state, double ms) {
    reel_error err;
    CHECK_OK(reel_animator_queue(r->animator, &(reel_switch_desc){.state = state, .duration = ms}, &err), err);
}

static void test_queued_states_follow_in_turn(void **state) {
    rig r = rig_open(*state, fighter);
    rig_update(&r, 100);
    queue(&r, "wave", 50);
    queue(&r, "step", 0);
    rig_update(&r, 299);
    CHECK_STR("before the loop ends", current(&r).state, "idle");
    rig_update(&r, 26);
    CHECK_STR("after", current(&r).state, "wave");
    CHECK_NEAR("with its fade", current(&r).weight, 0.5, 1e-12);
    CHECK_INT("one is left", reel_animator_queued_count(r.animator, 0), 1);
    rig_update(&r, 185);
    CHECK_STR("ahead of the transition to idle", current(&r).state, "step");
    CHECK_NEAR("from the finish", current(&r).clip_time, 10, 1e-9);

    queue(&r, "wave", 0);
    reel_animator_play(r.animator, "idle", NULL);
    CHECK_INT("a play drops it", reel_animator_queued_count(r.animator, 0), 0);
    queue(&r, "wave", 0);
    reel_animator_trigger(r.animator, "die", NULL);
    rig_update(&r, 1000);
    CHECK_STR("so does an any-state transition", current(&r).state, "dead");
    reel_animator_stop_layer(r.animator, NULL, 0, NULL);
    queue(&r, "step", 0);
    rig_update(&r, 0);
    CHECK_STR("an empty layer does not wait", current(&r).state, "step");
    assert_false(reel_animator_queue(r.animator, &(reel_switch_desc){.state = "none"}, NULL));
    rig_close(&r);
}

static void test_a_queued_state_is_not_put_off_by_an_early_exit(void **state) {
    rig r = rig_open(*state, fighter);
    rig_switch(&r, (reel_switch_desc){.state = "punch"});
    double length = current(&r).length;
    queue(&r, "punch", 0);
    rig_update(&r, length * 0.9);
    CHECK_STR("past its exit time", current(&r).state, "punch");
    rig_update(&r, length * 0.2);
    CHECK_NEAR("the second punch", current(&r).clip_time, length * 0.1, 1e-9);
    rig_update(&r, length * 0.75);
    CHECK_STR("with nothing queued, the exit is taken", current(&r).state, "idle");
    rig_close(&r);
}

static void test_an_event_has_the_role_and_weight_of_its_instant(void **state) {
    static const double rates[] = {1, 30, 60, 144};
    for (size_t i = 0; i < REEL_COUNT(rates); i++) {
        rig r = rig_open(*state, fighter);
        reel_animator_play(r.animator, "punch", NULL);
        int seen = 0;
        while (reel_animator_time(r.animator) < 500) {
            rig_update(&r, 1000 / rates[i]);
            const reel_animator_event *wind = find_event(&r, REEL_ANIMATOR_EVENT, "wind");
            const reel_animator_event *strike = find_event(&r, REEL_ANIMATOR_EVENT, "strike");
            if (wind)
                CHECK("wind", wind->role == REEL_TRACK_CURRENT && wind->weight == 1 && fabs(wind->time - 80) < 1e-6);
            if (strike) CHECK("strike", strike->role == REEL_TRACK_FADING && fabs(strike->weight - 0.9) < 1e-9);
            seen += (wind != NULL) + (strike != NULL);
        }
        CHECK_INT("each once", seen, 2);
        reel_animator_spawn(r.animator, &(reel_spawn_desc){.state = "wave", .weight = 0.5}, NULL);
        rig_update(&r, 0);
        const reel_animator_event *enter = find_event(&r, REEL_ANIMATOR_ENTER, NULL);
        CHECK("spawn", enter && enter->role == REEL_TRACK_SPAWNED && enter->weight == 0.5);
        rig_close(&r);
    }
}

static void test_a_loop_played_backwards_shows_every_frame(void **state) {
    rig r = rig_open(*state, NULL);
    reel_animator_set_speed(r.animator, -1, NULL);
    for (int step = 0; step < 24; step++) {
        rig_update(&r, step ? 40 : 0);
        reel_pose pose = reel_animator_pose(r.animator);
        CHECK_INT("frame", reel_pose_frame(&pose), 9 - step % 10);
    }
    reel_animator_set_layer_speed(r.animator, NULL, 0, NULL);
    rig_update(&r, 40);
    reel_pose pose = reel_animator_pose(r.animator);
    CHECK_INT("a pause keeps the frame", reel_pose_frame(&pose), 6);
    rig_close(&r);
}

static void keep_warning(void *user, const reel_error *warning) {
    *(reel_error *)user = *warning;
}

static void test_event_times_are_checked(void **state) {
    static const struct {
        const char *blend, *clip, *members;
        bool loads, fires;
        const char *message;
    } cases[] = {
        {"override", "wave", "'events': [{'time': 200.4, 'name': 'e'}]", true, true, ""},
        {"override", "wave", "'events': [{'frame': 5, 'name': 'e'}], 'clip_end': 200.3", true, true, ""},
        {"override", "wave", "'events': [{'frame': 1, 'name': 'e'}], 'clip_start': 40.0001", true, true, ""},
        {"override", "wave", "'events': [{'time': 201, 'name': 'e'}]", true, false,
         "\"e\" never fires: it is at 201 ms"},
        {"override", "wave", "'events': [{'frame': 6, 'name': 'e'}]", true, false, "plays from 0 to 200 ms"},
        {"override", "wave", "'events': [{'time': 9, 'name': 'e'}], 'clip_start': 40", true, false, "never fires"},
        {"override", "wave", "'events': [{'frame': -1, 'name': 'e'}]", false, false, "events[0].frame: must be 0 or"},
        {"override", "wave", "'events': [{'frame': 1, 'time': 1, 'name': 'e'}]", false, false, "not both"},
        {"override", "flash", "'events': [{'frame': 1, 'name': 'e'}]", false, false, "has no frames"},
        {"override", "flash", "'speed': 1", true, false, ""},
        {"additive", "flash", "'speed': 1", true, false, "starts with brightness at 3, not its default of 1"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        char text[512];
        snprintf(
            text, sizeof text,
            "{'clips': {'wave': {'animation': 'wave'}, 'flash': {'version': 2, 'keyframes': ["
            "{'time': 0, 'brightness': 3}, {'time': 90, 'brightness': 1}]}}, 'layers': [{'name': 'l', 'blend': '%s',"
            "'default_state': 's', 'states': [{'name': 's', 'wrap': 'once', 'clip': '%s', %s}]}]}",
            cases[i].blend, cases[i].clip, cases[i].members);
        reel_error said = {0};
        reel_controller_desc desc = {.movie = *state, .warnings = {keep_warning, &said}};
        reel_controller *controller = reel_controller_load_memory(rig_json(text), &desc, &said);
        CHECK_INT(cases[i].members, controller != NULL, cases[i].loads);
        CHECK_CONTAINS(cases[i].members, said.message, cases[i].message);
        CHECK_INT(cases[i].members, said.status != REEL_OK, *cases[i].message != 0);
        reel_controller_destroy(controller);
        if (!cases[i].loads) continue;
        rig r = rig_open(*state, text);
        rig_update(&r, 1000);
        CHECK_INT(cases[i].members, find_event(&r, REEL_ANIMATOR_EVENT, "e") != NULL, cases[i].fires);
        rig_close(&r);
    }
}

static void test_a_handle_tells_its_wrap(void **state) {
    rig r = rig_open(*state, fighter);
    reel_handle *wave = reel_animator_handle(r.animator, NULL, "wave", NULL);
    CHECK_INT("the state's", reel_handle_wrap(wave), REEL_WRAP_ONCE);
    reel_handle_set_wrap(wave, REEL_WRAP_LOOP);
    CHECK_INT("the override", reel_handle_wrap(wave), REEL_WRAP_LOOP);
    reel_handle_set_wrap(wave, REEL_WRAP_DEFAULT);
    CHECK_INT("cleared", reel_handle_wrap(wave), REEL_WRAP_ONCE);
    CHECK_INT("no handle", reel_handle_wrap(NULL), REEL_WRAP_DEFAULT);
    rig_close(&r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_seek_shows_what_playing_would),
        cmocka_unit_test(test_a_seek_reopens_a_finished_track),
        cmocka_unit_test(test_a_hit_stop_freezes_one_layer_and_its_fade),
        cmocka_unit_test(test_queued_states_follow_in_turn),
        cmocka_unit_test(test_a_queued_state_is_not_put_off_by_an_early_exit),
        cmocka_unit_test(test_an_event_has_the_role_and_weight_of_its_instant),
        cmocka_unit_test(test_a_loop_played_backwards_shows_every_frame),
        cmocka_unit_test(test_event_times_are_checked),
        cmocka_unit_test(test_a_handle_tells_its_wrap),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
