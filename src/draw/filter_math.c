/* Checks a filter's fields, and works out its blur, its margins and its gradient. */
#include "draw/filter_math.h"

#include "draw/effects.h"

enum { FILTER_STOP_SIZE = 5, FILTER_MATRIX_SIZE = 20, FILTER_CONVOLUTION_HEADER = 4 };

reel_box_blur reel_box_blur_make(float width, uint32_t passes) {
    if (!(width > 1) || passes == 0) return (reel_box_blur){0};
    reel_box_blur blur = {.passes = passes < REEL_MAX_BLUR_PASSES ? (int32_t)passes : REEL_MAX_BLUR_PASSES};
    int32_t widest = REEL_MAX_FILTER_REACH / blur.passes;
    float half = reel_clamp((width - 1) / 2, 0, (float)widest);
    blur.radius = (int32_t)half;
    blur.edge = half - (float)blur.radius;
    blur.reach = blur.passes * (blur.radius + (blur.edge > 0));
    return blur;
}

static float filter_limit_offset(float offset) {
    if (isnan(offset)) return 0;
    /* The sine of a right angle must not leave a sliver of a pixel. */
    return roundf(reel_clamp(offset, -REEL_MAX_FILTER_REACH, REEL_MAX_FILTER_REACH) * 256) / 256;
}

reel_point reel_filter_offset(const reel_filter *filter) {
    if (filter->type == REEL_FILTER_BLUR || filter->type == REEL_FILTER_GLOW) return (reel_point){0, 0};
    return (reel_point){filter_limit_offset(filter->offset_x), filter_limit_offset(filter->offset_y)};
}

static bool filter_is_convolution_side(float side) {
    return side >= 1 && side <= REEL_MAX_CONVOLUTION_SIDE;
}

bool reel_filter_is_usable(const reel_filter *filter, const float *values) {
    switch (filter->type) {
    case REEL_FILTER_DROP_SHADOW:
    case REEL_FILTER_BLUR:
    case REEL_FILTER_GLOW:
    case REEL_FILTER_BEVEL: return true;
    case REEL_FILTER_GRADIENT_GLOW:
    case REEL_FILTER_GRADIENT_BEVEL: return filter->value_count >= FILTER_STOP_SIZE;
    case REEL_FILTER_COLOR_MATRIX: return filter->value_count >= FILTER_MATRIX_SIZE;
    case REEL_FILTER_EFFECTS: return filter->value_count >= sizeof(reel_effects) / sizeof(float);
    case REEL_FILTER_CONVOLUTION: {
        if (filter->value_count < FILTER_CONVOLUTION_HEADER) return false;
        float columns = values[filter->first_value], rows = values[filter->first_value + 1];
        return filter_is_convolution_side(columns) && filter_is_convolution_side(rows) &&
               filter->value_count - FILTER_CONVOLUTION_HEADER >= (uint32_t)columns * (uint32_t)rows;
    }
    default: return false;
    }
}

/* How far a pixel of the input can have an influence. */
static reel_margins filter_spread(const reel_filter *filter, const float *values) {
    if (filter->type == REEL_FILTER_COLOR_MATRIX) return (reel_margins){0};
    if (filter->type == REEL_FILTER_CONVOLUTION) {
        int32_t x = (int32_t)values[filter->first_value] / 2, y = (int32_t)values[filter->first_value + 1] / 2;
        return (reel_margins){x, y, x, y};
    }
    int32_t x = reel_box_blur_make(filter->blur_x, filter->passes).reach;
    int32_t y = reel_box_blur_make(filter->blur_y, filter->passes).reach;
    reel_point offset = reel_filter_offset(filter);
    int32_t shift_x = (int32_t)ceilf(fabsf(offset.x)), shift_y = (int32_t)ceilf(fabsf(offset.y));
    bool both_ways = filter->type == REEL_FILTER_BEVEL || filter->type == REEL_FILTER_GRADIENT_BEVEL;
    return (reel_margins){x + (both_ways || offset.x < 0 ? shift_x : 0), y + (both_ways || offset.y < 0 ? shift_y : 0),
                          x + (both_ways || offset.x > 0 ? shift_x : 0), y + (both_ways || offset.y > 0 ? shift_y : 0)};
}

reel_margins reel_filter_growth(const reel_filter *filter, const float *values) {
    if (!reel_filter_is_usable(filter, values)) return (reel_margins){0};
    if (filter->type != REEL_FILTER_EFFECTS) return filter_spread(filter, values);
    reel_effects effects = reel_effects_read(filter, values);
    int32_t blur = reel_effects_blur(&effects).reach;
    return (reel_margins){blur, blur, blur, blur};
}

reel_margins reel_filter_reach(const reel_filter *filter, const float *values) {
    if (!reel_filter_is_usable(filter, values)) return (reel_margins){0};
    if (filter->type == REEL_FILTER_EFFECTS) {
        reel_effects effects = reel_effects_read(filter, values);
        return reel_effects_reach(&effects);
    }
    reel_margins spread = filter_spread(filter, values);
    return (reel_margins){spread.right, spread.bottom, spread.left, spread.top};
}

reel_box reel_filter_bounds(const reel_filter *filter, const float *values, reel_box input) {
    if (filter->type == REEL_FILTER_EFFECTS && reel_filter_is_usable(filter, values) && !reel_box_is_empty(input)) {
        reel_effects effects = reel_effects_read(filter, values);
        if (reel_effects_fill_box(&effects)) input = reel_box_union(input, reel_box_around(effects.box));
    }
    return reel_box_grow(input, reel_filter_growth(filter, values));
}

void reel_filter_ramp(const reel_filter *filter, const float *values, uint8_t ramp[256][4]) {
    const float *from = values + filter->first_value, *to = from;
    const float *last = from + (size_t)(filter->value_count / FILTER_STOP_SIZE - 1) * FILTER_STOP_SIZE;
    for (int i = 0; i < 256; i++) {
        while (to < last && to[0] < (float)i) {
            from = to;
            to += FILTER_STOP_SIZE;
        }
        float along = to[0] > from[0] ? reel_clamp(((float)i - from[0]) / (to[0] - from[0]), 0, 1) : 1;
        float color[4];
        for (int c = 0; c < 4; c++) color[c] = reel_clamp(from[1 + c] + (to[1 + c] - from[1 + c]) * along, 0, 255);
        for (int c = 0; c < 3; c++) ramp[i][c] = (uint8_t)lrintf(color[c] * color[3] / 255);
        ramp[i][3] = (uint8_t)lrintf(color[3]);
    }
}
