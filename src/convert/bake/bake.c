/* The baking step: plans a picture for each recipe, draws it, and drops the symbols that only the baked objects
 * used. */
#include <stdlib.h>

#include "base/error.h"
#include "convert/bake/baker.h"
#include "convert/raster/texel.h"
#include "movie/check.h"
#include "reel/cpu.h"
#include "reel/pose.h"

static const double MAX_ENLARGEMENT = 4, MAX_COORDINATE = 1 << 24;

/* Marks every symbol that a timeline shows, at any depth. The limit on nesting bounds the recursion. */
static void mark_timeline(const reel_movie_data *data, uint32_t index, bool *reached) {
    const reel_timeline *timeline = &data->timelines.items[index];
    for (uint32_t lane = 0; lane < timeline->lanes.count; lane++) {
        reel_range keys = reel_lane_at(data, timeline, lane)->keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            uint32_t symbol = data->keys.items[i].symbol;
            if (symbol == REEL_NONE || reached[symbol]) continue;
            reached[symbol] = true;
            if (data->symbols.items[symbol].timeline != REEL_NONE)
                mark_timeline(data, data->symbols.items[symbol].timeline, reached);
        }
    }
}

/* Marks the symbols that are still needed: exported ones, those that nothing placed before baking, and all that those
 * or the animations show. */
static void mark_needed(const reel_baker *b, const bool *was_placed, bool *needed) {
    const reel_movie_data *data = &b->converter->builder.data;
    for (uint32_t i = 0; i < data->animations.count; i++)
        mark_timeline(data, data->animations.items[i].timeline, needed);
    for (uint32_t i = 0; i < b->source.symbols.count; i++) {
        const reel_symbol *symbol = &data->symbols.items[i];
        if (needed[i] || (was_placed[i] && !symbol->name)) continue;
        needed[i] = true;
        if (symbol->timeline != REEL_NONE) mark_timeline(data, symbol->timeline, needed);
    }
}

/* Removes the keys that baking replaced or whose symbol is not needed, and the lanes that this leaves empty. */
static bool compact_keys(reel_movie_data *data, const bool *needed) {
    reel_key *keys = reel_allocate(NULL, data->keys.capacity, sizeof *keys);
    reel_lane *lanes = reel_allocate(NULL, data->lanes.capacity, sizeof *lanes);
    if (!keys || !lanes) {
        free(keys);
        free(lanes);
        return false;
    }
    uint32_t key_count = 0, lane_count = 0;
    for (uint32_t t = 0; t < data->timelines.count; t++) {
        reel_timeline *timeline = &data->timelines.items[t];
        uint32_t first_lane = lane_count;
        for (uint32_t l = 0; l < timeline->lanes.count; l++) {
            const reel_lane *lane = reel_lane_at(data, timeline, l);
            uint32_t first_key = key_count;
            for (uint32_t k = lane->keys.first; k < lane->keys.first + lane->keys.count; k++) {
                reel_key key = data->keys.items[k];
                if (key.symbol != REEL_NONE && needed[key.symbol]) keys[key_count++] = key;
            }
            if (key_count > first_key)
                lanes[lane_count++] = (reel_lane){lane->depth, {first_key, key_count - first_key}};
        }
        timeline->lanes = (reel_range){first_lane, lane_count - first_lane};
    }
    free(data->keys.items);
    free(data->lanes.items);
    data->keys.items = keys;
    data->keys.count = key_count;
    data->lanes.items = lanes;
    data->lanes.count = lane_count;
    return true;
}

static bool drop_unneeded(reel_baker *b) {
    reel_converter *c = b->converter;
    reel_movie_data *data = &c->builder.data;
    bool *needed = reel_allocate(NULL, data->symbols.count, 2 * sizeof *needed);
    if (!needed) return false;
    bool *was_placed = needed + data->symbols.count;
    for (uint32_t i = 0; i < b->source.keys.count; i++) was_placed[b->source.keys.items[i].symbol] = true;
    mark_needed(b, was_placed, needed);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < c->pictures.count; i++) {
        reel_atlas_picture picture = c->pictures.items[i];
        if (needed[picture.symbol]) {
            c->pictures.items[kept++] = picture;
        } else {
            reel_atlas_picture_clear(&picture);
        }
    }
    c->pictures.count = kept;
    bool ok = compact_keys(data, needed);
    free(needed);
    return ok;
}

