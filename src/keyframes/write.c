#include "keyframes/write.h"

#include <string.h>

#include "keyframes/keyframes.h"

static void keys_write_key(const char *name, const char **separator, reel_buffer *out) {
    reel_buffer_text(out, *separator);
    reel_buffer_text(out, "\"");
    reel_buffer_text(out, name);
    reel_buffer_text(out, "\":");
    *separator = ",";
}

/* `values` has one number for each named channel, from `next` on. `separator` goes before the first member. */
static void keys_write_properties(reel_channels named, const double *values, size_t next, const char *separator,
                                  reel_buffer *out) {
    for (uint32_t i = 0; i < REEL_PROPERTY_COUNT; i++) {
        const reel_property *property = reel_property_at(i);
        if (!(named & reel_property_channels(property))) continue;
        keys_write_key(property->name, &separator, out);
        if (property->axes == 1) {
            reel_buffer_double(out, values[next++]);
            continue;
        }
        const char *axis_separator = "{";
        for (unsigned axis = 0; axis < 2; axis++) {
            if (!(named & REEL_CHANNEL_BIT(property->channel + axis))) continue;
            keys_write_key(axis ? "y" : "x", &axis_separator, out);
            reel_buffer_double(out, values[next++]);
        }
        reel_buffer_text(out, "}");
    }
}

void reel_transform_write(const reel_transform *transform, reel_buffer *out) {
    keys_write_properties(REEL_ALL_CHANNELS, transform->values, 0, "{", out);
    reel_buffer_text(out, "}");
}

static void keys_write_calcs(const reel_keyframe_options *options, reel_buffer *out) {
    const char *separator = "";
    for (uint32_t i = 0; i < REEL_PROPERTY_COUNT; i++) {
        const reel_property *property = reel_property_at(i);
        const char *calc = reel_calc_name((reel_calc)options->calc[property->channel]);
        if (!calc) continue;
        keys_write_key(property->name, &separator, out);
        reel_buffer_json_string(out, calc);
    }
}

/* `duration` is NULL in version 2. */
static void keys_write_frame(const reel_keyframes *keyframes, const reel_keyframe *frame, double time,
                             const double *duration, reel_buffer *out) {
    reel_buffer_text(out, "{\"time\":");
    reel_buffer_double(out, time);
    if (duration) {
        reel_buffer_text(out, ",\"duration\":");
        reel_buffer_double(out, *duration);
    }
    reel_buffer_text(out, ",\"ease\":");
    reel_buffer_json_string(out, reel_ease_name((reel_ease)frame->ease));
    keys_write_properties(frame->named, keyframes->values, frame->first_value, ",", out);
    reel_buffer_text(out, "}");
}

void reel_keyframes_write(const reel_keyframes *keyframes, bool upgrade, const char *before_keyframe,
                          reel_buffer *out) {
    const reel_keyframe_options *options = &keyframes->options;
    bool version_1 = options->version_1 && !upgrade;
    reel_buffer_printf(out, "{\"version\":%d,\"relative\":%s,\"inherit\":%s,\"relativeCalc\":{", version_1 ? 1 : 2,
                       options->relative ? "true" : "false", options->inherit ? "true" : "false");
    keys_write_calcs(options, out);
    reel_buffer_text(out, "},\"keyframes\":[");
    if (options->version_1 && upgrade && keyframes->frame_count) {
        /* Version 1 holds its first keyframe from the start, where version 2 would ease to it. */
        reel_buffer_text(out, before_keyframe);
        keys_write_frame(keyframes, &keyframes->frames[0], 0, NULL, out);
        reel_buffer_text(out, ",");
    }
    for (uint32_t i = 0; i < keyframes->frame_count; i++) {
        const reel_keyframe *frame = &keyframes->frames[i];
        double duration = frame->time - (i ? frame[-1].time : 0);
        if (i) reel_buffer_text(out, ",");
        reel_buffer_text(out, before_keyframe);
        keys_write_frame(keyframes, frame, frame->time, version_1 ? &duration : NULL, out);
    }
    reel_buffer_text(out, "]}");
}

size_t reel_keyframes_to_json(const reel_keyframes *keyframes, bool upgrade, char *out, size_t capacity) {
    reel_buffer json = {.allocator = keyframes->allocator};
    reel_keyframes_write(keyframes, upgrade, "", &json);
    size_t size = json.failed ? 0 : json.size;
    if (capacity) {
        size_t copied = size < capacity ? size : capacity - 1;
        if (copied) memcpy(out, json.data, copied);
        out[copied] = '\0';
    }
    reel_buffer_free(&json);
    return size;
}
