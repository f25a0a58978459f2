/* Which instances are one part. Each input in turn joins the bonds of those before it: first as in the last plan, then
 * by instance name, then by image under the same parent, then by image anywhere. Depths play no part. */
#include "movie/blend/plan.h"

/* Among more repeats than this, only so many that are still free are looked at, in drawing order. */
enum { PAIR_MOST_CANDIDATES = 64 };
/* In these rounds the nearest of several suitors wins. After them the first does. */
enum { PAIR_FAIR_ROUNDS = 3 };
/* Added to a squared distance, so that any candidate of the right family comes before all that are not. */
#define PAIR_STRANGER_COST 1e12

/* Times a part's area, it is added to the squared distance between an opaque part and a transparent one: a part pairs
 * with itself rather than with its afterimage. */
#define PAIR_GHOST_COST 16.0f

typedef enum pair_rule { PAIR_BY_NAME, PAIR_BY_FAMILY, PAIR_BY_IMAGE } pair_rule;

typedef struct pair_state {
    const reel_blend_desc *blend;
    reel_blend_work *work;
    reel_plan_item *items;
    const reel_blend_plan *old;
    uint32_t input, first, end; /* The input that is joining, and its items. */
    bool pairs_clips;
} pair_state;

static bool pair_is_instance(const reel_plan_item *item) {
    return item->type <= REEL_NODE_CLIP;
}

static bool pair_may_join(const pair_state *state, const reel_plan_item *item) {
    return item->parent != REEL_NONE &&
           (item->type == REEL_NODE_ART || (item->type == REEL_NODE_CLIP && state->pairs_clips));
}

/* Only what is shown can be paired with, and only once by each input. */
static bool pair_is_open(const pair_state *state, uint32_t bond) {
    const reel_plan_bond *found = &state->work->bonds.items[bond];
    return state->items[found->last_item].input != state->input &&
           state->blend->inputs[state->items[found->first_item].input].role == REEL_INPUT_SHOWN &&
           pair_may_join(state, &state->items[found->first_item]);
}

static void pair_join(pair_state *state, uint32_t item, uint32_t bond) {
    reel_plan_bond *joined = &state->work->bonds.items[bond];
    state->items[joined->last_item].next_side = item;
    joined->last_item = item;
    joined->known |= state->items[item].known;
    state->items[item].joint = bond;
}

/* The mean squared distance between the points of the item's rectangle under two matrices. */
static double pair_distance(const pair_state *state, const reel_node *node, const reel_matrix *a,
                            const reel_matrix *b) {
    const float *rect = state->blend->pose.movie->index->symbols[node->symbol].rect;
    reel_matrix apart = {a->a - b->a, a->b - b->b, a->c - b->c, a->d - b->d, a->tx - b->tx, a->ty - b->ty};
    reel_point centre = reel_matrix_apply(apart, (reel_point){rect[0], rect[1]});
    float across = (apart.a * apart.a + apart.b * apart.b) * rect[2] * rect[2];
    float down = (apart.c * apart.c + apart.d * apart.d) * rect[3] * rect[3];
    float distance = centre.x * centre.x + centre.y * centre.y + (across + down) / 3;
    return distance < PAIR_STRANGER_COST / 2 ? distance : PAIR_STRANGER_COST / 2;
}

/* Negative if the rule does not let them pair. */
static double pair_cost(const pair_state *state, const reel_plan_item *item, const reel_plan_item *other,
                        pair_rule rule) {
    const reel_node *node = &state->work->nodes.items[item->node], *other_node = &state->work->nodes.items[other->node];
    /* Two parts that have been shown apart would jump. */
    if (item->known && state->work->bonds.items[other->joint].known) return -1;
    bool siblings = state->items[item->parent].joint == state->items[other->parent].joint;
    if (rule != PAIR_BY_NAME && node->symbol != other_node->symbol) return -1;
    if (rule == PAIR_BY_FAMILY && item->type == REEL_NODE_ART && !siblings) return -1;
    double distance = siblings ? pair_distance(state, node, &node->matrix, &other_node->matrix)
                               : pair_distance(state, node, &item->world, &other->world);
    float paler = reel_node_alpha(node) - reel_node_alpha(other_node);
    if (paler != 0) distance += PAIR_GHOST_COST * paler * paler * reel_plan_item_area(state->blend, item);
    bool family = rule == PAIR_BY_NAME ? item->path == other->path : siblings;
    return family ? distance : distance + PAIR_STRANGER_COST;
}

