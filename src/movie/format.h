/* What the writers and the loaders of a bundle agree on. docs/bundle.md describes the files. */
#ifndef REEL_MOVIE_FORMAT_H
#define REEL_MOVIE_FORMAT_H

#include "movie/data.h"

/* Each rises only when an older reader would get a file wrong. New fields and tables alone do not raise it. */
enum { REEL_JSON_VERSION = 1, REEL_BINARY_VERSION = 1 };

#define REEL_JSON_FILE "animation.json"
#define REEL_BINARY_FILE "animation.reel"
/* Lists the files that reel wrote in a folder, and names the animation file among them. */
#define REEL_MANIFEST_FILE ".reel-bundle"
/* If this subfolder has a manifest, a write was interrupted, and it holds the files not yet moved into place. */
#define REEL_PENDING_FOLDER ".reel-pending"
/* The Godot form keeps its resources and pages in a folder named after the movie, with this suffix. */
#define REEL_GODOT_SUFFIX ".sprites"

/* Indexed by reel_blend, reel_action_type and reel_sound_command; NULL ends each. */
extern const char *const reel_blend_names[];
extern const char *const reel_action_names[];
extern const char *const reel_playback_commands[];

/* A key's `placed` when the file gives none: the same symbol on the very next frame is the same instance. `previous` is
 * the key before it in its lane, or NULL. */
static inline uint32_t reel_default_placed(const reel_key *key, const reel_key *previous) {
    bool continues = previous && previous->symbol == key->symbol && previous->start + previous->duration == key->start;
    return continues ? previous->placed : key->start;
}

typedef enum reel_field_kind {
    REEL_FIELD_NUMBER,      /* A float at `at` in reel_movie_filter. */
    REEL_FIELD_COLOR,       /* Four bytes at `at`. */
    REEL_FIELD_FLAGS,       /* `swf_flags`. */
    REEL_FIELD_VALUE,       /* The filter's value number `at`. */
    REEL_FIELD_VALUES_FROM, /* An array of its values from number `at` on. */
    REEL_FIELD_STOPS,       /* All of its values, as gradient stops. */
} reel_field_kind;

typedef struct reel_filter_field {
    const char *name; /* NULL ends the fields. */
    reel_field_kind kind;
    uint32_t at;
} reel_filter_field;

/* How a filter is spelled in JSON. */
typedef struct reel_filter_format {
    const char *name;
    reel_filter_field fields[9];
} reel_filter_format;

enum { REEL_FLASH_FILTER_COUNT = REEL_FILTER_GRADIENT_BEVEL + 1 };
extern const reel_filter_format reel_filter_formats[REEL_FLASH_FILTER_COUNT];

/* A binary bundle is this header, `table_count` entries, and the tables that they point to. */
#define REEL_BINARY_MAGIC "\x89REEL\r\n\x1a"

typedef struct reel_binary_header {
    char magic[8];
    uint32_t version, file_size, table_count, reserved;
} reel_binary_header;

typedef struct reel_binary_entry {
    char name[16]; /* A table of reel_movie_data, or "movie"; padded with NULs. */
    uint32_t offset, row_count;
    uint32_t row_size; /* The bytes that a row takes in the file. */
    /* How each of a row's first 32-bit words is stored: a REEL_WORD_* in two bits each, lowest first. */
    uint32_t packing;
} reel_binary_entry;

enum { REEL_WORD_WHOLE, REEL_WORD_HALF, REEL_WORD_ZERO };
enum { REEL_PACKED_WORDS = 16 };

/* How many bytes of a row's word are stored in the file. They are its low bytes, and the rest are zero. */
static inline uint32_t reel_packed_size(uint32_t packing, uint32_t word) {
    uint32_t kind = word < REEL_PACKED_WORDS ? packing >> 2 * word & 3 : REEL_WORD_WHOLE;
    return kind == REEL_WORD_WHOLE ? 4 : kind == REEL_WORD_HALF ? 2 : 0;
}

/* The one row of the table "movie". */
typedef struct reel_binary_movie {
    reel_string name;
    float frame_rate;
    reel_rect stage;
    reel_point anchor;
    uint32_t label_lengths;
} reel_binary_movie;

static inline bool reel_is_little_endian(void) {
    const uint32_t one = 1;
    return *(const unsigned char *)&one == 1;
}

#endif
