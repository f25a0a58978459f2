/* Finds a filtered picture by its key in a four-way table, and makes room for new ones in the ring. */
#include "render/cpu/cache.h"

#include <string.h>

enum { CACHE_WAYS = 4 };

void reel_cache_begin_frame(reel_cache *cache) {
    cache->frame++;
    cache->oldest_in_use = UINT64_MAX;
    cache->oldest_slot = NULL;
}

/* The slot that has this key, or else the one of its set that has gone unused for longest. */
static reel_cache_slot *cache_slot_for(const reel_cache *cache, uint64_t key) {
    reel_cache_slot *set = cache->slots + key % (REEL_CACHE_SLOTS / CACHE_WAYS) * CACHE_WAYS, *stalest = set;
    for (int i = 0; i < CACHE_WAYS; i++) {
        if (set[i].key == key) return &set[i];
        if (cache->frame - set[i].frame > cache->frame - stalest->frame) stalest = &set[i];
    }
    return stalest;
}

static bool cache_make_room(reel_cache *cache, reel_cache_slot *slot, uint32_t bytes) {
    uint64_t position = cache->head, left_in_lap = cache->capacity - position % cache->capacity;
    if (bytes > left_in_lap) position += left_in_lap;
    if (cache->oldest_slot && position + bytes > cache->oldest_in_use + cache->capacity) {
        /* The oldest picture is in use, and would block the ring for as long as it is. Forget it, so that the next
         * frame draws it again at the head. */
        cache->oldest_slot->bytes = 0;
        return false;
    }
    slot->position = position;
    slot->bytes = bytes;
    cache->head = position + bytes;
    return true;
}

void *reel_cache_find(reel_cache *cache, uint64_t key, uint64_t bytes, bool *is_drawn) {
    *is_drawn = false;
    if (bytes > cache->capacity / 2 || bytes > UINT32_MAX) return NULL;
    reel_cache_slot *slot = cache_slot_for(cache, key);
    if (slot->key != key) {
        if (slot->frame != cache->frame) *slot = (reel_cache_slot){.key = key, .frame = cache->frame};
        return NULL;
    }
    slot->frame = cache->frame;
    *is_drawn = slot->bytes == bytes && slot->position + cache->capacity >= cache->head;
    if (!*is_drawn && !cache_make_room(cache, slot, (uint32_t)bytes)) return NULL;
    if (slot->position < cache->oldest_in_use) {
        cache->oldest_in_use = slot->position;
        cache->oldest_slot = slot;
    }
    return cache->ring + slot->position % cache->capacity;
}

void reel_cache_clear(reel_cache *cache) {
    if (cache->slots) memset(cache->slots, 0, REEL_CACHE_SLOTS * sizeof *cache->slots);
    cache->head = 0;
}
