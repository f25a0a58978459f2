/* Building a draw list. Coordinates here are the target's: callers apply `camera` themselves. When memory runs out the
 * list is `failed` until the next frame, and further calls do nothing. */
#ifndef REEL_DRAW_DRAW_LIST_H
#define REEL_DRAW_DRAW_LIST_H

#include "base/array.h"
#include "base/float4.h"
#include "base/scratch.h"
#include "reel/draw.h"

/* What the quads inside an open mark inherit, and what is needed to take the mark back. */
typedef struct reel_draw_scope {
    /* The part of the target from which a quad can still be seen, the open groups' filters included, as
     * (left, top, -right, -bottom). Only a list with a `visible` rectangle has one. */
    float view[4];
    reel_blend flat_blend; /* These two are for hosts that ignore marks. */
    float flat_alpha;
    uint32_t mark, first_quad, first_mask_batch, first_filter, first_value, first_slot; /* Where it began. */
} reel_draw_scope;

typedef struct reel_worker_list {
    reel_draw_list *list;
} reel_worker_list;

/* Where a slot lies in the arrays that reel_slot has no index into. */
typedef struct reel_slot_place {
    uint32_t quad, mask_batch, filter, value;
} reel_slot_place;

typedef REEL_ARRAY(reel_batch) reel_batches;

struct reel_draw_list {
    REEL_ARRAY(reel_quad) quads;
    /* The batch that the next quad can join, if `open_texture` is not NULL. */
    const reel_texture *open_texture;
    reel_batch *open_batch;
    uint32_t open_kind;
    bool in_mask_shape, failed;
    reel_draw_scope scope;
    reel_batches batches, mask_batches;
    REEL_ARRAY(reel_mark) marks;
    REEL_ARRAY(reel_filter) filters;
    REEL_ARRAY(float) values;
    REEL_ARRAY(reel_slot) slots;
    REEL_ARRAY(reel_slot_place) slot_places;   /* One for each slot. */
    REEL_ARRAY(reel_draw_scope) scopes;        /* The scope outside each open mark. */
    REEL_ARRAY(reel_worker_list) worker_lists; /* Lists that other threads fill, kept from frame to frame. */
    reel_scratch
        scratch; /* Lent to whatever is being drawn, so that a whole crowd shares it and it stays in the cache. */
    reel_matrix camera;
    reel_rect visible;
    reel_allocator allocator;
};

static inline uint32_t reel_draw_kind(reel_blend blend, uint32_t flags) {
    return (uint32_t)blend | flags << 8;
}

/* The part of reel_draw_quads() that grows the list or starts a batch, one of which is needed. */
bool reel_draw_prepare_quads(reel_draw_list *list, const reel_texture *texture, reel_blend blend, uint32_t flags,
                             uint32_t count);

/* A crowd's list is larger than the processor's cache, so whoever fills a quad fetches the memory of a later one. The
 * list always has room for that many more. */
enum { REEL_QUADS_AHEAD = 24 };

static inline void reel_prefetch_later_quad(const reel_quad *quad) {
    reel_prefetch_line(quad + REEL_QUADS_AHEAD);
}

/* Appends `count` quads of a texture for the caller to fill, or returns NULL. */
static inline reel_quad *reel_draw_quads(reel_draw_list *list, const reel_texture *texture, reel_blend blend,
                                         uint32_t flags, uint32_t count) {
    bool joins = texture == list->open_texture && reel_draw_kind(blend, flags) == list->open_kind;
    if (REEL_UNLIKELY(!joins || count + REEL_QUADS_AHEAD > list->quads.capacity - list->quads.count) &&
        !reel_draw_prepare_quads(list, texture, blend, flags, count)) {
        return NULL;
    }
    list->open_batch->quad_count += count;
    list->quads.count += count;
    return &list->quads.items[list->quads.count - count];
}

/* Quads added between these two calls are the mask; no mark may come between them. */
void reel_draw_begin_mask_shape(reel_draw_list *list);
void reel_draw_begin_masked(reel_draw_list *list);

void reel_draw_begin_group(reel_draw_list *list, reel_blend blend, const reel_color_transform *color);
/* Adds a filter to the group that was just begun. `filter->first_value` indexes `values`. */
void reel_draw_filter(reel_draw_list *list, const reel_filter *filter, const float *values);
void reel_draw_effects(reel_draw_list *list, const reel_effects *effects);

/* Makes room for filters that the caller adds by hand, as it may if they have no values and nothing is culled. */
bool reel_draw_reserve_filters(reel_draw_list *list, uint32_t count);

/* Notes a slot here. Unlike the other coordinates here, `matrix` leads to the world and not to the target. */
void reel_draw_slot(reel_draw_list *list, uint32_t id, reel_matrix matrix, const reel_color_transform *color);

void reel_draw_begin_mix(reel_draw_list *list);
void reel_draw_branch(reel_draw_list *list, float weight);

/* Closes the innermost mask, group or mix. */
void reel_draw_end(reel_draw_list *list);
/* The same, but takes its marks back if the picture is the same without an offscreen pass. */
void reel_draw_end_or_undo(reel_draw_list *list);

/* What is drawn between these two calls is faded as one picture, over the real backdrop. */
static inline void reel_draw_begin_fade(reel_draw_list *list, float alpha) {
    if (alpha >= 1) return;
    reel_draw_begin_mix(list);
    reel_draw_branch(list, alpha);
}

static inline void reel_draw_end_fade(reel_draw_list *list, float alpha) {
    if (alpha < 1) reel_draw_end_or_undo(list);
}

/* Notes that memory ran out. */
static inline void reel_draw_fail(reel_draw_list *list) {
    list->failed = true;
    list->open_texture = NULL;
}

/* Makes `count` of the lists for other threads ready, each empty and with this list's view. */
bool reel_draw_begin_worker_lists(reel_draw_list *list, uint32_t count);
/* Makes room for all of `other`. */
bool reel_draw_reserve_for(reel_draw_list *list, const reel_draw_list *other);
/* Appends all of `other` but leaves its quads for the caller to copy, to the index returned. */
uint32_t reel_draw_append_but_quads(reel_draw_list *list, const reel_draw_list *other);

#endif
