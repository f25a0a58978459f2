/* Turns any of a SWF's graphics (shape, morph, text, edit field or bitmap) into a drawing. */
#ifndef REEL_CONVERT_GRAPHIC_H
#define REEL_CONVERT_GRAPHIC_H

#include "convert/raster/drawing.h"

/* False if memory ran out. Any thread may call it. */
bool reel_drawing_make(reel_drawing *drawing, const swf_file *swf, const swf_character *character, uint16_t ratio);

#endif
