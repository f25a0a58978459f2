/* The parts of Flash's filters that work a pixel at a time. */

LANES_INLINE lanes_u lanes_shade(const reel_shade *shade, const uint8_t *behind, const uint8_t *ahead) {
    lanes_f alpha = lanes_to_float(lanes_load_bytes(behind));
    if (!shade->is_bevel) {
        if (shade->place == REEL_SHADE_INNER) alpha = 255.0f - alpha;
        lanes_u amount = lanes_round(lanes_clamp(alpha * shade->strength, 0, 255));
        return shade->ramp ? lanes_look_up(shade->ramp, amount) : lanes_scale(lanes_splat(shade->color), amount);
    }
    lanes_f light = lanes_clamp((lanes_to_float(lanes_load_bytes(ahead)) - alpha) * shade->strength, -255, 255);
    if (shade->ramp) return lanes_look_up(shade->ramp, lanes_round(127.5f + light * 0.5f));
    lanes_u is_lit = lanes_greater(light, lanes_splat_float(0));
    lanes_u color = lanes_select(is_lit, lanes_splat(shade->highlight), lanes_splat(shade->color));
    return lanes_scale(color, lanes_round(lanes_max(light, -light)));
}

LANES_LOOP void kernel_shade(uint32_t *pixels, const uint8_t *behind, const uint8_t *ahead, int32_t count,
                             const reel_shade *shared) {
    const reel_shade shade = *shared;
    for (int32_t x = 0; x < count; x += LANES) {
        lanes_u object = lanes_load(pixels + x, count - x), color = lanes_shade(&shade, behind + x, ahead + x);
        lanes_u cut = color;
        if (shade.is_cut_by_object)
            cut = lanes_scale(color, (shade.place == REEL_SHADE_INNER ? object : ~object) >> 24);
        if (shade.keeps_object) {
            cut = lanes_add8(cut, shade.place == REEL_SHADE_OUTER ? object : lanes_scale(object, ~color >> 24));
        }
        lanes_store(pixels + x, cut, count - x);
    }
}

LANES_INLINE lanes_f lanes_matrix_row(lanes_color color, const float row[5]) {
    return color.r * row[0] + color.g * row[1] + color.b * row[2] + color.a * row[3] + row[4];
}

LANES_INLINE lanes_f lanes_curve(const uint32_t *curve, lanes_f level) {
    return lanes_to_float(lanes_look_up(curve, lanes_round(level))) * (1.0f / 256);
}

LANES_LOOP void kernel_color_matrix(uint32_t *pixels, int32_t count, const float shared[20], const uint32_t *curve) {
    float matrix[20];
    memcpy(matrix, shared, sizeof matrix);
    bool fills_gaps = matrix[19] > 0;
    for (int32_t x = 0; x < count; x += LANES) {
        lanes_u source = lanes_load(pixels + x, count - x);
        if (!lanes_any(source) && !fills_gaps) continue;
        lanes_color color = lanes_unpack_straight(source);
        if (curve)
            color = (lanes_color){lanes_curve(curve, color.r), lanes_curve(curve, color.g), lanes_curve(curve, color.b),
                                  color.a};
        color = (lanes_color){lanes_matrix_row(color, matrix), lanes_matrix_row(color, matrix + 5),
                              lanes_matrix_row(color, matrix + 10), lanes_matrix_row(color, matrix + 15)};
        lanes_store(pixels + x, lanes_pack_straight(color), count - x);
    }
}

LANES_LOOP void kernel_convolve(uint32_t *pixels, const uint32_t *straight, size_t stride, int32_t count,
                                const reel_convolution *convolution) {
    for (int32_t x = 0; x < count; x += LANES) {
        lanes_f bias = lanes_splat_float(convolution->bias);
        lanes_color sum = {bias, bias, bias, bias};
        for (int32_t row = 0; row < convolution->rows; row++) {
            for (int32_t column = 0; column < convolution->columns; column++) {
                float weight = convolution->weights[row * convolution->columns + column];
                if (weight == 0) continue;
                lanes_color tap = lanes_unpack(lanes_load(straight + row * stride + column + x, count - x));
                sum = (lanes_color){sum.r + tap.r * weight, sum.g + tap.g * weight, sum.b + tap.b * weight,
                                    sum.a + tap.a * weight};
            }
        }
        if (convolution->preserves_alpha) sum.a = lanes_to_float(lanes_load(pixels + x, count - x) >> 24);
        lanes_store(pixels + x, lanes_pack_straight(sum), count - x);
    }
}
