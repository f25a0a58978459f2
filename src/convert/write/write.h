/* Writes the contents of each kind of file in a bundle. Each function appends to `out`, which the caller tests for
 * failure. */
#ifndef REEL_CONVERT_WRITE_WRITE_H
#define REEL_CONVERT_WRITE_WRITE_H

#include "base/buffer.h"
#include "movie/format.h"

typedef struct reel_json_form {
    bool godot;
    const char *const *atlases; /* The names of the atlas files. There are none with loose images. */
    uint32_t atlas_count;
    size_t max_bytes;
} reel_json_form;

/* Returns false if the text grew past `max_bytes`. */
bool reel_write_animation_json(reel_buffer *out, const reel_movie_data *data, const reel_json_form *form);
/* Returns false if the file would be larger than `max_bytes`. */
bool reel_write_binary(reel_buffer *out, const reel_movie_data *data, size_t max_bytes);

/* TexturePacker's "JSON (hash)" for one page. The first page's file also lists the others. */
void reel_write_atlas_json(reel_buffer *out, const reel_movie_data *data, uint32_t page, const reel_json_form *form);
/* A Godot 4 AtlasTexture. `page` is the path of the image's page in the Godot project. */
void reel_write_godot_texture(reel_buffer *out, const reel_image *image, const char *page);

/* A symbol's first image, for the formats that allow only one. NULL if it has none. */
static inline const reel_image *reel_symbol_first_image(const reel_movie_data *data, const reel_symbol *symbol) {
    if (symbol->variants.count == 0) return NULL;
    reel_range images = data->variants.items[symbol->variants.first].images;
    return images.count > 0 ? &data->images.items[images.first] : NULL;
}

#endif
