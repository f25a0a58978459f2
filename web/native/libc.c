/* The bulkiest parts of the C library, which JavaScript already has. These definitions take the place of wasi-libc's,
 * and so keep their tables, and all of WASI, out of the module. */
#include <math.h>
#include <stdarg.h>
#include <stddef.h>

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
