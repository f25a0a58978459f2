/* The program's commands. */
#ifndef REEL_CLI_COMMANDS_H
#define REEL_CLI_COMMANDS_H

#include "cli/options.h"

/* In the order of the help; NULL ends it. */
extern const cli_command *const cli_commands[];

const cli_command *cli_find_command(const char *name);
/* `argv` follows the command's name. Returns the exit status. */
int cli_run_command(const cli_command *command, int argc, char **argv);

#endif
