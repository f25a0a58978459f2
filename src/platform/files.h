/* Files and folders by path. On every system a path has forward slashes; on Windows it is UTF-8, and may start with a
 * drive. After a failure, errno says why. Free the strings that come back with g_free(). */
#ifndef REEL_PLATFORM_FILES_H
#define REEL_PLATFORM_FILES_H

#include <glib.h>

#include "base/error.h"

/* strerror(), with plain words for what only Windows refuses. */
const char *reel_error_text(int cause);

typedef enum reel_path_kind {
    REEL_PATH_MISSING,
    REEL_PATH_FILE,
    REEL_PATH_FOLDER,
    REEL_PATH_LINK,
    REEL_PATH_DEVICE, /* Or a pipe. */
} reel_path_kind;

typedef struct reel_path_info {
    reel_path_kind kind;
    int error;                 /* The errno, if it could not be looked at. */
    uint32_t hard_links;       /* 1 if the file has no other name. */
    uint64_t volume, id, size; /* `volume` and `id` identify the file, under any of its names. */
    int64_t modified, changed; /* mtime and ctime, in nanoseconds. A copy can keep `modified`, but not `changed`. */
} reel_path_info;

/* The first follows a symbolic link, and the second describes the link itself. */
reel_path_info reel_path_stat(const char *path);
reel_path_info reel_path_lstat(const char *path);

static inline bool reel_path_is_folder(const char *path) {
    return reel_path_stat(path).kind == REEL_PATH_FOLDER;
}

static inline bool reel_is_same_file(reel_path_info a, reel_path_info b) {
    return a.kind != REEL_PATH_MISSING && a.kind == b.kind && a.volume == b.volume && a.id == b.id;
}

/* The absolute path with links resolved, or NULL if there is no such file. */
char *reel_real_path(const char *path);
/* Whether `path` is `folder` or lies below it. Both are real paths. */
bool reel_path_lies_in(const char *path, const char *folder);
/* The form that GLib's file functions need, such as g_fopen(), g_access() and g_remove(). On Windows it has the
 * prefix that allows long paths. */
char *reel_native_path(const char *path);

/* The path that a word of the command line stands for. On Windows its backslashes become slashes. */
char *reel_argument_path(const char *word);
/* Adds that path to `paths`. Windows' shells do not expand * and ?, so there it adds the matching paths instead, if any
 * exist. Letter case is ignored, and a leading dot matches only if it is typed. */
void reel_expand_argument(const char *word, GPtrArray *paths);
/* A name for a new file or folder: `name`, changed only if the system forbids it, as Windows does "CON" or "a.". */
char *reel_legal_name(const char *name);

/* Whether this user may not write a file, or it is marked so that nobody should. */
bool reel_path_is_read_only(const char *path);
/* Whether a file cannot be replaced because a program holds it open, which only Windows minds. */
bool reel_path_is_in_use(const char *path);
/* Reads up to `size` bytes from `offset`, and returns how many there were. */
size_t reel_read_part(const char *path, uint64_t offset, void *bytes, size_t size);
/* Makes the folders above `path`. It fails if a name that is not there yet is not a legal one. */
bool reel_make_parents(const char *path);
/* Writes a file whole or not at all, making the folders above it. It replaces whatever has that name, a link too, but
 * writes into a pipe or a device. */
bool reel_write_file(const char *path, reel_bytes contents, reel_error *err);

/* The names in a folder, in order of their bytes and ended by NULL, for g_strfreev(). NULL if it cannot be read. */
char **reel_list_folder(const char *path);
/* Adds a folder's names to `names`, unsorted. */
bool reel_read_folder_names(const char *path, GPtrArray *names);

/* `relative` is the end of `path`, after the folder that is walked. Returning false ends the walk. */
typedef bool reel_path_visitor(void *user, const char *path, const char *relative, reel_path_info info);
/* Visits all that lies below `folder`, in order of name, but for reel's own hidden ".reel-*". Links are followed,
 * except to a folder that is walked anyway or lies above `folder`. A broken link or a folder that cannot be read,
 * `folder` included, is visited with an `error`. Returns false if the visitor did. */
bool reel_walk_folder(const char *folder, reel_path_visitor *visit, void *user);

#endif
