/* Runs the stage's effects over a picture, in their fixed order. */
#include "render/cpu/stage_effects.h"

#include "render/cpu/blur.h"

typedef struct effect_work {
    const reel_workers *workers;
    const reel_effects *effects;
    const reel_surface *picture;
    reel_box frame;    /* What the effects work within. One that reads past it finds its edge repeated. */
    reel_surface copy; /* Over the frame, in the workers' filter buffer. */
    reel_effect_pass pass;
    const void *table;
    reel_plane alpha;
    float matrix[20];
} effect_work;

static reel_effect_row effect_row_of(const effect_work *work, reel_box band, int32_t y) {
    return (reel_effect_row){
        work->effects, reel_surface_at(work->picture, band.x0, y), band.x0, y, reel_box_width(band), work->table, NULL};
}

static void effect_pass_band(void *context, reel_box band, uint8_t *scratch) {
    (void)scratch;
    const effect_work *work = context;
    for (int32_t y = band.y0; y < band.y1; y++) {
        reel_effect_row row = effect_row_of(work, band, y);
        if (work->pass == REEL_PASS_BLOOM)
            row.first = work->effects->bloom != 0 ? reel_surface_at(&work->copy, band.x0, y) : row.pixels;
        if (work->pass == REEL_PASS_BRIGHT) {
            row.first = row.pixels;
            row.pixels = reel_surface_at(&work->copy, band.x0, y);
        }
        work->workers->kernels->effect(work->pass, &row);
    }
}

static void effect_run(effect_work *work, reel_effect_pass pass, const void *table) {
    work->pass = pass;
    work->table = table;
    reel_workers_bands(work->workers, work->frame, effect_pass_band, work);
}

static void effect_copy_band(void *context, reel_box band, uint8_t *scratch) {
    (void)scratch;
    const effect_work *work = context;
    reel_surface_copy(&work->copy, work->picture, band);
}

static void effect_adjust_band(void *context, reel_box band, uint8_t *scratch) {
    (void)scratch;
    const effect_work *work = context;
    for (int32_t y = band.y0; y < band.y1; y++) {
        work->workers->kernels->color_matrix(reel_surface_at(work->picture, band.x0, y), reel_box_width(band),
                                             work->matrix, work->table);
    }
}

static void effect_adjust(effect_work *work) {
    const reel_effects *effects = work->effects;
    if (effects->gamma == 1 && effects->saturation == 1 && effects->contrast == 1 && effects->brightness == 1 &&
        effects->color_red == 255 && effects->color_green == 255 && effects->color_blue == 255) {
        return;
    }
    uint32_t curve[256 + 3] = {0};
    for (int i = 0; i < 256 && effects->gamma != 1; i++) {
        curve[i] = (uint32_t)(powf((float)i / 255, 1 / effects->gamma) * (255 * 256) + 0.5f);
    }
    reel_effects_matrix(effects, work->matrix);
    work->table = effects->gamma != 1 ? curve : NULL;
    reel_workers_bands(work->workers, work->frame, effect_adjust_band, work);
    work->table = NULL;
}

static void effect_bevel_band(void *context, reel_box band, uint8_t *scratch) {
    const effect_work *work = context;
    const reel_kernels *kernels = work->workers->kernels;
    reel_bevel_taps taps = reel_effects_bevel_taps(work->effects);
    uint8_t *mean = scratch + 2 * reel_plane_stride(band);
    for (int32_t y = band.y0; y < band.y1; y++) {
        for (int32_t i = 0; i < taps.count; i++) {
            reel_point offset = {taps.first.x + taps.step.x * (float)i, taps.first.y + taps.step.y * (float)i};
            const uint8_t *tap =
                reel_plane_read(&work->alpha, kernels, (reel_box){band.x0, y, band.x1, y + 1}, offset, scratch);
            kernels->mix(mean, i == 0 ? tap : mean, tap, (reel_box_width(band) + 3) / 4,
                         (uint32_t)((512 / (i + 1) + 1) / 2));
        }
        reel_effect_row row = effect_row_of(work, band, y);
        row.first = mean;
        kernels->effect(REEL_PASS_BEVEL, &row);
    }
}

static void effect_rays(effect_work *work) {
    uint8_t levels[REEL_RAY_COUNT];
    uint32_t rays[REEL_RAY_COUNT + 3] = {0};
    reel_effects_rays(levels);
    for (int i = 0; i < REEL_RAY_COUNT; i++) rays[i] = levels[i];
    effect_run(work, REEL_PASS_RAYS, rays);
    work->table = NULL;
}

static void effect_bloom(effect_work *work) {
    if (work->effects->bloom != 0) {
        effect_run(work, REEL_PASS_BRIGHT, NULL);
        reel_box_blur blur = reel_effects_bloom_blur(work->effects);
        reel_blur_picture(work->workers, &work->copy, work->frame, (reel_blur){blur, blur, false});
    }
    effect_run(work, REEL_PASS_BLOOM, NULL);
}

