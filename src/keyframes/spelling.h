/* Loose comparison of names, for "did you mean" hints. */
#ifndef REEL_KEYFRAMES_SPELLING_H
#define REEL_KEYFRAMES_SPELLING_H

#include <stdbool.h>

/* What follows `word`, in any letter case, at the start of the text; NULL if it is not there. */
const char *reel_after_word(const char *text, const char *word);
/* Whether the text is `word`, in any letter case. */
bool reel_is_word(const char *text, const char *word);
/* Whether `typed` is the ASCII `name` but for letter case and, after the first letter, one character that is added,
 * dropped, changed or swapped with the next. */
bool reel_resembles(const char *typed, const char *name);

#endif
