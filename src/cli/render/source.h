/* What `reel render` draws: a movie, a scene or an animator, as pictures over time. */
#ifndef REEL_CLI_RENDER_SOURCE_H
#define REEL_CLI_RENDER_SOURCE_H

#include "cli/options.h"
#include "reel/draw.h"

typedef struct cli_source {
    reel_rect bounds;  /* The default view, in the world. */
    double length;     /* Milliseconds. */
    double frame_rate; /* The default for --fps, and what --frame counts in. */
    /* Appends the picture at `ms`, which never falls from one call to the next. What the list borrows stays valid until
     * the next call. */
    bool (*draw)(void *state, double ms, reel_draw_list *list, reel_error *err);
    /* Widens `bounds` to hold the pictures at `count` times, `step` apart. NULL if none can reach outside them. */
    bool (*measure)(void *state, double start, double step, uint32_t count, reel_rect *bounds, reel_error *err);
    /* Whether the last call drew what the one before did, so that it need not be painted. May be NULL. */
    bool (*repeats)(const void *state);
    void (*close)(void *state);
    void *state;
} cli_source;

/* What the command has already read from its options. */
typedef struct cli_source_desc {
    const char *path;
    double scale; /* Output pixels to one of the world: rasterise SWFs for it. */
    reel_jobs jobs;
} cli_source_desc;

/* Each reads its own options from `args`, prints its own errors, and returns the exit status. */
int cli_open_movie_source(cli_args *args, const cli_source_desc *desc, cli_source *source);
int cli_open_scene_source(cli_args *args, const cli_source_desc *desc, cli_source *source);
int cli_open_animator_source(cli_args *args, const cli_source_desc *desc, cli_source *source);

#endif
