/* The CPU renderer's public functions. A frame is scheduled, its filtered groups are drawn from the innermost out, and
 * then the target is drawn in bands. */
#include "render/cpu/renderer.h"

#include "base/error.h"
#include "draw/draw_list.h"
#include "render/cpu/compose.h"
#include "render/cpu/filters.h"
#include "render/cpu/work.h"

enum {
    CPU_DEFAULT_CACHE_BYTES = 64 << 20,
    CPU_DEFAULT_FRAME_BYTES = 256 << 20,
    CPU_MAX_TARGET_SIDE = 1 << 16,
    CPU_MAX_SPLITS = 5, /* A frame that needs too much memory is halved, this many times at most. */
};

/* Work on the picture of one filtered group, or on the target. */
typedef struct cpu_job {
    const reel_schedule *schedule;
    reel_workers workers;
    uint32_t scope;
    reel_surface surface;
    const reel_pixels *target;
} cpu_job;

/* The filtered groups of one nesting level. None needs another, so the workers draw them at the same time. */
typedef struct cpu_level {
    const reel_schedule *schedule;
    const reel_workers *workers;
    uint32_t first, end;
} cpu_level;

reel_cpu_renderer *reel_cpu_create(const reel_cpu_desc *desc, reel_error *err) {
    reel_cpu_desc chosen = desc ? *desc : (reel_cpu_desc){0};
    reel_cpu_renderer *renderer = reel_allocate(&chosen.allocator, 1, sizeof *renderer);
    if (!renderer) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    const reel_kernels *sets[REEL_MAX_KERNEL_SETS];
    uint32_t set_count = reel_kernels_list(sets);
    renderer->kernels = sets[set_count - 1];
    renderer->allocator = chosen.allocator;
    renderer->jobs = chosen.jobs;
    renderer->max_work = chosen.max_work;
    if (!chosen.no_cache)
        renderer->cache_bytes = (chosen.cache_bytes ? chosen.cache_bytes : CPU_DEFAULT_CACHE_BYTES) / 64 * 64;
    renderer->max_frame_bytes = chosen.max_frame_bytes ? chosen.max_frame_bytes : CPU_DEFAULT_FRAME_BYTES;
    return renderer;
}

void reel_cpu_destroy(reel_cpu_renderer *renderer) {
    if (!renderer) return;
    reel_allocator allocator = renderer->allocator;
    reel_schedule_free(&renderer->schedule, &allocator);
    reel_free(&allocator, renderer->cache.slots);
    reel_free(&allocator, renderer->cache_memory);
    reel_free(&allocator, renderer->frame_memory);
    reel_free(&allocator, renderer);
}

reel_cpu_stats reel_cpu_last_stats(const reel_cpu_renderer *renderer) {
    reel_cpu_stats stats = renderer->stats;
    stats.instruction_set = renderer->kernels->name;
    stats.held_bytes = renderer->frame_bytes + renderer->cache.capacity;
    return stats;
}

static uint8_t *cpu_align(void *memory) {
    return (uint8_t *)memory + (REEL_VECTOR_BYTES - (uintptr_t)memory % REEL_VECTOR_BYTES) % REEL_VECTOR_BYTES;
}

/* Allocates enough extra for cpu_align(). It is not zeroed, so pages that are never used cost nothing. */
static void *cpu_allocate(const reel_cpu_renderer *renderer, size_t bytes) {
    return reel_resize(&renderer->allocator, NULL, bytes / REEL_VECTOR_BYTES + 2, REEL_VECTOR_BYTES);
}

static bool cpu_open_cache(reel_cpu_renderer *renderer) {
    reel_cache *cache = &renderer->cache;
    if (!cache->slots) cache->slots = reel_allocate(&renderer->allocator, REEL_CACHE_SLOTS, sizeof *cache->slots);
    if (cache->slots && !renderer->cache_memory) renderer->cache_memory = cpu_allocate(renderer, renderer->cache_bytes);
    if (!renderer->cache_memory) return false;
    cache->ring = cpu_align(renderer->cache_memory);
    cache->capacity = renderer->cache_bytes;
    reel_cache_begin_frame(cache);
    return true;
}

static bool cpu_reserve_frame(reel_cpu_renderer *renderer, size_t bytes) {
    if (renderer->frame_memory && bytes <= renderer->frame_bytes) return true;
    /* Take double, so that the next frames of an animation seldom have to allocate. */
    size_t capacity = bytes <= renderer->max_frame_bytes / 2 ? bytes * 2 : renderer->max_frame_bytes;
    reel_free(&renderer->allocator, renderer->frame_memory);
    renderer->frame_memory = cpu_allocate(renderer, capacity);
    renderer->frame_bytes = renderer->frame_memory ? capacity : 0;
    return renderer->frame_memory != NULL;
}

