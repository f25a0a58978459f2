/* Records what is to be baked, and adds the sprite that will show the result. */
#include "convert/bake/baker.h"

static bool add_timeline(reel_movie_data *data, uint32_t *index) {
    *index = data->timelines.count;
    return REEL_PUSH(NULL, &data->timelines, (reel_timeline){.frame_count = 1, .lanes.first = data->lanes.count});
}

/* Adds a lane of one key to the last timeline. */
static bool add_object(reel_movie_data *data, uint32_t depth, uint32_t symbol, reel_matrix matrix, uint32_t style) {
    data->timelines.items[data->timelines.count - 1].lanes.count++;
    return REEL_PUSH(NULL, &data->lanes, (reel_lane){depth, {data->keys.count, 1}}) &&
           REEL_PUSH(NULL, &data->keys, (reel_key){.matrix = matrix, .symbol = symbol, .style = style, .duration = 1});
}

bool reel_recipe_begin(reel_baker *b, reel_matrix world, double enlargement, uint32_t *sprite) {
    reel_converter *c = b->converter;
    reel_recipe recipe = {.enlargement = enlargement};
    reel_animation animation = {0};
    reel_matrix back;
    uint32_t timeline;
    reel_matrix_invert(world, &back);
    bool ok = reel_add_symbol(c, REEL_NONE, &recipe.picture_symbol) && add_timeline(&c->builder.data, &timeline) &&
              add_object(&c->builder.data, 1, recipe.picture_symbol, back, 0) &&
              reel_add_symbol(c, timeline, &recipe.sprite_symbol);
    *sprite = recipe.sprite_symbol;
    return ok && add_timeline(&b->source, &animation.timeline) && REEL_PUSH(NULL, &b->source.animations, animation) &&
           REEL_PUSH(NULL, &b->recipes, recipe);
}

bool reel_recipe_add(reel_baker *b, uint32_t depth, uint32_t symbol, reel_matrix matrix, reel_style style) {
    return REEL_PUSH(NULL, &b->source.styles, style) &&
           add_object(&b->source, depth, symbol, matrix, b->source.styles.count - 1);
}
