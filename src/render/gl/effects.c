/* The stage's effects, in the order and within the frame of render/cpu/stage_effects.c. */
#include "draw/effects.h"

#include "render/gl/filters.h"

enum { TABLE_WIDTH = 256 }; /* As in the shader. */

typedef struct effect_work {
    reel_gl_frame *frame;
    const reel_effects *effects;
    reel_gl_canvas picture;
    reel_box box; /* What the effects work within. */
} effect_work;

typedef struct effect_step {
    reel_gl_effect mode;
    float amount, other;
    float extra[2][4];
    const reel_gl_canvas *second;
} effect_step;

static reel_gl_canvas take_step(const effect_work *work, effect_step step) {
    reel_rect box = work->effects->box;
    float values[5][4] = {
        {box.x, box.y, box.width, box.height},
        [2] = {(float)step.mode, work->effects->pixel_scale, step.amount, step.other},
    };
    reel_gl_store_box(values[1], work->box);
    for (int i = 0; i < 8; i++) values[3 + i / 4][i % 4] = step.extra[i / 4][i % 4];
    reel_gl_pass pass = {REEL_GL_EFFECT, 0, {&work->picture, step.second}, values[0], 5};
    return reel_gl_take_pass(work->frame, work->box, &pass);
}

static void replace_picture(effect_work *work, reel_gl_canvas result) {
    work->picture = reel_gl_replace(work->frame, work->picture, result);
}

static void apply(effect_work *work, effect_step step) {
    replace_picture(work, take_step(work, step));
}

/* Empties the renderer's table, with room for `count` numbers. */
static bool begin_table(reel_gl_frame *frame, size_t count) {
    reel_gl_renderer *renderer = frame->renderer;
    renderer->table.count = 0;
    if (!frame->failed && !REEL_RESERVE(&renderer->desc.allocator, &renderer->table, 4 * (count + TABLE_WIDTH))) {
        frame->failed = !reel_fail_memory(frame->err, NULL);
    }
    return !frame->failed;
}

static void add_to_table(reel_gl_renderer *renderer, int32_t number) {
    for (int i = 0; i < 4; i++) renderer->table.items[renderer->table.count++] = (uint8_t)((uint32_t)number >> 8 * i);
}

static void apply_with_table(effect_work *work, effect_step step) {
    reel_gl_renderer *renderer = work->frame->renderer;
    while (renderer->table.count % (4 * TABLE_WIDTH) != 0) add_to_table(renderer, 0);
    GLsizei rows = (GLsizei)(renderer->table.count / (4 * TABLE_WIDTH));
    reel_gl_canvas table = reel_gl_table(work->frame, renderer->table.items, rows);
    step.second = &table;
    apply(work, step);
}

static void adjust_colors(effect_work *work) {
    const reel_effects *effects = work->effects;
    if (effects->gamma == 1 && effects->saturation == 1 && effects->contrast == 1 && effects->brightness == 1 &&
        effects->color_red == 255 && effects->color_green == 255 && effects->color_blue == 255) {
        return;
    }
    float matrix[20];
    reel_effects_matrix(effects, matrix);
    float exponent = reel_within(1 / effects->gamma, 1e-6f, 1e6f);
    replace_picture(work, reel_gl_take_recolored(work->frame, &work->picture, matrix, exponent, work->box));
}

static void add_bevel(effect_work *work) {
    const reel_effects *effects = work->effects;
    reel_bevel_taps taps = reel_effects_bevel_taps(effects);
    effect_step step = {
        .mode = REEL_GL_BEVEL,
        .amount = (float)taps.count,
        .extra = {{taps.first.x, taps.first.y, taps.step.x, taps.step.y},
                  {effects->bevel_red / 255, effects->bevel_green / 255, effects->bevel_blue / 255, effects->bevel}},
    };
    apply(work, step);
}

static void add_rays(effect_work *work) {
    if (!begin_table(work->frame, REEL_RAY_COUNT)) return;
    uint8_t rays[REEL_RAY_COUNT];
    reel_effects_rays(rays);
    for (int i = 0; i < REEL_RAY_COUNT; i++) add_to_table(work->frame->renderer, rays[i]);
    apply_with_table(work, (effect_step){.mode = REEL_GL_RAYS, .amount = REEL_RAY_COUNT});
}

static void add_bloom(effect_work *work) {
    const reel_effects *effects = work->effects;
    reel_gl_canvas glow = {0};
    if (effects->bloom != 0) {
        glow = take_step(work, (effect_step){.mode = REEL_GL_BRIGHT, .amount = effects->bloom_threshold});
        reel_box_blur blur = reel_effects_bloom_blur(effects);
        reel_gl_canvas blurred = reel_gl_take_blurred(work->frame, &glow, (reel_gl_blur){blur, blur, false}, work->box);
        glow = reel_gl_replace(work->frame, glow, blurred);
    }
    apply(work, (effect_step){REEL_GL_BLOOM, effects->bloom, effects->bloom_brightness, .second = &glow});
    reel_gl_canvas_return(work->frame, &glow);
}

/* The glitch, or else the reflection. */
static void move_rows(effect_work *work, bool reflects) {
    if (!begin_table(work->frame, 2 * (size_t)reel_box_height(work->box))) return;
    for (int32_t row = work->box.y0; row < work->box.y1; row++) {
        int32_t source = row;
        float shift = reflects ? 0 : (float)-reel_effects_glitch_shift(work->effects, row);
        if (reflects) reel_effects_reflect(work->effects, row, &source, &shift);
        add_to_table(work->frame->renderer, source);
        add_to_table(work->frame->renderer, (int32_t)floorf(shift * 256 + 0.5f));
    }
    apply_with_table(work, (effect_step){.mode = REEL_GL_MOVE_ROWS, .amount = reflects});
}

reel_gl_canvas reel_gl_apply_effects(reel_gl_frame *frame, reel_gl_canvas picture, const reel_effects *effects,
                                     const reel_gl_filtering *filtering) {
    reel_box box = filtering->content;
    if (reel_effects_fill_box(effects)) box = reel_box_union(box, reel_box_around(effects->box));
    effect_work work = {frame, effects, picture, reel_box_intersect(box, filtering->area)};
    adjust_colors(&work);
    if (effects->bevel != 0) add_bevel(&work);
    if (effects->godray_film != 0) add_rays(&work);
    if (effects->bloom != 0 || effects->bloom_brightness != 1) add_bloom(&work);
    if (effects->old_film != 0) apply(&work, (effect_step){.mode = REEL_GL_OLD_FILM});
    if (effects->glitch_film != 0) move_rows(&work, false);
    if (effects->dot_film != 0) apply(&work, (effect_step){.mode = REEL_GL_DOTS});
    if (effects->rgb_film != 0) {
        apply(&work, (effect_step){.mode = REEL_GL_SPLIT, .amount = roundf(10 * effects->pixel_scale)});
    }

    reel_box_blur blur = reel_effects_blur(effects);
    replace_picture(&work,
                    reel_gl_take_blurred(frame, &work.picture, (reel_gl_blur){blur, blur, false}, filtering->area));
    box = reel_box_grow(box, (reel_margins){blur.reach, blur.reach, blur.reach, blur.reach});
    work.box = reel_box_intersect(box, filtering->area);

    if (effects->shockwave != 0) apply(&work, (effect_step){.mode = REEL_GL_SHOCKWAVE, .amount = effects->shockwave});
    if (effects->radius_alpha != 0) apply(&work, (effect_step){.mode = REEL_GL_DISC, .amount = effects->radius_alpha});
    if (effects->reflection_film != 0) move_rows(&work, true);
    return work.picture;
}
