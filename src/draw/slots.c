/* Putting one draw list into the middle of another, at a slot. Every array stays in drawing order. */
#include <string.h>

#include "draw/draw_list.h"

/* An index into each of a list's arrays, or a number of items for each. */
typedef struct slots_indices {
    uint32_t batch, mark, slot;
    reel_slot_place rest;
} slots_indices;

const reel_slot *reel_draw_list_slots(const reel_draw_list *list, uint32_t *count) {
    *count = list->failed ? 0 : list->slots.count;
    return list->slots.items;
}

static slots_indices slots_counts(const reel_draw_list *list) {
    return (slots_indices){list->batches.count,
                           list->marks.count,
                           list->slots.count,
                           {list->quads.count, list->mask_batches.count, list->filters.count, list->values.count}};
}

static slots_indices slots_sum(slots_indices a, slots_indices b) {
    return (slots_indices){a.batch + b.batch,
                           a.mark + b.mark,
                           a.slot + b.slot,
                           {a.rest.quad + b.rest.quad, a.rest.mask_batch + b.rest.mask_batch,
                            a.rest.filter + b.rest.filter, a.rest.value + b.rest.value}};
}

/* Adds `by` to the indices that the items from `first` up to `end` hold. */
static void slots_shift(reel_draw_list *list, slots_indices first, slots_indices end, slots_indices by) {
    for (uint32_t i = first.batch; i < end.batch; i++) list->batches.items[i].first_quad += by.rest.quad;
    for (uint32_t i = first.rest.mask_batch; i < end.rest.mask_batch; i++)
        list->mask_batches.items[i].first_quad += by.rest.quad;
    for (uint32_t i = first.rest.filter; i < end.rest.filter; i++) list->filters.items[i].first_value += by.rest.value;
    for (uint32_t i = first.mark; i < end.mark; i++) {
        reel_mark *mark = &list->marks.items[i];
        mark->batch += by.batch;
        if (mark->type == REEL_MARK_MASK) mark->first += by.rest.mask_batch;
        if (mark->type == REEL_MARK_GROUP) mark->first += by.rest.filter;
    }
    for (uint32_t i = first.slot; i < end.slot; i++) {
        reel_slot *slot = &list->slots.items[i];
        slots_indices moved = slots_sum((slots_indices){slot->batch, slot->mark, 0, list->slot_places.items[i]}, by);
        slot->batch = moved.batch;
        slot->mark = moved.mark;
        list->slot_places.items[i] = moved.rest;
    }
}

static void slots_splice(void *items, uint32_t *count, uint32_t at, const void *added, uint32_t added_count,
                         size_t item_size) {
    if (added_count == 0) return;
    char *gap = (char *)items + at * item_size;
    memmove(gap + added_count * item_size, gap, (*count - at) * item_size);
    memcpy(gap, added, added_count * item_size);
    *count += added_count;
}

static void slots_inherit_flat(reel_blend *blend, float *alpha, const reel_slot *slot) {
    if (*blend == REEL_BLEND_NORMAL) *blend = slot->flat_blend;
    *alpha *= slot->flat_alpha;
}

/* The slot's colour goes to the outermost groups, and to whatever is outside them, as a parent's does in Flash. */
static void slots_inherit(reel_draw_list *list, const reel_slot *slot, slots_indices first, slots_indices end) {
    uint32_t batch = first.batch, inner = first.slot, group_depth = 0; /* Marks that are open, from that group on. */
    for (uint32_t at = first.mark; at <= end.mark; at++) {
        reel_mark *mark = at < end.mark ? &list->marks.items[at] : NULL;
        float group_alpha = group_depth ? slot->color.multiply[3] : 1;
        for (; batch < (mark ? mark->batch : end.batch); batch++) {
            reel_batch *own = &list->batches.items[batch];
            slots_inherit_flat(&own->flat_blend, &own->flat_alpha, slot);
            own->flat_alpha *= group_alpha;
            reel_quad *quads = &list->quads.items[own->first_quad];
            for (uint32_t i = 0; !group_depth && i < own->quad_count; i++)
                quads[i].color = reel_color_multiply(slot->color, quads[i].color);
        }
        for (; inner < end.slot && list->slots.items[inner].mark == at; inner++) {
            reel_slot *own = &list->slots.items[inner];
            slots_inherit_flat(&own->flat_blend, &own->flat_alpha, slot);
            own->flat_alpha *= group_alpha;
            if (!group_depth) own->color = reel_color_multiply(slot->color, own->color);
        }
        if (!mark || mark->type == REEL_MARK_BRANCH) continue;
        if (group_depth) {
            group_depth = mark->type == REEL_MARK_END ? group_depth - 1 : group_depth + 1;
        } else if (mark->type == REEL_MARK_GROUP) {
            mark->color = reel_color_multiply(slot->color, mark->color);
            group_depth = 1;
        }
    }
}

bool reel_draw_list_insert(reel_draw_list *list, uint32_t slot, const reel_draw_list *other) {
    if (list == other || slot >= list->slots.count || !reel_draw_reserve_for(list, other)) return false;
    reel_slot parent = list->slots.items[slot];
    slots_indices at = {parent.batch, parent.mark, slot + 1, list->slot_places.items[slot]};
    slots_indices added = slots_counts(other), end = slots_sum(at, added);
    slots_shift(list, at, slots_counts(list), added);
#define SLOTS_SPLICE(array, index) \
    slots_splice(list->array.items, &list->array.count, index, other->array.items, other->array.count, \
                 sizeof *list->array.items)
    SLOTS_SPLICE(quads, at.rest.quad);
    SLOTS_SPLICE(batches, at.batch);
    SLOTS_SPLICE(mask_batches, at.rest.mask_batch);
    SLOTS_SPLICE(marks, at.mark);
    SLOTS_SPLICE(filters, at.rest.filter);
    SLOTS_SPLICE(values, at.rest.value);
    SLOTS_SPLICE(slots, at.slot);
    SLOTS_SPLICE(slot_places, at.slot);
    slots_shift(list, at, end, at);
    slots_inherit(list, &parent, at, end);
    list->open_texture = NULL;
    return true;
}
