/* The loops in 128-bit vectors: SSE2, NEON or WebAssembly's, whichever every machine of the architecture has. */
#include "render/cpu/kernels/names.h"

#ifdef REEL_KERNELS_128

#define LANES 4
#define LANES_SET 128
#define LANES_INLINE static inline __attribute__((always_inline))
#define LANES_LOOP static __attribute__((noinline))

#include "render/cpu/kernels/vector.inc"

#if defined(__SSE2__)
#include "render/cpu/kernels/sse2.inc"
#elif defined(__wasm_simd128__)
#include "render/cpu/kernels/wasm.inc"
#else
#include "render/cpu/kernels/neon.inc"
#endif

#ifdef __clang__
#define LANES_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define LANES_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (lanes_u){__VA_ARGS__})
#endif

LANES_INLINE lanes_u lanes_load_few(const void *from, int32_t count) {
    uint32_t first = 0, second = 0, third = 0;
    memcpy(&first, from, 4);
    if (count > 1) memcpy(&second, (const uint8_t *)from + 4, 4);
    if (count > 2) memcpy(&third, (const uint8_t *)from + 8, 4);
    return (lanes_u){first, second, third, 0};
}

LANES_INLINE void lanes_store_few(void *to, lanes_u value, int32_t count) {
    uint32_t first = value[0], second = value[1], third = value[2];
    memcpy(to, &first, 4);
    if (count > 1) memcpy((uint8_t *)to + 4, &second, 4);
    if (count > 2) memcpy((uint8_t *)to + 8, &third, 4);
}

LANES_INLINE void lanes_transpose(lanes_u rows[LANES]) {
    lanes_u upper_left = LANES_SHUFFLE(rows[0], rows[1], 0, 4, 1, 5);
    lanes_u upper_right = LANES_SHUFFLE(rows[0], rows[1], 2, 6, 3, 7);
    lanes_u lower_left = LANES_SHUFFLE(rows[2], rows[3], 0, 4, 1, 5);
    lanes_u lower_right = LANES_SHUFFLE(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = LANES_SHUFFLE(upper_left, lower_left, 0, 1, 4, 5);
    rows[1] = LANES_SHUFFLE(upper_left, lower_left, 2, 3, 6, 7);
    rows[2] = LANES_SHUFFLE(upper_right, lower_right, 0, 1, 4, 5);
    rows[3] = LANES_SHUFFLE(upper_right, lower_right, 2, 3, 6, 7);
}

LANES_INLINE void lanes_gather_runs(const uint32_t *table, const uint32_t offsets[LANES], lanes_u run[4]) {
    LANES_UNROLL for (int i = 0; i < 4; i++) memcpy(&run[i], table + offsets[i], sizeof *run);
    lanes_transpose(run);
}

LANES_INLINE void lanes_gather_near(const uint32_t *table, const uint32_t offsets[LANES], lanes_u run[4]) {
    lanes_gather_runs(table, offsets, run);
}

#include "render/cpu/kernels/all.inc"

#endif
