/* Cuts a timeline into animations at its labels, and names them. */
#include "movie/cut.h"

#include "base/buffer.h"
#include "movie/timelines.h"

enum { CUT_MAX_WORK = 1 << 25, CUT_BYTES_PER_KEY = 128, CUT_LEAST_KEY_LIMIT = 65536 };

void reel_draft_free(reel_draft *draft, const reel_allocator *allocator) {
    REEL_ARRAY_FREE(allocator, &draft->lanes);
    REEL_ARRAY_FREE(allocator, &draft->keys);
    REEL_ARRAY_FREE(allocator, &draft->labels);
    REEL_ARRAY_FREE(allocator, &draft->actions);
}

#define CUT_PUSH(cutter, array, ...) \
    (REEL_PUSH(&(cutter)->builder->allocator, array, __VA_ARGS__) || reel_fail_memory((cutter)->err, (cutter)->file))

static const reel_key *cut_first_key_ending_after(const reel_key *keys, uint32_t count, uint32_t frame) {
    while (count > 0) {
        uint32_t half = count / 2;
        bool later = keys[half].start + keys[half].duration <= frame;
        keys += later ? half + 1 : 0;
        count = later ? count - half - 1 : half;
    }
    return keys;
}

static reel_key cut_key(reel_key key, uint32_t start, uint32_t end) {
    uint32_t from = key.start > start ? key.start : start;
    uint32_t until = key.start + key.duration < end ? key.start + key.duration : end;
    key.start = from - start;
    key.duration = until - from;
    key.placed = key.placed > start ? key.placed - start : 0;
    return key;
}

bool reel_cut_keys(reel_cutter *cutter, uint32_t start, uint32_t end, reel_timeline *timeline) {
    const reel_draft *draft = cutter->draft;
    reel_movie_data *data = &cutter->builder->data;
    timeline->frame_count = end - start;
    timeline->lanes.first = data->lanes.count;
    for (uint32_t i = 0; i < draft->lanes.count; i++) {
        const reel_lane *from = &draft->lanes.items[i];
        reel_lane lane = {.depth = from->depth, .keys.first = data->keys.count};
        const reel_key *keys = draft->keys.items + from->keys.first, *keys_end = keys + from->keys.count;
        const reel_key *key = cut_first_key_ending_after(keys, from->keys.count, start);
        for (; key < keys_end && key->start < end; key++, lane.keys.count++) {
            if (!CUT_PUSH(cutter, &data->keys, cut_key(*key, start, end))) return false;
        }
        if (lane.keys.count > 0 && !CUT_PUSH(cutter, &data->lanes, lane)) return false;
    }
    timeline->lanes.count = data->lanes.count - timeline->lanes.first;

    /* An object that lasts across many labels is stored once for each, so cutting can multiply the keys. */
    size_t max_keys = cutter->limits->max_bytes / CUT_BYTES_PER_KEY;
    if (max_keys < CUT_LEAST_KEY_LIMIT) max_keys = CUT_LEAST_KEY_LIMIT;
    return data->keys.count <= max_keys ||
           reel_fail(cutter->err, REEL_OVER_LIMIT, "%s: its timelines have more than the limit of %llu keys",
                     cutter->file, (unsigned long long)max_keys);
}

/* The frames of the draft that become one timeline. */
typedef struct cut_span {
    uint32_t start, end;
    uint32_t animation; /* The first of the animations that play it. */
} cut_span;

typedef struct cut_plan {
    reel_cutter *cutter;
    reel_movie_data *data;
    const char *prefix;
    bool whole;
    uint32_t first_animation;
    REEL_ARRAY(cut_span) spans;
    uint32_t next_label, next_action; /* The next of the draft's labels and actions to store. */

    /* The builder stores equal strings once, so a name's offset identifies it. */
    reel_hash_index owners; /* From a name to the animation that has it. */
    /* For each animation that has a name: the last number tried after that name, as in "walk#2". */
    uint32_t *repeats;
} cut_plan;

