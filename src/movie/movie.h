/* A loaded movie: checked tables, a texture for each page, and what the pose precomputes from them. */
#ifndef REEL_MOVIE_MOVIE_H
#define REEL_MOVIE_MOVIE_H

#include "movie/data.h"
#include "reel/movie.h"

typedef struct reel_pose_index reel_pose_index;

struct reel_movie {
    reel_movie_data data; /* Every index is in range, every number finite, and no sprite contains itself. */
    reel_texture **pages;
    reel_pose_index *index;
    void *storage; /* The binary bundle that the tables point into, if the movie owns it. */
    reel_allocator allocator;
};

/* Checks `data` as check.h says and takes it over, also on failure. Its tables came from `desc->allocator`, except that
 * one with no capacity is borrowed. The pages have no pixels yet. `file` is for messages. */
reel_movie *reel_movie_from_data(reel_movie_data *data, const char *file, const reel_movie_desc *desc, reel_error *err);
/* Frees the tables that are not borrowed. */
void reel_movie_release_data(reel_movie_data *data, const reel_allocator *allocator);

#endif
