/* A stack of animations on one transform. An update costs only what the running ones need. */
#include "keyframes/tween.h"

#include <math.h>
#include <string.h>

void reel_tween_init(reel_tween *tween, const reel_tween_desc *desc) {
    const reel_transform *transform = desc && desc->transform ? desc->transform : reel_transform_default();
    *tween = (reel_tween){.state = *transform, .rest = *transform, .settled = *transform};
    tween->layers = tween->own_layers;
    tween->finished = tween->own_finished;
    tween->capacity = REEL_TWEEN_OWN_LAYERS;
    if (desc) tween->allocator = desc->allocator;
}

static void tween_cache_keyframes(reel_tween_store *store, reel_keyframes *keyframes) {
    if (!store) {
        reel_keyframes_destroy(keyframes);
        return;
    }
    if (store->cached_count == REEL_TWEEN_MAX_CACHED) {
        reel_keyframes_destroy(store->cached[0]);
        store->cached_count--;
        for (uint32_t i = 0; i < store->cached_count; i++) store->cached[i] = store->cached[i + 1];
    }
    store->cached[store->cached_count++] = keyframes;
}

static void tween_drop_keyframes(const reel_tween *tween, reel_tween_layer *layer) {
    if (layer->owns_keyframes && layer->keyframes)
        tween_cache_keyframes(tween->store, (reel_keyframes *)layer->keyframes);
    layer->keyframes = NULL;
    layer->folded = false;
}

void reel_tween_drop_layers(reel_tween *tween) {
    for (uint32_t i = 0; i < tween->layer_count; i++) tween_drop_keyframes(tween, &tween->layers[i]);
    tween->layer_count = tween->finished_count = tween->first_uncut = tween->first_unskipped = 0;
}

static void tween_free_layers(reel_tween *tween) {
    if (tween->layers != tween->own_layers) reel_free(&tween->allocator, tween->layers);
}

void reel_tween_release(reel_tween *tween) {
    reel_tween_drop_layers(tween);
    tween_free_layers(tween);
    reel_tween_store *store = tween->store;
    if (!store) return;
    reel_tween_drop_layers(&store->staged);
    tween_free_layers(&store->staged);
    for (uint32_t i = 0; i < store->cached_count; i++) reel_keyframes_destroy(store->cached[i]);
    REEL_ARRAY_FREE(&tween->allocator, &store->draft.frames);
    REEL_ARRAY_FREE(&tween->allocator, &store->draft.values);
    reel_free(&tween->allocator, store);
}

reel_tween_store *reel_tween_store_of(reel_tween *tween) {
    if (tween->store) return tween->store;
    reel_tween_store *store = tween->store = reel_allocate(&tween->allocator, 1, sizeof *store);
    if (!store) return NULL;
    reel_tween_init(&store->staged, &(reel_tween_desc){.allocator = tween->allocator});
    store->staged.store = store;
    return store;
}

reel_keyframes *reel_tween_copy_keyframes(reel_tween *tween, const reel_keyframes *keyframes) {
    reel_tween_store *store = reel_tween_store_of(tween);
    if (!store) return NULL;
    for (uint32_t i = store->cached_count; i-- > 0;) {
        reel_keyframes *copy = store->cached[i];
        if (!reel_keyframes_equal(copy, keyframes)) continue;
        for (store->cached_count--; i < store->cached_count; i++) store->cached[i] = store->cached[i + 1];
        return copy;
    }
    return reel_keyframes_copy(keyframes, &tween->allocator);
}

reel_tween *reel_tween_create(const reel_tween_desc *desc, reel_error *err) {
    reel_tween *tween = reel_allocate(desc ? &desc->allocator : NULL, 1, sizeof *tween);
    if (!tween) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    reel_tween_init(tween, desc);
    return tween;
}

void reel_tween_destroy(reel_tween *tween) {
    if (!tween) return;
    reel_allocator allocator = tween->allocator;
    reel_tween_release(tween);
    reel_free(&allocator, tween);
}

