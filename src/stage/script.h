/* The syntax of a WebGAL script: from text to statements, and from their arguments to values. */
#ifndef REEL_STAGE_SCRIPT_H
#define REEL_STAGE_SCRIPT_H

#include "base/array.h"
#include "base/buffer.h"
#include "reel/keyframes.h"

/* A statement is `command:content -name=value`. A piece is its content, or one of its arguments. */
typedef struct reel_script_piece {
    const char *name; /* NULL for the content. */
    const char *value;
    uint32_t column; /* Of the value in the joined line, from 1. */
    bool cut_short;  /* It is followed by something like " -100", which was probably meant as part of it. */
} reel_script_piece;

/* Valid until the next one is read. */
typedef struct reel_statement {
    uint32_t line, end_line; /* They differ if it continues on later lines. */
    const char *command;
    const reel_script_piece *content, *arguments;
    uint32_t argument_count;
    bool is_ascii; /* And without tabs, so stage/lookalikes.h has nothing to find in it. */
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
/* An argument's value. If it is absent or not of that type, these give NULL, false or REEL_OVERRIDE_NONE. */
const char *reel_statement_text(const reel_statement *statement, const char *name);
bool reel_statement_number(const reel_statement *statement, const char *name, double *value);
reel_override reel_statement_override(const reel_statement *statement, const char *name);
bool reel_statement_flag(const reel_statement *statement, const char *name);

/* Whether a statement's command would be `name` but for letter case, blanks or quotes, or a full-width colon. */
bool reel_statement_resembles(const reel_statement *statement, const char *name);

/* Whether the whole text is a finite decimal. */
bool reel_script_decimal(const char *text, double *value);
/* Reads "true", "false" or a number. Anything else gives REEL_OVERRIDE_NONE. */
reel_override reel_script_flag(const char *text);

#endif
