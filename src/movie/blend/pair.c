/* Which nodes of two rows are one part: those with the same instance name, then those with the same symbol under
 * paired parents, then those that draw the same shape anywhere. Among repeats the nearest are taken. Depths play no
 * part, since between two actions the same depth holds unrelated art. */
#include "movie/blend/pairs.h"

/* Among more repeats than this, only so many that are still free are looked at, in drawing order. */
enum { PAIR_MOST_CANDIDATES = 64 };
/* How often a choice is passed on to a node that is nearer to the one chosen. */
enum { PAIR_MOST_HANDOVERS = 4 };
/* Added to a squared distance, so that any candidate under the right parent comes before all that are not. */
#define PAIR_STRANGER_COST 1e12

typedef enum pair_rule { PAIR_BY_ID, PAIR_BY_NAME, PAIR_BY_SYMBOL, PAIR_BY_SHAPE } pair_rule;

typedef struct pair_note {
    uint32_t kind, next; /* What must be equal under the present rule, or 0; and the next node in its chain. */
} pair_note;

typedef struct pair_state {
    const reel_pairs *pairs;
    pair_note *notes;
    uint32_t *free;  /* The instances that had no partner when they were last chained, the last first. */
    uint32_t *heads; /* The chains by kind: for each, the older row's and then the newer's. */
    uint32_t free_count, head_mask;
    pair_rule rule;
    bool at_start, went_by_place, has_solid[2];
} pair_state;

static uint32_t pair_hash(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9e3779b1u;
    return (hash ^ hash >> 15) | 1;
}

static bool pair_can_have_partner(const reel_node *node) {
    return reel_node_is_instance(node) && !(node->flags & REEL_NODE_COPY);
}

/* As the artist gave it to the node and its ancestors. A node's colour leaves out what comes after a filter. */
static REEL_NOINLINE float pair_alpha(const reel_pairs *pairs, const reel_node *node) {
    float alpha = 1;
    for (; node->key != REEL_NONE; node = &pairs->nodes[node->parent])
        alpha *= reel_color_alpha(&reel_node_style(&pairs->movie->data, node)->color);
    return alpha;
}

/* A hash of its and its ancestors' names. */
static REEL_NOINLINE uint32_t pair_path(const reel_pairs *pairs, const reel_node *node) {
    uint32_t path = 0;
    for (; node->key != REEL_NONE; node = &pairs->nodes[node->parent]) {
        reel_string name = reel_node_style(&pairs->movie->data, node)->name;
        if (name) path = pair_hash(path, name);
    }
    return path;
}

static uint32_t pair_kind(const pair_state *state, const reel_node *node) {
    const reel_movie_data *data = &state->pairs->movie->data;
    uint32_t what = 0;
    switch (state->rule) {
    case PAIR_BY_ID: what = node->id | 1; break;
    case PAIR_BY_NAME: what = reel_node_style(data, node)->name; break;
    case PAIR_BY_SYMBOL: what = reel_symbol_origin(data, data->keys.items[node->key].symbol) + 1; break;
    case PAIR_BY_SHAPE: what = node->type == REEL_NODE_SHAPE ? reel_symbol_origin(data, node->shape) + 1 : 0; break;
    }
    /* Nothing pairs across the edge of a layer's parts, or of a mask's shape. */
    uint32_t parts = node->parts * 0x85ebca6bu; /* Spread, so that its bits do not cancel the other two's. */
    return what ? pair_hash(pair_hash(parts, node->piece * 2u + (node->flags & REEL_NODE_IN_MASK)), what) : 0;
}

static uint32_t *pair_head(const pair_state *state, uint32_t kind, bool is_newer) {
    return &state->heads[(kind & state->head_mask) ^ is_newer];
}

