/* Counts the pixels that a frame's quads, masks and filters will pass over. */
#include "render/cpu/work.h"

#include "draw/filter_math.h"
#include "draw/texture.h"

enum { WORK_MAX_TEXELS_PER_PIXEL = 32 * 32, WORK_OF_EFFECTS = 32 };

static double work_pixels(reel_box box) {
    return (double)reel_box_width(box) * reel_box_height(box);
}

static double work_of_batch(const reel_scopes *scopes, const reel_draw_data *data, const reel_batch *batch,
                            reel_box clip) {
    if (!batch->texture) return 0;
    double work = 0, page = (double)batch->texture->pixels.width * batch->texture->pixels.height;
    for (uint32_t i = batch->first_quad; i < batch->first_quad + batch->quad_count; i++) {
        const reel_quad *quad = &data->quads[i];
        double pixels = work_pixels(reel_box_intersect(scopes->quad_boxes.items[i], clip));
        if (pixels == 0) continue;
        /* A minified quad reads more texels than it has pixels. */
        double texels = page * reel_clamp(fabsf((quad->u1 - quad->u0) * (quad->v1 - quad->v0)), 0, 1);
        double each = texels / work_pixels(scopes->quad_boxes.items[i]);
        work += pixels * (1 + (each < WORK_MAX_TEXELS_PER_PIXEL ? each : WORK_MAX_TEXELS_PER_PIXEL) / 2);
    }
    return work;
}

static double work_passes_of_filter(const reel_filter *filter, const float *values) {
    if (!reel_filter_is_usable(filter, values)) return 0;
    switch (filter->type) {
    case REEL_FILTER_EFFECTS: return WORK_OF_EFFECTS;
    case REEL_FILTER_COLOR_MATRIX: return 2;
    case REEL_FILTER_CONVOLUTION: return 2 + values[filter->first_value] * values[filter->first_value + 1];
    default:
        return 2 + reel_box_blur_make(filter->blur_x, filter->passes).passes +
               reel_box_blur_make(filter->blur_y, filter->passes).passes;
    }
}

static double work_of_scope(const reel_scopes *scopes, const reel_draw_data *data, const reel_scope *scope) {
    if (scope->type == REEL_SCOPE_BATCH)
        return work_of_batch(scopes, data, &data->batches[scope->index], scope->bounds);
    /* A branch is mixed in over the whole of its mix, even where it draws nothing. */
    if (scope->type == REEL_SCOPE_BRANCH) return work_pixels(scopes->tree.items[scope->parent].bounds);
    if (reel_box_is_empty(scope->bounds)) return 0;
    const reel_mark *mark = &data->marks[scope->index];
    double work = work_pixels(scope->area);
    for (uint32_t i = mark->first; scope->type != REEL_SCOPE_MIX && i < mark->first + mark->count; i++) {
        work += scope->type == REEL_SCOPE_MASK
                    ? work_of_batch(scopes, data, &data->mask_batches[i], scope->bounds)
                    : work_pixels(scope->area) * work_passes_of_filter(&data->filters[i], data->values);
    }
    return work;
}

double reel_work_estimate(const reel_scopes *scopes, const reel_draw_data *data) {
    double work = 0;
    for (uint32_t i = 1; i < scopes->tree.count; i++) work += work_of_scope(scopes, data, &scopes->tree.items[i]);
    return work;
}
