/* The planner's insides. A frame is planned in three stages:
 *
 * 1. marks.c and filters.c describe it as pictures. A picture is a box and a list of steps that draw in it, and may
 * read pictures that were finished before it.
 * 2. layout.c sorts the pictures into levels by what reads them, and packs each level onto a surface: a pass.
 * 3. draws.c gathers each pass's steps into draw calls, and items.c turns them into the shaders' numbers.
 *
 * Pictures are planned in rounds, each of which ends by drawing on the target. Most frames have one. Another begins
 * when a picture needs a copy of what has just been drawn on the target, or when too many pixels are waiting to be
 * read.
 *
 * The first failure is kept, and makes the rest do nothing. */
#ifndef REEL_RENDER_PLAN_PLANNER_H
#define REEL_RENDER_PLAN_PLANNER_H

#include <string.h>

#include "base/error.h"
#include "draw/filter_math.h"
#include "reel/plan.h"
#include "render/scopes.h"

enum {
    REEL_CACHE_SURFACE = 0,
    REEL_ROUND_PIXELS = 16 << 20,  /* Once a round's pictures have this many, it ends as soon as it can. */
    REEL_MAX_SURFACE_MIB = 1024,   /* Of all surfaces together. */
    REEL_SURFACE_IDLE_FRAMES = 150 /* This often, surfaces shrink to what has been needed since the last time. */
};

/* A picture as a step reads it, lying at `box`. Zeroed, it is transparent everywhere. */
typedef struct reel_source {
    uint32_t picture;
    reel_box box;
} reel_source;

/* The bits of the number that tells the quads' shaders what to do. */
typedef enum reel_step_flag {
    REEL_STEP_HARD_EDGES = 1,
    REEL_STEP_COLOR = 2,        /* It has a colour transform. */
    REEL_STEP_NO_ALPHA = 4,     /* Colour without alpha, laid over a backdrop, adds to it. */
    REEL_STEP_MASK = 8,         /* Writes its alpha as such a colour, so that the coverage of a mask's quads adds up. */
    REEL_STEP_ALPHA_BLEND = 16, /* Drawn as Erase with its alpha inverted. */
    REEL_STEP_ATOP = 32,        /* It blends only where the backdrop has alpha. */
    REEL_STEP_REPLACES = 64,    /* The shader gives the blended pixel, instead of something to lay over the backdrop. */
    REEL_STEP_BLEND_SHIFT = 7,
    REEL_STEP_LEVEL_SHIFT = 11, /* The mipmap level. */
} reel_step_flag;

static inline uint32_t reel_step_color_flag(const reel_color_transform *color) {
    static const reel_color_transform unchanged = {{1, 1, 1, 1}, {0}};
    uint64_t words[4], same[4];
    memcpy(words, color, sizeof words);
    memcpy(same, &unchanged, sizeof same);
    return (words[0] ^ same[0]) | (words[1] ^ same[1]) | words[2] | words[3] ? REEL_STEP_COLOR : 0;
}

/* Draws a batch's quads, or else fills `box` from its sources. */
typedef struct reel_step {
    reel_render_shader shader; /* QUADS stands for PICTURES and PAGES too. */
    reel_render_blending blending;
    reel_source sources[REEL_PLAN_SOURCES];
    float values[REEL_PLAN_VALUES][4]; /* As shaders.c describes them. What depends on the layout is added later. */
    const reel_texture *texture;
    uint32_t first_quad, quad_count, flags;
    reel_box box;
    uint32_t next; /* In its picture; 0 ends the list. */
} reel_step;

/* A picture's level orders it within its round: the highest is drawn first. */
enum { REEL_LEVEL_TARGET, REEL_LEVEL_STORE, REEL_LEVEL_SCRATCH };

typedef enum reel_picture_kind {
    REEL_PICTURE_SCRATCH,
    REEL_PICTURE_TARGET,   /* Steps that draw on the target. */
    REEL_PICTURE_SNAPSHOT, /* A copy of the target as the round finds it. */
    REEL_PICTURE_STORE,    /* A copy into the cache. */
    REEL_PICTURE_CACHED,   /* Already in the cache. */
} reel_picture_kind;

