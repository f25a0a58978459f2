/* Works out a quad's edges and texel gradients, and which of the sampling loops can draw it. */
#include "render/cpu/quad.h"

#include "draw/texture.h"
#include "render/sampling.h"

enum { QUAD_MIN_WIDTH_TO_SKIP = 40, QUAD_PREFETCHED_ROWS = 4 };

typedef struct quad_point {
    double x, y;
} quad_point;

/* A texture coordinate in texels. One that misses a whole number only by rounding is put on it. */
static double quad_texel(float coordinate, uint32_t side) {
    double texel = (double)reel_clamp(coordinate, 0, 1) * side, whole = (int32_t)(texel + 0.5);
    return fabs(texel - whole) < 1.0 / 128 ? whole : texel;
}

/* `from` and `to` are the texels at two opposite edges of the quad. `gradient` is the share of the way between those
 * edges that one pixel covers in x and in y. Returns the first texel that may be read, or -1 if nothing shows. */
static int32_t quad_prepare_axis(reel_quad_axis *axis, double from, double to, quad_point gradient, quad_point corner,
                                 uint32_t side, bool tiled) {
    double start = from < to ? from : to, end = from < to ? to : from;
    int32_t first = (int32_t)start, last = (int32_t)end + (end > (int32_t)end);
    if (tiled) {
        first = reel_max(first - 1, 0);
        last = reel_min(last + 1, (int32_t)side);
    }
    double per_x = gradient.x * (to - from), per_y = gradient.y * (to - from);
    double footprint = sqrt(per_x * per_x + per_y * per_y);
    if (!(footprint > 1e-20 && footprint < 512 * (end - start))) return -1;

    float width = reel_sample_width((float)footprint);
    axis->step = reel_sample_step(width);
    double unit = 1.0 / axis->step, pixels = (end - start) / footprint;
    axis->at = (from - first + (0.5 - corner.x) * per_x + (0.5 - corner.y) * per_y) * unit;
    axis->per_x = per_x * unit;
    axis->per_y = per_y * unit;
    axis->size = (float)((last - first) * unit);
    axis->start = tiled ? -1e9f : (float)((start - first) * unit);
    axis->end = tiled ? 1e9f : (float)((end - first) * unit);
    axis->pixels_per_unit = tiled ? 1 : (float)(axis->step / footprint);
    axis->max_coverage = tiled || pixels > 1 ? 1 : (float)pixels;
    axis->width = reel_clamp(width * (float)unit, 1, 32);
    int32_t whole = (int32_t)axis->width, units = (last - first + axis->step - 1) / axis->step;
    axis->taps = reel_min(whole + (axis->width > (float)whole) + 1, units);
    axis->last_start = (float)(units - axis->taps);
    return first;
}

/* A tile's horizontal edge has no slope to cut spans with, so it limits the rows instead. */
static void quad_cut_rows(reel_quad_walk *walk, double y, bool is_top) {
    double row = ceil(y - 0.5) + walk->origin_y;
    if (is_top && row > walk->box.y0) walk->box.y0 = row < walk->box.y1 ? (int32_t)row : walk->box.y1;
    if (!is_top && row < walk->box.y1) walk->box.y1 = row > walk->box.y0 ? (int32_t)row : walk->box.y0;
}

static void quad_prepare_edges(reel_quad_walk *walk, const quad_point corners[4], bool clockwise, bool tiled) {
    for (int i = 0; i < 2; i++) {
        walk->left[i] = (reel_quad_edge){.x = -1e18};
        walk->right[i] = (reel_quad_edge){.x = 1e18};
    }
    for (int i = 0; i < 4; i++) {
        quad_point from = corners[i], to = corners[(i + 1) % 4];
        /* Taken from the top, an edge that two tiles share is the same line in both. */
        quad_point top = from.y < to.y ? from : to, bottom = from.y < to.y ? to : from;
        if (bottom.y - top.y <= 2.0 / 256) {
            if (tiled) quad_cut_rows(walk, top.y, (to.x > from.x) == clockwise);
            continue;
        }
        bool is_right = (to.y > from.y) == clockwise;
        double slope = (bottom.x - top.x) / (bottom.y - top.y);
        double fringe = tiled ? 0 : 0.5 * sqrt(1 + slope * slope);
        reel_quad_edge *side = is_right ? walk->right : walk->left;
        side[i % 2] = (reel_quad_edge){top.x - 0.5 + (is_right ? fringe : -fringe), top.y - 0.5, slope};
    }
}

static bool quad_axis_is_copied(const reel_quad_axis *axis, double gradient) {
    return gradient == 1 && axis->at - 0.5 == floor(axis->at) && axis->start == floorf(axis->start) &&
           axis->end == floorf(axis->end);
}

