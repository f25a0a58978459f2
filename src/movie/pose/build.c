/* Builds a pose: goes down the tree of clips and makes a node for each instance, mask, group and 9-slice piece. */
#include "movie/pose/build.h"

#include "movie/dressing.h"
#include "movie/pose/cache.h"
#include "movie/pose/nine_slice.h"

/* Masks nested deeper than this inside each other are left out. */
enum { BUILD_MAX_MASKS = 256 };
#define BUILD_FAINT_ALPHA 0.6f
/* A row grows by enough for both poses of most fades. */
enum { BUILD_SPARE_NODES = 96 };
/* How many cached nodes are copied at once to put skins among them. */
enum { BUILD_SKINNED_NODES = 48 };
/* With fewer parts than this for each slot, a skinned row's tree is quicker than its flat form in pieces. */
enum { BUILD_PARTS_PER_SLOT = 8 };
/* Pixels that a filter's rounding can add to its margin. */
enum { BUILD_FILTER_SLACK = 16 };

typedef struct build_state {
    reel_moment moment;
    const reel_build_desc *desc;
    const reel_row_cache *cache; /* NULL if it is not to be used. */
    reel_path_filter watched;    /* The paths of the overrides and of the desc's parts. */
    uint32_t rebuilt;            /* The traits of the cached nodes that may have to be built again. */
    int64_t parts_left;          /* Swaps can make a pose larger than any that was checked at loading. */
    uint64_t work;
    uint32_t mask_count;
    uint32_t mask_depths[BUILD_MAX_MASKS]; /* The last depth that each open mask clips. */
    /* By level, the way to the present cached node: each level's parent in the row, or with no row in `nodes`. The last
     * two are filled in only when a path or a clock needs them. */
    uint32_t parents[REEL_CACHED_LEVELS + 1];
    reel_node nodes[REEL_CACHED_LEVELS + 1];
    reel_instance instances[REEL_CACHED_LEVELS];
    reel_clip clips[REEL_CACHED_LEVELS];
} build_state;

/* A clip whose instances are being built. */
typedef struct build_parent {
    reel_clip clip;
    const reel_node *node;
    uint32_t index;        /* Of its node in the row. */
    const reel_grid *grid; /* If its shapes are sliced. */
} build_parent;

static void build_instance(build_state *state, const build_parent *parent, uint32_t key);

static uint32_t build_level(const build_parent *parent) {
    return parent->clip.owner ? parent->clip.owner->level + 1 : 0;
}

static REEL_NOINLINE bool build_grow_row(const reel_build_desc *desc, uint32_t extra) {
    reel_row *row = desc->row;
    uint32_t capacity = row->count + extra + row->count / 2 + BUILD_SPARE_NODES;
    reel_node *items = reel_scratch_grow(desc->scratch, row->items, row->capacity, capacity, sizeof *items);
    if (items) row->items = items, row->capacity = capacity;
    return items != NULL;
}

static inline bool build_reserve(const reel_build_desc *desc, uint32_t extra) {
    return !desc->scratch->failed && (extra <= desc->row->capacity - desc->row->count || build_grow_row(desc, extra));
}

uint64_t reel_structure_add_node(uint64_t structure, const reel_movie_data *data, const reel_node *node) {
    uint64_t look =
        (uint64_t)node->id << 32 | (uint32_t)(node->type | node->blend << 4 | node->flags << 12 | node->piece << 20);
    uint64_t named = node->shape, effects = 0;
    if (node->key != REEL_NONE) {
        const reel_style *style = reel_node_style(data, node);
        named = named << 32 | style->name;
        effects = style->filters.count > 0 ? (uint64_t)(style->filters.first + 1) << 16 | style->ratio : style->ratio;
    }
    return reel_structure_add(structure,
                              look * 0xbf58476d1ce4e5b9u + reel_structure_add(effects * 0x94d049bb133111ebu, named));
}

/* A CLIP, but for its matrices and its colour. An initializer would clear those too, at several times the cost. */
REEL_INLINE void build_begin_node(reel_node *node, uint32_t parent, uint32_t key, uint32_t symbol, float weight) {
    node->parent = parent, node->key = key, node->shape = symbol, node->weight = weight;
    node->id = node->parts = node->source = 0;
    node->type = REEL_NODE_CLIP, node->blend = node->flags = node->piece = 0;
}

/* Returns its index in the row. */
static uint32_t build_keep(const build_state *state, const reel_node *node) {
    reel_row *row = state->desc->row;
    if (!build_reserve(state->desc, 1)) return 0;
    row->structure = reel_structure_add_node(row->structure, state->moment.data, node);
    row->items[row->count] = *node;
    return row->count++;
}

/* Passes a node on, and returns its index in the row. */
static inline uint32_t build_add(build_state *state, reel_node *node, const reel_instance *instance) {
    const reel_build_desc *desc = state->desc;
    if (desc->emitter && node->type != REEL_NODE_CLIP) reel_emit_node(desc->emitter, node);
    if (desc->visit) desc->visit(desc->user, node, &state->moment, instance);
    return desc->row ? build_keep(state, node) : 0;
}

/* A mask's marks count with the clip that it is in, so that a mask that is asked about gives its own area. */
static REEL_NOINLINE void build_mark(build_state *state, reel_node_type type, const reel_node *like, uint32_t parent,
                                     const reel_instance *instance) {
    reel_node mark = *like;
    mark.type = (uint8_t)type;
    mark.parent = parent;
    mark.blend = REEL_BLEND_NORMAL;
    build_add(state, &mark, instance);
}

