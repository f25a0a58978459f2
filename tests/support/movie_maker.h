/* Movies written out in C, for tests and benchmarks of what plays them. A mistake in one ends the program. */
#ifndef REEL_TEST_MOVIE_MAKER_H
#define REEL_TEST_MOVIE_MAKER_H

#include "movie/builder.h"
#include "movie/movie.h"

/* The one page is this many texels a side, in cells of 8. Image i has cell i, row by row. */
enum { TEST_PAGE_SIDE = 256, TEST_CELL_SIDE = 8, TEST_FRAME_RATE = 25, TEST_FRAME_MS = 40 };

typedef struct test_key {
    uint32_t depth; /* From 1. */
    uint32_t symbol;
    uint32_t start;
    uint32_t duration;  /* Default: to the end. */
    float x, y;         /* Added to the matrix. */
    reel_matrix matrix; /* Default: the identity. */
    const reel_color_transform *color;
    const char *name;
    const reel_movie_filter *filter;
    const float *filter_values;
    uint32_t clip_depth;
    reel_blend blend;
    uint16_t ratio;
    bool moves; /* It is the same instance as the key before. */
    bool hidden;
} test_key;

typedef struct test_label {
    uint32_t frame;
    const char *name;
} test_label;

typedef struct test_timeline {
    const char *name; /* Of an animation, or a sprite's exported name. */
    uint32_t frame_count;
    const test_key *keys; /* By depth, then time. */
    size_t key_count;
    const test_label *labels;
    size_t label_count;
    const reel_action *actions;
    size_t action_count;
    reel_rect scale_grid;
    uint32_t label_frames;
    bool whole_movie;
} test_timeline;

/* Each sets an array of a test_timeline and the count after it. */
#define TEST_LIST(type, ...) (const type[]){__VA_ARGS__}, sizeof((const type[]){__VA_ARGS__}) / sizeof(type)
#define TEST_KEYS(...) .keys = TEST_LIST(test_key, __VA_ARGS__)
#define TEST_LABELS(...) .labels = TEST_LIST(test_label, __VA_ARGS__)
#define TEST_ACTIONS(...) .actions = TEST_LIST(reel_action, __VA_ARGS__)

void test_movie_begin(reel_movie_builder *builder);
/* These return the new symbol, whose id is one more. */
uint32_t test_add_shape(reel_movie_builder *builder, reel_rect rect);
uint32_t test_add_sprite(reel_movie_builder *builder, test_timeline timeline);
/* Gives the last symbol, a shape, one more variant, whose `images.count` tiles lie side by side in `rect`. */
void test_add_variant(reel_movie_builder *builder, reel_variant variant, reel_rect rect);
void test_add_animation(reel_movie_builder *builder, test_timeline timeline);

/* Frees the builder. The page has no pixels. */
reel_movie *test_movie_finish(reel_movie_builder *builder);

/* The image whose cell holds these texture coordinates, for movies of up to 1,024 images. */
uint32_t test_image_at(float u, float v);

#endif
