/* Draw lists made from a stream of numbers, with every kind of quad, mark and filter. It needs only the runtime. */
#ifndef REEL_TEST_RANDOM_SCENE_H
#define REEL_TEST_RANDOM_SCENE_H

#include <string.h>

#include "draw/draw_list.h"
#include "draw/effects.h"
#include "reel/cpu.h"

enum { SCENE_TEXTURES = 3 };

typedef struct random_scene {
    uint32_t counter;   /* The seed, where there are no `choices`. */
    reel_bytes choices; /* A fuzzer's. */
    bool is_hostile;    /* Some numbers are NaN or enormous, and marks may not pair up. */
    float width, height;
    reel_point shift; /* Moves every quad. */
    reel_texture *textures[SCENE_TEXTURES];
    reel_draw_list *list;
} random_scene;

static inline uint32_t scene_below(random_scene *scene, uint32_t bound) {
    if (!scene->choices.data) return reel_effects_hash(++scene->counter * 0x9e3779b9U) % bound;
    if (scene->choices.size == 0) return 0;
    const uint8_t *next = scene->choices.data;
    scene->choices = (reel_bytes){next + 1, scene->choices.size - 1};
    return bound <= 256 ? *next % bound : *next * (bound / 256);
}

static inline float scene_between(random_scene *scene, float least, float most) {
    static const float wild[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e9f, -2e7f, 1e-30f, 0, 300, -1};
    if (scene->is_hostile && scene_below(scene, 24) == 23) return wild[scene_below(scene, sizeof wild / sizeof *wild)];
    return least + (most - least) * (float)scene_below(scene, 4096) / 4096;
}

/* Patches of transparent, opaque and translucent noise. */
static inline reel_texture *scene_make_texture(uint32_t width, uint32_t height) {
    static uint8_t texels[200 * 150 * 4];
    for (uint32_t i = 0; i < width * height; i++) {
        uint32_t noise = reel_effects_hash(i + width), patch = (i % width / 13 + i / width / 11) % 3;
        memcpy(texels + 4 * i, &noise, 4);
        if (patch > 0) texels[4 * i + 3] = patch == 1 ? 255 : 0;
    }
    return reel_texture_create(&(reel_texture_desc){.pixels = {.data = texels, .width = width, .height = height}},
                               NULL);
}

static inline bool scene_open(random_scene *scene, uint32_t width, uint32_t height) {
    *scene = (random_scene){.width = (float)width, .height = (float)height};
    scene->textures[0] = scene_make_texture(200, 150);
    scene->textures[1] = scene_make_texture(37, 29);
    scene->textures[2] = scene_make_texture(1, 2);
    scene->list = reel_draw_list_create(NULL, NULL);
    return scene->textures[0] && scene->textures[1] && scene->textures[2] && scene->list;
}

static inline void scene_close(random_scene *scene) {
    for (int i = 0; i < SCENE_TEXTURES; i++) reel_texture_destroy(scene->textures[i]);
    reel_draw_list_destroy(scene->list);
}

static inline reel_color_transform scene_color(random_scene *scene) {
    reel_color_transform color = reel_color_identity();
    uint32_t kind = scene_below(scene, 4);
    for (int i = 0; i < 4 && kind >= 2; i++) {
        color.multiply[i] = scene_between(scene, 0.2f, kind == 2 ? 1 : 1.5f);
        if (kind == 3) color.add[i] = scene_between(scene, -0.3f, 0.3f);
    }
    return color;
}

static inline reel_matrix scene_matrix(random_scene *scene) {
    static const float scales[] = {1, 1, 2.5f, 1.3f, 0.95f, 0.84f, 0.6f, 0.4f, 0.15f, 0.025f};
    reel_matrix m = reel_matrix_identity();
    m.a = scales[scene_below(scene, sizeof scales / sizeof *scales)];
    m.d = scene_below(scene, 3) == 2 ? scales[scene_below(scene, sizeof scales / sizeof *scales)] : m.a;
    if (scene_below(scene, 5) == 4) m.a = -m.a;
    if (scene_below(scene, 2) == 1) {
        float cosine = scene_between(scene, -1, 1), sine = scene_between(scene, -1, 1);
        m = reel_matrix_multiply((reel_matrix){cosine, sine, -sine, cosine, 0, 0}, m);
    }
    m.tx = scene_between(scene, -0.2f, 0.9f) * scene->width;
    m.ty = scene_between(scene, -0.2f, 0.9f) * scene->height;
    if (scene_below(scene, 3) == 2) m = (reel_matrix){m.a, m.b, m.c, m.d, floorf(m.tx), floorf(m.ty)};
    return m;
}

