/* Reads morph shapes, pairs the edges of their two ends, and interpolates between them. */
#include <math.h>
#include <stdlib.h>

#include "swf/reader.h"

/* Walks the edges of a shape's only layer. */
typedef struct edge_cursor {
    const swf_layer *layer;
    uint32_t path, edge;
    swf_point pen;
} edge_cursor;

/* Returns the next edge, and sets `from` to its start. Past the last one it returns edges of no length. */
static swf_edge next_edge(edge_cursor *cursor, swf_point *from) {
    *from = cursor->pen;
    if (!cursor->layer || cursor->path == cursor->layer->path_count) return (swf_edge){cursor->pen, cursor->pen, false};
    const swf_path *path = &cursor->layer->paths[cursor->path];
    if (cursor->edge == 0) *from = path->from;
    swf_edge edge = path->edges[cursor->edge++];
    cursor->pen = edge.to;
    if (cursor->edge == path->edge_count) {
        cursor->path++;
        cursor->edge = 0;
    }
    return edge;
}

/* The nth edge of one end becomes the nth of the other. Either may lift the pen where the other does not, so a path
 * of the result ends wherever one of theirs does. */
static void pair_edges(swf_reader *reader, swf_layer *start, const swf_layer *drawn_end, swf_layer *end) {
    size_t edge_count = 0;
    for (uint32_t i = 0; i < start->path_count; i++) edge_count += start->paths[i].edge_count;
    size_t most_paths = (size_t)start->path_count + (drawn_end ? drawn_end->path_count : 0);
    swf_edge *end_edges = swf_allocate(reader, edge_count, sizeof *end_edges);
    swf_path *start_paths = swf_allocate(reader, 2 * most_paths, sizeof *start_paths);
    if (!end_edges || !start_paths) return;
    swf_path *end_paths = start_paths + most_paths;

    edge_cursor cursor = {.layer = drawn_end};
    uint32_t count = 0;
    for (const swf_path *path = start->paths; path < start->paths + start->path_count; path++) {
        swf_edge *start_edges = (swf_edge *)path->edges;
        for (uint32_t i = 0; i < path->edge_count; i++, end_edges++) {
            swf_point pen = cursor.pen, from;
            *end_edges = next_edge(&cursor, &from);
            start_edges[i].curved = end_edges->curved = start_edges[i].curved || end_edges->curved;
            if (i == 0 || from.x != pen.x || from.y != pen.y) {
                swf_path piece = *path;
                piece.edge_count = 0;
                piece.edges = &start_edges[i];
                if (i > 0) piece.from = start_edges[i - 1].to;
                start_paths[count] = piece;
                piece.edges = end_edges;
                piece.from = from;
                end_paths[count++] = piece;
            }
            end_paths[count - 1].edge_count = ++start_paths[count - 1].edge_count;
        }
    }
    start->paths = start_paths;
    end->paths = end_paths;
    start->path_count = end->path_count = count;
}

void swf_read_morph(swf_reader *reader, swf_stream *in, int version, swf_morph *morph) {
    morph->start.bounds = swf_read_rect(in);
    morph->end.bounds = swf_read_rect(in);
    if (version == 2) {
        swf_read_rect(in); /* The bounds without the strokes, and flags about the strokes. */
        swf_read_rect(in);
        swf_u8(in);
    }
    swf_u32(in); /* The offset of the end's edges. Tools get it wrong, and those edges always follow the start's. */
    swf_layer start = {0}, end = {0};
    swf_read_styles(reader, in, version == 2 ? 4 : 3, &start, &end);
    swf_shape drawn_start = {0}, drawn_end = {0};
    swf_read_outline(reader, in, 0, start, &drawn_start);
    if (drawn_start.layer_count == 0) return;
    swf_read_outline(reader, in, 0, end, &drawn_end);

    start = drawn_start.layers[0];
    pair_edges(reader, &start, drawn_end.layers, &end);
    morph->start.layers = swf_keep(reader, &start, 0, 1, sizeof start);
    morph->end.layers = swf_keep(reader, &end, 0, 1, sizeof end);
    morph->start.layer_count = morph->end.layer_count = 1;
}

