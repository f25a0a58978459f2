/* The state machine: which transition wins, and taking it. */
#include <string.h>

#include "animator/machine.h"

static bool decide_condition_holds(const reel_condition *condition, double value) {
    switch (condition->op) {
    case REEL_IS_SET: return value != 0;
    case REEL_EQUAL: return value == condition->value;
    case REEL_NOT_EQUAL: return value != condition->value;
    case REEL_LESS: return value < condition->value;
    case REEL_LESS_OR_EQUAL: return value <= condition->value;
    case REEL_GREATER: return value > condition->value;
    case REEL_GREATER_OR_EQUAL: return value >= condition->value;
    }
    return false;
}

static bool decide_conditions_hold(const reel_animator *animator, const reel_transition *transition) {
    for (uint32_t i = 0; i < transition->condition_count; i++) {
        const reel_condition *condition = &transition->conditions[i];
        if (!decide_condition_holds(condition, animator->parameters[condition->parameter])) return false;
    }
    return true;
}

static void decide_clear_triggers(reel_animator *animator, const reel_transition *transition) {
    for (uint32_t i = 0; i < transition->condition_count; i++) {
        const reel_condition *condition = &transition->conditions[i];
        if (condition->op == REEL_IS_SET) animator->parameters[condition->parameter] = 0;
    }
}

/* An exit time of 1 or less is open for one instant only. */
static bool decide_at_exit(const reel_animator *animator, const reel_track *current, double exit_time) {
    if (exit_time == 1) return reel_track_at_far_end(current, reel_track_rate(animator, current));
    return exit_time > 0 && exit_time < 1 && reel_track_reached(current, exit_time * current->handle->state->length);
}

static bool decide_exit_is_open(const reel_animator *animator, const reel_track *current, double exit_time) {
    if (exit_time == 0 || !current || current->finished) return true;
    if (exit_time <= 1) return decide_at_exit(animator, current, exit_time);
    return exit_time * current->handle->state->length - current->distance <= REEL_MARK_TOLERANCE;
}

static bool decide_any_at_exit(const reel_animator *animator, const reel_track *current, reel_transitions list) {
    for (uint32_t i = 0; i < list.count; i++) {
        if (decide_at_exit(animator, current, list.items[i].exit_time)) return true;
    }
    return false;
}

bool reel_layer_at_exit_time(const reel_animator *animator, const reel_layer_run *layer, const reel_track *current) {
    if (current->finished) return false;
    if (!current->arrived && !reel_track_at_far_end(current, reel_track_rate(animator, current))) return false;
    return decide_any_at_exit(animator, current, layer->def->any_state) ||
           decide_any_at_exit(animator, current, current->handle->state->transitions);
}

static const reel_transition *decide_first_to_pass(const reel_animator *animator, const reel_layer_run *layer,
                                                   const reel_track *current, reel_transitions list) {
    for (uint32_t i = 0; i < list.count; i++) {
        const reel_transition *transition = &list.items[i];
        if (layer->fade.duration > 0 && !transition->interrupt) continue;
        if (current && transition->to == current->handle->state && !transition->reenter) continue;
        if (!current && !transition->to) continue;
        /* If an attack went back to idle near its end, the queued next attack would wait for a whole loop of idle. */
        if (layer->waiting.count && transition->exit_time > 0 && transition->condition_count == 0) continue;
        if (!decide_conditions_hold(animator, transition)) continue;
        if (decide_exit_is_open(animator, current, transition->exit_time)) return transition;
    }
    return NULL;
}

static void decide_take(reel_animator *animator, reel_layer_run *layer, const reel_transition *winner) {
    decide_clear_triggers(animator, winner);
    /* An exit goes to the state that the layer's entry would choose, but with its own fade. */
    const reel_transition *route = winner;
    reel_transitions entry = layer->def->entry;
    for (uint32_t i = 0; !route->to && i < entry.count; i++) {
        if (!decide_conditions_hold(animator, &entry.items[i])) continue;
        route = &entry.items[i];
        decide_clear_triggers(animator, route);
    }
    reel_track *track = reel_layer_switch(animator, layer, route->to, route->offset, winner->fade);
    if (track) reel_track_arrive(animator, layer, track);
}

void reel_layer_take_waiting(reel_animator *animator, reel_layer_run *layer) {
    while (layer->waiting.count) {
        const reel_track *current = reel_layer_current(layer);
        if (current && !current->finished && !reel_track_at_far_end(current, reel_track_rate(animator, current)))
            return;
        reel_waiting_switch next = layer->waiting.items[0];
        memmove(layer->waiting.items, layer->waiting.items + 1, --layer->waiting.count * sizeof next);
        reel_track_arrive(animator, layer, reel_layer_switch(animator, layer, next.state, next.offset, next.fade));
        layer->halted = false;
        layer->must_decide = true;
    }
}

void reel_layer_decide(reel_animator *animator, reel_layer_run *layer) {
    for (bool first = true;; first = false) {
        const reel_track *current = reel_layer_current(layer);
        reel_transitions own = current ? current->handle->state->transitions : layer->def->entry;
        const reel_transition *winner = decide_first_to_pass(animator, layer, current, layer->def->any_state);
        bool interrupts = winner != NULL;
        if (!winner) winner = decide_first_to_pass(animator, layer, current, own);
        if (!winner) return;

        if (first) memset(animator->transitions_taken, 0, layer->def->transition_count);
        if (animator->transitions_taken[winner->number]) {
            reel_animator_emit(animator, REEL_ANIMATOR_CYCLE, layer, current);
            return;
        }
        animator->transitions_taken[winner->number] = true;
        /* A character that dies must not go on with the combo that it had queued. */
        if (interrupts) layer->waiting.count = 0;
        decide_take(animator, layer, winner);
    }
}
