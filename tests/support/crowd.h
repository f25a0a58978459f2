/* Thirty of one character, out of phase at scale 0.4 in a 1280 x 720 frame: the load that the GL renderer is judged by.
 */
#ifndef REEL_TEST_CROWD_H
#define REEL_TEST_CROWD_H

#include "reel/player.h"

enum { TEST_CROWD_SIZE = 30, TEST_CROWD_WIDTH = 1280, TEST_CROWD_HEIGHT = 720 };

typedef struct test_crowd_desc {
    const char *animation; /* Default: the first. */
    bool smooth;
    bool jostled; /* At random places, overlapping, instead of in rows. */
    bool faded;   /* Each is half transparent. */
} test_crowd_desc;

typedef struct test_crowd {
    reel_player *players[TEST_CROWD_SIZE];
} test_crowd;

/* These end the program on failure. */
test_crowd test_crowd_create(const reel_movie *movie, test_crowd_desc desc);
/* Advances by a sixtieth of a second, and fills the list. */
void test_crowd_next_frame(test_crowd *crowd, reel_draw_list *list);
void test_crowd_destroy(test_crowd *crowd);

#endif
