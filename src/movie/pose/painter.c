#include "movie/pose/painter.h"

#include <math.h>

#include "movie/pose/filters.h"

reel_matrix reel_painter_begin(reel_painter *painter, const reel_movie *movie, const reel_matrix *transform,
                               reel_draw_list *list) {
    reel_matrix to_target = transform ? reel_matrix_multiply(list->camera, *transform) : list->camera;
    *painter = (reel_painter){movie, list, reel_filters_scale(&to_target), !reel_rect_is_empty(list->visible)};
    return to_target;
}

static float painter_share(float value, float start, float end) {
    return fminf(fmaxf((value - start) / (end - start), 0), 1);
}

/* Returns false if none of the image is inside `crop`. */
static bool painter_crop_cell(reel_cell *cell, const reel_rect *crop) {
    /* u runs from the first corner to the second, which is along y in a rotated image. */
    reel_point start = cell->corners[0], end = cell->corners[2];
    bool rotated = cell->corners[0].y != cell->corners[1].y;
    float x[2] = {painter_share(crop->x, start.x, end.x), painter_share(crop->x + crop->width, start.x, end.x)};
    float y[2] = {painter_share(crop->y, start.y, end.y), painter_share(crop->y + crop->height, start.y, end.y)};
    float u[2] = {rotated ? y[1] : x[0], rotated ? y[0] : x[1]}, v[2] = {rotated ? x[0] : y[0], rotated ? x[1] : y[1]};
    if (!(u[0] < u[1] && v[0] < v[1])) return false;
    for (int i = 0; i < 4; i++) {
        float across = u[i == 1 || i == 2], down = v[i >= 2];
        cell->corners[i] = (reel_point){start.x + (end.x - start.x) * (rotated ? down : across),
                                        start.y + (end.y - start.y) * (rotated ? across : down)};
    }
    float u0 = cell->uv[0], v0 = cell->uv[1], width = cell->uv[2] - u0, height = cell->uv[3] - v0;
    reel_wide_store(cell->uv, REEL_WIDE(u0 + width * u[0], v0 + height * v[0], u0 + width * u[1], v0 + height * v[1]));
    return true;
}

void reel_paint_leaf_variants(const reel_painter *painter, const reel_leaf *leaf, const reel_affine *matrix,
                              const reel_tint *tint, reel_blend blend) {
    reel_affine placed = reel_affine_multiply(matrix, &leaf->matrix);
    reel_paint_variants(painter, leaf->variants, &placed, tint, blend);
}

void reel_paint_shape(const reel_painter *painter, uint32_t symbol, uint32_t ratio, const reel_affine *matrix,
                      const reel_tint *tint, const reel_rect *crop) {
    const reel_movie *movie = painter->movie;
    bool as_mask = painter->list->in_mask_shape;
    if (!as_mask && reel_tint_is_clear(tint)) return;
    reel_range fitting = reel_variants_that_fit(&movie->data, symbol, ratio, as_mask);
    if (!crop || reel_rect_is_empty(*crop)) {
        reel_paint_variants(painter, fitting, matrix, tint, REEL_BLEND_NORMAL);
        return;
    }
    /* The pieces of one shape must come from one variant, however differently they are stretched. */
    reel_range images = reel_variants_images(&movie->data, (reel_range){fitting.first, fitting.count > 0}, matrix);
    for (uint32_t i = 0; i < images.count; i++) {
        reel_cell cell = movie->index->cells[images.first + i];
        if (!painter_crop_cell(&cell, crop)) continue;
        reel_paint_cell(painter, &cell, matrix, tint, REEL_BLEND_NORMAL, REEL_BATCH_TILED);
    }
}

void reel_paint_group(const reel_painter *painter, reel_blend blend, const reel_color_transform *color,
                      reel_entry_filters filters) {
    reel_draw_begin_group(painter->list, blend, color);
    reel_filters_draw(&painter->movie->data, filters, painter->filter_scale, painter->list);
}
