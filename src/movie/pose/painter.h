/* Putting a movie's shapes and groups into a draw list. Matrices here lead to the target. */
#ifndef REEL_MOVIE_POSE_PAINTER_H
#define REEL_MOVIE_POSE_PAINTER_H

#include "draw/draw_list.h"
#include "movie/pose/entries.h"
#include "movie/pose/index.h"
#include "movie/pose/variants.h"

typedef struct reel_painter {
    const reel_movie *movie;
    reel_draw_list *list;
    reel_point filter_scale;
    bool culls; /* Whether anything from here on may be out of view. */
} reel_painter;

/* Returns the matrix from the movie to the target. `transform` may be NULL. */
reel_matrix reel_painter_begin(reel_painter *painter, const reel_movie *movie, const reel_matrix *transform,
                               reel_draw_list *list);

/* `crop` may be NULL. */
void reel_paint_shape(const reel_painter *painter, uint32_t symbol, uint32_t ratio, const reel_affine *matrix,
                      const reel_tint *tint, const reel_rect *crop);
void reel_paint_group(const reel_painter *painter, reel_blend blend, const reel_color_transform *color,
                      reel_entry_filters filters);

REEL_POSE_INLINE void reel_paint_cell(const reel_painter *painter, const reel_cell *cell, const reel_affine *matrix,
                                      const reel_tint *tint, reel_blend blend, uint32_t flags) {
    reel_wide first = reel_affine_apply(matrix, reel_wide_load(cell->corners));
    reel_wide second = reel_affine_apply(matrix, reel_wide_load(cell->corners + 2));
    reel_draw_list *list = painter->list;
    if (REEL_POSE_RARELY(painter->culls) &&
        reel_wide_boxes_apart(reel_wide_box(first, second), reel_wide_load(list->scope.view)))
        return;
    reel_quad *quad = reel_draw_quads(list, cell->texture, blend, flags, 1);
    if (!quad) return;
    reel_wide_store(quad->corners, first);
    reel_wide_store(quad->corners + 2, second);
    reel_wide_store((char *)quad + offsetof(reel_quad, u0), reel_wide_load(cell->uv));
    reel_tint_store(&quad->color, tint);
}

REEL_POSE_INLINE void reel_paint_variants(const reel_painter *painter, reel_range fitting, const reel_affine *matrix,
                                          const reel_tint *tint, reel_blend blend) {
    if (fitting.count == 0) return;
    const reel_variant *variant = reel_variants_nearest(&painter->movie->data, fitting, matrix);
    const reel_cell *cells = painter->movie->index->cells + variant->images.first;
    uint32_t count = reel_variant_tiles(variant).count, flags = count > 1 ? REEL_BATCH_TILED : 0;
    if (variant->underlay_layers && reel_tint_is_faded(tint) && !painter->list->in_mask_shape) {
        reel_tint stacked = reel_tint_stacked(tint, variant->underlay_layers);
        reel_paint_cell(painter, &cells[count], matrix, &stacked, blend, 0);
    }
    for (uint32_t i = 0; i < count; i++) reel_paint_cell(painter, &cells[i], matrix, tint, blend, flags);
}

/* For a leaf that cannot use its own cell. `matrix` is its symbol's, and `tint` already its own. */
void reel_paint_leaf_variants(const reel_painter *painter, const reel_leaf *leaf, const reel_affine *matrix,
                              const reel_tint *tint, reel_blend blend);

/* Not for the shape of a mask. `blend` applies to each leaf by itself. */
REEL_POSE_INLINE void reel_paint_leaves(const reel_painter *painter, const reel_symbol_index *symbol,
                                        const reel_affine *matrix, const reel_tint *tint, reel_blend blend) {
    const reel_leaf *leaf = painter->movie->index->leaves.items + symbol->first_leaf;
    for (uint32_t count = symbol->still_count; count > 0; count--, leaf++) {
        reel_tint own = reel_tint_multiply(tint, &leaf->color);
        if (REEL_POSE_RARELY(!(REEL_WIDE_AT(own.multiply, 3) > leaf->least_alpha))) {
            /* Copies, so that the originals can stay in registers. */
            reel_affine matrix_copy = *matrix;
            reel_tint own_copy = own;
            reel_paint_leaf_variants(painter, leaf, &matrix_copy, &own_copy, blend);
        } else {
            reel_paint_cell(painter, &leaf->cell, matrix, &own, blend, 0);
        }
    }
}

#endif
