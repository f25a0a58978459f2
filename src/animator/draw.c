/* Drawing and measuring an animator's movie: the branches of its state machine, then its spawned tracks. */
#include "animator/canvas.h"
#include "base/error.h"
#include "draw/draw_list.h"
#include "keyframes/effects.h"
#include "movie/blend/shelf.h"
#include "movie/pose/overrides.h"

/* So many animators in one frame of a list are a crowd. */
enum { CANVAS_CROWD = 32 };

/* One call's view of the character. `blend` points at `to_world`. */
typedef struct canvas_view {
    reel_animator *animator;
    reel_canvas *canvas;
    reel_blend_desc blend;
    reel_matrix to_world;
    reel_transform values; /* Only if the controller has keyframe clips. */
    float alpha;
} canvas_view;

void reel_animator_set_transform(reel_animator *animator, reel_matrix transform) {
    animator->transform = transform;
}

void reel_animator_set_alpha(reel_animator *animator, float alpha) {
    animator->alpha = alpha > 0 ? (alpha < 1 ? alpha : 1) : 0;
}

void reel_animator_set_smooth(reel_animator *animator, bool smooth) {
    animator->pose.smooth = smooth;
}

bool reel_animator_set_overrides(reel_animator *animator, const reel_overrides *overrides, reel_error *err) {
    if (overrides && overrides->movie != animator->pose.movie) {
        return reel_fail(err, REEL_BAD_VALUE, "these overrides were not made for the animator's movie");
    }
    animator->pose.overrides = overrides;
    return true;
}

void reel_canvas_destroy(reel_canvas *canvas) {
    if (!canvas) return;
    reel_allocator allocator = canvas->allocator;
    reel_blend_work_destroy(canvas->work);
    void *blocks[] = {canvas->sources.items, canvas->inputs.items, canvas->branches.items,
                      canvas->below.items,   canvas->shelf,        canvas};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(&allocator, blocks[i]);
}

static void canvas_free_workspace(void *canvas) {
    reel_canvas_destroy(canvas);
}

static reel_canvas *canvas_create(const reel_allocator *allocator) {
    reel_canvas *canvas = reel_allocate(allocator, 1, sizeof *canvas);
    if (!canvas) return NULL;
    *canvas = (reel_canvas){.work = reel_blend_work_create(allocator), .allocator = *allocator};
    if (canvas->work) return canvas;
    reel_canvas_destroy(canvas);
    return NULL;
}

/* The list's, or with no list the animator's. NULL if memory ran out. */
static reel_canvas *canvas_for(reel_animator *animator, reel_draw_list *list) {
    if (!list) {
        if (!animator->own_canvas) animator->own_canvas = canvas_create(&animator->allocator);
        return animator->own_canvas;
    }
    if (!list->workspace) {
        list->workspace = canvas_create(&list->allocator);
        list->free_workspace = canvas_free_workspace;
    }
    return list->workspace;
}

/* Clears the shelf when the list's frame proves to be a crowd's. Returns false if memory ran out. */
static bool canvas_count_member(reel_canvas *canvas, const reel_draw_list *list) {
    if (canvas->frame != list->frame) canvas->members = 0;
    canvas->frame = list->frame;
    if (++canvas->members != CANVAS_CROWD) return true;
    if (!canvas->shelf) canvas->shelf = reel_shelf_create(&canvas->allocator);
    if (canvas->shelf) reel_shelf_clear(canvas->shelf);
    return canvas->shelf != NULL;
}

static void canvas_place(canvas_view *view, reel_animator *animator) {
    view->animator = animator;
    view->to_world = animator->transform;
    view->alpha = animator->alpha;
    if (!animator->channels) return;
    reel_animator_values(animator, &view->values);
    view->to_world = reel_matrix_multiply(view->to_world, reel_transform_matrix(&view->values));
    view->alpha *= reel_transform_alpha(&view->values);
}

