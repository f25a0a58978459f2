/* One drawing order for two rows. As many pairs as can keep their order in both are drawn once. The others are drawn in
 * both places. Groups and masks that are the same on both sides become one, and are merged inside. */
#include "movie/blend/pairs.h"

/* How much it is worth to draw something only once, beside a shape's size in pixels. */
#define ORDER_CLIP_WORTH 0.25f
#define ORDER_SCOPE_WORTH 64.0f

/* A run of pairs whose order is the same in both rows. */
typedef struct order_run {
    float worth;
    uint32_t last;
} order_run;

typedef struct order_state {
    const reel_pairs *pairs;
    uint32_t *item_of; /* By older node: the node or the scope that is or holds it, in the scope at hand. */
    uint32_t *before;  /* By newer node: the one before it in its best run. */
    order_run *runs;
} order_state;

static float order_worth(const reel_pairs *pairs, uint32_t newer) {
    const reel_node *node = &pairs->newer.nodes[newer];
    if (node->type == REEL_NODE_CLIP || node->type != pairs->older.nodes[pairs->newer.links[newer].beside].type)
        return ORDER_CLIP_WORTH;
    if (node->type != REEL_NODE_SHAPE) return ORDER_SCOPE_WORTH;
    const float *rect = pairs->movie->index->symbols[node->symbol].rect;
    return 1 + 2 * sqrtf(reel_clamp(rect[2] * rect[3], 0, 1e18f));
}

/* Of the newer nodes that have a `beside`, keeps the run of most worth in which it rises. `runs` is a Fenwick tree over
 * the older nodes: the best run that ends at or before each. */
static void order_keep_rising(const order_state *state, reel_range older, reel_range newer) {
    reel_link *links = state->pairs->newer.links;
    order_run *runs = state->runs, best = {0, REEL_NONE};
    for (uint32_t i = 0; i <= older.count; i++) runs[i] = best;
    for (uint32_t i = newer.first; i < newer.first + newer.count; i++) {
        if (links[i].beside == REEL_NONE) continue;
        uint32_t place = links[i].beside - older.first;
        order_run run = {0, REEL_NONE};
        for (uint32_t at = place; at > 0; at &= at - 1) {
            if (runs[at].worth > run.worth) run = runs[at];
        }
        state->before[i] = run.last;
        run = (order_run){run.worth + order_worth(state->pairs, i), i};
        for (uint32_t at = place + 1; at <= older.count; at += at & (0 - at)) {
            if (run.worth > runs[at].worth) runs[at] = run;
        }
        if (run.worth > best.worth) best = run;
    }
    for (uint32_t i = newer.first + newer.count; i-- > newer.first;) {
        if (i == best.last) {
            best.last = state->before[i];
        } else {
            links[i].beside = REEL_NONE;
        }
    }
}

/* Matches what is directly inside two scopes. A scope among that goes with its first paired node. */
static void order_scope(const order_state *state, reel_range older, reel_range newer) {
    const reel_pairs *pairs = state->pairs;
    reel_link *links = pairs->newer.links;
    for (uint32_t item = older.first, end; item < older.first + older.count; item = end) {
        end = reel_node_end(pairs->older.nodes, item);
        for (uint32_t i = item; i < end; i++) state->item_of[i] = item;
    }
    bool rises = true;
    for (uint32_t item = newer.first, end, least = 0; item < newer.first + newer.count; item = end) {
        end = reel_node_end(pairs->newer.nodes, item);
        uint32_t paired = item;
        while (paired < end && links[paired].partner - older.first >= older.count) paired++;
        if (paired == end) continue;
        links[item].beside = state->item_of[links[paired].partner];
        rises &= links[item].beside >= least;
        least = links[item].beside + 1;
    }
    if (!rises) order_keep_rising(state, older, newer);
}

/* What a scope holds, but for a mask's own shape. */
static reel_range order_inside(const reel_node *nodes, uint32_t scope) {
    uint32_t first = scope + 1;
    while (nodes[scope].type == REEL_NODE_MASK && nodes[first - 1].type != REEL_NODE_MASKED) first++;
    return (reel_range){first, reel_node_end(nodes, scope) - 1 - first};
}

