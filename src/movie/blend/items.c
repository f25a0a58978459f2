/* From the inputs' trees to the items that a plan is made of. A sprite that never changes, or a clip with a page, stays
 * whole if every input shows it. Otherwise it is taken apart, because another sprite may hold the same images, and it
 * stays apart for as long as plans follow from each other. */
#include <math.h>
#include <string.h>

#include "movie/blend/plan.h"

bool reel_plan_table_reset(reel_plan_table *table, const reel_allocator *allocator, uint32_t row_count, uint32_t used) {
    uint32_t size = 16;
    while (size < 2 * (uint64_t)used && size < 1u << 28) size *= 2;
    if (!REEL_PLAN_RESIZE(allocator, &table->heads, size) || !REEL_PLAN_RESIZE(allocator, &table->next, row_count)) {
        return false;
    }
    memset(table->heads.items, 0xff, size * sizeof *table->heads.items);
    return true;
}

float reel_plan_item_area(const reel_blend_desc *blend, const reel_plan_item *item) {
    const reel_node *node = &blend->work->nodes.items[item->node];
    const float *rect = blend->pose.movie->index->symbols[reel_node_has_page(node) ? node->art : node->symbol].rect;
    float own = node->piece ? node->crop.width * node->crop.height : 4 * rect[2] * rect[3];
    if (reel_node_has_page(node)) own *= fabsf(node->page.a * node->page.d - node->page.b * node->page.c);
    float area = own * fabsf(item->world.a * item->world.d - item->world.b * item->world.c);
    return area > 0 && area < 1e18f ? area : 0;
}

static void items_make_leaf_node(const reel_pose_index *index, const reel_node *sprite, reel_plan_leaf row,
                                 reel_node *node) {
    const reel_leaf *leaf = &index->leaves.items[row.leaf];
    reel_tint tint = reel_tint_from(&sprite->color);
    tint = reel_tint_multiply(&tint, &leaf->color);
    reel_tint_store(&node->color, &tint);
    node->matrix = reel_node_has_page(sprite) ? reel_matrix_multiply(sprite->page, leaf->matrix) : leaf->matrix;
    node->symbol = node->art = leaf->symbol;
    node->identity = reel_tree_hash(sprite->identity, row.leaf + 1);
    node->style = 0;
    node->parts = sprite->parts;
    node->type = REEL_NODE_ART;
    node->blend = sprite->blend;
    node->piece = 0;
    node->in_mask_shape = sprite->in_mask_shape;
}

bool reel_plan_add_leaves(const reel_blend_desc *blend, const reel_plan_leaf *leaves, uint32_t count) {
    reel_nodes *nodes = &blend->work->nodes;
    if (!REEL_RESERVE(&blend->work->allocator, nodes, count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        items_make_leaf_node(blend->pose.movie->index, &nodes->items[leaves[i].node], leaves[i],
                             &nodes->items[nodes->count++]);
    }
    return true;
}

static bool items_is_whole_sprite(const reel_pose_index *index, const reel_node *node) {
    return node->type == REEL_NODE_ART && index->symbols[node->symbol].timeline != REEL_NONE;
}

/* The first node that was found to show the symbol, or REEL_NONE. */
static uint32_t items_first_showing(const reel_blend_work *work, uint32_t symbol) {
    uint32_t first = *reel_plan_table_head(&work->by_image, reel_tree_hash(0, symbol));
    while (first != REEL_NONE && work->nodes.items[first].symbol != symbol) first = work->by_image.next.items[first];
    return first;
}

static uint32_t items_first_of_symbol(reel_blend_work *work, uint32_t node) {
    uint32_t symbol = work->nodes.items[node].symbol, first = items_first_showing(work, symbol);
    if (first != REEL_NONE) return first;
    reel_plan_table_add(&work->by_image, reel_tree_hash(0, symbol), node);
    return node;
}

static bool items_choose_leaves(const reel_blend_desc *blend, const reel_blend_plan *old) {
    reel_blend_work *work = blend->work;
    const reel_pose_index *index = blend->pose.movie->index;
    uint32_t count = work->nodes.count;
    if (!reel_plan_table_reset(&work->by_image, &work->allocator, count, count / 2) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->round, count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->waiting, count)) {
        return false;
    }
    /* By a symbol's first node: how many inputs, from the first and with no gap, show it. */
    uint32_t *inputs_showing = work->round.items, *first_of = work->waiting.items;
    for (uint32_t input = 0; input < blend->input_count; input++) {
        for (uint32_t i = work->trees.items[input].first; i < work->trees.items[input].end; i++) {
            first_of[i] =
                items_is_whole_sprite(index, &work->nodes.items[i]) ? items_first_of_symbol(work, i) : REEL_NONE;
            if (first_of[i] == i) inputs_showing[i] = 0;
            if (first_of[i] != REEL_NONE && inputs_showing[first_of[i]] == input) inputs_showing[first_of[i]]++;
        }
    }
    for (uint32_t i = 0; old && i < old->leaf_count; i++) {
        uint32_t first = items_first_showing(work, old->leaves[i].symbol);
        if (first != REEL_NONE) inputs_showing[first] = 0;
    }
    work->leaves.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (first_of[i] == REEL_NONE || inputs_showing[first_of[i]] == blend->input_count) continue;
        const reel_symbol_index *symbol = &index->symbols[work->nodes.items[i].art];
        if (!REEL_RESERVE(&work->allocator, &work->leaves, symbol->still_count)) return false;
        for (uint32_t leaf = 0; leaf < symbol->still_count; leaf++) {
            work->leaves.items[work->leaves.count++] =
                (reel_plan_leaf){i, symbol->first_leaf + leaf, work->nodes.items[i].symbol};
        }
    }
    return true;
}

