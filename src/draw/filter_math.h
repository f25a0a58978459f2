/* The arithmetic of Flash's filters that the CPU renderer and the planner share: blur sizes, margins and gradients. A
 * filter comes from a file, so these accept any value in any field. */
#ifndef REEL_DRAW_FILTER_MATH_H
#define REEL_DRAW_FILTER_MATH_H

#include "draw/box.h"
#include "reel/filter.h"

enum {
    REEL_MAX_BLUR_PASSES = 15,
    REEL_MAX_FILTER_REACH = 1024, /* In pixels, of a blur and of an offset. Larger ones are reduced to it. */
    REEL_MAX_CONVOLUTION_SIDE = 15,
};

/* A box blur along one axis. Each pass gives
 * (the pixels up to `radius` away + `edge` * the two just beyond them) / (2 * radius + 1 + 2 * edge). */
typedef struct reel_box_blur {
    int32_t passes; /* 0 if the blur changes nothing. */
    int32_t radius;
    float edge;    /* From 0 to 1. */
    int32_t reach; /* Of all the passes together. */
} reel_box_blur;

reel_box_blur reel_box_blur_make(float width, uint32_t passes);

/* The offset of a shadow or a bevel, within the limit. */
reel_point reel_filter_offset(const reel_filter *filter);

/* False if the filter is to be left out: an unknown type, or too few values for its type. Here and below, `values` is
 * the array that `filter->first_value` indexes. */
bool reel_filter_is_usable(const reel_filter *filter, const float *values);

/* How far past its input the filter can draw. */
reel_margins reel_filter_growth(const reel_filter *filter, const float *values);
/* How far past the pixels that are wanted of it the filter reads. */
reel_margins reel_filter_reach(const reel_filter *filter, const float *values);
/* Where the filter can draw, given where its input has pixels. The stage's effects may fill their whole box. */
reel_box reel_filter_bounds(const reel_filter *filter, const float *values, reel_box input);

/* The gradient of a gradient glow or bevel, as 256 premultiplied RGBA colours. */
void reel_filter_ramp(const reel_filter *filter, const float *values, uint8_t ramp[256][4]);

#endif
