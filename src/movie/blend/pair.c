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
/* A node with less alpha is faint, like an afterimage. */
#define PAIR_FAINT_ALPHA 0.6f

typedef enum pair_rule { PAIR_BY_ID, PAIR_BY_NAME, PAIR_BY_SYMBOL, PAIR_BY_SHAPE } pair_rule;

typedef struct pair_note {
    uint32_t key, next; /* What must be equal under the present rule, or 0; and the next node in its chain. */
    uint32_t path;      /* A hash of its ancestors' names. */
    float alpha;        /* With that of the groups around it. */
    bool is_faint;
    bool is_known; /* It was there as the fade began. */
} pair_note;

typedef struct pair_side {
    const reel_side *side;
    pair_note *notes;
    uint32_t *free;  /* The instances that had no partner when they were last chained. */
    uint32_t *heads; /* The chains, by key. */
    uint32_t free_count, head_mask;
    bool has_solid;
} pair_side;

typedef struct pair_state {
    const reel_pairs *pairs;
    pair_side sides[2];
    pair_rule rule;
    bool at_start;
    bool went_by_place;
} pair_state;

static uint32_t pair_hash(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9e3779b1u;
    return (hash ^ hash >> 15) | 1;
}

static bool pair_is_faint(const reel_node *node) {
    return node->color.multiply[3] + node->color.add[3] < PAIR_FAINT_ALPHA;
}

uint64_t reel_pairs_structure(const reel_pairs *pairs) {
    const reel_side *sides[] = {&pairs->older, &pairs->newer};
    uint64_t hash = pairs->older.count;
    for (size_t s = 0; s < 2; s++) {
        for (const reel_node *node = sides[s]->nodes, *end = node + sides[s]->count; node < end; node++) {
            uint64_t place, kind; /* `parent` and `id`; and from `symbol` to `piece`. */
            memcpy(&place, (const char *)node + offsetof(reel_node, parent), sizeof place);
            memcpy(&kind, (const char *)node + offsetof(reel_node, symbol), sizeof kind);
            uint64_t own = (place + pair_is_faint(node)) * 0x9e3779b97f4a7c15u + (kind ^ (uint64_t)node->parts << 20);
            hash = ((hash << 23 | hash >> 41) ^ own) * 9;
        }
    }
    return hash;
}

static reel_string pair_name(const reel_movie *movie, const reel_node *node) {
    return node->key == REEL_NONE ? 0 : movie->data.styles.items[movie->data.keys.items[node->key].style].name;
}

static bool pair_prepare_side(pair_side *own, const reel_pairs *pairs, const reel_side *side) {
    *own = (pair_side){side, reel_scratch_take(pairs->scratch, side->count, sizeof *own->notes),
                       reel_scratch_take(pairs->scratch, side->count, sizeof *own->free),
                       reel_scratch_take(pairs->scratch, side->count, 4 * sizeof *own->heads), .free_count = 0};
    if (pairs->scratch->failed) return false;
    /* Until its END, an open scope's `next` is the scope around it. The root is the outermost. */
    own->notes[0] = (pair_note){.alpha = 1};
    for (uint32_t i = 1, scope = 0; i < side->count; i++) {
        const reel_node *node = &side->nodes[i];
        const pair_note *outer = &own->notes[scope];
        bool counts = node->type <= REEL_NODE_GROUP && !(node->flags & REEL_NODE_IN_MASK);
        pair_note *note = &own->notes[i];
        *note = (pair_note){.next = scope,
                            .alpha = counts ? outer->alpha * reel_node_alpha(node) : outer->alpha,
                            .is_faint = outer->is_faint || (counts && pair_is_faint(node))};
        own->has_solid |= counts && node->type == REEL_NODE_SHAPE && !note->is_faint;
        if (reel_node_opens(node)) scope = node->type == REEL_NODE_END ? outer->next : i;
        if (reel_node_is_instance(node) && !(node->flags & REEL_NODE_COPY)) own->free[own->free_count++] = i;
        side->links[i] = (reel_link){REEL_NONE, REEL_NONE, REEL_NONE, 0};
    }
    side->links[0] = (reel_link){0, 0, REEL_NONE, 0};
    return true;
}

static bool pair_begin(pair_state *state, const reel_pairs *pairs) {
    *state = (pair_state){.pairs = pairs};
    return pair_prepare_side(&state->sides[0], pairs, &pairs->older) &&
           pair_prepare_side(&state->sides[1], pairs, &pairs->newer);
}

