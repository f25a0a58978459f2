/* The CPU renderer's state. */
#ifndef REEL_RENDER_CPU_RENDERER_H
#define REEL_RENDER_CPU_RENDERER_H

#include "reel/cpu.h"
#include "render/cpu/schedule.h"
#include "render/cpu/workers.h"

struct reel_cpu_renderer {
    reel_allocator allocator;
    reel_jobs jobs;
    const reel_kernels *kernels;
    reel_schedule schedule;
    reel_cache cache;
    void *cache_memory, *frame_memory;
    size_t cache_bytes, frame_bytes, max_frame_bytes;
    uint64_t max_work;
    double work; /* Of this frame so far. */
    reel_cpu_stats stats;
};

#endif
