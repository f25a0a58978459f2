/* The loops in plain C, a pixel at a time. What each operation means is defined here. */
#include "render/cpu/kernels/names.h"

#define LANES 1
#define LANES_SET plain
#define LANES_TITLE "plain C"
#define LANES_INLINE static inline
#define LANES_LOOP static

typedef uint32_t lanes_u;
typedef float lanes_f;

LANES_INLINE lanes_u lanes_splat(uint32_t value) {
    return value;
}

LANES_INLINE lanes_f lanes_splat_float(float value) {
    return value;
}

/* 0, 1, 2 and so on. */
LANES_INLINE lanes_f lanes_count_up(void) {
    return 0;
}

/* These two take the integers as signed. */
LANES_INLINE lanes_f lanes_to_float(lanes_u value) {
    return (float)(int32_t)value;
}

LANES_INLINE lanes_u lanes_truncate(lanes_f value) {
    return (uint32_t)(int32_t)value;
}

/* All ones where true. */
LANES_INLINE lanes_u lanes_greater(lanes_f a, lanes_f b) {
    return a > b ? UINT32_MAX : 0;
}

LANES_INLINE lanes_u lanes_equal(lanes_u a, lanes_u b) {
    return a == b ? UINT32_MAX : 0;
}

LANES_INLINE lanes_f lanes_choose(lanes_u condition, lanes_f yes, lanes_f no) {
    return condition ? yes : no;
}

/* These two give `b` if `a` is NaN. */
LANES_INLINE lanes_f lanes_min(lanes_f a, lanes_f b) {
    return a < b ? a : b;
}

LANES_INLINE lanes_f lanes_max(lanes_f a, lanes_f b) {
    return a > b ? a : b;
}

LANES_INLINE lanes_f lanes_sqrt(lanes_f value) {
    return sqrtf(value);
}

LANES_INLINE bool lanes_any(lanes_u value) {
    return value != 0;
}

/* A hint that the memory so many bytes past `near` will be read. It need not exist. */
LANES_INLINE void lanes_prefetch(const void *near, ptrdiff_t bytes) {
    (void)near;
    (void)bytes;
}

/* These three work on the two halves of each lane. */
LANES_INLINE lanes_u lanes_shift16(lanes_u value, int bits) {
    return (value & 0xffff) >> bits | (value >> 16 >> bits) << 16;
}

LANES_INLINE lanes_u lanes_multiply16(lanes_u a, lanes_u b) {
    return (a * b & 0xffff) | (a >> 16) * (b & 0xffff0000);
}

LANES_INLINE lanes_u lanes_multiply_high16(lanes_u a, lanes_u b) {
    return (a & 0xffff) * (b & 0xffff) >> 16 | ((a >> 16) * (b >> 16) & 0xffff0000);
}

/* These two work on bytes, and saturate. */
LANES_INLINE lanes_u lanes_add8(lanes_u a, lanes_u b) {
    uint32_t even = (a & 0x00ff00ff) + (b & 0x00ff00ff), odd = (a >> 8 & 0x00ff00ff) + (b >> 8 & 0x00ff00ff);
    even |= (even >> 8 & 0x00010001) * 255;
    odd |= (odd >> 8 & 0x00010001) * 255;
    return (even & 0x00ff00ff) | (odd & 0x00ff00ff) << 8;
}

LANES_INLINE lanes_u lanes_subtract8(lanes_u a, lanes_u b) {
    return ~lanes_add8(~a, b);
}

/* The first `count` lanes, where that is fewer than all. The others load as 0. */
LANES_INLINE lanes_u lanes_load_few(const void *from, int32_t count) {
    uint32_t value = 0;
    if (count > 0) memcpy(&value, from, sizeof value);
    return value;
}

LANES_INLINE void lanes_store_few(void *to, lanes_u value, int32_t count) {
    if (count > 0) memcpy(to, &value, sizeof value);
}

/* A byte for each lane. */
LANES_INLINE lanes_u lanes_load_bytes(const uint8_t *from) {
    return *from;
}

LANES_INLINE void lanes_store_bytes(uint8_t *to, lanes_u value) {
    *to = (uint8_t)value;
}

/* Each lane of run[i] is table[its offset + i]. */
LANES_INLINE void lanes_gather_runs(const uint32_t *table, const uint32_t offsets[LANES], lanes_u run[4]) {
    for (int i = 0; i < 4; i++) run[i] = table[offsets[0] + i];
}

/* The same for run[0] and run[1], where no offset is a vector or more past the first. It may read a vector further. */
LANES_INLINE void lanes_gather_near(const uint32_t *table, const uint32_t offsets[LANES], lanes_u run[4]) {
    lanes_gather_runs(table, offsets, run);
}

LANES_INLINE void lanes_transpose(lanes_u rows[LANES]) {
    (void)rows;
}

#include "render/cpu/kernels/all.inc"
