/* Updating crowds of players and building their draw list. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "movies.h"
#include "reel/player.h"
#include "reel/threads.h"
#include "support/movie_maker.h"
#include "support/support.h"

enum { CROWD_SIZE = 1000, CROWD_COLUMNS = 40, CROWD_SPACING = 200 };

typedef struct crowd {
    reel_player **players;
    size_t count;
    reel_draw_list *list;
    reel_view view;
    const reel_jobs *jobs;
    double step;
    uint64_t frames, quads, marks, batches;
} crowd;

static void run_crowd(void *context) {
    crowd *c = context;
    reel_draw_list_begin(c->list, &c->view);
    bool ok = reel_players_step(c->players, c->count, c->step, c->list, c->jobs);
    bench_require(ok, &(reel_error){.message = "out of memory"});
    reel_draw_data data = reel_draw_list_data(c->list);
    c->frames++;
    c->quads += data.quad_count;
    c->marks += data.mark_count;
    c->batches += data.batch_count;
}

/* The players take the movie's animations in turn, each at a time of its own. */
static crowd make_crowd(const reel_movie *movie, size_t count, reel_player_desc desc) {
    reel_error err = {.message = "out of memory"};
    crowd c = {.players = calloc(count, sizeof(reel_player *)), .count = count, .step = 1000.0 / 60};
    c.list = reel_draw_list_create(NULL, &err);
    bench_require(c.players && c.list, &err);
    test_random random = {1};
    for (size_t i = 0; i < count; i++) {
        reel_player *player = c.players[i] = reel_player_create(movie, &desc, &err);
        bench_require(player && reel_player_play_index(player, i % reel_movie_animation_count(movie), &err), &err);
        reel_player_seek(player, test_random_between(&random, 0, 10 * reel_player_length(player)));
        size_t column = i % CROWD_COLUMNS, row = i / CROWD_COLUMNS;
        reel_player_set_transform(player, reel_matrix_at(column * CROWD_SPACING, row * CROWD_SPACING, 1));
    }
    return c;
}

static void free_crowd(crowd *c) {
    for (size_t i = 0; i < c->count; i++) reel_player_destroy(c->players[i]);
    free(c->players);
    reel_draw_list_destroy(c->list);
}

static double quads_a_frame(const crowd *c) {
    return (double)c->quads / (double)c->frames;
}

typedef struct list_copy {
    const reel_draw_list *list;
    char *buffer;
    size_t capacity;
} list_copy;

static void run_copy(void *context) {
    list_copy *copy = context;
    reel_draw_data data = reel_draw_list_data(copy->list);
    reel_bytes arrays[] = {{data.quads, data.quad_count * sizeof *data.quads},
                           {data.batches, data.batch_count * sizeof *data.batches},
                           {data.mask_batches, data.mask_batch_count * sizeof *data.mask_batches},
                           {data.marks, data.mark_count * sizeof *data.marks},
                           {data.filters, data.filter_count * sizeof *data.filters},
                           {data.values, data.value_count * sizeof *data.values}};
    size_t size = 0;
    for (size_t i = 0; i < REEL_COUNT(arrays); i++) size += arrays[i].size;
    if (size > copy->capacity) {
        free(copy->buffer);
        copy->buffer = malloc(copy->capacity = 2 * size);
        bench_require(copy->buffer != NULL, &(reel_error){.message = "out of memory"});
    }
    for (size_t i = 0, at = 0; i < REEL_COUNT(arrays); at += arrays[i++].size) {
        if (arrays[i].size > 0) memcpy(copy->buffer + at, arrays[i].data, arrays[i].size);
    }
}

static void measure_crowd(const reel_movie *movie, const char *name) {
    crowd plain = make_crowd(movie, CROWD_SIZE, (reel_player_desc){0});
    list_copy copy = {.list = plain.list};
    bench_work work[] = {{.run = run_crowd, .context = &plain}, {.run = run_copy, .context = &copy}};
    bench_compare(work, REEL_COUNT(work), 0.5);
    double quads = quads_a_frame(&plain), each = (double)plain.frames * CROWD_SIZE;
    bench_row("Update 1,000 players into a draw list", name,
              "%.1f ns a quad, %.1fx memcpy of the list; a player has %.0f quads, %.1f batches, %.1f marks",
              work[0].seconds * 1e9 / quads, work[0].seconds / work[1].seconds, quads / CROWD_SIZE,
              (double)plain.batches / each, (double)plain.marks / each);
    free(copy.buffer);
    free_crowd(&plain);
}