static void cpu_draw_picture_band(void *context, reel_box band, uint8_t *scratch) {
    const cpu_job *job = context;
    reel_surface_clear(&job->surface, band);
    reel_compose(job->schedule, job->workers.kernels, job->scope, &job->surface, band, scratch);
}

static void cpu_draw_picture(const reel_schedule *schedule, const reel_workers *workers, uint32_t index) {
    const reel_scope *scope = &schedule->scopes.tree.items[index];
    cpu_job job = {schedule, *workers, index, reel_surface_make(schedule->entries.items[index].picture, scope->area),
                   NULL};
    reel_workers_bands(workers, scope->area, cpu_draw_picture_band, &job);
    reel_filters_apply(workers, &schedule->data, scope, &job.surface);
}

static void cpu_draw_own_tasks(void *context, uint32_t worker) {
    const cpu_level *level = context;
    reel_workers alone = *level->workers;
    alone.count = 1;
    alone.scratch += worker * alone.scratch_bytes;
    alone.filter_buffer += worker * (size_t)level->schedule->filter_buffer_bytes;
    for (uint32_t i = level->first; i < level->end; i++) {
        const reel_schedule_task *task = &level->schedule->tasks.items[i];
        if (task->worker == worker) cpu_draw_picture(level->schedule, &alone, task->scope);
    }
}

static void cpu_draw_pictures(const reel_schedule *schedule, const reel_workers *workers) {
    const reel_schedule_task *tasks = schedule->tasks.items;
    for (cpu_level level = {schedule, workers, 0, 0}; level.first < schedule->tasks.count; level.first = level.end) {
        uint32_t busy = 0;
        for (; level.end < schedule->tasks.count && tasks[level.end].level == tasks[level.first].level; level.end++) {
            uint32_t worker = tasks[level.end].worker;
            if (worker == REEL_NONE) {
                cpu_draw_picture(schedule, workers, tasks[level.end].scope);
            } else if (worker >= busy) {
                busy = worker + 1;
            }
        }
        reel_jobs_run(workers->jobs, cpu_draw_own_tasks, &level, busy);
    }
}

static bool cpu_can_draw_in_place(const reel_pixels *target) {
    return target->premultiplied && (uintptr_t)target->data % 4 == 0 && target->stride % 4 == 0;
}

static void cpu_draw_target_band(void *context, reel_box band, uint8_t *scratch) {
    const cpu_job *job = context;
    const reel_pixels *target = job->target;
    const reel_kernels *kernels = job->workers.kernels;
    uint8_t *corner = target->data + (size_t)band.y0 * target->stride + (size_t)band.x0 * 4;
    if (cpu_can_draw_in_place(target)) {
        reel_surface surface = {(uint32_t *)(void *)corner, target->stride / 4, band};
        reel_compose(job->schedule, kernels, 0, &surface, band, scratch);
        return;
    }
    reel_surface copy = reel_surface_make(scratch, band);
    int32_t width = reel_box_width(band);
    for (size_t y = 0; y < (size_t)reel_box_height(band); y++) {
        if (target->premultiplied) {
            memcpy(copy.pixels + y * copy.stride, corner + y * target->stride, (size_t)width * 4);
        } else {
            kernels->premultiply(copy.pixels + y * copy.stride, corner + y * target->stride, width);
        }
    }
    reel_compose(job->schedule, kernels, 0, &copy, band, scratch + reel_surface_bytes(band));
    for (size_t y = 0; y < (size_t)reel_box_height(band); y++) {
        if (target->premultiplied) {
            memcpy(corner + y * target->stride, copy.pixels + y * copy.stride, (size_t)width * 4);
        } else {
            kernels->store_changes(corner + y * target->stride, copy.pixels + y * copy.stride, width);
        }
    }
}

/* Adds up the frame's memory. If that is within the limit, it also sets up the workers. */
static bool cpu_prepare(reel_cpu_renderer *renderer, const reel_pixels *target, reel_workers *workers,
                        uint64_t *bytes) {
    reel_schedule *schedule = &renderer->schedule;
    bool uses_cache = renderer->cache_bytes > 0 && schedule->filtered_count > 0;
    if (uses_cache && !cpu_open_cache(renderer)) return false;
    reel_schedule_finish(schedule, uses_cache ? &renderer->cache : NULL, workers->count);
    reel_box band = {0, 0, reel_box_width(schedule->scopes.tree.items[0].bounds), REEL_BAND_ROWS};
    uint64_t scratch = schedule->scratch_bytes + (cpu_can_draw_in_place(target) ? 0 : reel_surface_bytes(band));
    uint64_t filter_buffer = schedule->filter_buffer_bytes * workers->count;
    if (schedule->shared_filter_buffer_bytes > filter_buffer) filter_buffer = schedule->shared_filter_buffer_bytes;
    *bytes = scratch * workers->count + filter_buffer + schedule->picture_bytes;
    if (*bytes > renderer->max_frame_bytes || !cpu_reserve_frame(renderer, (size_t)*bytes)) {
        reel_cache_clear(&renderer->cache);
        return false;
    }
    workers->scratch = cpu_align(renderer->frame_memory);
    workers->scratch_bytes = (size_t)scratch;
    workers->filter_buffer = workers->scratch + workers->scratch_bytes * workers->count;
    reel_schedule_place_pictures(schedule, workers->filter_buffer + filter_buffer);
    return true;
}

