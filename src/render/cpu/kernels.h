/* The inner loops. They are written once, in kernels/, and compiled for each instruction set; every set gives the same
 * bytes. A count is in pixels, and nothing past it is touched unless the loop says so. */
#ifndef REEL_RENDER_CPU_KERNELS_H
#define REEL_RENDER_CPU_KERNELS_H

#include "draw/effects.h"
#include "render/cpu/paint.h"
#include "render/cpu/quad.h"
#include "render/cpu/surface.h"

enum {
    REEL_VECTOR_BYTES = 64, /* No set has wider vectors. */
    REEL_BLUR_STRIP = 32,   /* Columns that are blurred together. */
};

/* One axis of a blur, in the integers that the loops use. */
typedef struct reel_blur_pass {
    reel_box_blur box;
    bool needs_32_bits; /* Otherwise its sums fit in 16 bits, and the four integers below are used. */
    uint32_t inner_weight, edge_weight, bias, reciprocal;
    float float_scale, float_bias;
} reel_blur_pass;

/* Bytes of `lines`, aligned for vectors, that a blur needs for rows or columns of this length. */
static inline uint64_t reel_blur_lines_bytes(int32_t length) {
    return (uint64_t)(length + 2 * (REEL_MAX_FILTER_REACH + 1)) * (REEL_BLUR_STRIP * 4 + REEL_VECTOR_BYTES);
}

typedef enum reel_shade_place { REEL_SHADE_OUTER, REEL_SHADE_INNER, REEL_SHADE_ON_TOP } reel_shade_place;

/* How a glow, a shadow or a bevel turns blurred alpha into colour, and joins it with the object. */
typedef struct reel_shade {
    bool is_bevel, keeps_object, is_cut_by_object;
    reel_shade_place place;
    float strength;
    uint32_t color, highlight;
    const uint32_t *ramp; /* A gradient's 256 colours and 3 of padding, or NULL. */
} reel_shade;

typedef struct reel_convolution {
    int32_t columns, rows;
    float weights[REEL_MAX_CONVOLUTION_SIDE * REEL_MAX_CONVOLUTION_SIDE]; /* Already divided. */
    float bias;
    bool preserves_alpha;
} reel_convolution;

/* The parts of the stage's effects that work on every pixel, and what each reads besides the row's own pixels. */
typedef enum reel_effect_pass {
    REEL_PASS_BEVEL,  /* `first`: the alpha that lies towards the light, a byte a pixel, padded to a whole vector. */
    REEL_PASS_RAYS,   /* `first`: REEL_RAY_COUNT words, and three of padding. */
    REEL_PASS_BRIGHT, /* `first`: the picture. The row receives those of its pixels that are light enough to glow. */
    REEL_PASS_BLOOM,  /* `first`: the glow. */
    REEL_PASS_OLD_FILM,
    REEL_PASS_DOTS,
    REEL_PASS_SPLIT,     /* `first` and `second`: the pixels that red and green come from. */
    REEL_PASS_SHOCKWAVE, /* `first`: a reel_surface with a copy of the picture, padded by a row and three pixels. */
    REEL_PASS_DISC,
} reel_effect_pass;

typedef struct reel_effect_row {
    const reel_effects *effects;
    uint32_t *pixels;
    int32_t x, y, count;
    const void *first, *second;
} reel_effect_row;

typedef struct reel_kernels {
    const char *name;
    /* Reads up to a row and a vector of texels past the quad's rectangle, with no effect. */
    void (*quad)(const reel_surface *surface, const reel_quad_walk *walk, const reel_span_paint *paint);
    void (*blend)(uint32_t *backdrop, const uint32_t *source, int32_t count, const reel_span_paint *paint);
    /* Goes `share` 256ths of the way from one row to the other. The rows need no alignment; `out` may be either. */
    void (*mix)(void *out, const void *from, const void *to, int32_t count, uint32_t share);
    /* Takes `drawn` back to `backdrop` where the mask has no alpha. */
    void (*mask)(uint32_t *drawn, const uint32_t *backdrop, const uint32_t *mask, int32_t count);
    void (*premultiply)(void *out, const void *straight, int32_t count);
    void (*unpremultiply)(void *out, const void *premultiplied, int32_t count);
    /* Unpremultiplies into `straight` only the pixels that drawing changed, since the round trip loses precision. */
    void (*store_changes)(void *straight, const uint32_t *drawn, int32_t count);

    /* These blur `box` in place, as if all around it were transparent. */
    void (*blur_rows)(const reel_surface *surface, reel_box box, const reel_blur_pass *pass, void *lines);
    void (*blur_columns)(const reel_surface *surface, reel_box box, const reel_blur_pass *pass, void *lines);
    /* Blurs only alpha, into rows of bytes that are each padded to a whole vector. */
    void (*blur_alpha_rows)(uint8_t *plane, size_t plane_stride, const reel_surface *surface, reel_box box,
                            const reel_blur_pass *pass, void *lines);
    /* `behind` and `ahead` are blurred alpha against and along the offset, each padded to a whole vector. */
    void (*shade)(uint32_t *pixels, const uint8_t *behind, const uint8_t *ahead, int32_t count,
                  const reel_shade *shade);
    /* `curve` may be NULL. It first maps straight colour to 256ths of a level, and has three entries of padding. */
    void (*color_matrix)(uint32_t *pixels, int32_t count, const float matrix[20], const uint32_t *curve);
    /* `straight` is the top left of the first pixel's neighbourhood. */
    void (*convolve)(uint32_t *pixels, const uint32_t *straight, size_t stride, int32_t count,
                     const reel_convolution *convolution);
    void (*effect)(reel_effect_pass pass, const reel_effect_row *row);
} reel_kernels;

enum { REEL_MAX_KERNEL_SETS = 4 };

/* Lists the sets that this machine can run, from plain C to the fastest, and returns how many there are. */
uint32_t reel_kernels_list(const reel_kernels *sets[REEL_MAX_KERNEL_SETS]);

#endif
