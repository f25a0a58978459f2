/* From a blend's inputs to one row: first the tracks of each layer, oldest first, and then the layers, lowest first. */
#include "movie/blend/pairs.h"

/* A track is light while it has less than this share of its layer. Each one that is eased doubles the work. */
#define BLEND_LIGHT_SHARE 0.15f
enum { BLEND_MOST_EASED = 3 };

/* What has been worked out for one fade, or for one layer's blend with those below. */
typedef struct reel_cached_pairs {
    uint64_t key;
    uint64_t clock;     /* When it was last needed. */
    uint64_t structure; /* Of the rows that `plan` is for. */
    uint64_t places;    /* If it went by where some nodes are, their hash. Otherwise 0. */
    uint64_t serial;    /* Tells the plan from every other of the cache. */
    reel_blend_plan plan;
    uint32_t split;
    bool has_plan, has_start, has_advice;
    reel_fade_advice advice;
    REEL_ARRAY(reel_link) links; /* The plan's memory. */
    REEL_ARRAY(reel_start_node) start;
} reel_cached_pairs;

typedef struct blend_state {
    const reel_blend_desc *blend;
    const reel_blend_input *last; /* If not NULL, the blend that takes this one in is left as an order. */
    reel_node_visitor *visit;
    void *user;
} blend_state;

void reel_pair_cache_free(reel_pair_cache *cache, const reel_allocator *allocator) {
    for (uint32_t i = 0; i < cache->entries.count; i++) {
        reel_free(allocator, cache->entries.items[i].start.items);
        reel_free(allocator, cache->entries.items[i].links.items);
    }
    REEL_ARRAY_FREE(allocator, &cache->entries);
}

void reel_pair_cache_prefetch(const reel_pair_cache *cache) {
    for (uint32_t i = 0; i < cache->entries.count; i++) {
        const reel_cached_pairs *entry = &cache->entries.items[i];
        if (entry->clock != cache->clock || !entry->has_plan) continue;
        reel_prefetch(entry->plan.links, entry->split * sizeof *entry->plan.links);
        reel_prefetch(entry->plan.order, entry->plan.order_count * sizeof *entry->plan.order);
    }
}

static bool blend_check(const reel_blend_desc *blend, bool grew) {
    blend->scratch->failed |= !grew;
    return !blend->scratch->failed;
}

/* Takes over the entry that was needed longest ago, if none has this key. NULL if memory ran out. */
static reel_cached_pairs *blend_entry(const reel_blend_desc *blend, uint64_t key) {
    reel_pair_cache *cache = blend->cache;
    reel_cached_pairs *spare = NULL;
    for (uint32_t i = 0; i < cache->entries.count; i++) {
        reel_cached_pairs *entry = &cache->entries.items[i];
        if (entry->key == key) {
            entry->clock = cache->clock;
            return entry;
        }
        if (entry->clock != cache->clock && (!spare || entry->clock < spare->clock)) spare = entry;
    }
    if (!spare && !blend_check(blend, REEL_PUSH(blend->allocator, &cache->entries, (reel_cached_pairs){0})))
        return NULL;
    if (!spare) spare = &cache->entries.items[cache->entries.count - 1];
    *spare = (reel_cached_pairs){key, cache->clock, .links = spare->links, .start = spare->start};
    return spare;
}

/* How many links hold a plan for so many nodes. Its order lies after its links. */
static uint32_t blend_plan_size(uint32_t count) {
    return count + count / (sizeof(reel_link) / sizeof(uint32_t)) + 1;
}

/* For two rows in one array. Without `links`, the plan takes the scratch. Returns false if there is nothing to pair. */
static bool blend_begin_pairs(reel_pairs *pairs, const reel_blend_desc *blend, const reel_row *both, uint32_t split,
                              reel_link *links) {
    if (!links) links = reel_scratch_take(blend->scratch, blend_plan_size(both->count), sizeof *links);
    if (blend->scratch->failed || split == 0 || split == both->count) return false;
    *pairs = (reel_pairs){blend->pose.movie, blend->scratch,
                          both->items,       split,
                          both->count,       .plan = {.links = links, .order = (uint32_t *)(links + both->count)}};
    return true;
}

/* For a complete plan: the blend, ready for a further one. */
static reel_row blend_finish(const reel_pairs *pairs, uint64_t serial) {
    reel_place_and_ride(pairs);
    reel_row row = reel_merge_pairs(pairs, serial);
    reel_row_restore_locals(&row);
    return row;
}

