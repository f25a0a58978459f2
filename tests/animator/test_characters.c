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

/* The lower layer has only begun a fade, or has all but ended it, when the upper one gets its first track. */
static void test_a_first_track_on_a_second_layer_does_not_pop(void **state) {
    (void)state;
    reel_movie *movie = convert(test_source_path("samples/hero.swf").text, 0.33f);
    for (int late = 0; late < 2; late++) {
        rig r = rig_open(movie, "{'clips': {'walk': {'animation': 'walk'}, 'hit': {'animation': 'hit'}}, 'layers': ["
                                " {'name': 'low', 'default_state': 'walk',"
                                "  'states': [{'name': 'walk', 'clip': 'walk'}, {'name': 'hit', 'clip': 'hit'}]},"
                                " {'name': 'high', 'weight': 0.5, 'states': [{'name': 'over', 'clip': 'walk'}]}]}");
        r.camera = reel_matrix_at(r.camera.tx + 7, r.camera.ty + 39, 0.33f);
        rig_update(&r, 10);
        rig_switch(&r, (reel_switch_desc){"hit", "low", .offset = 0.3, .duration = 400, .mode = REEL_FADE_POSE});
        rig_update(&r, late ? 370 : 30);
        picture before = rig_picture(&r);
        rig_switch(&r, (reel_switch_desc){"over", "high", .duration = 400, .mode = REEL_FADE_POSE});
        rig_update(&r, 0.01);
        picture after = rig_picture(&r);
        CHECK_NEAR(late ? "late" : "early", picture_compare(&before, &after).mean, 0, 0.02);
        rig_close(&r);
    }
    reel_movie_destroy(movie);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_the_demo_character),
                                       cmocka_unit_test(test_a_first_track_on_a_second_layer_does_not_pop),
                                       cmocka_unit_test(test_a_shipped_character)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
