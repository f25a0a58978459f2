/* Lays out an edit field's initial text. */
#ifndef REEL_CONVERT_EDIT_TEXT_H
#define REEL_CONVERT_EDIT_TEXT_H

#include "convert/raster/drawing.h"

/* Adds the field's border and glyphs. False if memory ran out. */
bool reel_edit_text_draw(reel_drawing *drawing, const swf_file *swf, const swf_edit_text *field);

#endif
