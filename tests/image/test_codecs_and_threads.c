/* The codecs, which split their work across the thread pool. tests/cli/test_render.py reads the animated files with
 * PIL. */
#include "support/check.h"

#include <stdatomic.h>

#include "base/jobs.h"
#include "image/codec.h"
#include "image/sequence.h"
#include "reel/image.h"
#include "reel/threads.h"

typedef enum pattern { FLAT, GRADIENT, NOISE } pattern;

static reel_pixels make_picture(uint32_t width, uint32_t height, pattern kind) {
    reel_pixels pixels = {malloc((size_t)width * height * 4), width, height, (size_t)width * 4, false};
    CHECK("memory", pixels.data);
    test_random random = {width};
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            uint32_t value = kind == FLAT       ? (x / 50 + y / 70) * 0x01234567u
                             : kind == GRADIENT ? x * 255 / width | y * 255 / height << 8 | 0xff400000u
                                                : (uint32_t)test_random_next(&random);
            memcpy(reel_pixel_at(&pixels, x, y), &value, 4);
        }
    }
    return pixels;
}

static void check_decodes_to(const char *row, reel_decoder decoder, const reel_buffer *file, const reel_pixels *want) {
    reel_pixels got;
    reel_error err;
    CHECK_OK(decoder.decode(decoder.user, row, (reel_bytes){file->data, file->size}, 0, &got, &err), err);
    CHECK(row, got.width == want->width && got.height == want->height);
    CHECK(row, memcmp(got.data, want->data, want->stride * want->height) == 0);
    decoder.release(decoder.user, &got);
}

static void test_png_is_lossless_on_any_threads(void **state) {
    static const struct {
        const char *name;
        uint32_t width, height;
        pattern kind;
    } cases[] = {
        {"one pixel", 1, 1, NOISE},
        {"flat, in three bands", 1000, 600, FLAT},
        {"a gradient, with a last band of one row", 1024, 258, GRADIENT},
        {"noise, which is stored", 700, 400, NOISE},
    };
    reel_jobs jobs = reel_threads_jobs(*state);
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_pixels pixels = make_picture(cases[i].width, cases[i].height, cases[i].kind);
        reel_buffer alone = {0}, threaded = {0};
        CHECK(cases[i].name, reel_png_encode(&pixels, NULL, &alone) && reel_png_encode(&pixels, &jobs, &threaded));
        CHECK(cases[i].name, alone.size == threaded.size && memcmp(alone.data, threaded.data, alone.size) == 0);
        check_decodes_to(cases[i].name, reel_image_any_decoder(), &alone, &pixels);
        check_decodes_to(cases[i].name, reel_image_decoder(), &alone, &pixels);
        reel_buffer_free(&alone);
        reel_buffer_free(&threaded);
        free(pixels.data);
    }
}

static void test_webp_keeps_transparent_colour(void **state) {
    (void)state;
    reel_pixels pixels = make_picture(60, 50, NOISE);
    reel_buffer file = {0};
    CHECK("webp", reel_webp_encode(&pixels, &file));
    check_decodes_to("webp", reel_image_any_decoder(), &file, &pixels);
    check_decodes_to("webp", reel_image_decoder(), &file, &pixels);
    reel_buffer_free(&file);
    free(pixels.data);
}

static reel_buffer make_gif(const reel_pixels *pixels, const reel_jobs *jobs) {
    reel_buffer file = {0};
    reel_sequence *sequence = reel_sequence_create(&reel_gif_format, jobs);
    CHECK("gif", sequence && reel_sequence_add(sequence, pixels, 40) && reel_sequence_finish(sequence, &file));
    reel_sequence_destroy(sequence);
    return file;
}

static void test_gif_palette_fits_the_picture(void **state) {
    reel_jobs jobs = reel_threads_jobs(*state);
    reel_pixels pixels = make_picture(128, 128, GRADIENT), got;
    reel_buffer file = make_gif(&pixels, &jobs);
    reel_error err;
    CHECK_OK(reel_image_decode("gif", (reel_bytes){file.data, file.size}, 0, &got, &err), err);
    double error = 0;
    for (size_t i = 0; i < pixels.stride * pixels.height; i++) error += abs(got.data[i] - pixels.data[i]);
    /* An ideal 16 x 16 grid over this square of colours is off by 4 in two channels; a fixed 6 x 6 x 6 cube by 13. */
    CHECK_NEAR("error in red and green", error / (128 * 128 * 2), 4.5, 1);
    free(got.data);
    free(pixels.data);
    reel_buffer_free(&file);
}

static void test_damaged_and_huge_files_are_refused(void **state) {
    (void)state;
    reel_pixels pixels = make_picture(12, 10, GRADIENT), got;
    reel_buffer files[3] = {make_gif(&pixels, NULL)};
    CHECK("encode", reel_png_encode(&pixels, NULL, &files[1]) && reel_webp_encode(&pixels, &files[2]));
    const reel_decoder decoders[] = {reel_image_any_decoder(), reel_image_decoder()};
    for (size_t i = 0; i < REEL_COUNT(files); i++) {
        for (size_t d = 0; d < (i == 0 ? 1 : REEL_COUNT(decoders)); d++) {
            reel_error err;
            CHECK("limit", !decoders[d].decode(NULL, "x", (reel_bytes){files[i].data, files[i].size}, 11, &got, &err));
            CHECK_CONTAINS("limit", err.message, "x: the image is 12x10, over the limit max_image_side");
            /* A PNG's last 20 bytes are checksums and the end mark. */
            for (size_t size = 0; size + 24 < files[i].size; size++) {
                CHECK("cut", !decoders[d].decode(NULL, "x", (reel_bytes){files[i].data, size}, 0, &got, &err));
                CHECK_INT("cut", err.status, REEL_BAD_FORMAT);
            }
        }
        reel_buffer_free(&files[i]);
    }
    free(pixels.data);
}

typedef struct nested_work {
    reel_jobs jobs;
    atomic_uint sum;
} nested_work;

static void add_index(void *context, uint32_t index) {
    ((nested_work *)context)->sum += index;
}

static void run_inner_tasks(void *context, uint32_t index) {
    (void)index;
    reel_jobs_run(&((nested_work *)context)->jobs, add_index, context, 10);
}

static void test_tasks_may_run_more(void **state) {
    nested_work work = {.jobs = reel_threads_jobs(*state)};
    reel_jobs_run(&work.jobs, run_inner_tasks, &work, 200);
    CHECK_INT("each task ran once", work.sum, 200 * 45);
}

static int start_threads(void **state) {
    *state = reel_threads_create(4, NULL);
    return *state == NULL;
}

static int stop_threads(void **state) {
    reel_threads_destroy(*state);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_png_is_lossless_on_any_threads),
        cmocka_unit_test(test_webp_keeps_transparent_colour),
        cmocka_unit_test(test_gif_palette_fits_the_picture),
        cmocka_unit_test(test_damaged_and_huge_files_are_refused),
        cmocka_unit_test(test_tasks_may_run_more),
    };
    return cmocka_run_group_tests(tests, start_threads, stop_threads);
}
