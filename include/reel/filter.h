/* Blend modes and filters, as a draw list carries them. */
#ifndef REEL_FILTER_H
#define REEL_FILTER_H

#include "reel/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Flash's blend modes, in the SWF's order. */
typedef enum reel_blend {
    REEL_BLEND_NORMAL,
    REEL_BLEND_LAYER,
    REEL_BLEND_MULTIPLY,
    REEL_BLEND_SCREEN,
    REEL_BLEND_LIGHTEN,
    REEL_BLEND_DARKEN,
    REEL_BLEND_DIFFERENCE,
    REEL_BLEND_ADD,
    REEL_BLEND_SUBTRACT,
    REEL_BLEND_INVERT,
    REEL_BLEND_ALPHA,
    REEL_BLEND_ERASE,
    REEL_BLEND_OVERLAY,
    REEL_BLEND_HARD_LIGHT,
} reel_blend;

/* Flash's filters, in the SWF's order, then the stage's. Each names the layout of its `values`, if it has any. */
typedef enum reel_filter_type {
    REEL_FILTER_DROP_SHADOW,
    REEL_FILTER_BLUR,
    REEL_FILTER_GLOW,
    REEL_FILTER_BEVEL,
    REEL_FILTER_GRADIENT_GLOW,  /* Five for each stop: ratio, red, green, blue, alpha, all 0..255. */
    REEL_FILTER_CONVOLUTION,    /* Columns, rows, divisor, bias, then the matrix row by row. */
    REEL_FILTER_COLOR_MATRIX,   /* Four rows of five; the fifth is an offset in 0..255. */
    REEL_FILTER_GRADIENT_BEVEL, /* As the gradient glow. */
    REEL_FILTER_EFFECTS,        /* One reel_effects. */
} reel_filter_type;

typedef enum reel_filter_flag {
    REEL_FILTER_INNER = 1,
    REEL_FILTER_KNOCKOUT = 2,
    REEL_FILTER_HIDE_OBJECT = 4, /* The SWF's "composite source" bit, inverted. */
    REEL_FILTER_ON_TOP = 8,
    REEL_FILTER_CLAMP = 16,          /* Convolution: repeat the edge instead of reading `color` beyond it. */
    REEL_FILTER_PRESERVE_ALPHA = 32, /* Convolution. */
} reel_filter_flag;

/* In a draw list, lengths are pixels of the target. */
typedef struct reel_filter {
    uint8_t type;   /* A reel_filter_type. */
    uint8_t flags;  /* reel_filter_flag bits. */
    uint8_t passes; /* How many times the box blur runs: Flash's quality. */
    uint8_t reserved;
    uint8_t color[4], highlight[4]; /* Straight RGBA. A bevel's shadow is `color`. */
    float blur_x, blur_y;           /* The width of the box. */
    float offset_x, offset_y;       /* Flash's angle and distance. */
    float strength;
    uint32_t first_value, value_count; /* In the draw list's `values`. */
} reel_filter;

/* The stage's effects on one object. Fields have the meaning and the units of the keyframe properties. */
typedef struct reel_effects {
    reel_rect box;     /* The object's bounding box, in pixels of the target. */
    float pixel_scale; /* Pixels of the target to one of the stage. */
    float gamma, saturation, contrast, color_red, color_green, color_blue, brightness;
    float bevel, bevel_red, bevel_green, bevel_blue, bevel_thickness, bevel_rotation, bevel_softness;
    float bloom, bloom_brightness, bloom_threshold, bloom_blur;
    float old_film, dot_film, reflection_film, glitch_film, rgb_film, godray_film;
    float blur, shockwave, radius_alpha;
} reel_effects;

#ifdef __cplusplus
}
#endif
#endif
