/* A fast 64-bit hash, and an open-addressing index on it. */
#include "base/hash.h"

#include <string.h>

#include "base/memory.h"

static inline uint64_t hash_mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15u;
    state = (state ^ state >> 32) * 0xbf58476d1ce4e5b9u;
    return state ^ state >> 29;
}

static inline uint64_t hash_word(const uint8_t *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return word;
}

uint64_t reel_hash(const void *data, size_t size, uint64_t seed) {
    const uint8_t *bytes = data;
    uint64_t state = hash_mix(seed + 1, size);
    if (size >= 64) {
        /* Four lanes keep the multiplier busy on atlas pages. */
        uint64_t lanes[4] = {state, state + 1, state + 2, state + 3};
        for (; size >= 32; bytes += 32, size -= 32) {
            for (size_t i = 0; i < 4; i++) lanes[i] = hash_mix(lanes[i], hash_word(bytes + 8 * i, 8));
        }
        for (size_t i = 0; i < 4; i++) state = hash_mix(state, lanes[i]);
    }
    for (; size >= 8; bytes += 8, size -= 8) state = hash_mix(state, hash_word(bytes, 8));
    return size > 0 ? hash_mix(state, hash_word(bytes, size)) : state;
}

struct reel_hash_slot {
    uint32_t hash;
    uint32_t row_plus_one; /* 0 is a free slot. */
};

static void hash_place(struct reel_hash_slot *slots, uint32_t capacity, struct reel_hash_slot slot) {
    uint32_t at = slot.hash & (capacity - 1);
    while (slots[at].row_plus_one) at = (at + 1) & (capacity - 1);
    slots[at] = slot;
}

bool reel_hash_index_add(reel_hash_index *index, const reel_allocator *allocator, uint64_t hash, uint32_t row) {
    if (index->count >= index->capacity / 2) {
        if (index->capacity > UINT32_MAX / 2) return false;
        uint32_t capacity = index->capacity ? index->capacity * 2 : 16;
        struct reel_hash_slot *slots = reel_allocate(allocator, capacity, sizeof *slots);
        if (!slots) return false;
        for (uint32_t i = 0; i < index->capacity; i++) {
            if (index->slots[i].row_plus_one) hash_place(slots, capacity, index->slots[i]);
        }
        reel_free(allocator, index->slots);
        index->slots = slots;
        index->capacity = capacity;
    }
    hash_place(index->slots, index->capacity, (struct reel_hash_slot){(uint32_t)hash, row + 1});
    index->count++;
    return true;
}

uint32_t reel_hash_index_next(const reel_hash_index *index, uint64_t hash, uint32_t *cursor) {
    while (*cursor < index->capacity) {
        struct reel_hash_slot slot = index->slots[((uint32_t)hash + *cursor) & (index->capacity - 1)];
        if (!slot.row_plus_one) break;
        ++*cursor;
        if (slot.hash == (uint32_t)hash) return slot.row_plus_one - 1;
    }
    return REEL_NONE;
}

void reel_hash_index_clear(reel_hash_index *index) {
    for (uint32_t i = 0; i < index->capacity; i++) index->slots[i] = (struct reel_hash_slot){0};
    index->count = 0;
}

void reel_hash_index_free(reel_hash_index *index, const reel_allocator *allocator) {
    reel_free(allocator, index->slots);
    *index = (reel_hash_index){0};
}
