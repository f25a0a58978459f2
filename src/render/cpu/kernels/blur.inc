/* The box blur. Every byte of a vector is its own row or column, and a running sum makes the cost the same at any
 * radius. A line has radius + 1 vectors of zeros on each side. */

LANES_INLINE void lanes_blur_line_16(lanes_u *out, const lanes_u *in, int32_t count, const reel_blur_pass *pass) {
    const int32_t radius = pass->box.radius;
    const lanes_u inner = lanes_splat(pass->inner_weight), edge = lanes_splat(pass->edge_weight);
    const lanes_u bias = lanes_splat(pass->bias), reciprocal = lanes_splat(pass->reciprocal);
    lanes_u even = lanes_splat(0), odd = even, left_even = even, left_odd = even;
    for (int32_t i = 0; i <= radius && i < count; i++) {
        even += lanes_even(in[i]);
        odd += lanes_odd(in[i]);
    }
    for (int32_t i = 0; i < count; i++) {
        lanes_u right_even = lanes_even(in[i + radius + 1]), right_odd = lanes_odd(in[i + radius + 1]);
        lanes_u sum_even = lanes_multiply16(even, inner) + lanes_multiply16(left_even + right_even, edge) + bias;
        lanes_u sum_odd = lanes_multiply16(odd, inner) + lanes_multiply16(left_odd + right_odd, edge) + bias;
        left_even = lanes_even(in[i - radius]);
        left_odd = lanes_odd(in[i - radius]);
        out[i] = lanes_shift16(lanes_multiply_high16(sum_even, reciprocal), 7) |
                 (lanes_multiply_high16(sum_odd, reciprocal) & 0x7f807f80) << 1;
        even += right_even - left_even;
        odd += right_odd - left_odd;
    }
}

LANES_INLINE void lanes_blur_line_32(lanes_u *out, const lanes_u *in, int32_t count, const reel_blur_pass *pass) {
    const int32_t radius = pass->box.radius;
    const float edge = pass->box.edge, scale = pass->float_scale, bias = pass->float_bias;
    lanes_u sums[4] = {0};
    for (int32_t i = 0; i <= radius && i < count; i++) {
        LANES_UNROLL for (int c = 0; c < 4; c++) sums[c] += in[i] >> 8 * c & 255;
    }
    for (int32_t i = 0; i < count; i++) {
        lanes_u blurred = lanes_splat(0);
        LANES_UNROLL for (int c = 0; c < 4; c++) {
            lanes_u left = in[i - radius - 1] >> 8 * c & 255, right = in[i + radius + 1] >> 8 * c & 255;
            lanes_f sum = lanes_to_float(sums[c]) + lanes_to_float(left + right) * edge;
            blurred |= lanes_truncate(sum * scale + bias) << 8 * c;
            sums[c] += right - (in[i - radius] >> 8 * c & 255);
        }
        out[i] = blurred;
    }
}

/* Runs every pass, back and forth between the two lines, and returns the one that has the result. */
LANES_LOOP lanes_u *lanes_blur_line(lanes_u *line, lanes_u *other, int32_t count, const reel_blur_pass *pass) {
    for (int32_t i = 0; i < pass->box.passes; i++) {
        if (pass->needs_32_bits) {
            lanes_blur_line_32(other, line, count, pass);
        } else {
            lanes_blur_line_16(other, line, count, pass);
        }
        lanes_u *result = other;
        other = line;
        line = result;
    }
    return line;
}

/* Lays out `count` lines in `memory`, with the zeros between them. */
LANES_INLINE void lanes_blur_make_lines(lanes_u **lines, int32_t count, void *memory, int32_t length,
                                        const reel_blur_pass *pass) {
    size_t margin = (size_t)pass->box.radius + 1;
    lanes_u *next = memory;
    for (int32_t i = 0; i <= count; i++) {
        memset(next, 0, margin * sizeof *next);
        if (i == count) break;
        lines[i] = next + margin;
        next += margin + (size_t)length;
    }
}

LANES_LOOP void kernel_blur_columns(const reel_surface *surface, reel_box box, const reel_blur_pass *pass,
                                    void *memory) {
    enum { LINES = REEL_BLUR_STRIP / LANES };
    const int32_t height = reel_box_height(box);
    const size_t stride = surface->stride;
    lanes_u *lines[LINES + 1];
    lanes_blur_make_lines(lines, LINES + 1, memory, height, pass);
    for (int32_t x = box.x0; x < box.x1; x += REEL_BLUR_STRIP) {
        int32_t width = reel_min(box.x1 - x, REEL_BLUR_STRIP);
        uint32_t *top = reel_surface_at(surface, x, box.y0);
        for (int32_t y = 0; y < height; y++) {
            for (int32_t i = 0; i * LANES < width; i++) {
                lines[i][y] = lanes_load(top + y * stride + i * LANES, width - i * LANES);
            }
        }
        for (int32_t i = 0; i * LANES < width; i++) {
            lanes_u *result = lanes_blur_line(lines[i], lines[LINES], height, pass);
            if (result != lines[i]) lines[LINES] = lines[i];
            lines[i] = result;
        }
        for (int32_t y = 0; y < height; y++) {
            for (int32_t i = 0; i * LANES < width; i++) {
                lanes_store(top + y * stride + i * LANES, lines[i][y], width - i * LANES);
            }
        }
    }
}

