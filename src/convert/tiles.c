/* Cuts a large picture into tiles. It sorts square blocks of texels into clear, constant along an axis, smooth or none
 * of those, and then splits the picture in two, again and again, while that saves texels. */
#include "convert/tiles.h"

#include <stdlib.h>
#include <string.h>

enum {
    BLOCK = 16, /* Tiles are cut between blocks of this side. */
    /* Tiles have hard edges, so the picture gets a transparent margin, in which its own outline can be softened. */
    MARGIN = 4,
    SMOOTH_STEP = 4, /* A smooth tile keeps one texel in this many, along each axis. */
    /* How many levels a smooth channel may be from the mean of the texels half a step to each side. */
    SMOOTH_ERROR = 2,
    REACH = SMOOTH_STEP, /* How many texels around a block are read, to test it and to make its tile. */
    WINDOW = BLOCK + 2 * REACH,
    TILE_COST = 2048,         /* A tile is one more quad to draw, so it has to save this many texels. */
    LEAST_TEXELS = 128 * 128, /* Smaller pictures are not worth cutting. */
};

/* The tiles must take no more than this share of the whole picture's texels. */
static const double WORTHWHILE = 0.6;

/* The traits that a block may have. A tile has a trait if all its blocks do. */
enum { CLEAR, SAME_ACROSS, SAME_DOWN, SMOOTH, TRAITS };

typedef struct trait_counts {
    uint32_t lacking[TRAITS];
} trait_counts;

typedef struct cutter {
    const reel_drawn *drawn;
    reel_box area; /* The texels to cover: the visible ones, and the margin. */
    int32_t columns, rows;
    /* A summed-area table: for each corner of a block, the counts over all blocks above it and to its left. */
    trait_counts *sums;
    REEL_ARRAY(reel_box) tiles; /* In blocks. */
    bool failed;
} cutter;

/* Copies `count` texels from (x, y) rightwards. Those outside the picture are transparent. */
static void read_row(const reel_drawn *drawn, int32_t x, int32_t y, int32_t count, uint32_t *out) {
    int32_t from = reel_max(x, 0), to = reel_min(x + count, drawn->width);
    bool is_inside = y >= 0 && y < drawn->height && from < to;
    if (!is_inside || to - from < count) memset(out, 0, (size_t)count * sizeof *out);
    if (is_inside)
        memcpy(out + (from - x), drawn->texels + (size_t)y * drawn->width + from, (size_t)(to - from) * sizeof *out);
}

/* Whether each texel is close to the mean of the two that lie `apart` before it and after it. */
static bool is_between(const uint32_t *row, ptrdiff_t apart, int32_t count) {
    const uint8_t *before = (const uint8_t *)(row - apart), *at = (const uint8_t *)row,
                  *after = (const uint8_t *)(row + apart);
    int deviates = 0;
    for (int32_t i = 0; i < 4 * count; i++) deviates |= abs(before[i] + after[i] - 2 * at[i]) > 2 * SMOOTH_ERROR;
    return !deviates;
}

/* A tile is filtered with the texels around it, so those must have each trait too. */
static void find_traits(const cutter *c, int32_t column, int32_t row, bool traits[TRAITS]) {
    uint32_t window[WINDOW * WINDOW];
    for (int32_t y = 0; y < WINDOW; y++) {
        read_row(c->drawn, c->area.x0 + column * BLOCK - REACH, c->area.y0 + row * BLOCK - REACH + y, WINDOW,
                 window + (size_t)y * WINDOW);
    }
    bool is_flat = memcmp(window, window + 1, sizeof window - sizeof *window) == 0;
    traits[SAME_ACROSS] = traits[SAME_DOWN] = traits[SMOOTH] = true;
    traits[CLEAR] = is_flat && window[0] == 0;
    if (is_flat) return;
    for (int32_t y = REACH - 1; y <= REACH + BLOCK; y++) {
        const uint32_t *line = window + (size_t)y * WINDOW + REACH - 1;
        traits[SAME_ACROSS] &= memcmp(line, line + 1, (BLOCK + 1) * sizeof *line) == 0;
        traits[SAME_DOWN] &= y == REACH + BLOCK || memcmp(line, line + WINDOW, (BLOCK + 2) * sizeof *line) == 0;
    }
    const int32_t half = SMOOTH_STEP / 2, count = WINDOW - 2 * half;
    for (int32_t y = half; y < WINDOW - half && traits[SMOOTH]; y++) {
        const uint32_t *line = window + (size_t)y * WINDOW + half;
        traits[SMOOTH] = is_between(line, half, count) && is_between(line, (ptrdiff_t)half * WINDOW, count);
    }
}

static trait_counts *sum_at(const cutter *c, int32_t column, int32_t row) {
    return &c->sums[(size_t)row * ((size_t)c->columns + 1) + column];
}

