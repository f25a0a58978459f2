/* The JSON writer. It places the commas, quotes and line breaks, so callers only say what the values are. */
#ifndef REEL_BASE_JSON_WRITE_H
#define REEL_BASE_JSON_WRITE_H

#include "base/buffer.h"

/* Set `out`, and the layout if any; the rest starts zeroed. Running out of memory shows as `out->failed`. */
typedef struct reel_json_writer {
    reel_buffer *out;
    uint8_t indent;                 /* Spaces for each level of reel_json_break_lines(). With 0 it is all one line. */
    bool spaced;                    /* A space follows each colon and comma. */
    bool closes_inline;             /* A closing bracket follows the last item, not a line break. */
    uint32_t arrays, broken, begun; /* A bit for each open array or object, the innermost lowest; 32 may be open. */
} reel_json_writer;

/* In every call, `key` names a member of the open object. It is NULL in an array, and for the outermost value. */
void reel_json_begin_object(reel_json_writer *json, const char *key);
void reel_json_begin_array(reel_json_writer *json, const char *key);
/* Gives each item of the array or object that was just begun a line of its own. */
void reel_json_break_lines(reel_json_writer *json);
void reel_json_end(reel_json_writer *json);

/* Always valid UTF-8, and safe in a terminal and inside an HTML script element. NULL is written as null. */
void reel_json_put_string(reel_json_writer *json, const char *key, const char *text);
void reel_json_put_bool(reel_json_writer *json, const char *key, bool value);
void reel_json_put_integer(reel_json_writer *json, const char *key, uint64_t value);
void reel_json_put_double(reel_json_writer *json, const char *key, double value);
/* With only the digits that a float needs. */
void reel_json_put_float(reel_json_writer *json, const char *key, float value);
void reel_json_put_floats(reel_json_writer *json, const char *key, const float *values, uint32_t count);
/* `text` is JSON already. */
void reel_json_put_raw(reel_json_writer *json, const char *key, const char *text);

#endif
