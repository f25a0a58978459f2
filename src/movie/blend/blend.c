/* From a blend's inputs to one row: first the tracks of each layer, oldest first, and then the layers, lowest first. */
#include "movie/blend/pairs.h"

/* A track is light while it has less than this share of its layer. Each one that is eased doubles the work. */
#define BLEND_LIGHT_SHARE 0.15f
enum { BLEND_MOST_EASED = 3 };

/* What has been worked out for one fade, or for one layer's blend with those below. */
typedef struct reel_cached_pairs {
    reel_fade_start start;
    uint32_t layer; /* Plus 1, if there is no start. */
    uint64_t clock; /* When it was last needed. */
    bool has_start_pairs, has_advice, has_links;
    reel_fade_advice advice;
    REEL_ARRAY(reel_start_pair) start_pairs;
    uint64_t structure; /* Of the rows that `links` is for. */
    REEL_ARRAY(reel_link) links;
} reel_cached_pairs;

void reel_pair_cache_free(reel_pair_cache *cache, const reel_allocator *allocator) {
    for (uint32_t i = 0; i < cache->entries.count; i++) {
        reel_free(allocator, cache->entries.items[i].start_pairs.items);
        reel_free(allocator, cache->entries.items[i].links.items);
    }
    REEL_ARRAY_FREE(allocator, &cache->entries);
}

static bool blend_check(const reel_blend_desc *blend, bool grew) {
    blend->scratch->failed |= !grew;
    return !blend->scratch->failed;
}

/* Takes over the entry that was needed longest ago, if none has this key. NULL if memory ran out. */
static reel_cached_pairs *blend_entry(const reel_blend_desc *blend, const reel_fade_start *start, uint32_t layer) {
    static const reel_fade_start no_start;
    reel_pair_cache *cache = blend->cache;
    layer = start ? 0 : layer + 1;
    if (!start) start = &no_start;
    reel_cached_pairs *spare = NULL;
    for (uint32_t i = 0; i < cache->entries.count; i++) {
        reel_cached_pairs *entry = &cache->entries.items[i];
        const void *bytes = &entry->start;
        if (entry->layer == layer && memcmp(bytes, (const void *)start, sizeof *start) == 0) {
            entry->clock = cache->clock;
            return entry;
        }
        if (entry->clock != cache->clock && (!spare || entry->clock < spare->clock)) spare = entry;
    }
    if (!spare && !blend_check(blend, REEL_PUSH(blend->allocator, &cache->entries, (reel_cached_pairs){0})))
        return NULL;
    if (!spare) spare = &cache->entries.items[cache->entries.count - 1];
    *spare = (reel_cached_pairs){*start, layer, cache->clock, .start_pairs = spare->start_pairs, .links = spare->links};
    return spare;
}

/* Returns false if memory ran out. With no `links` they are taken from the scratch. */
static bool blend_begin_pairs(reel_pairs *pairs, const reel_blend_desc *blend, reel_row older, reel_row newer,
                              reel_link *links) {
    uint32_t count = older.count + newer.count;
    if (!links) links = reel_scratch_take(blend->scratch, count, sizeof *links);
    reel_matrix *placed = reel_scratch_take(blend->scratch, count, sizeof *placed);
    bool *moved = reel_scratch_take(blend->scratch, count, sizeof *moved);
    if (blend->scratch->failed) return false;
    memset(moved, 0, count * sizeof *moved);
    *pairs = (reel_pairs){
        .movie = blend->pose.movie,
        .scratch = blend->scratch,
        .older = {older.items, older.count, links, placed, moved},
        .newer = {newer.items, newer.count, links + older.count, placed + older.count, moved + older.count}};
    return true;
}

/* For pairs that have their links. */
static reel_row blend_finish_pairs(reel_pairs *pairs) {
    if (pairs->scratch->failed) return (reel_row){0};
    reel_place_pairs(pairs, false);
    reel_ride(pairs, &pairs->older);
    reel_ride(pairs, &pairs->newer);
    return reel_merge_pairs(pairs);
}

/* At the start of a fade. */

static reel_row blend_start_row(const reel_blend_desc *blend, const reel_start_pose *start, bool ahead) {
    reel_pose pose = {blend->pose.movie,   start->animation,
                      blend->pose.root,    start->time + (ahead ? start->ahead : 0),
                      .once = start->once, .no_scripts = blend->pose.no_scripts};
    reel_row row = {0};
    reel_build_pose(&pose, &(reel_build_desc){.row = &row,
                                              .scratch = blend->scratch,
                                              .parts = blend->parts,
                                              .part_count = blend->part_count,
                                              .weight = start->weight});
    return row;
}

