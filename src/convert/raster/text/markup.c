/* Parses an edit field's text, plain or in Flash's subset of HTML, into characters and their formats. */
#include "convert/raster/text/markup.h"

#include <ctype.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "convert/raster/drawing.h"

enum { MAX_OPEN_TAGS = 64, MAX_LETTERS = 65536, NO_BREAK_SPACE = 0xa0 };

typedef struct slice {
    const char *text;
    size_t length;
} slice;

typedef struct open_tag {
    slice name;
    uint32_t outer_format;
} open_tag;

typedef struct markup_reader {
    reel_markup *markup;
    const swf_file *swf;
    const swf_edit_text *field;
    uint32_t format;
    open_tag open[MAX_OPEN_TAGS];
    uint32_t open_count;
} markup_reader;

static bool slice_is(slice s, const char *word) {
    return strlen(word) == s.length && g_ascii_strncasecmp(s.text, word, s.length) == 0;
}

static bool add_letter(markup_reader *r, uint32_t code) {
    if (code == '\n' && r->field->html && !r->field->multiline) return true;
    if (r->field->password && code != '\n') code = '*';
    return REEL_PUSH(NULL, &r->markup->letters, (reel_letter){code, r->format});
}

/* The embedded font of this name that is nearest in style, or `fallback`. */
static const swf_font *font_named(const swf_file *swf, slice name, const reel_text_format *format,
                                  const swf_font *fallback) {
    const swf_font *best = fallback;
    int best_score = -1;
    for (uint32_t i = 0; i < swf->character_count; i++) {
        const swf_character *character = &swf->characters[i];
        const swf_font *font = &character->font;
        if (character->kind != SWF_FONT || font->glyph_count == 0) continue;
        if (!slice_is(name, font->name) && !slice_is(name, character->name)) continue;
        int score = 2 * (font->bold == format->bold) + 2 * (font->italic == format->italic) + (font == format->font);
        if (score > best_score) {
            best = font;
            best_score = score;
        }
    }
    return best;
}

static double twips_of(slice pixels) {
    double value = 0;
    reel_parse_number(pixels.text, pixels.length, &value);
    return fmin(fmax(value * SWF_TWIPS, -UINT16_MAX), UINT16_MAX);
}

static void set_attribute(const markup_reader *r, reel_text_format *format, slice name, slice value) {
    static const char *const aligns[] = {"left", "right", "center", "justify"};
    if (slice_is(name, "face")) {
        format->font = font_named(r->swf, value, format, format->font);
        format->face = (reel_bytes){value.text, value.length};
    } else if (slice_is(name, "size")) {
        bool relative = value.length > 0 && (value.text[0] == '+' || value.text[0] == '-');
        format->height = fmax(twips_of(value) + (relative ? format->height : 0), 0);
    } else if (slice_is(name, "color") && value.length > 1 && value.text[0] == '#') {
        unsigned long rgb = strtoul(value.text + 1, NULL, 16);
        format->color = (swf_color){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, format->color.a};
    } else if (slice_is(name, "align")) {
        for (size_t i = 0; i < REEL_COUNT(aligns); i++) {
            if (slice_is(value, aligns[i])) format->align = (swf_align)i;
        }
    }
    if (slice_is(name, "letterspacing")) format->letter_spacing = twips_of(value);
    if (slice_is(name, "kerning")) format->kerning = twips_of(value) != 0;
    if (slice_is(name, "leftmargin")) format->left_margin = twips_of(value);
    if (slice_is(name, "blockindent")) format->left_margin += twips_of(value);
    if (slice_is(name, "rightmargin")) format->right_margin = twips_of(value);
    if (slice_is(name, "indent")) format->indent = twips_of(value);
    if (slice_is(name, "leading")) format->leading = twips_of(value);
}

/* Takes the text before any of `stops`, or before `end`. */
static slice take_until(const char **at, const char *end, const char *stops) {
    const char *start = *at;
    while (*at < end && !strchr(stops, **at)) ++*at;
    return (slice){start, (size_t)(*at - start)};
}

static void read_attributes(const markup_reader *r, reel_text_format *format, const char *at, const char *end) {
    while (at < end) {
        slice name = take_until(&at, end, "= \t\r\n");
        while (at < end && isspace((unsigned char)*at)) at++;
        if (at == end || *at != '=') continue;
        take_until(&at, end, "\"'");
        if (at == end) return;
        const char *quote = *at++ == '"' ? "\"" : "'";
        set_attribute(r, format, name, take_until(&at, end, quote));
        if (at < end) at++;
    }
}

