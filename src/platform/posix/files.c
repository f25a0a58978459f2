/* The system's part of platform/files.h on Linux and macOS. reel_path_stat() is in folder.c, which shares its code. */
#include "platform/files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *reel_error_text(int cause) {
    return strerror(cause);
}

char *reel_real_path(const char *path) {
    return realpath(path, NULL); /* g_free() is free(). */
}

char *reel_native_path(const char *path) {
    return g_strdup(path);
}

char *reel_legal_name(const char *name) {
    return g_strdup(name);
}

char *reel_argument_path(const char *word) {
    return g_strdup(word);
}

void reel_expand_argument(const char *word, GPtrArray *paths) {
    g_ptr_array_add(paths, g_strdup(word));
}

/* The superuser may write anything, so the permissions themselves count too. */
bool reel_path_is_read_only(const char *path) {
    struct stat status;
    return access(path, W_OK) != 0 || (stat(path, &status) == 0 && !(status.st_mode & 0222));
}

bool reel_path_is_in_use(const char *path) {
    (void)path;
    return false;
}

bool reel_make_parents(const char *path) {
    g_autofree char *parent = g_path_get_dirname(path);
    return g_mkdir_with_parents(parent, 0777) == 0;
}

bool reel_read_folder_names(const char *path, GPtrArray *names) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) g_ptr_array_add(names, g_strdup(name));
    return folder != NULL;
}
