/* The GL renderer against the CPU renderer, on every case of the shared picture corpus. */
#include <stdio.h>

#include "gl/rig.h"
#include "image/pixels.h"
#include "reel/convert.h"
#include "reel/player.h"
#include "support/check.h"

typedef struct corpus_case {
    char name[128], file[256], scripts[8];
    uint32_t frame, color;
    reel_rect view;
} corpus_case;

static bool read_case(const char *line, corpus_case *row) {
    reel_rect *view = &row->view;
    return sscanf(line, "%127[^\t]\t%255[^\t]\t%u\t%f,%f,%f,%f\t#%x\t%7s", row->name, row->file, &row->frame, &view->x,
                  &view->y, &view->width, &view->height, &row->color, row->scripts) == 9;
}

static reel_movie *convert(const corpus_case *row) {
    char relative[300];
    snprintf(relative, sizeof relative, "corpus/%s", row->file);
    test_path path;
    CHECK(row->name, test_shared_path(relative, &path));
    size_t size;
    char *swf = test_read_file(path.text, &size);
    reel_error err;
    reel_convert_desc desc = {.file = row->file, .whole_movie = true, .prune = true};
    reel_conversion *conversion = reel_convert((reel_bytes){swf, size}, &desc, &err);
    free(swf);
    CHECK_OK(conversion, err);
    reel_movie *movie = reel_conversion_movie(conversion, &err);
    reel_conversion_destroy(conversion);
    CHECK_OK(movie, err);
    return movie;
}

static void check_case(gl_rig *rig, const reel_movie *movie, const corpus_case *row) {
    reel_error err;
    reel_player_desc desc = {.root = REEL_ROOT_KEEP, .no_scripts = strcmp(row->scripts, "off") == 0};
    reel_player *player = reel_player_create(movie, &desc, &err);
    CHECK_OK(player, err);
    reel_player_seek_frame(player, row->frame);
    reel_matrix camera = reel_matrix_at(-row->view.x, -row->view.y, 1);
    reel_draw_list_begin(rig->list, &(reel_view){&camera, {0, 0, row->view.width, row->view.height}});
    CHECK(row->name, reel_player_draw(player, rig->list));

    reel_pixels backdrop = gl_backdrop((uint32_t)row->view.width, (uint32_t)row->view.height);
    reel_pixels_fill(&backdrop, (uint8_t[4]){row->color >> 16, row->color >> 8 & 255, row->color & 255, 255});
    gl_check_list(row->name, rig, &backdrop, gl_close);
    free(backdrop.data);
    reel_player_destroy(player);
}

static void test_every_case(void **state) {
    test_path path;
    CHECK("cases.tsv", test_shared_path("corpus/cases.tsv", &path));
    char *table = test_read_file(path.text, &(size_t){0}), *rest = NULL;
    reel_movie *movie = NULL;
    corpus_case row, previous = {0};
    int count = 0;
    strtok_r(table, "\n", &rest);
    for (char *line; (line = strtok_r(NULL, "\n", &rest)); previous = row, count++) {
        CHECK(line, read_case(line, &row));
        if (strcmp(row.file, previous.file) != 0) {
            reel_movie_destroy(movie);
            movie = convert(&row);
        }
        check_case(*state, movie, &row);
    }
    CHECK("cases.tsv", count > 0);
    reel_movie_destroy(movie);
    free(table);
}

int main(void) {
    if (!test_shared_path("corpus/cases.tsv", &(test_path){0})) return 77;
    gl_rig rig = gl_rig_open(REEL_GL_ES);
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(test_every_case, &rig)};
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    gl_rig_close(&rig);
    return failed;
}
