/* Crowds of real characters: how many draw calls they take, and that the picture is still the CPU renderer's. */
#include <stdio.h>

#include "gl/rig.h"
#include "reel/convert.h"
#include "reel/plan.h"
#include "support/check.h"
#include "support/crowd.h"

static reel_movie *convert(const char *name) {
    char relative[64];
    snprintf(relative, sizeof relative, "corpus/swf/%s.swf", name);
    test_path path;
    CHECK(name, test_shared_path(relative, &path));
    size_t size;
    char *swf = test_read_file(path.text, &size);
    reel_error err;
    reel_conversion *conversion = reel_convert((reel_bytes){swf, size}, NULL, &err);
    free(swf);
    CHECK_OK(conversion, err);
    reel_movie *movie = reel_conversion_movie(conversion, &err);
    reel_conversion_destroy(conversion);
    CHECK_OK(movie, err);
    return movie;
}

/* The software driver is slow, so the long run only plans. A draw of the plan is one call. */
static uint32_t most_draws(const reel_movie *movie, test_crowd_desc desc, reel_draw_list *list) {
    test_crowd crowd = test_crowd_create(movie, desc);
    reel_planner *planner = reel_planner_create(NULL, NULL);
    uint32_t most = 0;
    for (int frame = 0; frame < 60; frame++) {
        test_crowd_next_frame(&crowd, list);
        reel_render_plan plan;
        reel_render_target target = {.box = {0, 0, TEST_CROWD_WIDTH, TEST_CROWD_HEIGHT}};
        CHECK("a plan", reel_planner_plan(planner, list, &target, &plan, NULL));
        if (plan.draw_count > most) most = plan.draw_count;
    }
    reel_planner_destroy(planner);
    test_crowd_destroy(&crowd);
    return most;
}

static void test_real_characters(void **state) {
    static const struct {
        const char *name, *animation;
        uint32_t calls, faded_calls;
    } cases[] = {{"123620-idle", NULL, 30, 30}, {"2930", "WAI", 30, 30}, {"spirit2159src", "WAI", 60, 150}};
    gl_rig *rig = *state;
    reel_pixels backdrop = gl_backdrop(TEST_CROWD_WIDTH, TEST_CROWD_HEIGHT);
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_movie *movie = convert(cases[i].name);
        for (int way = 0; way < 8; way++) {
            test_crowd_desc desc = {cases[i].animation, .smooth = way & 1, .jostled = way & 2, .faded = way & 4};
            CHECK(cases[i].name,
                  most_draws(movie, desc, rig->list) <= (desc.faded ? cases[i].faded_calls : cases[i].calls));
        }
        /* The second frame has some pictures from the cache, and some new ones. */
        test_crowd crowd = test_crowd_create(movie, (test_crowd_desc){cases[i].animation, .jostled = true});
        reel_gl_renderer *renderer = reel_headless_renderer(rig->headless);
        for (int frame = 0; frame < 2; frame++) {
            test_crowd_next_frame(&crowd, rig->list);
            gl_check_list(cases[i].name, rig, &backdrop, gl_close);
            CHECK(cases[i].name, reel_gl_last_stats(renderer).draw_calls <= cases[i].calls);
        }
        test_crowd_destroy(&crowd);
        reel_movie_destroy(movie);
    }
    free(backdrop.data);
}

int main(void) {
    if (!test_shared_path("corpus/cases.tsv", &(test_path){0})) return 77;
    gl_rig rig = gl_rig_open(REEL_GL_ES);
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(test_real_characters, &rig)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    gl_rig_close(&rig);
    return failed;
}
