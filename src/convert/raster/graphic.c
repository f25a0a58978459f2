/* Turns a shape, a morph, a text, an edit field or a bitmap into a drawing. */
#include "convert/raster/graphic.h"

#include "convert/raster/bitmap.h"
#include "convert/raster/text/edit_text.h"

static bool add_morph(reel_drawing *drawing, const swf_morph *morph, uint16_t ratio) {
    swf_shape *shape = reel_arena_allocate(&drawing->arena, 1, sizeof *shape);
    return shape && swf_morph_at(morph, ratio, &drawing->arena, shape) && reel_drawing_add_shape(drawing, shape);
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
    /* Clamping keeps the twips from overflowing. The side is still past the limit, so the bitmap is refused later. */
    int32_t right = (int32_t)(width < UINT16_MAX ? width : UINT16_MAX) * SWF_TWIPS;
    int32_t bottom = (int32_t)(height < UINT16_MAX ? height : UINT16_MAX) * SWF_TWIPS;
    return reel_drawing_add_box(drawing, (swf_rect){0, right, 0, bottom}, &fill, NULL);
}

bool reel_drawing_make(reel_drawing *drawing, const swf_file *swf, const swf_character *character, uint16_t ratio) {
    switch (character->kind) {
    case SWF_SHAPE: return reel_drawing_add_shape(drawing, &character->shape);
    case SWF_MORPH: return add_morph(drawing, &character->morph, ratio);
    case SWF_TEXT: return character->text.run_count == 0 || add_text(drawing, swf, &character->text);
    case SWF_EDIT_TEXT: return reel_edit_text_draw(drawing, swf, &character->edit_text);
    case SWF_BITMAP: return add_bitmap(drawing, character);
    default: return true;
    }
}
