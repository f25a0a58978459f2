/* Unrolls a timeline's frame actions into runs of frames, so that its frame at any age is a lookup. */
#include "movie/pose/playhead.h"

#include "movie/timelines.h"

/* Folds the actions of the frame of the action `*at`, and moves past them. As in Flash, a goto takes effect at once and
 * the actions of its target run afterwards, so the last goto and the last play or stop are all that count. */
static reel_cue playhead_fold(const reel_action *actions, uint32_t *at, uint32_t end) {
    reel_cue cue = {.frame = actions[*at].frame, .target = REEL_NONE, .next = REEL_NONE};
    for (; *at < end && actions[*at].frame == cue.frame; ++*at) {
        const reel_action *action = &actions[*at];
        cue.plays = action->type == REEL_ACTION_PLAY || action->type == REEL_ACTION_GOTO_AND_PLAY;
        if (action->type == REEL_ACTION_STOP || action->type == REEL_ACTION_PLAY) continue;
        bool leaves = action->type == REEL_ACTION_LEAVE;
        cue.next = leaves ? action->target : REEL_NONE;
        cue.target = leaves || action->target == cue.frame ? REEL_NONE : action->target;
    }
    cue.plays &= cue.next == REEL_NONE;
    return cue;
}

reel_cue reel_timeline_cue(const reel_movie_data *data, const reel_timeline *timeline, uint32_t frame) {
    const reel_action *actions = data->actions.items;
    uint32_t low = timeline->actions.first, end = low + timeline->actions.count;
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (actions[middle].frame < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low < end && actions[low].frame == frame) return playhead_fold(actions, &low, end);
    return (reel_cue){.frame = frame, .target = REEL_NONE, .next = REEL_NONE, .plays = true};
}

uint32_t reel_timeline_plain_stop(const reel_movie_data *data, const reel_timeline *timeline) {
    for (uint32_t at = timeline->actions.first, end = at + timeline->actions.count; at < end;) {
        reel_cue cue = playhead_fold(data->actions.items, &at, end);
        if (cue.target != REEL_NONE || cue.next != REEL_NONE) break;
        if (!cue.plays) return cue.frame;
    }
    return REEL_NONE;
}

typedef struct playhead_stop {
    reel_cue cue;
    uint32_t next_break; /* The first frame from here on that stops or jumps, or the frame count. */
    uint32_t entered_by; /* The run, counted from 1, that began by playing into it. */
    uint32_t passed_by;  /* The last run, counted from 1, whose gotos went through it. */
} playhead_stop;

typedef struct playhead_trace {
    playhead_stop *stops; /* One for each frame with actions, then one at the frame count. */
    uint32_t stop_count, frame_count;
    uint32_t next;
} playhead_trace;

/* The first stop at or after `frame`. */
static playhead_stop *playhead_find_stop(const playhead_trace *trace, uint32_t frame) {
    uint32_t low = 0;
    for (uint32_t high = trace->stop_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (trace->stops[middle].cue.frame < frame) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return &trace->stops[low];
}

static void playhead_list_stops(playhead_trace *trace, const reel_movie_data *data, reel_range actions) {
    for (uint32_t at = actions.first, end = at + actions.count; at < end;) {
        trace->stops[trace->stop_count++].cue = playhead_fold(data->actions.items, &at, end);
    }
    uint32_t next_break = trace->frame_count;
    trace->stops[trace->stop_count] = (playhead_stop){.cue.frame = next_break, .next_break = next_break};
    for (uint32_t i = trace->stop_count; i-- > 0;) {
        playhead_stop *stop = &trace->stops[i];
        if (!stop->cue.plays || stop->cue.target != REEL_NONE) next_break = stop->cue.frame;
        stop->next_break = next_break;
    }
}

static void playhead_touch(reel_run *run, uint32_t frame) {
    if (frame < run->low) run->low = frame;
    if (frame > run->high) run->high = frame;
}

/* Follows the gotos from the run's entry, and tells whether it plays on. Gotos that go round in a circle stop it. */
static bool playhead_settle(playhead_trace *trace, reel_run *run, uint32_t number) {
    bool plays = true;
    run->frame = run->low = run->high = run->entry;
    for (playhead_stop *stop; (stop = playhead_find_stop(trace, run->frame))->cue.frame == run->frame;) {
        plays = stop->cue.plays;
        trace->next = stop->cue.next;
        if (stop->cue.target == REEL_NONE) break;
        stop->passed_by = number;
        const playhead_stop *target = playhead_find_stop(trace, stop->cue.target);
        if (target->cue.frame == stop->cue.target && target->passed_by == number) {
            plays = false;
            break;
        }
        run->frame = stop->cue.target;
        run->jumps++;
        playhead_touch(run, run->frame);
    }
    run->last = plays ? playhead_find_stop(trace, run->frame + 1)->next_break - 1 : run->frame;
    return plays;
}

/* Adds the runs up to a stop, or up to where one repeats and then the second lap. An animation `restarts` after a stop,
 * once its frames have passed. */
static bool playhead_trace_runs(playhead_trace *trace, reel_playhead *playhead, bool restarts, reel_runs *runs,
                                const reel_allocator *allocator) {
    uint32_t first = playhead->runs.first, repeated = 0;
    reel_run run = {0};
    while (repeated == 0) {
        uint32_t number = runs->count - first + 1;
        bool plays = playhead_settle(trace, &run, number);
        if (!REEL_PUSH(allocator, runs, run)) return false;
        uint32_t tick = run.tick + run.last - run.frame + 1;
        if (!plays) {
            if (trace->next != REEL_NONE) playhead->pass = tick;
            if (tick < trace->frame_count) tick = trace->frame_count;
            if (trace->next == REEL_NONE) playhead->pass = tick;
            playhead->next = trace->next;
            playhead->prefix = run.tick;
            playhead->cycle = 0;
            if (!restarts) return true;
        }
        run = (reel_run){.tick = tick, .entry = plays && run.last + 1 < trace->frame_count ? run.last + 1 : 0};
        playhead_stop *entered = playhead_find_stop(trace, run.entry);
        repeated = run.entry == 0 ? 1 : entered->entered_by;
        entered->entered_by = number + 1;
    }
    uint32_t lap = first + repeated - 1, end = runs->count;
    playhead->prefix = runs->items[lap].tick;
    playhead->cycle = run.tick - playhead->prefix;
    bool jumped_back = lap > first && runs->items[lap].frame <= runs->items[lap - 1].last;
    if (playhead->next == REEL_NONE) playhead->pass = jumped_back ? playhead->prefix : run.tick;
    for (; lap < end; lap++) {
        reel_run again = runs->items[lap];
        again.tick += playhead->cycle;
        if (!REEL_PUSH(allocator, runs, again)) return false;
    }
    return true;
}

static uint32_t playhead_block_size(uint32_t run) {
    return (run + 1) & ~run;
}

static void playhead_link_runs(reel_run *runs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        reel_run *run = &runs[i];
        /* No instance is older than the first run. */
        playhead_touch(run, i > 0 ? runs[i - 1].last : UINT32_MAX);
        run->block_low = run->low;
        run->block_high = run->high;
        for (uint32_t step = 1; step < playhead_block_size(i); step *= 2) {
            if (runs[i - step].block_low < run->block_low) run->block_low = runs[i - step].block_low;
            if (runs[i - step].block_high > run->block_high) run->block_high = runs[i - step].block_high;
        }
    }
}