/* Sets the item's `match` to the nearest bond that is open to it, or REEL_NONE, and returns the cost. */
static double pair_find_nearest(const pair_state *state, reel_plan_item *item, pair_rule rule) {
    reel_plan_table *table = rule == PAIR_BY_NAME ? &state->work->by_name : &state->work->by_image;
    uint32_t key = rule == PAIR_BY_NAME ? item->name : item->image;
    uint32_t *link = reel_plan_table_head(table, key);
    double best = 0;
    item->match = REEL_NONE;
    for (uint32_t seen = 0; *link != REEL_NONE && seen < PAIR_MOST_CANDIDATES;) {
        const reel_plan_item *other = &state->items[*link];
        uint32_t *next = &table->next.items[*link];
        if (!pair_is_open(state, other->joint)) {
            *link = *next;
            continue;
        }
        link = next;
        seen++;
        double cost =
            (rule == PAIR_BY_NAME ? other->name : other->image) == key ? pair_cost(state, item, other, rule) : -1;
        if (cost < 0 || (item->match != REEL_NONE && cost >= best)) continue;
        item->match = other->joint;
        best = cost;
    }
    return best;
}

/* Pairs what it can of the items in `round`, and uses that list up. */
static void pair_round_off(pair_state *state, pair_rule rule) {
    reel_plan_indices *round = &state->work->round;
    reel_plan_bond *bonds = state->work->bonds.items;
    for (uint32_t number = 0; round->count; number++) {
        for (uint32_t i = 0; i < round->count; i++) {
            reel_plan_item *item = &state->items[round->items[i]];
            double cost = pair_find_nearest(state, item, rule);
            if (item->match == REEL_NONE) continue;
            reel_plan_bond *bond = &bonds[item->match];
            if (number == PAIR_FAIR_ROUNDS) {
                pair_join(state, round->items[i], item->match);
            } else if (bond->best_item == REEL_NONE || cost < bond->best_cost) {
                bond->best_item = round->items[i];
                bond->best_cost = cost;
            }
        }
        uint32_t left = 0;
        for (uint32_t i = 0; number < PAIR_FAIR_ROUNDS && i < round->count; i++) {
            uint32_t item = round->items[i], match = state->items[item].match;
            if (match == REEL_NONE) continue;
            if (bonds[match].best_item != item) {
                round->items[left++] = item;
                continue;
            }
            bonds[match].best_item = REEL_NONE;
            pair_join(state, item, match);
        }
        round->count = left;
    }
}

/* Lists in `waiting` the input's items that have no bond yet, and whose image an earlier input may have. */
static void pair_by_name(pair_state *state) {
    reel_blend_work *work = state->work;
    work->round.count = work->waiting.count = 0;
    for (uint32_t i = state->first; i < state->end; i++) {
        reel_plan_item *item = &state->items[i];
        if (item->joint != REEL_NONE || !pair_may_join(state, item)) continue;
        if (item->name) work->round.items[work->round.count++] = i;
        item->waiting = *reel_plan_table_head(&work->by_image, item->image) != REEL_NONE;
        if (item->waiting) work->waiting.items[work->waiting.count++] = i;
    }
    pair_round_off(state, PAIR_BY_NAME);
}

/* Parents are settled before their children, level by level. What is left of the art then looks anywhere. */
static void pair_by_image(pair_state *state) {
    reel_plan_indices *waiting = &state->work->waiting, *round = &state->work->round;
    for (bool more = waiting->count > 0; more;) {
        more = false;
        /* From the end, so that a parent is still waiting when its children are looked at. */
        for (uint32_t i = waiting->count; i-- > 0;) {
            reel_plan_item *item = &state->items[waiting->items[i]];
            const reel_plan_item *parent = &state->items[item->parent];
            if (!item->waiting) continue;
            item->waiting = parent->waiting;
            more |= item->waiting;
            bool has_chance = item->type == REEL_NODE_CLIP || parent->joint != REEL_NONE;
            if (!item->waiting && item->joint == REEL_NONE && has_chance)
                round->items[round->count++] = waiting->items[i];
        }
        for (uint32_t low = 0, high = round->count; low + 1 < high; low++, high--) {
            uint32_t kept = round->items[low];
            round->items[low] = round->items[high - 1];
            round->items[high - 1] = kept;
        }
        pair_round_off(state, PAIR_BY_FAMILY);
    }
    for (uint32_t i = 0; i < waiting->count; i++) {
        const reel_plan_item *item = &state->items[waiting->items[i]];
        if (item->joint == REEL_NONE && item->type == REEL_NODE_ART) round->items[round->count++] = waiting->items[i];
    }
    pair_round_off(state, PAIR_BY_IMAGE);
}

