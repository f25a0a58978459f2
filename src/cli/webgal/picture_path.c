/* Resolves the name that a script gives a picture to a file, and checks that it stays inside the game. */
#include "cli/webgal/picture_path.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "platform/files.h"

static bool exists(const char *path) {
    return reel_path_stat(path).kind != REEL_PATH_MISSING;
}

/* Respells the last name of the path, which begins at `name`, as its folder has it. */
static void take_case_from_folder(char *path, char *name) {
    name[-1] = '\0';
    g_auto(GStrv) entries = reel_list_folder(path);
    name[-1] = '/';
    for (char **entry = entries; entry && *entry; entry++) {
        if (g_ascii_strcasecmp(*entry, name) != 0) continue;
        memcpy(name, *entry, strlen(name));
        break;
    }
}

/* Games are written on Windows and macOS, where letter case does not matter. `names` is the end of `path`. */
static void take_case_from_disk(char *path, char *names) {
    for (char *slash; names; names = slash ? slash + 1 : NULL) {
        slash = strchr(names, '/');
        if (slash) *slash = '\0';
        if (!exists(path)) take_case_from_folder(path, names);
        if (slash) *slash = '/';
    }
}

/* Looks for the name without its query and %-escapes, and then in any letter case. NULL if there is no such file. */
static char *find_respelt(const char *folder, const char *written, const reel_warnings *warnings) {
    /* WebGAL fetches a picture by its URL, in which `?` starts a query and `%20` is a space. */
    g_autofree char *name = g_uri_unescape_segment(written, strchr(written, '?'), NULL);
    if (!name) name = g_strndup(written, strcspn(written, "?"));
    char *path = reel_path_is_inside(name) ? reel_path_join(NULL, folder, name) : NULL;
    if (path && !exists(path)) {
        take_case_from_disk(path, path + strlen(path) - strlen(name));
        if (exists(path)) {
            reel_warn(warnings, REEL_BAD_VALUE, "%s is used for \"%.200s\", but a web server may mind the letter case",
                      path, written);
        } else {
            free(path);
            path = NULL;
        }
    }
    return path;
}

static bool stays_inside(const char *folder, const char *path) {
    g_autofree char *root = reel_real_path(folder), *target = reel_real_path(path);
    return root && target && reel_path_lies_in(target, root);
}

static bool check_path(const char *folder, const char *path, reel_error *err) {
    reel_path_info info = reel_path_stat(path);
    if (info.error) return reel_fail(err, REEL_UNREADABLE, "%s: cannot read: %s", path, strerror(info.error));
    if (!stays_inside(folder, path)) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: a link leads out of the %s folder; copy the file there instead",
                         path, reel_path_name(folder));
    }
    return info.kind != REEL_PATH_DEVICE || reel_fail(err, REEL_UNREADABLE, "%s: neither a file nor a folder", path);
}

static bool check_name(const char *name, const char *kind, reel_error *err) {
    if (strstr(name, "://")) {
        return reel_fail(err, REEL_UNSUPPORTED, "reel does not fetch \"%.200s\"; save it in the %s folder", name, kind);
    }
    return reel_path_is_inside(name) ||
           reel_fail(err, REEL_BAD_VALUE, "\"%.200s\" leads out of the %s folder", name, kind);
}

char *cli_find_picture(const char *game, const reel_scene_picture *file, const reel_warnings *warnings,
                       reel_error *err) {
    const char *kind = file->background ? "background" : "figure";
    if (!check_name(file->file, kind, err)) return NULL;
    char *folder = reel_path_join(NULL, game, kind);
    char *path = folder ? reel_path_join(NULL, folder, file->file) : NULL;
    char *respelt = path && !exists(path) ? find_respelt(folder, file->file, warnings) : NULL;
    if (respelt) {
        free(path);
        path = respelt;
    }
    bool found = path ? check_path(folder, path, err) : reel_fail_memory(err, NULL);
    free(folder);
    if (found) return path;
    free(path);
    return NULL;
}