static inline void scene_add_quad(random_scene *scene) {
    const reel_texture *texture = scene->textures[scene_below(scene, 7) % SCENE_TEXTURES];
    reel_blend blend = scene_below(scene, 3) == 2 ? (reel_blend)scene_below(scene, 14) : REEL_BLEND_NORMAL;
    if (blend == REEL_BLEND_LAYER || blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE) blend = REEL_BLEND_ADD;
    reel_quad *quad =
        reel_draw_quads(scene->list, texture, blend, scene_below(scene, 6) == 5 ? REEL_BATCH_TILED : 0, 1);
    if (!quad) return;
    *quad = (reel_quad){.u1 = 1, .v1 = 1, .color = scene_color(scene)};
    if (scene_below(scene, 3) == 2) {
        float *sides[] = {&quad->u0, &quad->v0, &quad->u1, &quad->v1};
        for (int i = 0; i < 4; i++) *sides[i] = scene_between(scene, 0, 1);
    }
    reel_matrix m = scene_matrix(scene);
    reel_pixels size = reel_texture_pixels(texture);
    for (int i = 0; i < 4; i++) {
        reel_point at = reel_matrix_apply(
            m, (reel_point){i == 1 || i == 2 ? (float)size.width : 0, i >= 2 ? (float)size.height : 0});
        /* Sixteenths stay exact when they are moved. */
        quad->corners[i] =
            (reel_point){floorf(at.x * 16) / 16 + scene->shift.x, floorf(at.y * 16) / 16 + scene->shift.y};
        if (scene->is_hostile) quad->corners[i].x += scene_between(scene, 0, 0);
        if (scene->is_hostile) quad->corners[i].y += scene_between(scene, 0, 0);
    }
}

static inline void scene_add_effects(random_scene *scene) {
    reel_effects e = {.gamma = 1, .saturation = 1, .contrast = 1, .brightness = 1, .bloom_brightness = 1};
    e.color_red = e.color_green = e.color_blue = e.bevel_red = 255;
    const struct {
        float *field, least, most;
    } always[] = {{&e.box.x, -20, 20},
                  {&e.box.y, -20, 20},
                  {&e.box.width, 20, scene->width},
                  {&e.box.height, 20, scene->height},
                  {&e.pixel_scale, 0.03f, 0.15f},
                  {&e.bevel_thickness, -40, 40},
                  {&e.bevel_rotation, 0, 360},
                  {&e.bevel_softness, 0, 1},
                  {&e.bloom_threshold, 0, 1},
                  {&e.bloom_blur, 0, 30}},
      sometimes[] = {{&e.gamma, 0.3f, 3},    {&e.saturation, 0, 2}, {&e.color_blue, 0, 255},
                     {&e.bevel, 0, 2},       {&e.bloom, 0, 2},      {&e.bloom_brightness, 0, 2},
                     {&e.old_film, 1, 1},    {&e.dot_film, 1, 1},   {&e.reflection_film, 1, 1},
                     {&e.glitch_film, 1, 1}, {&e.rgb_film, 1, 1},   {&e.godray_film, 1, 1},
                     {&e.blur, 0, 60},       {&e.shockwave, 0, 2},  {&e.radius_alpha, 0.2f, 1}};
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        *always[i].field = scene_between(scene, always[i].least, always[i].most);
    for (size_t i = 0; i < sizeof sometimes / sizeof *sometimes; i++) {
        if (scene_below(scene, 5) == 4)
            *sometimes[i].field = scene_between(scene, sometimes[i].least, sometimes[i].most);
    }
    reel_draw_effects(scene->list, &e);
}

