/* Keyframe animations on a whole character: a tween whose base is what the layers give. */
#include "animator/machine.h"

static void animate_reset(reel_animations *animations) {
    reel_tween *tween = &animations->tween;
    reel_tween_drop_layers(tween);
    tween->state = tween->rest = tween->settled = *reel_transform_default();
    tween->moving = 0;
    for (int i = 0; i < REEL_CHANNEL_COUNT; i++) animations->base_factors.values[i] = 1;
}

bool reel_animations_reserve(reel_animator *animator) {
    if (!animator->animations) {
        reel_animations *made = reel_allocate(&animator->allocator, 1, sizeof *made);
        if (!made) return false;
        reel_tween_init(&made->tween, &(reel_tween_desc){.allocator = animator->allocator});
        made->tween.base_factors = &made->base_factors;
        made->tween.now = animator->tween_time;
        animate_reset(made);
        animator->animations = made;
    }
    return reel_tween_reserve(&animator->animations->tween);
}

void reel_animations_start(reel_animator *animator, const reel_keyframes *keyframes, bool owned,
                           const reel_start_desc *desc) {
    reel_tween *tween = &animator->animations->tween;
    tween->now = animator->tween_time;
    animator->has_animated = true;
    /* Only the test for a base of 0 reads it. */
    reel_transform settled = tween->settled;
    if (keyframes->fallback_channels && animator->controller->channels) {
        reel_layer_values(animator, &settled);
        reel_tween_apply_over(tween, INFINITY, &settled);
    }
    reel_tween_start_over(tween, keyframes, owned, desc, &settled);
    animator->channels |= tween->moving;
}

bool reel_animator_animate(reel_animator *animator, const reel_keyframes *keyframes, const reel_start_desc *desc,
                           reel_error *err) {
    if (!keyframes) return reel_fail(err, REEL_BAD_VALUE, "there is no animation to play");
    reel_keyframes *copy =
        reel_animations_reserve(animator) ? reel_tween_copy_keyframes(&animator->animations->tween, keyframes) : NULL;
    if (!copy) return reel_fail_memory(err, NULL);
    reel_animations_start(animator, copy, true, desc ? desc : &(reel_start_desc){0});
    return true;
}

void reel_animator_skip_animations(reel_animator *animator, bool kept_too) {
    if (animator->animations) reel_tween_skip(&animator->animations->tween, kept_too);
}

void reel_animator_clear_animations(reel_animator *animator) {
    if (animator->animations) animate_reset(animator->animations);
    animator->has_animated = false;
}

const reel_tween *reel_animator_tween(const reel_animator *animator) {
    static const reel_tween idle = {
        .state = REEL_TRANSFORM_DEFAULTS, .rest = REEL_TRANSFORM_DEFAULTS, .settled = REEL_TRANSFORM_DEFAULTS};
    return animator->animations ? &animator->animations->tween : &idle;
}
