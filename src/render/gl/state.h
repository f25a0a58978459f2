/* Borrowing the host's GL context: saving its state, setting ours, and putting the host's back. */
#ifndef REEL_RENDER_GL_STATE_H
#define REEL_RENDER_GL_STATE_H

#include "render/gl/api.h"

enum { REEL_GL_UNITS = 13, REEL_GL_UNPACK_SETTINGS = 4 };

/* How a texture is stored, as glTexImage2D is told it. */
typedef struct reel_gl_format {
    uint16_t internal, layout, type, bytes;
} reel_gl_format;

extern const reel_gl_format reel_gl_rgba8;

typedef struct reel_gl_state {
    const reel_gl_api *gl;
    bool restore_all;

    /* The host's. These say where to draw, so they are always read. */
    GLint draw_framebuffer, read_framebuffer, viewport[4], scissor[4];
    bool scissor_test;

    /* The host's, read only for `restore_all`. */
    uint32_t enabled; /* A bit for each capability that is switched off. */
    GLint program, vertex_array, array_buffer, unpack_buffer, active_texture;
    GLint unpack[REEL_GL_UNPACK_SETTINGS], color_mask[4], polygon_mode[2];
    GLint blend_factors[4], blend_equations[2];
    GLint textures[REEL_GL_UNITS], samplers[REEL_GL_UNITS];

    /* Ours. A unit is saved when it is first used. */
    uint32_t used_units;
    GLuint bound[REEL_GL_UNITS];
} reel_gl_state;

/* Leaves the scissor test on and everything else that could alter a pixel off. */
void reel_gl_state_borrow(reel_gl_state *state, const reel_gl_api *gl, bool restore_all);
void reel_gl_state_return(reel_gl_state *state);

void reel_gl_bind_texture(reel_gl_state *state, uint32_t unit, GLuint texture);
/* Gives `texture`, or a new one for 0, its size and its pixels, which may be NULL. It is left bound to unit 0, which
 * is active. */
GLuint reel_gl_fill_texture(reel_gl_state *state, GLuint texture, const reel_gl_format *format, GLsizei width,
                            GLsizei height, const void *pixels);
void reel_gl_delete_texture(reel_gl_state *state, GLuint texture);

#endif
