/* Runs Flash's filters over a group's picture: blurs, glows, shadows, bevels, matrices and convolutions. */
#include "render/cpu/filters.h"

#include "render/cpu/blur.h"
#include "render/cpu/stage_effects.h"

/* One filter on one picture. */
typedef struct filters_step {
    const reel_workers *workers;
    const reel_surface *picture;
    const reel_filter *filter;
    const float *values; /* The whole list's. */
    reel_box input;      /* Around what the filter is given, even where that is outside the picture. */
    reel_box output;     /* What it has to make, inside the picture. */
} filters_step;

typedef struct filters_shading {
    const filters_step *step;
    reel_plane plane;
    reel_point offset;
    reel_shade shade;
} filters_shading;

typedef struct filters_matrix {
    const filters_step *step;
    float matrix[20];
} filters_matrix;

typedef struct filters_convolving {
    const filters_step *step;
    reel_surface straight;
    reel_convolution convolution;
} filters_convolving;

static reel_margins filters_convolution_margins(void) {
    const int32_t side = REEL_MAX_CONVOLUTION_SIDE / 2;
    return (reel_margins){side, side, side, side};
}

uint64_t reel_filters_scratch_bytes(reel_box area) {
    return reel_blur_lines_bytes(reel_max(reel_box_width(area), reel_box_height(area)));
}

uint64_t reel_filters_buffer_bytes(const reel_draw_data *data, const reel_mark *group, reel_box area) {
    for (uint32_t i = group->first; i < group->first + group->count; i++) {
        if (data->filters[i].type == REEL_FILTER_CONVOLUTION || data->filters[i].type == REEL_FILTER_EFFECTS) {
            return reel_surface_bytes(reel_box_grow(area, filters_convolution_margins()));
        }
    }
    return ((uint64_t)reel_plane_stride(area) * (uint64_t)reel_box_height(area) + 63) / 64 * 64;
}

static reel_blur filters_blur_of(const reel_filter *filter) {
    return (reel_blur){reel_box_blur_make(filter->blur_x, filter->passes),
                       reel_box_blur_make(filter->blur_y, filter->passes), true};
}

static float filters_finite(float value) {
    return isnan(value) ? 0 : reel_clamp(value, -1e6f, 1e6f);
}

static void filters_shade_band(void *context, reel_box band, uint8_t *scratch) {
    const filters_shading *shading = context;
    const reel_kernels *kernels = shading->step->workers->kernels;
    reel_point along = shading->offset, back = {-along.x, -along.y};
    for (reel_box row = {band.x0, band.y0, band.x1, band.y0 + 1}; row.y0 < band.y1; row.y0 = row.y1++) {
        const uint8_t *behind = reel_plane_read(&shading->plane, kernels, row, back, scratch), *ahead = behind;
        if (shading->shade.is_bevel) {
            ahead = reel_plane_read(&shading->plane, kernels, row, along, scratch + 2 * reel_plane_stride(row));
        }
        kernels->shade(reel_surface_at(shading->step->picture, row.x0, row.y0), behind, ahead, reel_box_width(row),
                       &shading->shade);
    }
}

/* Glows, shadows and bevels, with a colour or a gradient. */
static void filters_shade(const filters_step *step) {
    const reel_filter *filter = step->filter;
    bool has_ramp = filter->type == REEL_FILTER_GRADIENT_GLOW || filter->type == REEL_FILTER_GRADIENT_BEVEL;
    reel_shade shade = {
        .is_bevel = filter->type == REEL_FILTER_BEVEL || filter->type == REEL_FILTER_GRADIENT_BEVEL,
        .keeps_object = !(filter->flags & (REEL_FILTER_KNOCKOUT | REEL_FILTER_HIDE_OBJECT)),
        .place = filter->flags & REEL_FILTER_INNER ? REEL_SHADE_INNER : REEL_SHADE_OUTER,
        .strength = reel_clamp(filter->strength, 0, 65536),
    };
    if ((filter->flags & REEL_FILTER_ON_TOP) && (shade.is_bevel || has_ramp)) shade.place = REEL_SHADE_ON_TOP;
    bool is_whole_shadow = !shade.keeps_object && !(filter->flags & REEL_FILTER_KNOCKOUT);
    shade.is_cut_by_object = shade.place == REEL_SHADE_INNER || (shade.place == REEL_SHADE_OUTER && !is_whole_shadow);
    step->workers->kernels->premultiply(&shade.color, filter->color, 1);
    step->workers->kernels->premultiply(&shade.highlight, filter->highlight, 1);
    uint32_t ramp[256 + 3];
    if (has_ramp) {
        memset(ramp, 0, sizeof ramp);
        reel_filter_ramp(filter, step->values, (uint8_t(*)[4])ramp);
        shade.ramp = ramp;
    }
    reel_box content = reel_box_intersect(step->input, step->picture->box);
    filters_shading shading = {step, reel_blur_alpha(step->workers, step->picture, content, filters_blur_of(filter)),
                               reel_filter_offset(filter), shade};
    reel_workers_bands(step->workers, shade.place == REEL_SHADE_INNER ? content : step->output, filters_shade_band,
                       &shading);
}

