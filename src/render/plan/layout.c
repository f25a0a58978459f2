/* Sorts a round's pictures into levels, and packs each level onto as few surfaces as it can: a pass each. A picture is
 * drawn as late as its readers allow, so the finished groups of a whole crowd end up side by side on one surface, and
 * each step before that is shared too. A surface is used again once all that read it have been drawn. */
#include <math.h>
#include <string.h>

#include "render/plan/planner.h"

enum {
    LAYOUT_PAGE_SIDE = 2048, /* Only a larger picture makes a larger surface. */
    LAYOUT_SIZE_STEP = 64,   /* Sizes are rounded up, so that a small change keeps the surface. */
};

static uint32_t layout_round_up(const reel_planner *planner, int32_t side) {
    int32_t rounded = (side + LAYOUT_SIZE_STEP - 1) / LAYOUT_SIZE_STEP * LAYOUT_SIZE_STEP;
    return (uint32_t)reel_min(rounded, (int32_t)planner->desc.max_side);
}

static reel_render_surface layout_larger(reel_render_surface a, reel_render_surface b) {
    return (reel_render_surface){a.width > b.width ? a.width : b.width, a.height > b.height ? a.height : b.height};
}

static uint64_t layout_area(reel_render_surface surface) {
    return (uint64_t)surface.width * surface.height;
}

static bool layout_add_surface(reel_planner *planner) {
    if (!REEL_PLANNER_RESERVE(planner, surfaces, 1) || !REEL_PLANNER_RESERVE(planner, surface_uses, 1)) return false;
    planner->surfaces.items[planner->surfaces.count++] = (reel_render_surface){0};
    planner->surface_uses.items[planner->surface_uses.count++] = (reel_surface_use){0};
    return true;
}

/* The free surface that has to grow least, and of those that need not, the smallest. */
static uint32_t layout_take_surface(reel_planner *planner, reel_box used) {
    int32_t width = reel_box_width(used), height = reel_box_height(used);
    if (!planner->failed && (uint32_t)reel_max(width, height) > planner->desc.max_side) {
        planner->failed = !reel_fail(planner->err, REEL_OVER_LIMIT,
                                     "an offscreen picture of %d x %d is larger than the limit of %u a side",
                                     (int)width, (int)height, (unsigned)planner->desc.max_side);
    }
    reel_render_surface wanted = {layout_round_up(planner, width), layout_round_up(planner, height)};
    uint32_t best = planner->surfaces.count;
    uint64_t least = UINT64_MAX;
    for (uint32_t i = REEL_CACHE_SURFACE + 1; i < planner->surfaces.count; i++) {
        const reel_surface_use *use = &planner->surface_uses.items[i];
        if (use->readers > 0 || (use->is_written && planner->desc.single_pass)) continue;
        uint64_t area = layout_area(planner->surfaces.items[i]);
        uint64_t cost = (layout_area(layout_larger(planner->surfaces.items[i], wanted)) - area) << 32 | area;
        if (cost < least) best = i, least = cost;
    }
    if (planner->failed || (best == planner->surfaces.count && !layout_add_surface(planner))) return REEL_NONE;
    reel_surface_use *use = &planner->surface_uses.items[best];
    use->is_written = true;
    use->needed = layout_larger(use->needed, wanted);
    planner->surfaces.items[best] = layout_larger(planner->surfaces.items[best], wanted);
    return best;
}

