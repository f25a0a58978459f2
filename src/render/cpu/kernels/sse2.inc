/* The operations of set_plain.c that need SSE2's own instructions. */
#include <emmintrin.h>

#define LANES_TITLE "SSE2"

LANES_INLINE lanes_f lanes_min(lanes_f a, lanes_f b) {
    return _mm_min_ps(a, b);
}

LANES_INLINE lanes_f lanes_max(lanes_f a, lanes_f b) {
    return _mm_max_ps(a, b);
}

LANES_INLINE lanes_f lanes_sqrt(lanes_f value) {
    return _mm_sqrt_ps(value);
}

LANES_INLINE bool lanes_any(lanes_u value) {
    return _mm_movemask_epi8((__m128i)(value == 0)) != 0xffff;
}

LANES_INLINE lanes_u lanes_multiply_high16(lanes_u a, lanes_u b) {
    return (lanes_u)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
}

LANES_INLINE lanes_u lanes_add8(lanes_u a, lanes_u b) {
    return (lanes_u)_mm_adds_epu8((__m128i)a, (__m128i)b);
}

LANES_INLINE lanes_u lanes_subtract8(lanes_u a, lanes_u b) {
    return (lanes_u)_mm_subs_epu8((__m128i)a, (__m128i)b);
}

LANES_INLINE lanes_u lanes_load_bytes(const uint8_t *from) {
    int32_t bytes;
    memcpy(&bytes, from, 4);
    __m128i zero = _mm_setzero_si128();
    return (lanes_u)_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(bytes), zero), zero);
}

LANES_INLINE void lanes_store_bytes(uint8_t *to, lanes_u value) {
    __m128i halves = _mm_packs_epi32((__m128i)value, (__m128i)value);
    int32_t bytes = _mm_cvtsi128_si32(_mm_packus_epi16(halves, halves));
    memcpy(to, &bytes, 4);
}
