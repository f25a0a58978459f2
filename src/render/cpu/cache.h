/* The pictures of filtered groups that have not changed, in one ring of memory. The oldest is overwritten first. */
#ifndef REEL_RENDER_CPU_CACHE_H
#define REEL_RENDER_CPU_CACHE_H

#include "reel/base.h"

enum { REEL_CACHE_SLOTS = 4096 };

typedef struct reel_cache_slot {
    uint64_t key;
    uint64_t position; /* Counted in all the bytes ever stored. Its place in the ring is this modulo the capacity. */
    uint32_t bytes;    /* 0 for a key that has only been seen. */
    uint32_t frame;    /* When it was last asked for. */
} reel_cache_slot;

/* Starts zeroed; the owner then gives it its memory. */
typedef struct reel_cache {
    reel_cache_slot *slots;
    uint8_t *ring;
    size_t capacity;
    uint64_t head;
    uint64_t oldest_in_use; /* Nothing from this position on may be overwritten in this frame. */
    reel_cache_slot *oldest_slot;
    uint32_t frame;
} reel_cache;

void reel_cache_begin_frame(reel_cache *cache);
/* Memory for the picture that `key` stands for, good for this frame, or NULL if it is not to be kept: a picture is kept
 * only once it has been asked for twice. Unless `*is_drawn`, the caller must draw it, or else clear the cache. */
void *reel_cache_find(reel_cache *cache, uint64_t key, uint64_t bytes, bool *is_drawn);
void reel_cache_clear(reel_cache *cache);

#endif
