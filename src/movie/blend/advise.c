/* Whether a fade by pose would keep the character whole. The two poses halfway through it, and their blend, are each
 * sketched on a coarse grid from their shapes' silhouettes. The blend must have about their area, and be no more
 * scattered than they are. Pixels play no part, since a host may keep them to itself. */
#include <stdlib.h>

#include "movie/blend/pairs.h"
#include "movie/pose/variants.h"

/* A grid has at most this many cells a side, and the shapes' boxes together cover about so many. */
enum { ADVISE_SIDE = 48, ADVISE_CELLS = 1200, ADVISE_MOST_PIECES = 16 };
/* The silhouette of a shape that has none of its own. */
#define ADVISE_ELLIPSE 0x3c7effffffff7e3cu
#define ADVISE_SOLID_ALPHA 0.76f
#define ADVISE_MOST_BLUR 10.0f
/* The blend's area, over the larger pose's and over the smaller one's. */
#define ADVISE_MOST_AREA 1.09f
#define ADVISE_LEAST_AREA 0.8f
/* How much more of it may lie apart from its body. */
#define ADVISE_MOST_SCATTER 0.08f
/* A pose with less of the other's area than this is only sparks. */
#define ADVISE_LEAST_BODY 0.05f
/* How much of each pose must be paired, and how much of one of them. */
#define ADVISE_PAIRED_OF_EACH 0.15f
#define ADVISE_PAIRED_OF_ONE 0.5f
/* How much of the old pose may pair with a mirror image, which is seen edge-on halfway. */
#define ADVISE_MOST_FLIPPED 0.3f
/* How much may be turned from its partner by this many radians, as in a somersault: each part then unwinds alone. */
#define ADVISE_MOST_WOUND 0.1f
#define ADVISE_WOUND_ANGLE 3.5f
/* No sketch is needed if less than this much of each pose is unpaired, flipped, or turned by so many radians. */
#define ADVISE_LEAST_DOUBT 0.05f
#define ADVISE_TURNED_ANGLE 1.5f

/* What counts as the body. Each is tried when the one before finds too little: smoke has holes all over, and a ghost
 * has nothing solid. */
typedef enum advise_level { ADVISE_SILHOUETTES, ADVISE_SOLID_ELLIPSES, ADVISE_ALL } advise_level;

typedef enum advise_subject { ADVISE_OLDER, ADVISE_NEWER, ADVISE_BLEND } advise_subject;

typedef struct advise_shape {
    reel_matrix matrix; /* From the cells of its silhouette. */
    uint64_t silhouette;
    bool is_mask, is_masked;
} advise_shape;

typedef struct advise_sketch {
    reel_float4 box;
    reel_float4 way; /* The sum of x and y from each paired shape to its partner, and of 1, weighted by its width. */
    advise_shape *shapes;
    uint32_t shape_count;
    uint64_t rows[ADVISE_SIDE]; /* A bit for each cell, from the box's corner. */
    float box_areas;            /* Of the shapes. */
    float area, scatter;        /* In cells; and the share of it that is outside the largest piece. */
    /* Sums of the shapes' widths, so that one large effect does not outweigh a body. */
    float size, paired_size, flipped_size, turned_size, wound_size;
} advise_sketch;

static float advise_count(const uint64_t *rows, int count) {
    uint32_t sum = 0;
    for (int y = 0; y < count; y++) {
        uint64_t bits = rows[y] - (rows[y] >> 1 & 0x5555555555555555u);
        bits = (bits & 0x3333333333333333u) + (bits >> 2 & 0x3333333333333333u);
        sum += (uint32_t)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
    }
    return (float)sum;
}

