/* The files that tell other programs where each image lies on its page. */
#include "base/file.h"
#include "convert/write/write.h"

static void write_frame(reel_buffer *out, const reel_movie_data *data, const reel_image *image) {
    unsigned width = image->width, height = image->height;
    reel_buffer_json_string(out, reel_movie_string(data, image->name));
    reel_buffer_printf(out, ":{\"frame\":{\"x\":%u,\"y\":%u,\"w\":%u,\"h\":%u},\"rotated\":%s,\"trimmed\":false,",
                       (unsigned)image->x, (unsigned)image->y, width, height, image->rotated ? "true" : "false");
    reel_buffer_printf(out,
                       "\"spriteSourceSize\":{\"x\":0,\"y\":0,\"w\":%u,\"h\":%u},\"sourceSize\":{\"w\":%u,\"h\":%u}}",
                       width, height, width, height);
}

void reel_write_atlas_json(reel_buffer *out, const reel_movie_data *data, uint32_t page, const reel_json_form *form) {
    reel_buffer_text(out, "{\n \"frames\":{");
    const char *separator = "\n  ";
    for (uint32_t i = 0; i < data->images.count; i++) {
        if (data->images.items[i].page != page) continue;
        reel_buffer_text(out, separator);
        write_frame(out, data, &data->images.items[i]);
        separator = ",\n  ";
    }
    const reel_page *row = &data->pages.items[page];
    reel_buffer_text(out, "\n },\n \"meta\":{\"app\":\"reel\",\"version\":\"1.0\",\"image\":");
    reel_buffer_json_string(out, reel_movie_string(data, row->file));
    reel_buffer_printf(out, ",\"format\":\"RGBA8888\",\"size\":{\"w\":%u,\"h\":%u},\"scale\":\"1\"",
                       (unsigned)row->width, (unsigned)row->height);
    for (uint32_t i = 1; page == 0 && i < form->atlas_count; i++) {
        reel_buffer_text(out, i > 1 ? "," : ",\"related_multi_packs\":[");
        reel_buffer_json_string(out, reel_path_name(form->atlases[i]));
        if (i + 1 == form->atlas_count) reel_buffer_text(out, "]");
    }
    reel_buffer_text(out, "}\n}\n");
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
