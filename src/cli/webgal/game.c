/* Finds a WebGAL game's folders from a path inside it, and visits its animation files. */
#include "cli/webgal/game.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "platform/files.h"

/* Cuts the last name off an absolute path. Returns false at the root. */
static bool go_up(char *path) {
    char *slash = strrchr(path, '/');
    if (!slash || !path[1]) return false;
    slash[slash == path] = '\0';
    return true;
}

/* A pipe has no real path, so it counts as lying in the working folder. */
static char *folder_of_scene(const char *scene) {
    char *path = reel_real_path(scene);
    if (!path) return reel_real_path(".");
    go_up(path);
    return path;
}

static char *folder_above_scene(const char *scene) {
    char *path = folder_of_scene(scene);
    if (path) go_up(path);
    return path;
}

bool cli_has_folder(const char *folder, const char *name) {
    g_autofree char *path = g_build_path("/", folder, name, NULL);
    return reel_path_is_folder(path);
}

static bool is_game(const char *folder) {
    return cli_has_folder(folder, "figure") || cli_has_folder(folder, "background") ||
           cli_has_folder(folder, "animation");
}

char *cli_find_game(const char *scene) {
    char *path = folder_above_scene(scene);
    if (!path || is_game(path)) return path;
    for (bool in_scenes = false; !in_scenes;) {
        in_scenes = strcmp(reel_path_name(path), "scene") == 0;
        if (!go_up(path)) break;
        if (in_scenes && is_game(path)) return path;
    }
    g_free(path);
    path = folder_of_scene(scene);
    if (path && !is_game(path)) go_up(path);
    return path;
}

char *cli_open_game(const char *given, reel_error *err) {
    const char *const insides[] = {NULL, "game"};
    for (size_t i = 0; i < G_N_ELEMENTS(insides); i++) {
        char *game = g_build_path("/", given, insides[i], NULL);
        if (cli_has_folder(game, "scene") || cli_has_folder(game, "animation")) return game;
        g_free(game);
    }
    reel_set_error(err, REEL_UNREADABLE,
                   "%s: this is no WebGAL game: it has no scene/ or animation/, nor has its game/", given);
    return NULL;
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

typedef struct animation_visit {
    cli_animation_visitor *visit;
    void *user;
    reel_error *err;
} animation_visit;

static bool visit_file(void *user, const char *path, const char *relative, reel_path_info info) {
    const animation_visit *v = user;
    if (info.kind == REEL_PATH_FOLDER && info.error) {
        return reel_fail(v->err, REEL_UNREADABLE, "%s: cannot read: %s", path, strerror(info.error));
    }
    const size_t extension = strlen(".json"), length = strlen(relative);
    if (info.kind != REEL_PATH_FILE || length <= extension || !g_str_has_suffix(relative, ".json")) return true;
    /* Neither WebGAL's list of names nor macOS's "._NAME" of metadata is an animation. */
    if (g_ascii_strcasecmp(relative, "animationTable.json") == 0 || g_str_has_prefix(reel_path_name(path), "._")) {
        return true;
    }
    g_autofree char *name = g_strndup(relative, length - extension);
    return v->visit(v->user, path, name, v->err);
}

bool cli_visit_animations(const char *given, cli_animation_visitor *visit, void *user, reel_error *err) {
    if (!*given) return reel_fail(err, REEL_UNREADABLE, "the folder's name is empty");
    bool has_animations = cli_has_folder(given, "animation");
    /* In a game without animation/, any JSON files are bundles and models. */
    if (!has_animations && cli_has_folder(given, "scene") && is_game(given)) return true;
    g_autofree char *folder = g_build_path("/", given, has_animations ? "animation/" : "/", NULL);
    return reel_walk_folder(folder, visit_file, &(animation_visit){visit, user, err});
}
