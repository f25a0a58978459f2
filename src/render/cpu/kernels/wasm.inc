/* The operations of set_plain.c that need WebAssembly's own instructions. */
#include <wasm_simd128.h>

#define LANES_TITLE "WebAssembly SIMD"

LANES_INLINE lanes_f lanes_min(lanes_f a, lanes_f b) {
    return (lanes_f)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
}

LANES_INLINE lanes_f lanes_max(lanes_f a, lanes_f b) {
    return (lanes_f)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
}

LANES_INLINE lanes_f lanes_sqrt(lanes_f value) {
    return (lanes_f)wasm_f32x4_sqrt((v128_t)value);
}

LANES_INLINE bool lanes_any(lanes_u value) {
    return wasm_v128_any_true((v128_t)value);
}

LANES_INLINE lanes_u lanes_multiply_high16(lanes_u a, lanes_u b) {
    v128_t low = wasm_u32x4_extmul_low_u16x8((v128_t)a, (v128_t)b);
    v128_t high = wasm_u32x4_extmul_high_u16x8((v128_t)a, (v128_t)b);
    return (lanes_u)wasm_i16x8_shuffle(low, high, 1, 3, 5, 7, 9, 11, 13, 15);
}

LANES_INLINE lanes_u lanes_add8(lanes_u a, lanes_u b) {
    return (lanes_u)wasm_u8x16_add_sat((v128_t)a, (v128_t)b);
}

LANES_INLINE lanes_u lanes_subtract8(lanes_u a, lanes_u b) {
    return (lanes_u)wasm_u8x16_sub_sat((v128_t)a, (v128_t)b);
}

LANES_INLINE lanes_u lanes_load_bytes(const uint8_t *from) {
    return (lanes_u)wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from)));
}

LANES_INLINE void lanes_store_bytes(uint8_t *to, lanes_u value) {
    v128_t halves = wasm_u16x8_narrow_i32x4((v128_t)value, (v128_t)value);
    wasm_v128_store32_lane(to, wasm_u8x16_narrow_i16x8(halves, halves), 0);
}
