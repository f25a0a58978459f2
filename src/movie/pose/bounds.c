/* The rectangles around poses and their parts. */
#include <math.h>

#include "movie/pose/events.h"
#include "movie/pose/filters.h"
#include "movie/pose/variants.h"
#include "movie/pose/walk.h"

/* Deeper masks are taken to hide nothing, and deeper filters to spread all around. */
enum { BOUNDS_MAX_DEPTH = 32 };
/* Past this much work, an animation's bounds are the looser ones of the index. */
enum { BOUNDS_BUDGET = 1 << 23 };

/* An open mask or group. Boxes are as in wide.h. */
typedef struct bounds_scope {
    reel_wide outside; /* Around what came before it. */
    reel_wide spread, clip;
    bool hides;
} bounds_scope;

typedef struct bounds_meter {
    reel_affine transform;
    reel_wide box;
    bounds_scope scopes[BOUNDS_MAX_DEPTH];
    const reel_movie *movie;
    const reel_part *part; /* If not NULL, only what it means is measured, even where that is transparent. */
    reel_point filter_scale;
    uint32_t depth;
    bool in_mask_shape;
} bounds_meter;

static reel_wide bounds_nothing(void) {
    return reel_wide_all(INFINITY);
}

static bool bounds_is_empty(reel_wide box) {
    return !(REEL_WIDE_AT(box, 0) < -REEL_WIDE_AT(box, 2) && REEL_WIDE_AT(box, 1) < -REEL_WIDE_AT(box, 3));
}

static reel_rect bounds_rect(reel_wide box) {
    if (bounds_is_empty(box)) return (reel_rect){0};
    float left = REEL_WIDE_AT(box, 0), top = REEL_WIDE_AT(box, 1);
    return (reel_rect){left, top, -REEL_WIDE_AT(box, 2) - left, -REEL_WIDE_AT(box, 3) - top};
}

static void bounds_begin(bounds_meter *meter, const reel_movie *movie, const reel_matrix *transform) {
    reel_matrix matrix = transform ? *transform : reel_matrix_identity();
    meter->movie = movie;
    meter->transform = reel_affine_from(&matrix);
    meter->filter_scale = reel_filters_scale(&matrix);
    meter->box = bounds_nothing();
    meter->depth = 0;
    meter->part = NULL;
    meter->in_mask_shape = false;
}

static reel_rect bounds_shape_rect(const reel_movie *movie, const reel_entry *shape, const reel_affine *matrix,
                                   bool as_mask) {
    if (!reel_rect_is_empty(shape->crop)) return shape->crop;
    reel_range fitting = reel_variants_that_fit(&movie->data, shape->symbol, shape->ratio, as_mask);
    reel_range images = reel_variants_images(&movie->data, fitting, matrix);
    reel_rect rect = {0};
    for (uint32_t i = 0; i < images.count; i++) {
        rect = reel_rect_union(rect, movie->data.images.items[images.first + i].rect);
    }
    return rect;
}

static void bounds_add_shape(bounds_meter *meter, const reel_entry *shape) {
    if (!meter->part && !meter->in_mask_shape && !reel_entry_shows(shape)) return;
    reel_affine matrix = reel_affine_multiply(&meter->transform, &shape->matrix);
    reel_rect rect = bounds_shape_rect(meter->movie, shape, &matrix, meter->in_mask_shape);
    if (reel_rect_is_empty(rect)) return;
    float right = rect.x + rect.width, bottom = rect.y + rect.height;
    reel_wide box = reel_wide_box(reel_affine_apply(&matrix, REEL_WIDE(rect.x, rect.y, right, rect.y)),
                                  reel_affine_apply(&matrix, REEL_WIDE(right, bottom, rect.x, bottom)));
    meter->box = reel_wide_min(box, meter->box);
}

static void bounds_open(bounds_meter *meter, const reel_entry *entry) {
    bounds_scope scope = {.outside = meter->box, .spread = reel_wide_all(0), .clip = reel_wide_all(-INFINITY)};
    if (entry->type == REEL_ENTRY_GROUP) {
        reel_spread spread = reel_filters_spread(&meter->movie->data, entry->filters);
        reel_point scale = meter->filter_scale;
        scope.spread =
            REEL_WIDE(spread.left * scale.x, spread.top * scale.y, spread.right * scale.x, spread.bottom * scale.y);
        scope.hides = !meter->part && !reel_entry_shows(entry);
    }
    meter->in_mask_shape = entry->type == REEL_ENTRY_MASK;
    if (meter->depth++ < BOUNDS_MAX_DEPTH) {
        meter->scopes[meter->depth - 1] = scope;
        meter->box = bounds_nothing();
    } else {
        bounds_scope *deepest = &meter->scopes[BOUNDS_MAX_DEPTH - 1];
        deepest->spread = reel_wide_add(deepest->spread, scope.spread);
    }
}

