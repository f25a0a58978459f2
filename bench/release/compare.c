/* usage: compare RELEASE_MODULE MODULE BUNDLE...
 * Times the same crowds on two builds of crowd.c in turn, by this thread's CPU time, and prints how many times as fast
 * the second is. $REEL_BENCH_ONLY picks the rows whose names contain it. */
#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "crowd.h"
#include "reel/controller.h"

enum { ROUNDS = 7 };

static const crowd_options rows[] = {
    {"Plain", .fade = -1},
    {"smooth", .smooth = true, .fade = -1},
    {"With a skin", .skinned = true, .fade = -1},
    {"One part tinted, by name", .fade = -1, .tint = ""},
    {"One part tinted, by depth", .fade = -1, .tint = "/#1"},
    {"Animators that do not fade", true, .fade = -1},
    {"Pose fade", true, .fade = REEL_FADE_POSE},
    {"The default fade, auto", true, .fade = REEL_FADE_AUTO},
    {"Pose fade with smooth", true, true, .fade = REEL_FADE_POSE},
    {"Pose fade with smooth and a skin", true, true, true, .fade = REEL_FADE_POSE},
    {"Loading and precomputing", .fade = -1},
};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Prints one bundle's figure, and returns its ratio, or 0 if the row does not apply to it. */
static double measure(const crowd_calls *const sides[2], const crowd_options *row, const char *bundle) {
    bool loads = row == &rows[sizeof rows / sizeof *rows - 1];
    void *crowds[2] = {sides[0]->create(bundle, row), sides[1]->create(bundle, row)};
    double best[2] = {INFINITY, INFINITY}, quads = 0;
    for (int round = 0; crowds[0] && crowds[1] && round <= ROUNDS; round++) {
        for (int side = 0; side < 2; side++) {
            double start = now();
            if (loads) sides[side]->load(bundle);
            double drawn = loads ? 1 : sides[side]->run(crowds[side]), seconds = now() - start;
            if (round == 0 || seconds >= best[side]) continue;
            best[side] = seconds;
            if (side == 1) quads = drawn;
        }
    }
    for (int side = 0; side < 2; side++) {
        if (crowds[side]) sides[side]->destroy(crowds[side]);
    }
    if (quads == 0) return 0;
    const char *name = strrchr(bundle, '/');
    printf("%s %.2fx (%.1f %s), ", name ? name + 1 : bundle, best[0] / best[1], best[1] / quads * (loads ? 1e3 : 1e9),
           loads ? "ms" : "ns a quad");
    return best[0] / best[1];
}

int main(int argc, char **argv) {
    const crowd_calls *sides[2];
    for (int side = 0; side < 2; side++) {
        void *module = argc > 3 ? dlopen(argv[1 + side], RTLD_NOW | RTLD_LOCAL) : NULL;
        if (module && (sides[side] = dlsym(module, "crowd_module"))) continue;
        fprintf(stderr, "bench: %s\n", argc > 3 ? dlerror() : "usage: compare RELEASE_MODULE MODULE BUNDLE...");
        return 1;
    }
    const char *only = getenv("REEL_BENCH_ONLY");
    for (const crowd_options *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
        if (only && !strstr(row->name, only)) continue;
        printf("| %-40s | %-14s | ", row->name, "against 0.1.0");
        double logarithms = 0, count = 0;
        for (int i = 3; i < argc; i++) {
            double ratio = measure(sides, row, argv[i]);
            logarithms += ratio > 0 ? log(ratio) : 0;
            count += ratio > 0;
        }
        printf("geometric mean %.2fx |\n", count > 0 ? exp(logarithms / count) : 0);
        fflush(stdout);
    }
    return 0;
}
