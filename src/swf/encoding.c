/* Text from before SWF 6 is in its author's code page, which the file does not name. This guesses it and converts. */
#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "swf/reader.h"

/* A guess scores points for each byte of a character, by how common the character is in everyday text. */
enum { INVALID = -12, RARE = 0, UNUSUAL = 1, FAIR = 2, COMMON = 4, SAMPLE_BYTES = 1 << 16, KOREAN_EVIDENCE = 7 };

/* Two-byte characters with a first byte from `first` to `last`, and a second of `least_trail` or more. */
typedef struct code_block {
    uint8_t first, last, least_trail;
    int8_t points;
} code_block;

typedef struct code_page {
    const char *name;
    /* Returns the points of the character at `at`, which is not ASCII, and sets its length. */
    int (*rate)(const struct code_page *page, const uint8_t *text, size_t at, size_t *length);
    code_block blocks[5]; /* The first that matches counts. */
} code_page;

static int rate_double_byte(const code_page *page, const uint8_t *text, size_t at, size_t *length) {
    uint8_t lead = text[at], trail = text[at + 1];
    for (const code_block *block = page->blocks; block < page->blocks + REEL_COUNT(page->blocks); block++) {
        if (lead < block->first || lead > block->last || trail < block->least_trail || trail == 0xff) continue;
        *length = 2;
        return 2 * block->points;
    }
    return INVALID;
}

static int rate_shift_jis(const code_page *page, const uint8_t *text, size_t at, size_t *length) {
    bool half_width_kana = text[at] >= 0xa1 && text[at] <= 0xdf;
    return half_width_kana ? UNUSUAL : rate_double_byte(page, text, at, length);
}

static bool is_ascii_letter(uint8_t byte) {
    return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z';
}

static bool is_beside_ascii_letter(const uint8_t *text, size_t at) {
    return (at > 0 && is_ascii_letter(text[at - 1])) || is_ascii_letter(text[at + 1]);
}

/* In Western text, accented letters stand next to ASCII ones. */
static int rate_western(const code_page *page, const uint8_t *text, size_t at, size_t *length) {
    (void)page, (void)length;
    return text[at] >= 0xc0 && is_beside_ascii_letter(text, at) ? COMMON : RARE;
}

/* Cyrillic letters do not stand next to ASCII ones, and most are lower case. */
static int rate_cyrillic(const code_page *page, const uint8_t *text, size_t at, size_t *length) {
    (void)page, (void)length;
    if (text[at] < 0xc0 || is_beside_ascii_letter(text, at)) return RARE;
    return text[at] >= 0xe0 ? COMMON : FAIR;
}

/* Between pages with equal scores, the earlier one wins. */
enum { GBK, SHIFT_JIS, BIG5, KOREAN, WESTERN, CYRILLIC };
static const code_page code_pages[] = {
    [GBK] =
        {"GBK",
         rate_double_byte,
         {{0xb0, 0xd7, 0xa1, COMMON}, {0xa1, 0xa3, 0xa1, FAIR}, {0xa4, 0xf7, 0xa1, UNUSUAL}, {0x81, 0xfe, 0x40, RARE}}},
    [SHIFT_JIS] =
        {"CP932",
         rate_shift_jis,
         {{0x81, 0x83, 0x40, COMMON}, {0x88, 0x98, 0x40, COMMON}, {0x84, 0x9f, 0x40, RARE}, {0xe0, 0xfc, 0x40, RARE}}},
    [BIG5] = {"BIG5",
              rate_double_byte,
              {{0xa4, 0xc6, 0x40, COMMON}, {0xa1, 0xa3, 0x40, FAIR}, {0xc9, 0xf9, 0x40, RARE}}},
    [KOREAN] = {"CP949",
                rate_double_byte,
                {{0xb0, 0xc8, 0xa1, COMMON}, {0xa1, 0xa4, 0xa1, FAIR}, {0x81, 0xfe, 0x41, RARE}}},
    [WESTERN] = {"CP1252", rate_western, {{0}}},
    [CYRILLIC] = {"CP1251", rate_cyrillic, {{0}}},
};

static long rate_code_page(const code_page *page, char *const *texts, uint32_t count) {
    long points = 0;
    size_t sampled = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint8_t *text = (const uint8_t *)texts[i];
        for (size_t at = 0, length; text[at] && sampled < SAMPLE_BYTES; at += length, sampled++) {
            length = 1;
            if (text[at] >= 0x80) points += page->rate(page, text, at, &length);
        }
    }
    return points;
}

