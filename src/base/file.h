/* Reading whole files, through the host's hooks or stdio, and the paths that name them. */
#ifndef REEL_BASE_FILE_H
#define REEL_BASE_FILE_H

#include "reel/base.h"

typedef struct reel_file {
    reel_bytes contents;
    bool missing; /* After a failure: there is no such file, as opposed to one that cannot be read. */
    reel_files files;
    reel_allocator allocator;
} reel_file;

/* `files` and `allocator` may be NULL, and `max_bytes` 0 for the default limit. A folder counts as missing. */
bool reel_file_read(reel_file *file, const char *path, const reel_files *files, const reel_allocator *allocator,
                    size_t max_bytes, reel_error *err);
void reel_file_release(reel_file *file);
/* Fails if the bytes are what a git checkout leaves in place of a binary file: a Git LFS pointer, or a PNG, WebP or
 * binary bundle whose line ends were converted. */
bool reel_file_check_checkout(const char *path, reel_bytes contents, reel_error *err);

/* Whether a path from untrusted input stays inside its folder: not empty, not absolute, with no drive and no `..`. */
bool reel_path_is_inside(const char *path);
/* `folder`/`name`, with the backslashes of `name` as slashes. An empty folder adds nothing. The caller frees it. */
char *reel_path_join(const reel_allocator *allocator, const char *folder, const char *name);
/* What follows the last separator. */
const char *reel_path_name(const char *path);
/* The length of a file's name without its extension. */
size_t reel_path_stem_length(const char *name);
/* Whether the path ends in `extension`, such as ".swf", in any letter case. */
bool reel_path_has_extension(const char *path, const char *extension);

#endif
