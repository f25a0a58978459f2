/* The names of the easings, and the curves of those that ease.h does not inline. */
#include "keyframes/ease.h"

#include <math.h>
#include <string.h>

static const char *const ease_names[REEL_EASE_COUNT] = {
    "easeInOut", "linear",  "easeIn",    "easeOut",  "circIn",    "circOut",     "circInOut",
    "backIn",    "backOut", "backInOut", "bounceIn", "bounceOut", "bounceInOut", "anticipate",
};

const char *reel_ease_name(reel_ease ease) {
    return (unsigned)ease < REEL_EASE_COUNT ? ease_names[ease] : NULL;
}

bool reel_ease_find(const char *name, reel_ease *ease) {
    for (int i = 0; i < REEL_EASE_COUNT; i++) {
        if (strcmp(name, ease_names[i]) != 0) continue;
        *ease = (reel_ease)i;
        return true;
    }
    return false;
}

static double ease_square(double p) {
    return p * p;
}

static double ease_circ_in(double p) {
    return 1 - sqrt(1 - p * p);
}

static double ease_circ_out(double p) {
    return 1 - ease_circ_in(1 - p);
}

static double ease_back_in(double p) {
    return p * p * (2.525 * p - 1.525);
}

static double ease_bounce_out(double p) {
    if (p < 4.0 / 11) return 7.5625 * ease_square(p);
    if (p < 8.0 / 11) return 0.7 + 9.075 * ease_square(p - 6.0 / 11);
    if (p < 0.9) return 0.91 + 4356.0 / 361 * ease_square(p - 179.0 / 220);
    return 0.973 + 10.8 * ease_square(p - 0.95);
}

static double ease_bounce_in(double p) {
    return 1 - ease_bounce_out(1 - p);
}

/* The easing in the first half, and its mirror image in the second. */
static inline double ease_both(double (*ease)(double), double p) {
    return p <= 0.5 ? ease(2 * p) / 2 : 1 - ease(2 - 2 * p) / 2;
}

double reel_ease_any(unsigned ease, double p) {
    switch (ease) {
    case REEL_EASE_LINEAR: return p;
    case REEL_EASE_IN: return ease_square(p);
    case REEL_EASE_OUT: return 1 - ease_square(1 - p);
    case REEL_EASE_CIRC_IN: return ease_circ_in(p);
    case REEL_EASE_CIRC_OUT: return ease_circ_out(p);
    case REEL_EASE_CIRC_IN_OUT: return ease_both(ease_circ_out, p); /* Not circIn: so popmotion has it. */
    case REEL_EASE_BACK_IN: return ease_back_in(p);
    case REEL_EASE_BACK_OUT: return 1 - ease_back_in(1 - p);
    case REEL_EASE_BACK_IN_OUT: return ease_both(ease_back_in, p);
    case REEL_EASE_BOUNCE_IN: return ease_bounce_in(p);
    case REEL_EASE_BOUNCE_OUT: return ease_bounce_out(p);
    case REEL_EASE_BOUNCE_IN_OUT: return ease_both(ease_bounce_in, p);
    case REEL_EASE_ANTICIPATE: return p < 0.5 ? ease_back_in(2 * p) / 2 : 1 - exp2(10 - 20 * p) / 2;
    case REEL_EASE_CUBIC_IN: return p * p * p;
    case REEL_EASE_CUBIC_OUT: return 1 - (1 - p) * (1 - p) * (1 - p);
    default: return ease_both(ease_square, p);
    }
}

double reel_ease_apply(reel_ease ease, double progress) {
    double p = progress > 0 ? (progress < 1 ? progress : 1) : 0;
    return reel_ease_weight((unsigned)ease < REEL_EASE_COUNT ? ease : REEL_EASE_IN_OUT, p);
}
