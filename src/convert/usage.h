/* The scales at which a movie shows each of its symbols. They are bounds found from the keys alone, so the cost does
 * not depend on how many frames or instances there are. */
#ifndef REEL_CONVERT_USAGE_H
#define REEL_CONVERT_USAGE_H

#include "movie/data.h"

/* One way in which a symbol is shown. Those whose scales are within a quarter of an octave are one use. */
typedef struct reel_use {
    /* The squared length of (x, y) as shown is at most xx x^2 + 2 xy x y + yy y^2. */
    double xx, xy, yy;
    double scale;         /* The largest, as the pose measures it. */
    double typical_scale; /* That of the heaviest placement. */
    reel_matrix typical;  /* Its matrix to the stage. */
    double weight;        /* For how long it is shown, compared with other uses. */
    double heaviest;
    double faded, faded_opacity; /* The part of the weight in which it is faded, and that part times the opacity. */
    uint32_t symbol;
    uint32_t next; /* The symbol's next use, or REEL_NONE. */
    uint16_t ratio;
    int16_t step; /* Quarter octaves. */
    bool is_mask;
    bool assumed; /* Nothing shows it, so it is taken to be at its own size. */
} reel_use;

typedef struct reel_usage {
    REEL_ARRAY(reel_use) uses;
    uint32_t *first; /* For each symbol, its first use. Each has one. */
} reel_usage;

/* `data` has been checked. False if memory ran out; free it either way. */
bool reel_usage_find(reel_usage *usage, const reel_movie_data *data);
void reel_usage_free(reel_usage *usage);

/* How the pose measures a matrix's scale. */
double reel_shown_scale(reel_matrix matrix);

#endif
