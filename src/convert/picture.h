/* A picture is one rasterisation of a graphic, from its planning until it has a place on a page. */
#ifndef REEL_CONVERT_PICTURE_H
#define REEL_CONVERT_PICTURE_H

#include "convert/raster/draw_cost.h"
#include "convert/raster/extent.h"
#include "draw/box.h"
#include "movie/data.h"
#include "swf/swf.h"

/* The ring is a border of transparent texels around each image on a page. They hold the colour of the image's edge, so
 * that filtering does not darken it. */
enum { REEL_RING = 1 };

/* A picture as it comes from the rasteriser. */
typedef struct reel_drawn {
    const uint32_t *texels; /* Premultiplied ARGB32. */
    int32_t width, height;
    reel_extent rect; /* The area that the texels cover, in the graphic's pixels. */
} reel_drawn;

/* A drawn picture trimmed to its visible texels, or one tile of it. */
typedef struct reel_cutout {
    uint8_t *texels;        /* Straight RGBA, with the ring. NULL if nothing shows. */
    uint32_t width, height; /* Without the ring. */
    reel_extent rect;       /* The area that the texels inside the ring cover, in the graphic's pixels. */
} reel_cutout;

typedef struct reel_atlas_picture {
    uint32_t symbol;
    uint16_t ratio;
    bool is_mask;
    float scale; /* The `scale` of the variant that it becomes. */

    const swf_character *character;    /* NULL for a baked picture. */
    const reel_color_transform *color; /* A colour transform to apply before drawing, or NULL. */
    uint32_t recipe;                   /* For a baked picture: the recipe that draws it. */
    reel_range bitmaps;
    reel_extent bounds;          /* In the graphic's pixels. */
    double density_x, density_y; /* Texels per pixel of the graphic. */
    double corner_x, corner_y;   /* A point where four texels meet, which aligns the grid of texels. */
    double stroke_scale;
    reel_draw_cost cost;
    bool is_layered;

    uint8_t opacity; /* The opacity to which the movie usually fades it, if it may need an underlay. Otherwise 0. */

    bool may_be_tiled; /* Its symbol is large, and is not stretched by a 9-slice grid. */

    reel_cutout image, underlay;
    /* If there are any, they replace `image`. A tile's ring holds texels of its neighbours. */
    REEL_ARRAY(reel_cutout) tiles;
    reel_extent inked; /* With tiles: the area that `image` would have covered. */
    uint8_t underlay_layers;
    uint64_t holes; /* As a variant's. */
} reel_atlas_picture;

static inline size_t reel_cutout_stride(const reel_cutout *cutout) {
    return 4 * ((size_t)cutout->width + 2 * REEL_RING);
}

/* The box around the texels that are not transparent, and the area of the graphic that a box of texels covers. */
reel_box reel_drawn_visible_box(const reel_drawn *drawn);
reel_extent reel_drawn_extent(const reel_drawn *drawn, reel_box box);

/* The `holes` of its variant, from the box around the texels that are not transparent. */
uint64_t reel_drawn_holes(const reel_drawn *drawn);

/* Both return false if memory ran out. The first trims `drawn` and adds a ring. The second takes premultiplied ARGB32
 * that already has its ring. */
bool reel_cutout_make(reel_cutout *cutout, const reel_drawn *drawn);
bool reel_cutout_with_ring(reel_cutout *cutout, const uint32_t *texels, int32_t width, int32_t height,
                           reel_extent rect);
/* Frees the picture's texels but keeps what was planned, so that it can be drawn again. */
void reel_atlas_picture_clear(reel_atlas_picture *picture);

#endif
