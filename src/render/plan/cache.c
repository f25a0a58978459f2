/* Keeps the pictures of filtered groups on one surface, by their keys. The surface starts small. When it is full it is
 * emptied, and doubles until it has the planner's `cache_side`. */
#include <string.h>

#include "render/plan/planner.h"

enum { PICTURE_CACHE_FIRST_SIDE = 512, PICTURE_CACHE_SLOTS_PER_ROW = 8 };

void reel_picture_cache_empty(reel_picture_cache *cache) {
    cache->slots.count = cache->count = 0;
    cache->is_full = false;
    reel_shelves_reset(&cache->shelves, cache->shelves.width, cache->shelves.height);
}

void reel_picture_cache_begin_frame(reel_planner *planner) {
    reel_picture_cache *cache = &planner->cache;
    int32_t side = cache->shelves.width, most = (int32_t)planner->desc.cache_side;
    /* While one frame uses most of what it holds, emptying it would only trade those pictures for others. */
    if (side == 0 || (cache->is_full && (side < most || 2 * cache->used_count <= cache->count))) {
        cache->shelves.width = cache->shelves.height = reel_min(side ? 2 * side : PICTURE_CACHE_FIRST_SIDE, most);
        reel_picture_cache_empty(cache);
    }
    cache->used_count = 0;
    cache->is_full = false;
}

/* The slot that has the group's key, or the free one that would. */
static reel_cached_picture *picture_cache_slot(const reel_picture_cache *cache, const reel_scope *group) {
    uint32_t index = (uint32_t)(group->key >> 32) % cache->slots.count;
    while (cache->slots.items[index].key && cache->slots.items[index].key != (group->key | 1)) {
        index = (index + 1) % cache->slots.count;
    }
    return &cache->slots.items[index];
}

static uint32_t picture_cache_add_node(reel_planner *planner, reel_picture_kind kind, const reel_cached_picture *kept,
                                       reel_box box, uint32_t first_step) {
    uint32_t node = reel_planner_add_node(planner, kind, box, first_step);
    if (node)
        planner->nodes.items[node].place = (reel_render_picture){box, REEL_CACHE_SURFACE, kept->x, kept->y, kept->key};
    return node;
}

reel_source reel_picture_cache_find(reel_planner *planner, const reel_scope *group) {
    reel_picture_cache *cache = &planner->cache;
    reel_cached_picture *kept = cache->count ? picture_cache_slot(cache, group) : NULL;
    if (!kept || !kept->key) return (reel_source){0};
    reel_box box = reel_box_move(kept->box, group->area.x0, group->area.y0);
    bool is_used = kept->frame == planner->frame;
    /* A picture from this very round is not in the cache yet, and is read where it was drawn. */
    if (!is_used || planner->nodes.items[kept->node].round != planner->round) {
        kept->node = picture_cache_add_node(planner, REEL_PICTURE_CACHED, kept, box, 0);
    }
    kept->frame = planner->frame;
    cache->used_count += !is_used;
    planner->cache_hits++;
    return (reel_source){kept->node, box};
}

void reel_picture_cache_store(reel_planner *planner, const reel_scope *group, reel_source picture) {
    reel_picture_cache *cache = &planner->cache;
    /* One that takes over a quarter of the cache would push out too many others. */
    uint32_t side = planner->desc.cache_side;
    if (planner->desc.no_cache || !picture.picture || reel_box_area(picture.box) > side * side / 4 ||
        (uint32_t)reel_max(reel_box_width(picture.box), reel_box_height(picture.box)) > side) {
        return;
    }
    if (cache->slots.count == 0) {
        uint32_t slots = (uint32_t)cache->shelves.width * PICTURE_CACHE_SLOTS_PER_ROW;
        if (!REEL_PLANNER_RESERVE(planner, cache.slots, slots)) return;
        memset(cache->slots.items, 0, slots * sizeof *cache->slots.items);
        cache->slots.count = slots;
    }
    reel_render_picture place = {.box = picture.box};
    if (2 * cache->count >= cache->slots.count || !reel_shelves_place(planner, &cache->shelves, &place)) {
        cache->is_full = true;
        return;
    }
    reel_cached_picture *kept = picture_cache_slot(cache, group);
    reel_box box = reel_box_move(picture.box, -group->area.x0, -group->area.y0);
    *kept = (reel_cached_picture){group->key | 1, box, place.x, place.y, picture.picture, planner->frame};
    cache->count++;
    cache->used_count++;
    reel_picture_draft draft = {.box = picture.box};
    /* Mixing in nothing is the cheapest copy. */
    reel_picture_draft_add(planner, &draft, &(reel_step){REEL_SHADER_MIX, .sources = {picture}, .box = picture.box});
    picture_cache_add_node(planner, REEL_PICTURE_STORE, kept, picture.box, draft.first_step);
}
