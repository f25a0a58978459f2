/* Controllers from JSON, from C and from a movie alone, and how each bad one is refused. */
#include "puppet.h"
#include "rig.h"

#define ROOT(more, layers) \
    "{" more "'clips': {'idle': {'animation': 'idle'}}, 'layers': [" layers "]," \
    " 'parameters': [{'name': 'n', 'type': 'number'}, {'name': 'b', 'type': 'bool'}, {'name': 't', 'type': " \
    "'trigger'}]}"
#define LAYER(keys) ROOT("", "{'name': 'base', 'states': [{'name': 'a', 'clip': 'idle'}], " keys "}")
#define STATE(keys) ROOT("", "{'name': 'base', 'states': [{'name': 'a', 'clip': 'idle', " keys "}]}")
#define TRANSITION(keys) STATE("'transitions': [{'to': 'a', " keys "}]")
#define CONDITION(keys) TRANSITION("'conditions': [{" keys "}]")
#define AT_STATE "$.layers[0].states[0]"
#define AT_TRANSITION AT_STATE ".transitions[0]"

static void test_a_bad_controller_is_refused_with_its_json_path(void **state) {
    static const struct {
        const char *json;
        reel_status status;
        const char *message;
    } cases[] = {
        {"", REEL_BAD_FORMAT, "c.json:1:1"},
        {"[]", REEL_BAD_FORMAT, "a controller is an object"},
        {"{'clips': {}}", REEL_BAD_FORMAT, "needs \"layers\""},
        {ROOT("'layer': 1, ", ""), REEL_BAD_FORMAT, "$.layer: a controller has no such key"},
        {ROOT("'max_events': 0, ", ""), REEL_BAD_VALUE, "$.max_events: must be a whole number from 1"},
        {"{'clips': {'x': {'animation': 'run'}}, 'layers': []}", REEL_BAD_REFERENCE, "$.clips.x.animation: "},
        {"{'clips': {'x': {'label': 'idle'}}, 'layers': []}", REEL_BAD_FORMAT, "$.clips.x: a clip needs"},
        {"{'clips': {'x': 3}, 'layers': []}", REEL_BAD_VALUE, "$.clips.x: must be an object"},
        {"{'clips': {}, 'layers': [], 'parameters': [{'name': 'p', 'type': 'trigger', 'default': true}]}",
         REEL_BAD_FORMAT, "$.parameters[0].default: "},
        {ROOT("", "{'name': 'x', 'states': []}, {'name': 'x', 'states': []}"), REEL_DUPLICATE_NAME,
         "$.layers[1].name: "},
        {LAYER("'weight': 1.5"), REEL_BAD_VALUE, "$.layers[0].weight: must be from 0 to 1, not 1.5"},
        {LAYER("'blend': 'add'"), REEL_BAD_VALUE, "$.layers[0].blend: must be one of override, additive"},
        {LAYER("'max_tracks': 1"), REEL_BAD_VALUE, "$.layers[0].max_tracks: "},
        {LAYER("'mask': ['alpha', 'arm']"), REEL_BAD_REFERENCE, "$.layers[0].mask[1]: "},
        {LAYER("'parts': ['arm', 'wing']"), REEL_BAD_REFERENCE, "$.layers[0].parts[1]: "},
        {LAYER("'default_state': 'z'"), REEL_BAD_REFERENCE, "$.layers[0].default_state: "},
        {LAYER("'entry': [{'to': null}]"), REEL_BAD_VALUE, "$.layers[0].entry[0].to: "},
        {LAYER("'entry': [{'to': 'a', 'exit_time': 1}]"), REEL_BAD_FORMAT, "$.layers[0].entry[0].exit_time: "},
        {ROOT("", "{'name': 'x', 'states': [{'name': 'a', 'clip': 'z'}]}"), REEL_BAD_REFERENCE,
         AT_STATE ".clip: no clip is named \"z\"; there are: \"idle\""},
        {STATE("'speed': 1e7"), REEL_BAD_VALUE, AT_STATE ".speed: "},
        {STATE("'speed': '2'"), REEL_BAD_VALUE, AT_STATE ".speed: must be a number"},
        {STATE("'clip_start': 300, 'clip_end': 200"), REEL_BAD_VALUE, AT_STATE ".clip_end: must be from 300 to 400"},
        {STATE("'events': [{'time': -1, 'name': 'e'}]"), REEL_BAD_VALUE, AT_STATE ".events[0].time: "},
        {STATE("'transitions': [{'to': 'z'}]"), REEL_BAD_REFERENCE, AT_TRANSITION ".to: "},
        {TRANSITION("'duration': 0, 'normalized_duration': 0"), REEL_BAD_VALUE, AT_TRANSITION ".normalized_duration: "},
        {TRANSITION("'exit_time': 0"), REEL_BAD_VALUE, AT_TRANSITION ".exit_time: must be above 0"},
        {TRANSITION("'reenter': true"), REEL_BAD_FORMAT, AT_TRANSITION ".reenter: "},
        {TRANSITION("'mode': 'morph'"), REEL_BAD_VALUE, AT_TRANSITION ".mode: must be one of auto, pose, dissolve"},
        {CONDITION("'parameter': 'z'"), REEL_BAD_REFERENCE, AT_TRANSITION ".conditions[0].parameter: "},
        {CONDITION("'parameter': 'n'"), REEL_BAD_FORMAT, AT_TRANSITION ".conditions[0]: "},
        {CONDITION("'parameter': 'b', 'op': '<', 'value': true"), REEL_BAD_VALUE, AT_TRANSITION ".conditions[0].op: "},
        {CONDITION("'parameter': 'n', 'op': '==', 'value': true"), REEL_BAD_VALUE,
         AT_TRANSITION ".conditions[0].value: "},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_heap heap = {0};
        reel_error err = {0};
        reel_controller_desc desc = {.movie = *state, .file = "c.json", .allocator = test_heap_allocator(&heap)};
        CHECK(cases[i].json, !reel_controller_load_memory(rig_json(cases[i].json), &desc, &err));
        CHECK_CONTAINS(cases[i].json, err.message, "c.json:1:");
        CHECK_CONTAINS(cases[i].json, err.message, cases[i].message);
        CHECK_INT(cases[i].json, err.status, cases[i].status);
        CHECK_INT(cases[i].json, heap.blocks, 0);
    }
}

