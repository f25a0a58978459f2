/* Turns a pose's nodes into the quads and marks of a draw list. */
#include "movie/pose/emit.h"

#include <math.h>

#include "movie/pose/variants.h"

static float emit_share(float value, float start, float end) {
    return fminf(fmaxf((value - start) / (end - start), 0), 1);
}

/* Returns false if none of the image is inside `crop`. */
static bool emit_crop_cell(reel_cell *cell, const reel_rect *crop) {
    /* u runs from the first corner to the second, which is along y in a rotated image. */
    reel_point start = cell->corners[0], end = cell->corners[2];
    bool rotated = cell->corners[0].y != cell->corners[1].y;
    float x[2] = {emit_share(crop->x, start.x, end.x), emit_share(crop->x + crop->width, start.x, end.x)};
    float y[2] = {emit_share(crop->y, start.y, end.y), emit_share(crop->y + crop->height, start.y, end.y)};
    float u[2] = {rotated ? y[1] : x[0], rotated ? y[0] : x[1]}, v[2] = {rotated ? x[0] : y[0], rotated ? x[1] : y[1]};
    if (!(u[0] < u[1] && v[0] < v[1])) return false;
    for (int i = 0; i < 4; i++) {
        float across = u[i == 1 || i == 2], down = v[i >= 2];
        cell->corners[i] = (reel_point){start.x + (end.x - start.x) * (rotated ? down : across),
                                        start.y + (end.y - start.y) * (rotated ? across : down)};
    }
    float u0 = cell->uv[0], v0 = cell->uv[1], width = cell->uv[2] - u0, height = cell->uv[3] - v0;
    reel_float4_store(cell->uv,
                      REEL_FLOAT4(u0 + width * u[0], v0 + height * v[0], u0 + width * u[1], v0 + height * v[1]));
    return true;
}

/* The pieces of one shape must come from one variant, however differently they are stretched. */
static REEL_NOINLINE void emit_piece(const reel_emitter *emitter, const reel_node *node, const reel_variant *variant,
                                     reel_affine matrix) {
    reel_range images = reel_variant_tiles(variant);
    reel_tint tint = reel_tint_from(&node->color);
    for (uint32_t i = 0; i < images.count; i++) {
        reel_cell cell = emitter->movie->index->cells[images.first + i];
        if (emit_crop_cell(&cell, &node->crop))
            reel_emit_cell(emitter, &cell, matrix, &tint, REEL_BLEND_NORMAL, REEL_BATCH_TILED);
    }
}

/* With the opacity that this many layers have together. */
static reel_tint emit_stacked_tint(const reel_tint *tint, uint32_t layers) {
    float opacity = REEL_FLOAT4_AT(tint->multiply, 3), factor = 1;
    while (layers-- > 1) factor = 1 + factor * (1 - opacity);
    return (reel_tint){reel_float4_mul(tint->multiply, REEL_FLOAT4(1, 1, 1, opacity > 0 ? factor : 1)), tint->add};
}

static REEL_NOINLINE void emit_shape(const reel_emitter *emitter, const reel_node *node, reel_affine matrix) {
    const reel_movie *movie = emitter->movie;
    reel_tint tint = reel_tint_from(&node->color);
    bool as_mask = node->flags & REEL_NODE_IN_MASK;
    if (emitter->skip_depth || (!as_mask && reel_tint_is_clear(&tint))) return;
    reel_range fitting = emitter->symbols[node->shape].variants;
    if (as_mask || emitter->symbols[node->shape].is_morph)
        fitting = reel_variants_that_fit(&movie->data, node->shape, reel_node_ratio(movie, node), as_mask);
    if (fitting.count == 0) return;
    if (node->piece && !reel_rect_is_empty(node->crop)) {
        emit_piece(emitter, node, &movie->data.variants.items[fitting.first], matrix);
        return;
    }
    const reel_variant *variant = reel_variants_nearest(&movie->data, fitting, matrix);
    const reel_cell *cells = movie->index->cells + variant->images.first;
    uint32_t count = reel_variant_tiles(variant).count, flags = count > 1 ? REEL_BATCH_TILED : 0;
    reel_blend blend = (reel_blend)node->blend;
    bool has_underlay = variant->underlay_layers && reel_tint_is_faded(&tint) && !as_mask;
    /* An underlay overlaps the shape, and tiles would each need a copy of the backdrop, so they blend as one picture.
     */
    if (blend && (has_underlay || (count > 1 && blend != REEL_BLEND_ADD && !as_mask))) {
        reel_draw_begin_group(emitter->list, blend, NULL);
        blend = REEL_BLEND_NORMAL;
    }
    if (has_underlay) {
        reel_tint stacked = emit_stacked_tint(&tint, variant->underlay_layers);
        reel_emit_cell(emitter, &cells[count], matrix, &stacked, blend, 0);
    }
    for (uint32_t i = 0; i < count; i++) reel_emit_cell(emitter, &cells[i], matrix, &tint, blend, flags);
    if (blend != node->blend) reel_draw_end_or_undo(emitter->list);
}