static bool begin_tag(markup_reader *r, slice name, const char *attributes, const char *end) {
    if (slice_is(name, "br") || slice_is(name, "sbr")) return add_letter(r, '\n');
    if (r->open_count == MAX_OPEN_TAGS || end[-1] == '/' || slice_is(name, "img")) return true;
    reel_text_format format = r->markup->formats.items[r->format];
    format.bold |= slice_is(name, "b");
    format.italic |= slice_is(name, "i");
    format.underline |= slice_is(name, "u");
    if (format.font && (slice_is(name, "b") || slice_is(name, "i"))) {
        format.font = font_named(r->swf, (slice){format.font->name, strlen(format.font->name)}, &format, format.font);
    }
    read_attributes(r, &format, attributes, end);
    r->open[r->open_count++] = (open_tag){name, r->format};
    r->format = r->markup->formats.count;
    return REEL_PUSH(NULL, &r->markup->formats, format);
}

static bool end_tag(markup_reader *r, slice name) {
    for (uint32_t i = r->open_count; i-- > 0;) {
        slice open = r->open[i].name;
        if (open.length != name.length || g_ascii_strncasecmp(open.text, name.text, name.length) != 0) continue;
        if ((slice_is(name, "p") || slice_is(name, "li")) && !add_letter(r, '\n')) return false;
        r->format = r->open[i].outer_format;
        r->open_count = i;
        break;
    }
    return true;
}

/* `at` follows the '<', and `end` is at the '>'. */
static bool read_tag(markup_reader *r, const char *at, const char *end) {
    bool closing = *at == '/';
    at += closing;
    slice name = take_until(&at, end, "/ \t\r\n");
    return closing ? end_tag(r, name) : begin_tag(r, name, at, end);
}

/* Returns the entity's length, or 0 if `at` starts none. */
static size_t read_entity(const char *at, uint32_t *code) {
    static const struct {
        const char *name;
        uint32_t code;
    } named[] = {{"&lt;", '<'},   {"&gt;", '>'},    {"&amp;", '&'},
                 {"&quot;", '"'}, {"&apos;", '\''}, {"&nbsp;", NO_BREAK_SPACE}};
    for (size_t i = 0; i < REEL_COUNT(named); i++) {
        if (g_ascii_strncasecmp(at, named[i].name, strlen(named[i].name)) != 0) continue;
        *code = named[i].code;
        return strlen(named[i].name);
    }
    if (at[1] != '#') return 0;
    char *end;
    unsigned long value = at[2] == 'x' ? strtoul(at + 3, &end, 16) : strtoul(at + 2, &end, 10);
    if (*end != ';') return 0;
    *code = (uint32_t)value;
    return (size_t)(end + 1 - at);
}

static reel_text_format field_format(const swf_file *swf, const swf_edit_text *field) {
    reel_text_format format = {.height = field->height ? field->height : 12 * SWF_TWIPS,
                               .left_margin = field->left_margin,
                               .right_margin = field->right_margin,
                               .indent = field->indent,
                               .leading = field->leading,
                               .color = field->color,
                               .align = field->align};
    const swf_character *exported = field->font_class[0] ? swf_find_export(swf, field->font_class) : NULL;
    if (exported || field->has_font) format.font = reel_find_font(swf, exported ? exported->id : field->font);
    if (format.font) format.face = (reel_bytes){format.font->name, strlen(format.font->name)};
    if (format.font && !field->html) {
        format.bold = format.font->bold;
        format.italic = format.font->italic;
    }
    /* Flash's own tools may name an empty font, and embed the glyphs in another of the same name. */
    if (format.font && format.font->glyph_count == 0) {
        format.font = font_named(swf, (slice){format.font->name, strlen(format.font->name)}, &format, format.font);
    }
    return format;
}

bool reel_markup_read(reel_markup *markup, const swf_file *swf, const swf_edit_text *field) {
    markup_reader r = {.markup = markup, .swf = swf, .field = field};
    if (!REEL_PUSH(NULL, &markup->formats, field_format(swf, field))) return false;
    const char *at = field->text, *end = at + strlen(at);
    while (at < end && markup->letters.count + markup->formats.count < MAX_LETTERS) {
        if (field->html && *at == '<') {
            const char *close = strchr(at, '>');
            if (!close) break;
            if (!read_tag(&r, at + 1, close)) return false;
            at = close + 1;
            continue;
        }
        uint32_t code = 0;
        size_t length = field->html && *at == '&' ? read_entity(at, &code) : 0;
        at += length ? length : reel_utf8_decode(at, (size_t)(end - at), &code);
        if (code == '\r' && *at == '\n') at++;
        if (!add_letter(&r, code == '\r' ? '\n' : code)) return false;
    }
    return true;
}

void reel_markup_free(reel_markup *markup) {
    REEL_ARRAY_FREE(NULL, &markup->letters);
    REEL_ARRAY_FREE(NULL, &markup->formats);
}
