#include "support/crowd.h"

#include <stdio.h>
#include <stdlib.h>

#include "support/support.h"

enum { COLUMNS = 6, ROWS = TEST_CROWD_SIZE / COLUMNS };

static void require(bool ok, const char *message) {
    if (ok) return;
    fprintf(stderr, "crowd: %s\n", message);
    exit(1);
}

test_crowd test_crowd_create(const reel_movie *movie, test_crowd_desc desc) {
    const float scale = 0.4f;
    test_crowd crowd;
    test_random random = {16};
    for (int i = 0; i < TEST_CROWD_SIZE; i++) {
        reel_error err;
        reel_player *player = crowd.players[i] =
            reel_player_create(movie, &(reel_player_desc){.animation = desc.animation, .smooth = desc.smooth}, &err);
        require(player != NULL, err.message);
        reel_rect bounds = reel_player_bounds(player);
        int column = i % COLUMNS, row = i / COLUMNS;
        double x = desc.jostled ? test_random_between(&random, 0.1, 0.9) : (column + 0.5) / COLUMNS;
        double y = desc.jostled ? test_random_between(&random, 0.1, 0.9) : (row + 0.5) / ROWS;
        x = x * TEST_CROWD_WIDTH - scale * (bounds.x + bounds.width / 2);
        y = y * TEST_CROWD_HEIGHT - scale * (bounds.y + bounds.height / 2);
        reel_player_set_transform(player, reel_matrix_at((float)x, (float)y, scale));
        if (desc.faded) reel_player_set_alpha(player, 0.5f);
        reel_player_seek(player, reel_player_length(player) * i / TEST_CROWD_SIZE);
    }
    return crowd;
}

void test_crowd_next_frame(test_crowd *crowd, reel_draw_list *list) {
    reel_draw_list_begin(list, &(reel_view){.visible = {0, 0, TEST_CROWD_WIDTH, TEST_CROWD_HEIGHT}});
    for (int i = 0; i < TEST_CROWD_SIZE; i++) {
        reel_player_update(crowd->players[i], 1000.0 / 60);
        require(reel_player_draw(crowd->players[i], list), "out of memory");
    }
}

void test_crowd_destroy(test_crowd *crowd) {
    for (int i = 0; i < TEST_CROWD_SIZE; i++) reel_player_destroy(crowd->players[i]);
}
