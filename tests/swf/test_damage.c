/* SWFs as archives hold them: damaged, cut short, wrapped, in old code pages, hostile, or no SWFs at all. */
#include <stdio.h>

#include "base/buffer.h"
#include "convert/timeline.h"
#include "movie/check.h"
#include "support/check.h"
#include "support/swf_sampler.h"

typedef struct outcome {
    bool ok;
    uint32_t frames, characters, keys;
    test_warnings warnings;
    reel_error err;
} outcome;

/* Reads a copy of the exact size, so that ASan sees any overrun, and checks the timelines made from it. */
static outcome convert(reel_bytes bytes, swf_read_desc desc) {
    outcome result = {0};
    void *copy = malloc(bytes.size ? bytes.size : 1);
    CHECK("memory", copy);
    if (bytes.size) memcpy(copy, bytes.data, bytes.size);
    desc.file = "t.swf";
    desc.warnings = test_warnings_sink(&result.warnings);
    swf_file *file = swf_read((reel_bytes){copy, bytes.size}, &desc, &result.err);
    reel_movie_builder builder;
    if (file && (reel_builder_init(&builder, &desc.allocator) || reel_fail_memory(&result.err, "t.swf"))) {
        reel_limits limits = reel_limits_resolve(&desc.limits);
        result.ok = reel_convert_timelines(
            &builder, NULL, file, &(reel_convert_desc){.warnings = desc.warnings, .limits = limits}, &result.err);
        if (result.ok) CHECK_OK(reel_movie_check(&builder.data, "t.swf", &limits, NULL, &result.err), result.err);
        result.frames = file->root.frame_count;
        result.characters = file->character_count;
        result.keys = builder.data.keys.count;
        reel_builder_free(&builder);
    }
    swf_free(file);
    free(copy);
    if (!result.ok) CHECK_CONTAINS("an error names the file", result.err.message, "t.swf: ");
    return result;
}

static outcome convert_and_destroy(test_swf *swf, swf_read_desc desc) {
    outcome result = convert(test_swf_finish(swf), desc);
    test_swf_destroy(swf);
    return result;
}

static void check_survives(const char *row, const outcome *got, const char *warning) {
    outcome clean = convert_and_destroy(test_swf_sampler(NULL), (swf_read_desc){0});
    CHECK_STR("the clean file", clean.warnings.text, "");
    CHECK_OK(got->ok, got->err);
    CHECK_INT(row, got->frames, TEST_SAMPLER_FRAMES);
    CHECK_INT(row, got->keys, clean.keys);
    CHECK_CONTAINS(row, got->warnings.text, warning ? warning : "");
    CHECK_INT(row, got->warnings.count, warning ? 1 : 0);
}

