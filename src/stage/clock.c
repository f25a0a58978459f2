/* A scene's clock: how long each group of statements lasts, and what its end cuts. */
#include <math.h>

#include "stage/director.h"

void reel_director_hold(reel_director *director, double length, uint32_t owner, bool continues) {
    reel_hold hold = {length, owner, continues};
    reel_director_check(director, REEL_PUSH(&director->scene->allocator, &director->holds, hold));
}

void reel_director_cancel_holds(reel_director *director, uint32_t owner) {
    director->names.items[owner].holds_from = director->past_holds + director->holds.count;
}

void reel_director_note_running(reel_director *director, uint32_t actor, double length) {
    reel_actor_state *state = &director->states.items[actor];
    state->busy_until = fmax(state->busy_until, director->now + length);
    if (state->animated_in_group) return;
    state->animated_in_group = true;
    reel_director_check(director, REEL_PUSH(&director->scene->allocator, &director->animated, actor));
}

static double clock_group_length(const reel_director *director) {
    if (director->wait >= 0) return director->wait;
    double longest = 0, shortest = INFINITY;
    bool any_continues = false;
    for (uint32_t i = 0; i < director->holds.count; i++) {
        const reel_hold *hold = &director->holds.items[i];
        bool cancelled =
            hold->owner != REEL_NONE && director->past_holds + i < director->names.items[hold->owner].holds_from;
        if (cancelled) continue;
        longest = fmax(longest, hold->length);
        if (hold->continues) shortest = fmin(shortest, hold->length);
        any_continues |= hold->continues;
    }
    return any_continues ? shortest : longest;
}

static void clock_mark_group_start(reel_director *director) {
    reel_scene *scene = director->scene;
    if (scene->group_starts.count && scene->group_starts.items[scene->group_starts.count - 1].time == director->now)
        scene->group_starts.count--;
    reel_group_start start = {director->now, director->statement.line, director->statement.end_line};
    reel_director_check(director, REEL_PUSH(&scene->allocator, &scene->group_starts, start));
}

void reel_director_end_group(reel_director *director) {
    if (director->failed) return;
    clock_mark_group_start(director);
    director->now += clock_group_length(director);
    for (uint32_t i = 0; i < director->animated.count; i++) {
        uint32_t actor = director->animated.items[i];
        reel_actor_state *state = &director->states.items[actor];
        if (state->busy_until > director->now) {
            reel_director_cue(director, (reel_scene_cue){.type = REEL_CUE_CUT, .actor = actor});
        }
        state->busy_until = 0;
        state->animated_in_group = false;
    }
    director->past_holds += director->holds.count;
    director->holds.count = director->animated.count = 0;
    director->wait = -1;
    director->group++;
}

void reel_director_end_scene(reel_director *director) {
    reel_director_end_group(director); /* The last statement may have chained to nothing. */
    clock_mark_group_start(director);
    reel_scene *scene = director->scene;
    scene->length = director->now;
    for (uint32_t i = 0; i < director->states.count; i++) {
        scene->length = fmax(scene->length, director->states.items[i].kept_until);
    }
}
