/* What all sprites draw with: the planner's shaders as Godot shaders, and meshes of numbered quads. */
#ifndef REEL_GODOT_RESOURCES_H
#define REEL_GODOT_RESOURCES_H

#include "binding/engine.h"
#include "reel/plan.h"

/* A plan's items go to the GPU as they are, in the rows of a float texture. */
enum { ITEMS_PER_ROW = 16, ITEM_TEXELS = sizeof(reel_render_item) / sizeof(float[4]) };

/* The shaders' uniforms: first the textures, then `items_drawn`, which is (first, count, linear target, 0). */
typedef enum uniform {
    UNIFORM_ITEMS,
    UNIFORM_BACKDROP,
    UNIFORM_PAGE,
    UNIFORM_TABLE,
    UNIFORM_SURFACE,
    UNIFORM_TEXTURE_COUNT = UNIFORM_SURFACE + REEL_PLAN_SOURCES,
    UNIFORM_ITEMS_DRAWN = UNIFORM_TEXTURE_COUNT,
    UNIFORM_COUNT,
} uniform;

/* Each is made on first use, and lasts until resources_release(). A blend mode reads the screen, or with
 * `backdrop_is_texture` UNIFORM_BACKDROP. */
gd_rid resources_shader(reel_render_shader shader, reel_render_blending blending, bool backdrop_is_texture);
/* A mesh with room for at least `count` items. */
gd_rid resources_mesh(uint32_t count);
/* A material that copies a premultiplied texture, as it is or to straight alpha. */
gd_rid resources_copy_material(bool unpremultiply);
void resources_set_uniform(gd_rid material, uniform which, gd_var value);
void resources_release(void);

typedef enum image_format { IMAGE_RGBA8 = 5, IMAGE_RGBA_FLOAT = 11 } image_format; /* Image.Format */

/* A texture whose contents change from frame to frame. */
typedef struct data_texture {
    gd_rid rid;
    gd_var image;
    gd_object *object; /* Of `image`. */
    uint32_t rows;
} data_texture;

/* Fills it from its first row on. It grows as needed, and then has a new `rid`. */
void data_texture_fill(data_texture *texture, image_format format, uint32_t width, reel_bytes contents);
void data_texture_release(data_texture *texture);

#endif
