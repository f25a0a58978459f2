/* Fonts, static text and edit fields as a SWF holds them. Lengths are twips, unless they are a font's own units. */
#ifndef REEL_SWF_TEXT_H
#define REEL_SWF_TEXT_H

#include "swf/shape.h"

typedef struct swf_glyph {
    swf_shape shape; /* At most one layer, with one fill, opaque white, and no strokes. Its bounds are not set. */
    uint32_t code;   /* Unicode, whatever the file's code page; 0 if the file does not say. */
    int32_t advance;
} swf_glyph;

typedef struct swf_kerning {
    uint32_t left, right; /* Unicode. */
    int32_t adjustment;
} swf_kerning;

typedef struct swf_font {
    const char *name;
    const swf_glyph *glyphs; /* A device font has none. */
    const swf_kerning *kerning;
    uint32_t glyph_count, kerning_count;
    int32_t em; /* The font's units to the em: 1024 or 20480. */
    int32_t ascent, descent, leading;
    bool has_layout; /* Without it the advances, ascent, descent and leading are 0. */
    bool bold, italic;
} swf_font;

typedef struct swf_text_glyph {
    uint32_t index; /* A glyph of the run's font. It may be out of range. */
    int32_t advance;
} swf_text_glyph;

/* A run of glyphs. Whatever its record inherits from earlier ones, including the pen's position, is filled in. */
typedef struct swf_text_run {
    const swf_text_glyph *glyphs;
    uint32_t glyph_count;
    swf_point origin; /* On the baseline. */
    uint16_t font;    /* An id, which need not be defined. */
    uint16_t height;  /* The height of the em. */
    swf_color color;
} swf_text_run;

typedef struct swf_text {
    swf_rect bounds;
    swf_matrix matrix; /* From the runs' coordinates to the character's. */
    const swf_text_run *runs;
    uint32_t run_count;
} swf_text;

typedef enum swf_align { SWF_ALIGN_LEFT, SWF_ALIGN_RIGHT, SWF_ALIGN_CENTER, SWF_ALIGN_JUSTIFY } swf_align;

typedef struct swf_edit_text {
    swf_rect bounds;
    const char *text;       /* The initial text, or "". Markup if `html`. */
    const char *font_class; /* The font's exported name, or "". */
    uint16_t font, height;
    swf_color color;
    swf_align align;
    uint16_t left_margin, right_margin;
    int16_t indent, leading;
    bool has_font, word_wrap, multiline, password, auto_size, border, html;
    bool use_outlines; /* Draw the embedded glyphs, and not a device font. */
} swf_edit_text;

#endif
