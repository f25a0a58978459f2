/* The SWF writer's styles, shapes and morphs. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/swf_writer_state.h"

enum { INDEX_BITS = 10, NEW_STYLES_RECORD = 0x10 };

test_fill test_solid(uint32_t color) {
    return (test_fill){.color = color};
}

test_fill test_linear(reel_point from, uint32_t from_color, reel_point to, uint32_t to_color) {
    float x = (to.x - from.x) / 2, y = (to.y - from.y) / 2;
    return (test_fill){
        .type = SWF_FILL_LINEAR,
        .matrix = {x, y, -y, x, from.x + x, from.y + y},
        .stops = {{0, from_color}, {255, to_color}},
    };
}

test_fill test_radial(reel_point center, float radius, uint32_t inner_color, uint32_t outer_color) {
    return (test_fill){
        .type = SWF_FILL_RADIAL,
        .matrix = reel_matrix_at(center.x, center.y, radius),
        .stops = {{0, inner_color}, {255, outer_color}},
    };
}

static void put_fill_matrix(bit_writer *out, const test_fill *fill) {
    reel_matrix m = is_zero_matrix(fill->matrix) ? reel_matrix_identity() : fill->matrix;
    float scale = fill->type == SWF_FILL_BITMAP ? SWF_TWIPS : SWF_TWIPS / 16384.0f;
    put_matrix(out, (reel_matrix){m.a * scale, m.b * scale, m.c * scale, m.d * scale, m.tx, m.ty});
}

static uint32_t count_stops(const test_fill *fill) {
    uint32_t count = REEL_COUNT(fill->stops);
    while (count > 0 && !fill->stops[count - 1].ratio && !fill->stops[count - 1].color) count--;
    return fill->stop_count ? fill->stop_count : count;
}

/* A morph has two `sides`, and a shape one. */
static void put_gradient(bit_writer *out, int version, const test_fill *fills, int sides) {
    bool focal = fills[0].focus != 0 || fills[sides - 1].focus != 0;
    put_u8(out, fills->type == SWF_FILL_LINEAR ? 0x10 : focal ? 0x13 : 0x12);
    for (int side = 0; side < sides; side++) put_fill_matrix(out, &fills[side]);
    put_u8(out, (uint32_t)fills->spread << 6 | (uint32_t)fills->linear_rgb << 4 | count_stops(fills));
    for (uint32_t i = 0; i < count_stops(fills); i++) {
        for (int side = 0; side < sides; side++) {
            put_u8(out, fills[side].stops[i].ratio);
            put_color(out, fills[side].stops[i].color, version >= 3);
        }
    }
    for (int side = 0; side < sides && focal && fills->type == SWF_FILL_RADIAL; side++) {
        put_u16(out, (uint32_t)lroundf(fills[side].focus * 256));
    }
}

static void put_fill(bit_writer *out, int version, const test_fill *fills, int sides) {
    if (fills->type == SWF_FILL_SOLID) {
        put_u8(out, 0);
        for (int side = 0; side < sides; side++) put_color(out, fills[side].color, version >= 3);
    } else if (fills->type == SWF_FILL_BITMAP) {
        put_u8(out, 0x40U | fills->clipped | (uint32_t)fills->not_smoothed << 1);
        put_u16(out, fills->bitmap);
        for (int side = 0; side < sides; side++) put_fill_matrix(out, &fills[side]);
    } else {
        put_gradient(out, version, fills, sides);
    }
}

static float miter_limit(const test_stroke *stroke) {
    return stroke->miter_limit > 0 ? stroke->miter_limit : 3;
}

