/* The stage's effects as steps, in the order and within the frame of render/cpu/stage_effects.c. */
#include "draw/effects.h"

#include <string.h>

#include "render/plan/planner.h"
#include "render/plan/shaders.h"

typedef struct fx_work {
    reel_planner *planner;
    const reel_effects *effects;
    reel_source picture;
    reel_box frame; /* What the effects work within. */
} fx_work;

/* Boxes are given from the picture's corner, which the shader knows wherever the picture is packed. */
static reel_step fx_step(const fx_work *work, reel_effect_mode mode, float amount, float other) {
    reel_rect box = work->effects->box;
    int32_t x = work->picture.box.x0, y = work->picture.box.y0;
    reel_step step = {
        REEL_SHADER_EFFECT,
        .sources = {work->picture},
        .values[3] = {box.x - (float)x, box.y - (float)y, box.width, box.height},
        .values[5] = {(float)mode, work->effects->pixel_scale, amount, other},
        .box = work->frame,
    };
    reel_box_store(step.values[4], reel_box_move(work->frame, -x, -y));
    return step;
}

static void fx_apply(fx_work *work, reel_effect_mode mode, float amount, float other) {
    reel_step step = fx_step(work, mode, amount, other);
    work->picture = reel_planner_fill(work->planner, &step);
}

static void fx_adjust_colors(fx_work *work) {
    const reel_effects *effects = work->effects;
    if (effects->gamma == 1 && effects->saturation == 1 && effects->contrast == 1 && effects->brightness == 1 &&
        effects->color_red == 255 && effects->color_green == 255 && effects->color_blue == 255) {
        return;
    }
    float matrix[20];
    reel_effects_matrix(effects, matrix);
    float exponent = reel_clamp(1 / effects->gamma, 1e-6f, 1e6f);
    work->picture = reel_planner_recolor(work->planner, work->picture, matrix, exponent, work->frame);
}

static void fx_add_bevel(fx_work *work) {
    const reel_effects *effects = work->effects;
    reel_bevel_taps taps = reel_effects_bevel_taps(effects);
    reel_step step = fx_step(work, REEL_MODE_BEVEL, (float)taps.count, 0);
    const float light[4] = {effects->bevel_red / 255, effects->bevel_green / 255, effects->bevel_blue / 255,
                            effects->bevel};
    memcpy(step.values[3], (float[4]){taps.first.x, taps.first.y, taps.step.x, taps.step.y}, sizeof step.values[3]);
    memcpy(step.values[6], light, sizeof light);
    work->picture = reel_planner_fill(work->planner, &step);
}

static void fx_add_rays(fx_work *work) {
    uint8_t rays[REEL_RAY_COUNT], *table = reel_planner_begin_rows(work->planner, REEL_RAY_COUNT);
    if (!table) return;
    reel_effects_rays(rays);
    for (size_t i = 0; i < REEL_RAY_COUNT; i++) table[4 * i] = rays[i];
    fx_apply(work, REEL_MODE_RAYS, REEL_RAY_COUNT, reel_planner_end_rows(work->planner, REEL_RAY_COUNT));
}

static void fx_add_bloom(fx_work *work) {
    const reel_effects *effects = work->effects;
    reel_step step = fx_step(work, REEL_MODE_BLOOM, effects->bloom, effects->bloom_brightness);
    if (effects->bloom != 0) {
        reel_step bright = fx_step(work, REEL_MODE_BRIGHT, effects->bloom_threshold, 0);
        reel_box_blur blur = reel_effects_bloom_blur(effects);
        reel_source glow = reel_planner_fill(work->planner, &bright);
        step.sources[1] = reel_planner_blur(work->planner, glow, blur, blur, false, work->frame);
    }
    work->picture = reel_planner_fill(work->planner, &step);
}

/* The glitch, or else the reflection. */
static void fx_move_rows(fx_work *work, bool reflects) {
    size_t count = 2 * (size_t)reel_box_height(work->frame);
    uint8_t *table = reel_planner_begin_rows(work->planner, count);
    if (!table) return;
    for (int32_t row = work->frame.y0; row < work->frame.y1; row++) {
        int32_t source = row;
        float shift = reflects ? 0 : (float)-reel_effects_glitch_shift(work->effects, row);
        if (reflects) reel_effects_reflect(work->effects, row, &source, &shift);
        const int32_t numbers[2] = {source - row, (int32_t)floorf(shift * 256 + 0.5f)};
        memcpy(table + (size_t)(row - work->frame.y0) * sizeof numbers, numbers, sizeof numbers);
    }
    fx_apply(work, REEL_MODE_MOVE_ROWS, reflects, reel_planner_end_rows(work->planner, count));
}

reel_source reel_planner_effects(reel_planner *planner, reel_source picture, const reel_effects *effects,
                                 const reel_filtering *filtering) {
    reel_box box = filtering->content;
    if (reel_effects_fill_box(effects)) box = reel_box_union(box, reel_box_around(effects->box));
    fx_work work = {planner, effects, picture, reel_box_intersect(box, filtering->area)};
    fx_adjust_colors(&work);
    if (effects->bevel != 0) fx_add_bevel(&work);
    if (effects->godray_film != 0) fx_add_rays(&work);
    if (effects->bloom != 0 || effects->bloom_brightness != 1) fx_add_bloom(&work);
    if (effects->old_film != 0) fx_apply(&work, REEL_MODE_OLD_FILM, 0, 0);
    if (effects->glitch_film != 0) fx_move_rows(&work, false);
    if (effects->dot_film != 0) fx_apply(&work, REEL_MODE_DOTS, 0, 0);
    if (effects->rgb_film != 0) fx_apply(&work, REEL_MODE_SPLIT, roundf(10 * effects->pixel_scale), 0);

    reel_box_blur blur = reel_effects_blur(effects);
    work.picture = reel_planner_blur(planner, work.picture, blur, blur, false, filtering->area);
    box = reel_box_grow(box, (reel_margins){blur.reach, blur.reach, blur.reach, blur.reach});
    work.frame = reel_box_intersect(box, filtering->area);

    if (effects->shockwave != 0) fx_apply(&work, REEL_MODE_SHOCKWAVE, effects->shockwave, 0);
    if (effects->radius_alpha != 0) fx_apply(&work, REEL_MODE_DISC, effects->radius_alpha, 0);
    if (effects->reflection_film != 0) fx_move_rows(&work, true);
    return work.picture;
}
