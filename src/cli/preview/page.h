/* The HTML file that `reel preview` writes: the studio's page, which is built into the program, and its data. */
#ifndef REEL_CLI_PREVIEW_PAGE_H
#define REEL_CLI_PREVIEW_PAGE_H

#include "base/buffer.h"

/* Fails if this reel was built without the studio, or if `path` is a file that `reel preview` did not write. */
bool cli_can_write_page(const char *path, reel_error *err);
/* `json` is a project or a gallery, as web/studio/src/project.ts describes them. */
bool cli_write_page(const char *path, const reel_buffer *json, uint64_t *size, reel_error *err);

#endif
