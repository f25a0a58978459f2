/* Drawing a quad. Weights are in 256ths and add up to exactly the coverage, so that a flat colour stays as it is. */

LANES_INLINE lanes_f lanes_sample_axis_coverage(const reel_quad_axis *axis, lanes_f t) {
    lanes_f inside = lanes_min(t - axis->start, axis->end - t);
    return lanes_clamp(inside * axis->pixels_per_unit + 0.5f, 0, axis->max_coverage);
}

/* In 256ths. */
LANES_INLINE lanes_f lanes_sample_coverage(const reel_quad_walk *walk, lanes_f u, lanes_f v) {
    return lanes_sample_axis_coverage(&walk->u, u) * lanes_sample_axis_coverage(&walk->v, v) * 256.0f;
}

/* A rotated quad reads across the texture's rows, which the processor's own prefetcher does not predict. */
LANES_INLINE void lanes_sample_prefetch(const reel_quad_walk *walk, const uint32_t offsets[LANES]) {
    LANES_UNROLL for (int i = 0; i < LANES; i++) lanes_prefetch(walk->texels + offsets[i], walk->prefetch_bytes);
}

/* Gives false, and no pixels, where all is transparent. */
LANES_INLINE bool lanes_sample_bilinear(const reel_quad_walk *walk, lanes_f u, lanes_f v, lanes_u *pixels) {
    lanes_u x = lanes_truncate(lanes_clamp(u * 256.0f - 127.5f, 0, (walk->u.size - 1) * 256));
    lanes_u y = lanes_truncate(lanes_clamp(v * 256.0f - 127.5f, 0, (walk->v.size - 1) * 256));
    lanes_u index = (y >> 8) * (uint32_t)walk->stride + (x >> 8), upper[4], lower[4];
    uint32_t offsets[LANES];
    memcpy(offsets, &index, sizeof offsets);
    lanes_sample_prefetch(walk, offsets);
    lanes_gather_runs(walk->texels, offsets, upper);
    lanes_gather_runs(walk->texels + walk->stride, offsets, lower);
    if (!lanes_any(upper[0] | upper[1] | lower[0] | lower[1])) return false;

    lanes_u right = lanes_both_halves(x & 255), left = 0x01000100 - right;
    lanes_u coverage = lanes_round(lanes_sample_coverage(walk, u, v));
    lanes_u below = lanes_both_halves(lanes_multiply16(y & 255, coverage) >> 8),
            above = lanes_both_halves(coverage) - below;
    lanes_u even[2], odd[2];
    LANES_UNROLL for (int i = 0; i < 2; i++) {
        even[i] = lanes_multiply16(lanes_even(upper[i]), above) + lanes_multiply16(lanes_even(lower[i]), below);
        odd[i] = lanes_multiply16(lanes_odd(upper[i]), above) + lanes_multiply16(lanes_odd(lower[i]), below);
        even[i] = lanes_odd(even[i] + 0x00800080);
        odd[i] = lanes_odd(odd[i] + 0x00800080);
    }
    *pixels = lanes_join(lanes_multiply16(even[0], left) + lanes_multiply16(even[1], right),
                         lanes_multiply16(odd[0], left) + lanes_multiply16(odd[1], right));
    return true;
}

/* The box filter on one axis: the first texel read, that texel's place from the box's start, and the box's length. */
typedef struct {
    lanes_u first;
    lanes_f lead, length;
} lanes_sample_window;

LANES_INLINE lanes_sample_window lanes_sample_place_window(const reel_quad_axis *axis, lanes_f t) {
    const float sliver = 1.0f / 64;
    lanes_f from = lanes_clamp(t - axis->width / 2, 0, axis->size - (axis->size > 1 ? sliver : axis->size / 64));
    lanes_f to = lanes_max(lanes_min(t + axis->width / 2, lanes_splat_float(axis->size)), from + sliver);
    /* Near the end the taps start early, with no weight, so as to stay inside the texture. */
    lanes_u first = lanes_truncate(lanes_min(from, lanes_splat_float(axis->last_start)));
    return (lanes_sample_window){first, lanes_to_float(first) - from, to - from};
}

LANES_INLINE void lanes_sample_weigh(lanes_sample_window window, lanes_f total, int32_t taps, lanes_u weights[]) {
    lanes_f per_tap = total / window.length, reached = window.lead * per_tap + 0.5f, most = total + 0.5f;
    lanes_u before = lanes_splat(0);
    for (int32_t i = 0; i < taps - 1; i++) {
        reached += per_tap;
        lanes_u sum = lanes_both_halves(lanes_truncate(lanes_min(lanes_max(reached, lanes_splat_float(0)), most)));
        weights[i] = sum - before;
        before = sum;
    }
    weights[taps - 1] = lanes_both_halves(lanes_truncate(most)) - before;
}

