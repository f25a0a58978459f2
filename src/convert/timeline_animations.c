/* Cuts the root into animations at its labels, names them, and gives still ones the length of their clips. */
#include "base/buffer.h"
#include "convert/timeline_context.h"

enum { MAX_LANE_VISITS = 1 << 25 };

/* The frames of the root that become one timeline. */
typedef struct root_span {
    uint32_t start, end;
    uint32_t animation; /* The first that names it. */
} root_span;

typedef struct root_plan {
    REEL_ARRAY(root_span) spans;
    uint32_t next_label, next_action; /* The draft's, which are stored in order. */
} root_plan;

static bool is_event(const timeline_context *context, reel_label label) {
    return timeline_has_prefix(reel_movie_string(context->data, label.name), REEL_EVENT_PREFIX);
}

/* A name of 0 stands for "default" until the names are settled. */
static bool plan_animation(timeline_context *context, root_plan *plan, uint32_t frame, reel_string name) {
    reel_movie_data *data = context->data;
    root_span *last = plan->spans.count ? &plan->spans.items[plan->spans.count - 1] : NULL;
    if (!last || last->start != frame) {
        if (last) last->end = frame;
        root_span span = {frame, context->draft.frame_count, data->animations.count};
        if (!TIMELINE_PUSH(context, &plan->spans, span)) return false;
    }
    reel_animation animation = {
        .name = name,
        .timeline = data->timelines.count + plan->spans.count - 1,
        .whole_movie = context->desc->whole_movie,
    };
    return TIMELINE_PUSH(context, &data->animations, animation);
}

static bool plan_animations(timeline_context *context, root_plan *plan) {
    const timeline_draft *draft = &context->draft;
    if (draft->first_shown == REEL_NONE) return true;
    for (uint32_t i = 0; i < draft->labels.count && !context->desc->whole_movie; i++) {
        reel_label label = draft->labels.items[i];
        if (is_event(context, label)) continue;
        if (plan->spans.count == 0 && draft->first_shown < label.frame && !plan_animation(context, plan, 0, 0))
            return false;
        if (!plan_animation(context, plan, label.frame, label.name)) return false;
    }
    if ((uint64_t)plan->spans.count * draft->lanes.count > MAX_LANE_VISITS) {
        return reel_fail(context->err, REEL_OVER_LIMIT,
                         "%s: its root has %u labels times %u depths, more than the limit of %d", context->swf->file,
                         plan->spans.count, draft->lanes.count, MAX_LANE_VISITS);
    }
    return plan->spans.count > 0 || plan_animation(context, plan, 0, 0);
}

/* Equal strings are stored once, so a name's offset identifies it. */
typedef struct name_book {
    reel_hash_index owners; /* From a name to the animation that has it. */
    uint32_t *repeats;      /* By owner: the last number tried after its name. */
} name_book;

static uint32_t name_owner(const timeline_context *context, const name_book *book, reel_string name) {
    uint64_t hash = reel_hash(&name, sizeof name, 0);
    uint32_t cursor = 0, row;
    do row = reel_hash_index_next(&book->owners, hash, &cursor);
    while (row != REEL_NONE && context->data->animations.items[row].name != name);
    return row;
}

static bool claim_name(timeline_context *context, name_book *book, uint32_t animation, reel_string name) {
    context->data->animations.items[animation].name = name;
    book->repeats[animation] = 1;
    return reel_hash_index_add(&book->owners, context->allocator, reel_hash(&name, sizeof name, 0), animation);
}

static bool claim_numbered_name(timeline_context *context, name_book *book, uint32_t animation) {
    reel_string base = context->data->animations.items[animation].name;
    if (!base && !reel_builder_string(context->builder, "default", &base)) return false;
    uint32_t owner = name_owner(context, book, base);
    reel_string name = base;
    while (owner != REEL_NONE && name_owner(context, book, name) != REEL_NONE) {
        reel_buffer text = {.allocator = *context->allocator};
        reel_buffer_text(&text, reel_movie_string(context->data, base));
        reel_buffer_printf(&text, "#%u", ++book->repeats[owner]);
        bool ok = !text.failed && reel_builder_string(context->builder, text.data, &name);
        reel_buffer_free(&text);
        if (!ok) return false;
    }
    return claim_name(context, book, animation, name);
}

/* Labels get their own names first, so that none loses its name to a "default" or a "walk#2" made here. */
static bool settle_names(timeline_context *context) {
    uint32_t count = context->data->animations.count;
    name_book book = {.repeats = reel_allocate(context->allocator, count, sizeof(uint32_t))};
    bool ok = book.repeats != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        reel_string name = context->data->animations.items[i].name;
        if (name && name_owner(context, &book, name) == REEL_NONE) ok = claim_name(context, &book, i, name);
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        if (!book.repeats[i]) ok = claim_numbered_name(context, &book, i);
    }
    reel_hash_index_free(&book.owners, context->allocator);
    reel_free(context->allocator, book.repeats);
    return ok || timeline_no_memory(context);
}

