/* A draw list as a tree with bounds, which is what a renderer walks. */
#ifndef REEL_RENDER_SCOPES_H
#define REEL_RENDER_SCOPES_H

#include "base/array.h"
#include "draw/box.h"
#include "reel/draw.h"

enum {
    REEL_MAX_SCOPE_DEPTH = 1024,
    REEL_MAX_SCOPE_MARGIN = 2048, /* Filters see nothing that lies further than this outside the target. */
};

typedef enum reel_scope_type {
    REEL_SCOPE_ROOT,
    REEL_SCOPE_BATCH, /* A leaf. */
    REEL_SCOPE_MASK,
    REEL_SCOPE_GROUP,
    REEL_SCOPE_MIX, /* Its children are branches. */
    REEL_SCOPE_BRANCH,
} reel_scope_type;

typedef struct reel_scope {
    reel_scope_type type;
    uint32_t index;  /* Of its batch, or else its mark. */
    uint32_t parent; /* REEL_NONE for the root. */
    uint32_t end;    /* The scope after its last descendant. Its first child follows it; a child's `end` is the next. */
    /* For a group that blends by Alpha or Erase, the group that it acts on: the nearest Layer, or a filtered group
     * that comes before that. Otherwise REEL_NONE. */
    uint32_t layer;
    reel_box bounds;  /* The pixels that it can change and that are needed. If empty, skip to `end`. */
    reel_box area;    /* Where its children are drawn: `bounds`, plus the margin that a group's filters read. */
    reel_box content; /* Around all that its children draw, needed or not, before any filter. */
    bool is_filtered, is_inside_filter;
    uint64_t key; /* See reel_scopes_make_keys(). */
} reel_scope;

/* Starts zeroed, and keeps its memory from frame to frame. */
typedef struct reel_scopes {
    REEL_ARRAY(reel_scope) tree;     /* Depth first. The root is scope 0. */
    REEL_ARRAY(reel_box) quad_boxes; /* The pixels that each quad touches; empty if it cannot be drawn. */
    uint32_t depth;                  /* Of the deepest scope that is not a batch. The root's is 0. */
} reel_scopes;

/* `visible` is the part of `target` that will be drawn. Marks that are left open are closed, and stray ones are
 * ignored. Fails if memory runs out, or with REEL_OVER_LIMIT if marks nest too deeply. */
bool reel_scopes_build(reel_scopes *scopes, const reel_allocator *allocator, const reel_draw_data *data,
                       reel_box target, reel_box visible, reel_error *err);
/* Gives each filtered group that shows a key that stands for its picture. Call it once after building. */
void reel_scopes_make_keys(reel_scopes *scopes, const reel_draw_data *data);
void reel_scopes_free(reel_scopes *scopes, const reel_allocator *allocator);

/* The weight of a branch, from 0 to 1. */
static inline float reel_branch_weight(const reel_mark *mark) {
    return reel_clamp(mark->weight, 0, 1);
}

#endif