static void effect_glitch_band(void *context, reel_box band, uint8_t *scratch) {
    (void)scratch;
    const effect_work *work = context;
    for (int32_t y = band.y0; y < band.y1; y++) {
        int32_t shift = reel_effects_glitch_shift(work->effects, y);
        size_t gap = (size_t)reel_min(shift > 0 ? shift : -shift, reel_box_width(band));
        size_t kept = (size_t)reel_box_width(band) - gap;
        uint32_t *row = reel_surface_at(work->picture, band.x0, y);
        memmove(shift > 0 ? row + gap : row, shift > 0 ? row : row + gap, kept * 4);
        memset(shift > 0 ? row : row + kept, 0, gap * 4);
    }
}

/* `count` pixels from (x, y) on, with the frame's edges repeated. */
static void effect_read_row(uint32_t *out, const reel_surface *from, reel_box frame, int32_t x, int32_t y,
                            int32_t count) {
    const uint32_t *row = reel_surface_at(from, frame.x0, reel_min(reel_max(y, frame.y0), frame.y1 - 1));
    int32_t first = reel_min(reel_max(frame.x0 - x, 0), count), last = reel_min(reel_max(frame.x1 - x, 0), count);
    for (int32_t i = 0; i < first; i++) out[i] = row[0];
    if (last > first) memcpy(out + first, row + (x + first - frame.x0), (size_t)(last - first) * 4);
    for (int32_t i = last; i < count; i++) out[i] = row[reel_box_width(frame) - 1];
}

static void effect_split_band(void *context, reel_box band, uint8_t *scratch) {
    const effect_work *work = context;
    int32_t shift = (int32_t)lroundf(10 * work->effects->pixel_scale), width = reel_box_width(band);
    uint32_t *red = (uint32_t *)(void *)scratch;
    for (int32_t y = band.y0; y < band.y1; y++) {
        effect_read_row(red, &work->copy, work->frame, band.x0 - shift, y, width);
        reel_effect_row row = effect_row_of(work, band, y);
        row.first = red;
        row.second = reel_surface_at(&work->copy, band.x0, reel_min(y + shift, work->frame.y1 - 1));
        work->workers->kernels->effect(REEL_PASS_SPLIT, &row);
    }
}

/* It writes the lower half and reads only the upper, so it needs no copy. */
static void effect_reflection_band(void *context, reel_box band, uint8_t *scratch) {
    const effect_work *work = context;
    int32_t width = reel_box_width(band), source;
    uint32_t *mirrored = (uint32_t *)(void *)scratch;
    for (int32_t y = band.y0; y < band.y1; y++) {
        float shift;
        if (!reel_effects_reflect(work->effects, y, &source, &shift)) continue;
        uint32_t *row = reel_surface_at(work->picture, band.x0, y);
        if (source < work->frame.y0) {
            memset(row, 0, (size_t)width * 4);
            continue;
        }
        float whole = floorf(shift);
        effect_read_row(mirrored, work->picture, work->frame, band.x0 + (int32_t)whole, source, width + 1);
        work->workers->kernels->mix(row, mirrored, mirrored + 1, width, (uint32_t)((shift - whole) * 256 + 0.5f));
    }
}

static void effect_films(effect_work *work) {
    const reel_effects *effects = work->effects;
    if (effects->old_film != 0) effect_run(work, REEL_PASS_OLD_FILM, NULL);
    if (effects->glitch_film != 0) reel_workers_bands(work->workers, work->frame, effect_glitch_band, work);
    if (effects->dot_film != 0) effect_run(work, REEL_PASS_DOTS, NULL);
    if (effects->rgb_film != 0) {
        reel_workers_bands(work->workers, work->frame, effect_copy_band, work);
        reel_workers_bands(work->workers, work->frame, effect_split_band, work);
    }
}

static void effect_set_frame(effect_work *work, reel_box frame) {
    work->frame = reel_box_intersect(frame, work->picture->box);
    work->copy = reel_surface_make(work->workers->filter_buffer, work->frame);
}

void reel_stage_effects_apply(const reel_workers *workers, const reel_effects *effects, const reel_surface *picture,
                              reel_box input) {
    effect_work work = {.workers = workers, .effects = effects, .picture = picture};
    reel_box frame = reel_effects_fill_box(effects) ? reel_box_union(input, reel_box_around(effects->box)) : input;
    effect_set_frame(&work, frame);
    effect_adjust(&work);
    if (effects->bevel != 0) {
        work.alpha = reel_blur_alpha(workers, picture, work.frame, (reel_blur){0});
        reel_workers_bands(workers, work.frame, effect_bevel_band, &work);
    }
    if (effects->godray_film != 0) effect_rays(&work);
    if (effects->bloom != 0 || effects->bloom_brightness != 1) effect_bloom(&work);
    effect_films(&work);

    /* Only the blur spills out of the box: cut off there, it would leave a hard edge. */
    reel_box_blur blur = reel_effects_blur(effects);
    reel_blur_picture(workers, picture, work.frame, (reel_blur){blur, blur, false});
    effect_set_frame(&work, reel_box_grow(frame, (reel_margins){blur.reach, blur.reach, blur.reach, blur.reach}));

    if (effects->shockwave != 0) {
        reel_workers_bands(workers, work.frame, effect_copy_band, &work);
        effect_run(&work, REEL_PASS_SHOCKWAVE, &work.copy);
    }
    if (effects->radius_alpha != 0) effect_run(&work, REEL_PASS_DISC, NULL);
    if (effects->reflection_film != 0) reel_workers_bands(workers, work.frame, effect_reflection_band, &work);
}
