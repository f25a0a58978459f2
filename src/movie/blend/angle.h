/* Angles for blending. These are polynomials, good to 2e-5 radians: faster than libm, and the same on every machine. */
#ifndef REEL_MOVIE_BLEND_ANGLE_H
#define REEL_MOVIE_BLEND_ANGLE_H

#include <math.h>

#include "reel/geometry.h"

#define REEL_HALF_CIRCLE 3.14159265f

/* The angle of a direction that is not (0, 0), from -pi to pi. */
static inline float reel_angle_of(reel_point direction) {
    float x = fabsf(direction.x), y = fabsf(direction.y);
    float slope = (x < y ? x : y) / (x < y ? y : x), square = slope * slope;
    /* Abramowitz and Stegun, 4.4.47. */
    float angle =
        slope *
        (0.9998660f + square * (-0.3302995f + square * (0.1801410f + square * (-0.0851330f + square * 0.0208351f))));
    if (x < y) angle = REEL_HALF_CIRCLE / 2 - angle;
    if (direction.x < 0) angle = REEL_HALF_CIRCLE - angle;
    return copysignf(angle, direction.y);
}

/* The angle that points the same way as `angle` and is nearest to `near`. Both are of a modest size. */
static inline float reel_angle_nearest(float angle, float near) {
    if (fabsf(near - angle) <= REEL_HALF_CIRCLE) return angle;
    return angle + 2 * REEL_HALF_CIRCLE * floorf((near - angle) / (2 * REEL_HALF_CIRCLE) + 0.5f);
}

/* (cosine, sine), from the series for half the angle. */
static inline reel_point reel_angle_direction(float angle) {
    float half = reel_angle_nearest(angle, 0) / 2, square = half * half;
    float sine =
        half * (1 + square * (-1 / 6.0f + square * (1 / 120.0f + square * (-1 / 5040.0f + square * (1 / 362880.0f)))));
    float cosine =
        1 +
        square * (-1 / 2.0f +
                  square * (1 / 24.0f + square * (-1 / 720.0f + square * (1 / 40320.0f - square * (1 / 3628800.0f)))));
    return (reel_point){1 - 2 * sine * sine, 2 * sine * cosine};
}

#endif
