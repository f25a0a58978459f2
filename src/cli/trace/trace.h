/* What trace.c calls when `reel trace` is given an animator instead of a scene. */
#ifndef REEL_CLI_TRACE_H
#define REEL_CLI_TRACE_H

#include "cli/options.h"

/* `reel trace --controller`. Returns the exit status. */
int cli_trace_animator(cli_args *args);

#endif