void reel_emit_baked(const reel_emitter *emitter, const reel_baked_quad *quads, uint32_t count, reel_blend blend,
                     const reel_color_transform *colors, const reel_matrix *matrix, const reel_color_transform *color) {
    reel_draw_list *list = emitter->list;
    const bool culls = emitter->culls;
    reel_quad *quad =
        culls || emitter->skip_depth ? NULL : reel_draw_quads(list, quads->cell->texture, blend, 0, count);
    if (emitter->skip_depth || (!culls && !quad)) return;
    reel_affine outer = reel_affine_from(matrix);
    reel_tint above = reel_tint_from(color ? color : colors);
    for (const reel_baked_quad *end = quads + count; quads < end; quads++) {
        reel_tint tint =
            reel_tint_multiply(&above, (const reel_color_transform *)((const char *)colors + quads->color));
        reel_float4 two = reel_affine_apply_two(outer, reel_float4_load(quads->corners));
        reel_float4 other_two = reel_affine_apply_two(outer, reel_float4_load(quads->corners + 2));
        if (culls && (reel_boxes_apart(reel_float4_box(two, other_two), reel_float4_load(list->scope.view)) ||
                      !(quad = reel_draw_quads(list, quads->cell->texture, blend, 0, 1))))
            continue;
        reel_quad_fill(quad++, two, other_two, quads->cell, &tint);
    }
}

REEL_NOINLINE void reel_emit_group(reel_emitter *emitter, reel_blend blend, const reel_color_transform *color,
                                   const reel_group_filters *filters) {
    reel_tint tint = reel_tint_from(color);
    emitter->depth++;
    if (emitter->skip_depth) return;
    if (reel_tint_is_clear(&tint) || (reel_blend_cuts(blend) && !emitter->layer_depth)) {
        emitter->skip_depth = emitter->depth;
        return;
    }
    if (blend == REEL_BLEND_LAYER && !emitter->layer_depth) emitter->layer_depth = emitter->depth;
    reel_draw_begin_group(emitter->list, blend, color);
    reel_filters_draw(&emitter->movie->data, filters, emitter->filter_scale, emitter->list);
}

REEL_NOINLINE void reel_emit_mark(reel_emitter *emitter, reel_node_type type) {
    emitter->depth += (uint32_t)((type == REEL_NODE_MASK) - (type == REEL_NODE_END));
    if (emitter->skip_depth) {
        if (emitter->depth < emitter->skip_depth) emitter->skip_depth = 0;
    } else if (type == REEL_NODE_END) {
        if (emitter->depth < emitter->layer_depth) emitter->layer_depth = 0;
        reel_draw_end_or_undo(emitter->list);
    } else if (type == REEL_NODE_MASK) {
        reel_draw_begin_mask_shape(emitter->list);
    } else {
        reel_draw_begin_masked(emitter->list);
    }
}

/* `matrix` takes the place of the node's `world`. */
REEL_INLINE void emit_any(reel_emitter *emitter, const reel_node *node, reel_affine matrix) {
    if (node->type == REEL_NODE_SHAPE) {
        reel_tint tint = reel_tint_from(&node->color);
        if (REEL_UNLIKELY(node->piece || node->flags & REEL_NODE_IN_MASK ||
                          !reel_emit_simple(emitter, node->shape, (reel_blend)node->blend, matrix, &tint)))
            emit_shape(emitter, node, matrix);
    } else if (node->type == REEL_NODE_GROUP) {
        reel_emit_group(emitter, (reel_blend)node->blend, &node->color, &node->filters);
    } else if (node->type != REEL_NODE_CLIP) {
        reel_emit_mark(emitter, (reel_node_type)node->type);
    }
}

void reel_emit_node(reel_emitter *emitter, const reel_node *node) {
    emit_any(emitter, node, reel_affine_from(&node->world));
}

void reel_emit_row(const reel_movie *movie, const reel_row *row, const reel_matrix *transform, reel_draw_list *list) {
    reel_emitter emitter;
    const reel_matrix to_target = reel_emit_begin(&emitter, movie, transform, list);
    const reel_row own = *row;
    for (uint32_t i = 0; i < own.count; i++) {
        const reel_node *node = reel_row_at(&own, i);
        emit_any(&emitter, node, reel_matrix_carry(&to_target, reel_affine_from(&node->world)));
    }
}
