/* From JSON to an animation. No value is refused: what is invalid takes its default, with a warning. */
#include <math.h>
#include <string.h>

#include "keyframes/keyframes.h"
#include "keyframes/spelling.h"

/* Finding a value's place searches the document, so a file full of faults must not do it for each. */
enum { KEYS_MAX_WARNINGS = 50 };
/* A keyframe can be three bytes of text, and a row of every channel once compiled. */
enum { KEYS_MAX_KEYFRAMES = 250000 };

typedef struct keys_reader {
    const reel_json_document *document;
    const reel_warnings *warnings;
    uint32_t warning_count;
} keys_reader;

/* `meant` is the name that the author may have meant, or NULL. */
static void keys_warn_and_hint(keys_reader *reader, const reel_json *value, const char *cause, const char *meant) {
    if (!reader->warnings || !reader->warnings->report || reader->warning_count > KEYS_MAX_WARNINGS) return;
    if (reader->warning_count++ == KEYS_MAX_WARNINGS) {
        cause = "from here on, invalid values are not listed";
        meant = NULL;
    }
    reel_error warning;
    reel_json_set_error(reader->document, value, &warning, REEL_BAD_VALUE, meant ? "%s; did you mean %s?" : "%s", cause,
                        meant);
    reader->warnings->report(reader->warnings->user, &warning);
}

static void keys_warn(keys_reader *reader, const reel_json *value, const char *cause) {
    keys_warn_and_hint(reader, value, cause, NULL);
}

/* The property that a member's key names; NULL, after a warning, if there is none. */
static const reel_property *keys_find_property(keys_reader *reader, const reel_json *member) {
    const reel_property *property = reel_property_find(member->key);
    if (property) return property;
    const char *meant = NULL;
    for (uint32_t i = 0; i < REEL_PROPERTY_COUNT && !meant; i++) {
        if (reel_resembles(member->key, reel_property_at(i)->name)) meant = reel_property_at(i)->name;
    }
    keys_warn_and_hint(reader, member, "unknown property, so it is ignored", meant);
    return NULL;
}

static bool keys_is_number(const reel_json *value) {
    return reel_json_is(value, REEL_JSON_NUMBER) && isfinite(value->number);
}

static bool keys_is_one_of(const char *key, const char *const *names) {
    while (*names && strcmp(key, *names) != 0) names++;
    return *names != NULL;
}

/* Of two equal keys the last counts, so an invalid value also takes back an earlier one. */
static void keys_read_channel(keys_reader *reader, const reel_json *value, unsigned channel, reel_named_values *out) {
    out->named &= ~REEL_CHANNEL_BIT(channel);
    if (!keys_is_number(value)) {
        keys_warn(reader, value, "not a finite number, so it is ignored");
        return;
    }
    out->named |= REEL_CHANNEL_BIT(channel);
    out->transform.values[channel] = value->number;
}

static void keys_read_axes(keys_reader *reader, const reel_json *value, const reel_property *property,
                           reel_named_values *out) {
    out->named &= ~reel_property_channels(property);
    if (value->type != REEL_JSON_OBJECT) {
        keys_warn(reader, value, "not an object of \"x\" and \"y\", so it is ignored");
        return;
    }
    for (uint32_t i = 0; i < value->count; i++) {
        const reel_json *axis = &value->items[i];
        bool is_y = strcmp(axis->key, "y") == 0;
        if (is_y || strcmp(axis->key, "x") == 0) {
            keys_read_channel(reader, axis, property->channel + is_y, out);
        } else {
            keys_warn(reader, axis, "unknown axis, so it is ignored; there are \"x\" and \"y\"");
        }
    }
}

/* `others` are the keys that the caller reads itself, ending in NULL. */
static void keys_read_transform(keys_reader *reader, const reel_json *object, const char *const *others,
                                reel_named_values *out) {
    out->named = 0;
    for (uint32_t i = 0; i < object->count; i++) {
        const reel_json *member = &object->items[i];
        if (keys_is_one_of(member->key, others)) continue;
        const reel_property *property = keys_find_property(reader, member);
        if (!property) continue;
        if (property->axes == 2) {
            keys_read_axes(reader, member, property, out);
        } else {
            keys_read_channel(reader, member, property->channel, out);
        }
    }
}

reel_named_values reel_transform_from_json(const reel_json_document *document, const reel_json *object,
                                           const reel_warnings *warnings) {
    keys_reader reader = {.document = document, .warnings = warnings};
    reel_named_values values = {0};
    keys_read_transform(&reader, object, (const char *const[]){NULL}, &values);
    return values;
}

/* Reads `duration` if the times are `summed`, otherwise `time`. */
static double keys_read_time(keys_reader *reader, const reel_json *keyframe, bool summed) {
    const reel_json *value = reel_json_get(keyframe, summed ? "duration" : "time");
    if (keys_is_number(value) && value->number >= 0) return value->number;
    const reel_json *other = reel_json_get(keyframe, summed ? "time" : "duration");
    if (value) {
        keys_warn(reader, value, "not a number of 0 or more, so 0 is used");
    } else if (other) {
        keys_warn(reader, other,
                  summed ? "ignored: an array or a version 1 animation is timed by \"duration\", so 0 is used"
                         : "ignored: a version 2 animation is timed by \"time\", so 0 is used");
    }
    return 0;
}

static reel_ease keys_read_ease(keys_reader *reader, const reel_json *value) {
    reel_ease ease = REEL_EASE_IN_OUT;
    const char *name = reel_json_is(value, REEL_JSON_STRING) ? value->string : "", *meant = NULL;
    if (!value || reel_ease_find(name, &ease)) return ease;
    for (int i = 0; i < REEL_EASE_COUNT && !meant; i++) {
        if (reel_resembles(name, reel_ease_name((reel_ease)i))) meant = reel_ease_name((reel_ease)i);
    }
    keys_warn_and_hint(reader, value, "unknown easing, so easeInOut is used", meant);
    return ease;
}

