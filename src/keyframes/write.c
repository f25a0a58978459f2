/* Writes keyframe animations and transforms as JSON. */
#include "keyframes/write.h"

#include <string.h>

#include "keyframes/keyframes.h"

/* `values` has one number for each named channel, from `next` on. */
static void keys_write_properties(reel_json_writer *json, reel_channels named, const double *values, size_t next) {
    for (uint32_t i = 0; i < REEL_PROPERTY_COUNT; i++) {
        const reel_property *property = reel_property_at(i);
        if (!(named & reel_property_channels(property))) continue;
        if (property->axes == 1) {
            reel_json_put_double(json, property->name, values[next++]);
            continue;
        }
        reel_json_begin_object(json, property->name);
        if (named & REEL_CHANNEL_BIT(property->channel)) reel_json_put_double(json, "x", values[next++]);
        if (named & REEL_CHANNEL_BIT(property->channel + 1)) reel_json_put_double(json, "y", values[next++]);
        reel_json_end(json);
    }
}

void reel_transform_write(reel_json_writer *json, const char *key, const reel_transform *transform) {
    reel_json_begin_object(json, key);
    keys_write_properties(json, REEL_ALL_CHANNELS, transform->values, 0);
    reel_json_end(json);
}

/* `duration` is NULL in version 2. */
static void keys_write_frame(reel_json_writer *json, const reel_keyframes *keyframes, const reel_keyframe *frame,
                             double time, const double *duration) {
    reel_json_begin_object(json, NULL);
    reel_json_put_double(json, "time", time);
    if (duration) reel_json_put_double(json, "duration", *duration);
    reel_json_put_string(json, "ease", reel_ease_name((reel_ease)frame->ease));
    keys_write_properties(json, frame->named, keyframes->values, frame->first_value);
    reel_json_end(json);
}

void reel_keyframes_write(reel_json_writer *json, const reel_keyframes *keyframes, bool upgrade) {
    const reel_keyframe_options *options = &keyframes->options;
    bool version_1 = options->version_1 && !upgrade;
    reel_json_begin_object(json, NULL);
    reel_json_put_integer(json, "version", version_1 ? 1 : 2);
    reel_json_put_bool(json, "relative", options->relative);
    reel_json_put_bool(json, "inherit", options->inherit);
    reel_json_begin_object(json, "relativeCalc");
    for (uint32_t i = 0; i < REEL_PROPERTY_COUNT; i++) {
        const reel_property *property = reel_property_at(i);
        const char *calc = reel_calc_name((reel_calc)options->calc[property->channel]);
        if (calc) reel_json_put_string(json, property->name, calc);
    }
    reel_json_end(json);
    reel_json_begin_array(json, "keyframes");
    reel_json_break_lines(json);
    if (options->version_1 && upgrade && keyframes->frame_count && keyframes->frames[0].time > 0) {
        /* Version 1 holds its first keyframe from the start, where version 2 would ease to it. */
        keys_write_frame(json, keyframes, &keyframes->frames[0], 0, NULL);
    }
    for (uint32_t i = 0; i < keyframes->frame_count; i++) {
        const reel_keyframe *frame = &keyframes->frames[i];
        double duration = frame->time - (i ? frame[-1].time : 0);
        keys_write_frame(json, keyframes, frame, frame->time, version_1 ? &duration : NULL);
    }
    reel_json_end(json);
    reel_json_end(json);
}

size_t reel_keyframes_to_json(const reel_keyframes *keyframes, bool upgrade, char *out, size_t capacity) {
    reel_buffer json = {.allocator = keyframes->allocator};
    reel_keyframes_write(&(reel_json_writer){.out = &json}, keyframes, upgrade);
    size_t size = json.failed ? 0 : json.size;
    if (capacity) {
        size_t copied = size < capacity ? size : capacity - 1;
        if (copied) memcpy(out, json.data, copied);
        out[copied] = '\0';
    }
    reel_buffer_free(&json);
    return size;
}
