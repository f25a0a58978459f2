/* Walks the scopes of a draw list, and describes its batches, masks, groups and mixes as pictures. */
#include <string.h>

#include "draw/blend.h"
#include "render/plan/planner.h"

/* Where a scope draws. */
typedef struct marks_destination {
    reel_picture_draft *draft;
    reel_picture_draft *layer; /* What Alpha and Erase act on, or NULL. */
    /* Under `single_pass`, a mask or a mix on the target cannot start from a copy of it, and starts transparent. A
     * blend mode inside then acts twice: on what the draft holds, and on the target through `shape` and `weight`. */
    reel_picture_draft *target;
    reel_source shape;
    float weight;
} marks_destination;

static void marks_children(reel_planner *planner, const marks_destination *onto, uint32_t index);

static const reel_scope *marks_scope(const reel_planner *planner, uint32_t index) {
    return &planner->scopes.tree.items[index];
}

static const reel_mark *marks_mark(const reel_planner *planner, uint32_t index) {
    return &planner->data.marks[marks_scope(planner, index)->index];
}

/* `from`, changed towards `to` by `weight` and, if it is given, by the shape of a mask. */
static reel_source marks_mix(reel_planner *planner, reel_box box, reel_source from, reel_source to, float weight,
                             reel_source shape) {
    reel_step step = {REEL_SHADER_MIX, .sources = {from, to, shape}, .box = box};
    step.values[3][2] = weight;
    step.values[3][3] = shape.picture != 0;
    return reel_planner_fill(planner, &step);
}

/* How the host's own blending does a mode, or REPLACE if it cannot. */
static reel_render_blending marks_blending(const reel_planner *planner, reel_blend blend) {
    if (blend == REEL_BLEND_NORMAL || blend == REEL_BLEND_LAYER) return REEL_BLENDING_OVER;
    if (planner->desc.basic_blending) return REEL_BLENDING_REPLACE;
    switch (blend) {
    case REEL_BLEND_MULTIPLY: return REEL_BLENDING_MULTIPLY;
    case REEL_BLEND_SCREEN: return REEL_BLENDING_SCREEN;
    case REEL_BLEND_ADD: return REEL_BLENDING_ADD;
    case REEL_BLEND_SUBTRACT: return REEL_BLENDING_SUBTRACT;
    case REEL_BLEND_ALPHA:
    case REEL_BLEND_ERASE: return REEL_BLENDING_ERASE;
    default: return REEL_BLENDING_REPLACE;
    }
}

static void marks_blend(reel_planner *planner, const marks_destination *onto, reel_step step, reel_blend blend);

/* Draws a batch's quads one by one, each by way of a picture. */
static void marks_blend_as_pictures(reel_planner *planner, const marks_destination *onto, const reel_step *batch,
                                    reel_blend blend) {
    reel_step one = *batch;
    one.blending = REEL_BLENDING_OVER;
    for (one.quad_count = 1; one.first_quad < batch->first_quad + batch->quad_count; one.first_quad++) {
        one.box = reel_box_intersect(planner->scopes.quad_boxes.items[one.first_quad], batch->box);
        reel_source picture = reel_planner_fill(planner, &one);
        marks_blend(planner, onto, (reel_step){.sources = {picture}, .box = picture.box}, blend);
    }
}