static reel_quad_shape quad_shape(const reel_quad_walk *walk, const quad_point corners[4]) {
    if (corners[0].y != corners[1].y || corners[1].x != corners[2].x || corners[2].y != corners[3].y ||
        corners[3].x != corners[0].x) {
        return REEL_QUAD_ROTATED;
    }
    if (quad_axis_is_copied(&walk->u, walk->u.per_x) && quad_axis_is_copied(&walk->v, walk->v.per_y))
        return REEL_QUAD_COPY;
    return walk->u.width < REEL_MAX_UPRIGHT_TAPS - 1 && walk->v.width < REEL_MAX_UPRIGHT_TAPS - 1 ? REEL_QUAD_UPRIGHT
                                                                                                  : REEL_QUAD_ROTATED;
}

static ptrdiff_t quad_prefetch_distance(const reel_quad_walk *walk) {
    float across = (float)walk->u.per_y, down = (float)walk->v.per_y;
    if (walk->shape != REEL_QUAD_ROTATED) down = down < 0 ? -1 : 1;
    ptrdiff_t rows = (ptrdiff_t)(reel_clamp(down, -32, 32) * QUAD_PREFETCHED_ROWS);
    return 4 * (rows * (ptrdiff_t)walk->stride + (ptrdiff_t)(reel_clamp(across, -32, 32) * QUAD_PREFETCHED_ROWS));
}

static void quad_prepare_skipper(reel_quad_walk *walk, const reel_texture *texture, int32_t column, int32_t row) {
    const reel_quad_axis *u = &walk->u, *v = &walk->v;
    if (reel_box_width(walk->box) < QUAD_MIN_WIDTH_TO_SKIP) return;
    double speed = fabs(u->per_x) > fabs(v->per_x) ? fabs(u->per_x) : fabs(v->per_x);
    walk->skipper = (reel_quad_skipper){
        .map = texture->empty_space,
        .columns = (int32_t)reel_empty_space_blocks(texture->pixels.width),
        .rows = (int32_t)reel_empty_space_blocks(texture->pixels.height),
        .u = (int64_t)column << 16,
        .v = (int64_t)row << 16,
        .du = (int64_t)(u->per_x * 65536),
        .dv = (int64_t)(v->per_x * 65536),
        /* Half the box, half a pixel of soft edge, and a texel for rounding. */
        .margin = (int32_t)(u->width > v->width ? u->width : v->width) + 2,
        .pixels_per_texel = speed > 1.0 / 256 ? (int32_t)(256 / speed) : 65536,
    };
}

bool reel_quad_prepare(reel_quad_walk *walk, const reel_quad *quad, const reel_texture *texture, bool tiled,
                       reel_box clip) {
    walk->box = clip;
    const float limit = REEL_BOX_LIMIT;
    walk->origin_x = (int32_t)floorf(reel_clamp((float)reel_quad_snap(quad->corners[0].x), -limit, limit));
    walk->origin_y = (int32_t)floorf(reel_clamp((float)reel_quad_snap(quad->corners[0].y), -limit, limit));
    quad_point corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = (quad_point){reel_quad_snap(quad->corners[i].x) - walk->origin_x,
                                  reel_quad_snap(quad->corners[i].y) - walk->origin_y};
    }
    quad_point across = {corners[1].x - corners[0].x, corners[1].y - corners[0].y};
    quad_point down = {corners[3].x - corners[0].x, corners[3].y - corners[0].y};
    double area = across.x * down.y - across.y * down.x;
    if (area == 0) return false;

    uint32_t width = texture->pixels.width, height = texture->pixels.height;
    int32_t column = quad_prepare_axis(&walk->u, quad_texel(quad->u0, width), quad_texel(quad->u1, width),
                                       (quad_point){down.y / area, -down.x / area}, corners[0], width, tiled);
    int32_t row = quad_prepare_axis(&walk->v, quad_texel(quad->v0, height), quad_texel(quad->v1, height),
                                    (quad_point){-across.y / area, across.x / area}, corners[0], height, tiled);
    if (column < 0 || row < 0) return false;
    walk->stride = texture->pixels.stride / 4;
    walk->texels = (const uint32_t *)(const void *)texture->pixels.data + (size_t)row * walk->stride + (size_t)column;
    quad_prepare_edges(walk, corners, area > 0, tiled);
    walk->shape = quad_shape(walk, corners);
    walk->skipper.map = NULL;
    walk->prefetch_bytes = quad_prefetch_distance(walk);
    if (walk->shape == REEL_QUAD_ROTATED && walk->u.step == 1 && walk->v.step == 1)
        quad_prepare_skipper(walk, texture, column, row);
    return !reel_box_is_empty(walk->box);
}