/* Begins the pairs between the blend of the start's older poses and its newest. Returns false if there are none. */
static bool blend_begin_start(reel_pairs *pairs, const reel_blend_desc *blend, const reel_fade_start *start,
                              bool ahead) {
    uint32_t count = start->count < REEL_MAX_START_POSES ? start->count : REEL_MAX_START_POSES;
    reel_row older = blend_start_row(blend, start->poses, ahead);
    float weight = start->poses[0].weight;
    for (uint32_t i = 1; i < count; i++) {
        reel_row newer = blend_start_row(blend, &start->poses[i], ahead);
        if (older.count == 0 || newer.count == 0 || !blend_begin_pairs(pairs, blend, older, newer, NULL)) return false;
        weight += start->poses[i].weight;
        pairs->share = i + 1 < count && weight > 0 ? reel_clamp(start->poses[i].weight / weight, 0, 1) : 0.5f;
        if (i + 1 == count) return true;
        reel_pair_at_start(pairs);
        reel_order_pairs(pairs);
        older = blend_finish_pairs(pairs);
        reel_row_restore_locals(&older);
    }
    return false;
}

static void blend_note_start_pairs(const reel_blend_desc *blend, reel_cached_pairs *entry) {
    reel_pairs pairs;
    entry->start_pairs.count = 0;
    if (entry->start.count >= 2 && blend_begin_start(&pairs, blend, &entry->start, false)) {
        reel_pair_at_start(&pairs);
        if (!blend_check(blend,
                         REEL_RESERVE(blend->allocator, &entry->start_pairs, pairs.older.count + pairs.newer.count)))
            return;
        reel_place_pairs(&pairs, true);
        reel_start_pair *noted = entry->start_pairs.items;
        if (!noted) return;
        for (uint32_t i = 1; i < pairs.older.count; i++) {
            if (reel_node_is_instance(&pairs.older.nodes[i]) && pairs.older.links[i].partner == REEL_NONE)
                *noted++ = (reel_start_pair){.older = reel_pair_id(&pairs.older.nodes[i])};
        }
        for (uint32_t i = 1; i < pairs.newer.count; i++) {
            reel_link link = pairs.newer.links[i];
            uint32_t older = link.partner == REEL_NONE ? 0 : reel_pair_id(&pairs.older.nodes[link.partner]);
            if (reel_node_is_instance(&pairs.newer.nodes[i]))
                *noted++ = (reel_start_pair){older, reel_pair_id(&pairs.newer.nodes[i]), link.angle};
        }
        entry->start_pairs.count = (uint32_t)(noted - entry->start_pairs.items);
    }
    entry->has_start_pairs = !blend->scratch->failed;
}

reel_fade_advice reel_blend_advise(const reel_blend_desc *blend, const reel_fade_start *start) {
    reel_cached_pairs *entry = blend_entry(blend, start, 0);
    if (!entry || entry->has_advice) return entry ? entry->advice : (reel_fade_advice){0};
    if (!entry->has_start_pairs) blend_note_start_pairs(blend, entry);
    reel_pairs pairs;
    if (blend_begin_start(&pairs, blend, start, true)) {
        pairs.parts = start->parts;
        reel_pair_again(&pairs, entry->start_pairs.items, entry->start_pairs.count);
        reel_order_pairs(&pairs);
        if (!blend->scratch->failed) reel_place_pairs(&pairs, true);
        reel_row merged = blend_finish_pairs(&pairs);
        if (merged.count > 0) entry->advice = reel_advise_pairs(&pairs, &merged);
    }
    entry->has_advice = !blend->scratch->failed;
    return entry->advice;
}

/* On each frame. */

/* Begins the pairs of two rows with their links, which are the cached ones while the rows keep their structure. */
static bool blend_link(reel_pairs *pairs, const reel_blend_desc *blend, reel_row older, reel_row newer,
                       const reel_fade_start *start, uint32_t layer) {
    reel_cached_pairs *entry = blend_entry(blend, start, layer);
    if (entry) entry->links.count = 0;
    if (!entry || !blend_check(blend, REEL_RESERVE(blend->allocator, &entry->links, older.count + newer.count)) ||
        !blend_begin_pairs(pairs, blend, older, newer, entry->links.items))
        return false;
    entry->links.count = older.count + newer.count;
    uint64_t structure = reel_pairs_structure(pairs);
    if (entry->has_links && entry->structure == structure) return true;
    if (!entry->has_start_pairs) blend_note_start_pairs(blend, entry);
    bool lasts = reel_pair_again(pairs, entry->start_pairs.items, entry->start_pairs.count);
    reel_order_pairs(pairs);
    entry->structure = structure;
    entry->has_links = lasts && !blend->scratch->failed;
    return !blend->scratch->failed;
}