/* Changes `transform` as the layer does at `now`. Infinity gives its end. */
static inline void tween_apply_layer(const reel_tween_layer *layer, double now, reel_transform *transform) {
    if (!layer->keyframes) return;
    if (layer->resets) *transform = *reel_transform_default();
    const double *base = layer->from_default ? reel_transform_default()->values : transform->values;
    double ms = now < layer->end ? now - layer->start : INFINITY;
    reel_keyframes_apply(layer->keyframes, ms, base, layer->zero_based, transform->values);
}

static void tween_apply_fold(const reel_tween_fold *fold, reel_transform *transform) {
    for (int i = 0; i < REEL_CHANNEL_COUNT; i++) {
        double factor = fold->factor.values[i], value = transform->values[i];
        /* Either may have overflowed, and infinity times 0 is no number. */
        transform->values[i] = (factor != 0 && value != 0 ? factor * value : 0) + fold->offset.values[i];
    }
}

/* tween_apply_layer() for a layer of the stack, which may be folded. */
static inline void tween_apply(const reel_tween *tween, uint32_t index, double now, reel_transform *transform) {
    if (tween->layers[index].folded) tween_apply_fold(&tween->folds[index], transform);
    tween_apply_layer(&tween->layers[index], now, transform);
}

/* Returns whether a layer has finished that has not been reported. */
static inline bool tween_evaluate(reel_tween *tween) {
    for (reel_channels left = tween->moving; left; left &= left - 1) {
        reel_channel channel = reel_channels_first(left);
        tween->state.values[channel] = tween->rest.values[channel];
    }
    bool any_finished = false;
    for (uint32_t i = 0; i < tween->layer_count; i++) {
        const reel_tween_layer *layer = &tween->layers[i];
        tween_apply(tween, i, tween->now, &tween->state);
        any_finished |= tween->now >= layer->end && !layer->reported;
    }
    return any_finished;
}

static void tween_report_finished(reel_tween *tween) {
    for (uint32_t i = 0; i < tween->layer_count; i++) {
        reel_tween_layer *layer = &tween->layers[i];
        if (tween->now < layer->end || layer->reported) continue;
        layer->reported = true;
        tween->finished[tween->finished_count++] = (reel_finished){layer->tag, layer->end, layer->cut};
    }
}

/* Multiplies `factors` by the factor that the finished layer at `index` applies to its base. */
static void tween_scale_by_layer(const reel_tween *tween, uint32_t index, double *factors) {
    const reel_tween_layer *layer = &tween->layers[index];
    for (int i = 0; layer->folded && i < REEL_CHANNEL_COUNT; i++) {
        double factor = tween->folds[index].factor.values[i];
        factors[i] = factor != 0 && factors[i] != 0 ? factors[i] * factor : 0;
    }
    if (!layer->keyframes) return;
    reel_keyframes_scale_by_end(layer->keyframes, layer->zero_based, factors);
    reel_channels set = layer->resets ? REEL_ALL_CHANNELS : layer->from_default ? layer->keyframes->channels : 0;
    for (; set; set &= set - 1) factors[reel_channels_first(set)] = 0;
}

/* Replaces the finished layers from `first` on with one at `to`, and returns the index after them. */
static uint32_t tween_fold_run(reel_tween *tween, uint32_t first, uint32_t to) {
    reel_tween_fold fold = {0};
    for (int i = 0; i < REEL_CHANNEL_COUNT; i++) fold.factor.values[i] = 1;
    uint32_t end = first;
    for (; end < tween->layer_count && tween->layers[end].reported; end++) {
        tween_apply(tween, end, INFINITY, &fold.offset);
        tween_scale_by_layer(tween, end, fold.factor.values);
        tween_drop_keyframes(tween, &tween->layers[end]);
    }
    tween->layers[to] = (reel_tween_layer){.reported = true, .folded = true};
    tween->folds[to] = fold;
    return end;
}

