/* animation.json, and its Godot dialect: one key a line. */
#include <math.h>
#include <string.h>

#include "convert/write/write.h"

typedef struct json_writer {
    reel_buffer *out;
    const reel_movie_data *data;
    const reel_json_form *form;
} json_writer;

static void put(const json_writer *writer, const char *text) {
    reel_buffer_text(writer->out, text);
}

static void put_string(const json_writer *writer, const char *before, reel_string string) {
    put(writer, before);
    reel_buffer_json_string(writer->out, reel_movie_string(writer->data, string));
}

static void put_integer(const json_writer *writer, const char *before, uint32_t value) {
    char digits[10];
    size_t first = sizeof digits;
    do {
        digits[--first] = (char)('0' + value % 10);
        value /= 10;
    } while (value > 0);
    put(writer, before);
    reel_buffer_append(writer->out, digits + first, sizeof digits - first);
}

static void put_float(const json_writer *writer, const char *before, float value) {
    if (value == 0 || value == 1) { /* Most numbers are. */
        put_integer(writer, before, (uint32_t)value);
        return;
    }
    put(writer, before);
    reel_buffer_float(writer->out, value);
}

static void put_floats(const json_writer *writer, const char *before, const float *values, uint32_t count) {
    put(writer, before);
    put(writer, "[");
    for (uint32_t i = 0; i < count; i++) put_float(writer, i > 0 ? "," : "", values[i]);
    put(writer, "]");
}

static void put_rect(const json_writer *writer, const char *before, reel_rect rect) {
    if (reel_rect_is_empty(rect)) return;
    put_floats(writer, before, (float[]){rect.x, rect.y, rect.width, rect.height}, 4);
}

/* What goes before an item: `opening` before the first, and `between` before the rest. */
static void put_separator(const json_writer *writer, bool *started, const char *opening, const char *between) {
    put(writer, *started ? between : opening);
    *started = true;
}

static void write_filter_field(const json_writer *writer, const reel_movie_filter *row,
                               const reel_filter_field *field) {
    const uint8_t *member = (const uint8_t *)row + field->at;
    uint32_t count = row->filter.value_count;
    const float *values = count > 0 ? writer->data->values.items + row->filter.first_value : NULL;
    switch (field->kind) {
    case REEL_FIELD_NUMBER: put_float(writer, "", *(const float *)(const void *)member); break;
    case REEL_FIELD_COLOR: put_floats(writer, "", (float[]){member[0], member[1], member[2], member[3]}, 4); break;
    case REEL_FIELD_FLAGS: put_integer(writer, "", row->swf_flags); break;
    case REEL_FIELD_VALUE: put_float(writer, "", values ? values[field->at] : 0); break;
    case REEL_FIELD_VALUES_FROM:
        if (values) put_floats(writer, "", values + field->at, count - field->at);
        break;
    case REEL_FIELD_STOPS:
        put(writer, "[");
        for (uint32_t i = 0; i < count; i += 5) {
            put_float(writer, i > 0 ? ",{\"ratio\":" : "{\"ratio\":", values[i]);
            put_floats(writer, ",\"color\":", values + i + 1, 4);
            put(writer, "}");
        }
        put(writer, "]");
        break;
    }
}

static void write_filters(const json_writer *writer, reel_range filters) {
    put(writer, ",\"filters\":[");
    for (uint32_t i = 0; i < filters.count; i++) {
        const reel_movie_filter *row = &writer->data->filters.items[filters.first + i];
        const reel_filter_format *format = &reel_filter_formats[row->filter.type];
        reel_buffer_printf(writer->out, "%s{\"%s\":", i > 0 ? "," : "", format->name);
        for (const reel_filter_field *field = format->fields; field->name; field++) {
            put(writer, field == format->fields ? "{\"" : ",\"");
            put(writer, field->name);
            put(writer, "\":");
            write_filter_field(writer, row, field);
        }
        put(writer, "}}");
    }
    put(writer, "]");
}

/* The Godot plug-in draws one texel to the pixel, so there a symbol's units are its image's texels: this many pixels.
 */
static reel_point symbol_unit(const json_writer *writer, const reel_symbol *symbol) {
    const reel_image *image = writer->form->godot ? reel_symbol_first_image(writer->data, symbol) : NULL;
    if (!image || reel_rect_is_empty(image->rect)) return (reel_point){1, 1};
    return (reel_point){image->rect.width / image->width, image->rect.height / image->height};
}

