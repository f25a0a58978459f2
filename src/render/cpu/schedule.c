#include "render/cpu/schedule.h"

#include "base/error.h"
#include "base/hash.h"
#include "draw/texture.h"
#include "render/cpu/compose.h"
#include "render/cpu/filters.h"

/* A picture larger than this is worth splitting among threads. */
enum { SCHEDULE_SHARED_BYTES = 512 * 1024 };

static uint64_t schedule_most(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static uint64_t schedule_hash_box(reel_box box, reel_box origin, uint64_t key) {
    reel_box moved = {box.x0 - origin.x0, box.y0 - origin.y0, box.x1 - origin.x0, box.y1 - origin.y0};
    return reel_hash(&moved, sizeof moved, key);
}

static uint64_t schedule_hash_batch(const reel_schedule *schedule, const reel_batch *batch, reel_box origin,
                                    uint64_t key) {
    uint64_t head[] = {batch->texture ? batch->texture->content_hash : 0, batch->blend, batch->flags};
    key = reel_hash(head, sizeof head, key);
    for (uint32_t i = batch->first_quad; i < batch->first_quad + batch->quad_count; i++) {
        const reel_quad *quad = &schedule->data.quads[i];
        struct {
            double corners[4][2];
            reel_box box;
            float texels[4];
            reel_color_transform color;
        } drawn = {.box = schedule->scopes.quad_boxes.items[i],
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

static uint64_t schedule_hash_filters(const reel_draw_data *data, const reel_mark *group, reel_box area, uint64_t key) {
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
static uint64_t schedule_hash_scope(const reel_schedule *schedule, const reel_scope *scope, uint64_t key) {
    const reel_draw_data *data = &schedule->data;
    key = schedule_hash_box(scope->area, scope->area, key + scope->type);
    if (scope->type == REEL_SCOPE_BATCH)
        return schedule_hash_batch(schedule, &data->batches[scope->index], scope->area, key);
    const reel_mark *mark = &data->marks[scope->index];
    if (scope->type == REEL_SCOPE_MASK) {
        for (uint32_t i = mark->first; i < mark->first + mark->count; i++) {
            key = schedule_hash_batch(schedule, &data->mask_batches[i], scope->area, key);
        }
    } else if (scope->type == REEL_SCOPE_GROUP) {
        key = schedule_hash_box(scope->bounds, scope->area, schedule_hash_box(scope->content, scope->area, key));
        key = schedule_hash_filters(data, mark, scope->area, key);
    }
    return key;
}

static uint64_t schedule_hash_child(const reel_schedule *schedule, uint32_t index, uint64_t parent_key) {
    const reel_scope *tree = schedule->scopes.tree.items, *scope = &tree[index];
    uint64_t key = reel_hash(&schedule->entries.items[index].key, sizeof key, parent_key);
    key = schedule_hash_box(scope->area, tree[scope->parent].area, key);
    if (scope->type != REEL_SCOPE_GROUP && scope->type != REEL_SCOPE_BRANCH) return key;
    const reel_mark *mark = &schedule->data.marks[scope->index];
    if (scope->type == REEL_SCOPE_BRANCH) return reel_hash(&mark->weight, sizeof mark->weight, key);
    return reel_hash(&mark->color, sizeof mark->color, key + mark->blend);
}

bool reel_schedule_begin(reel_schedule *schedule, const reel_allocator *allocator, const reel_draw_data *data,
                         reel_box target, reel_box visible, reel_error *err) {
    schedule->data = *data;
    schedule->entries.count = schedule->tasks.count = schedule->filtered_count = schedule->cached_count = 0;
    if (!reel_scopes_build(&schedule->scopes, allocator, data, target, visible, err)) return false;
    uint32_t count = schedule->scopes.tree.count;
    if (!REEL_RESERVE(allocator, &schedule->entries, count)) return reel_fail_memory(err, NULL);
    schedule->entries.count = count;
    reel_schedule_entry *entries = schedule->entries.items;
    entries[0] = (reel_schedule_entry){0};
    for (uint32_t i = 1; i < count; i++) {
        const reel_scope *scope = &schedule->scopes.tree.items[i];
        entries[i] = (reel_schedule_entry){
            .is_filtered = scope->type == REEL_SCOPE_GROUP && data->marks[scope->index].count > 0,
            .is_inside_filter = entries[scope->parent].is_filtered || entries[scope->parent].is_inside_filter,
        };
        schedule->filtered_count += entries[i].is_filtered && !reel_box_is_empty(scope->bounds);
    }
    return REEL_RESERVE(allocator, &schedule->tasks, schedule->filtered_count) || reel_fail_memory(err, NULL);
}

/* Works from the leaves up. */
static void schedule_sum_up(reel_schedule *schedule, bool needs_keys) {
    for (uint32_t i = schedule->entries.count - 1; i > 0; i--) {
        const reel_scope *scope = &schedule->scopes.tree.items[i];
        if (reel_box_is_empty(scope->bounds)) continue;
        reel_schedule_entry *entry = &schedule->entries.items[i], *parent = &schedule->entries.items[scope->parent];
        parent->level = (uint32_t)schedule_most(parent->level, entry->level + entry->is_filtered);
        if (!entry->is_filtered) {
            parent->scratch_bytes =
                schedule_most(parent->scratch_bytes, entry->scratch_bytes + reel_compose_bytes(scope));
        }
        if (!needs_keys) continue;
        if (entry->is_filtered || entry->is_inside_filter)
            entry->key = schedule_hash_scope(schedule, scope, entry->key);
        if (entry->is_inside_filter) parent->key = schedule_hash_child(schedule, i, parent->key);
    }
}

/* Marks the groups that have to be drawn. */
static void schedule_consult_cache(reel_schedule *schedule, reel_cache *cache) {
    for (uint32_t i = 1; i < schedule->entries.count;) {
        const reel_scope *scope = &schedule->scopes.tree.items[i];
        reel_schedule_entry *entry = &schedule->entries.items[i];
        bool is_done = reel_box_is_empty(scope->bounds);
        if (entry->is_filtered && !is_done) {
            if (cache) entry->picture = reel_cache_find(cache, entry->key, reel_surface_bytes(scope->area), &is_done);
            entry->needs_drawing = !is_done;
            schedule->cached_count += is_done;
        }
        i = is_done ? scope->end : i + 1;
    }
}

static void schedule_add_task(reel_schedule *schedule, uint32_t index, uint64_t loads[], uint32_t workers) {
    const reel_scope *scope = &schedule->scopes.tree.items[index];
    const reel_schedule_entry *entry = &schedule->entries.items[index];
    uint64_t bytes = reel_surface_bytes(scope->area);
    uint64_t spare = reel_filters_spare_bytes(&schedule->data, &schedule->data.marks[scope->index], scope->area);
    reel_schedule_task task = {index, entry->level, REEL_NONE};
    if (workers > 1 && bytes <= SCHEDULE_SHARED_BYTES) {
        task.worker = 0;
        for (uint32_t i = 1; i < workers; i++) task.worker = loads[i] < loads[task.worker] ? i : task.worker;
        loads[task.worker] += bytes;
        schedule->spare_bytes = schedule_most(schedule->spare_bytes, spare);
    } else {
        schedule->shared_spare_bytes = schedule_most(schedule->shared_spare_bytes, spare);
    }
    if (!entry->picture) schedule->picture_bytes += bytes;
    schedule->scratch_bytes = schedule_most(schedule->scratch_bytes, entry->scratch_bytes);
    schedule->scratch_bytes = schedule_most(schedule->scratch_bytes, reel_filters_scratch_bytes(scope->area));
    schedule->tasks.items[schedule->tasks.count++] = task;
}

void reel_schedule_finish(reel_schedule *schedule, reel_cache *cache, uint32_t workers) {
    schedule_sum_up(schedule, cache != NULL);
    schedule->picture_bytes = schedule->spare_bytes = schedule->shared_spare_bytes = 0;
    schedule->scratch_bytes = schedule->entries.items[0].scratch_bytes;
    if (schedule->filtered_count == 0) return;
    schedule_consult_cache(schedule, cache);
    for (uint32_t level = 0; level < schedule->entries.items[0].level; level++) {
        uint64_t loads[REEL_MAX_WORKERS] = {0};
        for (uint32_t i = 1; i < schedule->entries.count;) {
            const reel_schedule_entry *entry = &schedule->entries.items[i];
            if (entry->needs_drawing && entry->level == level) schedule_add_task(schedule, i, loads, workers);
            i = entry->level > level ? i + 1 : schedule->scopes.tree.items[i].end;
        }
    }
}

void reel_schedule_place_pictures(reel_schedule *schedule, uint8_t *memory) {
    for (uint32_t i = 0; i < schedule->tasks.count; i++) {
        uint32_t scope = schedule->tasks.items[i].scope;
        if (schedule->entries.items[scope].picture) continue;
        schedule->entries.items[scope].picture = (uint32_t *)(void *)memory;
        memory += reel_surface_bytes(schedule->scopes.tree.items[scope].area);
    }
}

void reel_schedule_free(reel_schedule *schedule, const reel_allocator *allocator) {
    reel_scopes_free(&schedule->scopes, allocator);
    REEL_ARRAY_FREE(allocator, &schedule->entries);
    REEL_ARRAY_FREE(allocator, &schedule->tasks);
}
