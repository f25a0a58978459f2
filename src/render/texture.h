/* A texture as the renderers see it. */
#ifndef REEL_RENDER_TEXTURE_H
#define REEL_RENDER_TEXTURE_H

#include "reel/texture.h"

struct reel_texture {
    reel_pixels pixels;    /* Premultiplied; the stride is never 0. */
    uint64_t content_hash; /* Keys the renderers' caches, since an address can be reused. 0 without pixels. */
    char *name;
    void *user;
    reel_allocator allocator;
};

#endif
