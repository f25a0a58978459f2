/* A binary bundle, through loading to drawing. */
#include "reel/movie.h"
#include "support/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0 || data[0] != 0x89) return -1; /* JSON has a fuzzer of its own. */
    reel_movie_desc desc = test_small_movie_desc();
    desc.in_place = size % 2 == 0;
    reel_error err;
    reel_movie *movie = reel_movie_load_memory((reel_bytes){data, size}, &desc, &err);
    if (movie) test_exercise_movie(movie);
    reel_movie_destroy(movie);
    return 0;
}
