/* Temporary memory: a bump allocator that is emptied after each use, from reel_scratch_begin() to reel_scratch_end().
 * It keeps its largest size, so that a steady state allocates nothing. */
#ifndef REEL_BASE_SCRATCH_H
#define REEL_BASE_SCRATCH_H

#include "base/memory.h"

/* Starts zeroed, apart from `allocator`. */
typedef struct reel_scratch {
    char *block;
    size_t used, size;
    struct reel_scratch_extra *extras; /* What did not fit. The block grows to hold it when the use ends. */
    size_t extra_size;
    uint32_t users;
    bool failed; /* Memory ran out in this use. */
    reel_allocator allocator;
} reel_scratch;

/* Uses may nest. All that was taken lasts until the outermost ends. */
static inline void reel_scratch_begin(reel_scratch *scratch) {
    scratch->users++;
}

/* Returns false if memory ran out since the use began. */
bool reel_scratch_end(reel_scratch *scratch);
void reel_scratch_free(reel_scratch *scratch);

/* The part of reel_scratch_take() for what does not fit in the block. */
void *reel_scratch_take_extra(reel_scratch *scratch, uint64_t bytes);

static inline uint64_t reel_scratch_bytes(uint32_t count, size_t size) {
    return ((uint64_t)count * size + 16) & ~(uint64_t)15;
}

/* Not zeroed. NULL if memory ran out. */
static inline void *reel_scratch_take(reel_scratch *scratch, uint32_t count, size_t size) {
    uint64_t bytes = reel_scratch_bytes(count, size);
    if (bytes > scratch->size - scratch->used) return reel_scratch_take_extra(scratch, bytes);
    scratch->used += (size_t)bytes;
    return scratch->block + scratch->used - (size_t)bytes;
}

/* Makes room for more items in what was taken, or in NULL, in place if nothing was taken after it. */
void *reel_scratch_grow(reel_scratch *scratch, void *items, uint32_t count, uint32_t new_count, size_t size);

#endif
