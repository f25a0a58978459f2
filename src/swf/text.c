/* Reads the tags that define fonts, static text and edit fields. */
#include "swf/reader.h"

enum {
    FONT_BOLD = 0x01,
    FONT_ITALIC = 0x02,
    FONT_WIDE_CODES = 0x04,
    FONT_WIDE_OFFSETS = 0x08,
    FONT_UNICODE = 0x20, /* Matters only before SWF 6. Since then all codes are Unicode. */
    FONT_SHIFT_JIS = 0x40,
    FONT_LAYOUT = 0x80,
    INFO_WIDE_CODES = 0x01,
    INFO_BOLD = 0x02,
    INFO_ITALIC = 0x04,
    INFO_SHIFT_JIS = 0x10,
    INFO_UNICODE = 0x20,
    RUN_X = 0x01,
    RUN_Y = 0x02,
    RUN_COLOR = 0x04,
    RUN_FONT = 0x08,
    EM = 1024,
};

typedef struct code_form {
    bool wide, unicode;
} code_form;

static bool read_code(swf_reader *reader, swf_stream *in, code_form form, uint32_t *code) {
    *code = form.wide ? swf_u16(in) : swf_u8(in);
    if (*code < 0x80 || form.unicode || reader->file->version >= 6) return true;
    return SWF_PUSH(reader, &reader->legacy_codes, code);
}

static const char *read_font_name(swf_reader *reader, swf_stream *in) {
    swf_stream name = swf_substream(in, swf_u8(in));
    return swf_read_string(reader, &name);
}

/* `table` points at the glyphs' offsets, which count from there. Returns a stream at the end of the last glyph. */
static swf_stream read_glyphs(swf_reader *reader, swf_stream *table, bool wide_offsets, swf_font *font) {
    static const swf_fill white = {.color = {255, 255, 255, 255}};
    const swf_stream base = *table;
    swf_stream outline = base;
    size_t allowance = 4 * swf_left(table); /* Glyphs may share outlines, so the total that is read is capped. */
    if (font->glyph_count > swf_left(table)) swf_stream_fail(table);
    swf_glyph *glyphs = table->failed ? NULL : swf_allocate(reader, font->glyph_count, sizeof *glyphs);
    font->glyphs = glyphs;
    if (!glyphs) font->glyph_count = 0;
    for (uint32_t i = 0; i < font->glyph_count && !table->failed && !reader->failed; i++) {
        outline = base;
        swf_take(&outline, wide_offsets ? swf_u32(table) : swf_u16(table));
        size_t before = swf_left(&outline);
        swf_read_outline(reader, &outline, 0, (swf_layer){.fills = &white, .fill_count = 1}, &glyphs[i].shape);
        glyphs[i].shape.nonzero = true;
        size_t used = before - swf_left(&outline);
        if (used > allowance) swf_stream_fail(table);
        allowance -= used;
    }
    return outline;
}

/* Some tools cut the kerning table short, and Flash Player accepts that. So it is read from a copy of the stream, whose
 * failure does not damage the font. */
static void read_kerning(swf_reader *reader, swf_stream in, code_form form, swf_font *font) {
    for (uint32_t i = 0; i < font->glyph_count; i++) swf_read_rect(&in);
    uint32_t count = swf_u16(&in);
    if (count > swf_left(&in) / (form.wide ? 6 : 4)) return;
    swf_kerning *pairs = swf_allocate(reader, count, sizeof *pairs);
    if (!pairs) return;
    for (uint32_t i = 0; i < count; i++) {
        read_code(reader, &in, form, &pairs[i].left);
        read_code(reader, &in, form, &pairs[i].right);
        pairs[i].adjustment = swf_s16(&in);
    }
    font->kerning = pairs;
    font->kerning_count = count;
}

static void read_described_font(swf_reader *reader, swf_stream *in, swf_font *font) {
    uint8_t flags = swf_u8(in);
    swf_u8(in); /* The language. */
    font->name = read_font_name(reader, in);
    font->bold = flags & FONT_BOLD;
    font->italic = flags & FONT_ITALIC;
    reader->has_shift_jis_font |= (flags & FONT_SHIFT_JIS) != 0;
    font->glyph_count = swf_left(in) >= 2 ? swf_u16(in) : 0;
    if (font->glyph_count == 0) return;

    swf_stream table = *in;
    read_glyphs(reader, &table, flags & FONT_WIDE_OFFSETS, font);
    swf_take(in, flags & FONT_WIDE_OFFSETS ? swf_u32(&table) : swf_u16(&table));
    if (table.failed) swf_stream_fail(in);
    swf_glyph *glyphs = (swf_glyph *)font->glyphs;
    code_form form = {.wide = flags & FONT_WIDE_CODES, .unicode = flags & FONT_UNICODE};
    for (uint32_t i = 0; i < font->glyph_count; i++) read_code(reader, in, form, &glyphs[i].code);

    font->has_layout = (flags & FONT_LAYOUT) && swf_left(in) >= 6 + 2 * (size_t)font->glyph_count;
    if (!font->has_layout) return;
    font->ascent = swf_u16(in);
    font->descent = swf_u16(in);
    font->leading = swf_s16(in);
    for (uint32_t i = 0; i < font->glyph_count; i++) glyphs[i].advance = swf_u16(in);
    read_kerning(reader, *in, form, font);
}

