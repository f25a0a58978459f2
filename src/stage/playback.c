/* Moving a stage's clock, and carrying out the cues of its scene on the way. Playing and seeking are the same thing. */
#include <math.h>
#include <stdlib.h>

#include "stage/stage.h"

/* A long seek frees finished animations and objects on the way, by a sweep, after at least this many cues. */
enum { PLAYBACK_CUES_PER_SWEEP = 256 };

/* A motion or a skin that the movie lacks is the script's fault, which must not stop the scene. */
static bool playback_change_movie(reel_stage *stage, const reel_scene_cue *cue, reel_stage_item *item,
                                  reel_error *err) {
    if (!item->figure.picture.movie) return true;
    reel_error fault;
    bool changed = cue->type == REEL_CUE_SKIN
                       ? reel_figure_set_skins(&item->figure, cue->name, &stage->allocator, &fault)
                       : reel_figure_set_motion(&item->figure, stage->now, cue->name, cue->fade_ms, &fault);
    if (changed) return true;
    if (fault.status == REEL_NO_MEMORY) return reel_fail_memory(err, stage->scene->file);
    reel_set_error(&fault, fault.status, "%s:%lu: %s", stage->scene->file, (unsigned long)cue->line, fault.message);
    fault.line = cue->line;
    if (stage->warnings.report) stage->warnings.report(stage->warnings.user, &fault);
    return true;
}

/* Asks the host for the cue's picture, unless that will be gone again by `goal`, the time that is being sought. */
static reel_picture playback_picture(reel_stage *stage, const reel_scene_cue *cue, double goal) {
    const reel_scene *scene = stage->scene;
    if (!stage->pictures.get || fmin(scene->actors.items[cue->actor].gone_at, cue->picture_until) <= goal) {
        return (reel_picture){0};
    }
    return stage->pictures.get(stage->pictures.user, &scene->pictures.items[cue->picture]);
}

static bool playback_enter(reel_stage *stage, const reel_scene_cue *cue, double goal, reel_error *err) {
    const reel_actor *actor = &stage->scene->actors.items[cue->actor];
    reel_object_desc desc = {.id = actor->id, .place = actor->place, .entrance = cue->keyframes, .tag = cue->line};
    desc.picture = playback_picture(stage, cue, goal);
    stage->actor_objects[cue->actor] = reel_stage_enter(stage, &desc, err);
    return stage->actor_objects[cue->actor] != 0;
}

static bool playback_run_cue(reel_stage *stage, const reel_scene_cue *cue, double goal, reel_error *err) {
    if (cue->type == REEL_CUE_ENTER) return playback_enter(stage, cue, goal, err);
    reel_object object = stage->actor_objects[cue->actor];
    reel_stage_item *item = reel_stage_target(stage, object, NULL);
    if (!item) return true; /* The host has sent it away. */
    switch (cue->type) {
    case REEL_CUE_LEAVE:
        return reel_stage_leave(stage, object, &(reel_exit_desc){.exit = cue->keyframes, .tag = cue->line}, err);
    case REEL_CUE_PLAY: return reel_stage_play(stage, object, cue->keyframes, &cue->start, err);
    case REEL_CUE_SWAP: reel_figure_swap(&item->figure, playback_picture(stage, cue, goal), stage->now); return true;
    case REEL_CUE_SKIN:
    case REEL_CUE_MOTION: return playback_change_movie(stage, cue, item, err);
    case REEL_CUE_ORDER: return reel_stage_set_order(stage, object, cue->z_index, cue->blend, err);
    default:
        reel_tween_skip(&item->tween, false);
        item->figure.fading_until = 0;
        return true;
    }
}

/* What a sweep costs. Waiting for as many cues between sweeps keeps a seek linear. */
static size_t playback_sweep_cost(const reel_stage *stage) {
    size_t cost = stage->items.count;
    for (uint32_t i = 0; i < stage->items.count; i++) cost += stage->items.items[i]->tween.layer_count;
    return cost;
}

static bool playback_run_cues(reel_stage *stage, double goal, reel_error *err) {
    const reel_scene *scene = stage->scene;
    size_t until_sweep = PLAYBACK_CUES_PER_SWEEP;
    for (; scene && stage->next_cue < scene->cues.count; stage->next_cue++) {
        const reel_scene_cue *cue = &scene->cues.items[stage->next_cue];
        if (cue->time > goal) break;
        stage->now = cue->time;
        if (!playback_run_cue(stage, cue, goal, err)) return false;
        if (--until_sweep > 0) continue;
        reel_stage_sweep(stage);
        until_sweep = PLAYBACK_CUES_PER_SWEEP + playback_sweep_cost(stage);
    }
    stage->now = goal;
    return true;
}

static int playback_compare_events(const void *left, const void *right) {
    const reel_stage_event *a = left, *b = right;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    if (a->object != b->object) return a->object < b->object ? -1 : 1;
    if (a->gone != b->gone) return a->gone - b->gone;
    return a->tag != b->tag ? (a->tag < b->tag ? -1 : 1) : a->cut - b->cut;
}

bool reel_stage_seek(reel_stage *stage, double ms, reel_error *err) {
    if (!isfinite(ms) || ms < 0) return reel_fail(err, REEL_BAD_VALUE, "the time is negative or not finite");
    if (ms < stage->now) {
        if (!stage->scene) return reel_fail(err, REEL_BAD_VALUE, "a stage without a scene cannot go back in time");
        reel_stage_clear(stage);
    }
    stage->events.count = 0;
    bool reached = playback_run_cues(stage, ms, err);
    reel_stage_sweep(stage);
    if (stage->events.count > 1) {
        qsort(stage->events.items, stage->events.count, sizeof *stage->events.items, playback_compare_events);
    }
    return reached;
}

bool reel_stage_update(reel_stage *stage, double ms, reel_error *err) {
    if (!(ms >= 0)) return reel_fail(err, REEL_BAD_VALUE, "the time is negative or not finite");
    /* An unsigned clock that runs backwards gives such a step. Later frames would be lost in rounding. */
    if (ms > 1e15) return reel_fail(err, REEL_BAD_VALUE, "a step of %g ms is over the limit of 1e15", ms);
    return reel_stage_seek(stage, stage->now + ms, err);
}

bool reel_stage_skip(reel_stage *stage, reel_error *err) {
    for (uint32_t i = 0; i < stage->items.count; i++) reel_tween_skip(&stage->items.items[i]->tween, false);
    double goal = stage->now;
    if (stage->scene) {
        uint32_t passed = reel_scene_groups_started(stage->scene, stage->now);
        if (passed < stage->scene->group_starts.count) goal = stage->scene->group_starts.items[passed].time;
    }
    return reel_stage_seek(stage, isfinite(goal) ? goal : stage->now, err);
}

double reel_stage_time(const reel_stage *stage) {
    return stage->now;
}
