/* `reel render`: steps a source through time, draws each moment, and hands the pictures to an output. */
#include <math.h>
#include <stdlib.h>

#include "base/file.h"
#include "cli/render/output.h"
#include "cli/render/painter.h"
#include "cli/render/source.h"
#include "cli/report.h"
#include "reel/threads.h"

/* Browsers show a frame of 10 ms or less for 100 ms. A GIF counts in steps of 10 ms, and the others in steps of 1. */
enum { GIF_MAX_FPS = 50, WEBP_AND_APNG_MAX_FPS = 90, MAX_FRAMES = 1000000 };

/* The options, as given. A negative number means that the option is absent. */
typedef struct request {
    double frame, at, fps, duration, scale;
    double view[4];
    bool has_view;
} request;

/* The times of the pictures to draw, and the view that they share. */
typedef struct frame_plan {
    double start, step;
    uint32_t count, width, height;
    reel_matrix camera;
} frame_plan;

static request read_request(cli_args *args) {
    request r = {.frame = cli_has(args, "frame") ? (double)cli_integer(args, "frame", 0, UINT32_MAX, 0) : -1,
                 .at = cli_number(args, "at", 0, 1e12, -1),
                 .fps = cli_number(args, "fps", 0.02, 1000, -1),
                 .duration = cli_number(args, "duration", 0, 1e12, -1),
                 .scale = cli_number(args, "scale", 0.001, 100, 1),
                 .has_view = cli_has(args, "view")};
    const char *view = cli_text(args, "view");
    if (view && !(cli_parse_numbers(view, r.view, 4) && r.view[2] > 0 && r.view[3] > 0 && fabs(r.view[0]) < 1e9 &&
                  fabs(r.view[1]) < 1e9)) {
        cli_misuse(args, "--view takes X,Y,W,H with a width and a height above 0, not \"%s\"", view);
    }
    if (r.frame >= 0 && r.at >= 0) cli_misuse(args, "give --frame or --at, not both");
    if (args->input_count != 1) cli_misuse(args, "give one SWF, bundle or scene to render");
    return r;
}

static uint32_t whole_pixels(double length) {
    return (uint32_t)fmin(fmax(round(length), 1), UINT32_MAX);
}

static void plan_view(const request *r, reel_rect bounds, frame_plan *s) {
    double left = r->view[0] * r->scale, top = r->view[1] * r->scale;
    double width = r->view[2] * r->scale, height = r->view[3] * r->scale;
    if (!r->has_view) {
        /* Outwards to whole pixels, so that the picture is sampled as it would be on the stage. */
        const double slack = 1e-3;
        left = floor(bounds.x * r->scale + slack);
        top = floor(bounds.y * r->scale + slack);
        width = ceil(((double)bounds.x + bounds.width) * r->scale - slack) - left;
        height = ceil(((double)bounds.y + bounds.height) * r->scale - slack) - top;
    }
    s->width = whole_pixels(width);
    s->height = whole_pixels(height);
    s->camera = reel_matrix_at((float)-left, (float)-top, (float)r->scale);
}

static bool plan_times(const request *r, const cli_source *source, const cli_output *output, frame_plan *s,
                       reel_error *err) {
    double fps = r->fps > 0 ? r->fps : source->frame_rate;
    double most = output->format == &reel_gif_format ? GIF_MAX_FPS : WEBP_AND_APNG_MAX_FPS;
    if (output->kind == CLI_ANIMATED && fps > most) {
        reel_warnings warnings = cli_warnings();
        reel_warn(&warnings, REEL_UNSUPPORTED,
                  "%s: in a browser it plays at most %g frames a second, so it has that, not %g", output->path, most,
                  fps);
        fps = most;
    }
    s->step = 1000 / fps;
    s->start = r->at >= 0 ? r->at : r->frame >= 0 ? r->frame * 1000 / fps : 0;
    double length = r->duration >= 0 ? r->duration : source->length;
    double count = output->kind == CLI_STILL ? 1 : fmax(ceil(length / s->step - 1e-6), 1);
    if (count > MAX_FRAMES) {
        return reel_fail(err, REEL_OVER_LIMIT, "%s: it would have %.0f frames, over the limit of %d; use --duration",
                         output->path, count, MAX_FRAMES);
    }
    s->count = (uint32_t)count;
    return true;
}

static bool draw_frames(const frame_plan *s, const cli_source *source, const cli_painter *painter, cli_output *output,
                        reel_error *err) {
    reel_pixels frame = {malloc((size_t)s->width * s->height * 4), s->width, s->height, (size_t)s->width * 4, true};
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    reel_view view = {.camera = &s->camera, .visible = {0, 0, (float)s->width, (float)s->height}};
    bool ok = (frame.data && list) || reel_fail_memory(err, output->path);
    for (uint32_t i = 0; ok && i < s->count; i++) {
        reel_draw_list_begin(list, &view);
        ok = source->draw(source->state, s->start + i * s->step, list, err);
        if (ok && source->repeats && source->repeats(source->state)) {
            ok = cli_output_repeat(output, &frame, s->step, err);
        } else if (ok) {
            reel_pixels_fill(&frame, output->background);
            ok = painter->draw(painter->state, list, &frame, err) && cli_output_add(output, &frame, s->step, err);
        }
    }
    reel_draw_list_destroy(list);
    free(frame.data);
    return ok;
}

