#include "render/cpu/plan.h"

#include "base/error.h"
#include "base/hash.h"
#include "draw/texture.h"
#include "render/cpu/compose.h"
#include "render/cpu/filters.h"

/* A picture larger than this is worth splitting among threads. */
enum { PLAN_SHARED_BYTES = 512 * 1024 };

static uint64_t plan_most(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t plan_hash_box(reel_box box, reel_box origin, uint64_t key) {
    reel_box moved = {box.x0 - origin.x0, box.y0 - origin.y0, box.x1 - origin.x0, box.y1 - origin.y0};
    return reel_hash(&moved, sizeof moved, key);
}

static uint64_t plan_hash_batch(const reel_plan *plan, const reel_batch *batch, reel_box origin, uint64_t key) {
    uint64_t head[] = {batch->texture ? batch->texture->content_hash : 0, batch->blend, batch->flags};
    key = reel_hash(head, sizeof head, key);
    for (uint32_t i = batch->first_quad; i < batch->first_quad + batch->quad_count; i++) {
        const reel_quad *quad = &plan->data.quads[i];
        struct {
            double corners[4][2];
            reel_box box;
            float texels[4];
            reel_color_transform color;
        } drawn = {.box = plan->scopes.quad_boxes.items[i],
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

static uint64_t plan_hash_filters(const reel_draw_data *data, const reel_mark *group, reel_box area, uint64_t key) {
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
static uint64_t plan_hash_scope(const reel_plan *plan, const reel_scope *scope, uint64_t key) {
    const reel_draw_data *data = &plan->data;
    key = plan_hash_box(scope->area, scope->area, key + scope->type);
    if (scope->type == REEL_SCOPE_BATCH) return plan_hash_batch(plan, &data->batches[scope->index], scope->area, key);
    const reel_mark *mark = &data->marks[scope->index];
    if (scope->type == REEL_SCOPE_MASK) {
        for (uint32_t i = mark->first; i < mark->first + mark->count; i++) {
            key = plan_hash_batch(plan, &data->mask_batches[i], scope->area, key);
        }
    } else if (scope->type == REEL_SCOPE_GROUP) {
        key = plan_hash_box(scope->bounds, scope->area, plan_hash_box(scope->content, scope->area, key));
        key = plan_hash_filters(data, mark, scope->area, key);
    }
    return key;
}

static uint64_t plan_hash_child(const reel_plan *plan, uint32_t index, uint64_t parent_key) {
    const reel_scope *tree = plan->scopes.tree.items, *scope = &tree[index];
    uint64_t key = reel_hash(&plan->entries.items[index].key, sizeof key, parent_key);
    key = plan_hash_box(scope->area, tree[scope->parent].area, key);
    if (scope->type != REEL_SCOPE_GROUP && scope->type != REEL_SCOPE_BRANCH) return key;
    const reel_mark *mark = &plan->data.marks[scope->index];
    if (scope->type == REEL_SCOPE_BRANCH) return reel_hash(&mark->weight, sizeof mark->weight, key);
    return reel_hash(&mark->color, sizeof mark->color, key + mark->blend);
}

bool reel_plan_begin(reel_plan *plan, const reel_allocator *allocator, const reel_draw_data *data, reel_box target,
                     reel_box visible, reel_error *err) {
    plan->data = *data;
    plan->entries.count = plan->tasks.count = plan->filtered_count = plan->cached_count = 0;
    if (!reel_scopes_build(&plan->scopes, allocator, data, target, visible, err)) return false;
    uint32_t count = plan->scopes.tree.count;
    if (!REEL_RESERVE(allocator, &plan->entries, count)) return reel_fail_memory(err, NULL);
    plan->entries.count = count;
    reel_plan_entry *entries = plan->entries.items;
    entries[0] = (reel_plan_entry){0};
    for (uint32_t i = 1; i < count; i++) {
        const reel_scope *scope = &plan->scopes.tree.items[i];
        entries[i] = (reel_plan_entry){
            .is_filtered = scope->type == REEL_SCOPE_GROUP && data->marks[scope->index].count > 0,
            .is_inside_filter = entries[scope->parent].is_filtered || entries[scope->parent].is_inside_filter,
        };
        plan->filtered_count += entries[i].is_filtered && !reel_box_is_empty(scope->bounds);
    }
    return REEL_RESERVE(allocator, &plan->tasks, plan->filtered_count) || reel_fail_memory(err, NULL);
}

/* Works from the leaves up. */
static void plan_sum_up(reel_plan *plan, bool needs_keys) {
    for (uint32_t i = plan->entries.count - 1; i > 0; i--) {
        const reel_scope *scope = &plan->scopes.tree.items[i];
        if (reel_box_is_empty(scope->bounds)) continue;
        reel_plan_entry *entry = &plan->entries.items[i], *parent = &plan->entries.items[scope->parent];
        parent->level = (uint32_t)plan_most(parent->level, entry->level + entry->is_filtered);
        if (!entry->is_filtered) {
            parent->scratch_bytes = plan_most(parent->scratch_bytes, entry->scratch_bytes + reel_compose_bytes(scope));
        }
        if (!needs_keys) continue;
        if (entry->is_filtered || entry->is_inside_filter) entry->key = plan_hash_scope(plan, scope, entry->key);
        if (entry->is_inside_filter) parent->key = plan_hash_child(plan, i, parent->key);
    }
}

/* Marks the groups that have to be drawn. */
static void plan_consult_cache(reel_plan *plan, reel_cache *cache) {
    for (uint32_t i = 1; i < plan->entries.count;) {
        const reel_scope *scope = &plan->scopes.tree.items[i];
        reel_plan_entry *entry = &plan->entries.items[i];
        bool is_done = reel_box_is_empty(scope->bounds);
        if (entry->is_filtered && !is_done) {
            if (cache) entry->picture = reel_cache_find(cache, entry->key, reel_surface_bytes(scope->area), &is_done);
            entry->needs_drawing = !is_done;
            plan->cached_count += is_done;
        }
        i = is_done ? scope->end : i + 1;
    }
}

static void plan_add_task(reel_plan *plan, uint32_t index, uint64_t loads[], uint32_t workers) {
    const reel_scope *scope = &plan->scopes.tree.items[index];
    const reel_plan_entry *entry = &plan->entries.items[index];
    uint64_t bytes = reel_surface_bytes(scope->area);
    uint64_t spare = reel_filters_spare_bytes(&plan->data, &plan->data.marks[scope->index], scope->area);
    reel_plan_task task = {index, entry->level, REEL_NONE};
    if (workers > 1 && bytes <= PLAN_SHARED_BYTES) {
        task.worker = 0;
        for (uint32_t i = 1; i < workers; i++) task.worker = loads[i] < loads[task.worker] ? i : task.worker;
        loads[task.worker] += bytes;
        plan->spare_bytes = plan_most(plan->spare_bytes, spare);
    } else {
        plan->shared_spare_bytes = plan_most(plan->shared_spare_bytes, spare);
    }
    if (!entry->picture) plan->picture_bytes += bytes;
    plan->scratch_bytes = plan_most(plan->scratch_bytes, entry->scratch_bytes);
    plan->scratch_bytes = plan_most(plan->scratch_bytes, reel_filters_scratch_bytes(scope->area));
    plan->tasks.items[plan->tasks.count++] = task;
}

void reel_plan_finish(reel_plan *plan, reel_cache *cache, uint32_t workers) {
    plan_sum_up(plan, cache != NULL);
    plan->picture_bytes = plan->spare_bytes = plan->shared_spare_bytes = 0;
    plan->scratch_bytes = plan->entries.items[0].scratch_bytes;
    if (plan->filtered_count == 0) return;
    plan_consult_cache(plan, cache);
    for (uint32_t level = 0; level < plan->entries.items[0].level; level++) {
        uint64_t loads[REEL_MAX_WORKERS] = {0};
        for (uint32_t i = 1; i < plan->entries.count;) {
            const reel_plan_entry *entry = &plan->entries.items[i];
            if (entry->needs_drawing && entry->level == level) plan_add_task(plan, i, loads, workers);
            i = entry->level > level ? i + 1 : plan->scopes.tree.items[i].end;
        }
    }
}

void reel_plan_place_pictures(reel_plan *plan, uint8_t *memory) {
    for (uint32_t i = 0; i < plan->tasks.count; i++) {
        uint32_t scope = plan->tasks.items[i].scope;
        if (plan->entries.items[scope].picture) continue;
        plan->entries.items[scope].picture = (uint32_t *)(void *)memory;
        memory += reel_surface_bytes(plan->scopes.tree.items[scope].area);
    }
}

void reel_plan_free(reel_plan *plan, const reel_allocator *allocator) {
    reel_scopes_free(&plan->scopes, allocator);
    REEL_ARRAY_FREE(allocator, &plan->entries);
    REEL_ARRAY_FREE(allocator, &plan->tasks);
}
