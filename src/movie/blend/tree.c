/* The walk of pose/walk.c, keeping the hierarchy that it multiplies out. */
#include "movie/blend/tree.h"

#include "movie/pose/nine_slice.h"
#include "movie/pose/walk.h"

/* The most nodes that one instance adds besides those of other instances: a 9-slice that is a mask. */
enum { TREE_MOST_OWN_NODES = 12 };

typedef struct tree_walk {
    reel_moment moment;
    const reel_tree_desc *desc;
    reel_nodes *nodes;
    const reel_allocator *allocator;
    uint64_t shape;
    uint32_t first, found;
    uint32_t long_way; /* The traits of the keys that need an instance of their own. */
    uint32_t restless; /* Those that keep a symbol's leaves from standing in for it. */
    uint32_t masks, layers;
    bool makes_pages, in_mask_shape, failed;
} tree_walk;

/* A clip that is being walked. */
typedef struct tree_level {
    reel_clip clip;
    reel_tint tint;
    uint32_t node, identity, parts;
    const reel_grid *grid;
    const uint32_t *at; /* The next of its keys. */
} tree_level;

static void tree_keys(tree_walk *walk, tree_level *level, uint32_t last_depth);

static inline bool tree_reserve(tree_walk *walk, uint32_t count) {
    if (REEL_RESERVE(walk->allocator, walk->nodes, count)) return true;
    walk->failed = true;
    return false;
}

/* Once for each node, when its type is known. */
static inline void tree_note(tree_walk *walk, const reel_node *node, uint32_t look) {
    walk->shape =
        (walk->shape << 7 | walk->shape >> 57) + ((uint64_t)look << 32 | node->identity) * 0x9e3779b97f4a7c15u;
}

/* Adds a key's instance as plain art. There is room for it. */
REEL_POSE_INLINE reel_node *tree_add(tree_walk *walk, const tree_level *level, const reel_key *key,
                                     const reel_instance *instance) {
    reel_node *node = &walk->nodes->items[walk->nodes->count++];
    uint32_t place = walk->moment.index->keys[instance->key].lane * 0x85ebca6bu + key->placed;
    reel_tint tint = reel_tint_multiply(&level->tint, instance->color);
    node->identity = reel_tree_hash(level->identity + instance->symbol * 0xc2b2ae35u, place);
    node->parent = level->node;
    node->parts = level->parts;
    node->symbol = node->art = instance->symbol;
    node->style = key->style;
    node->type = REEL_NODE_ART;
    node->blend = REEL_BLEND_NORMAL;
    node->piece = 0;
    node->in_mask_shape = false;
    node->matrix = *instance->matrix;
    reel_tint_store(&node->color, &tint);
    return node;
}

/* There is room for it. */
static reel_node *tree_add_copy(tree_walk *walk, uint32_t original) {
    reel_node *node = &walk->nodes->items[walk->nodes->count++];
    *node = walk->nodes->items[original];
    return node;
}

static void tree_add_mark(tree_walk *walk, uint32_t scope, reel_node_type type) {
    if (!tree_reserve(walk, 1)) return;
    reel_node *mark = tree_add_copy(walk, scope);
    mark->type = (uint8_t)type;
    tree_note(walk, mark, type);
}

/* As much of an instance as a key needs that has no more than a matrix and a colour. */
REEL_POSE_INLINE void tree_read_plain(const tree_walk *walk, const reel_clip *clip, const reel_key *key,
                                      uint32_t key_index, reel_instance *instance) {
    instance->key = key_index;
    instance->symbol = key->symbol;
    instance->matrix = &key->matrix;
    instance->style = &walk->moment.data->styles.items[key->style];
    instance->color = &instance->style->color;
    if (REEL_POSE_RARELY(clip->next_frame - key->start >= key->duration))
        reel_instance_smooth(&walk->moment, clip, instance);
}

/* If the clip shows just one plain shape, makes that its node's page. */
REEL_POSE_INLINE bool tree_turn_page(const tree_walk *walk, const reel_clip *clip, reel_node *node) {
    if (clip->keys + 1 != clip->keys_end || !walk->makes_pages || walk->in_mask_shape) return false;
    const reel_pose_index *index = walk->moment.index;
    const reel_key *key = &walk->moment.data->keys.items[*clip->keys];
    if (!reel_clip_shows(clip, key) || index->style_traits[key->style] != REEL_TRAIT_ANY ||
        index->symbols[key->symbol].leaf_count != 1)
        return false;
    reel_instance page;
    tree_read_plain(walk, clip, key, *clip->keys, &page);
    reel_tint tint = reel_tint_from(&node->color);
    tint = reel_tint_multiply(&tint, page.color);
    reel_tint_store(&node->color, &tint);
    node->art = page.symbol;
    node->page = *page.matrix;
    return true;
}

