/* Gathers a pass's steps into draw calls. An item joins the first draw that can take it and that does not come before
 * anything it overlaps, so characters that stand apart share their calls however often each changes its blend mode. */
#include <string.h>

#include "render/plan/planner.h"

enum {
    DRAWS_GRID_SIDE = 128,    /* Overlaps are judged on a grid of at most this many cells a side, */
    DRAWS_MIN_CELL_SHIFT = 3, /* which are at least 8 pixels wide. */
    DRAWS_SEARCHED = 128,     /* How many of the latest draws an item may join. */
    DRAWS_MAX_SURFACES = 2,   /* The surfaces that the quads' shaders can read. */
};

/* For each cell of a picture, one more than the index of the last draw that touches it, or 0. */
typedef struct draws_grid {
    uint32_t *cells;
    reel_box box;
    int32_t shift, columns;
} draws_grid;

static bool draws_is_for_quads(reel_render_shader shader) {
    return shader <= REEL_SHADER_PAGES;
}

/* Whether the step's items read what is under them, and so cannot share a draw with one that they overlap. */
static bool draws_reads_backdrop(const reel_step *step) {
    return step->shader == REEL_SHADER_BLEND || step->blending == REEL_BLENDING_MULTIPLY;
}

/* Quads and finished pictures take any free slot of a draw. */
static bool draws_take_slot(const reel_planner *planner, reel_render_draw *draw, const reel_step *step) {
    uint32_t slot = 0;
    if (step->texture) {
        uint32_t slots = draw->shader == REEL_SHADER_BLEND ? 1 : planner->desc.max_pages;
        while (slot < slots && draw->pages[slot] && draw->pages[slot] != step->texture) slot++;
        if (slot == slots) return false;
        draw->pages[slot] = step->texture;
        if (slot > 0) draw->shader = REEL_SHADER_PAGES;
        return true;
    }
    uint32_t surface = planner->nodes.items[step->sources[0].picture].place.surface;
    while (slot < DRAWS_MAX_SURFACES && draw->surfaces[slot] != REEL_NONE && draw->surfaces[slot] != surface) slot++;
    if (slot == DRAWS_MAX_SURFACES) return false;
    draw->surfaces[slot] = surface;
    if (draw->shader == REEL_SHADER_QUADS) draw->shader = REEL_SHADER_PICTURES;
    return true;
}

static bool draws_take(const reel_planner *planner, reel_render_draw *draw, const reel_step *step) {
    reel_render_shader shader = draws_is_for_quads(draw->shader) ? REEL_SHADER_QUADS : draw->shader;
    if (shader != step->shader || draw->blending != step->blending) return false;
    if (shader <= REEL_SHADER_BLEND) return draws_take_slot(planner, draw, step);
    uint32_t surfaces[REEL_PLAN_SOURCES];
    for (int i = 0; i < REEL_PLAN_SOURCES; i++) {
        surfaces[i] = planner->nodes.items[step->sources[i].picture].place.surface;
        if (surfaces[i] == REEL_NONE) surfaces[i] = draw->surfaces[i];
        if (draw->surfaces[i] != REEL_NONE && draw->surfaces[i] != surfaces[i]) return false;
    }
    memcpy(draw->surfaces, surfaces, sizeof surfaces);
    return true;
}

/* The first draw from `earliest` on that can take the step, or a new one, for which the caller has reserved room. */
static uint32_t draws_find(reel_planner *planner, const reel_step *step, uint32_t earliest, uint32_t section) {
    uint32_t count = planner->draws.count,
             index = earliest + DRAWS_SEARCHED < count ? count - DRAWS_SEARCHED : earliest;
    for (;; index++) {
        if (index == count) {
            planner->draws.items[planner->draws.count++] = (reel_render_draw){
                step->shader, step->blending, .surfaces = {REEL_NONE, REEL_NONE, REEL_NONE}, .section = section};
        }
        if (draws_take(planner, &planner->draws.items[index], step)) return index;
    }
}

/* A picture whose steps are all drawn alike needs no grid, and gets one without cells. */
static draws_grid draws_make_grid(reel_planner *planner, const reel_picture_node *node) {
    const reel_step *steps = planner->steps.items, *first = &steps[node->first_step];
    bool is_mixed = draws_reads_backdrop(first);
    for (uint32_t i = first->next; i && !is_mixed; i = steps[i].next) {
        is_mixed = steps[i].shader != first->shader || steps[i].blending != first->blending;
    }
    draws_grid grid = {.box = node->place.box, .shift = DRAWS_MIN_CELL_SHIFT};
    if (!is_mixed) return grid;
    int32_t width = reel_box_width(grid.box), height = reel_box_height(grid.box);
    while (reel_max(width, height) >> grid.shift >= DRAWS_GRID_SIDE) grid.shift++;
    grid.columns = (width >> grid.shift) + 1;
    size_t count = (size_t)grid.columns * (size_t)((height >> grid.shift) + 1);
    if (REEL_PLANNER_RESERVE(planner, scratch_indices, count))
        grid.cells = memset(planner->scratch_indices.items, 0, count * 4);
    return grid;
}

