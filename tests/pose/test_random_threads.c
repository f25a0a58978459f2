/* Random movies against a plain simulator, and crowds of them on several threads. */
#include "reel/cpu.h"
#include "reel/player.h"
#include "reel/threads.h"
#include "simulator.h"

static reel_draw_list *create_list(test_heap *heap) {
    reel_error err;
    reel_draw_list *list = reel_draw_list_create(heap ? &(reel_draw_list_desc){test_heap_allocator(heap)} : NULL, &err);
    CHECK_OK(list, err);
    return list;
}

static reel_player *create_player(const reel_movie *movie, reel_player_desc desc) {
    reel_error err;
    reel_player *player = reel_player_create(movie, &desc, &err);
    CHECK_OK(player, err);
    return player;
}

static void draw_player(const reel_player *player, const reel_view *view, reel_draw_list *list) {
    reel_draw_list_begin(list, view);
    CHECK("draw", reel_player_draw(player, list));
}

static void check_same_quads(const char *row, const reel_draw_list *got, const reel_draw_list *want) {
    CHECK_INT(row, got->quads.count, want->quads.count);
    for (uint32_t i = 0; i < got->quads.count; i++) {
        float a[sizeof(reel_quad) / sizeof(float)], b[REEL_COUNT(a)];
        memcpy(a, &got->quads.items[i], sizeof a);
        memcpy(b, &want->quads.items[i], sizeof b);
        for (size_t j = 0; j < REEL_COUNT(a); j++) CHECK_NEAR(row, a[j], b[j], 1e-3);
    }
}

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

/* A change that alters nothing, but sends instances the long way. */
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

#define CHECK_SAME_ARRAY(row, a, b) \
    CHECK(row, (a).count == (b).count && \
                   ((a).count == 0 || memcmp((const char *)(a).items, (b).items, (a).count * sizeof *(a).items) == 0))

static void check_same_lists(const char *row, const reel_draw_list *got, const reel_draw_list *want) {
    CHECK_SAME_ARRAY(row, got->quads, want->quads);
    CHECK_SAME_ARRAY(row, got->batches, want->batches);
    CHECK_SAME_ARRAY(row, got->mask_batches, want->mask_batches);
    CHECK_SAME_ARRAY(row, got->marks, want->marks);
    CHECK_SAME_ARRAY(row, got->filters, want->filters);
    CHECK_SAME_ARRAY(row, got->values, want->values);
}

enum { CROWD = 150 };

static void create_crowd(const reel_movie *movie, reel_player **players) {
    for (uint32_t i = 0; i < CROWD; i++) {
        players[i] = create_player(movie, (reel_player_desc){.smooth = i % 2});
        reel_player_seek(players[i], i * 17.0);
        reel_player_set_transform(players[i], reel_matrix_at((float)i, 0, 1));
    }
}

static void destroy_crowd(reel_player **players) {
    for (uint32_t i = 0; i < CROWD; i++) reel_player_destroy(players[i]);
}

static void test_threads_build_the_same_list(void **state) {
    (void)state;
    reel_threads *threads = reel_threads_create(4, NULL);
    CHECK("threads", threads);
    reel_jobs jobs = reel_threads_jobs(threads);
    reel_draw_list *got = create_list(NULL), *want = create_list(NULL), *second_half = create_list(NULL);
    for (uint32_t seed = 0; seed < 40; seed++) {
        random_recipe recipe = {.random = {seed}, .effects = seed % 4 != 0};
        reel_movie *movie = random_movie(&recipe);
        reel_player *together[CROWD], *in_turn[CROWD];
        create_crowd(movie, together);
        create_crowd(movie, in_turn);
        reel_view view = {.visible = {20, -50, seed % 2 ? 100.0f : 0.0f, 100}};
        reel_draw_list_begin(got, &view);
        reel_draw_list_begin(want, &view);
        CHECK("step", reel_players_step(together, CROWD, 30, got, &jobs));
        for (uint32_t i = 0; i < CROWD; i++) {
            reel_player_update(in_turn[i], 30);
            CHECK("draw", reel_player_draw(in_turn[i], want));
        }
        check_same_lists("on threads", got, want);
        if (!recipe.effects) CHECK("one page makes one batch", got->batches.count <= 1);

        reel_draw_list_begin(got, &view);
        reel_draw_list_begin(second_half, &view);
        CHECK("halves", reel_players_step(together, CROWD / 2, 0, got, NULL) &&
                            reel_players_step(together + CROWD / 2, CROWD - CROWD / 2, 0, second_half, NULL) &&
                            reel_draw_list_append(got, second_half));
        check_same_lists("appended", got, want);

        CHECK("no list", reel_players_step(together, CROWD, 5, NULL, &jobs));
        for (uint32_t i = 0; i < CROWD; i++) CHECK_NEAR("no list", reel_player_time(together[i]), i * 17.0 + 35, 0);
        destroy_crowd(together);
        destroy_crowd(in_turn);
        reel_movie_destroy(movie);
    }
    reel_draw_list_destroy(got);
    reel_draw_list_destroy(want);
    reel_draw_list_destroy(second_half);
    reel_threads_destroy(threads);
}