static bool cpu_check_work(const reel_cpu_renderer *renderer, const reel_pixels *target, double work, reel_error *err) {
    double limit = renderer->max_work ? (double)renderer->max_work : 4e9 + 256.0 * target->width * target->height;
    if (work <= limit) return true;
    return reel_fail(err, REEL_OVER_LIMIT,
                     "drawing the frame would take %.0f million passes over a pixel, over the limit of %.0f million",
                     ceil(work / 1e6), floor(limit / 1e6));
}

static bool cpu_draw_part(reel_cpu_renderer *renderer, const reel_draw_data *data, const reel_pixels *target,
                          reel_box part, int splits, reel_error *err) {
    reel_schedule *schedule = &renderer->schedule;
    reel_box whole = {0, 0, (int32_t)target->width, (int32_t)target->height};
    if (!reel_schedule_begin(schedule, &renderer->allocator, data, whole, part, err)) return false;
    double work = renderer->work + reel_work_estimate(&schedule->scopes, data);
    if (!cpu_check_work(renderer, target, work, err)) return false;
    uint32_t threads = reel_jobs_threads(&renderer->jobs);
    cpu_job job = {.schedule = schedule, .target = target};
    job.workers = (reel_workers){.kernels = renderer->kernels,
                                 .jobs = &renderer->jobs,
                                 .count = threads < REEL_MAX_WORKERS ? threads : REEL_MAX_WORKERS};
    /* One worker needs the least memory, and whether a frame can be drawn must not depend on the threads. */
    if (splits == CPU_MAX_SPLITS) job.workers.count = 1;
    uint64_t bytes = 0;
    if (cpu_prepare(renderer, target, &job.workers, &bytes)) {
        cpu_draw_pictures(schedule, &job.workers);
        reel_workers_bands(&job.workers, schedule->scopes.tree.items[0].bounds, cpu_draw_target_band, &job);
        renderer->work = work;
        renderer->stats.filtered_groups += schedule->tasks.count;
        renderer->stats.cached_groups += schedule->cached_count;
        return true;
    }
    if (bytes <= renderer->max_frame_bytes) return reel_fail_memory(err, NULL);
    if (splits == CPU_MAX_SPLITS) {
        return reel_fail(err, REEL_OVER_LIMIT,
                         "the frame's groups and filters need %.0f MiB, over the limit of %.0f MiB",
                         ceil((double)bytes / (1 << 20)), (double)renderer->max_frame_bytes / (1 << 20));
    }
    reel_box upper = part, lower = part;
    upper.y1 = lower.y0 = part.y0 + reel_box_height(part) / 2;
    return cpu_draw_part(renderer, data, target, upper, splits + 1, err) &&
           cpu_draw_part(renderer, data, target, lower, splits + 1, err);
}

bool reel_cpu_draw(reel_cpu_renderer *renderer, const reel_draw_list *list, const reel_pixels *target,
                   reel_error *err) {
    if (!renderer || !list || !target)
        return reel_fail(err, REEL_BAD_VALUE, "drawing needs a renderer, a list and a target");
    renderer->stats = (reel_cpu_stats){0};
    renderer->work = 0;
    if (list->failed) return reel_fail(err, REEL_NO_MEMORY, "memory ran out while the draw list was being built");
    reel_pixels pixels = *target;
    if (pixels.width == 0 || pixels.height == 0) return true;
    if (pixels.width > CPU_MAX_TARGET_SIDE || pixels.height > CPU_MAX_TARGET_SIDE) {
        return reel_fail(err, REEL_OVER_LIMIT, "a target of %u x %u pixels is over the limit of %d a side",
                         (unsigned)pixels.width, (unsigned)pixels.height, CPU_MAX_TARGET_SIDE);
    }
    if (pixels.stride == 0) pixels.stride = (size_t)pixels.width * 4;
    if (!pixels.data) return reel_fail(err, REEL_BAD_VALUE, "the target has no pixels");
    if (pixels.stride < (size_t)pixels.width * 4) {
        return reel_fail(err, REEL_BAD_VALUE, "the target's stride of %zu bytes is too short for %u pixels",
                         pixels.stride, (unsigned)pixels.width);
    }
    reel_draw_data data = reel_draw_list_data(list);
    return cpu_draw_part(renderer, &data, &pixels, (reel_box){0, 0, (int32_t)pixels.width, (int32_t)pixels.height}, 0,
                         err);
}
