/* The GL renderer without a window, for the reel program and the tests. EGL is loaded at run time, so that they start
 * on machines that have none. */
#ifndef REEL_RENDER_GL_HEADLESS_H
#define REEL_RENDER_GL_HEADLESS_H

#include "reel/gl.h"

/* A context, which is current on the thread that opened it, with a renderer and a framebuffer. */
typedef struct reel_headless reel_headless;

/* OpenGL ES 3.0, or one of OpenGL 3.3's. Those have the numbers of EGL's profile bits. */
typedef enum reel_gl_profile { REEL_GL_ES, REEL_GL_CORE, REEL_GL_COMPATIBILITY } reel_gl_profile;

typedef struct reel_headless_desc {
    reel_gl_profile profile;
    const char *library; /* Default: the environment's REEL_EGL_LIBRARY, else libEGL.so.1. */
} reel_headless_desc;

/* Fails with REEL_UNSUPPORTED, saying which step did. */
reel_headless *reel_headless_open(const reel_headless_desc *desc, reel_error *err);
void reel_headless_close(reel_headless *headless);

reel_gl_loader reel_headless_loader(const reel_headless *headless);
reel_gl_renderer *reel_headless_renderer(const reel_headless *headless);

/* As reel_cpu_draw(). A picture larger than GL allows is refused. */
bool reel_headless_draw(reel_headless *headless, const reel_draw_list *list, const reel_pixels *target,
                        reel_error *err);

#endif
