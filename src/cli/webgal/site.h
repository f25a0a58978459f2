/* The page of a built WebGAL game, and the one script that reel adds to it. */
#ifndef REEL_CLI_WEBGAL_SITE_H
#define REEL_CLI_WEBGAL_SITE_H

#include <glib.h>

#include "base/error.h"

/* The folder beside index.html that holds all that `install` writes; web/src/engines/webgal.ts reads it. */
#define CLI_SITE_FOLDER "reel-figures"
#define CLI_SITE_SCRIPT "reel.webgal.js"

typedef struct cli_site {
    char *page_path;
    GString *page;
} cli_site;

/* Reads `folder`/index.html. Call cli_site_free() even after a failure. */
bool cli_site_open(cli_site *site, const char *folder, reel_error *err);
void cli_site_free(cli_site *site);
/* Fails, saying what is lacking, unless the page runs a WebGAL engine whose figures the script can take over. */
bool cli_site_check_engine(const cli_site *site, const char *folder, reel_error *err);

/* These change `page` in memory, and no other byte of it. Each returns whether it did. */
bool cli_site_add_script(cli_site *site);
bool cli_site_remove_script(cli_site *site);
bool cli_site_write(const cli_site *site, reel_error *err);

#endif
