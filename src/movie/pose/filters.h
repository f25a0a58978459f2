/* A group's filters, as the pose shows them. */
#ifndef REEL_MOVIE_POSE_FILTERS_H
#define REEL_MOVIE_POSE_FILTERS_H

#include "base/float4.h"
#include "movie/data.h"
#include "reel/draw.h"

/* Those of one style, moved by `fraction` towards another's if they are of the same kinds. */
typedef struct reel_group_filters {
    uint32_t style, toward;
    float fraction;
} reel_group_filters;

typedef struct reel_spread {
    float left, top, right, bottom;
} reel_spread;

/* How far the filters can draw past their input, in stage pixels. */
reel_spread reel_filters_spread(const reel_movie_data *data, reel_group_filters filters);

/* What a stage pixel of a filter comes to along each axis. As in Flash, filters neither rotate nor mirror. */
static inline reel_point reel_filters_scale(const reel_matrix *transform) {
    reel_float4 squares = reel_float4_mul(reel_float4_load(transform), reel_float4_load(transform));
    reel_point scale;
    reel_float4_store_two(&scale, reel_float4_sqrt(reel_float4_add(squares, REEL_FLOAT4_PICK(squares, 2, 3, 0, 1))));
    return scale;
}

/* Adds them to the group that was just begun, leaving out those that change nothing. */
void reel_filters_draw(const reel_movie_data *data, const reel_group_filters *filters, reel_point scale,
                       reel_draw_list *list);

#endif
