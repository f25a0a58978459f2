/* Overflow-checked allocation, the growth of arrays, and arenas. */
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#include "base/array.h"

static bool memory_has_allocator(const reel_allocator *allocator) {
    return allocator && allocator->resize;
}

void *reel_resize(const reel_allocator *allocator, void *block, size_t count, size_t size) {
    if (size != 0 && count > (SIZE_MAX / 2) / size) return NULL;
    size_t bytes = count * size > 0 ? count * size : 1;
    return memory_has_allocator(allocator) ? allocator->resize(allocator->user, block, bytes) : realloc(block, bytes);
}

void *reel_allocate(const reel_allocator *allocator, size_t count, size_t size) {
    if (size != 0 && count > (SIZE_MAX / 2) / size) return NULL;
    size_t bytes = count * size > 0 ? count * size : 1;
    /* calloc leaves untouched pages unmapped. */
    if (!memory_has_allocator(allocator)) return calloc(1, bytes);
    void *block = allocator->resize(allocator->user, NULL, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void reel_free(const reel_allocator *allocator, void *block) {
    if (!block) return;
    if (memory_has_allocator(allocator)) {
        allocator->resize(allocator->user, block, 0);
    } else {
        free(block);
    }
}

char *reel_copy_string(const reel_allocator *allocator, const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = reel_resize(allocator, NULL, size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

bool reel_array_grow(const reel_allocator *allocator, void *items, uint32_t *capacity, uint32_t count, size_t extra,
                     size_t item_size) {
    const size_t most = REEL_NONE / 2;
    if (count > most || extra > most - count) return false;
    size_t wanted = *capacity < 4 ? 8 : (size_t)*capacity * 2;
    if (wanted < count + extra || wanted > most) wanted = count + extra;
    void *block;
    memcpy(&block, items, sizeof block);
    block = reel_resize(allocator, block, wanted, item_size);
    if (!block) return false;
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)wanted;
    return true;
}

struct reel_arena_chunk {
    struct reel_arena_chunk *next;
    size_t used, size;
    double bytes[];
};

enum { ARENA_FIRST_CHUNK = 1024, ARENA_LARGEST_CHUNK = 256 * 1024 };

static void *arena_take(reel_arena *arena, size_t bytes) {
    bytes = (bytes + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    struct reel_arena_chunk *chunk = arena->chunks;
    if (!chunk || bytes > chunk->size - chunk->used) {
        size_t size = !chunk ? ARENA_FIRST_CHUNK : chunk->size * 2;
        if (size > ARENA_LARGEST_CHUNK) size = ARENA_LARGEST_CHUNK;
        /* A large block gets a chunk of its own, behind the one that is being filled. */
        bool alone = bytes > size / 2;
        if (alone) size = bytes;
        struct reel_arena_chunk **link = alone && chunk ? &chunk->next : &arena->chunks;
        chunk = reel_resize(&arena->allocator, NULL, 1, sizeof *chunk + size);
        if (!chunk) return NULL;
        chunk->next = *link;
        chunk->used = 0;
        chunk->size = size;
        *link = chunk;
    }
    chunk->used += bytes;
    return (char *)chunk->bytes + chunk->used - bytes;
}

void *reel_arena_allocate(reel_arena *arena, size_t count, size_t size) {
    if (size != 0 && count > (SIZE_MAX / 4) / size) return NULL;
    void *block = arena_take(arena, count * size);
    return block ? memset(block, 0, count * size) : NULL;
}

char *reel_arena_string(reel_arena *arena, const char *text, size_t length) {
    char *copy = length < SIZE_MAX / 4 ? arena_take(arena, length + 1) : NULL;
    if (!copy) return NULL;
    if (length > 0) memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

void reel_arena_free(reel_arena *arena) {
    while (arena->chunks) {
        struct reel_arena_chunk *chunk = arena->chunks;
        arena->chunks = chunk->next;
        reel_free(&arena->allocator, chunk);
    }
}
