/* Blurring a picture, or only its alpha. */
#ifndef REEL_RENDER_CPU_BLUR_H
#define REEL_RENDER_CPU_BLUR_H

#include "render/cpu/plane.h"
#include "render/cpu/workers.h"

typedef struct reel_blur {
    reel_box_blur x, y;
    bool rounds_down; /* As Flash does, which shortens the faint end of a strong glow. */
} reel_blur;

/* In place. `picture` is transparent outside `content`, which lies in it. */
void reel_blur_picture(const reel_workers *workers, const reel_surface *picture, reel_box content, reel_blur blur);
/* The result is in the workers' filter buffer, and is transparent outside its box. */
reel_plane reel_blur_alpha(const reel_workers *workers, const reel_surface *picture, reel_box content, reel_blur blur);

#endif
