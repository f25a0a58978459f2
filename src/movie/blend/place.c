/* Blending matrices down the tree. Each side is first carried by its blended parent, so a paired clip moves as one
 * piece with whatever is inside it, paired or not. */
#include "movie/blend/plan.h"
#include "movie/blend/turn.h"

void reel_plan_weigh(const reel_blend_desc *blend, uint32_t parts) {
    float *weights = blend->work->weights.items;
    float left = 1, taken = 0; /* By the layers above, and by this one. */
    for (uint32_t i = blend->input_count; i-- > 0;) {
        const reel_blend_input *input = &blend->inputs[i];
        if (i + 1 < blend->input_count && input[1].layer != input->layer) {
            left *= taken < 1 - 1e-6f ? 1 - taken : 0;
            taken = 0;
        }
        float weight = !input->masked || input->parts & parts ? input->weight : 0;
        if (input->role == REEL_INPUT_SHOWN) taken += weight;
        weights[i] = (input->role == REEL_INPUT_SUBTRACTED ? -weight : weight) * left;
    }
    blend->work->weighed_parts = parts;
}

/* A matrix as (a, b, c, d) and (c, d, tx, ty), which is how it lies in memory. */
typedef struct place_matrix {
    reel_wide axes, tail;
} place_matrix;

REEL_POSE_INLINE place_matrix place_load(const reel_matrix *matrix) {
    return (place_matrix){reel_wide_load(matrix), reel_wide_load((const float *)matrix + 2)};
}

REEL_POSE_INLINE void place_store(reel_matrix *matrix, place_matrix value) {
    reel_wide_store((float *)matrix + 2, value.tail);
    reel_wide_store(matrix, value.axes);
}

/* Only the second half of the result's `tail` has a meaning, and only that half of the child's is read. */
REEL_POSE_INLINE place_matrix place_carry(const reel_matrix *parent, place_matrix child) {
    reel_affine outer = reel_affine_from(parent);
    reel_wide axes =
        reel_affine_turn(&outer, REEL_WIDE_PICK(child.axes, 0, 0, 2, 2), REEL_WIDE_PICK(child.axes, 1, 1, 3, 3));
    return (place_matrix){axes, reel_affine_apply(&outer, REEL_WIDE_PICK(child.tail, 2, 3, 2, 3))};
}

/* Both axes, turned by a quarter. */
REEL_POSE_INLINE reel_wide place_across(reel_wide axes) {
    return reel_wide_mul(REEL_WIDE_PICK(axes, 1, 0, 3, 2), REEL_WIDE(-1, 1, -1, 1));
}

/* Turns both axes towards a direction of length 1. */
REEL_POSE_INLINE reel_wide place_turn(reel_wide axes, reel_point direction) {
    return reel_wide_add(reel_wide_mul(axes, reel_wide_all(direction.x)),
                         reel_wide_mul(place_across(axes), reel_wide_all(direction.y)));
}

/* Of the rotation that brings `from` nearest to `to`, at any length. */
REEL_POSE_INLINE reel_point place_direction(reel_wide from, reel_wide to) {
    reel_wide along = reel_wide_mul(from, to), across = reel_wide_mul(from, REEL_WIDE_PICK(to, 1, 0, 3, 2));
    along = reel_wide_add(along, REEL_WIDE_PICK(along, 2, 3, 0, 1));
    across = reel_wide_add(across, REEL_WIDE_PICK(across, 2, 3, 0, 1));
    along = reel_wide_add(along, REEL_WIDE_PICK(along, 1, 0, 3, 2));
    across = reel_wide_sub(across, REEL_WIDE_PICK(across, 1, 0, 3, 2));
    return (reel_point){REEL_WIDE_AT(along, 0), REEL_WIDE_AT(across, 0)};
}

REEL_POSE_INLINE bool place_is_mirrored(reel_wide axes) {
    reel_wide products = reel_wide_mul(axes, REEL_WIDE_PICK(axes, 3, 2, 1, 0));
    return REEL_WIDE_AT(products, 0) < REEL_WIDE_AT(products, 1);
}

/* Keeps the angle of that rotation in `turn`, and returns `axes` without it. What is left is scale and skew, which
 * blend as plain numbers. No rotation leads to a mirror image: that flips over. */
REEL_POSE_INLINE reel_wide place_unturn(reel_wide from, reel_wide axes, float *turn) {
    reel_point direction = place_direction(from, axes);
    float square = direction.x * direction.x + direction.y * direction.y;
    if (!(square > 1e-30f && square < 1e30f) || place_is_mirrored(from) != place_is_mirrored(axes)) {
        *turn = 0;
        return axes;
    }
    *turn = reel_turn_nearest(reel_turn_angle(direction), *turn);
    float scale = 1 / sqrtf(square);
    return place_turn(axes, (reel_point){direction.x * scale, -direction.y * scale});
}

/* What place_blend() comes to for two sides. Most are turned so little from each other that two terms of a series bend
 * the straight way between them into the arc. */
