/* Splitting work among threads. Shares are fixed, so that no lock is needed and each worker keeps its own memory. */
#ifndef REEL_RENDER_CPU_WORKERS_H
#define REEL_RENDER_CPU_WORKERS_H

#include "base/jobs.h"
#include "render/cpu/kernels.h"

enum {
    REEL_MAX_WORKERS = 32,
    REEL_BAND_ROWS = 64, /* The most rows that are drawn at once: offscreen buffers for them stay in the cache. */
};

typedef struct reel_workers {
    const reel_kernels *kernels;
    const reel_jobs *jobs;
    uint32_t count;
    uint8_t *scratch; /* `scratch_bytes` for each worker, aligned for vectors. */
    size_t scratch_bytes;
    uint8_t *filter_buffer; /* For the blurred or copied picture that a filter reads. All workers share it. */
} reel_workers;

typedef void reel_workers_task(void *context, reel_box part, uint8_t *scratch);

/* Run `task` on every part of `box`: bands of at most REEL_BAND_ROWS, or strips of columns. */
void reel_workers_bands(const reel_workers *workers, reel_box box, reel_workers_task *task, void *context);
void reel_workers_strips(const reel_workers *workers, reel_box box, reel_workers_task *task, void *context);

#endif
