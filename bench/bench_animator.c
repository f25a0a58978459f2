/* Crowds of animators that are always fading: between a movie's animations, and between keyframe clips. Each fade
 * begins as the last ends, so the cost of starting one and of pairing its parts is counted. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "bench.h"
#include "movies.h"
#include "reel/animator.h"

#include "support/support.h"

enum { CROWD_SIZE = 1000, FADE_FRAMES = 15, FRAME_MS = 16, FADE_MS = FADE_FRAMES * FRAME_MS };

static const reel_error no_memory = {.message = "out of memory"};

/* Its members are animators, or else players. */
typedef struct crowd {
    reel_animator *animators[CROWD_SIZE];
    reel_player *players[CROWD_SIZE];
    const reel_controller *controller;
    reel_draw_list *list;
    reel_switch_desc fade;
    test_random random;
    test_heap heap;
    uint32_t runs;
    double quads; /* In the last run. */
    double checksum;
} crowd;

static crowd *make_crowd(const reel_controller *controller, const reel_movie *players_of, reel_switch_desc fade) {
    reel_error err = no_memory;
    crowd *c = calloc(1, sizeof *c);
    bench_require(c && (c->list = reel_draw_list_create(NULL, &err)), &err);
    c->controller = controller;
    c->fade = fade;
    reel_animator_desc desc = {.controller = controller, .allocator = test_heap_allocator(&c->heap)};
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        if (players_of) c->players[i] = reel_player_create(players_of, NULL, &err);
        if (!players_of) c->animators[i] = reel_animator_create(&desc, &err);
        bench_require(players_of ? c->players[i] != NULL
                                 : c->animators[i] && reel_animator_update(c->animators[i], 0, &err),
                      &err);
    }
    return c;
}

static void free_crowd(crowd *c) {
    for (uint32_t i = 0; i < CROWD_SIZE; i++) {
        reel_animator_destroy(c->animators[i]);
        reel_player_destroy(c->players[i]);
    }
    reel_draw_list_destroy(c->list);
    free(c);
}

/* Members take the states in turn. A switch starts part of the way in, which keeps them out of phase. */
static void switch_member(crowd *c, uint32_t member, double offset) {
    uint32_t state = (member / FADE_FRAMES + c->runs + 1) % reel_controller_state_count(c->controller, 0);
    reel_state_info info = reel_controller_state(c->controller, 0, state);
    if (c->players[member]) {
        reel_player_play_index(c->players[member], info.animation, NULL);
        reel_player_seek(c->players[member], offset * info.length);
        return;
    }
    c->fade.state = info.name;
    c->fade.offset = offset;
    reel_animator_switch(c->animators[member], &c->fade, NULL);
}

static bool step_member(crowd *c, uint32_t member) {
    if (c->players[member]) {
        reel_player_update(c->players[member], FRAME_MS);
        return reel_player_draw(c->players[member], c->list);
    }
    return reel_animator_update(c->animators[member], FRAME_MS, NULL) &&
           reel_animator_draw(c->animators[member], c->list);
}

static void run_movie(void *context) {
    crowd *c = context;
    c->quads = 0;
    for (uint32_t frame = 0; frame < FADE_FRAMES; frame++) {
        reel_draw_list_begin(c->list, NULL);
        for (uint32_t i = 0; i < CROWD_SIZE; i++) {
            if (i % FADE_FRAMES == frame) switch_member(c, i, test_random_between(&c->random, 0, 1));
            bench_require(step_member(c, i), &no_memory);
        }
        c->quads += reel_draw_list_data(c->list).quad_count;
    }
    c->runs++;
}

static void measure_movie(const char *path, const char *name) {
    reel_error err;
    reel_movie *movie = bench_convert_movie(path, NULL), *without_tapes = bench_convert_movie(path, NULL);
    bench_require(reel_movie_precompute(without_tapes, 0, &err), &err);
    reel_controller *controller = reel_controller_create(NULL, &(reel_controller_desc){.movie = movie}, &err);
    bench_require(controller != NULL, &err);
    static const struct {
        const char *name;
        reel_switch_desc fade;
    } rows[] = {
        {"1,000 plain players", {0}},
        {"  the same, with nothing precomputed", {0}},
        {"  animators in a two-track pose fade", {.duration = FADE_MS, .mode = REEL_FADE_POSE}},
        {"  animators in a two-track dissolve", {.duration = FADE_MS, .mode = REEL_FADE_DISSOLVE}},
        {"  animators that do not fade", {0}},
    };
    crowd *crowds[REEL_COUNT(rows)];
    bench_work work[REEL_COUNT(rows)];
    const reel_movie *players_of[REEL_COUNT(rows)] = {movie, without_tapes};
    for (size_t i = 0; i < REEL_COUNT(rows); i++) {
        crowds[i] = make_crowd(controller, players_of[i], rows[i].fade);
        work[i] = (bench_work){.run = run_movie, .context = crowds[i]};
    }
    bench_compare(work, REEL_COUNT(work), 1.5);
    bench_row(rows[0].name, name, "%.1f ns a quad", work[0].seconds * 1e9 / crowds[0]->quads);
    bench_row(rows[1].name, name, "%.1f ns a quad; the pose fade takes %.2fx their time",
              work[1].seconds * 1e9 / crowds[1]->quads, work[2].seconds / work[1].seconds);
    for (size_t i = 2; i < REEL_COUNT(rows); i++) {
        bench_row(rows[i].name, name, "%.1f ns a quad, %.2fx the time for %.2fx the quads; %zu bytes each",
                  work[i].seconds * 1e9 / crowds[i]->quads, work[i].seconds / work[0].seconds,
                  crowds[i]->quads / crowds[0]->quads, crowds[i]->heap.bytes / CROWD_SIZE);
    }
    for (size_t i = 0; i < REEL_COUNT(rows); i++) free_crowd(crowds[i]);
    reel_controller_destroy(controller);
    reel_movie_destroy(without_tapes);
    reel_movie_destroy(movie);
}

