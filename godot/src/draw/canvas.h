/* Carries out a render plan through the RenderingServer. Each draw is a canvas item, and each offscreen pass a
 * viewport: Godot's canvas groups cannot nest, but viewports can read each other. Canvas items keep what they were
 * given, so only what differs from the last plan is sent. */
#ifndef REEL_GODOT_CANVAS_H
#define REEL_GODOT_CANVAS_H

#include "draw/resources.h"

/* Where and how a plan's target is drawn. */
typedef struct canvas_target {
    gd_rid item;           /* The node's canvas item. */
    gd_rid viewport;       /* The one that the node is in. */
    reel_matrix transform; /* From the plan's pixels to the node. */
    bool linear;           /* The viewport has HDR 2D. */
    bool copy_drops_alpha; /* The renderer's back-buffer copies are opaque, as in Forward+ and Mobile. */
    /* Make one picture with straight alpha, and leave it to the node to draw: see canvas_draw_flat(). */
    bool flat;
    const gd_rid *inserts; /* For each of the plan's splits, a child of `item` to be put in order there. */
    uint32_t insert_count;
    gd_rid material; /* If not 0, the plan is one draw without items, which this material already has. */
} canvas_target;

/* What a node's own canvas item has, which its children do not inherit. */
typedef struct canvas_style {
    gd_color self_modulate;
    int64_t light_mask;
} canvas_style;

typedef struct canvas canvas;

canvas *canvas_create(void);
void canvas_destroy(canvas *self);

/* Replaces what is shown. Every call must have the same `item` and `viewport`. Returns whether canvas_draw_flat() would
 * now draw something else. */
bool canvas_show(canvas *self, const reel_render_plan *plan, const canvas_target *target);
/* Tells Godot which pixels to copy for the blend modes that read the backdrop. `screen` maps the node to its viewport's
 * pixels; if it is NULL, the whole viewport is copied. Call it after canvas_show(), and whenever the node moves. */
void canvas_place_copies(canvas *self, const reel_matrix *screen);
bool canvas_reads_backdrop(const canvas *self);
void canvas_set_style(canvas *self, canvas_style style);
/* Adds the flat picture, if there is one, to the commands of the node's own canvas item. */
void canvas_draw_flat(const canvas *self);

#endif
