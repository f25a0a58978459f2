/* Static text and edit fields, in a font of blocks. */
#include <fontconfig/fontconfig.h>

#include "raster/shot.h"

/* At 20 pixels, each letter takes 20: `A` fills the left 10 by 10 above the baseline, and `*` the left 5 by 5. */
static uint16_t add_font(test_swf *swf, int version) {
    static const test_glyph glyphs[] = {
        {' ', 1, NULL}, {'&', 1, "R 0 -0.5 0.5 0.5"}, {'*', 1, "R 0 -0.25 0.25 0.25"}, {'A', 1, "R 0 -0.5 0.5 0.5"}};
    return test_swf_font(swf, (test_font){version, "Blocks", glyphs, .glyph_count = REEL_COUNT(glyphs)});
}

static void test_static_text(void **state) {
    (void)state;
    for (int version = 1; version <= 3; version++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t font = add_font(swf, version);
        test_run runs[] = {{font, "A A", 20, RED, 10, 30}, {font, "A", 40, 0x0000ff80, 10, 70}};
        shot s = shoot("text", showing(swf, (test_place){.id = test_swf_text(swf, runs, 2)}));
        check_spots("text", &s,
                    SPOTS({10, 20, RED}, {19, 29, RED}, {35, 25, CLEAR}, {50, 20, RED}, {29, 50, 0x0000ff80}), 1);
        CHECK_NEAR("text", ink_of(&s), 400, 2);
    }
}

static void test_text_as_a_mask(void **state) {
    (void)state;
    test_swf *swf = test_swf_create(NULL);
    uint16_t text = test_swf_text(swf, &(test_run){add_font(swf, 3), "AA", 20, 0x00000010, 10, 30}, 1);
    test_swf_place(swf, (test_place){.depth = 1, .id = text, .clip_depth = 2});
    shot s = shoot("mask", showing(swf, (test_place){.depth = 2, .id = test_swf_rect(swf, 0, 0, 100, 100, GREEN)}));
    check_spots("mask", &s, SPOTS({15, 25, GREEN}, {25, 25, CLEAR}, {35, 25, GREEN}), 0);
}

static void test_edit_fields(void **state) {
    (void)state;
    /* Text lies from x = 2 to 82, on baselines at y = 18 and 38. */
    static const struct {
        const char *name;
        test_edit_text field;
        double ink;
        spot spots[4];
    } cases[] = {
        {"left", {.text = "A"}, 100, {{2, 8, RED}, {11, 17, RED}}},
        {"right", {.text = "A", .align = SWF_ALIGN_RIGHT}, 100, {{62, 8, RED}, {71, 17, RED}}},
        {"centred", {.text = "A", .align = SWF_ALIGN_CENTER}, 100, {{32, 8, RED}, {41, 17, RED}}},
        {"margin and indent", {.text = "A", .left_margin = 5, .indent = 3}, 100, {{10, 8, RED}, {19, 17, RED}}},
        {"two lines", {.text = "A\rA", .multiline = true, .leading = 4}, 200, {{2, 32, RED}, {11, 41, RED}}},
        {"wrapped at a space", {.text = "AA AA", .word_wrap = true}, 400, {{62, 8, CLEAR}, {22, 28, RED}}},
        {"a long word is broken", {.text = "AAAAA", .word_wrap = true}, 500, {{62, 8, RED}, {2, 28, RED}}},
        {"justified",
         {.text = "A A AAA", .word_wrap = true, .align = SWF_ALIGN_JUSTIFY},
         500,
         {{62, 8, RED}, {42, 8, CLEAR}}},
        {"clipped to its bounds", {.text = "AAAAAA"}, 420, {{83, 8, RED}, {84, 8, CLEAR}}},
        {"a password", {.text = "AB", .password = true}, 50, {{2, 13, RED}, {22, 13, RED}}},
        {"a border", {.text = "A", .border = true}, 84 * 60, {{5, 12, RED}, {50, 30, WHITE}, {0, 30, BLACK}}},
        {"sized to its text", {.text = "AA", .border = true, .auto_size = true}, 44 * 24, {{43, 12, BLACK}}},
        {"or just in height, if it wraps",
         {.text = "AA AA AA AA", .word_wrap = true, .border = true, .auto_size = true},
         84 * 84,
         {{2, 68, RED}, {40, 83, BLACK}}},
        {"markup is text unless it is HTML", {.text = "&&"}, 200, {{22, 8, RED}}},
        {"HTML colour and entity",
         {.text = "A<font color='#0000ff'>&amp;</font>&#65;", .html = true},
         300,
         {{2, 8, RED}, {22, 8, BLUE}, {42, 8, RED}}},
        {"HTML size", {.text = "<font size=\"40\">A</font>", .html = true}, 400, {{2, 14, RED}, {21, 33, RED}}},
        {"HTML paragraphs",
         {.text = "<p align='right'>A</p><p>A<br>", .html = true, .multiline = true},
         200,
         {{62, 8, RED}, {2, 28, RED}}},
        {"HTML underline", {.text = "<u>A</u>", .html = true}, 125, {{18, 20, RED}}},
        {"HTML cut short", {.text = "A<font color='", .html = true}, 100, {{2, 8, RED}}},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        test_edit_text field = cases[i].field;
        field.bounds = (reel_rect){0, 0, 84, 60};
        field.font = add_font(swf, 3);
        field.size = 20;
        field.color = RED;
        shot s = shoot(cases[i].name, showing(swf, (test_place){.id = test_swf_edit_text(swf, field)}));
        CHECK_NEAR(cases[i].name, ink_of(&s), cases[i].ink, 2);
        check_spots(cases[i].name, &s, cases[i].spots, 1);
    }
}