static void test_what_names_a_movie_needs_one(void **state) {
    (void)state;
    static const char *const cases[] = {ROOT("", ""),
                                        "{'clips': {}, 'layers': [{'name': 'x', 'states': [], 'parts': ['arm']}]}"};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_error err = {0};
        CHECK(cases[i], !reel_controller_load_memory(rig_json(cases[i]), NULL, &err));
        CHECK_INT(cases[i], err.status, REEL_BAD_REFERENCE);
        CHECK_CONTAINS(cases[i], err.message, "no movie was given");
    }
}

static void test_a_controller_from_c_runs(void **state) {
    char name[] = "wave";
    reel_parameter_def greet = {.name = "greet", .type = REEL_PARAMETER_TRIGGER};
    reel_transition_def to_wave = {
        .to = name, .duration = 100, .conditions = &(reel_condition_def){.parameter = "greet"}, .condition_count = 1};
    reel_transition_def to_idle = {.to = "idle", .exit_time = 1};
    reel_state_def states[] = {
        {.name = "idle", .transitions = &to_wave, .transition_count = 1},
        {.name = name, .speed = 2, .wrap = REEL_WRAP_ONCE, .transitions = &to_idle, .transition_count = 1}};
    reel_state_def drift = {.name = "drift", .speed = REEL_ZERO};
    reel_clip_def clip = {
        "drift",
        .keyframes =
            "{\"version\": 2, \"keyframes\": [{\"time\": 0, \"rotation\": 3}, {\"time\": 9, \"rotation\": 0}]}"};
    const reel_layer_def *layers = (reel_layer_def[]){
        {.name = "body", .states = states, .state_count = 2, .default_state = "idle"},
        {.name = "move", .states = &drift, .state_count = 1, .default_state = "drift", .weight = 0.5}};
    reel_controller_def def = {&greet, 1, &clip, 1, layers, 2, 0};

    reel_error err;
    reel_controller *controller = reel_controller_create(&def, &(reel_controller_desc){.movie = *state}, &err);
    CHECK_OK(controller, err);
    name[0] = '?';
    rig r = {.controller = controller,
             .animator = reel_animator_create(&(reel_animator_desc){.controller = controller}, &err)};
    CHECK_OK(r.animator && reel_animator_trigger(r.animator, "greet", &err), err);
    rig_update(&r, 25);
    CHECK_STR("names are copied", reel_animator_layer(r.animator, 0).current.state, "wave");
    CHECK_NEAR("fading in", reel_animator_layer(r.animator, 0).current.weight, 0.25, 1e-9);
    rig_update(&r, 80);
    CHECK_STR("at its exit time", reel_animator_layer(r.animator, 0).current.state, "idle");
    reel_transform values;
    reel_animator_values(r.animator, &values);
    CHECK_NEAR("REEL_ZERO holds it still", values.values[REEL_CHANNEL_ROTATION], 1.5, 1e-6);
    rig_close(&r);
}