/* `node` is the last, and the instance's. */
REEL_POSE_INLINE void tree_clip(tree_walk *walk, const tree_level *parent, reel_instance *instance, reel_node *node,
                                bool may_have_grid) {
    tree_level level;
    reel_grid grid;
    reel_clip_open(&walk->moment, &parent->clip, instance, &level.clip);
    bool has_grid = may_have_grid && walk->moment.index->timelines[level.clip.timeline].has_grid;
    if (!has_grid && tree_turn_page(walk, &level.clip, node)) {
        tree_note(walk, node, UINT32_MAX);
        return;
    }
    node->type = REEL_NODE_CLIP;
    node->art = REEL_NONE;
    tree_note(walk, node, REEL_NODE_CLIP);
    level.node = walk->nodes->count - 1 - walk->first;
    level.tint = reel_tint_from(&node->color);
    level.identity = node->identity;
    level.parts = node->parts;
    level.grid = has_grid && reel_grid_make(&walk->moment, &level.clip, &grid) ? &grid : NULL;
    level.at = level.clip.keys;
    tree_keys(walk, &level, UINT32_MAX);
}

/* Replaces the last node. */
static void tree_cut_pieces(tree_walk *walk, const tree_level *parent, const reel_instance *instance) {
    reel_grid_piece pieces[9];
    reel_node whole = walk->nodes->items[--walk->nodes->count];
    uint32_t count =
        reel_grid_cut(parent->grid, &walk->moment.index->symbols[instance->symbol], instance->matrix, pieces);
    for (uint32_t i = 0; i < count; i++) {
        reel_node *piece = &walk->nodes->items[walk->nodes->count++];
        *piece = whole;
        piece->matrix = pieces[i].matrix;
        piece->crop = pieces[i].crop;
        piece->art = REEL_NONE;
        piece->piece = (uint8_t)(i + 1);
        piece->identity += i;
        tree_note(walk, piece, instance->style->ratio);
    }
}

/* Completes the last node, which is the instance's, and adds what is inside it. */
static void tree_content(tree_walk *walk, const tree_level *parent, reel_instance *instance) {
    const reel_symbol_index *symbol = &walk->moment.index->symbols[instance->symbol];
    reel_node *node = &walk->nodes->items[walk->nodes->count - 1];
    if (symbol->timeline == REEL_NONE && parent->grid) {
        tree_cut_pieces(walk, parent, instance);
    } else if (symbol->timeline == REEL_NONE && (symbol->traits & REEL_TRAIT_LIVE)) {
        node->art = REEL_NONE;
        tree_note(walk, node, walk->in_mask_shape ? instance->style->ratio : 0);
    } else if (symbol->timeline == REEL_NONE ||
               (!((symbol->still_traits | REEL_TRAIT_ANY) & walk->restless) && instance->frame == REEL_NONE)) {
        tree_note(walk, node, REEL_NODE_ART);
    } else {
        tree_clip(walk, parent, instance, node, true);
    }
}

/* Whether the last node is one quad, which can take a blend mode without a group. */
static bool tree_ends_in_one_quad(const tree_walk *walk) {
    const reel_pose_index *index = walk->moment.index;
    uint32_t art = walk->nodes->items[walk->nodes->count - 1].art;
    return art != REEL_NONE && index->symbols[art].still_count == 1 &&
           !index->leaves.items[index->symbols[art].first_leaf].has_underlay;
}

