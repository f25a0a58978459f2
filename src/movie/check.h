/* The one check of a movie's tables. Everything that reads them afterwards relies on it:
 * - Every index and range is inside its table, every number is finite, and every string is valid UTF-8.
 * - No two owners share a row of `lanes`, `keys`, `labels`, `actions` or `variants`, and rows are in the order that
 *   data.h gives.
 * - A key lasts at least a frame and ends within its timeline. So do labels, actions and the targets of gotos, except
 *   that a timeline of no frames may have labels on frame 0. Only animations have REEL_ACTION_LEAVE.
 * - A filter has the values of its type, and an image lies inside its page.
 * - No sprite contains itself, and nesting and parts in one frame are within the limits. */
#ifndef REEL_MOVIE_CHECK_H
#define REEL_MOVIE_CHECK_H

#include "movie/data.h"

/* Frame numbers stay exact as floats, and their sums cannot wrap. */
enum { REEL_MAX_FRAMES = 1 << 24 };

/* `limits` must have its defaults filled in. `file` is for messages. */
bool reel_movie_check(const reel_movie_data *data, const char *file, const reel_limits *limits,
                      const reel_allocator *allocator, reel_error *err);

/* Only the last step of reel_movie_check(): cycles, nesting and parts. The tables must be valid otherwise. */
bool reel_movie_check_nesting(const reel_movie_data *data, const char *file, const reel_limits *limits,
                              const reel_allocator *allocator, reel_error *err);

#endif
