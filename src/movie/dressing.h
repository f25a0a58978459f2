/* Draws a dressed pose: one whose overrides add slots or colour matrices. */
#ifndef REEL_MOVIE_DRESSING_H
#define REEL_MOVIE_DRESSING_H

#include "movie/pose/emit.h"

static inline bool reel_pose_is_dressed(const reel_pose *pose) {
    return pose->overrides && pose->overrides->dresses && pose->overrides->movie == pose->movie;
}

/* Takes the place of reel_emit_row() for a row of a dressed pose, or for a blend of such rows. */
void reel_emit_dressed_row(const reel_pose *pose, const reel_row *row, reel_draw_list *list);

/* Adds a colour matrix to the group that was just begun. */
static inline void reel_draw_color_matrix(reel_draw_list *list, const float *matrix) {
    reel_draw_filter(list, &(reel_filter){.type = REEL_FILTER_COLOR_MATRIX, .value_count = REEL_COLOR_MATRIX_SIZE},
                     matrix);
}

#endif
