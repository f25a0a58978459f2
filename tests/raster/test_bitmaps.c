/* Bitmaps: every tag, as files really hold them, and the ways in which a fill uses one. */
#include <stdio.h>

#include <jpeglib.h>

#include "image/codec.h"
#include "raster/shot.h"

enum { SIDE = 32 };

/* Five wide, so that rows are padded. */
static const uint32_t swatches[] = {RED, GREEN, BLUE, WHITE, 0xff000080, BLACK, BLUE, GREEN, RED, CLEAR};

static void test_lossless(void **state) {
    (void)state;
    static const struct {
        const char *name;
        swf_bitmap_format format;
        bool opaque;
    } cases[] = {
        {"palette", SWF_BITMAP_PALETTE, true}, {"palette with alpha", SWF_BITMAP_PALETTE, false},
        {"15 bits", SWF_BITMAP_RGB15, true},   {"24 bits", SWF_BITMAP_RGB32, true},
        {"32 bits", SWF_BITMAP_RGB32, false},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t id = test_swf_bitmap(swf, (test_bitmap){5, 2, swatches, cases[i].format, cases[i].opaque});
        shot s = shoot(cases[i].name, showing(swf, (test_place){.id = id}));
        check_spots(cases[i].name, &s,
                    SPOTS({0, 0, RED}, {1, 0, GREEN}, {3, 0, WHITE}, {0, 1, BLACK}, {1, 1, BLUE}, {5, 0, CLEAR}), 0);
        if (!cases[i].opaque) check_spots(cases[i].name, &s, SPOTS({4, 0, 0xff000080}, {4, 1, CLEAR}), 0);
    }
}

static void test_bitmap_fills(void **state) {
    (void)state;
    static const uint32_t checks[] = {RED, BLUE, GREEN, WHITE};
    static const struct {
        const char *name;
        bool clipped, not_smoothed;
        spot spots[5];
    } cases[] = {
        {"repeated", false, true, {{20, 20, RED}, {30, 20, BLUE}, {45, 25, RED}, {15, 15, WHITE}}},
        {"clipped", true, true, {{29, 29, RED}, {30, 30, WHITE}, {45, 25, BLUE}, {15, 15, RED}}},
        {"repeated, smoothed", false, false, {{29, 24, 0x8b0d73ff}, {39, 24, 0x740d8cff}}},
        {"clipped, smoothed", true, false, {{27, 20, 0xbf0040ff}, {39, 20, BLUE}, {70, 70, WHITE}}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        test_fill fill = {SWF_FILL_BITMAP, .matrix = reel_matrix_at(20, 20, 10), .clipped = cases[i].clipped,
                          .not_smoothed = cases[i].not_smoothed};
        fill.bitmap = test_swf_bitmap(swf, (test_bitmap){2, 2, .pixels = checks});
        shot s =
            shoot(cases[i].name, showing(swf, (test_place){.id = test_swf_shape(swf, &fill, NULL, "R 0 0 80 80")}));
        check_spots(cases[i].name, &s, cases[i].spots, 3);
    }
}

static void test_enlarged_pixel_art_stays_sharp(void **state) {
    (void)state;
    for (int steps = 0; steps <= 10; steps += 10) {
        const char *row = steps ? "moving" : "at rest";
        test_swf *swf = test_swf_create(NULL);
        test_fill fill = {SWF_FILL_BITMAP, .bitmap = test_swf_bitmap(swf, (test_bitmap){5, 2, .pixels = swatches}),
                          .not_smoothed = true};
        uint16_t art = test_swf_shape(swf, &fill, NULL, "R 0 0 5 2");
        showing(swf, (test_place){.id = art, .matrix = reel_matrix_at(10, 10, 8)});
        for (int i = 1; i <= steps; i++) showing(swf, (test_place){.matrix = reel_matrix_at(10, 10 + (float)i, 8)});
        shot s = shoot(row, swf);
        check_spots(row, &s, SPOTS({17, 17, RED}, {18, 17, GREEN}, {17, 18, BLACK}), 0);
    }
}

static void test_an_index_past_an_opaque_palette_is_black(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    /* Two pixels, one colour, and then a stored zlib block of red and the indices 0 and 9. */
    uint16_t id =
        test_swf_define(swf, SWF_TAG_LOSSLESS,
                        TEST_BYTES(3, 2, 0, 1, 0, 0, 0x78, 1, 1, 7, 0, 0xf8, 0xff, 255, 0, 0, 0, 9, 0, 0, 7, 27, 1, 9));
    shot s = shoot("palette", showing(swf, (test_place){.id = id}));
    check_spots("palette", &s, SPOTS({0, 0, RED}, {1, 0, BLACK}), 0);
}

/* `left` in its left half and `right` in the other. The caller frees it. */
static reel_bytes make_jpeg(uint32_t left, uint32_t right) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL, row[SIDE * 3];
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = jpeg.image_height = SIDE;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    jpeg_start_compress(&jpeg, TRUE);
    for (int i = 0; i < SIDE * 3; i++)
        row[i] = (unsigned char)((i < SIDE * 3 / 2 ? left : right) >> (24 - 8 * (i % 3)));
    for (int y = 0; y < SIDE; y++) jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (reel_bytes){bytes, size};
}

