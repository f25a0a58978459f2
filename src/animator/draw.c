/* Draws an animator's movie, and finds its bounds, parts and hits. Each of these visits the branches of picture.h, and
 * then the spawned tracks that lie on top. */
#include "animator/picture.h"
#include "base/error.h"
#include "draw/draw_list.h"
#include "keyframes/effects.h"
#include "movie/dressing.h"

/* One call's view of the character. `blend` points at `to_world`. */
typedef struct picture_view {
    reel_animator *animator;
    reel_branches branches;
    reel_blend_desc blend;
    reel_matrix to_world;
    reel_transform values; /* Only if the animator has keyframes. */
    float alpha;
} picture_view;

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

static void picture_place(picture_view *view, reel_animator *animator) {
    view->animator = animator;
    view->to_world = animator->transform;
    view->alpha = animator->alpha;
    if (!animator->channels) return;
    reel_animator_values(animator, &view->values);
    view->to_world = reel_matrix_multiply(view->to_world, reel_transform_matrix(&view->values));
    view->alpha *= reel_transform_alpha(&view->values);
}

/* Begins a use of the scratch, which picture_end() ends. */
static void picture_begin(picture_view *view, reel_animator *animator, reel_scratch *scratch, bool dissolves) {
    reel_scratch_begin(scratch);
    picture_place(view, animator);
    animator->pairs.clock++;
    view->blend = (reel_blend_desc){.pose = animator->pose,
                                    .parts = animator->controller->parts.items,
                                    .part_count = animator->controller->parts.count,
                                    .cache = &animator->pairs,
                                    .allocator = &animator->allocator,
                                    .scratch = scratch};
    view->blend.pose.transform = &view->to_world;
    view->branches =
        animator->pose.movie ? reel_compose_branches(animator, &view->blend, dissolves) : (reel_branches){0};
}

/* Returns false if memory ran out. */
static bool picture_end(const picture_view *view) {
    return reel_scratch_end(view->blend.scratch);
}

/* Called for each blend that shows. Returns false to stop. */
typedef bool picture_visitor(void *user, const reel_blend_desc *blend, float weight);

static bool picture_visit_branches(picture_view *view, picture_visitor *visit, void *user) {
    for (uint32_t i = 0; i < view->branches.count; i++) {
        const reel_branch *branch = &view->branches.items[i];
        view->blend.inputs = branch->inputs;
        view->blend.input_count = branch->count;
        if (branch->count > 0 && !visit(user, &view->blend, branch->weight)) return false;
    }
    return true;
}

static bool picture_visit_spawned(const picture_view *view, picture_visitor *visit, void *user) {
    const reel_animator *animator = view->animator;
    for (uint32_t i = 0; i < animator->controller->layer_count; i++) {
        const reel_layer_run *layer = &animator->layers[i];
        for (uint32_t t = 0; layer->spawn_count && t < layer->tracks.count; t++) {
            const reel_track *track = &layer->tracks.items[t];
            if (track->role != REEL_TRACK_SPAWNED || track->blends || track->handle->state->clip->keyframes) continue;
            reel_blend_input input = reel_track_input(animator, layer, track, reel_track_weight(layer, track));
            float weight = input.weight;
            input.weight = 1;
            input.additive = false;
            reel_blend_desc blend = view->blend;
            blend.inputs = &input;
            blend.input_count = 1;
            if (weight > 0 && !visit(user, &blend, weight)) return false;
        }
    }
    return true;
}

static void picture_visit_all(picture_view *view, picture_visitor *visit, void *user) {
    if (picture_visit_branches(view, visit, user)) picture_visit_spawned(view, visit, user);
}

static bool picture_add_bounds(void *user, const reel_blend_desc *blend, float weight) {
    (void)weight;
    reel_rect *all = user;
    *all = reel_rect_union(*all, reel_blend_bounds(blend));
    return true;
}

static bool picture_draw_faded(void *list, const reel_blend_desc *blend, float weight) {
    reel_draw_begin_fade(list, weight);
    reel_blend_draw(blend, list);
    reel_draw_end_fade(list, weight);
    return true;
}

static bool picture_draw_branch(void *list, const reel_blend_desc *blend, float weight) {
    reel_draw_branch(list, weight);
    reel_blend_draw(blend, list);
    return true;
}

static void picture_draw_tracks(picture_view *view, reel_draw_list *list) {
    /* As with a filter in Flash, the tint comes after the colour matrix. */
    const reel_coloring *coloring = &view->animator->coloring;
    if (coloring->has_matrix) {
        reel_draw_begin_group(list, REEL_BLEND_NORMAL, &coloring->color);
        reel_draw_color_matrix(list, coloring->matrix);
    } else if (coloring->has_color) {
        view->blend.color = &coloring->color;
    }
    bool mixes = view->branches.count > 1;
    if (mixes) reel_draw_begin_mix(list);
    picture_visit_branches(view, mixes ? picture_draw_branch : picture_draw_faded, list);
    if (mixes) reel_draw_end_or_undo(list);
    picture_visit_spawned(view, picture_draw_faded, list);
    if (coloring->has_matrix) reel_draw_end_or_undo(list);
}

