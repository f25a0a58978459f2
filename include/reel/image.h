/* reel-image: image decoding, for hosts that have none, so that loading a bundle is one call. */
#ifndef REEL_IMAGE_H
#define REEL_IMAGE_H

#include "reel/movie.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Decodes PNG, and WebP if reel-image was built with libwebp. Any thread may use it. */
REEL_API reel_decoder reel_image_decoder(void);

/* reel_movie_load() with that decoder, unless `desc` has its own. */
REEL_API reel_movie *reel_image_load_movie(const char *path, const reel_movie_desc *desc, reel_error *err);

#ifdef __cplusplus
}
#endif
#endif
