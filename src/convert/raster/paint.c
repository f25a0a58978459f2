/* Computes the colours of solid, gradient and bitmap fills. Gradients are not left to Cairo, which cannot interpolate
 * in linear light and is several times slower. */
#include "convert/raster/paint.h"

#include <math.h>
#include <stdlib.h>

#include "convert/raster/texel.h"

static const double GRADIENT_RADIUS = 16384;
static const float MAX_FOCUS = 0.98f;
/* In texels of the bitmap: how much of it one painted square may span, and how far a filter reads around a point. */
static const double SQUARE_REACH = 8000, FILTER_REACH = 32;
enum { MAX_SQUARES_ACROSS = 64 };

bool reel_fill_is_opaque(const swf_fill *fill) {
    if (fill->type == SWF_FILL_SOLID) return fill->color.a == 255;
    if (fill->type == SWF_FILL_BITMAP) return false;
    for (uint32_t i = 0; i < fill->stop_count; i++) {
        if (fill->stops[i].color.a != 255) return false;
    }
    return true;
}

void reel_paint_solid(reel_paint *paint, swf_color color) {
    paint->type = SWF_FILL_SOLID;
    paint->color = reel_texel_from_straight(color.r, color.g, color.b, color.a);
    paint->texels = NULL;
}

static float to_linear(float value) {
    value /= 255;
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static float to_srgb(float value) {
    return 255 * (value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f);
}

/* Fills the `count` entries after `from`, up to `to`. Flash interpolates straight colour. */
static void ramp_between(uint32_t *ramp, int count, swf_color from, swf_color to, bool linear_rgb) {
    float start[4] = {from.r, from.g, from.b, from.a}, end[4] = {to.r, to.g, to.b, to.a};
    /* The more the stops differ in alpha, the less linear light is used. This follows Ruffle, where it makes no
     * difference to a fade to transparent. */
    float linear = !linear_rgb ? 0 : from.a == to.a ? 1 : fminf(from.a, to.a) / fmaxf(from.a, to.a);
    float start_light[3] = {0}, end_light[3] = {0};
    for (int c = 0; linear > 0 && c < 3; c++) {
        start_light[c] = to_linear(start[c]);
        end_light[c] = to_linear(end[c]);
    }
    for (int i = 0; i < count; i++) {
        float at = (float)(i + 1) / (float)count, mixed[4];
        for (int c = 0; c < 4; c++) mixed[c] = start[c] + (end[c] - start[c]) * at;
        for (int c = 0; linear > 0 && c < 3; c++) {
            mixed[c] += linear * (to_srgb(start_light[c] + (end_light[c] - start_light[c]) * at) - mixed[c]);
        }
        for (int c = 0; c < 4; c++) mixed[c] += 0.5f;
        ramp[i] = reel_texel_from_straight((int)mixed[0], (int)mixed[1], (int)mixed[2], (int)mixed[3]);
    }
}

/* Fills the 256 colours of a gradient. Where stops share a ratio, the first of them gets that entry. */
static void make_ramp(uint32_t *ramp, const swf_fill *fill) {
    swf_color last = fill->stops[0].color;
    int filled = 0;
    for (uint32_t i = 0; i < fill->stop_count; i++) {
        swf_stop stop = fill->stops[i];
        int count = reel_max(stop.ratio + 1 - filled, 0);
        ramp_between(ramp + filled, count, last, stop.color, fill->linear_rgb);
        filled += count;
        last = stop.color;
    }
    ramp_between(ramp + filled, 256 - filled, last, last, false);
}

static void begin_gradient(reel_paint *paint, const swf_fill *fill, cairo_matrix_t from_texels) {
    double radius = fill->type == SWF_FILL_LINEAR ? 2 * GRADIENT_RADIUS : GRADIENT_RADIUS;
    paint->focus = fill->type == SWF_FILL_LINEAR ? 0 : fminf(fmaxf(fill->focus, -MAX_FOCUS), MAX_FOCUS);
    cairo_matrix_t to_unit = {1 / radius, 0, 0, 1 / radius, fill->type == SWF_FILL_LINEAR ? 0.5 : -paint->focus, 0};
    cairo_matrix_multiply(&paint->to_gradient, &from_texels, &to_unit);
    cairo_matrix_translate(&paint->to_gradient, 0.5, 0.5);
    paint->type = fill->type;
    paint->spread = fill->spread;
    make_ramp(paint->ramp, fill);
}

static cairo_filter_t bitmap_filter(const swf_fill *fill, const cairo_matrix_t *from_texels) {
    double step = fmax(hypot(from_texels->xx, from_texels->yx), hypot(from_texels->xy, from_texels->yy));
    if (step > 1.01) return CAIRO_FILTER_GOOD;
    return fill->smooth ? CAIRO_FILTER_BILINEAR : CAIRO_FILTER_NEAREST;
}

static cairo_surface_t *surface_of(uint32_t *texels, int width, int height) {
    return cairo_image_surface_create_for_data((unsigned char *)texels, CAIRO_FORMAT_ARGB32, width, height, 4 * width);
}

/* Brings an offset close to the bitmap, into Cairo's range, without changing any texel that is read within `reach` of
 * it. */
static double near_offset(double offset, double reach, uint32_t side, bool repeat) {
    return repeat ? fmod(offset, side) : fmin(fmax(offset, -reach - FILTER_REACH), side + reach + FILTER_REACH);
}

/* Cairo's fixed point reaches 32,767 texels of the bitmap, and past that it draws nothing and reports no error. So a
 * long fill is painted in squares, each with an origin of its own. */
static bool paint_bitmap(cairo_t *cr, const swf_fill *fill, const reel_bitmap *bitmap, cairo_matrix_t from_texels,
                         int width, int height) {
    double step = fmax(fabs(from_texels.xx) + fabs(from_texels.xy), fabs(from_texels.yx) + fabs(from_texels.yy));
    /* A bitmap so reduced that it is a blur anyway is drawn larger, to bound the number of squares. */
    double enlarged = fmax(step * reel_max(width, height) / (MAX_SQUARES_ACROSS * SQUARE_REACH), step / SQUARE_REACH);
    if (enlarged > 1) {
        cairo_matrix_multiply(&from_texels, &from_texels, &(cairo_matrix_t){.xx = 1 / enlarged, .yy = 1 / enlarged});
        step /= enlarged;
    }
    int side = (int)fmin(fmax(SQUARE_REACH / step, 1), reel_max(width, height));
    cairo_surface_t *source = surface_of(bitmap->texels, (int)bitmap->width, (int)bitmap->height);
    cairo_pattern_t *pattern = cairo_pattern_create_for_surface(source);
    cairo_pattern_set_extend(pattern, fill->repeat ? CAIRO_EXTEND_REPEAT : CAIRO_EXTEND_PAD);
    cairo_pattern_set_filter(pattern, bitmap_filter(fill, &from_texels));
    cairo_set_operator(cr, CAIRO_OPERATOR_SOURCE);
    for (int y = 0; y < height; y += side) {
        for (int x = 0; x < width; x += side) {
            cairo_matrix_t square = from_texels;
            cairo_matrix_translate(&square, x, y);
            square.x0 = near_offset(square.x0, step * side, bitmap->width, fill->repeat);
            square.y0 = near_offset(square.y0, step * side, bitmap->height, fill->repeat);
            cairo_pattern_set_matrix(pattern, &square);
            cairo_set_matrix(cr, &(cairo_matrix_t){1, 0, 0, 1, x, y});
            cairo_set_source(cr, pattern);
            cairo_rectangle(cr, 0, 0, side, side);
            cairo_fill(cr);
        }
    }
    cairo_pattern_destroy(pattern);
    cairo_surface_destroy(source);
    return cairo_status(cr) != CAIRO_STATUS_NO_MEMORY;
}

static bool begin_bitmap(reel_paint *paint, const swf_fill *fill, const reel_bitmap *bitmap, cairo_matrix_t from_texels,
                         reel_box area) {
    int width = reel_box_width(area), height = reel_box_height(area);
    paint->texels = reel_allocate(NULL, (size_t)width * height, sizeof *paint->texels);
    if (!paint->texels) return false;
    paint->type = SWF_FILL_BITMAP;
    paint->area = area;
    cairo_matrix_translate(&from_texels, area.x0, area.y0);
    cairo_surface_t *target = surface_of(paint->texels, width, height);
    cairo_t *cr = cairo_create(target);
    bool ok = paint_bitmap(cr, fill, bitmap, from_texels, width, height);
    cairo_destroy(cr);
    cairo_surface_destroy(target);
    return ok;
}

bool reel_paint_begin(reel_paint *paint, const swf_fill *fill, const reel_bitmap *bitmap, const cairo_matrix_t *matrix,
                      reel_box area) {
    reel_paint_solid(paint, fill->type == SWF_FILL_SOLID ? fill->color : (swf_color){0});
    if (fill->type == SWF_FILL_SOLID) return true;
    cairo_matrix_t from_texels = reel_cairo_matrix(fill->matrix);
    cairo_matrix_multiply(&from_texels, &from_texels, matrix);
    bool invertible = cairo_matrix_invert(&from_texels) == CAIRO_STATUS_SUCCESS;
    if (fill->type == SWF_FILL_BITMAP)
        return !bitmap || !invertible || begin_bitmap(paint, fill, bitmap, from_texels, area);
    if (fill->stop_count > 0 && invertible) {
        begin_gradient(paint, fill, from_texels);
    } else {
        reel_paint_solid(paint, fill->stop_count > 0 ? fill->stops[0].color : (swf_color){.a = 255});
    }
    return true;
}

/* Positions are turned into indices a span at a time, in loops that the compiler can vectorise. */
static void look_up(const reel_paint *paint, const float *positions, int count, uint32_t *out) {
    const float far = 1 << 20;
    int32_t *steps = (int32_t *)out;
    for (int i = 0; i < count; i++) {
        float at = positions[i] > -far ? positions[i] : -far;
        steps[i] = (int32_t)((at < far ? at : far) * 256 + (at < 0 ? -1.0f : 0.0f));
    }
    if (paint->spread == SWF_SPREAD_PAD) {
        for (int i = 0; i < count; i++) steps[i] = steps[i] < 0 ? 0 : steps[i] > 255 ? 255 : steps[i];
    } else if (paint->spread == SWF_SPREAD_REFLECT) {
        for (int i = 0; i < count; i++) steps[i] = steps[i] & 256 ? ~steps[i] : steps[i];
    }
    for (int i = 0; i < count; i++) out[i] = paint->ramp[steps[i] & 255];
}

static void gradient_span(const reel_paint *paint, int x, int y, int count, uint32_t *out) {
    enum { CHUNK = 64 };
    const cairo_matrix_t *m = &paint->to_gradient;
    float positions[CHUNK], step_u = (float)m->xx, step_v = (float)m->yx;
    float focus = paint->focus, squeeze = 1 - focus * focus, stretch = 1 / squeeze;
    for (; count > 0; x += CHUNK, out += CHUNK, count -= CHUNK) {
        int length = count < CHUNK ? count : CHUNK;
        float first_u = (float)(m->xx * x + m->xy * y + m->x0), first_v = (float)(m->yx * x + m->yy * y + m->y0);
        if (paint->type == SWF_FILL_LINEAR) {
            for (int i = 0; i < length; i++) positions[i] = first_u + step_u * (float)i;
        } else {
            /* The position is the distance from the focus, divided by the distance from the focus to the unit circle in
             * that direction. */
            for (int i = 0; i < length; i++) {
                float u = first_u + step_u * (float)i, v = first_v + step_v * (float)i;
                positions[i] = (focus * u + sqrtf(u * u + squeeze * v * v)) * stretch;
            }
        }
        look_up(paint, positions, length, out);
    }
}

const uint32_t *reel_paint_span(const reel_paint *paint, int x, int y, int count, uint32_t *scratch) {
    if (paint->type == SWF_FILL_BITMAP) {
        reel_box area = paint->area;
        return paint->texels + (size_t)(y - area.y0) * reel_box_width(area) + (x - area.x0);
    }
    if (paint->type == SWF_FILL_SOLID) {
        uint32_t color = paint->color;
        for (int i = 0; i < count; i++) scratch[i] = color;
    } else {
        gradient_span(paint, x, y, count, scratch);
    }
    return scratch;
}

void reel_paint_end(reel_paint *paint) {
    free(paint->texels);
}
