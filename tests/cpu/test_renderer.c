/* What must hold for any draw list: instruction sets, the cache, memory, and hostile input. */
#include "canvas.h"
#include "compare_kernels.h"

enum { WIDTH = 150, HEIGHT = 140, MEBIBYTE = 1 << 20 };

typedef struct picture {
    uint32_t pixels[HEIGHT][WIDTH];
} picture;

static picture first, second;

static reel_cpu_renderer *make_renderer(reel_cpu_desc desc) {
    reel_error err;
    reel_cpu_renderer *renderer = reel_cpu_create(&desc, &err);
    CHECK_OK(renderer, err);
    return renderer;
}

static bool try_drawing(reel_cpu_renderer *renderer, const reel_draw_list *list, picture *into, reel_error *err) {
    reel_pixels target = {(uint8_t *)into->pixels, WIDTH, HEIGHT, 0, true};
    scene_fill_backdrop(&target);
    return reel_cpu_draw(renderer, list, &target, err);
}

static void draw(reel_cpu_renderer *renderer, const reel_draw_list *list, picture *into) {
    reel_error err;
    CHECK_OK(try_drawing(renderer, list, into, &err), err);
}

static void check_same(const char *row, uint32_t seed) {
    if (memcmp(&first, &second, sizeof first) != 0) FAIL("%s: scene %u differs", row, (unsigned)seed);
}

static void test_vector_loops_equal_plain_c(void **state) {
    (void)state;
    CHECK_INT("scenes that differ", compare_kernels(400), 0);
}

static void test_the_cache_changes_no_picture(void **state) {
    (void)state;
    random_scene scene;
    CHECK("scene", scene_open(&scene, WIDTH, HEIGHT));
    reel_cpu_renderer *plain = make_renderer((reel_cpu_desc){.no_cache = true});
    reel_cpu_renderer *cached[] = {make_renderer((reel_cpu_desc){0}),
                                   make_renderer((reel_cpu_desc){.cache_bytes = 300000})};
    uint32_t hits[2] = {0};
    test_random random = {4};
    for (uint32_t frame = 0; frame < 400; frame++) {
        uint32_t seed = frame / 8 + test_random_below(&random, 3);
        scene.shift.x = test_random_below(&random, 4) == 0 ? (float)test_random_below(&random, 3) * 0.5f : 0;
        scene_build(&scene, seed);
        draw(plain, scene.list, &first);
        CHECK_INT("no cache", reel_cpu_last_stats(plain).cached_groups, 0);
        for (int i = 0; i < 2; i++) {
            draw(cached[i], scene.list, &second);
            check_same("cached", seed);
            hits[i] += reel_cpu_last_stats(cached[i]).cached_groups;
        }
    }
    CHECK("both caches were used", hits[0] > 50 && hits[1] > 20);
    reel_cpu_destroy(plain);
    for (int i = 0; i < 2; i++) reel_cpu_destroy(cached[i]);
    scene_close(&scene);
}

