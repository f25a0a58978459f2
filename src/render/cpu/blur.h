/* Blurring a picture, or only its alpha. */
#ifndef REEL_RENDER_CPU_BLUR_H
#define REEL_RENDER_CPU_BLUR_H

#include "render/cpu/crew.h"
#include "render/cpu/plane.h"

typedef struct reel_blur {
    reel_box_blur x, y;
    bool rounds_down; /* As Flash does, which shortens the faint end of a strong glow. */
} reel_blur;

/* In place. `picture` is transparent outside `live`, which lies in it. */
void reel_blur_picture(const reel_crew *crew, const reel_surface *picture, reel_box live, reel_blur blur);
/* The result is in the crew's spare memory, and is transparent outside its box. */
reel_plane reel_blur_alpha(const reel_crew *crew, const reel_surface *picture, reel_box live, reel_blur blur);

#endif
