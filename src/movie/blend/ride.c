/* A part with no partner rides with the paired parts that it touches, so that a head that is another drawing in each
 * action stays on its neck. It takes the mean of their motions at the places where it overlaps them in its own pose.
 * Overlaps grow and shrink gradually, and so the motion has no jumps. */
#include "movie/blend/pairs.h"

/* Bounds the work: past this many tests, only some of the carriers are tried. */
enum { RIDE_MOST_TESTS = 1 << 16 };
/* A hat rides on a head that rides on a neck. */
enum { RIDE_ROUNDS = 3 };
/* Parts this near, in stage pixels, touch. */
#define RIDE_MARGIN 1.0f
/* A part rides fully once this much of it, or of a carrier, overlaps the other. */
#define RIDE_FULL_CONTACT 0.02f

typedef struct ride_part {
    float box[4]; /* In its own pose, as in affine.h. */
    uint32_t node;
    /* A carrier's are filled in when it is first touched. Faint parts and light have less strength. */
    float area, strength;
    reel_matrix motion;
    bool is_measured;
} ride_part;

static float ride_area(reel_float4 box) {
    float width = -REEL_FLOAT4_AT(box, 2) - REEL_FLOAT4_AT(box, 0),
          height = -REEL_FLOAT4_AT(box, 3) - REEL_FLOAT4_AT(box, 1);
    return width > 0 && height > 0 ? width * height : 0;
}

/* From where a node is in its own pose to where it is placed. */
static bool ride_motion(const reel_side *side, uint32_t node, reel_matrix *motion) {
    const reel_matrix *m = &side->nodes[node].world;
    float determinant = reel_matrix_determinant(m);
    if (!(fabsf(determinant) > 1e-12f)) return false;
    float scale = 1 / determinant;
    reel_affine placed = reel_affine_from(&side->placed[node]);
    reel_packed moved = {
        reel_float4_mul(REEL_FLOAT4_PICK(reel_float4_load(m), 3, 1, 2, 0), REEL_FLOAT4(scale, -scale, -scale, scale)),
        reel_float4_all(0)};
    moved = reel_affine_carry(&placed, moved);
    placed = reel_affine_unpack(moved);
    moved.origin = reel_affine_apply(&placed, REEL_FLOAT4(-m->tx, -m->ty, 0, 0));
    reel_packed_store(motion, moved);
    return true;
}

static float ride_strength(const reel_node *node) {
    return node->flags & REEL_NODE_IN_MASK ? 0 : reel_node_alpha(node) * (node->blend ? 0.1f : 1);
}

/* Returns whether it can carry. */
static bool ride_measure(const reel_side *side, ride_part *carrier) {
    if (!carrier->is_measured) {
        carrier->is_measured = true;
        carrier->area = ride_area(reel_float4_load(carrier->box));
        if (side->links[carrier->node].rider == REEL_NONE)
            carrier->strength = ride_strength(&side->nodes[carrier->node]);
        if (!(carrier->area > 0) || !ride_motion(side, carrier->node, &carrier->motion)) carrier->strength = 0;
    }
    return carrier->strength > 0;
}

/* Only what is inside the same paired clip can carry it. */
static bool ride_are_kin(const reel_side *side, uint32_t rider, uint32_t carrier) {
    if (side->nodes[rider].parts != side->nodes[carrier].parts) return false;
    while (rider != REEL_NONE && side->links[rider].partner == REEL_NONE) rider = side->nodes[rider].parent;
    if (rider == REEL_NONE || rider == 0) return true;
    while (carrier != REEL_NONE && carrier > rider) carrier = side->nodes[carrier].parent;
    return carrier == rider;
}

/* Weighted sums over a rider's carriers. */
typedef struct ride_sums {
    float weight, contact, area;
    reel_point from, to;  /* Where it touches them, before and after they move. */
    reel_point direction; /* Their rotation and scale, as a complex number. */
    float scale;
} ride_sums;

