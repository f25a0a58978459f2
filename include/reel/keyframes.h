/* Keyframe animation, as WebGAL's Animation v2 defines it. It needs no scene and no movie: load or build a
 * reel_keyframes, then sample it yourself, or play it on a reel_tween (reel/tween.h), which stacks animations. */
#ifndef REEL_KEYFRAMES_H
#define REEL_KEYFRAMES_H

#include "reel/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers that make up an object's state. None is clamped or rounded. */
typedef enum reel_channel {
    REEL_CHANNEL_POSITION_X,
    REEL_CHANNEL_POSITION_Y,
    REEL_CHANNEL_SCALE_X,
    REEL_CHANNEL_SCALE_Y,
    REEL_CHANNEL_ROTATION, /* Radians, clockwise. */
    REEL_CHANNEL_ALPHA,
    REEL_CHANNEL_BLUR,
    REEL_CHANNEL_BRIGHTNESS,
    REEL_CHANNEL_CONTRAST,
    REEL_CHANNEL_SATURATION,
    REEL_CHANNEL_GAMMA,
    REEL_CHANNEL_COLOR_RED,
    REEL_CHANNEL_COLOR_GREEN,
    REEL_CHANNEL_COLOR_BLUE,
    REEL_CHANNEL_BEVEL,
    REEL_CHANNEL_BEVEL_THICKNESS,
    REEL_CHANNEL_BEVEL_ROTATION, /* Degrees, clockwise. */
    REEL_CHANNEL_BEVEL_SOFTNESS,
    REEL_CHANNEL_BEVEL_RED,
    REEL_CHANNEL_BEVEL_GREEN,
    REEL_CHANNEL_BEVEL_BLUE,
    REEL_CHANNEL_BLOOM,
    REEL_CHANNEL_BLOOM_BRIGHTNESS,
    REEL_CHANNEL_BLOOM_BLUR,
    REEL_CHANNEL_BLOOM_THRESHOLD,
    REEL_CHANNEL_OLD_FILM,
    REEL_CHANNEL_DOT_FILM,
    REEL_CHANNEL_REFLECTION_FILM,
    REEL_CHANNEL_GLITCH_FILM,
    REEL_CHANNEL_RGB_FILM,
    REEL_CHANNEL_GODRAY_FILM,
    REEL_CHANNEL_SHOCKWAVE,
    REEL_CHANNEL_RADIUS_ALPHA,
    REEL_CHANNEL_COUNT,
} reel_channel;

/* A set of channels: REEL_CHANNEL_BIT() of each, or-ed together. */
typedef uint64_t reel_channels;
#define REEL_CHANNEL_BIT(channel) ((reel_channels)1 << (channel))
#define REEL_ALL_CHANNELS (REEL_CHANNEL_BIT(REEL_CHANNEL_COUNT) - 1)

/* As JSON spells it, such as "alpha" or "position.x". NULL if there is no such channel. */
REEL_API const char *reel_channel_name(reel_channel channel);
/* The channels of a name such as "alpha", "position.x" or "position" (both axes); 0 if it is unknown. */
REEL_API reel_channels reel_channels_find(const char *name);

/* An object's state, indexed by reel_channel. */
typedef struct reel_transform {
    double values[REEL_CHANNEL_COUNT];
} reel_transform;

/* At the origin, at full size, opaque and with no effect. A constant: never freed. */
REEL_API const reel_transform *reel_transform_default(void);
/* Scales, turns, then moves. */
REEL_API reel_matrix reel_transform_matrix(const reel_transform *transform);

/* The easings of popmotion 11. */
typedef enum reel_ease {
    REEL_EASE_IN_OUT,
    REEL_EASE_LINEAR,
    REEL_EASE_IN,
    REEL_EASE_OUT,
    REEL_EASE_CIRC_IN,
    REEL_EASE_CIRC_OUT,
    REEL_EASE_CIRC_IN_OUT,
    REEL_EASE_BACK_IN,
    REEL_EASE_BACK_OUT,
    REEL_EASE_BACK_IN_OUT,
    REEL_EASE_BOUNCE_IN,
    REEL_EASE_BOUNCE_OUT,
    REEL_EASE_BOUNCE_IN_OUT,
    REEL_EASE_ANTICIPATE,
    REEL_EASE_COUNT,
} reel_ease;

/* As JSON spells it, such as "easeOut". NULL if there is no such easing. */
REEL_API const char *reel_ease_name(reel_ease ease);
/* The weight at `progress`, which is clamped to 0..1. */
REEL_API double reel_ease_apply(reel_ease ease, double progress);

