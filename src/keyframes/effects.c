/* Turns a transform's channels into the matrix, the alpha and the effects that a draw list takes. */
#include "keyframes/effects.h"

#include <math.h>

#include "keyframes/clip.h"

/* These only tune the rim light or the glow, and do nothing while `bevel` or `bloom` is 0. */
#define EFFECTS_TUNING \
    (REEL_CHANNEL_BIT(REEL_CHANNEL_BEVEL_THICKNESS) | REEL_CHANNEL_BIT(REEL_CHANNEL_BEVEL_ROTATION) | \
     REEL_CHANNEL_BIT(REEL_CHANNEL_BEVEL_SOFTNESS) | REEL_CHANNEL_BIT(REEL_CHANNEL_BEVEL_RED) | \
     REEL_CHANNEL_BIT(REEL_CHANNEL_BEVEL_GREEN) | REEL_CHANNEL_BIT(REEL_CHANNEL_BEVEL_BLUE) | \
     REEL_CHANNEL_BIT(REEL_CHANNEL_BLOOM_BLUR) | REEL_CHANNEL_BIT(REEL_CHANNEL_BLOOM_THRESHOLD))

/* Far past anything visible, and small enough that products of a few stay within a float. */
static const double effects_limit = 1e9;

static float effects_channel(const reel_transform *transform, reel_channel channel) {
    double value = transform->values[channel];
    if (isnan(value)) return (float)reel_transform_default()->values[channel];
    return (float)(value < -effects_limit ? -effects_limit : value > effects_limit ? effects_limit : value);
}

reel_matrix reel_transform_matrix(const reel_transform *transform) {
    reel_point position = {effects_channel(transform, REEL_CHANNEL_POSITION_X),
                           effects_channel(transform, REEL_CHANNEL_POSITION_Y)};
    reel_point scale = {effects_channel(transform, REEL_CHANNEL_SCALE_X),
                        effects_channel(transform, REEL_CHANNEL_SCALE_Y)};
    return reel_matrix_compose(position, effects_channel(transform, REEL_CHANNEL_ROTATION), scale);
}

float reel_transform_alpha(const reel_transform *transform) {
    float alpha = effects_channel(transform, REEL_CHANNEL_ALPHA);
    return alpha < 0 ? 0 : alpha > 1 ? 1 : alpha;
}

bool reel_transform_has_effects(const reel_transform *transform) {
    const double *defaults = reel_transform_default()->values;
    for (int channel = REEL_CHANNEL_BLUR; channel < REEL_CHANNEL_COUNT; channel++) {
        if (EFFECTS_TUNING & REEL_CHANNEL_BIT(channel)) continue;
        if (effects_channel(transform, (reel_channel)channel) != defaults[channel]) return true;
    }
    return false;
}

reel_effects reel_transform_effects(const reel_transform *transform, reel_rect box, float pixel_scale) {
    return (reel_effects){
        .box = box,
        .pixel_scale = pixel_scale,
        .gamma = effects_channel(transform, REEL_CHANNEL_GAMMA),
        .saturation = effects_channel(transform, REEL_CHANNEL_SATURATION),
        .contrast = effects_channel(transform, REEL_CHANNEL_CONTRAST),
        .color_red = effects_channel(transform, REEL_CHANNEL_COLOR_RED),
        .color_green = effects_channel(transform, REEL_CHANNEL_COLOR_GREEN),
        .color_blue = effects_channel(transform, REEL_CHANNEL_COLOR_BLUE),
        .brightness = effects_channel(transform, REEL_CHANNEL_BRIGHTNESS),
        .bevel = effects_channel(transform, REEL_CHANNEL_BEVEL),
        .bevel_red = effects_channel(transform, REEL_CHANNEL_BEVEL_RED),
        .bevel_green = effects_channel(transform, REEL_CHANNEL_BEVEL_GREEN),
        .bevel_blue = effects_channel(transform, REEL_CHANNEL_BEVEL_BLUE),
        .bevel_thickness = effects_channel(transform, REEL_CHANNEL_BEVEL_THICKNESS),
        .bevel_rotation = effects_channel(transform, REEL_CHANNEL_BEVEL_ROTATION),
        .bevel_softness = effects_channel(transform, REEL_CHANNEL_BEVEL_SOFTNESS),
        .bloom = effects_channel(transform, REEL_CHANNEL_BLOOM),
        .bloom_brightness = effects_channel(transform, REEL_CHANNEL_BLOOM_BRIGHTNESS),
        .bloom_threshold = effects_channel(transform, REEL_CHANNEL_BLOOM_THRESHOLD),
        .bloom_blur = effects_channel(transform, REEL_CHANNEL_BLOOM_BLUR),
        .old_film = effects_channel(transform, REEL_CHANNEL_OLD_FILM),
        .dot_film = effects_channel(transform, REEL_CHANNEL_DOT_FILM),
        .reflection_film = effects_channel(transform, REEL_CHANNEL_REFLECTION_FILM),
        .glitch_film = effects_channel(transform, REEL_CHANNEL_GLITCH_FILM),
        .rgb_film = effects_channel(transform, REEL_CHANNEL_RGB_FILM),
        .godray_film = effects_channel(transform, REEL_CHANNEL_GODRAY_FILM),
        .blur = effects_channel(transform, REEL_CHANNEL_BLUR),
        .shockwave = effects_channel(transform, REEL_CHANNEL_SHOCKWAVE),
        .radius_alpha = effects_channel(transform, REEL_CHANNEL_RADIUS_ALPHA),
    };
}
