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

void reel_director_occupy(reel_director *director, uint32_t actor, double length) {
    reel_role *role = &director->roles.items[actor];
    role->busy_until = fmax(role->busy_until, director->now + length);
    if (role->touched) return;
    role->touched = true;
    reel_director_check(director, REEL_PUSH(&director->scene->allocator, &director->touched, actor));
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

static void clock_mark_beat(reel_director *director) {
    reel_scene *scene = director->scene;
    if (scene->beats.count && scene->beats.items[scene->beats.count - 1].time == director->now) scene->beats.count--;
    reel_beat beat = {director->now, director->statement.line};
    reel_director_check(director, REEL_PUSH(&scene->allocator, &scene->beats, beat));
}

void reel_director_end_group(reel_director *director) {
    if (director->failed) return;
    clock_mark_beat(director);
    director->now += clock_group_length(director);
    for (uint32_t i = 0; i < director->touched.count; i++) {
        uint32_t actor = director->touched.items[i];
        reel_role *role = &director->roles.items[actor];
        if (role->busy_until > director->now) {
            reel_director_cue(director, (reel_scene_cue){.type = REEL_CUE_SKIP, .actor = actor});
        }
        role->busy_until = 0;
        role->touched = false;
    }
    director->past_holds += director->holds.count;
    director->holds.count = director->touched.count = 0;
    director->wait = -1;
    director->group++;
}

void reel_director_end_scene(reel_director *director) {
    reel_director_end_group(director); /* The last statement may have chained to nothing. */
    clock_mark_beat(director);
    reel_scene *scene = director->scene;
    scene->length = director->now;
    for (uint32_t i = 0; i < director->roles.count; i++) {
        scene->length = fmax(scene->length, director->roles.items[i].kept_until);
    }
}
