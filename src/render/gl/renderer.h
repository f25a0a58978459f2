/* The GL renderer's insides. A call borrows the context as a frame. The first failure is kept, and makes the rest of
 * the frame's drawing do nothing. */
#ifndef REEL_RENDER_GL_RENDERER_H
#define REEL_RENDER_GL_RENDERER_H

#include "base/error.h"
#include "render/gl/shaders.h"
#include "render/gl/state.h"
#include "render/scopes.h"

typedef struct reel_gl_program {
    GLuint name;
    GLint canvas, boxes, values; /* Uniforms. */
} reel_gl_program;

/* An uploaded texture. */
typedef struct reel_gl_page {
    uint64_t content_hash, last_frame;
    size_t bytes;
    GLuint name;
} reel_gl_page;

/* An offscreen buffer in the pool. */
typedef struct reel_gl_surface {
    GLuint framebuffer, texture;
    GLint format;
    int32_t width, height;
    uint64_t last_frame;
    bool in_use;
} reel_gl_surface;

/* What the vertex shader needs of a quad's batch. */
typedef struct reel_gl_quad_page {
    uint8_t unit, tiled, padding[2];
} reel_gl_quad_page;

struct reel_gl_renderer {
    reel_gl_desc desc;
    reel_gl_stats stats;
    uint64_t frame_number;
    reel_scopes scopes;
    REEL_ARRAY(reel_gl_quad_page) quad_pages;
    REEL_ARRAY(uint8_t) table; /* An effect's. */

    /* These belong to the context. */
    bool has_context;
    reel_gl_api gl;
    reel_gl_program programs[REEL_GL_SHADER_COUNT];
    GLuint quad_array, empty_array, quad_buffer, page_buffer;
    GLuint table_texture;           /* It also stands in for a source that a pass lacks. */
    REEL_ARRAY(reel_gl_page) pages; /* By rising hash. */
    REEL_ARRAY(reel_gl_surface) surfaces;
};

/* Somewhere to draw, or a picture to read: the host's framebuffer, or a surface whose first texel is the top left of
 * `box`. Zeroed, it is a picture with nothing in it. */
typedef struct reel_gl_canvas {
    reel_box box;
    GLuint framebuffer, texture; /* The host's has no texture. */
    GLint viewport[4];
    reel_point origin; /* The pixel at the viewport's first corner. */
    bool upward;       /* Rows go up the picture from there. */
} reel_gl_canvas;

typedef enum reel_gl_blending {
    REEL_GL_REPLACE = 1,
    REEL_GL_OVER,
    REEL_GL_ADD,
    REEL_GL_SUBTRACT,
    REEL_GL_SCREEN,
    REEL_GL_MULTIPLY_UNDER, /* Multiplying takes this step, then the next. */
    REEL_GL_MULTIPLY_BESIDE,
    REEL_GL_ERASE,
    REEL_GL_SUM, /* Adds alpha too. */
} reel_gl_blending;

typedef struct reel_gl_frame {
    reel_gl_renderer *renderer;
    const reel_gl_api *gl;
    reel_gl_state state;
    reel_draw_data data;
    bool failed;
    reel_error *err;

    /* What GL is set to, so that it is not told again. */
    GLuint program, vertex_array, framebuffer;
    reel_gl_blending blending;
    reel_box scissor;
    bool has_framebuffer;

    /* Asked when the host's framebuffer is first read. */
    bool knows_host;
    GLint resolve_format; /* 0 unless it is multisampled. */
} reel_gl_frame;

/* programs.c */

/* Compiles the program if need be, and makes it current. NULL once the frame has failed. */
const reel_gl_program *reel_gl_use_program(reel_gl_frame *frame, reel_gl_shader shader);

/* pages.c */

/* Uploads the texture if need be. 0 if it has no pixels, or on failure. */
GLuint reel_gl_page_name(reel_gl_frame *frame, const reel_texture *texture);
void reel_gl_page_delete(reel_gl_frame *frame, const reel_texture *texture);
/* Deletes pages that this frame has not used until the budget is met. */
void reel_gl_pages_trim(reel_gl_frame *frame);

/* surfaces.c. Each canvas that these give is to be returned; an empty box, or a failure, gives an empty one. */

/* Its pixels are undefined. */
reel_gl_canvas reel_gl_canvas_take(reel_gl_frame *frame, reel_box box);
reel_gl_canvas reel_gl_canvas_take_clear(reel_gl_frame *frame, reel_box box);
/* `from` holds all of `box`, and may be the host's. */
reel_gl_canvas reel_gl_canvas_take_copy(reel_gl_frame *frame, const reel_gl_canvas *from, reel_box box);
void reel_gl_canvas_return(reel_gl_frame *frame, const reel_gl_canvas *canvas);
/* Directs drawing at the canvas. False if that is empty, or the frame has failed. */
bool reel_gl_canvas_bind(reel_gl_frame *frame, const reel_gl_canvas *canvas);
/* Deletes the surfaces that have been idle for long, or all of them after a failure. */
void reel_gl_surfaces_trim(reel_gl_frame *frame);

/* passes.c */

enum { REEL_GL_SOURCES = 3 };

typedef struct reel_gl_pass {
    reel_gl_shader shader;
    reel_gl_blending blending; /* Default: REPLACE. */
    const reel_gl_canvas *sources[REEL_GL_SOURCES];
    const float *values;
    uint32_t vectors; /* How many fours `values` has. */
} reel_gl_pass;

static inline void reel_gl_store_box(float vector[4], reel_box box) {
    vector[0] = (float)box.x0;
    vector[1] = (float)box.y0;
    vector[2] = (float)box.x1;
    vector[3] = (float)box.y1;
}

/* Sets all that a draw call needs but its textures and values. NULL if there is nothing to draw. */
const reel_gl_program *reel_gl_prepare(reel_gl_frame *frame, reel_gl_shader shader, reel_gl_blending blending,
                                       const reel_gl_canvas *canvas, reel_box box);
void reel_gl_run_pass(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, const reel_gl_pass *pass);
/* Runs a pass into a new canvas. */
reel_gl_canvas reel_gl_take_pass(reel_gl_frame *frame, reel_box box, const reel_gl_pass *pass);

/* How GL does a mode by itself in one step, or 0. */
reel_gl_blending reel_gl_blending_for(reel_blend blend);

typedef struct reel_gl_paint {
    const reel_gl_canvas *picture;
    const reel_gl_canvas *mask; /* Optional: its alpha multiplies the picture. */
    reel_gl_blending blending;
} reel_gl_paint;

void reel_gl_paint_on(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, reel_gl_paint paint);
/* Colour-transforms a picture and blends it onto the canvas by any mode. */
void reel_gl_blend_onto(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, const reel_gl_canvas *picture,
                        reel_blend blend, const reel_color_transform *color);

/* quads.c */

/* Comes before any drawing. */
void reel_gl_quads_upload(reel_gl_frame *frame);
/* Draws consecutive batches, in as few calls as their blend modes and textures allow. */
void reel_gl_draw_batches(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, const reel_batch *batches,
                          uint32_t count);
/* Adds up the alpha of the batches. */
void reel_gl_draw_mask_batches(reel_gl_frame *frame, const reel_gl_canvas *canvas, const reel_batch *batches,
                               uint32_t count);

/* walk.c */

void reel_gl_draw_scopes(reel_gl_frame *frame, const reel_gl_canvas *host);

#endif