static void ride_add(ride_sums *sums, const ride_part *rider, const ride_part *carrier, reel_float4 overlap) {
    const reel_matrix *motion = &carrier->motion;
    float area = ride_area(overlap), weight = area / rider->area * area / carrier->area * carrier->strength;
    reel_point from = {(REEL_FLOAT4_AT(overlap, 0) - REEL_FLOAT4_AT(overlap, 2)) / 2,
                       (REEL_FLOAT4_AT(overlap, 1) - REEL_FLOAT4_AT(overlap, 3)) / 2};
    reel_point to = reel_matrix_apply(*motion, from), direction = {motion->a + motion->d, motion->b - motion->c};
    sums->weight += weight;
    sums->contact += area / (rider->area < carrier->area ? rider->area : carrier->area) * carrier->strength;
    sums->area += carrier->area * carrier->strength;
    sums->from = (reel_point){sums->from.x + weight * from.x, sums->from.y + weight * from.y};
    sums->to = (reel_point){sums->to.x + weight * to.x, sums->to.y + weight * to.y};
    sums->direction = (reel_point){sums->direction.x + weight * direction.x, sums->direction.y + weight * direction.y};
    sums->scale += weight * sqrtf(direction.x * direction.x + direction.y * direction.y) / 2;
}

static float ride_lerp(float from, float to, float share) {
    return from + (to - from) * share;
}

/* Returns how fully it rides, from 0 to 1. */
static float ride_move(const reel_side *side, const ride_part *rider, ride_part *carriers, uint32_t count,
                       uint32_t stride) {
    ride_sums sums = {0};
    reel_matrix motion;
    reel_float4 box = reel_float4_load(rider->box);
    for (uint32_t i = 0; i < count; i += stride) {
        reel_float4 other = reel_float4_load(carriers[i].box);
        if (REEL_UNLIKELY(!reel_boxes_apart(other, box)) && ride_are_kin(side, rider->node, carriers[i].node) &&
            ride_measure(side, &carriers[i]))
            ride_add(&sums, rider, &carriers[i], reel_float4_max(box, other));
    }
    if (!(sums.weight > 1e-20f && sums.scale < 1e20f) || !ride_motion(side, rider->node, &motion)) return 0;

    /* `motion` is now that of its parent. A part far larger than its carriers, such as a beam, keeps that one's
     * rotation and scale, since its far end would swing about. */
    float fully = reel_clamp(sums.contact / RIDE_FULL_CONTACT, 0, 1);
    float rigidly = fully * reel_clamp(sums.area / rider->area, 0, 1);
    float length = sqrtf(sums.direction.x * sums.direction.x + sums.direction.y * sums.direction.y);
    float factor = sums.scale / sums.weight / (length > 0.2f * sums.scale ? length : 0.2f * sums.scale + 1e-30f);
    reel_point from = {sums.from.x / sums.weight, sums.from.y / sums.weight}, carried = reel_matrix_apply(motion, from);
    float cosine = sums.direction.x * factor, sine = sums.direction.y * factor;
    motion = (reel_matrix){ride_lerp(motion.a, cosine, rigidly),
                           ride_lerp(motion.b, sine, rigidly),
                           ride_lerp(motion.c, -sine, rigidly),
                           ride_lerp(motion.d, cosine, rigidly),
                           0,
                           0};
    reel_point pivot = reel_matrix_apply(motion, from);
    motion.tx = ride_lerp(carried.x, sums.to.x / sums.weight, fully) - pivot.x;
    motion.ty = ride_lerp(carried.y, sums.to.y / sums.weight, fully) - pivot.y;
    side->placed[rider->node] = reel_matrix_multiply(motion, side->nodes[rider->node].world);
    return fully;
}

