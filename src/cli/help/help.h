/* Help text, made from the commands' tables. */
#ifndef REEL_CLI_HELP_H
#define REEL_CLI_HELP_H

#include <stdio.h>

#include "cli/commands.h"

void cli_print_usage(FILE *out, const cli_command *command);
void cli_print_help(FILE *out, const cli_command *command);
void cli_print_overview(FILE *out);

#endif
