/* Blending matrices down the tree. A pair is blended in the space of its anchor and then carried by it, so a paired
 * clip moves as one piece with whatever is inside it, paired or not. */
#include "movie/blend/pairs.h"

#define PLACE_PI 3.14159265f
/* A matrix is thin if it leaves a square about this much as wide as it is long. */
#define PLACE_THIN 0.1f
/* It is tiny if it leaves less than this of an area. */
#define PLACE_TINY 0.002f

/* The angle that points the same way as `angle` and is nearest to `near`. Both are of a modest size. */
REEL_INLINE float place_nearest(float angle, float near) {
    if (!REEL_UNLIKELY(fabsf(near - angle) > PLACE_PI)) return angle;
    return angle + 2 * PLACE_PI * floorf((near - angle) / (2 * PLACE_PI) + 0.5f);
}

/* The cosine and sine of each angle. Polynomials are faster than libm, and the same on every machine. */
REEL_INLINE reel_float4 place_directions(float first, float second) {
    static const float terms[5][4] = {{-2.20683612e-7f, -2.05498567e-8f, -2.20683612e-7f, -2.05498567e-8f},
                                      {2.42284857e-5f, 2.70513656e-6f, 2.42284857e-5f, 2.70513656e-6f},
                                      {-1.38612651e-3f, -1.98144496e-4f, -1.38612651e-3f, -1.98144496e-4f},
                                      {4.16608182e-2f, 8.33268521e-3f, 4.16608182e-2f, 8.33268521e-3f},
                                      {-0.499995968f, -0.16666612f, -0.499995968f, -0.16666612f}};
    reel_float4 firsts = REEL_FLOAT4(1, place_nearest(first, 0), 1, place_nearest(second, 0));
    reel_float4 squares = REEL_FLOAT4_PICK(reel_float4_mul(firsts, firsts), 1, 1, 3, 3), sum = reel_float4_load(terms);
    for (int i = 1; i < 5; i++) sum = reel_float4_add(reel_float4_mul(sum, squares), reel_float4_load(terms[i]));
    return reel_float4_add(firsts, reel_float4_mul(sum, reel_float4_mul(squares, firsts)));
}

/* Both axes, rotated by a right angle. */
REEL_INLINE reel_float4 place_across(reel_float4 axes) {
    return reel_float4_mul(REEL_FLOAT4_PICK(axes, 1, 0, 3, 2), REEL_FLOAT4(-1, 1, -1, 1));
}

/* Rotates both axes by the direction in the first two lanes. */
REEL_INLINE reel_float4 place_rotate(reel_float4 axes, reel_float4 direction) {
    return reel_float4_add(reel_float4_mul(axes, REEL_FLOAT4_PICK(direction, 0, 0, 0, 0)),
                           reel_float4_mul(place_across(axes), REEL_FLOAT4_PICK(direction, 1, 1, 1, 1)));
}

/* The sum of the products, in every lane. With `from` and `to` it is the cosine of the rotation that brings the one
 * nearest to the other, and with `from` turned across its sine, both at the same length. */
REEL_INLINE reel_float4 place_dot(reel_float4 from, reel_float4 to) {
    return reel_float4_fold(reel_axes_dot(from, to));
}

/* The angle of that rotation, as near as can be to another. No rotation leads to a mirror image: that flips over. */
static REEL_NOINLINE float place_angle(reel_float4 from, reel_float4 to, float near) {
    reel_point direction = {REEL_FLOAT4_AT(place_dot(from, to), 0),
                            REEL_FLOAT4_AT(place_dot(place_across(from), to), 0)};
    reel_float4 a = reel_float4_mul(from, REEL_FLOAT4_PICK(from, 3, 2, 1, 0));
    reel_float4 b = reel_float4_mul(to, REEL_FLOAT4_PICK(to, 3, 2, 1, 0));
    float x = fabsf(direction.x), y = fabsf(direction.y), most = x > y ? x : y;
    if (!(x + y > 1e-15f && x + y < 1e15f) ||
        (REEL_FLOAT4_AT(a, 0) < REEL_FLOAT4_AT(a, 1)) != (REEL_FLOAT4_AT(b, 0) < REEL_FLOAT4_AT(b, 1)))
        return 0;
    /* Abramowitz and Stegun, 4.4.47, which is good to 1e-5. */
    float slope = (x < y ? x : y) / most, square = slope * slope;
    float angle =
        slope *
        (0.9998660f + square * (-0.3302995f + square * (0.1801410f + square * (-0.0851330f + square * 0.0208351f))));
    if (x < y) angle = PLACE_PI / 2 - angle;
    if (direction.x < 0) angle = PLACE_PI - angle;
    return place_nearest(copysignf(angle, direction.y), near);
}

/* What is left without the rotation is scale and skew, which blend as plain numbers. Most pairs differ by so little
 * that two terms of a series bend the straight way between them into the arc. */
