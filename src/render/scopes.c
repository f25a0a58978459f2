/* Builds the tree of scopes from a draw list's marks, and works out which pixels each scope needs. */
#include "render/scopes.h"

#include "base/error.h"
#include "draw/blend.h"
#include "draw/filter_math.h"

typedef struct scopes_builder {
    reel_scopes *scopes;
    const reel_draw_data *data;
    uint32_t open, depth;
} scopes_builder;

/* Rounds down, and clamps to REEL_BOX_LIMIT. Without SSE4, floorf() takes several times as long. */
static int32_t scopes_floor(float value) {
    value = reel_clamp(value, -REEL_BOX_LIMIT, REEL_BOX_LIMIT);
    int32_t whole = (int32_t)value;
    return whole - ((float)whole > value);
}

static reel_box scopes_quad_box(const reel_quad *quad) {
    const reel_point *corners = quad->corners;
    float x0 = corners[0].x, y0 = corners[0].y, x1 = x0, y1 = y0, sum = x0 + y0;
    for (int i = 1; i < 4; i++) {
        x0 = corners[i].x < x0 ? corners[i].x : x0;
        y0 = corners[i].y < y0 ? corners[i].y : y0;
        x1 = corners[i].x > x1 ? corners[i].x : x1;
        y1 = corners[i].y > y1 ? corners[i].y : y1;
        sum += corners[i].x + corners[i].y;
    }
    if (!isfinite(sum)) return (reel_box){0};
    return (reel_box){scopes_floor(x0), scopes_floor(y0), -scopes_floor(-x1), -scopes_floor(-y1)};
}

/* Also fills in the boxes of its quads. */
static reel_box scopes_batch_box(scopes_builder *builder, const reel_batch *batch) {
    reel_box all = {0};
    for (uint32_t i = batch->first_quad; i < batch->first_quad + batch->quad_count; i++) {
        reel_box box = batch->texture ? scopes_quad_box(&builder->data->quads[i]) : (reel_box){0};
        builder->scopes->quad_boxes.items[i] = box;
        all = reel_box_union(all, box);
    }
    return all;
}

static void scopes_open(scopes_builder *builder, reel_scope_type type, uint32_t index) {
    reel_scopes *scopes = builder->scopes;
    reel_scope *scope = &scopes->tree.items[scopes->tree.count];
    *scope = (reel_scope){.type = type, .index = index, .parent = builder->open, .layer = REEL_NONE};
    builder->open = scopes->tree.count++;
    if (type == REEL_SCOPE_ROOT) return;
    const reel_scope *parent = &scopes->tree.items[scope->parent];
    scope->is_filtered = type == REEL_SCOPE_GROUP && builder->data->marks[index].count > 0;
    scope->is_inside_filter = parent->is_filtered || parent->is_inside_filter;
    builder->depth++;
    if (type != REEL_SCOPE_BATCH && builder->depth > scopes->depth) scopes->depth = builder->depth;
}

static uint32_t scopes_find_layer(const scopes_builder *builder, const reel_scope *scope) {
    const reel_scope *tree = builder->scopes->tree.items;
    uint32_t filtered = REEL_NONE;
    for (uint32_t i = scope->parent; i != REEL_NONE; i = tree[i].parent) {
        if (tree[i].type != REEL_SCOPE_GROUP) continue;
        const reel_mark *mark = &builder->data->marks[tree[i].index];
        if (mark->blend == REEL_BLEND_LAYER) return filtered == REEL_NONE ? i : filtered;
        if (mark->count > 0 && filtered == REEL_NONE) filtered = i;
    }
    return REEL_NONE;
}

/* Where the scope draws if all of the target is needed. */
static reel_box scopes_natural_bounds(scopes_builder *builder, reel_scope *scope) {
    const reel_draw_data *data = builder->data;
    if (scope->type == REEL_SCOPE_BATCH) return scopes_batch_box(builder, &data->batches[scope->index]);
    if (scope->type == REEL_SCOPE_ROOT || scope->type == REEL_SCOPE_MIX) return scope->content;
    const reel_mark *mark = &data->marks[scope->index];
    if (scope->type == REEL_SCOPE_BRANCH) return reel_branch_weight(mark) > 0 ? scope->content : (reel_box){0};
    if (scope->type == REEL_SCOPE_MASK) {
        reel_box shape = {0};
        for (uint32_t i = mark->first; i < mark->first + mark->count; i++) {
            shape = reel_box_union(shape, scopes_batch_box(builder, &data->mask_batches[i]));
        }
        return reel_box_intersect(shape, scope->content);
    }
    if (reel_blend_cuts(mark->blend)) {
        scope->layer = scopes_find_layer(builder, scope);
        if (scope->layer == REEL_NONE) return (reel_box){0};
    }
    reel_box bounds = scope->content;
    for (uint32_t i = mark->first; i < mark->first + mark->count; i++) {
        bounds = reel_filter_bounds(&data->filters[i], data->values, bounds);
    }
    return bounds;
}

