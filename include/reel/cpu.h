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
    reel_allocator allocator; /* Called only on the thread that calls the renderer. */
    /* For the pictures of filtered groups, allocated when the first is drawn. A group is kept once it has appeared
     * twice unchanged, or moved by whole pixels; the oldest goes first. Default: 64 MiB. */
    size_t cache_bytes;
    bool no_cache; /* The picture is the same without. */
    /* For offscreen buffers. A frame that needs more is drawn in up to 32 parts, or else refused. Default: 256 MiB. */
    size_t max_frame_bytes;
    /* A frame that would take more passes over a pixel, each about a nanosecond, is refused with REEL_OVER_LIMIT.
     * Default: 4,000 million, and 256 more for each pixel of the target. */
    uint64_t max_work;
} reel_cpu_desc;

/* The caller releases the renderer with reel_cpu_destroy(). */
REEL_API reel_cpu_renderer *reel_cpu_create(const reel_cpu_desc *desc, reel_error *err);
REEL_API void reel_cpu_destroy(reel_cpu_renderer *renderer);

/* Draws over what `target` holds, and leaves it in the form it has; premultiplied is faster. Quads whose texture has no
 * pixels are left out. It allocates only when a frame needs more than any before it. On failure the target is as it
 * was, unless the frame was being drawn in parts. */
REEL_API bool reel_cpu_draw(reel_cpu_renderer *renderer, const reel_draw_list *list, const reel_pixels *target,
                            reel_error *err);

typedef struct reel_cpu_stats {
    const char *instruction_set; /* Such as "AVX2". It is never freed. */
    uint32_t filtered_groups;    /* Drawn and filtered. */
    uint32_t cached_groups;      /* Taken from the cache instead. */
    size_t held_bytes;           /* Of offscreen buffers and the cache. */
} reel_cpu_stats;

/* What the last reel_cpu_draw() did. */
REEL_API reel_cpu_stats reel_cpu_last_stats(const reel_cpu_renderer *renderer);

#ifdef __cplusplus
}
#endif
#endif