static void test_what_the_cache_notices(void **state) {
    canvas *c = *state;
    static const struct {
        const char *name;
        float x, alpha, blur, tint;
        uint32_t color, cached;
    } frames[] = {
        {"first sight", 20, 1, 4, 1, 0xff0000ff, 0},        {"second sight", 20, 1, 4, 1, 0xff0000ff, 0},
        {"third sight", 20, 1, 4, 1, 0xff0000ff, 1},        {"moved by whole pixels", 33, 1, 4, 1, 0xff0000ff, 1},
        {"the group fades", 20, 0.5f, 4, 1, 0xff0000ff, 1}, {"moved by half a pixel", 20.5f, 1, 4, 1, 0xff0000ff, 0},
        {"another filter", 20, 1, 4.5f, 1, 0xff0000ff, 0},  {"another tint", 20, 1, 4, 0.5f, 0xff0000ff, 0},
        {"other texels", 20, 1, 4, 1, 0x00ff00ff, 0},       {"the first again", 20, 1, 4, 1, 0xff0000ff, 1},
    };
    for (size_t i = 0; i < REEL_COUNT(frames); i++) {
        canvas_begin(c, 0);
        reel_draw_begin_group(c->list, REEL_BLEND_NORMAL, &(reel_color_transform){{1, 1, 1, frames[i].alpha}, {0}});
        reel_draw_filter(c->list, &(reel_filter){.type = REEL_FILTER_BLUR, .passes = 1, .blur_x = frames[i].blur},
                         NULL);
        canvas_rect(c, (reel_rect){frames[i].x, 20, 30, 30}, frames[i].color)->color.multiply[0] = frames[i].tint;
        reel_draw_end(c->list);
        canvas_draw(c);
        CHECK_INT(frames[i].name, reel_cpu_last_stats(c->renderer).cached_groups, frames[i].cached);
        CHECK_INT(frames[i].name, reel_cpu_last_stats(c->renderer).filtered_groups, 1 - frames[i].cached);
    }
}

/* Offscreen buffers are cut to what is visible, which must lose nothing that a filter would have pulled into view. */
static void test_a_smaller_target_shows_the_same(void **state) {
    canvas *c = *state;
    random_scene scene;
    CHECK("scene", scene_open(&scene, WIDTH, HEIGHT));
    for (uint32_t seed = 0; seed < 200; seed++) {
        scene_build(&scene, seed);
        draw(c->renderer, scene.list, &first);
        scene_fill_backdrop(&(reel_pixels){(uint8_t *)second.pixels, WIDTH, HEIGHT, 0, true});
        reel_error err;
        CHECK_OK(reel_cpu_draw(c->renderer, scene.list,
                               &(reel_pixels){(uint8_t *)second.pixels, 70, 50, WIDTH * sizeof(uint32_t), true}, &err),
                 err);
        for (int y = 0; y < 50; y++) {
            if (memcmp(first.pixels[y], second.pixels[y], 70 * sizeof(uint32_t)) != 0)
                FAIL("scene %u differs in row %d", (unsigned)seed, y);
        }
    }
    scene_close(&scene);
}

static void add_glowing_rects(canvas *c, int count) {
    canvas_begin(c, 0);
    reel_texture *texture = canvas_texture(c, 2, 2, (const uint32_t[]){0xff000020, 0x00ff0040, 0x0000ff10, 0});
    for (int i = 0; i < count; i++) {
        canvas_group(c, REEL_BLEND_NORMAL);
        reel_filter glow = {
            .type = REEL_FILTER_GLOW, .passes = 2, .color = {9, 99, 9, 99}, .blur_x = 3, .blur_y = 3, .strength = 1};
        reel_draw_filter(c->list, &glow, NULL);
        reel_draw_list_add_texture(c->list, texture, reel_matrix_at((float)i / 7, 0, 70), NULL);
        reel_draw_end(c->list);
    }
}

static void test_a_frame_too_large_is_drawn_in_parts(void **state) {
    canvas *c = *state;
    add_glowing_rects(c, 60);
    draw(c->renderer, c->list, &first);
    test_heap heap = {0};
    reel_cpu_renderer *tight = make_renderer(
        (reel_cpu_desc){.allocator = test_heap_allocator(&heap), .no_cache = true, .max_frame_bytes = 2 * MEBIBYTE});
    draw(tight, c->list, &second);
    check_same("in parts", 0);
    CHECK("it was split", reel_cpu_last_stats(tight).filtered_groups > 60);
    CHECK("within the limit", heap.peak_bytes < 2 * MEBIBYTE + 65536);
    add_glowing_rects(c, 2000);
    reel_error err;
    CHECK("too large even so", !try_drawing(tight, c->list, &second, &err));
    CHECK_INT("status", err.status, REEL_OVER_LIMIT);
    CHECK_CONTAINS("message", err.message, "over the limit of 2 MiB");
    reel_cpu_destroy(tight);
}