/* What is faint or blurred hides nothing. */
static bool advise_is_solid(const reel_movie_data *data, const reel_node *node) {
    reel_range filters = node->type == REEL_NODE_GROUP ? reel_node_style(data, node)->filters : (reel_range){0};
    for (uint32_t i = filters.first; i < filters.first + filters.count; i++) {
        const reel_filter *filter = &data->filters.items[i].filter;
        if (filter->type == REEL_FILTER_BLUR && filter->blur_x + filter->blur_y > ADVISE_MOST_BLUR) return false;
    }
    return reel_color_alpha(&node->color) > ADVISE_SOLID_ALPHA && !reel_blend_cuts(node->blend);
}

/* Returns its width, or 0 if it adds nothing to the body. */
static float advise_add_shape(advise_sketch *sketch, const reel_movie *movie, const reel_node *node, bool is_masked,
                              advise_level level) {
    bool is_mask = node->flags & REEL_NODE_IN_MASK;
    reel_range fitting = reel_variants_that_fit(&movie->data, node->shape, reel_node_ratio(movie, node), is_mask);
    if (fitting.count == 0) return 0;
    const reel_variant *variant = &movie->data.variants.items[fitting.first];
    reel_rect rect = reel_variant_rect(&movie->data, variant, reel_variant_tiles(variant));
    uint64_t holes = level == ADVISE_SILHOUETTES ? (uint64_t)variant->holes[1] << 32 | variant->holes[0] : 0;
    advise_shape *shape = &sketch->shapes[sketch->shape_count];
    *shape = (advise_shape){{rect.width / 8, 0, 0, rect.height / 8, rect.x, rect.y},
                            holes || is_mask ? ~holes : ADVISE_ELLIPSE,
                            is_mask,
                            is_masked};
    reel_affine matrix = reel_matrix_carry(&node->world, reel_affine_from(&shape->matrix));
    reel_affine_store(&shape->matrix, matrix);
    float size = sqrtf(advise_count(&shape->silhouette, 1) * fabsf(reel_matrix_determinant(&shape->matrix)));
    if (!(size > 0 && size < 1e9f)) return 0;
    sketch->shape_count++;
    if (is_mask) return 0;
    reel_float4 box = reel_affine_box(matrix, reel_float4_all(4)), extent = reel_float4_fold(box);
    sketch->box = reel_float4_min(box, sketch->box);
    sketch->box_areas += REEL_FLOAT4_AT(extent, 0) * REEL_FLOAT4_AT(extent, 1);
    return size;
}

/* The pairs must have been placed for the blend, and not yet for either pose. */
static void advise_list(advise_sketch *sketch, const reel_pairs *pairs, advise_subject which, advise_level level) {
    reel_node *own = pairs->nodes;
    const reel_row rows[] = {{own, .count = pairs->split},
                             {own + pairs->split, .count = pairs->count - pairs->split},
                             {own, pairs->plan.order_count, .order = pairs->plan.order}},
                   *row = &rows[which];
    const reel_link *links = pairs->plan.links;
    *sketch = (advise_sketch){reel_float4_all(1e30f),
                              .shapes = reel_scratch_take(pairs->scratch, row->count, sizeof(advise_shape))};
    for (uint32_t i = 0, mask_end = 0; sketch->shapes && i < row->count; i++) {
        const reel_node *node = reel_row_at(row, i);
        bool counts = level < ADVISE_ALL ? advise_is_solid(&pairs->movie->data, node) : reel_node_shows(node);
        if (node->type == REEL_NODE_GROUP && !counts) i = reel_row_end(row, i) - 1;
        if (node->type == REEL_NODE_MASK && i >= mask_end) mask_end = reel_row_end(row, i);
        counts = (counts && (!pairs->parts || node->parts & pairs->parts)) || node->flags & REEL_NODE_IN_MASK;
        if (node->type != REEL_NODE_SHAPE || !counts) continue;
        float size = advise_add_shape(sketch, pairs->movie, node, i < mask_end, level);
        sketch->size += size;
        if (which == ADVISE_BLEND) continue;
        /* What a paired clip with a name holds moves with it, like a face or a flame. */
        const reel_link *link = &links[node - own];
        bool is_carried = links[node->parent].partner != REEL_NONE && own[node->parent].key != REEL_NONE &&
                          reel_node_style(&pairs->movie->data, &own[node->parent])->name;
        if (link->partner != REEL_NONE || is_carried) sketch->paired_size += size;
        if (link->partner == REEL_NONE || which == ADVISE_NEWER) continue;
        if (reel_matrix_determinant(&node->world) * reel_matrix_determinant(&own[link->partner].world) < 0)
            sketch->flipped_size += size;
        reel_float4 centre = reel_float4_load(pairs->movie->index->symbols[node->shape].rect);
        reel_float4 way = reel_float4_sub(reel_affine_apply(reel_affine_from(&own[link->partner].world), centre),
                                          reel_affine_apply(reel_affine_from(&node->world), centre));
        way = REEL_FLOAT4(REEL_FLOAT4_AT(way, 0), REEL_FLOAT4_AT(way, 1), 1, 1);
        sketch->way = reel_float4_add(sketch->way, reel_float4_mul(way, reel_float4_all(size)));
        if (fabsf(link->angle) > ADVISE_TURNED_ANGLE) sketch->turned_size += size;
        if (fabsf(link->angle) > ADVISE_WOUND_ANGLE) sketch->wound_size += size;
    }
}

