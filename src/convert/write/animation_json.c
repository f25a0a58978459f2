/* Writes animation.json, or its dialect for the godot_flash_animation plug-in, with one key on each line. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/json_write.h"
#include "convert/write/write.h"

typedef struct movie_writer {
    reel_json_writer *json;
    const reel_movie_data *data;
    const reel_json_form *form;
} movie_writer;

/* Ids and depths are the keys of objects. */
typedef struct number_key {
    char text[12];
} number_key;

static number_key key_of(uint32_t number) {
    number_key key;
    snprintf(key.text, sizeof key.text, "%lu", (unsigned long)number);
    return key;
}

static void put_name(const movie_writer *writer, const char *key, reel_string string) {
    reel_json_put_string(writer->json, key, reel_movie_string(writer->data, string));
}

static void put_rect(reel_json_writer *json, const char *key, reel_rect rect) {
    if (!reel_rect_is_empty(rect))
        reel_json_put_floats(json, key, (float[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

/* Opens a list with one item on each line, unless it is `begun`. It is called for each item, so an empty list is left
 * out. */
static void begin_list(reel_json_writer *json, const char *key, bool *begun) {
    if (*begun) return;
    reel_json_begin_array(json, key);
    reel_json_break_lines(json);
    *begun = true;
}

static void write_filter_field(const movie_writer *writer, const reel_movie_filter *row,
                               const reel_filter_field *field) {
    reel_json_writer *json = writer->json;
    const uint8_t *member = (const uint8_t *)row + field->at;
    uint32_t count = row->filter.value_count;
    const float *values = count > 0 ? writer->data->values.items + row->filter.first_value : NULL;
    switch (field->kind) {
    case REEL_FIELD_NUMBER: reel_json_put_float(json, field->name, *(const float *)(const void *)member); break;
    case REEL_FIELD_COLOR:
        reel_json_put_floats(json, field->name, (float[]){member[0], member[1], member[2], member[3]}, 4);
        break;
    case REEL_FIELD_FLAGS: reel_json_put_integer(json, field->name, row->swf_flags); break;
    case REEL_FIELD_VALUE: reel_json_put_float(json, field->name, values ? values[field->at] : 0); break;
    case REEL_FIELD_VALUES_FROM:
        if (values) reel_json_put_floats(json, field->name, values + field->at, count - field->at);
        break;
    case REEL_FIELD_STOPS:
        reel_json_begin_array(json, field->name);
        for (uint32_t i = 0; i < count; i += 5) {
            reel_json_begin_object(json, NULL);
            reel_json_put_float(json, "ratio", values[i]);
            reel_json_put_floats(json, "color", values + i + 1, 4);
            reel_json_end(json);
        }
        reel_json_end(json);
        break;
    }
}

static void write_filters(const movie_writer *writer, reel_range filters) {
    reel_json_writer *json = writer->json;
    reel_json_begin_array(json, "filters");
    for (uint32_t i = 0; i < filters.count; i++) {
        const reel_movie_filter *row = &writer->data->filters.items[filters.first + i];
        const reel_filter_format *format = &reel_filter_formats[row->filter.type];
        reel_json_begin_object(json, NULL);
        reel_json_begin_object(json, format->name);
        for (const reel_filter_field *field = format->fields; field->name; field++)
            write_filter_field(writer, row, field);
        reel_json_end(json);
        reel_json_end(json);
    }
    reel_json_end(json);
}

/* The size of a symbol's unit in pixels. The Godot plug-in draws every texel one unit large, so in its dialect the unit
 * is a texel. */
static reel_point symbol_unit(const movie_writer *writer, const reel_symbol *symbol) {
    const reel_image *image = writer->form->godot ? reel_symbol_first_image(writer->data, symbol) : NULL;
    if (!image || reel_rect_is_empty(image->rect)) return (reel_point){1, 1};
    return (reel_point){image->rect.width / image->width, image->rect.height / image->height};
}

static void write_key(const movie_writer *writer, const reel_key *key, const reel_key *previous) {
    const reel_symbol *symbol = &writer->data->symbols.items[key->symbol];
    const reel_style *style = &writer->data->styles.items[key->style];
    reel_point unit = symbol_unit(writer, symbol);
    reel_json_writer *json = writer->json;
    reel_json_begin_object(json, NULL);
    if (writer->form->godot) {
        /* The plug-in looks up str(id), and Godot reads JSON numbers as floats, so 1 would be "1.0". */
        char id[16];
        snprintf(id, sizeof id, "%u", (unsigned)symbol->id);
        reel_json_put_string(json, "id", id);
    } else {
        reel_json_put_integer(json, "id", symbol->id);
    }
    reel_json_put_integer(json, "place_frame", key->start);
    reel_json_put_integer(json, "duration", key->duration);
    if (writer->form->godot) reel_json_begin_object(json, "transform");
    reel_json_begin_object(json, "matrix");
    reel_json_put_float(json, "a", key->matrix.a * unit.x);
    reel_json_put_float(json, "b", key->matrix.b * unit.x);
    reel_json_put_float(json, "c", key->matrix.c * unit.y);
    reel_json_put_float(json, "d", key->matrix.d * unit.y);
    reel_json_put_float(json, "tx", key->matrix.tx);
    reel_json_put_float(json, "ty", key->matrix.ty);
    reel_json_end(json);
    reel_json_begin_object(json, "color_transform");
    reel_json_put_floats(json, "mult_color", style->color.multiply, 4);
    reel_json_put_floats(json, "add_color", style->color.add, 4);
    reel_json_end(json);
    if (writer->form->godot) reel_json_end(json);
    reel_json_put_string(json, "blend_mode", reel_blend_names[style->blend]);
    write_filters(writer, style->filters);

    if (style->name) put_name(writer, "name", style->name);
    if (style->clip_depth) reel_json_put_integer(json, "clip_depth", style->clip_depth);
    if (style->ratio) reel_json_put_integer(json, "ratio", style->ratio);
    if (style->hidden) reel_json_put_bool(json, "visible", false);
    if (key->placed != reel_default_placed(key, previous)) reel_json_put_integer(json, "placed", key->placed);
    reel_json_end(json);
}

static bool is_full(const movie_writer *writer) {
    return writer->json->out->failed || writer->json->out->size > writer->form->max_bytes;
}

static void write_lanes(const movie_writer *writer, reel_range lanes, bool is_animation) {
    reel_json_writer *json = writer->json;
    bool wrapped = is_animation && !writer->form->godot;
    reel_json_begin_object(json, writer->form->godot ? "timelines" : "time_lines");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < lanes.count; i++) {
        const reel_lane *lane = &writer->data->lanes.items[lanes.first + i];
        number_key depth = key_of(lane->depth);
        if (wrapped) reel_json_begin_object(json, depth.text);
        reel_json_begin_array(json, wrapped ? "frames" : depth.text);
        reel_json_break_lines(json);
        for (uint32_t k = 0; k < lane->keys.count && !is_full(writer); k++) {
            const reel_key *key = &writer->data->keys.items[lane->keys.first + k];
            write_key(writer, key, k > 0 ? key - 1 : NULL);
        }
        reel_json_end(json);
        if (wrapped) reel_json_end(json);
    }
    reel_json_end(json);
}

static void write_playback(reel_json_writer *json, const reel_playback *playback) {
    if (!playback) return;
    reel_json_begin_object(json, "playback");
    if (playback->command) reel_json_put_string(json, "command", reel_playback_commands[playback->command]);
    if (playback->plays != 1) reel_json_put_integer(json, "plays", playback->plays);
    if (playback->volume != 1) reel_json_put_float(json, "volume", playback->volume);
    reel_json_put_float(json, "start", playback->start);
    reel_json_put_float(json, "end", playback->end);
    reel_json_end(json);
}

static void write_labels(const movie_writer *writer, reel_range labels, bool events) {
    reel_json_writer *json = writer->json;
    const size_t prefix = strlen(REEL_EVENT_PREFIX);
    bool begun = false;
    for (uint32_t i = 0; i < labels.count && !is_full(writer); i++) {
        const reel_label *label = &writer->data->labels.items[labels.first + i];
        const char *name = reel_movie_string(writer->data, label->name);
        if (events != (strncmp(name, REEL_EVENT_PREFIX, prefix) == 0)) continue;
        begin_list(json, events ? "events" : "labels", &begun);
        reel_json_begin_object(json, NULL);
        reel_json_put_integer(json, "frame", label->frame);
        reel_json_put_string(json, "name", events ? name + prefix : name);
        write_playback(json, reel_find_playback(writer->data, label->name));
        reel_json_end(json);
    }
    if (begun) reel_json_end(json);
}

static void write_actions(const movie_writer *writer, reel_range actions) {
    reel_json_writer *json = writer->json;
    const reel_animation *next = NULL;
    bool begun = false;
    for (uint32_t i = 0; i < actions.count && !is_full(writer); i++) {
        const reel_action *action = &writer->data->actions.items[actions.first + i];
        begin_list(json, "actions", &begun);
        reel_json_begin_object(json, NULL);
        reel_json_put_integer(json, "frame", action->frame);
        reel_json_put_string(json, "type", reel_action_names[action->type]);
        if (action->type == REEL_ACTION_LEAVE) {
            const reel_animation *target = &writer->data->animations.items[action->target];
            put_name(writer, "target", target->name);
            if (!next) next = target;
        } else if (action->type != REEL_ACTION_STOP && action->type != REEL_ACTION_PLAY) {
            reel_json_put_integer(json, "target", action->target);
        }
        reel_json_end(json);
    }
    if (begun) reel_json_end(json);
    if (next) put_name(writer, "next", next->name);
}

/* Leaves the object open, for the members that only a sprite or only an animation has. */
static void begin_timeline(const movie_writer *writer, const char *key, const reel_timeline *timeline,
                           bool is_animation) {
    reel_json_begin_object(writer->json, key);
    write_lanes(writer, timeline->lanes, is_animation);
    reel_json_put_integer(writer->json, "total_frames", timeline->frame_count);
    write_labels(writer, timeline->labels, false);
    write_labels(writer, timeline->labels, true);
    write_actions(writer, timeline->actions);
    put_rect(writer->json, "scale_grid", timeline->scale_grid);
}

/* The Godot plug-in fails on an id that is neither a sprite nor an image, so in its dialect a graphic that shows
 * nothing is written as an empty sprite. */
static bool is_written_as_sprite(const movie_writer *writer, const reel_symbol *symbol) {
    return symbol->timeline != REEL_NONE || (writer->form->godot && !reel_symbol_first_image(writer->data, symbol));
}

static void write_identity(const movie_writer *writer, const reel_symbol *symbol) {
    if (symbol->name) put_name(writer, "name", symbol->name);
    if (symbol->original)
        reel_json_put_integer(writer->json, "original", writer->data->symbols.items[symbol->original - 1].id);
}

static void write_sprites(const movie_writer *writer) {
    static const reel_timeline empty = {.frame_count = 1};
    reel_json_writer *json = writer->json;
    reel_json_begin_object(json, "base_animations");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < writer->data->symbols.count && !is_full(writer); i++) {
        const reel_symbol *symbol = &writer->data->symbols.items[i];
        if (!is_written_as_sprite(writer, symbol)) continue;
        const reel_timeline *timeline =
            symbol->timeline == REEL_NONE ? &empty : &writer->data->timelines.items[symbol->timeline];
        begin_timeline(writer, key_of(symbol->id).text, timeline, false);
        write_identity(writer, symbol);
        reel_json_end(json);
    }
    reel_json_end(json);
}

static void write_animations(const movie_writer *writer) {
    reel_json_writer *json = writer->json;
    reel_json_begin_object(json, "animations");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < writer->data->animations.count && !is_full(writer); i++) {
        const reel_animation *animation = &writer->data->animations.items[i];
        begin_timeline(writer, reel_movie_string(writer->data, animation->name),
                       &writer->data->timelines.items[animation->timeline], true);
        if (animation->label_frames) reel_json_put_integer(json, "label_frames", animation->label_frames);
        if (animation->whole_movie) reel_json_put_bool(json, "whole_movie", true);
        reel_json_end(json);
    }
    reel_json_end(json);
}

/* Rounds to the fewest digits from which the loader still gets `pixels` back exactly. */
static double texels_per_pixel(uint32_t texels, float pixels) {
    double exact = texels / (double)pixels;
    for (int64_t precision = 1; precision <= 1000000000; precision *= 10) {
        double rounded = round(exact * (double)precision) / (double)precision;
        if (rounded > 0 && (float)(texels / rounded) == pixels) return rounded;
    }
    return exact;
}

/* Writes an image's members, and returns its horizontal texels per pixel. */
static double write_image(const movie_writer *writer, const reel_image *image, reel_point unit) {
    reel_json_writer *json = writer->json;
    put_name(writer, "file", image->name);
    reel_json_put_floats(json, "size", (float[]){image->width, image->height}, 2);
    reel_json_put_floats(json, "origin", (float[]){image->rect.x / unit.x, image->rect.y / unit.y}, 2);
    if (writer->form->godot || reel_rect_is_empty(image->rect)) return 1;
    double across = texels_per_pixel(image->width, image->rect.width);
    double down = texels_per_pixel(image->height, image->rect.height);
    if (across == 1 && down == 1) return 1;
    reel_json_begin_array(json, "texels_per_pixel");
    reel_json_put_double(json, NULL, across);
    reel_json_put_double(json, NULL, down);
    reel_json_end(json);
    return across;
}

static void write_variant(const movie_writer *writer, const reel_variant *variant, reel_point unit) {
    reel_json_writer *json = writer->json;
    const reel_image *images = writer->data->images.items;
    if (variant->images.count == 0) {
        reel_json_put_float(json, "scale", variant->scale);
    } else {
        float usual_scale = (float)write_image(writer, &images[variant->images.first], unit);
        if (variant->scale != usual_scale && !writer->form->godot) reel_json_put_float(json, "scale", variant->scale);
    }
    if (variant->ratio) reel_json_put_integer(json, "ratio", variant->ratio);
    if (variant->is_mask) reel_json_put_bool(json, "mask", true);
    reel_rect bounds = variant->bounds;
    if (!reel_rect_is_empty(bounds)) {
        reel_json_put_floats(json, "bounds", (float[]){bounds.x, bounds.y, bounds.width, bounds.height}, 4);
    }
    if (variant->holes[0] | variant->holes[1]) {
        reel_json_begin_array(json, "holes");
        for (int i = 0; i < 2; i++) reel_json_put_integer(json, NULL, variant->holes[i]);
        reel_json_end(json);
    }
    uint32_t own = reel_variant_tiles(variant).count;
    bool begun = false;
    for (uint32_t i = 1; i < own; i++) {
        begin_list(json, "tiles", &begun);
        reel_json_begin_object(json, NULL);
        write_image(writer, &images[variant->images.first + i], unit);
        reel_json_end(json);
    }
    if (begun) reel_json_end(json);
    if (!variant->underlay_layers) return;
    reel_json_begin_object(json, "underlay");
    write_image(writer, &images[variant->images.first + own], unit);
    if (variant->underlay_layers > 1) reel_json_put_integer(json, "layers", variant->underlay_layers);
    reel_json_end(json);
}

/* The first variant's members are written in the graphic's own object, and the other variants in a list. */
static void write_graphic(const movie_writer *writer, const reel_symbol *symbol) {
    reel_json_writer *json = writer->json;
    reel_json_begin_object(json, key_of(symbol->id).text);
    write_identity(writer, symbol);
    bool begun = false;
    for (uint32_t v = 0; v < symbol->variants.count; v++) {
        if (v > 0) begin_list(json, "variants", &begun);
        if (v > 0) reel_json_begin_object(json, NULL);
        write_variant(writer, &writer->data->variants.items[symbol->variants.first + v], symbol_unit(writer, symbol));
        if (v > 0) reel_json_end(json);
    }
    if (begun) reel_json_end(json);
    reel_json_end(json);
}

static void write_images(const movie_writer *writer) {
    reel_json_writer *json = writer->json;
    bool begun = false;
    for (uint32_t i = 0; i < writer->data->symbols.count && !is_full(writer); i++) {
        const reel_symbol *symbol = &writer->data->symbols.items[i];
        if (is_written_as_sprite(writer, symbol)) continue;
        if (!begun) reel_json_begin_object(json, "images");
        reel_json_break_lines(json);
        begun = true;
        write_graphic(writer, symbol);
    }
    if (begun) reel_json_end(json);
}

static void write_centres(const movie_writer *writer) {
    reel_json_writer *json = writer->json;
    reel_json_begin_object(json, "shape_transform");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < writer->data->symbols.count; i++) {
        const reel_symbol *symbol = &writer->data->symbols.items[i];
        const reel_image *image = reel_symbol_first_image(writer->data, symbol);
        if (!image) continue;
        reel_point unit = symbol_unit(writer, symbol);
        float centre[] = {image->rect.x / unit.x + image->width / 2.0f, image->rect.y / unit.y + image->height / 2.0f};
        reel_json_put_floats(json, key_of(symbol->id).text, centre, 2);
    }
    reel_json_end(json);
}

