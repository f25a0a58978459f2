/* Timing and reporting for the benchmarks. */
#ifndef REEL_BENCH_H
#define REEL_BENCH_H

#include "base/error.h"

typedef struct bench_work {
    void (*run)(void *context);
    void *context;
    double seconds; /* Result: the fastest run. */
} bench_work;

/* Runs the pieces of work in turn, round after round for about `budget` seconds, so that a busy machine slows them
 * alike. One round warms up, and at least three count. */
void bench_compare(bench_work *work, size_t count, double budget);

/* Prints one row of the table: what was timed, on which input, and the result in words. */
void bench_row(const char *work, const char *input, const char *format, ...) REEL_PRINTF(3);

_Noreturn void bench_fail(const reel_error *err);

/* Ends the program with the error, which may be NULL, unless `ok`. */
static inline void bench_require(bool ok, const reel_error *err) {
    if (!ok) bench_fail(err);
}

#endif
