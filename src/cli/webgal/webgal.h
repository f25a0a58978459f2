/* The actions of `reel webgal`. Each takes the folder that it was given, and returns the exit status. */
#ifndef REEL_CLI_WEBGAL_WEBGAL_H
#define REEL_CLI_WEBGAL_WEBGAL_H

#include "cli/options.h"

int cli_webgal_install(cli_args *args, const char *folder);
int cli_webgal_uninstall(cli_args *args, const char *folder);
int cli_webgal_check(cli_args *args, const char *given);
int cli_webgal_upgrade(cli_args *args, const char *given);

#endif
