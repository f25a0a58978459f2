/* Drawing a blend, and the questions that can be asked of it. */
#include "movie/blend/pairs.h"
#include "movie/dressing.h"

/* One whole pose needs no row. Gives it, with `matrix` as its transform, if the blend is no more. */
static bool results_is_one_pose(const reel_blend_desc *blend, reel_pose *pose, reel_matrix *matrix) {
    const reel_blend_input *input = blend->inputs;
    if (blend->input_count != 1 || input->masked) return false;
    *pose = reel_blend_input_pose(blend, input, matrix);
    if (!input->matrix && input->shift.x == 0 && input->shift.y == 0) return true;
    if (pose->transform) *matrix = reel_matrix_multiply(*pose->transform, *matrix);
    pose->transform = matrix;
    return true;
}

static reel_matrix results_to_world(const reel_blend_desc *blend, const reel_node *node) {
    return blend->pose.transform ? reel_matrix_multiply(*blend->pose.transform, node->world) : node->world;
}

void reel_blend_draw(const reel_blend_desc *blend, reel_draw_list *list) {
    reel_pose pose;
    reel_matrix matrix;
    if (results_is_one_pose(blend, &pose, &matrix)) {
        reel_build_and_emit(&pose, blend->color, list);
        return;
    }
    bool is_dressed = reel_pose_is_dressed(&blend->pose);
    reel_row row = reel_blend_row(blend, !is_dressed, NULL, NULL);
    if (is_dressed) {
        reel_emit_dressed_row(&blend->pose, &row, list);
    } else {
        reel_emit_row(blend->pose.movie, &row, blend->pose.transform, list);
    }
}

reel_rect reel_blend_bounds(const reel_blend_desc *blend) {
    reel_pose pose;
    reel_matrix matrix;
    if (results_is_one_pose(blend, &pose, &matrix)) return reel_pose_bounds(&pose);
    reel_row row = reel_blend_row(blend, true, NULL, NULL);
    return reel_row_bounds(blend->pose.movie, &row, blend->pose.transform);
}

typedef struct results_search {
    const reel_part *part;
    bool found; /* In the pose that is being built. */
} results_search;

/* Gives the first node of each pose that the part means a `source` of 1. */
static void results_mark(void *user, reel_node *node, const reel_moment *moment, const reel_instance *instance) {
    results_search *search = user;
    if (node->parent == REEL_NONE) search->found = false;
    if (!instance || search->found || !reel_node_is_instance(node)) return;
    search->found = reel_part_means(moment, search->part, instance) ||
                    (instance->key != node->key && reel_part_means(moment, search->part, instance->parent));
    node->source = search->found;
}

bool reel_blend_find(const reel_blend_desc *blend, const reel_part *part, reel_matrix *matrix) {
    reel_pose pose;
    reel_matrix transform;
    if (results_is_one_pose(blend, &pose, &transform)) {
        reel_part_info info;
        if (!reel_pose_find(&pose, *part, &info)) return false;
        *matrix = info.matrix;
        return true;
    }
    reel_row row = reel_blend_row(blend, false, results_mark, &(results_search){part, false});
    float heaviest = 0;
    for (uint32_t i = 0; i < row.count; i++) {
        const reel_node *node = &row.items[i];
        if (!reel_node_is_instance(node) || !node->source || node->weight <= heaviest) continue;
        heaviest = node->weight;
        *matrix = results_to_world(blend, node);
    }
    return heaviest > 0;
}

/* What a node stands for: an instance, and then the shape that it wraps, if it does. */
typedef struct results_description {
    reel_part_info infos[2];
    uint32_t count;
} results_description;

/* A node's `source` counts from 1 in these. */
typedef struct results_descriptions {
    reel_scratch *scratch;
    results_description *items;
    uint32_t count, capacity;
} results_descriptions;

static void results_describe(void *user, reel_node *node, const reel_moment *moment, const reel_instance *instance) {
    results_descriptions *all = user;
    if (!instance || !reel_node_is_instance(node) || all->scratch->failed) return;
    if (all->count == all->capacity) {
        all->capacity = 2 * all->count + 16;
        all->items = reel_scratch_grow(all->scratch, all->items, all->count, all->capacity, sizeof *all->items);
        if (!all->items) return;
    }
    results_description *own = &all->items[all->count++];
    own->count = 0;
    if (instance->key != node->key) own->infos[own->count++] = reel_instance_describe(moment, instance->parent);
    own->infos[own->count++] = reel_instance_describe(moment, instance);
    node->source = all->count;
}

static reel_part_info results_info(const reel_blend_desc *blend, const results_descriptions *all, const reel_node *node,
                                   uint32_t which) {
    reel_part_info info = all->items[node->source - 1].infos[which];
    info.matrix = results_to_world(blend, node);
    return info;
}

bool reel_blend_hit(const reel_blend_desc *blend, reel_point point, reel_hit *hit) {
    reel_pose pose;
    reel_matrix matrix;
    if (results_is_one_pose(blend, &pose, &matrix)) return reel_pose_hit(&pose, point, hit);
    results_descriptions all = {.scratch = blend->scratch};
    reel_row row = reel_blend_row(blend, false, hit ? results_describe : NULL, &all);
    uint32_t at = reel_row_hit(blend->pose.movie, &row, blend->pose.transform, point);
    if (at == REEL_NONE || !hit) return at != REEL_NONE;
    hit->named = hit->shape = results_info(blend, &all, &row.items[at], all.items[row.items[at].source - 1].count - 1);
    for (; at != REEL_NONE && at > 0; at = row.items[at].parent) {
        reel_part_info info = results_info(blend, &all, &row.items[at], 0);
        if (!*info.name) continue;
        hit->named = info;
        break;
    }
    return true;
}

typedef struct results_visitor {
    bool (*visit)(void *user, const reel_part_info *info);
    void *user;
    bool goes_on;
} results_visitor;

static bool results_pass_on(void *user, const reel_part_info *info) {
    results_visitor *visitor = user;
    return visitor->goes_on = visitor->visit(visitor->user, info);
}

bool reel_blend_visit(const reel_blend_desc *blend, bool (*visit)(void *user, const reel_part_info *info), void *user) {
    reel_pose pose;
    reel_matrix matrix;
    if (results_is_one_pose(blend, &pose, &matrix)) {
        results_visitor visitor = {visit, user, true};
        reel_pose_visit(&pose, results_pass_on, &visitor);
        return visitor.goes_on;
    }
    results_descriptions all = {.scratch = blend->scratch};
    reel_row row = reel_blend_row(blend, false, results_describe, &all);
    for (uint32_t i = 1; i < row.count; i++) {
        const reel_node *node = &row.items[i];
        if (!reel_node_is_instance(node) || !(node->weight > 0) || node->piece > 1) continue;
        /* The second copy of a pair is the same instance, though it may show another shape. */
        const reel_node *first = &row.items[node->parent];
        bool is_known = node->flags & REEL_NODE_COPY && first->source && first->weight > 0 &&
                        all.items[first->source - 1].infos->symbol_id == all.items[node->source - 1].infos->symbol_id;
        uint32_t known = is_known ? 1 + (first->shape == node->shape) : 0;
        for (uint32_t which = known; which < all.items[node->source - 1].count; which++) {
            reel_part_info info = results_info(blend, &all, node, which);
            if (!visit(user, &info)) return false;
        }
    }
    return true;
}