static void picture_draw_with_effects(picture_view *view, reel_draw_list *list) {
    reel_rect box = {0};
    picture_visit_all(view, picture_add_bounds, &box);
    if (reel_rect_is_empty(box)) return;
    reel_matrix to_target = reel_matrix_multiply(list->camera, view->animator->transform);
    float pixel_scale = sqrtf(fabsf(to_target.a * to_target.d - to_target.b * to_target.c));
    reel_effects effects = reel_transform_effects(&view->values, reel_rect_transform(box, list->camera), pixel_scale);
    reel_draw_begin_group(list, REEL_BLEND_NORMAL, NULL);
    reel_draw_effects(list, &effects);
    picture_draw_tracks(view, list);
    reel_draw_end(list);
}

bool reel_animator_draw(reel_animator *animator, reel_draw_list *list) {
    if (!animator->pose.movie) return !list->failed;
    picture_view view;
    picture_begin(&view, animator, &list->scratch, true);
    if (view.alpha != 0) {
        reel_draw_begin_fade(list, view.alpha);
        if (animator->channels && reel_transform_has_effects(&view.values)) {
            picture_draw_with_effects(&view, list);
        } else {
            picture_draw_tracks(&view, list);
        }
        reel_draw_end_fade(list, view.alpha);
    }
    if (!picture_end(&view)) reel_draw_fail(list);
    return !list->failed;
}

reel_rect reel_animator_bounds(reel_animator *animator) {
    picture_view view;
    reel_rect bounds = {0};
    picture_begin(&view, animator, &animator->scratch, true);
    picture_visit_all(&view, picture_add_bounds, &bounds);
    return picture_end(&view) ? bounds : (reel_rect){0};
}

/* The arguments and result of a find, a hit test or a visit. Each uses only its own fields. */
typedef struct picture_question {
    const reel_part *part;
    reel_matrix *matrix;
    reel_point point;
    reel_hit *hit;
    float hit_weight;
    bool (*visit)(void *user, const reel_part_info *info);
    void *user;
    bool found;
} picture_question;

static bool picture_find(void *user, const reel_blend_desc *blend, float weight) {
    (void)weight;
    picture_question *question = user;
    question->found = reel_blend_find(blend, question->part, question->matrix);
    return !question->found;
}

bool reel_animator_find_part(reel_animator *animator, reel_part part, reel_matrix *matrix) {
    picture_view view;
    picture_question question = {.part = &part, .matrix = matrix};
    /* A dissolve shows a part in two places. Treating it as a pose fade gives one place, which moves between them. */
    picture_begin(&view, animator, &animator->scratch, false);
    picture_visit_all(&view, picture_find, &question);
    return picture_end(&view) && question.found;
}

static bool picture_hit_heaviest(void *user, const reel_blend_desc *blend, float weight) {
    picture_question *question = user;
    if (weight < question->hit_weight || !reel_blend_hit(blend, question->point, question->hit)) return true;
    question->hit_weight = weight;
    return question->found = true;
}

static bool picture_hit_topmost(void *user, const reel_blend_desc *blend, float weight) {
    (void)weight;
    picture_question *question = user;
    question->found |= reel_blend_hit(blend, question->point, question->hit);
    return true;
}

bool reel_animator_hit(reel_animator *animator, reel_point point, reel_hit *hit) {
    picture_view view;
    picture_question question = {.point = point, .hit = hit};
    picture_begin(&view, animator, &animator->scratch, true);
    picture_visit_branches(&view, picture_hit_heaviest, &question);
    picture_visit_spawned(&view, picture_hit_topmost, &question);
    return picture_end(&view) && question.found;
}

static bool picture_visit_parts(void *user, const reel_blend_desc *blend, float weight) {
    (void)weight;
    const picture_question *question = user;
    return reel_blend_visit(blend, question->visit, question->user);
}

bool reel_animator_visit(reel_animator *animator, bool (*visit)(void *user, const reel_part_info *info), void *user) {
    picture_view view;
    picture_begin(&view, animator, &animator->scratch, true);
    picture_visit_all(&view, picture_visit_parts, &(picture_question){.visit = visit, .user = user});
    return picture_end(&view);
}

static const reel_track *picture_heaviest_track(const reel_layer_run *layer) {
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
        const reel_track *track = picture_heaviest_track(&animator->layers[i]);
        if (track) pose = reel_track_pose(animator, track);
    }
    picture_view view;
    picture_place(&view, animator);
    animator->to_world = view.to_world;
    pose.transform = &animator->to_world;
    return pose;
}
