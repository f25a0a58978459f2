/* Writing and reading saved state: little-endian numbers behind a header with a version and a checksum.
 * docs/saved-state.md describes the format. */
#ifndef REEL_BASE_SAVED_H
#define REEL_BASE_SAVED_H

#include <string.h>

#include "base/error.h"

enum { REEL_SAVED_VERSION = 1, REEL_SAVED_HEADER_SIZE = 24 };
#define REEL_SAVED_ANIMATOR "RLAN"
#define REEL_SAVED_TWEEN "RLTW"

static inline uint64_t reel_load_le(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t i = 0; i < size; i++) value |= (uint64_t)bytes[i] << 8 * i;
#else
    memcpy(&value, bytes, size);
#endif
    return value;
}

static inline void reel_store_le(uint8_t *bytes, uint64_t value, size_t size) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t i = 0; i < size; i++) bytes[i] = (uint8_t)(value >> 8 * i);
#else
    memcpy(bytes, &value, size);
#endif
}

/* Like snprintf, it counts what does not fit. */
typedef struct reel_saver {
    uint8_t *out;
    size_t capacity, size;
} reel_saver;

/* Leaves room for the header. `out` may be NULL. */
static inline reel_saver reel_saver_begin(void *out, size_t capacity) {
    return (reel_saver){out, out ? capacity : 0, REEL_SAVED_HEADER_SIZE};
}

/* Writes the header, and returns the size of the whole. */
size_t reel_saver_finish(const reel_saver *saver, const char *magic);

static inline void reel_save_fixed(reel_saver *saver, uint64_t value, size_t size) {
    if (saver->size + size <= saver->capacity) reel_store_le(saver->out + saver->size, value, size);
    saver->size += size;
}

/* Seven bits to a byte, lowest first. */
static inline void reel_save_integer(reel_saver *saver, uint64_t value) {
    for (; value >= 0x80; value >>= 7) reel_save_fixed(saver, (value & 0x7f) | 0x80, 1);
    reel_save_fixed(saver, value, 1);
}

static inline void reel_save_double(reel_saver *saver, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    reel_save_fixed(saver, bits, sizeof bits);
}

void reel_save_floats(reel_saver *saver, const void *floats, size_t size);
void reel_save_text(reel_saver *saver, const char *text);

/* The first fault is kept, and later reads give zeros. So test `failed` before using what was read, and in loops. */
typedef struct reel_restorer {
    const uint8_t *start, *at, *end;
    reel_error *err;
    bool failed;
} reel_restorer;

/* Checks the header and the checksum. */
bool reel_restorer_begin(reel_restorer *restorer, reel_bytes bytes, const char *magic, reel_error *err);
/* Whether all the bytes were read, without a fault. */
bool reel_restorer_finish(reel_restorer *restorer);
/* Each returns false. */
bool reel_restorer_refuse(reel_restorer *restorer, reel_status status, const char *format, ...) REEL_PRINTF(3);
bool reel_restorer_malformed(reel_restorer *restorer, const char *what);

/* Whether `valid` holds, and there has been no fault. */
static inline bool reel_restore_check(reel_restorer *restorer, bool valid, const char *what) {
    if (!valid) reel_restorer_malformed(restorer, what);
    return valid && !restorer->failed;
}

static inline bool reel_restore_check_memory(reel_restorer *restorer, bool allocated) {
    if (!allocated) reel_restorer_refuse(restorer, REEL_NO_MEMORY, "out of memory");
    return allocated;
}

static inline uint64_t reel_restore_fixed(reel_restorer *restorer, size_t size) {
    if ((size_t)(restorer->end - restorer->at) < size) return reel_restorer_malformed(restorer, "length");
    restorer->at += size;
    return reel_load_le(restorer->at - size, size);
}

/* Refuses one above `most`, and gives 0 for it. */
static inline uint64_t reel_restore_integer(reel_restorer *restorer, uint64_t most, const char *what) {
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = reel_restore_fixed(restorer, 1);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80 && value <= most) return value;
        if (byte < 0x80) break;
    }
    return reel_restorer_malformed(restorer, what);
}

/* The length of a list whose items take at least `item_size` bytes, so a false one cannot ask for much memory. */
static inline uint32_t reel_restore_count(reel_restorer *restorer, size_t item_size) {
    size_t most = (size_t)(restorer->end - restorer->at) / item_size;
    return (uint32_t)reel_restore_integer(restorer, most < INT32_MAX ? most : INT32_MAX, "count");
}

static inline double reel_restore_any_double(reel_restorer *restorer) {
    uint64_t bits = reel_restore_fixed(restorer, sizeof bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Refuses one outside the range, and gives 0 for it. */
static inline double reel_restore_double(reel_restorer *restorer, double least, double most, const char *what) {
    double value = reel_restore_any_double(restorer);
    return reel_restore_check(restorer, value >= least && value <= most, what) ? value : 0;
}

void reel_restore_floats(reel_restorer *restorer, void *floats, size_t size);
/* Points into the bytes. It is "" after a fault. */
const char *reel_restore_text(reel_restorer *restorer);

#endif
