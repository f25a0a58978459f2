/* The GL renderer's insides. It carries out a plan of reel/plan.h. Each public call keeps its state in a reel_gl_frame.
 * The first failure is kept, and makes the rest of the frame's drawing do nothing. */
#ifndef REEL_RENDER_GL_RENDERER_H
#define REEL_RENDER_GL_RENDERER_H

#include "base/array.h"
#include "base/error.h"
#include "draw/box.h"
#include "reel/plan.h"
#include "render/gl/state.h"

/* The samplers that a program can have: the pages, the surfaces, then these. */
enum { REEL_GL_TABLE = REEL_PLAN_PAGES + REEL_PLAN_SOURCES, REEL_GL_BACKDROP, REEL_GL_SAMPLERS };

typedef struct reel_gl_program {
    GLuint name;
    GLint mapping;     /* A uniform. */
    uint32_t samplers; /* A bit for each that it reads. They take the texture units in order. */
} reel_gl_program;

/* An uploaded texture. */
typedef struct reel_gl_page {
    uint64_t content_hash, last_frame;
    size_t bytes;
    GLuint name;
} reel_gl_page;

/* An offscreen buffer. Zeroed, there is none. */
typedef struct reel_gl_surface {
    GLuint framebuffer, texture;
    const reel_gl_format *format;
    int32_t width, height;
    uint64_t last_frame;
} reel_gl_surface;

struct reel_gl_renderer {
    reel_gl_desc desc;
    reel_gl_stats stats;
    reel_gl_work work;
    uint64_t frame_number;

    /* These belong to the context. */
    bool has_context;
    reel_gl_api gl;
    reel_planner *planner;
    reel_gl_program programs[REEL_SHADER_COUNT];
    GLuint item_array, item_buffer, table_texture;
    GLuint empty_texture;                 /* It stands in for what a draw does not read. */
    REEL_ARRAY(reel_gl_page) pages;       /* By rising hash. */
    REEL_ARRAY(reel_gl_surface) surfaces; /* The plan's. */
    reel_gl_surface backdrop;
    reel_gl_surface resolved; /* A multisampled target is copied by way of this. */
};

/* A framebuffer, and where the plan's pixels lie in it. */
typedef struct reel_gl_canvas {
    GLuint framebuffer;
    GLint viewport[4];
    bool bottom_up; /* Its first row is the picture's last. */
} reel_gl_canvas;

typedef struct reel_gl_frame {
    reel_gl_renderer *renderer;
    const reel_gl_api *gl;
    reel_gl_state state;
    reel_gl_canvas host;
    GLenum host_attachment; /* 0 if it has no colour buffer. */
    bool failed;
    reel_error *err;

    /* What GL is set to, so that it is not told again. */
    GLuint program;
    const uint16_t *blend_factors;
} reel_gl_frame;

/* programs.c */

/* Compiles the program if need be, and makes it current. NULL once the frame has failed. */
const reel_gl_program *reel_gl_use_program(reel_gl_frame *frame, reel_render_shader shader);

/* pages.c */

/* Uploads the texture if need be. 0 if it has no pixels, or on failure. */
GLuint reel_gl_page_name(reel_gl_frame *frame, const reel_texture *texture);
void reel_gl_page_delete(reel_gl_frame *frame, const reel_texture *texture);
/* Deletes pages that this frame has not used until the budget is met. */
void reel_gl_pages_trim(reel_gl_frame *frame);

/* target.c */

/* Finds the host's framebuffer and what may be drawn of it. Fails the frame if it cannot be drawn on rightly. */
reel_render_target reel_gl_find_target(reel_gl_frame *frame, bool top_down);
/* The format that the host's framebuffer must be resolved to. NULL if it is not multisampled, or on failure. */
const reel_gl_format *reel_gl_resolve_format(reel_gl_frame *frame);

/* surfaces.c */

/* Gives the surfaces the plan's sizes, and deletes the copies that have been idle for long. */
void reel_gl_surfaces_update(reel_gl_frame *frame, const reel_render_plan *plan);
void reel_gl_surfaces_delete(reel_gl_frame *frame);
reel_gl_canvas reel_gl_surface_canvas(const reel_gl_surface *surface);
/* Directs drawing at a box of the canvas. */
void reel_gl_canvas_bind(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box);
/* Copies a box to the top left of a surface, which is enlarged if it is too small. It changes what is bound. */
void reel_gl_copy(reel_gl_frame *frame, const reel_gl_canvas *from, reel_box box, reel_gl_surface *to);

/* passes.c */

void reel_gl_run_plan(reel_gl_frame *frame, const reel_render_plan *plan);

#endif
