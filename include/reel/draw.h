/* The draw list: one frame as flat arrays of textured quads, in pixels of the target. Players, animators and stages
 * append to it; a renderer, or the host's own code, draws it. */
#ifndef REEL_DRAW_H
#define REEL_DRAW_H

#include "reel/filter.h"
#include "reel/texture.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A parallelogram, whose triangles are corners 0, 1, 2 and 0, 2, 3, of either winding. Its corners show the texture at
 * (u0, v0), (u1, v0), (u1, v1) and (u0, v1), which run from 0 to 1 with the top row at v = 0. A pixel's colour is
 * `texel * multiply + add` on straight RGBA, clamped; a transparent texel stays transparent. */
typedef struct reel_quad {
    reel_point corners[4];
    float u0, v0, u1, v1;
    reel_color_transform color;
} reel_quad;

typedef enum reel_batch_flag {
    /* The quads are pieces of one picture, so their edges must not be softened: each covers exactly the pixels whose
     * centres it holds, and may read one texel past its rectangle. Other quads are transparent past theirs. */
    REEL_BATCH_TILED = 1,
} reel_batch_flag;

/* Consecutive quads that share a texture and a blend mode. Each quad is blended by itself, in order. */
typedef struct reel_batch {
    const reel_texture *texture;
    uint32_t first_quad, quad_count;
    reel_blend blend; /* Onto the innermost open group, or the target. Never Layer, Alpha or Erase. */
    uint32_t flags;   /* reel_batch_flag bits. */
    /* What a host that ignores the marks should use instead: the blend mode that the quads inherit from their groups,
     * and a factor for their opacity. reel_draw_list_flatten() also passes on the groups' colours. */
    reel_blend flat_blend;
    float flat_alpha;
} reel_batch;

/* Marks come in nested pairs: each of MASK, GROUP and MIX is closed by an END. Those that would not change the picture
 * are left out: one quad with a blend mode, for example, is a batch with that mode and no group. */
typedef enum reel_mark_type {
    /* What follows shows only where the mask's quads have alpha; their colour transforms are ignored. It still blends
     * with the real backdrop. */
    REEL_MARK_MASK,
    /* What follows is drawn on a transparent picture, which is filtered, colour-transformed, then blended. With
     * Alpha or Erase it acts on the nearest Layer group around it, or on a filtered group that is nearer. */
    REEL_MARK_GROUP,
    /* Holds only BRANCH marks, each of which lasts until the next or the END. Every branch is drawn over its own copy
     * of the backdrop; the result is their weighted sum, and the backdrop has the weight that is left of 1. */
    REEL_MARK_MIX,
    REEL_MARK_BRANCH,
    REEL_MARK_END,
} reel_mark_type;

typedef struct reel_mark {
    reel_mark_type type;
    uint32_t batch;             /* It takes effect before this batch, which is `batch_count` after the last one. */
    uint32_t first, count;      /* MASK: its `mask_batches`. GROUP: its `filters`. */
    reel_blend blend;           /* GROUP. */
    float weight;               /* BRANCH. */
    reel_color_transform color; /* GROUP. */
} reel_mark;

/* A view of a list's arrays, valid until the list changes. Any number of threads may read it. */
typedef struct reel_draw_data {
    const reel_quad *quads;
    const reel_batch *batches;      /* In drawing order. */
    const reel_batch *mask_batches; /* Never drawn as colour. */
    const reel_mark *marks;         /* In drawing order. */
    const reel_filter *filters;
    const float *values;
    uint32_t quad_count, batch_count, mask_batch_count, mark_count, filter_count, value_count;
} reel_draw_data;

/* One thread at a time. It keeps its largest size, so that a steady state allocates nothing. It borrows the textures
 * of its quads. */
typedef struct reel_draw_list reel_draw_list;

typedef struct reel_draw_list_desc {
    reel_allocator allocator;
} reel_draw_list_desc;

REEL_API reel_draw_list *reel_draw_list_create(const reel_draw_list_desc *desc, reel_error *err);
REEL_API void reel_draw_list_destroy(reel_draw_list *list);

/* How the world maps to the target for one frame. */
typedef struct reel_view {
    const reel_matrix *camera; /* World to target. Default: the identity. */
    reel_rect visible;         /* Of the target: what cannot reach it may be left out. Default: nothing is. */
} reel_view;

/* Empties the list for a new frame. `view` may be NULL. */
REEL_API void reel_draw_list_begin(reel_draw_list *list, const reel_view *view);
/* Appends a whole texture, one world unit to a texel, with its top left at the origin of `transform`. `color` may be
 * NULL. Returns false if memory ran out. */
REEL_API bool reel_draw_list_add_texture(reel_draw_list *list, const reel_texture *texture, reel_matrix transform,
                                         const reel_color_transform *color);
/* Appends a copy of another list, which was begun with the same view: threads can each fill one of their own. Returns
 * false if memory ran out for either. */
REEL_API bool reel_draw_list_append(reel_draw_list *list, const reel_draw_list *other);
/* For a host that draws only quads: removes the marks, and hands down to each quad and slot the colour transform,
 * opacity and blend mode of the groups and fades around it, so that a hit flash on a filtered character still shows.
 * Masks and filters are lost, what erases is left out, and batches that only marks kept apart are joined. Allocates
 * nothing. */
REEL_API void reel_draw_list_flatten(reel_draw_list *list);
/* The frame so far. It is empty if memory ran out since reel_draw_list_begin(). */
REEL_API reel_draw_data reel_draw_list_data(const reel_draw_list *list);

/* Where a part that reel_overrides_slot() marked was drawn. A dissolve has one for each picture that shows the part. */
typedef struct reel_slot {
    uint32_t id;
    reel_matrix matrix;         /* From the part to the world. */
    reel_color_transform color; /* What a child of the part would inherit. The groups around it then add their own. */
    uint32_t batch, mark;       /* It lies after this many batches and this many marks. */
    reel_blend flat_blend;      /* These two are as in a batch. */
    float flat_alpha;
} reel_slot;

/* The frame's slots in drawing order, valid until the list changes. */
REEL_API const reel_slot *reel_draw_list_slots(const reel_draw_list *list, uint32_t *count);
/* Puts a copy of `other`, which was begun with the same view, at the place of the slot with that index. It takes on the
 * slot's colour, and the masks, filters and fades around it; draw it at the slot's matrix. Its own slots follow that
 * one. All that comes after the slot is moved, so in a crowd fill a character's slots before drawing the next. Returns
 * false if there is no such slot, or if memory ran out for either list. */
REEL_API bool reel_draw_list_insert(reel_draw_list *list, uint32_t slot, const reel_draw_list *other);

#ifdef __cplusplus
}
#endif
#endif
