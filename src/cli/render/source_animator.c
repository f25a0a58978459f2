/* An animator that follows an actions file, for `reel render`. */
#include <math.h>
#include <stdlib.h>

#include "cli/animator_input.h"
#include "cli/input.h"
#include "cli/render/source.h"
#include "cli/report.h"
#include "movie/strays.h"

/* The default view is found by looking at this many moments at most. */
enum { MOST_BOUNDS_SAMPLES = 2000 };
/* A frame's time and the sum of the updates before it may differ by rounding. */
#define TIME_SLACK 1e-6

typedef struct animator_source {
    reel_movie *movie;
    reel_controller *controller;
    reel_overrides *overrides;
    reel_actions actions;
    reel_animator_desc desc;
    reel_animator *animator;
    reel_warnings warnings;
    double now;      /* What the animator has been advanced to. */
    double deadline; /* When the update that was read last ends. */
    bool ended;      /* There are no more actions, and the animator plays on by itself. */
} animator_source;

static bool restart(animator_source *source, reel_error *err) {
    reel_animator_destroy(source->animator);
    source->animator = reel_animator_create(&source->desc, err);
    source->actions.position = source->actions.line = 0;
    source->now = source->deadline = 0;
    source->ended = false;
    return source->animator && reel_animator_set_overrides(source->animator, source->overrides, err);
}

static bool update_until(animator_source *source, double ms, reel_error *err) {
    double step = fmax(ms - source->now, 0);
    source->now += step;
    if (!reel_animator_update(source->animator, step, err)) return false;
    reel_animator_event_list events = reel_animator_events(source->animator);
    if (events.count && events.items[events.count - 1].type == REEL_ANIMATOR_OVERFLOW) {
        reel_warn(&source->warnings, REEL_OVER_LIMIT,
                  "%s:%lu: an update queued max_events entries, and dropped the rest of its time", source->actions.file,
                  (unsigned long)source->actions.line);
    }
    return true;
}

/* Makes the calls up to the next update, and notes when that ends. */
static bool read_next_update(animator_source *source, reel_error *err) {
    for (;;) {
        double dt = 0;
        switch (reel_actions_next(&source->actions, source->animator, &dt, err)) {
        case REEL_ACTIONS_FATAL: return false;
        case REEL_ACTIONS_END: source->ended = true; return true;
        case REEL_ACTIONS_UPDATE: source->deadline += dt; return true;
        case REEL_ACTIONS_CALLED: break;
        case REEL_ACTIONS_REFUSED:
        case REEL_ACTIONS_REFUSED_UPDATE: reel_warn(&source->warnings, err->status, "%s", err->message); break;
        }
    }
}

/* Calls that are made at `ms` itself show in its picture. */
static bool play_until(animator_source *source, double ms, reel_error *err) {
    if (source->actions.line == 0 && !read_next_update(source, err)) return false;
    while (!source->ended && source->deadline <= ms + TIME_SLACK) {
        if (!update_until(source, source->deadline, err) || !read_next_update(source, err)) return false;
    }
    return !isfinite(ms) || update_until(source, ms, err);
}

static bool draw(void *state, double ms, reel_draw_list *list, reel_error *err) {
    animator_source *source = state;
    return play_until(source, ms, err) && (reel_animator_draw(source->animator, list) || reel_fail_memory(err, NULL));
}

/* The length of the longest track, played once. It is the duration if the actions have no update. */
static double longest_pass(animator_source *source) {
    double longest = 0;
    for (uint32_t layer = 0; layer < reel_controller_layer_count(source->controller); layer++) {
        reel_layer_info info = reel_animator_layer(source->animator, layer);
        for (uint32_t i = 0; i < info.track_count; i++) {
            reel_track_info track = reel_animator_track(source->animator, layer, i);
            const reel_handle *handle = reel_animator_handle(source->animator, info.name, track.state, NULL);
            double rate = fabs(reel_handle_speed(handle) * reel_animator_speed(source->animator));
            if (rate > 0) longest = fmax(longest, track.length / rate);
        }
    }
    return longest;
}

