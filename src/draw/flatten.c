/* Turns a draw list into plain quads, for a host that has no offscreen targets. */
#include "draw/blend.h"
#include "draw/draw_list.h"

/* The walk goes through the marks once. It keeps its stack in the marks that it has passed: in an open one, `color` is
 * all that its children inherit, and `first` is the index of the open mark around it. */
typedef struct flatten_walk {
    reel_mark *marks;
    uint32_t next, open; /* `open` is REEL_NONE outside all marks. */
} flatten_walk;

static reel_color_transform flatten_inherited(const flatten_walk *walk) {
    return walk->open == REEL_NONE ? reel_color_identity() : walk->marks[walk->open].color;
}

static void flatten_pass_mark(flatten_walk *walk) {
    reel_mark *mark = &walk->marks[walk->next++];
    bool ends_branch = mark->type == REEL_MARK_BRANCH || mark->type == REEL_MARK_END;
    if (ends_branch && walk->marks[walk->open].type == REEL_MARK_BRANCH) walk->open = walk->marks[walk->open].first;
    if (mark->type == REEL_MARK_END) {
        walk->open = walk->marks[walk->open].first;
        return;
    }
    reel_color_transform own = mark->type == REEL_MARK_GROUP ? mark->color : reel_color_identity();
    if (mark->type == REEL_MARK_BRANCH) own.multiply[3] = mark->weight;
    own = reel_color_multiply(flatten_inherited(walk), own);
    /* What erases cannot be drawn as quads, and is better left out than shown. */
    if (mark->type == REEL_MARK_GROUP && reel_blend_cuts(mark->blend)) own.multiply[3] = own.add[3] = 0;
    mark->color = own;
    mark->first = walk->open;
    walk->open = walk->next - 1;
}

/* Moves a batch and its quads down to the end of those kept so far. */
static void flatten_keep_batch(reel_draw_list *list, reel_batch batch, reel_color_transform inherited, bool may_join) {
    if (inherited.multiply[3] == 0 && inherited.add[3] <= 0) return;
    reel_batch *last = may_join ? &list->batches.items[list->batches.count - 1] : NULL;
    if (last && last->texture == batch.texture && last->blend == batch.flat_blend && last->flags == batch.flags) {
        last->quad_count += batch.quad_count;
    } else {
        list->batches.items[list->batches.count++] = (reel_batch){
            batch.texture, list->quads.count, batch.quad_count, batch.flat_blend, batch.flags, batch.flat_blend, 1};
    }
    for (uint32_t i = 0; i < batch.quad_count; i++) {
        reel_quad quad = list->quads.items[batch.first_quad + i];
        quad.color = reel_color_multiply(inherited, quad.color);
        list->quads.items[list->quads.count++] = quad;
    }
}

void reel_draw_list_flatten(reel_draw_list *list) {
    if (list->failed || list->marks.count == 0) return;
    flatten_walk walk = {list->marks.items, 0, REEL_NONE};
    uint32_t batch_count = list->batches.count, slot = 0, batches_before_slot = 0;
    list->quads.count = list->batches.count = 0;
    for (uint32_t batch = 0; batch <= batch_count; batch++) {
        for (; slot < list->slots.count && list->slots.items[slot].batch == batch; slot++) {
            reel_slot *own = &list->slots.items[slot];
            while (walk.next < own->mark) flatten_pass_mark(&walk);
            own->color = reel_color_multiply(flatten_inherited(&walk), own->color);
            own->batch = batches_before_slot = list->batches.count;
            own->mark = 0;
            own->flat_alpha = 1;
            list->slot_places.items[slot] = (reel_slot_place){.quad = list->quads.count};
        }
        if (batch == batch_count) break;
        while (walk.next < list->marks.count && walk.marks[walk.next].batch <= batch) flatten_pass_mark(&walk);
        flatten_keep_batch(list, list->batches.items[batch], flatten_inherited(&walk),
                           list->batches.count > batches_before_slot);
    }
    list->marks.count = list->mask_batches.count = list->filters.count = list->values.count = 0;
    list->open_texture = NULL;
}
