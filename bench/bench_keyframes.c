/* Keyframes: many objects with two parallel animations each, and the cost of a sample against the number of keys.
 * With --json it prints only what keyframes.bench.mjs compares popmotion with. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "bench.h"
#include "reel/stage.h"
#include "support/support.h"

/* Both animations last for FRAMES frames. Objects are out of step, and each starts again as it ends. */
enum { OBJECTS = 10000, FRAMES = 50, FRAME_MS = 20, SAMPLES = 200000 };

typedef struct crowd {
    reel_keyframes *shake, *pulse;
    reel_tween *tweens[OBJECTS];
    reel_stage *stage;
    reel_object objects[OBJECTS];
    uint8_t phases[OBJECTS];
} crowd;

static const reel_start_desc parallel = {.parallel = true};

static void update_tweens(void *context) {
    crowd *c = context;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < OBJECTS; i++) {
            if (c->phases[i] == frame) {
                reel_tween_play(c->tweens[i], c->shake, NULL, NULL);
                reel_tween_play(c->tweens[i], c->pulse, &parallel, NULL);
            }
            reel_tween_update(c->tweens[i], FRAME_MS);
        }
    }
}

static void update_stage(void *context) {
    crowd *c = context;
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < OBJECTS; i++) {
            if (c->phases[i] != frame) continue;
            reel_stage_play(c->stage, c->objects[i], c->shake, NULL, NULL);
            reel_stage_play(c->stage, c->objects[i], c->pulse, &parallel, NULL);
        }
        reel_stage_update(c->stage, FRAME_MS, NULL);
    }
}

static void create_crowd(crowd *c, reel_allocator allocator) {
    reel_error err;
    bench_require((c->shake = reel_keyframes_find(NULL, "shake", NULL, &err)), &err);
    bench_require((c->pulse = reel_keyframes_find(NULL, "move-front-and-back", NULL, &err)), &err);
    for (uint32_t i = 0; i < OBJECTS; i++) {
        c->phases[i] = (uint8_t)(i * i / 7 % FRAMES);
        bench_require((c->tweens[i] = reel_tween_create(&(reel_tween_desc){.allocator = allocator}, &err)), &err);
    }
    update_tweens(c);
    bench_require((c->stage = reel_stage_create(&(reel_stage_desc){.allocator = allocator}, &err)), &err);
    for (uint32_t i = 0; i < OBJECTS; i++)
        bench_require((c->objects[i] = reel_stage_enter(c->stage, NULL, &err)), &err);
    update_stage(c);
    update_stage(c);
}

static void destroy_crowd(crowd *c) {
    for (uint32_t i = 0; i < OBJECTS; i++) reel_tween_destroy(c->tweens[i]);
    reel_stage_destroy(c->stage);
    reel_keyframes_destroy(c->shake);
    reel_keyframes_destroy(c->pulse);
}

/* The same after every run, and for any library that does the same work. */
static double crowd_checksum(const crowd *c) {
    double sum = 0;
    for (uint32_t i = 0; i < OBJECTS; i++) {
        const double *values = reel_tween_transform(c->tweens[i])->values;
        sum += values[REEL_CHANNEL_POSITION_X] + values[REEL_CHANNEL_SCALE_X] + values[REEL_CHANNEL_SCALE_Y];
    }
    return sum;
}

static void measure_crowd(bool json) {
    static crowd c;
    test_heap heap = {0};
    create_crowd(&c, test_heap_allocator(&heap));
    size_t calls = heap.calls;
    bench_work work[] = {{update_tweens, &c, 0}, {update_stage, &c, 0}};
    bench_compare(work, json ? 1 : 2, 1.5);
    const double to_ns = 1e9 / OBJECTS / FRAMES;
    if (json) {
        printf("{\"ns\":%.2f,\"checksum\":%.6f}\n", work[0].seconds * to_ns, crowd_checksum(&c));
    } else {
        bench_row("Two parallel keyframe animations", "10,000 objects",
                  "%.1f ns an object (target 100), %.1f ns on a stage; %zu allocations", work[0].seconds * to_ns,
                  work[1].seconds * to_ns, heap.calls - calls);
    }
    destroy_crowd(&c);
}

typedef struct sampling {
    reel_keyframes *keyframes;
    reel_transform transform;
} sampling;

/* Keys come at uneven times, 100 ms apart on average. */
static reel_keyframes *create_keys(uint32_t count) {
    test_random random = {count};
    reel_channel_key *keys = calloc(count, sizeof *keys);
    bench_require(keys, NULL);
    double time = 0;
    for (uint32_t i = 0; i < count; i++) {
        time += test_random_between(&random, 20, 180);
        keys[i] = (reel_channel_key){time, REEL_CHANNEL_ALPHA, test_random_between(&random, 0, 1), REEL_EASE_IN_OUT};
    }
    reel_error err;
    reel_keyframes *keyframes = reel_keyframes_create(&(reel_keys_desc){.keys = keys, .key_count = count}, &err);
    free(keys);
    bench_require(keyframes, &err);
    return keyframes;
}

/* Plays at 60 frames a second from the middle, round and round. */
static void sample_keys(void *context) {
    sampling *s = context;
    double length = reel_keyframes_length(s->keyframes), time = length / 2;
    for (uint32_t i = 0; i < SAMPLES; i++) {
        time += 1000.0 / 60;
        if (time >= length) time -= length;
        reel_keyframes_sample(s->keyframes, time, &s->transform);
    }
}

static void measure_key_counts(void) {
    static const uint32_t counts[] = {10, 1000, 100000, 1000000};
    sampling samplings[REEL_COUNT(counts)];
    bench_work work[REEL_COUNT(counts)];
    for (size_t i = 0; i < REEL_COUNT(counts); i++) {
        samplings[i] = (sampling){create_keys(counts[i]), *reel_transform_default()};
        work[i] = (bench_work){sample_keys, &samplings[i], 0};
    }
    bench_compare(work, REEL_COUNT(counts), 1);
    const double to_ns = 1e9 / SAMPLES;
    bench_row("One keyframe sample", "10 to 10^6 keys",
              "%.1f ns with 10, %.1f with 10^3, %.1f with 10^5, %.1f with 10^6", work[0].seconds * to_ns,
              work[1].seconds * to_ns, work[2].seconds * to_ns, work[3].seconds * to_ns);
    for (size_t i = 0; i < REEL_COUNT(counts); i++) reel_keyframes_destroy(samplings[i].keyframes);
}

int main(int argc, char **argv) {
    bool json = argc > 1 && strcmp(argv[1], "--json") == 0;
    measure_crowd(json);
    if (!json) measure_key_counts();
    return 0;
}