/* Raises the cells under the box to `value`, and gives the highest that they then hold. */
static uint32_t draws_raise(const draws_grid *grid, reel_box box, uint32_t value) {
    box = reel_box_move(box, -grid->box.x0, -grid->box.y0);
    uint32_t highest = value;
    for (int32_t y = box.y0 >> grid->shift; y <= (box.y1 - 1) >> grid->shift; y++) {
        uint32_t *row = grid->cells + (size_t)y * (size_t)grid->columns;
        for (int32_t x = box.x0 >> grid->shift; x <= (box.x1 - 1) >> grid->shift; x++) {
            row[x] = row[x] > value ? row[x] : value;
            highest = row[x] > highest ? row[x] : highest;
        }
    }
    return highest;
}

static reel_box draws_item_box(const reel_planner *planner, const reel_step *step, uint32_t quad) {
    return step->texture ? reel_box_intersect(planner->scopes.quad_boxes.items[quad], step->box) : step->box;
}

/* Finds a draw from `first_draw` on for each of the picture's items. */
static void draws_assign(reel_planner *planner, uint32_t index, uint32_t first_draw) {
    const reel_picture_node *node = &planner->nodes.items[index];
    draws_grid grid = draws_make_grid(planner, node);
    uint32_t draw = first_draw;
    for (uint32_t s = node->first_step; s; s = planner->steps.items[s].next) {
        const reel_step *step = &planner->steps.items[s];
        uint32_t count = step->texture ? step->quad_count : 1;
        if (!REEL_PLANNER_RESERVE(planner, entries, count)) return;
        bool has_draw = false;
        for (uint32_t quad = step->first_quad; quad < step->first_quad + count; quad++) {
            reel_box box = draws_item_box(planner, step, quad);
            if (reel_box_is_empty(box)) continue;
            if (grid.cells) {
                uint32_t after = draws_raise(&grid, box, 0);
                draw = after == 0 ? first_draw : after - !draws_reads_backdrop(step);
            }
            if (grid.cells || !has_draw) {
                if (!REEL_PLANNER_RESERVE(planner, draws, 1)) return;
                draw = draws_find(planner, step, draw, node->section);
                has_draw = true;
            }
            if (grid.cells) draws_raise(&grid, box, draw + 1);
            planner->draws.items[draw].item_count++;
            planner->entries.items[planner->entries.count++] = (reel_draw_entry){index, s, quad, draw};
        }
    }
}

static void draws_write_items(reel_planner *planner) {
    if (!REEL_PLANNER_RESERVE(planner, items, planner->entries.count)) return;
    for (uint32_t i = 0; i < planner->draws.count; i++) {
        reel_render_draw *draw = &planner->draws.items[i];
        draw->first_item = planner->items.count;
        planner->items.count += draw->item_count;
        draw->item_count = 0;
    }
    for (uint32_t i = 0; i < planner->entries.count; i++) {
        const reel_draw_entry *entry = &planner->entries.items[i];
        reel_render_draw *draw = &planner->draws.items[entry->draw];
        reel_box box = draws_item_box(planner, &planner->steps.items[entry->step], entry->quad);
        reel_planner_make_item(planner, entry, box, &planner->items.items[draw->first_item + draw->item_count++]);
        planner->pixels += reel_box_area(box);
        if (draw->shader != REEL_SHADER_BLEND) continue;
        const reel_render_picture *place = &planner->nodes.items[entry->node].place;
        planner->pixels -= reel_box_area(draw->backdrop);
        box = reel_box_move(box, place->x - place->box.x0, place->y - place->box.y0);
        draw->backdrop = reel_box_union(draw->backdrop, box);
        planner->pixels += reel_box_area(draw->backdrop);
    }
}

void reel_planner_make_draws(reel_planner *planner) {
    planner->entries.count = 0;
    for (uint32_t i = 0; i < planner->passes.count; i++) {
        reel_render_pass *pass = &planner->passes.items[i];
        pass->first_draw = planner->draws.count;
        if (pass->start == REEL_START_COPY) continue;
        for (uint32_t node = planner->pass_nodes.items[i]; node; node = planner->nodes.items[node].next) {
            /* Pictures on a surface lie apart. Those of the target are its sections, which follow each other. */
            draws_assign(planner, node, pass->surface == REEL_NONE ? planner->draws.count : pass->first_draw);
        }
        pass->draw_count = planner->draws.count - pass->first_draw;
    }
    draws_write_items(planner);
}
