/* The event queue: what the tracks report to the host. */
#include "animator/machine.h"

reel_animator_event *reel_animator_emit(reel_animator *animator, reel_animator_event_type type,
                                        const reel_layer_run *layer, const reel_track *track) {
    animator->event_total++;
    if (!REEL_RESERVE(&animator->allocator, &animator->queued, 1)) {
        animator->out_of_memory = true;
        return NULL;
    }
    reel_animator_event *entry = &animator->queued.items[animator->queued.count++];
    *entry = (reel_animator_event){.type = type, .time = animator->time, .layer = layer ? layer->def->name : NULL};
    if (layer && track) {
        entry->track = track->id;
        entry->state = track->handle->state->name;
        entry->role = (reel_track_role)track->role;
        entry->weight = reel_track_weight(layer, track);
    }
    return entry;
}

reel_animator_event_list reel_animator_events(const reel_animator *animator) {
    return (reel_animator_event_list){animator->reported.items, animator->reported.count};
}

const char *reel_animator_event_name(reel_animator_event_type type) {
    static const char *const names[] = {"event", "enter", "exit", "finish", "loop", "cycle", "overflow"};
    return (unsigned)type < REEL_COUNT(names) ? names[type] : NULL;
}
