/* Loads a movie with reel-image's decoder. */
#include "reel/image.h"

reel_movie *reel_image_load_movie(const char *path, const reel_movie_desc *desc, reel_error *err) {
    reel_movie_desc with_decoder = desc ? *desc : (reel_movie_desc){0};
    if (!with_decoder.decoder.decode) with_decoder.decoder = reel_image_decoder();
    return reel_movie_load(path, &with_decoder, err);
}
