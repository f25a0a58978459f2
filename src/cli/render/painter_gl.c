/* `reel render --renderer gl`: draws with OpenGL, without a window. */
#include "cli/render/painter.h"

#include "render/gl/headless/headless.h"

static bool draw(void *state, const reel_draw_list *list, const reel_pixels *target, reel_error *err) {
    return reel_headless_draw(state, list, target, err);
}

static void close_painter(void *state) {
    reel_headless_close(state);
}

bool cli_open_gl_painter(cli_painter *painter, reel_error *err) {
    *painter = (cli_painter){draw, close_painter, reel_headless_open(NULL, err)};
    return painter->state != NULL;
}
