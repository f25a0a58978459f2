/* One drawing order for all the inputs. Each is merged in turn into the strokes of those before it. As many of its
 * parts as can keep their order in both are drawn once; the others get strokes of their own, and so show in both
 * places. Groups and masks that are the same on both sides are merged inside. */
#include <math.h>

#include "movie/blend/plan.h"

enum { ORDER_MOST_LOOKALIKES = 32 };
/* Changing which part is drawn twice would show, so what kept its place in the last plan all but always does again. */
#define ORDER_KEPT_BONUS 1000.0f
#define ORDER_CLIP_WEIGHT 0.25f
#define ORDER_SCOPE_WEIGHT 64.0f

typedef struct order_state {
    const reel_blend_desc *blend;
    reel_blend_work *work;
    reel_plan_item *items;
    reel_plan_stroke *old; /* The strokes so far; the result goes to `merged`. */
} order_state;

static bool order_is_scope(const reel_plan_item *item) {
    return item->type == REEL_NODE_GROUP || item->type == REEL_NODE_MASK;
}

/* A scope goes with its instance, which follows it. NULL if it has none. */
static reel_plan_item *order_instance(reel_plan_item *item) {
    if (!order_is_scope(item)) return item;
    return item[1].type <= REEL_NODE_CLIP ? item + 1 : NULL;
}

static bool order_is_paired(const order_state *state, const reel_plan_item *item) {
    const reel_plan_bond *bond = &state->work->bonds.items[item->joint];
    return bond->first_item != bond->last_item;
}

static bool order_looks_alike(const reel_plan_item *a, const reel_plan_item *b) {
    return a->type == b->type && a->look == b->look;
}

static uint32_t order_look_hash(const reel_plan_item *item) {
    return reel_tree_hash(reel_tree_hash(item->type, (uint32_t)item->look), (uint32_t)(item->look >> 32));
}

/* Two masks are the same if their shapes are the same parts. */
static void order_describe_masks(order_state *state) {
    for (uint32_t i = 0; i < state->work->items.count; i++) {
        reel_plan_item *mask = &state->items[i];
        if (mask->type != REEL_NODE_MASK) continue;
        mask->look = 0;
        for (const reel_plan_item *shape = mask + 1; shape->type != REEL_NODE_MASKED; shape++) {
            if (shape->type == REEL_NODE_ART)
                mask->look = ((mask->look ^ shape->look) + shape->joint) * 0x9e3779b97f4a7c15u;
        }
    }
}

/* Chains the strokes by their bond, and the scopes among them by their look. */
static bool order_index_strokes(order_state *state) {
    reel_blend_work *work = state->work;
    uint32_t count = work->strokes.count;
    if (!reel_plan_table_reset(&work->by_image, &work->allocator, count, count / 8)) return false;
    for (uint32_t i = 0; i < work->bonds.count; i++) work->bonds.items[i].stroke = REEL_NONE;
    for (uint32_t i = count; i-- > 0;) {
        reel_plan_item *item = &state->items[state->old[i].first_item];
        const reel_plan_item *instance = item->type < REEL_NODE_MASKED ? order_instance(item) : NULL;
        if (order_is_scope(item)) reel_plan_table_add(&work->by_image, order_look_hash(item), i);
        if (!instance) continue;
        state->old[i].next = work->bonds.items[instance->joint].stroke;
        work->bonds.items[instance->joint].stroke = i;
    }
    return true;
}

/* The stroke of `scope` that the item could be drawn with, or else next to; or REEL_NONE. Those before `low` are the
 * shape of the scope's mask. */
