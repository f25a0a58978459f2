/* The rectangles around poses and their parts. */
#include <math.h>

#include "movie/pose/build.h"
#include "movie/pose/events.h"
#include "movie/pose/variants.h"
#include "movie/strays.h"

/* Deeper masks are taken to hide nothing, and deeper filters to spread all around. */
enum { BOUNDS_MAX_DEPTH = 32 };
/* Past this much work, an animation's bounds are the looser ones of the index. */
enum { BOUNDS_BUDGET = 1 << 23, BOUNDS_BUDGET_PER_KEY = 64 };

/* An open mask or group. Boxes are as in affine.h. */
typedef struct bounds_scope {
    reel_float4 outside; /* Around what came before it. */
    reel_float4 spread, clip;
    bool hides;
} bounds_scope;

typedef struct bounds_meter {
    reel_affine transform;
    reel_float4 box;
    bounds_scope scopes[BOUNDS_MAX_DEPTH];
    const reel_movie *movie;
    reel_point filter_scale;
    uint32_t depth;
    bool of_part; /* Only nodes that have `parts` are measured, even where they are transparent. */
    bool in_mask_shape;
} bounds_meter;

static reel_float4 bounds_nothing(void) {
    return reel_float4_all(INFINITY);
}

static bool bounds_is_empty(reel_float4 box) {
    return !(REEL_FLOAT4_AT(box, 0) < -REEL_FLOAT4_AT(box, 2) && REEL_FLOAT4_AT(box, 1) < -REEL_FLOAT4_AT(box, 3));
}

static reel_rect bounds_rect(reel_float4 box) {
    if (bounds_is_empty(box)) return (reel_rect){0};
    float left = REEL_FLOAT4_AT(box, 0), top = REEL_FLOAT4_AT(box, 1);
    return (reel_rect){left, top, -REEL_FLOAT4_AT(box, 2) - left, -REEL_FLOAT4_AT(box, 3) - top};
}

static void bounds_begin(bounds_meter *meter, const reel_movie *movie, const reel_matrix *transform) {
    reel_matrix matrix = transform ? *transform : reel_matrix_identity();
    meter->movie = movie;
    meter->transform = reel_affine_from(&matrix);
    meter->filter_scale = reel_filters_scale(&matrix);
    meter->box = bounds_nothing();
    meter->depth = 0;
    meter->of_part = meter->in_mask_shape = false;
}

static reel_rect bounds_shape_rect(const reel_movie *movie, const reel_node *shape, reel_affine matrix, bool as_mask) {
    if (shape->piece && !reel_rect_is_empty(shape->crop)) return shape->crop;
    reel_range fitting = reel_variants_that_fit(&movie->data, shape->shape, reel_node_ratio(movie, shape), as_mask);
    if (fitting.count == 0) return (reel_rect){0};
    const reel_variant *variant = reel_variants_nearest(&movie->data, fitting, matrix);
    return reel_variant_rect(&movie->data, variant, reel_variant_tiles(variant));
}

static void bounds_add_shape(bounds_meter *meter, const reel_node *shape) {
    if (!meter->of_part && !meter->in_mask_shape && !reel_node_shows(shape)) return;
    reel_affine matrix = reel_affine_multiply(meter->transform, reel_affine_from(&shape->world));
    reel_rect rect = bounds_shape_rect(meter->movie, shape, matrix, meter->in_mask_shape);
    if (reel_rect_is_empty(rect)) return;
    float right = rect.x + rect.width, bottom = rect.y + rect.height;
    reel_float4 box = reel_float4_box(reel_affine_apply_two(matrix, REEL_FLOAT4(rect.x, rect.y, right, rect.y)),
                                      reel_affine_apply_two(matrix, REEL_FLOAT4(right, bottom, rect.x, bottom)));
    meter->box = reel_float4_min(box, meter->box);
}

static void bounds_open(bounds_meter *meter, const reel_node *node) {
    bounds_scope scope = {.outside = meter->box, .spread = reel_float4_all(0), .clip = reel_float4_all(-INFINITY)};
    if (node->type == REEL_NODE_GROUP) {
        reel_spread spread = reel_filters_spread(&meter->movie->data, node->filters);
        reel_point scale = meter->filter_scale;
        scope.spread =
            REEL_FLOAT4(spread.left * scale.x, spread.top * scale.y, spread.right * scale.x, spread.bottom * scale.y);
        scope.hides = !meter->of_part && !reel_node_shows(node);
    }
    meter->in_mask_shape = node->type == REEL_NODE_MASK;
    if (meter->depth++ < BOUNDS_MAX_DEPTH) {
        meter->scopes[meter->depth - 1] = scope;
        meter->box = bounds_nothing();
    } else {
        bounds_scope *deepest = &meter->scopes[BOUNDS_MAX_DEPTH - 1];
        deepest->spread = reel_float4_add(deepest->spread, scope.spread);
    }
}

