/* Adds shapes, glyphs and boxes to a drawing, and measures and frees it. */
#include "convert/raster/drawing.h"

bool reel_drawing_add_shape(reel_drawing *drawing, const swf_shape *shape) {
    return REEL_PUSH(NULL, &drawing->pieces, (reel_piece){.shape = shape, .matrix = {1, 0, 0, 1, 0, 0}});
}

bool reel_drawing_add_glyph(reel_drawing *drawing, const swf_font *font, uint32_t glyph, double x, double y,
                            double height, swf_color color) {
    if (height <= 0 || font->glyphs[glyph].shape.layer_count == 0) return true;
    double size = height / font->em;
    reel_piece piece = {&font->glyphs[glyph].shape, {size, 0, 0, size, x, y}, color, true};
    return REEL_PUSH(NULL, &drawing->pieces, piece);
}

bool reel_drawing_add_box(reel_drawing *drawing, swf_rect box, const swf_fill *fill, const swf_stroke *stroke) {
    struct {
        swf_shape shape;
        swf_layer layer;
        swf_path path;
        swf_edge edges[4];
        swf_fill fill;
        swf_stroke stroke;
    } *parts = reel_arena_allocate(&drawing->arena, 1, sizeof *parts);
    if (!parts) return false;
    parts->edges[0].to = (swf_point){box.x_max, box.y_min};
    parts->edges[1].to = (swf_point){box.x_max, box.y_max};
    parts->edges[2].to = (swf_point){box.x_min, box.y_max};
    parts->edges[3].to = (swf_point){box.x_min, box.y_min};
    parts->fill = *fill;
    if (stroke) parts->stroke = *stroke;
    parts->path = (swf_path){parts->edges, 4, parts->edges[3].to, .fill1 = 1, .stroke = stroke != NULL};
    parts->layer = (swf_layer){&parts->fill, &parts->stroke, &parts->path, 1, stroke != NULL, 1};
    parts->shape = (swf_shape){.bounds = box, .layers = &parts->layer, .layer_count = 1};
    return reel_drawing_add_shape(drawing, &parts->shape);
}

const swf_font *reel_find_font(const swf_file *swf, uint32_t id) {
    const swf_character *character = swf_find(swf, id);
    return character && character->kind == SWF_FONT ? &character->font : NULL;
}

uint64_t reel_drawing_size(const reel_drawing *drawing, uint64_t most) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < drawing->pieces.count && size <= most; i++) {
        const swf_shape *shape = drawing->pieces.items[i].shape;
        for (uint32_t l = 0; l < shape->layer_count; l++) {
            const swf_layer *layer = &shape->layers[l];
            size += layer->fill_count + layer->stroke_count;
            for (uint32_t path = 0; path < layer->path_count; path++) size += layer->paths[path].edge_count;
        }
    }
    return size;
}

void reel_drawing_free(reel_drawing *drawing) {
    REEL_ARRAY_FREE(NULL, &drawing->pieces);
    reel_arena_free(&drawing->arena);
}
