/* Reads typed values out of a JSON document. The first fault is kept, with its place, and later reads just give their
 * fallbacks, so it is enough to test `failed` once for each record. */
#ifndef REEL_MOVIE_LOAD_FIELDS_H
#define REEL_MOVIE_LOAD_FIELDS_H

#include "base/json.h"

typedef struct reel_fields {
    const reel_json_document *document;
    reel_error *err;
    bool failed;
} reel_fields;

void reel_fields_fail(reel_fields *fields, const reel_json *value, reel_status status, const char *format, ...)
    REEL_PRINTF(4);
/* Records an out-of-memory error unless `ok`, and returns `ok`. */
bool reel_fields_allocated(reel_fields *fields, bool ok);

/* Gets a required member. If it is missing or null, that is a fault, and the result is NULL. */
const reel_json *reel_fields_need(reel_fields *fields, const reel_json *object, const char *key);

/* In all of these, a `value` that is NULL or null gives NULL or the fallback, and one of another kind is a fault. */
const reel_json *reel_fields_as(reel_fields *fields, const reel_json *value, reel_json_type type);
const char *reel_fields_string(reel_fields *fields, const reel_json *value, const char *fallback);
bool reel_fields_bool(reel_fields *fields, const reel_json *value, bool fallback);
float reel_fields_float(reel_fields *fields, const reel_json *value, float fallback);
uint32_t reel_fields_integer(reel_fields *fields, const reel_json *value, uint32_t most, uint32_t fallback);
/* A symbol's id: a whole number, or its digits in a string as the Godot dialect has them. */
uint32_t reel_fields_id(reel_fields *fields, const reel_json *value);
/* An array of exactly `count` numbers. Returns whether `out` was filled. */
bool reel_fields_floats(reel_fields *fields, const reel_json *value, float *out, uint32_t count);
/* The position of a string in the NULL-terminated `names`. The fallback is 0. */
uint32_t reel_fields_choice(reel_fields *fields, const reel_json *value, const char *const *names);

/* The member's key, as a whole number. `what` is "an id" or "a depth". */
uint32_t reel_fields_key_number(reel_fields *fields, const reel_json *member, const char *what);

/* How many items an array or object has, or 0 for NULL. */
static inline uint32_t reel_fields_count(const reel_json *value) {
    return value ? value->count : 0;
}

#endif