static void write_sounds(const movie_writer *writer) {
    reel_json_writer *json = writer->json;
    if (writer->data->sounds.count == 0) return;
    reel_json_begin_object(json, "sounds");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < writer->data->sounds.count; i++) {
        const reel_sound *sound = &writer->data->sounds.items[i];
        reel_json_begin_object(json, reel_movie_string(writer->data, sound->name));
        put_name(writer, "file", sound->file);
        reel_json_put_float(json, "start", sound->start);
        reel_json_put_float(json, "end", sound->end);
        reel_json_end(json);
    }
    reel_json_end(json);
}

bool reel_write_animation_json(reel_buffer *out, const reel_movie_data *data, const reel_json_form *form) {
    reel_json_writer *json = &(reel_json_writer){.out = out, .indent = 1};
    const movie_writer *writer = &(movie_writer){json, data, form};
    reel_json_begin_object(json, NULL);
    reel_json_break_lines(json);
    reel_json_put_integer(json, "format_version", REEL_JSON_VERSION);
    put_name(writer, "name", data->name);
    reel_json_put_float(json, "frame_rate", data->frame_rate);
    put_rect(json, "stage", data->stage);
    if (data->anchor.x != 0 || data->anchor.y != 0)
        reel_json_put_floats(json, "anchor", (float[]){data->anchor.x, data->anchor.y}, 2);
    if (data->label_lengths) reel_json_put_bool(json, "label_lengths", true);
    if (form->atlas_count > 0) {
        reel_json_begin_array(json, "atlases");
        for (uint32_t i = 0; i < form->atlas_count; i++) reel_json_put_string(json, NULL, form->atlases[i]);
        reel_json_end(json);
    }
    write_images(writer);
    write_sounds(writer);
    if (form->godot) write_centres(writer);
    write_sprites(writer);
    write_animations(writer);
    reel_json_end(json);
    reel_buffer_text(out, "\n");
    return out->size <= form->max_bytes;
}