/* Adds one row to the array of another, and returns where it begins. */
static uint32_t blend_append(const reel_blend_desc *blend, reel_row *row, const reel_row *other) {
    uint32_t split = row->count, count = split + other->count;
    reel_node *items =
        reel_scratch_grow(blend->scratch, row->items, row->capacity, row->capacity + other->count, sizeof *items);
    if (blend->scratch->failed) return split;
    for (uint32_t i = split; i < count; i++) {
        items[i] = other->items[i - split];
        if (i > split) items[i].parent += split;
    }
    *row = (reel_row){items, count, count, NULL,
                      reel_structure_add(reel_structure_add(row->structure, split), other->structure)};
    return split;
}

/* At the start of a fade. */

/* Begins the pairs between the blend of the start's older poses and its newest. Returns false if there are none. */
static bool blend_begin_start(reel_pairs *pairs, const reel_blend_desc *blend, const reel_fade_start *start,
                              bool ahead) {
    reel_row row = {0};
    reel_build_desc desc = {.row = &row, blend->scratch, .parts = blend->parts, blend->part_count};
    float weight = 0;
    for (uint32_t i = 0; i < start->count && i < REEL_MAX_START_POSES; i++) {
        const reel_start_pose *own = &start->poses[i];
        uint32_t split = row.count;
        weight += desc.weight = own->weight;
        reel_build_pose(&(reel_pose){blend->pose.movie, own->animation, blend->pose.root,
                                     own->time + (ahead ? own->ahead : 0), .once = own->once,
                                     .no_scripts = blend->pose.no_scripts},
                        &desc);
        if (i == 0) continue;
        if (!blend_begin_pairs(pairs, blend, &row, split, NULL)) return false;
        pairs->share = i + 1 < start->count && weight > 0 ? reel_clamp(own->weight / weight, 0, 1) : 0.5f;
        if (i + 1 == start->count) return true;
        reel_pair_at_start(pairs);
        reel_order_pairs(pairs);
        row = blend_finish(pairs, 0);
    }
    return false;
}

/* Fills in a plan, with the pairs of the start, which may be NULL. Returns whether it holds wherever the nodes are. */
static bool blend_plan(reel_pairs *pairs, const reel_blend_desc *blend, reel_cached_pairs *entry,
                       const reel_fade_start *start) {
    reel_pairs first;
    if (!entry->has_start) entry->start.count = 0;
    reel_prefetch(entry->start.items, entry->start.count * sizeof *entry->start.items);
    if (!entry->has_start && start && blend_begin_start(&first, blend, start, false)) {
        uint32_t size = 4;
        while (size < first.count + first.count / 2) size *= 2;
        reel_pair_at_start(&first);
        reel_find_riders(&first);
        if (!blend_check(blend, REEL_RESERVE(blend->allocator, &entry->start, size))) return false;
        reel_note_angles(&first);
        reel_note_start(&first, entry->start.items, entry->start.count = size);
    }
    entry->has_start = !blend->scratch->failed;
    bool lasts = reel_pair_again(pairs, entry->start.items, entry->start.count);
    reel_order_pairs(pairs);
    return lasts;
}

reel_fade_advice reel_blend_advise(const reel_blend_desc *blend, const reel_fade_start *start) {
    reel_cached_pairs *entry = blend_entry(blend, start->key);
    if (!entry || entry->has_advice) return entry ? entry->advice : (reel_fade_advice){0};
    reel_pairs pairs;
    if (blend_begin_start(&pairs, blend, start, true)) {
        pairs.parts = start->parts;
        blend_plan(&pairs, blend, entry, start);
        if (!blend->scratch->failed) entry->advice = reel_advise_pairs(&pairs);
    }
    entry->has_advice = !blend->scratch->failed;
    return entry->advice;
}

/* On each frame. */

/* Begins the pairs of two rows with the entry's plan, which is made anew if their structure has changed. */
static bool blend_link(reel_pairs *pairs, const reel_blend_desc *blend, reel_cached_pairs *entry, const reel_row *both,
                       uint32_t split, const reel_fade_start *start) {
    if (!entry || blend->scratch->failed) return false;
    if (entry->has_plan && entry->structure == both->structure) {
        *pairs = (reel_pairs){blend->pose.movie, blend->scratch, both->items, split, both->count, .plan = entry->plan};
        if (!entry->places || entry->places == (reel_pairs_places(pairs) | 1)) return true;
    }
    entry->has_plan = false;
    if (!blend_check(blend, REEL_RESERVE(blend->allocator, &entry->links, blend_plan_size(both->count))) ||
        !blend_begin_pairs(pairs, blend, both, split, entry->links.items))
        return false;
    bool lasts = blend_plan(pairs, blend, entry, start);
    entry->has_plan = !blend->scratch->failed;
    entry->places = lasts || !entry->has_plan ? 0 : reel_pairs_places(pairs) | 1;
    entry->plan = pairs->plan;
    entry->split = split;
    entry->structure = both->structure;
    entry->serial = reel_structure_add(0, ++blend->cache->plans);
    return !blend->scratch->failed;
}