static bool add_pictures(reel_baker *b) {
    reel_converter *c = b->converter;
    for (uint32_t i = 0; i < b->recipes.count; i++) {
        const reel_recipe *recipe = &b->recipes.items[i];
        reel_rect box = reel_pose_bounds(&(reel_pose){c->bake_source, i, .root = REEL_ROOT_KEEP});
        double density =
            c->desc.scale * (c->desc.fit == REEL_FIT_AUTO ? fmin(recipe->enlargement, MAX_ENLARGEMENT) : 1);
        reel_atlas_picture picture = {.symbol = recipe->picture_symbol,
                                      .scale = (float)density,
                                      .recipe = i,
                                      .density_x = density,
                                      .density_y = density};
        /* Filters round their reach up to whole texels, so the bounds get a margin. */
        picture.bounds =
            reel_extent_grow((reel_extent){box.x, box.y, (double)box.x + box.width, (double)box.y + box.height},
                             2 / density, 2 / density);
        reel_extent most = {-MAX_COORDINATE, -MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE};
        picture.bounds = reel_rect_is_empty(box) ? reel_extent_none() : reel_extent_intersect(picture.bounds, most);
        if (!REEL_PUSH(NULL, &c->pictures, picture)) return false;
    }
    return true;
}

bool reel_bake(reel_converter *c) {
    reel_movie_data *data = &c->builder.data;
    reel_baker b = {.converter = c};
    bool ok = reel_movie_data_copy(&b.source, data, NULL);
    b.source.animations.count = 0;
    ok = (ok && reel_usage_find(&b.usage, data) && reel_bake_keys(&b) && drop_unneeded(&b)) ||
         reel_fail_memory(c->err, c->desc.file);
    if (ok && b.recipes.count > 0) {
        c->bake_source = reel_movie_of(&b.source, c->pages, c->desc.file, &c->desc.limits, c->err);
        reel_free_pages(c);
        ok = c->bake_source && (add_pictures(&b) || reel_fail_memory(c->err, c->desc.file)) &&
             reel_movie_check_nesting(data, c->desc.file, &c->desc.limits, NULL, c->err);
    }
    reel_movie_data_free(&b.source, NULL);
    reel_usage_free(&b.usage);
    REEL_ARRAY_FREE(NULL, &b.recipes);
    reel_hash_index_free(&b.index, NULL);
    return ok;
}

uint32_t *reel_bake_draw(const reel_converter *c, uint32_t recipe, reel_matrix camera, uint32_t width, uint32_t height,
                         reel_error *err) {
    size_t count = (size_t)width * height;
    uint32_t *texels = reel_allocate(NULL, count, sizeof *texels);
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    /* A cache would not help a renderer that draws only once. */
    reel_cpu_renderer *renderer = reel_cpu_create(&(reel_cpu_desc){.no_cache = true}, NULL);
    reel_pixels target = {(uint8_t *)texels, width, height, .premultiplied = true};
    bool ok = texels && list && renderer;
    if (ok) reel_draw_list_begin(list, &(reel_view){.camera = &camera});
    ok = ok && reel_pose_draw(&(reel_pose){c->bake_source, recipe, .root = REEL_ROOT_KEEP}, 1, list);
    ok = ok ? reel_cpu_draw(renderer, list, &target, err) : reel_fail_memory(err, NULL);
    reel_cpu_destroy(renderer);
    reel_draw_list_destroy(list);
    if (!ok) {
        free(texels);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *pixel = target.data + 4 * i;
        texels[i] = reel_texel(pixel[0], pixel[1], pixel[2], pixel[3]);
    }
    return texels;
}
