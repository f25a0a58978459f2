/* How an animation is stored. Every source fills a draft, which is compiled into curves for sampling. */
#ifndef REEL_KEYFRAMES_KEYFRAMES_H
#define REEL_KEYFRAMES_KEYFRAMES_H

#include "base/array.h"
#include "keyframes/channels.h"
#include "keyframes/ease.h"

/* Values for some channels. */
typedef struct reel_named_values {
    reel_channels named;
    reel_transform transform;
} reel_named_values;

typedef struct reel_keyframe {
    double time;
    reel_channels named;
    uint32_t first_value; /* It has one for each named channel, lowest first. */
    uint32_t order;       /* Among those of the draft, to keep the sort stable. */
    uint8_t ease;
} reel_keyframe;

typedef struct reel_keyframe_options {
    bool version_1, relative, inherit;
    uint8_t calc[REEL_CHANNEL_COUNT]; /* As the author set them, the same for both axes. */
} reel_keyframe_options;

/* Starts zeroed, apart from `allocator`. */
typedef struct reel_keyframe_draft {
    reel_keyframe_options options;
    REEL_ARRAY(reel_keyframe) frames;
    REEL_ARRAY(double) values;
    bool failed;
    reel_allocator allocator;
} reel_keyframe_draft;

/* Running out of memory shows in reel_keyframe_draft_finish(). */
void reel_keyframe_draft_add(reel_keyframe_draft *draft, double time, unsigned ease, const reel_named_values *values);
/* Frees the draft, whatever the result. */
reel_keyframes *reel_keyframe_draft_finish(reel_keyframe_draft *draft, reel_error *err);

typedef struct reel_curve_point {
    double time;
    uint32_t ease;
    /* A lookup table that shares this array. The curve's time is cut into as many equal slices as it has points, and
     * entry n counts the points that lie before slice n. */
    uint32_t before_slice;
} reel_curve_point;

/* One of a curve's channels, and how its values combine with the base. */
typedef struct reel_curve_lane {
    uint8_t channel, calc;
} reel_curve_lane;

/* The keys of all channels that appear in the same keyframes, and so share one search and one easing. */
typedef struct reel_curve {
    const reel_curve_point *points; /* And one more, whose infinite time stops any search. */
    /* A row for each point, a column for each lane. A quiet NaN stands for the base: test it with isnan(), since `<`
     * would raise FE_INVALID. */
    const double *values;
    const reel_curve_lane *lanes;
    uint32_t point_count, lane_count;
    double slices_per_ms;
} reel_curve;

/* One block, with its arrays behind it. */
struct reel_keyframes {
    const reel_curve *curves;
    uint32_t curve_count, frame_count;
    double length;
    reel_channels channels;
    reel_channels fallback_channels; /* Those that use REEL_CALC_MULTIPLY_OR_SET. */
    const reel_keyframe *frames;     /* By time. */
    const double *values;
    reel_keyframe_options options;
    reel_allocator allocator;
};

/* Never falls as `ms` rises, so a time's neighbours among the points are in or beside its own slice. */
static inline uint32_t reel_curve_slice(const reel_curve *curve, double ms) {
    double slice = ms * curve->slices_per_ms;
    return slice < curve->point_count - 1 ? (uint32_t)slice : curve->point_count - 1;
}

/* The only sampler. Writes the animation's channels of `out`, which may be `base`, as they are at `ms` >= 0; infinity
 * gives the last points. In the channels of `zero_based`, REEL_CALC_MULTIPLY_OR_SET sets. */
void reel_keyframes_apply(const reel_keyframes *keyframes, double ms, const double *base, reel_channels zero_based,
                          double *out);
/* Multiplies each of the animation's channels in `factors` by how much of the base is left at its end: 1 where it adds,
 * 0 where it sets, and its last value where it multiplies. */
void reel_keyframes_scale_by_end(const reel_keyframes *keyframes, reel_channels zero_based, double *factors);
/* The channels in which REEL_CALC_MULTIPLY_OR_SET finds a `base` of 0. */
reel_channels reel_keyframes_zero_based(const reel_keyframes *keyframes, const double *base);

/* These read only the options, frames and values, so `keyframes` need not have been compiled. */
bool reel_keyframes_equal(const reel_keyframes *a, const reel_keyframes *b);
/* NULL if memory ran out. */
reel_keyframes *reel_keyframes_copy(const reel_keyframes *keyframes, const reel_allocator *allocator);

/* The animations that a scene's commands play without naming one. Each returns NULL if memory ran out. */

/* Of no keyframes, which ends at once. */
reel_keyframes *reel_keyframes_empty(const reel_allocator *allocator, reel_error *err);
/* setTransform's: from the base to `goal`, and with `reset` to the defaults in the other channels. */
reel_keyframes *reel_keyframes_toward(const reel_named_values *goal, bool reset, double duration, reel_ease ease,
                                      const reel_allocator *allocator, reel_error *err);
/* The default entrance: at `pose`, fading in. */
reel_keyframes *reel_keyframes_fade_in(const reel_named_values *pose, double duration, reel_ease ease,
                                       const reel_allocator *allocator, reel_error *err);
/* The default exit. */
reel_keyframes *reel_keyframes_fade_out(double duration, const reel_allocator *allocator, reel_error *err);

/* The channels that a JSON object names. `warnings` may be NULL. */
reel_named_values reel_transform_from_json(const reel_json_document *document, const reel_json *object,
                                           const reel_warnings *warnings);

#endif
