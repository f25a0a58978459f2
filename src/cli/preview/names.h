/* How a page names files. It is made to be passed on, so it leaves out the folders of its maker's disk, and it shows a
 * name in an old code page as text. */
#ifndef REEL_CLI_PREVIEW_NAMES_H
#define REEL_CLI_PREVIEW_NAMES_H

#include <glib.h>

#include "base/json_write.h"

/* For g_free(). `encoding` is that of any name that is not UTF-8, or NULL to guess it. */
char *cli_readable_path(const char *path, const char *encoding);
void cli_write_readable_path(reel_json_writer *json, const char *key, const char *path, const char *encoding);

/* Wherever a word of `message` starts with `path`, as messages print it, puts `shown` in its place. */
void cli_rename_in_message(GString *message, const char *path, const char *shown);
/* Leaves out the folders above `path`, both where the message names it and where it names a file beside it. */
void cli_shorten_in_message(GString *message, const char *path, const char *encoding);

/* Writes a warning or a failure. */
void cli_write_fault(reel_json_writer *json, const char *key, reel_status status, const char *message);

#endif