REEL_POSE_INLINE place_matrix place_between(place_matrix from, place_matrix to, float share, float *turn) {
    place_matrix result = {from.axes, reel_wide_lerp(from.tail, to.tail, share)};
    bool differ = reel_wide_any_less(reel_wide_min(from.axes, to.axes), reel_wide_max(from.axes, to.axes));
    if (!differ && *turn == 0) return result;
    reel_point direction = place_direction(from.axes, to.axes);
    if (!(direction.x > 5 * fabsf(direction.y) && fabsf(*turn) < REEL_HALF_TURN)) {
        result.axes = reel_wide_lerp(from.axes, place_unturn(from.axes, to.axes, turn), share);
        result.axes = place_turn(result.axes, reel_turn_direction(share * *turn));
        return result;
    }
    float slope = direction.y / direction.x, angle = slope * (1 - slope * slope * (1 / 3.0f));
    float bend = angle * share * (1 - share);
    reel_wide way = reel_wide_sub(to.axes, from.axes), done = reel_wide_mul(way, reel_wide_all(share));
    reel_wide arc =
        reel_wide_add(place_across(way), reel_wide_mul(reel_wide_sub(to.axes, done), reel_wide_all(angle / 2)));
    result.axes = reel_wide_sub(reel_wide_add(from.axes, done), reel_wide_mul(arc, reel_wide_all(bend)));
    *turn = angle;
    return result;
}

reel_matrix reel_plan_between(const reel_matrix *from, const reel_matrix *to, float share) {
    reel_matrix result;
    float turn = 0;
    place_store(&result, place_between(place_load(from), place_load(to), share, &turn));
    return result;
}

REEL_POSE_INLINE place_matrix place_side(const reel_node *nodes, const reel_matrix *places, bool one_parent,
                                         const reel_plan_side *side) {
    place_matrix own = place_load(&nodes[side->node].matrix);
    return one_parent ? own : place_carry(&places[side->parent], own);
}

/* The first side, moved towards each of the others by its share of the weight. */
static REEL_POSE_APART place_matrix place_blend(const reel_blend_desc *blend, const reel_plan_joint *joint,
                                                reel_plan_side *sides) {
    const reel_node *nodes = blend->work->nodes.items;
    const reel_matrix *places = blend->work->places.items;
    const float *weights = reel_plan_weights(blend, joint->parts);
    float total = 0, turn = 0;
    for (uint32_t i = 0; i < joint->side_count; i++) {
        if (blend->inputs[sides[i].input].role == REEL_INPUT_SHOWN) total += weights[sides[i].input];
    }
    place_matrix first = place_side(nodes, places, joint->one_parent, &sides[0]), result = first;
    if (!(total > 0)) return first;
    for (uint32_t i = 1; i < joint->side_count; i++) {
        if (!sides[i].counts) continue;
        float share = weights[sides[i].input];
        if (blend->inputs[sides[i].input].role == REEL_INPUT_SHOWN) share /= total;
        place_matrix other = place_side(nodes, places, joint->one_parent, &sides[i]);
        reel_wide axes = place_unturn(first.axes, other.axes, &sides[i].turn), factor = reel_wide_all(share);
        result.axes = reel_wide_add(result.axes, reel_wide_mul(reel_wide_sub(axes, first.axes), factor));
        result.tail = reel_wide_add(result.tail, reel_wide_mul(reel_wide_sub(other.tail, first.tail), factor));
        turn += share * sides[i].turn;
    }
    result.axes = place_turn(result.axes, reel_turn_direction(turn));
    return result;
}

bool reel_plan_place(const reel_blend_desc *blend, reel_blend_plan *plan) {
    reel_blend_work *work = blend->work;
    if (!REEL_PLAN_RESIZE(&work->allocator, &work->places, plan->joint_count) ||
        !REEL_PLAN_RESIZE(&work->allocator, &work->weights, blend->input_count)) {
        return false;
    }
    reel_plan_weigh(blend, 0);
    const reel_node *nodes = work->nodes.items;
    reel_matrix *places = work->places.items, *place = places;
    reel_plan_side *sides = plan->sides;
    *place++ = reel_matrix_identity();
    for (const reel_plan_joint *joint = plan->joints + 1, *end = plan->joints + plan->joint_count; joint != end;
         joint++) {
        place_matrix matrix = place_side(nodes, places, joint->one_parent, sides);
        if (joint->is_pair) {
            const float *weights = reel_plan_weights(blend, joint->parts);
            float weight = weights[sides[1].input],
                  share = weight > 0 ? weight / (weights[sides[0].input] + weight) : 0;
            matrix =
                place_between(matrix, place_side(nodes, places, joint->one_parent, &sides[1]), share, &sides[1].turn);
        } else if (joint->side_count > 1) {
            matrix = place_blend(blend, joint, sides);
        }
        place_store(place++, joint->one_parent ? place_carry(&places[sides->parent], matrix) : matrix);
        sides += joint->side_count;
    }
    return true;
}
