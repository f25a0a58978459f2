/* A host may trap floating-point exceptions to catch its own NaNs, so playing and drawing must raise none. */
#include "support/check.h"

#include <fenv.h>

#include "base/buffer.h"
#include "reel/convert.h"
#include "reel/reel.h"

enum { WIDTH = 64, HEIGHT = 36 };

static reel_movie *convert(const char *path) {
    size_t size;
    char *swf = test_read_file(test_source_path(path).text, &size);
    reel_conversion *conversion = reel_convert((reel_bytes){swf, size}, &(reel_convert_desc){.scale = 0.2}, NULL);
    reel_movie *movie = reel_conversion_movie(conversion, NULL);
    reel_conversion_destroy(conversion);
    free(swf);
    return movie;
}

static reel_picture get_movie(void *movie, const reel_scene_picture *file) {
    (void)file;
    return (reel_picture){.movie = movie, .smooth = true};
}

static void write_script(reel_buffer *script, const reel_movie *movie) {
    reel_buffer_text(script, "changeFigure:a -id=a -duration=0;\n");
    for (uint32_t i = 0; i < reel_movie_animation_count(movie); i++) {
        reel_buffer_printf(script, "changeFigure:a -id=a -motion=%s -fade=400;\n", reel_movie_animation(movie, i).name);
    }
    for (uint32_t i = 0; i < reel_builtin_count(); i++) {
        reel_buffer_printf(script, "setAnimation:%s -target=a -next;\nwait:300;\n", reel_builtin_name(i));
        reel_buffer_text(script, "setTransform: -target=a -writeDefault -duration=0;\n");
    }
    reel_buffer_text(script, "setTransform:{\"scale\":{\"x\":0},\"gamma\":0} -target=a -zIndex=x;\nwait:200;\n");
}

static void play_scene(const char *path) {
    reel_movie *movie = convert(path);
    reel_buffer script = {0};
    write_script(&script, movie);
    static uint8_t rgba[WIDTH * HEIGHT * 4];
    reel_matrix camera = reel_matrix_at(0, 0, (float)WIDTH / REEL_STAGE_WIDTH);
    reel_error err;

    feclearexcept(FE_ALL_EXCEPT);
    reel_scene *scene = reel_scene_parse(test_text(script.data), NULL, &err);
    CHECK_OK(scene, err);
    reel_stage *stage = reel_stage_create(&(reel_stage_desc){.scene = scene, .pictures = {get_movie, movie}}, NULL);
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    reel_cpu_renderer *cpu = reel_cpu_create(NULL, NULL);
    CHECK("it has a length", reel_scene_length(scene) > 5000);
    while (reel_stage_time(stage) < reel_scene_length(scene)) {
        reel_draw_list_begin(list, &(reel_view){.camera = &camera});
        CHECK_OK(reel_stage_update(stage, 70, &err) && reel_stage_draw(stage, list) &&
                     reel_cpu_draw(cpu, list, &(reel_pixels){.data = rgba, .width = WIDTH, .height = HEIGHT}, &err),
                 err);
        if (fetestexcept(FE_INVALID | FE_DIVBYZERO)) {
            FAIL("%s: an exception on line %u", path, reel_scene_line_at(scene, reel_stage_time(stage)));
        }
    }
    reel_cpu_destroy(cpu);
    reel_draw_list_destroy(list);
    reel_stage_destroy(stage);
    reel_scene_destroy(scene);
    reel_buffer_free(&script);
    reel_movie_destroy(movie);
}

static void test_built_ins_fades_and_filters_raise_nothing(void **state) {
    (void)state;
#if defined(__clang__) && !defined(TEST_TRAPPING_MATH)
    /* Without -ftrapping-math, Clang may divide before the test that guards the division. */
    skip();
#endif
    play_scene("samples/hero.swf");
    play_scene("fuzz/seeds/swf/sampler.swf");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_built_ins_fades_and_filters_raise_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