static uint32_t build_parts_meaning(const build_state *state, const reel_instance *instance) {
    uint32_t parts = 0;
    for (uint32_t i = 0; i < state->desc->part_count; i++)
        parts |= (uint32_t)reel_part_means(&state->moment, &state->desc->parts[i], instance) << i;
    return parts;
}

static reel_group_filters build_filters(const reel_moment *moment, uint32_t style, uint32_t next_key) {
    bool moves = next_key != REEL_NONE && moment->fraction > 0;
    return moves ? (reel_group_filters){style, moment->data->keys.items[next_key].style, moment->fraction}
                 : (reel_group_filters){style, style, 0};
}

/* From the keys. */

static void build_keys(build_state *state, const build_parent *parent) {
    const reel_clip *clip = &parent->clip;
    uint32_t outer_masks = state->mask_count;
    state->work += (uint64_t)(clip->keys_end - clip->keys);
    for (const uint32_t *at = clip->keys;; at++) {
        bool ends = at == clip->keys_end || state->parts_left <= 0;
        for (; state->mask_count > outer_masks; state->mask_count--) {
            if (!ends && reel_key_depth(&state->moment, *at) <= state->mask_depths[state->mask_count - 1]) break;
            build_mark(state, REEL_NODE_END, parent->node, parent->index, NULL);
        }
        if (ends) return;
        if (reel_clip_shows(clip, &state->moment.data->keys.items[*at])) build_instance(state, parent, *at);
    }
}

/* From the row cache. */

REEL_INLINE void build_copy_look(reel_node *node, const reel_cached_node *cached) {
    enum { TO = offsetof(reel_node, key), FROM = offsetof(reel_cached_node, key), SIZE = 16 };
    _Static_assert(offsetof(reel_node, piece) == TO + SIZE - 1 && offsetof(reel_cached_node, piece) == FROM + SIZE - 1,
                   "a node and a cached node must be laid out alike");
    memcpy((char *)node + TO, (const char *)cached + FROM, SIZE);
}

/* On a level of its row. */
static const reel_cached_node *build_ancestor(const reel_cached_node *cached, uint32_t level) {
    while (cached->level > level) cached -= cached->up;
    return cached;
}

/* Whether it cannot be taken from the row: it is a link, may have another skin or group, or wraps a shape that is
 * watched. */
static inline bool build_needs_its_key(const build_state *state, const reel_cached_node *cached, uint32_t level) {
    return cached->traits & state->rebuilt || cached->shape_traits & reel_path_filter_at(state->watched, level + 1);
}

static inline bool build_may_be_watched(const build_state *state, const reel_cached_node *cached, uint32_t level) {
    return build_needs_its_key(state, cached, level) || cached->traits & reel_path_filter_at(state->watched, level);
}

/* Whether an override, a skin or a watched part may concern it. */
static bool build_is_watched(const build_state *state, const reel_cached_node *cached, uint32_t level) {
    if (build_needs_its_key(state, cached, level)) return true;
    return cached->traits & reel_path_filter_at(state->watched, level) &&
           (state->desc->part_count > 0 || reel_rules_may_mean(&state->moment, cached->key));
}

/* Runs the passes on a cached node's instance. Returns NULL if they change more than its matrix and its colour. */
static REEL_NOINLINE const reel_instance *build_passes(build_state *state, const build_parent *top,
                                                       const reel_cached_node *cached, bool is_watched,
                                                       uint32_t *parts) {
    const reel_moment *moment = &state->moment;
    uint32_t first = build_level(top), level = first + cached->level;
    if (build_needs_its_key(state, cached, level)) return NULL;
    reel_instance *instance = &state->instances[level];
    for (uint32_t i = is_watched ? first : level; i <= level; i++) {
        const reel_instance *parent = i > first && is_watched ? &state->instances[i - 1] : top->clip.owner;
        reel_instance_begin(moment, parent, build_ancestor(cached, i - first)->key, &state->instances[i]);
    }
    instance->next_key = cached->next_key;
    if (cached->next_key != REEL_NONE && moment->fraction > 0) reel_smooth_pass(moment, instance);
    if (!is_watched) return instance;
    if (state->desc->part_count) *parts = build_parts_meaning(state, instance);
    if (!moment->overrides || !reel_override_pass(moment, instance)) return instance;
    bool is_same = !instance->swapped_by && instance->frame == REEL_NONE && !instance->hidden_by_rule &&
                   instance->hidden == instance->style->hidden && !instance->slot_rule && !instance->matrix_rule;
    return is_same ? instance : NULL;
}

/* Builds a cached node's instance from its key instead. The clips above it are opened for their clocks. */
static REEL_NOINLINE void build_again(build_state *state, const build_parent *top, const reel_cached_node *cached) {
    /* Its cached nodes are left out, even if the limit of parts lets none take their place. */
    reel_row *row = state->desc->row;
    if (row) row->structure = reel_structure_add(row->structure, cached->key);
    if (cached->level == 0) {
        build_instance(state, top, cached->key);
        return;
    }
    const reel_clip *clip = &top->clip;
    uint32_t first = build_level(top), above = first + cached->level - 1;
    for (uint32_t i = first; i <= above; clip = &state->clips[i++]) {
        reel_instance_begin(&state->moment, clip->owner, build_ancestor(cached, i - first)->key, &state->instances[i]);
        reel_clip_open(&state->moment, clip, &state->instances[i], &state->clips[i]);
    }
    /* The row may move as it grows. */
    if (row) state->nodes[above + 1] = row->items[state->parents[above + 1]];
    build_instance(state, &(build_parent){*clip, &state->nodes[above + 1], state->parents[above + 1], NULL},
                   cached->key);
}