typedef struct blend_state {
    const reel_blend_desc *blend;
    reel_node_visitor *visit;
    void *user;
} blend_state;

typedef struct blend_result {
    reel_row row;
    bool is_blend; /* Its nodes' `local` matrices are out of date. */
} blend_result;

reel_pose reel_blend_input_pose(const reel_blend_desc *blend, const reel_blend_input *input) {
    reel_pose pose = blend->pose;
    pose.animation = input->animation;
    pose.time = input->time;
    pose.once = input->once;
    return pose;
}

static blend_result blend_build(const blend_state *state, const reel_blend_input *input) {
    const reel_blend_desc *blend = state->blend;
    reel_pose pose = reel_blend_input_pose(blend, input);
    reel_matrix matrix = reel_blend_input_matrix(input);
    reel_row row = {0};
    reel_build_desc desc = {NULL,
                            input->additive ? NULL : state->visit,
                            state->user,
                            &row,
                            blend->scratch,
                            &matrix,
                            blend->color,
                            blend->parts,
                            blend->part_count,
                            input->weight,
                            NULL};
    reel_build_pose(&pose, &desc);
    return (blend_result){blend->scratch->failed ? (reel_row){0} : row, false};
}

/* `input` is the newer one, or if the rows are `of_layers`, any of the upper layer's. */
static blend_result blend_two(const blend_state *state, blend_result older, blend_result newer,
                              const reel_blend_input *input, float share, bool of_layers) {
    if (older.row.count == 0 || newer.row.count == 0) return older.row.count ? older : newer;
    if (older.is_blend) reel_row_restore_locals(&older.row);
    if (newer.is_blend) reel_row_restore_locals(&newer.row);
    reel_pairs pairs;
    if (!blend_link(&pairs, state->blend, older.row, newer.row, of_layers ? NULL : input->start, input->layer))
        return (blend_result){0};
    pairs.share = share;
    pairs.masked = of_layers && input->masked;
    pairs.parts = input->parts;
    return (blend_result){blend_finish_pairs(&pairs), true};
}

static void blend_add(const blend_state *state, blend_result *base, const reel_blend_input *input) {
    reel_blend_input at_rest = *input;
    at_rest.time = 0;
    reel_row now = blend_build(state, input).row, rest = blend_build(state, &at_rest).row;
    if (base->row.count == 0 || now.count == 0 || rest.count == 0) return;
    if (base->is_blend) reel_row_restore_locals(&base->row);
    reel_pairs pairs, rest_pairs;
    if (!blend_link(&pairs, state->blend, base->row, now, NULL, input->layer) ||
        !blend_begin_pairs(&rest_pairs, state->blend, now, rest, NULL))
        return;
    reel_pair_by_id(&rest_pairs);
    pairs.share = input->weight;
    pairs.masked = input->masked;
    pairs.parts = input->parts;
    if (!state->blend->scratch->failed) reel_place_added(&pairs, &rest_pairs);
    base->is_blend = true;
}

/* Multiplies the weights of the nodes that a layer drives, and those of the rest. */
static void blend_reweigh(reel_row row, const reel_blend_input *layer, float inside, float outside) {
    for (uint32_t i = 0; i < row.count; i++)
        row.items[i].weight *= !layer->masked || row.items[i].parts & layer->parts ? inside : outside;
}

/* What is not in every pose is opaque for as long as it has half the weight, so that two parts which replace each other
 * never let the backdrop through. A group fades as a whole, so that what is inside it does not show through itself. */
static void blend_fade_unpaired(reel_row row, bool has_parts) {
    reel_node *node = row.items;
    for (uint32_t i = 0; i < row.count; i++, node++) {
        if (has_parts && node->type == REEL_NODE_GROUP) {
            /* A layer's parts may lie inside a group that is not one of them. */
            for (uint32_t inner = reel_node_end(row.items, i); --inner > i;)
                node->weight = fmaxf(node->weight, row.items[inner].weight);
        }
        if (node->weight >= 0.5f) continue;
        float opacity = 2 * node->weight;
        node->color.multiply[3] *= opacity;
        node->color.add[3] *= opacity;
        if (node->type != REEL_NODE_GROUP) continue;
        /* This mode keeps what its alpha covers, so it fades towards opaque. */
        if (node->blend == REEL_BLEND_ALPHA && opacity > 0) node->color.add[3] += 1 - opacity;
        for (uint32_t inner = reel_node_end(row.items, i); --inner > i && opacity > 0;)
            row.items[inner].weight /= opacity;
    }
}

