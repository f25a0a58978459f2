/* Running tasks on the host's job system, if it gave one. */
#ifndef REEL_BASE_JOBS_H
#define REEL_BASE_JOBS_H

#include "reel/base.h"

static inline uint32_t reel_jobs_threads(const reel_jobs *jobs) {
    return jobs && jobs->run && jobs->threads > 1 ? jobs->threads : 1;
}

static inline void reel_jobs_run(const reel_jobs *jobs, void (*task)(void *context, uint32_t index), void *context,
                                 uint32_t count) {
    if (jobs && jobs->run && count > 1) {
        jobs->run(jobs->user, task, context, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) task(context, i);
}

#endif
