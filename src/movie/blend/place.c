/* Blending matrices down the tree. Each side of a pair is first carried by its blended parent, so a paired clip moves
 * as one piece with whatever is inside it, paired or not. */
#include "movie/blend/angle.h"
#include "movie/blend/pairs.h"

/* Both axes, rotated by a right angle. */
REEL_INLINE reel_float4 place_across(reel_float4 axes) {
    return reel_float4_mul(REEL_FLOAT4_PICK(axes, 1, 0, 3, 2), REEL_FLOAT4(-1, 1, -1, 1));
}

/* Rotates both axes towards a direction of length 1. */
REEL_INLINE reel_float4 place_rotate(reel_float4 axes, reel_point direction) {
    return reel_float4_add(reel_float4_mul(axes, reel_float4_all(direction.x)),
                           reel_float4_mul(place_across(axes), reel_float4_all(direction.y)));
}

/* Of the rotation that brings `from` nearest to `to`, at any length. */
REEL_INLINE reel_point place_direction(reel_float4 from, reel_float4 to) {
    reel_float4 along = reel_float4_mul(from, to), across = reel_float4_mul(from, REEL_FLOAT4_PICK(to, 1, 0, 3, 2));
    along = reel_float4_add(along, REEL_FLOAT4_PICK(along, 2, 3, 0, 1));
    across = reel_float4_add(across, REEL_FLOAT4_PICK(across, 2, 3, 0, 1));
    along = reel_float4_add(along, REEL_FLOAT4_PICK(along, 1, 0, 3, 2));
    across = reel_float4_sub(across, REEL_FLOAT4_PICK(across, 1, 0, 3, 2));
    return (reel_point){REEL_FLOAT4_AT(along, 0), REEL_FLOAT4_AT(across, 0)};
}

REEL_INLINE bool place_is_mirrored(reel_float4 axes) {
    reel_float4 products = reel_float4_mul(axes, REEL_FLOAT4_PICK(axes, 3, 2, 1, 0));
    return REEL_FLOAT4_AT(products, 0) < REEL_FLOAT4_AT(products, 1);
}

/* Keeps the angle of that rotation in `angle`, and returns `axes` without it. What is left is scale and skew, which
 * blend as plain numbers. No rotation leads to a mirror image: that flips over. */
REEL_INLINE reel_float4 place_unrotate(reel_float4 from, reel_float4 axes, float *angle) {
    reel_point direction = place_direction(from, axes);
    float square = direction.x * direction.x + direction.y * direction.y;
    if (!(square > 1e-30f && square < 1e30f) || place_is_mirrored(from) != place_is_mirrored(axes)) {
        *angle = 0;
        return axes;
    }
    *angle = reel_angle_nearest(reel_angle_of(direction), *angle);
    float scale = 1 / sqrtf(square);
    return place_rotate(axes, (reel_point){direction.x * scale, -direction.y * scale});
}

/* An origin far outside a shape is no joint, and turning about it would fling the shape away. This gives the nearest
 * point that can be one. */
static reel_float4 place_pivot(const reel_movie *movie, const reel_node *node) {
    if (node->type != REEL_NODE_SHAPE) return reel_float4_all(0);
    const float *rect = movie->index->symbols[node->shape].rect;
    return REEL_FLOAT4(reel_clamp(0, rect[0] - rect[2], rect[0] + rect[2]),
                       reel_clamp(0, rect[1] - rect[3], rect[1] + rect[3]), 0, 0);
}

/* `angle` is read as the one to stay near, and then set. Most pairs differ by so little that two terms of a series bend
 * the straight way between them into the arc. */
REEL_INLINE reel_packed place_between(const reel_movie *movie, const reel_node *node, reel_packed from, reel_packed to,
                                      float share, float *angle) {
    reel_packed result = {from.axes, reel_float4_lerp(from.origin, to.origin, share)};
    if (reel_float4_equal(from.axes, to.axes)) return result;
    reel_point direction = place_direction(from.axes, to.axes);
    if (!(direction.x > 5 * fabsf(direction.y) && fabsf(*angle) < 2.9f)) {
        result.axes = reel_float4_lerp(from.axes, place_unrotate(from.axes, to.axes, angle), share);
        result.axes = place_rotate(result.axes, reel_angle_direction(share * *angle));
        reel_affine off = reel_affine_unpack(
            (reel_packed){reel_float4_sub(reel_float4_lerp(from.axes, to.axes, share), result.axes), result.origin});
        result.origin = reel_affine_apply(&off, place_pivot(movie, node));
        return result;
    }
    float slope = direction.y / direction.x;
    *angle = slope * (1 - slope * slope * (1 / 3.0f));
    float bend = *angle * share * (1 - share);
    reel_float4 way = reel_float4_sub(to.axes, from.axes), done = reel_float4_mul(way, reel_float4_all(share));
    reel_float4 arc = reel_float4_add(place_across(way),
                                      reel_float4_mul(reel_float4_sub(to.axes, done), reel_float4_all(*angle / 2)));
    result.axes = reel_float4_sub(reel_float4_add(from.axes, done), reel_float4_mul(arc, reel_float4_all(bend)));
    return result;
}

/* A node's own matrix, under its parent as that is placed. */
REEL_INLINE reel_packed place_carried(const reel_side *side, const reel_node *node) {
    if (node->parent == REEL_NONE || !side->moved[node->parent]) return reel_packed_from(&node->world);
    return reel_matrix_carry(&side->placed[node->parent], reel_packed_from(&node->local));
}

REEL_INLINE void place_unpaired(const reel_side *side, uint32_t index) {
    const reel_node *node = &side->nodes[index];
    if (!reel_node_is_instance(node)) return;
    reel_packed_store(&side->placed[index], place_carried(side, node));
    side->moved[index] = node->parent != REEL_NONE && side->moved[node->parent];
}

