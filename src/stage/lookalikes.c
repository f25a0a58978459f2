/* Finds characters that look like a script's syntax. WebGAL reads them as text, so reel does too, and names them. */
#include "stage/lookalikes.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum { LOOKALIKE_INVISIBLE = 1, LOOKALIKE_FULL_WIDTH_OFFSET = 0xfee0 };

static const struct lookalike_range {
    uint32_t first, last;
    char ascii; /* What it looks like, or LOOKALIKE_INVISIBLE. 0 for the full-width form of an ASCII character. */
    const char *name;
} lookalike_ranges[] = {
    {'\t', '\t', ' ', "a tab"},
    {0xa0, 0xa0, ' ', "a no-break space"},
    {0xad, 0xad, LOOKALIKE_INVISIBLE, "a soft hyphen"},
    {0x2000, 0x200a, ' ', "a typographic space"},
    {0x200b, 0x200b, LOOKALIKE_INVISIBLE, "a zero-width space"},
    {0x200c, 0x200d, LOOKALIKE_INVISIBLE, "a zero-width joiner or non-joiner"},
    {0x200e, 0x200f, LOOKALIKE_INVISIBLE, "a mark of text direction"},
    {0x2010, 0x2015, '-', "a typographic dash"},
    {0x2028, 0x2029, ' ', "a line or paragraph separator"},
    {0x202a, 0x202e, LOOKALIKE_INVISIBLE, "a mark of text direction"},
    {0x202f, 0x202f, ' ', "a narrow no-break space"},
    {0x2060, 0x2069, LOOKALIKE_INVISIBLE, "an invisible character"},
    {0x2212, 0x2212, '-', "a minus sign"},
    {0x3000, 0x3000, ' ', "an ideographic space"},
    {0x3002, 0x3002, '.', "an ideographic full stop"},
    {0xfeff, 0xfeff, LOOKALIKE_INVISIBLE, "a byte order mark"},
    {0xff0d, 0xff0d, 0, "a full-width hyphen"},
    {0xff1a, 0xff1a, 0, "a full-width colon"},
    {0xff1b, 0xff1b, 0, "a full-width semicolon"},
    {0xff1d, 0xff1d, 0, "a full-width equals sign"},
    {0xff01, 0xff5e, 0, "a full-width character"},
};

/* Reads text with each look-alike replaced by the character that it resembles. */
typedef struct lookalike_reader {
    const char *at;
    uint32_t first; /* The first character so far that is not what it looks like, or 0. */
} lookalike_reader;

static const struct lookalike_range *lookalike_find(uint32_t character) {
    for (size_t i = 0; (character >= 0x80 || character == '\t') && i < REEL_COUNT(lookalike_ranges); i++) {
        if (character >= lookalike_ranges[i].first && character <= lookalike_ranges[i].last)
            return &lookalike_ranges[i];
    }
    return NULL;
}

/* What the next character looks like; 0 at the end. */
static uint32_t lookalike_step(lookalike_reader *reader) {
    uint32_t character = 0;
    /* The text is valid UTF-8, so no character runs past its NUL. */
    if (*reader->at) reader->at += reel_utf8_decode(reader->at, 4, &character);
    const struct lookalike_range *range = lookalike_find(character);
    if (!range) return character;
    if (!reader->first) reader->first = character;
    return range->ascii ? (uint32_t)range->ascii : character - LOOKALIKE_FULL_WIDTH_OFFSET;
}

static uint32_t lookalike_next_visible(lookalike_reader *reader) {
    uint32_t look = lookalike_step(reader);
    while (look == LOOKALIKE_INVISIBLE) look = lookalike_step(reader);
    return look;
}

static uint32_t lookalike_next_nonblank(lookalike_reader *reader) {
    uint32_t look = lookalike_next_visible(reader);
    while (look == ' ') look = lookalike_next_visible(reader);
    return look;
}

/* Reads past any blanks and the word. Returns false if the text is something else. */
static bool lookalike_take(lookalike_reader *reader, const char *word) {
    if (lookalike_next_nonblank(reader) != (uint8_t)*word) return false;
    while (*++word) {
        if (lookalike_next_visible(reader) != (uint8_t)*word) return false;
    }
    return true;
}