/* Blank frames before the first animation count as part of it. */
static const root_span *span_at(const root_plan *plan, uint32_t frame) {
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

static reel_action action_in_span(const root_plan *plan, const root_span *span, reel_action action) {
    action.frame -= span->start;
    if (action.type != REEL_ACTION_GOTO_AND_STOP && action.type != REEL_ACTION_GOTO_AND_PLAY) return action;
    const root_span *destination = span_at(plan, action.target);
    if (destination != span) return (reel_action){action.frame, REEL_ACTION_LEAVE, destination->animation};
    action.target = action.target > span->start ? action.target - span->start : 0;
    return action;
}

static bool store_span(timeline_context *context, root_plan *plan, const root_span *span) {
    const timeline_draft *draft = &context->draft;
    reel_movie_data *data = context->data;
    reel_timeline timeline = {.labels.first = data->labels.count, .actions.first = data->actions.count};
    for (; plan->next_label < draft->labels.count; plan->next_label++) {
        reel_label label = draft->labels.items[plan->next_label];
        if (label.frame >= span->end) break;
        if (label.frame < span->start || !(context->desc->whole_movie || is_event(context, label))) continue;
        label.frame -= span->start;
        if (!TIMELINE_PUSH(context, &data->labels, label)) return false;
    }
    for (; plan->next_action < draft->actions.count; plan->next_action++) {
        reel_action action = draft->actions.items[plan->next_action];
        if (action.frame >= span->end) break;
        if (action.frame < span->start) continue;
        if (!TIMELINE_PUSH(context, &data->actions, action_in_span(plan, span, action))) return false;
    }
    timeline.labels.count = data->labels.count - timeline.labels.first;
    timeline.actions.count = data->actions.count - timeline.actions.first;
    return reel_store_keys(context, span->start, span->end, &timeline) &&
           TIMELINE_PUSH(context, &data->timelines, timeline);
}

bool reel_store_animations(timeline_context *context) {
    root_plan plan = {0};
    bool ok = plan_animations(context, &plan) && settle_names(context);
    for (uint32_t i = 0; ok && i < plan.spans.count; i++) ok = store_span(context, &plan, &plan.spans.items[i]);
    REEL_ARRAY_FREE(context->allocator, &plan.spans);
    return ok;
}

/* A timeline's keys are stored together, lane after lane. */
static reel_range keys_of(const reel_movie_data *data, const reel_timeline *timeline) {
    if (timeline->lanes.count == 0) return (reel_range){0};
    const reel_lane *first = &data->lanes.items[timeline->lanes.first], *last = first + timeline->lanes.count - 1;
    return (reel_range){first->keys.first, last->keys.first + last->keys.count - first->keys.first};
}

/* A skin slot's frames are choices, and not time. */
static bool is_skin_slot(const reel_movie_data *data, const reel_timeline *timeline) {
    for (uint32_t i = 0; i < timeline->labels.count; i++) {
        const char *name = reel_movie_string(data, data->labels.items[timeline->labels.first + i].name);
        if (timeline_has_prefix(name, REEL_SKIN_PREFIX)) return true;
    }
    return false;
}

/* `lengths` remembers the answer for each clip's timeline. */
static uint32_t longest_clip_in(const reel_movie_data *data, const reel_timeline *timeline, uint32_t *lengths) {
    uint32_t longest = 1;
    reel_range keys = keys_of(data, timeline);
    for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
        const reel_key *key = &data->keys.items[i];
        uint32_t row = data->symbols.items[key->symbol].timeline;
        if (row == REEL_NONE || data->styles.items[key->style].hidden) continue;
        if (lengths[row] == 0) {
            const reel_timeline *clip = &data->timelines.items[row];
            bool runs = clip->frame_count > 1 && !is_skin_slot(data, clip);
            lengths[row] = runs ? clip->frame_count : longest_clip_in(data, clip, lengths);
        }
        if (lengths[row] > longest) longest = lengths[row];
    }
    return longest;
}

static bool never_changes(const reel_movie_data *data, const reel_timeline *timeline) {
    reel_range keys = keys_of(data, timeline);
    for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
        if (data->keys.items[i].duration != timeline->frame_count) return false;
    }
    return true;
}

/* The clip may be the shorter, and then what lay past the new end happens on its last frame. */
static void set_length(reel_movie_data *data, reel_timeline *timeline, uint32_t frames) {
    timeline->frame_count = frames;
    reel_range keys = keys_of(data, timeline);
    for (uint32_t i = 0; i < keys.count; i++) data->keys.items[keys.first + i].duration = frames;
    for (uint32_t i = 0; i < timeline->labels.count; i++) {
        reel_label *label = &data->labels.items[timeline->labels.first + i];
        if (label->frame >= frames) label->frame = frames - 1;
    }
    for (uint32_t i = 0; i < timeline->actions.count; i++) {
        reel_action *action = &data->actions.items[timeline->actions.first + i];
        if (action->frame >= frames) action->frame = frames - 1;
        if (action->type != REEL_ACTION_LEAVE && action->target >= frames) action->target = frames - 1;
    }
}

bool reel_stretch_animations(timeline_context *context) {
    reel_movie_data *data = context->data;
    uint32_t *lengths = reel_allocate(context->allocator, data->timelines.count, sizeof *lengths);
    if (!lengths) return timeline_no_memory(context);
    for (uint32_t i = 0; i < data->animations.count; i++) {
        reel_animation *animation = &data->animations.items[i];
        reel_timeline *timeline = &data->timelines.items[animation->timeline];
        if (i > 0 && animation[-1].timeline == animation->timeline) {
            animation->label_frames = animation[-1].label_frames;
            continue;
        }
        uint32_t frames = never_changes(data, timeline) ? longest_clip_in(data, timeline, lengths) : 1;
        if (frames == 1 || frames == timeline->frame_count) continue;
        animation->label_frames = timeline->frame_count;
        set_length(data, timeline, frames);
    }
    reel_free(context->allocator, lengths);
    return true;
}