/* A rider is the largest clip that has no pair in it, or a lone shape, beside something that is paired. */
void reel_find_riders(const reel_pairs *pairs, const reel_side *side) {
    bool *holds_pair = reel_scratch_take(pairs->scratch, side->count, sizeof *holds_pair), has_single = false;
    if (!holds_pair) return;
    memset(holds_pair, 0, side->count * sizeof *holds_pair);
    reel_link *links = side->links;
    for (uint32_t i = side->count; i-- > 1;) {
        uint32_t parent = side->nodes[i].parent;
        if (links[i].partner != REEL_NONE || holds_pair[i]) holds_pair[parent == REEL_NONE ? 0 : parent] = true;
    }
    uint32_t count = 0;
    for (uint32_t i = 1; i < side->count; i++) {
        const reel_node *node = &side->nodes[i];
        if (links[i].partner != REEL_NONE || holds_pair[i] || !reel_node_is_instance(node)) continue;
        uint32_t parent = node->parent == REEL_NONE ? 0 : node->parent;
        if (parent > 0) links[i].rider = links[parent].rider;
        if (holds_pair[parent] && !(node->flags & REEL_NODE_COPY)) links[i].rider = count++;
        has_single |= node->type == REEL_NODE_SHAPE;
    }
    links[0].rider = has_single ? count : 0;
}

void reel_ride(const reel_pairs *pairs, reel_side *side) {
    uint32_t rider_count = side->links[0].rider, count = 0, begun = 0, held_count = 0;
    if (rider_count == 0) return;
    ride_part *riders = reel_scratch_take(pairs->scratch, rider_count, sizeof *riders);
    ride_part *carriers = reel_scratch_take(pairs->scratch, side->count, sizeof *carriers);
    uint32_t *held = reel_scratch_take(pairs->scratch, side->count, sizeof *held); /* The nodes inside riders. */
    if (pairs->scratch->failed) return;

    const reel_symbol_index *symbols = pairs->movie->index->symbols;
    const reel_node *node = side->nodes + 1;
    const reel_link *links = side->links;
    for (uint32_t i = 1, end = side->count; i < end; i++, node++) {
        uint32_t own = links[i].rider;
        if (own == begun) {
            riders[begun++] = (ride_part){{1e30f, 1e30f, 1e30f, 1e30f}, i, .strength = 0};
        } else if (own != REEL_NONE) {
            held[held_count++] = i;
        }
        if (node->type != REEL_NODE_SHAPE) continue;
        reel_affine world = reel_affine_from(&node->world);
        reel_float4 box = reel_affine_box(&world, reel_float4_load(symbols[node->shape].rect));
        box = reel_float4_sub(box, reel_float4_all(RIDE_MARGIN / 2));
        if (own == REEL_NONE) {
            reel_float4_store(carriers[count].box, box);
            carriers[count].node = i;
            carriers[count++].is_measured = false;
            continue;
        }
        reel_float4_store(riders[own].box, reel_float4_min(box, reel_float4_load(riders[own].box)));
        if (ride_strength(node) > riders[own].strength) riders[own].strength = ride_strength(node);
    }

    /* Those that ride in one round carry in the next, for those that touched nothing. */
    for (uint32_t round = 0, first = 0, left = rider_count; round < RIDE_ROUNDS && first < count && left > 0; round++) {
        uint32_t end = count, stride = 1 + (uint32_t)((uint64_t)left * (end - first) / RIDE_MOST_TESTS), waiting = 0;
        for (uint32_t i = 0; i < left; i++) {
            ride_part rider = riders[i];
            rider.area = ride_area(reel_float4_load(rider.box));
            float fully = rider.area > 0 ? ride_move(side, &rider, carriers + first, end - first, stride) : 0;
            rider.strength *= fully;
            *(fully > 0 ? &carriers[count++] : &riders[waiting++]) = rider;
        }
        first = end;
        left = waiting;
    }
    for (const uint32_t *at = held; at < held + held_count; at++) {
        node = &side->nodes[*at];
        reel_packed_store(&side->placed[*at],
                          reel_matrix_carry(&side->placed[node->parent], reel_packed_from(&node->local)));
    }
}
