/* Sampling an animation's curves. */
#include <math.h>

#include "keyframes/keyframes.h"

/* How many points are at or before `ms`. Only those in its slice are searched, so more keys cost nothing. */
static inline uint32_t sample_points_passed(const reel_curve *curve, double ms) {
    const reel_curve_point *points = curve->points;
    uint32_t slice = reel_curve_slice(curve, ms);
    uint32_t low = points[slice].before_slice;
    /* A slice seldom holds more than two, and these steps have no branch to mispredict. */
    low += points[low].time <= ms;
    low += points[low].time <= ms;
    if (points[low].time > ms) return low;
    uint32_t high = points[slice + 1].before_slice;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        bool passed = points[middle].time <= ms;
        low = passed ? middle + 1 : low;
        high = passed ? high : middle;
    }
    return low;
}

static inline double sample_point_value(unsigned calc, double base, double value) {
    if (isnan(value)) return base;
    if (calc == REEL_CALC_ADD) return base + value;
    return calc == REEL_CALC_ABSOLUTE ? value : base * value;
}

static inline unsigned sample_lane_calc(reel_curve_lane lane, reel_channels zero_based) {
    return zero_based & REEL_CHANNEL_BIT(lane.channel) ? REEL_CALC_ABSOLUTE : lane.calc;
}

static inline void sample_curve(const reel_curve *curve, double ms, const double *base, reel_channels zero_based,
                                double *out) {
    uint32_t passed = sample_points_passed(curve, ms), lane_count = curve->lane_count;
    const double *from = curve->values + (size_t)(passed ? passed - 1 : 0) * lane_count;
    if (passed == 0 || passed == curve->point_count) {
        for (uint32_t i = 0; i < lane_count; i++) {
            reel_curve_lane lane = curve->lanes[i];
            out[lane.channel] = sample_point_value(sample_lane_calc(lane, zero_based), base[lane.channel], from[i]);
        }
        return;
    }
    const reel_curve_point *next = &curve->points[passed];
    double weight = reel_ease_weight(next->ease, (ms - next[-1].time) / (next->time - next[-1].time));
    for (uint32_t i = 0; i < lane_count; i++) {
        reel_curve_lane lane = curve->lanes[i];
        unsigned calc = sample_lane_calc(lane, zero_based);
        double a = sample_point_value(calc, base[lane.channel], from[i]);
        double b = sample_point_value(calc, base[lane.channel], from[lane_count + i]);
        out[lane.channel] = a + (b - a) * weight;
    }
}

void reel_keyframes_apply(const reel_keyframes *keyframes, double ms, const double *base, reel_channels zero_based,
                          double *out) {
    ms = ms < keyframes->length ? ms : keyframes->length;
    for (uint32_t i = 0; i < keyframes->curve_count; i++)
        sample_curve(&keyframes->curves[i], ms, base, zero_based, out);
}

void reel_keyframes_scale_by_end(const reel_keyframes *keyframes, reel_channels zero_based, double *factors) {
    for (const reel_curve *curve = keyframes->curves; curve != keyframes->curves + keyframes->curve_count; curve++) {
        const double *last = curve->values + (size_t)(curve->point_count - 1) * curve->lane_count;
        for (uint32_t i = 0; i < curve->lane_count; i++) {
            unsigned calc = sample_lane_calc(curve->lanes[i], zero_based);
            if (isnan(last[i]) || calc == REEL_CALC_ADD) continue;
            double *factor = &factors[curve->lanes[i].channel];
            *factor = calc == REEL_CALC_ABSOLUTE ? 0 : *factor * last[i];
        }
    }
}

reel_channels reel_keyframes_zero_based(const reel_keyframes *keyframes, const double *base) {
    reel_channels zero_based = 0;
    for (reel_channels left = keyframes->fallback_channels; left; left &= left - 1) {
        reel_channel channel = reel_channels_first(left);
        if (base[channel] == 0) zero_based |= REEL_CHANNEL_BIT(channel);
    }
    return zero_based;
}

void reel_keyframes_sample(const reel_keyframes *keyframes, double ms, reel_transform *transform) {
    double *values = transform->values;
    reel_keyframes_apply(keyframes, ms > 0 ? ms : 0, values, reel_keyframes_zero_based(keyframes, values), values);
}

void reel_keyframes_sample_clip(const reel_keyframes *keyframes, double ms, double values[REEL_CHANNEL_COUNT]) {
    const double *base = reel_transform_default()->values;
    reel_keyframes_apply(keyframes, ms > 0 ? ms : 0, base, reel_keyframes_zero_based(keyframes, base), values);
}
