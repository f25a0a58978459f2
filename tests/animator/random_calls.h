/* A controller with a layer of each kind for any movie, and random calls on its animators. For tests and the fuzzer. */
#ifndef REEL_TEST_RANDOM_CALLS_H
#define REEL_TEST_RANDOM_CALLS_H

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "reel/animator.h"
#include "support/support.h"

/* The states a, b and c play three of the movie's animations. The additive layer drives `part`. */
static inline reel_controller *random_calls_controller(const reel_movie *movie, const char *const animations[3],
                                                       const char *part, reel_error *err) {
    char text[4096];
    snprintf(
        text, sizeof text,
        "{'parameters': [{'name': 'pace', 'type': 'number'}, {'name': 'hit', 'type': 'trigger'}],"
        " 'clips': {'a': {'animation': '%s'}, 'b': {'animation': '%s'}, 'c': {'animation': '%s'},"
        "  'k': {'version': 2, 'keyframes': [{'time': 90, 'rotation': 0.2, 'alpha': 0.7}, {'time': 210}]}},"
        " 'layers': [{'name': 'body', 'default_state': 'a', 'max_tracks': 3, 'any_state': [{'to': 'c',"
        "   'duration': 120, 'reenter': true, 'interrupt': true, 'conditions': [{'parameter': 'hit'}]}], 'states': ["
        "   {'name': 'a', 'clip': 'a', 'events': [{'frame': 0, 'name': 'start'}], 'transitions': [{'to': 'b',"
        "    'duration': 200, 'conditions': [{'parameter': 'pace', 'op': '>', 'value': 0.5}]}]},"
        "   {'name': 'b', 'clip': 'b', 'events': [{'time': 30, 'name': 'step'}],"
        "    'transitions': [{'to': 'a', 'exit_time': 1.5, 'duration': 90}]},"
        "   {'name': 'c', 'clip': 'c', 'wrap': 'once', 'animate': 'shake', 'parallel': true,"
        "    'transitions': [{'to': 'a', 'exit_time': 0.8, 'duration': 150}]}]},"
        "  {'name': 'upper', 'weight': 0.5, 'max_spawns': 2,"
        "   'states': [{'name': 'a', 'clip': 'a'}, {'name': 'b', 'clip': 'b'}, {'name': 'c', 'clip': 'c'}]},"
        "  {'name': 'limb', 'blend': 'additive', 'parts': ['%s'], 'max_spawns': 2, 'states': ["
        "   {'name': 'a', 'clip': 'a'}, {'name': 'b', 'clip': 'b'}, {'name': 'c', 'clip': 'c', 'wrap': 'once'}]},"
        "  {'name': 'keys', 'max_tracks': 2,"
        "   'states': [{'name': 'a', 'clip': 'k'}, {'name': 'b', 'clip': 'k'}, {'name': 'c', 'clip': 'k'}]}]}",
        animations[0], animations[1], animations[2], part);
    for (char *c = text; *c; c++) *c = *c == '\'' ? '"' : *c;
    return reel_controller_load_memory(test_text(text), &(reel_controller_desc){.movie = movie}, err);
}

static inline void random_calls_animate(reel_animator *animator, test_random *random, bool flag) {
    static const char *const names[] = {"shake", "enter-from-left", "move-front-and-back", "exit", "shockwaveIn"};
    reel_keyframes *keyframes = reel_keyframes_find(NULL, names[test_random_below(random, 5)], NULL, NULL);
    /* Enough at once that some are folded. */
    for (int i = flag && test_random_below(random, 4) == 0 ? 10 : 1; i > 0; i--)
        reel_animator_animate(animator, keyframes, &(reel_start_desc){.parallel = flag}, NULL);
    reel_keyframes_destroy(keyframes);
}

/* One call, which may be refused. Equal animators get equal calls from equal seeds. */
static inline void random_call(reel_animator *animator, uint64_t seed) {
    static const char *const layers[] = {"body", "upper", "limb", "keys"}, *const states[] = {"a", "b", "c"};
    static const double speeds[] = {1, 1, 1, 0, -1, 2.5, 0.3};
    test_random *random = &(test_random){seed};
    uint32_t index = test_random_below(random, 2) ? 0 : test_random_below(random, 4);
    const char *layer = layers[index], *state = states[test_random_below(random, 3)];
    double ms = test_random_between(random, 0, 400), fraction = test_random_between(random, 0, 1);
    double speed = speeds[test_random_below(random, REEL_COUNT(speeds))];
    bool flag = test_random_below(random, 2);
    uint32_t count = reel_animator_layer(animator, index).track_count;
    reel_track_id track = reel_animator_track(animator, index, test_random_below(random, count + !count)).id;
    reel_switch_desc next = {.state = state, .layer = layer, .offset = flag ? fraction : 0, .duration = ms};
    next.mode = (reel_fade_mode)test_random_below(random, 3);
    switch (test_random_below(random, 26)) {
    case 0: reel_animator_queue(animator, &next, NULL); break;
    case 1:
        reel_animator_spawn(animator, &(reel_spawn_desc){.state = state, .layer = layer, .weight = fraction}, NULL);
        break;
    case 2: reel_animator_stop_track(animator, track, flag ? ms : 0, NULL); break;
    case 3: reel_animator_seek(animator, track, ms * 9 - 600, NULL); break;
    case 4: reel_animator_set_layer_speed(animator, layer, speed, NULL); break;
    case 5: reel_animator_set_track_speed(animator, track, speed, NULL); break;
    case 6: reel_animator_set_speed(animator, speed, NULL); break;
    case 7: reel_handle_set_speed(reel_animator_handle(animator, layer, state, NULL), speed, NULL); break;
    case 8: reel_handle_set_wrap(reel_animator_handle(animator, layer, state, NULL), (reel_wrap)next.mode); break;
    case 9: reel_animator_set_number(animator, "pace", fraction, NULL); break;
    case 10: reel_animator_trigger(animator, "hit", NULL); break;
    case 11: reel_animator_set_layer_weight(animator, layer, flag ? 1 : fraction, NULL); break;
    case 12: random_calls_animate(animator, random, flag); break;
    case 13: reel_animator_clear_animations(animator); break;
    case 14: reel_animator_set_transform(animator, reel_matrix_at((float)ms, 0, 1)); break;
    case 15: reel_animator_set_track_blend(animator, track, true, NULL); break;
    case 16: reel_animator_set_track_transform(animator, track, reel_matrix_at(9, (float)ms, 1), NULL); break;
    case 17:
        reel_animator_set_color(animator, (reel_color_transform){{1, 1, 1, 1}, {flag ? (float)fraction : 0}});
        break;
    case 18:
        reel_animator_set_color_matrix(animator, flag ? (const float[20]){(float)ms, [18] = 1} : NULL, NULL);
        break;
    default: reel_animator_switch(animator, &next, NULL); break;
    }
}

#endif
