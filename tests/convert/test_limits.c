/* Small files that ask for a great deal. Each is refused, or reduced, within a bound on memory. */
#include <sys/resource.h>

#include "raster/shot.h"

enum { MIB = 1 << 20 };

static const test_fill red = {.color = RED};
static const test_filter huge_blur = {REEL_FILTER_BLUR, .blur_x = 16000, .blur_y = 16000, .passes = 31};

/* Each of these returns the id to show. */

static uint16_t billions_of_parts(test_swf *swf) {
    uint16_t id = test_swf_rect(swf, 0, 0, 10, 10, RED);
    for (int level = 0; level < 10; level++) {
        test_swf_begin_sprite(swf);
        for (uint16_t depth = 1; depth <= 10; depth++) test_swf_place(swf, (test_place){depth, .id = id});
        id = test_swf_end_sprite(swf);
    }
    return id;
}

static uint16_t nested(test_swf *swf, int levels, const test_filter *filter) {
    uint16_t id = test_swf_rect(swf, 0, 0, 100, 100, RED);
    for (int level = 0; level < levels; level++) {
        test_swf_begin_sprite(swf);
        test_swf_place(swf, (test_place){1, id, .filters = filter, .filter_count = filter != NULL});
        id = test_swf_end_sprite(swf);
    }
    return id;
}

static uint16_t deep_sprites(test_swf *swf) {
    return nested(swf, 300, NULL);
}

static uint16_t blurs_of_blurs(test_swf *swf) {
    return nested(swf, 200, &huge_blur);
}

/* Only the header, since it must be refused by that. */
static uint16_t bitmap_of(test_swf *swf, uint16_t side) {
    return test_swf_define(swf, SWF_TAG_LOSSLESS, TEST_BYTES(5, side & 255, side >> 8, side & 255, side >> 8, 0));
}

static uint16_t wide_bitmap(test_swf *swf) {
    return bitmap_of(swf, 16385);
}

static uint16_t large_bitmap(test_swf *swf) {
    return bitmap_of(swf, 16384);
}

static uint16_t many_bitmaps(test_swf *swf) {
    test_swf_begin_sprite(swf);
    for (uint16_t depth = 1; depth <= 60; depth++) test_swf_place(swf, (test_place){depth, .id = bitmap_of(swf, 4000)});
    return test_swf_end_sprite(swf);
}

static uint16_t wide_jpeg(test_swf *swf) {
    reel_bytes header = TEST_BYTES(0xff, 0xd8, 0xff, 0xc0, 0, 11, 8, 0xfd, 0xe8, 0xfd, 0xe8, 1, 1, 0x11, 0);
    return test_swf_jpeg(swf, SWF_TAG_JPEG2, header, (reel_bytes){0});
}

static uint16_t many_layers(test_swf *swf) {
    test_swf_begin_shape(swf, NULL);
    for (int i = 0; i < 1000; i++) test_swf_draw(swf, &red, NULL, "R 0 0 4000 4000");
    return test_swf_end_shape(swf);
}

static uint16_t crossing_edges(test_swf *swf) {
    test_swf_begin_shape(swf, NULL);
    uint16_t fill = test_swf_fill(swf, red);
    for (int i = 0; i < 20000; i++) test_swf_path(swf, 0, fill, 0, "M %d 0 L %d 40 L 20 0", i % 37, i % 41);
    return test_swf_end_shape(swf);
}

static uint16_t many_morph_ratios(test_swf *swf) {
    uint16_t morph = test_swf_morph(
        swf, (test_morph){.start = "E 0 0 9 9 E 0 0 5 5", .end = "E 0 0 7 7 E 0 0 3 3", .start_fill = &red});
    test_swf_begin_sprite(swf);
    for (uint16_t ratio = 0; ratio < 5000; ratio++) showing(swf, (test_place){.id = ratio ? 0 : morph, .ratio = ratio});
    return test_swf_end_sprite(swf);
}

static uint16_t huge_shape(test_swf *swf) {
    return test_swf_rect(swf, 0, 0, 1e6f, 1e6f, RED);
}

static uint16_t many_large_shapes(test_swf *swf) {
    test_swf_begin_sprite(swf);
    for (uint16_t i = 1; i <= 100; i++)
        test_swf_place(swf, (test_place){i, .id = test_swf_rect(swf, 0, 0, 16000, 16000, RED + (i << 8))});
    return test_swf_end_sprite(swf);
}

