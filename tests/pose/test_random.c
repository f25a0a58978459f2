/* Random movies against a plain simulator, and the row cache against the builder. */
#include "movie/pose/cache.h"
#include "reel/cpu.h"
#include "simulator.h"

static void check_events(const char *row, const reel_player *player, const char *want) {
    reel_player_event_list events = reel_player_events(player);
    CHECK(row, !events.overflowed);
    for (uint32_t i = 0; i < events.count; i++) {
        size_t length = strlen(events.items[i].name);
        CHECK(row, strncmp(want, events.items[i].name, length) == 0 && want[length] == ' ');
        want += length + 1;
    }
    CHECK_STR(row, want, "");
}

/* A change that alters nothing, but has the passes run on instances. */
static reel_overrides *create_idle_overrides(const reel_movie *movie, const char *path) {
    reel_overrides *overrides = reel_overrides_create(movie, NULL, NULL);
    CHECK(path, overrides);
    reel_overrides_tint(overrides, reel_movie_find_part(movie, path, NULL), reel_color_identity(), NULL);
    return overrides;
}

static void test_seeking_equals_playing(void **state) {
    (void)state;
    static simulator sim;
    reel_draw_list *got = create_list(NULL), *want = create_list(NULL);
    uint64_t quads = 0, events = 0;
    for (uint32_t seed = 0; seed < 1500; seed++) {
        random_recipe recipe = {.random = {seed}, .whole_movie = seed % 2};
        reel_movie *movie = random_movie(&recipe);
        CHECK("precompute", reel_movie_precompute(movie, seed % 5 < 2 ? 0 : 1000 << seed % 11, NULL));
        reel_player_desc desc = {.root = REEL_ROOT_KEEP, .no_scripts = seed % 7 == 0, .max_events = 4096};
        reel_player *playing = create_player(movie, desc);
        desc.smooth = true;
        reel_player *seeking = create_player(movie, desc);
        reel_overrides *overrides = create_idle_overrides(movie, seed % 3 == 0 ? "#1" : "part");
        if (seed % 3 != 2) CHECK("overrides", reel_player_set_overrides(seeking, overrides, NULL));
        sim = (simulator){.movie = movie, .scripts = !desc.no_scripts};
        for (uint32_t tick = 0; tick < 70; tick++) {
            char row[64];
            snprintf(row, sizeof row, "seed %u, tick %u", seed, tick);
            sim_step(&sim);
            sim_draw(&sim, reel_matrix_identity(), want);
            reel_player_update(playing, tick == 0 ? 1 : TEST_FRAME_MS);
            draw_player(playing, NULL, got);
            check_same_quads(row, got, want);
            check_events(row, playing, sim.events);
            CHECK_INT(row, reel_player_frame(playing), sim.root->frame);
            reel_player_seek_frame(seeking, tick);
            draw_player(seeking, NULL, got);
            check_same_quads(row, got, want);
            quads += got->quads.count;
            events += reel_player_events(playing).count;
        }
        sim_free_clip(sim.root);
        reel_player_destroy(playing);
        reel_player_destroy(seeking);
        reel_overrides_destroy(overrides);
        reel_movie_destroy(movie);
    }
    CHECK("the movies are not empty", quads > 200000 && events > 20000);
    reel_draw_list_destroy(got);
    reel_draw_list_destroy(want);
}

enum { SIDE = 40 };

typedef struct picture {
    uint8_t pixels[SIDE][SIDE][4];
} picture;

static picture render(reel_cpu_renderer *renderer, const reel_draw_list *list, uint32_t backdrop) {
    picture result;
    for (size_t i = 0; i < sizeof result; i++) (&result.pixels[0][0][0])[i] = (uint8_t)(backdrop >> (24 - i % 4 * 8));
    reel_pixels target = {.data = &result.pixels[0][0][0], .width = SIDE, .height = SIDE, .premultiplied = true};
    reel_error err;
    CHECK_OK(reel_cpu_draw(renderer, list, &target, &err), err);
    return result;
}

static int largest_difference(const picture *a, const picture *b) {
    int largest = 0;
    for (size_t i = 0; i < sizeof *a; i++) {
        int difference = abs((&a->pixels[0][0][0])[i] - (&b->pixels[0][0][0])[i]);
        if (difference > largest) largest = difference;
    }
    return largest;
}