static void sum_traits(const cutter *c) {
    for (int32_t row = 0; row < c->rows; row++) {
        trait_counts in_row = {0};
        for (int32_t column = 0; column < c->columns; column++) {
            bool traits[TRAITS];
            find_traits(c, column, row, traits);
            for (int t = 0; t < TRAITS; t++) {
                in_row.lacking[t] += !traits[t];
                sum_at(c, column + 1, row + 1)->lacking[t] = sum_at(c, column + 1, row)->lacking[t] + in_row.lacking[t];
            }
        }
    }
}

static bool has_trait(const cutter *c, reel_box blocks, int trait) {
    return sum_at(c, blocks.x1, blocks.y1)->lacking[trait] + sum_at(c, blocks.x0, blocks.y0)->lacking[trait] ==
           sum_at(c, blocks.x0, blocks.y1)->lacking[trait] + sum_at(c, blocks.x1, blocks.y0)->lacking[trait];
}

/* Which texels a tile covers, and how many it keeps. */
typedef struct tile_shape {
    reel_box box;
    int32_t width, height;
} tile_shape;

static tile_shape shape_of(const cutter *c, reel_box blocks) {
    reel_box box = {c->area.x0 + blocks.x0 * BLOCK, c->area.y0 + blocks.y0 * BLOCK, c->area.x0 + blocks.x1 * BLOCK,
                    c->area.y0 + blocks.y1 * BLOCK};
    box = reel_box_intersect(box, c->area);
    int32_t step = has_trait(c, blocks, SMOOTH) ? SMOOTH_STEP : 1;
    return (tile_shape){box, has_trait(c, blocks, SAME_ACROSS) ? 1 : (reel_box_width(box) + step - 1) / step,
                        has_trait(c, blocks, SAME_DOWN) ? 1 : (reel_box_height(box) + step - 1) / step};
}

/* Finds the longest run of columns that do not change across, or of rows that do not change downwards. Returns its
 * length, and sets `cut` to an end of it that lies inside `blocks`. */
static int32_t longest_run(const cutter *c, reel_box blocks, bool across, int32_t *cut) {
    int32_t first = across ? blocks.x0 : blocks.y0, end = across ? blocks.x1 : blocks.y1, longest = 0;
    for (int32_t at = first, start = first; at < end; at++) {
        reel_box line =
            across ? (reel_box){at, blocks.y0, at + 1, blocks.y1} : (reel_box){blocks.x0, at, blocks.x1, at + 1};
        if (!has_trait(c, line, across ? SAME_ACROSS : SAME_DOWN)) start = at + 1;
        if (at + 1 - start <= longest) continue;
        longest = at + 1 - start;
        *cut = start > first ? start : at + 1;
    }
    return longest < end - first ? longest : 0;
}

/* A rectangle of smooth blocks, grown from the middle for as long as any side can move. */
static reel_box smooth_middle(const cutter *c, reel_box blocks) {
    static const reel_margins sides[] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};
    int32_t x = (blocks.x0 + blocks.x1) / 2, y = (blocks.y0 + blocks.y1) / 2;
    reel_box middle = {x, y, x + 1, y + 1};
    for (int side = 0, stuck = 0; stuck < 4; side = (side + 1) % 4) {
        reel_box grown = reel_box_intersect(reel_box_grow(middle, sides[side]), blocks);
        bool grows = memcmp(&grown, &middle, sizeof grown) != 0 && has_trait(c, grown, SMOOTH);
        stuck = grows ? 0 : stuck + 1;
        if (grows) middle = grown;
    }
    return middle;
}

/* Chooses where to split `blocks`, and returns the first part. It prefers to cut off a long constant run, which finds
 * the nine pieces of a flat rectangle; then a border around a smooth middle; and otherwise it cuts in half. */
static reel_box choose_cut(const cutter *c, reel_box blocks) {
    int32_t width = reel_box_width(blocks), height = reel_box_height(blocks), x = 0, y = 0;
    double run_across = (double)longest_run(c, blocks, true, &x) / width;
    double run_down = (double)longest_run(c, blocks, false, &y) / height;
    bool across = run_across > run_down;
    if (fmax(run_across, run_down) < 0.25) {
        reel_box middle = smooth_middle(c, blocks);
        int32_t area = reel_box_width(middle) * reel_box_height(middle);
        bool has_border = 2 * area > width * height && area < width * height;
        across = has_border ? reel_box_width(middle) < width : width > height;
        x = !has_border ? blocks.x0 + width / 2 : middle.x0 > blocks.x0 ? middle.x0 : middle.x1;
        y = !has_border ? blocks.y0 + height / 2 : middle.y0 > blocks.y0 ? middle.y0 : middle.y1;
    }
    return (reel_box){blocks.x0, blocks.y0, across ? x : blocks.x1, across ? blocks.y1 : y};
}