/* Where the frame's header starts, after the quantisation tables. */
static size_t frame_start(reel_bytes jpeg) {
    const uint8_t *bytes = jpeg.data;
    size_t at = 2;
    while (bytes[at + 1] != 0xc0) at += 2 + (size_t)(bytes[at + 2] << 8 | bytes[at + 3]);
    return at;
}

static void check_halves(const char *row, test_swf *swf, int code, reel_buffer *image) {
    uint16_t id = test_swf_jpeg(swf, code, (reel_bytes){image->data, image->size}, (reel_bytes){0});
    reel_buffer_free(image);
    shot s = shoot(row, showing(swf, (test_place){.id = id}));
    check_spots(row, &s, SPOTS({4, 4, RED}, {28, 31, BLUE}, {SIDE, 4, CLEAR}), 3);
}

static void test_jpegs_as_tools_write_them(void **state) {
    (void)state;
    reel_bytes jpeg = make_jpeg(RED, BLUE), stray = TEST_BYTES(0xff, 0xd9, 0xff, 0xd8);
    const uint8_t *bytes = jpeg.data;
    size_t frame = frame_start(jpeg);
    const struct {
        const char *name;
        int code;
        size_t at;
        reel_bytes inserted;
        size_t cut;
    } cases[] = {
        {"DefineBitsJPEG2", SWF_TAG_JPEG2, 0, {0}, 0},
        {"DefineBitsJPEG3 with no alpha", SWF_TAG_JPEG3, 0, {0}, 0},
        {"DefineBitsJPEG4", SWF_TAG_JPEG4, 0, {0}, 0},
        {"DefineBits with no tables", SWF_TAG_BITS, 0, {0}, 0},
        {"stray markers at the start", SWF_TAG_JPEG2, 0, stray, 0},
        {"stray markers between segments", SWF_TAG_JPEG2, frame, stray, 0},
        {"their bytes inside a comment", SWF_TAG_JPEG2, frame, TEST_BYTES(0xff, 0xfe, 0, 6, 0xff, 0xd9, 0xff, 0xd8), 0},
        {"no end marker", SWF_TAG_JPEG2, 0, {0}, 2},
    };
    reel_buffer image = {0};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_buffer_append(&image, bytes, cases[i].at);
        reel_buffer_append(&image, cases[i].inserted.data, cases[i].inserted.size);
        reel_buffer_append(&image, bytes + cases[i].at, jpeg.size - cases[i].at - cases[i].cut);
        check_halves(cases[i].name, test_swf_create(NULL), cases[i].code, &image);
    }

    test_swf *swf = test_swf_create(NULL);
    test_swf_tag(swf, SWF_TAG_JPEG_TABLES, (reel_bytes){bytes, frame});
    reel_buffer_append(&image, bytes, 2);
    reel_buffer_append(&image, bytes + frame, jpeg.size - frame);
    check_halves("shared tables", swf, SWF_TAG_BITS, &image);
    free((void *)bytes);
}

