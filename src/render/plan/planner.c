/* The planner's public functions. */
#include "render/plan/planner.h"

#include "draw/texture.h"

enum { PLANNER_MAX_SIDE = 4096, PLANNER_CACHE_SIDE = 2048 };

static uint32_t planner_setting(uint32_t value, uint32_t usual, uint32_t most) {
    if (value == 0) value = usual;
    return value < most ? value : most;
}

reel_planner *reel_planner_create(const reel_planner_desc *desc, reel_error *err) {
    reel_planner_desc own = desc ? *desc : (reel_planner_desc){0};
    own.max_side = planner_setting(own.max_side, PLANNER_MAX_SIDE, REEL_MAX_TEXTURE_SIDE);
    own.max_pages = planner_setting(own.max_pages, REEL_PLAN_PAGES, REEL_PLAN_PAGES);
    own.cache_side = planner_setting(own.cache_side, PLANNER_CACHE_SIDE, own.max_side);
    reel_planner *planner = reel_allocate(&own.allocator, 1, sizeof *planner);
    if (!planner) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    planner->desc = own;
    return planner;
}

void reel_planner_destroy(reel_planner *planner) {
    if (!planner) return;
    reel_allocator allocator = planner->desc.allocator;
    reel_scopes_free(&planner->scopes, &allocator);
    void *blocks[] = {planner->cache.slots.items,  planner->cache.shelves.rows.items,
                      planner->surfaces.items,     planner->surface_uses.items,
                      planner->steps.items,        planner->nodes.items,
                      planner->table.items,        planner->passes.items,
                      planner->pass_nodes.items,   planner->draws.items,
                      planner->items.items,        planner->pictures.items,
                      planner->shelves.rows.items, planner->scratch_indices.items,
                      planner->entries.items,      planner};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(&allocator, blocks[i]);
}

void reel_planner_forget(reel_planner *planner) {
    reel_picture_cache_empty(&planner->cache);
}

static void planner_begin(reel_planner *planner) {
    planner->frame++;
    planner->round = planner->section = planner->cache_hits = 0;
    planner->round_pixels = planner->pixels = 0;
    planner->steps.count = planner->nodes.count = planner->table.count = planner->passes.count = 0;
    planner->pass_nodes.count = planner->draws.count = planner->items.count = planner->pictures.count = 0;
    planner->scratch_indices.count = 0;
    reel_box box = planner->target.box;
    planner->failed =
        !reel_scopes_build(&planner->scopes, &planner->desc.allocator, &planner->data, box, box, planner->err);
    if (!REEL_PLANNER_RESERVE(planner, steps, 1) || !REEL_PLANNER_RESERVE(planner, nodes, 1)) return;
    planner->steps.items[planner->steps.count++] = (reel_step){0};
    planner->nodes.items[planner->nodes.count++] =
        (reel_picture_node){.place.surface = REEL_NONE, .kind = REEL_PICTURE_CACHED};
    if (!planner->desc.no_cache) reel_scopes_make_keys(&planner->scopes, &planner->data);
    reel_picture_cache_begin_frame(planner);
}

static void planner_list_pictures(reel_planner *planner) {
    for (uint32_t i = 1; i < planner->nodes.count; i++) {
        const reel_picture_node *node = &planner->nodes.items[i];
        if (node->kind == REEL_PICTURE_TARGET || !REEL_PLANNER_RESERVE(planner, pictures, 1)) continue;
        planner->pictures.items[planner->pictures.count++] = node->place;
    }
}

bool reel_planner_plan(reel_planner *planner, const reel_draw_list *list, const reel_render_target *target,
                       reel_render_plan *plan, reel_error *err) {
    const reel_box limits = {-REEL_BOX_LIMIT, -REEL_BOX_LIMIT, REEL_BOX_LIMIT, REEL_BOX_LIMIT};
    planner->data = reel_draw_list_data(list);
    planner->target = *target;
    planner->target.box = reel_box_intersect(target->box, limits);
    planner->err = err;
    planner_begin(planner);
    if (!planner->failed) reel_planner_walk(planner);
    if (!planner->failed) reel_planner_lay_out(planner);
    if (!planner->failed) reel_planner_make_draws(planner);
    planner_list_pictures(planner);
    if (planner->failed) {
        *plan = (reel_render_plan){0};
        planner->surfaces.count = planner->surface_uses.count = 0;
        reel_planner_forget(planner);
        return false;
    }
    *plan = (reel_render_plan){
        .passes = planner->passes.items,
        .draws = planner->draws.items,
        .items = planner->items.items,
        .surfaces = planner->surfaces.items,
        .pictures = planner->pictures.items,
        .table = planner->table.items,
        .pass_count = planner->passes.count,
        .draw_count = planner->draws.count,
        .item_count = planner->items.count,
        .surface_count = planner->surfaces.count,
        .picture_count = planner->pictures.count,
        .table_rows = planner->table.count / (4 * REEL_PLAN_TABLE_WIDTH),
        .cache_hits = planner->cache_hits,
        .pixels = planner->pixels,
    };
    return true;
}

uint32_t reel_render_mip_levels(const reel_texture *texture) {
    return texture->mip_levels + 1;
}
