/* From a draft to an animation: sorts the keyframes and lays their keys out as curves. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "keyframes/keyframes.h"

/* Which channels share each curve, and how much room the curves need. */
typedef struct compile_plan {
    reel_channels curves[REEL_CHANNEL_COUNT];
    uint32_t point_counts[REEL_CHANNEL_COUNT];
    uint32_t curve_count;
    uint64_t point_total, value_total;
    reel_channels channels;
} compile_plan;

/* The parts of the block that are still to be filled. */
typedef struct compile_cursors {
    reel_curve_point *points;
    double *values;
    reel_curve_lane *lanes;
} compile_cursors;

static uint32_t compile_count_channels(reel_channels channels) {
    uint32_t count = 0;
    for (; channels; channels &= channels - 1) count++;
    return count;
}

void reel_keyframe_draft_add(reel_keyframe_draft *draft, double time, unsigned ease, const reel_named_values *values) {
    reel_keyframe frame = {
        .time = time + 0.0, /* Turns -0 into 0. */
        .named = values->named,
        .first_value = draft->values.count,
        .order = draft->frames.count,
        .ease = (uint8_t)ease,
    };
    if (draft->failed || !REEL_RESERVE(&draft->allocator, &draft->values, compile_count_channels(values->named)) ||
        !REEL_PUSH(&draft->allocator, &draft->frames, frame)) {
        draft->failed = true;
        return;
    }
    for (reel_channels left = values->named; left; left &= left - 1) {
        draft->values.items[draft->values.count++] = values->transform.values[reel_channels_first(left)];
    }
}