REEL_INLINE reel_affine place_between(const reel_pairs *pairs, const reel_node *node, reel_affine from, reel_affine to,
                                      float share, float near) {
    reel_float4 way = reel_float4_sub(to.axes, from.axes), done = reel_float4_mul(way, reel_float4_all(share));
    reel_affine straight = {reel_float4_add(from.axes, done), reel_float4_lerp(from.origin, to.origin, share)};
    if (reel_float4_equal(from.axes, to.axes) && fabsf(near) < 2.9f) return straight;
    reel_float4 cosine = place_dot(from.axes, to.axes), sine = place_dot(place_across(from.axes), to.axes);
    if (REEL_FLOAT4_AT(cosine, 0) > 5 * fabsf(REEL_FLOAT4_AT(sine, 0)) && fabsf(near) < 2.9f) {
        reel_float4 half = reel_float4_div(sine, reel_float4_add(cosine, cosine));
        reel_float4 arc = reel_float4_add(place_across(way), reel_float4_mul(reel_float4_sub(to.axes, done), half));
        arc = reel_float4_mul(arc, reel_float4_mul(half, reel_float4_all(2 * share * (1 - share))));
        return (reel_affine){reel_float4_sub(straight.axes, arc), straight.origin};
    }
    float angle = place_angle(from.axes, to.axes, near);
    reel_float4 turns = place_directions(share * angle, (share - 1) * angle);
    reel_float4 axes = reel_float4_lerp(place_rotate(from.axes, turns),
                                        place_rotate(to.axes, REEL_FLOAT4_PICK(turns, 2, 3, 2, 3)), share);
    if (node->type != REEL_NODE_SHAPE) return (reel_affine){axes, straight.origin};
    /* An origin far outside a shape is no joint, and turning about it would fling the shape away. So it turns about the
     * nearest point that can be one. */
    reel_float4 rect = reel_float4_load(pairs->movie->index->symbols[node->shape].rect);
    reel_float4 half = REEL_FLOAT4_PICK(rect, 2, 3, 2, 3);
    reel_float4 pivot =
        reel_float4_min(reel_float4_max(reel_float4_sub(rect, half), reel_float4_all(0)), reel_float4_add(rect, half));
    straight.axes = reel_float4_sub(straight.axes, axes);
    return (reel_affine){axes, reel_affine_apply(straight, pivot)};
}

/* A node's matrix in the space of an ancestor. */
REEL_INLINE reel_affine place_within(const reel_node *nodes, const reel_node *node, uint32_t ancestor) {
    reel_affine matrix = reel_affine_from(&node->local);
    for (uint32_t at = node->parent; REEL_UNLIKELY(at != ancestor); at = nodes[at].parent)
        matrix = reel_matrix_carry(&nodes[at].local, matrix);
    return matrix;
}

/* The two matrices of a pair, in the space of its anchor or else of the movie. */
REEL_INLINE void place_sides(const reel_node *nodes, const reel_link *links, uint32_t older, reel_affine sides[2]) {
    const reel_node *from = &nodes[older], *to = &nodes[links[older].partner];
    uint32_t anchor = links[older].anchor;
    sides[0] = anchor == REEL_NONE ? reel_affine_from(&from->world) : place_within(nodes, from, anchor);
    sides[1] = anchor == REEL_NONE ? reel_affine_from(&to->world) : place_within(nodes, to, links[anchor].partner);
}

void reel_note_angles(const reel_pairs *pairs) {
    reel_link *links = pairs->plan.links;
    for (uint32_t i = 1; i < pairs->split; i++) {
        if (links[i].partner == REEL_NONE || !reel_node_is_instance(&pairs->nodes[i])) continue;
        reel_affine sides[2];
        place_sides(pairs->nodes, links, i, sides);
        links[i].angle = place_angle(sides[0].axes, sides[1].axes, links[i].angle);
    }
}

static float place_share(const reel_pairs *pairs, const reel_node *node) {
    return !pairs->masked || node->parts & pairs->parts ? pairs->share : 0;
}

