/* `reel render`'s default: draws with the CPU renderer. */
#include "cli/render/painter.h"

#include "reel/cpu.h"

static bool draw(void *state, const reel_draw_list *list, const reel_pixels *target, reel_error *err) {
    return reel_cpu_draw(state, list, target, err);
}

static void close_painter(void *state) {
    reel_cpu_destroy(state);
}

bool cli_open_cpu_painter(const reel_jobs *jobs, cli_painter *painter, reel_error *err) {
    *painter = (cli_painter){draw, close_painter, reel_cpu_create(&(reel_cpu_desc){.jobs = *jobs}, err)};
    return painter->state != NULL;
}