static void bounds_add(bounds_meter *meter, const reel_node *node) {
    if (node->type == REEL_NODE_SHAPE) {
        bounds_add_shape(meter, node);
    } else if (node->type == REEL_NODE_GROUP || node->type == REEL_NODE_MASK) {
        bounds_open(meter, node);
    } else if (node->type == REEL_NODE_MASKED) {
        meter->in_mask_shape = false;
        if (meter->depth - 1 >= BOUNDS_MAX_DEPTH) return;
        meter->scopes[meter->depth - 1].clip = meter->box;
        meter->box = bounds_nothing();
    } else if (node->type == REEL_NODE_END && meter->depth > 0 && --meter->depth < BOUNDS_MAX_DEPTH) {
        const bounds_scope *scope = &meter->scopes[meter->depth];
        reel_float4 inside = reel_float4_max(reel_float4_sub(meter->box, scope->spread), scope->clip);
        meter->box = scope->hides || bounds_is_empty(inside) ? scope->outside : reel_float4_min(inside, scope->outside);
    }
}

reel_rect reel_row_bounds(const reel_movie *movie, const reel_row *row, const reel_matrix *transform) {
    bounds_meter meter;
    bounds_begin(&meter, movie, transform);
    for (uint32_t i = 0; i < row->count; i++) bounds_add(&meter, reel_row_at(row, i));
    return bounds_rect(meter.box);
}

static void bounds_visit(void *user, reel_node *node, const reel_moment *moment, const reel_instance *instance) {
    (void)moment, (void)instance;
    bounds_meter *meter = user;
    if (!meter->of_part || node->parts) bounds_add(meter, node);
}

/* `part` may be NULL. */
static reel_rect bounds_of_pose(const reel_pose *pose, const reel_part *part) {
    bounds_meter meter;
    bounds_begin(&meter, pose->movie, pose->transform);
    meter.of_part = part != NULL;
    reel_build_pose(
        pose, &(reel_build_desc){.visit = bounds_visit, .user = &meter, .parts = part, .part_count = meter.of_part});
    return bounds_rect(meter.box);
}

reel_rect reel_pose_bounds(const reel_pose *pose) {
    return bounds_of_pose(pose, NULL);
}

reel_rect reel_pose_part_bounds(const reel_pose *pose, reel_part part) {
    return bounds_of_pose(pose, &part);
}

/* Around all that the animation's keys can ever show. */
static reel_float4 bounds_from_index(const bounds_meter *meter, const reel_pose *pose) {
    reel_moment moment;
    reel_clip root;
    reel_moment_begin(&moment, pose, &root);
    const reel_symbol_index *content = &moment.index->timelines[root.timeline].content;
    reel_matrix shift = reel_matrix_at(-moment.origin.x, -moment.origin.y, 1);
    reel_affine matrix = reel_affine_multiply(meter->transform, reel_affine_from(&shift));
    float across = content->margin * meter->filter_scale.x, down = content->margin * meter->filter_scale.y;
    return reel_float4_sub(reel_affine_box(matrix, reel_float4_load(content->rect)),
                           REEL_FLOAT4(across, down, across, down));
}

uint64_t reel_bounds_budget(const reel_movie *movie) {
    return BOUNDS_BUDGET + (uint64_t)movie->data.keys.count * BOUNDS_BUDGET_PER_KEY;
}

reel_rect reel_pose_animation_bounds(const reel_pose *pose) {
    return reel_pose_animation_bounds_within(pose, &(uint64_t){BOUNDS_BUDGET});
}

reel_rect reel_pose_animation_bounds_within(const reel_pose *pose, uint64_t *budget) {
    if (pose->animation >= pose->movie->data.animations.count) return (reel_rect){0};
    bounds_meter meter;
    bounds_begin(&meter, pose->movie, pose->transform);
    reel_pose frame = *pose;
    reel_float4 all = bounds_nothing();
    reel_strays strays = {.scale = fmaxf(meter.filter_scale.x, meter.filter_scale.y)};
    /* A part that rotates can be furthest out between two frames. */
    uint32_t steps = pose->smooth ? 4 : 1, count = reel_pose_playhead(pose).pass * steps;
    for (uint32_t i = 0; i < count; i++) {
        if (*budget == 0) return bounds_rect(reel_float4_min(bounds_from_index(&meter, pose), all));
        meter.box = bounds_nothing();
        frame.time = reel_movie_tick_time(pose->movie, i) / steps;
        uint64_t work = reel_build_pose(&frame, &(reel_build_desc){.visit = bounds_visit, .user = &meter});
        *budget -= work < *budget ? work : *budget;
        reel_strays_add_frame(&strays, bounds_rect(meter.box));
        all = reel_float4_min(meter.box, all);
    }
    return reel_without_strays(&strays, bounds_rect(all));
}
