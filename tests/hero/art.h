/* The demo character's parts. Each has its origin at the joint that it turns about. */
#ifndef REEL_HERO_ART_H
#define REEL_HERO_ART_H

#include "support/swf_writer.h"

typedef struct hero_art {
    uint16_t shadow, tail, leg, arm, body, scarf, head, wincing_head, star;
} hero_art;

hero_art hero_draw_parts(test_swf *swf);

static inline reel_matrix hero_joint(float x, float y, float degrees) {
    return reel_matrix_compose((reel_point){x, y}, degrees * 0.017453293f, (reel_point){1, 1});
}

#endif