static uint32_t order_find_stroke(order_state *state, reel_plan_item *item, uint32_t scope, uint32_t low) {
    bool is_mask = item->type == REEL_NODE_MASK, is_group = item->type == REEL_NODE_GROUP;
    const reel_plan_item *instance = order_instance(item);
    uint32_t beside = REEL_NONE, alike = REEL_NONE;
    uint32_t stroke = instance ? state->work->bonds.items[instance->joint].stroke : REEL_NONE;
    for (; stroke != REEL_NONE; stroke = state->old[stroke].next) {
        if (stroke < low || state->old[stroke].scope != scope || state->old[stroke].claimed) continue;
        *(order_looks_alike(item, &state->items[state->old[stroke].first_item]) ? &alike : &beside) = stroke;
    }
    if (alike != REEL_NONE) return alike;

    /* Each action of a character is often a clip of its own, under the same filter or mask. */
    bool holds_others = is_mask || (is_group && instance && instance->type == REEL_NODE_CLIP);
    if (beside != REEL_NONE || !holds_others) return beside;
    const reel_plan_table *table = &state->work->by_image;
    stroke = *reel_plan_table_head(table, order_look_hash(item));
    for (uint32_t seen = 0; stroke != REEL_NONE && seen < ORDER_MOST_LOOKALIKES;
         stroke = table->next.items[stroke], seen++) {
        reel_plan_item *other = &state->items[state->old[stroke].first_item];
        if (state->old[stroke].scope != scope || state->old[stroke].claimed || !order_looks_alike(item, other))
            continue;
        const reel_plan_item *content = order_instance(other);
        bool is_spare = content && content->type == REEL_NODE_CLIP && !order_is_paired(state, content);
        if (is_mask || is_spare) return stroke;
    }
    return REEL_NONE;
}

static float order_weight(const order_state *state, reel_plan_item *item) {
    float weight = item->type == REEL_NODE_CLIP ? ORDER_CLIP_WEIGHT : ORDER_SCOPE_WEIGHT;
    if (item->type == REEL_NODE_ART) weight = 1 + sqrtf(reel_plan_item_area(state->blend, item));
    const reel_plan_item *instance = order_instance(item);
    return instance && (instance->in_order & 1 << item->type) ? weight * ORDER_KEPT_BONUS : weight;
}

/* Of the items that have a `match` among the strokes from `low` to `high`, keeps the heaviest run whose matches rise.
 * `runs` is a Fenwick tree over those strokes: the best run that ends at or before each. */
static void order_keep_rising(order_state *state, uint32_t first, uint32_t end, uint32_t low, uint32_t high) {
    reel_plan_run *runs = state->work->runs.items, best = {0, REEL_NONE};
    uint32_t *before = state->work->round.items, size = high - low;
    for (uint32_t i = 0; i <= size; i++) runs[i] = best;
    for (uint32_t i = first; i < end; i = state->items[i].end) {
        uint32_t place = state->items[i].match - low;
        if (place >= size) continue;
        reel_plan_run run = {0, REEL_NONE};
        for (uint32_t at = place; at > 0; at &= at - 1) {
            if (runs[at].weight > run.weight) run = runs[at];
        }
        before[i] = run.item;
        run = (reel_plan_run){run.weight + order_weight(state, &state->items[i]), i};
        for (uint32_t at = place + 1; at <= size; at += at & (0 - at)) {
            if (run.weight > runs[at].weight) runs[at] = run;
        }
        if (run.weight > best.weight) best = run;
    }
    for (uint32_t i = best.item; i != REEL_NONE; i = before[i]) state->items[i].waiting = true;
    for (uint32_t i = first; i < end; i = state->items[i].end) {
        if (state->items[i].match - low < size && !state->items[i].waiting) state->items[i].match = REEL_NONE;
        state->items[i].waiting = false;
    }
}

static void order_match(order_state *state, uint32_t first, uint32_t end, uint32_t scope, uint32_t low) {
    /* Only the strokes from `tangle` to `tangle_end` are met out of their order. */
    uint32_t highest = low, tangle = REEL_NONE, tangle_end = 0;
    for (uint32_t i = first; i < end; i = state->items[i].end) {
        uint32_t match = state->items[i].match = order_find_stroke(state, &state->items[i], scope, low);
        if (match == REEL_NONE) continue;
        state->old[match].claimed = true;
        if (match >= highest) {
            highest = match;
            continue;
        }
        if (match < tangle) tangle = match;
        tangle_end = highest + 1;
    }
    if (tangle != REEL_NONE) order_keep_rising(state, first, end, tangle, tangle_end);
}

/* There is room for it. `end` and `scope` are filled in when the input is done. */
static void order_add(order_state *state, uint32_t first_item, uint32_t last_item) {
    reel_plan_strokes *merged = &state->work->merged;
    merged->items[merged->count++] = (reel_plan_stroke){.first_item = first_item, .last_item = last_item};
}

static void order_keep_strokes(order_state *state, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) order_add(state, state->old[i].first_item, state->old[i].last_item);
}

/* A clip draws nothing, but one that is paired helps to place what is inside it. */
static void order_add_items(order_state *state, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        if (state->items[i].type != REEL_NODE_CLIP || order_is_paired(state, &state->items[i])) order_add(state, i, i);
    }
}