static void test_a_steady_state_allocates_nothing(void **state) {
    (void)state;
    random_scene scene;
    CHECK("scene", scene_open(&scene, WIDTH, HEIGHT));
    test_heap heap = {0};
    reel_cpu_renderer *renderer =
        make_renderer((reel_cpu_desc){.allocator = test_heap_allocator(&heap), .cache_bytes = MEBIBYTE});
    size_t calls = 0;
    for (uint32_t frame = 0; frame < 120; frame++) {
        if (frame == 30) calls = heap.calls;
        scene_build(&scene, frame % 30);
        draw(renderer, scene.list, &first);
    }
    CHECK_INT("after the first loop", heap.calls, calls);
    reel_cpu_destroy(renderer);
    CHECK_INT("leaks", heap.blocks, 0);
    scene_close(&scene);
}

static void test_any_allocation_may_fail(void **state) {
    canvas *c = *state;
    add_glowing_rects(c, 3);
    draw(c->renderer, c->list, &first);
    static picture untouched;
    scene_fill_backdrop(&(reel_pixels){(uint8_t *)untouched.pixels, WIDTH, HEIGHT, 0, true});
    test_heap heap = {0};
    do {
        heap = (test_heap){.fail_at = heap.fail_at + 1};
        reel_error err = {0};
        reel_cpu_renderer *renderer =
            reel_cpu_create(&(reel_cpu_desc){.allocator = test_heap_allocator(&heap), .cache_bytes = MEBIBYTE}, &err);
        for (int frame = 0; renderer && frame < 4; frame++) {
            bool is_drawn = try_drawing(renderer, c->list, &second, &err);
            CHECK("all or nothing", memcmp(&second, is_drawn ? &first : &untouched, sizeof second) == 0);
            CHECK("it recovers", is_drawn || frame == 0);
        }
        CHECK_INT("status", err.status, heap.calls >= heap.fail_at ? REEL_NO_MEMORY : REEL_OK);
        reel_cpu_destroy(renderer);
        CHECK_INT("leaks", heap.blocks, 0);
    } while (heap.calls >= heap.fail_at);
}

static void test_hostile_lists(void **state) {
    (void)state;
    random_scene scene;
    CHECK("scene", scene_open(&scene, WIDTH, HEIGHT));
    scene.is_hostile = true;
    test_heap heap = {0};
    reel_cpu_renderer *renderer = make_renderer((reel_cpu_desc){.allocator = test_heap_allocator(&heap)});
    for (uint32_t seed = 0; seed < 120; seed++) {
        scene_build(&scene, seed);
        reel_error err;
        if (!try_drawing(renderer, scene.list, &first, &err))
            CHECK_INT("only a limit stops it", err.status, REEL_OVER_LIMIT);
    }
    CHECK("memory", heap.peak_bytes < (size_t)330 * MEBIBYTE);
    reel_cpu_destroy(renderer);
    scene_close(&scene);
}

static void test_extremes(void **state) {
    canvas *c = *state;
    canvas_begin(c, 0);
    canvas_rect(c, (reel_rect){-1e9f, -1e9f, 2e9f, 2e9f}, 0x102030ff);
    canvas_rect(c, (reel_rect){0, 0, 50, 50}, 0xffffffff)->corners[2].x = NAN;
    reel_texture *placeholder = reel_texture_create(&(reel_texture_desc){.pixels = {.width = 50, .height = 50}}, NULL);
    reel_draw_list_add_texture(c->list, placeholder, reel_matrix_identity(), NULL);
    canvas_draw(c);
    reel_texture_destroy(placeholder);
    canvas_check(c, "an enormous quad shows; one with NaN or no pixels does not", 20, 20, 0x102030ff, 0);

    for (int depth = REEL_MAX_SCOPE_DEPTH; depth <= REEL_MAX_SCOPE_DEPTH + 1; depth++) {
        canvas_begin(c, 0);
        for (int i = 0; i < depth; i++) {
            canvas_group(c, REEL_BLEND_LAYER);
            if (i % 2) reel_draw_filter(c->list, &(reel_filter){.type = REEL_FILTER_BLUR}, NULL);
        }
        canvas_rect(c, (reel_rect){0, 0, 9, 9}, 0xffffffff);
        reel_error err = {0};
        CHECK("nesting", try_drawing(c->renderer, c->list, &first, &err) == (depth == REEL_MAX_SCOPE_DEPTH));
        if (depth == REEL_MAX_SCOPE_DEPTH) CHECK_INT("marks left open are closed", first.pixels[4][4], UINT32_MAX);
        if (depth > REEL_MAX_SCOPE_DEPTH) CHECK_CONTAINS("message", err.message, "limit of 1024");
    }
}