static void test_jpeg_colour_is_clamped_to_alpha(void **state) {
    (void)state;
    reel_bytes jpeg = make_jpeg(WHITE, WHITE);
    uint8_t alpha[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) alpha[i] = i % SIDE < SIDE / 2 ? 0 : 128;
    test_swf *swf = test_swf_create(NULL);
    test_swf_place(swf, (test_place){.depth = 1, .id = test_swf_rect(swf, 0, 0, 50, 50, BLACK)});
    uint16_t id = test_swf_jpeg(swf, SWF_TAG_JPEG3, jpeg, (reel_bytes){alpha, sizeof alpha});
    shot s = shoot("over black", showing(swf, (test_place){.depth = 2, .id = id}));
    check_spots("over black", &s, SPOTS({4, 4, BLACK}, {28, 4, 0x808080ff}), 0);
    free((void *)jpeg.data);
}

static void test_a_jpeg_tag_may_hold_a_png_or_a_gif(void **state) {
    (void)state;
    reel_buffer png = {0};
    CHECK("png",
          reel_png_encode(&(reel_pixels){(uint8_t[]){255, 0, 0, 255, 0, 0, 255, 255}, 2, .height = 1}, NULL, &png));
    const struct {
        const char *name;
        reel_bytes file;
    } cases[] = {
        {"PNG", {png.data, png.size}},
        {"GIF", TEST_BYTES('G', 'I', 'F', '8', '9', 'a', 2, 0, 1, 0, 0x80, 0, 0, 255, 0, 0, 0, 0, 255, ',', 0, 0, 0, 0,
                           2, 0, 1, 0, 0, 2, 2, 0x44, 0x0a, 0, ';')},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t id = test_swf_jpeg(swf, SWF_TAG_JPEG2, cases[i].file, (reel_bytes){0});
        shot s = shoot(cases[i].name, showing(swf, (test_place){.id = id}));
        check_spots(cases[i].name, &s, SPOTS({0, 0, RED}, {1, 0, BLUE}, {2, 0, CLEAR}), 0);
    }
    reel_buffer_free(&png);
}

static void test_a_bad_bitmap_costs_only_its_fill(void **state) {
    (void)state;
    const struct {
        uint16_t bitmap;
        const char *warning;
    } cases[] = {
        {1, "bitmap 1 is left out: it is not a JPEG, PNG or GIF"},
        {2, "bitmap 2 is left out: its pixels cannot be decompressed"},
        {9, "shape 3 is filled with bitmap 9, which is not defined"},
        {65535, ""},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        test_swf_jpeg(swf, SWF_TAG_JPEG2, test_text("not a picture"), (reel_bytes){0});
        test_swf_define(swf, SWF_TAG_LOSSLESS, TEST_BYTES(5, 4, 0, 4, 0, 1, 2, 3));
        test_fill fill = {SWF_FILL_BITMAP, .bitmap = cases[i].bitmap};
        uint16_t shape = test_swf_shape(swf, &fill, &(test_stroke){4, .fill.color = RED}, "R 10 10 40 40");
        converted c = convert(showing(swf, (test_place){.id = shape}), (reel_convert_desc){0});
        CHECK_CONTAINS("warning", c.warnings.text, cases[i].warning);
        CHECK_INT(cases[i].warning, c.warnings.count, cases[i].warning[0] != 0);
        shot s = shoot_frame(&c, 0);
        check_spots(cases[i].warning, &s, SPOTS({10, 30, RED}, {30, 30, CLEAR}), 0);
        converted_free(&c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_lossless),
        cmocka_unit_test(test_bitmap_fills),
        cmocka_unit_test(test_enlarged_pixel_art_stays_sharp),
        cmocka_unit_test(test_an_index_past_an_opaque_palette_is_black),
        cmocka_unit_test(test_jpegs_as_tools_write_them),
        cmocka_unit_test(test_jpeg_colour_is_clamped_to_alpha),
        cmocka_unit_test(test_a_jpeg_tag_may_hold_a_png_or_a_gif),
        cmocka_unit_test(test_a_bad_bitmap_costs_only_its_fill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
