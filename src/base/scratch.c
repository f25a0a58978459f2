/* The slow paths of scratch memory: requests that overflow its block, and growing the block. */
#include "base/scratch.h"

#include <string.h>

struct reel_scratch_extra {
    struct reel_scratch_extra *next;
    double bytes[];
};

void *reel_scratch_take_extra(reel_scratch *scratch, uint64_t bytes) {
    struct reel_scratch_extra *extra = NULL;
    if (bytes < SIZE_MAX / 2) extra = reel_resize(&scratch->allocator, NULL, 1, sizeof *extra + (size_t)bytes);
    scratch->failed |= !extra;
    if (!extra) return NULL;
    extra->next = scratch->extras;
    scratch->extras = extra;
    scratch->extra_size += (size_t)bytes;
    return extra->bytes;
}

void *reel_scratch_grow(reel_scratch *scratch, void *items, uint32_t count, uint32_t new_count, size_t size) {
    size_t bytes = (size_t)reel_scratch_bytes(count, size);
    if (items && scratch->used >= bytes && items == scratch->block + scratch->used - bytes) scratch->used -= bytes;
    void *grown = reel_scratch_take(scratch, new_count, size);
    return grown && items && grown != items ? memcpy(grown, items, count * size) : grown;
}

static void scratch_free_extras(reel_scratch *scratch) {
    while (scratch->extras) {
        struct reel_scratch_extra *next = scratch->extras->next;
        reel_free(&scratch->allocator, scratch->extras);
        scratch->extras = next;
    }
    scratch->extra_size = 0;
}

bool reel_scratch_end(reel_scratch *scratch) {
    bool ok = !scratch->failed;
    if (--scratch->users > 0) return ok;
    if (scratch->extras) {
        size_t size = scratch->size + scratch->size / 2 + scratch->extra_size;
        reel_scratch_free(scratch);
        scratch->block = reel_resize(&scratch->allocator, NULL, 1, size);
        scratch->size = scratch->block ? size : 0;
        ok &= scratch->block != NULL;
    }
    scratch->used = 0;
    scratch->failed = false;
    return ok;
}

void reel_scratch_free(reel_scratch *scratch) {
    scratch_free_extras(scratch);
    reel_free(&scratch->allocator, scratch->block);
    *scratch = (reel_scratch){.allocator = scratch->allocator};
}