/* Returns the likeliest code page, or NULL if the texts are UTF-8. `best` is the code page that wins a tie. */
static const char *guess_encoding(char *const *texts, uint32_t count, size_t best) {
    bool is_utf8 = count > 0; /* Later tools wrote UTF-8 whatever the SWF's version. */
    for (uint32_t i = 0; is_utf8 && i < count; i++) is_utf8 = reel_utf8_is_valid(texts[i], strlen(texts[i]));
    if (is_utf8) return NULL;

    long points[REEL_COUNT(code_pages)];
    for (size_t i = 0; i < REEL_COUNT(code_pages); i++) points[i] = rate_code_page(&code_pages[i], texts, count);
    for (size_t i = 0; i < REEL_COUNT(code_pages); i++) {
        if (points[i] > points[best]) best = i;
    }
    /* Hangul's codes all fall within those of common Chinese, so Korean scores as well in GBK. But Chinese text of any
     * length would also use codes outside that range. */
    if (best == GBK && points[KOREAN] >= points[GBK] && points[KOREAN] >= KOREAN_EVIDENCE * 2 * COMMON) best = KOREAN;
    return code_pages[best].name;
}

/* Converts `text` to UTF-8. An invalid byte becomes %XX, so that different names stay different. `out` must have room
 * for three bytes for each one. */
static void convert(GIConv converter, char *text, size_t size, char *out) {
    size_t room = size * SWF_UTF8_GROWTH;
    g_iconv(converter, NULL, NULL, NULL, NULL);
    while (g_iconv(converter, &text, &size, &out, &room) == (size_t)-1 && errno != E2BIG && size > 0 && room >= 3) {
        out += snprintf(out, 4, "%%%02X", (uint8_t)*text++);
        room -= 3;
        size--;
    }
    g_iconv(converter, NULL, NULL, &out, &room);
    *out = '\0';
}

static bool convert_string(swf_reader *reader, GIConv converter, char *text) {
    char *original = reel_copy_string(reader->allocator, text);
    if (!original) return swf_out_of_memory(reader);
    convert(converter, original, strlen(original), text);
    reel_free(reader->allocator, original);
    return true;
}

static uint32_t convert_code(GIConv converter, uint32_t code) {
    char bytes[2] = {(char)(code >> 8), (char)code}, text[2 * SWF_UTF8_GROWTH + 1];
    size_t size = code > 0xff ? 2 : 1;
    convert(converter, bytes + 2 - size, size, text);
    uint32_t character = REEL_NONE;
    if (text[0] && text[0] != '%') reel_utf8_decode(text, strlen(text), &character);
    return character == REEL_NONE ? code : character;
}

bool swf_knows_encoding(const char *encoding) {
    GIConv converter = g_iconv_open("UTF-8", encoding);
    return (intptr_t)converter != -1 && g_iconv_close(converter) == 0;
}

char *swf_decode_name(const char *name, const char *encoding) {
    size_t size = strlen(name);
    char *original = reel_copy_string(NULL, name);
    if (!original || reel_utf8_is_valid(name, size)) return original;
    GIConv converter = g_iconv_open("UTF-8", encoding ? encoding : guess_encoding(&original, 1, WESTERN));
    if ((intptr_t)converter == -1) converter = g_iconv_open("UTF-8", "ASCII");
    char *text = NULL;
    if ((intptr_t)converter != -1) {
        text = reel_allocate(NULL, size + 1, SWF_UTF8_GROWTH);
        if (text) convert(converter, original, size, text);
        g_iconv_close(converter);
    }
    reel_free(NULL, original);
    return text;
}

bool swf_decode_text(swf_reader *reader) {
    const char *encoding = reader->desc->encoding;
    if (!encoding && reader->legacy_strings.count == 0 && reader->legacy_codes.count == 0) return true;
    if (!encoding) {
        encoding = guess_encoding(reader->legacy_strings.items, reader->legacy_strings.count,
                                  reader->has_shift_jis_font ? SHIFT_JIS : WESTERN);
    }
    if (!encoding) return true;
    GIConv converter = g_iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        return swf_refuse(reader, REEL_BAD_VALUE,
                          "this system knows no encoding \"%s\"; give --encoding a name from iconv -l, such as GBK, "
                          "SHIFT_JIS, BIG5 or CP1252",
                          encoding);
    }
    for (uint32_t i = 0; i < reader->legacy_strings.count && !reader->failed; i++) {
        convert_string(reader, converter, reader->legacy_strings.items[i]);
    }
    for (uint32_t i = 0; i < reader->legacy_codes.count; i++) {
        *reader->legacy_codes.items[i] = convert_code(converter, *reader->legacy_codes.items[i]);
    }
    g_iconv_close(converter);
    if (!reader->failed && !reader->desc->encoding && reader->legacy_strings.count > 0) {
        reel_warn(
            &reader->desc->warnings, REEL_BAD_VALUE,
            "%s: its text is in an old code page, guessed to be %s; if \"%.60s\" is wrong, name it with --encoding",
            reader->file->file, encoding, reader->legacy_strings.items[0]);
    }
    return !reader->failed;
}