/* The last of the cached nodes that stand for the same instance as `first`, or for what is inside it. */
static const reel_cached_node *build_last_of_instance(const reel_cached_node *first, const reel_cached_node *end) {
    const reel_cached_node *last = first;
    while (last + 1 < end && (last[1].level > first->level || last[1].key == first->key)) last++;
    return last;
}

/* Takes cached nodes as they are, up to the first that may need the passes, which it returns. `emits` is a constant, so
 * that the compiler makes one loop for the emitter and one for rows. */
REEL_INLINE const reel_cached_node *build_nodes(build_state *state, uint32_t first_level,
                                                const reel_cached_node *cached, const reel_cached_node *end,
                                                const reel_color_transform *colors, bool emits) {
    const reel_build_desc *desc = state->desc;
    if (!emits && !build_reserve(desc, (uint32_t)(end - cached))) return end;
    const uint32_t watched = state->watched.traits | state->rebuilt;
    const uint32_t smoothed = state->moment.fraction > 0 ? REEL_CACHED_MOVES | REEL_CACHED_RECOLORS : 0;
    uint32_t *parents = state->parents + first_level;
    reel_node *nodes = emits ? state->nodes + first_level : desc->row->items;
    uint32_t count = emits ? 0 : desc->row->count;
    for (; cached < end; cached++) {
        size_t level = cached->level, parent_index = emits ? level : parents[level];
        if (REEL_UNLIKELY(cached->traits & watched) && build_may_be_watched(state, cached, first_level + cached->level))
            break;
        const reel_node *parent = &nodes[parent_index];
        reel_node *node = &nodes[emits ? level + 1 : count];
        reel_affine local = reel_affine_from(&cached->matrix);
        reel_tint tint = reel_tint_from(&parent->color);
        if (cached->how & (smoothed | REEL_CACHED_TINTS | REEL_CACHED_OWN_COLOR)) {
            if (cached->how & smoothed & REEL_CACHED_RECOLORS) break;
            if (cached->how & smoothed)
                local = reel_affine_smooth(local, &state->moment.data->keys.items[cached->next_key].matrix,
                                           state->moment.fraction);
            if (cached->how & REEL_CACHED_OWN_COLOR) tint = reel_tint_identity();
            if (cached->color) tint = reel_tint_multiply(&tint, &colors[cached->color]);
            if (cached->type == REEL_NODE_GROUP)
                node->filters = build_filters(&state->moment, cached->shape, cached->next_key);
        }
        reel_affine world = reel_matrix_carry(&parent->world, local);
        if (emits && cached->type == REEL_NODE_SHAPE && !(cached->flags & REEL_NODE_IN_MASK) &&
            reel_emit_simple(desc->emitter, cached->shape, (reel_blend)cached->blend, world, &tint))
            continue;

        reel_tint_store(&node->color, &tint);
        reel_affine_store(&node->world, world);
        build_copy_look(node, cached);
        if (emits && cached->type != REEL_NODE_CLIP) reel_emit_node(desc->emitter, node);
        if (emits) continue;
        parents[level + 1] = count++;
        reel_affine_store(&node->local, local);
        node->parent = (uint32_t)parent_index, node->source = 0;
        node->id = parent->id + cached->id;
        node->flags = cached->flags | (parent->flags & REEL_NODE_FAINT);
        memcpy((char *)node + offsetof(reel_node, parts), (const char *)parent + offsetof(reel_node, parts),
               8); /* And `weight`. */
    }
    if (!emits) desc->row->count = count;
    return cached;
}

static REEL_NOINLINE const reel_cached_node *build_run(build_state *state, uint32_t level,
                                                       const reel_cached_node *first, const reel_cached_node *end,
                                                       const reel_color_transform *colors) {
    return state->desc->emitter ? build_nodes(state, level, first, end, colors, true)
                                : build_nodes(state, level, first, end, colors, false);
}

/* Turns the copy of a cached slot into one with its chosen skin, whose nodes it writes after it. Returns the last, or
 * NULL if they do not fit before `end` or may need the passes. */
REEL_INLINE reel_cached_node *build_copy_skin(build_state *state, reel_cached_node *slot, const reel_cached_node *end) {
    const reel_pose_index *index = state->moment.index;
    slot->shape = state->moment.data->keys.items[slot->key].symbol;
    uint32_t timeline = index->symbols[slot->shape].timeline, frame = reel_skin_frame(&state->moment, timeline);
    const reel_timeline_index *notes = &index->timelines[timeline];
    if (notes->cached.period == 0 || notes->content.inner_traits & (state->watched.traits | state->rebuilt))
        return NULL;
    const reel_cached_row *row = &state->cache->rows.items[notes->cached.first_row + frame];
    const reel_cached_node *skin = state->cache->tree.items + row->tree;
    uint32_t count = row[1].tree - row->tree;
    if (count >= (size_t)(end - slot) || row->parts > state->parts_left) return NULL;
    state->parts_left -= row->parts;
    reel_row *kept = state->desc->row;
    if (kept) kept->structure = reel_structure_add(kept->structure, (uint64_t)slot->key << 32 | frame);
    slot->traits = 0;
    const uint32_t *keys, *keys_end;
    reel_index_slice(index, notes, frame, &keys, &keys_end);
    slot->type = notes->wraps_shapes && keys + 1 == keys_end && count == 1 ? REEL_NODE_SHAPE : REEL_NODE_CLIP;
    if (slot->type == REEL_NODE_SHAPE) slot->shape = skin->shape, count = 0;
    for (uint32_t i = 0; i < count; i++) {
        slot[1 + i] = skin[i];
        slot[1 + i].level += slot->level + 1;
    }
    return slot + count;
}

