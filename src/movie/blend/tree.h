/* A pose as a flat tree of instances, in drawing order, with each matrix relative to its parent. */
#ifndef REEL_MOVIE_BLEND_TREE_H
#define REEL_MOVIE_BLEND_TREE_H

#include "movie/pose/entries.h"
#include "movie/pose/index.h"

/* Scopes nest as GROUP, its instance, ... END and as MASK, its instance, ... MASKED, ... END. */
typedef enum reel_node_type {
    REEL_NODE_ART,  /* A shape, a whole sprite that never changes, or a clip with a page. */
    REEL_NODE_CLIP, /* It only carries its children. */
    REEL_NODE_GROUP,
    REEL_NODE_MASK,
    REEL_NODE_MASKED,
    REEL_NODE_END,
} reel_node_type;

/* A clip that shows just one shape, as a flame drawn frame by frame does, has it as its page instead of as a child. So
 * the tree keeps its shape, and the blend its plan, as the pages turn. */
typedef struct reel_node {
    reel_color_transform color; /* As an entry's. */
    reel_matrix matrix;
    uint32_t parent; /* Counted from the root, which has REEL_NONE. */
    uint32_t symbol;
    uint32_t art;      /* Whose leaves ART draws: `symbol`, or its page. REEL_NONE for a morph or a piece. */
    uint32_t identity; /* A hash that is the same for as long as the instance lives. */
    uint32_t style;
    uint32_t parts; /* Bit i: it is, or is inside, an instance that the i-th listed part means. */
    uint8_t type;   /* A reel_node_type. */
    uint8_t blend;  /* Of a GROUP, or of ART that needs none. */
    uint8_t piece;  /* Of a 9-slice, from 1; or 0. */
    bool in_mask_shape;
    union {
        reel_matrix page;           /* Where its page is placed. */
        reel_rect crop;             /* Of a piece. */
        reel_entry_filters filters; /* Of a GROUP. */
    };
} reel_node;

typedef REEL_ARRAY(reel_node) reel_nodes;

typedef struct reel_tree_desc {
    const reel_part *parts;
    uint32_t part_count;
    const reel_part *sought; /* Optional. */
    bool no_pages;
} reel_tree_desc;

typedef struct reel_tree {
    uint32_t first, end; /* Its nodes. The first is the root. */
    uint32_t found;      /* The first node that `sought` means, or REEL_NONE. */
    /* A hash of what a plan depends on. It leaves out what tweens change: matrices, colours, pages, the values of
     * filters and the ratios of morphs, except in a mask's shape. */
    uint64_t shape;
} reel_tree;

/* Appends the pose, leaving out its `transform`. Returns false if memory ran out. */
bool reel_tree_sample(const reel_pose *pose, const reel_tree_desc *desc, reel_nodes *nodes,
                      const reel_allocator *allocator, reel_tree *tree);

static inline bool reel_node_has_page(const reel_node *node) {
    return node->art != node->symbol && node->art != REEL_NONE;
}

/* From 0 to 1. */
static inline float reel_node_alpha(const reel_node *node) {
    float alpha = node->color.multiply[3] + node->color.add[3];
    return alpha > 0 ? (alpha < 1 ? alpha : 1) : 0;
}

/* The ratio of a morph; 0 for anything else, whatever its key says. */
static inline uint32_t reel_node_ratio(const reel_movie *movie, const reel_node *node) {
    if (node->type != REEL_NODE_ART || node->art != REEL_NONE) return 0;
    bool morphs = movie->index->symbols[node->symbol].traits & REEL_TRAIT_LIVE;
    return morphs ? movie->data.styles.items[node->style].ratio : 0;
}

/* Nodes of one type and one look can be drawn as one. */
static inline uint64_t reel_node_look(const reel_movie *movie, const reel_node *node) {
    if (node->type == REEL_NODE_GROUP) {
        reel_range filters = movie->data.styles.items[node->style].filters;
        return (uint64_t)(filters.count ? filters.first : 0) << 32 | filters.count << 8 | node->blend;
    }
    return (uint64_t)node->symbol << 32 | reel_node_ratio(movie, node) << 16 |
           (uint32_t)reel_node_has_page(node) << 12 | (uint32_t)node->piece << 8 | node->blend;
}

static inline uint32_t reel_tree_hash(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9e3779b1u;
    return hash ^ hash >> 15;
}

#endif