static bool lookalike_report(uint32_t character, reel_lookalike *found) {
    if (!character) return false;
    snprintf(found->description, sizeof found->description, "U+%04X (%s)", (unsigned)character,
             lookalike_find(character)->name);
    return true;
}

bool reel_lookalike_hides_command(const reel_statement *statement, const char *name, reel_lookalike *found) {
    lookalike_reader reader = {statement->command, 0};
    if (statement->is_ascii || !lookalike_take(&reader, name)) return false;
    uint32_t after = lookalike_next_nonblank(&reader);
    return (after == 0 || after == ':' || after == ';') && lookalike_report(reader.first, found);
}

bool reel_lookalike_hides_comment(const reel_statement *statement, reel_lookalike *found) {
    lookalike_reader reader = {statement->command, 0};
    uint32_t first = lookalike_next_nonblank(&reader);
    /* A command that is only blanks comes before a colon: that is how narration is written. */
    bool empty = first == 0 && strstr(statement->command, statement->content->value) && *statement->content->value;
    return (first == ';' || empty) && lookalike_report(reader.first, found);
}

/* Reads an argument's name, and gives the character that ends it. Gives REEL_NONE if the text is something else. */
static uint32_t lookalike_take_argument(lookalike_reader *reader, const char *name) {
    if (!lookalike_take(reader, name)) return REEL_NONE;
    uint32_t after = lookalike_next_visible(reader);
    return after == 0 || after == '=' || after == ';' || after == ':' || after == ' ' ? after : REEL_NONE;
}

/* Looks for the argument behind a space or a hyphen that is not the ASCII one. */
static bool lookalike_hides_in_text(const char *text, const char *name, reel_lookalike *found) {
    uint32_t blank = 0; /* The odd space or invisible character just before. */
    for (lookalike_reader reader = {text, 0}; *reader.at; reader.first = 0) {
        uint32_t look = lookalike_step(&reader);
        if (look == '-' && (blank || reader.first) && *reader.at == *name) {
            lookalike_reader rest = reader;
            uint32_t cause = reader.first ? reader.first : blank, after = lookalike_take_argument(&rest, name);
            /* With a space after it, it may well be a word of a sentence. */
            if (after == 0 || after == '=' || after == ';') return lookalike_report(cause, found);
        }
        blank = look == ' ' || look == LOOKALIKE_INVISIBLE ? reader.first : 0;
    }
    return false;
}

bool reel_lookalike_hides_argument(const reel_statement *statement, const char *name, reel_lookalike *found) {
    if (statement->is_ascii) return false;
    if (lookalike_hides_in_text(statement->content->value, name, found)) return true;
    for (uint32_t i = 0; i < statement->argument_count; i++) {
        const reel_script_piece *argument = &statement->arguments[i];
        lookalike_reader reader = {argument->name, 0};
        if ((lookalike_take_argument(&reader, name) != REEL_NONE && lookalike_report(reader.first, found)) ||
            lookalike_hides_in_text(argument->name, name, found) ||
            lookalike_hides_in_text(argument->value, name, found)) {
            return true;
        }
    }
    return false;
}

bool reel_lookalike_in_value(const char *value, reel_lookalike *found) {
    if (*value == '{' || *value == '[') return false;
    /* A file's name may hold full-width punctuation, so only what follows its last dot counts. */
    const char *dot = strrchr(value, '.');
    bool numeric = true;
    uint32_t first = 0;
    for (lookalike_reader reader = {value, 0}; *reader.at; reader.first = 0) {
        uint32_t look = lookalike_step(&reader);
        /* Emoji and some scripts are written with joiners. */
        bool joins = (reader.first == 0x200c || reader.first == 0x200d) && (uint8_t)*reader.at >= 0x80;
        if ((look == LOOKALIKE_INVISIBLE && !joins) || (look == ';' && reader.first && (!dot || reader.at > dot))) {
            return lookalike_report(reader.first, found);
        }
        numeric &= (look >= '0' && look <= '9') || look == '.' || look == '-';
        if (!first) first = reader.first;
    }
    return numeric && lookalike_report(first, found);
}
