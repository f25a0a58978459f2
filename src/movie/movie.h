/* A loaded movie: checked tables, a texture for each page, and what the pose precomputes from them. */
#ifndef REEL_MOVIE_MOVIE_H
#define REEL_MOVIE_MOVIE_H

#include "base/hash.h"
#include "movie/data.h"
#include "reel/movie.h"

typedef struct reel_pose_index reel_pose_index;

/* Which symbol, and which of its labels, an appended animation plays. */
typedef struct reel_symbol_animation {
    uint32_t symbol;      /* REEL_NONE in the first row, which is the unused index after the root's animations. */
    uint32_t label_start; /* Where the label starts in its name, SYMBOL/LABEL. 0 if it is the whole symbol. */
} reel_symbol_animation;

struct reel_movie {
    reel_movie_data data;          /* Every index is in range, every number finite, and no sprite contains itself. */
    uint32_t root_animation_count; /* The rest of `data.animations` play symbols; see playable.h. */
    REEL_ARRAY(reel_symbol_animation) symbol_animations; /* One for each of those, in order of symbol. */
    /* The animations that the artist likely meant to be played, best first. */
    REEL_ARRAY(uint32_t) suggested;
    /* Finds the root's animations and the exported symbols by name. */
    reel_hash_index names;
    struct {
#define REEL_DECLARE_COUNT(type, table) uint32_t table;
        REEL_MOVIE_TABLES(REEL_DECLARE_COUNT)
#undef REEL_DECLARE_COUNT
    } bundle_rows; /* How long each table was before the symbols' animations were appended. */
    reel_texture **pages;
    reel_pose_index *index;
    reel_bytes *sound_files; /* One for each sound, in one block with their contents. NULL in a loaded movie. */
    void *storage;           /* The binary bundle that the tables point into, if the movie owns it. */
    reel_allocator allocator;
};

/* Checks `data` as check.h says, and takes ownership of it even on failure. Its tables must come from
 * `desc->allocator`, except that one with no capacity is borrowed. The pages have no pixels yet. `file` is for
 * messages. */
reel_movie *reel_movie_from_data(reel_movie_data *data, const char *file, const reel_movie_desc *desc, reel_error *err);
/* The tables as a bundle holds them, to write it again. They are borrowed from the movie. */
static inline reel_movie_data reel_movie_bundle_data(const reel_movie *movie) {
    reel_movie_data data = movie->data;
#define REEL_SHORTEN_TABLE(type, table) data.table.count = movie->bundle_rows.table;
    REEL_MOVIE_TABLES(REEL_SHORTEN_TABLE)
#undef REEL_SHORTEN_TABLE
    return data;
}

/* Frees the tables that are not borrowed. */
void reel_movie_release_data(reel_movie_data *data, const reel_allocator *allocator);

#endif
