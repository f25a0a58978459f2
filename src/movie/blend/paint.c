/* Running a plan's steps: colours and opacities, into a draw list or into entries that are measured. */
#include "movie/blend/plan.h"
#include "movie/pose/painter.h"

typedef struct plan_painter {
    const reel_blend_desc *blend;
    const reel_blend_plan *plan;
    const reel_node *nodes;
    const reel_matrix *places;
    const reel_symbol_index *symbols;
    reel_painter painter; /* With no list, it makes entries. */
    reel_affine base;
    bool has_added, failed;
} plan_painter;

/* What is not in every input is whole for as long as it has half the weight, so that two parts which replace each other
 * never let the backdrop through. */
static inline float plan_opacity(float weight) {
    return weight < 0.5f ? 2 * weight : 1;
}

REEL_POSE_INLINE void plan_move_tint(reel_tint *tint, const reel_color_transform *toward, float share) {
    reel_tint other = reel_tint_from(toward);
    tint->multiply = reel_wide_lerp(tint->multiply, other.multiply, share);
    tint->add = reel_wide_lerp(tint->add, other.add, share);
}

/* Blends the colours of a step's nodes, and returns their weight. */
REEL_POSE_INLINE float plan_blend_tint(const plan_painter *painter, const reel_plan_step *step, reel_tint *tint) {
    const reel_plan_use *use = &painter->plan->uses[step->first_use], *end = use + step->use_count;
    const float *weights = reel_plan_weights(painter->blend, step->parts);
    float total = weights[use->input];
    *tint = reel_tint_from(&painter->nodes[use->node].color);
    while (++use != end) {
        float weight = weights[use->input];
        total += weight;
        if (weight > 0) plan_move_tint(tint, &painter->nodes[use->node].color, weight / total);
    }
    return total;
}

static reel_tint plan_tint_by_added(const plan_painter *painter, const reel_plan_joint *joint, reel_tint tint) {
    const reel_plan_side *side = &painter->plan->sides[joint->first_side];
    for (const reel_plan_side *end = side + joint->side_count; side != end; side++) {
        if (!side->counts || painter->blend->inputs[side->input].role == REEL_INPUT_SHOWN) continue;
        reel_tint other = reel_tint_from(&painter->nodes[side->node].color);
        reel_wide weight = reel_wide_all(painter->blend->work->weights.items[side->input]);
        tint.multiply = reel_wide_add(tint.multiply, reel_wide_mul(other.multiply, weight));
        tint.add = reel_wide_add(tint.add, reel_wide_mul(other.add, weight));
    }
    return tint;
}

/* `applied` is the opacity that the groups around it already have. */
REEL_POSE_INLINE void plan_fade_tint(reel_tint *tint, float opacity, float applied) {
    if (opacity >= applied) return;
    reel_wide factor = REEL_WIDE(1, 1, 1, opacity / applied);
    tint->multiply = reel_wide_mul(tint->multiply, factor);
    tint->add = reel_wide_mul(tint->add, factor);
}

static reel_entry *plan_add_entry(plan_painter *painter, reel_entry_type type, const reel_tint *tint) {
    reel_blend_work *work = painter->blend->work;
    if (!REEL_PUSH(&work->allocator, &work->entries, (reel_entry){.type = (uint8_t)type})) {
        painter->failed = true;
        return NULL;
    }
    reel_entry *entry = &work->entries.items[work->entries.count - 1];
    if (tint) reel_tint_store(&entry->color, tint);
    return entry;
}

static void plan_shape(plan_painter *painter, uint32_t symbol, uint32_t ratio, const reel_affine *matrix,
                       const reel_tint *tint, const reel_rect *crop) {
    if (painter->painter.list) {
        reel_paint_shape(&painter->painter, symbol, ratio, matrix, tint, crop);
        return;
    }
    reel_entry *entry = plan_add_entry(painter, REEL_ENTRY_SHAPE, tint);
    if (!entry) return;
    entry->matrix = reel_affine_matrix(matrix);
    entry->symbol = symbol;
    entry->ratio = (uint16_t)ratio;
    if (crop) entry->crop = *crop;
}

/* The long way to draw `art`, or else the step's morph or piece: shape by shape. */
static REEL_POSE_APART void plan_shapes(plan_painter *painter, const reel_plan_step *step, uint32_t art,
                                        reel_affine matrix, reel_tint tint) {
    if (step->art == REEL_PLAN_SHAPE) {
        const reel_node *node = &painter->nodes[painter->plan->uses[step->first_use].node];
        uint32_t ratio = reel_node_ratio(painter->blend->pose.movie, node);
        plan_shape(painter, step->symbol, ratio, &matrix, &tint, node->piece ? &node->crop : NULL);
        return;
    }
    const reel_symbol_index *symbol = &painter->symbols[art];
    for (uint32_t i = 0; i < symbol->still_count; i++) {
        const reel_leaf *leaf = &painter->blend->pose.movie->index->leaves.items[symbol->first_leaf + i];
        reel_affine placed = reel_affine_multiply(&matrix, &leaf->matrix);
        reel_tint own = reel_tint_multiply(&tint, &leaf->color);
        plan_shape(painter, leaf->symbol, 0, &placed, &own, NULL);
    }
}

