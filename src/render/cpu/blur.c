/* Prepares a box blur's weights, and shares its rows and then its columns among the workers. */
#include "render/cpu/blur.h"

typedef struct blur_work {
    const reel_kernels *kernels;
    reel_surface surface;
    reel_plane plane;
    reel_blur_pass pass;
} blur_work;

static uint32_t blur_both_halves(uint32_t half) {
    return half | half << 16;
}

static reel_blur_pass blur_prepare(reel_box_blur box, bool rounds_down) {
    float width = (float)(2 * box.radius + 1) + 2 * box.edge;
    reel_blur_pass pass = {.box = box, .needs_32_bits = width > 254};
    if (pass.needs_32_bits) {
        pass.float_scale = 1 / width;
        pass.float_bias = rounds_down ? 1.0f / 1024 : 0.5f;
        return pass;
    }
    /* The weights are scaled to add up to between 129 and 256, which uses all 16 bits of a sum and of its reciprocal.
     */
    uint32_t inner = (uint32_t)(255 / width), edge = (uint32_t)(box.edge * (float)inner + 0.5f);
    uint32_t total = inner * (uint32_t)(2 * box.radius + 1) + 2 * edge;
    if (total <= 128) {
        inner *= 2;
        edge *= 2;
        total *= 2;
    }
    pass.inner_weight = blur_both_halves(inner);
    pass.edge_weight = blur_both_halves(edge);
    pass.bias = rounds_down ? 0 : blur_both_halves(total / 2);
    pass.reciprocal = blur_both_halves(((1U << 23) + total - 1) / total);
    return pass;
}

static void blur_band(void *context, reel_box band, uint8_t *scratch) {
    const blur_work *work = context;
    work->kernels->blur_rows(&work->surface, band, &work->pass, scratch);
}

static void blur_alpha_band(void *context, reel_box band, uint8_t *scratch) {
    const blur_work *work = context;
    uint8_t *rows = work->plane.bytes + (size_t)(band.y0 - work->plane.box.y0) * work->plane.stride;
    work->kernels->blur_alpha_rows(rows, work->plane.stride, &work->surface, band, &work->pass, scratch);
}

static void blur_strip(void *context, reel_box strip, uint8_t *scratch) {
    const blur_work *work = context;
    work->kernels->blur_columns(&work->surface, strip, &work->pass, scratch);
}

static reel_box blur_spread(const reel_surface *picture, reel_box content, reel_blur blur) {
    reel_margins reach = {blur.x.reach, blur.y.reach, blur.x.reach, blur.y.reach};
    return reel_box_intersect(reel_box_grow(content, reach), picture->box);
}

void reel_blur_picture(const reel_workers *workers, const reel_surface *picture, reel_box content, reel_blur blur) {
    reel_box spread = blur_spread(picture, content, blur);
    blur_work work = {.kernels = workers->kernels, .surface = *picture, .pass = blur_prepare(blur.x, blur.rounds_down)};
    if (blur.x.passes > 0)
        reel_workers_bands(workers, (reel_box){spread.x0, content.y0, spread.x1, content.y1}, blur_band, &work);
    work.pass = blur_prepare(blur.y, blur.rounds_down);
    if (blur.y.passes > 0) reel_workers_strips(workers, spread, blur_strip, &work);
}

reel_plane reel_blur_alpha(const reel_workers *workers, const reel_surface *picture, reel_box content, reel_blur blur) {
    reel_box spread = blur_spread(picture, content, blur);
    reel_plane plane = {workers->filter_buffer, reel_plane_stride(spread), spread};
    memset(plane.bytes, 0, plane.stride * (size_t)reel_box_height(spread));
    blur_work work = {workers->kernels, *picture, plane, blur_prepare(blur.x, blur.rounds_down)};
    reel_workers_bands(workers, (reel_box){spread.x0, content.y0, spread.x1, content.y1}, blur_alpha_band, &work);
    if (blur.y.passes > 0) {
        /* The column blur treats every byte alike, so four alphas side by side can be blurred as one RGBA pixel. */
        reel_box words = {0, 0, (reel_box_width(spread) + 3) / 4, reel_box_height(spread)};
        work.surface = (reel_surface){(uint32_t *)(void *)plane.bytes, plane.stride / 4, words};
        work.pass = blur_prepare(blur.y, blur.rounds_down);
        reel_workers_strips(workers, words, blur_strip, &work);
    }
    return plane;
}