static blend_result blend_layers(const blend_state *state, const reel_blend_input *input, uint32_t count) {
    const reel_blend_desc *blend = state->blend;
    blend_result below = {0};
    /* In a crowd the cache has gone cold since the last frame. It can arrive while the rows are built. */
    reel_prefetch(blend->cache->entries.items, blend->cache->entries.count * sizeof *blend->cache->entries.items);
    for (const reel_blend_input *end = input + count; input < end;) {
        if (input->additive) {
            blend_add(state, &below, input++);
            continue;
        }
        const reel_blend_input *first = input;
        blend_result layer = blend_build(state, first);
        float weight = first->weight;
        for (uint32_t i = 0; i < blend->cache->entries.count; i++) {
            const reel_cached_pairs *entry = &blend->cache->entries.items[i];
            if (entry->clock + 1 >= blend->cache->clock)
                reel_prefetch(entry->links.items, entry->links.count * sizeof *entry->links.items);
        }
        while (++input < end && input->layer == first->layer && !input->additive) {
            weight += input->weight;
            layer = blend_two(state, layer, blend_build(state, input), input, input->weight / weight, false);
        }
        if (weight > 1 - 1e-6f) weight = 1;
        blend_reweigh(below.row, first, 1 - weight, 1);
        if (first->masked) blend_reweigh(layer.row, first, 1, 0);
        below = blend_two(state, below, layer, first, weight, true);
    }
    return below;
}

/* A track that has only begun to fade in, or has all but gone, already decides how its layer pairs with the others. So
 * that nothing jumps as it comes or goes, the blend without it is faded into the blend with it. This does so for up to
 * `most` of the inputs before `end`. */
static blend_result blend_eased(const blend_state *state, const reel_blend_input *inputs, uint32_t count, uint32_t end,
                                uint32_t most) {
    for (uint32_t light = end; most > 0 && light-- > 0;) {
        float total = 0;
        for (uint32_t i = 0; i < count; i++) total += inputs[i].layer == inputs[light].layer ? inputs[i].weight : 0;
        if (inputs[light].additive || !(inputs[light].weight < BLEND_LIGHT_SHARE * total)) continue;
        reel_blend_input *rest = reel_scratch_take(state->blend->scratch, count, sizeof *rest);
        if (!rest) break;
        for (uint32_t i = 0; i + 1 < count; i++) {
            rest[i] = inputs[i + (i >= light)];
            if (rest[i].layer == inputs[light].layer) rest[i].weight *= total / (total - inputs[light].weight);
        }
        reel_row without = blend_eased(state, rest, count - 1, light, most - 1).row;
        reel_row with = blend_eased(state, inputs, count, light, most - 1).row;
        reel_pairs pairs;
        if (without.count == 0 || with.count == 0 || !blend_begin_pairs(&pairs, state->blend, without, with, NULL))
            break;
        pairs.share = inputs[light].weight / (BLEND_LIGHT_SHARE * total);
        for (uint32_t i = 0; i < without.count; i++) without.items[i].weight *= 1 - pairs.share;
        for (uint32_t i = 0; i < with.count; i++) with.items[i].weight *= pairs.share;
        reel_row_restore_locals(&without);
        reel_row_restore_locals(&with);
        reel_pair_by_id(&pairs);
        reel_order_pairs(&pairs);
        return (blend_result){blend_finish_pairs(&pairs), true};
    }
    return blend_layers(state, inputs, count);
}

reel_row reel_blend_row(const reel_blend_desc *blend, reel_node_visitor *visit, void *user) {
    uint32_t count = blend->input_count;
    bool has_layers = count > 2 && blend->inputs[0].layer != blend->inputs[count - 1].layer;
    reel_row row =
        blend_eased(&(blend_state){blend, visit, user}, blend->inputs, count, count, has_layers ? BLEND_MOST_EASED : 0)
            .row;
    if (blend->scratch->failed) return (reel_row){0};
    blend_fade_unpaired(row, blend->part_count > 0);
    return row;
}
