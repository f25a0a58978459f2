#include "render/cpu/crew.h"

/* Waking a thread costs about as much as drawing this many pixels. */
enum { CREW_PIXELS_FOR_A_WORKER = 16384 };

typedef struct crew_work {
    const reel_crew *crew;
    reel_box box;
    int32_t workers, size;
    reel_crew_task *task;
    void *context;
} crew_work;

static int32_t crew_workers_for(const reel_crew *crew, reel_box box) {
    uint64_t worth = reel_surface_bytes(box) / 4 / CREW_PIXELS_FOR_A_WORKER + 1;
    return (int32_t)(worth < crew->workers ? worth : crew->workers);
}

/* Bands alternate among the workers, since some parts of a picture are busier than others. */
static void crew_run_bands(void *context, uint32_t worker) {
    const crew_work *work = context;
    reel_box band = work->box;
    for (band.y0 += (int32_t)worker * work->size; band.y0 < work->box.y1; band.y0 += work->workers * work->size) {
        band.y1 = reel_least(band.y0 + work->size, work->box.y1);
        work->task(work->context, band, work->crew->scratch + worker * work->crew->scratch_bytes);
    }
}

static void crew_run_strip(void *context, uint32_t worker) {
    const crew_work *work = context;
    reel_box strip = work->box;
    strip.x0 += (int32_t)worker * work->size;
    strip.x1 = reel_least(strip.x0 + work->size, strip.x1);
    if (strip.x0 < strip.x1) work->task(work->context, strip, work->crew->scratch + worker * work->crew->scratch_bytes);
}

void reel_crew_bands(const reel_crew *crew, reel_box box, reel_crew_task *task, void *context) {
    if (reel_box_is_empty(box)) return;
    crew_work work = {crew, box, crew_workers_for(crew, box), REEL_BAND_ROWS, task, context};
    while (work.workers > 1 && work.size > 16 && reel_box_height(box) < 4 * work.workers * work.size) work.size /= 2;
    reel_jobs_run(crew->jobs, crew_run_bands, &work, (uint32_t)work.workers);
}

void reel_crew_strips(const reel_crew *crew, reel_box box, reel_crew_task *task, void *context) {
    if (reel_box_is_empty(box)) return;
    crew_work work = {crew, box, crew_workers_for(crew, box), 0, task, context};
    int32_t strips = (reel_box_width(box) + REEL_BLUR_STRIP - 1) / REEL_BLUR_STRIP;
    work.size = (strips + work.workers - 1) / work.workers * REEL_BLUR_STRIP;
    reel_jobs_run(crew->jobs, crew_run_strip, &work, (uint32_t)work.workers);
}
