/* Copies a timeline's labels and frame actions into the draft, and resolves each goto's label or scene to a frame. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "convert/timeline_context.h"

bool reel_draft_labels(timeline_context *context, const swf_timeline *timeline) {
    for (uint32_t i = 0; i < timeline->label_count; i++) {
        reel_label label = {.frame = timeline->labels[i].frame};
        if (!reel_builder_string(context->builder, timeline->labels[i].name, &label.name))
            return timeline_no_memory(context);
        if (!TIMELINE_PUSH(context, &context->draft.labels, label)) return false;
    }
    return true;
}

/* Labels or scenes, sorted to be found by name. */
typedef struct name_index {
    swf_label *items;
    uint32_t count;
} name_index;

static int compare_any_case(const swf_label *a, const swf_label *b) {
    return g_ascii_strcasecmp(a->name, b->name);
}

static int compare_exactly(const swf_label *a, const swf_label *b) {
    int order = compare_any_case(a, b);
    return order ? order : strcmp(a->name, b->name);
}

static int compare_for_index(const void *a, const void *b) {
    const swf_label *first = a, *second = b;
    int order = compare_exactly(first, second);
    return order ? order : (first->frame > second->frame) - (first->frame < second->frame);
}

static bool index_names(timeline_context *context, const swf_label *labels, uint32_t count, name_index *index) {
    if (count == 0) return true;
    *index = (name_index){reel_resize(context->allocator, NULL, count, sizeof *labels), count};
    if (!index->items) return timeline_no_memory(context);
    memcpy(index->items, labels, count * sizeof *labels);
    qsort(index->items, count, sizeof *labels, compare_for_index);
    return true;
}

static uint32_t find_first(const name_index *index, const char *name,
                           int (*compare)(const swf_label *, const swf_label *)) {
    swf_label wanted = {.name = name};
    uint32_t low = 0;
    for (uint32_t high = index->count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare(&index->items[middle], &wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < index->count && compare(&index->items[low], &wanted) == 0 ? index->items[low].frame : REEL_NONE;
}

/* ActionScript 1 and 2 take a label in any letter case. */
static uint32_t frame_named(const name_index *index, const char *name) {
    uint32_t frame = find_first(index, name, compare_exactly);
    return frame != REEL_NONE ? frame : find_first(index, name, compare_any_case);
}

typedef struct goto_resolver {
    name_index labels, scenes;
    /* The scene of the current action. They only advance, since actions are sorted by frame. */
    uint32_t next_scene, scene_start;
    bool is_root;
} goto_resolver;

/* The frame that a goto leads to, or REEL_NONE if its label or scene does not exist. */
static uint32_t resolve_target(const swf_file *swf, goto_resolver *resolver, const swf_action *action) {
    while (resolver->is_root && resolver->next_scene < swf->scene_count &&
           swf->scenes[resolver->next_scene].frame <= action->frame) {
        resolver->scene_start = swf->scenes[resolver->next_scene++].frame;
    }
    if (action->label) return frame_named(&resolver->labels, action->label);
    uint32_t start = action->in_scene ? resolver->scene_start : 0;
    if (action->scene && resolver->scenes.count > 0) start = frame_named(&resolver->scenes, action->scene);
    if (start == REEL_NONE) return REEL_NONE;
    return (uint64_t)start + action->target < REEL_NONE ? start + action->target : REEL_NONE - 1;
}

static bool add_action(timeline_context *context, goto_resolver *resolver, const swf_action *action) {
    static const reel_action_type types[] = {
        [SWF_ACTION_STOP] = REEL_ACTION_STOP,
        [SWF_ACTION_PLAY] = REEL_ACTION_PLAY,
        [SWF_ACTION_GOTO_AND_STOP] = REEL_ACTION_GOTO_AND_STOP,
        [SWF_ACTION_GOTO_AND_PLAY] = REEL_ACTION_GOTO_AND_PLAY,
    };
    if (action->type >= SWF_ACTION_HIDE) return true;
    reel_action row = {.frame = action->frame, .type = types[action->type]};
    if (action->type == SWF_ACTION_GOTO_AND_STOP || action->type == SWF_ACTION_GOTO_AND_PLAY) {
        row.target = resolve_target(context->swf, resolver, action);
        if (row.target == REEL_NONE) {
            timeline_note_skip(context, &context->unknown_label, row.frame, 0,
                               action->label ? action->label : action->scene);
            return true;
        }
        if (row.target >= context->draft.frame_count) row.target = context->draft.frame_count - 1;
    }
    return TIMELINE_PUSH(context, &context->draft.actions, row);
}

/* A sprite without an End tag stays on its last frame, unless a goto takes it away. */
static bool stop_at_the_end(timeline_context *context) {
    reel_draft *draft = &context->draft;
    reel_action stop = {.frame = draft->frame_count - 1, .type = REEL_ACTION_STOP};
    for (uint32_t i = draft->actions.count; i-- > 0 && draft->actions.items[i].frame == stop.frame;) {
        if (draft->actions.items[i].type != REEL_ACTION_PLAY) return true;
    }
    return stop.frame == 0 || TIMELINE_PUSH(context, &draft->actions, stop);
}

bool reel_draft_actions(timeline_context *context, const swf_timeline *timeline) {
    if (timeline->action_count == 0 && !timeline->lacks_end) return true;
    const swf_file *swf = context->swf;
    goto_resolver resolver = {.is_root = timeline == &swf->root};
    bool ok = index_names(context, timeline->labels, timeline->label_count, &resolver.labels) &&
              (!resolver.is_root || index_names(context, swf->scenes, swf->scene_count, &resolver.scenes));
    for (uint32_t i = 0; ok && i < timeline->action_count; i++)
        ok = add_action(context, &resolver, &timeline->actions[i]);
    reel_free(context->allocator, resolver.labels.items);
    reel_free(context->allocator, resolver.scenes.items);
    return ok && (!timeline->lacks_end || stop_at_the_end(context));
}
