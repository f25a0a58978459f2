/* The operations of set_plain.c that need NEON's own instructions. */
#include <arm_neon.h>

#define LANES_TITLE "NEON"

LANES_INLINE lanes_f lanes_min(lanes_f a, lanes_f b) {
    return lanes_choose(lanes_greater(b, a), a, b);
}

LANES_INLINE lanes_f lanes_max(lanes_f a, lanes_f b) {
    return lanes_choose(lanes_greater(a, b), a, b);
}

LANES_INLINE lanes_f lanes_sqrt(lanes_f value) {
    return (lanes_f)vsqrtq_f32((float32x4_t)value);
}

LANES_INLINE bool lanes_any(lanes_u value) {
    return vmaxvq_u32((uint32x4_t)value) != 0;
}

LANES_INLINE lanes_u lanes_multiply_high16(lanes_u a, lanes_u b) {
    uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));
    uint32x4_t high = vmull_high_u16((uint16x8_t)a, (uint16x8_t)b);
    return (lanes_u)vuzp2q_u16((uint16x8_t)low, (uint16x8_t)high);
}

LANES_INLINE lanes_u lanes_add8(lanes_u a, lanes_u b) {
    return (lanes_u)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

LANES_INLINE lanes_u lanes_subtract8(lanes_u a, lanes_u b) {
    return (lanes_u)vqsubq_u8((uint8x16_t)a, (uint8x16_t)b);
}

LANES_INLINE lanes_u lanes_load_bytes(const uint8_t *from) {
    uint32_t bytes;
    memcpy(&bytes, from, 4);
    return (lanes_u)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes))));
}

LANES_INLINE void lanes_store_bytes(uint8_t *to, lanes_u value) {
    uint16x4_t halves = vmovn_u32((uint32x4_t)value);
    uint32_t bytes = vget_lane_u32((uint32x2_t)vmovn_u16(vcombine_u16(halves, halves)), 0);
    memcpy(to, &bytes, 4);
}
