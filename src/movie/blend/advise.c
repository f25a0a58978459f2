/* Whether a fade by pose would keep the character whole. The two poses halfway through it, and their blend, are each
 * sketched on a coarse grid, with an ellipse for every solid shape. The blend must have about their area, and be no
 * more scattered than they are. Pixels play no part, since a host may keep them to itself. */
#include <stdlib.h>

#include "movie/blend/pairs.h"

enum { ADVISE_SIDE = 48, ADVISE_MOST_PIECES = 16 };
#define ADVISE_MOST_BLUR 10.0f
#define ADVISE_SOLID_ALPHA 0.85f
/* The blend's area, over the larger pose's and over the smaller one's. */
#define ADVISE_MOST_AREA 1.09f
#define ADVISE_MOST_AREA_OF_UNLIKE 1.025f
#define ADVISE_LEAST_AREA 0.8f
/* How much more of it may lie apart from its body. */
#define ADVISE_MOST_SCATTER 0.1f
/* How much of the old pose may pair with a mirror image, which is seen edge-on halfway. */
#define ADVISE_MOST_FLIPPED 0.3f
/* How much of it may be turned from its partner by this many radians, as in a somersault: each part then unwinds by
 * itself. */
#define ADVISE_MOST_WOUND 0.1f
#define ADVISE_WOUND_ANGLE 3.5f
/* How much of each pose must be paired, and how much of one of them. */
#define ADVISE_PAIRED_OF_EACH 0.15f
#define ADVISE_PAIRED_OF_ONE 0.5f

typedef struct advise_sketch {
    reel_float4 box;
    const reel_node *nodes;
    uint32_t *solids;
    uint32_t solid_count;
    uint64_t body[ADVISE_SIDE]; /* The largest piece: a bit for each cell, from the box's corner. */
    float area, body_area;      /* In cells. */
    float size, paired_size, flipped_size,
        wound_size; /* Sums of the shapes' widths, so that one large effect does not outweigh a body. */
} advise_sketch;

static float advise_count(const uint64_t *rows) {
    uint32_t count = 0;
    for (int y = 0; y < ADVISE_SIDE; y++) {
        uint64_t bits = rows[y] - (rows[y] >> 1 & 0x5555555555555555u);
        bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
        count += (uint32_t)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
    }
    return (float)count;
}

/* Light and blurred things hide nothing. */
static bool advise_is_soft(const reel_movie *movie, const reel_node *node) {
    reel_range filters =
        node->type == REEL_NODE_GROUP ? movie->data.styles.items[node->filters.style].filters : (reel_range){0};
    bool is_soft = node->blend > REEL_BLEND_LAYER;
    for (uint32_t i = filters.first; i < filters.first + filters.count; i++) {
        const reel_filter *filter = &movie->data.filters.items[i].filter;
        is_soft |= filter->type == REEL_FILTER_BLUR && filter->blur_x + filter->blur_y > ADVISE_MOST_BLUR;
    }
    return is_soft;
}

/* Lists the shapes that show, or only those that hide what is behind them. `first` is where the row is among the pairs'
 * nodes, or REEL_NONE for their blend. */
static bool advise_list(advise_sketch *sketch, const reel_pairs *pairs, const reel_node *own, reel_row row,
                        uint32_t first, float least_alpha) {
    *sketch = (advise_sketch){reel_float4_all(1e30f), row.items,
                              reel_scratch_take(pairs->scratch, row.count, sizeof(uint32_t)), .solid_count = 0};
    const reel_link *links = pairs->plan.links;
    for (uint32_t i = 0; sketch->solids && i < row.count; i++) {
        const reel_node *node = reel_row_at(&row, i);
        bool is_light = least_alpha > 0 && advise_is_soft(pairs->movie, node);
        bool is_solid = !is_light && reel_color_alpha(&node->color) > least_alpha && !(node->flags & REEL_NODE_IN_MASK);
        if (node->type == REEL_NODE_GROUP && !is_solid) i = reel_row_end(&row, i) - 1;
        if (node->type != REEL_NODE_SHAPE || !is_solid || (pairs->parts && !(node->parts & pairs->parts))) continue;
        const float *rect = pairs->movie->index->symbols[node->shape].rect;
        float size = sqrtf(rect[2] * rect[3] * fabsf(reel_matrix_determinant(&node->world)));
        if (!(size > 0 && size < 1e9f)) continue;
        sketch->box =
            reel_float4_min(reel_affine_box(reel_affine_from(&node->world), reel_float4_load(rect)), sketch->box);
        sketch->solids[sketch->solid_count++] = (uint32_t)(node - row.items);
        sketch->size += size;
        if (first == REEL_NONE) continue;
        /* What a paired clip holds moves with it, like a face or a flame. */
        bool is_carried = node->parent != first && links[node->parent].partner != REEL_NONE &&
                          reel_node_style(&pairs->movie->data, &own[node->parent])->name;
        uint32_t partner = links[first + i].partner;
        if (partner != REEL_NONE || is_carried) sketch->paired_size += size;
        if (partner == REEL_NONE || first > 0) continue;
        if (reel_matrix_determinant(&node->world) * reel_matrix_determinant(&own[partner].world) < 0)
            sketch->flipped_size += size;
        if (fabsf(links[i].angle) > ADVISE_WOUND_ANGLE) sketch->wound_size += size;
    }
    return sketch->solid_count > 0;
}