/* `list` may be NULL. Returns false if memory ran out. */
static bool canvas_begin(canvas_view *view, reel_animator *animator, reel_draw_list *list, bool dissolves) {
    reel_blend_memory_prefetch(&animator->pairs);
    view->canvas = canvas_for(animator, list);
    if (!view->canvas || (list && !canvas_count_member(view->canvas, list))) return false;
    animator->pairs.frame += animator->pairs_time != animator->time || animator->pairs_last_id != animator->last_id;
    animator->pairs_time = animator->time;
    animator->pairs_last_id = animator->last_id;

    canvas_place(view, animator);
    view->blend = (reel_blend_desc){.pose = animator->pose,
                                    .parts = animator->controller->parts.items,
                                    .part_count = animator->controller->parts.count,
                                    .memory = &animator->pairs,
                                    .allocator = &animator->allocator,
                                    .work = view->canvas->work,
                                    .shelf = view->canvas->members >= CANVAS_CROWD ? view->canvas->shelf : NULL};
    view->blend.pose.transform = &view->to_world;
    return reel_canvas_compose(view->canvas, animator, &view->blend, dissolves);
}

/* Called for each blend that shows. Returns false to stop. */
typedef bool canvas_visitor(void *user, const reel_blend_desc *blend, float weight);

static bool canvas_visit_branches(canvas_view *view, canvas_visitor *visit, void *user) {
    const reel_canvas *canvas = view->canvas;
    for (uint32_t i = 0; i < canvas->branches.count; i++) {
        const reel_canvas_branch *branch = &canvas->branches.items[i];
        if (!branch->count) continue;
        view->blend.inputs = &canvas->inputs.items[branch->first];
        view->blend.input_count = branch->count;
        if (!visit(user, &view->blend, branch->weight)) return false;
    }
    return true;
}

static bool canvas_visit_spawned(const canvas_view *view, canvas_visitor *visit, void *user) {
    const reel_animator *animator = view->animator;
    for (uint32_t i = 0; i < animator->controller->layer_count; i++) {
        const reel_layer_run *layer = &animator->layers[i];
        for (uint32_t t = 0; layer->spawn_count && t < layer->tracks.count; t++) {
            const reel_track *track = &layer->tracks.items[t];
            if (track->role != REEL_TRACK_SPAWNED || track->handle->state->clip->keyframes) continue;
            reel_blend_input input = reel_canvas_input(animator, layer, track, reel_track_weight(layer, track));
            float weight = input.weight;
            input.weight = 1;
            reel_blend_desc blend = view->blend;
            blend.inputs = &input;
            blend.input_count = 1;
            if (weight > 0 && !visit(user, &blend, weight)) return false;
        }
    }
    return true;
}

static bool canvas_add_bounds(void *user, const reel_blend_desc *blend, float weight) {
    (void)weight;
    reel_rect *all = user, bounds;
    if (!reel_blend_bounds(blend, &bounds)) return false;
    *all = reel_rect_union(*all, bounds);
    return true;
}

static bool canvas_measure(canvas_view *view, reel_rect *bounds) {
    *bounds = (reel_rect){0};
    return canvas_visit_branches(view, canvas_add_bounds, bounds) &&
           canvas_visit_spawned(view, canvas_add_bounds, bounds);
}

static bool canvas_has_effects(const canvas_view *view) {
    return view->animator->channels && reel_transform_has_effects(&view->values);
}

static void canvas_begin_fade(reel_draw_list *list, float alpha) {
    if (alpha >= 1) return;
    reel_draw_begin_mix(list);
    reel_draw_branch(list, alpha);
}

static void canvas_end_fade(reel_draw_list *list, float alpha) {
    if (alpha < 1) reel_draw_end_or_undo(list);
}

static bool canvas_draw_faded(void *list, const reel_blend_desc *blend, float weight) {
    canvas_begin_fade(list, weight);
    bool drawn = reel_blend_draw(blend, list);
    canvas_end_fade(list, weight);
    return drawn;
}

static bool canvas_draw_branch(void *list, const reel_blend_desc *blend, float weight) {
    reel_draw_branch(list, weight);
    return reel_blend_draw(blend, list);
}

