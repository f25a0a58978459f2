/* The emitter, which turns nodes into a draw list's quads and marks. */
#ifndef REEL_MOVIE_POSE_EMIT_H
#define REEL_MOVIE_POSE_EMIT_H

#include "draw/draw_list.h"
#include "movie/pose/node.h"

typedef struct reel_emitter {
    const reel_movie *movie;
    const reel_symbol_index *symbols;
    reel_draw_list *list;
    reel_point filter_scale;
    uint32_t depth;       /* Open groups and masks. */
    uint32_t layer_depth; /* The depth inside the outermost open Layer group, or 0. */
    uint32_t skip_depth;  /* The depth inside a group that is being left out, or 0. */
    bool culls;           /* Whether anything from here on may be out of view. */
} reel_emitter;

/* Smaller than a reel_quad, since most share their colours. */
typedef struct reel_baked_quad {
    reel_point corners[4];
    const reel_cell *cell;
    size_t color; /* An offset in bytes among the colours. */
} reel_baked_quad;

/* Returns the matrix from the movie to the target. `transform` may be NULL. */
REEL_INLINE reel_matrix reel_emit_begin(reel_emitter *emitter, const reel_movie *movie, const reel_matrix *transform,
                                        reel_draw_list *list) {
    reel_matrix to_target = list->camera;
    if (transform) reel_affine_store(&to_target, reel_matrix_carry(&list->camera, reel_affine_from(transform)));
    *emitter = (reel_emitter){movie, movie->index->symbols, list, .culls = !reel_rect_is_empty(list->visible)};
    if (movie->data.filters.count > 0) emitter->filter_scale = reel_filters_scale(&to_target);
    return to_target;
}

/* For a node whose `world` leads to the target. */
void reel_emit_node(reel_emitter *emitter, const reel_node *node);
/* The same for a GROUP, and for a MASK, MASKED or END, without the need for a node. */
void reel_emit_group(reel_emitter *emitter, reel_blend blend, const reel_color_transform *color,
                     const reel_group_filters *filters);
void reel_emit_mark(reel_emitter *emitter, reel_node_type type);
/* For a whole row in the movie's space. */
void reel_emit_row(const reel_movie *movie, const reel_row *row, const reel_matrix *transform, reel_draw_list *list);

REEL_INLINE void reel_quad_fill(reel_quad *quad, reel_float4 two, reel_float4 other_two, const reel_cell *cell,
                                const reel_tint *tint) {
    reel_float4 uv = reel_float4_load(cell->uv);
    reel_prefetch_later_quad(quad);
    reel_float4_store(quad->corners, two);
    reel_float4_store(quad->corners + 2, other_two);
    reel_float4_store((char *)quad + offsetof(reel_quad, u0), uv);
    reel_tint_store(&quad->color, tint);
}

REEL_INLINE void reel_emit_cell(const reel_emitter *emitter, const reel_cell *cell, reel_affine matrix,
                                const reel_tint *tint, reel_blend blend, uint32_t flags) {
    reel_float4 first = reel_affine_apply_two(matrix, reel_float4_load(cell->corners));
    reel_float4 second = reel_affine_apply_two(matrix, reel_float4_load(cell->corners + 2));
    reel_draw_list *list = emitter->list;
    if (REEL_UNLIKELY(emitter->culls) &&
        reel_boxes_apart(reel_float4_box(first, second), reel_float4_load(list->scope.view)))
        return;
    reel_quad *quad = reel_draw_quads(list, cell->texture, blend, flags, 1);
    if (quad) reel_quad_fill(quad, first, second, cell, tint);
}

/* Most shapes are simply one quad. This emits such a one, which is no piece and no part of a mask, without the need for
 * a node. It returns false for any other. */
REEL_INLINE bool reel_emit_simple(const reel_emitter *emitter, uint32_t shape, reel_blend blend, reel_affine matrix,
                                  const reel_tint *tint) {
    const reel_symbol_index *symbol = &emitter->symbols[shape];
    if (REEL_UNLIKELY(!(REEL_FLOAT4_AT(tint->multiply, 3) > symbol->least_alpha) || emitter->skip_depth)) return false;
    reel_emit_cell(emitter, &symbol->cell, matrix, tint, blend, 0);
    return true;
}

/* For quads of one texture, in a clip that is not faded. `color` is NULL for the identity. */
void reel_emit_baked(const reel_emitter *emitter, const reel_baked_quad *quads, uint32_t count, reel_blend blend,
                     const reel_color_transform *colors, const reel_matrix *matrix, const reel_color_transform *color);

/* The same where nothing is tinted, culled or left out, and the matrix only scales and moves, as most do. */
REEL_INLINE void reel_emit_baked_upright(reel_draw_list *list, const reel_baked_quad *quads, uint32_t count,
                                         const reel_texture *texture, reel_blend blend,
                                         const reel_color_transform *colors, const reel_matrix *matrix) {
    reel_quad *quad = reel_draw_quads(list, texture, blend, 0, count);
    reel_affine m = reel_affine_from(matrix);
    reel_float4 scale = REEL_FLOAT4_PICK(m.axes, 0, 3, 0, 3), origin = REEL_FLOAT4_PICK(m.origin, 0, 1, 0, 1);
    if (!quad) return;
    for (const reel_baked_quad *end = quads + count; quads < end; quads++, quad++) {
        reel_tint tint = reel_tint_from((const reel_color_transform *)((const char *)colors + quads->color));
        reel_quad_fill(quad, reel_float4_add(reel_float4_mul(reel_float4_load(quads->corners), scale), origin),
                       reel_float4_add(reel_float4_mul(reel_float4_load(quads->corners + 2), scale), origin),
                       quads->cell, &tint);
    }
}

#endif