/* Takes cached nodes with their chosen skins, up to the first that may need the passes, which it returns. */
static REEL_NOINLINE const reel_cached_node *
build_skinned(build_state *state, uint32_t level, const reel_cached_node *cached, const reel_cached_node *end) {
    reel_cached_node nodes[BUILD_SKINNED_NODES], *to = nodes;
    for (; cached < end && to < nodes + BUILD_SKINNED_NODES; cached++, to++) {
        if (cached->traits & (state->watched.traits | (state->rebuilt & ~REEL_TRAIT_SKINS)) ||
            cached->how & REEL_CACHED_RECOLORS)
            break;
        *to = *cached;
        if (!(cached->traits & REEL_TRAIT_SKINS)) continue;
        reel_cached_node *last =
            cached->how & REEL_CACHED_SLOT ? build_copy_skin(state, to, nodes + BUILD_SKINNED_NODES) : NULL;
        if (!last) break;
        to = last;
        cached = build_last_of_instance(cached, end);
    }
    build_run(state, level, nodes, to, state->cache->colors.items);
    return cached;
}

/* Builds one cached node with the passes, and returns the last that it took care of. */
static REEL_NOINLINE const reel_cached_node *build_with_passes(build_state *state, const build_parent *top,
                                                               const reel_cached_node *cached,
                                                               const reel_cached_node *end) {
    uint32_t parts = 0, level = build_level(top);
    if (cached->traits & state->rebuilt & REEL_TRAIT_SKINS) {
        const reel_cached_node *next = build_skinned(state, level, cached, end);
        if (next > cached) return next - 1;
    }
    const reel_instance *instance =
        build_passes(state, top, cached, build_is_watched(state, cached, level + cached->level), &parts);
    if (!instance) {
        build_again(state, top, cached);
        return build_last_of_instance(cached, end);
    }
    reel_cached_node changed = *cached;
    changed.matrix = *instance->matrix;
    changed.color = cached->how & REEL_CACHED_COLORED ? 1 : 0;
    changed.how = (cached->how & REEL_CACHED_OWN_COLOR) | REEL_CACHED_TINTS;
    changed.traits = 0;
    build_run(state, level, &changed, &changed + 1, (reel_color_transform[]){*instance->color, *instance->color});
    if (parts && !state->desc->scratch->failed) state->desc->row->items[state->desc->row->count - 1].parts |= parts;
    return cached;
}

static void build_tree(build_state *state, const build_parent *top, const reel_cached_node *cached,
                       const reel_cached_node *end) {
    uint32_t level = build_level(top);
    state->parents[level] = top->index;
    if (state->desc->emitter) state->nodes[level] = *top->node;
    while ((cached = build_run(state, level, cached, end, state->cache->colors.items)) != end)
        cached = build_with_passes(state, top, cached, end) + 1;
}

/* Emits a flat node that is not QUADS. `color` is that from above, or NULL for the identity. */
static void build_flat_node(build_state *state, const build_parent *top, const reel_cached_node *cached,
                            const reel_color_transform *color) {
    const reel_color_transform *colors = state->cache->colors.items;
    reel_emitter *emitter = state->desc->emitter;
    if (cached->type == REEL_NODE_LINK) {
        build_instance(state, top, cached->key);
    } else if (cached->type > REEL_NODE_GROUP) {
        reel_emit_mark(emitter, (reel_node_type)cached->type);
    } else {
        reel_node node;
        reel_tint tint = reel_tint_from(&colors[cached->color]);
        if (color) tint = reel_tint_from(color), tint = reel_tint_multiply(&tint, &colors[cached->color]);
        reel_tint_store(&node.color, &tint);
        node.filters = (reel_group_filters){cached->shape, cached->shape, 0};
        if (cached->type == REEL_NODE_GROUP) {
            reel_emit_group(emitter, (reel_blend)cached->blend, &node.color, &node.filters);
            return;
        }
        reel_affine_store(&node.world, reel_matrix_carry(&top->node->world, reel_affine_from(&cached->matrix)));
        build_copy_look(&node, cached);
        reel_emit_node(emitter, &node);
    }
}

/* Emits a row's flat form, or if `part` is not NULL, from one place in it up to another. */
REEL_INLINE void build_flat(build_state *state, const build_parent *top, const reel_cached_row *row,
                            const reel_flat_place part[2], const reel_color_transform *color) {
    const reel_row_cache *cache = state->cache;
    const reel_color_transform *colors = cache->colors.items;
    const reel_cached_node *cached = cache->flat.items + row->flat, *end = cache->flat.items + row[1].flat;
    const reel_baked_quad *quads = cache->quads.items + row->quads;
    reel_prefetch(quads, 3 * REEL_CACHE_LINE);
    const reel_matrix *world = &top->node->world;
    const reel_emitter *emitter = state->desc->emitter;
    const bool is_upright = !color && fabsf(world->b) + fabsf(world->c) <= 0 && !emitter->culls;
    if (part) end = cached + part[1].nodes, cached += part[0].nodes;
    if (part && part[0].nodes > 0 && cached[-1].type == REEL_NODE_QUADS) cached--;
    for (; cached < end; cached++) {
        const reel_color_transform *outer = color && !(cached->how & REEL_CACHED_OWN_COLOR) ? color : NULL;
        if (cached->type != REEL_NODE_QUADS) {
            build_flat_node(state, top, cached, outer);
            continue;
        }
        uint32_t first = cached->shape, last = first + cached->id;
        if (part && first < part[0].quads) first = part[0].quads;
        if (part && last > part[1].quads) last = part[1].quads;
        if (part && first >= last) continue;
        if (is_upright && !emitter->skip_depth) {
            reel_emit_baked_upright(emitter->list, quads + first, last - first, cached->texture,
                                    (reel_blend)cached->blend, colors, world);
        } else {
            reel_emit_baked(emitter, quads + first, last - first, (reel_blend)cached->blend, colors, world, outer);
        }
    }
}

