/* Flash's filters, as steps. */
#include <string.h>

#include "draw/effects.h"
#include "render/plan/planner.h"

enum {
    STEPS_BLOCK_SIZE = 16,         /* As in the shaders. */
    STEPS_BLOCKS_FROM_RADIUS = 20, /* From here on, summing blocks first saves more reads than it costs. */
};

static reel_source steps_block_sums(reel_planner *planner, reel_source picture, bool across) {
    reel_box box = picture.box;
    if (across) {
        box.x1 = box.x0 + reel_box_width(box) / STEPS_BLOCK_SIZE * 2;
    } else {
        box.y1 = box.y0 + reel_box_height(box) / STEPS_BLOCK_SIZE * 2;
    }
    reel_step step = {REEL_SHADER_BLOCK_SUMS, .sources = {picture}, .values[3] = {across, !across}, .box = box};
    return reel_planner_fill(planner, &step);
}

reel_source reel_planner_blur(reel_planner *planner, reel_source picture, reel_box_blur x, reel_box_blur y,
                              bool rounds_down, reel_box area) {
    for (int32_t pass = 0; pass < x.passes + y.passes; pass++) {
        bool across = pass < x.passes;
        reel_box_blur blur = across ? x : y;
        int32_t reach = blur.reach / blur.passes, side = across ? reach : 0, top = across ? 0 : reach;
        reel_step step = {REEL_SHADER_BLUR, .sources = {picture},
                          .values[3] = {across, !across, (float)blur.radius, blur.edge}};
        if (blur.radius >= STEPS_BLOCKS_FROM_RADIUS) step.sources[1] = steps_block_sums(planner, picture, across);
        /* Rounding down must not take a whole number that division has left a hair short. */
        step.values[4][0] = rounds_down ? 1.0f / 4096 : 0.5f;
        step.values[4][1] = step.sources[1].picture != 0;
        step.box = reel_box_intersect(reel_box_grow(picture.box, (reel_margins){side, top, side, top}), area);
        picture = reel_planner_fill(planner, &step);
    }
    return picture;
}

static reel_source steps_blur(reel_planner *planner, reel_source picture, const reel_filter *filter, reel_box area) {
    return reel_planner_blur(planner, picture, reel_box_blur_make(filter->blur_x, filter->passes),
                             reel_box_blur_make(filter->blur_y, filter->passes), true, area);
}

static void steps_store_color(float vector[4], const uint8_t color[4]) {
    for (int i = 0; i < 4; i++) vector[i] = (float)color[i] / 255;
}

/* Shadows, glows and bevels. */
static reel_source steps_light(reel_planner *planner, reel_source picture, const reel_filter *filter, reel_box area,
                               reel_box box) {
    bool gradient = filter->type == REEL_FILTER_GRADIENT_GLOW || filter->type == REEL_FILTER_GRADIENT_BEVEL;
    bool bevel = filter->type == REEL_FILTER_BEVEL || filter->type == REEL_FILTER_GRADIENT_BEVEL;
    bool on_top = (gradient || bevel) && (filter->flags & REEL_FILTER_ON_TOP);
    bool inner = !on_top && (filter->flags & REEL_FILTER_INNER), outer = !on_top && !inner;
    bool knockout = filter->flags & REEL_FILTER_KNOCKOUT, hidden = filter->flags & REEL_FILTER_HIDE_OBJECT;
    bool shows_picture = !knockout && !hidden;
    /* Four bits: whether the light shows outside the picture, and inside it; whether the picture shows where it is
     * unlit, and where it is lit. */
    int visibility =
        (!inner) | (!outer || (hidden && !knockout)) << 1 | shows_picture << 2 | (shows_picture && outer) << 3;
    reel_point offset = reel_filter_offset(filter);
    reel_step step = {
        REEL_SHADER_LIGHT,
        .sources = {picture, steps_blur(planner, picture, filter, area)},
        .values[3] = {offset.x, offset.y, reel_clamp(filter->strength, 0, 65536), (float)visibility},
        .values[6] = {bevel, gradient, inner && !bevel},
        .box = box,
    };
    steps_store_color(step.values[4], filter->color);
    steps_store_color(step.values[5], filter->highlight);
    uint8_t *ramp = gradient ? reel_planner_begin_rows(planner, 256) : NULL;
    if (ramp) {
        reel_filter_ramp(filter, planner->data.values, (uint8_t(*)[4])ramp);
        step.values[6][3] = reel_planner_end_rows(planner, 256);
    }
    return reel_planner_fill(planner, &step);
}

reel_source reel_planner_recolor(reel_planner *planner, reel_source picture, const float matrix[20], float exponent,
                                 reel_box box) {
    static const uint8_t columns[5] = {1, 3, 4, 5, 6};
    reel_step step = {REEL_SHADER_COLOR_MATRIX, .sources = {picture}, .values[2] = {0, 0, exponent, exponent != 1},
                      .box = box};
    for (int i = 0; i < 20; i++) step.values[columns[i % 5]][i / 5] = matrix[i];
    return reel_planner_fill(planner, &step);
}

static reel_source steps_convolve(reel_planner *planner, reel_source picture, const reel_filter *filter,
                                  reel_box content, reel_box box) {
    const float *header = planner->data.values + filter->first_value;
    uint32_t columns = (uint32_t)header[0], rows = (uint32_t)header[1];
    size_t cells = (size_t)columns * rows;
    uint8_t *weights = reel_planner_begin_rows(planner, cells);
    if (!weights) return picture;
    memcpy(weights, header + 4, cells * sizeof(float));
    reel_step step = {
        REEL_SHADER_CONVOLUTION,
        .sources = {picture},
        .values[3] = {(float)columns, (float)rows, header[2] != 0 ? header[2] : 1, header[3]},
        .values[6] = {(filter->flags & REEL_FILTER_CLAMP) != 0, (filter->flags & REEL_FILTER_PRESERVE_ALPHA) != 0, 0,
                      reel_planner_end_rows(planner, cells)},
        .box = box,
    };
    reel_box_store(step.values[4], reel_box_move(content, -picture.box.x0, -picture.box.y0));
    steps_store_color(step.values[5], filter->color);
    return reel_planner_fill(planner, &step);
}

reel_source reel_planner_filter(reel_planner *planner, reel_source picture, const reel_filter *filter,
                                const reel_filtering *filtering) {
    const float *values = planner->data.values;
    reel_box box = reel_box_intersect(reel_filter_bounds(filter, values, filtering->content), filtering->needed);
    switch (filter->type) {
    case REEL_FILTER_EFFECTS: {
        reel_effects effects = reel_effects_read(filter, values);
        return reel_planner_effects(planner, picture, &effects, filtering);
    }
    case REEL_FILTER_BLUR: return steps_blur(planner, picture, filter, filtering->area);
    case REEL_FILTER_COLOR_MATRIX: return reel_planner_recolor(planner, picture, values + filter->first_value, 1, box);
    case REEL_FILTER_CONVOLUTION: return steps_convolve(planner, picture, filter, filtering->content, box);
    default: return steps_light(planner, picture, filter, filtering->area, box);
    }
}