/* Adds a step of quads or of a finished picture, with a blend mode. */
static void marks_blend(reel_planner *planner, const marks_destination *onto, reel_step step, reel_blend blend) {
    step.blending = marks_blending(planner, blend);
    if (blend == REEL_BLEND_ADD && (onto->target || (onto->draft->is_target && planner->target.opaque))) {
        step.blending = REEL_BLENDING_OVER;
        step.flags |= REEL_STEP_NO_ALPHA;
    }
    bool acts_twice = onto->target && step.blending != REEL_BLENDING_OVER;
    if (step.blending == REEL_BLENDING_REPLACE || acts_twice) {
        /* The result of these cannot be had by laying some colour over the backdrop, so the shader replaces the box. */
        bool replaces = acts_twice || blend == REEL_BLEND_SUBTRACT || reel_blend_cuts(blend);
        if (replaces && step.texture) {
            marks_blend_as_pictures(planner, onto, &step, blend);
            return;
        }
        if (acts_twice) {
            reel_step outside = step;
            outside.sources[0] =
                marks_mix(planner, step.box, (reel_source){0}, step.sources[0], onto->weight, onto->shape);
            outside.box = outside.sources[0].box;
            marks_blend(planner, &(marks_destination){.draft = onto->target}, outside, blend);
            step.flags |= REEL_STEP_ATOP;
        }
        step.shader = REEL_SHADER_BLEND;
        step.blending = replaces ? REEL_BLENDING_REPLACE : REEL_BLENDING_OVER;
        step.flags |= (replaces ? REEL_STEP_REPLACES : 0) | (uint32_t)blend << REEL_STEP_BLEND_SHIFT;
    }
    if (blend == REEL_BLEND_ALPHA) step.flags |= REEL_STEP_ALPHA_BLEND;
    reel_picture_draft_add(planner, onto->draft, &step);
}

static reel_step marks_batch_step(const reel_batch *batch, reel_box box) {
    return (reel_step){
        .texture = batch->texture,
        .first_quad = batch->first_quad,
        .quad_count = batch->quad_count,
        .flags = batch->flags & REEL_BATCH_TILED ? REEL_STEP_HARD_EDGES : 0,
        .box = batch->texture ? box : (reel_box){0},
    };
}

/* Whether all that the scope holds is simply laid over the backdrop. It can then be drawn on a transparent picture,
 * which spares reading the backdrop: slow on the host's framebuffer, and on the GPUs of phones. */
static bool marks_only_covers(const reel_planner *planner, uint32_t index) {
    for (uint32_t i = index + 1, in_group_until = 0; i < marks_scope(planner, index)->end; i++) {
        const reel_scope *scope = marks_scope(planner, i);
        if (reel_box_is_empty(scope->bounds)) continue;
        /* A group's children blend with each other, and only Alpha and Erase can reach out of it. */
        if (scope->layer < index) return false;
        if (i < in_group_until || (scope->type != REEL_SCOPE_BATCH && scope->type != REEL_SCOPE_GROUP)) continue;
        reel_blend blend =
            scope->type == REEL_SCOPE_BATCH ? planner->data.batches[scope->index].blend : marks_mark(planner, i)->blend;
        if (blend != REEL_BLEND_NORMAL && blend != REEL_BLEND_LAYER) return false;
        in_group_until = scope->end;
    }
    return true;
}

/* What a mask or a mix starts from, and how its result goes back. */
typedef struct marks_backdrop {
    reel_source picture;
    reel_render_blending blending;
    reel_picture_draft *target; /* As in marks_destination. */
} marks_backdrop;

static marks_backdrop marks_take_backdrop(reel_planner *planner, const marks_destination *onto, uint32_t index,
                                          reel_box box) {
    if (marks_only_covers(planner, index)) return (marks_backdrop){.blending = REEL_BLENDING_OVER};
    reel_picture_draft *target = onto->draft->is_target && planner->desc.single_pass ? onto->draft : onto->target;
    if (target) return (marks_backdrop){.blending = REEL_BLENDING_OVER, .target = target};
    return (marks_backdrop){reel_picture_draft_snapshot(planner, onto->draft, box), REEL_BLENDING_REPLACE, NULL};
}

/* Starts `draft` as a copy of the backdrop, and returns a destination like `onto` that draws on the copy. */
static marks_destination marks_redirect(reel_planner *planner, const marks_destination *onto,
                                        const marks_backdrop *backdrop, reel_picture_draft *draft) {
    reel_picture_draft_copy(planner, draft, backdrop->picture, REEL_BLENDING_OVER);
    return (marks_destination){draft, onto->layer == onto->draft ? draft : onto->layer, backdrop->target, onto->shape,
                               onto->target ? onto->weight : 1};
}

