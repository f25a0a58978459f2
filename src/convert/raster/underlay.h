/* Flash fades each of a shape's layers and strokes by itself, so what they hide shows through. One image cannot do
 * that. A second one, the underlay, is faded likewise beneath it and makes up the difference: exactly at one opacity,
 * and at every opacity where no more than two opaque layers overlap. */
#ifndef REEL_CONVERT_UNDERLAY_H
#define REEL_CONVERT_UNDERLAY_H

#include "convert/raster/canvas.h"

/* Turns the canvas's `faded` into the underlay. Returns how many layers it stands for, or 0 if nobody would notice it.
 */
uint8_t reel_underlay_solve(reel_canvas *canvas);

#endif