/* The movie's first named instance, or else what is on its first depth. */
static const char *first_path(const reel_movie *movie) {
    const char *path = "/#1";
    for (uint32_t i = movie->data.styles.count; i-- > 0;) {
        if (movie->data.styles.items[i].name) path = reel_movie_string(&movie->data, movie->data.styles.items[i].name);
    }
    return path;
}

static reel_overrides *make_tint(const reel_movie *movie, const char *path) {
    reel_error err;
    reel_overrides *overrides = reel_overrides_create(movie, NULL, &err);
    reel_color_transform pink = {{1, 0.5f, 0.5f, 1}, {0}};
    bench_require(overrides && reel_overrides_tint(overrides, reel_movie_find_part(movie, path, NULL), pink, &err),
                  &err);
    return overrides;
}

static void measure_options(reel_movie *movie, const char *name) {
    enum { PLAIN, SMOOTH, OVERRIDDEN, CULLED, KINDS };
    reel_error err;
    reel_overrides *overrides = make_tint(movie, first_path(movie));
    crowd crowds[KINDS];
    bench_work work[KINDS];
    for (int i = 0; i < KINDS; i++) {
        crowds[i] = make_crowd(movie, CROWD_SIZE, (reel_player_desc){.smooth = i == SMOOTH});
        work[i] = (bench_work){.run = run_crowd, .context = &crowds[i]};
    }
    for (size_t i = 0; i < CROWD_SIZE; i++) reel_player_set_overrides(crowds[OVERRIDDEN].players[i], overrides, NULL);
    crowds[CULLED].view.visible = (reel_rect){2000, 2000, 1920, 1080};
    bench_compare(work, KINDS, 0.8);
    double quads = quads_a_frame(&crowds[PLAIN]), seconds = work[PLAIN].seconds;
    bench_row("  smooth", name, "%.1f ns a quad", work[SMOOTH].seconds * 1e9 / quads);
    bench_row("  with one part tinted", name, "%.1f ns a quad, by %s", work[OVERRIDDEN].seconds * 1e9 / quads,
              *first_path(movie) == '/' ? "depth" : "name");
    bench_row("  culled to a 1920x1080 view", name, "%.0f%% of the quads in %.0f%% of the time",
              100 * quads_a_frame(&crowds[CULLED]) / quads, 100 * work[CULLED].seconds / seconds);
    bench_require(reel_movie_precompute(movie, 0, &err), &err);
    bench_compare(work, 1, 0.2);
    bench_row("  with nothing precomputed", name, "%.1f ns a quad", work[PLAIN].seconds * 1e9 / quads);
    for (int i = 0; i < KINDS; i++) free_crowd(&crowds[i]);
    reel_overrides_destroy(overrides);
}

static void measure_threads(const reel_movie *movie, const char *name) {
    reel_error err;
    reel_threads *threads = reel_threads_create(0, &err);
    bench_require(threads != NULL, &err);
    reel_jobs jobs = reel_threads_jobs(threads);
    crowd crowds[4];
    bench_work work[4];
    for (int i = 0; i < 4; i++) {
        crowds[i] = make_crowd(movie, (size_t)10 * CROWD_SIZE, (reel_player_desc){.smooth = i >= 2});
        crowds[i].jobs = i % 2 ? &jobs : NULL;
        work[i] = (bench_work){.run = run_crowd, .context = &crowds[i]};
    }
    bench_compare(work, 4, 0.8);
    bench_row("  10,000 players on every core", name, "%.2fx as fast on %u threads, and %.2fx with smooth",
              work[0].seconds / work[1].seconds, (unsigned)jobs.threads, work[2].seconds / work[3].seconds);
    for (int i = 0; i < 4; i++) free_crowd(&crowds[i]);
    reel_threads_destroy(threads);
}

