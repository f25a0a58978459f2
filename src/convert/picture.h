/* One rasterisation of a graphic, before it has a place on a page. */
#ifndef REEL_CONVERT_PICTURE_H
#define REEL_CONVERT_PICTURE_H

#include "convert/raster/draw_cost.h"
#include "convert/raster/extent.h"
#include "draw/box.h"
#include "movie/data.h"
#include "swf/swf.h"

/* Transparent texels around each image on a page, which hold the colour of its edge. */
enum { REEL_RING = 1 };

/* A picture as it comes from the rasteriser. */
typedef struct reel_drawn {
    const uint32_t *texels; /* Premultiplied ARGB32. */
    int32_t width, height;
    reel_extent rect; /* What they fill. */
} reel_drawn;

/* The part of what was drawn that shows anything. */
typedef struct reel_cutout {
    uint8_t *texels;        /* Straight RGBA, with the ring. NULL if nothing shows. */
    uint32_t width, height; /* Without the ring. */
    reel_extent rect;       /* What those texels fill. */
} reel_cutout;

typedef struct reel_atlas_picture {
    uint32_t symbol;
    uint16_t ratio;
    bool is_mask;
    float scale; /* The variant's. */

    const swf_character *character;    /* NULL for a baked picture. */
    const reel_color_transform *color; /* To draw into it, or NULL. */
    uint32_t recipe;                   /* Of a baked picture. */
    reel_range bitmaps;
    reel_extent bounds;          /* In the graphic's pixels. */
    double density_x, density_y; /* Texels to one of those. */
    double corner_x, corner_y;   /* A point at which four texels meet. */
    double stroke_scale;
    reel_draw_cost cost;
    bool is_layered;

    uint8_t opacity; /* To which the movie usually fades it, if it may need an underlay. Otherwise 0. */

    bool may_be_tiled; /* Its symbol takes much room, and is not stretched in nine slices. */

    reel_cutout image, underlay;
    REEL_ARRAY(reel_cutout) tiles; /* If there are any, they stand for `image`. A tile's ring is its neighbours. */
    reel_extent inked;             /* With tiles: what `image` would fill. */
    uint8_t underlay_layers;
} reel_atlas_picture;

static inline size_t reel_cutout_stride(const reel_cutout *cutout) {
    return 4 * ((size_t)cutout->width + 2 * REEL_RING);
}

/* The texels that show anything, and what a box of texels fills. */
reel_box reel_drawn_visible_box(const reel_drawn *drawn);
reel_extent reel_drawn_extent(const reel_drawn *drawn, reel_box box);

/* These give false if memory ran out. The second takes premultiplied ARGB32 that already has its ring. */
bool reel_cutout_make(reel_cutout *cutout, const reel_drawn *drawn);
bool reel_cutout_with_ring(reel_cutout *cutout, const uint32_t *texels, int32_t width, int32_t height,
                           reel_extent rect);
/* Frees its texels, and leaves its plan. */
void reel_atlas_picture_clear(reel_atlas_picture *picture);

#endif