static void write_key(const json_writer *writer, const reel_key *key, const reel_key *previous) {
    const reel_symbol *symbol = &writer->data->symbols.items[key->symbol];
    const reel_style *style = &writer->data->styles.items[key->style];
    reel_point unit = symbol_unit(writer, symbol);
    put_integer(writer, "{\"id\":", symbol->id);
    put_integer(writer, ",\"place_frame\":", key->start);
    put_integer(writer, ",\"duration\":", key->duration);
    put(writer, writer->form->godot ? ",\"transform\":{" : ",");
    put_float(writer, "\"matrix\":{\"a\":", key->matrix.a * unit.x);
    put_float(writer, ",\"b\":", key->matrix.b * unit.x);
    put_float(writer, ",\"c\":", key->matrix.c * unit.y);
    put_float(writer, ",\"d\":", key->matrix.d * unit.y);
    put_float(writer, ",\"tx\":", key->matrix.tx);
    put_float(writer, ",\"ty\":", key->matrix.ty);
    put_floats(writer, "},\"color_transform\":{\"mult_color\":", style->color.multiply, 4);
    put_floats(writer, ",\"add_color\":", style->color.add, 4);
    put(writer, writer->form->godot ? "}},\"blend_mode\":\"" : "},\"blend_mode\":\"");
    put(writer, reel_blend_names[style->blend]);
    put(writer, "\"");
    write_filters(writer, style->filters);

    if (style->name) put_string(writer, ",\"name\":", style->name);
    if (style->clip_depth) put_integer(writer, ",\"clip_depth\":", style->clip_depth);
    if (style->ratio) put_integer(writer, ",\"ratio\":", style->ratio);
    if (style->hidden) put(writer, ",\"visible\":false");
    if (key->placed != reel_default_placed(key, previous)) put_integer(writer, ",\"placed\":", key->placed);
    put(writer, "}");
}

static bool is_full(const json_writer *writer) {
    return writer->out->failed || writer->out->size > writer->form->max_bytes;
}

static void write_lanes(const json_writer *writer, reel_range lanes, bool is_animation) {
    bool wrapped = is_animation && !writer->form->godot;
    put(writer, writer->form->godot ? "\"timelines\":{" : "\"time_lines\":{");
    for (uint32_t i = 0; i < lanes.count; i++) {
        const reel_lane *lane = &writer->data->lanes.items[lanes.first + i];
        put_integer(writer, i > 0 ? ",\n   \"" : "\n   \"", lane->depth);
        put(writer, wrapped ? "\":{\"frames\":[" : "\":[");
        for (uint32_t k = 0; k < lane->keys.count && !is_full(writer); k++) {
            const reel_key *key = &writer->data->keys.items[lane->keys.first + k];
            put(writer, k > 0 ? ",\n    " : "\n    ");
            write_key(writer, key, k > 0 ? key - 1 : NULL);
        }
        put(writer, wrapped ? "\n   ]}" : "\n   ]");
    }
    put(writer, lanes.count > 0 ? "\n  }" : "}");
}

static void write_labels(const json_writer *writer, reel_range labels, bool events) {
    const size_t prefix = strlen(REEL_EVENT_PREFIX);
    bool started = false;
    for (uint32_t i = 0; i < labels.count && !is_full(writer); i++) {
        const reel_label *label = &writer->data->labels.items[labels.first + i];
        const char *name = reel_movie_string(writer->data, label->name);
        if (events != (strncmp(name, REEL_EVENT_PREFIX, prefix) == 0)) continue;
        put_separator(writer, &started, events ? ",\"events\":[\n   " : ",\"labels\":[\n   ", ",\n   ");
        put_integer(writer, "{\"frame\":", label->frame);
        put(writer, ",\"name\":");
        reel_buffer_json_string(writer->out, events ? name + prefix : name);
        put(writer, "}");
    }
    if (started) put(writer, "\n  ]");
}

