/* A quad, prepared for the span loops. render/sampling.h has the rules. */
#ifndef REEL_RENDER_CPU_QUAD_H
#define REEL_RENDER_CPU_QUAD_H

#include "draw/box.h"
#include "draw/empty_space.h"
#include "reel/draw.h"

enum { REEL_MAX_TAPS = 36, REEL_MAX_UPRIGHT_TAPS = 4 };

/* One of the texture's axes. Its unit is `step` texels, and 0 is the first texel that may be read. */
typedef struct reel_quad_axis {
    double at, per_x, per_y; /* The coordinate at the centre of the origin's pixel, and its gradient. */
    float size;              /* How many units may be read. */
    float start, end;        /* The quad's own edges. */
    float pixels_per_unit;
    float max_coverage; /* Under 1 for a quad that is thinner than a pixel. */
    float width;        /* Of the box filter. */
    float last_start;   /* The last place at which all the taps fit. */
    int32_t taps, step;
} reel_quad_axis;

/* In row y, the first pixel past this edge is the ceiling of `x + slope * (y - y0)`. */
typedef struct reel_quad_edge {
    double x, y0, slope;
} reel_quad_edge;

/* Lets a span jump over transparent texels without reading them, by the map of draw/empty_space.h. Coordinates are
 * texels of the whole texture, in 16.16 fixed point. */
typedef struct reel_quad_skipper {
    const uint8_t *map; /* NULL for a quad that is too narrow to gain by it. */
    int32_t columns, rows;
    int64_t u, v;             /* Where both of the quad's axes are 0. */
    int64_t du, dv;           /* From one pixel to the next. */
    int32_t margin;           /* How many texels a pixel reads on each side of its centre. */
    int32_t pixels_per_texel; /* In 256ths. */
} reel_quad_skipper;

typedef enum reel_quad_shape {
    REEL_QUAD_ROTATED,
    REEL_QUAD_UPRIGHT, /* Neither rotated nor skewed, so each row of texels lies along a row of pixels. */
    REEL_QUAD_COPY,    /* Upright, with exactly one texel to a pixel. */
} reel_quad_shape;

/* Everything is relative to the origin, so that a quad moved by whole pixels gives the same pixels. */
typedef struct reel_quad_walk {
    int32_t origin_x, origin_y;
    reel_box box; /* On the target, not relative. */
    reel_quad_edge left[2], right[2];
    reel_quad_axis u, v;
    const uint32_t *texels; /* At 0 on both axes. */
    size_t stride;
    reel_quad_shape shape;
    reel_quad_skipper skipper;
    ptrdiff_t prefetch_bytes; /* From the texels that a pixel reads to those that a later row will. */
} reel_quad_walk;

/* The corners must be finite. False if nothing of the quad shows in `clip`. */
bool reel_quad_prepare(reel_quad_walk *walk, const reel_quad *quad, const reel_texture *texture, bool tiled,
                       reel_box clip);

/* The pixels of row `y` that the quad covers: from `*x0` up to the result. */
static inline int32_t reel_quad_span(const reel_quad_walk *walk, int32_t y, int32_t *x0) {
    double row = y - walk->origin_y;
    double first = walk->box.x0 - walk->origin_x, last = walk->box.x1 - walk->origin_x, left = first, right = last;
    for (int i = 0; i < 2; i++) {
        double from = walk->left[i].x + walk->left[i].slope * (row - walk->left[i].y0);
        double to = walk->right[i].x + walk->right[i].slope * (row - walk->right[i].y0);
        left = from > left ? from : left;
        right = to < right ? to : right;
    }
    if (left >= right) return *x0 = 0;
    /* Truncating a distance from the last pixel rounds up. */
    *x0 = walk->box.x1 - (int32_t)(last - left);
    return walk->box.x1 - (int32_t)(last - right);
}

/* How many pixels on each side of the one at (u, v) are sure to be transparent. Negative if that pixel may show. */
static inline int32_t reel_quad_empty_run(const reel_quad_skipper *skipper, int64_t u, int64_t v) {
    int32_t column = reel_min((int32_t)((u > 0 ? u : 0) >> (16 + REEL_EMPTY_SPACE_SHIFT)), skipper->columns - 1);
    int32_t row = reel_min((int32_t)((v > 0 ? v : 0) >> (16 + REEL_EMPTY_SPACE_SHIFT)), skipper->rows - 1);
    int32_t texels = (skipper->map[row * skipper->columns + column] - 1) * REEL_EMPTY_SPACE_BLOCK - skipper->margin;
    return texels < 0 ? -1 : texels * skipper->pixels_per_texel >> 8;
}

#endif