static void order_merge(order_state *state, uint32_t first, uint32_t end, uint32_t scope, uint32_t low, uint32_t high);

static void order_share(order_state *state, uint32_t item, uint32_t stroke) {
    const reel_plan_stroke *old = &state->old[stroke];
    state->items[old->last_item].next_use = item;
    order_add(state, old->first_item, item);
    if (!order_is_scope(&state->items[item])) return;

    uint32_t first = item + 1, low = stroke + 1;
    if (state->items[item].type == REEL_NODE_MASK) {
        while (state->items[first++].type != REEL_NODE_MASKED) continue;
        while (state->items[state->old[low++].first_item].type != REEL_NODE_MASKED) continue;
        order_keep_strokes(state, stroke + 1, low);
    }
    order_merge(state, first, state->items[item].end - 1, stroke, low, old->end - 1);
    order_keep_strokes(state, old->end - 1, old->end);
}

/* Between two shared strokes the new items go on top, except those that must stay with a paired parent. */
static void order_fill_gap(order_state *state, uint32_t first, uint32_t end, uint32_t low, uint32_t high) {
    uint32_t split = first;
    while (split < end && state->items[split].parent != REEL_NONE) {
        const reel_plan_item *parent = &state->items[state->items[split].parent];
        if (state->items[split].parent < first && parent->match == REEL_NONE) break;
        split = state->items[split].end;
    }
    order_add_items(state, first, split);
    order_keep_strokes(state, low, high);
    order_add_items(state, split, end);
}

/* Merges the items from `first` to `end` with the strokes from `low` to `high`, which are what `scope` holds. */
static void order_merge(order_state *state, uint32_t first, uint32_t end, uint32_t scope, uint32_t low, uint32_t high) {
    order_match(state, first, end, scope, low);
    uint32_t gap = first;
    for (uint32_t i = first; i < end; i = state->items[i].end) {
        reel_plan_item *item = &state->items[i], *instance = order_instance(item);
        uint32_t stroke = item->match, bit = 1u << item->type;
        if (instance)
            instance->in_order = (uint8_t)(stroke == REEL_NONE ? instance->in_order & ~bit : instance->in_order | bit);
        if (stroke == REEL_NONE) continue;
        order_fill_gap(state, gap, i, low, stroke);
        gap = item->end;
        low = state->old[stroke].end;
        if (order_looks_alike(item, &state->items[state->old[stroke].first_item])) {
            order_share(state, i, stroke);
        } else {
            order_keep_strokes(state, stroke, low);
            order_add_items(state, i, gap);
        }
    }
    order_fill_gap(state, gap, end, low, high);
}

/* Makes `merged` the strokes so far. */
static void order_finish_input(order_state *state) {
    reel_blend_work *work = state->work;
    reel_plan_strokes merged = work->merged;
    uint32_t open = REEL_NONE;
    for (uint32_t i = 0; i < merged.count; i++) {
        const reel_plan_item *item = &state->items[merged.items[i].first_item];
        merged.items[i].scope = open;
        merged.items[i].end = i + 1;
        if (order_is_scope(item)) open = i;
        if (item->type != REEL_NODE_END) continue;
        merged.items[open].end = i + 1;
        open = merged.items[open].scope;
    }
    work->merged = work->strokes;
    work->strokes = merged;
}

bool reel_plan_merge(const reel_blend_desc *blend) {
    reel_blend_work *work = blend->work;
    uint32_t count = work->items.count;
    if (!REEL_PLAN_RESIZE(&work->allocator, &work->strokes, count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->merged, count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->runs, (size_t)count + 1) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->round, count)) {
        return false;
    }
    order_state state = {.blend = blend, .work = work, .items = work->items.items};
    order_describe_masks(&state);
    work->strokes.count = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t input = state.items[first].input;
        while (end < count && state.items[end].input == input) state.items[end++].match = REEL_NONE;
        if (blend->inputs[input].role != REEL_INPUT_SHOWN) continue;
        state.old = work->strokes.items;
        work->merged.count = 0;
        if (work->strokes.count == 0) {
            order_add_items(&state, first, end);
        } else if (order_index_strokes(&state)) {
            order_merge(&state, first, end, REEL_NONE, 0, work->strokes.count);
        } else {
            return false;
        }
        order_finish_input(&state);
    }
    return true;
}