/* How a relative animation combines a key's value with the base: the value that the channel has without it. */
typedef enum reel_calc {
    REEL_CALC_DEFAULT, /* The property's own. */
    REEL_CALC_ADD,
    REEL_CALC_MULTIPLY,
    REEL_CALC_MULTIPLY_OR_SET, /* JSON's multiplyWithZeroFallback: a base of 0 counts as 1. */
    REEL_CALC_ABSOLUTE,
} reel_calc;

/* A flag that overrides the animation's own, unless it is NONE. */
typedef enum reel_override {
    REEL_OVERRIDE_NONE,
    REEL_OVERRIDE_FALSE,
    REEL_OVERRIDE_TRUE,
} reel_override;

/* One animation. Immutable: any thread may read it, and any number of objects may play it. */
typedef struct reel_keyframes reel_keyframes;

typedef struct reel_keyframes_desc {
    const char *file;                /* For messages about text in memory. Default: "animation". */
    reel_override relative, inherit; /* Replace the animation's own; either makes an array version 2. */
    reel_warnings warnings;          /* Invalid values that took their defaults, and unknown names. */
    reel_files files;
    reel_allocator allocator;
    reel_limits limits;
} reel_keyframes_desc;

/* Read a version 1 or 2 animation. Only JSON that is malformed fails, with its line and column in `err`. The caller
 * releases the result with reel_keyframes_destroy(). */
REEL_API reel_keyframes *reel_keyframes_load(const char *path, const reel_keyframes_desc *desc, reel_error *err);
REEL_API reel_keyframes *reel_keyframes_parse(reel_bytes json, const reel_keyframes_desc *desc, reel_error *err);
/* Looks a name up as a scene does: `folder`/NAME.json, then the built-ins, such as "shake". A NULL `folder` leaves
 * only the built-ins. Fails with REEL_UNKNOWN_ANIMATION if it is neither. */
REEL_API reel_keyframes *reel_keyframes_find(const char *folder, const char *name, const reel_keyframes_desc *desc,
                                             reel_error *err);
REEL_API void reel_keyframes_destroy(reel_keyframes *keyframes);

/* The built-in animations, all version 2. An index out of range gives NULL. */
REEL_API uint32_t reel_builtin_count(void);
REEL_API const char *reel_builtin_name(uint32_t index);

/* One channel's value at one time. */
typedef struct reel_channel_key { /* NOLINT(*.Padding): the fields are in the order in which one writes a key. */
    double time;
    reel_channel channel;
    double value;
    reel_ease ease; /* Of the way to this key. */
} reel_channel_key;

typedef struct reel_keys_desc {
    /* In any order. Neighbours with the same time and easing form one keyframe, until a channel repeats: that is a
     * jump. */
    const reel_channel_key *keys;
    uint32_t key_count;
    bool absolute;                      /* JSON's "relative": false. */
    bool no_inherit;                    /* JSON's "inherit": false. */
    reel_calc calc[REEL_CHANNEL_COUNT]; /* JSON's "relativeCalc". One axis of position or scale sets both. */
    reel_allocator allocator;
} reel_keys_desc;

/* Builds a version 2 animation. Fails with REEL_BAD_VALUE if a number is not finite, or a time is negative. */
REEL_API reel_keyframes *reel_keyframes_create(const reel_keys_desc *desc, reel_error *err);

/* 1 or 2. A picker hides version 1, which is only there for old scripts. */
REEL_API int reel_keyframes_version(const reel_keyframes *keyframes);
/* The time of the last keyframe. */
REEL_API double reel_keyframes_length(const reel_keyframes *keyframes);
REEL_API uint32_t reel_keyframes_count(const reel_keyframes *keyframes);
/* The channels that it changes. */
REEL_API reel_channels reel_keyframes_channels(const reel_keyframes *keyframes);

/* Takes `transform` as the base, and changes it to the state `ms` after the start. It does not allocate, and its cost
 * does not grow with the number of keys. */
REEL_API void reel_keyframes_sample(const reel_keyframes *keyframes, double ms, reel_transform *transform);

/* Writes the animation as one line of JSON with every default filled in. With `upgrade`, version 1 is written as the
 * version 2 that plays the same. Like snprintf, it returns the length that the whole text needs, without its NUL; 0
 * means that memory ran out. */
REEL_API size_t reel_keyframes_to_json(const reel_keyframes *keyframes, bool upgrade, char *out, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
