/* One drawing order for two rows. Pairs that keep their order in both are drawn once, and the others in both places.
 * Groups and masks that are the same on both sides become one, and are merged inside. An *item* is a node, or a scope
 * with all that it holds. */
#include "movie/blend/pairs.h"

typedef struct order_state {
    reel_pairs pairs;
    uint32_t *ends, *scopes; /* By node: the index after its item, and the node that opens the scope around it. */
} order_state;

/* Adds the nodes from `first` up to `end` for their own row only. */
static REEL_NOINLINE void order_add(reel_blend_plan *plan, uint32_t first, uint32_t end) {
    uint32_t *order = plan->order + plan->order_count;
    plan->order_count += end - first;
    while (first < end) *order++ = first++;
}

static void order_share(reel_blend_plan *plan, uint32_t older, uint32_t newer) {
    plan->order[plan->order_count++] = older;
    plan->links[older].is_shared = true;
    plan->links[older].partner = newer;
    plan->links[newer].partner = older;
}

/* Whether two nodes can be drawn as one. */
static inline bool order_look_alike(const reel_movie *movie, const reel_node *a, const reel_node *b) {
    if (a->type != b->type || a->blend != b->blend) return false;
    if (a->type == REEL_NODE_SHAPE)
        return a->shape == b->shape && reel_node_ratio(movie, a) == reel_node_ratio(movie, b);
    if (a->type != REEL_NODE_GROUP) return true;
    reel_range own = movie->data.styles.items[a->filters.style].filters,
               other = movie->data.styles.items[b->filters.style].filters;
    return own.count == other.count && (own.count == 0 || own.first == other.first);
}

/* How many nodes lead up to what two items hold, or 0 if they differ. Masks must have the same parts as shapes. */
static uint32_t order_same_heads(const reel_pairs *pairs, uint32_t older, uint32_t newer) {
    for (uint32_t i = 0;; i++) {
        const reel_node *node = &pairs->nodes[newer + i];
        if (!order_look_alike(pairs->movie, &pairs->nodes[older + i], node)) return 0;
        if (pairs->nodes[newer].type != REEL_NODE_MASK || node->type == REEL_NODE_MASKED) return i + 1;
        if (reel_node_is_instance(node) && pairs->plan.links[newer + i].partner != older + i) return 0;
    }
}

/* An item goes with the one that holds the first of its partners from `first` up to `end`, or REEL_NONE. */
static REEL_NOINLINE uint32_t order_match(const order_state *state, uint32_t item, uint32_t first, uint32_t end) {
    for (uint32_t i = item; i < state->ends[item]; i++) {
        uint32_t match = state->pairs.plan.links[i].partner;
        if (match < first || match >= end) continue;
        while (state->scopes[match] >= first) match = state->scopes[match];
        return match;
    }
    return REEL_NONE;
}

/* Merges the older items from `a` on with the newer from `b` on. Between two that are drawn once, the newer row's go on
 * top. Of two that are out of order, the one that has moved further is drawn twice. */
static void order_scope(order_state *state, uint32_t a, uint32_t a_end, uint32_t b, uint32_t b_end) {
    const reel_pairs *pairs = &state->pairs;
    reel_blend_plan *plan = &state->pairs.plan;
    /* `for_a` is the item that `a` goes with, or 0 until that has been looked for; and so is `for_b` for `b`. */
    for (uint32_t for_a = 0, for_b = 0; a < a_end && b < b_end;) {
        if (plan->links[a].partner == b && order_look_alike(pairs->movie, &pairs->nodes[a], &pairs->nodes[b])) {
            order_share(plan, a++, b++);
            for_a = for_b = 0;
            continue;
        }
        if (!for_a) for_a = order_match(state, a, b, b_end);
        if (!for_b) for_b = order_match(state, b, a, a_end);
        bool are_one = for_a == b || for_b == a;
        bool takes_a = are_one || for_a == REEL_NONE || (for_b != REEL_NONE && for_a - b > for_b - a);
        uint32_t heads = are_one ? order_same_heads(pairs, a, b) : 0, a_next = state->ends[a], b_next = state->ends[b];
        if (heads > 0) {
            while (heads-- > 0) order_share(plan, a++, b++);
            order_scope(state, a, a_next - 1, b, b_next - 1);
            order_share(plan, a_next - 1, b_next - 1);
            a = a_next, b = b_next;
        }
        if (takes_a) order_add(plan, a, a_next), a = a_next, for_a = 0;
        if (!takes_a || are_one) order_add(plan, b, b_next), b = b_next, for_b = 0;
    }
    order_add(plan, a, a_end);
    order_add(plan, b, b_end);
}

void reel_order_pairs(reel_pairs *pairs) {
    uint32_t *ends = reel_scratch_take(pairs->scratch, pairs->count, 2 * sizeof *ends);
    reel_find_riders(pairs);
    if (pairs->scratch->failed) return;
    order_state state = {*pairs, ends, ends + pairs->count};
    for (uint32_t i = 0, scope = 0; i < state.pairs.count; i++) {
        state.scopes[i] = scope;
        ends[i] = i + 1;
        uint8_t type = state.pairs.nodes[i].type;
        if (type == REEL_NODE_GROUP || type == REEL_NODE_MASK) scope = i;
        if (type == REEL_NODE_END) ends[scope] = i + 1, scope = state.scopes[scope];
    }
    order_scope(&state, 0, pairs->split, pairs->split, pairs->count);
    pairs->plan = state.pairs.plan;
}

reel_row reel_merge_pairs(const reel_pairs *pairs, uint64_t structure) {
    /* A blend goes by the id of its heavier side. That stays the same for as long as a later fade blends with it. */
    bool newer_leads = pairs->share > 0.5005f;
    uint32_t count = pairs->plan.order_count, *at = reel_scratch_take(pairs->scratch, pairs->count, sizeof *at);
    reel_node *merged = reel_scratch_take(pairs->scratch, count, sizeof *merged);
    if (pairs->scratch->failed) return (reel_row){0};
    memset(at, 0xff, pairs->count * sizeof *at);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = pairs->plan.order[i], partner = pairs->plan.links[index].partner;
        reel_node *node = &merged[at[index] = i];
        *node = pairs->nodes[index];
        if (reel_node_is_instance(node) && i > 0) node->parent = at[node->parent];
        if (pairs->plan.links[index].is_shared) {
            const reel_node *other = &pairs->nodes[partner];
            at[partner] = i;
            if (newer_leads) node->id = other->id;
            if (other->source && (newer_leads || !node->source)) node->source = other->source;
        } else if (partner != REEL_NONE && at[partner] != REEL_NONE) {
            /* The second copy of a pair hangs from the first. */
            node->parent = at[index] = at[partner];
            node->flags |= REEL_NODE_COPY;
            if ((index >= pairs->split) == newer_leads) merged[node->parent].id = node->id;
        }
    }
    return (reel_row){merged, count, count, NULL, reel_structure_add(structure, newer_leads)};
}
