/* The loops in AVX2, which is chosen at run time. */
#include "render/cpu/kernels/names.h"

#ifdef REEL_KERNELS_AVX

#include <immintrin.h>

#define LANES 8
#define LANES_SET avx2
#define LANES_TITLE "AVX2"
#define LANES_INLINE static inline __attribute__((always_inline, target("avx2")))
#define LANES_LOOP static __attribute__((noinline, target("avx2")))

#include "render/cpu/kernels/vector.inc"

LANES_INLINE lanes_f lanes_min(lanes_f a, lanes_f b) {
    return _mm256_min_ps(a, b);
}

LANES_INLINE lanes_f lanes_max(lanes_f a, lanes_f b) {
    return _mm256_max_ps(a, b);
}

LANES_INLINE lanes_f lanes_sqrt(lanes_f value) {
    return _mm256_sqrt_ps(value);
}

LANES_INLINE bool lanes_any(lanes_u value) {
    return !_mm256_testz_si256((__m256i)value, (__m256i)value);
}

LANES_INLINE lanes_u lanes_multiply_high16(lanes_u a, lanes_u b) {
    return (lanes_u)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

LANES_INLINE lanes_u lanes_add8(lanes_u a, lanes_u b) {
    return (lanes_u)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

LANES_INLINE lanes_u lanes_subtract8(lanes_u a, lanes_u b) {
    return (lanes_u)_mm256_subs_epu8((__m256i)a, (__m256i)b);
}

LANES_INLINE lanes_u lanes_load_bytes(const uint8_t *from) {
    return (lanes_u)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from));
}

LANES_INLINE void lanes_store_bytes(uint8_t *to, lanes_u value) {
    __m128i halves =
        _mm_packs_epi32(_mm256_castsi256_si128((__m256i)value), _mm256_extracti128_si256((__m256i)value, 1));
    _mm_storel_epi64((void *)to, _mm_packus_epi16(halves, halves));
}

LANES_INLINE __m256i avx2_first_lanes(int32_t count) {
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(count), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

LANES_INLINE lanes_u lanes_load_few(const void *from, int32_t count) {
    return (lanes_u)_mm256_maskload_epi32(from, avx2_first_lanes(count));
}

LANES_INLINE void lanes_store_few(void *to, lanes_u value, int32_t count) {
    _mm256_maskstore_epi32(to, avx2_first_lanes(count), (__m256i)value);
}

LANES_INLINE void avx2_transpose_halves(lanes_u rows[4]) {
    __m256i upper_left = _mm256_unpacklo_epi32((__m256i)rows[0], (__m256i)rows[1]);
    __m256i upper_right = _mm256_unpackhi_epi32((__m256i)rows[0], (__m256i)rows[1]);
    __m256i lower_left = _mm256_unpacklo_epi32((__m256i)rows[2], (__m256i)rows[3]);
    __m256i lower_right = _mm256_unpackhi_epi32((__m256i)rows[2], (__m256i)rows[3]);
    rows[0] = (lanes_u)_mm256_unpacklo_epi64(upper_left, lower_left);
    rows[1] = (lanes_u)_mm256_unpackhi_epi64(upper_left, lower_left);
    rows[2] = (lanes_u)_mm256_unpacklo_epi64(upper_right, lower_right);
    rows[3] = (lanes_u)_mm256_unpackhi_epi64(upper_right, lower_right);
}

LANES_INLINE void lanes_transpose(lanes_u rows[LANES]) {
    avx2_transpose_halves(rows);
    avx2_transpose_halves(rows + 4);
    LANES_UNROLL for (int i = 0; i < 4; i++) {
        __m256i upper = (__m256i)rows[i], lower = (__m256i)rows[i + 4];
        rows[i] = (lanes_u)_mm256_permute2x128_si256(upper, lower, 0x20);
        rows[i + 4] = (lanes_u)_mm256_permute2x128_si256(upper, lower, 0x31);
    }
}

/* Plain loads beat the gather instruction, since each brings in four neighbours. */
LANES_INLINE void lanes_gather_runs(const uint32_t *table, const uint32_t offsets[LANES], lanes_u run[4]) {
    LANES_UNROLL for (int i = 0; i < 4; i++) {
        __m256i low = _mm256_castsi128_si256(_mm_loadu_si128((const void *)(table + offsets[i])));
        run[i] = (lanes_u)_mm256_inserti128_si256(low, _mm_loadu_si128((const void *)(table + offsets[i + 4])), 1);
    }
    avx2_transpose_halves(run);
}

LANES_INLINE void lanes_gather_near(const uint32_t *table, const uint32_t offsets[LANES], lanes_u run[4]) {
    __m256i order = (__m256i)((lanes_u)_mm256_loadu_si256((const void *)offsets) - offsets[0]);
    LANES_UNROLL for (int i = 0; i < 2; i++) {
        run[i] =
            (lanes_u)_mm256_permutevar8x32_epi32(_mm256_loadu_si256((const void *)(table + offsets[0] + i)), order);
    }
}

#include "render/cpu/kernels/all.inc"

#endif
