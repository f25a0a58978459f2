/* Nodes: a pose as shapes, clips, groups and masks in drawing order, parents first. An array of them is a row. */
#ifndef REEL_MOVIE_POSE_NODE_H
#define REEL_MOVIE_POSE_NODE_H

#include "base/scratch.h"
#include "draw/blend.h"
#include "draw/box.h"
#include "movie/pose/instance.h"

/* Scopes nest as GROUP, its instance, ... END and as MASK, its instance, ... MASKED, what it clips, END. */
typedef enum reel_node_type {
    REEL_NODE_SHAPE, /* A shape, or a clip that only wraps one. */
    REEL_NODE_CLIP,  /* It draws nothing, but carries its children. A hidden instance is a clip with none. */
    REEL_NODE_GROUP,
    REEL_NODE_MASK,
    REEL_NODE_MASKED,
    REEL_NODE_END,
    /* These two are only in the row cache. */
    REEL_NODE_LINK,  /* An instance that keeps other time than the row, and is built when the row is used. */
    REEL_NODE_QUADS, /* Shapes whose corners and colours are already multiplied out. */
} reel_node_type;

enum reel_node_flag {
    REEL_NODE_IN_MASK = 1,  /* It is, or is inside, a mask's instance. */
    REEL_NODE_FILTERED = 2, /* It is inside a group with filters, which has the colours from above. */
    REEL_NODE_COPY = 4,     /* A blend draws its parent here a second time. */
    REEL_NODE_FAINT = 8,    /* The artist made it, or a clip that it is in, as faint as an afterimage. */
};

typedef struct reel_node {
    reel_color_transform color; /* With its ancestors', up to the innermost group with filters. */
    reel_matrix world;          /* Through all its ancestors. */
    uint32_t parent;            /* In its row. The root has REEL_NONE. */
    uint32_t source;   /* From 1: for a visitor, whatever it likes; otherwise the rule that dresses it, or 0. */
    reel_matrix local; /* To its parent. */
    uint32_t parts;    /* Bit i: it is, or is inside, an instance that the builder's i-th part means. */
    float weight;      /* In a blend, that of the poses that it stands for. */
    uint32_t key;      /* Of its instance. The root has REEL_NONE. */
    uint32_t shape;    /* The symbol that it draws, or that it is a clip of. */
    uint32_t id;       /* A hash of its and its ancestors' depths and symbols: the same on every frame. */
    uint8_t type;      /* A reel_node_type. */
    uint8_t blend;     /* GROUP, and SHAPE, whose quads need no group for it. */
    uint8_t flags;
    uint8_t piece; /* SHAPE: of a 9-slice, from 1; or 0. */
    union {
        reel_rect crop;             /* A piece, in the shape's space; empty for all of it. */
        reel_group_filters filters; /* GROUP. */
    };
} reel_node;

typedef struct reel_row {
    reel_node *items;
    uint32_t count, capacity;
    const uint32_t *order; /* If not NULL, the row is these `count` of the items, and their parents mean nothing. */
    uint64_t structure;    /* A hash of all that pairing depends on, apart from where the nodes are. */
} reel_row;

static inline reel_node *reel_row_at(const reel_row *row, uint32_t index) {
    return &row->items[row->order ? row->order[index] : index];
}

static inline uint64_t reel_structure_add(uint64_t structure, uint64_t value) {
    structure = (structure + value + 1) * 0x9e3779b97f4a7c15u;
    return structure ^ structure >> 32;
}

static inline float reel_color_alpha(const reel_color_transform *color) {
    return reel_clamp(color->multiply[3] + color->add[3], 0, 1);
}

/* For any node but the root. */
static inline const reel_style *reel_node_style(const reel_movie_data *data, const reel_node *node) {
    return &data->styles.items[data->keys.items[node->key].style];
}

static inline bool reel_node_is_instance(const reel_node *node) {
    return node->type <= REEL_NODE_CLIP;
}

/* How it changes the number of open scopes. */
static inline int reel_node_opens(const reel_node *node) {
    static const int8_t opens[REEL_NODE_QUADS + 1] = {
        [REEL_NODE_GROUP] = 1, [REEL_NODE_MASK] = 1, [REEL_NODE_END] = -1};
    return opens[node->type];
}

/* The index after a node, or after the END of the scope that it opens. */
static inline uint32_t reel_row_end(const reel_row *row, uint32_t index) {
    int open = 0;
    do open += reel_node_opens(reel_row_at(row, index++));
    while (open > 0);
    return index;
}

/* Whether a shape or a group adds anything to the picture. */
static inline bool reel_node_shows(const reel_node *node) {
    return !reel_blend_cuts(node->blend) && (node->color.multiply[3] > 0 || node->color.add[3] > 0);
}

/* Of a SHAPE that is a morph; 0 for any other. */
static inline uint32_t reel_node_ratio(const reel_movie *movie, const reel_node *node) {
    return movie->index->symbols[node->shape].is_morph ? reel_node_style(&movie->data, node)->ratio : 0;
}

/* The questions of reel/pose.h, about a row in the movie's space. `transform` may be NULL. */

reel_rect reel_row_bounds(const reel_movie *movie, const reel_row *row, const reel_matrix *transform);
/* The topmost shape under the point, or REEL_NONE. */
uint32_t reel_row_hit(const reel_movie *movie, const reel_row *row, const reel_matrix *transform, reel_point point);
/* False if no override's path ends in the key's name, depth or symbol. */
bool reel_rules_may_mean(const reel_moment *moment, uint32_t key);
/* All but its matrix, which is left for the caller. */
reel_part_info reel_instance_describe(const reel_moment *moment, const reel_instance *instance);

#endif