/* Lists the earlier inputs' items that are still open, once for each name and image in a bond. */
static bool pair_list_candidates(pair_state *state) {
    reel_blend_work *work = state->work;
    if (!reel_plan_table_reset(&work->by_name, &work->allocator, state->first, work->bonds.count) ||
        !reel_plan_table_reset(&work->by_image, &work->allocator, state->first, work->bonds.count)) {
        return false;
    }
    for (uint32_t bond = work->bonds.count; bond-- > 0;) {
        if (!pair_is_open(state, bond)) continue;
        const reel_plan_item *before = NULL;
        for (uint32_t i = work->bonds.items[bond].first_item; i != REEL_NONE; i = state->items[i].next_side) {
            const reel_plan_item *item = &state->items[i];
            if (item->name && (!before || before->name != item->name))
                reel_plan_table_add(&work->by_name, item->name, i);
            if (!before || before->image != item->image) reel_plan_table_add(&work->by_image, item->image, i);
            before = item;
        }
    }
    return true;
}

/* The subtracted pose is the added one at another time, so its instances are known for certain. */
static bool pair_with_added(pair_state *state) {
    reel_blend_work *work = state->work;
    const reel_node *nodes = work->nodes.items;
    uint32_t first = state->first;
    while (first > 0 && state->items[first - 1].input + 1u == state->input) first--;
    if (!reel_plan_table_reset(&work->by_name, &work->allocator, state->first, state->first - first)) return false;
    for (uint32_t i = first; i < state->first; i++) {
        if (pair_is_instance(&state->items[i]))
            reel_plan_table_add(&work->by_name, nodes[state->items[i].node].identity, i);
    }
    for (uint32_t i = state->first; i < state->end; i++) {
        if (!pair_may_join(state, &state->items[i]) || state->items[i].joint != REEL_NONE) continue;
        uint32_t identity = nodes[state->items[i].node].identity,
                 twin = *reel_plan_table_head(&work->by_name, identity);
        while (twin != REEL_NONE && nodes[state->items[twin].node].identity != identity)
            twin = work->by_name.next.items[twin];
        if (twin != REEL_NONE && pair_is_open(state, state->items[twin].joint))
            pair_join(state, i, state->items[twin].joint);
    }
    return true;
}

static uint32_t pair_old_input(const reel_blend_plan *old, const reel_blend_input *input) {
    for (uint32_t i = 0; i < old->input_count; i++) {
        if (old->inputs[i].id == input->id && old->inputs[i].role == input->role) return i;
    }
    return REEL_NONE;
}

/* The leaves of a sprite that the old plan drew whole carry on in its place. */
static void pair_recall_leaf(const pair_state *state, reel_plan_item *item) {
    const reel_blend_work *work = state->work;
    if (item->node < work->trees.items[work->trees.count - 1].end) return;
    const reel_plan_item *sprite = &state->items[item->parent];
    item->known = sprite->known && state->old->sides[sprite->old_side].is_art;
    if (item->known) item->in_order = sprite->in_order;
}

/* The bond of the same leaf on an earlier side of its sprite, or REEL_NONE. */
static uint32_t pair_bond_of_leaf(const pair_state *state, uint32_t leaf) {
    const reel_plan_item *items = state->items, *sprite = &items[items[leaf].parent];
    const reel_node *nodes = state->work->nodes.items, *own = &nodes[sprite->node];
    if (sprite->joint == REEL_NONE) return REEL_NONE;
    for (uint32_t i = state->work->bonds.items[sprite->joint].first_item; i < state->first; i = items[i].next_side) {
        const reel_node *other = &nodes[items[i].node];
        if (other->symbol == own->symbol && other->art == own->art) return items[i + leaf - items[leaf].parent].joint;
    }
    return REEL_NONE;
}

