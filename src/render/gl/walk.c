/* Walking the scopes of a draw list: masks, groups and mixes. */
#include "render/gl/filters.h"

/* Where a scope draws. Inside a mask or a branch, these are stand-ins for the canvases outside it. */
typedef struct destination {
    const reel_gl_canvas *canvas;
    const reel_gl_canvas *layer; /* What Alpha and Erase act on, or NULL. */
} destination;

static void draw_children(reel_gl_frame *frame, destination onto, uint32_t index);

static const reel_scope *scope_at(const reel_gl_frame *frame, uint32_t index) {
    return &frame->renderer->scopes.tree.items[index];
}

static const reel_mark *mark_of(const reel_gl_frame *frame, uint32_t index) {
    return &frame->data.marks[scope_at(frame, index)->index];
}

/* Whether all that the scope holds is simply laid over the backdrop. It can then be drawn on a transparent picture,
 * which spares reading the backdrop: slow on the host's framebuffer, and on the GPUs of phones. */
static bool only_covers(const reel_gl_frame *frame, uint32_t index) {
    for (uint32_t i = index + 1; i < scope_at(frame, index)->end;) {
        const reel_scope *scope = scope_at(frame, i);
        bool is_closed = reel_box_is_empty(scope->bounds);
        if (!is_closed && scope->type == REEL_SCOPE_BATCH) {
            if (frame->data.batches[scope->index].blend != REEL_BLEND_NORMAL) return false;
        } else if (!is_closed && scope->type == REEL_SCOPE_GROUP) {
            const reel_mark *mark = mark_of(frame, i);
            if (mark->blend != REEL_BLEND_NORMAL && mark->blend != REEL_BLEND_LAYER) return false;
            is_closed = mark->blend == REEL_BLEND_LAYER || mark->count > 0;
        }
        i = is_closed ? scope->end : i + 1;
    }
    return true;
}

/* What a mask's or a branch's children are drawn over. */
static reel_gl_canvas take_backdrop(reel_gl_frame *frame, destination onto, reel_box box, bool covers) {
    return covers ? reel_gl_canvas_take_clear(frame, box) : reel_gl_canvas_take_copy(frame, onto.canvas, box);
}

static destination redirect(destination onto, const reel_gl_canvas *stand_in) {
    return (destination){stand_in, onto.layer == onto.canvas ? stand_in : onto.layer};
}

/* Mixes a changed copy of the canvas into it by the alpha of `shape`. */
static void replace_through(reel_gl_frame *frame, const reel_gl_canvas *canvas, const reel_gl_canvas *copy,
                            const reel_gl_canvas *shape) {
    reel_gl_paint_on(frame, canvas, copy->box, (reel_gl_paint){shape, NULL, REEL_GL_ERASE});
    reel_gl_paint_on(frame, canvas, copy->box, (reel_gl_paint){copy, shape, REEL_GL_SUM});
}

static void draw_mask(reel_gl_frame *frame, destination onto, uint32_t index, reel_box box) {
    bool covers = only_covers(frame, index), has_outer_layer = !covers && onto.layer && onto.layer != onto.canvas;
    reel_gl_canvas picture = take_backdrop(frame, onto, box, covers), layer = {0};
    if (has_outer_layer) layer = reel_gl_canvas_take_copy(frame, onto.layer, box);
    draw_children(frame, has_outer_layer ? (destination){&picture, &layer} : redirect(onto, &picture), index);

    const reel_mark *mark = mark_of(frame, index);
    reel_gl_canvas shape = reel_gl_canvas_take_clear(frame, box);
    reel_gl_draw_mask_batches(frame, &shape, &frame->data.mask_batches[mark->first], mark->count);
    if (covers) {
        reel_gl_paint_on(frame, onto.canvas, box, (reel_gl_paint){&picture, &shape, REEL_GL_OVER});
    } else {
        replace_through(frame, onto.canvas, &picture, &shape);
    }
    if (has_outer_layer) replace_through(frame, onto.layer, &layer, &shape);
    reel_gl_canvas_return(frame, &shape);
    reel_gl_canvas_return(frame, &layer);
    reel_gl_canvas_return(frame, &picture);
}

