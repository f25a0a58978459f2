/* A crowd that is built twice, against this version of the runtime and against the first release. */
#ifndef REEL_BENCH_RELEASE_CROWD_H
#define REEL_BENCH_RELEASE_CROWD_H

#include <stdbool.h>

typedef struct crowd_options {
    const char *name;
    bool animated; /* Its members are animators, and not players. */
    bool smooth, skinned;
    int fade;         /* -1 for none, or the reel_fade_mode of a new fade every 240 ms. */
    const char *tint; /* The path of a part to tint; "" for the movie's first named instance, if it has one. */
} crowd_options;

/* What each side's module exports as `crowd_module`. */
typedef struct crowd_calls {
    /* NULL if the movie has no name or no skin that the options ask for. */
    void *(*create)(const char *bundle, const crowd_options *options);
    /* Updates and draws 15 frames, and returns how many quads they had. */
    double (*run)(void *crowd);
    void (*destroy)(void *crowd);
    /* Loads the bundle without its pixels, ready to play at full speed, and frees it. */
    void (*load)(const char *bundle);
} crowd_calls;

#endif
