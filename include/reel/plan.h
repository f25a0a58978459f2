/* The planner: turns a draw list into render passes, for an engine that draws with its own GPU API. Masks, groups,
 * blend modes, filters and fades all become quads with resolved numbers, and reel supplies the shaders' code, so the
 * host needs none of Flash's rules. Work of one kind is gathered from the whole frame into one draw call, and
 * filtered pictures are kept for later frames. reel-gl is such a host.
 *
 * For each frame: call reel_planner_plan(), size the surfaces, upload the items and the table, and run the passes.
 * Positions are pixels with y down, and colours are premultiplied sRGB values. */
#ifndef REEL_PLAN_H
#define REEL_PLAN_H

#include "reel/draw.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    REEL_PLAN_VALUES = 7,        /* Vectors of four numbers in an item. */
    REEL_PLAN_PAGES = 8,         /* The most textures that one draw reads. */
    REEL_PLAN_SOURCES = 3,       /* The most surfaces that one draw reads. */
    REEL_PLAN_TABLE_WIDTH = 256, /* In texels. */
};

/* QUADS, PICTURES and PAGES all draw quads, and differ only in how many samplers they have. A host may use PAGES for
 * all three. */
typedef enum reel_render_shader {
    REEL_SHADER_QUADS,    /* Quads of one texture. */
    REEL_SHADER_PICTURES, /* Quads of one texture, and finished pictures from surfaces. */
    REEL_SHADER_PAGES,    /* Quads of several textures, and finished pictures. */
    REEL_SHADER_BLEND,    /* A blend mode that needs the backdrop. */
    REEL_SHADER_MIX,      /* Masks and fades. */
    REEL_SHADER_BLUR,
    REEL_SHADER_BLOCK_SUMS, /* Sums runs of 16 pixels, from which a blur of a large radius is made. */
    REEL_SHADER_LIGHT,      /* Shadows, glows and bevels. */
    REEL_SHADER_COLOR_MATRIX,
    REEL_SHADER_CONVOLUTION,
    REEL_SHADER_EFFECT, /* The stage's effects. */
    REEL_SHADER_COUNT,
} reel_render_shader;

/* A shader's code, in pieces to be joined: `index` counts from 0 until the result is NULL. It is valid as GLSL ES 3.00,
 * as GLSL 3.30 and in Godot 4's shading language, needs high precision, and defines
 *
 *     vec4 shade(vec2 pixel, vec4 backdrop, vec4 v0, vec4 v1, vec4 v2, vec4 v3, vec4 v4, vec4 v5, vec4 v6)
 *
 * which gives a fragment's colour. `pixel` is the fragment's centre in the coordinates of the item's corners, and `v0`
 * to `v6` are the item's values, which may come through ordinary varyings. Only REEL_SHADER_BLEND uses `backdrop`: the
 * colour of this pixel in the draw's copy.
 *
 * Before the code, declare the sampler2D uniforms `page0` to `page7`, `surface0` to `surface2` and `table`, with linear
 * filtering and clamping, and with a texture's top row at v = 0. Only REEL_SHADER_PAGES reads pages after `page0`. */
REEL_API const char *reel_render_shader_code(reel_render_shader shader, uint32_t index);

/* How a draw's colour S is combined with the colour D under it. Alpha is as for OVER, but for REPLACE and ERASE. */
typedef enum reel_render_blending {
    REEL_BLENDING_REPLACE,  /* S */
    REEL_BLENDING_OVER,     /* S + D (1 - S.a) */
    REEL_BLENDING_ADD,      /* S + D */
    REEL_BLENDING_SUBTRACT, /* D - S */
    REEL_BLENDING_SCREEN,   /* S + D (1 - S) */
    REEL_BLENDING_ERASE,    /* D (1 - S.a) */
    /* S D + D (1 - S.a) + S (1 - D.a). The draw's items do not overlap, so it can be made in two calls. */
    REEL_BLENDING_MULTIPLY,
} reel_render_blending;

/* Two triangles: corners 0, 1, 2 and 0, 2, 3, of either winding. It is nine vectors of four floats with no gaps, so the
 * array can be uploaded as it is, as instance attributes or as a float texture. */
typedef struct reel_render_item {
    reel_point corners[4];             /* On a surface, from its top left. On the target, as in the draw list. */
    float values[REEL_PLAN_VALUES][4]; /* For the shader. Their meaning may change between releases. */
} reel_render_item;

/* One draw call. It never reads the surface that it writes. */
typedef struct reel_render_draw {
    reel_render_shader shader;
    reel_render_blending blending;
    uint32_t first_item, item_count;
    const reel_texture *pages[REEL_PLAN_PAGES]; /* NULL where it reads none. */
    uint32_t surfaces[REEL_PLAN_SOURCES];       /* REEL_NONE where it reads none. */
    /* For REEL_SHADER_BLEND: first copy this box of what the pass has drawn on, for the shader's `backdrop`. */
    reel_box backdrop;
    uint32_t section; /* On the target: how many of the target's `splits` come before it. */
} reel_render_draw;