reel_pose reel_blend_input_pose(const reel_blend_desc *blend, const reel_blend_input *input, reel_matrix *matrix) {
    reel_pose pose = blend->pose;
    pose.animation = input->animation;
    pose.time = input->time;
    pose.once = input->once;
    *matrix = input->matrix ? *input->matrix : reel_matrix_identity();
    matrix->tx += input->shift.x;
    matrix->ty += input->shift.y;
    return pose;
}

/* Adds an input's row to an array, and returns where it begins. */
static uint32_t blend_build(const blend_state *state, const reel_blend_input *input, reel_row *row) {
    const reel_blend_desc *blend = state->blend;
    uint32_t split = row->count;
    reel_matrix matrix;
    reel_pose pose = reel_blend_input_pose(blend, input, &matrix);
    reel_build_pose(&pose,
                    &(reel_build_desc){NULL, input->additive ? NULL : state->visit, state->user, row, blend->scratch,
                                       &matrix, blend->color, blend->parts, blend->part_count, input->weight, NULL});
    return split;
}

/* Turns the two rows of an array into their blend. */
static void blend_two(reel_pairs *pairs, const reel_cached_pairs *entry, reel_row *both, float share, bool is_last) {
    pairs->share = share;
    if (!is_last) {
        *both = blend_finish(pairs, entry->serial);
        return;
    }
    reel_place_and_ride(pairs);
    both->order = pairs->plan.order;
    both->count = pairs->plan.order_count;
}

static void blend_add(const blend_state *state, reel_row *base, const reel_blend_input *input) {
    reel_blend_input at_rest = *input;
    at_rest.time = 0;
    reel_row own = {0};
    blend_build(state, input, &own);
    uint32_t count = blend_append(state->blend, base, &own), split = blend_build(state, &at_rest, &own);
    reel_pairs pairs, rest;
    if (blend_link(&pairs, state->blend, blend_entry(state->blend, input->layer), base, count, NULL) &&
        blend_begin_pairs(&rest, state->blend, &own, split, NULL)) {
        reel_pair_by_id(&rest);
        pairs.share = input->weight, pairs.masked = input->masked, pairs.parts = input->parts;
        if (!state->blend->scratch->failed) reel_place_added(&pairs, &rest);
    }
    base->count = count;
    reel_row_restore_locals(base);
}

/* Multiplies the weights of the nodes that a layer drives, and those of the rest. */
static void blend_reweigh(const reel_row *row, const reel_blend_input *layer, float inside, float outside) {
    for (uint32_t i = 0; i < row->count; i++) {
        reel_node *node = reel_row_at(row, i);
        node->weight *= !layer->masked || node->parts & layer->parts ? inside : outside;
    }
}

static reel_row blend_layers(const blend_state *state, const reel_blend_input *input, uint32_t count) {
    const reel_blend_desc *blend = state->blend;
    reel_row below = {0};
    reel_pairs pairs;
    for (const reel_blend_input *end = input + count; input < end && !blend->scratch->failed;) {
        if (input->additive) {
            blend_add(state, &below, input++);
            continue;
        }
        const reel_blend_input *first = input;
        reel_row layer = {0};
        float weight = first->weight;
        blend_build(state, first, &layer);
        while (++input < end && input->layer == first->layer && !input->additive) {
            reel_cached_pairs *entry = blend_entry(blend, input->start ? input->start->key : input->layer);
            uint32_t split = blend_build(state, input, &layer);
            weight += input->weight;
            if (blend_link(&pairs, blend, entry, &layer, split, input->start))
                blend_two(&pairs, entry, &layer, input->weight / weight, input == state->last && below.count == 0);
        }
        if (first->masked) blend_reweigh(&layer, first, 1, 0);
        if (below.count == 0) {
            below = layer;
            continue;
        }
        if (weight > 1 - 1e-6f) weight = 1;
        blend_reweigh(&below, first, 1 - weight, 1);
        reel_cached_pairs *entry = blend_entry(blend, first->layer);
        if (!blend_link(&pairs, blend, entry, &below, blend_append(blend, &below, &layer), NULL)) continue;
        pairs.masked = first->masked, pairs.parts = first->parts;
        blend_two(&pairs, entry, &below, weight, input - 1 == state->last);
    }
    return below;
}