static REEL_NOINLINE void build_flat_part(build_state *state, const build_parent *top, const reel_cached_row *row,
                                          reel_flat_place from, reel_flat_place to, const reel_color_transform *color) {
    build_flat(state, top, row, (reel_flat_place[]){from, to}, color);
}

/* A faded shape may need its underlay, which the flat form lacks. */
static bool build_keeps_alpha(const reel_color_transform *color) {
    return color->multiply[3] == 1 && color->add[3] == 0;
}

static inline const reel_cached_node *build_next_watched(const build_state *state, uint32_t level,
                                                         const reel_cached_node *at, const reel_cached_node *end,
                                                         uint32_t watched) {
    while (at < end && !(REEL_UNLIKELY(at->traits & watched) && build_is_watched(state, at, level + at->level))) at++;
    return at;
}

/* Emits the flat form, but takes each watched instance from the tree, unless it is only tinted. */
static REEL_NOINLINE void build_flat_around_watched(build_state *state, const build_parent *top,
                                                    const reel_cached_row *row, uint32_t watched,
                                                    const reel_color_transform *color) {
    const reel_cached_node *done = state->cache->tree.items + row->tree, *end = state->cache->tree.items + row[1].tree;
    const reel_flat_place last = {(uint16_t)(row[1].flat - row->flat), (uint16_t)(row[1].quads - row->quads)};
    const uint32_t level = build_level(top);
    for (const reel_cached_node *at = build_next_watched(state, level, done, end, watched), *next; done < end;
         at = next) {
        if (at > done) build_flat_part(state, top, row, done->place, at < end ? at->place : last, color);
        if (at == end) return;
        done = build_last_of_instance(at, end) + 1;
        next = build_next_watched(state, level, at + 1, end, watched);
        const reel_instance *instance =
            at->how & REEL_CACHED_PLAIN && next >= done ? build_passes(state, top, at, true, &(uint32_t){0}) : NULL;
        if (instance && instance->matrix != &instance->own_matrix && build_keeps_alpha(instance->color)) {
            reel_color_transform tint = color ? reel_color_multiply(*color, *instance->color) : *instance->color;
            build_flat_part(state, top, row, at->place, done < end ? done->place : last, &tint);
            continue;
        }
        /* Its ancestors give it its matrix and its colour. */
        for (uint32_t above = 0; above < at->level; above++) {
            const reel_cached_node *ancestor = build_ancestor(at, above);
            build_tree(state, top, ancestor, ancestor + 1);
        }
        build_tree(state, top, at, done);
        if (next < done) next = build_next_watched(state, level, done, end, watched);
    }
}

/* Returns false, having done nothing, if the cache has no row that holds for the clip. */
static REEL_NOINLINE bool build_cached(build_state *state, const build_parent *parent, const reel_symbol_index *content,
                                       const reel_cached_clip *rows) {
    const reel_row_cache *cache = state->cache;
    uint32_t level = build_level(parent), inside = content->inner_traits;
    if (level + content->nesting > REEL_CACHED_LEVELS || parent->node->flags & REEL_NODE_IN_MASK) return false;
    if (!state->moment.scripts && (content->traits | inside) & REEL_TRAIT_SCRIPTED) return false;
    const reel_cached_row *row = reel_cached_row_at(cache, rows, &parent->clip.position);
    if (row->parts > state->parts_left || row->links_a_mask) return false;

    const reel_cached_node *nodes = cache->tree.items;
    uint32_t watched = (state->watched.traits | state->rebuilt) & inside;
    if (watched && state->watched.depth_levels >> level == 0) watched &= ~REEL_TRAIT_DEPTHS;
    /* A mask cannot be built again apart from what it clips. */
    for (uint32_t i = row->tree; watched && inside & REEL_TRAIT_MASK && i < row[1].tree; i++) {
        bool is_of_mask = nodes[i].traits & REEL_TRAIT_MASK || nodes[i].flags & REEL_NODE_IN_MASK;
        if (is_of_mask && build_is_watched(state, &nodes[i], level + nodes[i].level)) return false;
    }
    state->parts_left -= row->parts;
    const reel_color_transform *color = &parent->node->color;
    reel_row *kept = state->desc->row;
    if (kept) kept->structure = reel_structure_add(kept->structure, row->structure);
    if (!kept && reel_colors_equal(color, cache->colors.items)) color = NULL;
    if (kept || (!row->is_still && state->moment.fraction > 0) || (color && !build_keeps_alpha(color)) ||
        (watched & REEL_TRAIT_SKINS && (uint32_t)row->slots * BUILD_PARTS_PER_SLOT > row->parts)) {
        build_tree(state, parent, nodes + row->tree, nodes + row[1].tree);
    } else if (watched) {
        build_flat_around_watched(state, parent, row, watched, color);
    } else {
        build_flat(state, parent, row, NULL, color);
    }
    return true;
}

