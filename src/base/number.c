/* Numbers to and from text. libc does the rounding where it is hard, but never sees or supplies a decimal point, which
 * is the one thing that the locale changes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* The powers of ten that a double holds exactly. */
static const double number_powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                       1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* No tie between two doubles has more than 768 significant digits. */
enum { NUMBER_MAX_POWER = 22, NUMBER_MAX_DIGITS = 770, NUMBER_MAX_EXPONENT = 1000000000 };

static bool number_is_digit(const char *text, size_t size, size_t at) {
    return at < size && text[at] >= '0' && text[at] <= '9';
}

/* Advances `at` past an exponent, if one is there. */
static long long number_read_exponent(const char *text, size_t size, size_t *at) {
    size_t next = *at + 1;
    if (next >= size || (text[*at] != 'e' && text[*at] != 'E')) return 0;
    bool negative = text[next] == '-';
    next += negative || text[next] == '+';
    if (!number_is_digit(text, size, next)) return 0;
    long long exponent = 0;
    for (; number_is_digit(text, size, next); next++) {
        if (exponent < NUMBER_MAX_EXPONENT) exponent = exponent * 10 + (text[next] - '0');
    }
    *at = next;
    return negative ? -exponent : exponent;
}

/* The digits of `text`, without its point, times ten to the `exponent`. */
static double number_round(const char *text, size_t size, long long exponent) {
    char plain[NUMBER_MAX_DIGITS + 32];
    size_t count = 0;
    bool inexact = false;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '.' || (count == 0 && text[i] == '0')) continue;
        if (count < NUMBER_MAX_DIGITS) {
            plain[count++] = text[i];
        } else {
            inexact |= text[i] != '0';
            exponent++;
        }
    }
    if (count == 0) return 0;
    if (inexact) plain[count++] = '1', exponent--;
    snprintf(plain + count, sizeof plain - count, "e%lld", exponent);
    return strtod(plain, NULL);
}

size_t reel_parse_number(const char *text, size_t size, double *value) {
    size_t start = size > 0 && (text[0] == '-' || text[0] == '+'), at = start, digits = 0;
    long long decimals = 0;
    uint64_t whole = 0;
    for (bool point = false; at < size; at++) {
        if (text[at] == '.' && !point) {
            point = true;
            continue;
        }
        if (!number_is_digit(text, size, at)) break;
        if (++digits <= 15) whole = whole * 10 + (uint64_t)(text[at] - '0');
        decimals += point;
    }
    if (digits == 0) return 0;
    size_t end = at;
    long long exponent = number_read_exponent(text, size, &at) - decimals;
    double magnitude;
    if (digits > 15 || llabs(exponent) > NUMBER_MAX_POWER) {
        magnitude = number_round(text + start, end - start, exponent);
    } else {
        magnitude = exponent < 0 ? (double)whole / number_powers[-exponent] : (double)whole * number_powers[exponent];
    }
    *value = text[0] == '-' ? -magnitude : magnitude;
    return at;
}

/* Writes `whole` divided by ten to the `decimals`. */
static size_t number_write_fixed(bool negative, uint64_t whole, int decimals, char *out) {
    char reversed[REEL_NUMBER_SIZE];
    size_t count = 0, length = 0;
    for (int place = 0; whole > 0 || place <= decimals; place++, whole /= 10) {
        if (place == decimals && place > 0) reversed[count++] = '.';
        reversed[count++] = (char)('0' + whole % 10);
    }
    if (negative) out[length++] = '-';
    while (count > 0) out[length++] = reversed[--count];
    out[length] = 0;
    return length;
}

static size_t number_write_general(double value, int precision, char *out) {
    char local[2 * REEL_NUMBER_SIZE];
    snprintf(local, sizeof local, "%.*g", precision, value);
    size_t length = 0;
    for (const char *c = local; *c; c++) {
        if (strchr("0123456789e+-", *c)) {
            out[length++] = *c;
        } else if (length > 0 && out[length - 1] != '.') {
            out[length++] = '.';
        }
    }
    out[length] = 0;
    return length;
}

static bool number_reads_back(double read, double value, bool single) {
    /* A float near the largest may round up to a double that no float holds. */
    return single ? fabs(read) < 0x1.ffffffp127 && (float)read == (float)value : read == value;
}

static size_t number_format(double value, bool single, char *out) {
    if (!isfinite(value)) {
        memcpy(out, "null", 5);
        return 4;
    }
    double magnitude = fabs(value);
    for (int decimals = 0; decimals <= 14 && magnitude * number_powers[decimals] < 1e15; decimals++) {
        uint64_t whole = (uint64_t)(magnitude * number_powers[decimals] + 0.5);
        if (number_reads_back((double)whole / number_powers[decimals], magnitude, single)) {
            return number_write_fixed(value < 0, whole, decimals, out);
        }
    }
    for (int precision = single ? 6 : 15;; precision++) {
        double read = 0;
        size_t length = number_write_general(value, precision, out);
        reel_parse_number(out, length, &read);
        if (precision == 17 || number_reads_back(read, value, single)) return length;
    }
}

size_t reel_format_double(double value, char out[REEL_NUMBER_SIZE]) {
    return number_format(value, false, out);
}

size_t reel_format_float(float value, char out[REEL_NUMBER_SIZE]) {
    return number_format(value, true, out);
}
