/* Reads fill and stroke styles. A morph's styles hold each field twice, so every function here takes an `end`, which is
 * NULL for an ordinary shape. */
#include "swf/reader.h"

enum {
    FILL_SOLID = 0x00,
    FILL_LINEAR = 0x10,
    FILL_RADIAL = 0x12,
    FILL_FOCAL = 0x13,
    FILL_BITMAP = 0x40,
    BITMAP_CLIPPED = 0x01,
    BITMAP_NOT_SMOOTHED = 0x02,
    FIRST_VERSION_THAT_SMOOTHS = 8,
};

static void read_solid(swf_stream *in, int version, swf_fill *start, swf_fill *end) {
    start->color = swf_read_color(in, version >= 3);
    if (end) end->color = swf_read_color(in, true);
}

static swf_stop read_stop(swf_stream *in, int version) {
    swf_stop stop = {.ratio = swf_u8(in)};
    stop.color = swf_read_color(in, version >= 3);
    return stop;
}

static void read_gradient(swf_reader *reader, swf_stream *in, int version, uint8_t type, swf_fill *start,
                          swf_fill *end) {
    start->type = type == FILL_LINEAR ? SWF_FILL_LINEAR : SWF_FILL_RADIAL;
    start->matrix = swf_read_matrix(in);
    swf_matrix end_matrix = end ? swf_read_matrix(in) : start->matrix;
    uint32_t spread = swf_bits(in, 2);
    start->spread = spread <= SWF_SPREAD_REPEAT ? (swf_spread)spread : SWF_SPREAD_PAD;
    start->linear_rgb = swf_bits(in, 2) == 1;
    uint32_t count = swf_bits(in, 4);
    swf_stop *stops = swf_allocate(reader, end ? 2 * count : count, sizeof *stops);
    if (!stops) return;
    for (uint32_t i = 0; i < count; i++) {
        stops[i] = read_stop(in, version);
        if (end) stops[count + i] = read_stop(in, version);
    }
    start->stops = stops;
    start->stop_count = count;
    if (type == FILL_FOCAL) start->focus = swf_fixed8(in);
    if (!end) return;
    *end = *start;
    end->matrix = end_matrix;
    end->stops = stops + count;
    if (type == FILL_FOCAL) end->focus = swf_fixed8(in);
}

static void read_bitmap_fill(const swf_reader *reader, swf_stream *in, uint8_t type, swf_fill *start, swf_fill *end) {
    start->type = SWF_FILL_BITMAP;
    start->repeat = !(type & BITMAP_CLIPPED);
    start->smooth = !(type & BITMAP_NOT_SMOOTHED) && reader->file->version >= FIRST_VERSION_THAT_SMOOTHS;
    start->bitmap = swf_u16(in);
    start->matrix = swf_read_matrix(in);
    if (!end) return;
    *end = *start;
    end->matrix = swf_read_matrix(in);
}

static void read_fill(swf_reader *reader, swf_stream *in, int version, swf_fill *start, swf_fill *end) {
    uint8_t type = swf_u8(in);
    if (type == FILL_SOLID) {
        read_solid(in, version, start, end);
    } else if (type == FILL_LINEAR || type == FILL_RADIAL || type == FILL_FOCAL) {
        read_gradient(reader, in, version, type, start, end);
    } else if ((type & ~(BITMAP_CLIPPED | BITMAP_NOT_SMOOTHED)) == FILL_BITMAP) {
        read_bitmap_fill(reader, in, type, start, end);
    } else {
        swf_stream_fail(in);
    }
}

static swf_cap read_cap(swf_stream *in) {
    uint32_t cap = swf_bits(in, 2);
    return cap <= SWF_CAP_SQUARE ? (swf_cap)cap : SWF_CAP_ROUND;
}

/* Returns whether a whole fill style follows, and not just a colour. */
static bool read_stroke_form(swf_stream *in, swf_stroke *stroke) {
    stroke->start_cap = read_cap(in);
    uint32_t join = swf_bits(in, 2);
    stroke->join = join <= SWF_JOIN_MITER ? (swf_join)join : SWF_JOIN_ROUND;
    bool has_fill = swf_bits(in, 1);
    stroke->no_scale_x = swf_bits(in, 1);
    stroke->no_scale_y = swf_bits(in, 1);
    stroke->pixel_hinting = swf_bits(in, 1);
    swf_bits(in, 5);
    stroke->no_close = swf_bits(in, 1);
    stroke->end_cap = read_cap(in);
    if (stroke->join == SWF_JOIN_MITER) stroke->miter_limit = (float)swf_u16(in) / 256;
    return has_fill;
}

static void read_stroke(swf_reader *reader, swf_stream *in, int version, swf_stroke *start, swf_stroke *end) {
    start->width = swf_u16(in);
    uint16_t end_width = end ? swf_u16(in) : 0;
    bool has_fill = version == 4 && read_stroke_form(in, start);
    if (end) {
        *end = *start;
        end->width = end_width;
    }
    if (has_fill) {
        read_fill(reader, in, version, &start->fill, end ? &end->fill : NULL);
    } else {
        read_solid(in, version, &start->fill, end ? &end->fill : NULL);
    }
}

static uint32_t read_count(swf_stream *in, int version) {
    uint32_t count = swf_u8(in);
    if (count == 0xff && version >= 2) count = swf_u16(in);
    if (count > swf_left(in)) swf_stream_fail(in);
    return in->failed ? 0 : count;
}

void swf_read_styles(swf_reader *reader, swf_stream *in, int version, swf_layer *start, swf_layer *end) {
    size_t sides = end ? 2 : 1;
    uint32_t fill_count = read_count(in, version);
    swf_fill *fills = swf_allocate(reader, sides * fill_count, sizeof *fills);
    if (!fills) return;
    for (uint32_t i = 0; i < fill_count && !in->failed; i++) {
        read_fill(reader, in, version, &fills[i], end ? &fills[fill_count + i] : NULL);
    }
    uint32_t stroke_count = read_count(in, version);
    swf_stroke *strokes = swf_allocate(reader, sides * stroke_count, sizeof *strokes);
    if (!strokes) return;
    for (uint32_t i = 0; i < stroke_count && !in->failed; i++) {
        read_stroke(reader, in, version, &strokes[i], end ? &strokes[stroke_count + i] : NULL);
    }
    *start = (swf_layer){.fills = fills, .strokes = strokes, .fill_count = fill_count, .stroke_count = stroke_count};
    if (!end) return;
    *end = *start;
    end->fills += fill_count;
    end->strokes += stroke_count;
}