/* The finished layers at the bottom of the stack join the rest state, and those above a running one are folded. */
static void tween_merge_finished(reel_tween *tween) {
    reel_tween_layer *layers = tween->layers;
    uint32_t next = 0, kept = 0, first_uncut = 0, first_unskipped = 0;
    for (; next < tween->layer_count && layers[next].reported; next++) {
        tween_apply(tween, next, INFINITY, &tween->rest);
        if (tween->base_factors) tween_scale_by_layer(tween, next, tween->base_factors->values);
        tween_drop_keyframes(tween, &layers[next]);
    }
    bool should_fold = tween->layer_count - next > REEL_TWEEN_UNFOLDED_LAYERS;
    while (next < tween->layer_count) {
        if (next < tween->first_uncut) first_uncut = kept + 1;
        if (next < tween->first_unskipped) first_unskipped = kept + 1;
        if (layers[next].folded || (should_fold && layers[next].reported)) {
            next = tween_fold_run(tween, next, kept++);
        } else {
            layers[kept++] = layers[next++];
        }
    }
    tween->layer_count = kept;
    tween->first_uncut = first_uncut;
    tween->first_unskipped = first_unskipped;
    if (kept > 0) return;
    tween->moving = 0;
    /* `settled` went through the animations one by one, so it has none of the rounding of a fold. */
    tween->state = tween->rest = tween->settled;
}

const reel_transform *reel_tween_update(reel_tween *tween, double ms) {
    if (ms > 0 && isfinite(tween->now + ms)) tween->now += ms;
    tween->finished_count = 0;
    if (tween_evaluate(tween)) {
        tween_report_finished(tween);
        tween_merge_finished(tween);
    }
    if (ms > 0 && tween->now > REEL_TWEEN_MAX_CLOCK && tween->layer_count == 0) tween->now = 0;
    return &tween->state;
}

void reel_tween_apply_over(const reel_tween *tween, double now, reel_transform *values) {
    const double *defaults = reel_transform_default()->values;
    for (int i = 0; i < REEL_CHANNEL_COUNT; i++) {
        double factor = tween->base_factors->values[i], change = values->values[i] - defaults[i],
               rest = tween->rest.values[i];
        if (factor == 1 && rest == defaults[i]) continue;
        values->values[i] = factor != 0 && change != 0 ? rest + factor * change : rest;
    }
    for (uint32_t i = 0; i < tween->layer_count; i++) tween_apply(tween, i, now, values);
}

void reel_tween_skip(reel_tween *tween, bool kept_too) {
    for (uint32_t i = kept_too ? tween->first_uncut : tween->first_unskipped; i < tween->layer_count; i++) {
        reel_tween_layer *layer = &tween->layers[i];
        if (layer->end <= tween->now || (layer->keep && !kept_too)) continue;
        layer->end = tween->now;
        layer->cut = true;
    }
    tween->first_unskipped = tween->layer_count;
    if (kept_too) tween->first_uncut = tween->layer_count;
}

void reel_tween_freeze(reel_tween *tween) {
    reel_transform present = tween->rest;
    for (uint32_t i = 0; i < tween->layer_count; i++) {
        tween_apply(tween, i, tween->now, &present);
        tween_drop_keyframes(tween, &tween->layers[i]);
    }
    tween->rest = tween->settled = present;
    reel_tween_skip(tween, true);
}

bool reel_tween_reserve_total(reel_tween *tween, uint32_t count) {
    if (count <= tween->capacity) return true;
    if (count > UINT32_MAX / 2) return false;
    uint32_t capacity = tween->capacity * 2;
    while (capacity < count) capacity *= 2;
    size_t fold_size = capacity > REEL_TWEEN_UNFOLDED_LAYERS ? sizeof(reel_tween_fold) : 0;
    reel_tween_layer *layers =
        reel_resize(&tween->allocator, NULL, capacity, sizeof *layers + sizeof(reel_finished) + fold_size);
    if (!layers) return false;
    memcpy(layers, tween->layers, tween->layer_count * sizeof *layers);
    tween->finished = memcpy(layers + capacity, tween->finished, tween->finished_count * sizeof(reel_finished));
    reel_tween_fold *folds = fold_size ? (void *)(tween->finished + capacity) : NULL;
    for (uint32_t i = 0; folds && i < tween->layer_count; i++) {
        if (layers[i].folded) folds[i] = tween->folds[i];
    }
    tween_free_layers(tween);
    tween->layers = layers;
    tween->folds = folds;
    tween->capacity = capacity;
    return true;
}

bool reel_tween_reserve(reel_tween *tween) {
    return reel_tween_reserve_total(tween, tween->layer_count + 1);
}

