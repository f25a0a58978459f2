/* Whether a scene's pictures are there, and whether its movies and models have the motions and skins that it names. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "cli/input.h"
#include "cli/webgal/check.h"
#include "cli/webgal/picture_path.h"
#include "platform/files.h"
#include "stage/stage.h"

/* Only a SWF's names are needed, so it is converted as small as possible. */
static const double coarse_scale = 0.02;

/* Both members are NULL for a still picture, or a file that cannot be read. */
typedef struct figure {
    reel_movie *movie;
    GHashTable *motions; /* The names in a Live2D or Spine model. */
} figure;

void cli_check_free_figure(void *data) {
    figure *f = data;
    reel_movie_destroy(f->movie);
    if (f->motions) g_hash_table_unref(f->motions);
    g_free(f);
}

static void relay_letter_case(void *check, const reel_error *warning) {
    cli_check_report(check, warning->status, "%s", warning->message);
}

char *cli_check_picture(cli_check *check, const char *name, bool background) {
    if (strstr(name, "://") || g_str_has_prefix(name, "data:")) return NULL;
    reel_error fault;
    reel_scene_picture file = {.file = name, .background = background};
    char *path = cli_find_picture(check->game, &file, &(reel_warnings){relay_letter_case, check}, &fault);
    if (path) return path;
    /* reel does not open what lies outside the folder, but WebGAL does. */
    const char *kind = background ? "background" : "figure";
    g_autofree char *bare = g_strdelimit(g_strndup(name, strcspn(name, "?")), "\\", '/');
    g_autofree char *outside = g_build_path("/", check->game, kind, bare, NULL);
    if (reel_path_stat(outside).kind == REEL_PATH_MISSING) {
        cli_check_report(check, REEL_UNREADABLE, "there is no picture \"%.200s\" in %s/", name, kind);
    }
    return NULL;
}

/* Live2D's two formats and Spine's each have an object whose keys are the motions. */
static const reel_json *find_motions(const reel_json *model) {
    if (reel_json_get(model, "skeleton")) return reel_json_get(model, "animations");
    const reel_json *files = reel_json_get(model, "FileReferences");
    return files ? reel_json_get(files, "Motions") : reel_json_get(model, "motions");
}

static GHashTable *read_model(cli_check *check, const char *path) {
    reel_file file;
    if (!reel_file_read(&file, path, NULL, NULL, 0, NULL)) return NULL;
    reel_json_document model;
    reel_error fault;
    bool parsed = reel_json_parse(&model, file.contents, &(reel_json_desc){.file = path}, &fault);
    reel_file_release(&file);
    if (!parsed && fault.status == REEL_BAD_FORMAT) cli_check_report(check, fault.status, "%s", fault.message);
    if (!parsed) return NULL;
    const reel_json *motions = find_motions(&model.root);
    GHashTable *names = reel_json_is(motions, REEL_JSON_OBJECT) ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    for (uint32_t i = 0; names && i < motions->count; i++) cli_check_add_name(check, names, motions->items[i].key);
    reel_json_free(&model);
    return names;
}

/* A file that is damaged is reported once, where it is first used. */
static const figure *load_figure(cli_check *check, const char *path) {
    figure *f = g_hash_table_lookup(check->figures, path);
    if (f) return f;
    f = g_new0(figure, 1);
    g_hash_table_insert(check->figures, g_strdup(path), f);
    if (reel_path_has_extension(path, ".json")) f->motions = read_model(check, path);
    if (reel_path_has_extension(path, ".swf") && !reel_path_is_folder(path)) {
        reel_error fault;
        f->movie = cli_open_movie(path, &(reel_convert_desc){.scale = coarse_scale}, &fault);
        if (!f->movie) cli_check_report(check, fault.status, "%s", fault.message);
    } else if (!f->motions && cli_is_bundle(path)) {
        f->movie = reel_movie_load(path, NULL, NULL);
    }
    return f;
}

void cli_check_look(cli_check *check, const char *path, const char *motion, const char *skin) {
    const figure *f = load_figure(check, path);
    if (motion && f->motions && !g_hash_table_contains(f->motions, motion)) {
        cli_check_report(check, REEL_UNKNOWN_ANIMATION, "%s has no motion \"%.200s\"", reel_path_name(path), motion);
    }
    if (!f->movie) return;
    reel_error fault;
    if (motion && reel_movie_find_animation(f->movie, motion, &fault) == REEL_NONE) {
        cli_check_report(check, fault.status, "%s", fault.message);
    }
    if (!skin) return;
    reel_overrides *overrides = reel_overrides_create(f->movie, NULL, &fault);
    if (!overrides || !reel_choose_skins(overrides, skin, NULL, &fault)) {
        cli_check_report(check, fault.status, "%s", fault.message);
    }
    reel_overrides_destroy(overrides);
}
