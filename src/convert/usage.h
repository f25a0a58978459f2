/* Finds the scales at which a movie shows each of its symbols. They are upper bounds, worked out from the keys alone,
 * so the cost does not depend on the number of frames or instances. */
#ifndef REEL_CONVERT_USAGE_H
#define REEL_CONVERT_USAGE_H

#include "movie/data.h"

/* One way in which a symbol is shown. Placements whose scales round to the same quarter of an octave are merged into
 * one use. */
typedef struct reel_use {
    /* Bounds the stretch in every direction: a vector (x, y) is shown with a squared length of at most xx x^2 + 2 xy x
     * y + yy y^2. */
    double xx, xy, yy;
    double scale;                /* The largest of its placements, by reel_shown_scale(). */
    double typical_scale;        /* The scale of the placement that is shown longest. */
    reel_matrix typical;         /* That placement's matrix to the stage. */
    double weight;               /* How long it is shown, compared with other uses. */
    double heaviest;             /* The weight of the placement that is shown longest. */
    double faded, faded_opacity; /* The part of `weight` in which it is translucent, and that part times its opacity. */
    uint32_t symbol;
    uint32_t next; /* The symbol's next use, or REEL_NONE. */
    uint16_t ratio;
    int16_t step; /* The scale in quarter octaves. */
    bool is_mask;
    bool assumed; /* Nothing shows it, so it is taken to be at its own size. */
} reel_use;

typedef struct reel_usage {
    REEL_ARRAY(reel_use) uses;
    uint32_t *first; /* For each symbol, its first use. Every symbol has at least one. */
} reel_usage;

/* `data` must have passed reel_movie_check(). Returns false if memory ran out; free `usage` either way. */
bool reel_usage_find(reel_usage *usage, const reel_movie_data *data);
void reel_usage_free(reel_usage *usage);

/* A matrix's scale as one number, measured as the pose does when it picks a variant. */
double reel_shown_scale(reel_matrix matrix);

#endif