/* Adds the pass that draws a list of pictures, and frees the surfaces of which it is the last reader. */
static void layout_add_pass(reel_planner *planner, uint32_t first, uint32_t surface, reel_render_start start,
                            reel_box box) {
    reel_render_pass pass = {.surface = surface, .start = start, .box = box};
    if (!REEL_PLANNER_RESERVE(planner, passes, 1) || !REEL_PLANNER_RESERVE(planner, pass_nodes, 1)) return;
    reel_picture_node *nodes = planner->nodes.items;
    for (uint32_t i = first; i; i = nodes[i].next) {
        nodes[i].place.surface = pass.surface;
        if (pass.surface != REEL_NONE) planner->surface_uses.items[pass.surface].readers += nodes[i].readers;
        for (uint32_t s = nodes[i].first_step; s; s = planner->steps.items[s].next) {
            const reel_step *step = &planner->steps.items[s];
            bool shows_start = step->blending != REEL_BLENDING_REPLACE || step->shader == REEL_SHADER_BLEND ||
                               step->shader == REEL_SHADER_QUADS;
            if (pass.start == REEL_START_DISCARD && shows_start) pass.start = REEL_START_CLEAR;
            for (int k = 0; k < REEL_PLAN_SOURCES; k++) {
                const reel_picture_node *source = &nodes[step->sources[k].picture];
                if (source->kind != REEL_PICTURE_CACHED) planner->surface_uses.items[source->place.surface].readers--;
            }
        }
    }
    planner->passes.items[planner->passes.count++] = pass;
    planner->pass_nodes.items[planner->pass_nodes.count++] = first;
}

static void layout_scratch(reel_planner *planner, uint32_t first) {
    reel_picture_node *nodes = planner->nodes.items;
    uint64_t area = 0;
    for (uint32_t i = first; i; i = nodes[i].next) area += reel_box_area(nodes[i].place.box);
    int32_t page = reel_min(LAYOUT_PAGE_SIDE, (int32_t)planner->desc.max_side), widest = 0;
    for (uint32_t i = first; i; i = nodes[i].next) {
        int32_t width = reel_box_width(nodes[i].place.box);
        if (width <= page) widest = reel_max(widest, width);
    }
    /* About square, with room for the gaps between pictures. */
    int32_t width = reel_max(widest, (int32_t)reel_clamp(1.25f * sqrtf((float)area), 0, (float)page));
    while (first && !planner->failed) {
        reel_box box = nodes[first].place.box;
        reel_shelves_reset(&planner->shelves, reel_max((int32_t)layout_round_up(planner, width), reel_box_width(box)),
                           reel_max(page, reel_box_height(box)));
        uint32_t *link = &first, head = first;
        while (*link && reel_shelves_place(planner, &planner->shelves, &nodes[*link].place)) link = &nodes[*link].next;
        first = *link;
        *link = 0;
        reel_box used = planner->shelves.used;
        layout_add_pass(planner, head, layout_take_surface(planner, used), REEL_START_DISCARD, used);
    }
}

/* One copy of the target serves all of a round's snapshots. */
static void layout_snapshots(reel_planner *planner, uint32_t first) {
    reel_picture_node *nodes = planner->nodes.items;
    reel_box all = {0};
    for (uint32_t i = first; i; i = nodes[i].next) all = reel_box_union(all, nodes[i].place.box);
    for (uint32_t i = first; i; i = nodes[i].next) {
        nodes[i].place.x = nodes[i].place.box.x0 - all.x0;
        nodes[i].place.y = nodes[i].place.box.y0 - all.y0;
    }
    planner->pixels += reel_box_area(all);
    layout_add_pass(planner, first, layout_take_surface(planner, all), REEL_START_COPY, all);
}

/* Gives each picture its level, and counts its readers. Readers come later, so one sweep backwards does it. */
static uint32_t layout_find_levels(reel_planner *planner) {
    reel_picture_node *nodes = planner->nodes.items;
    uint32_t highest = REEL_LEVEL_SCRATCH;
    for (uint32_t i = planner->nodes.count - 1; i > 0; i--) {
        reel_picture_node *node = &nodes[i];
        if (node->kind == REEL_PICTURE_STORE) node->level = REEL_LEVEL_STORE;
        if (node->kind == REEL_PICTURE_SCRATCH && node->level < REEL_LEVEL_SCRATCH) node->level = REEL_LEVEL_SCRATCH;
        if (node->level > highest) highest = node->level;
        for (uint32_t s = node->first_step; s; s = planner->steps.items[s].next) {
            for (int k = 0; k < REEL_PLAN_SOURCES; k++) {
                reel_picture_node *source = &nodes[planner->steps.items[s].sources[k].picture];
                source->readers++;
                if (source->round == node->round && source->level <= node->level) source->level = node->level + 1;
            }
        }
    }
    return highest;
}

