/* Small random movies with nested clips, frame actions, events and skins. */
#ifndef REEL_TEST_RANDOM_MOVIE_H
#define REEL_TEST_RANDOM_MOVIE_H

#include "draw/draw_list.h"
#include "showing.h"

enum { RANDOM_MAX_FRAMES = 12, RANDOM_MAX_LANES = 4, RANDOM_SHAPES = 5 };

typedef struct random_recipe {
    test_random random;
    bool effects; /* Masks, blend modes and filters. */
    bool whole_movie;
    bool oddities;            /* What the simulator lacks: variants, morphs, 9-slice grids and stretched animations. */
    bool slots;               /* Most labels are skins, and some clips only wrap shapes. */
    uint32_t more_animations; /* After "default": up to three, named "a", "b" and "c". */
} random_recipe;

static inline bool random_one_in(random_recipe *recipe, uint32_t count) {
    return test_random_below(&recipe->random, count) == 0;
}

static inline float random_float(random_recipe *recipe, double least, double most) {
    return (float)test_random_between(&recipe->random, least, most);
}

/* One number to a statement, and no sine, so that every compiler and C library makes the same. */
static inline reel_matrix random_matrix(random_recipe *recipe) {
    float x = random_float(recipe, -8, 8);
    float y = random_float(recipe, -8, 8);
    float width = random_float(recipe, 0.7, 1.3);
    float height = random_float(recipe, 0.7, 1.3);
    float slope = random_one_in(recipe, 4) ? 0 : random_float(recipe, -3, 3);
    float cosine = (1 - slope * slope) / (1 + slope * slope), sine = 2 * slope / (1 + slope * slope);
    if (random_one_in(recipe, 5)) width = -width;
    return (reel_matrix){cosine * width, sine * width, -sine * height, cosine * height, x, y};
}

static inline void random_look(random_recipe *recipe, test_key *key) {
    static const reel_color_transform colors[] = {
        {{1, 1, 1, 0.5f}, {0}}, {{0.5f, 1, 0.25f, 1}, {0.25f, 0, 0.5f, 0}}, {{1, 1, 1, 0}, {0}}};
    static const reel_movie_filter filters[] = {
        {.filter = {.type = REEL_FILTER_BLUR, .blur_x = 5, .blur_y = 3}, .swf_flags = 2 << 3},
        {.filter = {.type = REEL_FILTER_BLUR}, .swf_flags = 1 << 3},
        {.filter =
             {.type = REEL_FILTER_DROP_SHADOW, .color = {0, 0, 255, 255}, .blur_x = 2, .blur_y = 2, .strength = 1},
         .angle = 1,
         .distance = 9,
         .swf_flags = 0x21}};
    static const reel_blend blends[] = {REEL_BLEND_LAYER, REEL_BLEND_LAYER,  REEL_BLEND_ADD,
                                        REEL_BLEND_ADD,   REEL_BLEND_SCREEN, REEL_BLEND_MULTIPLY,
                                        REEL_BLEND_ERASE, REEL_BLEND_ALPHA,  REEL_BLEND_SUBTRACT};
    key->matrix = random_matrix(recipe);
    if (recipe->oddities) key->ratio = (uint16_t)test_random_below(&recipe->random, 3);
    key->color = random_one_in(recipe, 3) ? &colors[test_random_below(&recipe->random, 5) / 2] : NULL;
    key->hidden = random_one_in(recipe, 20);
    if (!recipe->effects) return;
    key->blend = random_one_in(recipe, 3) ? blends[test_random_below(&recipe->random, REEL_COUNT(blends))] : 0;
    key->filter = random_one_in(recipe, 6) ? &filters[test_random_below(&recipe->random, REEL_COUNT(filters))] : NULL;
}

static inline size_t random_keys(random_recipe *recipe, uint32_t frames, uint32_t symbols, test_key *keys) {
    size_t count = 0;
    bool still = random_one_in(recipe, 4);
    uint32_t lanes = 1 + test_random_below(&recipe->random, RANDOM_MAX_LANES);
    for (uint32_t depth = 1; depth <= lanes; depth++) {
        for (uint32_t frame = 0, end = REEL_NONE; frame < frames;) {
            uint32_t duration = still ? frames : 1 + test_random_below(&recipe->random, frames - frame);
            if (!still && random_one_in(recipe, 2)) duration = (duration + 2) / 3;
            if (still || !random_one_in(recipe, 6)) {
                test_key key = {.depth = depth, .name = random_one_in(recipe, 5) ? "part" : NULL};
                key.symbol = symbols - 1 - test_random_below(&recipe->random, random_one_in(recipe, 2) ? 3 : symbols);
                if (recipe->effects && random_one_in(recipe, 8)) key.clip_depth = depth + 1 + random_one_in(recipe, 2);
                if (frame == end && !random_one_in(recipe, 3)) {
                    key = keys[count - 1];
                    key.moves = true;
                }
                key.start = frame;
                key.duration = duration;
                random_look(recipe, &key);
                keys[count++] = key;
                end = frame + duration;
            }
            frame += duration;
        }
    }
    return count;
}