static int render_source(const request *r, const cli_source *source, const cli_painter *painter, cli_output *output) {
    reel_error err;
    frame_plan s;
    reel_rect bounds = source->bounds;
    if (!plan_times(r, source, output, &s, &err) ||
        (!r->has_view && source->measure && !source->measure(source->state, s.start, s.step, s.count, &bounds, &err))) {
        return cli_error(&err);
    }
    plan_view(r, bounds, &s);
    if (!cli_output_begin(output, s.count, s.width, s.height, &err) ||
        !draw_frames(&s, source, painter, output, &err) || !cli_output_finish(output, &err)) {
        return cli_error(&err);
    }
    cli_print("wrote %s: %s%u frame%s of %ux%u", output->path, output->kind == CLI_SHEET ? "a sheet with " : "",
              s.count, s.count == 1 ? "" : "s", s.width, s.height);
    return CLI_OK;
}

static void warn_if_given(const cli_args *args, const char *option, const char *cause) {
    reel_warnings warnings = cli_warnings();
    if (cli_has(args, option)) reel_warn(&warnings, REEL_UNSUPPORTED, "--%s is ignored: %s", option, cause);
}

static int open_source(cli_args *args, const cli_source_desc *desc, cli_source *source) {
    if (reel_path_has_extension(desc->path, ".txt")) return cli_open_scene_source(args, desc, source);
    warn_if_given(args, "line-ms", "it is for a scene, not a movie");
    warn_if_given(args, "game", "it is for a scene, not a movie");
    warn_if_given(args, "animations", "it is for a scene; --animation chooses a movie's");
    if (cli_has(args, "controller") || cli_has(args, "actions")) return cli_open_animator_source(args, desc, source);
    return cli_open_movie_source(args, desc, source);
}

static bool open_painter(cli_args *args, const reel_jobs *jobs, cli_painter *painter, reel_error *err) {
    bool gl = cli_choice(args, "renderer", 0) == 1;
    return gl ? cli_open_gl_painter(painter, err) : cli_open_cpu_painter(jobs, painter, err);
}

static int render_input(cli_args *args, const request *r, cli_output *output) {
    reel_error err;
    cli_painter painter;
    if (!open_painter(args, &output->jobs, &painter, &err)) return args->misused ? CLI_BAD_USAGE : cli_error(&err);
    cli_source source;
    cli_source_desc desc = {.path = args->inputs[0], .scale = r->scale, .jobs = output->jobs};
    int status = args->misused ? CLI_BAD_USAGE : open_source(args, &desc, &source);
    if (status == CLI_OK) {
        status = render_source(r, &source, &painter, output);
        source.close(source.state);
    }
    painter.close(painter.state);
    return status;
}

static int run(cli_args *args) {
    request r = read_request(args);
    cli_output output = cli_output_choose(args, r.frame >= 0 || r.at >= 0);
    uint32_t jobs = (uint32_t)cli_integer(args, "jobs", 1, 1024, 0);
    if (args->misused) return CLI_BAD_USAGE;
    if (output.kind == CLI_STILL) warn_if_given(args, "duration", "--frame and --at draw one picture");
    reel_error err;
    reel_threads *threads = reel_threads_create(jobs, &err);
    if (!threads) return cli_error(&err);
    output.jobs = reel_threads_jobs(threads);
    int status = render_input(args, &r, &output);
    cli_output_free(&output);
    reel_threads_destroy(threads);
    return status;
}

static const cli_option options[] = {
    {"output", "OUT", "The file to write: .png, .gif, .webp or .apng. A %04d in it gives numbered files.", 'o'},
    {"frame", "N", "Draw one picture: the one after N frames, which may be past the end of a loop.", 0},
    {"at", "MS", "Draw one picture: the one at this time.", 0},
    {"sheet", NULL, "Draw every frame on one contact sheet, as a plain .png does.", 0},
    {"fps", "N", "Frames a second. Default: the source's own.", 0},
    {"duration", "MS", "How much to draw. Default: all of it, once.", 0},
    {"view", "X,Y,W,H", "The rectangle to show. Default: the animation's bounds, or a scene's stage.", 0},
    {"scale", "S", "Output pixels to one of the view. A SWF is rasterised at this scale.", 0},
    {"background", "COLOUR", "As '#rrggbb'. Default: transparent.", 0},
    {"jobs", "N", "Threads. Default: one for each core.", 'j'},
    {"renderer", "cpu|gl", "Draw on the CPU, or with OpenGL through EGL. Default: cpu.", 0},

    {"animation", "NAME", "The animation to play. Default: the first.", 'a'},
#include "cli/swf_options.def"
    {"root", "auto|drop|keep",
     "What becomes of the translation on the root timeline. Default: auto, or keep with --whole-movie.", 0},
    {"skin", "[SLOT=]NAME", "Choose a skin, for one slot or all that have it. May repeat.", 0},
    {"hide", "PATH", "Hide the instances of this name or path. May repeat.", 0},
    {"smooth", NULL, "Interpolate between frames; use it with --fps.", 0},
    {"strict", NULL, "Fail on a warning about a SWF or a scene.", 0},

    {"actions", "ACTIONS.jsonl", "Play the movie with an animator that makes these calls, such as cross-fades.", 0},
    {"controller", "C.json", "That animator's state machine. Default: a looping state for each animation.", 0},

    {"line-ms", "MS", "How long a line of a scene's dialogue holds the picture. Default: 1500.", 0},
    {"game", "DIR", "Holds a scene's figure/ and background/. Default: the folder above the scene's.", 0},
    {"animations", "DIR", "A scene's animation files. Default: the game's animation/.", 0},

    {0},
};

const cli_command cli_render_command = {
    .name = "render",
    .summary = "Draw a movie or a scene as a still, a contact sheet or an animated file",
    .usage = "IN [OPTIONS] -o OUT",
    .description = "Draws IN, which is a SWF, a bundle or a WebGAL scene (.txt). With --frame or\n"
                   "--at it writes one picture. Without, it writes the whole animation: as a .gif,\n"
                   ".webp or .apng, as numbered files (f-%04d.png), or as a contact sheet (.png).",
    .options = options,
    .run = run,
};
