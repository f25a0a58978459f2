/* Drawing on several threads gives the picture that one thread does. */
#include "random_scene.h"
#include "reel/threads.h"
#include "support/check.h"

enum { WIDTH = 520, HEIGHT = 330 };

/* The usual scenes, enlarged so that some groups are shared among the threads and others are not. */
static void build_large_scene(random_scene *scene, uint32_t seed) {
    scene_build(scene, seed);
    for (uint32_t i = 0; i < scene->list->quads.count; i++) {
        reel_point *corners = scene->list->quads.items[i].corners;
        for (int c = 0; c < 4; c++) corners[c] = (reel_point){corners[c].x * 3, corners[c].y * 3};
    }
}

static void test_threads_change_no_picture(void **state) {
    (void)state;
    static uint32_t pictures[2][WIDTH * HEIGHT];
    reel_error err;
    reel_threads *threads = reel_threads_create(3, &err);
    CHECK_OK(threads, err);
    reel_cpu_renderer *renderers[] = {reel_cpu_create(&(reel_cpu_desc){.no_cache = true}, NULL),
                                      reel_cpu_create(&(reel_cpu_desc){.jobs = reel_threads_jobs(threads)}, NULL)};
    random_scene scene;
    CHECK("set-up", scene_open(&scene, WIDTH / 3, HEIGHT / 3) && renderers[0] && renderers[1]);
    for (uint32_t frame = 0; frame < 60; frame++) {
        /* The last frames repeat, so that the threads fill the cache and read it. */
        uint32_t seed = frame < 45 ? frame : frame % 5;
        build_large_scene(&scene, seed);
        for (int i = 0; i < 2; i++) {
            reel_pixels target = {(uint8_t *)pictures[i], WIDTH, HEIGHT, 0, frame % 3 != 0};
            scene_fill_backdrop(&target);
            CHECK_OK(reel_cpu_draw(renderers[i], scene.list, &target, &err), err);
        }
        if (memcmp(pictures[0], pictures[1], sizeof *pictures) != 0) FAIL("scene %u differs", (unsigned)seed);
    }
    for (int i = 0; i < 2; i++) reel_cpu_destroy(renderers[i]);
    scene_close(&scene);
    reel_threads_destroy(threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_threads_change_no_picture)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
