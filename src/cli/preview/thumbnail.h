/* The small picture by which a movie is known in a gallery. */
#ifndef REEL_CLI_PREVIEW_THUMBNAIL_H
#define REEL_CLI_PREVIEW_THUMBNAIL_H

#include "base/buffer.h"
#include "reel/movie.h"

/* Appends a WebP of an early moment that shows plenty, or nothing if it finds the movie blank. */
bool cli_draw_thumbnail(const reel_movie *movie, reel_buffer *webp, reel_error *err);

#endif
