#include "cli/game.h"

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
