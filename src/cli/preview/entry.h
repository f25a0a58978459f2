/* One movie of a gallery. It is two files in the gallery's folder, named by a hash of its path: ID.webp, the thumbnail,
 * and ID.js, the project as a script, which is all that a page on disk may load. The script's first line is a comment
 * with a stamp of its input, and its card: what the gallery tells of it, as JSON. */
#ifndef REEL_CLI_PREVIEW_ENTRY_H
#define REEL_CLI_PREVIEW_ENTRY_H

#include "base/json_write.h"
#include "cli/convert/file.h"
#include "reel/pose.h"

enum { CLI_ENTRY_ID_DIGITS = 16 };

typedef struct cli_entry_desc {
    const char *title;
    reel_root root;
    uint64_t options; /* A hash of all else that the entry depends on. */
} cli_entry_desc;

/* `task->output` is the entry's path, without an extension. */
bool cli_write_entry(const cli_conversion *task, const cli_entry_desc *desc, cli_converted *result, reel_error *err);
/* Writes the card of the entry at `path`, or null if it has none. */
void cli_write_card(reel_json_writer *json, const char *path);

#endif