/* Finds each item's side in the old plan. */
static bool pair_recall(pair_state *state) {
    reel_blend_work *work = state->work;
    const reel_blend_plan *old = state->old;
    if (!reel_plan_table_reset(&work->by_name, &work->allocator, old->side_count, old->side_count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->joint_of_old, old->side_count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->bond_of_old, old->joint_count)) {
        return false;
    }
    for (uint32_t joint = 0; joint < old->joint_count; joint++) {
        work->bond_of_old.items[joint] = REEL_NONE;
        uint32_t first = old->joints[joint].first_side, end = first + old->joints[joint].side_count;
        for (uint32_t i = first; i < end; i++) {
            work->joint_of_old.items[i] = joint;
            reel_plan_table_add(&work->by_name, old->sides[i].identity + old->sides[i].input, i);
        }
    }
    uint32_t input = REEL_NONE, old_input = REEL_NONE;
    for (uint32_t i = 0; i < work->items.count; i++) {
        reel_plan_item *item = &state->items[i];
        if (item->input != input) old_input = pair_old_input(old, &state->blend->inputs[item->input]);
        input = item->input;
        if (old_input == REEL_NONE || !pair_is_instance(item)) continue;
        uint32_t identity = work->nodes.items[item->node].identity;
        uint32_t side = *reel_plan_table_head(&work->by_name, identity + old_input);
        while (side != REEL_NONE && (old->sides[side].identity != identity || old->sides[side].input != old_input)) {
            side = work->by_name.next.items[side];
        }
        item->old_side = side;
        if (side == REEL_NONE) {
            pair_recall_leaf(state, item);
            continue;
        }
        item->known = true;
        item->in_order = old->sides[side].in_order;
        item->turn = old->sides[side].turn;
    }
    return true;
}

static uint32_t *pair_bond_of_old(const pair_state *state, const reel_plan_item *item) {
    return &state->work->bond_of_old.items[state->work->joint_of_old.items[item->old_side]];
}

static void pair_as_before(pair_state *state) {
    for (uint32_t i = state->first; i < state->end; i++) {
        reel_plan_item *item = &state->items[i];
        if (!item->known || !pair_may_join(state, item)) continue;
        uint32_t bond = item->old_side == REEL_NONE ? pair_bond_of_leaf(state, i) : *pair_bond_of_old(state, item);
        if (bond != REEL_NONE && pair_is_open(state, bond)) {
            pair_join(state, i, bond);
        } else {
            item->turn = 0;
        }
    }
}

static void pair_found_bonds(pair_state *state) {
    reel_blend_work *work = state->work;
    for (uint32_t i = state->first; i < state->end; i++) {
        reel_plan_item *item = &state->items[i];
        if (!pair_is_instance(item)) continue;
        if (item->joint == REEL_NONE) {
            item->joint = work->bonds.count;
            work->bonds.items[work->bonds.count++] =
                (reel_plan_bond){0, REEL_NONE, i, i, REEL_NONE, REEL_NONE, item->known};
        }
        if (item->old_side != REEL_NONE) *pair_bond_of_old(state, item) = item->joint;
    }
}

static bool pair_input(pair_state *state) {
    if (state->input > 0) {
        pair_as_before(state);
        if (state->blend->inputs[state->input].role == REEL_INPUT_SUBTRACTED && !pair_with_added(state)) return false;
        if (!pair_list_candidates(state)) return false;
        pair_by_name(state);
        pair_by_image(state);
    }
    pair_found_bonds(state);
    return true;
}

bool reel_plan_pair(const reel_blend_desc *blend, const reel_blend_plan *old, bool pairs_clips) {
    reel_blend_work *work = blend->work;
    uint32_t count = work->items.count;
    if (!REEL_PLAN_RESIZE(&work->allocator, &work->bonds, count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->round, count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->waiting, count)) {
        return false;
    }
    work->bonds.count = 0;
    pair_state state = {
        .blend = blend, .work = work, .items = work->items.items, .old = old, .pairs_clips = pairs_clips};
    for (uint32_t i = 0; !pairs_clips && i < count; i++) state.items[i].joint = state.items[i].next_side = REEL_NONE;
    if (old && !pair_recall(&state)) return false;
    for (state.input = 0; state.input < blend->input_count; state.input++) {
        state.first = state.end;
        while (state.end < count && state.items[state.end].input == state.input) state.end++;
        if (!pair_input(&state)) return false;
    }
    return true;
}
