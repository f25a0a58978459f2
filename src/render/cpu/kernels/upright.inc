/* Drawing a quad that is not rotated. Each row of texels is resampled sideways once, with weights that all rows share,
 * and the pixels are then sums of whole rows. */

#define UPRIGHT_RUN 256

/* Which texels a run of columns, or of rows, reads, and with which weights. */
typedef struct {
    uint32_t first[UPRIGHT_RUN];
    uint32_t weights[REEL_MAX_UPRIGHT_TAPS][UPRIGHT_RUN];
} lanes_upright_taps;

LANES_LOOP void lanes_upright_weigh(lanes_upright_taps *taps, const reel_quad_axis *axis, int32_t tap_count,
                                    int32_t from, int32_t count) {
    double gradient = axis->per_x + axis->per_y;
    for (int32_t i = 0; i < count; i += LANES) {
        /* In doubles, so that a place does not depend on where the run starts. */
        float places[LANES];
        for (int32_t lane = 0; lane < LANES; lane++) places[lane] = (float)(axis->at + gradient * (from + i + lane));
        lanes_f t;
        memcpy(&t, places, sizeof t);
        lanes_sample_window window = lanes_sample_place_window(axis, t);
        lanes_u weights[REEL_MAX_UPRIGHT_TAPS];
        lanes_sample_weigh(window, lanes_sample_axis_coverage(axis, t) * 256.0f, tap_count, weights);
        lanes_store(taps->first + i, window.first, LANES);
        for (int32_t tap = 0; tap < tap_count; tap++) lanes_store(taps->weights[tap] + i, weights[tap], LANES);
    }
}

/* Whether each vector's first taps lie within one vector of texels. */
LANES_INLINE bool lanes_upright_is_dense(const lanes_upright_taps *columns, int32_t count) {
    bool is_dense = true;
    for (int32_t i = 0; i < count; i += LANES) is_dense &= columns->first[i + LANES - 1] - columns->first[i] < LANES;
    return is_dense;
}

LANES_INLINE void lanes_upright_resample(uint32_t *out, const uint32_t *texels, const lanes_upright_taps *columns,
                                         int32_t count, int32_t tap_count, bool is_dense, ptrdiff_t prefetch_bytes) {
    for (int32_t i = 0; i < count; i += LANES) {
        lanes_prefetch(texels + columns->first[i], prefetch_bytes);
        lanes_u run[4], even = lanes_splat(0), odd = even;
        if (is_dense) {
            lanes_gather_near(texels, columns->first + i, run);
        } else {
            lanes_gather_runs(texels, columns->first + i, run);
        }
        for (int32_t tap = 0; tap < tap_count; tap++) {
            lanes_u weight = lanes_load(columns->weights[tap] + i, LANES);
            even += lanes_multiply16(lanes_even(run[tap]), weight);
            odd += lanes_multiply16(lanes_odd(run[tap]), weight);
        }
        lanes_store(out + i, lanes_join(even, odd), LANES);
    }
}

LANES_INLINE void lanes_upright_sum(uint32_t *out, const uint32_t *const rows[], const lanes_u weights[], int32_t count,
                                    int32_t tap_count, const reel_span_paint *paint, size_t stride) {
    for (int32_t i = 0; i < count; i += LANES) {
        lanes_prefetch(out + i, (ptrdiff_t)(stride * 8));
        lanes_u even = lanes_splat(0), odd = even;
        for (int32_t tap = 0; tap < tap_count; tap++) {
            lanes_u pixels = lanes_load(rows[tap] + i, LANES);
            even += lanes_multiply16(lanes_even(pixels), weights[tap]);
            odd += lanes_multiply16(lanes_odd(pixels), weights[tap]);
        }
        lanes_paint_or_copy(out + i, lanes_join(even, odd), count - i, paint);
    }
}