static void scopes_close(scopes_builder *builder) {
    reel_scope *tree = builder->scopes->tree.items, *scope = &tree[builder->open];
    scope->end = builder->scopes->tree.count;
    scope->bounds = scopes_natural_bounds(builder, scope);
    builder->open = scope->parent;
    if (scope->type == REEL_SCOPE_ROOT) return;
    builder->depth--;
    reel_scope *parent = &tree[scope->parent];
    /* What comes before a mix's first branch has no weight. */
    if (parent->type == REEL_SCOPE_MIX && scope->type != REEL_SCOPE_BRANCH) scope->bounds = (reel_box){0};
    parent->content = reel_box_union(parent->content, scope->bounds);
}

static void scopes_take_mark(scopes_builder *builder, uint32_t index) {
    const reel_scope *tree = builder->scopes->tree.items;
    reel_mark_type type = builder->data->marks[index].type;
    bool ends_branch = type == REEL_MARK_BRANCH || type == REEL_MARK_END;
    if (ends_branch && tree[builder->open].type == REEL_SCOPE_BRANCH) scopes_close(builder);
    switch (type) {
    case REEL_MARK_MASK: scopes_open(builder, REEL_SCOPE_MASK, index); break;
    case REEL_MARK_GROUP: scopes_open(builder, REEL_SCOPE_GROUP, index); break;
    case REEL_MARK_MIX: scopes_open(builder, REEL_SCOPE_MIX, index); break;
    case REEL_MARK_BRANCH:
        if (tree[builder->open].type == REEL_SCOPE_MIX) scopes_open(builder, REEL_SCOPE_BRANCH, index);
        break;
    case REEL_MARK_END:
        if (builder->open != 0) scopes_close(builder);
        break;
    }
}

/* Cuts each scope down to what its parent needs of it. */
static void scopes_clip(reel_scopes *scopes, const reel_draw_data *data, reel_box target, reel_box visible) {
    const int32_t margin = REEL_MAX_SCOPE_MARGIN;
    reel_box world = reel_box_grow(target, (reel_margins){margin, margin, margin, margin});
    reel_scope *tree = scopes->tree.items;
    for (uint32_t i = 0; i < scopes->tree.count; i++) {
        reel_scope *scope = &tree[i];
        reel_box natural = scope->bounds;
        scope->area = scope->bounds = reel_box_intersect(natural, i == 0 ? visible : tree[scope->parent].area);
        if (scope->type != REEL_SCOPE_GROUP) continue;
        const reel_mark *mark = &data->marks[scope->index];
        for (uint32_t f = mark->first; f < mark->first + mark->count; f++) {
            scope->area = reel_box_grow(scope->area, reel_filter_reach(&data->filters[f], data->values));
        }
        scope->area = reel_box_intersect(reel_box_intersect(scope->area, natural), world);
    }
}

bool reel_scopes_build(reel_scopes *scopes, const reel_allocator *allocator, const reel_draw_data *data,
                       reel_box target, reel_box visible, reel_error *err) {
    scopes->tree.count = scopes->quad_boxes.count = scopes->depth = 0;
    if (!REEL_RESERVE(allocator, &scopes->tree, (size_t)data->batch_count + data->mark_count + 1) ||
        !REEL_RESERVE(allocator, &scopes->quad_boxes, data->quad_count)) {
        return reel_fail_memory(err, NULL);
    }
    scopes->quad_boxes.count = data->quad_count;
    scopes_builder builder = {.scopes = scopes, .data = data, .open = REEL_NONE};
    scopes_open(&builder, REEL_SCOPE_ROOT, 0);
    for (uint32_t batch = 0, mark = 0; batch < data->batch_count || mark < data->mark_count;) {
        if (mark < data->mark_count && (data->marks[mark].batch <= batch || batch == data->batch_count)) {
            scopes_take_mark(&builder, mark++);
        } else {
            scopes_open(&builder, REEL_SCOPE_BATCH, batch++);
            scopes_close(&builder);
        }
        if (scopes->depth > REEL_MAX_SCOPE_DEPTH) {
            return reel_fail(err, REEL_OVER_LIMIT, "masks, groups and mixes are nested deeper than the limit of %d",
                             REEL_MAX_SCOPE_DEPTH);
        }
    }
    while (builder.open != REEL_NONE) scopes_close(&builder);
    scopes_clip(scopes, data, target, visible);
    return true;
}

void reel_scopes_free(reel_scopes *scopes, const reel_allocator *allocator) {
    REEL_ARRAY_FREE(allocator, &scopes->tree);
    REEL_ARRAY_FREE(allocator, &scopes->quad_boxes);
}
