/* Files inside an open folder, by names of the form "file" or "subfolder/file". No call that takes such a name follows
 * a symbolic link, so none can act outside the folder. After a failure, errno says why. */
#ifndef REEL_PLATFORM_FOLDER_H
#define REEL_PLATFORM_FOLDER_H

#include "base/buffer.h"
#include "platform/files.h"

typedef struct reel_folder reel_folder;

/* These give NULL on failure. The first follows links, and the second opens a subfolder. */
reel_folder *reel_folder_open_path(const char *path);
reel_folder *reel_folder_open(reel_folder *folder, const char *name);
/* Opens the subfolder `name`, which may be ".", and waits until no other writer holds it; closing it lets the next one
 * in. Fails with ENOENT if it is not there, or if the writer before moved it away. */
reel_folder *reel_folder_lock(reel_folder *folder, const char *name);
/* Keeps errno, and accepts NULL. */
void reel_folder_close(reel_folder *folder);

reel_path_info reel_folder_stat(reel_folder *folder, const char *name);

static inline bool reel_folder_has(reel_folder *folder, const char *name) {
    return reel_folder_stat(folder, name).kind != REEL_PATH_MISSING;
}

/* Fails unless it is a regular file. */
bool reel_folder_read(reel_folder *folder, const char *name, reel_buffer *contents);
/* Fails if the file exists. */
bool reel_folder_write(reel_folder *folder, const char *name, const reel_buffer *contents);
/* Each of these makes the subfolder that it needs, and removes one that it leaves empty. */
bool reel_folder_link(reel_folder *from, reel_folder *to, const char *name);
bool reel_folder_move(reel_folder *from, reel_folder *to, const char *name);
bool reel_folder_remove(reel_folder *folder, const char *name);

/* Calls `visit` for each entry of the folder and of its subfolders, one level deep, until it returns false. A subfolder
 * itself is visited only if it is empty. */
typedef bool reel_folder_visit(void *context, const char *name, reel_path_info info);
bool reel_folder_walk(reel_folder *folder, reel_folder_visit *visit, void *context);

/* These act on subfolders. Renaming fails with EEXIST or ENOTEMPTY if another has the name. */
bool reel_folder_make(reel_folder *parent, const char *name);
bool reel_folder_remove_empty(reel_folder *parent, const char *name);
bool reel_folder_rename(reel_folder *parent, const char *from, const char *to);

/* Whether another folder may take this one's place: it is the user's own, and no mount point or working directory. */
bool reel_folder_is_replaceable(reel_folder *parent, reel_folder *folder);
bool reel_folder_copy_permissions(reel_folder *from, reel_folder *to);
/* Swaps two subfolders in one step, which not every system can. */
bool reel_folder_exchange(reel_folder *parent, const char *a, const char *b);

#endif
