/* Saving and restoring a tween, with the keyframes that it is playing. docs/saved-state.md describes the bytes. */
#include <float.h>

#include "keyframes/tween.h"

enum {
    SAVED_LAYER_FROM_DEFAULT = 1,
    SAVED_LAYER_RESETS = 2,
    SAVED_LAYER_KEEP = 4,
    SAVED_LAYER_CUT = 8,
    SAVED_LAYER_REPORTED = 16,
    SAVED_LAYER_KEYFRAMES = 32,
    SAVED_LAYER_FOLDED = 64,
};
enum { SAVED_KEYS_VERSION_1 = 1, SAVED_KEYS_RELATIVE = 2, SAVED_KEYS_INHERIT = 4 };
enum { SAVED_LEAST_TWEEN_LAYER = 19, SAVED_LEAST_KEYFRAME = 10 };

_Static_assert(REEL_CHANNEL_COUNT == 33 && REEL_EASE_CUBIC_OUT == 15, "saved state holds these numbers");

static const reel_transform tween_zeros = {{0}};
static const reel_transform tween_ones = {
    {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}};

/* Only the channels that differ from `usual`. */
static void tween_write_transform(reel_saver *saver, const reel_transform *transform, const reel_transform *usual) {
    reel_channels differing = 0;
    for (int i = 0; i < REEL_CHANNEL_COUNT; i++) {
        if (transform->values[i] != usual->values[i]) differing |= REEL_CHANNEL_BIT(i);
    }
    reel_save_integer(saver, differing);
    for (; differing; differing &= differing - 1)
        reel_save_double(saver, transform->values[reel_channels_first(differing)]);
}

/* A channel may have overflowed, so any number is accepted. */
static void tween_read_transform(reel_restorer *restorer, reel_transform *transform, const reel_transform *usual) {
    *transform = *usual;
    for (reel_channels set = reel_restore_integer(restorer, REEL_ALL_CHANNELS, "channels"); set; set &= set - 1)
        transform->values[reel_channels_first(set)] = reel_restore_any_double(restorer);
}

static void tween_write_keyframes(reel_saver *saver, const reel_keyframes *keyframes) {
    const reel_keyframe_options *options = &keyframes->options;
    reel_save_integer(saver, options->version_1 * SAVED_KEYS_VERSION_1 | options->relative * SAVED_KEYS_RELATIVE |
                                 options->inherit * SAVED_KEYS_INHERIT);
    reel_channels chosen = 0;
    for (int i = 0; i < REEL_CHANNEL_COUNT; i++) chosen |= options->calc[i] ? REEL_CHANNEL_BIT(i) : 0;
    reel_save_integer(saver, chosen);
    for (; chosen; chosen &= chosen - 1) reel_save_integer(saver, options->calc[reel_channels_first(chosen)]);
    reel_save_integer(saver, keyframes->frame_count);
    for (uint32_t i = 0; i < keyframes->frame_count; i++) {
        const reel_keyframe *frame = &keyframes->frames[i];
        reel_save_double(saver, frame->time);
        reel_save_integer(saver, frame->ease);
        reel_save_integer(saver, frame->named);
        const double *value = &keyframes->values[frame->first_value];
        for (reel_channels set = frame->named; set; set &= set - 1) reel_save_double(saver, *value++);
    }
}