/* There is room for it. */
static reel_plan_item *items_add(const reel_blend_desc *blend, uint32_t node_index, uint32_t input,
                                 uint32_t parent_node) {
    reel_blend_work *work = blend->work;
    const reel_node *node = &work->nodes.items[node_index];
    work->item_of.items[node_index] = work->items.count;
    reel_plan_item *item = &work->items.items[work->items.count++];
    item->node = node_index;
    item->input = (uint16_t)input;
    item->type = node->type;
    item->look = reel_node_look(blend->pose.movie, node);
    item->joint = item->old_side = item->next_side = item->next_use = item->match = REEL_NONE;
    item->end = work->items.count;
    item->turn = 0;
    item->in_order = 0;
    item->waiting = item->known = false;
    item->parent = parent_node == REEL_NONE ? REEL_NONE : work->item_of.items[parent_node];
    if (item->parent == REEL_NONE || item->type > REEL_NODE_CLIP) {
        item->world = node->matrix;
        item->image = item->name = item->path = 0;
        return item;
    }

    const reel_plan_item *parent = &work->items.items[item->parent];
    reel_affine outer = reel_affine_from(&parent->world), world = reel_affine_multiply(&outer, &node->matrix);
    item->world = reel_affine_matrix(&world);
    /* Nothing pairs across the edge of a layer's parts, or of a mask's shape. */
    uint32_t kind = reel_tree_hash(node->parts, (uint32_t)node->piece << 1 | node->in_mask_shape);
    reel_string name = blend->pose.movie->data.styles.items[node->style].name;
    item->image = reel_tree_hash(kind, node->symbol + 1);
    item->name = name ? reel_tree_hash(kind, name) | 1u << 31 : 0;
    item->path = name ? reel_tree_hash(parent->path, name) : parent->path;
    return item;
}

bool reel_plan_list_items(const reel_blend_desc *blend, const reel_blend_plan *old) {
    reel_blend_work *work = blend->work;
    uint32_t first_leaf = work->nodes.count, leaf = 0;
    if (!items_choose_leaves(blend, old) || !reel_plan_add_leaves(blend, work->leaves.items, work->leaves.count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->item_of, work->nodes.count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->items, work->nodes.count)) {
        return false;
    }
    work->items.count = 0;
    /* Until its END, an open scope's `end` is the scope around it. */
    uint32_t open = REEL_NONE;
    for (uint32_t input = 0; input < blend->input_count; input++) {
        reel_tree tree = work->trees.items[input];
        for (uint32_t node = tree.first; node < tree.end; node++) {
            uint32_t parent = node == tree.first ? REEL_NONE : tree.first + work->nodes.items[node].parent;
            reel_plan_item *item = items_add(blend, node, input, parent);
            if (item->type == REEL_NODE_GROUP || item->type == REEL_NODE_MASK) {
                item->end = open;
                open = work->items.count - 1;
            } else if (item->type == REEL_NODE_END) {
                reel_plan_item *scope = &work->items.items[open];
                open = scope->end;
                scope->end = work->items.count;
            }
            for (; leaf < work->leaves.count && work->leaves.items[leaf].node == node; leaf++) {
                item->type = REEL_NODE_CLIP;
                items_add(blend, first_leaf + leaf, input, node);
            }
        }
    }
    return true;
}
