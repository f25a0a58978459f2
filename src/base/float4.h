/* Four floats at once. The compiler's vector types become SSE, NEON or WebAssembly SIMD, and the plain C form gives the
 * same bits. */
#ifndef REEL_BASE_FLOAT4_H
#define REEL_BASE_FLOAT4_H

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* Without optimising, each inlined call keeps stack of its own, and deep movies would overflow a small one. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define REEL_INLINE static inline __attribute__((always_inline))
#define REEL_NOINLINE __attribute__((noinline))
#define REEL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#else
#define REEL_INLINE static inline
#define REEL_NOINLINE
#define REEL_UNLIKELY(condition) (condition)
#endif

#if defined(__GNUC__) && !defined(REEL_NO_SIMD)
#define REEL_FLOAT4_VECTORS
typedef float reel_float4 __attribute__((vector_size(16)));
#define REEL_FLOAT4(a, b, c, d) ((reel_float4){a, b, c, d})
#define REEL_FLOAT4_AT(v, i) ((v)[i])
#define REEL_FLOAT4_EACH(a, operator, b) ((a) operator(b))
#else
typedef struct reel_float4 {
    float lanes[4];
} reel_float4;
#define REEL_FLOAT4(a, b, c, d) ((reel_float4){{a, b, c, d}})
#define REEL_FLOAT4_AT(v, i) ((v).lanes[i])
#define REEL_FLOAT4_EACH(a, operator, b) \
    REEL_FLOAT4((a).lanes[0] operator(b).lanes[0], (a).lanes[1] operator(b).lanes[1], \
                (a).lanes[2] operator(b).lanes[2], (a).lanes[3] operator(b).lanes[3])
#endif

#if defined(REEL_FLOAT4_VECTORS) && defined(__SSE2__)
#include <emmintrin.h>
#define REEL_FLOAT4_SSE
/* Unlike shufps, pshufd leaves its source alone, which saves a copy for each. */
#define REEL_FLOAT4_PICK(v, i, j, k, l) \
    _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(v), _MM_SHUFFLE(l, k, j, i)))
#elif defined(REEL_FLOAT4_VECTORS) && defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define REEL_FLOAT4_WASM
#define REEL_FLOAT4_PICK(v, i, j, k, l) ((reel_float4)wasm_i32x4_shuffle(v, v, i, j, k, l))
#else
#define REEL_FLOAT4_PICK(v, i, j, k, l) \
    REEL_FLOAT4(REEL_FLOAT4_AT(v, i), REEL_FLOAT4_AT(v, j), REEL_FLOAT4_AT(v, k), REEL_FLOAT4_AT(v, l))
#endif

REEL_INLINE reel_float4 reel_float4_load(const void *floats) {
    reel_float4 v;
    memcpy(&v, floats, sizeof v);
    return v;
}

REEL_INLINE void reel_float4_store(void *floats, reel_float4 v) {
    memcpy(floats, &v, sizeof v);
}

/* The first two lanes. The others are loaded as 0. */
REEL_INLINE reel_float4 reel_float4_load_two(const void *floats) {
#ifdef REEL_FLOAT4_SSE
    return _mm_castsi128_ps(_mm_loadu_si64(floats));
#else
    float two[2];
    memcpy(two, floats, sizeof two);
    return REEL_FLOAT4(two[0], two[1], 0, 0);
#endif
}

REEL_INLINE void reel_float4_store_two(void *floats, reel_float4 v) {
    memcpy(floats, &v, 2 * sizeof(float));
}

REEL_INLINE reel_float4 reel_float4_all(float x) {
    return REEL_FLOAT4(x, x, x, x);
}

REEL_INLINE reel_float4 reel_float4_add(reel_float4 a, reel_float4 b) {
    return REEL_FLOAT4_EACH(a, +, b);
}

REEL_INLINE reel_float4 reel_float4_sub(reel_float4 a, reel_float4 b) {
    return REEL_FLOAT4_EACH(a, -, b);
}