/* Tells whether any of a symbol can be in view, and turns culling off if all of it is. */
static bool build_can_be_seen(const build_state *state, const reel_symbol_index *symbol, const reel_matrix *world) {
    const reel_overrides *overrides = state->moment.overrides;
    if (overrides && (overrides->swaps || overrides->moves)) return true;
    reel_emitter *emitter = state->desc->emitter;
    reel_affine matrix = reel_affine_from(world);
    reel_float4 box = reel_affine_box(matrix, reel_float4_load(symbol->rect));
    reel_float4 view = reel_float4_load(emitter->list->scope.view);
    emitter->culls = reel_float4_any_less(box, view);
    if (state->moment.fraction > 0) box = reel_affine_box(matrix, REEL_FLOAT4(0, 0, symbol->radius, symbol->radius));
    if (symbol->margin > 0) {
        float across = symbol->margin * emitter->filter_scale.x + BUILD_FILTER_SLACK;
        float down = symbol->margin * emitter->filter_scale.y + BUILD_FILTER_SLACK;
        box = reel_float4_sub(box, REEL_FLOAT4(across, down, across, down));
    }
    return !reel_boxes_apart(box, view);
}

/* The instances of an open clip. `rows` is NULL if the clip is not as the index and the cache know it. */
static inline void build_children(build_state *state, const build_parent *parent, const reel_cached_clip *rows) {
    reel_emitter *emitter = state->desc->emitter;
    bool culls = emitter && emitter->culls;
    const reel_symbol_index *content = &state->moment.index->timelines[parent->clip.timeline].content;
    if (!culls || !rows || build_can_be_seen(state, content, &parent->node->world)) {
        if (!rows || rows->period == 0 || !state->cache || !build_cached(state, parent, content, rows))
            build_keys(state, parent);
    }
    if (culls) emitter->culls = true;
}

/* One instance. */

static REEL_NOINLINE void build_pieces(build_state *state, const build_parent *parent, const reel_node *whole,
                                       const reel_instance *instance) {
    reel_grid_piece pieces[9];
    uint32_t count = reel_grid_cut(parent->grid, &state->moment.index->symbols[whole->shape], instance->matrix, pieces);
    for (uint32_t i = 0; i < count; i++) {
        reel_node piece = *whole;
        piece.local = pieces[i].matrix;
        piece.world = reel_matrix_multiply(parent->node->world, piece.local);
        piece.crop = pieces[i].crop;
        piece.piece = (uint8_t)(i + 1);
        piece.id += i + 1;
        build_add(state, &piece, instance);
    }
}

/* Most clips only wrap one shape, and one node then stands for both. Gives that shape's instance if so. */
static bool build_wrapped_shape(const build_state *state, const reel_clip *clip, reel_instance *shape) {
    const reel_moment *moment = &state->moment;
    if (!moment->index->timelines[clip->timeline].wraps_shapes || clip->keys + 1 != clip->keys_end ||
        !reel_clip_shows(clip, &moment->data->keys.items[*clip->keys]))
        return false;
    reel_instance_begin(moment, clip->owner, *clip->keys, shape);
    if (!(moment->index->keys[shape->key].traits & reel_path_filter_at(state->watched, shape->level))) return true;
    return !build_parts_meaning(state, shape) && !(moment->overrides && reel_override_pass(moment, shape));
}

/* Opens a group if the instance needs one. Colour passes down to the shapes, unless there are filters, which it must
 * come after. */
static bool build_group(build_state *state, reel_node *node, const reel_instance *instance, bool is_one_shape) {
    const reel_moment *moment = &state->moment;
    reel_blend blend = (reel_blend)instance->style->blend;
    bool filtered = instance->style->filters.count > 0 || instance->matrix_rule;
    if (!filtered && blend == REEL_BLEND_LAYER) {
        if (!((moment->index->symbols[instance->symbol].inner_traits | state->rebuilt) & REEL_TRAIT_BLEND))
            return false;
    } else if (!filtered && is_one_shape && !reel_blend_cuts(blend)) {
        node->blend = (uint8_t)blend;
        return false;
    }
    reel_node group = *node;
    group.type = REEL_NODE_GROUP;
    group.blend = (uint8_t)blend;
    group.source = instance->matrix_rule;
    group.filters = build_filters(moment, moment->data->keys.items[instance->key].style, instance->next_key);
    *(filtered ? &node->color : &group.color) = reel_color_identity();
    if (filtered) node->flags |= REEL_NODE_FILTERED;
    build_add(state, &group, instance);
    return true;
}

static bool build_has_effects(const reel_instance *instance) {
    return instance->style->blend != REEL_BLEND_NORMAL || instance->style->filters.count > 0 || instance->matrix_rule;
}

/* Adds the instance's own node, and a group before it if need be. Returns whether it did the latter. */
static REEL_NOINLINE bool build_own_node(build_state *state, const build_parent *parent, reel_node *node,
                                         const reel_instance *instance, build_parent *inner) {
    reel_instance wrapped;
    bool wraps = inner && build_wrapped_shape(state, &inner->clip, &wrapped), is_sliced = !inner && parent->grid;
    if (wraps || !inner) node->type = REEL_NODE_SHAPE;
    if (wraps) node->shape = wrapped.symbol;
    state->parts_left -= wraps;
    bool grouped = build_has_effects(instance) && !(node->flags & REEL_NODE_IN_MASK) &&
                   build_group(state, node, instance, node->type == REEL_NODE_SHAPE && !is_sliced);
    if (is_sliced) {
        build_pieces(state, parent, node, instance);
        return grouped;
    }
    uint32_t index = build_add(state, node, wraps ? &wrapped : instance);
    if (inner) inner->index = index;
    return grouped;
}

