/* A blend's plan, and the scratch space in which plans are made and run. */
#ifndef REEL_MOVIE_BLEND_PLAN_H
#define REEL_MOVIE_BLEND_PLAN_H

#include "movie/blend/blend.h"
#include "movie/blend/shelf.h"
#include "movie/pose/wide.h"

typedef struct reel_plan_input {
    uint64_t id, shape;
    uint32_t end; /* Of its tree. */
    reel_blend_role role;
} reel_plan_input;

/* One shape of a sprite that never changes, or a page, which gets a node of its own because it may pair by itself. */
typedef struct reel_plan_leaf {
    uint32_t node, leaf;
    uint32_t symbol; /* The node's. */
} reel_plan_leaf;

/* One input's side of a joint. */
typedef struct reel_plan_side {
    uint32_t node;
    uint32_t parent; /* A joint. */
    uint32_t identity;
    float
        turn; /* From the joint's first side, in the last frame. It keeps a turn that passes 180 degrees on its way. */
    uint16_t input;
    uint8_t in_order; /* A bit for each reel_node_type of it that kept its place in the drawing order. */
    bool counts : 1;  /* An added side does only if the subtracted one is there too. */
    bool is_art : 1;
} reel_plan_side;

/* Instances that move as one: a pair, more with more inputs, or one alone. Joint 0 is the movie's space. */
typedef struct reel_plan_joint {
    uint32_t first_side;
    uint32_t parts;
    uint16_t side_count;
    bool one_parent; /* All its sides hang from the same joint. */
    bool is_pair;    /* It has two sides, and both are shown. */
} reel_plan_joint;

/* A node that a step draws for. */
typedef struct reel_plan_use {
    uint32_t node, input;
} reel_plan_use;

typedef enum reel_plan_art {
    REEL_PLAN_LEAVES, /* Those of the step's symbol. */
    REEL_PLAN_PAGES,  /* Each use has its own. */
    REEL_PLAN_SHAPE,  /* A morph, or a piece of a 9-slice. */
} reel_plan_art;

typedef struct reel_plan_step {
    uint32_t joint;
    uint32_t symbol; /* ART. */
    uint32_t end;    /* GROUP and MASK: the step after their END. */
    uint32_t parts;
    uint32_t first_use;
    uint16_t use_count;
    uint8_t type;  /* A reel_node_type, but never CLIP. */
    uint8_t blend; /* ART and GROUP. */
    uint8_t art;   /* A reel_plan_art. */
} reel_plan_step;

/* Its arrays share one block. */
typedef struct reel_blend_plan {
    reel_plan_input *inputs; /* The start of the block. */
    reel_plan_leaf *leaves;  /* Their nodes follow those of the trees. */
    reel_plan_joint *joints; /* Parents first. */
    reel_plan_side *sides;
    reel_plan_step *steps; /* In drawing order. */
    reel_plan_use *uses;
    uint32_t input_count; /* 0 while the plan is not whole. */
    uint32_t leaf_count, joint_count, side_count, step_count, use_count;
    size_t capacity; /* In bytes. */
    uint64_t frame;  /* When it was last needed. */
    bool drawn;      /* It was not made only to be measured. */
} reel_blend_plan;

/* A node while a plan is being made. Items are in drawing order, input by input. */
typedef struct reel_plan_item {
    reel_matrix world; /* In its own pose. */
    uint64_t look;     /* Items that look the same can be drawn as one. */
    uint32_t node, parent;
    uint32_t image; /* A hash of what must be equal for it to pair by image; `name` likewise, or 0. */
    uint32_t name, path;
    uint32_t joint, old_side;
    uint32_t next_side, next_use;
    uint32_t end;   /* Of a scope: the item after its END. */
    uint32_t match; /* The item that it would pair with, or the stroke that it is drawn with. */
    float turn;
    float area; /* That shows of it, or of the art directly inside it. Only for reel_plan_paired_share(). */
    uint16_t input;
    uint8_t type, in_order;
    bool waiting;
    bool known; /* The old plan drew it, by itself or as a leaf of its sprite. */
} reel_plan_item;

/* A joint while a plan is being made. */
typedef struct reel_plan_bond {
    double best_cost;
    uint32_t best_item;
    uint32_t first_item, last_item;
    uint32_t joint;  /* Its place in the plan. */
    uint32_t stroke; /* The last that draws it. */
    bool known;      /* One of its items is. */
} reel_plan_bond;

/* A step while a plan is being made. */
typedef struct reel_plan_stroke {
    uint32_t first_item, last_item;
    uint32_t end, scope;
    uint32_t next; /* Of the same bond. */
    bool claimed;
} reel_plan_stroke;