void swf_read_font(swf_reader *reader, swf_stream *in, int version, swf_font *font) {
    font->name = "";
    font->em = version == 3 ? EM * SWF_TWIPS : EM;
    if (version == 1) {
        swf_stream first_offset = *in;
        font->glyph_count = swf_u16(&first_offset) / 2U;
        read_glyphs(reader, in, false, font);
    } else if (version == 4) { /* An OpenType font, for text that only scripts can make. */
        swf_u8(in);
        font->name = swf_read_string(reader, in);
    } else {
        read_described_font(reader, in, font);
    }
}

void swf_read_font_info(swf_reader *reader, swf_stream *in, int version) {
    swf_character *character = swf_defined(reader, swf_u16(in));
    if (in->failed || !character || character->kind != SWF_FONT) return;
    swf_font *font = &character->font;
    font->name = read_font_name(reader, in);
    uint8_t flags = swf_u8(in);
    if (version == 2) swf_u8(in); /* The language. */
    font->bold = flags & INFO_BOLD;
    font->italic = flags & INFO_ITALIC;
    reader->has_shift_jis_font |= (flags & INFO_SHIFT_JIS) != 0;
    swf_glyph *glyphs = (swf_glyph *)font->glyphs;
    code_form form = {.wide = flags & INFO_WIDE_CODES, .unicode = flags & INFO_UNICODE};
    for (uint32_t i = 0; i < font->glyph_count && swf_left(in) > 0 && glyphs[i].code == 0; i++) {
        read_code(reader, in, form, &glyphs[i].code);
    }
}

static void read_run_style(swf_stream *in, uint8_t flags, int version, swf_text_run *run) {
    if (flags & RUN_FONT) run->font = swf_u16(in);
    if (flags & RUN_COLOR) run->color = swf_read_color(in, version == 2);
    if (flags & RUN_X) run->origin.x = swf_s16(in);
    if (flags & RUN_Y) run->origin.y = swf_s16(in);
    if (flags & RUN_FONT) run->height = swf_u16(in);
}

void swf_read_text(swf_reader *reader, swf_stream *in, int version, swf_text *text) {
    text->bounds = swf_read_rect(in);
    text->matrix = swf_read_matrix(in);
    uint32_t index_bits = swf_u8(in);
    uint32_t advance_bits = swf_u8(in);
    if (index_bits > 32 || advance_bits > 32) swf_stream_fail(in);

    REEL_ARRAY(swf_text_run) runs = {0};
    swf_text_run run = {.color.a = 255};
    for (uint8_t flags; swf_left(in) > 0 && (flags = swf_u8(in)) != 0;) {
        read_run_style(in, flags, version, &run);
        run.glyph_count = swf_u8(in);
        swf_text_glyph *glyphs = swf_allocate(reader, run.glyph_count, sizeof *glyphs);
        run.glyphs = glyphs;
        if (!glyphs || !SWF_PUSH(reader, &runs, run)) break;
        for (uint32_t i = 0; i < run.glyph_count; i++) {
            glyphs[i].index = swf_bits(in, index_bits);
            glyphs[i].advance = swf_signed_bits(in, advance_bits);
            run.origin.x = swf_clamp_coordinate((int64_t)run.origin.x + glyphs[i].advance);
        }
    }
    text->runs = swf_keep(reader, runs.items, 0, runs.count, sizeof run);
    text->run_count = runs.count;
    REEL_ARRAY_FREE(reader->allocator, &runs);
}

static void read_edit_layout(swf_stream *in, swf_edit_text *text) {
    uint8_t align = swf_u8(in);
    text->align = align <= SWF_ALIGN_JUSTIFY ? (swf_align)align : SWF_ALIGN_LEFT;
    text->left_margin = swf_u16(in);
    text->right_margin = swf_u16(in);
    text->indent = swf_s16(in);
    text->leading = swf_s16(in);
}

void swf_read_edit_text(swf_reader *reader, swf_stream *in, swf_edit_text *text) {
    text->bounds = swf_read_rect(in);
    bool has_text = swf_bits(in, 1);
    text->word_wrap = swf_bits(in, 1);
    text->multiline = swf_bits(in, 1);
    text->password = swf_bits(in, 1);
    swf_bits(in, 1); /* Read-only. */
    bool has_color = swf_bits(in, 1);
    bool has_max_length = swf_bits(in, 1);
    text->has_font = swf_bits(in, 1);
    bool has_font_class = swf_bits(in, 1);
    text->auto_size = swf_bits(in, 1);
    bool has_layout = swf_bits(in, 1);
    swf_bits(in, 1); /* Not selectable. */
    text->border = swf_bits(in, 1);
    swf_bits(in, 1); /* Was static. */
    text->html = swf_bits(in, 1);
    text->use_outlines = swf_bits(in, 1);

    if (text->has_font) text->font = swf_u16(in);
    text->font_class = has_font_class ? swf_read_string(reader, in) : "";
    if (text->has_font || has_font_class) text->height = swf_u16(in);
    text->color = has_color ? swf_read_color(in, true) : (swf_color){.a = 255};
    if (has_max_length) swf_u16(in);
    if (has_layout) read_edit_layout(in, text);
    swf_raw_string(in); /* The variable that it shows. */
    text->text = has_text ? swf_read_string(reader, in) : "";
}
