/* An estimate of what drawing something costs, made before any of it is spent. The unit is painting one texel. */
#ifndef REEL_CONVERT_EFFORT_H
#define REEL_CONVERT_EFFORT_H

#include <math.h>

/* At one texel to the pixel. */
typedef struct reel_effort {
    double fixed, linear,
        square; /* The parts that do not grow with the resolution, grow with it, and with its square. */
} reel_effort;

static inline double reel_effort_at(reel_effort effort, double density_x, double density_y) {
    return effort.fixed + effort.linear * fmax(density_x, density_y) + effort.square * density_x * density_y;
}

#endif
