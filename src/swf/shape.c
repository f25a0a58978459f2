/* Reads a shape's records, which move a pen and change its styles, into layers of paths. */
#include "swf/reader.h"

enum {
    CHANGE_MOVE = 0x01,
    CHANGE_FILL0 = 0x02,
    CHANGE_FILL1 = 0x04,
    CHANGE_STROKE = 0x08,
    CHANGE_NEW_STYLES = 0x10,
    SHAPE_NONZERO = 0x04,
};

typedef struct outline {
    swf_reader *reader;
    swf_stream *in;
    int version;
    uint32_t fill_bits, stroke_bits;
    swf_point pen;
    swf_path path; /* The path being read. Its edges are the last ones in the reader's `edges`. */
    swf_layer layer;
} outline;

static void read_index_sizes(outline *o) {
    uint8_t sizes = swf_u8(o->in);
    o->fill_bits = sizes >> 4;
    o->stroke_bits = sizes & 0x0f;
}

static uint16_t style_in_range(uint16_t index, uint32_t count) {
    return index <= count ? index : 0;
}

static bool end_path(outline *o) {
    swf_path path = o->path;
    if (path.edge_count == 0) return true;
    path.fill0 = style_in_range(path.fill0, o->layer.fill_count);
    path.fill1 = style_in_range(path.fill1, o->layer.fill_count);
    path.stroke = style_in_range(path.stroke, o->layer.stroke_count);
    o->path.edge_count = 0;
    return SWF_PUSH(o->reader, &o->reader->paths, path);
}

static bool end_layer(outline *o) {
    swf_reader *reader = o->reader;
    if (!end_path(o) || reader->paths.count == 0) return !reader->failed;
    const swf_edge *edges = swf_keep(reader, reader->edges.items, 0, reader->edges.count, sizeof *edges);
    swf_path *paths = swf_keep(reader, reader->paths.items, 0, reader->paths.count, sizeof *paths);
    if (!edges || !paths) return false;
    for (uint32_t i = 0; i < reader->paths.count; i++) {
        paths[i].edges = edges;
        edges += paths[i].edge_count;
    }
    o->layer.paths = paths;
    o->layer.path_count = reader->paths.count;
    reader->edges.count = reader->paths.count = 0;
    return SWF_PUSH(reader, &reader->layers, o->layer);
}

static void read_style_change(outline *o, uint32_t flags) {
    swf_stream *in = o->in;
    end_path(o);
    if (flags & CHANGE_MOVE) {
        uint32_t bits = swf_bits(in, 5);
        o->pen.x = swf_clamp_coordinate(swf_signed_bits(in, bits));
        o->pen.y = swf_clamp_coordinate(swf_signed_bits(in, bits));
    }
    /* In a record that brings new styles, the indices have the old sizes and refer to the new styles. */
    bool new_styles = (flags & CHANGE_NEW_STYLES) && o->version > 0;
    if (new_styles) o->path = (swf_path){0};
    if (flags & CHANGE_FILL0) o->path.fill0 = (uint16_t)swf_bits(in, o->fill_bits);
    if (flags & CHANGE_FILL1) o->path.fill1 = (uint16_t)swf_bits(in, o->fill_bits);
    if (flags & CHANGE_STROKE) o->path.stroke = (uint16_t)swf_bits(in, o->stroke_bits);
    if (new_styles && end_layer(o)) {
        swf_read_styles(o->reader, in, o->version, &o->layer, NULL);
        read_index_sizes(o);
    }
}

static swf_point read_step(swf_stream *in, swf_point from, uint32_t x_bits, uint32_t y_bits) {
    swf_point to;
    to.x = swf_clamp_coordinate((int64_t)from.x + swf_signed_bits(in, x_bits));
    to.y = swf_clamp_coordinate((int64_t)from.y + swf_signed_bits(in, y_bits));
    return to;
}

/* `header` is the five bits after the one that marks an edge. */
static void read_edge(outline *o, uint32_t header) {
    swf_stream *in = o->in;
    swf_edge edge = {.curved = !(header & 0x10)};
    uint32_t bits = (header & 0x0f) + 2;
    if (edge.curved) {
        edge.control = read_step(in, o->pen, bits, bits);
        edge.to = read_step(in, edge.control, bits, bits);
    } else {
        bool slanted = swf_bits(in, 1);
        bool vertical = !slanted && swf_bits(in, 1);
        edge.to = read_step(in, o->pen, vertical ? 0 : bits, slanted || vertical ? bits : 0);
        edge.control = (swf_point){(o->pen.x + edge.to.x) / 2, (o->pen.y + edge.to.y) / 2};
    }
    if (in->failed || !SWF_PUSH(o->reader, &o->reader->edges, edge)) return;
    if (o->path.edge_count++ == 0) o->path.from = o->pen;
    o->pen = edge.to;
}

void swf_read_outline(swf_reader *reader, swf_stream *in, int version, swf_layer styles, swf_shape *shape) {
    outline o = {.reader = reader, .in = in, .version = version, .layer = styles};
    reader->edges.count = reader->paths.count = reader->layers.count = 0;
    read_index_sizes(&o);
    for (uint32_t header; !reader->failed && !in->failed && (header = swf_bits(in, 6)) != 0;) {
        if (header & 0x20) {
            read_edge(&o, header);
            /* Charged so that a flood of them cannot take unbounded time. */
        } else if (swf_charge(reader, sizeof(swf_path))) {
            read_style_change(&o, header);
        }
    }
    swf_align_byte(in);
    if (!end_layer(&o)) return;
    shape->layers = swf_keep(reader, reader->layers.items, 0, reader->layers.count, sizeof(swf_layer));
    shape->layer_count = shape->layers ? reader->layers.count : 0;
}

void swf_read_shape(swf_reader *reader, swf_stream *in, int version, swf_shape *shape) {
    shape->bounds = swf_read_rect(in);
    if (version == 4) {
        swf_read_rect(in); /* The bounds without the strokes. */
        shape->nonzero = swf_u8(in) & SHAPE_NONZERO;
    }
    swf_layer styles = {0};
    swf_read_styles(reader, in, version, &styles, NULL);
    swf_read_outline(reader, in, version, styles, shape);
}
