/* The properties of a transform: their names, channels and default calculations. */
#ifndef REEL_KEYFRAMES_CHANNELS_H
#define REEL_KEYFRAMES_CHANNELS_H

#include "keyframes/clip.h"

/* An initialiser for a reel_transform. */
#define REEL_TRANSFORM_DEFAULTS \
    { \
        { \
            [REEL_CHANNEL_SCALE_X] = 1, [REEL_CHANNEL_SCALE_Y] = 1, [REEL_CHANNEL_ALPHA] = 1, \
            [REEL_CHANNEL_BRIGHTNESS] = 1, [REEL_CHANNEL_CONTRAST] = 1, [REEL_CHANNEL_SATURATION] = 1, \
            [REEL_CHANNEL_GAMMA] = 1, [REEL_CHANNEL_COLOR_RED] = 255, [REEL_CHANNEL_COLOR_GREEN] = 255, \
            [REEL_CHANNEL_COLOR_BLUE] = 255, [REEL_CHANNEL_BEVEL_RED] = 255, [REEL_CHANNEL_BEVEL_GREEN] = 255, \
            [REEL_CHANNEL_BEVEL_BLUE] = 255, [REEL_CHANNEL_BLOOM_BRIGHTNESS] = 1, \
        } \
    }

/* One key of a transform in JSON. Those with two axes are objects of `x` and `y`. */
typedef struct reel_property {
    const char *name;
    uint8_t channel; /* The first. */
    uint8_t axes;
    uint8_t calc; /* The default. */
} reel_property;

enum { REEL_PROPERTY_COUNT = REEL_CHANNEL_COUNT - 2 };

/* In the order of the channels. */
const reel_property *reel_property_at(uint32_t index);
const reel_property *reel_property_of(reel_channel channel);
/* NULL if there is none. */
const reel_property *reel_property_find(const char *name);

static inline reel_channels reel_property_channels(const reel_property *property) {
    return (REEL_CHANNEL_BIT(property->axes) - 1) << property->channel;
}

/* NULL for REEL_CALC_DEFAULT. */
const char *reel_calc_name(reel_calc calc);
/* REEL_CALC_DEFAULT if there is none. */
reel_calc reel_calc_find(const char *name);

#endif
