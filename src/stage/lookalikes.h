/* Characters that an input method or a pasted page puts into a script, and that look like syntax or like nothing. */
#ifndef REEL_STAGE_LOOKALIKES_H
#define REEL_STAGE_LOOKALIKES_H

#include "stage/script.h"

/* Such a character, where it changes what a statement does. */
typedef struct reel_lookalike {
    char description[64]; /* "U+FF1B (a full-width semicolon)" */
} reel_lookalike;

/* Whether the line would start with the command `name` but for such characters. */
bool reel_lookalike_hides_command(const reel_statement *statement, const char *name, reel_lookalike *found);
/* Whether the line would be empty or a comment but for them. */
bool reel_lookalike_hides_comment(const reel_statement *statement, reel_lookalike *found);
/* Whether one of them keeps the argument `name` from being read. */
bool reel_lookalike_hides_argument(const reel_statement *statement, const char *name, reel_lookalike *found);
/* Whether one has become part of a value, such as an id. JSON is left to its own reader. */
bool reel_lookalike_in_value(const char *value, reel_lookalike *found);

#endif
