/* Fills a movie's tables, storing equal strings, filter lists and styles once. Rows of the other tables are added with
 * REEL_PUSH on `data`, using `allocator`. */
#ifndef REEL_MOVIE_BUILDER_H
#define REEL_MOVIE_BUILDER_H

#include "base/hash.h"
#include "movie/data.h"

typedef struct reel_movie_builder {
    reel_movie_data data;
    reel_allocator allocator;
    reel_hash_index strings, filter_lists, styles;
} reel_movie_builder;

/* Starts with the empty string and the default style. Each call here returns false if memory ran out. */
bool reel_builder_init(reel_movie_builder *builder, const reel_allocator *allocator);
/* Frees `data` too, unless it was moved out and zeroed. */
void reel_builder_free(reel_movie_builder *builder);

bool reel_builder_string(reel_movie_builder *builder, const char *text, reel_string *string);
/* Stores a list of filters. Each one's `first_value` indexes `values`. Its `flags`, `passes` and offset are derived
 * here from `type`, `swf_flags`, `angle` and `distance`. */
bool reel_builder_filters(reel_movie_builder *builder, const reel_movie_filter *filters, uint32_t count,
                          const float *values, reel_range *range);
bool reel_builder_style(reel_movie_builder *builder, const reel_style *style, uint32_t *index);
/* Adds `playback`, and sets its `label` to a fresh copy of the text, whose offset then identifies it. */
bool reel_builder_playback(reel_movie_builder *builder, const char *label, reel_playback *playback);

void reel_movie_data_free(reel_movie_data *data, const reel_allocator *allocator);
bool reel_movie_data_copy(reel_movie_data *copy, const reel_movie_data *data, const reel_allocator *allocator);

#endif