static bool cut_spend(const cut_plan *plan, uint64_t work) {
    reel_cutter *cutter = plan->cutter;
    return (cutter->work += work) <= CUT_MAX_WORK ||
           reel_fail(cutter->err, REEL_OVER_LIMIT, "%s: it has %u labels times %u depths, more than the limit of %d",
                     cutter->file, (unsigned)cutter->draft->labels.count, (unsigned)cutter->draft->lanes.count,
                     CUT_MAX_WORK);
}

/* Stores `prefix` and `text`, followed by `#number` unless that is 0. */
static bool cut_make_name(const cut_plan *plan, const char *prefix, const char *text, uint32_t number,
                          reel_string *name) {
    reel_cutter *cutter = plan->cutter;
    reel_buffer joined = {.allocator = cutter->builder->allocator};
    reel_buffer_text(&joined, prefix);
    reel_buffer_text(&joined, text);
    if (number > 0) reel_buffer_printf(&joined, "#%u", (unsigned)number);
    bool ok = !joined.failed && reel_builder_string(cutter->builder, joined.data, name);
    size_t size = joined.size;
    reel_buffer_free(&joined);
    return ok ? cut_spend(plan, size) : reel_fail_memory(cutter->err, cutter->file);
}

/* Plans an animation that starts on `frame`. Without a `label` its name is 0, which becomes "default" when the names
 * are settled. */
static bool cut_plan_animation(cut_plan *plan, uint32_t frame, reel_string label) {
    reel_movie_data *data = plan->data;
    cut_span *last = plan->spans.count ? &plan->spans.items[plan->spans.count - 1] : NULL;
    if (!last || last->start != frame) {
        if (last) last->end = frame;
        cut_span span = {frame, plan->cutter->draft->frame_count, data->animations.count};
        if (!cut_spend(plan, plan->cutter->draft->lanes.count) || !CUT_PUSH(plan->cutter, &plan->spans, span))
            return false;
    }
    reel_animation animation = {.timeline = data->timelines.count + plan->spans.count - 1, .whole_movie = plan->whole};
    return (!label || cut_make_name(plan, plan->prefix, reel_movie_string(data, label), 0, &animation.name)) &&
           CUT_PUSH(plan->cutter, &data->animations, animation);
}

static bool cut_plan_animations(cut_plan *plan) {
    const reel_draft *draft = plan->cutter->draft;
    if (draft->first_shown == REEL_NONE) return true;
    for (uint32_t i = 0; i < draft->labels.count && !plan->whole; i++) {
        reel_label label = draft->labels.items[i];
        if (reel_label_starts(plan->data, label, REEL_EVENT_PREFIX)) continue;
        if (plan->spans.count == 0 && draft->first_shown < label.frame && !cut_plan_animation(plan, 0, 0)) return false;
        if (!cut_plan_animation(plan, label.frame, label.name)) return false;
    }
    return plan->spans.count > 0 || cut_plan_animation(plan, 0, 0);
}

/* Here and below, `animation` counts from the plan's first. */
static reel_animation *cut_animation(const cut_plan *plan, uint32_t animation) {
    return &plan->data->animations.items[plan->first_animation + animation];
}

static uint32_t cut_name_owner(const cut_plan *plan, reel_string name) {
    uint64_t hash = reel_hash(&name, sizeof name, 0);
    uint32_t cursor = 0, row;
    do row = reel_hash_index_next(&plan->owners, hash, &cursor);
    while (row != REEL_NONE && cut_animation(plan, row)->name != name);
    return row;
}

static bool cut_claim_name(cut_plan *plan, uint32_t animation, reel_string name) {
    reel_cutter *cutter = plan->cutter;
    cut_animation(plan, animation)->name = name;
    plan->repeats[animation] = 1;
    return reel_hash_index_add(&plan->owners, &cutter->builder->allocator, reel_hash(&name, sizeof name, 0),
                               animation) ||
           reel_fail_memory(cutter->err, cutter->file);
}