static void marks_mask(reel_planner *planner, const marks_destination *onto, uint32_t index, reel_box box) {
    const reel_mark *mark = marks_mark(planner, index);
    reel_picture_draft draft = {.box = box}, layer = {.box = box};
    for (uint32_t i = mark->first; i < mark->first + mark->count; i++) {
        reel_step step = marks_batch_step(&planner->data.mask_batches[i], box);
        step.blending = REEL_BLENDING_OVER;
        step.flags |= REEL_STEP_MASK;
        reel_picture_draft_add(planner, &draft, &step);
    }
    marks_backdrop backdrop = marks_take_backdrop(planner, onto, index, box);
    reel_source shape = reel_picture_draft_finish(planner, &draft), layer_before = {0};
    marks_destination inside = marks_redirect(planner, onto, &backdrop, &draft);
    if (inside.target) {
        inside.shape = onto->shape.picture ? marks_mix(planner, box, (reel_source){0}, shape, 1, onto->shape) : shape;
    }
    bool has_outer_layer = backdrop.blending == REEL_BLENDING_REPLACE && onto->layer && onto->layer != onto->draft;
    if (has_outer_layer) {
        layer_before = reel_picture_draft_snapshot(planner, onto->layer, box);
        reel_picture_draft_copy(planner, &layer, layer_before, REEL_BLENDING_OVER);
        inside.layer = &layer;
    }
    marks_children(planner, &inside, index);
    reel_source result =
        marks_mix(planner, box, backdrop.picture, reel_picture_draft_finish(planner, &draft), 1, shape);
    reel_picture_draft_copy(planner, onto->draft, result, backdrop.blending);
    if (!has_outer_layer) return;
    result = marks_mix(planner, box, layer_before, reel_picture_draft_finish(planner, &layer), 1, shape);
    reel_picture_draft_copy(planner, onto->layer, result, REEL_BLENDING_REPLACE);
}

static void marks_branches(reel_planner *planner, const marks_destination *onto, uint32_t index, reel_box box) {
    uint32_t end = marks_scope(planner, index)->end;
    /* The sum starts as the backdrop, with its own weight and that of the branches that leave it as it is. */
    float unclaimed = 1, weight_so_far = 0;
    for (uint32_t i = index + 1; i < end; i = marks_scope(planner, i)->end) {
        if (marks_scope(planner, i)->type != REEL_SCOPE_BRANCH) continue;
        float weight = reel_branch_weight(marks_mark(planner, i));
        unclaimed -= weight;
        if (reel_box_is_empty(marks_scope(planner, i)->bounds)) weight_so_far += weight;
    }
    if (unclaimed > 0) weight_so_far += unclaimed;

    marks_backdrop backdrop = marks_take_backdrop(planner, onto, index, box);
    reel_source sum = backdrop.picture;
    for (uint32_t i = index + 1; i < end; i = marks_scope(planner, i)->end) {
        if (reel_box_is_empty(marks_scope(planner, i)->bounds)) continue;
        float weight = reel_branch_weight(marks_mark(planner, i));
        reel_picture_draft draft = {.box = box};
        marks_destination inside = marks_redirect(planner, onto, &backdrop, &draft);
        inside.weight *= weight;
        marks_children(planner, &inside, i);
        /* A running mean, unlike a sum of rounded shares, keeps what is opaque in every branch opaque. */
        weight_so_far += weight;
        sum = marks_mix(planner, box, sum, reel_picture_draft_finish(planner, &draft), weight / weight_so_far,
                        (reel_source){0});
    }
    reel_picture_draft_copy(planner, onto->draft, sum, backdrop.blending);
}

/* Gives up the far margins of an area that is too large for a surface. */
static reel_box marks_fit_area(reel_box area, reel_box needed, int32_t largest) {
    int32_t x = reel_box_width(area) <= largest ? REEL_BOX_LIMIT : reel_max(largest - reel_box_width(needed), 0) / 2;
    int32_t y = reel_box_height(area) <= largest ? REEL_BOX_LIMIT : reel_max(largest - reel_box_height(needed), 0) / 2;
    return reel_box_intersect(area, reel_box_grow(needed, (reel_margins){x, y, x, y}));
}