static void keys_read_keyframes(keys_reader *reader, const reel_json *list, bool summed, reel_keyframe_draft *draft) {
    if (!list) return;
    if (list->type != REEL_JSON_ARRAY) {
        keys_warn(reader, list, "not an array, so there are no keyframes");
        return;
    }
    if (list->count > KEYS_MAX_KEYFRAMES) {
        keys_warn(reader, list, "over the limit of 250000 keyframes, so there are none");
        return;
    }
    static const char *const timing[] = {"time", "duration", "ease", NULL};
    reel_named_values values = {0};
    double time = 0;
    for (uint32_t i = 0; i < list->count && !draft->failed; i++) {
        const reel_json *keyframe = &list->items[i];
        if (keyframe->type != REEL_JSON_OBJECT) {
            keys_warn(reader, keyframe, "not an object, so it is dropped");
            continue;
        }
        time = (summed ? time : 0) + keys_read_time(reader, keyframe, summed);
        reel_ease ease = keys_read_ease(reader, reel_json_get(keyframe, "ease"));
        keys_read_transform(reader, keyframe, timing, &values);
        reel_keyframe_draft_add(draft, time, ease, &values);
    }
}

static bool keys_read_flag(keys_reader *reader, const reel_json *value, reel_override override) {
    if (override != REEL_OVERRIDE_NONE) return override == REEL_OVERRIDE_TRUE;
    if (reel_json_is(value, REEL_JSON_BOOL)) return value->boolean;
    if (value) keys_warn(reader, value, "neither true nor false, so true is used");
    return true;
}

static void keys_read_calcs(keys_reader *reader, const reel_json *object, reel_keyframe_options *options) {
    if (!object) return;
    if (object->type != REEL_JSON_OBJECT) {
        keys_warn(reader, object, "not an object, so it is ignored");
        return;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        const reel_json *entry = &object->items[i];
        const reel_property *property = keys_find_property(reader, entry);
        if (!property) continue;
        reel_calc calc = entry->type == REEL_JSON_STRING ? reel_calc_find(entry->string) : REEL_CALC_DEFAULT;
        if (calc == REEL_CALC_DEFAULT) {
            keys_warn(reader, entry, "not add, multiply, multiplyWithZeroFallback or absolute, so the default is used");
        }
        memset(&options->calc[property->channel], (int)calc, property->axes);
    }
}

/* Version 1 fixes these fields, so only the values that it fixes them at pass in silence. */
static void keys_check_fixed_fields(keys_reader *reader, const reel_json *object) {
    static const char *const fields[] = {"relative", "inherit", "relativeCalc"};
    for (size_t i = 0; i < REEL_COUNT(fields); i++) {
        const reel_json *value = reel_json_get(object, fields[i]);
        bool is_false = reel_json_is(value, REEL_JSON_BOOL) && !value->boolean;
        bool is_empty = reel_json_is(value, REEL_JSON_OBJECT) && value->count == 0;
        if (value && !is_false && !is_empty) keys_warn(reader, value, "ignored in version 1");
    }
}

static void keys_read_object(keys_reader *reader, const reel_json *object, const reel_keyframes_desc *desc,
                             reel_keyframe_draft *draft) {
    static const char *const fields[] = {"version", "relative", "inherit", "relativeCalc", "keyframes", NULL};
    for (uint32_t i = 0; i < object->count; i++) {
        const reel_json *member = &object->items[i];
        if (!keys_is_one_of(member->key, fields)) keys_warn(reader, member, "unknown field, so it is ignored");
    }
    reel_keyframe_options *options = &draft->options;
    const reel_json *version = reel_json_get(object, "version");
    options->version_1 = keys_is_number(version) && version->number == 1;
    if (options->version_1) {
        keys_check_fixed_fields(reader, object);
    } else {
        if (version && !(keys_is_number(version) && version->number == 2)) {
            keys_warn(reader, version, "neither the number 1 nor 2, so 2 is used");
        }
        options->relative = keys_read_flag(reader, reel_json_get(object, "relative"), desc->relative);
        options->inherit = keys_read_flag(reader, reel_json_get(object, "inherit"), desc->inherit);
        keys_read_calcs(reader, reel_json_get(object, "relativeCalc"), options);
    }
    keys_read_keyframes(reader, reel_json_get(object, "keyframes"), options->version_1, draft);
}

reel_keyframes *reel_keyframes_from_json(const reel_json_document *document, const reel_json *value,
                                         const reel_keyframes_desc *desc, reel_error *err) {
    static const reel_keyframes_desc defaults = {0};
    if (!desc) desc = &defaults;
    keys_reader reader = {.document = document, .warnings = &desc->warnings};
    reel_keyframe_draft draft = {.options.version_1 = true, .allocator = desc->allocator};
    if (value->type == REEL_JSON_OBJECT) {
        keys_read_object(&reader, value, desc, &draft);
    } else if (value->type == REEL_JSON_ARRAY) {
        if (desc->relative != REEL_OVERRIDE_NONE || desc->inherit != REEL_OVERRIDE_NONE) {
            draft.options = (reel_keyframe_options){.relative = desc->relative != REEL_OVERRIDE_FALSE,
                                                    .inherit = desc->inherit != REEL_OVERRIDE_FALSE};
        }
        keys_read_keyframes(&reader, value, true, &draft);
    } else {
        keys_warn(&reader, value, "neither an object nor an array, so the animation is empty");
    }
    return reel_keyframe_draft_finish(&draft, err);
}