static uint32_t pair_key(const pair_state *state, const reel_node *nodes, const reel_node *node, pair_note *note) {
    const reel_movie *movie = state->pairs->movie;
    uint32_t what = 0;
    if (state->rule == PAIR_BY_NAME) {
        what = pair_name(movie, node);
        for (uint32_t above = node->parent; what && above != REEL_NONE; above = nodes[above].parent) {
            reel_string name = pair_name(movie, &nodes[above]);
            if (name) note->path = pair_hash(note->path, name);
        }
    } else if (state->rule == PAIR_BY_SYMBOL || node->type == REEL_NODE_SHAPE) {
        what = reel_symbol_origin(&movie->data, state->rule == PAIR_BY_SYMBOL ? node->symbol : node->shape) + 1;
    }
    /* Nothing pairs across the edge of a layer's parts, or of a mask's shape. */
    return what ? pair_hash(pair_hash(node->parts, node->piece * 2u + (node->flags & REEL_NODE_IN_MASK)), what) : 0;
}

/* Chains the free nodes of both sides by their keys under a rule, in drawing order. Returns false if a side has none.
 */
static bool pair_chain(pair_state *state, pair_rule rule) {
    state->rule = rule;
    for (pair_side *own = state->sides; own < state->sides + 2; own++) {
        const reel_side *side = own->side;
        uint32_t count = 0, mask = 0, *heads = own->heads, *free = own->free;
        for (uint32_t i = 0, end = own->free_count; i < end; i++) {
            if (side->links[free[i]].partner == REEL_NONE) free[count++] = free[i];
        }
        while (mask / 2 + 1 < count) mask = 2 * mask + 1;
        own->free_count = count;
        own->head_mask = mask;
        memset(heads, 0xff, ((size_t)mask + 1) * sizeof *heads);
        while (count-- > 0) {
            const reel_node *node = &side->nodes[free[count]];
            pair_note *note = &own->notes[free[count]];
            uint32_t key = note->key =
                rule == PAIR_BY_ID ? reel_pair_id(node) : pair_key(state, side->nodes, node, note);
            if (!key) continue;
            note->next = heads[key >> 1 & mask];
            heads[key >> 1 & mask] = free[count];
        }
    }
    return state->sides[0].free_count > 0 && state->sides[1].free_count > 0;
}

/* The mean squared distance between the points of a symbol's rectangle under two matrices. */
static double pair_distance(const float rect[4], const reel_matrix *a, const reel_matrix *b) {
    reel_matrix apart = {a->a - b->a, a->b - b->b, a->c - b->c, a->d - b->d, a->tx - b->tx, a->ty - b->ty};
    reel_point centre = reel_matrix_apply(apart, (reel_point){rect[0], rect[1]});
    float across = (apart.a * apart.a + apart.b * apart.b) * rect[2] * rect[2];
    float down = (apart.c * apart.c + apart.d * apart.d) * rect[3] * rect[3];
    float distance = centre.x * centre.x + centre.y * centre.y + (across + down) / 3;
    return distance < PAIR_STRANGER_COST / 2 ? distance : PAIR_STRANGER_COST / 2;
}

/* A solid part and a faint one are the same only if they differ little, or if the whole of a pose is faint. */
static bool pair_may_differ(const pair_state *state, const pair_note *older, const pair_note *newer, double distance,
                            float area) {
    if (!state->at_start) return false;
    return fabsf(older->alpha - newer->alpha) < 0.25f || distance < area / 100 ||
           !state->sides[newer->is_faint].has_solid;
}

/* Negative if they may not pair. */
static double pair_cost(const pair_state *state, uint32_t older, uint32_t newer) {
    const reel_pairs *pairs = state->pairs;
    const reel_node *a = &pairs->older.nodes[older], *b = &pairs->newer.nodes[newer];
    const pair_note *a_note = &state->sides[0].notes[older], *b_note = &state->sides[1].notes[newer];
    /* Two parts that have been shown apart would jump. */
    if (a_note->is_known && b_note->is_known) return -1;
    bool siblings = reel_pairs_are_siblings(pairs, a, b);
    if (state->rule == PAIR_BY_SYMBOL && !siblings && a->type == REEL_NODE_SHAPE && a->symbol == a->shape) return -1;
    const float *rect = pairs->movie->index->symbols[a->symbol].rect;
    const reel_matrix *from = siblings ? &a->local : &a->world, *to = siblings ? &b->local : &b->world;
    float area = reel_clamp(4 * rect[2] * rect[3] * fabsf(reel_matrix_determinant(from)), 0, 1e10f);
    double distance = pair_distance(rect, from, to);
    if (state->rule != PAIR_BY_NAME && a_note->is_faint != b_note->is_faint &&
        !pair_may_differ(state, a_note, b_note, distance, area))
        return -1;
    float paler = a_note->alpha - b_note->alpha;
    bool family = state->rule == PAIR_BY_NAME ? a_note->path == b_note->path : siblings;
    return distance + 16 * paler * paler * area + (family ? 0 : PAIR_STRANGER_COST);
}