static bool cut_claim_numbered_name(cut_plan *plan, uint32_t animation) {
    reel_string base = cut_animation(plan, animation)->name;
    if (!base && !cut_make_name(plan, plan->prefix, "default", 0, &base)) return false;
    uint32_t owner = cut_name_owner(plan, base);
    reel_string name = base;
    while (owner != REEL_NONE && cut_name_owner(plan, name) != REEL_NONE) {
        if (!cut_make_name(plan, "", reel_movie_string(plan->data, base), ++plan->repeats[owner], &name)) return false;
    }
    return cut_claim_name(plan, animation, name);
}

/* Labels get their own names first, so that none loses its name to a "default" or a "walk#2" made here. */
static bool cut_settle_names(cut_plan *plan) {
    reel_cutter *cutter = plan->cutter;
    uint32_t count = plan->data->animations.count - plan->first_animation;
    plan->repeats = reel_allocate(&cutter->builder->allocator, count, sizeof *plan->repeats);
    bool ok = plan->repeats || reel_fail_memory(cutter->err, cutter->file);
    for (uint32_t i = 0; ok && i < count; i++) {
        reel_string name = cut_animation(plan, i)->name;
        if (name && cut_name_owner(plan, name) == REEL_NONE) ok = cut_claim_name(plan, i, name);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        if (!plan->repeats[i]) ok = cut_claim_numbered_name(plan, i);
    }
    return ok;
}

/* The span that holds a frame. Blank frames before the first span count as part of it. */
static const cut_span *cut_span_at(const cut_plan *plan, uint32_t frame) {
    uint32_t low = 0;
    for (uint32_t high = plan->spans.count - 1; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (plan->spans.items[middle].end <= frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &plan->spans.items[low];
}

static reel_action cut_action(const cut_plan *plan, const cut_span *span, reel_action action) {
    action.frame -= span->start;
    if (action.type != REEL_ACTION_GOTO_AND_STOP && action.type != REEL_ACTION_GOTO_AND_PLAY) return action;
    const cut_span *destination = cut_span_at(plan, action.target);
    if (destination != span) return (reel_action){action.frame, REEL_ACTION_LEAVE, destination->animation};
    action.target = action.target > span->start ? action.target - span->start : 0;
    return action;
}

static bool cut_store_span(cut_plan *plan, const cut_span *span) {
    reel_cutter *cutter = plan->cutter;
    const reel_draft *draft = cutter->draft;
    reel_movie_data *data = plan->data;
    reel_timeline timeline = {.labels.first = data->labels.count, .actions.first = data->actions.count};
    for (; plan->next_label < draft->labels.count; plan->next_label++) {
        reel_label label = draft->labels.items[plan->next_label];
        if (label.frame >= span->end) break;
        if (label.frame < span->start || !(plan->whole || reel_label_starts(data, label, REEL_EVENT_PREFIX))) continue;
        label.frame -= span->start;
        if (!CUT_PUSH(cutter, &data->labels, label)) return false;
    }
    for (; plan->next_action < draft->actions.count; plan->next_action++) {
        reel_action action = draft->actions.items[plan->next_action];
        if (action.frame >= span->end) break;
        if (action.frame < span->start) continue;
        if (!CUT_PUSH(cutter, &data->actions, cut_action(plan, span, action))) return false;
    }
    timeline.labels.count = data->labels.count - timeline.labels.first;
    timeline.actions.count = data->actions.count - timeline.actions.first;
    return reel_cut_keys(cutter, span->start, span->end, &timeline) && CUT_PUSH(cutter, &data->timelines, timeline);
}

bool reel_cut_animations(reel_cutter *cutter, const char *prefix, bool whole) {
    reel_movie_builder *builder = cutter->builder;
    cut_plan plan = {.cutter = cutter,
                     .data = &builder->data,
                     .prefix = prefix,
                     .whole = whole,
                     .first_animation = builder->data.animations.count};
    bool ok = cut_plan_animations(&plan) && cut_settle_names(&plan);
    for (uint32_t i = 0; ok && i < plan.spans.count; i++) ok = cut_store_span(&plan, &plan.spans.items[i]);
    REEL_ARRAY_FREE(&builder->allocator, &plan.spans);
    reel_hash_index_free(&plan.owners, &builder->allocator);
    reel_free(&builder->allocator, plan.repeats);
    return ok;
}