static int compile_compare_frames(const void *left, const void *right) {
    const reel_keyframe *a = left, *b = right;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

static bool compile_has_point(const reel_keyframe_options *options, const reel_keyframe *frame, reel_channels curve) {
    return !options->inherit || (frame->named & curve);
}

/* Splits each curve of which the keyframe names only a part. */
static void compile_split_curves(compile_plan *plan, reel_channels named) {
    for (uint32_t i = 0, count = plan->curve_count; i < count; i++) {
        reel_channels inside = plan->curves[i] & named, outside = plan->curves[i] & ~named;
        if (!inside || !outside) continue;
        plan->curves[i] = inside;
        plan->curves[plan->curve_count++] = outside;
    }
}

static compile_plan compile_make_plan(const reel_keyframe_draft *draft) {
    compile_plan plan = {0};
    for (uint32_t i = 0; i < draft->frames.count; i++) plan.channels |= draft->frames.items[i].named;
    if (plan.channels) plan.curves[plan.curve_count++] = plan.channels;
    for (uint32_t i = 0; draft->options.inherit && i < draft->frames.count; i++) {
        compile_split_curves(&plan, draft->frames.items[i].named);
    }
    for (uint32_t curve = 0; curve < plan.curve_count; curve++) {
        uint32_t count = !draft->options.version_1;
        for (uint32_t i = 0; i < draft->frames.count; i++) {
            count += compile_has_point(&draft->options, &draft->frames.items[i], plan.curves[curve]);
        }
        plan.point_counts[curve] = count;
        plan.point_total += count + 1;
        plan.value_total += (uint64_t)count * compile_count_channels(plan.curves[curve]);
    }
    return plan;
}

static reel_calc compile_calc(const reel_keyframe_options *options, reel_channel channel) {
    if (!options->relative) return REEL_CALC_ABSOLUTE;
    return (reel_calc)(options->calc[channel] ? options->calc[channel] : reel_property_of(channel)->calc);
}

static void compile_add_point(compile_cursors *next_free, const reel_keyframe *frame, const double *values,
                              reel_channels channels) {
    *next_free->points++ = (reel_curve_point){.time = frame->time, .ease = frame->ease};
    uint32_t next = frame->first_value;
    for (reel_channels left = channels | frame->named; left; left &= left - 1) {
        reel_channels bit = REEL_CHANNEL_BIT(reel_channels_first(left));
        double value = frame->named & bit ? values[next++] : NAN;
        if (channels & bit) *next_free->values++ = value;
    }
}

static void compile_index_slices(reel_curve *curve, reel_curve_point *points) {
    double length = points[curve->point_count - 1].time;
    curve->slices_per_ms = length > 1e-9 ? curve->point_count / length : 0;
    uint32_t before = 0;
    for (uint32_t slice = 0; slice < curve->point_count; slice++) {
        while (before < curve->point_count && reel_curve_slice(curve, points[before].time) < slice) before++;
        points[slice].before_slice = before;
    }
}

static reel_curve compile_curve(reel_keyframes *keyframes, reel_channels channels, uint32_t point_count,
                                compile_cursors *next_free) {
    reel_curve_point *points = next_free->points;
    reel_curve curve = {
        .points = points, .values = next_free->values, .lanes = next_free->lanes, .point_count = point_count};
    for (reel_channels left = channels; left; left &= left - 1) {
        reel_channel channel = reel_channels_first(left);
        reel_calc calc = compile_calc(&keyframes->options, channel);
        if (calc == REEL_CALC_MULTIPLY_OR_SET) keyframes->fallback_channels |= REEL_CHANNEL_BIT(channel);
        *next_free->lanes++ = (reel_curve_lane){(uint8_t)channel, (uint8_t)calc};
        curve.lane_count++;
    }
    if (!keyframes->options.version_1) compile_add_point(next_free, &(reel_keyframe){0}, keyframes->values, channels);
    for (uint32_t i = 0; i < keyframes->frame_count; i++) {
        const reel_keyframe *frame = &keyframes->frames[i];
        if (compile_has_point(&keyframes->options, frame, channels)) {
            compile_add_point(next_free, frame, keyframes->values, channels);
        }
    }
    *next_free->points++ = (reel_curve_point){.time = INFINITY, .before_slice = point_count};
    compile_index_slices(&curve, points);
    return curve;
}

/* Reserves bytes at the end of a block of `size`, and returns where they start. */
static size_t compile_reserve(uint64_t *size, uint64_t count, size_t item_size) {
    uint64_t start = (*size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    *size = start + count * item_size;
    return (size_t)start;
}

static reel_keyframes *compile_draft(const reel_keyframe_draft *draft) {
    compile_plan plan = compile_make_plan(draft);
    uint64_t size = sizeof(reel_keyframes);
    size_t curves_at = compile_reserve(&size, plan.curve_count, sizeof(reel_curve));
    size_t lanes_at = compile_reserve(&size, compile_count_channels(plan.channels), sizeof(reel_curve_lane));
    size_t points_at = compile_reserve(&size, plan.point_total, sizeof(reel_curve_point));
    size_t rows_at = compile_reserve(&size, plan.value_total, sizeof(double));
    size_t frames_at = compile_reserve(&size, draft->frames.count, sizeof(reel_keyframe));
    size_t values_at = compile_reserve(&size, draft->values.count, sizeof(double));
    char *block = size == (size_t)size ? reel_allocate(&draft->allocator, 1, (size_t)size) : NULL;
    if (!block) return NULL;

    if (draft->frames.count)
        memcpy(block + frames_at, draft->frames.items, draft->frames.count * sizeof(reel_keyframe));
    if (draft->values.count) memcpy(block + values_at, draft->values.items, draft->values.count * sizeof(double));
    reel_curve *curves = (void *)(block + curves_at);
    reel_keyframes *keyframes = (void *)block;
    *keyframes = (reel_keyframes){
        .curves = curves,
        .curve_count = plan.curve_count,
        .frame_count = draft->frames.count,
        .length = draft->frames.count ? draft->frames.items[draft->frames.count - 1].time : 0,
        .channels = plan.channels,
        .frames = (void *)(block + frames_at),
        .values = (void *)(block + values_at),
        .options = draft->options,
        .allocator = draft->allocator,
    };
    compile_cursors next_free = {(void *)(block + points_at), (void *)(block + rows_at), (void *)(block + lanes_at)};
    for (uint32_t i = 0; i < plan.curve_count; i++) {
        curves[i] = compile_curve(keyframes, plan.curves[i], plan.point_counts[i], &next_free);
    }
    return keyframes;
}

reel_keyframes *reel_keyframe_draft_finish(reel_keyframe_draft *draft, reel_error *err) {
    if (draft->frames.count > 1) {
        qsort(draft->frames.items, draft->frames.count, sizeof(reel_keyframe), compile_compare_frames);
    }
    reel_keyframes *keyframes = draft->failed ? NULL : compile_draft(draft);
    REEL_ARRAY_FREE(&draft->allocator, &draft->frames);
    REEL_ARRAY_FREE(&draft->allocator, &draft->values);
    if (!keyframes) reel_fail_memory(err, NULL);
    return keyframes;
}

bool reel_keyframes_equal(const reel_keyframes *a, const reel_keyframes *b) {
    if (a->frame_count != b->frame_count || memcmp(&a->options, &b->options, sizeof a->options) != 0) return false;
    for (uint32_t i = 0; i < a->frame_count; i++) {
        const reel_keyframe *left = &a->frames[i], *right = &b->frames[i];
        if (left->time != right->time || left->named != right->named || left->ease != right->ease) return false;
        size_t size = compile_count_channels(left->named) * sizeof(double);
        if (size && memcmp(&a->values[left->first_value], &b->values[right->first_value], size) != 0) return false;
    }
    return true;
}

reel_keyframes *reel_keyframes_copy(const reel_keyframes *keyframes, const reel_allocator *allocator) {
    reel_keyframe_draft draft = {.options = keyframes->options, .allocator = *allocator};
    draft.frames.items = (reel_keyframe *)keyframes->frames;
    draft.frames.count = keyframes->frame_count;
    draft.values.items = (double *)keyframes->values;
    for (uint32_t i = 0; i < keyframes->frame_count; i++)
        draft.values.count += compile_count_channels(keyframes->frames[i].named);
    return compile_draft(&draft);
}

void reel_keyframes_destroy(reel_keyframes *keyframes) {
    if (!keyframes) return;
    reel_allocator allocator = keyframes->allocator;
    reel_free(&allocator, keyframes);
}

int reel_keyframes_version(const reel_keyframes *keyframes) {
    return keyframes->options.version_1 ? 1 : 2;
}

double reel_keyframes_length(const reel_keyframes *keyframes) {
    return keyframes->length;
}

uint32_t reel_keyframes_count(const reel_keyframes *keyframes) {
    return keyframes->frame_count;
}

reel_channels reel_keyframes_channels(const reel_keyframes *keyframes) {
    return keyframes->channels;
}