/* A picture, with what the planner knows of it. */
typedef struct reel_picture_node {
    reel_render_picture place;
    reel_picture_kind kind;
    uint32_t first_step, round, level, section;
    uint32_t readers; /* How many steps read it. */
    uint32_t next;    /* In its level, and then in its pass; 0 ends the list. */
} reel_picture_node;

/* A picture that is still being drawn. It starts transparent, unless it is the target. */
typedef struct reel_picture_draft {
    reel_box box;
    bool is_target;
    uint32_t first_step, last_step;
    reel_source base; /* Set once a snapshot was taken: all that was drawn before, which its first step copies. */
} reel_picture_draft;

/* Packs rectangles in rows. */
typedef struct reel_shelf {
    int32_t y, height, used;
} reel_shelf;

typedef struct reel_shelves {
    REEL_ARRAY(reel_shelf) rows;
    int32_t width, height; /* Of the space to be filled. */
    reel_box used;
} reel_shelves;

typedef struct reel_cached_picture {
    uint64_t key;  /* 0 in a free slot. */
    reel_box box;  /* From the corner of its group's area. */
    int32_t x, y;  /* On the cache's surface. */
    uint32_t node; /* The picture that stands for it, in the frame in which it was last used. */
    uint32_t frame;
} reel_cached_picture;

typedef struct reel_picture_cache {
    REEL_ARRAY(reel_cached_picture) slots; /* A hash table, never over half full. */
    reel_shelves shelves;
    uint32_t count, used_count; /* Pictures held, and how many of them this frame has used. */
    bool is_full;
} reel_picture_cache;

typedef struct reel_surface_use {
    reel_render_surface needed; /* The largest size that a frame has needed since the surface last shrank. */
    uint32_t readers;           /* Steps that have yet to read it. */
    bool is_written;            /* In this frame. */
} reel_surface_use;

/* One item, and the draw that it goes in. */
typedef struct reel_draw_entry {
    uint32_t node, step, quad, draw;
} reel_draw_entry;

struct reel_planner {
    reel_planner_desc desc;
    uint32_t frame;
    reel_picture_cache cache;
    REEL_ARRAY(reel_render_surface) surfaces;
    REEL_ARRAY(reel_surface_use) surface_uses;

    /* The frame that is being planned. */
    reel_draw_data data;
    reel_render_target target;
    reel_error *err;
    bool failed;
    uint32_t round, section, cache_hits;
    uint64_t round_pixels, pixels;
    reel_scopes scopes;
    REEL_ARRAY(reel_step) steps;         /* These two start with an empty one, so that 0 means none. */
    REEL_ARRAY(reel_picture_node) nodes; /* In the order in which they were finished. */
    REEL_ARRAY(uint8_t) table;
    REEL_ARRAY(reel_render_pass) passes;
    REEL_ARRAY(uint32_t) pass_nodes; /* The first picture of each pass. */
    REEL_ARRAY(reel_render_draw) draws;
    REEL_ARRAY(reel_render_item) items;
    REEL_ARRAY(reel_render_picture) pictures;

    /* Scratch space. */
    reel_shelves shelves;
    REEL_ARRAY(uint32_t) scratch_indices;
    REEL_ARRAY(reel_draw_entry) entries;
};

/* Takes the result of growing an array. False once the frame has failed. */
static inline bool reel_planner_check(reel_planner *planner, bool grew) {
    if (!grew && !planner->failed) planner->failed = !reel_fail_memory(planner->err, NULL);
    return !planner->failed;
}

#define REEL_PLANNER_RESERVE(planner, array, extra) \
    reel_planner_check(planner, REEL_RESERVE(&(planner)->desc.allocator, &(planner)->array, extra))

static inline uint64_t reel_box_area(reel_box box) {
    return (uint64_t)reel_box_width(box) * (uint64_t)reel_box_height(box);
}