typedef enum reel_render_start {
    REEL_START_KEEP,    /* Draw over what is there. The target and the cache begin so. */
    REEL_START_CLEAR,   /* Make the surface transparent first. */
    REEL_START_DISCARD, /* What the surface holds does not matter. */
    REEL_START_COPY,    /* Copy `box` of the target to the surface's top left. The pass has no draws. */
} reel_render_start;

typedef struct reel_render_pass {
    uint32_t surface; /* REEL_NONE for the target. */
    reel_render_start start;
    reel_box box; /* Around all that it changes. Items may reach further, with transparent pixels. */
    uint32_t first_draw, draw_count;
} reel_render_pass;

/* An offscreen RGBA8 texture of exactly this size, which seldom changes. At 0 x 0 it is not needed. Surface 0 is the
 * cache, whose pixels must last from frame to frame while its size stays the same; the others are scratch space. */
typedef struct reel_render_surface {
    uint32_t width, height;
} reel_render_surface;

/* An offscreen picture and its place. A host can draw without these; they are for tools that show a frame's work. */
typedef struct reel_render_picture {
    reel_box box; /* The pixels of the target that it stands for. */
    uint32_t surface;
    int32_t x, y; /* Of its top left, on the surface. */
    uint64_t key; /* Of a filtered group: its cache key, the same wherever whole pixels move it. Otherwise 0. */
} reel_render_picture;

/* Its arrays belong to the planner, and are valid until its next plan. The passes are in the order to run them. */
typedef struct reel_render_plan {
    const reel_render_pass *passes;
    const reel_render_draw *draws;
    const reel_render_item *items;
    const reel_render_surface *surfaces;
    const reel_render_picture *pictures;
    const uint8_t *table; /* RGBA8 rows of REEL_PLAN_TABLE_WIDTH texels: gradients and other numbers to look up. */
    uint32_t pass_count, draw_count, item_count, surface_count, picture_count, table_rows;
    uint32_t cache_hits; /* Filtered groups that did not have to be drawn. */
    uint64_t pixels;     /* About how many the draws fill and the copies move. */
} reel_render_plan;

/* One thread at a time. It remembers what the cache holds, so each set of surfaces needs a planner of its own. It keeps
 * its memory, so that a steady state allocates nothing. */
typedef struct reel_planner reel_planner;

typedef struct reel_planner_desc {
    uint32_t max_side;  /* Of a surface: the GPU's limit. Default: 4096. */
    uint32_t max_pages; /* For one draw. Default, and the most: REEL_PLAN_PAGES. */
    /* The side of the cache's surface, which starts at 512 and doubles up to this. A full cache is emptied, unless one
     * frame uses most of it. It holds up to four pictures for each pixel of its side, and none over a quarter of its
     * area. Default: 2048, which takes 16 MiB. */
    uint32_t cache_side;
    bool no_cache;
    /* The host has only REPLACE and OVER. The other blend modes then use REEL_SHADER_BLEND. */
    bool basic_blending;
    /* Each surface is written by at most one pass of a frame, the target's pass is the last, and there is no
     * REEL_START_COPY: for an engine that renders its offscreen views before the scene. The price is more surfaces, and
     * that a blend mode inside a fade or under a mask's soft edge only comes close where it meets the target. */
    bool single_pass;
    /* The host's textures have reel_render_mip_levels() levels, and are read with a mipmap filter. */
    bool mipmaps;
    reel_allocator allocator;
} reel_planner_desc;

/* `desc` may be NULL. */
REEL_API reel_planner *reel_planner_create(const reel_planner_desc *desc, reel_error *err);
REEL_API void reel_planner_destroy(reel_planner *planner);

typedef struct reel_render_target {
    reel_box box; /* The pixels that are wanted. It need not start at (0, 0). */
    bool opaque;  /* The target's alpha is 1, or is never used. Add then shares a draw call with Normal. */
    /* Rising numbers of batches, before each of which the host wants to draw something of its own. One that lies inside
     * a mask, group or mix takes effect after that. */
    const uint32_t *splits;
    uint32_t split_count;
} reel_render_target;

/* Plans a frame. Every plan must be run, or else be followed by reel_planner_forget(). Fails if memory runs out, or
 * with REEL_OVER_LIMIT if the surfaces would take over 1 GiB or a group is larger than `max_side`; `plan` is then
 * empty. */
REEL_API bool reel_planner_plan(reel_planner *planner, const reel_draw_list *list, const reel_render_target *target,
                                reel_render_plan *plan, reel_error *err);
/* Empties the cache: when its pixels were lost, or when those that stand behind a placeholder texture have changed. */
REEL_API void reel_planner_forget(reel_planner *planner);

/* How many levels of a texture, the full size included, its padding keeps free of bleeding between images. */
REEL_API uint32_t reel_render_mip_levels(const reel_texture *texture);

#ifdef __cplusplus
}
#endif
#endif
