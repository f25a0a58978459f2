#include "render/gl/filters.h"

#include <string.h>

#include "draw/effects.h"

enum {
    BLOCK_SIZE = 16,         /* As in the shaders. */
    BLOCKS_FROM_RADIUS = 20, /* From here on, summing blocks first saves more reads than it costs. */
    MATRIX_VECTORS = (REEL_MAX_CONVOLUTION_SIDE * REEL_MAX_CONVOLUTION_SIDE + 3) / 4,
};

reel_gl_canvas reel_gl_replace(reel_gl_frame *frame, reel_gl_canvas old, reel_gl_canvas result) {
    if (old.texture != result.texture) reel_gl_canvas_return(frame, &old);
    return result;
}

static reel_gl_canvas take_block_sums(reel_gl_frame *frame, const reel_gl_canvas *picture, bool across) {
    reel_box box = picture->box;
    if (across) {
        box = (reel_box){0, box.y0, reel_box_width(box) / BLOCK_SIZE * 2, box.y1};
    } else {
        box = (reel_box){box.x0, 0, box.x1, reel_box_height(box) / BLOCK_SIZE * 2};
    }
    const float axis[4] = {across, !across};
    return reel_gl_take_pass(frame, box, &(reel_gl_pass){REEL_GL_BLOCK_SUMS, 0, {picture}, axis, 1});
}

static reel_gl_canvas take_blur_pass(reel_gl_frame *frame, const reel_gl_canvas *picture, reel_gl_blur blur,
                                     bool across, reel_box area) {
    reel_box_blur box = across ? blur.x : blur.y;
    int32_t reach = box.reach / box.passes, x = across ? reach : 0, y = across ? 0 : reach;
    bool has_blocks = box.radius >= BLOCKS_FROM_RADIUS;
    reel_gl_canvas blocks = has_blocks ? take_block_sums(frame, picture, across) : (reel_gl_canvas){0};
    /* Rounding down must not take a whole number that division has left a hair short. */
    const float values[2][4] = {{across, !across, (float)box.radius, box.edge},
                                {blur.rounds_down ? 1.0f / 4096 : 0.5f, has_blocks}};
    reel_box bounds = reel_box_intersect(reel_box_grow(picture->box, (reel_margins){x, y, x, y}), area);
    reel_gl_pass pass = {REEL_GL_BLUR, 0, {picture, &blocks}, values[0], 2};
    return reel_gl_replace(frame, blocks, reel_gl_take_pass(frame, bounds, &pass));
}

reel_gl_canvas reel_gl_take_blurred(reel_gl_frame *frame, const reel_gl_canvas *picture, reel_gl_blur blur,
                                    reel_box area) {
    reel_gl_canvas result = *picture;
    for (int32_t pass = 0; pass < blur.x.passes + blur.y.passes; pass++) {
        reel_gl_canvas next = take_blur_pass(frame, &result, blur, pass < blur.x.passes, area);
        result = pass == 0 ? next : reel_gl_replace(frame, result, next);
    }
    return result;
}

static reel_gl_blur blur_of(const reel_filter *filter) {
    return (reel_gl_blur){reel_box_blur_make(filter->blur_x, filter->passes),
                          reel_box_blur_make(filter->blur_y, filter->passes), true};
}

static void store_color(float vector[4], const uint8_t color[4]) {
    for (int i = 0; i < 4; i++) vector[i] = (float)color[i] / 255;
}

reel_gl_canvas reel_gl_table(reel_gl_frame *frame, const uint8_t *texels, GLsizei rows) {
    GLuint texture = frame->renderer->table_texture;
    return (reel_gl_canvas){.texture = reel_gl_fill_texture(&frame->state, texture, GL_RGBA8, 256, rows, texels)};
}

static reel_gl_canvas upload_ramp(reel_gl_frame *frame, const reel_filter *filter) {
    uint8_t ramp[256][4];
    reel_filter_ramp(filter, frame->data.values, ramp);
    return reel_gl_table(frame, ramp[0], 1);
}

