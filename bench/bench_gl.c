/* The GL renderer on crowds of real characters: draw calls, pixels filled, and the CPU time of a frame, on all of the
 * driver's threads, with whichever driver EGL gives. The planner's own time is given apart, since it is all that is
 * left for the CPU on a real GPU. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/memory.h"
#include "bench.h"
#include "movies.h"
#include "reel/plan.h"
#include "render/gl/headless/headless.h"
#include "render/gl/renderer.h"
#include "support/crowd.h"
#include "support/support.h"

enum { WARM_FRAMES = 10, TIMED_FRAMES = 10 };

static reel_error err;

typedef struct scene {
    reel_headless *headless;
    reel_planner *planner;
    reel_draw_list *list;
    test_crowd crowd;
    uint32_t frames, max_calls;
    uint64_t calls, pixels;
} scene;

static void draw_frames(scene *run, int count) {
    reel_gl_renderer *renderer = reel_headless_renderer(run->headless);
    for (int i = 0; i < count; i++, run->frames++) {
        test_crowd_next_frame(&run->crowd, run->list);
        bench_require(reel_gl_draw(renderer, run->list, NULL, &err), &err);
        ((void (*)(void))reel_headless_loader(run->headless)("glFinish"))();
        uint32_t calls = reel_gl_last_stats(renderer).draw_calls;
        if (calls > run->max_calls) run->max_calls = calls;
        run->calls += calls;
        run->pixels += reel_gl_last_work(renderer).pixels;
    }
}

static void plan_frame(void *context) {
    scene *run = context;
    reel_render_plan plan;
    reel_render_target target = {.box = {0, 0, TEST_CROWD_WIDTH, TEST_CROWD_HEIGHT}};
    reel_planner_forget(run->planner);
    bench_require(reel_planner_plan(run->planner, run->list, &target, &plan, &err), &err);
}

static void measure(reel_headless *headless, const char *path, const char *name, const char *animation) {
    static const struct {
        const char *work;
        test_crowd_desc desc;
    } cases[] = {
        {"GL, 30 in rows, stepping", {0}},
        {"GL, 30 in rows, smooth", {.smooth = true}},
        {"GL, 30 overlapping, smooth", {.smooth = true, .jostled = true}},
        {"GL, 30 overlapping, smooth, faded", {.smooth = true, .jostled = true, .faded = true}},
    };
    reel_movie *movie = bench_convert_movie(path, NULL);
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_crowd_desc desc = cases[i].desc;
        desc.animation = animation;
        scene run = {headless, reel_planner_create(NULL, &err), reel_draw_list_create(NULL, &err),
                     .crowd = test_crowd_create(movie, desc)};
        bench_require(run.planner && run.list, &err);
        /* Otherwise a case would find the filtered pictures of the one before it. */
        reel_planner_forget(reel_headless_renderer(headless)->planner);
        draw_frames(&run, WARM_FRAMES);
        run.frames = run.max_calls = 0;
        run.calls = run.pixels = 0;
        clock_t start = clock();
        draw_frames(&run, TIMED_FRAMES);
        double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
        bench_work planning = {plan_frame, &run, 0};
        bench_compare(&planning, 1, 0.05);
        bench_row(cases[i].work, name, "%.0f calls (at most %u), %.2f Mpixels, %.0f ms of CPU; planning %.2f ms",
                  (double)run.calls / run.frames, run.max_calls, (double)run.pixels / run.frames / 1e6,
                  seconds * 1e3 / run.frames, planning.seconds * 1e3);
        test_crowd_destroy(&run.crowd);
        reel_draw_list_destroy(run.list);
        reel_planner_destroy(run.planner);
    }
    reel_movie_destroy(movie);
}

int main(void) {
    static const char *const characters[][2] = {{"123620-idle", NULL}, {"2930", "WAI"}, {"spirit2159src", "WAI"}};
    reel_headless *headless = reel_headless_open(&(reel_headless_desc){0}, &err);
    if (!headless) {
        fprintf(stderr, "skipped: %s\n", err.message);
        return 0;
    }
    /* Drawing once makes a framebuffer of this size, which stays bound. */
    reel_pixels frame = {calloc(TEST_CROWD_HEIGHT, (size_t)TEST_CROWD_WIDTH * 4), TEST_CROWD_WIDTH, TEST_CROWD_HEIGHT,
                         (size_t)TEST_CROWD_WIDTH * 4, true};
    reel_draw_list *nothing = reel_draw_list_create(NULL, &err);
    bench_require(frame.data && nothing && reel_headless_draw(headless, nothing, &frame, &err), &err);

    measure(headless, test_source_path("samples/hero.swf").text, "hero", "walk");
    for (size_t i = 0; i < REEL_COUNT(characters); i++) {
        char relative[64];
        snprintf(relative, sizeof relative, "corpus/swf/%s.swf", characters[i][0]);
        test_path path;
        if (test_shared_path(relative, &path)) measure(headless, path.text, characters[i][0], characters[i][1]);
    }
    reel_draw_list_destroy(nothing);
    free(frame.data);
    reel_headless_close(headless);
    return 0;
}
