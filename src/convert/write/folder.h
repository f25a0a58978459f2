/* Files inside an open folder, by names that have at most one subfolder in them. No call follows a symbolic link, so
 * none can act outside the folder. After a failure, errno says why. */
#ifndef REEL_CONVERT_WRITE_FOLDER_H
#define REEL_CONVERT_WRITE_FOLDER_H

#include <sys/stat.h>

#include "base/buffer.h"

/* Opens the subfolder `name`, or gives -1. */
int reel_folder_open(int folder, const char *name);
/* Keeps errno, and accepts -1. */
void reel_folder_close(int folder);
/* Opens the subfolder `name` and waits until no other writer holds it; closing it lets the next one in. Gives -1 and
 * ENOENT if it is not there, or if the writer before moved it away. */
int reel_folder_lock(int folder, const char *name);

bool reel_folder_stat(int folder, const char *name, struct stat *status);
bool reel_folder_has(int folder, const char *name);
/* Only a regular file. */
bool reel_folder_read(int folder, const char *name, reel_buffer *contents);
/* Only a file that is not there yet. */
bool reel_folder_write(int folder, const char *name, const reel_buffer *contents);
/* Each of these makes the subfolder that it needs, and removes one that it leaves empty. */
bool reel_folder_link(int from, int to, const char *name);
bool reel_folder_move(int from, int to, const char *name);
bool reel_folder_remove(int folder, const char *name);

/* Calls `visit` for each entry, and instead of a subfolder for the entries of that, until it returns false. An empty
 * subfolder is an entry. */
typedef bool reel_folder_visit(void *context, const char *name, const struct stat *status);
bool reel_folder_walk(int folder, reel_folder_visit *visit, void *context);

/* Swaps two subfolders in one step, which not every system can. */
bool reel_folder_exchange(int folder, const char *a, const char *b);

#endif
