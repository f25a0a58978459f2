/* Times the cases of a benchmark against each other, and prints the results. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void bench_compare(bench_work *work, size_t count, double budget) {
    for (size_t i = 0; i < count; i++) {
        work[i].run(work[i].context);
        work[i].seconds = INFINITY;
    }
    double end = now() + budget;
    for (int round = 0; round < 3 || now() < end; round++) {
        for (size_t i = 0; i < count; i++) {
            double start = now();
            work[i].run(work[i].context);
            work[i].seconds = fmin(work[i].seconds, now() - start);
        }
    }
}

void bench_row(const char *work, const char *input, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("| %-40s | %-14s | ", work, input);
    vprintf(format, arguments);
    printf(" |\n");
    fflush(stdout);
    va_end(arguments);
}

void bench_fail(const reel_error *err) {
    fprintf(stderr, "bench: %s\n", err ? err->message : "failed");
    exit(1);
}
