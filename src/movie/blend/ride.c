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
/* A carrier begins to let go when it grows about this much more one way than the other, and at twice that it has. */
#define RIDE_MOST_STRETCH 4.0f
/* Growth past this many times its area counts as stretch, or a ring of light would blow up the body that it touches. */
#define RIDE_MOST_GROWTH 4.0f

typedef struct ride_part {
    float box[4];       /* In its own pose, as in affine.h. */
    reel_matrix motion; /* Its `world` in that pose; once it is measured, from there to where it is placed. */
    uint32_t node;
    bool is_measured;     /* A carrier is when it is first touched. */
    float area, strength; /* Faint parts and light have less. */
    float turn[4];        /* The motion's rotation and scale as a complex number, its length, and 1. */
} ride_part;

/* One row's. A rider that has moved is added to the carriers. */
typedef struct ride_parts {
    ride_part *riders, *carriers;
    uint32_t *held; /* The nodes inside riders. */
    uint32_t rider_count, carrier_count, held_count;
} ride_parts;

/* A rider is the largest clip that has no pair in it, or a lone shape, beside something that is paired. */
static void ride_find(reel_pairs *pairs, uint32_t side, const uint32_t *single, const uint32_t *end) {
    reel_link *links = pairs->plan.links;
    uint32_t count = 0, first = REEL_NONE;
    for (; single < end; single++) {
        const reel_node *node = &pairs->nodes[*single];
        reel_link *link = &links[*single];
        if (side && link->anchor != REEL_NONE && *single < pairs->plan.first_follower)
            pairs->plan.first_follower = *single;
        if (link->holds_pair) continue;
        if (links[node->parent].partner == REEL_NONE) link->rider = links[node->parent].rider;
        if (!links[node->parent].holds_pair || node->flags & REEL_NODE_COPY) continue;
        link->rider = count++;
        uint32_t above = link->anchor == REEL_NONE ? side * pairs->split : link->anchor;
        if (above < first) first = above;
    }
    pairs->plan.rider_counts[side] = count;
    pairs->plan.first_carriers[side] = first + 1;
}

void reel_find_riders(reel_pairs *pairs) {
    uint32_t *singles = reel_scratch_take(pairs->scratch, pairs->count, sizeof *singles);
    reel_link *links = pairs->plan.links;
    const reel_node *nodes = pairs->nodes;
    pairs->plan.first_follower = pairs->count;
    for (uint32_t side = 0; side < 2 && singles; side++) {
        uint32_t root = side * pairs->split, end = side ? pairs->count : pairs->split, *single = singles;
        for (uint32_t i = root + 1; i < end; i++) {
            if (!reel_node_is_instance(&nodes[i])) continue;
            uint32_t above = nodes[i].parent, partner = links[i].partner;
            uint32_t anchor = links[i].anchor =
                links[above].partner != REEL_NONE && above != root ? above : links[above].anchor;
            if (partner == REEL_NONE) {
                *single++ = i;
                continue;
            }
            if (side && (anchor == REEL_NONE || links[anchor].partner != links[partner].anchor))
                links[partner].anchor = REEL_NONE;
            for (; above != REEL_NONE && !links[above].holds_pair; above = nodes[above].parent)
                links[above].holds_pair = true;
        }
        ride_find(pairs, side, singles, single);
    }
}

static float ride_strength(const reel_node *node) {
    return node->flags & REEL_NODE_IN_MASK ? 0 : reel_color_alpha(&node->color) * (node->blend ? 0.1f : 1);
}

/* Notes where a row's parts are, before they are placed. */
static ride_parts ride_begin(const reel_pairs *pairs, uint32_t side) {
    reel_range range = {pairs->plan.first_carriers[side],
                        (side ? pairs->count : pairs->split) - pairs->plan.first_carriers[side]};
    ride_part *riders = reel_scratch_take(pairs->scratch, pairs->plan.rider_counts[side] + range.count, sizeof *riders);
    ride_parts parts = {riders, NULL, reel_scratch_take(pairs->scratch, range.count, sizeof *parts.held), 0, 0, 0};
    if (pairs->scratch->failed) return parts;
    ride_part *carrier = parts.carriers = riders + pairs->plan.rider_counts[side];
    const reel_symbol_index *symbols = pairs->movie->index->symbols;
    const reel_node *node = pairs->nodes + range.first;
    const reel_link *link = pairs->plan.links + range.first;
    for (uint32_t i = range.first; i < range.first + range.count; i++, node++, link++) {
        uint32_t own = link->partner == REEL_NONE ? link->rider : REEL_NONE;
        if (own == parts.rider_count) {
            riders[parts.rider_count++] = (ride_part){{1e30f, 1e30f, 1e30f, 1e30f}, node->world, i, .strength = 0};
        } else if (own != REEL_NONE) {
            parts.held[parts.held_count++] = i;
        }
        if (node->type != REEL_NODE_SHAPE) continue;
        reel_affine world = reel_affine_from(&node->world);
        reel_float4 box = reel_affine_box(world, reel_float4_load(symbols[node->shape].rect));
        if (own == REEL_NONE) {
            reel_float4_store(carrier->box, box);
            reel_affine_store(&carrier->motion, world);
            carrier->node = i;
            carrier++->is_measured = false;
            continue;
        }
        reel_float4_store(riders[own].box, reel_float4_min(box, reel_float4_load(riders[own].box)));
        if (ride_strength(node) > riders[own].strength) riders[own].strength = ride_strength(node);
    }
    parts.carrier_count = (uint32_t)(carrier - parts.carriers);
    return parts;
}