/* Puts a group around the last node. Colour passes down to the shapes, unless there are filters. */
static void tree_group(tree_walk *walk, const tree_level *parent, reel_instance *instance) {
    reel_blend blend = (reel_blend)instance->style->blend;
    reel_range filters = instance->style->filters;
    bool cuts = blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE;
    if (cuts && walk->layers == 0) {
        walk->nodes->count--;
        return;
    }
    bool swaps = walk->moment.overrides && walk->moment.overrides->swaps;
    bool holds_blends = swaps || (walk->moment.index->symbols[instance->symbol].inner_traits & REEL_TRAIT_BLEND);
    if (!filters.count && blend == REEL_BLEND_LAYER && !holds_blends) {
        tree_content(walk, parent, instance);
        return;
    }

    uint32_t scope = walk->nodes->count - 1;
    reel_node *content = tree_add_copy(walk, scope), *group = content - 1;
    group->type = REEL_NODE_GROUP;
    group->blend = (uint8_t)blend;
    group->filters = instance->filters;
    *(filters.count ? &content->color : &group->color) = reel_color_identity();
    tree_note(walk, group, filters.count << 8 | blend);
    walk->layers += blend == REEL_BLEND_LAYER;
    tree_content(walk, parent, instance);
    walk->layers -= blend == REEL_BLEND_LAYER;
    if (filters.count || cuts || blend == REEL_BLEND_LAYER || walk->nodes->count != scope + 2 ||
        !tree_ends_in_one_quad(walk)) {
        tree_add_mark(walk, scope, REEL_NODE_END);
        return;
    }
    walk->nodes->items[scope] = walk->nodes->items[--walk->nodes->count];
    walk->nodes->items[scope].blend = (uint8_t)blend;
}

/* Makes the last node a mask's shape, and adds the keys that it clips. */
static void tree_mask(tree_walk *walk, tree_level *level, reel_instance *instance) {
    if (walk->in_mask_shape || walk->masks == REEL_MAX_MASK_NESTING) {
        walk->nodes->count--;
        return;
    }
    uint32_t scope = walk->nodes->count - 1;
    reel_node *shape = tree_add_copy(walk, scope);
    shape[-1].type = REEL_NODE_MASK;
    tree_note(walk, shape, REEL_NODE_MASK);
    walk->in_mask_shape = shape->in_mask_shape = true;
    tree_content(walk, level, instance);
    walk->in_mask_shape = false;
    tree_add_mark(walk, scope, REEL_NODE_MASKED);
    walk->masks++;
    tree_keys(walk, level, instance->style->clip_depth);
    walk->masks--;
    tree_add_mark(walk, scope, REEL_NODE_END);
}

/* Of the nodes that were added for an instance from `first` on, the one that has its matrix. */
static uint32_t tree_own_node(const tree_walk *walk, uint32_t first) {
    while (first < walk->nodes->count && walk->nodes->items[first].type > REEL_NODE_CLIP) first++;
    return first < walk->nodes->count ? first : REEL_NONE;
}

/* The long way, for any key. */
static REEL_POSE_APART void tree_instance(tree_walk *walk, tree_level *level, uint32_t key) {
    const reel_moment *moment = &walk->moment;
    if (!tree_reserve(walk, TREE_MOST_OWN_NODES)) return;
    reel_instance instance;
    reel_instance_read(moment, &level->clip, key, &instance);
    uint32_t first = walk->nodes->count;
    reel_node *node = tree_add(walk, level, &moment->data->keys.items[key], &instance);
    node->in_mask_shape = walk->in_mask_shape;
    for (uint32_t i = 0; i < walk->desc->part_count; i++) {
        if (reel_part_means(moment, &walk->desc->parts[i], &instance)) node->parts |= (uint32_t)1 << i;
    }
    bool found =
        walk->desc->sought && walk->found == REEL_NONE && reel_part_means(moment, walk->desc->sought, &instance);

    const reel_style *style = instance.style;
    bool is_idle = style->clip_depth ? reel_instance_is_vacant(moment, &level->clip, &instance)
                                     : instance.hidden && !walk->in_mask_shape;
    if (instance.hidden_by_rule || is_idle) {
        /* Things can still be attached to it. */
        node->type = REEL_NODE_CLIP;
        node->art = REEL_NONE;
        tree_note(walk, node, REEL_NODE_CLIP);
    } else if (style->clip_depth) {
        tree_mask(walk, level, &instance);
    } else if (!walk->in_mask_shape && (style->blend != REEL_BLEND_NORMAL || style->filters.count > 0)) {
        tree_group(walk, level, &instance);
    } else {
        tree_content(walk, level, &instance);
    }
    if (found) walk->found = tree_own_node(walk, first);
}

