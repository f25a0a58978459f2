/* Colour transforms, blend modes and the loops that join whole rows. A transparent source changes nothing in any
 * mode, so the loops skip it. */

LANES_INLINE lanes_u lanes_tint(lanes_u pixels, const reel_span_paint *paint) {
    if (paint->tint == REEL_TINT_NONE) return pixels;
    if (paint->tint == REEL_TINT_SCALE) {
        return lanes_join(lanes_multiply16(lanes_even(pixels), lanes_splat(paint->even_scale)),
                          lanes_multiply16(lanes_odd(pixels), lanes_splat(paint->odd_scale)));
    }
    const float *multiply = paint->color.multiply, *add = paint->color.add;
    lanes_color color = lanes_unpack_straight(pixels);
    color = (lanes_color){color.r * multiply[0] + add[0] * 255, color.g * multiply[1] + add[1] * 255,
                          color.b * multiply[2] + add[2] * 255, color.a * multiply[3] + add[3] * 255};
    return lanes_pack_straight(color) & ~lanes_equal(pixels >> 24, lanes_splat(0));
}

/* One premultiplied channel: `s` and `sa` are the source and its alpha, `d` and `da` the backdrop and its alpha. */
LANES_INLINE lanes_f lanes_blend_channel(lanes_f s, lanes_f sa, lanes_f d, lanes_f da, reel_blend blend) {
    lanes_f overlap;
    switch (blend) {
    case REEL_BLEND_MULTIPLY: overlap = s * d; break;
    case REEL_BLEND_LIGHTEN: overlap = lanes_max(s * da, d * sa); break;
    case REEL_BLEND_DARKEN: overlap = lanes_min(s * da, d * sa); break;
    case REEL_BLEND_DIFFERENCE: overlap = lanes_max(s * da - d * sa, d * sa - s * da); break;
    case REEL_BLEND_INVERT: overlap = sa * (da - d); break;
    default: {
        lanes_u is_light = blend == REEL_BLEND_OVERLAY ? lanes_greater(d + d, da) : lanes_greater(s + s, sa);
        overlap = lanes_choose(is_light, sa * da - 2.0f * (da - d) * (sa - s), 2.0f * s * d);
    }
    }
    return lanes_clamp((s * (255.0f - da) + d * (255.0f - sa) + overlap) * (1.0f / 255), 0, 255);
}

LANES_LOOP lanes_u lanes_blend_rare(lanes_u source, lanes_u backdrop, reel_blend blend) {
    if (blend == REEL_BLEND_ERASE) return lanes_scale(backdrop, ~source >> 24);
    if (blend == REEL_BLEND_ALPHA) {
        return lanes_select(lanes_equal(source >> 24, lanes_splat(0)), backdrop, lanes_scale(backdrop, source >> 24));
    }
    lanes_color s = lanes_unpack(source), d = lanes_unpack(backdrop);
    lanes_u blended = lanes_pack(
        (lanes_color){lanes_blend_channel(s.r, s.a, d.r, d.a, blend), lanes_blend_channel(s.g, s.a, d.g, d.a, blend),
                      lanes_blend_channel(s.b, s.a, d.b, d.a, blend), s.a + d.a * (255.0f - s.a) * (1.0f / 255)});
    return lanes_select(lanes_equal(source, lanes_splat(0)), backdrop, blended);
}

LANES_INLINE lanes_u lanes_blend(lanes_u source, lanes_u backdrop, const reel_span_paint *paint) {
    if (paint->blend == REEL_BLEND_NORMAL)
        return paint->is_mask ? lanes_add8(source, backdrop) : lanes_over(source, backdrop);
    if (paint->blend == REEL_BLEND_SCREEN) {
        lanes_u by_255 = lanes_splat(0x01010101);
        lanes_u even = lanes_multiply16(lanes_even(backdrop), lanes_even(~source)) + 0x00800080;
        lanes_u odd = lanes_multiply16(lanes_odd(backdrop), lanes_odd(~source)) + 0x00800080;
        return source + (lanes_multiply_high16(even, by_255) | lanes_multiply_high16(odd, by_255) << 8);
    }
    if (paint->blend != REEL_BLEND_ADD && paint->blend != REEL_BLEND_SUBTRACT) {
        return lanes_blend_rare(source, backdrop, paint->blend);
    }
    lanes_u color = paint->blend == REEL_BLEND_ADD ? lanes_add8(backdrop, source) : lanes_subtract8(backdrop, source);
    lanes_u hidden = lanes_multiply16(~source >> 24, ~backdrop >> 24) + 128;
    return (color & 0x00ffffff) | ~lanes_multiply_high16(hidden, lanes_splat(257)) << 24;
}