/* Chains the free nodes by their kinds under the present rule, in drawing order. */
static void pair_chain(pair_state *state) {
    const reel_pairs *pairs = state->pairs;
    uint32_t count = 0;
    memset(state->heads, 0xff, ((size_t)state->head_mask + 1) * sizeof *state->heads);
    for (const uint32_t *at = state->free, *end = at + state->free_count; at < end; at++) {
        uint32_t index = *at;
        if (pairs->plan.links[index].partner != REEL_NONE) continue;
        state->free[count++] = index;
        pair_note *note = &state->notes[index];
        if (!(note->kind = pair_kind(state, &pairs->nodes[index]))) continue;
        uint32_t *head = pair_head(state, note->kind, index >= pairs->split);
        note->next = *head;
        *head = index;
    }
    state->free_count = count;
}

static bool pair_are_siblings(const reel_pairs *pairs, const reel_node *older, const reel_node *newer) {
    return older->parent > 0 && pairs->plan.links[older->parent].partner == newer->parent;
}

/* The mean squared distance between the points of a symbol's rectangle under the two nodes' matrices. */
static float pair_distance(const reel_pairs *pairs, const reel_node *older, const reel_node *newer, float *area) {
    bool siblings = pair_are_siblings(pairs, older, newer);
    const float *rect = pairs->movie->index->symbols[older->shape].rect;
    const reel_matrix *a = siblings ? &older->local : &older->world, *b = siblings ? &newer->local : &newer->world;
    reel_affine from = reel_affine_from(a), to = reel_affine_from(b);
    reel_affine apart = {reel_float4_sub(from.axes, to.axes), reel_float4_sub(from.origin, to.origin)};
    reel_float4 box = reel_float4_load(rect), centre = reel_affine_apply(apart, box);
    reel_float4 spread = reel_float4_mul(apart.axes, REEL_FLOAT4_PICK(box, 2, 2, 3, 3));
    spread = reel_float4_mul(reel_float4_fold(reel_float4_mul(spread, spread)), reel_float4_all(1 / 3.0f));
    reel_float4 squares = reel_float4_add(reel_float4_mul(centre, centre), spread);
    float distance = REEL_FLOAT4_AT(squares, 0) + REEL_FLOAT4_AT(squares, 1);
    *area = reel_clamp(4 * rect[2] * rect[3] * fabsf(reel_matrix_determinant(a)), 0, 1e10f);
    return distance < PAIR_STRANGER_COST / 2 ? distance : (float)PAIR_STRANGER_COST / 2;
}

/* A solid part and a faint one are the same only if they differ little, or if the whole of a pose is faint. */
static REEL_NOINLINE bool pair_may_differ(const pair_state *state, const reel_node *older, const reel_node *newer) {
    float area, distance = pair_distance(state->pairs, older, newer, &area);
    return distance < area / 100 || !state->has_solid[(newer->flags & REEL_NODE_FAINT) != 0] ||
           fabsf(pair_alpha(state->pairs, older) - pair_alpha(state->pairs, newer)) < 0.25f;
}

/* For two nodes of one kind. */
static inline bool pair_is_allowed(const pair_state *state, uint32_t older, uint32_t newer) {
    const reel_pairs *pairs = state->pairs;
    const reel_node *a = &pairs->nodes[older], *b = &pairs->nodes[newer];
    /* Two parts that have been shown apart would jump. */
    if (pairs->plan.links[older].is_known && pairs->plan.links[newer].is_known) return false;
    if (state->rule < PAIR_BY_SYMBOL) return true;
    if (state->rule == PAIR_BY_SYMBOL && a->type == REEL_NODE_SHAPE && !pair_are_siblings(pairs, a, b) &&
        pairs->movie->data.keys.items[a->key].symbol == a->shape)
        return false;
    return !((a->flags ^ b->flags) & REEL_NODE_FAINT) || (state->at_start && pair_may_differ(state, a, b));
}

static double pair_cost(const pair_state *state, uint32_t older, uint32_t newer) {
    const reel_pairs *pairs = state->pairs;
    const reel_node *a = &pairs->nodes[older], *b = &pairs->nodes[newer];
    float area, distance = pair_distance(pairs, a, b, &area);
    float paler = reel_node_style(&pairs->movie->data, a)->color.multiply[3] -
                  reel_node_style(&pairs->movie->data, b)->color.multiply[3];
    bool family =
        state->rule == PAIR_BY_NAME ? pair_path(pairs, a) == pair_path(pairs, b) : pair_are_siblings(pairs, a, b);
    return distance + 16 * paler * paler * area + (family ? 0 : PAIR_STRANGER_COST);
}

