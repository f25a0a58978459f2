/* Easings. The common ones are inline, since sampling is little else. */
#ifndef REEL_KEYFRAMES_EASE_H
#define REEL_KEYFRAMES_EASE_H

#include <math.h>

#include "reel/keyframes.h"

/* Those of WebGAL's soft fades. They have no names, so no file can ask for them. */
enum { REEL_EASE_CUBIC_IN = REEL_EASE_COUNT, REEL_EASE_CUBIC_OUT };

/* Returns false, and leaves `ease` alone, if there is no such name. */
bool reel_ease_find(const char *name, reel_ease *ease);

double reel_ease_any(unsigned ease, double p);

/* `p` is within 0..1. */
static inline double reel_ease_weight(unsigned ease, double p) {
    if (ease == REEL_EASE_LINEAR) return p;
    if (ease != REEL_EASE_IN_OUT) return reel_ease_any(ease, p);
    double q = 2 * p - 1; /* Both parabolas at once, without a branch. */
    return 0.5 + q - q * fabs(q) / 2;
}

#endif
