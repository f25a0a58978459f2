/* `reel preview`: writes the studio for one input, or a gallery for a folder. */
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "cli/input.h"
#include "cli/preview/gallery.h"
#include "cli/preview/page.h"
#include "cli/preview/project.h"
#include "cli/report.h"
#include "cli/search.h"
#include "cli/webgal/game.h"
#include "platform/files.h"
#include "reel/threads.h"

typedef enum input_kind { MOVIE = 1, SCENE = 2, FOLDER = 4 } input_kind;

typedef struct preview_request {
    const char *input;
    input_kind kind;
    char *title, *page;
    reel_convert_desc convert;
    reel_root root;
    double line_ms;
    uint32_t jobs;
    uint64_t memory;
} preview_request;

static input_kind kind_of(const char *input) {
    if (reel_path_is_folder(input)) return cli_holds_bundle(input) ? MOVIE : FOLDER;
    return reel_path_has_extension(input, ".txt") ? SCENE : MOVIE;
}

static void refuse_stray_options(cli_args *args, input_kind kind) {
    static const struct {
        const char *name;
        int kinds;
    } limited[] = {{"controller", MOVIE},         {"actions", MOVIE},       {"game", SCENE},   {"line-ms", SCENE},
                   {"animations", MOVIE | SCENE}, {"root", MOVIE | FOLDER}, {"force", FOLDER}, {"memory", FOLDER}};
    const char *noun = kind == MOVIE ? "one movie" : kind == SCENE ? "a scene" : "a folder";
    for (size_t i = 0; i < REEL_COUNT(limited); i++) {
        if (cli_has(args, limited[i].name) && !(limited[i].kinds & kind)) {
            cli_misuse(args, "--%s does not apply to %s", limited[i].name, noun);
        }
    }
}

static preview_request read_request(cli_args *args) {
    preview_request r = {.convert = cli_read_swf_options(args),
                         .line_ms = cli_number(args, "line-ms", 0, 1e9, CLI_DEFAULT_LINE_MS),
                         .jobs = (uint32_t)cli_integer(args, "jobs", 1, 1024, 0)};
    r.memory = cli_integer(args, "memory", 16, (uint64_t)1 << 30, 0) << 20;
    r.convert.scale = cli_number(args, "scale", 0.001, 100, 1);
    r.root = (reel_root)cli_choice(args, "root", r.convert.whole_movie ? REEL_ROOT_KEEP : REEL_ROOT_AUTO);
    if (cli_has(args, "output") && !cli_text(args, "output")[0]) cli_misuse(args, "--output needs a file's name");
    if (args->input_count != 1 || !args->inputs[0][0]) {
        cli_misuse(args, "give one SWF, bundle, scene or folder to preview");
        return r;
    }
    r.input = args->inputs[0];
    r.kind = kind_of(r.input);
    refuse_stray_options(args, r.kind);
    return r;
}

/* The input's last name; for a folder or an animation file, that of the folder as it really is, since "." is no name.
 */
static char *title_of(const char *input) {
    g_autofree char *real = cli_is_bundle(input) ? reel_real_path(input) : NULL;
    char *slash = real ? strrchr(real, '/') : NULL;
    if (slash && strncmp(slash, "/animation.", strlen("/animation.")) == 0) *slash = '\0';
    const char *name = reel_path_name(real ? real : input);
    return g_strdup(name[0] ? name : "preview");
}

static char *default_page(const preview_request *r) {
    bool is_file_name = !reel_path_is_folder(r->input) && strcmp(r->title, reel_path_name(r->input)) == 0;
    const char *dot = is_file_name ? strrchr(r->title, '.') : NULL;
    int length = (int)(dot && dot != r->title ? (size_t)(dot - r->title) : strlen(r->title));
    g_autofree char *name = g_strdup_printf("%.*s.html", length, r->title), *legal = reel_legal_name(name);
    return g_strconcat("output/", legal, NULL);
}

static bool add_input(cli_project *project, const cli_args *args, const preview_request *r, reel_error *err) {
    if (r->kind == SCENE) return cli_project_add_scene(project, args, r->input, r->line_ms, err);
    const char *animations = cli_text(args, "animations");
    reel_movie *movie = cli_project_add_movie(project, r->input, r->root, err);
    bool ok = movie && cli_project_add_animator(project, args, movie, err) &&
              (!animations || cli_project_add_animations(project, animations, err));
    reel_movie_destroy(movie);
    return ok;
}

