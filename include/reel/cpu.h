/* The CPU renderer: draws a draw list into the caller's pixels. */
#ifndef REEL_CPU_H
#define REEL_CPU_H

#include "reel/draw.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time. It keeps its offscreen buffers from frame to frame. */
typedef struct reel_cpu_renderer reel_cpu_renderer;

typedef struct reel_cpu_desc {
    reel_jobs jobs;           /* Draws in bands on these threads. The picture is the same without. */
    reel_allocator allocator; /* Must be thread-safe if there are `jobs`. */
} reel_cpu_desc;

REEL_API reel_cpu_renderer *reel_cpu_create(const reel_cpu_desc *desc, reel_error *err);
REEL_API void reel_cpu_destroy(reel_cpu_renderer *renderer);

/* Draws over what `target` holds, and leaves it in the form it has; premultiplied is faster. */
REEL_API bool reel_cpu_draw(reel_cpu_renderer *renderer, const reel_draw_list *list, const reel_pixels *target,
                            reel_error *err);

#ifdef __cplusplus
}
#endif
#endif