static void put_stroke(bit_writer *out, int version, const test_stroke *strokes, int sides) {
    const test_fill fills[] = {strokes[0].fill, strokes[sides - 1].fill};
    bool has_fill = version == 4 && fills->type != SWF_FILL_SOLID;
    for (int side = 0; side < sides; side++) put_u16(out, (uint32_t)to_twips(strokes[side].width));
    if (version == 4) {
        put_bits(out, strokes->start_cap, 2);
        put_bits(out, strokes->join, 2);
        put_bits(out, has_fill, 1);
        put_bits(out, strokes->no_scale_x, 1);
        put_bits(out, strokes->no_scale_y, 1);
        put_bits(out, strokes->pixel_hinting, 1);
        put_bits(out, strokes->no_close, 6);
        put_bits(out, strokes->end_cap, 2);
        if (strokes->join == SWF_JOIN_MITER) put_u16(out, (uint32_t)lroundf(miter_limit(strokes) * 256));
    }
    if (has_fill) put_fill(out, version, fills, sides);
    for (int side = 0; side < sides && !has_fill; side++) put_color(out, fills[side].color, version >= 3);
}

static int32_t stroke_reach(const test_stroke *stroke) {
    bool square = stroke->start_cap == SWF_CAP_SQUARE || stroke->end_cap == SWF_CAP_SQUARE;
    return to_twips(stroke->width / 2 * (stroke->join == SWF_JOIN_MITER ? miter_limit(stroke) : square ? 1.5 : 1));
}

static void put_bounds(bit_writer *out, const path_writer *paths) {
    swf_rect r = paths->bounds;
    float scale = 1.0f / SWF_TWIPS;
    put_rect(out,
             (reel_rect){r.x_min * scale, r.y_min * scale, (r.x_max - r.x_min) * scale, (r.y_max - r.y_min) * scale});
}

void test_swf_begin_shape(test_swf *swf, const test_shape *desc) {
    if (swf->shape.desc.version) writer_die("a shape is still open");
    swf->shape = (shape_writer){.paths = {.scale = SWF_TWIPS, .fill_bits = INDEX_BITS, .stroke_bits = INDEX_BITS}};
    if (desc) swf->shape.desc = *desc;
    if (!swf->shape.desc.version) swf->shape.desc.version = 4;
}

uint16_t test_swf_fill(test_swf *swf, test_fill fill) {
    put_fill(&swf->shape.fills, swf->shape.desc.version, &fill, 1);
    return ++swf->shape.fill_count;
}

uint16_t test_swf_stroke(test_swf *swf, test_stroke stroke) {
    put_stroke(&swf->shape.strokes, swf->shape.desc.version, &stroke, 1);
    if (stroke_reach(&stroke) > swf->shape.margin) swf->shape.margin = stroke_reach(&stroke);
    return ++swf->shape.stroke_count;
}

static void put_styles(bit_writer *out, uint32_t count, bit_writer *styles) {
    if (count >= 1 << INDEX_BITS) writer_die("a layer has too many styles");
    put_u8(out, count < 255 ? count : 255);
    if (count >= 255) put_u16(out, count);
    put_part(out, styles);
}

static void end_layer(shape_writer *shape, bool is_last) {
    put_styles(&shape->layers, shape->fill_count, &shape->fills);
    put_styles(&shape->layers, shape->stroke_count, &shape->strokes);
    put_u8(&shape->layers, INDEX_BITS << 4 | INDEX_BITS);
    put_bits(&shape->paths.records, is_last ? 0 : NEW_STYLES_RECORD, 6);
    put_part(&shape->layers, &shape->paths.records);
    shape->fill_count = shape->stroke_count = 0;
    shape->margin = 0;
}

void test_swf_new_layer(test_swf *swf) {
    if (swf->shape.fill_count || swf->shape.stroke_count) end_layer(&swf->shape, false);
}

static void add_path(test_swf *swf, uint16_t fill0, uint16_t fill1, uint16_t stroke, const char *format,
                     va_list arguments) {
    char *path;
    if (!swf->shape.desc.version) writer_die("no shape is open");
    if (vasprintf(&path, format, arguments) < 0) writer_die("out of memory");
    put_path(&swf->shape.paths, fill0, fill1, stroke, stroke ? swf->shape.margin : 0, path);
    free(path);
}

