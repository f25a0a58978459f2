/* The gallery of a folder: a page that lists its movies, and beside it a folder with an entry for each. */
#ifndef REEL_CLI_PREVIEW_GALLERY_H
#define REEL_CLI_PREVIEW_GALLERY_H

#include "cli/convert/batch.h"
#include "cli/preview/entry.h"

typedef struct cli_gallery_desc {
    const char *folder, *page;
    cli_entry_desc entry; /* Its title is the gallery's. */
    reel_convert_desc convert;
    cli_batch_desc batch;
} cli_gallery_desc;

/* Prints its own progress and errors, and returns the exit status. The calling process must have one thread. */
int cli_write_gallery(const cli_gallery_desc *desc);

#endif
