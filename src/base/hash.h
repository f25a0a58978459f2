/* Hashing, and an index from hashes to the rows of a table that the caller keeps. */
#ifndef REEL_BASE_HASH_H
#define REEL_BASE_HASH_H

#include "reel/base.h"

/* Not cryptographic. Pass one result as the next `seed` to hash several pieces. */
uint64_t reel_hash(const void *data, size_t size, uint64_t seed);

/* Starts zeroed. */
typedef struct reel_hash_index {
    struct reel_hash_slot *slots;
    uint32_t count, capacity;
} reel_hash_index;

bool reel_hash_index_add(reel_hash_index *index, const reel_allocator *allocator, uint64_t hash, uint32_t row);
/* Gives the rows that may have this hash, one a call, then REEL_NONE. `cursor` starts at 0. */
uint32_t reel_hash_index_next(const reel_hash_index *index, uint64_t hash, uint32_t *cursor);
/* Empties it, and keeps its room. */
void reel_hash_index_clear(reel_hash_index *index);
void reel_hash_index_free(reel_hash_index *index, const reel_allocator *allocator);

#endif
