/* Text, numbers, paths and files. */
#include "support/check.h"

#include <locale.h>
#include <stdio.h>

#include "base/file.h"
#include "base/text.h"

#define BYTES(literal) \
    { literal, sizeof(literal) - 1 }

static void test_decodes_text_as_people_save_it(void **state) {
    (void)state;
    static const struct {
        const char *name;
        reel_bytes file;
        const char *text;
    } cases[] = {
        {"empty", BYTES(""), ""},
        {"UTF-8 with a mark", BYTES("\xef\xbb\xbf[名]"), "[名]"},
        {"UTF-16LE with a mark", BYTES("\xff\xfe[\0\x0d\x54]\0"), "[名]"},
        {"UTF-16BE with a mark", BYTES("\xfe\xff\0[\x54\x0d\0]"), "[名]"},
        {"UTF-16LE without one", BYTES("[\0\x0d\x54]\0"), "[名]"},
        {"UTF-16BE without one", BYTES("\0[\x54\x0d\0]"), "[名]"},
        {"a surrogate pair", BYTES("\xff\xfe\x3d\xd8\x00\xde"), "\xf0\x9f\x98\x80"},
        {"half a pair, and half a unit", BYTES("\xff\xfe\x3d\xd8x\0y"), "\xef\xbf\xbdx\xef\xbf\xbd"},
        {"a cut sequence is one fault", BYTES("x\xe5\x90y"), "x\xef\xbf\xbdy"},
        {"an overlong form", BYTES("\xc0\xafz"), "\xef\xbf\xbd\xef\xbf\xbdz"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        size_t size;
        char *text = reel_text_decode(NULL, cases[i].file, &size);
        CHECK_STR(cases[i].name, text, cases[i].text);
        CHECK_INT(cases[i].name, size, strlen(cases[i].text));
        reel_free(NULL, text);
    }
}

static void test_printable(void **state) {
    (void)state;
    static const struct {
        const char *text, *shown;
    } cases[] = {
        {"名字", "名字"},        {"\x1b[2J", "\\x1b[2J"},        {"a\xff\n", "a\\xff\\x0a"},
        {"\xc2\x9b", "\\u009b"}, {"12345678901", "12345678901"}, {"123456789012", "12345678..."},
        {"名字名字", "名字..."},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        char out[12];
        CHECK_STR(cases[i].shown, reel_text_printable(cases[i].text, out, sizeof out), cases[i].shown);
    }
}

static void check_numbers(void) {
    static const struct {
        const char *text;
        size_t used;
        double value;
        const char *written;
    } cases[] = {
        {"12.", 3, 12, "12"},
        {"+.5e1x", 5, 5, "5"},
        {"-0.001,", 6, -0.001, "-0.001"},
        {"1e", 1, 1, "1"},
        {"0x10", 1, 0, "0"},
        {"0.30000000000000004", 19, 0.30000000000000004, "0.30000000000000004"},
        {"9007199254740993", 16, 9007199254740992.0, "9007199254740992"},
        {"1.5e300", 7, 1.5e300, "1.5e+300"},
        {"1e99999999999999999999", 22, INFINITY, "null"},
        {"-.", 0, 7, "7"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        double value = 7;
        char written[REEL_NUMBER_SIZE];
        CHECK_INT(cases[i].text, reel_parse_number(cases[i].text, strlen(cases[i].text), &value), cases[i].used);
        CHECK(cases[i].text, value == cases[i].value);
        reel_format_double(value, written);
        CHECK_STR(cases[i].text, written, cases[i].written);
    }
}

static void test_numbers(void **state) {
    (void)state;
    check_numbers();
    char written[REEL_NUMBER_SIZE];
    reel_format_float(5.4772186f, written);
    CHECK_STR("a float is as short as a float", written, "5.4772186");
}

static void test_numbers_ignore_the_locale(void **state) {
    (void)state;
    if (!test_use_decimal_comma()) skip();
    CHECK_STR("the locale is in force", localeconv()->decimal_point, ",");
    check_numbers();
    setlocale(LC_NUMERIC, "C");
}

static void test_numbers_round_trip(void **state) {
    (void)state;
    test_random random = {2};
    for (int round = 0; round < 20000; round++) {
        uint64_t bits = test_random_next(&random);
        double value, read = 0;
        memcpy(&value, &bits, sizeof value);
        if (round % 2 || !isfinite(value)) value = test_random_between(&random, -2000, 2000);
        char text[REEL_NUMBER_SIZE];
        reel_parse_number(text, reel_format_double(value, text), &read);
        CHECK(text, read == value && strtod(text, NULL) == value);
        if (fabs(value) > 1e38) continue;
        reel_parse_number(text, reel_format_float((float)value, text), &read);
        CHECK(text, (float)read == (float)value);
    }
}

static void test_paths_stay_inside(void **state) {
    (void)state;
    static const char *const inside[] = {"a.png", "images/1.png", "images\\1.png", "./a", "..a/b..", "图 1.png"};
    static const char *const outside[] = {"", "/etc/a", "\\a", "C:a", "..", "../a", "a/../../b", "a\\..\\b", ".. /a"};
    for (size_t i = 0; i < REEL_COUNT(inside); i++) CHECK(inside[i], reel_path_is_inside(inside[i]));
    for (size_t i = 0; i < REEL_COUNT(outside); i++) CHECK(outside[i], !reel_path_is_inside(outside[i]));
}

static void test_reads_files(void **state) {
    (void)state;
    static char contents[10000] = "start";
    test_write_file(test_scratch_path("data").text, (reel_bytes){contents, sizeof contents});
    static const struct {
        const char *name;
        size_t max_bytes;
        reel_status status;
        bool missing;
    } cases[] = {
        {"data", 0, REEL_OK, false},        {"data", 10000, REEL_OK, false}, {"data", 9999, REEL_OVER_LIMIT, false},
        {"none", 0, REEL_UNREADABLE, true}, {".", 0, REEL_UNREADABLE, true},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_file file;
        reel_error err = {0};
        bool ok = reel_file_read(&file, test_scratch_path(cases[i].name).text, NULL, NULL, cases[i].max_bytes, &err);
        CHECK_INT(cases[i].name, err.status, cases[i].status);
        CHECK_INT(cases[i].name, file.missing, cases[i].missing);
        CHECK(cases[i].name, !ok || (file.contents.size == sizeof contents &&
                                     memcmp(file.contents.data, contents, sizeof contents) == 0));
        reel_file_release(&file);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_decodes_text_as_people_save_it),
        cmocka_unit_test(test_printable),
        cmocka_unit_test(test_numbers),
        cmocka_unit_test(test_numbers_ignore_the_locale),
        cmocka_unit_test(test_numbers_round_trip),
        cmocka_unit_test(test_paths_stay_inside),
        cmocka_unit_test(test_reads_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
