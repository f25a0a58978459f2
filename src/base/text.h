/* UTF-8, and numbers that ignore the process's locale. */
#ifndef REEL_BASE_TEXT_H
#define REEL_BASE_TEXT_H

#include "reel/base.h"

enum { REEL_REPLACEMENT_CHARACTER = 0xfffd, REEL_NUMBER_SIZE = 32 };

/* Reads one character of `size` > 0 bytes and returns its length. An invalid sequence gives REEL_NONE. */
size_t reel_utf8_decode(const char *text, size_t size, uint32_t *character);
/* Writes one to four bytes and returns how many. */
size_t reel_utf8_encode(uint32_t character, char *out);
bool reel_utf8_is_valid(const char *text, size_t size);

/* A text file as people save it (UTF-8 or UTF-16, with or without a byte order mark) as valid UTF-8 with a NUL after
 * its `size` bytes. What is invalid becomes U+FFFD. The caller frees it; NULL if memory ran out. */
char *reel_text_decode(const reel_allocator *allocator, reel_bytes file, size_t *size);
/* reel_text_decode() for a file that is to be parsed: one that holds a NUL is refused, with REEL_BAD_FORMAT. */
char *reel_text_read(const reel_allocator *allocator, reel_bytes contents, const char *file, size_t *size,
                     reel_error *err);

/* For ASCII letters only, whatever the locale. */
static inline int reel_lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Whether a character would steer a terminal, end a line or reorder text, instead of showing. */
bool reel_is_control(uint32_t character);
/* Copies `text` with control characters and invalid bytes escaped, for a terminal. What does not fit is cut with "...";
 * `capacity` is at least 4. Returns `out`. */
char *reel_text_printable(const char *text, char *out, size_t capacity);

/* Reads an optional sign, `12`, `12.`, `12.5` or `.5`, and an optional exponent, correctly rounded; too large a number
 * is infinite. Returns the bytes used, or 0 if there is no number. */
size_t reel_parse_number(const char *text, size_t size, double *value);
/* The shortest JSON that reads back as the same value: "null" if it is not finite. Returns the length. */
size_t reel_format_double(double value, char out[REEL_NUMBER_SIZE]);
size_t reel_format_float(float value, char out[REEL_NUMBER_SIZE]);

#endif