REEL_POSE_INLINE void plan_draw(plan_painter *painter, const reel_plan_step *step, uint32_t art,
                                const reel_affine *matrix, const reel_tint *tint) {
    if (reel_tint_is_clear(tint)) return;
    if (REEL_POSE_RARELY(step->art == REEL_PLAN_SHAPE || !painter->painter.list)) {
        plan_shapes(painter, step, art, *matrix, *tint);
    } else {
        reel_paint_leaves(&painter->painter, &painter->symbols[art], matrix, tint, (reel_blend)step->blend);
    }
}

REEL_POSE_INLINE void plan_art(plan_painter *painter, const reel_plan_step *step, float applied) {
    reel_tint tint;
    float opacity = plan_opacity(plan_blend_tint(painter, step, &tint));
    if (REEL_POSE_RARELY(painter->has_added))
        tint = plan_tint_by_added(painter, &painter->plan->joints[step->joint], tint);
    plan_fade_tint(&tint, opacity, applied);
    reel_affine matrix = reel_affine_multiply(&painter->base, &painter->places[step->joint]);
    plan_draw(painter, step, step->symbol, &matrix, &tint);
}

/* Between the joint's sides that are on the same page as `node`, which is one of them. Other steps may draw the rest.
 */
REEL_POSE_INLINE reel_matrix plan_place_page(const plan_painter *painter, const reel_plan_step *step,
                                             const reel_node *node) {
    const reel_plan_joint *joint = &painter->plan->joints[step->joint];
    const reel_plan_side *side = &painter->plan->sides[joint->first_side], *end = side + joint->side_count;
    reel_matrix page = node->page;
    for (float total = 0; side != end; side++) {
        const reel_node *twin = &painter->nodes[side->node];
        if (twin->art != node->art || twin->symbol != node->symbol) continue;
        float weight = painter->blend->work->weights.items[side->input];
        page = total > 0 ? reel_plan_between(&page, &twin->page, weight / (total + weight)) : twin->page;
        total += weight;
    }
    return page;
}

/* The uses that are on the same page are one part. The newest is lowest, as it would be if the clip were taken apart.
 */
static REEL_POSE_APART void plan_pages(plan_painter *painter, const reel_plan_step *step, float applied) {
    const reel_node *nodes = painter->nodes;
    const reel_plan_use *first = &painter->plan->uses[step->first_use], *end = first + step->use_count;
    const float *weights = reel_plan_weights(painter->blend, step->parts);
    reel_affine clip = reel_affine_multiply(&painter->base, &painter->places[step->joint]);
    for (const reel_plan_use *use = end; use != first;) {
        use--;
        const reel_node *node = &nodes[use->node];
        const reel_plan_use *other = first;
        while (nodes[other->node].art != node->art) other++;
        if (other != use || node->art == REEL_NONE) continue;

        reel_tint tint = reel_tint_from(&node->color);
        float total = weights[use->input];
        while (++other != end) {
            float weight = weights[other->input];
            if (nodes[other->node].art != node->art || !(weight > 0)) continue;
            total += weight;
            plan_move_tint(&tint, &nodes[other->node].color, weight / total);
        }
        plan_fade_tint(&tint, plan_opacity(total), applied);
        reel_matrix page = plan_place_page(painter, step, node);
        reel_affine matrix = reel_affine_multiply(&clip, &page);
        plan_draw(painter, step, node->art, &matrix, &tint);
    }
}

static void plan_mark(plan_painter *painter, reel_entry_type type) {
    reel_draw_list *list = painter->painter.list;
    if (!list) {
        plan_add_entry(painter, type, NULL);
    } else if (type == REEL_ENTRY_MASK) {
        reel_draw_begin_mask_shape(list);
    } else if (type == REEL_ENTRY_MASKED) {
        reel_draw_begin_masked(list);
    } else {
        reel_draw_end_or_undo(list);
    }
}

