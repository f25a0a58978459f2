/* In the lite build this takes the place of the stage's effects, which only keyframes can ask for. */
#include "render/gl/filters.h"

const char *const reel_gl_effect_glsl[3] = {"void main() {}", "", ""};

reel_gl_canvas reel_gl_apply_effects(reel_gl_frame *frame, reel_gl_canvas picture, const reel_effects *effects,
                                     const reel_gl_filtering *filtering) {
    (void)effects;
    (void)filtering;
    reel_set_error(frame->err, REEL_UNSUPPORTED, "the lite build has no stage effects");
    frame->failed = true;
    return picture;
}