/* In bytes: the movie without its pixels, what precomputing adds to it, and a player. */
typedef struct footprint {
    size_t movie, precomputed, player;
} footprint;

static footprint weigh(const reel_movie *original) {
    test_heap heap = {0};
    reel_allocator allocator = test_heap_allocator(&heap);
    reel_error err = {.message = "out of memory"};
    reel_movie_data data;
    bench_require(reel_movie_data_copy(&data, &original->data, &allocator), &err);
    reel_movie *movie = reel_movie_from_data(&data, "bench", &(reel_movie_desc){.allocator = allocator}, &err);
    footprint bytes = {.movie = heap.bytes};
    bench_require(movie && reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, &err), &err);
    bytes.precomputed = heap.bytes - bytes.movie;
    reel_player *player = reel_player_create(movie, &(reel_player_desc){.allocator = allocator}, &err);
    bench_require(player != NULL, &err);
    bytes.player = heap.bytes - bytes.movie - bytes.precomputed;
    reel_player_destroy(player);
    reel_movie_destroy(movie);
    return bytes;
}

static void measure_file(const char *path, const char *name) {
    reel_movie *movie = bench_convert_movie(path, NULL);
    measure_crowd(movie, name);
    measure_threads(movie, name);
    measure_options(movie, name);
    footprint bytes = weigh(movie);
    bench_row("  memory", name, "%zu bytes a player; the movie has %zu kB, and %zu kB precomputed", bytes.player,
              bytes.movie / 1000, bytes.precomputed / 1000);
    reel_movie_destroy(movie);
}

/* Rigid parts with a key on every frame, inside a clip that loops by a goto. */
static reel_movie *make_rig(uint32_t frames, uint32_t depths) {
    reel_movie_builder builder;
    test_movie_begin(&builder);
    test_key *keys = calloc((size_t)frames * depths, sizeof *keys);
    bench_require(keys != NULL, &(reel_error){.message = "out of memory"});
    for (uint32_t depth = 0; depth < depths; depth++) {
        uint32_t shape = test_add_shape(&builder, (reel_rect){-5, -5, 10, 40});
        uint32_t part =
            test_add_sprite(&builder, (test_timeline){.frame_count = 1, TEST_KEYS({.depth = 1, .symbol = shape})});
        for (uint32_t frame = 0; frame < frames; frame++) {
            reel_matrix turn =
                reel_matrix_compose((reel_point){(float)depth, 0}, 0.1f * (float)frame, (reel_point){1, 1});
            keys[(size_t)depth * frames + frame] = (test_key){
                .depth = depth + 1, .symbol = part, .start = frame, .duration = 1, .moves = frame > 0, .matrix = turn};
        }
    }
    uint32_t clip =
        test_add_sprite(&builder, (test_timeline){.frame_count = frames,
                                                  .keys = keys,
                                                  .key_count = (size_t)frames * depths,
                                                  TEST_ACTIONS({frames - 1, REEL_ACTION_GOTO_AND_PLAY, 1})});
    test_add_animation(&builder, (test_timeline){.frame_count = frames, TEST_KEYS({.depth = 1, .symbol = clip})});
    free(keys);
    reel_movie *movie = test_movie_finish(&builder);
    reel_error err;
    bench_require(reel_movie_precompute(movie, REEL_DEFAULT_PRECOMPUTE_BYTES, &err), &err);
    return movie;
}

typedef struct seeker {
    reel_player *player;
    reel_draw_list *list;
    uint32_t frame;
} seeker;

enum { SEEKS = 1000 };

static void run_seeks(void *context) {
    seeker *s = context;
    for (int i = 0; i < SEEKS; i++) {
        reel_player_seek_frame(s->player, s->frame);
        reel_draw_list_begin(s->list, NULL);
        reel_player_draw(s->player, s->list);
    }
}