static inline void scene_add_filter(random_scene *scene) {
    reel_filter filter = {.type = (uint8_t)scene_below(scene, scene->is_hostile ? 11 : 9), .value_count = 20};
    if (filter.type == REEL_FILTER_EFFECTS) {
        scene_add_effects(scene);
        return;
    }
    filter.flags = (uint8_t)(scene_below(scene, 2) ? scene_below(scene, 64) : 0);
    filter.passes = (uint8_t)scene_below(scene, scene->is_hostile ? 256 : 4);
    for (int i = 0; i < 4; i++) filter.color[i] = (uint8_t)scene_below(scene, 256);
    for (int i = 0; i < 4; i++) filter.highlight[i] = (uint8_t)scene_below(scene, 256);
    filter.blur_x = scene_between(scene, 0, scene_below(scene, 12) == 11 ? 400 : 12);
    filter.blur_y = scene_between(scene, 0, scene_below(scene, 12) == 11 ? 400 : 12);
    filter.offset_x = floorf(scene_between(scene, -24, 24)) / 2;
    filter.offset_y = floorf(scene_between(scene, -24, 24)) / 2;
    filter.strength = scene_between(scene, 0.5f, 4);
    bool is_gradient = filter.type == REEL_FILTER_GRADIENT_GLOW || filter.type == REEL_FILTER_GRADIENT_BEVEL;
    float values[20];
    for (int i = 0; i < 20; i++)
        values[i] = is_gradient ? scene_between(scene, 0, 255) : scene_between(scene, -0.3f, 0.8f);
    for (int i = 0; i < 2 && filter.type == REEL_FILTER_CONVOLUTION; i++)
        values[i] = floorf(scene_between(scene, 1, 5));
    if (scene->is_hostile && scene_below(scene, 8) == 7) filter.value_count = scene_below(scene, 20);
    reel_draw_filter(scene->list, &filter, values);
}

static inline void scene_add_items(random_scene *scene, int depth) {
    reel_draw_list *list = scene->list;
    for (uint32_t left = 1 + scene_below(scene, depth == 0 ? 6 : 3); left > 0; left--) {
        uint32_t kind = depth < 3 ? scene_below(scene, 8) : 0;
        if (kind < 4) {
            scene_add_quad(scene);
            continue;
        }
        if (kind == 4) {
            reel_draw_begin_mask_shape(list);
            for (uint32_t i = scene_below(scene, 3); i < 3; i++) scene_add_quad(scene);
            reel_draw_begin_masked(list);
        } else if (kind == 5) {
            reel_draw_begin_mix(list);
            for (uint32_t i = scene_below(scene, 3); i < 2; i++) {
                reel_draw_branch(list, scene_between(scene, 0, 0.5f));
                scene_add_items(scene, depth + 2);
            }
            reel_draw_branch(list, scene_between(scene, 0, 0.7f));
        } else {
            reel_color_transform color = scene_color(scene);
            reel_draw_begin_group(list, (reel_blend)scene_below(scene, scene_below(scene, 2) ? 14 : 2), &color);
            for (uint32_t i = scene_below(scene, 3); i > 0; i--) scene_add_filter(scene);
        }
        scene_add_items(scene, depth + 1);
        if (!scene->is_hostile || scene_below(scene, 16) != 15) reel_draw_end(list);
    }
}

/* Fills the scene's list anew. */
static inline void scene_build(random_scene *scene, uint32_t seed) {
    scene->counter = seed << 16;
    reel_draw_list_begin(scene->list, NULL);
    scene_add_items(scene, 0);
}

/* Gives the target a backdrop of noise, which is valid in either form. */
static inline void scene_fill_backdrop(const reel_pixels *target) {
    for (uint32_t i = 0; i < target->width * target->height; i++) {
        uint32_t noise = reel_effects_hash(i / 3), pixel = i % 64 < 8 ? 0 : (noise & 0x7f7f7f7f) | 0x80000000;
        memcpy(target->data + (size_t)4 * i, &pixel, 4);
    }
}

#endif
