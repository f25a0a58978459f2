/* Decodes and encodes UTF-8, reads text files, and escapes text for a terminal. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

size_t reel_utf8_decode(const char *text, size_t size, uint32_t *character) {
    const uint8_t *bytes = (const uint8_t *)text;
    uint8_t lead = bytes[0];
    *character = lead < 0x80 ? lead : REEL_NONE;
    if (lead < 0xc2 || lead > 0xf4) return 1;
    size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    /* The second byte's range rules out overlong forms, surrogates and values past U+10FFFF. */
    uint8_t least = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t most = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    uint32_t value = lead & (0xffu >> (length + 1));
    for (size_t i = 1; i < length; i++, least = 0x80, most = 0xbf) {
        if (i == size || bytes[i] < least || bytes[i] > most) return i;
        value = value << 6 | (bytes[i] & 0x3fu);
    }
    *character = value;
    return length;
}

size_t reel_utf8_encode(uint32_t character, char *out) {
    if (character > 0x10ffff || (character >= 0xd800 && character < 0xe000)) character = REEL_REPLACEMENT_CHARACTER;
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, character >>= 6) out[i] = (char)(0x80 | (character & 0x3f));
    out[0] = (char)(leads[length] | character);
    return length;
}

bool reel_utf8_is_valid(const char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        uint64_t word;
        if (size - at >= sizeof word) {
            memcpy(&word, text + at, sizeof word);
            if (!(word & 0x8080808080808080u)) {
                at += sizeof word;
                continue;
            }
        }
        uint32_t character;
        at += reel_utf8_decode(text + at, size - at, &character);
        if (character == REEL_NONE) return false;
    }
    return true;
}

typedef enum text_encoding { TEXT_UTF8, TEXT_UTF16_LITTLE, TEXT_UTF16_BIG } text_encoding;

/* Without a byte order mark, UTF-16 gives itself away by the zero halves of its ASCII characters. */
static text_encoding text_guess_encoding(const uint8_t *bytes, size_t size) {
    if (size < 2) return TEXT_UTF8;
    if (bytes[0] == 0xff && bytes[1] == 0xfe) return TEXT_UTF16_LITTLE;
    if (bytes[0] == 0xfe && bytes[1] == 0xff) return TEXT_UTF16_BIG;
    if (size % 2 != 0) return TEXT_UTF8;
    size_t units = size / 2 < 512 ? size / 2 : 512, low = 0, high = 0;
    for (size_t i = 0; i < units; i++) {
        low += bytes[2 * i] != 0 && bytes[2 * i + 1] == 0;
        high += bytes[2 * i] == 0 && bytes[2 * i + 1] != 0;
    }
    if (low > units / 4 && low > 4 * high) return TEXT_UTF16_LITTLE;
    return high > units / 4 && high > 4 * low ? TEXT_UTF16_BIG : TEXT_UTF8;
}

static size_t text_utf16_decode(const uint8_t *bytes, size_t size, bool big, uint32_t *character) {
    *character = REEL_NONE;
    if (size < 2) return size;
    *character = (uint32_t)bytes[!big] << 8 | bytes[big];
    if (*character < 0xd800 || *character >= 0xdc00 || size < 4) return 2;
    uint32_t second = (uint32_t)bytes[2 + !big] << 8 | bytes[2 + big];
    if (second < 0xdc00 || second >= 0xe000) return 2;
    *character = 0x10000 + ((*character - 0xd800) << 10) + (second - 0xdc00);
    return 4;
}

char *reel_text_decode(const reel_allocator *allocator, reel_bytes file, size_t *size) {
    const uint8_t *bytes = file.data;
    size_t left = file.size;
    text_encoding encoding = text_guess_encoding(bytes, left);
    if (encoding == TEXT_UTF8 && left >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) bytes += 3, left -= 3;
    bool as_it_is = encoding == TEXT_UTF8 && reel_utf8_is_valid((const char *)bytes, left);
    char *text = reel_resize(allocator, NULL, left + 1, as_it_is ? 1 : 3);
    if (!text) return NULL;
    size_t used = as_it_is ? left : 0;
    if (used > 0) memcpy(text, bytes, used);
    for (size_t at = used; at < left;) {
        uint32_t character;
        bool first = at == 0;
        at += encoding == TEXT_UTF8 ? reel_utf8_decode((const char *)bytes + at, left - at, &character)
                                    : text_utf16_decode(bytes + at, left - at, encoding == TEXT_UTF16_BIG, &character);
        if (!first || character != 0xfeff) used += reel_utf8_encode(character, text + used);
    }
    text[used] = 0;
    *size = used;
    return text;
}

char *reel_text_read(const reel_allocator *allocator, reel_bytes contents, const char *file, size_t *size,
                     reel_error *err) {
    char *text = reel_text_decode(allocator, contents, size);
    if (!text) {
        reel_fail_memory(err, file);
        return NULL;
    }
    if (strlen(text) == *size) return text;
    uint32_t line = 1;
    for (const char *at = text; *at; at++) line += *at == '\n';
    reel_set_error(err, REEL_BAD_FORMAT,
                   "%s:%lu: it holds a NUL (U+0000), as UTF-32 or a binary file does; save it as UTF-8 text", file,
                   (unsigned long)line);
    if (err) err->line = line;
    reel_free(allocator, text);
    return NULL;
}

bool reel_is_control(uint32_t character) {
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

char *reel_text_printable(const char *text, char *out, size_t capacity) {
    size_t used = 0, cut = 0;
    for (size_t left = strlen(text); left > 0;) {
        uint32_t character;
        size_t length = reel_utf8_decode(text, left, &character), shown = length;
        char piece[16];
        if (character == REEL_NONE || (length == 1 && reel_is_control(character))) {
            length = 1;
            shown = (size_t)snprintf(piece, sizeof piece, "\\x%02x", (unsigned)(uint8_t)*text);
        } else if (reel_is_control(character)) {
            shown = (size_t)snprintf(piece, sizeof piece, "\\u%04x", (unsigned)character);
        } else {
            memcpy(piece, text, length);
        }
        if (used + shown >= capacity) {
            memcpy(out + cut, "...", 4);
            return out;
        }
        memcpy(out + used, piece, shown);
        used += shown;
        if (used + 4 <= capacity) cut = used;
        text += length;
        left -= length;
    }
    out[used] = 0;
    return out;
}
