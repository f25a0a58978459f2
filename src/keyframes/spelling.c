/* Compares names in any letter case, and recognises a name with one typing mistake. */
#include "keyframes/spelling.h"

#include <stddef.h>

#include "base/text.h"

static bool spelling_same_letter(char a, char b) {
    return reel_lower_case(a) == reel_lower_case(b);
}

const char *reel_after_word(const char *text, const char *word) {
    while (*word && spelling_same_letter(*text, *word)) text++, word++;
    return *word ? NULL : text;
}

bool reel_is_word(const char *text, const char *word) {
    const char *rest = reel_after_word(text, word);
    return rest && !*rest;
}

bool reel_resembles(const char *typed, const char *name) {
    if (!spelling_same_letter(*typed, *name)) return false;
    while (*name && spelling_same_letter(*typed, *name)) typed++, name++;
    const char *after = typed + (*typed != 0);
    while ((*after & 0xc0) == 0x80) after++;
    if (reel_is_word(after, name)) return true;
    if (!*name) return false;
    if (reel_is_word(typed, name + 1) || reel_is_word(after, name + 1)) return true;
    return name[1] && spelling_same_letter(typed[0], name[1]) && spelling_same_letter(typed[1], name[0]) &&
           reel_is_word(typed + 2, name + 2);
}