static void draw_mix(reel_gl_frame *frame, destination onto, uint32_t index, reel_box box) {
    uint32_t end = scope_at(frame, index)->end;
    float unclaimed = 1;
    for (uint32_t i = index + 1; i < end; i = scope_at(frame, i)->end) {
        if (scope_at(frame, i)->type == REEL_SCOPE_BRANCH) unclaimed -= reel_branch_weight(mark_of(frame, i));
    }
    /* The sum starts as the backdrop, with the weight of it and of the branches that leave it as it is. */
    float weight_so_far = unclaimed > 0 ? unclaimed : 0;
    for (uint32_t i = index + 1; i < end; i = scope_at(frame, i)->end) {
        const reel_scope *branch = scope_at(frame, i);
        if (branch->type != REEL_SCOPE_BRANCH || !reel_box_is_empty(branch->bounds)) continue;
        weight_so_far += reel_branch_weight(mark_of(frame, i));
    }

    bool covers = only_covers(frame, index);
    reel_gl_canvas sum = take_backdrop(frame, onto, box, covers);
    for (uint32_t i = index + 1; i < end; i = scope_at(frame, i)->end) {
        if (reel_box_is_empty(scope_at(frame, i)->bounds)) continue;
        reel_gl_canvas picture = take_backdrop(frame, onto, box, covers);
        draw_children(frame, redirect(onto, &picture), i);
        /* A running mean, unlike a sum of rounded shares, keeps what is opaque in every branch opaque. */
        float weight = reel_branch_weight(mark_of(frame, i));
        weight_so_far += weight;
        const float share[4] = {weight / weight_so_far};
        reel_gl_pass pass = {.shader = REEL_GL_MIX, .sources = {&sum, &picture}, .values = share, .vectors = 1};
        sum = reel_gl_replace(frame, sum, reel_gl_take_pass(frame, box, &pass));
        reel_gl_canvas_return(frame, &picture);
    }
    reel_gl_paint_on(frame, onto.canvas, box, (reel_gl_paint){&sum, NULL, covers ? REEL_GL_OVER : REEL_GL_REPLACE});
    reel_gl_canvas_return(frame, &sum);
}

/* Gives up the far margins of an area that is too large for a texture. */
static reel_box fit_area(reel_box area, reel_box needed, int32_t largest) {
    int32_t x = reel_box_width(area) <= largest ? REEL_BOX_LIMIT : reel_most(largest - reel_box_width(needed), 0) / 2;
    int32_t y = reel_box_height(area) <= largest ? REEL_BOX_LIMIT : reel_most(largest - reel_box_height(needed), 0) / 2;
    return reel_box_intersect(area, reel_box_grow(needed, (reel_margins){x, y, x, y}));
}

static void draw_group(reel_gl_frame *frame, destination onto, uint32_t index, reel_box box) {
    const reel_scope *scope = scope_at(frame, index);
    const reel_mark *mark = mark_of(frame, index);
    reel_box area = fit_area(scope->area, box, frame->gl->max_texture_size);
    reel_gl_canvas picture = reel_gl_canvas_take_clear(frame, reel_box_intersect(area, scope->content));
    bool is_layer = mark->blend == REEL_BLEND_LAYER || mark->count > 0;
    draw_children(frame, (destination){&picture, is_layer ? &picture : onto.layer}, index);

    reel_gl_filtering filtering = {.area = area, .content = scope->content};
    for (uint32_t i = mark->first; i < mark->first + mark->count; i++) {
        const reel_filter *filter = &frame->data.filters[i];
        if (!reel_filter_is_usable(filter, frame->data.values)) continue;
        filtering.needed = i + 1 == mark->first + mark->count ? box : area;
        picture = reel_gl_filter(frame, picture, filter, &filtering);
        filtering.content = reel_filter_bounds(filter, frame->data.values, filtering.content);
    }

    const reel_gl_canvas *backdrop = scope->layer != REEL_NONE && onto.layer ? onto.layer : onto.canvas;
    reel_gl_blend_onto(frame, backdrop, box, &picture, mark->blend, &mark->color);
    reel_gl_canvas_return(frame, &picture);
}

/* Draws the batch at `index` and those that directly follow it. Returns the scope after them. */
static uint32_t draw_batch_run(reel_gl_frame *frame, destination onto, uint32_t index, uint32_t end) {
    reel_box box = {0};
    uint32_t next = index, visible = 0;
    for (; next < end && scope_at(frame, next)->type == REEL_SCOPE_BATCH; next++) {
        reel_box bounds = scope_at(frame, next)->bounds;
        if (!reel_box_is_empty(bounds)) visible = next + 1 - index;
        box = reel_box_union(box, bounds);
    }
    reel_gl_draw_batches(frame, onto.canvas, box, &frame->data.batches[scope_at(frame, index)->index], visible);
    return next;
}

static void draw_children(reel_gl_frame *frame, destination onto, uint32_t index) {
    uint32_t end = scope_at(frame, index)->end;
    for (uint32_t i = index + 1; i < end && !frame->failed;) {
        const reel_scope *scope = scope_at(frame, i);
        reel_box box = reel_box_intersect(scope->bounds, onto.canvas->box);
        uint32_t next = scope->end;
        if (!reel_box_is_empty(box)) {
            if (scope->type == REEL_SCOPE_BATCH) next = draw_batch_run(frame, onto, i, end);
            if (scope->type == REEL_SCOPE_MASK) draw_mask(frame, onto, i, box);
            if (scope->type == REEL_SCOPE_GROUP) draw_group(frame, onto, i, box);
            if (scope->type == REEL_SCOPE_MIX) draw_mix(frame, onto, i, box);
        }
        i = next;
    }
}

void reel_gl_draw_scopes(reel_gl_frame *frame, const reel_gl_canvas *host) {
    draw_children(frame, (destination){host, NULL}, 0);
}
