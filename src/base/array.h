/* Growable arrays. One starts zeroed, and the macros take its address, which they evaluate more than once. */
#ifndef REEL_BASE_ARRAY_H
#define REEL_BASE_ARRAY_H

#include "base/memory.h"

#define REEL_ARRAY(type) \
    struct { \
        type *items; \
        uint32_t count, capacity; \
    }

/* Makes room for `extra` more items. False if memory ran out, with the array unchanged. */
#define REEL_RESERVE(allocator, array, extra) \
    ((size_t)(extra) <= (size_t)((array)->capacity - (array)->count) || \
     reel_array_grow(allocator, &(array)->items, &(array)->capacity, (array)->count, extra, sizeof *(array)->items))

/* Appends a value, which must not point into the array. False if memory ran out. */
#define REEL_PUSH(allocator, array, ...) \
    (REEL_RESERVE(allocator, array, 1) && ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

#define REEL_ARRAY_FREE(allocator, array) \
    (reel_free(allocator, (array)->items), (array)->items = NULL, (void)((array)->count = (array)->capacity = 0))

/* `items` is the address of the array's pointer. */
bool reel_array_grow(const reel_allocator *allocator, void *items, uint32_t *capacity, uint32_t count, size_t extra,
                     size_t item_size);

#endif
