/* A conversion in progress, and its steps in the order in which they run. Each fills `err` on failure. */
#ifndef REEL_CONVERT_CONVERTER_H
#define REEL_CONVERT_CONVERTER_H

#include "convert/audio.h"
#include "convert/conversion.h"
#include "convert/picture.h"
#include "convert/raster/traits.h"
#include "movie/builder.h"

typedef struct reel_converter {
    reel_convert_desc desc; /* With no default left to choose. */
    reel_error *err;
    swf_file *swf;
    reel_movie_builder builder;
    reel_device_fonts *fonts;
    reel_sound_files sounds;
    REEL_ARRAY(reel_color_transform)
    drawn_colors; /* For each symbol that is a copy. Those are the last when planning begins. */
    REEL_ARRAY(reel_atlas_picture) pictures; /* Those of a symbol are adjacent, and in the order of its variants. */
    reel_id_list bitmaps;                    /* What the pictures' `bitmaps` index. */
    bool *unreadable;                        /* For each character: a bitmap that it is or needs has been warned of. */
    reel_movie *bake_source;                 /* Draws the baked pictures. */
    reel_pixels *pages;
    uint32_t page_count;
    reel_conversion_summary summary;
} reel_converter;

/* Gives keys a copy of their symbol with their colour drawn in, where tinting its image would look different. */
bool reel_add_color_variants(reel_converter *converter);
/* Decides which pictures the graphics need, and the resolution that each should have. */
bool reel_plan_pictures(reel_converter *converter);
/* Lowers the resolutions that a limit forbids, and refuses what would still take too long to draw. */
bool reel_limit_pictures(reel_converter *converter);
/* Rasterises the pictures, or does so again, with their resolution multiplied by `factor`. */
bool reel_draw_pictures(reel_converter *converter, double factor);
/* Makes the pages, and the movie's variants and images, in place of any that it has. */
bool reel_make_atlas(reel_converter *converter);
void reel_free_pages(reel_converter *converter);
/* Warns if the pages take much memory and no budget was set, naming the symbols that take most. */
bool reel_warn_of_size(reel_converter *converter);
/* Replaces still filters and masks with pictures, which are then to be limited, drawn and packed with the rest. */
bool reel_bake(reel_converter *converter);

/* Sets the anchor, once the movie has its images. */
bool reel_place_anchor(reel_converter *converter);

/* What a picture of a graphic shows. False if memory ran out; free it either way. Any thread may call it. */
bool reel_picture_drawing(const reel_converter *converter, const reel_atlas_picture *picture, reel_drawing *drawing);
/* A baked picture as ARGB32, which the caller frees; NULL on failure. Any thread may call it. */
uint32_t *reel_bake_draw(const reel_converter *converter, uint32_t recipe, reel_matrix camera, uint32_t width,
                         uint32_t height, reel_error *err);

/* Adds a symbol with an id of the converter's own. False if memory ran out. */
static inline bool reel_add_symbol(reel_converter *c, uint32_t timeline, uint32_t *index) {
    reel_movie_data *data = &c->builder.data;
    uint32_t last = data->symbols.count ? data->symbols.items[data->symbols.count - 1].id : 0;
    *index = data->symbols.count;
    return REEL_PUSH(NULL, &data->symbols,
                     (reel_symbol){.id = (last > UINT16_MAX ? last : UINT16_MAX) + 1, .timeline = timeline});
}

/* Room on a page for one image. */
static inline uint32_t reel_page_room(const reel_convert_desc *desc) {
    return desc->loose_images ? desc->limits.max_image_side : desc->page_size - 2 * desc->padding;
}

/* The movie that `data` and its pages make. It copies both. */
reel_movie *reel_movie_of(const reel_movie_data *data, const reel_pixels *pages, const char *file,
                          const reel_limits *limits, reel_error *err);

#endif