/* Covers the blocks with one tile or by cutting them in two, whichever costs less, and gives that cost in texels. */
static double cover(cutter *c, reel_box blocks) {
    if (has_trait(c, blocks, CLEAR)) return 0;
    tile_shape shape = shape_of(c, blocks);
    double whole = (double)(shape.width + 2 * REEL_RING) * (shape.height + 2 * REEL_RING) + TILE_COST;
    uint32_t count = c->tiles.count;
    /* A tile this cheap cannot gain from a split, which also ends the recursion at a single block. */
    if (whole > 1.5 * TILE_COST) {
        reel_box first = choose_cut(c, blocks), second = blocks;
        second.x0 = first.x1 < blocks.x1 ? first.x1 : blocks.x0;
        second.y0 = first.y1 < blocks.y1 ? first.y1 : blocks.y0;
        double halves = cover(c, first);
        halves += cover(c, second);
        if (halves < whole) return halves;
    }
    c->tiles.count = count;
    c->failed |= !REEL_PUSH(NULL, &c->tiles, blocks);
    return whole;
}

/* Where in the picture, along one axis, texel `index` of a tile is sampled. The tile's ring is at -1 and at `count`. */
static double source_of(int32_t index, int32_t count, int32_t start, int32_t length) {
    double at = start + (index + 0.5) * length / count - 0.5;
    /* A tile reduced to one texel is known to be constant only as far as the texel beside it, so its ring is read
     * there. */
    return count == 1 ? fmin(fmax(at, start - 1), start + length) : at;
}

static uint32_t sample_bilinear(const reel_drawn *drawn, double x, double y) {
    uint32_t near[2][2], result = 0;
    int32_t left = (int32_t)floor(x), top = (int32_t)floor(y);
    read_row(drawn, left, top, 2, near[0]);
    read_row(drawn, left, top + 1, 2, near[1]);
    uint32_t across = (uint32_t)lround((x - left) * 256), down = (uint32_t)lround((y - top) * 256);
    for (int shift = 0; shift < 32; shift += 8) {
        uint32_t above = (near[0][0] >> shift & 255) * (256 - across) + (near[0][1] >> shift & 255) * across;
        uint32_t below = (near[1][0] >> shift & 255) * (256 - across) + (near[1][1] >> shift & 255) * across;
        result |= (above * (256 - down) + below * down + 32768) >> 16 << shift;
    }
    return result;
}

static bool make_tile(reel_cutout *tile, const reel_drawn *drawn, tile_shape shape) {
    int32_t across = shape.width + 2 * REEL_RING, down = shape.height + 2 * REEL_RING;
    int32_t width = reel_box_width(shape.box), height = reel_box_height(shape.box);
    uint32_t *texels = reel_allocate(NULL, (size_t)across * down, sizeof *texels);
    if (!texels) return false;
    for (int32_t y = 0; y < down; y++) {
        uint32_t *row = texels + (size_t)y * across;
        if (shape.width == width && shape.height == height) {
            read_row(drawn, shape.box.x0 - REEL_RING, shape.box.y0 - REEL_RING + y, across, row);
            continue;
        }
        double from_y = source_of(y - REEL_RING, shape.height, shape.box.y0, height);
        for (int32_t x = 0; x < across; x++) {
            row[x] = sample_bilinear(drawn, source_of(x - REEL_RING, shape.width, shape.box.x0, width), from_y);
        }
    }
    bool ok = reel_cutout_with_ring(tile, texels, shape.width, shape.height, reel_drawn_extent(drawn, shape.box));
    free(texels);
    return ok;
}

static bool make_tiles(reel_atlas_picture *picture, const cutter *c) {
    if (!REEL_RESERVE(NULL, &picture->tiles, c->tiles.count)) return false;
    for (uint32_t i = 0; i < c->tiles.count; i++) {
        if (!make_tile(&picture->tiles.items[i], c->drawn, shape_of(c, c->tiles.items[i]))) return false;
        picture->tiles.count++;
    }
    return true;
}

bool reel_cut_into_tiles(reel_atlas_picture *picture, const reel_drawn *drawn) {
    reel_box inked = reel_drawn_visible_box(drawn);
    double texels = (double)reel_box_width(inked) * reel_box_height(inked);
    if (reel_box_is_empty(inked) || texels < LEAST_TEXELS) return true;
    cutter c = {.drawn = drawn, .area = reel_box_grow(inked, (reel_margins){MARGIN, MARGIN, MARGIN, MARGIN})};
    c.columns = (reel_box_width(c.area) + BLOCK - 1) / BLOCK;
    c.rows = (reel_box_height(c.area) + BLOCK - 1) / BLOCK;
    c.sums = reel_allocate(NULL, ((size_t)c.columns + 1) * ((size_t)c.rows + 1), sizeof *c.sums);
    if (!c.sums) return false;
    sum_traits(&c);
    bool is_worthwhile = cover(&c, (reel_box){0, 0, c.columns, c.rows}) <= WORTHWHILE * texels;
    picture->inked = reel_drawn_extent(drawn, inked);
    bool ok = !c.failed && (!is_worthwhile || make_tiles(picture, &c));
    REEL_ARRAY_FREE(NULL, &c.tiles);
    free(c.sums);
    return ok;
}
