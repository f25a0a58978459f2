/* Turns the properties of the stage's effects into the numbers that the renderers draw with. */
#include "draw/effects.h"

#include <string.h>

enum { EFFECTS_FIELDS = sizeof(reel_effects) / sizeof(float), EFFECTS_BLUR_PASSES = 3, EFFECTS_BEVEL_TAPS = 16 };

#define EFFECTS_PI 3.14159265f

reel_effects reel_effects_read(const reel_filter *filter, const float *values) {
    float fields[EFFECTS_FIELDS];
    for (uint32_t i = 0; i < EFFECTS_FIELDS; i++) {
        float value = values[filter->first_value + i];
        fields[i] = isnan(value) ? 0 : reel_clamp(value, -1e6f, 1e6f);
    }
    reel_effects effects;
    memcpy(&effects, fields, sizeof effects);
    effects.pixel_scale = effects.pixel_scale > 0 ? reel_clamp(effects.pixel_scale, 1.0f / 1024, 64) : 1;
    effects.bevel_softness = reel_clamp(effects.bevel_softness, 0, 1);
    effects.gamma = reel_clamp(effects.gamma, 1e-4f, 1e4f);
    effects.box.width = reel_clamp(effects.box.width, 1, 1e6f);
    effects.box.height = reel_clamp(effects.box.height, 1, 1e6f);
    float thickest = REEL_MAX_FILTER_REACH / 1.5f / effects.pixel_scale;
    effects.bevel_thickness = reel_clamp(effects.bevel_thickness, -thickest, thickest);
    return effects;
}

/* The box whose three passes have the variance of a Gaussian. */
static reel_box_blur effects_gaussian(float sigma) {
    float variance = sigma * sigma / EFFECTS_BLUR_PASSES;
    float radius = floorf((sqrtf(12 * variance + 1) - 1) / 2);
    float edge =
        (2 * radius + 1) * (variance - radius * (radius + 1) / 3) / (2 * ((radius + 1) * (radius + 1) - variance));
    return reel_box_blur_make(2 * (radius + reel_clamp(edge, 0, 1)) + 1, EFFECTS_BLUR_PASSES);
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
        upward = effects->box.height;
    }
    /* Each effect that reads between pixels needs one more. */
    int32_t around = all_round > 0 || sideways > 0 ? (int32_t)ceilf(all_round * effects->pixel_scale) + 4 : 0;
    around += reel_effects_blur(effects).reach + (effects->bloom != 0 ? reel_effects_bloom_blur(effects).reach : 0);
    int32_t across = around + (int32_t)ceilf(sideways * effects->pixel_scale);
    return (reel_margins){across, around + (int32_t)ceilf(upward), across, around};
}

void reel_effects_matrix(const reel_effects *effects, float matrix[20]) {
    static const float luminance[3] = {0.2125f, 0.7154f, 0.0721f};
    const float colors[3] = {effects->color_red, effects->color_green, effects->color_blue};
    memset(matrix, 0, 20 * sizeof *matrix);
    for (int row = 0; row < 3; row++) {
        float gain = colors[row] / 255 * effects->brightness;
        for (int column = 0; column < 3; column++) {
            float share = luminance[column] * (1 - effects->saturation) + (row == column ? effects->saturation : 0);
            matrix[5 * row + column] = share * effects->contrast * gain;
        }
        matrix[5 * row + 4] = 127.5f * (1 - effects->contrast) * gain;
    }
    matrix[18] = 1;
}

reel_bevel_taps reel_effects_bevel_taps(const reel_effects *effects) {
    float angle = fmodf(effects->bevel_rotation, 360) * (EFFECTS_PI / 180);
    float length = effects->bevel_thickness * effects->pixel_scale;
    reel_point back = {-cosf(angle) * length, -sinf(angle) * length};
    int32_t count = (int32_t)reel_clamp(ceilf(fabsf(length) * effects->bevel_softness), 1, EFFECTS_BEVEL_TAPS);
    float step = effects->bevel_softness / (float)count, first = 1 - step * (float)(count - 1) / 2;
    return (reel_bevel_taps){{back.x * first, back.y * first}, {back.x * step, back.y * step}, count};
}

int32_t reel_effects_glitch_shift(const reel_effects *effects, int32_t row) {
    static const struct {
        float bottom, shift;
    } slices[] = {{0.17f, -38}, {0.41f, 71}, {0.55f, -94}, {0.82f, 23}, {1, -57}};
    float down = ((float)row + 0.5f - effects->box.y) / effects->box.height;
    size_t slice = 0;
    while (slice + 1 < sizeof slices / sizeof *slices && down >= slices[slice].bottom) slice++;
    return (int32_t)lroundf(slices[slice].shift * effects->pixel_scale);
}

bool reel_effects_reflect(const reel_effects *effects, int32_t row, int32_t *source, float *shift) {
    int32_t middle = (int32_t)floorf(effects->box.y + effects->box.height / 2 + 0.5f);
    if (row < middle) return false;
    *source = 2 * middle - 1 - row;
    float depth = (float)(row - middle) + 0.5f, down = reel_clamp(2 * depth / effects->box.height, 0, 1);
    float waves = depth / effects->pixel_scale / (30 + 70 * down);
    *shift = 20 * down * effects->pixel_scale * cosf(2 * EFFECTS_PI * waves);
    return true;
}

/* Perlin's noise in one dimension, which repeats after `period` cells. */
static float effects_noise(float place, uint32_t period) {
    uint32_t cell = (uint32_t)place;
    float along = place - (float)cell, fade = along * along * along * (along * (along * 6 - 15) + 10);
    float before = (float)(reel_effects_hash(period + cell % period) & 1023) / 511.5f - 1;
    float after = (float)(reel_effects_hash(period + (cell + 1) % period) & 1023) / 511.5f - 1;
    return before * along * (1 - fade) + after * (along - 1) * fade;
}

void reel_effects_rays(uint8_t rays[REEL_RAY_COUNT]) {
    for (uint32_t i = 0; i < REEL_RAY_COUNT; i++) {
        float sum = 0, gain = 1;
        for (uint32_t period = 8; period <= 128; period *= 2) {
            sum += gain * effects_noise((float)(i * period) / REEL_RAY_COUNT, period);
            gain *= 0.6f;
        }
        rays[i] = (uint8_t)reel_clamp(fabsf(sum) * 255, 0, 255);
    }
}
