/* A transform's channels in the form that a draw list takes. Values that have overflowed become finite. */
#ifndef REEL_KEYFRAMES_EFFECTS_H
#define REEL_KEYFRAMES_EFFECTS_H

#include "reel/filter.h"
#include "reel/keyframes.h"

/* Clamped to 0..1. */
float reel_transform_alpha(const reel_transform *transform);
/* Whether anything but the matrix and the alpha changes the picture. */
bool reel_transform_has_effects(const reel_transform *transform);
/* `box` and `pixel_scale` are as in reel_effects. */
reel_effects reel_transform_effects(const reel_transform *transform, reel_rect box, float pixel_scale);

#endif
