/* Textures: the atlas pages and stage pictures that quads refer to. */
#ifndef REEL_TEXTURE_H
#define REEL_TEXTURE_H

#include "reel/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Rows of R, G, B, A bytes, top row first. It owns nothing. */
typedef struct reel_pixels {
    uint8_t *data;
    uint32_t width, height;
    size_t stride;      /* Bytes from one row to the next. Default: 4 * width. */
    bool premultiplied; /* Whether colour has been multiplied by alpha. Image files hold straight colour. */
} reel_pixels;

/* Turns image files into pixels; the runtime has no decoder of its own. reel/image.h has one for PNG. */
typedef struct reel_decoder {
    /* `name` is for messages. Fills `err`, which is never NULL, on failure; refuses a side above `max_side`. */
    bool (*decode)(void *user, const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels,
                   reel_error *err);
    void (*release)(void *user, reel_pixels *pixels); /* Called once for each successful decode. */
    void *user;
} reel_decoder;

/* Set it up on one thread; after that any thread may draw with it. */
typedef struct reel_texture reel_texture;

typedef struct reel_texture_desc {
    const char *name;   /* For a movie's page, its file inside the bundle. Default: "". */
    reel_pixels pixels; /* Copied. With a size and no data, the texture is a placeholder for the host's own. */
    reel_allocator allocator;
} reel_texture_desc;

REEL_API reel_texture *reel_texture_create(const reel_texture_desc *desc, reel_error *err);
REEL_API void reel_texture_destroy(reel_texture *texture);

/* Copies in pixels of the texture's size, for a host that decodes them later. */
REEL_API bool reel_texture_set_pixels(reel_texture *texture, const reel_pixels *pixels, reel_error *err);
/* The size, and the premultiplied pixels or NULL data. They belong to the texture: read them only. */
REEL_API reel_pixels reel_texture_pixels(const reel_texture *texture);
REEL_API const char *reel_texture_name(const reel_texture *texture);

/* A slot for a host that draws the quads itself, to find its own texture from a batch. */
REEL_API void reel_texture_set_user(reel_texture *texture, void *user);
REEL_API void *reel_texture_user(const reel_texture *texture);

/* Convert in place, unless the pixels already have that form. */
REEL_API void reel_pixels_premultiply(reel_pixels *pixels);
REEL_API void reel_pixels_unpremultiply(reel_pixels *pixels);

#ifdef __cplusplus
}
#endif
#endif