/* Of a box that is not empty, with the margin. */
REEL_INLINE float ride_area(reel_float4 box) {
    reel_float4 size = reel_float4_sub(reel_float4_all(RIDE_MARGIN), reel_float4_fold(box));
    return REEL_FLOAT4_AT(size, 0) * REEL_FLOAT4_AT(size, 1);
}

/* From where a part is in its own pose to where it is placed. */
REEL_INLINE bool ride_motion(const reel_pairs *pairs, const ride_part *part, reel_affine *motion) {
    float determinant = reel_matrix_determinant(&part->motion);
    reel_affine own = reel_affine_from(&part->motion);
    reel_float4 inverse = reel_float4_mul(REEL_FLOAT4_PICK(own.axes, 3, 1, 2, 0), REEL_FLOAT4(1, -1, -1, 1));
    *motion = reel_affine_from(&pairs->nodes[part->node].world);
    motion->axes = reel_float4_div(reel_axes_apply(motion->axes, inverse), reel_float4_all(determinant));
    motion->origin = reel_affine_apply(*motion, reel_float4_sub(reel_float4_all(0), own.origin));
    return fabsf(determinant) > 1e-12f;
}

static void ride_measure(const reel_pairs *pairs, ride_part *carrier) {
    const reel_link *link = &pairs->plan.links[carrier->node];
    reel_affine motion;
    if (link->partner != REEL_NONE || link->rider == REEL_NONE)
        carrier->strength = ride_strength(&pairs->nodes[carrier->node]);
    if (!ride_motion(pairs, carrier, &motion)) carrier->strength = 0;
    reel_affine_store(&carrier->motion, motion);
    /* A part that was edge-on, as it flipped over, is stretched without bound and would fling its riders away. */
    float stretch = REEL_FLOAT4_AT(reel_float4_fold(reel_axes_dot(motion.axes, motion.axes)), 0) /
                    reel_clamp(fabsf(reel_matrix_determinant(&carrier->motion)), 1, RIDE_MOST_GROWTH);
    carrier->strength *= reel_clamp(2 - stretch / RIDE_MOST_STRETCH, 0, 1);
    float x = carrier->motion.a + carrier->motion.d, y = carrier->motion.b - carrier->motion.c;
    reel_float4_store(carrier->turn, REEL_FLOAT4(x, y, sqrtf(x * x + y * y), 1));
    carrier->area = ride_area(reel_float4_load(carrier->box));
    carrier->is_measured = true;
}

/* Only what is inside the same paired clip can carry it. */
static bool ride_are_kin(const reel_pairs *pairs, uint32_t rider, uint32_t carrier) {
    uint32_t anchor = pairs->plan.links[rider].anchor;
    if (pairs->nodes[rider].parts != pairs->nodes[carrier].parts) return false;
    while (carrier > anchor) carrier = pairs->nodes[carrier].parent;
    return carrier == anchor || anchor == REEL_NONE;
}

