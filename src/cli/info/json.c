/* reel info --json, for scripts. Every member is always there. */
#include "cli/info/advice.h"
#include "cli/info/info.h"
#include "cli/report.h"
#include "reel/sound.h"

static void put_rect(reel_json_writer *json, const char *key, reel_rect rect) {
    reel_json_put_floats(json, key, (float[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

static void put_index(reel_json_writer *json, const char *key, uint32_t index) {
    if (index == REEL_NONE) {
        reel_json_put_raw(json, key, "null");
    } else {
        reel_json_put_integer(json, key, index);
    }
}

static void put_names(reel_json_writer *json, const char *key, const reel_names *names) {
    reel_json_begin_array(json, key);
    for (uint32_t i = 0; i < names->count; i++) reel_json_put_string(json, NULL, names->items[i]);
    reel_json_end(json);
}

static void put_labels(reel_json_writer *json, const reel_movie *movie, uint32_t animation, bool events) {
    reel_json_begin_array(json, events ? "events" : "labels");
    for (uint32_t i = 0; i < reel_movie_label_count(movie, animation); i++) {
        reel_label_info label = reel_movie_label(movie, animation, i);
        if (label.is_event != events) continue;
        reel_json_begin_object(json, NULL);
        reel_json_put_integer(json, "frame", label.frame);
        reel_json_put_string(json, "name", label.name);
        reel_json_end(json);
    }
    reel_json_end(json);
}

static void put_animations(reel_json_writer *json, const char *key, const cli_info *info, const cli_list *list) {
    reel_json_begin_object(json, key);
    reel_json_break_lines(json);
    for (uint32_t row = 0; row < list->count; row++) {
        uint32_t i = list->items[row].index, stop = reel_movie_early_stop(info->movie, i);
        reel_animation_info animation = reel_movie_animation(info->movie, i);
        reel_json_begin_object(json, animation.name);
        reel_json_put_integer(json, "total_frames", animation.frame_count);
        reel_json_put_integer(json, "label_frames",
                              animation.label_frames ? animation.label_frames : animation.frame_count);
        reel_json_put_float(json, "length_ms", (float)animation.length);
        put_rect(json, "bounds", list->items[row].bounds);
        reel_json_put_string(json, "next", animation.next);
        put_index(json, "early_stop", stop);
        put_labels(json, info->movie, i, false);
        put_labels(json, info->movie, i, true);
        reel_json_end(json);
    }
    reel_json_end(json);
}

static void put_skins(reel_json_writer *json, const cli_info *info) {
    reel_json_begin_array(json, "skins");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < info->slots.count; i++) {
        const cli_skin_slot *slot = &info->slots.items[i];
        reel_json_begin_object(json, NULL);
        reel_json_put_integer(json, "id", slot->symbol.id);
        reel_json_put_string(json, "name", slot->symbol.name[0] ? slot->symbol.name : NULL);
        put_names(json, "instances", &(reel_names){slot->instances.items, slot->instances.count});
        put_names(json, "skins", &(reel_names){slot->skins.items, slot->skins.count});
        reel_json_end(json);
    }
    reel_json_end(json);
}

static void put_exports(reel_json_writer *json, const reel_movie *movie) {
    reel_json_begin_array(json, "symbols");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < reel_movie_symbol_count(movie); i++) {
        reel_symbol_info symbol = reel_movie_symbol(movie, i);
        if (!symbol.name[0]) continue;
        reel_json_begin_object(json, NULL);
        reel_json_put_integer(json, "id", symbol.id);
        reel_json_put_string(json, "name", symbol.name);
        reel_json_put_integer(json, "total_frames", symbol.frame_count);
        reel_json_end(json);
    }
    reel_json_end(json);
}

static void put_sounds(reel_json_writer *json, const reel_movie *movie) {
    reel_json_begin_array(json, "sounds");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < reel_movie_sound_count(movie); i++) {
        reel_sound_info sound = reel_movie_sound(movie, i);
        reel_json_begin_object(json, NULL);
        reel_json_put_string(json, "name", sound.name);
        reel_json_put_string(json, "file", sound.file);
        reel_json_put_float(json, "length_ms", (float)(sound.end - sound.start));
        reel_json_end(json);
    }
    reel_json_end(json);
}

static void put_pages(reel_json_writer *json, const cli_info *info) {
    reel_json_put_integer(json, "images", reel_movie_image_count(info->movie));
    reel_json_put_integer(json, "texture_bytes", info->texture_bytes);
    reel_json_begin_array(json, "pages");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < reel_movie_page_count(info->movie); i++) {
        const reel_texture *page = reel_movie_page(info->movie, i);
        reel_pixels pixels = reel_texture_pixels(page);
        reel_json_begin_object(json, NULL);
        reel_json_put_string(json, "file", reel_texture_name(page));
        reel_json_put_integer(json, "width", pixels.width);
        reel_json_put_integer(json, "height", pixels.height);
        reel_json_end(json);
    }
    reel_json_end(json);
}

int cli_print_info_json(const cli_info *info) {
    reel_json_writer *json = &(reel_json_writer){.out = &(reel_buffer){0}, .indent = 2, .spaced = true};
    reel_point anchor = reel_movie_anchor(info->movie);
    reel_json_begin_object(json, NULL);
    reel_json_break_lines(json);
    reel_json_put_string(json, "name", reel_movie_name(info->movie));
    reel_json_put_float(json, "frame_rate", (float)reel_movie_frame_rate(info->movie));
    put_rect(json, "stage", reel_movie_stage(info->movie));
    reel_json_put_floats(json, "anchor", (float[]){anchor.x, anchor.y}, 2);
    put_animations(json, "animations", info, &info->animations);
    put_animations(json, "symbol_animations", info, &info->symbols);
    put_names(json, "names", info->instances);
    put_names(json, "events", info->events);
    put_skins(json, info);
    put_exports(json, info->movie);
    put_sounds(json, info->movie);
    put_pages(json, info);
    uint32_t better = cli_better_root(info->movie);
    put_index(json, "suggested_symbol", better == REEL_NONE ? better : reel_movie_symbol(info->movie, better).id);
    reel_json_begin_array(json, "warnings");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < info->warnings.count; i++) reel_json_put_string(json, NULL, info->warnings.items[i]);
    reel_json_end(json);
    return cli_print_json(json);
}
