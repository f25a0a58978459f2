/* Composites paint onto a picture through Cairo's coverage, joins the fills of a layer without seams, and averages
 * supersampled pictures down. */
#include "convert/raster/canvas.h"

#include <stdlib.h>
#include <string.h>

#include "convert/raster/texel.h"

/* Cairo's coverage is not exact, so two fills that share a texel may add up to this many levels less than full. */
enum { SEAM_SLACK = 18 };
/* Rows of bytes are read a word at a time, so their buffers have a spare word at the end. */
enum { WORD = sizeof(uint64_t) };

bool reel_canvas_init(reel_canvas *canvas, int width, int height, int samples, uint8_t opacity) {
    width *= samples;
    height *= samples;
    *canvas = (reel_canvas){.width = width, .height = height, .samples = samples, .opacity = opacity};
    int stride = cairo_format_stride_for_width(CAIRO_FORMAT_A8, width);
    canvas->coverage_stride = (size_t)stride;
    canvas->coverage = reel_allocate(NULL, (size_t)stride * height + WORD, 1);
    canvas->texels = reel_allocate(NULL, (size_t)width * height, sizeof *canvas->texels);
    canvas->span = reel_allocate(NULL, (size_t)width, sizeof *canvas->span);
    if (opacity) canvas->faded = reel_allocate(NULL, (size_t)width * height, sizeof *canvas->faded);
    if (!canvas->coverage || !canvas->texels || !canvas->span || (opacity && !canvas->faded)) return false;
    cairo_surface_t *surface =
        cairo_image_surface_create_for_data(canvas->coverage, CAIRO_FORMAT_A8, width, height, stride);
    canvas->cr = cairo_create(surface);
    cairo_surface_destroy(surface);
    /* Averaging the samples also smooths edges, so Cairo can use cheaper antialiasing. */
    if (samples > 1) cairo_set_antialias(canvas->cr, samples == 2 ? CAIRO_ANTIALIAS_FAST : CAIRO_ANTIALIAS_NONE);
    return cairo_status(canvas->cr) == CAIRO_STATUS_SUCCESS;
}

void reel_canvas_free(reel_canvas *canvas) {
    cairo_destroy(canvas->cr);
    free(canvas->texels);
    free(canvas->faded);
    free(canvas->coverage);
    free(canvas->gathered);
    free(canvas->claimed);
    free(canvas->span);
}

reel_box reel_canvas_area(const reel_canvas *canvas, reel_extent box) {
    return (reel_box){reel_floor_within(box.left - 1, canvas->width), reel_floor_within(box.top - 1, canvas->height),
                      reel_floor_within(box.right + 2, canvas->width),
                      reel_floor_within(box.bottom + 2, canvas->height)};
}

static uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, WORD);
    return word;
}

/* Finds the next run of bytes that are not 0, from `*x` up to `end`. Returns its length, with `*x` at its start. */
static int next_run(const uint8_t *row, int *x, int end) {
    int start = *x;
    while (start < end && word_at(row + start) == 0) start += WORD;
    while (start < end && row[start] == 0) start++;
    if (start >= end) return 0;
    const uint8_t *zero = memchr(row + start, 0, (size_t)(end - start));
    *x = start;
    return zero ? (int)(zero - row) - start : end - start;
}

/* Whether the next WORD bytes all have the value that fills `pattern`. */
static bool is_solid(const uint8_t *bytes, int left, uint64_t pattern) {
    return left >= WORD && word_at(bytes) == pattern;
}

static void draw_opaque_or_over(uint32_t *restrict out, const uint32_t *restrict colors, int count) {
    uint32_t alphas = UINT32_MAX, below = 0;
    for (int i = 0; i < count; i++) {
        alphas &= colors[i];
        below |= out[i];
    }
    if (alphas >> 24 == 255 || below == 0) {
        memcpy(out, colors, (size_t)count * sizeof *out);
    } else {
        for (int i = 0; i < count; i++) out[i] = reel_texel_over(colors[i], out[i]);
    }
}

static void draw_run(uint32_t *out, const uint32_t *colors, const uint8_t *coverage, int count) {
    for (int i = 0; i < count;) {
        if (is_solid(coverage + i, count - i, UINT64_MAX)) {
            draw_opaque_or_over(out + i, colors + i, WORD);
            i += WORD;
        } else {
            out[i] = reel_texel_over(reel_texel_scale(colors[i], coverage[i]), out[i]);
            i++;
        }
    }
}

/* Draws a run onto the faded copy, if there is one. A NULL `coverage` means full coverage. */
static void fade_run(reel_canvas *canvas, size_t offset, const uint32_t *restrict colors,
                     const uint8_t *restrict coverage, int count) {
    if (!canvas->faded) return;
    uint32_t *restrict out = canvas->faded + offset, opacity = canvas->opacity;
    for (int i = 0; i < count; i++) {
        uint32_t share = coverage ? reel_texel_scale(coverage[i], opacity) : opacity;
        out[i] = reel_texel_over(reel_texel_scale(colors[i], share), out[i]);
    }
}