static void test_endless_work_is_refused(void **state) {
    canvas *c = *state;
    canvas_begin(c, 0);
    canvas_group(c, REEL_BLEND_NORMAL);
    for (int i = 0; i < 255; i++) {
        reel_draw_filter(c->list, &(reel_filter){.type = REEL_FILTER_BLUR, .passes = 31, .blur_x = 255, .blur_y = 255},
                         NULL);
    }
    canvas_rect(c, (reel_rect){0, 0, 9, 9}, 0xffffffff);
    reel_error err;
    CHECK("255 of the widest blurs", !try_drawing(c->renderer, c->list, &first, &err));
    CHECK_CONTAINS("message", err.message, "passes over a pixel, over the limit of 4005 million");

    reel_cpu_renderer *impatient = make_renderer((reel_cpu_desc){.max_work = 2000000});
    for (int count = 5; count <= 50; count += 45) {
        add_glowing_rects(c, count);
        CHECK("a limit of one's own", try_drawing(impatient, c->list, &first, &err) == (count == 5));
    }
    reel_cpu_destroy(impatient);
}

static void test_bad_targets_and_textures(void **state) {
    canvas *c = *state;
    canvas_begin(c, 0);
    static uint8_t bytes[64];
    static const struct {
        reel_pixels pixels;
        const char *as_target, *as_texture;
    } cases[] = {
        {{NULL, 2, 2, 0, true}, "has no pixels", ""},
        {{bytes, 2, 2, 7, true}, "stride of 7 bytes", "stride of 7 bytes"},
        {{bytes, 70000, 1, 0, true}, "over the limit of 65536", "over the limit of 32768"},
        {{bytes, 0, 2, 0, true}, "", "has no size"},
    };
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_error target = {0}, texture = {0};
        CHECK("target", reel_cpu_draw(c->renderer, c->list, &cases[i].pixels, &target) == !*cases[i].as_target);
        CHECK_CONTAINS("target", target.message, cases[i].as_target);
        reel_texture *made = reel_texture_create(&(reel_texture_desc){.pixels = cases[i].pixels}, &texture);
        CHECK("texture", (made != NULL) == !*cases[i].as_texture);
        CHECK_CONTAINS("texture", texture.message, cases[i].as_texture);
        reel_texture_destroy(made);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_vector_loops_equal_plain_c),
        cmocka_unit_test(test_the_cache_changes_no_picture),
        cmocka_unit_test(test_what_the_cache_notices),
        cmocka_unit_test(test_a_smaller_target_shows_the_same),
        cmocka_unit_test(test_a_frame_too_large_is_drawn_in_parts),
        cmocka_unit_test(test_a_steady_state_allocates_nothing),
        cmocka_unit_test(test_any_allocation_may_fail),
        cmocka_unit_test(test_hostile_lists),
        cmocka_unit_test(test_extremes),
        cmocka_unit_test(test_endless_work_is_refused),
        cmocka_unit_test(test_bad_targets_and_textures),
    };
    return cmocka_run_group_tests(tests, canvas_set_up, canvas_tear_down);
}
