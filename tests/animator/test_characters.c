/* Fades on real characters: the demo, and a shipped one from the shared folder. */
#include "fades.h"
#include "reel/convert.h"

typedef struct character {
    float scale;
    reel_point centre;
    reel_point heart; /* A point of the world that is opaque in every pose of these fades. */
    const fade_case *fades;
    size_t fade_count;
} character;

static reel_movie *convert(const char *path, float scale) {
    size_t size;
    char *swf = test_read_file(path, &size);
    reel_error err;
    reel_conversion *conversion =
        reel_convert((reel_bytes){swf, size}, &(reel_convert_desc){.scale = scale, .prune = true}, &err);
    reel_movie *movie = conversion ? reel_conversion_movie(conversion, &err) : NULL;
    CHECK_OK(movie, err);
    reel_conversion_destroy(conversion);
    free(swf);
    return movie;
}

/* With no backdrop. */
static int alpha_at(const rig *r, reel_point world) {
    reel_point at = reel_matrix_apply(r->camera, world);
    picture p = {0};
    rig_draw(r);
    CHECK("draw", reel_cpu_draw(
                      r->renderer, r->list,
                      &(reel_pixels){&p.pixels[0][0][0], PICTURE_SIDE, PICTURE_SIDE, sizeof p.pixels[0], true}, NULL));
    return p.pixels[(int)at.y][(int)at.x][3];
}

static void check_character(const char *path, const character *c) {
    reel_movie *movie = convert(path, c->scale);
    for (const fade_case *fade = c->fades; fade != c->fades + c->fade_count; fade++) {
        rig r = rig_open(movie, NULL);
        r.camera = reel_matrix_at(r.camera.tx - c->centre.x * c->scale, r.camera.ty - c->centre.y * c->scale, c->scale);
        fade_start(&r, fade, 160);
        for (int step = 0; step < 10; step++, rig_update(&r, 16)) {
            CHECK_NEAR(fade->to, alpha_at(&r, c->heart), 255, 2);
            reel_draw_data data = reel_draw_list_data(r.list);
            CHECK("by pose", data.mark_count == 0 || data.marks[0].type != REEL_MARK_MIX);
        }
        check_three_loops(&r, fade->to, 7);
        check_fade_ends(fade->to, &r, fade, 5, 0.05);
        check_fade_is_even(fade->to, &r, fade);
        rig_close(&r);
    }
    reel_movie_destroy(movie);
}

static void test_the_demo_character(void **state) {
    (void)state;
    static const fade_case fades[] = {{"idle", "walk", 0.3, REEL_FADE_AUTO},
                                      {"walk", "hit", 0.3, REEL_FADE_AUTO},
                                      {"hit", "hit", 0.25, REEL_FADE_AUTO}};
    check_character(test_source_path("samples/hero.swf").text,
                    &(character){0.33f, {-20, -118}, {-15, -150}, fades, REEL_COUNT(fades)});
}

static void test_a_shipped_character(void **state) {
    (void)state;
    static const fade_case fades[] = {{"WAI", "ATT", 0.3, REEL_FADE_AUTO}, {"UDA", "UDA", 0.3, REEL_FADE_AUTO}};
    test_path path;
    if (!test_shared_path("corpus/swf/spirit2159src.swf", &path)) skip();
    check_character(path.text, &(character){0.18f, {110, -60}, {60, -40}, fades, REEL_COUNT(fades)});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_demo_character),
                                       cmocka_unit_test(test_a_shipped_character)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