static uint16_t wide_strokes(test_swf *swf) {
    test_swf_begin_shape(swf, NULL);
    uint16_t stroke = test_swf_stroke(swf, (test_stroke){200, .fill = red});
    for (int i = 0; i < 1500; i++) test_swf_path(swf, 0, 0, stroke, "M %d 0 L 50 100", i % 100);
    return test_swf_end_shape(swf);
}

static test_swf *create(uint16_t (*make)(test_swf *swf)) {
    test_swf *swf = test_swf_create(NULL);
    return showing(swf, (test_place){.id = make(swf)});
}

/* The peak of the whole program so far, which has room for a sanitizer's share. */
static void check_memory(const char *row) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    usage.ru_maxrss /= 1024;
#endif
    CHECK(row, usage.ru_maxrss < 512 * MIB / 1024);
}

static void test_refusals(void **state) {
    (void)state;
    static const struct {
        uint16_t (*make)(test_swf *swf);
        reel_convert_desc desc;
        const char *message;
    } cases[] = {
        {billions_of_parts, {0}, "the limit of 1000000 parts"},
        {billions_of_parts, {.limits.max_parts = 50}, "the limit of 50 parts"},
        {deep_sprites, {0}, "256"},
        {wide_bitmap, {0}, "16385x16385, past the limit of 16384 on an image's side"},
        {wide_jpeg, {0}, "65000x65000, past the limit of 16384 on an image's side"},
        {many_bitmaps, {.limits.max_image_side = 2000}, "past the limit of 2000 on an image's side"},
        {large_bitmap, {0}, "past the limit of 256 MiB decompressed"},
        {many_bitmaps, {0}, "past the limit of 2048 MiB decompressed"},
        {many_layers, {0}, "times the limit on work, id 1 the most"},
        {crossing_edges, {0}, "times the limit on work, id 1 the most"},
        {many_morph_ratios, {.limits.max_bytes = MIB}, "the limit of 65536 edges"},
        {blurs_of_blurs, {.bake = true}, "cannot bake: drawing the frame would take"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = create(cases[i].make);
        reel_error err;
        CHECK(cases[i].message, !reel_convert(test_swf_finish(swf), &cases[i].desc, &err));
        CHECK_CONTAINS("refusal", err.message, cases[i].message);
        CHECK_INT(cases[i].message, err.status, REEL_OVER_LIMIT);
        check_memory(cases[i].message);
        test_swf_destroy(swf);
    }
}

static void test_what_is_only_large_is_reduced(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint16_t (*make)(test_swf *swf);
        uint32_t reduced;
    } cases[] = {{"a huge shape", huge_shape, 1},
                 {"many large shapes", many_large_shapes, 100},
                 {"wide strokes", wide_strokes, 0}};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        converted c = convert(create(cases[i].make), (reel_convert_desc){.limits.max_bytes = 4 * MIB});
        CHECK_INT(cases[i].name, c.summary.reduced, cases[i].reduced);
        CHECK_CONTAINS(cases[i].name, c.warnings.text, cases[i].reduced ? "too large for the limits" : "");
        CHECK(cases[i].name, c.summary.texture_bytes <= 4 * MIB);
        shot s = shoot_pose(pose_at(c.movie, 0), reel_matrix_at(0, 0, cases[i].reduced ? 0.008f : 1));
        CHECK_INT(cases[i].name, s.pixels[50][50][3], 255);
        check_memory(cases[i].name);
        converted_free(&c);
    }
}

static void test_a_huge_blur_is_as_wide_as_flash_allows(void **state) {
    (void)state;
    shot shots[2];
    for (int i = 0; i < 2; i++) {
        test_swf *swf = test_swf_create(NULL);
        test_filter blur = {REEL_FILTER_BLUR, .blur_x = i ? 16000 : 255, .blur_y = i ? 16000 : 255};
        shots[i] = shoot("blur", showing(swf, (test_place){.id = test_swf_rect(swf, 0, 0, 100, 100, RED),
                                                           .filters = &blur,
                                                           .filter_count = 1}));
    }
    CHECK_NEAR("spread", shots[0].pixels[50][50][3], 100.0 * 100 / 255, 1);
    CHECK_INT("the same", shot_distance(&shots[0], &shots[1]), 0);
    check_memory("blur");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_refusals),
        cmocka_unit_test(test_what_is_only_large_is_reduced),
        cmocka_unit_test(test_a_huge_blur_is_as_wide_as_flash_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