/* Most keys have no more than a matrix and a colour. Those take the short way. */
static void tree_keys(tree_walk *walk, tree_level *level, uint32_t last_depth) {
    const reel_pose_index *index = walk->moment.index;
    const reel_key *keys = walk->moment.data->keys.items;
    bool special = level->grid || walk->in_mask_shape || (walk->moment.drops_root && !level->clip.owner);
    uint32_t long_way = special ? REEL_TRAIT_ANY : walk->long_way;
    const uint32_t *at = level->at, *end = level->clip.keys_end;
    while (at < end && (last_depth == UINT32_MAX || reel_key_depth(&walk->moment, *at) <= last_depth)) {
        uint32_t key_index = *at++;
        const reel_key *key = &keys[key_index];
        if (REEL_POSE_RARELY(!reel_clip_shows(&level->clip, key))) continue;
        const reel_symbol_index *symbol = &index->symbols[key->symbol];
        if (REEL_POSE_RARELY((index->style_traits[key->style] & long_way) || (symbol->traits & REEL_TRAIT_ODD) ||
                             walk->nodes->count == walk->nodes->capacity)) {
            level->at = at;
            tree_instance(walk, level, key_index);
            at = level->at;
            continue;
        }
        reel_instance instance;
        tree_read_plain(walk, &level->clip, key, key_index, &instance);
        reel_node *node = tree_add(walk, level, key, &instance);
        if (!(symbol->still_traits & walk->restless)) {
            tree_note(walk, node, REEL_NODE_ART);
            continue;
        }
        instance.parent = level->clip.owner;
        instance.frame = REEL_NONE;
        instance.swapped_by = NULL;
        tree_clip(walk, level, &instance, node, false);
    }
    level->at = at;
}

static void tree_choose_ways(tree_walk *walk) {
    const reel_moment *moment = &walk->moment;
    const reel_tree_desc *desc = walk->desc;
    bool by_depth =
        (moment->overrides && moment->overrides->by_depth) || (desc->sought && reel_part_ends_in_depth(desc->sought));
    for (uint32_t i = 0; i < desc->part_count; i++) by_depth |= reel_part_ends_in_depth(&desc->parts[i]);
    walk->long_way = REEL_TRAIT_HIDDEN | REEL_TRAIT_MASK | REEL_TRAIT_BLEND | REEL_TRAIT_FILTERS;
    if (by_depth) walk->long_way |= REEL_TRAIT_ANY;
    if (moment->rule_count > 0 || desc->part_count > 0 || desc->sought) walk->long_way |= REEL_TRAIT_NAMED;
    /* Parts pair by their names, so those are never flattened away. */
    walk->restless = walk->long_way | REEL_TRAIT_LIVE | REEL_TRAIT_NAMED;
    if (!moment->scripts || (moment->overrides && moment->overrides->skin_frames))
        walk->restless |= REEL_TRAIT_DIRECTED;
    walk->makes_pages = !by_depth && !desc->no_pages;
}

bool reel_tree_sample(const reel_pose *pose, const reel_tree_desc *desc, reel_nodes *nodes,
                      const reel_allocator *allocator, reel_tree *tree) {
    tree_walk walk;
    tree_level root;
    *tree = (reel_tree){.first = nodes->count, .end = nodes->count, .found = REEL_NONE};
    if (!reel_moment_begin(&walk.moment, pose, &root.clip)) return true;
    if (!REEL_RESERVE(allocator, nodes, 1)) return false;
    walk.desc = desc;
    walk.nodes = nodes;
    walk.allocator = allocator;
    walk.shape = walk.masks = walk.layers = 0;
    walk.found = REEL_NONE;
    walk.in_mask_shape = walk.failed = false;
    tree_choose_ways(&walk);

    walk.first = nodes->count++;
    nodes->items[walk.first] = (reel_node){.matrix = reel_matrix_at(-walk.moment.origin.x, -walk.moment.origin.y, 1),
                                           .parent = REEL_NONE,
                                           .symbol = REEL_NONE,
                                           .art = REEL_NONE,
                                           .type = REEL_NODE_CLIP};
    root.tint = reel_tint_identity();
    root.node = root.identity = root.parts = 0;
    root.grid = NULL;
    root.at = root.clip.keys;
    tree_keys(&walk, &root, UINT32_MAX);
    *tree = (reel_tree){.first = walk.first, .end = nodes->count, .found = walk.found, .shape = walk.shape};
    return !walk.failed;
}