/* A field that asks for its embedded font gets no other. "Z" is not embedded, and no font has U+10FFFD. */
static void test_device_fonts_and_missing_glyphs(void **state) {
    (void)state;
    static const struct {
        const char *name, *text;
        bool embedded, device_font;
        double least_ink, most_ink;
        const char *warning;
    } cases[] = {
        {"a device font", "Hello", false, true, 150, 400, "text in a device font is drawn in this machine's "},
        {"embedded, and enough", "A", true, true, 99, 101, ""},
        {"embedded, but not enough", "AZ", true, true, 60, 200, "drawn in this machine's "},
        {"only the embedded one", "AZ", true, false, 99, 101, "as their font lacks them (1 field, first id 2)"},
        {"in no font", "\xf4\x8f\xbf\xbd", false, true, 0, 0, "as their font lacks them (1 field, first id 2)"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        test_swf *swf = test_swf_create(NULL);
        uint16_t font = cases[i].embedded ? add_font(swf, 3) : test_swf_font(swf, (test_font){.name = "_sans"});
        test_edit_text field = {{0, 0, 84, 60}, font, cases[i].text, 20, RED, .device_font = cases[i].device_font};
        converted c = convert(showing(swf, (test_place){.id = test_swf_edit_text(swf, field)}), (reel_convert_desc){0});
        CHECK_CONTAINS(cases[i].name, c.warnings.text, cases[i].warning);
        CHECK_INT(cases[i].name, c.warnings.count, cases[i].warning[0] != 0);
        CHECK_INT(cases[i].name, reel_conversion_fonts(c.conversion) != NULL,
                  strstr(cases[i].warning, "machine") != NULL);
        shot s = shoot_frame(&c, 0);
        CHECK(cases[i].name, ink_of(&s) >= cases[i].least_ink && ink_of(&s) <= cases[i].most_ink);
        converted_free(&c);
    }
}

static void test_a_given_font_stands_in_for_device_fonts(void **state) {
    (void)state;
    FcPattern *wanted = FcNameParse((const FcChar8 *)"DejaVu Sans Mono");
    FcResult result;
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcPattern *face = FcFontMatch(config, wanted, &result);
    FcChar8 *file = NULL, *family = NULL;
    FcPatternGetString(face, FC_FILE, 0, &file);
    FcPatternGetString(face, FC_FAMILY, 0, &family);

    test_swf *swf = test_swf_create(NULL);
    uint16_t font = test_swf_font(swf, (test_font){.name = "_sans"});
    test_edit_text field = {{0, 0, 84, 60}, font, "Hello", 20, RED, .device_font = true};
    showing(swf, (test_place){.id = test_swf_edit_text(swf, field)});
    converted c = convert(swf, (reel_convert_desc){.font = (const char *)file});
    CHECK_INT("no warning", c.warnings.count, 0);
    CHECK_CONTAINS("the face", reel_conversion_fonts(c.conversion), (const char *)family);
    shot s = shoot_frame(&c, 0);
    CHECK("ink", ink_of(&s) > 100);
    converted_free(&c);
    FcPatternDestroy(face);
    FcPatternDestroy(wanted);
    FcConfigDestroy(config);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_static_text),
        cmocka_unit_test(test_text_as_a_mask),
        cmocka_unit_test(test_edit_fields),
        cmocka_unit_test(test_device_fonts_and_missing_glyphs),
        cmocka_unit_test(test_a_given_font_stands_in_for_device_fonts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