void reel_order_pairs(reel_pairs *pairs) {
    const reel_side *older = &pairs->older, *newer = &pairs->newer;
    order_state state = {pairs, reel_scratch_take(pairs->scratch, older->count, sizeof *state.item_of),
                         reel_scratch_take(pairs->scratch, newer->count, sizeof *state.before),
                         reel_scratch_take(pairs->scratch, older->count + 1, sizeof *state.runs)};
    if (pairs->scratch->failed) return;
    reel_find_riders(pairs, older);
    reel_find_riders(pairs, newer);
    newer->links[0].beside = 0;
    order_scope(&state, (reel_range){1, older->count - 1}, (reel_range){1, newer->count - 1});
    for (uint32_t i = 1; i < newer->count; i++) {
        uint32_t beside = newer->links[i].beside;
        if (reel_node_opens(&newer->nodes[i]) <= 0 || beside == REEL_NONE ||
            older->nodes[beside].type != newer->nodes[i].type)
            continue;
        reel_range old_inside = order_inside(older->nodes, beside), new_inside = order_inside(newer->nodes, i);
        newer->links[new_inside.first + new_inside.count].beside = old_inside.first + old_inside.count;
        order_scope(&state, old_inside, new_inside);
    }
}

typedef struct order_merger {
    reel_side older, newer;
    reel_node *out;
    uint32_t count;
    uint32_t *older_at, *newer_at; /* Where each node went, or REEL_NONE. */
    /* A blend goes by the id of its heavier side. That stays the same for as long as a later fade blends with it. */
    bool newer_leads;
} order_merger;

/* A blend's `local` matrices are worked out only if another blend needs them. `placed` and `at` are of its side. */
REEL_INLINE void order_copy_node(reel_node *restrict node, const reel_node *restrict from, const reel_matrix *placed,
                                 const uint32_t *at) {
    const size_t rest = offsetof(reel_node, parent);
    bool is_instance = reel_node_is_instance(from);
    node->color = from->color;
    node->world = *(is_instance ? placed : &from->world);
    memcpy((char *)node + rest, (const char *)from + rest, sizeof *node - rest);
    if (is_instance && from->parent != REEL_NONE) node->parent = at[from->parent];
}

/* Adds nodes that are drawn for one side only. The second copy of a pair hangs from the first. */
static void order_copy(order_merger *merger, bool is_newer, uint32_t first, uint32_t end) {
    const reel_side *side = is_newer ? &merger->newer : &merger->older;
    uint32_t *at = is_newer ? merger->newer_at : merger->older_at,
             *other_at = is_newer ? merger->older_at : merger->newer_at;
    for (uint32_t i = first; i < end; i++) {
        reel_node *node = &merger->out[at[i] = merger->count++];
        order_copy_node(node, &side->nodes[i], &side->placed[i], at);
        uint32_t partner = side->links[i].partner;
        if (partner == REEL_NONE || other_at[partner] == REEL_NONE) continue;
        node->parent = at[i] = other_at[partner];
        node->flags |= REEL_NODE_COPY;
        if (is_newer == merger->newer_leads) merger->out[node->parent].id = node->id;
    }
}

/* Whether two nodes can be drawn as one. */
REEL_INLINE bool order_look_alike(const reel_movie *movie, const reel_node *a, const reel_node *b) {
    if (a->type != b->type || a->blend != b->blend) return false;
    if (a->type == REEL_NODE_SHAPE)
        return a->shape == b->shape &&
               (!movie->index->symbols[a->shape].is_morph || reel_node_ratio(movie, a) == reel_node_ratio(movie, b));
    if (a->type != REEL_NODE_GROUP) return true;
    reel_range own = movie->data.styles.items[a->filters.style].filters,
               other = movie->data.styles.items[b->filters.style].filters;
    return own.count == other.count && (own.count == 0 || own.first == other.first);
}

/* Adds `count` nodes that are drawn once for both sides, and then as many more as follow in step and look alike.
 * Returns how many it added. */
