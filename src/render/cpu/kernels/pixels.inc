/* Arithmetic on a vector of pixels. Integer work is done on the even and the odd bytes apart, in 16 bits each. */

/* Each channel from 0 to 255. */
typedef struct {
    lanes_f r, g, b, a;
} lanes_color;

/* Loads a whole vector, or only `left` pixels at the end of a row. */
LANES_INLINE lanes_u lanes_load(const void *from, int32_t left) {
    if (left < LANES) return lanes_load_few(from, left);
    lanes_u value;
    memcpy(&value, from, sizeof value);
    return value;
}

LANES_INLINE void lanes_store(void *to, lanes_u value, int32_t left) {
    if (left < LANES) {
        lanes_store_few(to, value, left);
    } else {
        memcpy(to, &value, sizeof value);
    }
}

/* It reads four neighbours at once, so the table needs three entries of padding. */
LANES_INLINE lanes_u lanes_look_up(const uint32_t *table, lanes_u index) {
    uint32_t offsets[LANES];
    lanes_u run[4];
    memcpy(offsets, &index, sizeof offsets);
    lanes_gather_runs(table, offsets, run);
    return run[0];
}

LANES_INLINE lanes_u lanes_select(lanes_u condition, lanes_u yes, lanes_u no) {
    return (condition & yes) | (~condition & no);
}

LANES_INLINE lanes_f lanes_clamp(lanes_f value, float least, float most) {
    return lanes_min(lanes_max(value, lanes_splat_float(least)), lanes_splat_float(most));
}

/* For values that are not negative. */
LANES_INLINE lanes_u lanes_round(lanes_f value) {
    return lanes_truncate(value + 0.5f);
}

/* Copies the low half of each lane to its high half. */
LANES_INLINE lanes_u lanes_both_halves(lanes_u value) {
    return value | value << 16;
}

LANES_INLINE lanes_u lanes_even(lanes_u pixels) {
    return pixels & 0x00ff00ff;
}

LANES_INLINE lanes_u lanes_odd(lanes_u pixels) {
    return lanes_shift16(pixels, 8);
}

/* Makes pixels of channels that are in 256ths. */
LANES_INLINE lanes_u lanes_join(lanes_u even, lanes_u odd) {
    return lanes_odd(even + 0x00800080) | ((odd + 0x00800080) & 0xff00ff00);
}

/* Multiplies all four channels by `factor` / 255, exactly rounded. */
LANES_INLINE lanes_u lanes_scale(lanes_u pixels, lanes_u factor) {
    lanes_u twice = lanes_both_halves(factor), by_255 = lanes_splat(0x01010101);
    lanes_u even = lanes_multiply_high16(lanes_multiply16(lanes_even(pixels), twice) + 0x00800080, by_255);
    lanes_u odd = lanes_multiply_high16(lanes_multiply16(lanes_odd(pixels), twice) + 0x00800080, by_255);
    return even | odd << 8;
}

/* `share` is in 256ths. */
LANES_INLINE lanes_u lanes_mix(lanes_u from, lanes_u to, lanes_u share) {
    lanes_u taken = lanes_both_halves(share), kept = 0x01000100 - taken;
    return lanes_join(lanes_multiply16(lanes_even(from), kept) + lanes_multiply16(lanes_even(to), taken),
                      lanes_multiply16(lanes_odd(from), kept) + lanes_multiply16(lanes_odd(to), taken));
}

LANES_INLINE lanes_u lanes_over(lanes_u source, lanes_u backdrop) {
    return lanes_add8(source, lanes_scale(backdrop, ~source >> 24));
}

LANES_INLINE lanes_color lanes_unpack(lanes_u pixels) {
    return (lanes_color){lanes_to_float(pixels & 255), lanes_to_float(pixels >> 8 & 255),
                         lanes_to_float(pixels >> 16 & 255), lanes_to_float(pixels >> 24)};
}

/* The channels must be in range. */
LANES_INLINE lanes_u lanes_pack(lanes_color color) {
    return lanes_round(color.r) | lanes_round(color.g) << 8 | lanes_round(color.b) << 16 | lanes_round(color.a) << 24;
}

LANES_INLINE lanes_color lanes_clamp_color(lanes_color color) {
    return (lanes_color){lanes_clamp(color.r, 0, 255), lanes_clamp(color.g, 0, 255), lanes_clamp(color.b, 0, 255),
                         lanes_clamp(color.a, 0, 255)};
}

LANES_INLINE lanes_color lanes_unpack_straight(lanes_u pixels) {
    lanes_color color = lanes_unpack(pixels);
    lanes_f factor = 255.0f / lanes_max(color.a, lanes_splat_float(1));
    /* Additive blending can leave more colour than alpha. */
    return (lanes_color){lanes_min(color.r, color.a) * factor, lanes_min(color.g, color.a) * factor,
                         lanes_min(color.b, color.a) * factor, color.a};
}

/* Clamps, then premultiplies. */
LANES_INLINE lanes_u lanes_pack_straight(lanes_color color) {
    color = lanes_clamp_color(color);
    lanes_f factor = color.a * (1.0f / 255);
    return lanes_pack((lanes_color){color.r * factor, color.g * factor, color.b * factor, color.a});
}

LANES_INLINE lanes_u lanes_premultiply(lanes_u straight) {
    return lanes_scale(straight | 0xff000000, straight >> 24);
}