static void write_actions(const json_writer *writer, reel_range actions) {
    const reel_animation *next = NULL;
    for (uint32_t i = 0; i < actions.count && !is_full(writer); i++) {
        const reel_action *action = &writer->data->actions.items[actions.first + i];
        put_integer(writer, i > 0 ? ",\n   {\"frame\":" : ",\"actions\":[\n   {\"frame\":", action->frame);
        reel_buffer_printf(writer->out, ",\"type\":\"%s\"", reel_action_names[action->type]);
        if (action->type == REEL_ACTION_LEAVE) {
            const reel_animation *target = &writer->data->animations.items[action->target];
            put_string(writer, ",\"target\":", target->name);
            if (!next) next = target;
        } else if (action->type != REEL_ACTION_STOP && action->type != REEL_ACTION_PLAY) {
            put_integer(writer, ",\"target\":", action->target);
        }
        put(writer, "}");
    }
    if (actions.count > 0) put(writer, "\n  ]");
    if (next) put_string(writer, ",\"next\":", next->name);
}

/* Leaves the object open, for the members that only a sprite or only an animation has. */
static void open_timeline(const json_writer *writer, const reel_timeline *timeline, bool is_animation) {
    put(writer, ":{");
    write_lanes(writer, timeline->lanes, is_animation);
    put_integer(writer, ",\"total_frames\":", timeline->frame_count);
    write_labels(writer, timeline->labels, false);
    write_labels(writer, timeline->labels, true);
    write_actions(writer, timeline->actions);
    put_rect(writer, ",\"scale_grid\":", timeline->scale_grid);
}

/* The plug-in fails on an id that is neither a sprite nor an image, so there a graphic that shows nothing is an empty
 * sprite. */
static bool is_written_as_sprite(const json_writer *writer, const reel_symbol *symbol) {
    return symbol->timeline != REEL_NONE || (writer->form->godot && !reel_symbol_first_image(writer->data, symbol));
}

static void write_sprites(const json_writer *writer) {
    static const reel_timeline empty = {.frame_count = 1};
    bool started = false;
    put(writer, ",\n \"base_animations\":{");
    for (uint32_t i = 0; i < writer->data->symbols.count && !is_full(writer); i++) {
        const reel_symbol *symbol = &writer->data->symbols.items[i];
        if (!is_written_as_sprite(writer, symbol)) continue;
        put_separator(writer, &started, "\n  ", ",\n  ");
        put_integer(writer, "\"", symbol->id);
        put(writer, "\"");
        open_timeline(writer, symbol->timeline == REEL_NONE ? &empty : &writer->data->timelines.items[symbol->timeline],
                      false);
        if (symbol->name) put_string(writer, ",\"name\":", symbol->name);
        put(writer, "}");
    }
    put(writer, "\n }");
}

static void write_animations(const json_writer *writer) {
    put(writer, ",\n \"animations\":{");
    for (uint32_t i = 0; i < writer->data->animations.count && !is_full(writer); i++) {
        const reel_animation *animation = &writer->data->animations.items[i];
        put_string(writer, i > 0 ? ",\n  " : "\n  ", animation->name);
        open_timeline(writer, &writer->data->timelines.items[animation->timeline], true);
        if (animation->label_frames) put_integer(writer, ",\"label_frames\":", animation->label_frames);
        if (animation->whole_movie) put(writer, ",\"whole_movie\":true");
        put(writer, "}");
    }
    put(writer, "\n }");
}

/* As few digits as give the same length back, when the loader divides `texels` by it. */
static double texels_per_pixel(uint32_t texels, float pixels) {
    double exact = texels / (double)pixels;
    for (int64_t precision = 1; precision <= 1000000000; precision *= 10) {
        double rounded = round(exact * (double)precision) / (double)precision;
        if (rounded > 0 && (float)(texels / rounded) == pixels) return rounded;
    }
    return exact;
}

/* Writes an image's members, and returns its texels to the pixel across. */
static double write_image(const json_writer *writer, const reel_image *image, reel_point unit) {
    put_string(writer, "\"file\":", image->name);
    put_floats(writer, ",\"size\":", (float[]){image->width, image->height}, 2);
    put_floats(writer, ",\"origin\":", (float[]){image->rect.x / unit.x, image->rect.y / unit.y}, 2);
    if (writer->form->godot || reel_rect_is_empty(image->rect)) return 1;
    double across = texels_per_pixel(image->width, image->rect.width);
    double down = texels_per_pixel(image->height, image->rect.height);
    if (across == 1 && down == 1) return 1;
    put(writer, ",\"texels_per_pixel\":[");
    reel_buffer_double(writer->out, across);
    put(writer, ",");
    reel_buffer_double(writer->out, down);
    put(writer, "]");
    return across;
}

