/* The state of reading one animation.json, in any of its dialects. */
#ifndef REEL_MOVIE_LOAD_READER_H
#define REEL_MOVIE_LOAD_READER_H

#include "movie/builder.h"
#include "movie/load/fields.h"
#include "movie/load/source.h"

/* What the file says about one id. Any of `sprite`, `image` and `centre` may be NULL. */
typedef struct reel_json_symbol {
    uint32_t id;
    uint32_t timeline; /* Or REEL_NONE. */
    uint32_t position; /* Its place in `symbols` before sorting. Until then, keys refer to it by this. */
    const reel_json *sprite, *image, *centre;
} reel_json_symbol;

typedef struct reel_json_reader {
    const reel_bundle_source *source;
    const reel_allocator *allocator;
    reel_fields fields;
    reel_movie_builder builder;
    bool versioned; /* The file has a `format_version`, so the quirks of other writers' files are not allowed for. */
    REEL_ARRAY(reel_json_symbol) symbols;
    reel_hash_index symbols_by_id, animations_by_name;
    REEL_ARRAY(reel_movie_filter) filters; /* The filters of the key being read. */
    REEL_ARRAY(float) values;              /* Their values. */
} reel_json_reader;

/* Appends a row to one of the movie's tables, and gives whether it could. */
#define REEL_READER_PUSH(reader, table, ...) \
    reel_fields_allocated(&(reader)->fields, REEL_PUSH((reader)->allocator, &(reader)->builder.data.table, __VA_ARGS__))

/* Like the field readers, all of these record a failure in `fields`. */

reel_string reel_reader_string(reel_json_reader *reader, const char *text);
reel_rect reel_reader_rect(reel_json_reader *reader, const reel_json *value);
/* The position in `symbols` of an id, which is added if it is new. REEL_NONE if memory ran out. */
uint32_t reel_reader_symbol(reel_json_reader *reader, uint32_t id);
/* The row of the animation that a string names. */
uint32_t reel_reader_animation(reel_json_reader *reader, const reel_json *name);

reel_range reel_read_filters(reel_json_reader *reader, const reel_json *list);
/* Adds a timeline and returns its row. `total_frames`, which may be NULL, is the length to use if the timeline gives
 * none. */
uint32_t reel_read_timeline(reel_json_reader *reader, const reel_json *timeline, const reel_json *total_frames);
/* Adds a symbol for each of the sorted `symbols`, with the images and pages of those that are graphics. */
void reel_read_symbols(reel_json_reader *reader);
void reel_read_sounds(reel_json_reader *reader);
/* Adds an event's playback. Returns the copy of `label` that the event must use as its name. */
reel_string reel_read_playback(reel_json_reader *reader, const reel_json *entry, const char *label);

#endif
