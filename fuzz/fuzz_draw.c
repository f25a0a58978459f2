/* Draws lists of any shape on the CPU, and plans them: the bytes are the choices of the tests' scene maker. */
#include <stdlib.h>

#include "../tests/cpu/random_scene.h"
#include "reel/plan.h"

enum { WIDTH = 67, HEIGHT = 70 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static random_scene scene;
    static uint32_t pictures[2][WIDTH * HEIGHT];
    if (size == 0) return 0;
    if (!scene.list && !scene_open(&scene, WIDTH, HEIGHT)) abort();
    scene.is_hostile = data[0] & 1;
    scene.choices = (reel_bytes){data + 1, size - 1};
    scene_build(&scene, 0);
    /* The small limits keep each run short, and make frames split and the cache wrap. */
    reel_cpu_renderer *renderer = reel_cpu_create(
        &(reel_cpu_desc){.cache_bytes = 1 << 17, .max_frame_bytes = 3 << 20, .max_work = 2000000}, NULL);
    if (!renderer) abort();
    for (int frame = 0; frame < 3; frame++) {
        reel_pixels target = {(uint8_t *)pictures[frame > 0], WIDTH, HEIGHT, 0, data[0] & 2};
        scene_fill_backdrop(&target);
        if (!reel_cpu_draw(renderer, scene.list, &target, NULL)) break;
        if (frame > 0 && memcmp(pictures[0], pictures[1], sizeof *pictures) != 0) abort();
    }
    reel_cpu_destroy(renderer);

    reel_planner_desc desc = {.cache_side = 128, .basic_blending = data[0] & 4, .single_pass = data[0] & 8};
    reel_planner *planner = reel_planner_create(&desc, NULL);
    if (!planner) abort();
    reel_render_plan plan;
    for (int frame = 0; frame < 2; frame++) {
        reel_planner_plan(planner, scene.list, &(reel_render_target){.box = {0, 0, WIDTH, HEIGHT}}, &plan, NULL);
    }
    reel_planner_destroy(planner);
    return 0;
}
