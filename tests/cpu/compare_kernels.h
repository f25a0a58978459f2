/* Checks that each vector instruction set draws the same bytes as plain C. It needs only the runtime, so that it can
 * run on any architecture. */
#ifndef REEL_TEST_COMPARE_KERNELS_H
#define REEL_TEST_COMPARE_KERNELS_H

#include <stdio.h>

#include "random_scene.h"
#include "render/cpu/renderer.h"

/* Prints which sets it compares, and any difference. Returns how many of the scenes failed. */
static inline int compare_kernels(uint32_t scenes) {
    enum { WIDTH = 131, HEIGHT = 77 };
    static uint32_t pictures[2][WIDTH * HEIGHT];
    const reel_kernels *sets[REEL_MAX_KERNEL_SETS];
    uint32_t set_count = reel_kernels_list(sets);
    for (uint32_t set = 1; set < set_count; set++) printf("comparing %s with %s\n", sets[set]->name, sets[0]->name);
    if (set_count == 1) printf("skipped: this build has no vector instructions\n");

    random_scene scene;
    reel_cpu_renderer *renderer = reel_cpu_create(&(reel_cpu_desc){.no_cache = true}, NULL);
    int failures = scene_open(&scene, WIDTH, HEIGHT) && renderer ? 0 : 1;
    for (uint32_t seed = 0; seed < scenes && renderer && failures < 5; seed++) {
        scene_build(&scene, seed);
        for (uint32_t set = 0; set < set_count; set++) {
            reel_pixels target = {(uint8_t *)pictures[set > 0], WIDTH, HEIGHT, 0, seed % 4 != 0};
            scene_fill_backdrop(&target);
            renderer->kernels = sets[set];
            bool is_drawn = reel_cpu_draw(renderer, scene.list, &target, NULL);
            if (is_drawn && (set == 0 || memcmp(pictures[0], pictures[1], sizeof *pictures) == 0)) continue;
            printf("scene %u: %s %s\n", (unsigned)seed, sets[set]->name, is_drawn ? "differs" : "failed");
            failures++;
        }
    }
    scene_close(&scene);
    reel_cpu_destroy(renderer);
    return failures;
}

#endif