/* A track that has only begun to fade in, or has all but gone, already decides how its layer pairs with the others. So
 * that nothing jumps as it comes or goes, the blend without it is faded into the blend with it. This does so for up to
 * `most` of the inputs before `end`. */
static reel_row blend_eased(const blend_state *state, const reel_blend_input *inputs, uint32_t count, uint32_t end,
                            uint32_t most) {
    for (uint32_t light = end; most > 0 && light-- > 0;) {
        float total = 0, others = 0; /* How much its own layer shows, and the rest. */
        for (uint32_t i = 0; i < count; i++) {
            if (inputs[i].layer == inputs[light].layer) total += inputs[i].weight;
            if (inputs[i].layer != inputs[light].layer && i > light) others += inputs[i].weight;
        }
        if (inputs->layer != inputs[light].layer) others += inputs[light].masked ? 1 : 1 - total;
        /* The need for it comes and goes gradually with the other layers. */
        float heavy = reel_clamp(others, 0, BLEND_LIGHT_SHARE) * total;
        if (inputs[light].additive || !(inputs[light].weight < heavy)) continue;
        reel_blend_input *rest = reel_scratch_take(state->blend->scratch, count, sizeof *rest);
        if (!rest) break;
        for (uint32_t i = 0; i + 1 < count; i++) {
            rest[i] = inputs[i + (i >= light)];
            if (rest[i].layer == inputs[light].layer) rest[i].weight *= total / (total - inputs[light].weight);
        }
        const blend_state inner = {state->blend, NULL, state->visit, state->user};
        reel_row both = blend_eased(&inner, rest, count - 1, light, most - 1);
        reel_row with = blend_eased(&inner, inputs, count, light, most - 1);
        reel_pairs pairs;
        if (!blend_begin_pairs(&pairs, state->blend, &both, blend_append(state->blend, &both, &with), NULL)) break;
        pairs.share = inputs[light].weight / heavy;
        for (uint32_t i = 0; i < both.count; i++)
            both.items[i].weight *= i < pairs.split ? 1 - pairs.share : pairs.share;
        reel_pair_by_id(&pairs);
        reel_order_pairs(&pairs);
        return blend_finish(&pairs, 0);
    }
    return blend_layers(state, inputs, count);
}

/* What is not in every pose is opaque for as long as it has half the weight, so that two parts which replace each other
 * never let the backdrop through. A group fades as a whole, so that what is inside it does not show through itself. */
static REEL_NOINLINE void blend_fade(const reel_row *row, uint32_t index, bool has_parts) {
    reel_node *node = reel_row_at(row, index);
    uint32_t end = node->type == REEL_NODE_GROUP ? reel_row_end(row, index) : 0;
    /* A layer's parts may lie inside a group that is not one of them. */
    for (uint32_t i = index + 1; has_parts && i < end; i++) {
        const reel_node *inner = reel_row_at(row, i);
        if (reel_node_is_instance(inner)) node->weight = fmaxf(node->weight, inner->weight);
    }
    float opacity = node->weight < 0.5f ? 2 * node->weight : 1;
    node->color.multiply[3] *= opacity;
    node->color.add[3] *= opacity;
    if (end == 0 || !(opacity > 0)) return;
    /* This mode keeps what its alpha covers, so it fades towards opaque. */
    if (node->blend == REEL_BLEND_ALPHA) node->color.add[3] += 1 - opacity;
    for (uint32_t i = index + 1; i < end; i++) reel_row_at(row, i)->weight /= opacity;
}

reel_row reel_blend_row(const reel_blend_desc *blend, bool no_parents, reel_node_visitor *visit, void *user) {
    uint32_t count = blend->input_count;
    const reel_blend_input *last = &blend->inputs[count - 1];
    const blend_state state = {blend, no_parents ? last : NULL, visit, user};
    reel_row row = count > 2 && blend->inputs->layer != last->layer
                       ? blend_eased(&state, blend->inputs, count, count, BLEND_MOST_EASED)
                       : blend_layers(&state, blend->inputs, count);
    if (blend->scratch->failed) return (reel_row){0};
    const reel_row own = row;
    for (uint32_t i = 0; i < own.count; i++) {
        if (REEL_UNLIKELY(reel_row_at(&own, i)->weight < 0.5f)) blend_fade(&row, i, blend->part_count > 0);
    }
    return row;
}