static void test_a_bad_controller_from_c_is_refused_with_the_same_paths(void **state) {
    const reel_state_def idle = {.name = "idle"};
    const struct {
        reel_layer_def layer;
        const char *message;
    } cases[] = {
        {{.states = &idle, .state_count = 1}, "controller: $.layers[0]: has no name"},
        {{"x", NULL, .state_count = 2}, "$.layers[0].states: is NULL, but its count is 2"},
        {{"x", &idle, 1, .weight = NAN}, "$.layers[0].weight: must be a finite number"},
        {{"x", &(reel_state_def){.name = "run"}, .state_count = 1}, AT_STATE ".clip: "},
        {{"x", &idle, 1, .any_state = &(reel_transition_def){.to = "run"}, .any_state_count = 1},
         "$.layers[0].any_state[0].to: "},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_error err;
        reel_controller_def def = {.layers = &cases[i].layer, .layer_count = 1};
        CHECK(cases[i].message, !reel_controller_create(&def, &(reel_controller_desc){.movie = *state}, &err));
        CHECK_CONTAINS(cases[i].message, err.message, cases[i].message);
    }
}

static void test_a_movie_alone_has_a_looping_state_for_each_animation(void **state) {
    reel_error err;
    reel_animator *animator = reel_animator_create(&(reel_animator_desc){.movie = *state}, &err);
    CHECK_OK(animator && reel_animator_update(animator, 0, &err), err);
    CHECK_STR("first", reel_animator_layer(animator, 0).current.state, "idle");
    const reel_controller *controller = reel_animator_controller(animator);
    CHECK_INT("states", reel_controller_state_count(controller, 0), reel_movie_animation_count(*state));
    reel_state_info wave = reel_controller_state(controller, 0, 1);
    CHECK("wave",
          strcmp(wave.name, "wave") == 0 && wave.length == 200 && wave.wrap == REEL_WRAP_LOOP && wave.animation == 1);
    CHECK_OK(reel_animator_cross_fade(animator, "step", 200, &err), err);
    reel_animator_destroy(animator);
    CHECK("neither", !reel_animator_create(NULL, &err) && err.status == REEL_BAD_VALUE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_bad_controller_is_refused_with_its_json_path),
        cmocka_unit_test(test_what_names_a_movie_needs_one),
        cmocka_unit_test(test_a_controller_from_c_runs),
        cmocka_unit_test(test_a_bad_controller_from_c_is_refused_with_the_same_paths),
        cmocka_unit_test(test_a_movie_alone_has_a_looping_state_for_each_animation),
    };
    return cmocka_run_group_tests(tests, puppet_set_up, puppet_tear_down);
}