/* Transposes LANES x LANES pixels into a line, so that each lane blurs a row of its own. */
LANES_INLINE void lanes_blur_put_square(lanes_u *line, lanes_u square[LANES]) {
    lanes_transpose(square);
    LANES_UNROLL for (int32_t i = 0; i < LANES; i++) line[i] = square[i];
}

LANES_INLINE void lanes_blur_get_square(lanes_u square[LANES], const lanes_u *line) {
    LANES_UNROLL for (int32_t i = 0; i < LANES; i++) square[i] = line[i];
    lanes_transpose(square);
}

/* Rows are transposed LANES pixels at a time, so a line may run past its row's end. That part must be zero in both. */
LANES_INLINE void lanes_blur_make_row_lines(lanes_u *lines[2], void *memory, int32_t width,
                                            const reel_blur_pass *pass) {
    lanes_blur_make_lines(lines, 2, memory, width + LANES, pass);
    for (int i = 0; i < 2; i++) memset(lines[i] + width, 0, LANES * sizeof(lanes_u));
}

LANES_LOOP void kernel_blur_rows(const reel_surface *surface, reel_box box, const reel_blur_pass *pass, void *memory) {
    const int32_t width = reel_box_width(box);
    lanes_u *lines[2], square[LANES];
    lanes_blur_make_row_lines(lines, memory, width, pass);
    for (int32_t y = box.y0; y < box.y1; y += LANES) {
        /* Lanes past the last row repeat it. */
        uint32_t *rows[LANES];
        for (int32_t i = 0; i < LANES; i++) rows[i] = reel_surface_at(surface, box.x0, reel_min(y + i, box.y1 - 1));
        for (int32_t x = 0; x < width; x += LANES) {
            LANES_UNROLL for (int32_t i = 0; i < LANES; i++) square[i] = lanes_load(rows[i] + x, width - x);
            lanes_blur_put_square(lines[0] + x, square);
        }
        const lanes_u *result = lanes_blur_line(lines[0], lines[1], width, pass);
        for (int32_t x = 0; x < width; x += LANES) {
            lanes_blur_get_square(square, result + x);
            LANES_UNROLL for (int32_t i = 0; i < LANES; i++) lanes_store(rows[i] + x, square[i], width - x);
        }
    }
}

/* The four bytes of a lane hold the alpha of four rows. */
LANES_LOOP void kernel_blur_alpha_rows(uint8_t *plane, size_t plane_stride, const reel_surface *surface, reel_box box,
                                       const reel_blur_pass *pass, void *memory) {
    const int32_t width = reel_box_width(box), height = reel_box_height(box);
    lanes_u *lines[2], square[LANES];
    lanes_blur_make_row_lines(lines, memory, width, pass);
    for (int32_t y = 0; y < height; y += 4 * LANES) {
        const uint32_t *from[LANES][4];
        uint8_t *to[LANES][4];
        for (int32_t i = 0; i < 4 * LANES; i++) {
            int32_t row = reel_min(y + i, height - 1);
            from[i / 4][i % 4] = reel_surface_at(surface, box.x0, box.y0 + row);
            to[i / 4][i % 4] = plane + (size_t)row * plane_stride;
        }
        for (int32_t x = 0; x < width; x += LANES) {
            for (int32_t i = 0; i < LANES; i++) {
                lanes_u four = lanes_splat(0);
                LANES_UNROLL for (int c = 0; c < 4; c++) four |= lanes_load(from[i][c] + x, width - x) >> 24 << 8 * c;
                square[i] = four;
            }
            lanes_blur_put_square(lines[0] + x, square);
        }
        const lanes_u *result = lanes_blur_line(lines[0], lines[1], width, pass);
        for (int32_t x = 0; x < width; x += LANES) {
            lanes_blur_get_square(square, result + x);
            for (int32_t i = 0; i < LANES; i++) {
                LANES_UNROLL for (int c = 0; c < 4; c++) lanes_store_bytes(to[i][c] + x, square[i] >> 8 * c & 255);
            }
        }
    }
}
