#include "movie/pose/tape.h"

void reel_tapes_destroy(reel_tapes *tapes, const reel_allocator *allocator) {
    if (!tapes) return;
    void *blocks[] = {tapes->frames.items, tapes->steps.items,   tapes->quads.items,
                      tapes->colors.items, tapes->entries.items, tapes};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(allocator, blocks[i]);
}

static REEL_POSE_APART void tape_play_shape(const reel_painter *painter, const reel_entry *entry,
                                            const reel_affine *matrix) {
    reel_affine placed = reel_affine_multiply(matrix, &entry->matrix);
    reel_tint tint = reel_tint_from(&entry->color);
    const reel_pose_index *index = painter->movie->index;
    const reel_symbol_index *symbol = &index->symbols[entry->symbol];
    if (symbol->leaf_count == 1 && !painter->list->in_mask_shape && !(entry->crop.width > 0)) {
        reel_paint_variants(painter, index->leaves.items[symbol->first_leaf].variants, &placed, &tint,
                            REEL_BLEND_NORMAL);
    } else {
        reel_paint_shape(painter, entry->symbol, entry->ratio, &placed, &tint, &entry->crop);
    }
}

static inline void tape_play_quads(const reel_painter *painter, const reel_tape_step *step, reel_affine matrix) {
    reel_quad *quad = reel_draw_quads(painter->list, step->texture, (reel_blend)step->blend, 0, step->count);
    if (!quad) return;
    const reel_pose_index *index = painter->movie->index;
    const reel_cell *cells = index->cells;
    const reel_color_transform *colors = index->tapes->colors.items;
    const reel_tape_quad *from = &index->tapes->quads.items[step->first];
    for (const reel_tape_quad *last = from + step->count; from < last; from++, quad++) {
        reel_wide_store(quad->corners, reel_affine_apply(&matrix, reel_wide_load(from->corners)));
        reel_wide_store(quad->corners + 2, reel_affine_apply(&matrix, reel_wide_load(from->corners + 2)));
        reel_wide_store((char *)quad + offsetof(reel_quad, u0), reel_wide_load(cells[from->image].uv));
        quad->color = colors[from->color];
    }
}

const reel_tape_step *reel_tape_play(const reel_painter *painter, const reel_tape_step *step, const reel_tape_step *end,
                                     const reel_affine *matrix) {
    const reel_entry *entries = painter->movie->index->tapes->entries.items;
    for (; step < end; step++) {
        switch ((reel_tape_step_type)step->type) {
        case REEL_TAPE_QUADS: tape_play_quads(painter, step, *matrix); break;
        case REEL_TAPE_SHAPE: tape_play_shape(painter, &entries[step->first], matrix); break;
        case REEL_TAPE_GROUP:
            reel_paint_group(painter, (reel_blend)step->blend, &entries[step->first].color,
                             entries[step->first].filters);
            break;
        case REEL_TAPE_MASK: reel_draw_begin_mask_shape(painter->list); break;
        case REEL_TAPE_MASKED: reel_draw_begin_masked(painter->list); break;
        case REEL_TAPE_END: reel_draw_end_or_undo(painter->list); break;
        case REEL_TAPE_LIVE: return step;
        }
    }
    return end;
}
