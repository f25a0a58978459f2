/* reel-gl: draws a draw list with OpenGL ES 3.0, WebGL 2 or desktop OpenGL 3.3. It links against no GL library and
 * needs no GL header: the host hands it the functions. */
#ifndef REEL_GL_H
#define REEL_GL_H

#include "reel/draw.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Belongs to the context that was current when it was created. Every call needs that context current, apart from
 * reel_gl_context_lost() and the two reel_gl_last_ functions, and leaves the context's state as it found it. */
typedef struct reel_gl_renderer reel_gl_renderer;

/* Finds a GL function by its name, such as "glClear": SDL_GL_GetProcAddress, or a cast of glfwGetProcAddress. */
typedef void *(*reel_gl_loader)(const char *name);

typedef struct reel_gl_desc {
    reel_gl_loader load; /* Required. */
    /* When uploaded textures take more bytes than this, those unused for longest are deleted, but never those of the
     * current frame. Default: 512 MiB. */
    size_t texture_budget;
    /* For a host that sets all the state it needs by itself: only the framebuffers, the viewport and the scissor are
     * put back, which spares some forty queries a frame. */
    bool skip_restore;
    reel_allocator allocator;
} reel_gl_desc;

/* Fails with REEL_UNSUPPORTED, naming what is missing, if the current context is too old or there is none. */
REEL_API reel_gl_renderer *reel_gl_create(const reel_gl_desc *desc, reel_error *err);
REEL_API void reel_gl_destroy(reel_gl_renderer *renderer);

typedef struct reel_gl_target {
    /* Put the picture's top row at the framebuffer's first row, where GL has the bottom: for a texture that is sampled
     * like an image file, or for glReadPixels. */
    bool top_down;
} reel_gl_target;

/* Draws over what the bound draw framebuffer holds, as premultiplied colour. The list's (0, 0) is the top left of the
 * viewport, and the scissor test is obeyed; the depth, stencil and alpha tests, clip distances and logic operations are
 * ignored. The host must leave one draw buffer, no transform feedback, and glClipControl's origin at the lower left.
 * Textures are uploaded and shaders compiled when first needed. `target` may be NULL. After a failure the picture may
 * be partly drawn. Under OpenGL ES and WebGL a framebuffer in an sRGB format is refused with REEL_UNSUPPORTED. */
REEL_API bool reel_gl_draw(reel_gl_renderer *renderer, const reel_draw_list *list, const reel_gl_target *target,
                           reel_error *err);

/* Uploads a texture now, behind a loading screen, instead of in the first frame that shows it. */
REEL_API bool reel_gl_upload(reel_gl_renderer *renderer, const reel_texture *texture, reel_error *err);
/* Compiles every shader now, for the same reason. */
REEL_API bool reel_gl_warm_up(reel_gl_renderer *renderer, reel_error *err);
/* Deletes the GPU's copy of a texture now. Copies are found by their pixels, so equal textures share one, and a texture
 * may be destroyed without this call. */
REEL_API void reel_gl_release(reel_gl_renderer *renderer, const reel_texture *texture);

/* Forgets every GL object without calling GL. The renderer then belongs to the context that is current at its next
 * draw, and builds in it what it needs. Also call this to destroy a renderer whose context has gone. */
REEL_API void reel_gl_context_lost(reel_gl_renderer *renderer);

typedef struct reel_gl_stats {
    uint32_t draw_calls;  /* In the last reel_gl_draw(). */
    uint32_t uploads;     /* Textures that it sent to the GPU. */
    size_t texture_bytes; /* Held now. */
    size_t offscreen_bytes;
} reel_gl_stats;

REEL_API reel_gl_stats reel_gl_last_stats(const reel_gl_renderer *renderer);

/* What the last reel_gl_draw() asked of the GPU, beside its draw calls. */
typedef struct reel_gl_work {
    uint32_t offscreen_passes;
    uint32_t copies;     /* Of a backdrop, for blend modes. */
    uint32_t cache_hits; /* Filtered groups that were not drawn again. */
    uint64_t pixels;     /* About how many were filled or copied. */
} reel_gl_work;

REEL_API reel_gl_work reel_gl_last_work(const reel_gl_renderer *renderer);

#ifdef __cplusplus
}
#endif
#endif