static void run_in_turn(void *user, void (*task)(void *context, uint32_t index), void *context, uint32_t count) {
    (void)user;
    for (uint32_t i = count; i-- > 0;) task(context, i);
}

/* Loads a copy of the movie and plays a crowd of it. Returns false if memory ran out. */
static bool play_on_heap(const reel_movie *original, test_heap *heap) {
    reel_allocator allocator = test_heap_allocator(heap);
    reel_movie_data data;
    reel_error err = {0};
    if (!reel_movie_data_copy(&data, &original->data, &allocator)) return false;
    reel_movie *movie = reel_movie_from_data(&data, "test", &(reel_movie_desc){.allocator = allocator}, &err);
    reel_player *player = movie ? reel_player_create(movie, &(reel_player_desc){.allocator = allocator}, &err) : NULL;
    reel_overrides *overrides = player ? reel_overrides_create(movie, &(reel_overrides_desc){allocator}, &err) : NULL;
    reel_draw_list *list = overrides ? reel_draw_list_create(&(reel_draw_list_desc){allocator}, &err) : NULL;
    bool ok = list && reel_overrides_hide(overrides, reel_movie_find_part(movie, "#4", NULL), true, &err);
    ok = ok && reel_movie_precompute(movie, 20000, &err);
    if (!ok) CHECK_INT("the cause", err.status, REEL_NO_MEMORY);
    if (ok) {
        reel_player *players[CROWD];
        create_crowd(movie, players);
        CHECK("overrides", reel_player_set_overrides(players[0], overrides, NULL));
        reel_player_set_alpha(players[1], 0.5f);
        ok = reel_players_step(players, CROWD, 30, list, &(reel_jobs){.run = run_in_turn, .threads = 3});
        if (!ok) CHECK_INT("a failed list is empty", reel_draw_list_data(list).quad_count, 0);
        CHECK_NEAR("players move on regardless", reel_player_time(players[CROWD - 1]), (CROWD - 1) * 17.0 + 30, 0);
        destroy_crowd(players);
    }
    reel_draw_list_destroy(list);
    reel_overrides_destroy(overrides);
    reel_player_destroy(player);
    reel_movie_destroy(movie);
    return ok;
}

static void test_any_allocation_may_fail(void **state) {
    (void)state;
    for (uint32_t seed = 1; seed < 5; seed++) {
        random_recipe recipe = {.random = {seed}, .effects = true};
        reel_movie *movie = random_movie(&recipe);
        for (size_t fail_at = 1;; fail_at++) {
            test_heap heap = {.fail_at = fail_at};
            bool ok = play_on_heap(movie, &heap);
            CHECK_INT("blocks left", heap.blocks, 0);
            CHECK_INT("it fails just when memory does", ok, heap.calls < fail_at);
            if (ok) break;
        }
        reel_movie_destroy(movie);
    }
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
        cmocka_unit_test(test_seeking_equals_playing),      cmocka_unit_test(test_shortcuts_keep_the_picture),
        cmocka_unit_test(test_threads_build_the_same_list), cmocka_unit_test(test_any_allocation_may_fail),
        cmocka_unit_test(test_frames_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
