/* Applying the stage's effects to a picture. */
#ifndef REEL_RENDER_CPU_STAGE_EFFECTS_H
#define REEL_RENDER_CPU_STAGE_EFFECTS_H

#include "render/cpu/workers.h"

/* In place. `input` is around what was drawn, even where that is outside the picture. */
void reel_stage_effects_apply(const reel_workers *workers, const reel_effects *effects, const reel_surface *picture,
                              reel_box input);

#endif
