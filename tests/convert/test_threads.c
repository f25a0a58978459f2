/* A conversion gives the same pages on any number of threads. */
#include "raster/shot.h"
#include "reel/threads.h"
#include "support/swf_sampler.h"

static void test_threads_change_no_byte(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_convert_desc desc;
    } cases[] = {
        {"small pages", {.page_size = 64}},
        {"baked", {.bake = true}},
        {"loose images", {.loose_images = true}},
        {"a budget", {.max_texels = 5000}},
    };
    reel_threads *threads = reel_threads_create(4, NULL);
    CHECK("threads", threads);
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_convert_desc desc = cases[i].desc;
        converted one = convert(test_swf_sampler(NULL), desc);
        desc.jobs = reel_threads_jobs(threads);
        converted many = convert(test_swf_sampler(NULL), desc);
        CHECK_STR(cases[i].name, many.warnings.text, one.warnings.text);
        CHECK_INT(cases[i].name, many.summary.pages, one.summary.pages);
        for (uint32_t page = 0; page < one.summary.pages; page++) {
            const reel_pixels *a = &one.conversion->pages[page], *b = &many.conversion->pages[page];
            CHECK(cases[i].name, a->width == b->width && a->height == b->height);
            CHECK(cases[i].name, memcmp(a->data, b->data, a->stride * a->height) == 0);
        }
        converted_free(&one);
        converted_free(&many);
    }
    reel_threads_destroy(threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_threads_change_no_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
