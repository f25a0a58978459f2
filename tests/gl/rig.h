/* Drawing one list with both renderers and comparing the pictures. */
#ifndef REEL_TEST_GL_RIG_H
#define REEL_TEST_GL_RIG_H

#include "draw/draw_list.h"
#include "reel/cpu.h"
#include "render/gl/headless/headless.h"

typedef struct gl_rig {
    reel_headless *headless;
    reel_cpu_renderer *cpu;
    reel_draw_list *list;
    reel_texture *art;  /* 40 x 32: colour ramps with opaque, soft and transparent regions. */
    reel_texture *disc; /* 32 x 32: an opaque disc with a smooth edge. */
} gl_rig;

/* Ends the program as skipped if there is no GL. */
gl_rig gl_rig_open(reel_gl_profile profile);
void gl_rig_close(gl_rig *rig);

reel_texture *gl_solid_texture(uint32_t side, uint8_t red, uint8_t green, uint8_t blue);
/* Adds a whole texture with a blend mode. `color` may be NULL. */
reel_quad *gl_add_quad(reel_draw_list *list, const reel_texture *texture, reel_matrix matrix, reel_blend blend,
                       const reel_color_transform *color);

/* Premultiplied pixels that the caller frees: a pattern that is opaque on the left and fades out to the right. */
reel_pixels gl_backdrop(uint32_t width, uint32_t height);
reel_pixels gl_copy_pixels(const reel_pixels *pixels);

/* In steps of 1/255, over the four premultiplied channels. */
typedef struct gl_tolerance {
    int most;          /* What a channel may differ by. */
    double wild_share; /* The share of pixels that may differ by more. */
    double mean;
} gl_tolerance;

/* As docs/gl-renderer.md states them. The second is for what magnifies a difference in rounding. */
static const gl_tolerance gl_close = {.most = 6, .mean = 0.5};
static const gl_tolerance gl_magnified = {.most = 8, .wild_share = 0.01, .mean = 0.75};

/* On failure it writes both pictures and their difference to the build folder, as gl-ROW.png. With REEL_GL_PICTURES set
 * to a folder, it writes them there for every row. */
void gl_check_pixels(const char *row, const reel_pixels *gl, const reel_pixels *cpu, gl_tolerance tolerance);
/* Draws the rig's list over `backdrop` with both renderers. It fails too if the list changes nothing. */
void gl_check_list(const char *row, gl_rig *rig, const reel_pixels *backdrop, gl_tolerance tolerance);

#endif
