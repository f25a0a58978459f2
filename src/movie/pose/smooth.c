/* The `smooth` option: between two frames, an instance is moved part of the way to its next key. */
#include <math.h>

#include "movie/pose/instance.h"

/* An axis that rotates by more than 120 degrees in one frame is a cut. */
bool reel_smooth_moves(const reel_matrix *from, const reel_matrix *to) {
    reel_float4 start = reel_float4_load(from), goal = reel_float4_load(to);
    if (reel_float4_equal(start, goal)) return from->tx != to->tx || from->ty != to->ty;
    reel_float4 backwards = reel_float4_min(reel_axes_dot(start, goal), reel_float4_all(0));
    return !reel_float4_any_less(reel_float4_mul(reel_axes_dot(start, start), reel_axes_dot(goal, goal)),
                                 reel_float4_mul(reel_float4_mul(backwards, backwards), reel_float4_all(4.01f)));
}

/* The square of how far a step moves the symbol, roughly. */
static float smooth_step_size(const reel_symbol_index *symbol, const reel_key *from, const reel_key *to) {
    const reel_matrix *a = &from->matrix, *b = &to->matrix;
    float width = fabsf(symbol->rect[0]) + symbol->rect[2], height = fabsf(symbol->rect[1]) + symbol->rect[3];
    float changes[6] = {(b->a - a->a) * width,  (b->b - a->b) * width, (b->c - a->c) * height,
                        (b->d - a->d) * height, b->tx - a->tx,         b->ty - a->ty};
    float sum = 0;
    for (int i = 0; i < 6; i++) sum += changes[i] * changes[i];
    return sum;
}

/* The key that a loop or a goto brings the instance to, if the step there is like those on either side. A walk cycle
 * closes in this way, while a scrolling strip that snaps back must not be seen on its way. */
static const reel_key *smooth_key_after_jump(const reel_moment *moment, const reel_clip *clip, uint32_t key_index) {
    const reel_key *keys = moment->data->keys.items, *key = &keys[key_index];
    reel_range lane = moment->data->lanes.items[moment->index->keys[key_index].lane].keys;
    const reel_key *goal = &keys[lane.first];
    for (uint32_t count = lane.count; count > 1; count -= count / 2) {
        if (goal[count / 2].start <= clip->next_frame) goal += count / 2;
    }
    if (key == &keys[lane.first] || goal == &keys[lane.first + lane.count - 1] || goal + 1 == key) return NULL;
    const reel_symbol_index *symbol = &moment->index->symbols[key->symbol];
    float usual = fmaxf(smooth_step_size(symbol, key - 1, key), smooth_step_size(symbol, goal, goal + 1));
    return smooth_step_size(symbol, key, goal) <= 3 * usual ? goal : NULL;
}

uint32_t reel_smooth_next_key(const reel_moment *moment, const reel_clip *clip, uint32_t key_index) {
    const reel_key *keys = moment->data->keys.items, *key = &keys[key_index];
    if (clip->next_frame < key->placed || clip->next_frame >= moment->index->keys[key_index].end) return REEL_NONE;
    bool plays_on = clip->next_frame == clip->position.frame + 1;
    const reel_key *goal = plays_on ? key + 1 : smooth_key_after_jump(moment, clip, key_index);
    return goal && goal->symbol == key->symbol ? (uint32_t)(goal - keys) : REEL_NONE;
}

/* Copies of it in each caller would add half a kilobyte to the web builds. */
REEL_NOINLINE void reel_smooth_pass(const reel_moment *moment, reel_instance *instance) {
    const reel_key *goal = &moment->data->keys.items[instance->next_key];
    const reel_style *goal_style = &moment->data->styles.items[goal->style];
    if (reel_smooth_moves(instance->matrix, &goal->matrix)) {
        reel_affine_store(&instance->own_matrix,
                          reel_affine_smooth(reel_affine_from(instance->matrix), &goal->matrix, moment->fraction));
        instance->matrix = &instance->own_matrix;
    }
    if (goal_style == instance->style) return;
    reel_tint between = reel_tint_lerp(instance->color, &goal_style->color, moment->fraction);
    reel_tint_store(&instance->own_color, &between);
    instance->color = &instance->own_color;
}
