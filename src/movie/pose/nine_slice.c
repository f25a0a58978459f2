/* Cuts an image along a 9-slice grid, and places the pieces so that the corners keep their size. */
#include "movie/pose/nine_slice.h"

#include <math.h>

static reel_rect grid_shape_rect(const reel_symbol_index *shape, const reel_matrix *matrix) {
    const float *rect = shape->rect;
    return reel_rect_transform((reel_rect){rect[0] - rect[2], rect[1] - rect[3], 2 * rect[2], 2 * rect[3]}, *matrix);
}

static bool grid_axis(float start, float size, float inner_start, float inner_size, float scale, float from[4],
                      float to[4]) {
    float end = start + size;
    from[0] = to[0] = start;
    from[3] = to[3] = end;
    from[1] = fminf(fmaxf(inner_start, start), end);
    from[2] = fminf(fmaxf(inner_start + inner_size, start), end);
    /* Borders that no longer fit share what room there is. */
    float before = from[1] - start, after = end - from[2];
    float factor = 1 / fmaxf(scale, (before + after) / size);
    to[1] = start + before * factor;
    to[2] = fmaxf(end - after * factor, to[1]);
    return from[2] > from[1] && isfinite(factor);
}

bool reel_grid_make(const reel_moment *moment, const reel_clip *clip, reel_grid *grid) {
    const reel_matrix *own = clip->owner->matrix;
    float scale_x = fabsf(own->a), scale_y = fabsf(own->d);
    if (own->b != 0 || own->c != 0 || (scale_x == 1 && scale_y == 1)) return false;
    reel_rect content = {0};
    for (const uint32_t *at = clip->keys; at < clip->keys_end; at++) {
        const reel_key *key = &moment->data->keys.items[*at];
        if (!reel_clip_shows(clip, key)) continue;
        content = reel_rect_union(content, grid_shape_rect(&moment->index->symbols[key->symbol], &key->matrix));
    }
    reel_rect inner = moment->data->timelines.items[clip->timeline].scale_grid;
    return !reel_rect_is_empty(content) &&
           grid_axis(content.x, content.width, inner.x, inner.width, scale_x, grid->from[0], grid->to[0]) &&
           grid_axis(content.y, content.height, inner.y, inner.height, scale_y, grid->from[1], grid->to[1]);
}

static float grid_move(const reel_grid *grid, int axis, float value) {
    const float *from = grid->from[axis], *to = grid->to[axis];
    if (value <= from[0] || value >= from[3]) return value;
    int band = (value > from[1]) + (value > from[2]);
    return to[band] + (value - from[band]) * (to[band + 1] - to[band]) / (from[band + 1] - from[band]);
}

/* Stretches `rect`, which is not empty, to where the grid takes its edges. */
static reel_matrix grid_stretch(const reel_grid *grid, reel_rect rect) {
    float left = grid_move(grid, 0, rect.x), top = grid_move(grid, 1, rect.y);
    float scale_x = (grid_move(grid, 0, rect.x + rect.width) - left) / rect.width;
    float scale_y = (grid_move(grid, 1, rect.y + rect.height) - top) / rect.height;
    return (reel_matrix){scale_x, 0, 0, scale_y, left - rect.x * scale_x, top - rect.y * scale_y};
}

uint32_t reel_grid_cut(const reel_grid *grid, const reel_symbol_index *shape, const reel_matrix *matrix,
                       reel_grid_piece pieces[9]) {
    reel_rect whole = grid_shape_rect(shape, matrix);
    reel_matrix inverse;
    if (reel_rect_is_empty(whole) || !reel_matrix_invert(*matrix, &inverse)) return 0;
    /* The grid's lines would cut a rotated shape into pieces that are not quads. */
    if ((matrix->b != 0 || matrix->c != 0) && (matrix->a != 0 || matrix->d != 0)) {
        pieces[0] = (reel_grid_piece){.matrix = reel_matrix_multiply(grid_stretch(grid, whole), *matrix)};
        return 1;
    }
    uint32_t count = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            float left = fmaxf(grid->from[0][column], whole.x), top = fmaxf(grid->from[1][row], whole.y);
            float right = fminf(grid->from[0][column + 1], whole.x + whole.width);
            float bottom = fminf(grid->from[1][row + 1], whole.y + whole.height);
            reel_rect cell = {left, top, right - left, bottom - top}, crop = reel_rect_transform(cell, inverse);
            if (reel_rect_is_empty(crop)) continue;
            reel_matrix stretch = grid_stretch(grid, cell);
            if (!(stretch.a > 0 && stretch.d > 0)) continue;
            pieces[count++] = (reel_grid_piece){reel_matrix_multiply(stretch, *matrix), crop};
        }
    }
    return count;
}