static int write_studio(const cli_args *args, preview_request *r) {
    reel_error err;
    reel_threads *threads = reel_threads_create(r->jobs, &err);
    if (!threads) return cli_error(&err);
    r->convert.jobs = reel_threads_jobs(threads);
    cli_project project;
    cli_project_begin(&project, r->title, &r->convert);
    bool ok = add_input(&project, args, r, &err);
    cli_project_end(&project);
    uint64_t size = 0;
    ok = ok && cli_write_page(r->page, &project.json, &size, &err);
    cli_project_free(&project);
    reel_threads_destroy(threads);
    if (!ok) return cli_error(&err);
    cli_print("wrote %s: %s; open it in a browser", r->page, cli_format_size(size).text);
    return CLI_OK;
}

/* Of the options that change what a gallery's entries hold. */
static uint64_t hash_options(const cli_args *args) {
    static const char *const names[] = {"scale",    "whole-movie", "symbol",        "length", "root",
                                        "encoding", "no-scripts",  "fixed-strokes", "font"};
    uint64_t hash = reel_hash(reel_version(), strlen(reel_version()), 0);
    for (size_t i = 0; i < REEL_COUNT(names); i++) {
        const char *value = cli_text(args, names[i]);
        hash = value ? reel_hash(value, strlen(value) + 1, hash) : hash + 1;
    }
    return hash;
}

static int write_gallery(const cli_args *args, const preview_request *r) {
    cli_gallery_desc desc = {.folder = r->input,
                             .page = r->page,
                             .entry = {r->title, r->root, hash_options(args)},
                             .convert = r->convert,
                             .batch = {.args = args, .jobs = r->jobs, .memory = r->memory}};
    return cli_write_gallery(&desc);
}

static int run(cli_args *args) {
    preview_request r = read_request(args);
    if (args->misused || !r.input) return CLI_BAD_USAGE;
    r.title = title_of(r.input);
    r.page = cli_has(args, "output") ? g_strdup(cli_text(args, "output")) : default_page(&r);
    reel_error err;
    bool ok = args->worker || cli_can_write_page(r.page, &err);
    int status = !ok ? cli_error(&err) : r.kind == FOLDER ? write_gallery(args, &r) : write_studio(args, &r);
    g_free(r.title);
    g_free(r.page);
    return status;
}

static const cli_option options[] = {
    {"output", "OUT.html", "The page to write. Default: output/NAME.html.", 'o'},
    {"scale", "S", "Rasterise SWFs this much finer, to stay sharp when zoomed in. Default: 1.", 0},
    {"animations", "DIR", "Keyframe files for the picker and the scene. Default: a scene's game's animation/.", 0},
    {"jobs", "N", "How many cores to use. Default: all.", 'j'},

#include "cli/swf_options.def"
    {"root", "auto|drop|keep",
     "What becomes of the translation on the root timeline. Default: auto, or keep with --whole-movie.", 0},

    {"controller", "C.json", "Play the movie with this state machine, and show its parameters.", 0},
    {"actions", "ACTIONS.jsonl", "Play these calls on the animator, with a scrubber over them.", 0},

    {"line-ms", "MS", "How long a line of a scene's dialogue holds the picture. Default: 1500.", 0},
    {"game", "DIR", "Holds a scene's figure/ and background/. Default: the folder above the scene's.", 0},

    {"force", NULL, "In a gallery, also redo what is up to date.", 0},
    {"memory", "MIB", "The most memory for making a gallery. Default: half of the machine's.", 0},
    {0},
};

const cli_command cli_preview_command = {
    .name = "preview",
    .summary = "Write a page that plays a movie or a scene, or a gallery of a folder",
    .usage = "IN [-o OUT.html] [OPTIONS]\nFOLDER [-o OUT.html] [OPTIONS]",
    .description = "Writes the studio for IN, which is a SWF, a bundle or a WebGAL scene (.txt):\n"
                   "one HTML file that works from disk, offline. A folder of SWFs or bundles gives\n"
                   "a gallery to search, in which each opens in the studio; its movies are kept in\n"
                   "OUT.files. It replaces only what reel preview wrote.",
    .options = options,
    .run = run,
};
