/* Draws one band of a scope's children, taking offscreen buffers from the scratch memory as from a stack. */
#include "render/cpu/compose.h"

#include "draw/texture.h"

/* Where a scope draws. It is passed by value, so what a scope takes of the scratch memory is freed when it returns. */
typedef struct compose_canvas {
    const reel_schedule *schedule;
    const reel_kernels *kernels;
    const reel_surface *surface;
    const reel_surface *layer; /* What Alpha and Erase act on, or NULL. */
    reel_box clip;
    uint8_t *scratch;
} compose_canvas;

static void compose_children(const compose_canvas *canvas, uint32_t parent);

uint64_t reel_compose_bytes(const reel_scope *scope) {
    reel_box band = {0, 0, reel_box_width(scope->bounds), reel_min(reel_box_height(scope->bounds), REEL_BAND_ROWS)};
    switch (scope->type) {
    case REEL_SCOPE_GROUP: return reel_surface_bytes(band);
    case REEL_SCOPE_MIX: return 2 * reel_surface_bytes(band);
    case REEL_SCOPE_MASK: return 3 * reel_surface_bytes(band);
    default: return 0;
    }
}

static reel_surface compose_take_surface(compose_canvas *canvas) {
    reel_surface surface = reel_surface_make(canvas->scratch, canvas->clip);
    canvas->scratch += reel_surface_bytes(canvas->clip);
    return surface;
}

static reel_surface compose_take_copy(compose_canvas *canvas, const reel_surface *original) {
    reel_surface copy = compose_take_surface(canvas);
    reel_surface_copy(&copy, original, canvas->clip);
    return copy;
}

static void compose_batch(const compose_canvas *canvas, const reel_surface *surface, const reel_batch *batch,
                          bool is_mask) {
    if (!batch->texture || !batch->texture->pixels.data) return;
    for (uint32_t i = batch->first_quad; i < batch->first_quad + batch->quad_count; i++) {
        reel_box box = reel_box_intersect(canvas->schedule->scopes.quad_boxes.items[i], canvas->clip);
        if (reel_box_is_empty(box)) continue;
        const reel_quad *quad = &canvas->schedule->data.quads[i];
        reel_span_paint paint = {.is_mask = true};
        reel_quad_walk walk;
        if ((is_mask || reel_span_paint_make(&paint, &quad->color, batch->blend)) &&
            reel_quad_prepare(&walk, quad, batch->texture, batch->flags & REEL_BATCH_TILED, box)) {
            canvas->kernels->quad(surface, &walk, &paint);
        }
    }
}

static void compose_restore_unmasked(const compose_canvas *canvas, const reel_surface *drawn,
                                     const reel_surface *backdrop, const reel_surface *mask) {
    reel_box clip = canvas->clip;
    for (int32_t y = clip.y0; y < clip.y1; y++) {
        canvas->kernels->mask(reel_surface_at(drawn, clip.x0, y), reel_surface_at(backdrop, clip.x0, y),
                              reel_surface_at(mask, clip.x0, y), reel_box_width(clip));
    }
}

/* The children are drawn on the real backdrop, which is then put back outside the mask. */
static void compose_mask(compose_canvas canvas, uint32_t index, const reel_mark *mark) {
    reel_surface mask = compose_take_surface(&canvas);
    reel_surface_clear(&mask, canvas.clip);
    for (uint32_t i = mark->first; i < mark->first + mark->count; i++) {
        compose_batch(&canvas, &mask, &canvas.schedule->data.mask_batches[i], true);
    }
    bool has_outer_layer = canvas.layer != canvas.surface && canvas.layer;
    reel_surface backdrop = compose_take_copy(&canvas, canvas.surface);
    reel_surface layer = has_outer_layer ? compose_take_copy(&canvas, canvas.layer) : backdrop;
    compose_children(&canvas, index);
    compose_restore_unmasked(&canvas, canvas.surface, &backdrop, &mask);
    if (has_outer_layer) compose_restore_unmasked(&canvas, canvas.layer, &layer, &mask);
}