/* The nearest free node of the other row, or REEL_NONE. Costs are worked out only if there is a choice. `given`, unless
 * it is REEL_NONE, is known to be allowed. */
static uint32_t pair_nearest(pair_state *state, uint32_t index, uint32_t given) {
    bool is_older = index < state->pairs->split;
    uint32_t kind = state->notes[index].kind, best = given, *link = pair_head(state, kind, is_older);
    double least = -1;
    for (uint32_t seen = 0, at; (at = *link) != REEL_NONE && seen < PAIR_MOST_CANDIDATES;) {
        if (state->pairs->plan.links[at].partner != REEL_NONE) {
            *link = state->notes[at].next;
            continue;
        }
        link = &state->notes[at].next;
        seen++;
        uint32_t older = is_older ? index : at, newer = is_older ? at : index;
        if (at == given || state->notes[at].kind != kind || !pair_is_allowed(state, older, newer)) continue;
        if (best == REEL_NONE) {
            best = at;
            continue;
        }
        state->went_by_place = true;
        if (least < 0) least = is_older ? pair_cost(state, index, best) : pair_cost(state, best, index);
        double cost = pair_cost(state, older, newer);
        if (cost < least) best = at, least = cost;
    }
    return best;
}

static void pair_join(reel_link *links, uint32_t older, uint32_t newer, float angle) {
    links[older].partner = newer;
    links[older].angle = angle;
    links[newer].partner = older;
}

/* Parents come first, so that their children can prefer each other. */
static void pair_chained(pair_state *state) {
    const reel_pairs *pairs = state->pairs;
    for (uint32_t n = state->free_count; n-- > 0;) {
        uint32_t index = state->free[n], chosen;
        while (index >= pairs->split && state->notes[index].kind && pairs->plan.links[index].partner == REEL_NONE &&
               (chosen = pair_nearest(state, index, REEL_NONE)) != REEL_NONE) {
            uint32_t suitor = index;
            for (int handover = 0; handover < PAIR_MOST_HANDOVERS; handover++) {
                uint32_t rival = pair_nearest(state, chosen, suitor);
                if (rival == suitor) break;
                suitor = rival;
                chosen = pair_nearest(state, suitor, chosen);
            }
            pair_join(pairs->plan.links, chosen, suitor, 0);
        }
    }
}

static REEL_NOINLINE void pair_begin(const reel_pairs *pairs) {
    reel_link *links = pairs->plan.links;
    for (reel_link *link = links, *end = link + pairs->count; link < end; link++)
        *link = (reel_link){REEL_NONE, REEL_NONE, .rider = REEL_NONE};
    pair_join(links, 0, pairs->split, 0);
}

/* Pairs what is still free. Returns whether that went by where the nodes are. */
static bool pair_by_rules(const reel_pairs *pairs, pair_rule first, bool at_start) {
    pair_state state = {pairs, reel_scratch_take(pairs->scratch, pairs->count, sizeof *state.notes),
                        reel_scratch_take(pairs->scratch, pairs->count, sizeof *state.free), .at_start = at_start};
    if (pairs->scratch->failed) return false;
    const reel_node *nodes = pairs->nodes;
    reel_link *links = pairs->plan.links;
    uint32_t count = 0, mask = 3;
    for (uint32_t i = pairs->count; i-- > 0;) {
        if (links[i].partner != REEL_NONE || !pair_can_have_partner(&nodes[i])) continue;
        state.free[count++] = i;
        links[i].was_free = true;
        if (nodes[i].type == REEL_NODE_SHAPE && !(nodes[i].flags & (REEL_NODE_IN_MASK | REEL_NODE_FAINT)))
            state.has_solid[i > pairs->split] = true;
    }
    while (mask < 2 * count) mask += mask + 1;
    state.free_count = count, state.head_mask = mask;
    state.heads = reel_scratch_take(pairs->scratch, mask + 1, sizeof *state.heads);
    for (state.rule = first; state.heads && state.rule <= PAIR_BY_SHAPE; state.rule++) {
        if (state.rule == PAIR_BY_NAME && !pairs->movie->index->has_names) continue;
        pair_chain(&state);
        if (state.free_count == 0 || state.free[0] < pairs->split || state.free[state.free_count - 1] > pairs->split)
            break;
        pair_chained(&state);
    }
    return state.went_by_place;
}

