/* Writes the files that tell other programs where each image lies on its page: TexturePacker's JSON, and Godot's
 * AtlasTexture. */
#include "base/file.h"
#include "base/json_write.h"
#include "convert/write/write.h"

/* `corner` is NULL for a size alone. */
static void write_area(reel_json_writer *json, const char *key, const uint32_t *corner, uint32_t width,
                       uint32_t height) {
    reel_json_begin_object(json, key);
    if (corner) reel_json_put_integer(json, "x", corner[0]);
    if (corner) reel_json_put_integer(json, "y", corner[1]);
    reel_json_put_integer(json, "w", width);
    reel_json_put_integer(json, "h", height);
    reel_json_end(json);
}

void reel_write_atlas_json(reel_buffer *out, const reel_movie_data *data, uint32_t page, const reel_json_form *form) {
    reel_json_writer *json = &(reel_json_writer){.out = out, .indent = 1};
    reel_json_begin_object(json, NULL);
    reel_json_break_lines(json);
    reel_json_begin_object(json, "frames");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < data->images.count; i++) {
        const reel_image *image = &data->images.items[i];
        if (image->page != page) continue;
        reel_json_begin_object(json, reel_movie_string(data, image->name));
        write_area(json, "frame", (uint32_t[]){image->x, image->y}, image->width, image->height);
        reel_json_put_bool(json, "rotated", image->rotated);
        reel_json_put_bool(json, "trimmed", false);
        write_area(json, "spriteSourceSize", (uint32_t[]){0, 0}, image->width, image->height);
        write_area(json, "sourceSize", NULL, image->width, image->height);
        reel_json_end(json);
    }
    reel_json_end(json);
    const reel_page *row = &data->pages.items[page];
    reel_json_begin_object(json, "meta");
    reel_json_put_string(json, "app", "reel");
    reel_json_put_string(json, "version", "1.0");
    reel_json_put_string(json, "image", reel_movie_string(data, row->file));
    reel_json_put_string(json, "format", "RGBA8888");
    write_area(json, "size", NULL, row->width, row->height);
    reel_json_put_string(json, "scale", "1");
    if (row->padding) reel_json_put_integer(json, "padding", row->padding);
    if (page == 0 && form->atlas_count > 1) {
        reel_json_begin_array(json, "related_multi_packs");
        for (uint32_t i = 1; i < form->atlas_count; i++)
            reel_json_put_string(json, NULL, reel_path_name(form->atlases[i]));
        reel_json_end(json);
    }
    reel_json_end(json);
    reel_json_end(json);
    reel_buffer_text(out, "\n");
}

void reel_write_godot_texture(reel_buffer *out, const reel_image *image, const char *page) {
    reel_buffer_text(out, "[gd_resource type=\"AtlasTexture\" load_steps=2 format=3]\n\n"
                          "[ext_resource type=\"Texture2D\" path=\"res://");
    for (; *page; page++) {
        if (*page == '"' || *page == '\\') reel_buffer_text(out, "\\");
        reel_buffer_append(out, page, 1);
    }
    reel_buffer_printf(out, "\" id=\"1\"]\n\n[resource]\natlas = ExtResource(\"1\")\nregion = Rect2(%u, %u, %u, %u)\n",
                       (unsigned)image->x, (unsigned)image->y, (unsigned)image->width, (unsigned)image->height);
}