static void bounds_add(bounds_meter *meter, const reel_entry *entry) {
    if (entry->type == REEL_ENTRY_SHAPE) {
        bounds_add_shape(meter, entry);
    } else if (entry->type == REEL_ENTRY_GROUP || entry->type == REEL_ENTRY_MASK) {
        bounds_open(meter, entry);
    } else if (entry->type == REEL_ENTRY_MASKED) {
        meter->in_mask_shape = false;
        if (meter->depth - 1 >= BOUNDS_MAX_DEPTH) return;
        meter->scopes[meter->depth - 1].clip = meter->box;
        meter->box = bounds_nothing();
    } else if (meter->depth > 0 && --meter->depth < BOUNDS_MAX_DEPTH) {
        const bounds_scope *scope = &meter->scopes[meter->depth];
        reel_wide inside = reel_wide_max(reel_wide_sub(meter->box, scope->spread), scope->clip);
        meter->box = scope->hides || bounds_is_empty(inside) ? scope->outside : reel_wide_min(inside, scope->outside);
    }
}

reel_rect reel_entries_bounds(const reel_movie *movie, const reel_entry *entries, uint32_t count,
                              reel_matrix transform) {
    bounds_meter meter;
    bounds_begin(&meter, movie, &transform);
    for (uint32_t i = 0; i < count; i++) bounds_add(&meter, &entries[i]);
    return bounds_rect(meter.box);
}

static bool bounds_is_inside(const reel_moment *moment, const reel_part *part, const reel_instance *instance) {
    while (instance && !reel_part_means(moment, part, instance)) instance = instance->parent;
    return instance != NULL;
}

static void bounds_read(void *user, const reel_moment *moment, const reel_entry *entry, const reel_instance *instance) {
    bounds_meter *meter = user;
    /* A mask counts with the clip that it is in, so that a mask that is asked about gives its own area. */
    bool of_mask = instance->style->clip_depth && entry->type != REEL_ENTRY_SHAPE;
    if (!meter->part || bounds_is_inside(moment, meter->part, of_mask ? instance->parent : instance)) {
        bounds_add(meter, entry);
    }
}

reel_rect reel_pose_bounds(const reel_pose *pose) {
    bounds_meter meter;
    bounds_begin(&meter, pose->movie, pose->transform);
    reel_pose_read(pose, bounds_read, &meter);
    return bounds_rect(meter.box);
}

reel_rect reel_pose_part_bounds(const reel_pose *pose, reel_part part) {
    if (part.length - 1 >= REEL_MAX_PART_STEPS) return (reel_rect){0};
    bounds_meter meter;
    bounds_begin(&meter, pose->movie, pose->transform);
    meter.part = &part;
    reel_pose_read(pose, bounds_read, &meter);
    return bounds_rect(meter.box);
}

/* Around all that the animation's keys can ever show. */
static reel_wide bounds_from_index(const bounds_meter *meter, const reel_pose *pose) {
    reel_moment moment;
    reel_clip root;
    reel_moment_begin(&moment, pose, &root);
    const reel_symbol_index *content = &moment.index->timelines[root.timeline].content;
    reel_matrix shift = reel_matrix_at(-moment.origin.x, -moment.origin.y, 1);
    reel_affine matrix = reel_affine_multiply(&meter->transform, &shift);
    float across = content->margin * meter->filter_scale.x, down = content->margin * meter->filter_scale.y;
    return reel_wide_sub(reel_affine_box(&matrix, reel_wide_load(content->rect)),
                         REEL_WIDE(across, down, across, down));
}

reel_rect reel_pose_animation_bounds(const reel_pose *pose) {
    if (pose->animation >= pose->movie->data.animations.count) return (reel_rect){0};
    bounds_meter meter;
    bounds_begin(&meter, pose->movie, pose->transform);
    reel_pose frame = *pose;
    /* A part that turns can be furthest out between two frames. */
    uint32_t steps = pose->smooth ? 4 : 1, count = reel_pose_playhead(pose).pass * steps;
    uint64_t work = 0;
    for (uint32_t i = 0; i < count; i++) {
        frame.time = reel_movie_tick_time(pose->movie, i) / steps;
        work += reel_pose_read(&frame, bounds_read, &meter);
        if (work > BOUNDS_BUDGET) return bounds_rect(reel_wide_min(bounds_from_index(&meter, pose), meter.box));
    }
    return bounds_rect(meter.box);
}
