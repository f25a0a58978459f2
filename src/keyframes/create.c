/* Animations that are made without JSON: from a programmer's keys, or implied by a command. */
#include <math.h>

#include "keyframes/keyframes.h"

static bool create_check_keys(const reel_keys_desc *desc, reel_error *err) {
    if (desc->key_count && !desc->keys) return reel_fail(err, REEL_BAD_VALUE, "there is a key_count but no keys");
    for (uint32_t i = 0; i < desc->key_count; i++) {
        const reel_channel_key *key = &desc->keys[i];
        const char *fault = NULL;
        if (!isfinite(key->time) || key->time < 0) fault = "its time is negative or not finite";
        if (!isfinite(key->value)) fault = "its value is not finite";
        if (!reel_channel_name(key->channel)) fault = "there is no such channel";
        if (!reel_ease_name(key->ease)) fault = "there is no such easing";
        if (fault) return reel_fail(err, REEL_BAD_VALUE, "key %lu: %s", (unsigned long)i, fault);
    }
    return true;
}

static bool create_read_calcs(const reel_keys_desc *desc, reel_keyframe_options *options, reel_error *err) {
    for (uint32_t i = 0; i < REEL_PROPERTY_COUNT; i++) {
        const reel_property *property = reel_property_at(i);
        unsigned first = property->channel, last = first + property->axes - 1;
        unsigned x = desc->calc[first], y = desc->calc[last];
        if (x > REEL_CALC_ABSOLUTE || y > REEL_CALC_ABSOLUTE) {
            return reel_fail(err, REEL_BAD_VALUE, "%s: there is no such calculation", property->name);
        }
        if (x && y && x != y) {
            return reel_fail(err, REEL_BAD_VALUE, "%s: both axes have the same calculation", property->name);
        }
        options->calc[first] = options->calc[last] = (uint8_t)(x ? x : y);
    }
    return true;
}

reel_keyframes *reel_keyframes_create(const reel_keys_desc *desc, reel_error *err) {
    static const reel_keys_desc defaults = {0};
    if (!desc) desc = &defaults;
    reel_keyframe_draft draft = {
        .options = {.relative = !desc->absolute, .inherit = !desc->no_inherit},
        .allocator = desc->allocator,
    };
    if (!create_check_keys(desc, err) || !create_read_calcs(desc, &draft.options, err)) return NULL;

    reel_named_values frame = {0};
    for (uint32_t i = 0; i < desc->key_count; i++) {
        const reel_channel_key *key = &desc->keys[i], *next = key + 1;
        frame.named |= REEL_CHANNEL_BIT(key->channel);
        frame.transform.values[key->channel] = key->value;
        bool continues = i + 1 < desc->key_count && next->time == key->time && next->ease == key->ease &&
                         !(frame.named & REEL_CHANNEL_BIT(next->channel));
        if (continues) continue;
        reel_keyframe_draft_add(&draft, key->time, key->ease, &frame);
        frame.named = 0;
    }
    return reel_keyframe_draft_finish(&draft, err);
}

reel_keyframes *reel_keyframes_empty(const reel_allocator *allocator, reel_error *err) {
    reel_keyframe_draft draft = {.options.version_1 = true, .allocator = *allocator};
    return reel_keyframe_draft_finish(&draft, err);
}

reel_keyframes *reel_keyframes_toward(const reel_named_values *goal, bool reset, double duration, reel_ease ease,
                                      const reel_allocator *allocator, reel_error *err) {
    reel_named_values frame = *goal;
    for (reel_channels left = reset ? REEL_ALL_CHANNELS & ~goal->named : 0; left; left &= left - 1) {
        reel_channel channel = reel_channels_first(left);
        frame.named |= REEL_CHANNEL_BIT(channel);
        frame.transform.values[channel] = reel_transform_default()->values[channel];
    }
    reel_keyframe_draft draft = {.options.inherit = true, .allocator = *allocator};
    reel_keyframe_draft_add(&draft, duration, ease, &frame);
    return reel_keyframe_draft_finish(&draft, err);
}

reel_keyframes *reel_keyframes_fade_in(const reel_named_values *pose, double duration, reel_ease ease,
                                       const reel_allocator *allocator, reel_error *err) {
    reel_named_values hidden = *pose;
    hidden.named |= REEL_CHANNEL_BIT(REEL_CHANNEL_ALPHA);
    hidden.transform.values[REEL_CHANNEL_ALPHA] = 0;
    reel_keyframe_draft draft = {.options.version_1 = true, .allocator = *allocator};
    reel_keyframe_draft_add(&draft, 0, ease, &hidden);
    reel_keyframe_draft_add(&draft, duration, ease, pose);
    return reel_keyframe_draft_finish(&draft, err);
}

reel_keyframes *reel_keyframes_fade_out(double duration, const reel_allocator *allocator, reel_error *err) {
    reel_named_values hidden = {.named = REEL_CHANNEL_BIT(REEL_CHANNEL_ALPHA)};
    reel_keyframe_draft draft = {.options.inherit = true, .allocator = *allocator};
    reel_keyframe_draft_add(&draft, duration, REEL_EASE_CUBIC_IN, &hidden);
    return reel_keyframe_draft_finish(&draft, err);
}
