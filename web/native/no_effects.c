/* Replaces the shaders and planning of stage effects in the lite build, which has no keyframes to ask for them. */
#include "render/plan/planner.h"
#include "render/plan/shaders.h"

const char *const reel_effect_code[REEL_EFFECT_PIECES] = {
    "vec4 shade(vec2 pixel, vec4 backdrop, vec4 v0, vec4 v1, vec4 v2, vec4 v3, vec4 v4, vec4 v5, vec4 v6) { return v0; "
    "}"};

reel_source reel_planner_effects(reel_planner *planner, reel_source picture, const reel_effects *effects,
                                 const reel_filtering *filtering) {
    (void)effects;
    (void)filtering;
    planner->failed = !reel_fail(planner->err, REEL_UNSUPPORTED, "the lite build has no stage effects");
    return picture;
}
