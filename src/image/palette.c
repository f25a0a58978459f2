/* Colours are counted in a 64 x 64 x 64 grid, the occupied cells are split into boxes by variance, and the boxes' means
 * are refined by k-means. */
#include "image/palette.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"

enum { GRID_BITS = 6, REFINEMENTS = 2, DITHER_LEVELS = 16 };

typedef struct color_cell {
    double color[3], weight; /* A sum while counting, then the mean. */
    uint8_t nearest, second;
    uint8_t share; /* Dithering uses `second` for this many in DITHER_LEVELS pixels. */
} color_cell;

typedef struct color_box {
    uint32_t first, count; /* A range of the quantizer's `order`. */
    double mean[3], weight, error;
    int widest;
} color_box;

typedef struct quantizer {
    uint32_t *grid; /* A cell's index plus one. */
    REEL_ARRAY(color_cell) cells;
    uint32_t *order;
    float palette[3][REEL_PALETTE_SIZE];
    uint32_t size;
} quantizer;

/* The eye tells greens apart best, and blues least. */
static const float channel_weights[3] = {3, 4, 2};

static uint32_t grid_index(const uint8_t *pixel) {
    enum { SHIFT = 8 - GRID_BITS };
    return (uint32_t)((pixel[0] >> SHIFT) << 2 * GRID_BITS | (pixel[1] >> SHIFT) << GRID_BITS | pixel[2] >> SHIFT);
}

static bool count_colors(quantizer *q, const reel_pixels *pixels, reel_area area, const uint8_t *indices) {
    if (!REEL_RESERVE(NULL, &q->cells, REEL_PALETTE_SIZE)) return false;
    for (uint32_t y = 0; y < area.height; y++) {
        const uint8_t *pixel = reel_pixel_at(pixels, area.x, area.y + y);
        for (uint32_t x = 0; x < area.width; x++, pixel += 4) {
            if (*indices++ == REEL_PALETTE_SKIP) continue;
            uint32_t *slot = &q->grid[grid_index(pixel)];
            if (!*slot) {
                if (!REEL_PUSH(NULL, &q->cells, (color_cell){0})) return false;
                *slot = q->cells.count;
            }
            color_cell *cell = &q->cells.items[*slot - 1];
            for (int c = 0; c < 3; c++) cell->color[c] += pixel[c];
            cell->weight++;
        }
    }
    for (uint32_t i = 0; i < q->cells.count; i++) {
        for (int c = 0; c < 3; c++) q->cells.items[i].color[c] /= q->cells.items[i].weight;
    }
    return true;
}

static color_box measure_box(const quantizer *q, uint32_t first, uint32_t count) {
    color_box box = {.first = first, .count = count};
    double squares[3] = {0}, widest_error = 0;
    for (uint32_t i = first; i < first + count; i++) {
        const color_cell *cell = &q->cells.items[q->order[i]];
        box.weight += cell->weight;
        for (int c = 0; c < 3; c++) {
            box.mean[c] += cell->color[c] * cell->weight;
            squares[c] += cell->color[c] * cell->color[c] * cell->weight;
        }
    }
    for (int c = 0; c < 3; c++) {
        box.mean[c] /= box.weight;
        double error = (squares[c] - box.mean[c] * box.mean[c] * box.weight) * channel_weights[c];
        if (count > 1) box.error += error;
        if (error > widest_error) widest_error = error, box.widest = c;
    }
    return box;
}

/* Moves the cells below the box's mean to its front, and returns how many they are. */
static uint32_t partition_box(quantizer *q, const color_box *box) {
    uint32_t *order = q->order + box->first, below = 0;
    for (uint32_t i = 0; i < box->count; i++) {
        uint32_t cell = order[i];
        if (q->cells.items[cell].color[box->widest] >= box->mean[box->widest]) continue;
        order[i] = order[below];
        order[below++] = cell;
    }
    return below == 0 || below == box->count ? box->count / 2 : below;
}

static void split_boxes(quantizer *q) {
    for (uint32_t i = 0; i < q->cells.count; i++) q->order[i] = i;
    color_box boxes[REEL_PALETTE_SIZE] = {measure_box(q, 0, q->cells.count)};
    for (q->size = 1; q->size < REEL_PALETTE_SIZE; q->size++) {
        color_box *worst = boxes;
        for (uint32_t i = 1; i < q->size; i++) worst = boxes[i].error > worst->error ? &boxes[i] : worst;
        if (!(worst->error > 0)) break;
        uint32_t below = partition_box(q, worst);
        boxes[q->size] = measure_box(q, worst->first + below, worst->count - below);
        *worst = measure_box(q, worst->first, below);
    }
    for (uint32_t i = 0; i < q->size; i++) {
        for (int c = 0; c < 3; c++) q->palette[c][i] = roundf((float)boxes[i].mean[c]);
    }
}