/* A group's children, after its filters. */
static reel_source marks_group_picture(reel_planner *planner, const marks_destination *onto, uint32_t index) {
    const reel_scope *scope = marks_scope(planner, index);
    const reel_mark *mark = marks_mark(planner, index);
    reel_box area = marks_fit_area(scope->area, scope->bounds, (int32_t)planner->desc.max_side);
    reel_picture_draft draft = {.box = reel_box_intersect(area, scope->content)};
    bool is_layer = mark->blend == REEL_BLEND_LAYER || scope->is_filtered;
    marks_children(planner, &(marks_destination){.draft = &draft, .layer = is_layer ? &draft : onto->layer}, index);
    reel_source picture = reel_picture_draft_finish(planner, &draft);

    reel_filtering filtering = {.area = area, .content = scope->content};
    for (uint32_t i = mark->first; i < mark->first + mark->count; i++) {
        const reel_filter *filter = &planner->data.filters[i];
        if (!reel_filter_is_usable(filter, planner->data.values)) continue;
        filtering.needed = i + 1 == mark->first + mark->count ? scope->bounds : area;
        picture = reel_planner_filter(planner, picture, filter, &filtering);
        filtering.content = reel_filter_bounds(filter, planner->data.values, filtering.content);
    }
    return picture;
}

static void marks_group(reel_planner *planner, const marks_destination *onto, uint32_t index, reel_box box) {
    const reel_scope *scope = marks_scope(planner, index);
    const reel_mark *mark = marks_mark(planner, index);
    reel_source picture = scope->is_filtered ? reel_picture_cache_find(planner, scope) : (reel_source){0};
    if (!picture.picture) {
        picture = marks_group_picture(planner, onto, index);
        if (scope->is_filtered) reel_picture_cache_store(planner, scope, picture);
    }
    reel_step step = {.sources = {picture}, .flags = reel_step_color_flag(&mark->color)};
    step.box = reel_box_intersect(box, picture.box);
    memcpy(step.values[5], mark->color.multiply, sizeof step.values[5]);
    memcpy(step.values[6], mark->color.add, sizeof step.values[6]);
    bool cuts_layer = scope->layer != REEL_NONE && onto->layer;
    marks_blend(planner, cuts_layer ? &(marks_destination){.draft = onto->layer} : onto, step, mark->blend);
}

/* Starts a new section of the target for each split that comes before the scope. */
static void marks_pass_splits(reel_planner *planner, reel_picture_draft *target, const reel_scope *scope) {
    uint32_t batch = scope->type == REEL_SCOPE_BATCH ? scope->index : planner->data.marks[scope->index].batch;
    while (planner->section < planner->target.split_count && planner->target.splits[planner->section] <= batch) {
        reel_picture_draft_finish(planner, target);
        planner->section++;
    }
}

static void marks_children(reel_planner *planner, const marks_destination *onto, uint32_t index) {
    uint32_t end = marks_scope(planner, index)->end;
    for (uint32_t i = index + 1; i < end && !planner->failed; i = marks_scope(planner, i)->end) {
        const reel_scope *scope = marks_scope(planner, i);
        reel_box box = reel_box_intersect(scope->bounds, onto->draft->box);
        if (reel_box_is_empty(box)) continue;
        if (index == 0) marks_pass_splits(planner, onto->draft, scope);
        reel_picture_draft_limit_round(planner, onto->draft);
        if (scope->type == REEL_SCOPE_BATCH) {
            const reel_batch *batch = &planner->data.batches[scope->index];
            marks_blend(planner, onto, marks_batch_step(batch, box), batch->blend);
        }
        if (scope->type == REEL_SCOPE_MASK) marks_mask(planner, onto, i, box);
        if (scope->type == REEL_SCOPE_GROUP) marks_group(planner, onto, i, box);
        if (scope->type == REEL_SCOPE_MIX) marks_branches(planner, onto, i, box);
    }
}

void reel_planner_walk(reel_planner *planner) {
    reel_picture_draft target = {.box = marks_scope(planner, 0)->bounds, .is_target = true};
    marks_children(planner, &(marks_destination){.draft = &target}, 0);
    reel_picture_draft_finish(planner, &target);
}