/* Bounds are of the geometry, and pixels are touched up to one beyond it for each pass of a filter. */
static void check_inside_bounds(const char *row, const picture *drawn, reel_rect bounds) {
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            if (drawn->pixels[y][x][3] < 8) continue;
            CHECK(row, x + 2 > bounds.x && x - 1 < bounds.x + bounds.width);
            CHECK(row, y + 2 > bounds.y && y - 1 < bounds.y + bounds.height);
        }
    }
}

static void test_shortcuts_keep_the_picture(void **state) {
    (void)state;
    static simulator sim;
    reel_draw_list *got = create_list(NULL), *want = create_list(NULL);
    reel_cpu_renderer *renderer = reel_cpu_create(NULL, NULL);
    uint64_t marks_kept = 0, marks = 0, quads_kept = 0, quads = 0;
    for (uint32_t seed = 0; seed < 400; seed++) {
        random_recipe recipe = {.random = {seed}, .effects = true, .whole_movie = true};
        reel_movie *movie = random_movie(&recipe);
        CHECK("precompute", reel_movie_precompute(movie, seed % 2 ? REEL_DEFAULT_PRECOMPUTE_BYTES : 0, NULL));
        reel_player *player = create_player(movie, (reel_player_desc){.root = REEL_ROOT_KEEP});
        sim = (simulator){.movie = movie, .scripts = true};
        for (uint32_t tick = 0; tick < 5; tick++) {
            char row[64];
            snprintf(row, sizeof row, "seed %u, tick %u", seed, tick);
            reel_matrix transform = reel_matrix_at(random_float(&recipe, -25, 65), random_float(&recipe, 0, 40), 1);
            sim_step(&sim);
            sim_draw(&sim, transform, want);
            reel_player_seek_frame(player, tick);
            reel_player_set_transform(player, transform);
            draw_player(player, NULL, got);
            picture expected = render(renderer, want, 0x406080ff), whole = render(renderer, got, 0x406080ff);
            CHECK_NEAR(row, largest_difference(&whole, &expected), 0, 5);
            picture alone = render(renderer, got, 0);
            check_inside_bounds(row, &alone, reel_player_bounds(player));
            marks += want->marks.count;
            marks_kept += got->marks.count;
            quads += got->quads.count;

            draw_player(player, &(reel_view){.visible = {0, 0, SIDE, SIDE}}, got);
            picture culled = render(renderer, got, 0x406080ff);
            CHECK_NEAR(row, largest_difference(&culled, &whole), 0, 5);
            quads_kept += got->quads.count;
        }
        sim_free_clip(sim.root);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
    CHECK("some groups are left out", marks_kept > 1000 && marks_kept < marks * 3 / 4);
    CHECK("some quads are culled", quads_kept > 1000 && quads_kept < quads * 9 / 10);
    reel_cpu_destroy(renderer);
    reel_draw_list_destroy(got);
    reel_draw_list_destroy(want);
}

static void draw_pose(const reel_pose *pose, reel_draw_list *list) {
    reel_draw_list_begin(list, NULL);
    CHECK("draw", reel_pose_draw(pose, 1, list));
}

/* Marks may differ where one way sees that a group is not needed and the other does not. */
static void check_same_picture(const char *row, reel_cpu_renderer *renderer, const reel_draw_list *got,
                               const reel_draw_list *want) {
    check_same_quads(row, got, want);
    words got_words = describe_list(got), want_words = describe_list(want);
    if (strcmp(got_words.text, want_words.text) == 0) return;
    picture got_picture = render(renderer, got, 0x406080ff), want_picture = render(renderer, want, 0x406080ff);
    CHECK_NEAR(row, largest_difference(&got_picture, &want_picture), 0, 5);
}

static void test_the_row_cache_keeps_the_picture(void **state) {
    (void)state;
    reel_draw_list *got = create_list(NULL), *want = create_list(NULL);
    reel_cpu_renderer *renderer = reel_cpu_create(NULL, NULL);
    uint64_t types[REEL_NODE_QUADS + 1] = {0}, slots = 0;
    for (uint32_t seed = 0; seed < 1200; seed++) {
        random_recipe recipe = {{seed},
                                .effects = seed % 4 > 0,
                                .whole_movie = seed % 3 == 0,
                                .oddities = seed % 5 > 1,
                                .slots = seed >= 600};
        random_recipe same = recipe;
        reel_movie *movie = random_movie(&recipe), *bare = random_movie(&same);
        CHECK("precompute", reel_movie_precompute(movie, seed % 7 ? REEL_DEFAULT_PRECOMPUTE_BYTES : 8000, NULL));
        const reel_row_cache *cache = movie->index->cache;
        for (uint32_t i = 0; i < cache->tree.count; i++) types[cache->tree.items[i].type]++;
        for (uint32_t i = 0; i < cache->rows.count; i++) slots += cache->rows.items[i].slots;
        for (uint32_t i = 0; i < cache->flat.count; i++) types[cache->flat.items[i].type]++;
        reel_overrides *overrides = create_random_overrides(movie, seed), *twin = create_random_overrides(bare, seed);
        for (uint32_t i = 0; i < 12; i++) {
            char row[64];
            snprintf(row, sizeof row, "seed %u, pose %u", seed, i);
            reel_pose pose = random_pose(&recipe, movie);
            pose.transform = &(reel_matrix){1, 0.1f, 0, 1, SIDE / 2.0f, SIDE / 2.0f};
            pose.overrides = i % 2 ? NULL : overrides;
            if (i == 11) pose.time = -TEST_FRAME_MS / 2.0, pose.smooth = true;
            draw_pose(&pose, got);
            pose.movie = bare;
            pose.overrides = i % 2 ? NULL : twin;
            draw_pose(&pose, want);
            check_same_picture(row, renderer, got, want);
        }
        reel_overrides_destroy(overrides);
        reel_overrides_destroy(twin);
        reel_movie_destroy(movie);
        reel_movie_destroy(bare);
    }
    EACH_ROW(type, types) CHECK("the cache has every type of node", types[type] > 500);
    CHECK("and slots whose skins it holds", slots > 500);
    reel_cpu_destroy(renderer);
    reel_draw_list_destroy(got);
    reel_draw_list_destroy(want);
}

/* A filtered clip that only wraps a shape is a group and one node, which must be built again together. */
static void test_hiding_a_wrapped_shape_closes_its_group(void **state) {
    (void)state;
    static const reel_movie_filter blur = {.filter = {.type = REEL_FILTER_BLUR, .blur_x = 5}, .swf_flags = 1 << 3};
    reel_movie *movie =
        letter_movie(STILL({1, LETTERS, .filter = &blur}, {2, .symbol = B}), &STILL({1, .symbol = A}), 1);
    reel_overrides *overrides = create_overrides(movie);
    CHECK("hide", reel_overrides_hide(overrides, reel_movie_find_part(movie, "@1", NULL), true, NULL));
    reel_draw_list *list = create_list(NULL);
    for (size_t budget = 0; budget <= REEL_DEFAULT_PRECOMPUTE_BYTES; budget += REEL_DEFAULT_PRECOMPUTE_BYTES) {
        CHECK("precompute", reel_movie_precompute(movie, budget, NULL));
        draw_pose(&(reel_pose){.movie = movie, .overrides = overrides}, list);
        CHECK_STR(budget ? "cached" : "built", describe_list(list).text, "B");
    }
    reel_draw_list_destroy(list);
    reel_overrides_destroy(overrides);
    reel_movie_destroy(movie);
}

static void test_a_layer_has_a_group_while_an_eraser_is_swapped_in(void **state) {
    (void)state;
    const test_timeline sprites[] = {STILL({1, .symbol = A}, {2, B, .name = "hand"}),
                                     {"Hole", 1, TEST_KEYS({1, D, .blend = REEL_BLEND_ERASE})}};
    reel_movie *movie = letter_movie(STILL({1, LETTERS, .blend = REEL_BLEND_LAYER}), sprites, 2);
    reel_overrides *overrides = create_overrides(movie);
    reel_draw_list *list = create_list(NULL);
    for (int i = 0; i < 4; i++) {
        CHECK("precompute", reel_movie_precompute(movie, i < 2 ? 0 : REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
        CHECK("swap", reel_overrides_swap(overrides, find_part(movie, "hand"), i % 2 ? NULL : "Hole", NULL));
        draw_pose(&(reel_pose){.movie = movie, .overrides = overrides}, list);
        CHECK_STR(i < 2 ? "built" : "cached", describe_list(list).text, i % 2 ? "A B" : "layer ( A erase ( D ) )");
        CHECK_INT("a fade would see the group", overrides->swaps_blends, i % 2 == 0);
    }
    reel_draw_list_destroy(list);
    reel_overrides_destroy(overrides);
    reel_movie_destroy(movie);
}

static void test_culling_keeps_the_picture(void **state) {
    (void)state;
    reel_draw_list *got = create_list(NULL), *want = create_list(NULL);
    reel_cpu_renderer *renderer = reel_cpu_create(NULL, NULL);
    uint64_t quads_kept = 0, quads = 0;
    for (uint32_t seed = 0; seed < 300; seed++) {
        random_recipe recipe = {{seed}, .effects = true, .oddities = true};
        reel_movie *movie = random_movie(&recipe);
        reel_overrides *overrides = create_random_overrides(movie, seed);
        for (uint32_t i = 0; i < 8; i++) {
            char row[64];
            snprintf(row, sizeof row, "seed %u, pose %u", seed, i);
            reel_matrix transform = reel_matrix_at(random_float(&recipe, -40, 0), SIDE / 2.0f, 1);
            reel_pose pose = random_pose(&recipe, movie);
            pose.transform = &transform;
            pose.overrides = i % 4 ? NULL : overrides;
            pose.smooth = i % 2;
            draw_pose(&pose, want);
            reel_draw_list_begin(got, &(reel_view){.visible = {0, 0, SIDE, SIDE}});
            CHECK(row, reel_pose_draw(&pose, 1, got));
            picture culled = render(renderer, got, 0x406080ff), whole = render(renderer, want, 0x406080ff);
            CHECK_NEAR(row, largest_difference(&culled, &whole), 0, 5);
            quads_kept += got->quads.count;
            quads += want->quads.count;
        }
        reel_overrides_destroy(overrides);
        reel_movie_destroy(movie);
    }
    CHECK("some quads are culled", quads_kept > 1000 && quads_kept < quads / 2);
    reel_cpu_destroy(renderer);
    reel_draw_list_destroy(got);
    reel_draw_list_destroy(want);
}

static void test_the_row_cache_keeps_to_its_budget(void **state) {
    (void)state;
    size_t most_used = 0;
    for (uint32_t seed = 0; seed < 100; seed++) {
        test_heap heap = {0};
        reel_allocator allocator = test_heap_allocator(&heap);
        reel_movie *original = random_movie(&(random_recipe){{seed}, .effects = true});
        reel_movie_data data;
        CHECK("copy", reel_movie_data_copy(&data, &original->data, &allocator));
        reel_movie *movie = reel_movie_from_data(&data, "test", &(reel_movie_desc){.allocator = allocator}, NULL);
        size_t before = heap.bytes, budget = 100 * (size_t)seed;
        CHECK("precompute", movie && reel_movie_precompute(movie, budget, NULL));
        CHECK("within the budget", heap.bytes - before <= budget);
        if (heap.bytes - before > most_used) most_used = heap.bytes - before;
        CHECK("0 frees them", reel_movie_precompute(movie, 0, NULL) && heap.bytes == before);
        reel_movie_destroy(movie);
        reel_movie_destroy(original);
    }
    CHECK("the budget is used", most_used > 5000);
}

static void test_frames_allocate_nothing(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 10; seed++) {
        random_recipe recipe = {.random = {seed}, .effects = true};
        reel_movie *movie = random_movie(&recipe);
        test_heap heap = {0};
        reel_player *player = create_player(movie, (reel_player_desc){.allocator = test_heap_allocator(&heap)});
        CHECK("a player is under 1 kB", heap.bytes < 1000);
        reel_draw_list *list = create_list(&heap);
        size_t calls = 0;
        for (int round = 0; round < 2; round++) {
            calls = heap.calls;
            reel_player_seek(player, 0);
            for (int frame = 0; frame < 200; frame++) {
                reel_player_update(player, 16);
                draw_player(player, NULL, list);
            }
        }
        CHECK_INT("allocations the second time", heap.calls, calls);
        reel_draw_list_destroy(list);
        reel_player_destroy(player);
        reel_movie_destroy(movie);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_seeking_equals_playing),
        cmocka_unit_test(test_shortcuts_keep_the_picture),
        cmocka_unit_test(test_the_row_cache_keeps_the_picture),
        cmocka_unit_test(test_hiding_a_wrapped_shape_closes_its_group),
        cmocka_unit_test(test_a_layer_has_a_group_while_an_eraser_is_swapped_in),
        cmocka_unit_test(test_culling_keeps_the_picture),
        cmocka_unit_test(test_the_row_cache_keeps_to_its_budget),
        cmocka_unit_test(test_frames_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
