/* A small character for the animator's tests and fuzzer. Each shape is a rectangle of one opaque colour. */
#ifndef REEL_TEST_PUPPET_H
#define REEL_TEST_PUPPET_H

#include <stdlib.h>
#include <string.h>

#include "support/movie_maker.h"

/* Symbols, and their images. */
enum { PUPPET_BODY, PUPPET_ARM, PUPPET_LEG, PUPPET_SPARK, PUPPET_SHEET, PUPPET_SHAPES };

#define PUPPET_QUARTER_TURN 1.57079633f

static const uint8_t puppet_colors[PUPPET_SHAPES][4] = {
    {200, 40, 0, 255}, {40, 200, 0, 255}, {120, 120, 0, 255}, {100, 60, 0, 255}, {240, 240, 0, 255}};

static inline void puppet_begin(reel_movie_builder *builder) {
    static const reel_rect rects[PUPPET_SHAPES] = {
        {-12, -16, 24, 32}, {0, -4, 24, 8}, {-4, 0, 8, 16}, {-4, -4, 8, 8}, {-16, -12, 32, 24}};
    test_movie_begin(builder);
    for (int i = 0; i < PUPPET_SHAPES; i++) test_add_shape(builder, rects[i]);
}

static inline reel_movie *puppet_finish(reel_movie_builder *builder) {
    static uint8_t texels[TEST_PAGE_SIDE][TEST_PAGE_SIDE][4];
    for (uint32_t y = 0; y < TEST_CELL_SIDE; y++) {
        for (uint32_t x = 0; x < PUPPET_SHAPES * TEST_CELL_SIDE; x++) {
            memcpy(texels[y][x], puppet_colors[x / TEST_CELL_SIDE], 4);
        }
    }
    reel_movie *movie = test_movie_finish(builder);
    reel_pixels pixels = {.data = &texels[0][0][0], .width = TEST_PAGE_SIDE, .height = TEST_PAGE_SIDE};
    if (!reel_texture_set_pixels(reel_movie_page(movie, 0), &pixels, NULL)) abort();
    return movie;
}

static inline reel_matrix puppet_turn(float radians) {
    return reel_matrix_compose((reel_point){0, 0}, radians, (reel_point){1, 1});
}

/* idle: 400 ms, with a flame of 120 ms and the event "breath" at 80. wave: 200 ms; the arm turns a quarter at 120, with
 * the event "wave". step: 400 ms, 16 to the right. flat: other art altogether. spell: a mask, a filter and an additive
 * spark. blink: one frame. */
static inline reel_movie *puppet_movie(void) {
    static const reel_movie_filter blur = {.filter = {.type = REEL_FILTER_BLUR, .blur_x = 3, .blur_y = 3},
                                           .swf_flags = 1 << 3};
    reel_movie_builder builder;
    puppet_begin(&builder);
    uint32_t flame = test_add_sprite(
        &builder, (test_timeline){
                      .frame_count = 3,
                      TEST_KEYS({.depth = 1, .symbol = PUPPET_SPARK, .duration = 1},
                                {.depth = 1, .symbol = PUPPET_SPARK, .start = 1, .duration = 1, .moves = true, .x = 3},
                                {.depth = 1, .symbol = PUPPET_SPARK, .start = 2, .moves = true, .x = 6})});
    test_add_animation(&builder, (test_timeline){.name = "idle",
                                                 .frame_count = 10,
                                                 TEST_KEYS({.depth = 1, .symbol = PUPPET_LEG, .x = -6, .y = 12},
                                                           {.depth = 2, .symbol = PUPPET_LEG, .x = 6, .y = 12},
                                                           {.depth = 3, .symbol = PUPPET_BODY, .name = "body"},
                                                           {.depth = 4, .symbol = PUPPET_ARM, .name = "arm"},
                                                           {.depth = 5, .symbol = flame, .y = -22}),
                                                 TEST_LABELS({2, "event_breath"})});
    test_add_animation(&builder,
                       (test_timeline){.name = "wave",
                                       .frame_count = 5,
                                       TEST_KEYS({.depth = 1, .symbol = PUPPET_BODY, .name = "body", .y = 4},
                                                 {.depth = 2, .symbol = PUPPET_ARM, .name = "arm", .duration = 3},
                                                 {.depth = 2,
                                                  .symbol = PUPPET_ARM,
                                                  .name = "arm",
                                                  .start = 3,
                                                  .moves = true,
                                                  .matrix = puppet_turn(-PUPPET_QUARTER_TURN)}),
                                       TEST_LABELS({3, "event_wave"})});
    test_add_animation(&builder,
                       (test_timeline){.name = "step",
                                       .frame_count = 10,
                                       TEST_KEYS({.depth = 1, .symbol = PUPPET_BODY, .name = "body", .x = 16},
                                                 {.depth = 2, .symbol = PUPPET_LEG, .x = 22, .y = 12},
                                                 {.depth = 3, .symbol = PUPPET_LEG, .x = 10, .y = 12},
                                                 {.depth = 4, .symbol = PUPPET_ARM, .name = "arm", .x = 16})});
    test_add_animation(
        &builder, (test_timeline){.name = "flat", .frame_count = 4, TEST_KEYS({.depth = 1, .symbol = PUPPET_SHEET})});
    test_add_animation(&builder,
                       (test_timeline){.name = "spell",
                                       .frame_count = 6,
                                       TEST_KEYS({.depth = 1, .symbol = PUPPET_SHEET, .clip_depth = 2},
                                                 {.depth = 2, .symbol = PUPPET_BODY, .name = "body"},
                                                 {.depth = 3, .symbol = PUPPET_ARM, .name = "arm", .filter = &blur},
                                                 {.depth = 4, .symbol = flame, .x = -24, .blend = REEL_BLEND_ADD})});
    test_add_animation(
        &builder,
        (test_timeline){.name = "blink", .frame_count = 1, TEST_KEYS({.depth = 1, .symbol = PUPPET_SPARK, .x = -24})});
    return puppet_finish(&builder);
}

/* For a group of tests whose state is that movie. */
static inline int puppet_set_up(void **state) {
    *state = puppet_movie();
    return 0;
}

static inline int puppet_tear_down(void **state) {
    reel_movie_destroy(*state);
    return 0;
}

#endif
