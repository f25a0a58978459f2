/* Replaces the largest functions of wasi-libc with calls to JavaScript or with short versions. This keeps their tables,
 * and every WASI import, out of the module. */
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include "imports.h"

IMPORT("math", "sin") double js_sin(double x);
IMPORT("math", "cos") double js_cos(double x);
IMPORT("math", "pow") double js_pow(double x, double y);
IMPORT("text", "parse") double js_parse(const char *text);
IMPORT("text", "format") int js_format(char *out, size_t capacity, const char *format, va_list arguments);

float sinf(float x) {
    return (float)js_sin(x);
}

float cosf(float x) {
    return (float)js_cos(x);
}

double exp2(double x) {
    return js_pow(2, x);
}

/* The runtime finds the end of a number by itself, and passes NULL. */
double strtod(const char *restrict text, char **restrict end) {
    if (end) __builtin_trap();
    return js_parse(text);
}

int vsnprintf(char *restrict out, size_t capacity, const char *restrict format, va_list arguments) {
    return js_format(out, capacity, format, arguments);
}

char *strstr(const char *haystack, const char *needle) {
    size_t length = strlen(needle);
    for (; strncmp(haystack, needle, length) != 0; haystack++) {
        if (!*haystack) return NULL;
    }
    return (char *)haystack;
}

/* With bulk memory, each of these two compiles to one instruction. */
void *memcpy(void *restrict dest, const void *restrict src, size_t n) {
    return __builtin_memcpy(dest, src, n);
}

void *memset(void *s, int c, size_t n) {
    return __builtin_memset(s, c, n);
}

static void swap(char *a, char *b, size_t size) {
    while (size--) {
        char byte = a[size];
        a[size] = b[size];
        b[size] = byte;
    }
}

/* A heapsort. */
void qsort(void *array, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    char *items = array;
    for (size_t unheaped = count / 2; count > 1;) {
        if (unheaped > 0)
            unheaped--;
        else
            swap(items, items + --count * size, size);
        for (size_t parent = unheaped, child; (child = 2 * parent + 1) < count; parent = child) {
            if (child + 1 < count && compare(items + child * size, items + (child + 1) * size) < 0) child++;
            if (compare(items + parent * size, items + child * size) >= 0) break;
            swap(items + parent * size, items + child * size, size);
        }
    }
}
