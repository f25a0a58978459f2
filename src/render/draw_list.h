/* Building a draw list. Coordinates here are the target's: callers apply `camera` themselves. When memory runs out the
 * list is `failed` until the next frame, and further calls do nothing. */
#ifndef REEL_RENDER_DRAW_LIST_H
#define REEL_RENDER_DRAW_LIST_H

#include "base/array.h"
#include "reel/draw.h"

/* An open mark, and what the batches inside it inherit for hosts that ignore marks. */
typedef struct reel_draw_scope {
    reel_blend flat_blend;
    float flat_alpha;
} reel_draw_scope;

struct reel_draw_list {
    REEL_ARRAY(reel_quad) quads;
    REEL_ARRAY(reel_batch) batches, mask_batches;
    REEL_ARRAY(reel_mark) marks;
    REEL_ARRAY(reel_filter) filters;
    REEL_ARRAY(float) values;
    REEL_ARRAY(reel_draw_scope) scopes; /* The scope outside each open mark. */
    reel_draw_scope scope;
    reel_matrix camera;
    reel_rect visible;
    bool in_mask_shape, batch_is_open, failed;
    reel_allocator allocator;
};

/* Appends `count` quads for the caller to fill, or returns NULL. */
reel_quad *reel_draw_quads(reel_draw_list *list, const reel_texture *texture, reel_blend blend, uint32_t flags,
                           uint32_t count);

/* Quads added between these two calls are the mask; no mark may come between them. */
void reel_draw_begin_mask_shape(reel_draw_list *list);
void reel_draw_begin_masked(reel_draw_list *list);

void reel_draw_begin_group(reel_draw_list *list, reel_blend blend, const reel_color_transform *color);
/* Adds a filter to the group that was just begun. `filter->first_value` indexes `values`. */
void reel_draw_filter(reel_draw_list *list, const reel_filter *filter, const float *values);
void reel_draw_effects(reel_draw_list *list, const reel_effects *effects);

void reel_draw_begin_mix(reel_draw_list *list);
void reel_draw_branch(reel_draw_list *list, float weight);

/* Closes the innermost mask, group or mix. */
void reel_draw_end(reel_draw_list *list);

#endif
