/* Lays out an edit field's initial text as Flash does: picks the glyphs, wraps and aligns the lines, and draws the
 * border. */
#include "convert/raster/text/edit_text.h"

#include <math.h>
#include <stdlib.h>

#include "convert/raster/text/markup.h"

/* Flash keeps two pixels free inside a field's bounds. */
enum { GUTTER = 2 * SWF_TWIPS };

typedef struct shaped_letter {
    const reel_text_format *format;
    const swf_font *font; /* The format's, or a device font. */
    uint32_t code;
    uint32_t glyph; /* Or REEL_NONE. */
    double advance;
} shaped_letter;

typedef struct line {
    const shaped_letter *letters;
    uint32_t count; /* The letters to draw, without the line break and trailing spaces. */
    uint32_t taken; /* The letters that the line uses up, with those included. */
    double width;
    bool wrapped;
} line;

static bool is_printed(uint32_t code) {
    return code > ' ' && code != 0xa0;
}

static uint32_t find_glyph(const swf_font *font, uint32_t code) {
    for (uint32_t i = 0; font && i < font->glyph_count; i++) {
        if (font->glyphs[i].code == code) return i;
    }
    return REEL_NONE;
}

static int32_t find_kerning(const swf_font *font, uint32_t left, uint32_t right) {
    for (uint32_t i = 0; i < font->kerning_count; i++) {
        if (font->kerning[i].left == left && font->kerning[i].right == right) return font->kerning[i].adjustment;
    }
    return 0;
}

/* Estimates a glyph's advance in a font that stores none: the outline's width, and a gap. */
static double guess_advance(const swf_font *font, const swf_shape *shape) {
    int32_t right = font->em / 5;
    for (uint32_t i = 0; shape->layer_count > 0 && i < shape->layers[0].path_count; i++) {
        const swf_path *path = &shape->layers[0].paths[i];
        for (uint32_t edge = 0; edge < path->edge_count; edge++) {
            if (path->edges[edge].to.x > right) right = path->edges[edge].to.x;
        }
    }
    return right + font->em / 16.0;
}

/* Flash draws a field in a device font unless the field asks for the embedded one. But the embedded font is nearer to
 * what the artist saw than any on this machine, so it is used whenever it has every character. */
static bool needs_device_font(const reel_markup *markup, const swf_edit_text *field) {
    for (uint32_t i = 0; i < markup->letters.count && !field->use_outlines; i++) {
        reel_letter letter = markup->letters.items[i];
        if (is_printed(letter.code) && find_glyph(markup->formats.items[letter.format].font, letter.code) == REEL_NONE)
            return true;
    }
    return false;
}

static shaped_letter shape_letter(reel_device_fonts *fonts, bool in_device_font, const reel_markup *markup,
                                  uint32_t index) {
    reel_letter letter = markup->letters.items[index];
    const reel_text_format *format = &markup->formats.items[letter.format];
    const swf_font *font = format->font;
    uint32_t code = letter.code == 0xa0 || letter.code == '\t' ? ' ' : letter.code;
    if (code >= ' ' && (in_device_font || !font || font->glyph_count == 0)) {
        const swf_font *found = reel_device_glyph(fonts, format->face, format->bold, format->italic, code);
        if (found) font = found;
    }
    shaped_letter result = {format, font, letter.code, code == '\n' ? REEL_NONE : find_glyph(font, code), 0};
    if (!font || result.glyph == REEL_NONE) {
        result.advance = code == ' ' ? format->height / 4 : 0;
        return result;
    }
    const swf_glyph *glyph = &font->glyphs[result.glyph];
    double units = font->has_layout ? glyph->advance : guess_advance(font, &glyph->shape);
    if (format->kerning && index + 1 < markup->letters.count) {
        units += find_kerning(font, code, markup->letters.items[index + 1].code);
    }
    result.advance = units * format->height / font->em + format->letter_spacing;
    return result;
}

/* Chinese and Japanese have no spaces, and may break anywhere. */
static bool may_break_after(uint32_t code) {
    return code == ' ' || code == '-' || (code >= 0x2e80 && code < 0xa000) || (code >= 0xff00 && code < 0xfff0);
}

static line next_line(const shaped_letter *letters, uint32_t count, double room) {
    line result = {.letters = letters};
    uint32_t end = 0, last_break = 0;
    for (double width = 0; end < count && letters[end].code != '\n'; end++) {
        width += letters[end].advance;
        if (width > room && end > 0 && letters[end].code != ' ') {
            end = last_break ? last_break : end;
            result.wrapped = true;
            break;
        }
        if (may_break_after(letters[end].code)) last_break = end + 1;
    }
    result.taken = end + (!result.wrapped && end < count);
    while (end > 0 && letters[end - 1].code == ' ') end--;
    result.count = end;
    for (uint32_t i = 0; i < end; i++) result.width += letters[i].advance;
    return result;
}

static void line_heights(const line *l, double *ascent, double *descent) {
    *ascent = *descent = 0;
    for (uint32_t i = 0; i < (l->count ? l->count : 1); i++) {
        const reel_text_format *format = l->letters[i].format;
        const swf_font *font = l->letters[i].font;
        bool known = font && font->has_layout;
        *ascent = fmax(*ascent, format->height * (known ? (double)font->ascent / font->em : 0.9));
        *descent = fmax(*descent, format->height * (known ? (double)font->descent / font->em : 0.2));
    }
}

static int32_t to_twips(double value) {
    return (int32_t)fmin(fmax(round(value), -SWF_MAX_COORDINATE), SWF_MAX_COORDINATE);
}

