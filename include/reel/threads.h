/* reel-convert: a small job system on the system's threads, for hosts that have none. */
#ifndef REEL_THREADS_H
#define REEL_THREADS_H

#include "reel/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct reel_threads reel_threads;

/* `count` includes the calling thread; 0 is one for each core. */
REEL_API reel_threads *reel_threads_create(uint32_t count, reel_error *err);
REEL_API void reel_threads_destroy(reel_threads *threads);
/* Valid while `threads` lives. Any thread may run tasks with it, and a task may run more. */
REEL_API reel_jobs reel_threads_jobs(reel_threads *threads);

#ifdef __cplusplus
}
#endif
#endif