/* An animation's own gotos only go forwards, so that it is plain when it loops. */
static inline size_t random_actions(random_recipe *recipe, uint32_t frames, bool forwards, reel_action *actions) {
    static const uint32_t types[] = {REEL_ACTION_STOP,          REEL_ACTION_PLAY,          REEL_ACTION_GOTO_AND_STOP,
                                     REEL_ACTION_GOTO_AND_PLAY, REEL_ACTION_GOTO_AND_PLAY, REEL_ACTION_GOTO_AND_PLAY};
    size_t count = 0;
    uint32_t rarity = 2 + test_random_below(&recipe->random, 12);
    for (uint32_t frame = 0; frame < frames; frame++) {
        for (int i = 0; i < 2 && random_one_in(recipe, rarity); i++) {
            uint32_t least = forwards ? frame : 0, target = least + test_random_below(&recipe->random, frames - least);
            actions[count++] =
                (reel_action){frame, types[test_random_below(&recipe->random, REEL_COUNT(types))], target};
        }
    }
    return count;
}

static inline void random_timeline(random_recipe *recipe, reel_movie_builder *builder, bool is_root) {
    test_key keys[RANDOM_MAX_FRAMES * RANDOM_MAX_LANES];
    reel_action actions[2 * RANDOM_MAX_FRAMES];
    test_label labels[RANDOM_MAX_FRAMES];
    char names[RANDOM_MAX_FRAMES][32];
    uint32_t frames = random_one_in(recipe, 6) ? 1 : 1 + test_random_below(&recipe->random, RANDOM_MAX_FRAMES);
    test_timeline timeline = {.frame_count = frames, .keys = keys, .labels = labels, .actions = actions};
    timeline.key_count = random_keys(recipe, frames, builder->data.symbols.count, keys);
    if (recipe->slots && !is_root && random_one_in(recipe, 3)) {
        for (test_key *key = keys; key < keys + timeline.key_count; key++)
            *key = (test_key){key->depth, key->symbol % RANDOM_SHAPES, key->start, .duration = key->duration};
    }
    timeline.action_count = random_actions(recipe, frames, is_root && !recipe->whole_movie, actions);
    for (uint32_t frame = 0; frame < frames; frame++) {
        if (!random_one_in(recipe, 5)) continue;
        const char *kind = random_one_in(recipe, 10) != recipe->slots ? "skin" : "event";
        snprintf(names[frame], sizeof names[frame], "%s_%u.%u", kind, builder->data.timelines.count, frame);
        labels[timeline.label_count++] = (test_label){frame, names[frame]};
    }
    timeline.whole_movie = recipe->whole_movie;
    if (recipe->oddities && random_one_in(recipe, 5)) {
        timeline.scale_grid = is_root ? (reel_rect){0} : (reel_rect){-2, -2, 5, 5};
        timeline.label_frames = !recipe->whole_movie;
    }
    if (is_root) {
        timeline.name = (const char *[]){NULL, "a", "b", "c"}[builder->data.animations.count];
        test_add_animation(builder, timeline);
    } else {
        test_add_sprite(builder, timeline);
    }
}

/* Each shape is one colour, with a transparent border. */
static inline void random_paint_page(random_recipe *recipe, reel_movie *movie) {
    static uint8_t texels[TEST_PAGE_SIDE][TEST_PAGE_SIDE][4];
    for (uint32_t shape = 0; shape < movie->data.images.count; shape++) {
        uint64_t bits = test_random_next(&recipe->random);
        uint8_t color[4] = {(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16), shape == 0 ? 128 : 255};
        for (uint32_t y = 1; y + 1 < TEST_CELL_SIDE; y++) {
            for (uint32_t x = 1; x + 1 < TEST_CELL_SIDE; x++) memcpy(texels[y][shape * TEST_CELL_SIDE + x], color, 4);
        }
    }
    reel_pixels pixels = {.data = &texels[0][0][0], .width = TEST_PAGE_SIDE, .height = TEST_PAGE_SIDE};
    reel_error err;
    CHECK_OK(reel_texture_set_pixels(reel_movie_page(movie, 0), &pixels, &err), err);
}