static bool canvas_draw_tracks(canvas_view *view, reel_draw_list *list) {
    bool mixes = view->canvas->branches.count > 1;
    if (mixes) reel_draw_begin_mix(list);
    bool drawn = canvas_visit_branches(view, mixes ? canvas_draw_branch : canvas_draw_faded, list);
    if (mixes) reel_draw_end_or_undo(list);
    return drawn && canvas_visit_spawned(view, canvas_draw_faded, list);
}

static bool canvas_draw_with_effects(canvas_view *view, reel_draw_list *list) {
    reel_rect box;
    if (!canvas_measure(view, &box)) return false;
    if (reel_rect_is_empty(box)) return true;
    reel_matrix to_target = reel_matrix_multiply(list->camera, view->animator->transform);
    float pixel_scale = sqrtf(fabsf(to_target.a * to_target.d - to_target.b * to_target.c));
    reel_effects effects = reel_transform_effects(&view->values, reel_rect_transform(box, list->camera), pixel_scale);
    reel_draw_begin_group(list, REEL_BLEND_NORMAL, NULL);
    reel_draw_effects(list, &effects);
    bool drawn = canvas_draw_tracks(view, list);
    reel_draw_end(list);
    return drawn;
}

bool reel_animator_draw(reel_animator *animator, reel_draw_list *list) {
    if (!animator->pose.movie) return !list->failed;
    canvas_view view;
    if (!canvas_begin(&view, animator, list, true)) return false;
    if (view.alpha == 0) return !list->failed;
    canvas_begin_fade(list, view.alpha);
    bool drawn = canvas_has_effects(&view) ? canvas_draw_with_effects(&view, list) : canvas_draw_tracks(&view, list);
    canvas_end_fade(list, view.alpha);
    return drawn && !list->failed;
}

reel_rect reel_animator_bounds(reel_animator *animator) {
    canvas_view view;
    reel_rect bounds;
    bool measured = animator->pose.movie && canvas_begin(&view, animator, NULL, true) && canvas_measure(&view, &bounds);
    return measured ? bounds : (reel_rect){0};
}

typedef struct canvas_search {
    const reel_part *part;
    reel_matrix *matrix;
    bool found;
} canvas_search;

static bool canvas_find(void *user, const reel_blend_desc *blend, float weight) {
    (void)weight;
    canvas_search *search = user;
    return reel_blend_find(blend, search->part, search->matrix, &search->found) && !search->found;
}

bool reel_animator_find_part(reel_animator *animator, reel_part part, reel_matrix *matrix) {
    canvas_view view;
    canvas_search search = {&part, matrix, false};
    /* A dissolve shows a part in two places. What is attached to it moves from one to the other. */
    if (!animator->pose.movie || !canvas_begin(&view, animator, NULL, false)) return false;
    if (canvas_visit_branches(&view, canvas_find, &search)) canvas_visit_spawned(&view, canvas_find, &search);
    return search.found;
}

static const reel_track *canvas_heaviest_track(const reel_layer_run *layer) {
    const reel_track *heaviest = NULL;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        const reel_track *track = &layer->tracks.items[i];
        if (track->role == REEL_TRACK_SPAWNED || track->handle->state->clip->keyframes) continue;
        if (!heaviest || reel_track_weight(layer, track) >= reel_track_weight(layer, heaviest)) heaviest = track;
    }
    return heaviest;
}

reel_pose reel_animator_pose(reel_animator *animator) {
    reel_pose pose = animator->pose;
    pose.animation = REEL_NONE;
    for (uint32_t i = 0; i < animator->controller->layer_count && pose.animation == REEL_NONE; i++) {
        const reel_track *track = canvas_heaviest_track(&animator->layers[i]);
        if (track) pose = reel_track_pose(animator, track);
    }
    canvas_view view;
    canvas_place(&view, animator);
    animator->to_world = view.to_world;
    pose.transform = &animator->to_world;
    return pose;
}
