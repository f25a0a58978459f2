/* The table of a transform's properties and channels, and looking them up by name. */
#include "keyframes/channels.h"

#include <string.h>

static const reel_property channel_properties[REEL_PROPERTY_COUNT] = {
    {"position", REEL_CHANNEL_POSITION_X, 2, REEL_CALC_ADD},
    {"scale", REEL_CHANNEL_SCALE_X, 2, REEL_CALC_MULTIPLY_OR_SET},
    {"rotation", REEL_CHANNEL_ROTATION, 1, REEL_CALC_ADD},
    {"alpha", REEL_CHANNEL_ALPHA, 1, REEL_CALC_ABSOLUTE},
    {"blur", REEL_CHANNEL_BLUR, 1, REEL_CALC_ADD},
    {"brightness", REEL_CHANNEL_BRIGHTNESS, 1, REEL_CALC_ABSOLUTE},
    {"contrast", REEL_CHANNEL_CONTRAST, 1, REEL_CALC_ABSOLUTE},
    {"saturation", REEL_CHANNEL_SATURATION, 1, REEL_CALC_ABSOLUTE},
    {"gamma", REEL_CHANNEL_GAMMA, 1, REEL_CALC_ABSOLUTE},
    {"colorRed", REEL_CHANNEL_COLOR_RED, 1, REEL_CALC_ABSOLUTE},
    {"colorGreen", REEL_CHANNEL_COLOR_GREEN, 1, REEL_CALC_ABSOLUTE},
    {"colorBlue", REEL_CHANNEL_COLOR_BLUE, 1, REEL_CALC_ABSOLUTE},
    {"bevel", REEL_CHANNEL_BEVEL, 1, REEL_CALC_ADD},
    {"bevelThickness", REEL_CHANNEL_BEVEL_THICKNESS, 1, REEL_CALC_ADD},
    {"bevelRotation", REEL_CHANNEL_BEVEL_ROTATION, 1, REEL_CALC_ADD},
    {"bevelSoftness", REEL_CHANNEL_BEVEL_SOFTNESS, 1, REEL_CALC_ADD},
    {"bevelRed", REEL_CHANNEL_BEVEL_RED, 1, REEL_CALC_ABSOLUTE},
    {"bevelGreen", REEL_CHANNEL_BEVEL_GREEN, 1, REEL_CALC_ABSOLUTE},
    {"bevelBlue", REEL_CHANNEL_BEVEL_BLUE, 1, REEL_CALC_ABSOLUTE},
    {"bloom", REEL_CHANNEL_BLOOM, 1, REEL_CALC_ADD},
    {"bloomBrightness", REEL_CHANNEL_BLOOM_BRIGHTNESS, 1, REEL_CALC_ABSOLUTE},
    {"bloomBlur", REEL_CHANNEL_BLOOM_BLUR, 1, REEL_CALC_ADD},
    {"bloomThreshold", REEL_CHANNEL_BLOOM_THRESHOLD, 1, REEL_CALC_ABSOLUTE},
    {"oldFilm", REEL_CHANNEL_OLD_FILM, 1, REEL_CALC_ABSOLUTE},
    {"dotFilm", REEL_CHANNEL_DOT_FILM, 1, REEL_CALC_ABSOLUTE},
    {"reflectionFilm", REEL_CHANNEL_REFLECTION_FILM, 1, REEL_CALC_ABSOLUTE},
    {"glitchFilm", REEL_CHANNEL_GLITCH_FILM, 1, REEL_CALC_ABSOLUTE},
    {"rgbFilm", REEL_CHANNEL_RGB_FILM, 1, REEL_CALC_ABSOLUTE},
    {"godrayFilm", REEL_CHANNEL_GODRAY_FILM, 1, REEL_CALC_ABSOLUTE},
    {"shockwaveFilter", REEL_CHANNEL_SHOCKWAVE, 1, REEL_CALC_ABSOLUTE},
    {"radiusAlphaFilter", REEL_CHANNEL_RADIUS_ALPHA, 1, REEL_CALC_ABSOLUTE},
};

/* The channels that are half of a property come first. */
static const char *const channel_axis_names[] = {"position.x", "position.y", "scale.x", "scale.y"};

static const char *const channel_calc_names[] = {
    [REEL_CALC_ADD] = "add",
    [REEL_CALC_MULTIPLY] = "multiply",
    [REEL_CALC_MULTIPLY_OR_SET] = "multiplyWithZeroFallback",
    [REEL_CALC_ABSOLUTE] = "absolute",
};

static const reel_transform channel_defaults = REEL_TRANSFORM_DEFAULTS;

const reel_transform *reel_transform_default(void) {
    return &channel_defaults;
}

const reel_property *reel_property_at(uint32_t index) {
    return &channel_properties[index];
}

const reel_property *reel_property_of(reel_channel channel) {
    return &channel_properties[channel < REEL_CHANNEL_ROTATION ? channel / 2 : channel - 2];
}

const reel_property *reel_property_find(const char *name) {
    for (size_t i = 0; i < REEL_COUNT(channel_properties); i++) {
        if (strcmp(name, channel_properties[i].name) == 0) return &channel_properties[i];
    }
    return NULL;
}

const char *reel_channel_name(reel_channel channel) {
    if ((unsigned)channel >= REEL_CHANNEL_COUNT) return NULL;
    return channel < REEL_CHANNEL_ROTATION ? channel_axis_names[channel] : reel_property_of(channel)->name;
}

reel_channels reel_channels_find(const char *name) {
    if (!name) return 0;
    for (size_t i = 0; i < REEL_COUNT(channel_axis_names); i++) {
        if (strcmp(name, channel_axis_names[i]) == 0) return REEL_CHANNEL_BIT(i);
    }
    const reel_property *property = reel_property_find(name);
    return property ? reel_property_channels(property) : 0;
}

const char *reel_calc_name(reel_calc calc) {
    return channel_calc_names[calc];
}

reel_calc reel_calc_find(const char *name) {
    for (int calc = REEL_CALC_ADD; calc <= REEL_CALC_ABSOLUTE; calc++) {
        if (strcmp(name, channel_calc_names[calc]) == 0) return (reel_calc)calc;
    }
    return REEL_CALC_DEFAULT;
}