/* A mask works by its area, which the artist's `visible` and colours do not change. As in Flash, one inside another's
 * shape does nothing. */
static bool build_is_hidden(const build_state *state, const build_parent *parent, const reel_instance *instance) {
    bool in_mask = parent->node->flags & REEL_NODE_IN_MASK;
    if (instance->hidden_by_rule) return true;
    if (!instance->style->clip_depth) return instance->hidden && !in_mask;
    return in_mask || state->mask_count == BUILD_MAX_MASKS ||
           reel_instance_is_vacant(&state->moment, &parent->clip, instance);
}

/* An instance's node, as a CLIP. */
REEL_INLINE void build_node(const build_state *state, const build_parent *parent, const reel_instance *instance,
                            reel_node *node) {
    const reel_node *above = parent->node;
    build_begin_node(node, parent->index, instance->key, instance->symbol, above->weight);
    node->flags = above->flags;
    reel_affine_store(&node->world, reel_matrix_carry(&above->world, reel_affine_from(instance->matrix)));
    reel_tint tint = reel_tint_from(&above->color);
    tint = reel_tint_multiply(&tint, instance->color);
    reel_tint_store(&node->color, &tint);
    if (state->desc->emitter) return;
    node->local = *instance->matrix;
    const reel_color_transform *own = &instance->style->color;
    if (own->multiply[3] + own->add[3] < BUILD_FAINT_ALPHA && !(above->flags & REEL_NODE_IN_MASK) &&
        !instance->style->clip_depth)
        node->flags |= REEL_NODE_FAINT;
    node->id = above->id + reel_key_id(&state->moment, instance->key);
    node->parts = above->parts | (state->desc->part_count ? build_parts_meaning(state, instance) : 0);
}

/* The instances of a clip that has been opened. `is_held` says that an override chose its frame. */
REEL_INLINE void build_inside(build_state *state, build_parent *inner, const reel_node *node, bool is_held) {
    const reel_moment *moment = &state->moment;
    const reel_timeline_index *notes = &moment->index->timelines[inner->clip.timeline];
    const uint32_t *skins = moment->overrides ? moment->overrides->skin_frames : NULL;
    reel_grid grid;
    inner->node = node;
    inner->grid = notes->has_grid && reel_grid_make(moment, &inner->clip, &grid) ? &grid : NULL;
    is_held |= skins && skins[inner->clip.timeline] != REEL_NONE;
    build_children(state, inner, is_held && !notes->cached.by_frame ? NULL : &notes->cached);
    inner->grid = NULL;
}

/* An instance that may be a mask, a group, a shape or hidden, or whose node someone keeps. */
static REEL_NOINLINE void build_whole_instance(build_state *state, const build_parent *parent,
                                               reel_instance *instance) {
    const reel_moment *moment = &state->moment;
    const reel_build_desc *desc = state->desc;
    const reel_node *above = parent->node;
    uint32_t key = instance->key;
    reel_node node;
    build_node(state, parent, instance, &node);

    if (desc->lane_is_linked && above->key == REEL_NONE && desc->lane_is_linked[moment->index->keys[key].lane])
        node.type = REEL_NODE_LINK;
    bool is_held = instance->frame != REEL_NONE, is_mask = instance->style->clip_depth != 0;
    bool is_hidden = build_is_hidden(state, parent, instance);
    uint32_t timeline = moment->index->symbols[instance->symbol].timeline;
    build_parent inner;
    if (timeline != REEL_NONE) reel_clip_open(moment, &parent->clip, instance, &inner.clip);
    if (!desc->visit && (!is_hidden || instance->hidden_by_rule)) node.source = instance->slot_rule;
    if (node.type == REEL_NODE_LINK || is_hidden) {
        build_add(state, &node, instance);
        return;
    }

    if (is_mask) build_mark(state, REEL_NODE_MASK, above, parent->index, instance);
    if (is_mask) node.flags |= REEL_NODE_IN_MASK;
    bool grouped = build_own_node(state, parent, &node, instance, timeline != REEL_NONE ? &inner : NULL);
    if (timeline != REEL_NONE && node.type == REEL_NODE_CLIP) build_inside(state, &inner, &node, is_held);
    if (grouped) build_mark(state, REEL_NODE_END, &node, parent->index, NULL);
    if (!is_mask) return;
    build_mark(state, REEL_NODE_MASKED, above, parent->index, NULL);
    state->mask_depths[state->mask_count++] = instance->style->clip_depth;
}

/* Most instances are only a shape, or a clip that carries its children. */
static REEL_NOINLINE void build_simple_instance(build_state *state, const build_parent *parent, reel_instance *instance,
                                                bool is_clip) {
    reel_node node;
    build_parent inner;
    build_node(state, parent, instance, &node);
    node.source = instance->slot_rule;
    node.type = is_clip ? REEL_NODE_CLIP : REEL_NODE_SHAPE;
    inner.index = build_add(state, &node, NULL);
    if (!is_clip) return;
    bool is_held = instance->frame != REEL_NONE;
    reel_clip_open(&state->moment, &parent->clip, instance, &inner.clip);
    build_inside(state, &inner, &node, is_held);
}