bool reel_playhead_build(reel_playhead *playhead, const reel_movie_data *data, const reel_timeline *timeline,
                         const reel_animation *animation, reel_runs *runs, const reel_allocator *allocator) {
    *playhead = reel_playhead_plain(timeline->frame_count);
    if (timeline->actions.count == 0) return true;
    /* A stretched animation is as long as the clip that it shows, which its own actions know nothing of. One
     * that changes was stretched because it stops. */
    if (animation && animation->label_frames > 0 && reel_timeline_never_changes(data, timeline)) {
        for (uint32_t i = 0; i < timeline->actions.count && playhead->next == REEL_NONE; i++) {
            const reel_action *action = &data->actions.items[timeline->actions.first + i];
            if (action->type == REEL_ACTION_LEAVE) playhead->next = action->target;
        }
        return true;
    }
    if (timeline->frame_count == 1 && reel_timeline_cue(data, timeline, 0).plays) return true;

    playhead_trace trace = {.frame_count = timeline->frame_count, .next = REEL_NONE};
    trace.stops = reel_allocate(allocator, (size_t)timeline->actions.count + 1, sizeof *trace.stops);
    if (!trace.stops) return false;
    playhead_list_stops(&trace, data, timeline->actions);
    playhead->runs.first = runs->count;
    bool ok = playhead_trace_runs(&trace, playhead, animation && !animation->whole_movie, runs, allocator);
    reel_free(allocator, trace.stops);
    if (!ok) return false;
    playhead->runs.count = runs->count - playhead->runs.first;
    playhead_link_runs(runs->items + playhead->runs.first, playhead->runs.count);
    return true;
}

void reel_playhead_follow(const reel_playhead *playhead, const reel_run *runs, int64_t age, reel_position *position) {
    uint32_t prefix = playhead->prefix, cycle = playhead->cycle, tick = (uint32_t)age, at = 0;
    if ((uint64_t)age >= prefix + 2 * cycle) {
        tick = cycle == 0 ? prefix : prefix + cycle + reel_wrap_ticks(age - prefix, cycle);
    }
    const reel_run *own = runs + playhead->runs.first;
    for (uint32_t count = playhead->runs.count; count > 1; count -= count / 2) {
        at += own[at + count / 2].tick <= tick ? count / 2 : 0;
    }
    uint32_t frame = own[at].frame + (tick - own[at].tick);
    *position = (reel_position){age, frame < own[at].last ? frame : own[at].last, tick, at};
}

int64_t reel_playhead_look_back(const reel_playhead *playhead, const reel_run *runs, const reel_position *position,
                                uint32_t placed, uint32_t end) {
    const reel_run *own = runs + playhead->runs.first;
    uint32_t at = position->run;
    while (own[at].low >= placed && own[at].high < end) {
        bool whole_block = own[at].block_low >= placed && own[at].block_high < end;
        at -= whole_block ? playhead_block_size(at) : 1;
    }
    uint32_t born = own[at].tick + (placed > own[at].frame ? placed - own[at].frame : 0);
    /* What is born inside the cycle is born again on every lap. */
    return (born > playhead->prefix ? position->tick : position->age) - born;
}

int64_t reel_playhead_repeat(const reel_playhead *root, int64_t root_age, int64_t age, uint32_t stop) {
    if (age >= 0 && age <= stop) return age;
    /* An animation that leaves has a short first pass, but loops on its whole cycle. */
    int64_t first_loop = root->next == REEL_NONE ? root->pass : root->cycle;
    int64_t stopped = root_age - age + stop + 1;
    int64_t restart = stopped + reel_wrap_ticks(first_loop - stopped, root->cycle);
    if (root_age >= 0 && restart < first_loop) restart = first_loop;
    if (age >= 0 && root_age < restart) return age;
    return reel_wrap_ticks(root_age - restart, (stop / root->cycle + 1) * root->cycle);
}
