/* A conversion in progress, and its steps, which convert.c runs. Each step fills `err` on failure. */
#ifndef REEL_CONVERT_CONVERTER_H
#define REEL_CONVERT_CONVERTER_H

#include "convert/audio.h"
#include "convert/conversion.h"
#include "convert/picture.h"
#include "convert/raster/traits.h"
#include "movie/builder.h"

typedef struct reel_converter {
    reel_convert_desc desc; /* With the defaults filled in. */
    reel_error *err;
    swf_file *swf;
    reel_movie_builder builder;
    reel_device_fonts *fonts;
    reel_sound_files sounds;
    REEL_ARRAY(reel_color_transform)
    /* The colour transform drawn into each copy that reel_add_color_variants() makes. When planning begins, those
     * copies are the last symbols. */
    drawn_colors;
    /* The pictures of one symbol are adjacent, and in the order of its variants. */
    REEL_ARRAY(reel_atlas_picture) pictures;
    reel_id_list bitmaps; /* Bitmap ids. Each picture's `bitmaps` is a range of this list. */
    /* For each character: true once a warning has said that it is a bad bitmap, or that it needs a missing one. */
    bool *unreadable;
    reel_movie *bake_source; /* The movie before baking, from which the baked pictures are drawn. */
    reel_pixels *pages;
    uint32_t page_count;
    reel_conversion_summary summary;
} reel_converter;

/* Where tinting an image at run time would look unlike Flash, gives the key a copy of its symbol with the colour
 * transform drawn in. */
bool reel_add_color_variants(reel_converter *converter);
/* Decides which pictures the graphics need, and the resolution that each should have. */
bool reel_plan_pictures(reel_converter *converter);
/* Lowers resolutions that are past the limits, and fails if drawing would still take too long. */
bool reel_limit_pictures(reel_converter *converter);
/* Rasterises the pictures with their resolution multiplied by `factor`, replacing any drawn before. */
bool reel_draw_pictures(reel_converter *converter, double factor);
/* Packs the pictures onto pages and fills the movie's variants and images, replacing any from an earlier call. */
bool reel_make_atlas(reel_converter *converter);
void reel_free_pages(reel_converter *converter);
/* Warns if the pages take much memory and no budget was set, naming the symbols that take most. */
bool reel_warn_of_size(reel_converter *converter);
/* Replaces filters and masks that never change with new pictures. The caller must then limit, draw and pack the
 * pictures again. */
bool reel_bake(reel_converter *converter);

/* Sets the anchor, once the movie has its images. */
bool reel_place_anchor(reel_converter *converter);

/* Makes the drawing for a picture that is not baked. Returns false if memory ran out; free the drawing either way. Any
 * thread may call it. */
bool reel_picture_drawing(const reel_converter *converter, const reel_atlas_picture *picture, reel_drawing *drawing);
/* A baked picture as ARGB32, which the caller frees; NULL on failure. Any thread may call it. */
uint32_t *reel_bake_draw(const reel_converter *converter, uint32_t recipe, reel_matrix camera, uint32_t width,
                         uint32_t height, reel_error *err);

/* Adds a symbol whose id is above 65,535, where no SWF has one. Returns false if memory ran out. */
static inline bool reel_add_symbol(reel_converter *c, uint32_t timeline, uint32_t *index) {
    reel_movie_data *data = &c->builder.data;
    uint32_t last = data->symbols.count ? data->symbols.items[data->symbols.count - 1].id : 0;
    *index = data->symbols.count;
    return REEL_PUSH(NULL, &data->symbols,
                     (reel_symbol){.id = (last > UINT16_MAX ? last : UINT16_MAX) + 1, .timeline = timeline});
}

/* The longest side that one image may have, in texels. */
static inline uint32_t reel_page_room(const reel_convert_desc *desc) {
    return desc->loose_images ? desc->limits.max_image_side : desc->page_size - 2 * desc->padding;
}

/* Makes a playable movie from copies of `data` and of `pages`, which may be NULL. */
reel_movie *reel_movie_of(const reel_movie_data *data, const reel_pixels *pages, const char *file,
                          const reel_limits *limits, reel_error *err);

#endif
