/* The JSON reader. It builds a tree that remembers where each value stood, for messages. */
#ifndef REEL_BASE_JSON_H
#define REEL_BASE_JSON_H

#include "base/error.h"
#include "base/memory.h"

typedef enum reel_json_type {
    REEL_JSON_NULL,
    REEL_JSON_BOOL,
    REEL_JSON_NUMBER,
    REEL_JSON_STRING,
    REEL_JSON_ARRAY,
    REEL_JSON_OBJECT,
} reel_json_type;

typedef struct reel_json {
    unsigned type : 3;    /* A reel_json_type. */
    unsigned offset : 29; /* In the text, for messages. It stops rising at 512 MiB. */
    uint32_t count;       /* Of `items` in an array or object, otherwise 0. */
    const char *key;      /* In an object, otherwise NULL. Members are in the file's order, repeats included. */
    union {
        bool boolean;
        double number;      /* Infinite for 1e999. */
        const char *string; /* Valid UTF-8: \u0000 and lone surrogates become U+FFFD. */
        const struct reel_json *items;
    };
} reel_json;

typedef struct reel_json_desc {
    const char *file;    /* For messages; borrowed for the document's life. */
    bool lenient;        /* Take comments and trailing commas. Default: strict RFC 8259. */
    uint32_t max_depth;  /* Default: 64. */
    uint32_t first_line; /* Where the text is a piece of a file. Default: 1. */
    reel_allocator allocator;
} reel_json_desc;

typedef struct reel_json_document {
    reel_json root;
    const char *file;
    char *text, *strings;
    uint32_t first_line;
    reel_arena arena;
} reel_json_document;

/* Decodes `file` as reel_text_read() does. A fault is REEL_BAD_FORMAT, as "FILE:LINE:COLUMN: CAUSE", and leaves nothing
 * to free. Text so dense with values that its tree would dwarf it is REEL_OVER_LIMIT. */
bool reel_json_parse(reel_json_document *document, reel_bytes file, const reel_json_desc *desc, reel_error *err);
void reel_json_free(reel_json_document *document);

/* The last member with that key. NULL if there is none, or if `object` is NULL or no object. */
const reel_json *reel_json_get(const reel_json *object, const char *key);

static inline bool reel_json_is(const reel_json *value, reel_json_type type) {
    return value && value->type == type;
}

/* "a number", "an object" and so on, for messages. */
const char *reel_json_type_name(reel_json_type type);

/* Fails with "FILE:LINE:COLUMN: PATH: CAUSE", where PATH leads to `value`, such as `$.layers[0].name`. It searches the
 * document, so it is for errors and a bounded number of warnings. */
void reel_json_set_error(const reel_json_document *document, const reel_json *value, reel_error *err,
                         reel_status status, const char *format, ...) REEL_PRINTF(5);
/* Fails with "FILE:LINE:COLUMN: CAUSE" for a place in the document's text. */
bool reel_json_fail_at(const reel_json_document *document, size_t offset, reel_error *err, reel_status status,
                       const char *cause);

#endif