/* Fills the ellipse inside a rectangle, which `m` takes to cells. */
static void advise_fill(uint64_t *rows, const float rect[4], reel_matrix m) {
    reel_point centre = reel_matrix_apply(m, (reel_point){rect[0], rect[1]});
    m = (reel_matrix){m.a * rect[2], m.b * rect[2], m.c * rect[3], m.d * rect[3], 0, 0};
    float height_squared = m.b * m.b + m.d * m.d + 1e-12f, height = sqrtf(height_squared);
    float slant = (m.a * m.b + m.c * m.d) / height_squared, width = fabsf(reel_matrix_determinant(&m)) / height_squared;
    int last = (int)reel_clamp(centre.y + height + 0.5f, 0, ADVISE_SIDE);
    for (int y = (int)reel_clamp(centre.y - height + 0.5f, 0, ADVISE_SIDE); y < last; y++) {
        float down = (float)y + 0.5f - centre.y, middle = centre.x + slant * down + 0.5f;
        float half = width * sqrtf(reel_clamp(height_squared - down * down, 0, 1e30f));
        int left = (int)reel_clamp(middle - half, 0, ADVISE_SIDE),
            right = (int)reel_clamp(middle + half, 0, ADVISE_SIDE);
        rows[y] |= (1ull << right) - (1ull << left);
    }
}

/* Moves the piece that has the first cell of row `first` from `rows` to `piece`. Cells that touch at a corner are one.
 */
static void advise_take_piece(uint64_t *rows, uint64_t *piece, int first) {
    memset(piece, 0, ADVISE_SIDE * sizeof *piece);
    piece[first] = rows[first] & (0 - rows[first]);
    for (bool grew = true; grew;) {
        grew = false;
        for (int step = 2 * first; step < 2 * ADVISE_SIDE; step++) {
            int y = step < ADVISE_SIDE + first ? step - first : 2 * ADVISE_SIDE + first - 1 - step;
            uint64_t near = piece[y] | (y > 0 ? piece[y - 1] : 0) | (y + 1 < ADVISE_SIDE ? piece[y + 1] : 0);
            for (uint64_t more; (more = (near | near << 1 | near >> 1) & rows[y]) != 0; near = more) {
                piece[y] |= more;
                rows[y] &= ~more;
                grew = true;
            }
        }
    }
}

static void advise_draw(advise_sketch *sketch, const reel_movie *movie, float scale) {
    uint64_t rows[ADVISE_SIDE] = {0}, piece[ADVISE_SIDE];
    reel_matrix to_cells =
        reel_matrix_at(-REEL_FLOAT4_AT(sketch->box, 0) * scale, -REEL_FLOAT4_AT(sketch->box, 1) * scale, scale);
    for (uint32_t i = 0; i < sketch->solid_count; i++) {
        const reel_node *node = &sketch->nodes[sketch->solids[i]];
        advise_fill(rows, movie->index->symbols[node->shape].rect, reel_matrix_multiply(to_cells, node->world));
    }
    float left = sketch->area = advise_count(rows);
    for (int y = 0, pieces = 0; left > sketch->body_area && pieces < ADVISE_MOST_PIECES; pieces++) {
        while (!rows[y]) y++;
        advise_take_piece(rows, piece, y);
        float area = advise_count(piece);
        left -= area;
        if (area > sketch->body_area) memcpy(sketch->body, piece, sizeof piece);
        if (area > sketch->body_area) sketch->body_area = area;
    }
}

static float advise_scatter(const advise_sketch *sketch) {
    return sketch->area > 0 ? 1 - sketch->body_area / sketch->area : 0;
}

/* How much the two bodies overlap once the newer is moved back by so many cells, from corner to corner. */
static float advise_overlap(const advise_sketch *sketches, int x, int y) {
    uint64_t rows[ADVISE_SIDE] = {0};
    for (int row = y < 0 ? -y : 0; abs(x) < ADVISE_SIDE && row < ADVISE_SIDE && row + y < ADVISE_SIDE; row++) {
        uint64_t newer = sketches[1].body[row + y];
        rows[row] = sketches[0].body[row] & (x < 0 ? newer << -x : newer >> x);
    }
    return advise_count(rows);
}

