/* Finding the SWFs and bundles in a folder and in the folders below it. */
#ifndef REEL_CLI_SEARCH_H
#define REEL_CLI_SEARCH_H

#include "base/array.h"

typedef struct cli_found {
    char *path;           /* Starts with the folder that was searched. */
    const char *relative; /* The rest of `path`. */
    int error;            /* If not 0, `path` could not be looked at, and this errno says why. */
} cli_found;

typedef REEL_ARRAY(cli_found) cli_found_list;

/* Appends, in order of name, each file that is named .swf in any letter case, or that is a SWF or a projector by its
 * contents. Links are followed, but not to a folder that is searched anyway or lies above `folder`. Returns false if
 * memory ran out. */
bool cli_find_swfs(const char *folder, cli_found_list *list);
/* The same, and each folder below `folder` that holds a bundle. */
bool cli_find_movies(const char *folder, cli_found_list *list);
void cli_found_free(cli_found_list *list);

bool cli_holds_bundle(const char *folder);

#endif