static float mix_float(float a, float b, double t) {
    return (float)(a + (b - (double)a) * t);
}

static int32_t mix_int(int32_t a, int32_t b, double t) {
    return (int32_t)lround(a + (b - (double)a) * t);
}

static swf_point mix_point(swf_point a, swf_point b, double t) {
    return (swf_point){mix_int(a.x, b.x, t), mix_int(a.y, b.y, t)};
}

static swf_color mix_color(swf_color a, swf_color b, double t) {
    return (swf_color){(uint8_t)mix_int(a.r, b.r, t), (uint8_t)mix_int(a.g, b.g, t), (uint8_t)mix_int(a.b, b.b, t),
                       (uint8_t)mix_int(a.a, b.a, t)};
}

static swf_matrix mix_matrix(swf_matrix a, swf_matrix b, double t) {
    return (swf_matrix){mix_float(a.a, b.a, t), mix_float(a.b, b.b, t), mix_float(a.c, b.c, t),
                        mix_float(a.d, b.d, t), mix_int(a.tx, b.tx, t), mix_int(a.ty, b.ty, t)};
}

static bool mix_fill(const swf_fill *a, const swf_fill *b, double t, reel_arena *arena, swf_fill *fill) {
    swf_stop *stops = reel_arena_allocate(arena, a->stop_count, sizeof *stops);
    if (!stops) return false;
    for (uint32_t i = 0; i < a->stop_count; i++) {
        stops[i].ratio = (uint8_t)mix_int(a->stops[i].ratio, b->stops[i].ratio, t);
        stops[i].color = mix_color(a->stops[i].color, b->stops[i].color, t);
    }
    *fill = *a;
    fill->stops = stops;
    fill->color = mix_color(a->color, b->color, t);
    fill->matrix = mix_matrix(a->matrix, b->matrix, t);
    fill->focus = mix_float(a->focus, b->focus, t);
    return true;
}

static bool mix_path(const swf_path *a, const swf_path *b, double t, reel_arena *arena, swf_path *path) {
    swf_edge *edges = reel_arena_allocate(arena, a->edge_count, sizeof *edges);
    if (!edges) return false;
    for (uint32_t i = 0; i < a->edge_count; i++) {
        edges[i].control = mix_point(a->edges[i].control, b->edges[i].control, t);
        edges[i].to = mix_point(a->edges[i].to, b->edges[i].to, t);
        edges[i].curved = a->edges[i].curved;
    }
    *path = *a;
    path->edges = edges;
    path->from = mix_point(a->from, b->from, t);
    return true;
}

static bool mix_layer(const swf_layer *a, const swf_layer *b, double t, reel_arena *arena, swf_layer *layer) {
    swf_fill *fills = reel_arena_allocate(arena, a->fill_count, sizeof *fills);
    swf_stroke *strokes = reel_arena_allocate(arena, a->stroke_count, sizeof *strokes);
    swf_path *paths = reel_arena_allocate(arena, a->path_count, sizeof *paths);
    if (!fills || !strokes || !paths) return false;
    for (uint32_t i = 0; i < a->fill_count; i++) {
        if (!mix_fill(&a->fills[i], &b->fills[i], t, arena, &fills[i])) return false;
    }
    for (uint32_t i = 0; i < a->stroke_count; i++) {
        strokes[i] = a->strokes[i];
        strokes[i].width = (uint16_t)mix_int(a->strokes[i].width, b->strokes[i].width, t);
        if (!mix_fill(&a->strokes[i].fill, &b->strokes[i].fill, t, arena, &strokes[i].fill)) return false;
    }
    for (uint32_t i = 0; i < a->path_count; i++) {
        if (!mix_path(&a->paths[i], &b->paths[i], t, arena, &paths[i])) return false;
    }
    *layer = (swf_layer){fills, strokes, paths, a->fill_count, a->stroke_count, a->path_count};
    return true;
}

