/* Crowds of random movies on several threads, and on a heap that fails. */
#include "draw/draw_list.h"
#include "random_movie.h"
#include "reel/threads.h"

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
        CHECK("precompute", reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, NULL));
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_threads_build_the_same_list),
        cmocka_unit_test(test_any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
