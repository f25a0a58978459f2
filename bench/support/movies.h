/* The movies that the benchmarks play. */
#ifndef REEL_BENCH_MOVIES_H
#define REEL_BENCH_MOVIES_H

#include "reel/convert.h"

/* Ends the program on failure. `desc` may be NULL. */
reel_movie *bench_convert_movie(const char *path, const reel_convert_desc *desc);

/* Calls `measure` for the demo character, and for those of the shared folder if it is there. */
void bench_each_character(void (*measure)(const char *path, const char *name));

#endif
