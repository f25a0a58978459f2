/* A group's filters, as the pose shows them. */
#ifndef REEL_MOVIE_POSE_FILTERS_H
#define REEL_MOVIE_POSE_FILTERS_H

#include "movie/data.h"
#include "movie/pose/entries.h"

typedef struct reel_spread {
    float left, top, right, bottom;
} reel_spread;

/* How far the filters can draw past their input, in stage pixels. */
reel_spread reel_filters_spread(const reel_movie_data *data, reel_entry_filters filters);

/* What a stage pixel of a filter comes to along each axis. As in Flash, filters neither turn nor mirror. */
reel_point reel_filters_scale(const reel_matrix *transform);

/* Adds them to the group that was just begun, leaving out those that change nothing. */
void reel_filters_draw(const reel_movie_data *data, reel_entry_filters filters, reel_point scale, reel_draw_list *list);

#endif