LANES_INLINE void lanes_paint(uint32_t *backdrop, lanes_u source, int32_t left, const reel_span_paint *paint) {
    lanes_store(backdrop, lanes_blend(lanes_tint(source, paint), lanes_load(backdrop, left), paint), left);
}

/* Copies a vector that is wholly opaque instead of blending it. The test pays off in large upright images. */
LANES_INLINE void lanes_paint_or_copy(uint32_t *backdrop, lanes_u source, int32_t left, const reel_span_paint *paint) {
    if (paint->blend == REEL_BLEND_NORMAL && paint->tint == REEL_TINT_NONE && !paint->is_mask &&
        !lanes_any(~source & 0xff000000)) {
        lanes_store(backdrop, source, left);
    } else if (lanes_any(source)) {
        lanes_paint(backdrop, source, left, paint);
    }
}

LANES_LOOP void kernel_blend(uint32_t *backdrop, const uint32_t *source, int32_t count, const reel_span_paint *shared) {
    const reel_span_paint paint = *shared;
    for (int32_t x = 0; x < count; x += LANES) {
        lanes_paint_or_copy(backdrop + x, lanes_load(source + x, count - x), count - x, &paint);
    }
}

LANES_LOOP void kernel_mix(void *out, const void *from, const void *to, int32_t count, uint32_t share) {
    for (int32_t x = 0; x < count; x += LANES) {
        size_t at = (size_t)x * 4;
        lanes_u first = lanes_load((const uint8_t *)from + at, count - x);
        lanes_u second = lanes_load((const uint8_t *)to + at, count - x);
        lanes_store((uint8_t *)out + at, lanes_mix(first, second, lanes_splat(share)), count - x);
    }
}

LANES_LOOP void kernel_mask(uint32_t *drawn, const uint32_t *backdrop, const uint32_t *mask, int32_t count) {
    for (int32_t x = 0; x < count; x += LANES) {
        int32_t left = count - x;
        lanes_u alpha = lanes_load(mask + x, left) >> 24;
        lanes_u mixed = lanes_mix(lanes_load(backdrop + x, left), lanes_load(drawn + x, left), alpha + (alpha >> 7));
        lanes_store(drawn + x, mixed, left);
    }
}

LANES_LOOP void kernel_premultiply(void *out, const void *straight, int32_t count) {
    for (int32_t x = 0; x < count; x += LANES) {
        lanes_u pixels = lanes_load((const uint8_t *)straight + (size_t)x * 4, count - x);
        lanes_store((uint8_t *)out + (size_t)x * 4, lanes_premultiply(pixels), count - x);
    }
}

LANES_LOOP void kernel_unpremultiply(void *out, const void *premultiplied, int32_t count) {
    for (int32_t x = 0; x < count; x += LANES) {
        lanes_u pixels = lanes_load((const uint8_t *)premultiplied + (size_t)x * 4, count - x);
        lanes_store((uint8_t *)out + (size_t)x * 4, lanes_pack(lanes_unpack_straight(pixels)), count - x);
    }
}

LANES_LOOP void kernel_store_changes(void *straight, const uint32_t *drawn, int32_t count) {
    for (int32_t x = 0; x < count; x += LANES) {
        uint8_t *at = (uint8_t *)straight + (size_t)x * 4;
        lanes_u before = lanes_load(at, count - x), after = lanes_load(drawn + x, count - x);
        lanes_u same = lanes_equal(lanes_premultiply(before), after);
        if (!lanes_any(~same)) continue;
        lanes_store(at, lanes_select(same, before, lanes_pack(lanes_unpack_straight(after))), count - x);
    }
}
