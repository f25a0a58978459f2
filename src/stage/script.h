/* The syntax of a WebGAL script: from text to statements, and from their arguments to values. */
#ifndef REEL_STAGE_SCRIPT_H
#define REEL_STAGE_SCRIPT_H

#include "base/array.h"
#include "base/buffer.h"
#include "reel/keyframes.h"

/* The content or one argument. */
typedef struct reel_script_piece {
    const char *name; /* NULL for the content. */
    const char *value;
    uint32_t column; /* Of the value in the joined line, from 1. */
    bool cut_short;  /* It ends where a space came before a minus sign and a digit. */
} reel_script_piece;

/* Valid until the next one is read. */
typedef struct reel_statement {
    uint32_t line; /* Its first. */
    const char *command;
    const reel_script_piece *content, *arguments;
    uint32_t argument_count;
    bool is_plain; /* All ASCII and without tabs, so it has no look-alikes. */
} reel_statement;

typedef struct reel_script {
    char *text;
    size_t size, at;
    uint32_t lines_read;
    reel_buffer joined, command;
    REEL_ARRAY(reel_script_piece) pieces;
    uint32_t first_garbled_line; /* The first with bytes that were not UTF-8, or 0. */
    bool only_cr;                /* Its lines end in CR alone, so it is one line. */
    bool failed;                 /* Memory ran out. */
    reel_allocator allocator;
} reel_script;

/* `file` is for messages. The script is to be closed after a failure too. */
bool reel_script_open(reel_script *script, reel_bytes contents, const char *file, const reel_allocator *allocator,
                      reel_error *err);
/* Returns false at the end, or once the script has `failed`. */
bool reel_script_next(reel_script *script, reel_statement *statement);
void reel_script_close(reel_script *script);

/* The first argument of that name, or NULL. */
const reel_script_piece *reel_statement_argument(const reel_statement *statement, const char *name);
/* An argument that does not fit the type counts as absent. Then these give NULL, false, NONE and false. */
const char *reel_statement_text(const reel_statement *statement, const char *name);
bool reel_statement_number(const reel_statement *statement, const char *name, double *value);
reel_override reel_statement_override(const reel_statement *statement, const char *name);
bool reel_statement_flag(const reel_statement *statement, const char *name);

/* Whether a statement's command would be `name` but for letter case, blanks or quotes, or a full-width colon. */
bool reel_statement_resembles(const reel_statement *statement, const char *name);

/* Whether the whole text is a finite decimal. */
bool reel_script_decimal(const char *text, double *value);
/* NONE if the text is no flag. */
reel_override reel_script_flag(const char *text);

#endif
