/* Reads an edit field's text, plain or in Flash's subset of HTML, as characters that each have a format. */
#ifndef REEL_CONVERT_MARKUP_H
#define REEL_CONVERT_MARKUP_H

#include "base/array.h"
#include "swf/swf.h"

/* Lengths are twips. */
typedef struct reel_text_format {
    const swf_font *font; /* Or NULL. */
    reel_bytes face;      /* The font's name, by which a device font is looked up. */
    double height, letter_spacing;
    double left_margin, right_margin, indent, leading;
    swf_color color;
    swf_align align;
    bool bold, italic, underline, kerning;
} reel_text_format;

typedef struct reel_letter {
    uint32_t code; /* Unicode. Every kind of line break is '\n'. */
    uint32_t format;
} reel_letter;

/* Starts zeroed. */
typedef struct reel_markup {
    REEL_ARRAY(reel_letter) letters;
    REEL_ARRAY(reel_text_format) formats;
} reel_markup;

/* False if memory ran out; free it either way. */
bool reel_markup_read(reel_markup *markup, const swf_file *swf, const swf_edit_text *field);
void reel_markup_free(reel_markup *markup);

#endif