/* `run` is how many of a row's taps are neighbours in memory, 4 at most; `columns` is a multiple of it. */
LANES_INLINE bool lanes_sample_box(const reel_quad_walk *walk, lanes_f u, lanes_f v, int32_t run, int32_t columns,
                                   int32_t rows, lanes_u *pixels) {
    lanes_sample_window across = lanes_sample_place_window(&walk->u, u), down = lanes_sample_place_window(&walk->v, v);
    size_t column_step = run == 1 ? (size_t)walk->u.step : 1, row_step = walk->stride * (size_t)walk->v.step;
    lanes_u index = down.first * (uint32_t)row_step + across.first * (uint32_t)column_step;
    uint32_t offsets[LANES];
    memcpy(offsets, &index, sizeof offsets);
    lanes_sample_prefetch(walk, offsets);
    lanes_u column_weights[REEL_MAX_TAPS], row_weights[REEL_MAX_TAPS];
    lanes_sample_weigh(across, lanes_splat_float(256), columns, column_weights);
    lanes_sample_weigh(down, lanes_sample_coverage(walk, u, v), rows, row_weights);

    lanes_u even = lanes_splat(0), odd = even;
    for (int32_t row = 0; row < rows; row++) {
        lanes_u row_even = lanes_splat(0x00800080), row_odd = row_even, texels[4];
        for (int32_t column = 0; column < columns; column += run) {
            lanes_gather_runs(walk->texels + (size_t)row * row_step + (size_t)column * column_step, offsets, texels);
            for (int32_t i = 0; i < run; i++) {
                row_even += lanes_multiply16(lanes_even(texels[i]), column_weights[column + i]);
                row_odd += lanes_multiply16(lanes_odd(texels[i]), column_weights[column + i]);
            }
        }
        even += lanes_multiply16(lanes_odd(row_even), row_weights[row]);
        odd += lanes_multiply16(lanes_odd(row_odd), row_weights[row]);
    }
    *pixels = lanes_join(even, odd);
    return lanes_any(*pixels);
}

/* With `run` 0, it samples bilinearly. */
LANES_INLINE void lanes_sample_span(const reel_quad_walk *walk, const reel_span_paint *paint, uint32_t *out,
                                    int32_t count, float u0, float v0, int32_t run, int32_t columns, int32_t rows) {
    const reel_quad_skipper *skipper = &walk->skipper;
    int64_t map_u = 0, map_v = 0;
    if (skipper->map) {
        map_u = skipper->u + (int64_t)(reel_clamp(u0, -1e6f, 1e6f) * 65536) + skipper->du * (LANES / 2);
        map_v = skipper->v + (int64_t)(reel_clamp(v0, -1e6f, 1e6f) * 65536) + skipper->dv * (LANES / 2);
    }
    for (int32_t x = 0; x < count;) {
        int32_t clear =
            skipper->map ? reel_quad_empty_run(skipper, map_u + skipper->du * x, map_v + skipper->dv * x) : -1;
        if (clear >= LANES / 2) {
            x += LANES / 2 + clear + 1;
            continue;
        }
        lanes_f along = lanes_count_up() + (float)x;
        lanes_f u = u0 + along * (float)walk->u.per_x, v = v0 + along * (float)walk->v.per_x;
        lanes_u pixels;
        bool shows = run == 0 ? lanes_sample_bilinear(walk, u, v, &pixels)
                              : lanes_sample_box(walk, u, v, run, columns, rows, &pixels);
        if (shows) lanes_paint(out + x, pixels, count - x, paint);
        x += LANES;
    }
}

LANES_INLINE void lanes_sample_rows(const reel_surface *surface, const reel_quad_walk *shared_walk,
                                    const reel_span_paint *shared_paint, int32_t run, int32_t columns, int32_t rows) {
    /* Local copies stay in registers: the compiler must assume that storing a pixel could change the originals. */
    const reel_quad_walk walk = *shared_walk;
    const reel_span_paint paint = *shared_paint;
    for (int32_t y = walk.box.y0; y < walk.box.y1; y++) {
        int32_t x0, x1 = reel_quad_span(&walk, y, &x0);
        if (x0 >= x1) continue;
        double from_x = x0 - walk.origin_x, from_y = y - walk.origin_y;
        float u0 = (float)(walk.u.at + walk.u.per_x * from_x + walk.u.per_y * from_y);
        float v0 = (float)(walk.v.at + walk.v.per_x * from_x + walk.v.per_y * from_y);
        lanes_sample_span(&walk, &paint, reel_surface_at(surface, x0, y), x1 - x0, u0, v0, run, columns, rows);
    }
}

LANES_LOOP void lanes_draw_bilinear(const reel_surface *surface, const reel_quad_walk *walk,
                                    const reel_span_paint *paint) {
    lanes_sample_rows(surface, walk, paint, 0, 0, 0);
}

LANES_LOOP void lanes_draw_3x3_box(const reel_surface *surface, const reel_quad_walk *walk,
                                   const reel_span_paint *paint) {
    lanes_sample_rows(surface, walk, paint, 3, 3, 3);
}

LANES_LOOP void lanes_draw_any_box(const reel_surface *surface, const reel_quad_walk *walk,
                                   const reel_span_paint *paint) {
    int32_t run = walk->u.step > 1 ? 1 : 4;
    if (run == 1) lanes_sample_rows(surface, walk, paint, 1, walk->u.taps, walk->v.taps);
    if (run == 4) lanes_sample_rows(surface, walk, paint, 4, (walk->u.taps + 3) / 4 * 4, walk->v.taps);
}
