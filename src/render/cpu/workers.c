/* Cuts a box into bands of rows or strips of columns, and runs a task on each. */
#include "render/cpu/workers.h"

/* Waking a thread costs about as much as drawing this many pixels. */
enum { WORKERS_MIN_PIXELS = 16384 };

typedef struct workers_job {
    const reel_workers *workers;
    reel_box box;
    int32_t used, size;
    reel_workers_task *task;
    void *context;
} workers_job;

static int32_t workers_worth_using(const reel_workers *workers, reel_box box) {
    uint64_t worth = reel_surface_bytes(box) / 4 / WORKERS_MIN_PIXELS + 1;
    return (int32_t)(worth < workers->count ? worth : workers->count);
}

/* Bands alternate among the workers, since some parts of a picture are busier than others. */
static void workers_run_bands(void *context, uint32_t worker) {
    const workers_job *work = context;
    reel_box band = work->box;
    for (band.y0 += (int32_t)worker * work->size; band.y0 < work->box.y1; band.y0 += work->used * work->size) {
        band.y1 = reel_min(band.y0 + work->size, work->box.y1);
        work->task(work->context, band, work->workers->scratch + worker * work->workers->scratch_bytes);
    }
}

static void workers_run_strip(void *context, uint32_t worker) {
    const workers_job *work = context;
    reel_box strip = work->box;
    strip.x0 += (int32_t)worker * work->size;
    strip.x1 = reel_min(strip.x0 + work->size, strip.x1);
    if (strip.x0 < strip.x1)
        work->task(work->context, strip, work->workers->scratch + worker * work->workers->scratch_bytes);
}

void reel_workers_bands(const reel_workers *workers, reel_box box, reel_workers_task *task, void *context) {
    if (reel_box_is_empty(box)) return;
    workers_job work = {workers, box, workers_worth_using(workers, box), REEL_BAND_ROWS, task, context};
    while (work.used > 1 && work.size > 16 && reel_box_height(box) < 4 * work.used * work.size) work.size /= 2;
    reel_jobs_run(workers->jobs, workers_run_bands, &work, (uint32_t)work.used);
}

void reel_workers_strips(const reel_workers *workers, reel_box box, reel_workers_task *task, void *context) {
    if (reel_box_is_empty(box)) return;
    workers_job work = {workers, box, workers_worth_using(workers, box), 0, task, context};
    int32_t strips = (reel_box_width(box) + REEL_BLUR_STRIP - 1) / REEL_BLUR_STRIP;
    work.size = (strips + work.used - 1) / work.used * REEL_BLUR_STRIP;
    reel_jobs_run(workers->jobs, workers_run_strip, &work, (uint32_t)work.used);
}
