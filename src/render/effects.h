/* What the stage's effects come to, in the terms that every renderer needs. */
#ifndef REEL_RENDER_EFFECTS_H
#define REEL_RENDER_EFFECTS_H

#include "render/filter_math.h"

/* The effects of a usable REEL_FILTER_EFFECTS, with every field finite and within what can be drawn. */
reel_effects reel_effects_read(const reel_filter *filter, const float *values);

/* The blurs that stand for `blur` and for `bloom_blur`, on both axes. */
reel_box_blur reel_effects_blur(const reel_effects *effects);
reel_box_blur reel_effects_bloom_blur(const reel_effects *effects);

/* Whether an effect is on that can put pixels anywhere in the box. */
bool reel_effects_fill_box(const reel_effects *effects);
/* How far past the pixels that are wanted of them the effects read. */
reel_margins reel_effects_reach(const reel_effects *effects);

#endif