static inline reel_box reel_box_move(reel_box box, int32_t x, int32_t y) {
    return (reel_box){box.x0 + x, box.y0 + y, box.x1 + x, box.y1 + y};
}

static inline void reel_box_store(float vector[4], reel_box box) {
    vector[0] = (float)box.x0;
    vector[1] = (float)box.y0;
    vector[2] = (float)box.x1;
    vector[3] = (float)box.y1;
}

/* pictures.c */

/* Adds a step, cut to the draft. One with nothing left is dropped. */
void reel_picture_draft_add(reel_planner *planner, reel_picture_draft *draft, const reel_step *step);
void reel_picture_draft_copy(reel_planner *planner, reel_picture_draft *draft, reel_source source,
                             reel_render_blending blending);
/* Makes a picture of the steps so far, and empties the draft. */
reel_source reel_picture_draft_finish(reel_planner *planner, reel_picture_draft *draft);
/* A picture that holds what the draft now has in `box`. */
reel_source reel_picture_draft_snapshot(reel_planner *planner, reel_picture_draft *draft, reel_box box);
/* Ends the round if it has grown large. `draft` is drawn so far, which frees the surfaces of the pictures that it
 * reads. */
void reel_picture_draft_limit_round(reel_planner *planner, reel_picture_draft *draft);
/* A picture of `step->box` that the one step fills. */
reel_source reel_planner_fill(reel_planner *planner, const reel_step *step);
/* Gives 0 on failure. */
uint32_t reel_planner_add_node(reel_planner *planner, reel_picture_kind kind, reel_box box, uint32_t first_step);
/* Zeroed rows at the end of the table, with room for `texels`; NULL on failure. After filling them, call
 * reel_planner_end_rows() for the number of the first, which may be that of equal rows from before. */
uint8_t *reel_planner_begin_rows(reel_planner *planner, size_t texels);
float reel_planner_end_rows(reel_planner *planner, size_t texels);

/* marks.c */

void reel_planner_walk(reel_planner *planner);

/* filters.c and effects.c */

typedef struct reel_filtering {
    reel_box area;    /* Nothing is kept outside it. */
    reel_box needed;  /* The part of the result that will be read. */
    reel_box content; /* Around all of the input, in the area or not. */
} reel_filtering;

/* `filter` is usable. */
reel_source reel_planner_filter(reel_planner *planner, reel_source picture, const reel_filter *filter,
                                const reel_filtering *filtering);
reel_source reel_planner_effects(reel_planner *planner, reel_source picture, const reel_effects *effects,
                                 const reel_filtering *filtering);
/* Flash's blurs round each pass down; the stage's round to the nearest. */
reel_source reel_planner_blur(reel_planner *planner, reel_source picture, reel_box_blur x, reel_box_blur y,
                              bool rounds_down, reel_box area);
/* A colour matrix, after raising red, green and blue to `exponent`. */
reel_source reel_planner_recolor(reel_planner *planner, reel_source picture, const float matrix[20], float exponent,
                                 reel_box box);

/* cache.c */

void reel_picture_cache_begin_frame(reel_planner *planner);
/* The filtered picture of a group, or an empty one if it has to be drawn. */
reel_source reel_picture_cache_find(reel_planner *planner, const reel_scope *group);
void reel_picture_cache_store(reel_planner *planner, const reel_scope *group, reel_source picture);
void reel_picture_cache_empty(reel_picture_cache *cache);

/* shelves.c */

void reel_shelves_reset(reel_shelves *shelves, int32_t width, int32_t height);
/* Finds room for the picture's box, and sets its `x` and `y`. */
bool reel_shelves_place(reel_planner *planner, reel_shelves *shelves, reel_render_picture *picture);

/* layout.c */

/* Makes the passes, without their draws, and sizes the surfaces. */
void reel_planner_lay_out(reel_planner *planner);

/* draws.c */

void reel_planner_make_draws(reel_planner *planner);

/* items.c */

/* `box` is what the item may change of its picture. */
void reel_planner_make_item(const reel_planner *planner, const reel_draw_entry *entry, reel_box box,
                            reel_render_item *item);

#endif
