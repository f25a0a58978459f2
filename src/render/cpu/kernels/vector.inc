/* The operations of set_plain.c that the compiler's vector types give on every machine. */

typedef uint32_t lanes_u __attribute__((vector_size(LANES * 4), may_alias));
typedef int32_t lanes_i __attribute__((vector_size(LANES * 4)));
typedef uint16_t lanes_halves __attribute__((vector_size(LANES * 4)));
typedef float lanes_f __attribute__((vector_size(LANES * 4)));

LANES_INLINE lanes_u lanes_splat(uint32_t value) {
    return value + (lanes_u){0};
}

LANES_INLINE lanes_f lanes_splat_float(float value) {
    return value - (lanes_f){0};
}

LANES_INLINE lanes_f lanes_count_up(void) {
    static const float counts[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    lanes_f lanes;
    memcpy(&lanes, counts, sizeof lanes);
    return lanes;
}

LANES_INLINE lanes_f lanes_to_float(lanes_u value) {
    return __builtin_convertvector((lanes_i)value, lanes_f);
}

LANES_INLINE lanes_u lanes_truncate(lanes_f value) {
    return (lanes_u) __builtin_convertvector(value, lanes_i);
}

LANES_INLINE lanes_u lanes_greater(lanes_f a, lanes_f b) {
    return (lanes_u)(a > b);
}

LANES_INLINE lanes_u lanes_equal(lanes_u a, lanes_u b) {
    return (lanes_u)(a == b);
}

LANES_INLINE lanes_f lanes_choose(lanes_u condition, lanes_f yes, lanes_f no) {
    return (lanes_f)((condition & (lanes_u)yes) | (~condition & (lanes_u)no));
}

LANES_INLINE lanes_u lanes_shift16(lanes_u value, int bits) {
    return (lanes_u)((lanes_halves)value >> bits);
}

LANES_INLINE lanes_u lanes_multiply16(lanes_u a, lanes_u b) {
    return (lanes_u)((lanes_halves)a * (lanes_halves)b);
}

LANES_INLINE void lanes_prefetch(const void *near, ptrdiff_t bytes) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the address may be where no pointer is allowed to point. */
    __builtin_prefetch((const void *)((uintptr_t)near + (uintptr_t)bytes));
}
