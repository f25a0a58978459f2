/* Estimates the work of drawing a graphic before it is drawn. The unit is the work of painting one texel. */
#ifndef REEL_CONVERT_DRAW_COST_H
#define REEL_CONVERT_DRAW_COST_H

#include <math.h>

/* The cost at one texel per pixel. */
typedef struct reel_draw_cost {
    /* The parts that do not grow with the resolution, that grow with it, and that grow with its square. */
    double fixed, linear, square;
} reel_draw_cost;

static inline double reel_draw_cost_at(reel_draw_cost cost, double density_x, double density_y) {
    return cost.fixed + cost.linear * fmax(density_x, density_y) + cost.square * density_x * density_y;
}

#endif
