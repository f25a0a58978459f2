#include "movie/blend/shelf.h"

#include <string.h>

#include "movie/pose/events.h"
#include "movie/pose/instance.h"

/* What does not fit is sampled each time. */
enum { SHELF_SLOTS = 2048, SHELF_NODES = 18000 };

/* All that a tree depends on. */
typedef struct shelf_key {
    const reel_movie *movie;
    int64_t tick;
    uint32_t animation, options;
} shelf_key;

typedef struct shelf_slot {
    shelf_key key;
    uint64_t clearings; /* The slot is empty unless the shelf has the same count. */
    uint64_t shape;
    uint32_t first, count;
} shelf_slot;

struct reel_shelf {
    uint64_t clearings;
    uint32_t node_count;
    shelf_slot slots[SHELF_SLOTS]; /* By hash. A later tree takes an earlier one's. */
    reel_node nodes[SHELF_NODES];
};

reel_shelf *reel_shelf_create(const reel_allocator *allocator) {
    /* The nodes are not zeroed, so that a small crowd never touches most of them. */
    reel_shelf *shelf = reel_resize(allocator, NULL, 1, sizeof *shelf);
    if (shelf) memset(shelf, 0, offsetof(reel_shelf, nodes));
    return shelf;
}

void reel_shelf_clear(reel_shelf *shelf) {
    shelf->clearings++;
    shelf->node_count = 0;
}

/* Returns false if the tree may be this character's alone. */
static bool shelf_make_key(const reel_pose *pose, const reel_tree_desc *desc, shelf_key *key) {
    const reel_movie *movie = pose->movie;
    bool is_dressed = pose->overrides && (pose->overrides->rules.count > 0 || pose->overrides->skin_frames);
    if (is_dressed || pose->smooth || desc->part_count > 0 || desc->sought) return false;
    int64_t tick = reel_ticks_floor(reel_movie_ticks(movie, pose->time));
    const reel_animation_index *animation = &movie->index->animations[pose->animation];
    if (pose->once) {
        int64_t last = (int64_t)reel_pose_playhead(pose).pass - 1;
        tick = tick < 0 ? 0 : tick < last ? tick : last;
    }
    if (animation->period > 0 && tick > animation->prefix && !pose->no_scripts)
        tick = animation->prefix + reel_wrap_ticks(tick - animation->prefix, animation->period);
    uint32_t options = (uint32_t)pose->root << 2 | (uint32_t)pose->no_scripts << 1 | desc->no_pages;
    *key = (shelf_key){movie, tick, pose->animation, options};
    return true;
}

static bool shelf_same_key(const shelf_key *a, const shelf_key *b) {
    return a->movie == b->movie && a->tick == b->tick && a->animation == b->animation && a->options == b->options;
}

/* The ticks of one animation take slots in a row. */
static shelf_slot *shelf_slot_for(reel_shelf *shelf, const shelf_key *key) {
    uint32_t start = reel_tree_hash((uint32_t)(uintptr_t)key->movie, key->animation << 4 | key->options);
    return &shelf->slots[(start + (uint32_t)key->tick) % SHELF_SLOTS];
}

bool reel_shelf_sample(reel_shelf *shelf, const reel_pose *pose, const reel_tree_desc *desc, reel_nodes *nodes,
                       const reel_allocator *allocator, reel_tree *tree) {
    shelf_key key;
    if (!shelf || !shelf_make_key(pose, desc, &key)) return reel_tree_sample(pose, desc, nodes, allocator, tree);
    shelf_slot *slot = shelf_slot_for(shelf, &key);
    if (slot->clearings == shelf->clearings && shelf_same_key(&slot->key, &key)) {
        if (!REEL_RESERVE(allocator, nodes, slot->count)) return false;
        *tree = (reel_tree){nodes->count, nodes->count + slot->count, REEL_NONE, slot->shape};
        memcpy(&nodes->items[tree->first], &shelf->nodes[slot->first], slot->count * sizeof *shelf->nodes);
        nodes->count = tree->end;
        return true;
    }
    if (!reel_tree_sample(pose, desc, nodes, allocator, tree)) return false;
    uint32_t count = tree->end - tree->first;
    if (count > SHELF_NODES - shelf->node_count) return true;
    *slot = (shelf_slot){key, shelf->clearings, tree->shape, shelf->node_count, count};
    memcpy(&shelf->nodes[slot->first], &nodes->items[tree->first], count * sizeof *shelf->nodes);
    shelf->node_count += count;
    return true;
}
