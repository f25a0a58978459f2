/* Moving an instance part of the way to its next key. */
#include <math.h>

#include "movie/pose/instance.h"
#include "movie/pose/wide.h"

/* The dot products of the x axes, twice, and of the y axes, twice. */
static inline reel_wide smooth_dots(reel_wide a, reel_wide b) {
    reel_wide products = reel_wide_mul(a, b);
    return reel_wide_add(products, REEL_WIDE_PICK(products, 1, 0, 3, 2));
}

/* Returns false for a cut: an axis that turns by more than 120 degrees, as when a part is mirrored. */
static bool smooth_matrix(const reel_matrix *from, const reel_matrix *to, float fraction, reel_matrix *between) {
    reel_wide start = reel_wide_load(from), goal = reel_wide_load(to);
    reel_wide start_squared = smooth_dots(start, start), goal_squared = smooth_dots(goal, goal);
    reel_wide backwards = reel_wide_min(smooth_dots(start, goal), reel_wide_all(0));
    if (reel_wide_any_less(reel_wide_mul(start_squared, goal_squared),
                           reel_wide_mul(reel_wide_mul(backwards, backwards), reel_wide_all(4.01f)))) {
        return false;
    }
    /* The straight blend is stretched back to the blend of the lengths, so that turning does not shrink. */
    reel_wide axes = reel_wide_lerp(start, goal, fraction);
    reel_wide length = reel_wide_lerp(reel_wide_sqrt(start_squared), reel_wide_sqrt(goal_squared), fraction);
    reel_wide shrunk = reel_wide_max(reel_wide_sqrt(smooth_dots(axes, axes)), reel_wide_all(1e-18f));
    axes = reel_wide_mul(axes, reel_wide_div(length, shrunk));
    reel_wide_store(between, axes);
    between->tx = from->tx + (to->tx - from->tx) * fraction;
    between->ty = from->ty + (to->ty - from->ty) * fraction;
    return true;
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

void reel_instance_smooth(const reel_moment *moment, const reel_clip *clip, reel_instance *instance) {
    const reel_key *key = &moment->data->keys.items[instance->key];
    if (clip->next_frame < key->placed || clip->next_frame >= moment->index->keys[instance->key].end) return;
    bool plays_on = clip->next_frame == clip->position.frame + 1;
    const reel_key *goal = plays_on ? key + 1 : smooth_key_after_jump(moment, clip, instance->key);
    if (!goal || goal->symbol != key->symbol) return;
    if (smooth_matrix(&key->matrix, &goal->matrix, moment->fraction, &instance->own_matrix)) {
        instance->matrix = &instance->own_matrix;
    }
    if (goal->style == key->style) return;
    reel_tint from = reel_tint_from(instance->color);
    reel_tint to = reel_tint_from(&moment->data->styles.items[goal->style].color);
    reel_tint between = {reel_wide_lerp(from.multiply, to.multiply, moment->fraction),
                         reel_wide_lerp(from.add, to.add, moment->fraction)};
    reel_tint_store(&instance->own_color, &between);
    instance->color = &instance->own_color;
    instance->filters = (reel_entry_filters){key->style, goal->style, moment->fraction};
}
