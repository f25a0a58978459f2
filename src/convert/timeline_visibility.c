/* Finds the frames on which a timeline's scripts hide or show a named child, or the clip itself. */
#include <glib.h>

#include "convert/timeline_context.h"

bool reel_clip_starts_hidden(const swf_timeline *timeline) {
    bool hidden = false;
    for (uint32_t i = 0; i < timeline->action_count; i++) {
        const swf_action *action = &timeline->actions[i];
        if (action->type == SWF_ACTION_SHOW && !action->label) return false;
        hidden |= action->type == SWF_ACTION_HIDE && !action->label && action->frame == 0;
    }
    return hidden;
}

static int compare_toggles(const void *left, const void *right, void *unused) {
    (void)unused;
    const timeline_toggle *a = left, *b = right;
    if (a->name != b->name) return a->name < b->name ? -1 : 1;
    return (a->frame > b->frame) - (a->frame < b->frame);
}

/* Adds the toggles by which a clip hides or shows itself. Each lasts until the playhead stops or jumps. The frames
 * after that can only be reached from elsewhere, so they go back to the first frame's visibility: a "dead" that ends
 * hidden does not hide the "idle" that follows. */
static bool add_own_toggles(timeline_context *context, const swf_timeline *timeline) {
    bool at_start = false, hidden = false, leaves = false;
    for (uint32_t i = 0; i < timeline->action_count; i++) {
        const swf_action *action = &timeline->actions[i];
        if (action->type >= SWF_ACTION_HIDE && !action->label) {
            hidden = action->type == SWF_ACTION_HIDE;
            if (action->frame == 0) at_start = hidden;
            if (!TIMELINE_PUSH(context, &context->toggles, (timeline_toggle){0, action->frame, hidden})) return false;
        }
        leaves |= action->type < SWF_ACTION_HIDE && action->type != SWF_ACTION_PLAY;
        if (i + 1 < timeline->action_count && action[1].frame == action->frame) continue;
        if (leaves && hidden != at_start) {
            hidden = at_start;
            if (!TIMELINE_PUSH(context, &context->toggles, (timeline_toggle){0, action->frame + 1, hidden}))
                return false;
        }
        leaves = false;
    }
    return true;
}

bool reel_draft_toggles(timeline_context *context, const swf_timeline *timeline) {
    context->toggles.count = 0;
    if (context->desc->no_scripts) return true;
    /* A clip that is always hidden is marked hidden on the keys that place it instead, so that a game can still show it
     * or play it. */
    if (!reel_clip_starts_hidden(timeline) && !add_own_toggles(context, timeline)) return false;
    for (uint32_t i = 0; i < timeline->action_count; i++) {
        const swf_action *action = &timeline->actions[i];
        if (action->type < SWF_ACTION_HIDE || !action->label) continue;
        timeline_toggle toggle = {.frame = action->frame, .hidden = action->type == SWF_ACTION_HIDE};
        if (!reel_builder_string(context->builder, action->label, &toggle.name)) return timeline_no_memory(context);
        if (!TIMELINE_PUSH(context, &context->toggles, toggle)) return false;
    }
    g_qsort_with_data(context->toggles.items, (int)context->toggles.count, sizeof(timeline_toggle), compare_toggles,
                      NULL);
    return true;
}

uint32_t reel_toggle_around(const timeline_context *context, reel_string name, uint32_t frame,
                            const timeline_toggle **last) {
    const timeline_toggle *toggles = context->toggles.items, wanted = {name, frame, false};
    uint32_t low = 0, count = context->toggles.count;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_toggles(&toggles[middle], &wanted, NULL) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    *last = low > 0 && toggles[low - 1].name == name ? &toggles[low - 1] : NULL;
    return low < count && toggles[low].name == name ? toggles[low].frame : REEL_NONE;
}