/* Searches in ever smaller steps for where the bodies overlap most. Those that lie nearly so already stay. */
static reel_point advise_apart(const advise_sketch *sketches, float scale) {
    reel_float4 corners = reel_float4_sub(sketches[1].box, sketches[0].box);
    reel_point corner = {REEL_FLOAT4_AT(corners, 0), REEL_FLOAT4_AT(corners, 1)};
    int x = 0, y = 0;
    float most = advise_overlap(sketches, 0, 0);
    for (int step = ADVISE_SIDE / 3; step > 0; step /= 2) {
        for (int i = 0, from_x = x, from_y = y; i < 9; i++) {
            float overlap = advise_overlap(sketches, from_x + (i % 3 - 1) * step, from_y + (i / 3 - 1) * step);
            if (overlap <= most) continue;
            most = overlap;
            x = from_x + (i % 3 - 1) * step;
            y = from_y + (i / 3 - 1) * step;
        }
    }
    float unmoved = advise_overlap(sketches, (int)floorf(reel_clamp(0.5f - corner.x * scale, -99, 99)),
                                   (int)floorf(reel_clamp(0.5f - corner.y * scale, -99, 99)));
    return unmoved >= 0.9f * most ? (reel_point){0, 0}
                                  : (reel_point){corner.x + (float)x / scale, corner.y + (float)y / scale};
}

static bool advise_is_whole(const advise_sketch *older, const advise_sketch *newer, const advise_sketch *blend) {
    float old_share = older->paired_size / older->size, new_share = newer->paired_size / newer->size;
    float larger = fmaxf(older->area, newer->area), smaller = fminf(older->area, newer->area);
    /* An ellipse overrates sparse art, so the pose that seems the larger may not be. */
    float most = larger * (larger > smaller * 1.12f ? ADVISE_MOST_AREA_OF_UNLIKE : ADVISE_MOST_AREA);
    return fminf(old_share, new_share) > ADVISE_PAIRED_OF_EACH && fmaxf(old_share, new_share) > ADVISE_PAIRED_OF_ONE &&
           older->flipped_size <= ADVISE_MOST_FLIPPED * older->size &&
           older->wound_size <= ADVISE_MOST_WOUND * older->size && blend->area <= most + 2 &&
           blend->area >= smaller * ADVISE_LEAST_AREA - 2 &&
           advise_scatter(blend) <= fmaxf(advise_scatter(older), advise_scatter(newer)) + ADVISE_MOST_SCATTER;
}

reel_fade_advice reel_advise_pairs(const reel_pairs *pairs) {
    reel_node *own = reel_scratch_take(pairs->scratch, pairs->count, sizeof *own);
    if (!own) return (reel_fade_advice){0};
    memcpy(own, pairs->nodes, pairs->count * sizeof *own);
    reel_note_angles(pairs);
    reel_place_and_ride(pairs);
    advise_sketch sketches[3], *older = &sketches[0], *newer = &sketches[1];
    /* A character that has nothing solid is judged by all that shows of it. */
    uint32_t shown = 0;
    for (int attempt = 0; attempt < 2 && shown == 0; attempt++) {
        float alpha = attempt == 0 ? ADVISE_SOLID_ALPHA : 0;
        shown += advise_list(older, pairs, own, (reel_row){own, .count = pairs->split}, 0, alpha);
        shown += advise_list(newer, pairs, own, (reel_row){own + pairs->split, .count = pairs->count - pairs->split},
                             pairs->split, alpha);
        advise_list(&sketches[2], pairs, own,
                    (reel_row){pairs->nodes, pairs->plan.order_count, .order = pairs->plan.order}, REEL_NONE, alpha);
    }
    /* One body that comes or goes has nothing to be torn by. If there is none, it may be yet to be swapped in. */
    bool is_unpaired = older->paired_size + newer->paired_size == 0;
    if (shown < 2) return (reel_fade_advice){.by_pose = is_unpaired};

    float extent = 1e-6f;
    for (int i = 0; i < 6; i++)
        extent =
            fmaxf(extent, -REEL_FLOAT4_AT(sketches[i / 2].box, i % 2 + 2) - REEL_FLOAT4_AT(sketches[i / 2].box, i % 2));
    for (int i = 0; i < 3; i++) advise_draw(&sketches[i], pairs->movie, ADVISE_SIDE / extent);
    reel_fade_advice advice = {.by_pose = advise_is_whole(older, newer, &sketches[2])};
    advice.by_pose |= is_unpaired && fminf(older->area, newer->area) < 0.02f * fmaxf(older->area, newer->area);
    /* A body is not moved on to a few sparks. */
    if (!advice.by_pose && fmaxf(older->body_area, newer->body_area) < 5 * fminf(older->body_area, newer->body_area))
        advice.apart = advise_apart(sketches, ADVISE_SIDE / extent);
    return advice;
}