static void measure_seeking(void) {
    reel_movie *movie = make_rig(16000, 18);
    crowd one = make_crowd(movie, 1, (reel_player_desc){0});
    seeker seekers[] = {
        {one.players[0], one.list, 0}, {one.players[0], one.list, 15999}, {one.players[0], one.list, 1000000000}};
    bench_work work[REEL_COUNT(seekers)];
    for (size_t i = 0; i < REEL_COUNT(work); i++) work[i] = (bench_work){.run = run_seeks, .context = &seekers[i]};
    bench_compare(work, REEL_COUNT(work), 0.2);
    bench_row("Seek and draw, 16,000 frames", "18 parts", "frame 0 %.0f ns, frame 15,999 %.0f ns, frame 10^9 %.0f ns",
              work[0].seconds * 1e9 / SEEKS, work[1].seconds * 1e9 / SEEKS, work[2].seconds * 1e9 / SEEKS);
    free_crowd(&one);
    reel_movie_destroy(movie);
}

static void measure_growth(void) {
    reel_movie *movies[] = {make_rig(30, 18), make_rig(300, 18), make_rig(30, 180)};
    measure_crowd(movies[0], "18 parts");
    crowd crowds[] = {make_crowd(movies[0], CROWD_SIZE, (reel_player_desc){0}),
                      make_crowd(movies[1], CROWD_SIZE, (reel_player_desc){0}),
                      make_crowd(movies[2], CROWD_SIZE, (reel_player_desc){0}),
                      make_crowd(movies[0], 10 * CROWD_SIZE, (reel_player_desc){0})};
    bench_work work[REEL_COUNT(crowds)];
    for (size_t i = 0; i < REEL_COUNT(work); i++) work[i] = (bench_work){.run = run_crowd, .context = &crowds[i]};
    bench_compare(work, REEL_COUNT(work), 0.5);
    bench_row("  time at ten times the size", "18 parts", "frames %.1fx, depths %.1fx, players %.1fx",
              work[1].seconds / work[0].seconds, work[2].seconds / work[0].seconds, work[3].seconds / work[0].seconds);
    double bytes[3];
    for (size_t i = 0; i < REEL_COUNT(bytes); i++) {
        footprint own = weigh(movies[i]);
        bytes[i] = (double)(own.movie + own.precomputed);
    }
    bench_row("  the movie's memory at ten times", "18 parts", "frames %.1fx, depths %.1fx", bytes[1] / bytes[0],
              bytes[2] / bytes[0]);
    for (size_t i = 0; i < REEL_COUNT(crowds); i++) free_crowd(&crowds[i]);
    for (size_t i = 0; i < REEL_COUNT(bytes); i++) reel_movie_destroy(movies[i]);
}

static void measure_many_overrides(void) {
    crowd crowds[2];
    bench_work work[2];
    reel_movie *movies[] = {make_rig(2, 400), make_rig(2, 4000)};
    reel_overrides *overrides[2];
    for (int i = 0; i < 2; i++) {
        overrides[i] = make_tint(movies[i], "/#1/#1");
        for (unsigned depth = 2; depth <= (i ? 4000u : 400u); depth++) {
            char path[32];
            snprintf(path, sizeof path, "/#1/#%u", depth);
            reel_part part = reel_movie_find_part(movies[i], path, NULL);
            bench_require(reel_overrides_tint(overrides[i], part, (reel_color_transform){{1, 0, 0, 1}, {0}}, NULL),
                          NULL);
        }
        crowds[i] = make_crowd(movies[i], 1, (reel_player_desc){0});
        reel_player_set_overrides(crowds[i].players[0], overrides[i], NULL);
        work[i] = (bench_work){.run = run_crowd, .context = &crowds[i]};
    }
    bench_compare(work, 2, 0.2);
    bench_row("Draw with every part overridden", "400, 4,000", "%.2f ms, %.2f ms", work[0].seconds * 1e3,
              work[1].seconds * 1e3);
    for (int i = 0; i < 2; i++) {
        free_crowd(&crowds[i]);
        reel_overrides_destroy(overrides[i]);
        reel_movie_destroy(movies[i]);
    }
}

/* With arguments, measures those SWFs only. */
int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) measure_file(argv[i], argv[i]);
    if (argc > 1) return 0;
    bench_each_character(measure_file);
    measure_growth();
    measure_seeking();
    measure_many_overrides();
    return 0;
}
