/* Cache keys for filtered groups: a hash of all that decides a group's pixels, measured from the group's own corner so
 * that a move by whole pixels keeps the key. */
#include "base/hash.h"
#include "draw/texture.h"
#include "render/sampling.h"
#include "render/scopes.h"

static uint64_t keys_hash_box(reel_box box, reel_box origin, uint64_t key) {
    reel_box moved = {box.x0 - origin.x0, box.y0 - origin.y0, box.x1 - origin.x0, box.y1 - origin.y0};
    return reel_hash(&moved, sizeof moved, key);
}

static uint64_t keys_hash_batch(const reel_scopes *scopes, const reel_draw_data *data, const reel_batch *batch,
                                reel_box origin, uint64_t key) {
    /* A placeholder has no pixels to go by. */
    uint64_t content = batch->texture ? batch->texture->content_hash : 0;
    uint64_t head[] = {content ? content : (uintptr_t)batch->texture, batch->blend, batch->flags};
    key = reel_hash(head, sizeof head, key);
    for (uint32_t i = batch->first_quad; i < batch->first_quad + batch->quad_count; i++) {
        const reel_quad *quad = &data->quads[i];
        struct {
            double corners[4][2];
            reel_box box;
            float texels[4];
            reel_color_transform color;
        } drawn = {.box = scopes->quad_boxes.items[i],
                   .texels = {quad->u0, quad->v0, quad->u1, quad->v1},
                   .color = quad->color};
        for (int c = 0; c < 4; c++) {
            drawn.corners[c][0] = reel_quad_snap(quad->corners[c].x) - origin.x0;
            drawn.corners[c][1] = reel_quad_snap(quad->corners[c].y) - origin.y0;
        }
        drawn.box = (reel_box){drawn.box.x0 - origin.x0, drawn.box.y0 - origin.y0, drawn.box.x1 - origin.x0,
                               drawn.box.y1 - origin.y0};
        key = reel_hash(&drawn, sizeof drawn, key);
    }
    return key;
}

static uint64_t keys_hash_filters(const reel_draw_data *data, const reel_mark *group, reel_box area, uint64_t key) {
    for (uint32_t i = group->first; i < group->first + group->count; i++) {
        reel_filter filter = data->filters[i];
        if (filter.value_count > 0)
            key = reel_hash(data->values + filter.first_value, filter.value_count * sizeof(float), key);
        /* The stage's effects have patterns that are fixed on the target. */
        if (filter.type == REEL_FILTER_EFFECTS) key = reel_hash(&area, sizeof area, key);
        filter.first_value = 0;
        key = reel_hash(&filter, sizeof filter, key);
    }
    return key;
}

/* Adds the scope's own part to a key that has its children's. A group's colour and blend mode come after its picture,
 * so they count only for its parent. */
static uint64_t keys_hash_scope(const reel_scopes *scopes, const reel_draw_data *data, const reel_scope *scope,
                                uint64_t key) {
    key = keys_hash_box(scope->area, scope->area, key + scope->type);
    if (scope->type == REEL_SCOPE_BATCH)
        return keys_hash_batch(scopes, data, &data->batches[scope->index], scope->area, key);
    const reel_mark *mark = &data->marks[scope->index];
    if (scope->type == REEL_SCOPE_MASK) {
        for (uint32_t i = mark->first; i < mark->first + mark->count; i++) {
            key = keys_hash_batch(scopes, data, &data->mask_batches[i], scope->area, key);
        }
    } else if (scope->type == REEL_SCOPE_GROUP) {
        key = keys_hash_box(scope->bounds, scope->area, keys_hash_box(scope->content, scope->area, key));
        key = keys_hash_filters(data, mark, scope->area, key);
    }
    return key;
}

static uint64_t keys_hash_child(const reel_scopes *scopes, const reel_draw_data *data, uint32_t index,
                                uint64_t parent_key) {
    const reel_scope *tree = scopes->tree.items, *scope = &tree[index];
    uint64_t key = reel_hash(&scope->key, sizeof key, parent_key);
    key = keys_hash_box(scope->area, tree[scope->parent].area, key);
    if (scope->type != REEL_SCOPE_GROUP && scope->type != REEL_SCOPE_BRANCH) return key;
    const reel_mark *mark = &data->marks[scope->index];
    if (scope->type == REEL_SCOPE_BRANCH) return reel_hash(&mark->weight, sizeof mark->weight, key);
    return reel_hash(&mark->color, sizeof mark->color, key + mark->blend);
}

void reel_scopes_make_keys(reel_scopes *scopes, const reel_draw_data *data) {
    for (uint32_t i = scopes->tree.count - 1; i > 0; i--) {
        reel_scope *scope = &scopes->tree.items[i], *parent = &scopes->tree.items[scope->parent];
        if (reel_box_is_empty(scope->bounds)) continue;
        if (scope->is_filtered || scope->is_inside_filter)
            scope->key = keys_hash_scope(scopes, data, scope, scope->key);
        if (scope->is_inside_filter) parent->key = keys_hash_child(scopes, data, i, parent->key);
    }
}
