/* Leaves stray frames out of the bounds of a run of frames. Shipped characters have keys that throw a part miles off
 * the screen for a frame, where nobody ever saw it. A view that took it in would shrink the character to a dot. */
#ifndef REEL_MOVIE_STRAYS_H
#define REEL_MOVIE_STRAYS_H

#include <math.h>

#include "reel/geometry.h"

/* A frame is giant from this many stage pixels a side. Giants are strays if few, and this many times the rest. */
enum { REEL_GIANT_SIDE = 16384, REEL_STRAY_RATIO = 100 };

/* Starts zeroed, apart from `scale`. */
typedef struct reel_strays {
    float scale;        /* The rectangles' units to a stage pixel. */
    reel_rect ordinary; /* Around the frames that are not giant. */
    uint64_t frames, giants;
} reel_strays;

static inline void reel_strays_add_frame(reel_strays *strays, reel_rect frame) {
    bool is_giant = fmaxf(frame.width, frame.height) > REEL_GIANT_SIDE * strays->scale;
    strays->frames++;
    strays->giants += is_giant;
    if (!is_giant) strays->ordinary = reel_rect_union(strays->ordinary, frame);
}

/* `all` is around every frame that was added. */
static inline reel_rect reel_without_strays(const reel_strays *strays, reel_rect all) {
    reel_rect rest = strays->ordinary;
    bool are_few = strays->giants > 0 && 4 * strays->giants <= strays->frames && !reel_rect_is_empty(rest);
    return are_few && fmaxf(all.width, all.height) > REEL_STRAY_RATIO * fmaxf(rest.width, rest.height) ? rest : all;
}

#endif