/* Returns how fully it rides, from 0 to 1. */
static float ride_move(const reel_pairs *pairs, const ride_part *rider, ride_part *carrier, const ride_part *end,
                       uint32_t stride) {
    /* Weighted sums over its carriers: where it touches them, before and after they move, and their turns. */
    reel_float4 from = reel_float4_all(0), to = from, turn = from, box = reel_float4_load(rider->box);
    reel_float4 reach = reel_float4_sub(reel_float4_all(RIDE_MARGIN), REEL_FLOAT4_PICK(box, 2, 3, 0, 1));
    reel_float4 around = reel_float4_all(1e30f); /* The box around its carriers, which overlap each other. */
    float area = ride_area(box), contact = 0, carrying = 0;
    if (reel_float4_any_less(reach, box)) return 0;
    for (uint32_t i = 0, count = (uint32_t)(end - carrier); i < count; i += stride) {
        ride_part *other = carrier + i;
        if (reel_float4_any_less(reach, reel_float4_load(other->box)) || !ride_are_kin(pairs, rider->node, other->node))
            continue;
        if (!other->is_measured) ride_measure(pairs, other);
        if (!(other->strength > 0)) continue;
        reel_float4 overlap = reel_float4_max(box, reel_float4_load(other->box));
        reel_float4 at =
            reel_float4_mul(reel_float4_sub(overlap, REEL_FLOAT4_PICK(overlap, 2, 3, 0, 1)), reel_float4_all(0.5f));
        float shared = ride_area(overlap), grip = shared * other->strength;
        reel_float4 weight = reel_float4_all(shared / other->area * grip);
        from = reel_float4_add(from, reel_float4_mul(weight, at));
        to = reel_float4_add(to, reel_float4_mul(weight, reel_affine_apply(reel_affine_from(&other->motion), at)));
        turn = reel_float4_add(turn, reel_float4_mul(weight, reel_float4_load(other->turn)));
        contact += grip / (area < other->area ? area : other->area);
        carrying += other->area * other->strength;
        around = reel_float4_min(around, reel_float4_load(other->box));
    }
    reel_affine motion;
    float weight = REEL_FLOAT4_AT(turn, 3), scale = REEL_FLOAT4_AT(turn, 2);
    if (!(weight > 1e-20f && scale < 1e30f) || !ride_motion(pairs, rider, &motion)) return 0;

    /* `motion` is now that of its parent. A part far larger than its carriers, such as a beam, keeps that one's
     * rotation and scale, since its far end would swing about. */
    carrying = fminf(carrying, ride_area(around));
    float fully = reel_clamp(contact / RIDE_FULL_CONTACT, 0, 1), rigidly = fully * reel_clamp(carrying / area, 0, 1);
    float length = sqrtf(REEL_FLOAT4_AT(reel_axes_dot(turn, turn), 0));
    float factor = scale / (2 * weight) / (length > 0.1f * scale ? length : 0.1f * scale + 1e-30f);
    from = reel_float4_div(from, reel_float4_all(weight));
    motion.origin =
        reel_float4_lerp(reel_affine_apply(motion, from), reel_float4_div(to, reel_float4_all(weight)), fully);
    turn = reel_float4_mul(REEL_FLOAT4_PICK(turn, 0, 1, 1, 0), REEL_FLOAT4(factor, factor, -factor, factor));
    motion.axes = reel_float4_lerp(motion.axes, turn, rigidly);
    reel_affine own = reel_affine_from(&rider->motion);
    own.origin = reel_float4_sub(own.origin, from);
    reel_affine_store(&pairs->nodes[rider->node].world, reel_affine_multiply(motion, own));
    return fully;
}

static void ride(const reel_pairs *pairs, ride_parts *parts) {
    /* Those that ride in one round carry in the next, for those that touched nothing. */
    ride_part *first = parts->carriers, *end = first + parts->carrier_count;
    for (uint32_t round = 0, left = parts->rider_count; round < RIDE_ROUNDS && first < end && left > 0; round++) {
        uint32_t stride = 1 + (uint32_t)((uint64_t)left * (uint32_t)(end - first) / RIDE_MOST_TESTS), waiting = 0;
        ride_part *moved = end;
        for (ride_part *rider = parts->riders; rider < parts->riders + left; rider++) {
            float fully = ride_move(pairs, rider, first, end, stride);
            if (fully > 0) rider->strength *= fully;
            *(fully > 0 ? moved++ : &parts->riders[waiting++]) = *rider;
        }
        first = end, end = moved, left = waiting;
    }
    for (uint32_t i = 0; i < parts->held_count; i++) reel_node_follow_parent(pairs->nodes, parts->held[i]);
}

void reel_place_and_ride(const reel_pairs *pairs) {
    ride_parts parts[2];
    for (uint32_t side = 0; side < 2; side++) {
        if (pairs->plan.rider_counts[side] > 0) parts[side] = ride_begin(pairs, side);
    }
    if (pairs->scratch->failed) return;
    reel_place_pairs(pairs);
    for (uint32_t side = 0; side < 2; side++) {
        if (pairs->plan.rider_counts[side] > 0) ride(pairs, &parts[side]);
    }
}