/* galacean.bench.mjs has the same clips. */
static const char keyframe_controller[] =
    "{\"layers\": [{\"name\": \"base\", \"default_state\": \"sway\","
    "  \"states\": [{\"name\": \"sway\", \"clip\": \"sway\"}, {\"name\": \"hop\", \"clip\": \"hop\"}]}],"
    " \"clips\": {"
    "  \"sway\": {\"version\": 2, \"relative\": false, \"keyframes\": ["
    "   {\"time\": 0, \"position\": {\"x\": 0, \"y\": 0}, \"rotation\": 0},"
    "   {\"time\": 300, \"position\": {\"x\": 30, \"y\": 5}, \"rotation\": 0.2, \"ease\": \"linear\"},"
    "   {\"time\": 700, \"position\": {\"x\": -30, \"y\": 5}, \"rotation\": -0.2, \"ease\": \"linear\"},"
    "   {\"time\": 1000, \"position\": {\"x\": 0, \"y\": 0}, \"rotation\": 0, \"ease\": \"linear\"}]},"
    "  \"hop\": {\"version\": 2, \"relative\": false, \"keyframes\": ["
    "   {\"time\": 0, \"position\": {\"x\": 0, \"y\": 0}, \"rotation\": 0},"
    "   {\"time\": 100, \"position\": {\"x\": 4, \"y\": -40}, \"rotation\": 0.5, \"ease\": \"linear\"},"
    "   {\"time\": 400, \"position\": {\"x\": 8, \"y\": 10}, \"rotation\": 0.1, \"ease\": \"linear\"},"
    "   {\"time\": 600, \"position\": {\"x\": 0, \"y\": 0}, \"rotation\": 0, \"ease\": \"linear\"}]}}}";

static void run_keyframes(void *context) {
    crowd *c = context;
    c->checksum = 0;
    for (uint32_t frame = 0; frame < FADE_FRAMES; frame++) {
        for (uint32_t i = 0; i < CROWD_SIZE; i++) {
            if (i % FADE_FRAMES == frame) switch_member(c, i, 0);
            reel_transform values;
            reel_animator_update(c->animators[i], FRAME_MS, NULL);
            reel_animator_values(c->animators[i], &values);
            const double *v = values.values;
            c->checksum += v[REEL_CHANNEL_POSITION_X] + v[REEL_CHANNEL_POSITION_Y] + v[REEL_CHANNEL_ROTATION];
        }
    }
    c->runs++;
}

static void measure_keyframes(bool json) {
    reel_error err;
    reel_controller *controller = reel_controller_load_memory(test_text(keyframe_controller), NULL, &err);
    bench_require(controller != NULL, &err);
    crowd *c = make_crowd(controller, NULL, (reel_switch_desc){.duration = FADE_MS});
    for (int i = 0; i < 4; i++) run_keyframes(c);
    double checksum = c->checksum;
    size_t calls = c->heap.calls;
    bench_work work = {.run = run_keyframes, .context = c};
    bench_compare(&work, 1, 1);
    double ns = work.seconds * 1e9 / CROWD_SIZE / FADE_FRAMES;
    if (json) {
        printf("{\"ns\":%.2f,\"checksum\":%.6f}\n", ns, checksum);
    } else {
        bench_row("1,000 animators fading keyframe clips", "3 properties",
                  "%.1f ns an animator; %zu bytes each, %zu allocations", ns, c->heap.bytes / CROWD_SIZE,
                  c->heap.calls - calls);
    }
    free_crowd(c);
    reel_controller_destroy(controller);
}

/* With arguments, measures those SWFs only. */
int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--json") == 0) {
        measure_keyframes(true);
        return 0;
    }
    for (int i = 1; i < argc; i++) measure_movie(argv[i], argv[i]);
    if (argc > 1) return 0;
    bench_each_character(measure_movie);
    measure_keyframes(false);
    return 0;
}