/* A point as one number, so that one addition moves it: y above x, each in 32 bits of which 12 are a fraction. */
static uint64_t advise_pack(float x, float y) {
    return (uint64_t)((int64_t)(reel_clamp(y, -1e4f, 1e4f) * 4096) * 0x100000000 +
                      (int64_t)(reel_clamp(x, -1e4f, 1e4f) * 4096));
}

/* Sets the cells whose centres are in a silhouette, which `m` takes to cells. `mask` may be NULL. */
static REEL_NOINLINE void advise_fill(uint64_t *rows, const uint64_t *mask, uint64_t silhouette, reel_matrix m) {
    reel_matrix back;
    if (!reel_matrix_invert(m, &back)) return;
    reel_float4 box =
        reel_float4_mul(reel_affine_box(reel_affine_from(&m), reel_float4_all(4)), REEL_FLOAT4(1, 1, -1, -1));
    int edges[4];
    for (int i = 0; i < 4; i++) edges[i] = (int)reel_clamp(REEL_FLOAT4_AT(box, i) + 0.5f, 0, ADVISE_SIDE);
    reel_point first = reel_matrix_apply(back, (reel_point){(float)edges[0] + 0.5f, (float)edges[1] + 0.5f});
    uint64_t start = advise_pack(first.x, first.y), across = advise_pack(back.a, back.b),
             down = advise_pack(back.c, back.d);
    for (int y = edges[1]; y < edges[3]; y++, start += down) {
        uint64_t bits = 0, at = start;
        for (uint64_t cell = 1ull << edges[0]; cell < 1ull << edges[2]; cell *= 2, at += across) {
            /* Only if x and y are both from 0 up to 8. The silhouette's bit is then 8 * y + x. */
            if (!(at & ~0x7fff00007fffull)) bits |= cell * (silhouette >> ((at >> 41 & 56) | (at >> 12 & 7)) & 1);
        }
        rows[y] |= mask ? bits & mask[y] : bits;
    }
}

/* Removes the piece that has the first cell of row `first`, and returns its area. Cells join at corners too. */
static float advise_take_piece(uint64_t *rows, int first) {
    uint64_t padded[ADVISE_SIDE + 2] = {0}, *piece = padded + 1;
    piece[first] = rows[first] & (0 - rows[first]);
    /* It goes on downwards, and back up wherever a row grows. */
    for (int y = first, last = first + 1; y <= last && y < ADVISE_SIDE;) {
        uint64_t near = piece[y - 1] | piece[y] | piece[y + 1], before = rows[y];
        for (; (near = (near | near << 1 | near >> 1) & rows[y]) != 0; rows[y] &= ~near) piece[y] |= near;
        if (rows[y] != before && y == last) last++;
        y += rows[y] != before && y > first && rows[y - 1] ? -1 : 1;
    }
    return advise_count(piece, ADVISE_SIDE);
}