/* `lists` has a zero for each level, and for one more, which the snapshots take. */
static void layout_round(reel_planner *planner, uint32_t begin, uint32_t end, uint32_t *lists) {
    reel_picture_node *nodes = planner->nodes.items;
    uint32_t top = REEL_LEVEL_SCRATCH;
    for (uint32_t i = begin; i < end; i++) {
        if (nodes[i].kind == REEL_PICTURE_SCRATCH && nodes[i].level >= top) top = nodes[i].level + 1;
    }
    for (uint32_t i = end; i-- > begin;) {
        if (nodes[i].kind == REEL_PICTURE_CACHED) continue;
        uint32_t *list = &lists[nodes[i].kind == REEL_PICTURE_SNAPSHOT ? top : nodes[i].level];
        nodes[i].next = *list;
        *list = i;
    }
    for (uint32_t level = top + 1; level-- > 0; lists[level] = 0) {
        if (!lists[level]) continue;
        if (level == top) {
            layout_snapshots(planner, lists[level]);
        } else if (level >= REEL_LEVEL_SCRATCH) {
            layout_scratch(planner, lists[level]);
        } else if (level == REEL_LEVEL_STORE) {
            reel_box used = planner->cache.shelves.used;
            layout_add_pass(planner, lists[level], REEL_CACHE_SURFACE, REEL_START_KEEP, used);
        } else {
            reel_box bounds = planner->scopes.tree.items[0].bounds;
            layout_add_pass(planner, lists[level], REEL_NONE, REEL_START_KEEP, bounds);
        }
    }
}

static void layout_size_surfaces(reel_planner *planner) {
    reel_picture_cache *cache = &planner->cache;
    reel_render_surface *surfaces = planner->surfaces.items;
    reel_surface_use *uses = planner->surface_uses.items;
    if (cache->used_count > 0) {
        uint32_t side = (uint32_t)cache->shelves.width;
        surfaces[REEL_CACHE_SURFACE] = uses[REEL_CACHE_SURFACE].needed = (reel_render_surface){side, side};
    }
    bool shrinks = planner->frame % REEL_SURFACE_IDLE_FRAMES == 0;
    uint64_t area = 0;
    for (uint32_t i = 0; i < planner->surfaces.count; i++) {
        if (shrinks) surfaces[i] = uses[i].needed;
        uses[i] = (reel_surface_use){.needed = shrinks ? (reel_render_surface){0} : uses[i].needed};
        area += layout_area(surfaces[i]);
    }
    if (shrinks && surfaces[REEL_CACHE_SURFACE].width == 0) {
        reel_picture_cache_empty(cache);
        cache->shelves.width = 0;
    }
    if (area * 4 <= (uint64_t)REEL_MAX_SURFACE_MIB << 20) return;
    planner->failed = !reel_fail(planner->err, REEL_OVER_LIMIT,
                                 "masks, groups and mixes need more than the limit of %d MiB", REEL_MAX_SURFACE_MIB);
}

void reel_planner_lay_out(reel_planner *planner) {
    uint32_t list_count = layout_find_levels(planner) + 2;
    if (!REEL_PLANNER_RESERVE(planner, scratch_indices, list_count)) return;
    if (planner->surfaces.count == 0 && !layout_add_surface(planner)) return;
    memset(planner->scratch_indices.items, 0, list_count * sizeof(uint32_t));
    const reel_picture_node *nodes = planner->nodes.items;
    for (uint32_t begin = 1, end = 1; begin < planner->nodes.count; begin = end) {
        while (end < planner->nodes.count && nodes[end].round == nodes[begin].round) end++;
        layout_round(planner, begin, end, planner->scratch_indices.items);
    }
    if (!planner->failed) layout_size_surfaces(planner);
}
