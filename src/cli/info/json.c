/* reel info --json, for scripts. Every member is always there. */
#include "cli/info/info.h"
#include "cli/report.h"

static void put_string(reel_buffer *out, const char *before, const char *text) {
    reel_buffer_text(out, before);
    if (text) {
        reel_buffer_json_string(out, text);
    } else {
        reel_buffer_text(out, "null");
    }
}

static void put_numbers(reel_buffer *out, const char *before, const float *numbers, size_t count) {
    reel_buffer_text(out, before);
    for (size_t i = 0; i < count; i++) {
        reel_buffer_text(out, i > 0 ? ", " : "[");
        reel_buffer_float(out, numbers[i]);
    }
    reel_buffer_text(out, "]");
}

static void put_rect(reel_buffer *out, const char *before, reel_rect rect) {
    put_numbers(out, before, (float[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

static void put_names(reel_buffer *out, const char *before, const reel_names *names) {
    reel_buffer_printf(out, "%s[", before);
    for (uint32_t i = 0; i < names->count; i++) put_string(out, i > 0 ? ", " : "", names->items[i]);
    reel_buffer_text(out, "]");
}

static void put_labels(reel_buffer *out, const reel_movie *movie, uint32_t animation, bool events) {
    reel_buffer_text(out, events ? ", \"events\": [" : ", \"labels\": [");
    const char *separator = "";
    for (uint32_t i = 0; i < reel_movie_label_count(movie, animation); i++) {
        reel_label_info label = reel_movie_label(movie, animation, i);
        if (label.is_event != events) continue;
        reel_buffer_printf(out, "%s{\"frame\": %u", separator, label.frame);
        put_string(out, ", \"name\": ", label.name);
        reel_buffer_text(out, "}");
        separator = ", ";
    }
    reel_buffer_text(out, "]");
}

static void put_animations(reel_buffer *out, const cli_info *info) {
    uint32_t count = reel_movie_animation_count(info->movie);
    reel_buffer_text(out, ",\n  \"animations\": {");
    for (uint32_t i = 0; i < count; i++) {
        reel_animation_info animation = reel_movie_animation(info->movie, i);
        put_string(out, i > 0 ? ",\n    " : "\n    ", animation.name);
        reel_buffer_printf(out, ": {\"total_frames\": %u, \"label_frames\": %u, \"length_ms\": ", animation.frame_count,
                           animation.label_frames ? animation.label_frames : animation.frame_count);
        reel_buffer_float(out, (float)animation.length);
        put_rect(out, ", \"bounds\": ", info->bounds[i]);
        put_string(out, ", \"next\": ", animation.next);
        put_labels(out, info->movie, i, false);
        put_labels(out, info->movie, i, true);
        reel_buffer_text(out, "}");
    }
    reel_buffer_text(out, count > 0 ? "\n  }" : "}");
}

static void put_skins(reel_buffer *out, const cli_info *info) {
    reel_buffer_text(out, ",\n  \"skins\": [");
    for (uint32_t i = 0; i < info->slots.count; i++) {
        const cli_skin_slot *slot = &info->slots.items[i];
        reel_buffer_printf(out, "%s\n    {\"id\": %u", i > 0 ? "," : "", slot->symbol.id);
        put_string(out, ", \"name\": ", slot->symbol.name[0] ? slot->symbol.name : NULL);
        put_names(out, ", \"instances\": ", slot->instances);
        put_names(out, ", \"skins\": ", slot->skins);
        reel_buffer_text(out, "}");
    }
    reel_buffer_text(out, info->slots.count > 0 ? "\n  ]" : "]");
}

static void put_exports(reel_buffer *out, const reel_movie *movie) {
    reel_buffer_text(out, ",\n  \"symbols\": [");
    bool any = false;
    for (uint32_t i = 0; i < reel_movie_symbol_count(movie); i++) {
        reel_symbol_info symbol = reel_movie_symbol(movie, i);
        if (!symbol.name[0]) continue;
        reel_buffer_printf(out, "%s\n    {\"id\": %u", any ? "," : "", symbol.id);
        put_string(out, ", \"name\": ", symbol.name);
        reel_buffer_printf(out, ", \"total_frames\": %u}", symbol.frame_count);
        any = true;
    }
    reel_buffer_text(out, any ? "\n  ]" : "]");
}

static void put_pages(reel_buffer *out, const cli_info *info) {
    uint32_t count = reel_movie_page_count(info->movie);
    reel_buffer_printf(out, ",\n  \"images\": %u,\n  \"texture_bytes\": %llu,\n  \"pages\": [",
                       reel_movie_image_count(info->movie), (unsigned long long)info->texture_bytes);
    for (uint32_t i = 0; i < count; i++) {
        const reel_texture *page = reel_movie_page(info->movie, i);
        put_string(out, i > 0 ? ",\n    {\"file\": " : "\n    {\"file\": ", reel_texture_name(page));
        reel_pixels pixels = reel_texture_pixels(page);
        reel_buffer_printf(out, ", \"width\": %u, \"height\": %u}", pixels.width, pixels.height);
    }
    reel_buffer_text(out, count > 0 ? "\n  ]" : "]");
}

int cli_print_info_json(const cli_info *info) {
    reel_buffer out = {0};
    reel_point anchor = reel_movie_anchor(info->movie);
    put_string(&out, "{\n  \"name\": ", reel_movie_name(info->movie));
    reel_buffer_text(&out, ",\n  \"frame_rate\": ");
    reel_buffer_float(&out, (float)reel_movie_frame_rate(info->movie));
    put_rect(&out, ",\n  \"stage\": ", reel_movie_stage(info->movie));
    put_numbers(&out, ",\n  \"anchor\": ", (float[]){anchor.x, anchor.y}, 2);
    put_animations(&out, info);
    put_names(&out, ",\n  \"names\": ", info->instances);
    put_names(&out, ",\n  \"events\": ", info->events);
    put_skins(&out, info);
    put_exports(&out, info->movie);
    put_pages(&out, info);
    reel_buffer_text(&out, ",\n  \"suggested_symbol\": ");
    if (info->better_root == REEL_NONE) {
        reel_buffer_text(&out, "null");
    } else {
        reel_buffer_printf(&out, "%u", reel_movie_symbol(info->movie, info->better_root).id);
    }
    reel_buffer_text(&out, ",\n  \"warnings\": [");
    for (uint32_t i = 0; i < info->warnings.count; i++)
        put_string(&out, i > 0 ? ",\n    " : "\n    ", info->warnings.items[i]);
    reel_buffer_text(&out, info->warnings.count > 0 ? "\n  ]\n}\n" : "]\n}\n");
    return cli_print_buffer(&out);
}
