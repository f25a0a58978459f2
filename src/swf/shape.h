/* Shapes and morphs as a SWF holds them. Lengths are twips, twenty to the pixel. */
#ifndef REEL_SWF_SHAPE_H
#define REEL_SWF_SHAPE_H

#include "base/memory.h"

enum { SWF_TWIPS = 20 };

typedef struct swf_point {
    int32_t x, y;
} swf_point;

typedef struct swf_rect {
    int32_t x_min, x_max, y_min, y_max;
} swf_rect;

/* Maps (x, y) to (a x + c y + tx, b x + d y + ty). */
typedef struct swf_matrix {
    float a, b, c, d;
    int32_t tx, ty;
} swf_matrix;

/* Straight alpha. */
typedef struct swf_color {
    uint8_t r, g, b, a;
} swf_color;

typedef enum swf_fill_type {
    SWF_FILL_SOLID,
    SWF_FILL_LINEAR,
    SWF_FILL_RADIAL, /* Focal gradients too. */
    SWF_FILL_BITMAP,
} swf_fill_type;

typedef enum swf_spread { SWF_SPREAD_PAD, SWF_SPREAD_REFLECT, SWF_SPREAD_REPEAT } swf_spread;

typedef struct swf_stop {
    uint8_t ratio;
    swf_color color;
} swf_stop;

typedef struct swf_fill {
    swf_fill_type type;
    swf_color color;
    /* Maps to the shape's twips, from a bitmap's pixels or from a gradient's square, which spans -16384 to 16384. */
    swf_matrix matrix;
    const swf_stop *stops; /* As authored: there may be none, and they may be out of order. */
    uint32_t stop_count;
    swf_spread spread;
    float focus;     /* The focal point's offset along x, as a share of the radius. */
    uint16_t bitmap; /* An id, which need not be defined. Flash's own tools write 65535 for none. */
    bool linear_rgb; /* Interpolate the stops in linear light. */
    bool repeat, smooth;
} swf_fill;

typedef enum swf_cap { SWF_CAP_ROUND, SWF_CAP_NONE, SWF_CAP_SQUARE } swf_cap;
typedef enum swf_join { SWF_JOIN_ROUND, SWF_JOIN_BEVEL, SWF_JOIN_MITER } swf_join;

typedef struct swf_stroke {
    swf_fill fill;
    uint16_t width;
    swf_cap start_cap, end_cap;
    swf_join join;
    float miter_limit;
    bool no_scale_x, no_scale_y, pixel_hinting, no_close;
} swf_stroke;

/* A line or a quadratic curve from where the last edge ended. A line's `control` is its middle. */
typedef struct swf_edge {
    swf_point control, to;
    bool curved;
} swf_edge;

/* A run of one or more edges with the same styles. Each style counts from 1 in its layer and is in range; 0 is none. */
typedef struct swf_path {
    const swf_edge *edges;
    uint32_t edge_count;
    swf_point from;
    uint16_t fill0, fill1, stroke;
} swf_path;

/* A set of styles and the paths that use them. Its fills are drawn, then its strokes, then the next layer. */
typedef struct swf_layer {
    const swf_fill *fills;
    const swf_stroke *strokes;
    const swf_path *paths;
    uint32_t fill_count, stroke_count, path_count;
} swf_layer;

/* Coordinates lie within SWF_MAX_COORDINATE of 0, so the difference of two cannot overflow. */
typedef struct swf_shape {
    swf_rect bounds; /* As the file declares them, strokes included. They may be wrong. */
    const swf_layer *layers;
    uint32_t layer_count; /* 0 for an empty shape. */
    bool nonzero;         /* Fill by the non-zero winding rule, and not the even-odd one. */
} swf_shape;

enum { SWF_MAX_COORDINATE = (1 << 30) - 1 };

/* The start and the end have matching layers, styles, stops, paths and edges, one for one. */
typedef struct swf_morph {
    swf_shape start, end;
} swf_morph;

/* How much a morph changes from its start to its end. */
typedef struct swf_morph_change {
    double twips;   /* The furthest that any edge, or any point of a fill, moves. */
    double color;   /* The most that a channel changes anywhere, in steps of 1/255. */
    uint64_t edges; /* How many edges the morph has. */
} swf_morph_change;

swf_morph_change swf_morph_measure(const swf_morph *morph);

/* Interpolates the shape at `ratio` / 65535, allocating in `arena`. Returns false if memory ran out. Any thread may
 * call it. */
bool swf_morph_at(const swf_morph *morph, uint16_t ratio, reel_arena *arena, swf_shape *shape);

#endif