void test_swf_path(test_swf *swf, uint16_t fill0, uint16_t fill1, uint16_t stroke, const char *path, ...) {
    va_list arguments;
    va_start(arguments, path);
    add_path(swf, fill0, fill1, stroke, path, arguments);
    va_end(arguments);
}

static void draw(test_swf *swf, const test_fill *fill, const test_stroke *stroke, const char *path, va_list arguments) {
    test_swf_new_layer(swf);
    add_path(swf, 0, fill ? test_swf_fill(swf, *fill) : 0, stroke ? test_swf_stroke(swf, *stroke) : 0, path, arguments);
}

void test_swf_draw(test_swf *swf, const test_fill *fill, const test_stroke *stroke, const char *path, ...) {
    va_list arguments;
    va_start(arguments, path);
    draw(swf, fill, stroke, path, arguments);
    va_end(arguments);
}

uint16_t test_swf_end_shape(test_swf *swf) {
    static const int codes[] = {SWF_TAG_SHAPE, SWF_TAG_SHAPE2, SWF_TAG_SHAPE3, SWF_TAG_SHAPE4};
    shape_writer *shape = &swf->shape;
    int version = shape->desc.version;
    if (version < 1 || version > 4) writer_die("no shape is open");
    end_layer(shape, true);
    bit_writer tag = {0};
    put_bounds(&tag, &shape->paths);
    if (version == 4) {
        put_bounds(&tag, &shape->paths);
        put_u8(&tag, shape->desc.nonzero ? 7 : 3);
    }
    put_part(&tag, &shape->layers);
    shape->desc.version = 0;
    return add_definition(swf, codes[version - 1], &tag);
}

uint16_t test_swf_shape(test_swf *swf, const test_fill *fill, const test_stroke *stroke, const char *path, ...) {
    test_swf_begin_shape(swf, NULL);
    va_list arguments;
    va_start(arguments, path);
    draw(swf, fill, stroke, path, arguments);
    va_end(arguments);
    return test_swf_end_shape(swf);
}

uint16_t test_swf_rect(test_swf *swf, float x, float y, float width, float height, uint32_t color) {
    return test_swf_shape(swf, &(test_fill){.color = color}, NULL, "R %f %f %f %f", x, y, width, height);
}

uint16_t test_swf_morph(test_swf *swf, test_morph morph) {
    bool is_first_form = morph.version == 1;
    int version = is_first_form ? 3 : 4;
    const test_fill *end_fill = morph.end_fill ? morph.end_fill : morph.start_fill;
    const test_stroke *end_stroke = morph.end_stroke ? morph.end_stroke : morph.start_stroke;
    bool fills = morph.start_fill != NULL, strokes = morph.start_stroke != NULL;
    path_writer start = {.scale = SWF_TWIPS, .fill_bits = 1, .stroke_bits = 1}, end = {.scale = SWF_TWIPS};
    put_path(&start, 0, fills, strokes, strokes ? stroke_reach(morph.start_stroke) : 0, morph.start);
    put_path(&end, 0, 0, 0, strokes ? stroke_reach(end_stroke) : 0, morph.end);
    put_bits(&start.records, 0, 6);
    put_bits(&end.records, 0, 6);

    bit_writer front = {0}, tag = {0};
    put_u8(&front, fills);
    if (fills) put_fill(&front, version, (test_fill[]){*morph.start_fill, *end_fill}, 2);
    put_u8(&front, strokes);
    if (strokes) put_stroke(&front, version, (test_stroke[]){*morph.start_stroke, *end_stroke}, 2);
    put_u8(&front, 0x11);
    put_part(&front, &start.records);

    for (int copies = is_first_form ? 1 : 2; copies > 0; copies--) {
        put_bounds(&tag, &start);
        put_bounds(&tag, &end);
    }
    if (!is_first_form) put_u8(&tag, 3);
    put_u32(&tag, (uint32_t)front.bytes.size);
    put_part(&tag, &front);
    put_u8(&tag, 0);
    put_part(&tag, &end.records);
    return add_definition(swf, is_first_form ? SWF_TAG_MORPH : SWF_TAG_MORPH2, &tag);
}