static void test_wrong_headers_and_ends(void **state) {
    (void)state;
    static const struct {
        const char *warning;
        test_swf_desc desc;
        const char *trailer;
    } cases[] = {
        {NULL, {0}, ""},
        {"gives a length", {.length_error = 1000}, ""},
        {"gives a length", {.length_error = -300}, ""},
        {"gives a length", {.length_error = 2000000000}, ""},
        {"frame count of 9, but it has 4", {.frame_error = 5}, ""},
        {"frame count of 0, but it has 4", {.frame_error = -4}, ""},
        {"frame rate is 0; 24 is used", {.frame_rate = -1}, ""},
        {"End tag is missing", {.no_end = true}, ""},
        {"13 trailing bytes", {0}, "</body>\r\n\xff\xff\xff\xff"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        for (const char *compression = "FCZ"; *compression; compression++) {
            test_swf_desc desc = cases[i].desc;
            desc.compression = *compression;
            test_swf *swf = test_swf_sampler(&desc);
            reel_bytes bytes = test_swf_finish(swf);
            reel_buffer file = {0};
            reel_buffer_append(&file, bytes.data, bytes.size);
            reel_buffer_text(&file, cases[i].trailer);
            outcome got = convert((reel_bytes){file.data, file.size}, (swf_read_desc){0});
            check_survives(compression, &got, cases[i].warning);
            reel_buffer_free(&file);
            test_swf_destroy(swf);
        }
    }
}

static void test_bytes_before_the_header(void **state) {
    (void)state;
    for (const char *compression = "FCZ"; *compression; compression++) {
        test_swf *swf = test_swf_sampler(&(test_swf_desc){.compression = *compression});
        reel_bytes bytes = test_swf_finish(swf);
        reel_buffer file = {0};
        reel_buffer_text(&file, "HTTP/1.1 200 OK\r\n\r\n");
        reel_buffer_append(&file, bytes.data, bytes.size);
        outcome got = convert((reel_bytes){file.data, file.size}, (swf_read_desc){0});
        check_survives(compression, &got, "19 bytes before its header");
        reel_buffer_free(&file);
        test_swf_destroy(swf);
    }
}

static void test_a_last_tag_that_runs_past_the_end(void **state) {
    (void)state;
    test_swf *swf = test_swf_sampler(&(test_swf_desc){.compression = 'F'});
    reel_bytes bytes = test_swf_finish(swf);
    memcpy((uint8_t *)bytes.data + bytes.size - 2, (uint8_t[]){0xfe, 0x3f}, 2);
    outcome got = convert_and_destroy(swf, (swf_read_desc){0});
    check_survives("junk in place of End", &got, "its last tag runs past the end");
}

static void test_a_root_without_its_last_show_frame(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(&(test_swf_desc){.frame_error = 1});
    test_swf_show(swf, 1);
    test_swf_place(swf, (test_place){.depth = 1, .id = test_swf_rect(swf, 0, 0, 1, 1, 0xff)});
    outcome got = convert_and_destroy(swf, (swf_read_desc){0});
    CHECK_INT("frames", got.frames, 2);
    CHECK_INT("keys", got.keys, 1);
}

static void test_a_download_that_ends_in_zeros_is_truncated(void **state) {
    (void)state;
    test_swf *swf = test_swf_sampler(&(test_swf_desc){.compression = 'F'});
    reel_bytes bytes = test_swf_finish(swf);
    for (size_t kept = bytes.size - 6; kept > 32; kept--) {
        memset((uint8_t *)bytes.data + kept, 0, bytes.size - kept);
        outcome got = convert(bytes, (swf_read_desc){0});
        CHECK_CONTAINS("zeros", got.ok ? got.warnings.text : got.err.message, "the file is truncated");
    }
    test_swf_destroy(swf);
}

static void test_bad_checksum(void **state) {
    (void)state;
    test_swf *swf = test_swf_sampler(&(test_swf_desc){.compression = 'C'});
    reel_bytes bytes = test_swf_finish(swf);
    ((uint8_t *)bytes.data)[bytes.size - 1] ^= 1;
    outcome got = convert_and_destroy(swf, (swf_read_desc){0});
    check_survives("checksum", &got, "checksum is wrong");
}

static void test_bad_tags(void **state) {
    (void)state;
    const struct {
        const char *warning;
        int code;
        reel_bytes contents;
    } cases[] = {
        {"unknown kind 253 is skipped (and 1 more like it)", 253, TEST_BYTES(1, 2, 3)},
        {"unknown kind 1023", 1023, TEST_BYTES(0xff)},
        {"id 2 is defined twice; the first is kept", SWF_TAG_SPRITE, TEST_BYTES(2, 0, 1, 0)},
        {"kind 26 is damaged", SWF_TAG_PLACE2, TEST_BYTES(0x06, 1)},
        {"kind 70 is damaged", SWF_TAG_PLACE3, TEST_BYTES(1, 1, 1, 0, 1, 99)},
        {"kind 56 is damaged", SWF_TAG_EXPORT, TEST_BYTES(0xff, 0xff)},
        {NULL, 77, TEST_BYTES('<', '>')},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_sampler(NULL);
        for (int copies = 0; copies < 2; copies++) test_swf_tag(swf, cases[i].code, cases[i].contents);
        outcome got = convert_and_destroy(swf, (swf_read_desc){0});
        check_survives("tag", &got, cases[i].warning);
    }
}

static void test_empty_shapes_and_unfinished_sprites(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    test_swf_begin_shape(swf, NULL);
    uint16_t empty = test_swf_end_shape(swf), bare = test_swf_define(swf, SWF_TAG_SHAPE, TEST_BYTES(0));
    /* One place tag, with no ShowFrame and no End. */
    uint16_t sprite = test_swf_define(swf, SWF_TAG_SPRITE, TEST_BYTES(1, 0, 0x85, 0x06, 2, 1, 0, (uint8_t)empty, 0));
    test_swf_place(swf, (test_place){.depth = 1, .id = sprite});
    test_swf_place(swf, (test_place){.depth = 2, .id = bare});
    test_swf_show(swf, 1);
    outcome got = convert_and_destroy(swf, (swf_read_desc){0});
    CHECK_OK(got.ok, got.err);
    CHECK_INT("keys", got.keys, 3);
    CHECK_CONTAINS("bare", got.warnings.text, "kind 2 is damaged");
}

static void test_projectors(void **state) {
    (void)state;
    static const char decoy[] = "MZ the player FWS\6\x11\0\0\0\0\0\1\1\0\x40\0\0\0 CWS\x09 and more of it";
    for (const char *compression = "FCZ"; *compression; compression++) {
        for (int is_signed = 0; is_signed < 2; is_signed++) {
            test_swf *swf = test_swf_sampler(&(test_swf_desc){.compression = *compression});
            reel_bytes bytes = test_swf_finish(swf);
            reel_buffer file = {0};
            reel_buffer_append(&file, decoy, sizeof decoy);
            reel_buffer_append(&file, bytes.data, bytes.size);
            reel_buffer_append(
                &file, (uint8_t[]){0x56, 0x34, 0x12, 0xfa, (uint8_t)bytes.size, (uint8_t)(bytes.size >> 8), 0, 0}, 8);
            if (is_signed) reel_buffer_text(&file, "a certificate");
            outcome got = convert((reel_bytes){file.data, file.size}, (swf_read_desc){0});
            check_survives(compression, &got, NULL);
            reel_buffer_free(&file);
            test_swf_destroy(swf);
        }
    }
}

#define LITERAL(text) \
    { text, sizeof(text) - 1 }

static void test_other_files_are_named(void **state) {
    (void)state;
    static const struct {
        reel_bytes contents;
        const char *verdict;
    } cases[] = {
        {LITERAL(""), "the file is empty"},
        {LITERAL("\xef\xbb\xbf\r\n<!DOCTYPE HTML><title>404</title>"), "an HTML page"},
        {LITERAL("{\"error\": \"gone\"}"), "it is text"},
        {LITERAL("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "a FLA"},
        {LITERAL("PK\3\4\0\0DOMDocument.xml"), "a FLA"},
        {LITERAL("PK\3\4\0\0library.swf"), "a ZIP archive"},
        {LITERAL("\x1f\x8b\x08\0"), "gunzip"},
        {LITERAL("\x78\x9c\x01\x20\0\xdf\xff"
                 "CWS\x0a\0\1\0\0\x78\x9c and the rest of it"),
         "with zlib"},
        {LITERAL("ID3\3\0"), "a sound"},
        {LITERAL("\xff\xfe<\0p\0>\0"), "it is text"},
        {LITERAL("FWS\x0a\x14\0\0\0\x03\x9c\xf1\x17\x88\xff\xee\x5a\x10\x77\x31\xc4"), "encrypted by its game"},
        {LITERAL("\x89PNG\r\n"), "a picture"},
        {LITERAL("\0\0\0\0\0\0\0\0\0"), "unfinished download"},
        {LITERAL("\x9c\x03\xf1\x17\x88\x01\xee\x5a\x10"), "may be encrypted"},
        {LITERAL("CWS\x0a\0\1\0\0\x9c\x03\xf1\x17\x88\x01"), "encrypted by its game"},
        {LITERAL("MZ a program with no movie in it"), "it is a program"},
        {LITERAL("FWS\x0a\0\1"), "truncated inside its header"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        outcome got = convert(cases[i].contents, (swf_read_desc){0});
        CHECK(cases[i].verdict, !got.ok);
        CHECK_CONTAINS("verdict", got.err.message, cases[i].verdict);
    }
}

static void test_loaders_are_named(void **state) {
    (void)state;
    for (int packed = 0; packed < 2; packed++) {
        test_swf *swf = test_swf_create(&(test_swf_desc){.as3 = true});
        if (packed) test_swf_define(swf, SWF_TAG_BINARY, TEST_BYTES(0, 0, 0, 0, 0x9c, 0x03));
        test_swf_stop(swf);
        test_swf_show(swf, 1);
        outcome got = convert_and_destroy(swf, (swf_read_desc){0});
        CHECK("refused", !got.ok);
        CHECK_CONTAINS("loader", got.err.message, packed ? "packed or encrypted" : "convert the SWFs that it loads");
    }
}

static void check_every_cut(const char *row, reel_bytes whole) {
    outcome clean = convert(whole, (swf_read_desc){0});
    CHECK_OK(clean.ok, clean.err);
    uint32_t frames = 0;
    for (size_t size = 0; size < whole.size; size++) {
        outcome got = convert((reel_bytes){whole.data, size}, (swf_read_desc){0});
        if (!got.ok) {
            CHECK_INT(row, frames, 0);
            CHECK(row, got.err.status == REEL_TRUNCATED || size < 3);
            continue;
        }
        CHECK(row, got.frames >= frames && got.keys <= clean.keys);
        frames = got.frames;
        if (frames < clean.frames) CHECK_CONTAINS(row, got.warnings.text, "its complete frames are kept");
    }
    CHECK_INT(row, frames, clean.frames);
}

static void test_every_cut(void **state) {
    (void)state;
    for (const char *compression = "FCZ"; *compression; compression++) {
        test_swf *swf = test_swf_sampler(&(test_swf_desc){.compression = *compression, .as3 = *compression == 'C'});
        check_every_cut(compression, test_swf_finish(swf));
        test_swf_destroy(swf);
    }
}

static void test_every_cut_of_the_demo(void **state) {
    (void)state;
    size_t size;
    char *hero = test_read_file(test_source_path("samples/hero.swf").text, &size);
    check_every_cut("hero.swf", (reel_bytes){hero, size});
    free(hero);
}

static void test_every_byte_changed(void **state) {
    (void)state;
    test_random random = {7};
    test_swf *swf = test_swf_sampler(&(test_swf_desc){.as3 = true});
    reel_bytes bytes = test_swf_finish(swf);
    uint32_t survivors = 0;
    for (uint8_t *byte = (uint8_t *)bytes.data; byte < (const uint8_t *)bytes.data + bytes.size; byte++) {
        uint8_t flips = (uint8_t)(1 + test_random_below(&random, 255));
        *byte ^= flips;
        survivors += convert(bytes, (swf_read_desc){0}).ok;
        *byte ^= flips;
    }
    CHECK("most damage is local", survivors > bytes.size * 9 / 10);
    test_swf_destroy(swf);
}

static void test_every_allocation_fails(void **state) {
    (void)state;
    static const test_swf_desc descs[] = {{.compression = 'C', .as3 = true}, {.compression = 'Z', .version = 5}};
    for (size_t i = 0; i < REEL_COUNT(descs); i++) {
        test_swf *swf = test_swf_sampler(&descs[i]);
        test_swf_label(swf, "\xb4\xfd\xbb\xfa");
        test_swf_start_sound(swf, test_swf_sound(swf));
        test_swf_show(swf, 1);
        test_swf_label(swf, "idle");
        test_swf_show(swf, 1);
        reel_bytes bytes = test_swf_finish(swf);
        uint32_t keys = convert(bytes, (swf_read_desc){0}).keys;
        for (size_t fail_at = 1, calls = 1; fail_at <= calls; fail_at++) {
            test_heap heap = {.fail_at = fail_at};
            outcome got = convert(bytes, (swf_read_desc){.allocator = test_heap_allocator(&heap)});
            CHECK("whole or refused", got.ok ? got.keys == keys : got.err.status == REEL_NO_MEMORY);
            CHECK_INT("leaks", heap.blocks, 0);
            calls = got.ok ? heap.calls : fail_at + 1;
        }
        test_swf_destroy(swf);
    }
}

static void test_code_pages(void **state) {
    (void)state;
    static const struct {
        const char *name, *encoding, *warning;
        uint8_t version;
        const char *raw[2], *want[2];
    } cases[] = {
        {"GBK", NULL, "be GBK", 5, {"\xb4\xfd\xbb\xfa", "\xb9\xa5\xbb\xf7"}, {"待机", "攻击"}},
        {"Shift-JIS", NULL, "be CP932", 5, {"\x91\xd2\x8b\x40", "\x83\x5c\x81\x5b\x83\x68"}, {"待機", "ソード"}},
        {"Big5", NULL, "be BIG5", 5, {"\xab\xdd\xbe\xf7", "\xa7\xf0\xc0\xbb"}, {"待機", "攻擊"}},
        {"Korean",
         NULL,
         "be CP949",
         5,
         {"\xb4\xeb\xb1\xe2\xbb\xf3\xc5\xc2", "\xb0\xf8\xb0\xdd\xc7\xcf\xb1\xe2"},
         {"대기상태", "공격하기"}},
        {"Western",
         NULL,
         "be CP1252",
         4,
         {"d\xe9"
          "but",
          "\xdc"
          "ber"},
         {"début", "Über"}},
        {"Cyrillic", NULL, "be CP1251", 5, {"\xf3\xe4\xe0\xf0", "\xe1\xe5\xe3"}, {"удар", "бег"}},
        {"UTF-8 in SWF 5", NULL, NULL, 5, {"待机", "攻击"}, {"待机", "攻击"}},
        {"GBK in SWF 9", NULL, "be GBK", 9, {"\xb4\xfd\xbb\xfa", "攻击"}, {"待机", "攻击"}},
        {"told GBK", "GBK", NULL, 5, {"\xc1\xaa\xcd\xa8", "\xd2\xbb"}, {"联通", "一"}},
        {"told Shift-JIS", "shift_jis", NULL, 5, {"\xb1\xb2", "\x95\xe0"}, {"ｱｲ", "歩"}},
        {"told wrongly", "UTF-8", NULL, 5, {"\xff", "a\xfe"}, {"%FF", "a%FE"}},
        {"UTF-8 stays", "GBK", NULL, 6, {"待机", "é"}, {"待机", "é"}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(&(test_swf_desc){.version = cases[i].version});
        test_swf_label(swf, cases[i].raw[0]);
        test_swf_label(swf, cases[i].raw[1]);
        test_swf_show(swf, 1);
        test_warnings warnings = {0};
        reel_error err;
        swf_read_desc desc = {.encoding = cases[i].encoding, .warnings = test_warnings_sink(&warnings)};
        swf_file *file = swf_read(test_swf_finish(swf), &desc, &err);
        CHECK_OK(file, err);
        for (int j = 0; j < 2; j++) CHECK_STR(cases[i].name, file->root.labels[j].name, cases[i].want[j]);
        CHECK_INT(cases[i].name, warnings.count, cases[i].warning != NULL);
        if (cases[i].warning) CHECK_CONTAINS(cases[i].name, warnings.text, cases[i].warning);
        swf_free(file);
        test_swf_destroy(swf);
    }
    outcome got = convert_and_destroy(test_swf_sampler(NULL), (swf_read_desc){.encoding = "klingon"});
    CHECK("unknown", !got.ok && strstr(got.err.message, "no encoding \"klingon\""));
}

static void check_over_limit(test_swf *swf, reel_limits limits, size_t most_bytes, const char *message) {
    test_heap heap = {0};
    outcome got = convert_and_destroy(swf, (swf_read_desc){.limits = limits, .allocator = test_heap_allocator(&heap)});
    CHECK(message, !got.ok && got.err.status == REEL_OVER_LIMIT);
    CHECK_CONTAINS("limit", got.err.message, message);
    CHECK(message, heap.peak_bytes <= most_bytes);
}

static void test_limits(void **state) {
    (void)state;
    enum { MIB = 1 << 20 };
    const reel_limits small = {.max_bytes = MIB};
    static uint8_t filler[3 * MIB];
    for (const char *compression = "FCZ"; *compression; compression++) {
        for (int lies = 0; lies < 2; lies++) {
            test_swf *swf =
                test_swf_create(&(test_swf_desc){.compression = *compression, .length_error = -lies * 3 * MIB});
            test_swf_tag(swf, 77, (reel_bytes){filler, sizeof filler});
            check_over_limit(swf, small, 2 * MIB, "the limit of 1 MiB");
        }
    }

    test_swf *swf = test_swf_create(NULL);
    test_swf_show(swf, 70000);
    check_over_limit(swf, (reel_limits){0}, MIB, "the limit of 65535 frames");

    swf = test_swf_create(NULL);
    for (int i = 0; i < 70000; i++) test_swf_remove(swf, 1);
    check_over_limit(swf, small, 16 * MIB, "the limit of 65536 tags");

    swf = test_swf_create(NULL);
    /* Edges of ten bits each, in a shape with no styles. */
    for (size_t i = 4; i + 5 <= sizeof filler; i += 5) memcpy(filler + i, (uint8_t[]){0xc0, 0x70, 0x1c, 0x07, 0x01}, 5);
    test_swf_define(swf, SWF_TAG_SHAPE, (reel_bytes){filler, sizeof filler});
    check_over_limit(swf, (reel_limits){.max_bytes = 4 * MIB}, 40 * MIB, "unpack to more than the limit");

    swf = test_swf_create(NULL);
    /* Changes of style, with no edges between them. */
    for (size_t i = 4; i + 3 <= sizeof filler; i += 3) memcpy(filler + i, (uint8_t[]){0x08, 0x20, 0x82}, 3);
    test_swf_define(swf, SWF_TAG_SHAPE, (reel_bytes){filler, sizeof filler});
    check_over_limit(swf, (reel_limits){.max_bytes = 4 * MIB}, MIB, "unpack to more than the limit");

    swf = test_swf_create(NULL);
    memset(filler, 'a', sizeof filler);
    test_swf_tag(swf, SWF_TAG_LABEL, (reel_bytes){filler, sizeof filler});
    check_over_limit(swf, (reel_limits){0}, MIB, "a name or text is longer");

    swf = test_swf_create(NULL);
    for (int i = 0; i < 70000; i++) test_swf_label(swf, "");
    check_over_limit(swf, (reel_limits){0}, 4 * MIB, "the limit of 65535 labels");

    swf = test_swf_create(NULL);
    uint16_t box = test_swf_rect(swf, 0, 0, 1, 1, 0xff);
    for (uint16_t depth = 1; depth <= 300; depth++) test_swf_place(swf, (test_place){.depth = depth, .id = box});
    for (int i = 0; i < 300; i++) {
        test_swf_label(swf, "again");
        test_swf_show(swf, 1);
    }
    check_over_limit(swf, small, 16 * MIB, "the limit of 65536 keys");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_wrong_headers_and_ends),
        cmocka_unit_test(test_bytes_before_the_header),
        cmocka_unit_test(test_a_last_tag_that_runs_past_the_end),
        cmocka_unit_test(test_a_root_without_its_last_show_frame),
        cmocka_unit_test(test_a_download_that_ends_in_zeros_is_truncated),
        cmocka_unit_test(test_bad_checksum),
        cmocka_unit_test(test_bad_tags),
        cmocka_unit_test(test_empty_shapes_and_unfinished_sprites),
        cmocka_unit_test(test_projectors),
        cmocka_unit_test(test_other_files_are_named),
        cmocka_unit_test(test_loaders_are_named),
        cmocka_unit_test(test_every_cut),
        cmocka_unit_test(test_every_cut_of_the_demo),
        cmocka_unit_test(test_every_byte_changed),
        cmocka_unit_test(test_every_allocation_fails),
        cmocka_unit_test(test_code_pages),
        cmocka_unit_test(test_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