static void filters_matrix_band(void *context, reel_box band, uint8_t *scratch) {
    (void)scratch;
    const filters_matrix *work = context;
    for (int32_t y = band.y0; y < band.y1; y++) {
        uint32_t *row = reel_surface_at(work->step->picture, band.x0, y);
        work->step->workers->kernels->color_matrix(row, reel_box_width(band), work->matrix, NULL);
    }
}

static void filters_color_matrix(const filters_step *step) {
    filters_matrix work = {.step = step};
    for (uint32_t i = 0; i < 20; i++) work.matrix[i] = filters_finite(step->values[step->filter->first_value + i]);
    reel_workers_bands(step->workers, step->output, filters_matrix_band, &work);
}

/* Makes the unpremultiplied copy that a convolution reads, with a border of the filter's colour or the repeated edge.
 */
static void filters_surround_band(void *context, reel_box band, uint8_t *scratch) {
    (void)scratch;
    const filters_convolving *work = context;
    const filters_step *step = work->step;
    reel_box content = reel_box_intersect(step->input, step->picture->box);
    bool clamps = step->filter->flags & REEL_FILTER_CLAMP;
    uint32_t beyond;
    memcpy(&beyond, step->filter->color, sizeof beyond);
    for (int32_t y = band.y0; y < band.y1; y++) {
        int32_t nearest = reel_min(reel_max(y, content.y0), content.y1 - 1);
        uint32_t *row = reel_surface_at(&work->straight, band.x0, y);
        int32_t first = 0, last = 0;
        if (!reel_box_is_empty(content) && (clamps || y == nearest)) {
            first = content.x0 - band.x0;
            last = content.x1 - band.x0;
            step->workers->kernels->unpremultiply(row + first, reel_surface_at(step->picture, content.x0, nearest),
                                                  last - first);
        }
        bool repeats = clamps && last > first;
        for (int32_t x = 0; x < first; x++) row[x] = repeats ? row[first] : beyond;
        for (int32_t x = last; x < reel_box_width(band); x++) row[x] = repeats ? row[last - 1] : beyond;
    }
}

static void filters_convolve_band(void *context, reel_box band, uint8_t *scratch) {
    (void)scratch;
    const filters_convolving *work = context;
    const reel_convolution *convolution = &work->convolution;
    for (int32_t y = band.y0; y < band.y1; y++) {
        const uint32_t *corner =
            reel_surface_at(&work->straight, band.x0 - convolution->columns / 2, y - convolution->rows / 2);
        work->step->workers->kernels->convolve(reel_surface_at(work->step->picture, band.x0, y), corner,
                                               work->straight.stride, reel_box_width(band), convolution);
    }
}

static void filters_convolve(const filters_step *step) {
    const float *values = step->values + step->filter->first_value;
    filters_convolving work = {
        .step = step,
        .straight =
            reel_surface_make(step->workers->filter_buffer, reel_box_grow(step->output, filters_convolution_margins())),
        .convolution = {.columns = (int32_t)values[0],
                        .rows = (int32_t)values[1],
                        .bias = filters_finite(values[3]),
                        .preserves_alpha = step->filter->flags & REEL_FILTER_PRESERVE_ALPHA},
    };
    float divisor = values[2] == 0 ? 1 : values[2];
    for (int32_t i = 0; i < work.convolution.columns * work.convolution.rows; i++) {
        work.convolution.weights[i] = filters_finite(values[4 + i] / divisor);
    }
    reel_workers_bands(step->workers, work.straight.box, filters_surround_band, &work);
    reel_workers_bands(step->workers, step->output, filters_convolve_band, &work);
}

void reel_filters_apply(const reel_workers *workers, const reel_draw_data *data, const reel_scope *scope,
                        const reel_surface *picture) {
    const reel_mark *group = &data->marks[scope->index];
    filters_step step = {.workers = workers, .picture = picture, .values = data->values, .input = scope->content};
    for (uint32_t i = group->first; i < group->first + group->count; i++) {
        step.filter = &data->filters[i];
        if (!reel_filter_is_usable(step.filter, step.values)) continue;
        reel_box bounds = reel_filter_bounds(step.filter, step.values, step.input);
        reel_box content = reel_box_intersect(step.input, picture->box);
        step.output = reel_box_intersect(bounds, picture->box);
        switch (step.filter->type) {
        case REEL_FILTER_BLUR: reel_blur_picture(workers, picture, content, filters_blur_of(step.filter)); break;
        case REEL_FILTER_COLOR_MATRIX: filters_color_matrix(&step); break;
        case REEL_FILTER_CONVOLUTION: filters_convolve(&step); break;
        case REEL_FILTER_EFFECTS: {
            reel_effects effects = reel_effects_read(step.filter, step.values);
            reel_stage_effects_apply(workers, &effects, picture, step.input);
            break;
        }
        default: filters_shade(&step);
        }
        step.input = bounds;
    }
}