/* Shadows, glows and bevels. */
static reel_gl_canvas take_lit(reel_gl_frame *frame, const reel_gl_canvas *picture, const reel_filter *filter,
                               reel_box area, reel_box bounds) {
    bool gradient = filter->type == REEL_FILTER_GRADIENT_GLOW || filter->type == REEL_FILTER_GRADIENT_BEVEL;
    bool bevel = filter->type == REEL_FILTER_BEVEL || filter->type == REEL_FILTER_GRADIENT_BEVEL;
    bool on_top = (gradient || bevel) && (filter->flags & REEL_FILTER_ON_TOP);
    bool inner = !on_top && (filter->flags & REEL_FILTER_INNER), outer = !on_top && !inner;
    bool knockout = filter->flags & REEL_FILTER_KNOCKOUT, hidden = filter->flags & REEL_FILTER_HIDE_OBJECT;
    bool shows_picture = !knockout && !hidden;
    reel_point offset = reel_filter_offset(filter);
    float values[5][4] = {
        {offset.x, offset.y, reel_within(filter->strength, 0, 65536)},
        [3] = {bevel, gradient, inner && !bevel},
        [4] = {!inner, !outer || (hidden && !knockout), shows_picture, shows_picture && outer},
    };
    store_color(values[1], filter->color);
    store_color(values[2], filter->highlight);

    reel_gl_canvas blurred = reel_gl_take_blurred(frame, picture, blur_of(filter), area);
    reel_gl_canvas ramp = gradient ? upload_ramp(frame, filter) : (reel_gl_canvas){0};
    reel_gl_pass pass = {REEL_GL_LIGHT, 0, {picture, &blurred, &ramp}, values[0], 5};
    reel_gl_canvas result = reel_gl_take_pass(frame, bounds, &pass);
    if (blurred.texture != picture->texture) reel_gl_canvas_return(frame, &blurred);
    return result;
}

reel_gl_canvas reel_gl_take_recolored(reel_gl_frame *frame, const reel_gl_canvas *picture, const float matrix[20],
                                      float exponent, reel_box bounds) {
    float values[6][4] = {[5] = {exponent}};
    for (int i = 0; i < 20; i++) values[i % 5][i / 5] = matrix[i];
    return reel_gl_take_pass(frame, bounds, &(reel_gl_pass){REEL_GL_COLOR_MATRIX, 0, {picture}, values[0], 6});
}

static reel_gl_canvas take_convolved(reel_gl_frame *frame, const reel_gl_canvas *picture, const reel_filter *filter,
                                     reel_box content, reel_box bounds) {
    const float *header = frame->data.values + filter->first_value;
    uint32_t columns = (uint32_t)header[0], rows = (uint32_t)header[1];
    float values[4 + MATRIX_VECTORS][4] = {
        {(float)columns, (float)rows, header[2] != 0 ? header[2] : 1, header[3]},
        [3] = {(filter->flags & REEL_FILTER_CLAMP) != 0, (filter->flags & REEL_FILTER_PRESERVE_ALPHA) != 0},
    };
    reel_gl_store_box(values[1], content);
    store_color(values[2], filter->color);
    memcpy(&values[4], header + 4, (size_t)columns * rows * sizeof(float));
    reel_gl_pass pass = {REEL_GL_CONVOLUTION, 0, {picture}, values[0], REEL_COUNT(values)};
    return reel_gl_take_pass(frame, bounds, &pass);
}

reel_gl_canvas reel_gl_filter(reel_gl_frame *frame, reel_gl_canvas picture, const reel_filter *filter,
                              const reel_gl_filtering *filtering) {
    const float *values = frame->data.values;
    reel_box bounds = reel_box_intersect(reel_filter_bounds(filter, values, filtering->content), filtering->needed);
    reel_gl_canvas result;
    switch (filter->type) {
    case REEL_FILTER_EFFECTS: {
        reel_effects effects = reel_effects_read(filter, values);
        return reel_gl_apply_effects(frame, picture, &effects, filtering);
    }
    case REEL_FILTER_BLUR: result = reel_gl_take_blurred(frame, &picture, blur_of(filter), filtering->area); break;
    case REEL_FILTER_COLOR_MATRIX:
        result = reel_gl_take_recolored(frame, &picture, values + filter->first_value, 1, bounds);
        break;
    case REEL_FILTER_CONVOLUTION: result = take_convolved(frame, &picture, filter, filtering->content, bounds); break;
    default: result = take_lit(frame, &picture, filter, filtering->area, bounds); break;
    }
    return reel_gl_replace(frame, picture, result);
}
