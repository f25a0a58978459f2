/* The walk of pose/walk.c, keeping the hierarchy that it multiplies out. */
#include "movie/blend/tree.h"

#include "movie/pose/nine_slice.h"
#include "movie/pose/walk.h"

typedef struct tree_walk {
    reel_moment moment;
    const reel_tree_desc *desc;
    reel_nodes *nodes;
    const reel_allocator *allocator;
    reel_tree *tree;
    uint32_t long_way; /* The traits of the keys that need an instance of their own. */
    uint32_t masks, layers;
    bool flattens, in_mask_shape, failed;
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

static inline uint64_t tree_mix(uint64_t shape, uint64_t value) {
    return (shape << 7 | shape >> 57) + value * 0x9e3779b97f4a7c15u;
}

static inline uint32_t tree_identify(const tree_walk *walk, const tree_level *level, uint32_t key, uint32_t symbol) {
    uint32_t place = walk->moment.index->keys[key].lane * 0x85ebca6bu + walk->moment.data->keys.items[key].placed;
    return reel_tree_hash(level->identity + symbol * 0xc2b2ae35u, place);
}

/* Returns its index. */
static uint32_t tree_add(tree_walk *walk, const reel_node *node, reel_node_type type) {
    if (!REEL_PUSH(walk->allocator, walk->nodes, *node)) {
        walk->failed = true;
        return REEL_NONE;
    }
    walk->nodes->items[walk->nodes->count - 1].type = (uint8_t)type;
    /* Plain art adds only its identity, so that the short way gives the same hash. */
    const reel_style *style = &walk->moment.data->styles.items[node->style];
    uint32_t filters = type == REEL_NODE_GROUP ? reel_tree_hash(style->filters.first, style->filters.count) : 0;
    uint32_t ratio = reel_node_ratio(walk->moment.index, walk->moment.data, node);
    uint32_t look = reel_tree_hash(filters, type | (uint32_t)node->blend << 8 | ratio << 16);
    walk->tree->shape = tree_mix(walk->tree->shape, (uint64_t)look << 32 | node->identity);
    return walk->nodes->count - 1;
}

static void tree_add_pieces(tree_walk *walk, const tree_level *parent, const reel_instance *instance,
                            const reel_node *node) {
    reel_grid_piece pieces[9];
    const reel_symbol_index *symbol = &walk->moment.index->symbols[instance->symbol];
    uint32_t count = reel_grid_cut(parent->grid, symbol, instance->matrix, pieces);
    for (uint32_t i = 0; i < count; i++) {
        reel_node piece = *node;
        piece.matrix = pieces[i].matrix;
        piece.crop = pieces[i].crop;
        piece.piece = (uint8_t)(i + 1);
        piece.identity += i;
        tree_add(walk, &piece, REEL_NODE_ART);
    }
}

static void tree_content(tree_walk *walk, const tree_level *parent, reel_instance *instance, const reel_node *node) {
    const reel_symbol_index *symbol = &walk->moment.index->symbols[instance->symbol];
    if (symbol->timeline == REEL_NONE && parent->grid) {
        tree_add_pieces(walk, parent, instance, node);
        return;
    }
    if (symbol->timeline == REEL_NONE || (!(symbol->traits & REEL_TRAIT_LIVE) && walk->flattens)) {
        tree_add(walk, node, REEL_NODE_ART);
        return;
    }
    tree_level level;
    reel_grid grid;
    level.node = tree_add(walk, node, REEL_NODE_CLIP);
    level.tint = reel_tint_from(&node->color);
    level.identity = node->identity;
    level.parts = node->parts;
    reel_clip_open(&walk->moment, &parent->clip, instance, &level.clip);
    bool has_grid = walk->moment.index->timelines[symbol->timeline].has_grid;
    level.grid = has_grid && reel_grid_make(&walk->moment, &level.clip, &grid) ? &grid : NULL;
    level.at = level.clip.keys;
    tree_keys(walk, &level, UINT32_MAX);
}

static void tree_group(tree_walk *walk, const tree_level *parent, reel_instance *instance, reel_node *node) {
    const reel_symbol_index *symbol = &walk->moment.index->symbols[instance->symbol];
    reel_blend blend = (reel_blend)instance->style->blend;
    bool filtered = instance->style->filters.count > 0, cuts = blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE;
    if (cuts && walk->layers == 0) return;
    if (!filtered && blend == REEL_BLEND_LAYER) {
        bool swaps = walk->moment.overrides && walk->moment.overrides->swaps;
        if (!(symbol->inner_traits & REEL_TRAIT_BLEND) && !swaps) {
            tree_content(walk, parent, instance, node);
            return;
        }
    } else if (!filtered && !cuts && symbol->leaf_count == 1 && walk->flattens && !parent->grid) {
        node->blend = (uint8_t)blend;
        tree_add(walk, node, REEL_NODE_ART);
        return;
    }

    reel_node group = *node;
    group.blend = (uint8_t)blend;
    group.filters = instance->filters;
    *(filtered ? &node->color : &group.color) = reel_color_identity();
    tree_add(walk, &group, REEL_NODE_GROUP);
    walk->layers += blend == REEL_BLEND_LAYER;
    tree_content(walk, parent, instance, node);
    walk->layers -= blend == REEL_BLEND_LAYER;
    tree_add(walk, &group, REEL_NODE_END);
}

static void tree_mask(tree_walk *walk, tree_level *level, reel_instance *instance, reel_node *node) {
    if (walk->in_mask_shape || walk->masks == REEL_MAX_MASK_NESTING) return;
    tree_add(walk, node, REEL_NODE_MASK);
    walk->in_mask_shape = node->in_mask_shape = true;
    tree_content(walk, level, instance, node);
    walk->in_mask_shape = node->in_mask_shape = false;
    tree_add(walk, node, REEL_NODE_MASKED);
    walk->masks++;
    tree_keys(walk, level, instance->style->clip_depth);
    walk->masks--;
    tree_add(walk, node, REEL_NODE_END);
}

/* Of the nodes that were added for an instance from `first` on, the one that has its matrix. */
static uint32_t tree_own_node(const tree_walk *walk, uint32_t first) {
    while (first < walk->nodes->count && walk->nodes->items[first].type > REEL_NODE_CLIP) first++;
    return first < walk->nodes->count ? first : REEL_NONE;
}

/* The long way, for any key. */
static REEL_POSE_APART void tree_instance(tree_walk *walk, tree_level *level, uint32_t key) {
    const reel_moment *moment = &walk->moment;
    reel_instance instance;
    reel_instance_read(moment, &level->clip, key, &instance);
    reel_node node = {.matrix = *instance.matrix, .parent = level->node, .symbol = instance.symbol};
    reel_tint tint = reel_tint_multiply(&level->tint, instance.color);
    reel_tint_store(&node.color, &tint);
    node.identity = tree_identify(walk, level, key, instance.symbol);
    node.style = moment->data->keys.items[key].style;
    node.parts = level->parts;
    node.in_mask_shape = walk->in_mask_shape;
    for (uint32_t i = 0; i < walk->desc->part_count; i++) {
        if (reel_part_means(moment, &walk->desc->parts[i], &instance)) node.parts |= (uint32_t)1 << i;
    }
    uint32_t first = walk->nodes->count;
    bool found =
        walk->desc->sought && walk->tree->found == REEL_NONE && reel_part_means(moment, walk->desc->sought, &instance);

    const reel_style *style = instance.style;
    if (instance.hidden_by_rule || (instance.hidden && !style->clip_depth && !walk->in_mask_shape)) {
        /* Things can still be attached to it. */
        tree_add(walk, &node, REEL_NODE_CLIP);
    } else if (style->clip_depth) {
        tree_mask(walk, level, &instance, &node);
    } else if (!walk->in_mask_shape && (style->blend != REEL_BLEND_NORMAL || style->filters.count > 0)) {
        tree_group(walk, level, &instance, &node);
    } else {
        tree_content(walk, level, &instance, &node);
    }
    if (found) walk->tree->found = tree_own_node(walk, first);
}

/* Most keys show a symbol that never changes, with no more than a matrix and a colour; those take the short way. */
static void tree_keys(tree_walk *walk, tree_level *level, uint32_t last_depth) {
    const reel_pose_index *index = walk->moment.index;
    const reel_key *keys = walk->moment.data->keys.items;
    const reel_style *styles = walk->moment.data->styles.items;
    bool special = level->grid || walk->in_mask_shape || (walk->moment.drops_root && !level->clip.owner);
    uint32_t long_way = special ? REEL_TRAIT_ANY : walk->long_way;
    uint32_t frame = level->clip.position.frame, next_frame = level->clip.next_frame;
    const uint32_t *at = level->at, *end = level->clip.keys_end;
    reel_nodes *nodes = walk->nodes;
    while (at < end && (last_depth == UINT32_MAX || reel_key_depth(&walk->moment, *at) <= last_depth)) {
        uint32_t key_index = *at++;
        const reel_key *key = &keys[key_index];
        if (frame - key->start >= key->duration) continue;
        uint32_t traits = index->style_traits[key->style] | index->symbols[key->symbol].traits;
        if (traits & long_way || next_frame - key->start >= key->duration || nodes->count == nodes->capacity) {
            level->at = at;
            tree_instance(walk, level, key_index);
            at = level->at;
            continue;
        }
        reel_node *node = &nodes->items[nodes->count++];
        uint32_t identity = tree_identify(walk, level, key_index, key->symbol);
        reel_tint tint = reel_tint_multiply(&level->tint, &styles[key->style].color);
        reel_tint_store(&node->color, &tint);
        node->matrix = key->matrix;
        node->parent = level->node;
        node->symbol = key->symbol;
        node->identity = identity;
        node->style = key->style;
        node->parts = level->parts;
        node->type = REEL_NODE_ART;
        node->blend = REEL_BLEND_NORMAL;
        node->piece = 0;
        node->in_mask_shape = false;
        walk->tree->shape = tree_mix(walk->tree->shape, identity);
    }
    level->at = at;
}

static bool tree_needs_every_instance(const reel_moment *moment, const reel_tree_desc *desc) {
    bool by_depth = moment->overrides && moment->overrides->by_depth;
    for (uint32_t i = 0; i < desc->part_count; i++) by_depth |= reel_part_ends_in_depth(&desc->parts[i]);
    return by_depth || (desc->sought && reel_part_ends_in_depth(desc->sought));
}

bool reel_tree_sample(const reel_pose *pose, const reel_tree_desc *desc, reel_nodes *nodes,
                      const reel_allocator *allocator, reel_tree *tree) {
    tree_walk walk;
    tree_level root;
    *tree = (reel_tree){.first = nodes->count, .end = nodes->count, .found = REEL_NONE};
    if (!reel_moment_begin(&walk.moment, pose, &root.clip)) return true;
    walk.desc = desc;
    walk.nodes = nodes;
    walk.allocator = allocator;
    walk.tree = tree;
    walk.masks = walk.layers = 0;
    walk.in_mask_shape = walk.failed = false;
    walk.flattens = !tree_needs_every_instance(&walk.moment, desc);
    bool by_name = walk.moment.rule_count > 0 || desc->part_count > 0 || desc->sought;
    walk.long_way = REEL_TRAIT_HIDDEN | REEL_TRAIT_MASK | REEL_TRAIT_BLEND | REEL_TRAIT_FILTERS | REEL_TRAIT_LIVE |
                    (by_name ? REEL_TRAIT_NAMED : 0) | (walk.flattens ? 0 : REEL_TRAIT_ANY);

    reel_node node = {.color = reel_color_identity(), .parent = REEL_NONE, .symbol = REEL_NONE};
    node.matrix = reel_matrix_at(-walk.moment.origin.x, -walk.moment.origin.y, 1);
    root.node = tree_add(&walk, &node, REEL_NODE_CLIP);
    root.tint = reel_tint_identity();
    root.identity = root.parts = 0;
    root.grid = NULL;
    root.at = root.clip.keys;
    tree_keys(&walk, &root, UINT32_MAX);
    tree->end = nodes->count;
    return !walk.failed;
}
