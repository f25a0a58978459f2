/* Text in a device font has no outlines in the SWF. They come from a font file, or from this machine's fonts. */
#ifndef REEL_CONVERT_DEVICE_FONTS_H
#define REEL_CONVERT_DEVICE_FONTS_H

#include "base/error.h"
#include "swf/text.h"

typedef struct reel_device_fonts reel_device_fonts;

/* With a `file`, that font serves for every name. Otherwise fontconfig chooses, and is loaded on first use. */
reel_device_fonts *reel_device_fonts_open(const char *file, reel_error *err);
void reel_device_fonts_close(reel_device_fonts *fonts);

/* A font whose one glyph is this character, or NULL if no face has it. It lasts as long as `fonts`. `name` is the
 * SWF's, such as "Arial" or "_sans". Any thread may call it. */
const swf_font *reel_device_glyph(reel_device_fonts *fonts, reel_bytes name, bool bold, bool italic, uint32_t code);
/* The names of the faces that have supplied a glyph, separated by commas. NULL if there are none. */
const char *reel_device_fonts_used(const reel_device_fonts *fonts);

#endif