static void advise_draw(advise_sketch *sketch, float scale) {
    uint64_t mask[ADVISE_SIDE] = {0}, rest[ADVISE_SIDE];
    reel_matrix to_cells =
        reel_matrix_at(-REEL_FLOAT4_AT(sketch->box, 0) * scale, -REEL_FLOAT4_AT(sketch->box, 1) * scale, scale);
    for (const advise_shape *shape = sketch->shapes; shape < sketch->shapes + sketch->shape_count; shape++) {
        if (shape->is_mask && shape > sketch->shapes && !shape[-1].is_mask) memset(mask, 0, sizeof mask);
        advise_fill(shape->is_mask ? mask : sketch->rows, shape->is_masked && !shape->is_mask ? mask : NULL,
                    shape->silhouette, reel_matrix_multiply(to_cells, shape->matrix));
    }
    float left = sketch->area = advise_count(sketch->rows, ADVISE_SIDE), body = 0;
    memcpy(rest, sketch->rows, sizeof rest);
    for (int y = 0, pieces = 0; left > body && pieces < ADVISE_MOST_PIECES; pieces++) {
        while (!rest[y]) y++;
        float area = advise_take_piece(rest, y);
        left -= area;
        if (area > body) body = area;
    }
    sketch->scatter = sketch->area > 0 ? 1 - body / sketch->area : 0;
}

/* How much the two poses overlap once the newer is moved back by so many cells, from corner to corner. */
static float advise_overlap(const advise_sketch *sketches, int x, int y) {
    uint64_t rows[ADVISE_SIDE];
    int count = 0;
    for (int row = y < 0 ? -y : 0; abs(x) < ADVISE_SIDE && row < ADVISE_SIDE && row + y < ADVISE_SIDE; row++) {
        uint64_t newer = sketches[1].rows[row + y];
        rows[count] = sketches[0].rows[row] & (x < 0 ? newer << -x : newer >> x);
        count += rows[count] != 0;
    }
    return advise_count(rows, count);
}

static int advise_cells(float pixels, float scale) {
    return (int)floorf(reel_clamp(0.5f + pixels * scale, -99, 99));
}

/* Searches in ever smaller steps for where the poses overlap most, and gives that area. Those that nearly do stay. If
 * enough pairs up, it keeps near to where the pairs meet, or a ball of fire could pass for the body. */
static reel_point advise_apart(const advise_sketch *sketches, float scale, float *most) {
    reel_float4 corners = reel_float4_sub(sketches[1].box, sketches[0].box), way = sketches[0].way;
    reel_point corner = {REEL_FLOAT4_AT(corners, 0), REEL_FLOAT4_AT(corners, 1)};
    int x = advise_cells(-corner.x, scale), y = advise_cells(-corner.y, scale);
    int step = ADVISE_SIDE / 3, from_x = 0, from_y = 0;
    float unmoved = *most = advise_overlap(sketches, x, y), paired = REEL_FLOAT4_AT(way, 2);
    if (paired > ADVISE_PAIRED_OF_EACH * sketches[0].size &&
        sketches[1].paired_size > ADVISE_PAIRED_OF_EACH * sketches[1].size) {
        x = from_x = advise_cells(REEL_FLOAT4_AT(way, 0) / paired - corner.x, scale);
        y = from_y = advise_cells(REEL_FLOAT4_AT(way, 1) / paired - corner.y, scale);
        step = ADVISE_SIDE / 12, *most = 0;
    }
    for (; step > 0; step /= 2, from_x = x, from_y = y) {
        for (int i = 0; i < 9; i++) {
            int across = from_x + (i % 3 - 1) * step, down = from_y + (i / 3 - 1) * step;
            float overlap = advise_overlap(sketches, across, down);
            if (overlap > *most) *most = overlap, x = across, y = down;
        }
    }
    return unmoved >= 0.95f * *most ? (reel_point){0, 0}
                                    : (reel_point){corner.x + (float)x / scale, corner.y + (float)y / scale};
}

