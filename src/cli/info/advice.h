/* What `reel convert` and `reel info` both tell a user about where a movie's animations are, and what it wastes. */
#ifndef REEL_CLI_ADVICE_H
#define REEL_CLI_ADVICE_H

#include "reel/catalog.h"

/* The index of the sprite whose labels would make a better root, for `--symbol`; or REEL_NONE. */
uint32_t cli_better_root(const reel_movie *movie);

/* Prints a line for each piece of advice, after `heading` if that is not NULL and there is any. */
void cli_print_advice(const reel_movie *movie, const char *heading);

#endif
