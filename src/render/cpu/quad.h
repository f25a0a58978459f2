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
    float size;              /* Of what may be read. */
    float start, end;        /* The quad's own edges. */
    float sharpness;         /* Pixels to a unit. */
    float most_coverage;     /* Under 1 for a quad that is thinner than a pixel. */
    float width;             /* Of the box filter. */
    float last_start;        /* The last place at which all the taps fit. */
    int32_t taps, step;
} reel_quad_axis;

/* In row y, the first pixel past this edge is the ceiling of `x + slope * (y - y0)`. */
typedef struct reel_quad_edge {
    double x, y0, slope;
} reel_quad_edge;

/* How a span finds its way across the texture's empty space. Places are texels of the whole texture, over 65536. */
typedef struct reel_quad_scout {
    const uint8_t *map; /* NULL if it is not worth the trouble. */
    int32_t columns, rows;
    int64_t u, v;         /* Of 0 on the quad's axes. */
    int64_t du, dv;       /* From one pixel to the next. */
    int32_t margin, pace; /* The texels that a pixel reads on each side, and 256 times the pixels to a texel. */
} reel_quad_scout;

typedef enum reel_quad_shape {
    REEL_QUAD_TURNED,
    REEL_QUAD_UPRIGHT, /* Its texture's rows are the target's. */
    REEL_QUAD_COPY,    /* And each pixel is one texel. */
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
    reel_quad_scout scout;
    ptrdiff_t ahead; /* In bytes, from the texels that a pixel reads to those that are worth prefetching. */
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

/* How many pixels on each side of the one at (u, v) are sure to be transparent; negative if it may not be itself. */
static inline int32_t reel_quad_empty_run(const reel_quad_scout *scout, int64_t u, int64_t v) {
    int32_t column = reel_least((int32_t)((u > 0 ? u : 0) >> (16 + REEL_EMPTY_SPACE_SHIFT)), scout->columns - 1);
    int32_t row = reel_least((int32_t)((v > 0 ? v : 0) >> (16 + REEL_EMPTY_SPACE_SHIFT)), scout->rows - 1);
    int32_t texels = (scout->map[row * scout->columns + column] - 1) * REEL_EMPTY_SPACE_BLOCK - scout->margin;
    return texels < 0 ? -1 : texels * scout->pace >> 8;
}

#endif