/* Places an unpaired node of the newer row for the sake of its children. A pair above it that has not been placed yet
 * cannot carry it, which is only so where two clips hold each other in turn. */
static void place_ancestor(const reel_side *newer, uint32_t index) {
    if (index == REEL_NONE || newer->links[index].partner != REEL_NONE) return;
    place_ancestor(newer, newer->nodes[index].parent);
    place_unpaired(newer, index);
}

void reel_place_pairs(reel_pairs *pairs, bool notes_angles) {
    const reel_side older = pairs->older, newer = pairs->newer;
    const reel_pairs own = *pairs;
    uint32_t prepared = 0; /* Siblings come in runs, so their parent is placed once for many. */
    /* The roots stay where they are, since each animation has an origin of its own. */
    older.placed[0] = older.nodes->world;
    const reel_node *from = older.nodes + 1;
    uint32_t single = newer.count - 1;
    for (uint32_t i = 1; i < older.count; i++, from++) {
        uint32_t partner = older.links[i].partner;
        if (partner == REEL_NONE) {
            place_unpaired(&older, i);
            continue;
        }
        const reel_node *to = &newer.nodes[partner];
        single--;
        float share = reel_pairs_share(&own, from), angle = newer.links[partner].angle;
        bool siblings = reel_pairs_are_siblings(&own, from, to);
        if (!siblings && to->parent != prepared) place_ancestor(&newer, prepared = to->parent);
        reel_packed matrix =
            place_between(own.movie, from, siblings ? reel_packed_from(&from->local) : place_carried(&older, from),
                          siblings ? reel_packed_from(&to->local) : place_carried(&newer, to), share, &angle);
        if (siblings) matrix = reel_matrix_carry(&older.placed[from->parent], matrix);
        reel_packed_store(&older.placed[i], matrix);
        reel_packed_store(&newer.placed[partner], matrix);
        older.moved[i] = newer.moved[partner] = true;
        if (notes_angles) newer.links[partner].angle = angle;
    }
    for (uint32_t i = 1; single > 0; i++) {
        if (newer.links[i].partner != REEL_NONE) continue;
        place_unpaired(&newer, i);
        single--;
    }
}

/* `base`, moved by `share` of the way from `rest` to `now`. */
static reel_packed place_add(reel_packed base, reel_packed now, reel_packed rest, float share) {
    float now_angle = 0, rest_angle = 0;
    reel_float4 rest_axes = place_unrotate(base.axes, rest.axes, &rest_angle), factor = reel_float4_all(share);
    now_angle = rest_angle;
    reel_float4 change = reel_float4_sub(place_unrotate(base.axes, now.axes, &now_angle), rest_axes);
    base.axes = reel_float4_add(base.axes, reel_float4_mul(change, factor));
    base.axes = place_rotate(base.axes, reel_angle_direction(share * (now_angle - rest_angle)));
    base.origin = reel_float4_add(base.origin, reel_float4_mul(reel_float4_sub(now.origin, rest.origin), factor));
    return base;
}

void reel_place_added(reel_pairs *pairs, const reel_pairs *rest) {
    const reel_side *base = &pairs->older, *added = &pairs->newer, *resting = &rest->newer;
    for (uint32_t i = 0; i < base->count; i++) {
        reel_node *node = &base->nodes[i];
        if (!reel_node_is_instance(node)) continue;
        reel_packed matrix = place_carried(base, node);
        uint32_t now = base->links[i].partner, then = now == REEL_NONE ? now : rest->older.links[now].partner;
        if (i > 0 && then != REEL_NONE) {
            /* Both are taken from the nearest ancestor that has had its own change added already. */
            uint32_t above = added->nodes[now].parent, rest_above = resting->nodes[then].parent;
            reel_packed moved = reel_packed_from(&added->nodes[now].local),
                        still = reel_packed_from(&resting->nodes[then].local);
            for (; above > 0 && added->links[above].partner >= i; above = added->nodes[above].parent)
                moved = reel_matrix_carry(&added->nodes[above].local, moved);
            for (; rest_above > 0 && resting->links[rest_above].partner != above;
                 rest_above = resting->nodes[rest_above].parent)
                still = reel_matrix_carry(&resting->nodes[rest_above].local, still);
            const reel_matrix *frame = above > 0 ? &base->placed[added->links[above].partner] : &added->nodes->world;
            float share = reel_pairs_share(pairs, node);
            matrix = place_add(matrix, reel_matrix_carry(frame, moved), reel_matrix_carry(frame, still), share);
            for (int c = 0; c < 4; c++) {
                const reel_color_transform *to = &added->nodes[now].color, *from = &resting->nodes[then].color;
                node->color.multiply[c] += share * (to->multiply[c] - from->multiply[c]);
                node->color.add[c] += share * (to->add[c] - from->add[c]);
            }
        }
        reel_packed_store(&base->placed[i], matrix);
        node->world = base->placed[i];
        base->moved[i] = true;
    }
}

void reel_row_restore_locals(reel_row *row) {
    for (uint32_t i = 0; i < row->count; i++) {
        reel_node *node = &row->items[i];
        if (!reel_node_is_instance(node)) continue;
        reel_matrix inverse;
        /* A parent that is all but flat cannot carry it. */
        if (node->parent != REEL_NONE && !(fabsf(reel_matrix_determinant(&row->items[node->parent].world)) > 1e-6f &&
                                           reel_matrix_invert(row->items[node->parent].world, &inverse)))
            node->parent = REEL_NONE;
        node->local = node->parent == REEL_NONE ? node->world : reel_matrix_multiply(inverse, node->world);
    }
}