reel_fade_advice reel_advise_pairs(const reel_pairs *pairs) {
    reel_note_angles(pairs);
    advise_sketch sketches[3], *older = &sketches[0], *newer = &sketches[1], *blend = &sketches[2];
    advise_level level = ADVISE_SILHOUETTES;
    for (;; level++) {
        advise_list(older, pairs, ADVISE_OLDER, level);
        advise_list(newer, pairs, ADVISE_NEWER, level);
        int shown = (older->size > 0) + (newer->size > 0);
        if (shown == 2 || (shown == 1 && level > ADVISE_SILHOUETTES)) break;
        /* There may be a body that is yet to be swapped in. */
        if (level == ADVISE_ALL) return (reel_fade_advice){.by_pose = true};
    }
    older->size += 1e-9f, newer->size += 1e-9f; /* One may be 0. */
    float old_share = older->paired_size / older->size, new_share = newer->paired_size / newer->size;
    if (fmaxf(1 - old_share + (older->flipped_size + older->turned_size) / older->size, 1 - new_share) <
        ADVISE_LEAST_DOUBT)
        return (reel_fade_advice){.by_pose = true};

    reel_place_and_ride(pairs);
    advise_list(blend, pairs, ADVISE_BLEND, level);
    if (pairs->scratch->failed) return (reel_fade_advice){0};
    float scale = 1e6f;
    for (advise_sketch *sketch = sketches; sketch <= blend; sketch++) {
        reel_float4 extent = reel_float4_fold(sketch->box);
        float longest = -fminf(REEL_FLOAT4_AT(extent, 0), REEL_FLOAT4_AT(extent, 1));
        if (longest > 0) scale = fminf(scale, ADVISE_SIDE / longest);
    }
    scale = fminf(scale, fmaxf(sqrtf(ADVISE_CELLS / fmaxf(older->box_areas, newer->box_areas)), scale / 2));
    for (int i = 0; i < 3; i++) advise_draw(&sketches[i], scale);

    float larger = fmaxf(older->area, newer->area), smaller = fminf(older->area, newer->area), overlap;
    bool is_whole = blend->area <= larger * ADVISE_MOST_AREA + 2 &&
                    blend->scatter <= fmaxf(older->scatter, newer->scatter) + ADVISE_MOST_SCATTER;
    /* A body is not moved on to a few sparks, nor dragged about by the few of its parts that pair with them. */
    float share = older->area > newer->area ? old_share : new_share,
          other = older->area > newer->area ? new_share : old_share;
    if (smaller < ADVISE_LEAST_BODY * larger && other < ADVISE_PAIRED_OF_ONE)
        return (reel_fade_advice){.by_pose = is_whole && (share == 0 || share > ADVISE_PAIRED_OF_ONE)};
    is_whole &= fminf(old_share, new_share) > ADVISE_PAIRED_OF_EACH &&
                fmaxf(old_share, new_share) > ADVISE_PAIRED_OF_ONE &&
                older->flipped_size <= ADVISE_MOST_FLIPPED * older->size &&
                older->wound_size <= ADVISE_MOST_WOUND * older->size;
    if (is_whole && blend->area >= smaller * ADVISE_LEAST_AREA - 2) return (reel_fade_advice){.by_pose = true};
    /* A blend that shrinks is still better than a dissolve that has even less that is solid. */
    reel_point apart = advise_apart(sketches, scale, &overlap);
    return (reel_fade_advice){is_whole && blend->area > overlap, apart};
}
