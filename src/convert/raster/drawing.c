#include "convert/raster/drawing.h"

#include "convert/raster/bitmap.h"
#include "convert/raster/edit_text.h"

static bool add_shape(reel_drawing *drawing, const swf_shape *shape) {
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
    return add_shape(drawing, &parts->shape);
}

const swf_font *reel_find_font(const swf_file *swf, uint32_t id) {
    const swf_character *character = swf_find(swf, id);
    return character && character->kind == SWF_FONT ? &character->font : NULL;
}

static bool add_morph(reel_drawing *drawing, const swf_morph *morph, uint16_t ratio) {
    swf_shape *shape = reel_arena_allocate(&drawing->arena, 1, sizeof *shape);
    return shape && swf_morph_at(morph, ratio, &drawing->arena, shape) && add_shape(drawing, shape);
}

static bool add_text(reel_drawing *drawing, const swf_file *swf, const swf_text *text) {
    for (const swf_text_run *run = text->runs; run != text->runs + text->run_count; run++) {
        const swf_font *font = reel_find_font(swf, run->font);
        double x = run->origin.x;
        for (uint32_t i = 0; i < run->glyph_count; x += run->glyphs[i++].advance) {
            uint32_t glyph = run->glyphs[i].index;
            if (!font || glyph >= font->glyph_count) {
                drawing->lacks_glyphs = true;
            } else if (!reel_drawing_add_glyph(drawing, font, glyph, x, run->origin.y, run->height, run->color)) {
                return false;
            }
        }
    }
    cairo_matrix_t placement = reel_cairo_matrix(text->matrix);
    for (uint32_t i = 0; i < drawing->pieces.count; i++) {
        cairo_matrix_t *matrix = &drawing->pieces.items[i].matrix;
        cairo_matrix_multiply(matrix, matrix, &placement);
    }
    return true;
}

static bool add_bitmap(reel_drawing *drawing, const swf_character *character) {
    uint32_t width, height;
    reel_bitmap_size(&character->bitmap, &width, &height);
    swf_fill fill = {
        .type = SWF_FILL_BITMAP, .matrix = {.a = SWF_TWIPS, .d = SWF_TWIPS}, .bitmap = character->id, .smooth = true};
    /* A side past any limit need only stay so, until the decoder refuses it. */
    int32_t right = (int32_t)(width < UINT16_MAX ? width : UINT16_MAX) * SWF_TWIPS;
    int32_t bottom = (int32_t)(height < UINT16_MAX ? height : UINT16_MAX) * SWF_TWIPS;
    return reel_drawing_add_box(drawing, (swf_rect){0, right, 0, bottom}, &fill, NULL);
}

bool reel_drawing_make(reel_drawing *drawing, const swf_file *swf, const swf_character *character, uint16_t ratio) {
    switch (character->kind) {
    case SWF_SHAPE: return add_shape(drawing, &character->shape);
    case SWF_MORPH: return add_morph(drawing, &character->morph, ratio);
    case SWF_TEXT: return character->text.run_count == 0 || add_text(drawing, swf, &character->text);
    case SWF_EDIT_TEXT: return reel_edit_text_draw(drawing, swf, &character->edit_text);
    case SWF_BITMAP: return add_bitmap(drawing, character);
    default: return true;
    }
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