/* Its two ways are kept out of line, so that a level of nesting takes the stack of only one. */
static void build_instance(build_state *state, const build_parent *parent, uint32_t key) {
    const reel_moment *moment = &state->moment;
    if (state->parts_left-- <= 0) return;
    reel_instance instance;
    reel_instance_read(moment, &parent->clip, key, &instance);
    uint32_t timeline = moment->index->symbols[instance.symbol].timeline;
    if (state->desc->visit || instance.hidden || instance.style->clip_depth || build_has_effects(&instance) ||
        (timeline == REEL_NONE ? parent->grid != NULL : moment->index->timelines[timeline].wraps_shapes)) {
        build_whole_instance(state, parent, &instance);
    } else {
        build_simple_instance(state, parent, &instance, timeline != REEL_NONE);
    }
}

/* Whole poses. */

/* Fills in the root's node. The moment has been begun. */
REEL_INLINE void build_begin(build_state *state, const reel_movie *movie, const reel_build_desc *desc,
                             reel_node *root) {
    const reel_overrides *overrides = state->moment.overrides;
    state->desc = desc;
    /* The tick before the start leads to the first, and not on round the period as its row does. */
    state->cache = desc->visit || state->moment.tick == -1 ? NULL : movie->index->cache;
    state->watched = state->moment.overridden;
    for (uint32_t i = 0; i < desc->part_count; i++) reel_path_filter_add(&state->watched, &desc->parts[i]);
    state->rebuilt = REEL_TRAIT_LINK | (overrides && overrides->skin_frames ? REEL_TRAIT_SKINS : 0);
    if (overrides && overrides->swaps_blends) state->rebuilt |= REEL_TRAIT_BLEND;
    state->parts_left = overrides && overrides->swaps ? movie->index->max_parts : INT64_MAX;
    state->work = 1;
    state->mask_count = 0;
    build_begin_node(root, REEL_NONE, REEL_NONE, REEL_NONE, desc->weight);
    static const reel_color_transform plain = {{1, 1, 1, 1}, {0}};
    root->color = *(desc->color ? desc->color : &plain);
    root->world = desc->matrix ? *desc->matrix : reel_matrix_identity();
}

/* Dropping the translation of a lone key that stays where it is only moves the origin, and then the cache holds. */
static void build_drop_by_origin(reel_moment *moment, const reel_clip *root) {
    const reel_key *key = root->keys + 1 == root->keys_end ? &moment->data->keys.items[*root->keys] : NULL;
    if (!key || root->next_frame - key->start >= key->duration) return;
    moment->origin = (reel_point){moment->origin.x + key->matrix.tx, moment->origin.y + key->matrix.ty};
    moment->drops_root = false;
}

uint64_t reel_build_pose(const reel_pose *pose, const reel_build_desc *desc) {
    build_state state;
    build_parent root;
    if (!reel_moment_begin(&state.moment, pose, &root.clip)) return 1;
    if (state.moment.drops_root) build_drop_by_origin(&state.moment, &root.clip);
    reel_node node;
    build_begin(&state, pose->movie, desc, &node);
    reel_float4 origin = REEL_FLOAT4(-state.moment.origin.x, -state.moment.origin.y, 0, 0);
    reel_float4_store_two(&node.world.tx, reel_affine_apply(reel_affine_from(&node.world), origin));
    node.local = node.world;
    root.node = &node;
    root.grid = NULL;
    root.index = desc->emitter ? 0 : build_add(&state, &node, NULL);
    const reel_cached_clip *rows = &pose->movie->index->animations[pose->animation].cached;
    build_children(&state, &root, state.moment.drops_root ? NULL : rows);
    return state.work;
}

uint64_t reel_build_clip(const reel_movie *movie, const reel_moment *moment, const reel_clip *clip,
                         const reel_build_desc *desc) {
    build_state state;
    state.moment = *moment;
    reel_node node;
    build_begin(&state, movie, desc, &node);
    build_keys(&state, &(build_parent){.clip = *clip, .node = &node});
    return state.work;
}

REEL_INLINE void build_and_emit(const reel_pose *pose, const reel_color_transform *color, reel_draw_list *list) {
    if (REEL_UNLIKELY(reel_pose_is_dressed(pose))) {
        reel_row row = {0};
        reel_build_pose(pose, &(reel_build_desc){.row = &row, .scratch = &list->scratch, .color = color, .weight = 1});
        if (!list->scratch.failed) reel_emit_dressed_row(pose, &row, list);
        return;
    }
    reel_emitter emitter;
    reel_matrix to_target = reel_emit_begin(&emitter, pose->movie, pose->transform, list);
    reel_build_pose(pose, &(reel_build_desc){.emitter = &emitter, .matrix = &to_target, .color = color});
}

void reel_build_and_emit(const reel_pose *pose, const reel_color_transform *color, reel_draw_list *list) {
    build_and_emit(pose, color, list);
}

bool reel_pose_draw(const reel_pose *pose, float alpha, reel_draw_list *list) {
    if (!(alpha > 0)) return !list->failed;
    reel_draw_begin_fade(list, alpha);
    bool is_dressed = reel_pose_is_dressed(pose);
    if (is_dressed) reel_scratch_begin(&list->scratch);
    build_and_emit(pose, NULL, list);
    if (is_dressed && !reel_scratch_end(&list->scratch)) reel_draw_fail(list);
    reel_draw_end_fade(list, alpha);
    return !list->failed;
}
