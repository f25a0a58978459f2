/* cmocka, and checks whose failure names the row of the table that it came from. */
#ifndef REEL_TEST_CHECK_H
#define REEL_TEST_CHECK_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/memory.h"
#include "support/support.h"

/* cmocka leaves by longjmp; the abort tells the static analyser that nothing follows. */
#define FAIL(...) (print_error(__VA_ARGS__), print_error("\n"), fail(), abort())

#define CHECK(row, condition) ((condition) ? (void)0 : FAIL("%s: not true: %s", row, #condition))
/* For a call that returns false or NULL and fills `err`. */
#define CHECK_OK(call, err) ((call) ? (void)0 : FAIL("%s failed: %s", #call, (err).message))
#define CHECK_INT(row, got, want) check_int(row, #got, (long long)(got), (long long)(want), __FILE__, __LINE__)
#define CHECK_NEAR(row, got, want, tolerance) check_near(row, #got, got, want, tolerance, __FILE__, __LINE__)
#define CHECK_STR(row, got, want) check_text(row, #got, got, want, true, __FILE__, __LINE__)
#define CHECK_CONTAINS(row, got, part) check_text(row, #got, got, part, false, __FILE__, __LINE__)

static inline void check_int(const char *row, const char *what, long long got, long long want, const char *file,
                             int line) {
    if (got != want) FAIL("%s:%d: %s: %s is %lld, not %lld", file, line, row, what, got, want);
}

static inline void check_near(const char *row, const char *what, double got, double want, double tolerance,
                              const char *file, int line) {
    if (!(fabs(got - want) <= tolerance)) FAIL("%s:%d: %s: %s is %.9g, not %.9g", file, line, row, what, got, want);
}

static inline void check_text(const char *row, const char *what, const char *got, const char *want, bool whole,
                              const char *file, int line) {
    if (got && (whole ? strcmp(got, want) == 0 : strstr(got, want) != NULL)) return;
    FAIL("%s:%d: %s: %s is \"%s\", which %s \"%s\"", file, line, row, what, got ? got : "(null)",
         whole ? "is not" : "lacks", want);
}

#endif