/* A layer's parts may lie inside a group that is not one of them, so there it weighs as its heaviest content does. */
static float plan_content_weight(const plan_painter *painter, const reel_plan_step *scope) {
    float heaviest = 0;
    for (const reel_plan_step *step = scope + 1; step != painter->plan->steps + scope->end; step++) {
        if (step->type != REEL_NODE_ART) continue;
        reel_tint unused;
        float weight = plan_blend_tint(painter, step, &unused);
        if (weight > heaviest) heaviest = weight;
        if (heaviest >= 0.5f) break;
    }
    return heaviest;
}

static void plan_steps(plan_painter *painter, uint32_t first, uint32_t end, float applied);

/* A group that not every input has fades as a whole, so that what is inside it does not show through itself. */
static REEL_POSE_APART void plan_group(plan_painter *painter, uint32_t index, float applied) {
    const reel_plan_step *step = &painter->plan->steps[index];
    const reel_node *node = &painter->nodes[painter->plan->uses[step->first_use].node];
    reel_tint tint;
    float weight = plan_blend_tint(painter, step, &tint);
    float opacity = plan_opacity(painter->blend->part_count ? plan_content_weight(painter, step) : weight);
    if (!(opacity > 0) || node->type != REEL_NODE_GROUP) return;
    plan_fade_tint(&tint, opacity, applied);
    /* This mode keeps what its alpha covers, so it fades towards opaque. */
    if (opacity < applied && step->blend == REEL_BLEND_ALPHA) REEL_WIDE_AT(tint.add, 3) += 1 - opacity / applied;
    if (reel_tint_is_clear(&tint) && step->blend != REEL_BLEND_ALPHA) return;

    if (painter->painter.list) {
        reel_color_transform color;
        reel_tint_store(&color, &tint);
        reel_paint_group(&painter->painter, (reel_blend)step->blend, &color, node->filters);
    } else {
        reel_entry *entry = plan_add_entry(painter, REEL_ENTRY_GROUP, &tint);
        if (entry) entry->blend = step->blend;
        if (entry) entry->filters = node->filters;
    }
    plan_steps(painter, index + 1, step->end - 1, opacity < applied ? opacity : applied);
    plan_mark(painter, REEL_ENTRY_END);
}

static REEL_POSE_APART void plan_mask(plan_painter *painter, uint32_t index, float applied) {
    const reel_plan_step *steps = painter->plan->steps;
    uint32_t at = index + 1;
    plan_mark(painter, REEL_ENTRY_MASK);
    for (; steps[at].type != REEL_NODE_MASKED; at++) {
        reel_affine matrix = reel_affine_multiply(&painter->base, &painter->places[steps[at].joint]);
        plan_shapes(painter, &steps[at], steps[at].symbol, matrix, reel_tint_identity());
    }
    plan_mark(painter, REEL_ENTRY_MASKED);
    plan_steps(painter, at + 1, steps[index].end - 1, applied);
    plan_mark(painter, REEL_ENTRY_END);
}

static void plan_steps(plan_painter *painter, uint32_t first, uint32_t end, float applied) {
    const reel_plan_step *steps = painter->plan->steps;
    for (uint32_t i = first; i < end;) {
        if (steps[i].type == REEL_NODE_ART) {
            if (steps[i].art == REEL_PLAN_PAGES) {
                plan_pages(painter, &steps[i++], applied);
            } else {
                plan_art(painter, &steps[i++], applied);
            }
            continue;
        }
        if (steps[i].type == REEL_NODE_GROUP) plan_group(painter, i, applied);
        if (steps[i].type == REEL_NODE_MASK) plan_mask(painter, i, applied);
        i = steps[i].end;
    }
}

static void plan_run(plan_painter *painter, reel_matrix base) {
    painter->base = reel_affine_from(&base);
    painter->nodes = painter->blend->work->nodes.items;
    painter->places = painter->blend->work->places.items;
    painter->symbols = painter->blend->pose.movie->index->symbols;
    painter->has_added = reel_blend_has_added(painter->blend);
    plan_steps(painter, 0, painter->plan->step_count, 1);
}

void reel_plan_paint(const reel_blend_desc *blend, const reel_blend_plan *plan, reel_draw_list *list) {
    plan_painter painter = {.blend = blend, .plan = plan};
    plan_run(&painter, reel_painter_begin(&painter.painter, blend->pose.movie, blend->pose.transform, list));
}

bool reel_plan_bounds(const reel_blend_desc *blend, const reel_blend_plan *plan, reel_rect *bounds) {
    plan_painter painter = {.blend = blend, .plan = plan};
    reel_blend_work *work = blend->work;
    work->entries.count = 0;
    plan_run(&painter, reel_matrix_identity());
    if (painter.failed) return false;
    reel_matrix transform = blend->pose.transform ? *blend->pose.transform : reel_matrix_identity();
    *bounds = reel_entries_bounds(blend->pose.movie, work->entries.items, work->entries.count, transform);
    return true;
}
