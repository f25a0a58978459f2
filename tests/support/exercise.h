/* What the fuzzers do with a movie that has loaded. */
#ifndef REEL_TEST_EXERCISE_H
#define REEL_TEST_EXERCISE_H

#include "reel/movie.h"

/* Limits under which any input is quick. */
reel_movie_desc test_small_movie_desc(void);
/* Gives the pages pixels, then asks the movie everything and draws its first animations at several times. */
void test_exercise_movie(reel_movie *movie);

#endif