/* The nearest free node of the other side, or REEL_NONE. */
static uint32_t pair_nearest(pair_state *state, uint32_t side, uint32_t index) {
    pair_side *other = &state->sides[!side];
    uint32_t key = state->sides[side].notes[index].key, best = REEL_NONE;
    double least = 0;
    uint32_t *link = &other->heads[key >> 1 & other->head_mask];
    for (uint32_t seen = 0; *link != REEL_NONE && seen < PAIR_MOST_CANDIDATES;) {
        uint32_t at = *link;
        if (other->side->links[at].partner != REEL_NONE) {
            *link = other->notes[at].next;
            continue;
        }
        link = &other->notes[at].next;
        seen++;
        double cost = other->notes[at].key != key ? -1
                      : side                      ? pair_cost(state, at, index)
                                                  : pair_cost(state, index, at);
        if (cost < 0) continue;
        state->went_by_place |= best != REEL_NONE;
        if (best != REEL_NONE && cost >= least) continue;
        best = at;
        least = cost;
    }
    return best;
}

static void pair_join(const reel_pairs *pairs, uint32_t older, uint32_t newer) {
    pairs->older.links[older].partner = newer;
    pairs->newer.links[newer].partner = older;
}

/* Parents come first, so that their children can prefer each other. */
static void pair_chained(pair_state *state) {
    const reel_side *newer = &state->pairs->newer;
    for (uint32_t n = 0; n < state->sides[1].free_count; n++) {
        uint32_t i = state->sides[1].free[n];
        while (state->sides[1].notes[i].key && newer->links[i].partner == REEL_NONE) {
            uint32_t suitor = i, chosen = pair_nearest(state, 1, i);
            if (chosen == REEL_NONE) break;
            for (int handover = 0; handover < PAIR_MOST_HANDOVERS; handover++) {
                uint32_t rival = pair_nearest(state, 0, chosen);
                uint32_t its_choice = rival == suitor || rival == REEL_NONE ? REEL_NONE : pair_nearest(state, 1, rival);
                if (its_choice == REEL_NONE) break;
                suitor = rival;
                chosen = its_choice;
            }
            pair_join(state->pairs, chosen, suitor);
        }
    }
}

static void pair_by_rules(pair_state *state) {
    for (pair_rule rule = PAIR_BY_NAME; rule <= PAIR_BY_SHAPE && pair_chain(state, rule); rule++) pair_chained(state);
}

/* The free node with this id, once the sides are chained by id; or REEL_NONE. */
static uint32_t pair_find_id(const pair_side *own, uint32_t id) {
    uint32_t at = id ? own->heads[id >> 1 & own->head_mask] : REEL_NONE;
    while (at != REEL_NONE && (own->notes[at].key != id || own->notes[at].is_known)) at = own->notes[at].next;
    if (at != REEL_NONE) own->notes[at].is_known = true;
    return at;
}

void reel_pair_at_start(reel_pairs *pairs) {
    pair_state state;
    if (!pair_begin(&state, pairs)) return;
    state.at_start = true;
    pair_by_rules(&state);
}

bool reel_pair_again(reel_pairs *pairs, const reel_start_pair *start, uint32_t count) {
    pair_state state;
    if (!pair_begin(&state, pairs)) return false;
    pair_chain(&state, PAIR_BY_ID);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t older = pair_find_id(&state.sides[0], start[i].older);
        uint32_t newer = pair_find_id(&state.sides[1], start[i].newer);
        if (older == REEL_NONE || newer == REEL_NONE) continue;
        pair_join(pairs, older, newer);
        pairs->newer.links[newer].angle = start[i].angle;
    }
    bool has_newcomers = false;
    for (const pair_side *own = state.sides; own < state.sides + 2; own++) {
        for (uint32_t i = 0; i < own->free_count && !has_newcomers; i++)
            has_newcomers = !own->notes[own->free[i]].is_known;
    }
    if (has_newcomers) pair_by_rules(&state);
    return !state.went_by_place;
}

void reel_pair_by_id(reel_pairs *pairs) {
    pair_state state;
    if (!pair_begin(&state, pairs)) return;
    pair_chain(&state, PAIR_BY_ID);
    for (uint32_t i = 1; i < pairs->newer.count; i++) {
        uint32_t older = pair_find_id(&state.sides[0], state.sides[1].notes[i].key);
        if (older != REEL_NONE) pair_join(pairs, older, i);
    }
    pair_by_rules(&state);
}