typedef REEL_ARRAY(uint32_t) reel_plan_indices;
typedef REEL_ARRAY(reel_plan_stroke) reel_plan_strokes;

/* Rows chained by a hash. The caller keeps the rows, and compares them. */
typedef struct reel_plan_table {
    reel_plan_indices heads, next;
} reel_plan_table;

/* For finding the heaviest rising run. */
typedef struct reel_plan_run {
    float weight;
    uint32_t item;
} reel_plan_run;

struct reel_blend_work {
    reel_nodes nodes;
    REEL_ARRAY(reel_tree) trees;
    REEL_ARRAY(reel_matrix) places; /* By joint, in the movie's space. */
    REEL_ARRAY(float) weights;      /* By input, inside `weighed_parts`. */
    uint32_t weighed_parts;
    REEL_ARRAY(reel_entry) entries;

    REEL_ARRAY(reel_plan_leaf) leaves;
    REEL_ARRAY(reel_plan_item) items;
    REEL_ARRAY(reel_plan_bond) bonds;
    reel_plan_strokes strokes, merged;
    REEL_ARRAY(reel_plan_run) runs;
    reel_plan_indices item_of; /* By node. */
    reel_plan_indices bond_of_old, joint_of_old;
    reel_plan_indices waiting, round;
    reel_plan_table by_name, by_image;
    reel_allocator allocator;
};

/* Sets an array's count, and leaves its items for the caller to fill. */
#define REEL_PLAN_RESIZE(allocator, array, size) \
    ((array)->count = 0, REEL_RESERVE(allocator, array, size) && ((array)->count = (uint32_t)(size), true))

/* Empties the table for rows below `row_count`, of which about `used` will be added. */
bool reel_plan_table_reset(reel_plan_table *table, const reel_allocator *allocator, uint32_t row_count, uint32_t used);

static inline uint32_t *reel_plan_table_head(const reel_plan_table *table, uint32_t hash) {
    return &table->heads.items[hash & (table->heads.count - 1)];
}

/* The row comes first in its chain. */
static inline void reel_plan_table_add(reel_plan_table *table, uint32_t hash, uint32_t row) {
    uint32_t *head = reel_plan_table_head(table, hash);
    table->next.items[row] = *head;
    *head = row;
}

/* The area of its rectangle in its own pose. */
float reel_plan_item_area(const reel_blend_desc *blend, const reel_plan_item *item);

/* The steps of making a plan from the trees in `blend->work`, in order. Each returns false if memory ran out. */

/* items.c: lists the items and the leaves. `old` may be NULL, here and below. */
bool reel_plan_list_items(const reel_blend_desc *blend, const reel_blend_plan *old);
/* pair.c: gives each instance a bond, keeping the pairs of `old`. */
bool reel_plan_pair(const reel_blend_desc *blend, const reel_blend_plan *old, bool pairs_clips);
/* joints.c: lists the bonds in `waiting`, parents first. It needs no memory: false means that some hang from each
 * other. */
bool reel_plan_number_joints(const reel_blend_desc *blend);
/* order.c: merges the inputs' drawing orders into `strokes`. */
bool reel_plan_merge(const reel_blend_desc *blend);
/* joints.c: writes the plan. */
bool reel_plan_write(const reel_blend_desc *blend, reel_blend_plan *plan);

/* share.c: how much of the visible area the plan that was just made pairs up, from 0 to 1. */
float reel_plan_paired_share(const reel_blend_desc *blend);

/* The steps of running one. */

/* items.c: appends the nodes of leaves. */
bool reel_plan_add_leaves(const reel_blend_desc *blend, const reel_plan_leaf *leaves, uint32_t count);
/* place.c: fills `places`. */
bool reel_plan_place(const reel_blend_desc *blend, reel_blend_plan *plan);
/* place.c: fills `weights` for the nodes that have these `parts`. */
void reel_plan_weigh(const reel_blend_desc *blend, uint32_t parts);
/* place.c: `share` of the way from one matrix to another, by the shortest turn. */
reel_matrix reel_plan_between(const reel_matrix *from, const reel_matrix *to, float share);
/* paint.c */
void reel_plan_paint(const reel_blend_desc *blend, const reel_blend_plan *plan, reel_draw_list *list);
bool reel_plan_bounds(const reel_blend_desc *blend, const reel_blend_plan *plan, reel_rect *bounds);

static inline const float *reel_plan_weights(const reel_blend_desc *blend, uint32_t parts) {
    if (parts != blend->work->weighed_parts) reel_plan_weigh(blend, parts);
    return blend->work->weights.items;
}

#endif