static void compose_group(compose_canvas canvas, uint32_t index, const reel_mark *mark) {
    reel_span_paint paint;
    if (!reel_span_paint_make(&paint, &mark->color, mark->blend)) return;
    const reel_scope *scope = &canvas.schedule->scopes.tree.items[index];
    const reel_surface *backdrop = scope->layer == REEL_NONE ? canvas.surface : canvas.layer;
    reel_box clip = canvas.clip;
    reel_surface picture;
    if (mark->count > 0) {
        picture = reel_surface_make(canvas.schedule->entries.items[index].picture, scope->area);
    } else {
        picture = compose_take_surface(&canvas);
        reel_surface_clear(&picture, clip);
        canvas.surface = &picture;
        if (mark->blend == REEL_BLEND_LAYER) canvas.layer = &picture;
        compose_children(&canvas, index);
    }
    for (int32_t y = clip.y0; backdrop && y < clip.y1; y++) {
        canvas.kernels->blend(reel_surface_at(backdrop, clip.x0, y), reel_surface_at(&picture, clip.x0, y),
                              reel_box_width(clip), &paint);
    }
}

static float compose_weight(const reel_schedule *schedule, uint32_t index) {
    const reel_scope *scope = &schedule->scopes.tree.items[index];
    return scope->type == REEL_SCOPE_BRANCH ? reel_branch_weight(&schedule->data.marks[scope->index]) : 0;
}

/* Keeps the mean of the backdrop and the branches so far. The last branch leaves it on the surface. */
static void compose_mix(compose_canvas canvas, uint32_t index) {
    const reel_scope *tree = canvas.schedule->scopes.tree.items;
    float total = 0;
    uint32_t last = index;
    for (uint32_t i = index + 1; i < tree[index].end; i = tree[i].end) {
        total += compose_weight(canvas.schedule, i);
        if (compose_weight(canvas.schedule, i) > 0) last = i;
    }
    reel_box clip = canvas.clip;
    reel_surface backdrop = compose_take_copy(&canvas, canvas.surface), sum = compose_take_surface(&canvas);
    const reel_surface *mean = &backdrop;
    float weight_so_far = total < 1 ? 1 - total : 0;
    for (uint32_t i = index + 1; i <= last; i = tree[i].end) {
        float weight = compose_weight(canvas.schedule, i);
        if (weight == 0) continue;
        if (mean != &backdrop) reel_surface_copy(canvas.surface, &backdrop, clip);
        compose_children(&canvas, i);
        weight_so_far += weight;
        uint32_t share = (uint32_t)(weight / weight_so_far * 256 + 0.5f);
        for (int32_t y = clip.y0; y < clip.y1; y++) {
            uint32_t *drawn = reel_surface_at(canvas.surface, clip.x0, y);
            canvas.kernels->mix(i == last ? drawn : reel_surface_at(&sum, clip.x0, y),
                                reel_surface_at(mean, clip.x0, y), drawn, reel_box_width(clip), share);
        }
        mean = &sum;
    }
}

static void compose_children(const compose_canvas *canvas, uint32_t parent) {
    const reel_draw_data *data = &canvas->schedule->data;
    const reel_scope *tree = canvas->schedule->scopes.tree.items;
    compose_canvas inner = *canvas;
    for (uint32_t i = parent + 1; i < tree[parent].end; i = tree[i].end) {
        inner.clip = reel_box_intersect(canvas->clip, tree[i].bounds);
        if (reel_box_is_empty(inner.clip)) continue;
        switch (tree[i].type) {
        case REEL_SCOPE_BATCH: compose_batch(&inner, inner.surface, &data->batches[tree[i].index], false); break;
        case REEL_SCOPE_MASK: compose_mask(inner, i, &data->marks[tree[i].index]); break;
        case REEL_SCOPE_GROUP: compose_group(inner, i, &data->marks[tree[i].index]); break;
        case REEL_SCOPE_MIX: compose_mix(inner, i); break;
        default: break;
        }
    }
}

void reel_compose(const reel_schedule *schedule, const reel_kernels *kernels, uint32_t scope,
                  const reel_surface *surface, reel_box band, uint8_t *scratch) {
    compose_canvas canvas = {schedule, kernels, surface, scope == 0 ? NULL : surface, band, scratch};
    compose_children(&canvas, scope);
}
