/* What a movie can play besides its root's animations: its exported and labelled symbols.
 *
 * Loading appends an ordinary animation to the tables for each such symbol and each of its labels, so that the pose
 * needs no rule of its own for them. A bundle never holds those rows. */
#ifndef REEL_MOVIE_PLAYABLE_H
#define REEL_MOVIE_PLAYABLE_H

#include "movie/movie.h"

/* Names this long are neither hashed nor copied: a binary bundle can give one huge string to any number of rows. */
enum { REEL_LONG_NAME = 256 };

static inline bool reel_name_is_short(const char *name) {
    size_t size = 0;
    while (size < REEL_LONG_NAME && name[size]) size++;
    return size < REEL_LONG_NAME;
}

/* playable.c: appends the animations to checked tables, and fills `symbol_animations` and `names`. */
bool reel_add_symbol_animations(reel_movie *movie, const char *file, const reel_movie_desc *desc, reel_error *err);

/* find_animation.c: adds an animation to `names`, unless its name is taken. Returns false if memory ran out. */
bool reel_index_animation_name(reel_movie *movie, const reel_movie_data *data, uint32_t animation);
/* The animation called `name` or `anim_` + `name`, preferring the root's; or REEL_NONE. */
uint32_t reel_animation_named(const reel_movie *movie, const reel_movie_data *data, const char *name);
/* The index of the symbol whose exported name, or failing that whose id, is the first `size` bytes of `text`; or
 * REEL_NONE. */
uint32_t reel_find_symbol(const reel_movie_data *data, const char *text, size_t size);
uint32_t reel_symbol_with_id(const reel_movie_data *data, uint64_t id);

/* suggest.c: fills `suggested`. False if memory ran out. */
bool reel_suggest_animations(reel_movie *movie);

#endif
