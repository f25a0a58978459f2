/* Finding the SWFs and bundles in a folder and in the folders below it. */
#ifndef REEL_CLI_SEARCH_H
#define REEL_CLI_SEARCH_H

#include "reel/base.h"

typedef struct cli_found {
    char *path;           /* Starts with the folder that was searched. */
    const char *relative; /* The rest of `path`. */
    int error;            /* If not 0, `path` could not be looked at, and this errno says why. */
} cli_found;

typedef struct cli_found_list {
    cli_found *items;
    uint32_t count;
} cli_found_list;

/* Each file that is named .swf in any letter case, or that is a SWF or a projector by its contents, in the order of
 * reel_walk_folder(). */
cli_found_list cli_find_swfs(const char *folder);
/* The same, and each folder below `folder` that holds a bundle. */
cli_found_list cli_find_movies(const char *folder);
void cli_found_free(cli_found_list *list);

bool cli_holds_bundle(const char *folder);

#endif
