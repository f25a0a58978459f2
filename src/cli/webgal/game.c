#include "cli/webgal/game.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"

/* Cuts the last name off an absolute path. Returns false at the root. */
static bool go_up(char *path) {
    char *slash = strrchr(path, '/');
    if (!slash || !path[1]) return false;
    slash[slash == path] = '\0';
    return true;
}

/* A pipe has no real path, so it counts as lying in the working folder. */
static char *folder_of_scene(const char *scene) {
    char *path = realpath(scene, NULL);
    if (!path) return realpath(".", NULL);
    go_up(path);
    return path;
}

char *cli_folder_above_scene(const char *scene) {
    char *path = folder_of_scene(scene);
    if (path) go_up(path);
    return path;
}

bool cli_has_folder(const char *folder, const char *name) {
    char *path = reel_path_join(NULL, folder, name);
    struct stat status;
    bool found = path && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    free(path);
    return found;
}

static bool is_game(const char *folder) {
    return cli_has_folder(folder, "figure") || cli_has_folder(folder, "background") ||
           cli_has_folder(folder, "animation");
}

char *cli_find_game(const char *scene) {
    char *path = cli_folder_above_scene(scene);
    if (!path || is_game(path)) return path;
    for (bool in_scenes = false; !in_scenes;) {
        in_scenes = strcmp(reel_path_name(path), "scene") == 0;
        if (!go_up(path)) break;
        if (in_scenes && is_game(path)) return path;
    }
    free(path);
    path = folder_of_scene(scene);
    if (path && !is_game(path)) go_up(path);
    return path;
}

bool cli_locate_game(const cli_args *args, const char *scene, cli_game *game) {
    const char *folder = cli_text(args, "game"), *animations = cli_text(args, "animations");
    *game = (cli_game){.folder = folder ? reel_path_join(NULL, folder, "") : cli_find_game(scene)};
    if (!game->folder) return false;
    game->animations = animations ? strdup(animations) : reel_path_join(NULL, game->folder, "animation");
    return game->animations != NULL;
}

void cli_game_free(cli_game *game) {
    free(game->folder);
    free(game->animations);
}

static bool visit_file(const char *path, const char *relative, cli_animation_visitor *visit, void *user,
                       reel_error *err) {
    const size_t extension = strlen(".json"), length = strlen(relative);
    if (length <= extension || strcmp(relative + length - extension, ".json") != 0) return true;
    if (strcmp(relative, "animationTable.json") == 0) return true; /* WebGAL's list of names. */
    char *name = strndup(relative, length - extension);
    bool ok = name ? visit(user, path, name, err) : reel_fail_memory(err, path);
    free(name);
    return ok;
}

static int compare_files(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool visit_folder(char *folder, cli_animation_visitor *visit, void *user, reel_error *err) {
    FTS *tree = fts_open((char *[]){folder, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_files);
    if (!tree) return reel_fail(err, REEL_UNREADABLE, "%s: cannot read: %s", folder, strerror(errno));
    bool ok = true;
    for (const FTSENT *file; ok && (file = fts_read(tree)) != NULL;) {
        if (file->fts_info == FTS_DNR || (file->fts_level == 0 && file->fts_errno)) {
            ok = reel_fail(err, REEL_UNREADABLE, "%s: cannot read: %s", file->fts_path, strerror(file->fts_errno));
        } else if (file->fts_info == FTS_F) {
            ok = visit_file(file->fts_path, file->fts_path + strlen(folder), visit, user, err);
        }
    }
    fts_close(tree);
    return ok;
}

bool cli_visit_animations(const char *given, cli_animation_visitor *visit, void *user, reel_error *err) {
    if (!*given) return reel_fail(err, REEL_UNREADABLE, "the folder's name is empty");
    bool has_animations = cli_has_folder(given, "animation");
    /* A game that has none: its other JSON files are bundles and models. */
    if (!has_animations && cli_has_folder(given, "scene") && is_game(given)) return true;
    char *folder = reel_path_join(NULL, given, has_animations ? "animation/" : "");
    bool ok = folder ? visit_folder(folder, visit, user, err) : reel_fail_memory(err, given);
    free(folder);
    return ok;
}