bool swf_morph_at(const swf_morph *morph, uint16_t ratio, reel_arena *arena, swf_shape *shape) {
    double t = ratio / 65535.0;
    swf_layer *layers = reel_arena_allocate(arena, morph->start.layer_count, sizeof *layers);
    if (!layers) return false;
    for (uint32_t i = 0; i < morph->start.layer_count; i++) {
        if (!mix_layer(&morph->start.layers[i], &morph->end.layers[i], t, arena, &layers[i])) return false;
    }
    swf_rect a = morph->start.bounds, b = morph->end.bounds;
    *shape = morph->start;
    shape->layers = layers;
    shape->bounds = (swf_rect){mix_int(a.x_min, b.x_min, t), mix_int(a.x_max, b.x_max, t), mix_int(a.y_min, b.y_min, t),
                               mix_int(a.y_max, b.y_max, t)};
    return true;
}

static void measure_point(swf_morph_change *change, swf_point a, swf_point b) {
    change->twips = fmax(change->twips, hypot((double)a.x - b.x, (double)a.y - b.y));
}

static void measure_color(swf_morph_change *change, swf_color a, swf_color b) {
    change->color =
        fmax(fmax(change->color, fmax(abs(a.r - b.r), abs(a.g - b.g))), fmax(abs(a.b - b.b), abs(a.a - b.a)));
}

static void measure_fill(swf_morph_change *change, const swf_fill *a, const swf_fill *b) {
    measure_color(change, a->color, b->color);
    if (a->type == SWF_FILL_SOLID) return;
    const swf_matrix *m = &a->matrix, *n = &b->matrix;
    const double reach = 16384; /* Half of a gradient's square, and more than any bitmap's side. */
    double across = fmaxf(hypotf(m->a, m->b), hypotf(n->a, n->b)) * reach;
    double moved = hypot((double)m->tx - n->tx, (double)m->ty - n->ty) + fabsf(a->focus - b->focus) * across +
                   (hypotf(m->a - n->a, m->b - n->b) + hypotf(m->c - n->c, m->d - n->d)) * reach;
    change->twips = fmax(change->twips, moved);
    for (uint32_t i = 0; i < a->stop_count; i++) {
        measure_color(change, a->stops[i].color, b->stops[i].color);
        change->twips = fmax(change->twips, moved + abs(a->stops[i].ratio - b->stops[i].ratio) * across / 128);
    }
}

swf_morph_change swf_morph_measure(const swf_morph *morph) {
    swf_morph_change change = {0};
    for (uint32_t layer = 0; layer < morph->start.layer_count; layer++) {
        const swf_layer *a = &morph->start.layers[layer], *b = &morph->end.layers[layer];
        for (uint32_t i = 0; i < a->fill_count; i++) measure_fill(&change, &a->fills[i], &b->fills[i]);
        for (uint32_t i = 0; i < a->stroke_count; i++) {
            measure_fill(&change, &a->strokes[i].fill, &b->strokes[i].fill);
            change.twips = fmax(change.twips, abs(a->strokes[i].width - b->strokes[i].width));
        }
        for (uint32_t i = 0; i < a->path_count; i++) {
            measure_point(&change, a->paths[i].from, b->paths[i].from);
            change.edges += a->paths[i].edge_count;
            for (uint32_t edge = 0; edge < a->paths[i].edge_count; edge++) {
                measure_point(&change, a->paths[i].edges[edge].control, b->paths[i].edges[edge].control);
                measure_point(&change, a->paths[i].edges[edge].to, b->paths[i].edges[edge].to);
            }
        }
    }
    return change;
}
