/* A texture as the renderers see it. */
#ifndef REEL_DRAW_TEXTURE_H
#define REEL_DRAW_TEXTURE_H

#include "reel/texture.h"

enum {
    REEL_MAX_TEXTURE_SIDE = 32768,
    /* A row and this many texels more follow the pixels, for vector loads that overshoot. */
    REEL_TEXTURE_SPARE_TEXELS = 64,
};

struct reel_texture {
    reel_pixels pixels;    /* Premultiplied; the stride is never 0. */
    uint64_t content_hash; /* Keys the renderers' caches, since an address can be reused. 0 without pixels. */
    uint8_t *empty_space;  /* See draw/empty_space.h. It is in the pixels' block of memory. */
    uint32_t mip_levels;   /* After the full size: how many halvings leave its images apart. */
    char *name;
    void *user;
    reel_allocator allocator;
};

#endif