REEL_INLINE reel_float4 reel_float4_mul(reel_float4 a, reel_float4 b) {
    return REEL_FLOAT4_EACH(a, *, b);
}

REEL_INLINE reel_float4 reel_float4_div(reel_float4 a, reel_float4 b) {
    return REEL_FLOAT4_EACH(a, /, b);
}

REEL_INLINE reel_float4 reel_float4_sqrt(reel_float4 v) {
#ifdef REEL_FLOAT4_SSE
    return _mm_sqrt_ps(v);
#elif defined(REEL_FLOAT4_WASM)
    return (reel_float4)wasm_f32x4_sqrt(v);
#else
    for (int i = 0; i < 4; i++) REEL_FLOAT4_AT(v, i) = sqrtf(REEL_FLOAT4_AT(v, i));
    return v;
#endif
}

REEL_INLINE reel_float4 reel_float4_lerp(reel_float4 from, reel_float4 to, float fraction) {
    return reel_float4_add(from, reel_float4_mul(reel_float4_sub(to, from), reel_float4_all(fraction)));
}

/* Where either is NaN, both give `b`. */
REEL_INLINE reel_float4 reel_float4_min(reel_float4 a, reel_float4 b) {
#ifdef REEL_FLOAT4_SSE
    return _mm_min_ps(a, b);
#elif defined(REEL_FLOAT4_WASM)
    return (reel_float4)wasm_f32x4_pmin(b, a);
#else
    for (int i = 0; i < 4; i++) {
        REEL_FLOAT4_AT(b, i) =
            REEL_FLOAT4_AT(a, i) < REEL_FLOAT4_AT(b, i) ? REEL_FLOAT4_AT(a, i) : REEL_FLOAT4_AT(b, i);
    }
    return b;
#endif
}

REEL_INLINE reel_float4 reel_float4_max(reel_float4 a, reel_float4 b) {
#ifdef REEL_FLOAT4_SSE
    return _mm_max_ps(a, b);
#elif defined(REEL_FLOAT4_WASM)
    return (reel_float4)wasm_f32x4_pmax(b, a);
#else
    for (int i = 0; i < 4; i++) {
        REEL_FLOAT4_AT(b, i) =
            REEL_FLOAT4_AT(a, i) > REEL_FLOAT4_AT(b, i) ? REEL_FLOAT4_AT(a, i) : REEL_FLOAT4_AT(b, i);
    }
    return b;
#endif
}

REEL_INLINE reel_float4 reel_float4_abs(reel_float4 v) {
#ifdef REEL_FLOAT4_SSE
    return _mm_andnot_ps(_mm_set1_ps(-0.0f), v);
#else
    for (int i = 0; i < 4; i++) REEL_FLOAT4_AT(v, i) = fabsf(REEL_FLOAT4_AT(v, i));
    return v;
#endif
}

REEL_INLINE bool reel_float4_any_less(reel_float4 a, reel_float4 b) {
#ifdef REEL_FLOAT4_SSE
    return _mm_movemask_ps(_mm_cmplt_ps(a, b)) != 0;
#elif defined(REEL_FLOAT4_WASM)
    return wasm_v128_any_true(wasm_f32x4_lt(a, b));
#else
    return (REEL_FLOAT4_AT(a, 0) < REEL_FLOAT4_AT(b, 0)) | (REEL_FLOAT4_AT(a, 1) < REEL_FLOAT4_AT(b, 1)) |
           (REEL_FLOAT4_AT(a, 2) < REEL_FLOAT4_AT(b, 2)) | (REEL_FLOAT4_AT(a, 3) < REEL_FLOAT4_AT(b, 3));
#endif
}

REEL_INLINE bool reel_float4_equal(reel_float4 a, reel_float4 b) {
    return !reel_float4_any_less(reel_float4_min(a, b), reel_float4_max(a, b));
}

#endif
