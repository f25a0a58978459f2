/* Orders the filtered groups that the cache lacks, shares them among the workers, and adds up their memory. */
#include "render/cpu/schedule.h"

#include "base/error.h"
#include "render/cpu/compose.h"
#include "render/cpu/filters.h"

/* A picture larger than this is worth splitting among threads. */
enum { SCHEDULE_SHARED_BYTES = 512 * 1024 };

static uint64_t schedule_max(uint64_t a, uint64_t b) {
    return a > b ? a : b;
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
    for (uint32_t i = 0; i < count; i++) {
        const reel_scope *scope = &schedule->scopes.tree.items[i];
        entries[i] = (reel_schedule_entry){0};
        schedule->filtered_count += scope->is_filtered && !reel_box_is_empty(scope->bounds);
    }
    return REEL_RESERVE(allocator, &schedule->tasks, schedule->filtered_count) || reel_fail_memory(err, NULL);
}

/* Gives each scope its level and its scratch bytes, from those of its children. */
static void schedule_sum_up(reel_schedule *schedule) {
    for (uint32_t i = schedule->entries.count - 1; i > 0; i--) {
        const reel_scope *scope = &schedule->scopes.tree.items[i];
        if (reel_box_is_empty(scope->bounds)) continue;
        reel_schedule_entry *entry = &schedule->entries.items[i], *parent = &schedule->entries.items[scope->parent];
        parent->level = (uint32_t)schedule_max(parent->level, entry->level + scope->is_filtered);
        if (!scope->is_filtered) {
            parent->scratch_bytes =
                schedule_max(parent->scratch_bytes, entry->scratch_bytes + reel_compose_bytes(scope));
        }
    }
}

/* Marks the groups that have to be drawn. */
static void schedule_consult_cache(reel_schedule *schedule, reel_cache *cache) {
    for (uint32_t i = 1; i < schedule->entries.count;) {
        const reel_scope *scope = &schedule->scopes.tree.items[i];
        reel_schedule_entry *entry = &schedule->entries.items[i];
        bool is_done = reel_box_is_empty(scope->bounds);
        if (scope->is_filtered && !is_done) {
            if (cache) entry->picture = reel_cache_find(cache, scope->key, reel_surface_bytes(scope->area), &is_done);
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
    uint64_t filter_buffer =
        reel_filters_buffer_bytes(&schedule->data, &schedule->data.marks[scope->index], scope->area);
    reel_schedule_task task = {index, entry->level, REEL_NONE};
    if (workers > 1 && bytes <= SCHEDULE_SHARED_BYTES) {
        task.worker = 0;
        for (uint32_t i = 1; i < workers; i++) task.worker = loads[i] < loads[task.worker] ? i : task.worker;
        loads[task.worker] += bytes;
        schedule->filter_buffer_bytes = schedule_max(schedule->filter_buffer_bytes, filter_buffer);
    } else {
        schedule->shared_filter_buffer_bytes = schedule_max(schedule->shared_filter_buffer_bytes, filter_buffer);
    }
    if (!entry->picture) schedule->picture_bytes += bytes;
    schedule->scratch_bytes = schedule_max(schedule->scratch_bytes, entry->scratch_bytes);
    schedule->scratch_bytes = schedule_max(schedule->scratch_bytes, reel_filters_scratch_bytes(scope->area));
    schedule->tasks.items[schedule->tasks.count++] = task;
}

void reel_schedule_finish(reel_schedule *schedule, reel_cache *cache, uint32_t workers) {
    schedule_sum_up(schedule);
    schedule->picture_bytes = schedule->filter_buffer_bytes = schedule->shared_filter_buffer_bytes = 0;
    schedule->scratch_bytes = schedule->entries.items[0].scratch_bytes;
    if (schedule->filtered_count == 0) return;
    if (cache) reel_scopes_make_keys(&schedule->scopes, &schedule->data);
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