static bool underline(reel_drawing *drawing, const reel_text_format *format, double from, double to, double baseline) {
    double top = baseline + format->height / 10;
    swf_rect box = {to_twips(from), to_twips(to), to_twips(top), to_twips(top + fmax(format->height / 16, SWF_TWIPS))};
    return reel_drawing_add_box(drawing, box, &(swf_fill){.color = format->color}, NULL);
}

static bool draw_line(reel_drawing *drawing, const line *l, double x, double room, double baseline) {
    swf_align align = l->letters[0].format->align;
    double spare = fmax(room - l->width, 0), stretch = 0;
    if (align == SWF_ALIGN_RIGHT || align == SWF_ALIGN_CENTER) x += align == SWF_ALIGN_RIGHT ? spare : spare / 2;
    if (align == SWF_ALIGN_JUSTIFY && l->wrapped) {
        uint32_t spaces = 0;
        for (uint32_t i = 0; i < l->count; i++) spaces += l->letters[i].code == ' ';
        stretch = spaces ? spare / spaces : 0;
    }
    double run_start = x;
    for (uint32_t i = 0; i < l->count; i++) {
        const shaped_letter *letter = &l->letters[i];
        const reel_text_format *format = letter->format;
        if (letter->glyph != REEL_NONE &&
            !reel_drawing_add_glyph(drawing, letter->font, letter->glyph, x, baseline, format->height, format->color)) {
            return false;
        }
        drawing->lacks_glyphs |= letter->glyph == REEL_NONE && is_printed(letter->code);
        x += letter->advance + (letter->code == ' ' ? stretch : 0);
        if (i + 1 < l->count && letter[1].format == format) continue;
        if (format->underline && letter->glyph != REEL_NONE && !underline(drawing, format, run_start, x, baseline))
            return false;
        run_start = x;
    }
    return true;
}

/* The state of laying out a field, one line at a time. */
typedef struct typesetter {
    const swf_edit_text *field;
    const shaped_letter *next, *end;
    line line;
    double left, room, baseline; /* Where `line` starts, how wide it may be, and its baseline. */
    double bottom, leading;      /* Where `line` ends, and the gap below it. */
} typesetter;

static typesetter start_layout(const swf_edit_text *field, const shaped_letter *letters, uint32_t count) {
    return (typesetter){field, letters, letters + count, .line.letters = letters,
                        .bottom = (double)field->bounds.y_min + GUTTER};
}

static bool lay_out_line(typesetter *t) {
    if (t->next == t->end) return false;
    const reel_text_format *format = t->next->format;
    swf_rect bounds = t->field->bounds;
    t->left = (double)bounds.x_min + GUTTER + format->left_margin + (t->line.wrapped ? 0 : format->indent);
    t->room = (double)bounds.x_max - GUTTER - format->right_margin - t->left;
    t->line = next_line(t->next, (uint32_t)(t->end - t->next), t->field->word_wrap ? t->room : INFINITY);
    t->next += t->line.taken;
    double ascent, descent;
    line_heights(&t->line, &ascent, &descent);
    t->baseline = t->bottom + t->leading + ascent;
    t->bottom = t->baseline + descent;
    t->leading = format->leading;
    return true;
}

/* A field that sizes itself keeps its top left corner, and its width too if it wraps. */
static swf_rect fitted_bounds(typesetter t) {
    swf_rect bounds = t.field->bounds;
    double right = (double)bounds.x_min + GUTTER;
    while (lay_out_line(&t)) right = fmax(right, t.left + t.line.width + t.line.letters->format->right_margin);
    if (!t.field->word_wrap) bounds.x_max = to_twips(right + GUTTER);
    bounds.y_max = to_twips(t.bottom + GUTTER);
    return bounds;
}

static bool draw_border(reel_drawing *drawing, swf_rect bounds) {
    swf_stroke hairline = {.fill.color.a = 255, .join = SWF_JOIN_MITER, .miter_limit = 2};
    int32_t half = SWF_TWIPS / 2;
    swf_rect inside = {to_twips((double)bounds.x_min + half), to_twips((double)bounds.x_max - half),
                       to_twips((double)bounds.y_min + half), to_twips((double)bounds.y_max - half)};
    return reel_drawing_add_box(drawing, inside, &(swf_fill){.color = {255, 255, 255, 255}}, &hairline);
}

static bool draw_field(reel_drawing *drawing, swf_edit_text field, const shaped_letter *letters, uint32_t count) {
    if (field.auto_size && count > 0) field.bounds = fitted_bounds(start_layout(&field, letters, count));
    drawing->clipped = true;
    drawing->clip = field.bounds;
    if (field.border && !draw_border(drawing, field.bounds)) return false;
    for (typesetter t = start_layout(&field, letters, count);
         t.bottom + t.leading < field.bounds.y_max && lay_out_line(&t);) {
        if (!draw_line(drawing, &t.line, t.left, t.room, t.baseline)) return false;
    }
    return true;
}

bool reel_edit_text_draw(reel_drawing *drawing, const swf_file *swf, const swf_edit_text *field) {
    reel_markup markup = {0};
    bool ok = reel_markup_read(&markup, swf, field);
    shaped_letter *letters = ok ? reel_allocate(NULL, markup.letters.count, sizeof *letters) : NULL;
    bool in_device_font = ok && needs_device_font(&markup, field);
    for (uint32_t i = 0; letters && i < markup.letters.count; i++)
        letters[i] = shape_letter(drawing->fonts, in_device_font, &markup, i);
    ok = letters && draw_field(drawing, *field, letters, markup.letters.count);
    free(letters);
    reel_markup_free(&markup);
    return ok;
}