void reel_pair_at_start(const reel_pairs *pairs) {
    pair_begin(pairs);
    pair_by_rules(pairs, PAIR_BY_NAME, true);
}

void reel_pair_by_id(const reel_pairs *pairs) {
    pair_begin(pairs);
    pair_by_rules(pairs, PAIR_BY_ID, false);
}

uint64_t reel_pairs_places(const reel_pairs *pairs) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        if (!pairs->plan.links[i].was_free) continue;
        uint64_t words[6];
        memcpy(words, &pairs->nodes[i].world, sizeof words / 2);
        memcpy(words + 3, &pairs->nodes[i].local, sizeof words / 2);
        for (int w = 0; w < 6; w++) hash = (hash << 23 | hash >> 41) * 9 + words[w];
        hash = reel_structure_add(hash, pairs->nodes[i].key);
    }
    return hash;
}

static uint32_t pair_tag(const reel_node *node, bool is_newer) {
    return (node->id * 2 + is_newer) * 0x9e3779b1u | 1;
}

/* The first slot for a tag that is empty, or that has the tag and is not `taken`. REEL_NONE if none is near. */
static inline uint32_t pair_slot(const reel_start_node *start, uint32_t size, uint32_t tag, const uint32_t *taken) {
    for (uint32_t i = 0, slot = (uint32_t)((uint64_t)tag * size >> 32); i < PAIR_MOST_CANDIDATES; i++) {
        if ((taken && start[slot].tag == tag && !taken[slot]) || !start[slot].tag) return slot;
        slot = (slot + 1) & (size - 1);
    }
    return REEL_NONE;
}

void reel_note_start(const reel_pairs *pairs, reel_start_node *start, uint32_t size) {
    const reel_pairs own = *pairs;
    uint32_t *slots = reel_scratch_take(own.scratch, own.count, sizeof *slots);
    memset(start, 0, size * sizeof *start);
    for (uint32_t i = 1; slots && i < own.count; i++) {
        if (i == own.split || !pair_can_have_partner(&own.nodes[i])) continue;
        uint32_t tag = pair_tag(&own.nodes[i], i > own.split), partner = own.plan.links[i].partner;
        if ((slots[i] = pair_slot(start, size, tag, NULL)) == REEL_NONE) continue;
        start[slots[i]] = partner < i ? (reel_start_node){tag, slots[partner], own.plan.links[partner].angle}
                                      : (reel_start_node){tag, REEL_NONE, 0};
    }
}

bool reel_pair_again(const reel_pairs *pairs, const reel_start_node *start, uint32_t size) {
    const reel_pairs own = *pairs;
    uint32_t *taken = reel_scratch_take(own.scratch, size, sizeof *taken); /* By which node each slot is, or 0. */
    pair_begin(pairs);
    if (!taken) return false;
    memset(taken, 0, size * sizeof *taken);
    bool has_newcomers = size == 0;
    for (uint32_t i = 1; i < own.count && size > 0; i++) {
        if (i == own.split || !pair_can_have_partner(&own.nodes[i])) continue;
        uint32_t slot = pair_slot(start, size, pair_tag(&own.nodes[i], i > own.split), taken);
        if (slot == REEL_NONE || !start[slot].tag) {
            has_newcomers = true;
            continue;
        }
        taken[slot] = i;
        own.plan.links[i].is_known = true;
        uint32_t partner = i > own.split && start[slot].partner != REEL_NONE ? taken[start[slot].partner] : 0;
        if (partner - 1 < own.split) pair_join(own.plan.links, partner, i, start[slot].angle);
    }
    return !has_newcomers || !pair_by_rules(pairs, PAIR_BY_NAME, false);
}