void reel_canvas_draw(reel_canvas *canvas, const reel_paint *paint, reel_box area) {
    for (int y = area.y0; y < area.y1; y++) {
        uint8_t *coverage = canvas->coverage + y * canvas->coverage_stride;
        size_t row = (size_t)y * canvas->width;
        for (int x = area.x0, count; (count = next_run(coverage, &x, area.x1)); x += count) {
            const uint32_t *colors = reel_paint_span(paint, x, y, count, canvas->span);
            draw_run(canvas->texels + row + x, colors, coverage + x, count);
            fade_run(canvas, row + x, colors, coverage + x, count);
            memset(coverage + x, 0, (size_t)count);
        }
    }
}

static void gather_texel(uint32_t *out, uint8_t *claimed, uint32_t color, uint32_t coverage) {
    uint32_t room = 255 - *claimed, share = coverage;
    if (*claimed && coverage + SEAM_SLACK >= room) {
        /* Coverage beyond the free part of the texel lies under the fills above, and shows only as far as they are
         * transparent. */
        uint32_t overlap = coverage > room + SEAM_SLACK ? coverage - room : 0;
        share = room + overlap * (*claimed - (*out >> 24)) / *claimed;
        coverage = room;
    }
    *out += reel_texel_scale(color, share);
    *claimed += coverage;
}

static void gather_run(uint32_t *out, uint8_t *claimed, const uint32_t *colors, const uint8_t *coverage, int count) {
    for (int i = 0; i < count;) {
        if (is_solid(coverage + i, count - i, UINT64_MAX) && word_at(claimed + i) == 0) {
            memcpy(out + i, colors + i, WORD * sizeof *out);
            memset(claimed + i, 255, WORD);
            i += WORD;
        } else {
            gather_texel(out + i, claimed + i, colors[i], coverage[i]);
            i++;
        }
    }
}

bool reel_canvas_gather(reel_canvas *canvas, const reel_paint *paint, reel_box area) {
    size_t texels = (size_t)canvas->width * canvas->height;
    if (!canvas->gathered) canvas->gathered = reel_allocate(NULL, texels, sizeof *canvas->gathered);
    if (!canvas->claimed) canvas->claimed = reel_allocate(NULL, texels + WORD, 1);
    if (!canvas->gathered || !canvas->claimed) return false;
    for (int y = area.y0; y < area.y1; y++) {
        uint8_t *coverage = canvas->coverage + y * canvas->coverage_stride;
        size_t row = (size_t)y * canvas->width;
        for (int x = area.x0, count; (count = next_run(coverage, &x, area.x1)); x += count) {
            gather_run(canvas->gathered + row + x, canvas->claimed + row + x,
                       reel_paint_span(paint, x, y, count, canvas->span), coverage + x, count);
            memset(coverage + x, 0, (size_t)count);
        }
    }
    canvas->gathered_area = reel_box_union(canvas->gathered_area, area);
    return true;
}

void reel_canvas_close_layer(reel_canvas *canvas) {
    reel_box area = canvas->gathered_area;
    for (int y = area.y0; y < area.y1; y++) {
        size_t row = (size_t)y * canvas->width;
        for (int x = area.x0, count; (count = next_run(canvas->claimed + row, &x, area.x1)); x += count) {
            draw_opaque_or_over(canvas->texels + row + x, canvas->gathered + row + x, count);
            fade_run(canvas, row + x, canvas->gathered + row + x, NULL, count);
            memset(canvas->gathered + row + x, 0, (size_t)count * sizeof *canvas->gathered);
            memset(canvas->claimed + row + x, 0, (size_t)count);
        }
    }
    canvas->gathered_area = (reel_box){0};
}

static inline void reduce_in_place(uint32_t *texels, size_t width, size_t height, uint32_t samples) {
    uint32_t count = samples * samples, half = count / 2 * 0x10001;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            uint32_t even = half, odd = half;
            for (uint32_t i = 0; i < count; i++) {
                uint32_t texel = texels[((y * samples + i / samples) * width + x) * samples + i % samples];
                even += texel & 0xff00ff;
                odd += texel >> 8 & 0xff00ff;
            }
            texels[y * width + x] = (even / count & 0xff00ff) | (odd / count & 0xff00ff) << 8;
        }
    }
}

/* Passing `samples` as a constant lets the compiler unroll the loop and drop the divisions. */
static void reduce(const reel_canvas *canvas, uint32_t *texels) {
    if (canvas->samples == 2) reduce_in_place(texels, (size_t)canvas->width, (size_t)canvas->height, 2);
    if (canvas->samples == 4) reduce_in_place(texels, (size_t)canvas->width, (size_t)canvas->height, 4);
}

void reel_canvas_reduce(reel_canvas *canvas) {
    canvas->width /= canvas->samples;
    canvas->height /= canvas->samples;
    reduce(canvas, canvas->texels);
    if (canvas->faded) reduce(canvas, canvas->faded);
}