/* `box` is at most UPRIGHT_RUN pixels on each side. */
LANES_INLINE void lanes_upright_block(const reel_surface *surface, const reel_quad_walk *walk,
                                      const reel_span_paint *shared_paint, reel_box box, int32_t tap_count) {
    const reel_span_paint paint = *shared_paint;
    const int32_t width = reel_box_width(box), height = reel_box_height(box);
    _Alignas(LANES * 4) lanes_upright_taps columns, rows;
    lanes_upright_weigh(&columns, &walk->u, tap_count, box.x0 - walk->origin_x, width);
    lanes_upright_weigh(&rows, &walk->v, tap_count, box.y0 - walk->origin_y, height);
    const bool is_dense = tap_count == 2 && lanes_upright_is_dense(&columns, width);
    _Alignas(LANES * 4) uint32_t resampled[REEL_MAX_UPRIGHT_TAPS][UPRIGHT_RUN];
    uint32_t held[REEL_MAX_UPRIGHT_TAPS] = {REEL_NONE, REEL_NONE, REEL_NONE, REEL_NONE};
    for (int32_t y = 0; y < height; y++) {
        const uint32_t *sources[REEL_MAX_UPRIGHT_TAPS];
        lanes_u weights[REEL_MAX_UPRIGHT_TAPS];
        for (int32_t tap = 0; tap < tap_count; tap++) {
            /* Taps beyond the axis's own have no weight, and may be past the texture. */
            uint32_t row = rows.first[y] + (uint32_t)reel_min(tap, walk->v.taps - 1),
                     slot = row % REEL_MAX_UPRIGHT_TAPS;
            const uint32_t *texels = walk->texels + row * walk->stride;
            if (held[slot] != row && is_dense)
                lanes_upright_resample(resampled[slot], texels, &columns, width, 2, true, walk->prefetch_bytes);
            if (held[slot] != row && !is_dense)
                lanes_upright_resample(resampled[slot], texels, &columns, width, tap_count, false,
                                       walk->prefetch_bytes);
            held[slot] = row;
            sources[tap] = resampled[slot];
            weights[tap] = lanes_splat(rows.weights[tap][y]);
        }
        lanes_upright_sum(reel_surface_at(surface, box.x0, box.y0 + y), sources, weights, width, tap_count, &paint,
                          surface->stride);
    }
}

LANES_LOOP void lanes_draw_upright(const reel_surface *surface, const reel_quad_walk *walk,
                                   const reel_span_paint *paint) {
    int32_t x0, x1 = reel_quad_span(walk, walk->box.y0, &x0), tap_count = reel_max(walk->u.taps, walk->v.taps);
    for (int32_t y = walk->box.y0; y < walk->box.y1; y += UPRIGHT_RUN) {
        for (int32_t x = x0; x < x1; x += UPRIGHT_RUN) {
            reel_box box = {x, y, reel_min(x + UPRIGHT_RUN, x1), reel_min(y + UPRIGHT_RUN, walk->box.y1)};
            if (tap_count <= 2) lanes_upright_block(surface, walk, paint, box, 2);
            if (tap_count == 3) lanes_upright_block(surface, walk, paint, box, 3);
            if (tap_count == 4) lanes_upright_block(surface, walk, paint, box, 4);
        }
    }
}

LANES_INLINE void lanes_draw_copy(const reel_surface *surface, const reel_quad_walk *walk,
                                  const reel_span_paint *paint) {
    int32_t left = walk->origin_x - (int32_t)(walk->u.at - 0.5), top = walk->origin_y - (int32_t)(walk->v.at - 0.5);
    reel_box box = {left, top, left + (int32_t)walk->u.size, top + (int32_t)walk->v.size};
    reel_box covered = walk->box;
    covered.x1 = reel_quad_span(walk, covered.y0, &covered.x0);
    box = reel_box_intersect(box, covered);
    for (int32_t y = box.y0; y < box.y1; y++) {
        const uint32_t *texels = walk->texels + (size_t)(y - top) * walk->stride + (box.x0 - left);
        kernel_blend(reel_surface_at(surface, box.x0, y), texels, reel_box_width(box), paint);
    }
}

LANES_LOOP void kernel_quad(const reel_surface *surface, const reel_quad_walk *walk, const reel_span_paint *paint) {
    if (walk->shape == REEL_QUAD_COPY) {
        lanes_draw_copy(surface, walk, paint);
    } else if (walk->shape == REEL_QUAD_UPRIGHT) {
        lanes_draw_upright(surface, walk, paint);
    } else if (walk->u.width == 1 && walk->v.width == 1) {
        lanes_draw_bilinear(surface, walk, paint);
    } else if (walk->u.width <= 2 && walk->v.width <= 2 && walk->v.taps > 1) {
        lanes_draw_3x3_box(surface, walk, paint);
    } else {
        lanes_draw_any_box(surface, walk, paint);
    }
}
