#include "render/effects.h"

#include <string.h>

enum { EFFECTS_FIELDS = sizeof(reel_effects) / sizeof(float), EFFECTS_BLUR_PASSES = 3 };

reel_effects reel_effects_read(const reel_filter *filter, const float *values) {
    float fields[EFFECTS_FIELDS];
    for (uint32_t i = 0; i < EFFECTS_FIELDS; i++) {
        float value = values[filter->first_value + i];
        fields[i] = isnan(value) ? 0 : reel_within(value, -1e6f, 1e6f);
    }
    reel_effects effects;
    memcpy(&effects, fields, sizeof effects);
    effects.pixel_scale = effects.pixel_scale > 0 ? reel_within(effects.pixel_scale, 1.0f / 1024, 64) : 1;
    effects.bevel_softness = reel_within(effects.bevel_softness, 0, 1);
    float thickest = REEL_MAX_FILTER_REACH / effects.pixel_scale;
    effects.bevel_thickness = reel_within(effects.bevel_thickness, -thickest, thickest);
    return effects;
}

/* The box whose three passes have the variance of a Gaussian. */
static reel_box_blur effects_gaussian(float sigma) {
    float variance = sigma * sigma / EFFECTS_BLUR_PASSES;
    float radius = floorf((sqrtf(12 * variance + 1) - 1) / 2);
    float edge =
        (2 * radius + 1) * (variance - radius * (radius + 1) / 3) / (2 * ((radius + 1) * (radius + 1) - variance));
    return reel_box_blur_make(2 * (radius + reel_within(edge, 0, 1)) + 1, EFFECTS_BLUR_PASSES);
}

reel_box_blur reel_effects_blur(const reel_effects *effects) {
    return effects_gaussian(0.65f * effects->blur * effects->pixel_scale);
}

reel_box_blur reel_effects_bloom_blur(const reel_effects *effects) {
    if (!(effects->bloom_blur > 0)) return (reel_box_blur){0};
    /* Each of Kawase's four passes reads half a pixel beyond 4, 3, 2 and 1 quarters of the size. */
    float variance = 0;
    for (int pass = 1; pass <= 4; pass++) {
        float distance = effects->bloom_blur * (float)pass / 4 + 0.5f;
        variance += distance * distance;
    }
    return effects_gaussian(sqrtf(variance) * effects->pixel_scale);
}

bool reel_effects_fill_box(const reel_effects *effects) {
    return effects->bloom != 0 || effects->glitch_film != 0 || effects->rgb_film != 0 || effects->shockwave != 0 ||
           effects->reflection_film != 0;
}

reel_margins reel_effects_reach(const reel_effects *effects) {
    float all_round = 0, sideways = 0, upward = 0;
    if (effects->bevel != 0) all_round += fabsf(effects->bevel_thickness) * (1 + effects->bevel_softness / 2);
    if (effects->rgb_film != 0) all_round += 10;
    if (effects->shockwave != 0) all_round += 37.5f;
    if (effects->glitch_film != 0) sideways += 100;
    if (effects->reflection_film != 0) {
        sideways += 20;
        upward = fabsf(effects->box.height);
    }
    /* Each effect that reads between pixels needs one more. */
    int32_t around = all_round > 0 || sideways > 0 ? (int32_t)ceilf(all_round * effects->pixel_scale) + 4 : 0;
    around += reel_effects_blur(effects).reach + (effects->bloom != 0 ? reel_effects_bloom_blur(effects).reach : 0);
    int32_t across = around + (int32_t)ceilf(sideways * effects->pixel_scale);
    return (reel_margins){across, around + (int32_t)ceilf(upward), across, around};
}