void reel_tween_start_over(reel_tween *tween, const reel_keyframes *keyframes, bool owned, const reel_start_desc *desc,
                           const reel_transform *settled) {
    if (!desc->parallel) reel_tween_skip(tween, true);
    const reel_transform *base = desc->from_default ? reel_transform_default() : settled;
    reel_tween_layer layer = {
        .keyframes = keyframes,
        .start = tween->now,
        .end = tween->now + keyframes->length,
        .zero_based = reel_keyframes_zero_based(keyframes, base->values),
        .tag = desc->tag,
        .from_default = desc->from_default,
        .resets = desc->reset && desc->from_default && keyframes->options.version_1 && keyframes->frame_count,
        .keep = desc->keep,
        .owns_keyframes = owned,
    };
    tween_apply_layer(&layer, INFINITY, &tween->settled);
    tween->moving |= layer.resets ? REEL_ALL_CHANNELS : keyframes->channels;
    tween->layers[tween->layer_count++] = layer;
}

void reel_tween_start(reel_tween *tween, const reel_keyframes *keyframes, bool owned, const reel_start_desc *desc) {
    reel_tween_start_over(tween, keyframes, owned, desc, &tween->settled);
}

bool reel_tween_play(reel_tween *tween, const reel_keyframes *keyframes, const reel_start_desc *desc, reel_error *err) {
    if (!keyframes) return reel_fail(err, REEL_BAD_VALUE, "there is no animation to play");
    if (!reel_tween_reserve(tween)) return reel_fail_memory(err, NULL);
    reel_tween_start(tween, keyframes, false, desc ? desc : &(reel_start_desc){0});
    return true;
}

static bool tween_check_goal(const reel_goal *goal, reel_error *err) {
    if (!goal) return reel_fail(err, REEL_BAD_VALUE, "there is no goal");
    if (!isfinite(goal->duration) || goal->duration < 0) {
        return reel_fail(err, REEL_BAD_VALUE, "the goal's duration is negative or not finite");
    }
    if (!reel_ease_name(goal->ease)) return reel_fail(err, REEL_BAD_VALUE, "the goal has no such easing");
    if (goal->channels & ~REEL_ALL_CHANNELS) return reel_fail(err, REEL_BAD_VALUE, "the goal has no such channel");
    for (reel_channels left = goal->channels; left; left &= left - 1) {
        reel_channel channel = reel_channels_first(left);
        if (isfinite(goal->transform.values[channel])) continue;
        return reel_fail(err, REEL_BAD_VALUE, "the goal's %s is not finite", reel_channel_name(channel));
    }
    return true;
}

bool reel_tween_to(reel_tween *tween, const reel_goal *goal, const reel_start_desc *desc, reel_error *err) {
    if (!tween_check_goal(goal, err)) return false;
    if (!reel_tween_reserve(tween)) return reel_fail_memory(err, NULL);
    reel_start_desc start = desc ? *desc : (reel_start_desc){0};
    start.from_default = false;
    reel_named_values values = {goal->channels, goal->transform};
    reel_keyframes *keyframes =
        reel_keyframes_toward(&values, start.reset, goal->duration, goal->ease, &tween->allocator, err);
    if (!keyframes) return false;
    reel_tween_start(tween, keyframes, true, &start);
    return true;
}

void reel_tween_set(reel_tween *tween, reel_channel channel, double value) {
    if ((unsigned)channel >= REEL_CHANNEL_COUNT) return;
    tween->rest.values[channel] = value;
    tween->moving |= REEL_CHANNEL_BIT(channel);
    tween->settled = tween->rest;
    for (uint32_t i = 0; i < tween->layer_count; i++) tween_apply(tween, i, INFINITY, &tween->settled);
}

const reel_transform *reel_tween_transform(const reel_tween *tween) {
    return &tween->state;
}

const reel_transform *reel_tween_settled(const reel_tween *tween) {
    return &tween->settled;
}

bool reel_tween_is_idle(const reel_tween *tween) {
    return tween->layer_count == 0;
}

const reel_finished *reel_tween_finished(const reel_tween *tween, uint32_t *count) {
    *count = tween->finished_count;
    return tween->finished;
}
