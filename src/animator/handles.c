/* Finding a state's handle by name, and the overrides that it holds. */
#include "animator/machine.h"
#include "base/error.h"
#include "reel/catalog.h"

static uint64_t handles_hash(uint32_t animation) {
    return reel_hash(&animation, sizeof animation, 0);
}

/* A movie may have thousands of sprites, of which a character plays a few. So they get their states on first use. */
static reel_handle *handles_of_sprite(reel_animator *animator, uint32_t animation, reel_error *err) {
    uint64_t hash = handles_hash(animation);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&animator->sprite_index, hash, &cursor)) != REEL_NONE;) {
        reel_sprite_state *known = animator->sprites.items[row].state;
        if (known->clip.animation == animation) return &known->handle;
    }
    const reel_allocator *allocator = &animator->allocator;
    reel_sprite_state *made = reel_allocate(allocator, 1, sizeof *made);
    if (!made || !REEL_RESERVE(allocator, &animator->sprites, 1) ||
        !reel_hash_index_add(&animator->sprite_index, allocator, hash, animator->sprites.count)) {
        reel_free(allocator, made);
        reel_fail_memory(err, NULL);
        return NULL;
    }
    const reel_movie *movie = animator->controller->movie;
    made->clip = reel_movie_clip(movie, animation);
    made->state = (reel_state){.name = reel_movie_animation(movie, animation).name,
                               .clip = &made->clip,
                               .speed = 1,
                               .length = made->clip.length < REEL_SHORTEST_SPAN ? 0 : made->clip.length,
                               .wrap = REEL_WRAP_LOOP,
                               .whole_clip = true,
                               .number = animator->controller->state_count + animator->sprites.count};
    made->handle = (reel_handle){&made->state, 1, REEL_WRAP_LOOP};
    animator->sprites.items[animator->sprites.count++].state = made;
    return &made->handle;
}

reel_handle *reel_animator_handle(reel_animator *animator, const char *layer, const char *state, reel_error *err) {
    const reel_controller *controller = animator->controller;
    const reel_state *found = reel_controller_find_state(controller, layer, state, NULL);
    if (found) return &animator->handles[found->number];
    if (controller->made_from_movie && state && (!layer || reel_controller_find_layer(controller, layer, NULL) == 0)) {
        uint32_t animation = reel_movie_find_animation(controller->movie, state, NULL);
        if (animation != REEL_NONE) return handles_of_sprite(animator, animation, err);
        /* The controller knows only the root's names, so the movie's own message says more. */
        if (err && reel_movie_playable_count(controller->movie) > reel_movie_animation_count(controller->movie)) {
            reel_movie_find_animation(controller->movie, state, err);
            err->status = REEL_UNKNOWN_STATE;
            return NULL;
        }
    }
    reel_controller_find_state(controller, layer, state, err); /* Only to fill `err`. */
    return NULL;
}

static bool handles_refuse(reel_error *err) {
    return reel_fail(err, REEL_UNKNOWN_STATE, "there is no handle");
}

bool reel_handle_set_speed(reel_handle *handle, double speed, reel_error *err) {
    if (!handle) return handles_refuse(err);
    if (!reel_check_speed(speed, err)) return false;
    handle->speed = speed;
    return true;
}

void reel_handle_clear_speed(reel_handle *handle) {
    if (handle) handle->speed = handle->state->speed;
}

void reel_handle_set_wrap(reel_handle *handle, reel_wrap wrap) {
    if (handle) handle->wrap = wrap == REEL_WRAP_LOOP || wrap == REEL_WRAP_ONCE ? wrap : handle->state->wrap;
}

double reel_handle_speed(const reel_handle *handle) {
    return handle ? handle->speed : 0;
}

reel_wrap reel_handle_wrap(const reel_handle *handle) {
    return handle ? handle->wrap : REEL_WRAP_DEFAULT;
}