static const reel_keyframes *tween_read_keyframes(reel_restorer *restorer, reel_tween *tween) {
    reel_keyframe_draft *draft = &tween->store->draft;
    uint64_t flags = reel_restore_integer(restorer, 7, "keyframe options");
    reel_keyframes read = {.options = {.version_1 = flags & SAVED_KEYS_VERSION_1,
                                       .relative = flags & SAVED_KEYS_RELATIVE,
                                       .inherit = flags & SAVED_KEYS_INHERIT}};
    for (reel_channels set = reel_restore_integer(restorer, REEL_ALL_CHANNELS, "channels"); set; set &= set - 1) {
        read.options.calc[reel_channels_first(set)] =
            (uint8_t)reel_restore_integer(restorer, REEL_CALC_ABSOLUTE, "calculation");
    }
    read.frame_count = reel_restore_count(restorer, SAVED_LEAST_KEYFRAME);
    draft->values.count = 0;
    if (!reel_restore_check_memory(restorer, REEL_RESERVE(&tween->allocator, &draft->frames, read.frame_count)))
        return NULL;
    double time = 0;
    for (uint32_t i = 0; i < read.frame_count && !restorer->failed; i++) {
        reel_keyframe *frame = &draft->frames.items[i];
        time = reel_restore_double(restorer, time, DBL_MAX, "keyframe time");
        *frame = (reel_keyframe){.time = time + 0.0, .first_value = draft->values.count, .order = i};
        frame->ease = (uint8_t)reel_restore_integer(restorer, REEL_EASE_CUBIC_OUT, "easing");
        frame->named = reel_restore_integer(restorer, REEL_ALL_CHANNELS, "channels");
        if (!reel_restore_check_memory(restorer, REEL_RESERVE(&tween->allocator, &draft->values, REEL_CHANNEL_COUNT)))
            return NULL;
        for (reel_channels set = frame->named; set; set &= set - 1)
            draft->values.items[draft->values.count++] = reel_restore_double(restorer, -DBL_MAX, DBL_MAX, "key value");
    }
    if (restorer->failed) return NULL;
    read.frames = draft->frames.items;
    read.values = draft->values.items;
    const reel_keyframes *keyframes = reel_tween_copy_keyframes(tween, &read);
    reel_restore_check_memory(restorer, keyframes != NULL);
    return keyframes;
}

void reel_tween_write(const reel_tween *tween, reel_saver *saver) {
    reel_save_double(saver, tween->now);
    reel_save_integer(saver, tween->moving);
    tween_write_transform(saver, &tween->rest, reel_transform_default());
    tween_write_transform(saver, &tween->state, &tween->rest);
    tween_write_transform(saver, &tween->settled, &tween->rest);
    tween_write_transform(saver, tween->base_factors ? tween->base_factors : &tween_ones, &tween_ones);
    reel_save_integer(saver, tween->layer_count);
    for (uint32_t i = 0; i < tween->layer_count; i++) {
        const reel_tween_layer *layer = &tween->layers[i];
        reel_save_integer(saver, layer->from_default * SAVED_LAYER_FROM_DEFAULT | layer->resets * SAVED_LAYER_RESETS |
                                     layer->keep * SAVED_LAYER_KEEP | layer->cut * SAVED_LAYER_CUT |
                                     layer->reported * SAVED_LAYER_REPORTED | layer->folded * SAVED_LAYER_FOLDED |
                                     (layer->keyframes ? SAVED_LAYER_KEYFRAMES : 0));
        reel_save_double(saver, layer->start);
        reel_save_double(saver, layer->end);
        reel_save_integer(saver, layer->zero_based);
        reel_save_integer(saver, layer->tag);
        if (layer->keyframes) tween_write_keyframes(saver, layer->keyframes);
        if (!layer->folded) continue;
        tween_write_transform(saver, &tween->folds[i].factor, &tween_ones);
        tween_write_transform(saver, &tween->folds[i].offset, &tween_zeros);
    }
}

/* Makes room for a layer that is folded, which a small tween has none for. */
static bool tween_reserve_folds(reel_tween *tween, reel_restorer *restorer) {
    return reel_restore_check_memory(restorer, reel_tween_reserve_total(tween, REEL_TWEEN_UNFOLDED_LAYERS + 1));
}

