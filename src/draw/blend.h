/* Facts about blend modes that the pose, the converter and the renderers share. */
#ifndef REEL_DRAW_BLEND_H
#define REEL_DRAW_BLEND_H

#include "reel/draw.h"

/* Alpha and Erase draw no colour: they only cut into the Layer group around them. */
static inline bool reel_blend_cuts(uint32_t blend) {
    return blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE;
}

#endif
