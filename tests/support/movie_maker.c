#include "support/movie_maker.h"

#include <stdio.h>
#include <stdlib.h>

enum { CELLS_ACROSS = TEST_PAGE_SIDE / TEST_CELL_SIDE };

static void require(bool ok, const char *message) {
    if (ok) return;
    fprintf(stderr, "a test's movie: %s\n", message);
    abort();
}

#define PUSH(builder, table, ...) \
    require(REEL_PUSH(&(builder)->allocator, &(builder)->data.table, __VA_ARGS__), "out of memory")

static reel_string intern(reel_movie_builder *builder, const char *text) {
    reel_string string = 0;
    require(!text || reel_builder_string(builder, text, &string), "out of memory");
    return string;
}

void test_movie_begin(reel_movie_builder *builder) {
    require(reel_builder_init(builder, &(reel_allocator){0}), "out of memory");
    builder->data.name = intern(builder, "test");
    builder->data.frame_rate = TEST_FRAME_RATE;
    PUSH(builder, pages, (reel_page){intern(builder, "atlas-0.png"), TEST_PAGE_SIDE, TEST_PAGE_SIDE, 0});
}

void test_add_variant(reel_movie_builder *builder, reel_variant variant, reel_rect rect) {
    reel_movie_data *data = &builder->data;
    variant.images.first = data->images.count;
    rect.width /= (float)variant.images.count;
    for (uint32_t i = 0; i < variant.images.count; i++, rect.x += rect.width) {
        uint32_t cell = data->images.count % (CELLS_ACROSS * CELLS_ACROSS);
        reel_image image = {.rect = rect,
                            .x = (uint16_t)(cell % CELLS_ACROSS * TEST_CELL_SIDE),
                            .y = (uint16_t)(cell / CELLS_ACROSS * TEST_CELL_SIDE),
                            .width = TEST_CELL_SIDE,
                            .height = TEST_CELL_SIDE};
        PUSH(builder, images, image);
    }
    PUSH(builder, variants, variant);
    data->symbols.items[data->symbols.count - 1].variants.count++;
}

uint32_t test_add_shape(reel_movie_builder *builder, reel_rect rect) {
    uint32_t symbol = builder->data.symbols.count;
    PUSH(builder, symbols, (reel_symbol){symbol + 1, 0, REEL_NONE, {builder->data.variants.count, 0}, 0});
    test_add_variant(builder, (reel_variant){.images.count = 1, .scale = 1}, rect);
    return symbol;
}

uint32_t test_image_at(float u, float v) {
    return (uint32_t)(v * CELLS_ACROSS) * CELLS_ACROSS + (uint32_t)(u * CELLS_ACROSS);
}

static uint32_t add_style(reel_movie_builder *builder, const test_key *key) {
    reel_style style = {.color = key->color ? *key->color : reel_color_identity(),
                        .name = intern(builder, key->name),
                        .clip_depth = key->clip_depth,
                        .ratio = key->ratio,
                        .blend = (uint8_t)key->blend,
                        .hidden = key->hidden};
    uint32_t index = 0;
    require((!key->filter || reel_builder_filters(builder, key->filter, 1, key->filter_values, &style.filters)) &&
                reel_builder_style(builder, &style, &index),
            "out of memory");
    return index;
}

static uint32_t add_timeline(reel_movie_builder *builder, const test_timeline *from) {
    reel_movie_data *data = &builder->data;
    reel_timeline timeline = {.frame_count = from->frame_count,
                              .lanes.first = data->lanes.count,
                              .labels = {data->labels.count, (uint32_t)from->label_count},
                              .actions = {data->actions.count, (uint32_t)from->action_count},
                              .scale_grid = from->scale_grid};
    uint32_t placed = 0;
    for (size_t i = 0; i < from->key_count; i++) {
        const test_key *key = &from->keys[i];
        if (i == 0 || key->depth != key[-1].depth) {
            PUSH(builder, lanes, (reel_lane){key->depth, {data->keys.count, 0}});
            timeline.lanes.count++;
        }
        reel_matrix matrix = key->matrix;
        if (matrix.a == 0 && matrix.b == 0 && matrix.c == 0 && matrix.d == 0) matrix = reel_matrix_identity();
        matrix.tx += key->x;
        matrix.ty += key->y;
        if (!key->moves) placed = key->start;
        uint32_t duration = key->duration ? key->duration : from->frame_count - key->start;
        PUSH(builder, keys, (reel_key){matrix, key->symbol, add_style(builder, key), key->start, duration, placed});
        data->lanes.items[data->lanes.count - 1].keys.count++;
    }
    for (size_t i = 0; i < from->label_count; i++) {
        PUSH(builder, labels, (reel_label){from->labels[i].frame, intern(builder, from->labels[i].name)});
    }
    for (size_t i = 0; i < from->action_count; i++) PUSH(builder, actions, from->actions[i]);
    PUSH(builder, timelines, timeline);
    return data->timelines.count - 1;
}

uint32_t test_add_sprite(reel_movie_builder *builder, test_timeline timeline) {
    uint32_t symbol = builder->data.symbols.count, index = add_timeline(builder, &timeline);
    PUSH(builder, symbols, (reel_symbol){.id = symbol + 1, .name = intern(builder, timeline.name), .timeline = index});
    return symbol;
}

void test_add_animation(reel_movie_builder *builder, test_timeline timeline) {
    reel_animation animation = {.name = intern(builder, timeline.name ? timeline.name : "default"),
                                .timeline = add_timeline(builder, &timeline),
                                .label_frames = timeline.label_frames,
                                .whole_movie = timeline.whole_movie};
    PUSH(builder, animations, animation);
}

reel_movie *test_movie_finish(reel_movie_builder *builder) {
    reel_error err;
    reel_movie *movie = reel_movie_from_data(&builder->data, "test", NULL, &err);
    reel_builder_free(builder);
    require(movie != NULL, err.message);
    return movie;
}
