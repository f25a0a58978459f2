/* Allocation through the host's allocator, which may be NULL or zeroed for libc's. */
#ifndef REEL_BASE_MEMORY_H
#define REEL_BASE_MEMORY_H

#include "reel/base.h"

#define REEL_COUNT(array) (sizeof(array) / sizeof *(array))

/* Zeroed. NULL if memory ran out or the size overflows, but never just because the size is 0. */
void *reel_allocate(const reel_allocator *allocator, size_t count, size_t size);
/* As realloc: nothing is zeroed, and `block` survives a failure. */
void *reel_resize(const reel_allocator *allocator, void *block, size_t count, size_t size);
void reel_free(const reel_allocator *allocator, void *block);
char *reel_copy_string(const reel_allocator *allocator, const char *text);

enum { REEL_CACHE_LINE = 64 };

/* These hint that memory will soon be used. In a crowd, each member's state has left the cache since its last frame. */
static inline void reel_prefetch_line(const void *address) {
#ifdef __GNUC__
    __builtin_prefetch(address);
#else
    (void)address;
#endif
}

static inline void reel_prefetch(const void *block, size_t size) {
    for (size_t at = 0; block && at < size; at += REEL_CACHE_LINE) reel_prefetch_line((const char *)block + at);
}

/* Many small blocks that are freed together. Starts zeroed, apart from `allocator`. */
typedef struct reel_arena {
    reel_allocator allocator;
    struct reel_arena_chunk *chunks;
} reel_arena;

/* Zeroed, and aligned for pointers and doubles. */
void *reel_arena_allocate(reel_arena *arena, size_t count, size_t size);
/* Copies `length` bytes and ends them with a NUL. */
char *reel_arena_string(reel_arena *arena, const char *text, size_t length);
void reel_arena_free(reel_arena *arena);

#endif
