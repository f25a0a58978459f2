/* The fast path for thin, round strokes: each texel's coverage comes from its distance to the line. */
#include "convert/raster/curve.h"
#include "convert/raster/stroke.h"

/* In texels. A line is covered in short pieces, so that their bounding boxes hold little else. */
enum { MAX_WIDTH = 10, MAX_PIECE = 8, LANES = 8, MAX_ROW = 3 * LANES };

typedef struct thin_pen {
    reel_canvas *canvas;
    float reach; /* The distance from the line at which coverage ends. */
    float peak;  /* The coverage on the line, in 0..255. */
    reel_extent box;
} thin_pen;

bool reel_stroke_is_thin_and_round(const cairo_matrix_t *m, const swf_stroke *stroke, double width) {
    bool round =
        stroke->join == SWF_JOIN_ROUND && stroke->start_cap == SWF_CAP_ROUND && stroke->end_cap == SWF_CAP_ROUND;
    return round && m->xx == m->yy && m->xy == 0 && m->yx == 0 && fabs(m->xx) * width <= MAX_WIDTH;
}

static void cover_piece(const thin_pen *pen, reel_vector from, reel_vector to) {
    const reel_canvas *canvas = pen->canvas;
    reel_extent ends = {from.x, from.y, from.x, from.y};
    reel_extent_add(&ends, to.x, to.y);
    double margin = pen->reach - 0.5;
    int32_t left = reel_floor_within(ends.left - margin, canvas->width),
            top = reel_floor_within(ends.top - margin, canvas->height);
    int32_t count = reel_min(reel_floor_within(ends.right + margin + 1, canvas->width) - left, MAX_ROW);
    int32_t bottom = reel_floor_within(ends.bottom + margin + 1, canvas->height);
    float along_x = (float)(to.x - from.x), along_y = (float)(to.y - from.y), first_x = (float)(left + 0.5 - from.x);
    float inverse = 1 / (along_x * along_x + along_y * along_y + 1e-12f), reach = pen->reach, peak = pen->peak;
    for (int32_t row = top; row < bottom; row++) {
        float y = (float)(row + 0.5 - from.y);
        int32_t levels[MAX_ROW];
        for (int32_t start = 0; start < count; start += LANES) {
            for (int32_t i = start; i < start + LANES; i++) {
                float x = first_x + (float)i, at = (x * along_x + y * along_y) * inverse;
                at = 0.5f * (fabsf(at) - fabsf(at - 1) + 1); /* Clamps to 0..1, with no branch to stop vectorising. */
                float off_x = x - at * along_x, off_y = y - at * along_y;
                levels[i] = (int32_t)(255 * (reach - sqrtf(off_x * off_x + off_y * off_y)) + 0.5f);
            }
        }
        uint8_t *coverage = canvas->coverage + row * canvas->coverage_stride + left;
        for (int32_t i = 0; i < count; i++)
            coverage[i] = (uint8_t)reel_max(reel_min(levels[i], (int32_t)peak), coverage[i]);
    }
}

static void cover_line(thin_pen *pen, reel_vector from, reel_vector to) {
    reel_extent_add(&pen->box, to.x, to.y);
    double across = fabs(to.x - from.x), down = fabs(to.y - from.y);
    int32_t pieces = reel_floor_within((across > down ? across : down) / MAX_PIECE, INT16_MAX) + 1;
    reel_vector step = {(to.x - from.x) / pieces, (to.y - from.y) / pieces};
    for (int32_t i = 0; i < pieces; i++) {
        reel_vector start = {from.x + i * step.x, from.y + i * step.y};
        cover_piece(pen, start, (reel_vector){start.x + step.x, start.y + step.y});
    }
}

reel_extent reel_stroke_cover_thin(reel_canvas *canvas, const cairo_matrix_t *matrix, const reel_contour *contours,
                                   uint32_t count, double width) {
    double texels = fabs(matrix->xx) * width;
    thin_pen pen = {canvas, (float)(texels / 2 + 0.5), (float)(255 * fmin(texels, 1) + 0.5), reel_extent_none()};
    for (uint32_t i = 0; i < count; i++) {
        const swf_path *path = contours[i].path;
        reel_vector at = reel_to_texels(matrix, path->from);
        reel_extent_add(&pen.box, at.x, at.y);
        for (const swf_edge *edge = path->edges; edge != path->edges + path->edge_count; edge++) {
            reel_quadratic curve = reel_quadratic_of(matrix, edge, at, reel_to_texels(matrix, edge->to));
            for (int step = 1; step <= curve.steps; step++) {
                reel_vector next = reel_quadratic_at(&curve, step);
                cover_line(&pen, at, next);
                at = next;
            }
        }
    }
    return reel_extent_grow(pen.box, pen.reach, pen.reach);
}