static void write_variant(const json_writer *writer, const reel_variant *variant, reel_point unit) {
    const reel_image *images = writer->data->images.items;
    if (variant->images.count == 0) {
        put_float(writer, "\"scale\":", variant->scale);
    } else {
        float usual_scale = (float)write_image(writer, &images[variant->images.first], unit);
        if (variant->scale != usual_scale && !writer->form->godot) put_float(writer, ",\"scale\":", variant->scale);
    }
    if (variant->ratio) put_integer(writer, ",\"ratio\":", variant->ratio);
    if (variant->is_mask) put(writer, ",\"mask\":true");
    uint32_t own = reel_variant_tiles(variant).count;
    for (uint32_t i = 1; i < own; i++) {
        put(writer, i > 1 ? ",\n    {" : ",\"tiles\":[\n    {");
        write_image(writer, &images[variant->images.first + i], unit);
        put(writer, i + 1 < own ? "}" : "}]");
    }
    if (!variant->underlay_layers) return;
    put(writer, ",\"underlay\":{");
    write_image(writer, &images[variant->images.first + own], unit);
    if (variant->underlay_layers > 1) put_integer(writer, ",\"layers\":", variant->underlay_layers);
    put(writer, "}");
}

static void write_images(const json_writer *writer) {
    bool started = false;
    for (uint32_t i = 0; i < writer->data->symbols.count && !is_full(writer); i++) {
        const reel_symbol *symbol = &writer->data->symbols.items[i];
        if (is_written_as_sprite(writer, symbol)) continue;
        put_separator(writer, &started, ",\n \"images\":{\n  ", ",\n  ");
        put_integer(writer, "\"", symbol->id);
        put(writer, "\":{");
        if (symbol->name) put_string(writer, "\"name\":", symbol->name);
        for (uint32_t v = 0; v < symbol->variants.count; v++) {
            put(writer, v == 0 ? (symbol->name ? "," : "") : v == 1 ? ",\"variants\":[\n   {" : ",\n   {");
            write_variant(writer, &writer->data->variants.items[symbol->variants.first + v],
                          symbol_unit(writer, symbol));
            if (v > 0) put(writer, v + 1 < symbol->variants.count ? "}" : "}]");
        }
        put(writer, "}");
    }
    if (started) put(writer, "\n }");
}

static void write_centres(const json_writer *writer) {
    bool started = false;
    put(writer, ",\n \"shape_transform\":{");
    for (uint32_t i = 0; i < writer->data->symbols.count; i++) {
        const reel_symbol *symbol = &writer->data->symbols.items[i];
        const reel_image *image = reel_symbol_first_image(writer->data, symbol);
        if (!image) continue;
        reel_point unit = symbol_unit(writer, symbol);
        float centre[] = {image->rect.x / unit.x + image->width / 2.0f, image->rect.y / unit.y + image->height / 2.0f};
        put_separator(writer, &started, "\n  ", ",\n  ");
        put_integer(writer, "\"", symbol->id);
        put_floats(writer, "\":", centre, 2);
    }
    put(writer, "\n }");
}

bool reel_write_animation_json(reel_buffer *out, const reel_movie_data *data, const reel_json_form *form) {
    const json_writer *writer = &(json_writer){out, data, form};
    put_integer(writer, "{\n \"format_version\":", REEL_JSON_VERSION);
    put_string(writer, ",\n \"name\":", data->name);
    put_float(writer, ",\n \"frame_rate\":", data->frame_rate);
    put_rect(writer, ",\n \"stage\":", data->stage);
    if (data->anchor.x != 0 || data->anchor.y != 0) {
        put_floats(writer, ",\n \"anchor\":", (float[]){data->anchor.x, data->anchor.y}, 2);
    }
    for (uint32_t i = 0; i < form->atlas_count; i++) {
        put(writer, i > 0 ? "," : ",\n \"atlases\":[");
        reel_buffer_json_string(out, form->atlases[i]);
    }
    if (form->atlas_count > 0) put(writer, "]");
    write_images(writer);
    if (form->godot) write_centres(writer);
    write_sprites(writer);
    write_animations(writer);
    put(writer, "\n}\n");
    return out->size <= form->max_bytes;
}
