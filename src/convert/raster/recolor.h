/* Flash applies a colour transform to a fill's colours and then draws, while the runtime applies it to texels that are
 * drawn already. The two differ only where a channel is clamped or alpha is offset. */
#ifndef REEL_CONVERT_RECOLOR_H
#define REEL_CONVERT_RECOLOR_H

#include "convert/raster/drawing.h"

/* Whether the difference would be seen, on an edge or inside a gradient. Never for a drawing with a bitmap. */
bool reel_drawing_needs_recolor(const reel_drawing *drawing, const reel_color_transform *color);
/* Transforms every colour, in copies of the styles. False if memory ran out. */
bool reel_drawing_recolor(reel_drawing *drawing, const reel_color_transform *color);

#endif
