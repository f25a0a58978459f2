/* Movies of lettered squares, and draw lists as text, so that a table can say what shows:
 *
 *     A@5,0*0.5         the first shape, at (5, 0), with half its alpha
 *     B:add             the second, in a batch that adds
 *     mask A ( B )      B, clipped by A
 *     add blur ( A B )  a group, with its blend mode and filters
 *     mix ( 0.5 A )     a mix, and the weight of each branch */
#ifndef REEL_TEST_SHOWING_H
#define REEL_TEST_SHOWING_H

#include <stdio.h>

#include "reel/player.h"
#include "support/check.h"
#include "support/movie_maker.h"

/* Each is a square from (0, 0) to (SQUARE, SQUARE). */
enum { A, B, C, D, E, F, LETTERS };
enum { SQUARE = 10 };

#define EACH_ROW(i, table) for (size_t i = 0; i < REEL_COUNT(table); i++)

/* A timeline of one frame, and one that shows A and B. */
#define STILL(...) ((test_timeline){.frame_count = 1, TEST_KEYS(__VA_ARGS__)})
#define PAIR STILL({1, .symbol = A}, {2, .symbol = B})

static inline void begin_letters(reel_movie_builder *builder) {
    test_movie_begin(builder);
    for (int i = 0; i < LETTERS; i++) test_add_shape(builder, (reel_rect){0, 0, SQUARE, SQUARE});
}

/* Makes each frame of a timeline show the next letter, from A. */
static inline test_timeline with_letters(test_timeline timeline) {
    static const test_key keys[LETTERS] = {{1, A, 0, .duration = 1}, {1, B, 1, .duration = 1},
                                           {1, C, 2, .duration = 1}, {1, D, 3, .duration = 1},
                                           {1, E, 4, .duration = 1}, {1, F, 5, .duration = 1}};
    timeline.keys = keys;
    timeline.key_count = timeline.frame_count;
    return timeline;
}

/* A movie whose only animation is `root`, and whose symbols from LETTERS on are `sprites`, up to one of no frames. A
 * timeline that has no keys gets letters. */
static inline reel_movie *letter_movie(test_timeline root, const test_timeline *sprites, size_t count) {
    reel_movie_builder builder;
    begin_letters(&builder);
    for (size_t i = 0; i < count && sprites[i].frame_count > 0; i++) {
        test_add_sprite(&builder, sprites[i].keys ? sprites[i] : with_letters(sprites[i]));
    }
    test_add_animation(&builder, root.keys ? root : with_letters(root));
    return test_movie_finish(&builder);
}

static inline reel_draw_list *create_list(test_heap *heap) {
    reel_error err;
    reel_draw_list *list = reel_draw_list_create(heap ? &(reel_draw_list_desc){test_heap_allocator(heap)} : NULL, &err);
    CHECK_OK(list, err);
    return list;
}

static inline reel_player *create_player(const reel_movie *movie, reel_player_desc desc) {
    reel_error err;
    reel_player *player = reel_player_create(movie, &desc, &err);
    CHECK_OK(player, err);
    return player;
}

static inline reel_overrides *create_overrides(const reel_movie *movie) {
    reel_error err;
    reel_overrides *overrides = reel_overrides_create(movie, NULL, &err);
    CHECK_OK(overrides, err);
    return overrides;
}

static inline reel_part find_part(const reel_movie *movie, const char *path) {
    reel_error err;
    reel_part part = reel_movie_find_part(movie, path, &err);
    CHECK_OK(part.length > 0, err);
    return part;
}

static inline void draw_player(const reel_player *player, const reel_view *view, reel_draw_list *list) {
    reel_draw_list_begin(list, view);
    CHECK("draw", reel_player_draw(player, list));
}

typedef struct words {
    char text[4096];
} words;

#define ADD_TEXT(to, ...) snprintf((to)->text + strlen((to)->text), sizeof(to)->text - strlen((to)->text), __VA_ARGS__)
#define ADD_WORD(to, ...) (ADD_TEXT(to, "%s", (to)->text[0] ? " " : ""), ADD_TEXT(to, __VA_ARGS__))