static uint8_t find_nearest(const quantizer *q, const double color[3]) {
    float red = (float)color[0], green = (float)color[1], blue = (float)color[2];
    /* The distance above the index in one integer: a plain minimum, which the compiler vectorises. */
    int32_t best = INT32_MAX;
    for (int32_t i = 0; i < (int32_t)q->size; i++) {
        float r = q->palette[0][i] - red, g = q->palette[1][i] - green, b = q->palette[2][i] - blue;
        float distance = r * r * channel_weights[0] + g * g * channel_weights[1] + b * b * channel_weights[2];
        int32_t ranked = (int32_t)distance << 8 | i;
        best = ranked < best ? ranked : best;
    }
    return (uint8_t)best;
}

static void refine_palette(quantizer *q) {
    double sums[REEL_PALETTE_SIZE][4] = {{0}};
    for (uint32_t i = 0; i < q->cells.count; i++) {
        const color_cell *cell = &q->cells.items[i];
        double *sum = sums[find_nearest(q, cell->color)];
        for (int c = 0; c < 3; c++) sum[c] += cell->color[c] * cell->weight;
        sum[3] += cell->weight;
    }
    for (uint32_t i = 0; i < q->size; i++) {
        for (int c = 0; c < 3 && sums[i][3] > 0; c++) q->palette[c][i] = roundf((float)(sums[i][c] / sums[i][3]));
    }
}

/* Finds the two entries on either side of a cell's colour, and where it lies between them. */
static void plan_dither(const quantizer *q, color_cell *cell) {
    cell->nearest = find_nearest(q, cell->color);
    double error[3], beyond[3], along = 0, length = 0;
    for (int c = 0; c < 3; c++) {
        error[c] = cell->color[c] - q->palette[c][cell->nearest];
        beyond[c] = cell->color[c] + 2 * error[c];
    }
    cell->second = find_nearest(q, beyond);
    for (int c = 0; c < 3; c++) {
        double step = q->palette[c][cell->second] - q->palette[c][cell->nearest];
        along += error[c] * step;
        length += step * step;
    }
    cell->share = along > 0 ? (uint8_t)(fmin(along / length, 0.5) * DITHER_LEVELS) : 0;
}

static void map_pixels(const quantizer *q, const reel_pixels *pixels, reel_area area, uint8_t *indices) {
    static const uint8_t bayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    for (uint32_t y = area.y; y < area.y + area.height; y++) {
        const uint8_t *pixel = reel_pixel_at(pixels, area.x, y);
        for (uint32_t x = area.x; x < area.x + area.width; x++, pixel += 4, indices++) {
            if (*indices == REEL_PALETTE_SKIP) continue;
            const color_cell *cell = &q->cells.items[q->grid[grid_index(pixel)] - 1];
            *indices = bayer[y % 4][x % 4] < cell->share ? cell->second : cell->nearest;
        }
    }
}

bool reel_quantize(const reel_pixels *pixels, reel_area area, uint8_t *indices, uint8_t palette[REEL_PALETTE_SIZE][3]) {
    quantizer q = {.grid = calloc((size_t)1 << 3 * GRID_BITS, sizeof *q.grid)};
    bool ok = q.grid && count_colors(&q, pixels, area, indices);
    if (ok && q.cells.count > 0) {
        q.order = malloc(q.cells.count * sizeof *q.order);
        ok = q.order != NULL;
    }
    if (q.order) {
        split_boxes(&q);
        for (int i = 0; i < REFINEMENTS; i++) refine_palette(&q);
        for (uint32_t i = 0; i < q.cells.count; i++) plan_dither(&q, &q.cells.items[i]);
        map_pixels(&q, pixels, area, indices);
    }
    for (uint32_t i = 0; i < REEL_PALETTE_SIZE; i++) {
        for (int c = 0; c < 3; c++) palette[i][c] = (uint8_t)q.palette[c][i];
    }
    free(q.grid);
    free(q.order);
    REEL_ARRAY_FREE(NULL, &q.cells);
    return ok;
}
