/* Describing a frame as pictures: adding steps to a draft, finishing it, and the table that steps look numbers up in.
 */
#include <string.h>

#include "render/plan/planner.h"

enum {
    PICTURES_ROW_BYTES = 4 * REEL_PLAN_TABLE_WIDTH,
    PICTURES_ROWS_SEARCHED = 256, /* How far back equal rows of the table are looked for. */
};

uint32_t reel_planner_add_node(reel_planner *planner, reel_picture_kind kind, reel_box box, uint32_t first_step) {
    if (!REEL_PLANNER_RESERVE(planner, nodes, 1)) return 0;
    planner->nodes.items[planner->nodes.count] = (reel_picture_node){
        .place = {box, REEL_NONE, box.x0, box.y0, 0}, /* As on the target, until it is packed. */
        .kind = kind,
        .first_step = first_step,
        .round = planner->round,
        .section = kind == REEL_PICTURE_TARGET ? planner->section : 0,
    };
    if (kind == REEL_PICTURE_SCRATCH) planner->round_pixels += reel_box_area(box);
    return planner->nodes.count++;
}

void reel_picture_draft_add(reel_planner *planner, reel_picture_draft *draft, const reel_step *step) {
    reel_box box = reel_box_intersect(step->box, draft->box);
    if (reel_box_is_empty(box) || !REEL_PLANNER_RESERVE(planner, steps, 1)) return;
    uint32_t index = planner->steps.count++;
    planner->steps.items[index] = *step;
    planner->steps.items[index].box = box;
    *(draft->first_step ? &planner->steps.items[draft->last_step].next : &draft->first_step) = index;
    draft->last_step = index;
}

void reel_picture_draft_copy(reel_planner *planner, reel_picture_draft *draft, reel_source source,
                             reel_render_blending blending) {
    reel_picture_draft_add(planner, draft, &(reel_step){.blending = blending, .sources = {source}, .box = source.box});
}

reel_source reel_picture_draft_finish(reel_planner *planner, reel_picture_draft *draft) {
    uint32_t first = draft->first_step;
    draft->first_step = 0;
    reel_picture_kind kind = draft->is_target ? REEL_PICTURE_TARGET : REEL_PICTURE_SCRATCH;
    uint32_t node = first ? reel_planner_add_node(planner, kind, draft->box, first) : 0;
    return node ? (reel_source){node, draft->box} : (reel_source){0};
}

reel_source reel_planner_fill(reel_planner *planner, const reel_step *step) {
    reel_picture_draft draft = {.box = step->box};
    reel_picture_draft_add(planner, &draft, step);
    return reel_picture_draft_finish(planner, &draft);
}

/* Finishes what the draft has so far, so that it can be read. A finished picture cannot change, so an offscreen draft
 * then starts again from a copy of it. */
static void pictures_flush(reel_planner *planner, reel_picture_draft *draft) {
    reel_source finished = reel_picture_draft_finish(planner, draft);
    if (draft->is_target) return;
    draft->base = finished;
    reel_picture_draft_copy(planner, draft, finished, REEL_BLENDING_OVER);
}

static void pictures_end_round(reel_planner *planner, reel_picture_draft *draft) {
    pictures_flush(planner, draft);
    planner->round++;
    planner->round_pixels = 0;
}

void reel_picture_draft_limit_round(reel_planner *planner, reel_picture_draft *draft) {
    if (planner->round_pixels > REEL_ROUND_PIXELS && !planner->desc.single_pass) pictures_end_round(planner, draft);
}

/* Whether anything was drawn in the box since the draft was last flushed. */
static bool pictures_changed_in(const reel_planner *planner, const reel_picture_draft *draft, reel_box box) {
    const reel_step *steps = planner->steps.items;
    uint32_t first = draft->base.picture ? steps[draft->first_step].next : draft->first_step;
    for (uint32_t i = first; i; i = steps[i].next) {
        if (!reel_box_is_empty(reel_box_intersect(steps[i].box, box))) return true;
    }
    return false;
}

reel_source reel_picture_draft_snapshot(reel_planner *planner, reel_picture_draft *draft, reel_box box) {
    if (pictures_changed_in(planner, draft, box))
        (draft->is_target ? pictures_end_round : pictures_flush)(planner, draft);
    if (!draft->is_target) return draft->base;
    return (reel_source){reel_planner_add_node(planner, REEL_PICTURE_SNAPSHOT, box, 0), box};
}

static size_t pictures_row_bytes(size_t texels) {
    return (texels + REEL_PLAN_TABLE_WIDTH - 1) / REEL_PLAN_TABLE_WIDTH * PICTURES_ROW_BYTES;
}

uint8_t *reel_planner_begin_rows(reel_planner *planner, size_t texels) {
    size_t bytes = pictures_row_bytes(texels);
    if (!REEL_PLANNER_RESERVE(planner, table, bytes + 1)) return NULL;
    return memset(planner->table.items + planner->table.count, 0, bytes);
}

float reel_planner_end_rows(reel_planner *planner, size_t texels) {
    const uint8_t *table = planner->table.items;
    size_t bytes = pictures_row_bytes(texels);
    int32_t end = (int32_t)(planner->table.count / PICTURES_ROW_BYTES);
    for (int32_t row = end - (int32_t)(bytes / PICTURES_ROW_BYTES); row >= reel_max(end - PICTURES_ROWS_SEARCHED, 0);
         row--) {
        if (memcmp(table + (size_t)row * PICTURES_ROW_BYTES, table + planner->table.count, bytes) == 0)
            return (float)row;
    }
    if (!planner->failed && (planner->table.count + bytes) / PICTURES_ROW_BYTES > planner->desc.max_side) {
        planner->failed = !reel_fail(planner->err, REEL_OVER_LIMIT,
                                     "the frame's gradients and effects need more than the limit of %u table rows",
                                     (unsigned)planner->desc.max_side);
    }
    planner->table.count += (uint32_t)bytes;
    return (float)end;
}