static inline reel_movie *random_movie(random_recipe *recipe) {
    reel_movie_builder builder;
    test_movie_begin(&builder);
    for (int i = 0; i < RANDOM_SHAPES; i++) {
        static const reel_variant oddities[RANDOM_SHAPES - 1] = {{{0, 1}, 1, .is_mask = 1},
                                                                 {{0, 1}, 1, .ratio = 2},
                                                                 {{0, 2}, .scale = 0.8f},
                                                                 {{0, 2}, 0.9f, .underlay_layers = 2}};
        reel_rect rect = {-6, -4, .width = random_float(recipe, 8, 20)};
        rect.height = random_float(recipe, 8, 20);
        test_add_shape(&builder, rect);
        if (recipe->oddities && i > 0) test_add_variant(&builder, oddities[i - 1], rect);
    }
    for (uint32_t i = 1 + test_random_below(&recipe->random, 5); i > 0; i--) random_timeline(recipe, &builder, false);
    for (uint32_t i = 0; i <= recipe->more_animations; i++) random_timeline(recipe, &builder, true);
    reel_movie *movie = test_movie_finish(&builder);
    if (recipe->effects) random_paint_page(recipe, movie);
    return movie;
}

/* Any time, far ahead and before the start too, with any options. */
static inline reel_pose random_pose(random_recipe *recipe, const reel_movie *movie) {
    reel_pose pose = {.movie = movie, .root = (reel_root)test_random_below(&recipe->random, 3)};
    double span = random_one_in(recipe, 2) ? 40 * TEST_FRAME_MS : 1e7;
    pose.time = test_random_between(&recipe->random, -span / 4, span);
    pose.once = random_one_in(recipe, 8);
    pose.smooth = random_one_in(recipe, 4);
    pose.no_scripts = random_one_in(recipe, 8);
    return pose;
}

/* A movie may lack the part, and a label be no skin; such changes are refused. */
static inline reel_overrides *create_random_overrides(const reel_movie *movie, uint32_t seed) {
    random_recipe recipe = {.random = {seed}};
    reel_overrides *overrides = create_overrides(movie);
    static const char *const paths[] = {"part", "part", "#1", "/#2", "/#1/#2", "#3/part"};
    reel_part part = reel_movie_find_part(movie, paths[seed / 2 % REEL_COUNT(paths)], NULL);
    /* More rules than are tried one by one. */
    for (uint32_t depth = 20; seed % 3 == 0 && depth < 30; depth++) {
        char path[8];
        snprintf(path, sizeof path, "#%u", depth);
        CHECK(path, reel_overrides_hide(overrides, reel_movie_find_part(movie, path, NULL), true, NULL));
    }
    if (seed % 5 == 0) part = reel_movie_symbol_part(movie, 1 + seed / 5 % movie->data.symbols.count);
    if (random_one_in(&recipe, 2))
        reel_overrides_tint(overrides, part, (reel_color_transform){{1, 0.5f, 1, seed % 3 ? 1 : 0.5f}, {0.1f}}, NULL);
    char id[16];
    snprintf(id, sizeof id, "%u", 1 + test_random_below(&recipe.random, movie->data.symbols.count));
    if (random_one_in(&recipe, 3)) reel_overrides_swap(overrides, part, id, NULL);
    if (random_one_in(&recipe, 3)) reel_overrides_hold_frame(overrides, part, seed % RANDOM_MAX_FRAMES, NULL);
    if (random_one_in(&recipe, 3)) reel_overrides_transform(overrides, part, random_matrix(&recipe), NULL);
    if (random_one_in(&recipe, 6)) reel_overrides_hide(overrides, part, random_one_in(&recipe, 2), NULL);
    for (uint32_t i = 0; i < movie->data.labels.count; i++) {
        const char *label = reel_movie_string(&movie->data, movie->data.labels.items[i].name);
        if (random_one_in(&recipe, 4)) reel_overrides_skin(overrides, seed % 2 ? "part" : NULL, label, NULL);
    }
    return overrides;
}

static inline void check_same_quads(const char *row, const reel_draw_list *got, const reel_draw_list *want) {
    CHECK_INT(row, got->quads.count, want->quads.count);
    for (uint32_t i = 0; i < got->quads.count; i++) {
        float a[sizeof(reel_quad) / sizeof(float)], b[REEL_COUNT(a)];
        memcpy(a, &got->quads.items[i], sizeof a);
        memcpy(b, &want->quads.items[i], sizeof b);
        for (size_t j = 0; j < REEL_COUNT(a); j++) CHECK_NEAR(row, a[j], b[j], 1e-3);
    }
}

#endif
