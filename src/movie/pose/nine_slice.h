/* 9-slice scaling: the corners of a sprite keep their size however it is stretched. */
#ifndef REEL_MOVIE_POSE_NINE_SLICE_H
#define REEL_MOVIE_POSE_NINE_SLICE_H

#include "movie/pose/instance.h"

/* Where the four edges along each axis are in the sprite's space, and where they are to show in it. */
typedef struct reel_grid {
    float from[2][4], to[2][4];
} reel_grid;

typedef struct reel_grid_piece {
    reel_matrix matrix; /* Takes the place of the shape's own. */
    reel_rect crop;     /* In the shape's space. */
} reel_grid_piece;

/* For a clip whose timeline has a grid. Returns false if it scales as any other does: when it is rotated or skewed, as
 * in Flash, or not scaled at all. */
bool reel_grid_make(const reel_moment *moment, const reel_clip *clip, reel_grid *grid);

/* Cuts a shape of that clip, and returns how many pieces there are. */
uint32_t reel_grid_cut(const reel_grid *grid, const reel_symbol_index *shape, const reel_matrix *matrix,
                       reel_grid_piece pieces[9]);

#endif