static void tween_read_layer(reel_tween *tween, reel_restorer *restorer) {
    reel_tween *staged = &tween->store->staged;
    uint64_t flags = reel_restore_integer(restorer, 127, "animation flags");
    reel_tween_layer layer = {.from_default = flags & SAVED_LAYER_FROM_DEFAULT,
                              .resets = flags & SAVED_LAYER_RESETS,
                              .keep = flags & SAVED_LAYER_KEEP,
                              .cut = flags & SAVED_LAYER_CUT,
                              .reported = flags & SAVED_LAYER_REPORTED,
                              .folded = flags & SAVED_LAYER_FOLDED,
                              .owns_keyframes = true};
    layer.start = reel_restore_double(restorer, 0, staged->now, "animation start");
    layer.end = reel_restore_double(restorer, layer.start, INFINITY, "animation end");
    layer.zero_based = reel_restore_integer(restorer, REEL_ALL_CHANNELS, "channels");
    layer.tag = reel_restore_integer(restorer, UINT64_MAX, "tag");
    if (layer.folded) {
        bool valid = layer.reported && !(flags & SAVED_LAYER_KEYFRAMES);
        if (!reel_restore_check(restorer, valid, "animation flags") || !tween_reserve_folds(tween, restorer) ||
            !tween_reserve_folds(staged, restorer)) {
            return;
        }
        tween_read_transform(restorer, &staged->folds[staged->layer_count].factor, &tween_ones);
        tween_read_transform(restorer, &staged->folds[staged->layer_count].offset, &tween_zeros);
    }
    if (flags & SAVED_LAYER_KEYFRAMES) layer.keyframes = tween_read_keyframes(restorer, tween);
    staged->layers[staged->layer_count++] = layer;
}

bool reel_tween_read(reel_tween *tween, reel_restorer *restorer) {
    reel_tween_store *store = reel_tween_store_of(tween);
    if (!reel_restore_check_memory(restorer, store != NULL)) return false;
    reel_tween *staged = &store->staged;
    reel_tween_drop_layers(staged); /* Those of a state that was refused. */
    staged->now = reel_restore_double(restorer, 0, DBL_MAX, "clock");
    staged->moving = reel_restore_integer(restorer, REEL_ALL_CHANNELS, "channels");
    tween_read_transform(restorer, &staged->rest, reel_transform_default());
    tween_read_transform(restorer, &staged->state, &staged->rest);
    tween_read_transform(restorer, &staged->settled, &staged->rest);
    tween_read_transform(restorer, &store->staged_base_factors, &tween_ones);
    uint32_t count = reel_restore_count(restorer, SAVED_LEAST_TWEEN_LAYER);
    reel_restore_check_memory(restorer,
                              reel_tween_reserve_total(staged, count) && reel_tween_reserve_total(tween, count));
    for (uint32_t i = 0; i < count && !restorer->failed; i++) tween_read_layer(tween, restorer);
    return !restorer->failed;
}

void reel_tween_accept(reel_tween *tween) {
    reel_tween *staged = &tween->store->staged;
    reel_tween_drop_layers(tween);
    for (uint32_t i = 0; i < staged->layer_count; i++) {
        tween->layers[i] = staged->layers[i];
        if (staged->layers[i].folded) tween->folds[i] = staged->folds[i];
    }
    tween->layer_count = staged->layer_count;
    staged->layer_count = 0;
    tween->now = staged->now;
    tween->moving = staged->moving;
    tween->rest = staged->rest;
    tween->state = staged->state;
    tween->settled = staged->settled;
    if (tween->base_factors) *tween->base_factors = tween->store->staged_base_factors;
}

size_t reel_tween_save(const reel_tween *tween, void *out, size_t capacity) {
    reel_saver saver = reel_saver_begin(out, capacity);
    reel_tween_write(tween, &saver);
    return reel_saver_finish(&saver, REEL_SAVED_TWEEN);
}

bool reel_tween_restore(reel_tween *tween, reel_bytes saved, reel_error *err) {
    reel_restorer restorer;
    if (!reel_restorer_begin(&restorer, saved, REEL_SAVED_TWEEN, err) || !reel_tween_read(tween, &restorer) ||
        !reel_restorer_finish(&restorer)) {
        return false;
    }
    reel_tween_accept(tween);
    return true;
}
