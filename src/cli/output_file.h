/* The one way in which a command writes a file; bundles have theirs in convert/write/publish.h. A file appears whole or
 * not at all, and never in the place of:
 * - one of the command's inputs, under any of its names;
 * - a file of a bundle;
 * - a file of another kind;
 * - a read-only file, or one with several hard links.
 * A symbolic link stays, and the file that it leads to is written. That file keeps its permissions. */
#ifndef REEL_CLI_OUTPUT_FILE_H
#define REEL_CLI_OUTPUT_FILE_H

#include "base/error.h"
#include "reel/movie.h"

/* What an output may replace, besides an empty file. */
typedef struct cli_file_kind {
    const char *name; /* Follows "it is not", as in "a PNG picture". */
    bool (*matches)(const char *path);
} cli_file_kind;

/* Matches any contents. It is for a path that only reel uses, such as one in a folder that reel made. */
extern const cli_file_kind cli_own_file;

/* Protects a file that the command reads. The files that its arguments name, but for --output, are protected already.
 */
void cli_note_input(const char *path);
/* Protects the pages of `movie`, which was loaded from the bundle at `path`. */
void cli_note_bundle(const char *path, const reel_movie *movie);
void cli_forget_inputs(void);
bool cli_is_input(const char *path);

/* Whether cli_write_output() would be allowed: ask before long work, and before the first of several files. */
bool cli_check_output(const char *path, const cli_file_kind *kind, reel_error *err);
/* Makes the folders above `path`. A pipe or a device is written into. */
bool cli_write_output(const char *path, const cli_file_kind *kind, reel_bytes contents, reel_error *err);

/* The same pair for rewriting an input in place. The caller must have made sure that this loses nothing. */
bool cli_check_rewrite(const char *path, reel_error *err);
bool cli_rewrite_input(const char *path, reel_bytes contents, reel_error *err);

#endif
