/* The renderer that `reel render` draws with. */
#ifndef REEL_CLI_RENDER_PAINTER_H
#define REEL_CLI_RENDER_PAINTER_H

#include "reel/draw.h"

typedef struct cli_painter {
    /* Draws over the premultiplied pixels of `target`. */
    bool (*draw)(void *state, const reel_draw_list *list, const reel_pixels *target, reel_error *err);
    void (*close)(void *state);
    void *state;
} cli_painter;

bool cli_open_cpu_painter(const reel_jobs *jobs, cli_painter *painter, reel_error *err);
bool cli_open_gl_painter(cli_painter *painter, reel_error *err);

#endif