static inline const char *blend_word(reel_blend blend) {
    static const char *const names[] = {"normal", "layer",    "multiply", "screen", "lighten", "darken",  "difference",
                                        "add",    "subtract", "invert",   "alpha",  "erase",   "overlay", "hardlight"};
    return names[blend];
}

static inline double to_hundredths(double value) {
    return round(value * 100) / 100 + 0.0;
}

static inline void describe_batch(const reel_draw_data *data, const reel_batch *batch, words *out) {
    for (uint32_t i = batch->first_quad; i < batch->first_quad + batch->quad_count; i++) {
        const reel_quad *quad = &data->quads[i];
        ADD_WORD(out, "%c", 'A' + (int)test_image_at((quad->u0 + quad->u1) / 2, (quad->v0 + quad->v1) / 2));
        double x = to_hundredths(quad->corners[0].x), y = to_hundredths(quad->corners[0].y);
        if (x != 0 || y != 0) ADD_TEXT(out, "@%g,%g", x, y);
        if (quad->color.multiply[3] != 1) ADD_TEXT(out, "*%g", to_hundredths(quad->color.multiply[3]));
        if (batch->blend != REEL_BLEND_NORMAL) ADD_TEXT(out, ":%s", blend_word(batch->blend));
    }
}

static inline void describe_mark(const reel_draw_data *data, const reel_mark *mark, words *out) {
    static const char *const filters[] = {"shadow", "blur", "glow", "bevel", "gglow", "kernel", "matrix", "gbevel"};
    if (mark->type == REEL_MARK_MASK) {
        ADD_WORD(out, "mask");
        for (uint32_t i = 0; i < mark->count; i++) describe_batch(data, &data->mask_batches[mark->first + i], out);
    } else if (mark->type == REEL_MARK_GROUP) {
        ADD_WORD(out, "%s", blend_word(mark->blend));
        if (mark->color.multiply[3] != 1) ADD_TEXT(out, "*%g", to_hundredths(mark->color.multiply[3]));
        for (uint32_t i = 0; i < mark->count; i++) ADD_WORD(out, "%s", filters[data->filters[mark->first + i].type]);
    }
    if (mark->type == REEL_MARK_BRANCH) {
        ADD_WORD(out, "%g", mark->weight);
    } else {
        ADD_WORD(out, "%s", mark->type == REEL_MARK_END ? ")" : mark->type == REEL_MARK_MIX ? "mix (" : "(");
    }
}

static inline words describe_list(const reel_draw_list *list) {
    reel_draw_data data = reel_draw_list_data(list);
    words out = {""};
    for (uint32_t batch = 0, mark = 0; batch <= data.batch_count; batch++) {
        while (mark < data.mark_count && data.marks[mark].batch == batch)
            describe_mark(&data, &data.marks[mark++], &out);
        if (batch < data.batch_count) describe_batch(&data, &data.batches[batch], &out);
    }
    return out;
}

static inline words shown(const reel_player *player) {
    reel_draw_list *list = create_list(NULL);
    draw_player(player, NULL, list);
    words out = describe_list(list);
    reel_draw_list_destroy(list);
    return out;
}

/* Checks what shows now and after each step of `ms`, given as "A|B|A C". */
static inline void check_steps(const char *row, reel_player *player, double ms, const char *want) {
    words got = shown(player);
    for (const char *bar = want; (bar = strchr(bar, '|')); bar++) {
        reel_player_update(player, ms);
        words now = shown(player);
        ADD_TEXT(&got, "|%.500s", now.text);
    }
    CHECK_STR(row, got.text, want);
}

#define CHECK_SHOWN(row, player, want) check_steps(row, player, 0, want)

static inline void check_rect(const char *row, reel_rect got, reel_rect want, double tolerance) {
    CHECK_NEAR(row, got.x, want.x, tolerance);
    CHECK_NEAR(row, got.y, want.y, tolerance);
    CHECK_NEAR(row, got.width, want.width, tolerance);
    CHECK_NEAR(row, got.height, want.height, tolerance);
}

#endif
