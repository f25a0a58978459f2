/* Finds characters that look like a script's syntax but are not, such as a full-width semicolon, and invisible ones.
 * Input methods and pasted pages put them there. */
#ifndef REEL_STAGE_LOOKALIKES_H
#define REEL_STAGE_LOOKALIKES_H

#include "stage/script.h"

/* Names the character that was found, for a warning. */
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