/* Runs all the actions, which reports their faults before anything is written. */
static bool measure_length(animator_source *source, double *length, reel_error *err) {
    source->warnings = cli_warnings();
    bool ok = restart(source, err) && play_until(source, INFINITY, err) && update_until(source, source->now, err);
    source->warnings = source->actions.warnings = (reel_warnings){0};
    if (ok) *length = source->deadline > 0 ? source->deadline : longest_pass(source);
    return ok;
}

static bool measure(void *state, double start, double step, uint32_t count, reel_rect *bounds, reel_error *err) {
    animator_source *source = state;
    reel_strays strays = {.scale = 1, .ordinary = *bounds};
    for (uint32_t i = 0; i < count; i++) {
        if (!play_until(source, start + i * step, err)) return false;
        reel_rect frame = reel_animator_bounds(source->animator);
        reel_strays_add_frame(&strays, frame);
        *bounds = reel_rect_union(*bounds, frame);
    }
    *bounds = reel_without_strays(&strays, *bounds);
    return restart(source, err);
}

/* Over all of the actions, so that stills of one file share a view. Fades move between frames, so it looks at half
 * frames too. */
static bool measure_actions(animator_source *source, double length, reel_rect *bounds, reel_error *err) {
    double step = fmax(500 / reel_movie_frame_rate(source->movie), length / MOST_BOUNDS_SAMPLES);
    return restart(source, err) && measure(source, 0, step, (uint32_t)fmax(ceil(length / step), 1), bounds, err);
}

static void close_source(void *state) {
    animator_source *source = state;
    if (!source) return;
    reel_animator_destroy(source->animator);
    reel_actions_close(&source->actions);
    reel_overrides_destroy(source->overrides);
    reel_controller_destroy(source->controller);
    reel_movie_destroy(source->movie);
    free(source);
}

int cli_open_animator_source(cli_args *args, const cli_source_desc *desc, cli_source *source) {
    reel_convert_desc convert = cli_read_swf_options(args);
    convert.scale = desc->scale;
    convert.jobs = desc->jobs;
    reel_root root = (reel_root)cli_choice(args, "root", convert.whole_movie ? REEL_ROOT_KEEP : REEL_ROOT_AUTO);
    double duration = cli_number(args, "duration", 0, 1e12, 0), at = cli_number(args, "at", 0, 1e12, 0);
    if (cli_has(args, "animation"))
        cli_misuse(args, "the controller and the actions choose the animations, not --animation");
    if (args->misused) return CLI_BAD_USAGE;

    reel_error err;
    animator_source *state = calloc(1, sizeof *state);
    bool ok = (state || reel_fail_memory(&err, desc->path)) &&
              cli_open_actions(cli_text(args, "actions"), &state->actions, &err);
    if (ok) state->movie = cli_open_movie(desc->path, &convert, &err);
    if (ok && state->movie) state->controller = cli_open_controller(cli_text(args, "controller"), state->movie, &err);
    if (ok && state->controller) state->overrides = cli_read_overrides(args, state->movie, &err);
    ok = ok && state->overrides;
    if (ok) {
        state->desc = (reel_animator_desc){.controller = state->controller,
                                           .root = root,
                                           .smooth = cli_has(args, "smooth"),
                                           .no_scripts = convert.no_scripts};
        *source = (cli_source){.frame_rate = reel_movie_frame_rate(state->movie),
                               .draw = draw,
                               .measure = measure,
                               .close = close_source,
                               .state = state};
        ok = measure_length(state, &source->length, &err) &&
             measure_actions(state, fmin(fmax(source->length, fmax(duration, at + 1)), 1e12), &source->bounds, &err);
    }
    if (ok) return CLI_OK;
    close_source(state);
    return cli_error(&err);
}
