/* Baking: a filtered object or a masked group that never changes is drawn once, by the runtime's own renderer, and
 * becomes a picture. Filters are sized in stage pixels, so it is drawn as the stage shows it, and a new sprite turns
 * and scales that picture back into the object's own space. */
#ifndef REEL_CONVERT_BAKER_H
#define REEL_CONVERT_BAKER_H

#include "convert/converter.h"
#include "convert/usage.h"

/* One thing to bake. Recipe N is drawn by animation N of the source movie. */
typedef struct reel_recipe {
    uint32_t picture_symbol, sprite_symbol;
    double enlargement;   /* The largest scale at which the movie shows it, over the scale that it is baked for. */
    int32_t signature[9]; /* Filtered objects with the same signature share a recipe. */
} reel_recipe;

typedef struct reel_baker {
    reel_converter *converter;
    reel_movie_data source; /* The movie before baking, with the recipes as its animations. */
    reel_usage usage;
    REEL_ARRAY(reel_recipe) recipes;
    reel_hash_index index;
} reel_baker;

/* These return false if memory ran out. */

/* Replaces keys with baked ones. A key that is no longer needed gets REEL_NONE as its symbol. */
bool reel_bake_keys(reel_baker *baker);
/* Starts a recipe for objects that `world` takes to the stage. Sets `sprite` to the symbol that will replace them. */
bool reel_recipe_begin(reel_baker *baker, reel_matrix world, double enlargement, uint32_t *sprite);
/* Adds an object to the last recipe; depths must rise. `matrix` takes the object to the stage. */
bool reel_recipe_add(reel_baker *baker, uint32_t depth, uint32_t symbol, reel_matrix matrix, reel_style style);

static inline reel_lane *reel_lane_at(const reel_movie_data *data, const reel_timeline *timeline, uint32_t index) {
    return &data->lanes.items[timeline->lanes.first + index];
}

#endif
