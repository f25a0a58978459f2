/* Decides whether tinting a drawn image would visibly differ from Flash, and applies a colour transform to a drawing's
 * styles. */
#include "convert/raster/recolor.h"

#include <math.h>
#include <string.h>

/* The least difference that is worth another image, in levels. An edge is one pixel wide, so it needs more. */
static const float VISIBLE_IN_GRADIENT = 24, VISIBLE_ON_EDGE = 48;

static float transformed(const reel_color_transform *color, int channel, float level) {
    return fminf(fmaxf(level * color->multiply[channel] + 255 * color->add[channel], 0), 255);
}

static swf_color recolored(const reel_color_transform *color, swf_color from) {
    return (swf_color){(uint8_t)lroundf(transformed(color, 0, from.r)), (uint8_t)lroundf(transformed(color, 1, from.g)),
                       (uint8_t)lroundf(transformed(color, 2, from.b)),
                       (uint8_t)lroundf(transformed(color, 3, from.a))};
}

/* Compares tinting before and after drawing, on a texel that the fill covers by a quarter. */
static bool edge_differs(const reel_color_transform *color, swf_color fill) {
    float alpha = fill.a;
    return alpha > 0 && fabsf(transformed(color, 3, alpha / 4) - transformed(color, 3, alpha) / 4) >= VISIBLE_ON_EDGE;
}

/* Compares tinting before and after drawing, halfway between two stops. */
static bool ramp_differs(const reel_color_transform *color, swf_color from, swf_color to) {
    const float a[] = {from.r, from.g, from.b, from.a}, b[] = {to.r, to.g, to.b, to.a};
    for (int i = 0; i < 4; i++) {
        float shown = i == 3 ? 1 : transformed(color, 3, (a[3] + b[3]) / 2) / 255;
        float flash = (transformed(color, i, a[i]) + transformed(color, i, b[i])) / 2;
        if (shown * fabsf(flash - transformed(color, i, (a[i] + b[i]) / 2)) >= VISIBLE_IN_GRADIENT) return true;
    }
    return false;
}

static bool fill_differs(const reel_color_transform *color, const swf_fill *fill) {
    if (fill->type == SWF_FILL_SOLID) return edge_differs(color, fill->color);
    for (uint32_t i = 0; i < fill->stop_count; i++) {
        const swf_stop *stop = &fill->stops[i];
        if (edge_differs(color, stop->color) ||
            (i > 0 && stop[-1].ratio < stop->ratio && ramp_differs(color, stop[-1].color, stop->color)))
            return true;
    }
    return false;
}

bool reel_drawing_needs_recolor(const reel_drawing *drawing, const reel_color_transform *color) {
    bool differs = false;
    for (uint32_t p = 0; p < drawing->pieces.count; p++) {
        const reel_piece *piece = &drawing->pieces.items[p];
        differs |= piece->is_glyph && edge_differs(color, piece->color);
        for (uint32_t l = 0; l < piece->shape->layer_count && !piece->is_glyph; l++) {
            const swf_layer *layer = &piece->shape->layers[l];
            for (uint32_t i = 0; i < layer->fill_count + layer->stroke_count; i++) {
                const swf_fill *fill =
                    i < layer->fill_count ? &layer->fills[i] : &layer->strokes[i - layer->fill_count].fill;
                if (fill->type == SWF_FILL_BITMAP) return false;
                differs |= fill_differs(color, fill);
            }
        }
    }
    return differs;
}

static void *copy_of(reel_arena *arena, const void *items, uint32_t count, size_t size) {
    void *copy = reel_arena_allocate(arena, count + 1, size);
    if (copy && count > 0) memcpy(copy, items, count * size);
    return copy;
}

static bool recolor_fill(reel_arena *arena, swf_fill *fill, const reel_color_transform *color) {
    swf_stop *stops = copy_of(arena, fill->stops, fill->stop_count, sizeof *stops);
    for (uint32_t i = 0; stops && i < fill->stop_count; i++) stops[i].color = recolored(color, stops[i].color);
    fill->stops = stops;
    /* As in the runtime, a fill that is wholly clear stays so. */
    if (fill->color.a > 0) fill->color = recolored(color, fill->color);
    return stops != NULL;
}

static bool recolor_layer(reel_arena *arena, swf_layer *layer, const reel_color_transform *color) {
    swf_fill *fills = copy_of(arena, layer->fills, layer->fill_count, sizeof *fills);
    swf_stroke *strokes = copy_of(arena, layer->strokes, layer->stroke_count, sizeof *strokes);
    bool ok = fills && strokes;
    for (uint32_t i = 0; ok && i < layer->fill_count; i++) ok = recolor_fill(arena, &fills[i], color);
    for (uint32_t i = 0; ok && i < layer->stroke_count; i++) ok = recolor_fill(arena, &strokes[i].fill, color);
    layer->fills = fills;
    layer->strokes = strokes;
    return ok;
}

bool reel_drawing_recolor(reel_drawing *drawing, const reel_color_transform *color) {
    for (uint32_t p = 0; p < drawing->pieces.count; p++) {
        reel_piece *piece = &drawing->pieces.items[p];
        piece->color = recolored(color, piece->color);
        if (piece->is_glyph) continue;
        swf_shape *shape = copy_of(&drawing->arena, piece->shape, 1, sizeof *shape);
        swf_layer *layers = shape ? copy_of(&drawing->arena, shape->layers, shape->layer_count, sizeof *layers) : NULL;
        if (!layers) return false;
        for (uint32_t i = 0; i < shape->layer_count; i++) {
            if (!recolor_layer(&drawing->arena, &layers[i], color)) return false;
        }
        shape->layers = layers;
        piece->shape = shape;
    }
    return true;
}
