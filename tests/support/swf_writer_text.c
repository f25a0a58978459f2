/* The SWF writer's fonts, static text and edit fields. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "support/swf_writer_state.h"

enum { GLYPH_BITS = 16, ADVANCE_BITS = 20 };

static void put_name(bit_writer *out, const char *name) {
    put_u8(out, (uint32_t)strlen(name));
    put_bytes(out, name, strlen(name));
}

/* The later forms have wide offsets, and one more of them, to the codes. */
static void put_glyphs(bit_writer *out, const test_font *font, int em) {
    bit_writer outlines = {0};
    uint32_t count = font->glyph_count, table_size = font->version == 1 ? 2 * count : 4 * (count + 1);
    for (uint32_t i = 0; i < count; i++) {
        (font->version == 1 ? put_u16 : put_u32)(out, table_size + (uint32_t)outlines.bytes.size);
        path_writer glyph = {.scale = em, .fill_bits = 1};
        put_path(&glyph, 0, 1, 0, 0, font->glyphs[i].path);
        put_bits(&glyph.records, 0, 6);
        put_u8(&outlines, 0x10);
        put_part(&outlines, &glyph.records);
    }
    if (font->version > 1) put_u32(out, table_size + (uint32_t)outlines.bytes.size);
    put_part(out, &outlines);
}

static void put_codes(bit_writer *out, const test_font *font) {
    for (uint32_t i = 0; i < font->glyph_count; i++) put_u16(out, font->glyphs[i].code);
}

static void put_ems(bit_writer *out, float ems, int em) {
    put_u16(out, (uint32_t)lroundf(ems * (float)em));
}

static void put_layout(bit_writer *out, const test_font *font, int em) {
    put_ems(out, font->ascent != 0 ? font->ascent : 0.8f, em);
    put_ems(out, font->descent != 0 ? font->descent : 0.2f, em);
    put_ems(out, font->leading, em);
    for (uint32_t i = 0; i < font->glyph_count; i++) put_ems(out, font->glyphs[i].advance, em);
    for (uint32_t i = 0; i < font->glyph_count; i++) put_rect(out, (reel_rect){0});
    put_u16(out, font->kerning_count);
    for (uint32_t i = 0; i < font->kerning_count; i++) {
        put_u16(out, font->kerning[i].left);
        put_u16(out, font->kerning[i].right);
        put_ems(out, (float)font->kerning[i].adjustment / 1024, em);
    }
}

static uint16_t add_first_font(test_swf *swf, const test_font *font) {
    bit_writer tag = {0};
    put_glyphs(&tag, font, 1024);
    uint16_t id = add_definition(swf, SWF_TAG_FONT, &tag);
    put_u16(&tag, id);
    put_name(&tag, font->name);
    put_u8(&tag, 1U | (uint32_t)font->bold << 1 | (uint32_t)font->italic << 2);
    put_codes(&tag, font);
    put_tag(&swf->timelines.items[0].tags, SWF_TAG_FONT_INFO, &tag);
    return id;
}

uint16_t test_swf_font(test_swf *swf, test_font font) {
    if (!font.version) font.version = 3;
    if (!font.name) font.name = "Test";
    for (uint32_t i = 0; i < font.glyph_count; i++) {
        glyph_metrics metrics = {(uint16_t)swf->next_id, (uint16_t)i, font.glyphs[i].code, font.glyphs[i].advance};
        WRITER_PUSH(&swf->glyphs, metrics);
    }
    if (font.version == 1) return add_first_font(swf, &font);

    int em = font.version == 3 ? 1024 * SWF_TWIPS : 1024;
    bit_writer tag = {0};
    put_u8(&tag, 0x8cU | font.bold | (uint32_t)font.italic << 1); /* With layout, wide offsets and wide codes. */
    put_u8(&tag, 0);
    put_name(&tag, font.name);
    put_u16(&tag, font.glyph_count);
    put_glyphs(&tag, &font, em);
    put_codes(&tag, &font);
    put_layout(&tag, &font, em);
    return add_definition(swf, font.version == 3 ? SWF_TAG_FONT3 : SWF_TAG_FONT2, &tag);
}

static const glyph_metrics *find_glyph(const test_swf *swf, uint16_t font, uint32_t code) {
    for (uint32_t i = 0; i < swf->glyphs.count; i++) {
        if (swf->glyphs.items[i].font == font && swf->glyphs.items[i].code == code) return &swf->glyphs.items[i];
    }
    writer_die("a font lacks a character");
}

/* Returns the run's bounds. */
static reel_rect put_run(const test_swf *swf, bit_writer *out, const test_run *run) {
    bit_writer glyphs = {0};
    uint32_t count = 0;
    float width = 0;
    for (const char *text = run->text; *text; count++) {
        uint32_t code;
        text += reel_utf8_decode(text, strlen(text), &code);
        const glyph_metrics *glyph = find_glyph(swf, run->font, code);
        put_bits(&glyphs, glyph->index, GLYPH_BITS);
        put_bits(&glyphs, to_twips(glyph->advance * run->size), ADVANCE_BITS);
        width += glyph->advance * run->size;
    }
    put_u8(out, 0x8f);
    put_u16(out, run->font);
    put_color(out, run->color, true);
    put_u16(out, (uint32_t)to_twips(run->x));
    put_u16(out, (uint32_t)to_twips(run->y));
    put_u16(out, (uint32_t)to_twips(run->size));
    put_u8(out, count);
    put_part(out, &glyphs);
    return (reel_rect){run->x, run->y - run->size, width, run->size};
}

uint16_t test_swf_text(test_swf *swf, const test_run *runs, uint32_t count) {
    bit_writer records = {0}, tag = {0};
    reel_rect bounds = {0};
    for (uint32_t i = 0; i < count; i++) bounds = reel_rect_union(bounds, put_run(swf, &records, &runs[i]));
    put_rect(&tag, bounds);
    put_matrix(&tag, reel_matrix_identity());
    put_u8(&tag, GLYPH_BITS);
    put_u8(&tag, ADVANCE_BITS);
    put_part(&tag, &records);
    put_u8(&tag, 0);
    return add_definition(swf, SWF_TAG_TEXT2, &tag);
}

uint16_t test_swf_edit_text(test_swf *swf, test_edit_text text) {
    const bool flags[] = {
        text.text != NULL,
        text.word_wrap,
        text.multiline,
        text.password,
        false,
        true,
        false,
        true,
        false,
        text.auto_size,
        true,
        false,
        text.border,
        false,
        text.html,
        !text.device_font,
    };
    bit_writer tag = {0};
    put_rect(&tag, text.bounds);
    for (size_t i = 0; i < REEL_COUNT(flags); i++) put_bits(&tag, flags[i], 1);
    put_u16(&tag, text.font);
    put_u16(&tag, (uint32_t)to_twips(text.size));
    put_color(&tag, text.color, true);
    put_u8(&tag, text.align);
    put_u16(&tag, (uint32_t)to_twips(text.left_margin));
    put_u16(&tag, (uint32_t)to_twips(text.right_margin));
    put_u16(&tag, (uint32_t)to_twips(text.indent));
    put_u16(&tag, (uint32_t)to_twips(text.leading));
    put_string(&tag, "");
    if (text.text) put_string(&tag, text.text);
    return add_definition(swf, SWF_TAG_EDIT_TEXT, &tag);
}