void reel_place_pairs(const reel_pairs *pairs) {
    reel_node *const nodes = pairs->nodes;
    const reel_link *const links = pairs->plan.links;
    nodes[0].weight += nodes[pairs->split].weight;
    /* The roots stay where they are, since each animation has an origin of its own. */
    for (uint32_t i = 1, end = pairs->split; i < end; i++) {
        const reel_link link = links[i];
        if (link.partner == REEL_NONE) {
            if (link.anchor != REEL_NONE) reel_node_follow_parent(nodes, i);
            continue;
        }
        reel_node *node = &nodes[i], *partner = &nodes[link.partner];
        if (reel_node_is_instance(node)) {
            reel_affine sides[2];
            place_sides(nodes, links, i, sides);
            float share = place_share(pairs, node);
            reel_affine matrix = place_between(pairs, node, sides[0], sides[1], share, link.angle);
            if (link.anchor != REEL_NONE) matrix = reel_matrix_carry(&nodes[link.anchor].world, matrix);
            reel_affine_store(&node->world, matrix);
            reel_affine_store(&partner->world, matrix);
        }
        if (!link.is_shared) continue;
        float weight = node->weight + partner->weight, newer = partner->weight / (weight + 1e-30f);
        if (REEL_UNLIKELY(node->piece) && partner->piece && node->crop.width > 0 && partner->crop.width > 0)
            reel_float4_store(&node->crop,
                              reel_float4_lerp(reel_float4_load(&node->crop), reel_float4_load(&partner->crop), newer));
        reel_tint tint = reel_tint_lerp(&node->color, &partner->color, newer);
        reel_tint_store(&node->color, &tint);
        node->weight = weight;
    }
    for (uint32_t i = pairs->plan.first_follower; i < pairs->count; i++) {
        if (links[i].partner == REEL_NONE && links[i].anchor != REEL_NONE) reel_node_follow_parent(nodes, i);
    }
}

/* `base`, moved by `share` of the way from `rest` to `now`. */
static reel_affine place_add(reel_affine base, reel_affine now, reel_affine rest, float share) {
    float rest_angle = place_angle(base.axes, rest.axes, 0), now_angle = place_angle(base.axes, now.axes, rest_angle);
    reel_float4 back = place_directions(-now_angle, -rest_angle), factor = reel_float4_all(share);
    reel_float4 change =
        reel_float4_sub(place_rotate(now.axes, back), place_rotate(rest.axes, REEL_FLOAT4_PICK(back, 2, 3, 2, 3)));
    return (reel_affine){
        place_rotate(reel_float4_add(base.axes, reel_float4_mul(change, factor)),
                     place_directions(share * (now_angle - rest_angle), 0)),
        reel_float4_add(base.origin, reel_float4_mul(reel_float4_sub(now.origin, rest.origin), factor))};
}

void reel_place_added(const reel_pairs *pairs, const reel_pairs *rest) {
    reel_node *nodes = pairs->nodes;
    const reel_link *links = pairs->plan.links;
    for (uint32_t i = 1; i < pairs->split; i++) {
        reel_node *node = &nodes[i];
        if (!reel_node_is_instance(node)) continue;
        if (node->parent > 0) reel_node_follow_parent(nodes, i);
        uint32_t now = links[i].partner, then = now == REEL_NONE ? now : rest->plan.links[now - pairs->split].partner;
        if (then == REEL_NONE) continue;
        /* Both are taken from the nearest ancestor that has had its own change added already. */
        uint32_t above = nodes[now].parent, rest_above = rest->nodes[then].parent;
        while (links[above].partner >= i) above = nodes[above].parent;
        while (rest_above != rest->split && rest->plan.links[rest_above].partner != above - pairs->split)
            rest_above = rest->nodes[rest_above].parent;
        const reel_matrix *frame = &nodes[above == pairs->split ? above : links[above].partner].world;
        reel_affine moved = reel_matrix_carry(frame, place_within(nodes, &nodes[now], above));
        reel_affine still = reel_matrix_carry(frame, place_within(rest->nodes, &rest->nodes[then], rest_above));
        float share = place_share(pairs, node);
        reel_affine_store(&node->world, place_add(reel_affine_from(&node->world), moved, still, share));
        const reel_color_transform *to = &nodes[now].color, *from = &rest->nodes[then].color;
        for (int c = 0; c < 4; c++) {
            node->color.multiply[c] += share * (to->multiply[c] - from->multiply[c]);
            node->color.add[c] += share * (to->add[c] - from->add[c]);
        }
    }
}

/* The sum of the squares of its axes. */
static float place_size(const reel_matrix *matrix) {
    return REEL_FLOAT4_AT(place_dot(reel_float4_load(matrix), reel_float4_load(matrix)), 0);
}

/* The same with its translation, in hundreds of pixels. */
static float place_reach(const reel_matrix *matrix) {
    return place_size(matrix) + 1e-4f * (matrix->tx * matrix->tx + matrix->ty * matrix->ty);
}

void reel_row_restore_locals(reel_row *row) {
    for (uint32_t i = 1; i < row->count; i++) {
        reel_node *node = &row->items[i];
        if (!reel_node_is_instance(node) || node->parent == 0) continue;
        const reel_matrix *above = &row->items[node->parent].world;
        float area = fabsf(reel_matrix_determinant(above)), before = place_reach(&node->local);
        reel_matrix inverse;
        if (area > 1e-6f && reel_matrix_invert(*above, &inverse)) {
            node->local = reel_matrix_multiply(inverse, node->world);
            if (area > PLACE_THIN * place_size(above) + PLACE_TINY || place_reach(&node->local) < 2 * before) continue;
        }
        /* A parent that is all but flat or gone would fling away, as it grows again, what has not shrunk with it. */
        node->parent = 0;
        row->structure = reel_structure_add(row->structure, i);
    }
}
