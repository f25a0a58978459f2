/* A WebGAL scene as something to render. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/input.h"
#include "cli/render/source.h"
#include "cli/report.h"
#include "cli/webgal/game.h"
#include "cli/webgal/scene_pictures.h"

enum { SCENE_FRAME_RATE = 30 };

typedef struct scene_source {
    cli_game game;
    reel_scene *scene;
    cli_scene_pictures *pictures;
    reel_stage *stage;
    bool smooth;
    bool still, repeats;  /* Nothing moved at the last time drawn; nor since the time before it. */
    bool strict, refused; /* Under --strict the first warning is `refusal`. */
    reel_error refusal;
} scene_source;

static void report_warning(void *user, const reel_error *warning) {
    scene_source *s = user;
    reel_warnings printed = cli_warnings();
    if (!s->strict) printed.report(printed.user, warning);
    if (s->strict && !s->refused) s->refusal = *warning;
    s->refused = s->strict;
}

/* Commands that reel does not run get no warning each: print_skipped() counts them in one note. */
static void report_script_warning(void *user, const reel_error *warning) {
    if (warning->status != REEL_UNSUPPORTED) report_warning(user, warning);
}

static bool check_warnings(const scene_source *s, reel_error *err) {
    if (s->refused) *err = s->refusal;
    return !s->refused;
}

static void print_skipped(const reel_scene *scene) {
    uint32_t kinds = 0;
    const reel_skipped_command *skipped = reel_scene_skipped(scene, &kinds);
    if (kinds == 0) return;
    unsigned long total = 0;
    for (uint32_t i = 0; i < kinds; i++) total += skipped[i].count;
    fprintf(stderr, "reel: note: stepped over %lu command%s that reel does not run", total, total == 1 ? "" : "s");
    for (uint32_t i = 0; i < kinds; i++)
        fprintf(stderr, "%s %s (%u)", i ? "," : ":", skipped[i].name, skipped[i].count);
    fputc('\n', stderr);
}

static bool is_still(const reel_stage *stage) {
    for (uint32_t i = 0; i < reel_stage_object_count(stage); i++) {
        reel_object_info object = reel_stage_object_at(stage, i);
        if (!object.idle || object.picture.movie || reel_stage_fading_texture(stage, object.object)) return false;
    }
    return true;
}

static bool draw_scene(void *state, double ms, reel_draw_list *list, reel_error *err) {
    scene_source *s = state;
    bool same_line = reel_scene_line_at(s->scene, ms) == reel_scene_line_at(s->scene, reel_stage_time(s->stage));
    if (!reel_stage_seek(s->stage, ms, err) || !check_warnings(s, err)) return false;
    s->repeats = s->still && same_line;
    s->still = is_still(s->stage);
    cli_scene_pictures_trim(s->pictures, s->stage);
    return reel_stage_draw(s->stage, list) || reel_fail_memory(err, NULL);
}

static bool scene_repeats(const void *state) {
    const scene_source *s = state;
    return s->repeats;
}

static void close_scene(void *state) {
    scene_source *s = state;
    reel_stage_destroy(s->stage);
    cli_scene_pictures_close(s->pictures);
    reel_scene_destroy(s->scene);
    cli_game_free(&s->game);
    free(s);
}

static bool load_scene(scene_source *s, const cli_args *args, const char *path, double line_ms, reel_error *err) {
    if (!cli_locate_game(args, path, &s->game)) return reel_fail_memory(err, path);
    reel_scene_desc desc = {.animations = s->game.animations, .line_ms = line_ms};
    desc.warnings = (reel_warnings){report_script_warning, s};
    s->scene = reel_scene_load(path, &desc, err);
    return s->scene != NULL;
}

static bool create_stage(scene_source *s, const char *path, const reel_convert_desc *convert, reel_error *err) {
    reel_warnings warnings = {report_warning, s};
    cli_scene_pictures_desc pictures = {s->scene, path, s->game.folder, *convert, s->smooth, warnings};
    s->pictures = cli_scene_pictures_open(&pictures, err);
    if (!s->pictures) return false;
    reel_stage_desc desc = {.scene = s->scene, .pictures = cli_scene_pictures_hook(s->pictures), .warnings = warnings};
    s->stage = reel_stage_create(&desc, err);
    return s->stage && check_warnings(s, err);
}

/* The part of a length that fills whole pixels, since a pixel that the stage half covers would be half transparent. */
static float whole_pixels_of(double length, double scale) {
    return (float)(fmax(floor(length * scale + 1e-3), 1) / scale);
}

int cli_open_scene_source(cli_args *args, const cli_source_desc *desc, cli_source *source) {
    double line_ms = cli_number(args, "line-ms", 0, 1e9, CLI_DEFAULT_LINE_MS);
    reel_convert_desc convert = cli_read_swf_options(args);
    convert.scale = desc->scale;
    convert.jobs = desc->jobs;
    static const char *const movie_options[] = {"animation", "root", "skin", "hide", "actions", "controller"};
    for (size_t i = 0; i < REEL_COUNT(movie_options); i++) {
        if (cli_has(args, movie_options[i])) cli_misuse(args, "--%s is for a movie, not a scene", movie_options[i]);
    }
    if (args->misused) return CLI_BAD_USAGE;

    reel_error err;
    scene_source *s = calloc(1, sizeof *s);
    if (!s) {
        reel_fail_memory(&err, desc->path);
        return cli_error(&err);
    }
    s->strict = convert.strict;
    s->smooth = cli_has(args, "smooth");
    if (!load_scene(s, args, desc->path, line_ms, &err) || !create_stage(s, desc->path, &convert, &err)) {
        close_scene(s);
        return cli_error(&err);
    }
    print_skipped(s->scene);
    *source = (cli_source){.bounds = {0, 0, whole_pixels_of(REEL_STAGE_WIDTH, desc->scale),
                                      whole_pixels_of(REEL_STAGE_HEIGHT, desc->scale)},
                           .length = reel_scene_length(s->scene),
                           .frame_rate = SCENE_FRAME_RATE,
                           .draw = draw_scene,
                           .repeats = scene_repeats,
                           .close = close_scene,
                           .state = s};
    return CLI_OK;
}