static REEL_NOINLINE uint32_t order_share(order_merger *merger, const reel_movie *movie, uint32_t older, uint32_t newer,
                                          uint32_t count) {
    const reel_node *own = &merger->older.nodes[older], *other = &merger->newer.nodes[newer];
    const reel_link *link = &merger->newer.links[newer];
    const reel_matrix *placed = &merger->older.placed[older];
    reel_node *node = &merger->out[merger->count];
    uint32_t *older_at = merger->older_at, *newer_at = merger->newer_at + newer;
    const uint32_t first = merger->count, most = merger->newer.count - newer;
    const bool newer_leads = merger->newer_leads;
    uint32_t n = 0;
    for (; n < most; n++, own++, other++, node++) {
        if (n >= count &&
            (link[n].beside != older + n || other->type == REEL_NODE_MASK || !order_look_alike(movie, own, other)))
            break;
        float weight = own->weight + other->weight;
        reel_tint tint = reel_tint_lerp(&own->color, &other->color, weight > 0 ? other->weight / weight : 0);
        older_at[older + n] = newer_at[n] = first + n;
        order_copy_node(node, own, placed++, older_at);
        reel_tint_store(&node->color, &tint);
        node->weight = weight;
        if (newer_leads) node->id = other->id;
        if (REEL_UNLIKELY(other->source) && (newer_leads || !node->source)) node->source = other->source;
    }
    merger->count += n;
    return n;
}

/* Two masks are the same if their shapes are the same parts. Returns how many nodes lead up to what they clip, or 0. */
static uint32_t order_same_masks(const reel_pairs *pairs, uint32_t older, uint32_t newer) {
    for (uint32_t i = 1;; i++) {
        const reel_node *node = &pairs->newer.nodes[newer + i];
        if (!order_look_alike(pairs->movie, &pairs->older.nodes[older + i], node)) return 0;
        if (node->type == REEL_NODE_MASKED) return i + 1;
        if (node->type == REEL_NODE_SHAPE && pairs->newer.links[newer + i].partner != older + i) return 0;
    }
}

reel_row reel_merge_pairs(const reel_pairs *pairs) {
    uint32_t most = pairs->older.count + pairs->newer.count;
    order_merger merger = {pairs->older,
                           pairs->newer,
                           reel_scratch_take(pairs->scratch, most, sizeof *merger.out),
                           0,
                           reel_scratch_take(pairs->scratch, most, sizeof *merger.older_at),
                           NULL,
                           pairs->share > 0.5005f};
    const reel_side *older = &merger.older, *newer = &merger.newer;
    if (pairs->scratch->failed) return (reel_row){0};
    memset(merger.older_at, 0xff, most * sizeof *merger.older_at);
    merger.newer_at = merger.older_at + older->count;
    /* Between two nodes that are drawn once, the newer row's go on top. */
    uint32_t older_done = 0, newer_done = 0;
    for (uint32_t i = 0; i < newer->count;) {
        uint32_t beside = newer->links[i].beside;
        if (beside == REEL_NONE) {
            i++;
            continue;
        }
        if (older_done < beside) order_copy(&merger, false, older_done, beside);
        if (newer_done < i) order_copy(&merger, true, newer_done, i);
        uint32_t shared = order_look_alike(pairs->movie, &older->nodes[beside], &newer->nodes[i]);
        if (shared && newer->nodes[i].type == REEL_NODE_MASK) shared = order_same_masks(pairs, beside, i);
        if (shared) shared = order_share(&merger, pairs->movie, beside, i, shared);
        older_done = shared ? beside + shared : reel_node_end(older->nodes, beside);
        newer_done = shared ? i + shared : reel_node_end(newer->nodes, i);
        if (!shared) {
            order_copy(&merger, false, beside, older_done);
            order_copy(&merger, true, i, newer_done);
        }
        i = newer_done;
    }
    order_copy(&merger, false, older_done, older->count);
    order_copy(&merger, true, newer_done, newer->count);
    return (reel_row){merger.out, merger.count, most};
}
