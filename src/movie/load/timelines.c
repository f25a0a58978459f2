/* Reads the timelines of animation.json: their lanes of keys, labels and frame actions. */
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "movie/check.h"
#include "movie/format.h"
#include "movie/load/reader.h"

static reel_matrix timelines_read_matrix(reel_fields *fields, const reel_json *value) {
    const reel_json *matrix = reel_fields_as(fields, value, REEL_JSON_OBJECT);
    reel_matrix m;
    m.a = reel_fields_float(fields, reel_json_get(matrix, "a"), 1);
    m.b = reel_fields_float(fields, reel_json_get(matrix, "b"), 0);
    m.c = reel_fields_float(fields, reel_json_get(matrix, "c"), 0);
    m.d = reel_fields_float(fields, reel_json_get(matrix, "d"), 1);
    m.tx = reel_fields_float(fields, reel_json_get(matrix, "tx"), 0);
    m.ty = reel_fields_float(fields, reel_json_get(matrix, "ty"), 0);
    return m;
}

static reel_color_transform timelines_read_color(reel_json_reader *reader, const reel_json *value) {
    reel_fields *fields = &reader->fields;
    const reel_json *terms = reel_fields_as(fields, value, REEL_JSON_OBJECT);
    reel_color_transform color = reel_color_identity();
    const float *by = color.multiply;
    reel_fields_floats(fields, reel_json_get(terms, "mult_color"), color.multiply, 4);
    /* The example published with the swf_animation format writes all zeros to mean no change. */
    if (!reader->versioned && by[0] == 0 && by[1] == 0 && by[2] == 0 && by[3] == 0) color = reel_color_identity();
    reel_fields_floats(fields, reel_json_get(terms, "add_color"), color.add, 4);
    return color;
}

static uint32_t timelines_read_style(reel_json_reader *reader, const reel_json *key, const reel_json *transform) {
    reel_fields *fields = &reader->fields;
    reel_style style = {.color = timelines_read_color(reader, reel_json_get(transform, "color_transform"))};
    style.blend = (uint8_t)reel_fields_choice(fields, reel_json_get(key, "blend_mode"), reel_blend_names);
    style.filters = reel_read_filters(reader, reel_json_get(key, "filters"));
    style.name = reel_reader_string(reader, reel_fields_string(fields, reel_json_get(key, "name"), ""));
    style.clip_depth = reel_fields_integer(fields, reel_json_get(key, "clip_depth"), UINT32_MAX, 0);
    style.ratio = (uint16_t)reel_fields_integer(fields, reel_json_get(key, "ratio"), UINT16_MAX, 0);
    style.hidden = !reel_fields_bool(fields, reel_json_get(key, "visible"), true);
    uint32_t row = 0;
    if (!fields->failed) reel_fields_allocated(fields, reel_builder_style(&reader->builder, &style, &row));
    return row;
}

/* A key is cut to `frame_count`, so that a timeline can be shortened by changing one number. */
static void timelines_read_key(reel_json_reader *reader, const reel_json *value, uint32_t first, uint32_t frame_count) {
    reel_fields *fields = &reader->fields;
    reel_movie_data *data = &reader->builder.data;
    const reel_json *transform = reel_fields_as(fields, reel_json_get(value, "transform"), REEL_JSON_OBJECT);
    if (!transform) transform = value;
    reel_key key;
    key.symbol = reel_reader_symbol(reader, reel_fields_id(fields, reel_fields_need(fields, value, "id")));
    key.start = reel_fields_integer(fields, reel_fields_need(fields, value, "place_frame"), REEL_MAX_FRAMES, 0);
    key.duration = reel_fields_integer(fields, reel_fields_need(fields, value, "duration"), REEL_MAX_FRAMES, 0);
    key.matrix = timelines_read_matrix(fields, reel_json_get(transform, "matrix"));
    key.style = timelines_read_style(reader, value, transform);
    if (fields->failed || key.duration == 0 || key.start >= frame_count) return;
    if (key.duration > frame_count - key.start) key.duration = frame_count - key.start;

    reel_key *previous = data->keys.count > first ? &data->keys.items[data->keys.count - 1] : NULL;
    if (previous && key.start < previous->start + previous->duration) {
        if (reader->versioned || key.start < previous->start) {
            reel_fields_fail(fields, value, REEL_BAD_VALUE, "it starts on frame %u, before the previous key ends",
                             (unsigned)key.start);
            return;
        }
        /* Other writers' keys may overlap. The earlier one is then cut short. */
        previous->duration = key.start - previous->start;
        if (previous->duration == 0) previous = --data->keys.count > first ? previous - 1 : NULL;
    }
    key.placed =
        reel_fields_integer(fields, reel_json_get(value, "placed"), key.start, reel_default_placed(&key, previous));
    REEL_READER_PUSH(reader, keys, key);
}

static int timelines_compare_depths(const void *left, const void *right) {
    uint32_t a = ((const reel_lane *)left)->depth, b = ((const reel_lane *)right)->depth;
    return (a > b) - (a < b);
}

static reel_range timelines_read_lanes(reel_json_reader *reader, const reel_json *lines, uint32_t frame_count) {
    reel_fields *fields = &reader->fields;
    reel_movie_data *data = &reader->builder.data;
    reel_range lanes = {data->lanes.count, reel_fields_count(lines)};
    for (uint32_t i = 0; i < lanes.count && !fields->failed; i++) {
        const reel_json *line = &lines->items[i];
        reel_lane lane = {reel_fields_key_number(fields, line, "a depth"), {data->keys.count, 0}};
        if (line->type == REEL_JSON_OBJECT) line = reel_fields_need(fields, line, "frames");
        const reel_json *keys = reel_fields_as(fields, line, REEL_JSON_ARRAY);
        for (uint32_t k = 0; k < reel_fields_count(keys) && !fields->failed; k++) {
            timelines_read_key(reader, &keys->items[k], lane.keys.first, frame_count);
        }
        lane.keys.count = data->keys.count - lane.keys.first;
        REEL_READER_PUSH(reader, lanes, lane);
    }
    if (fields->failed || lanes.count < 2) return lanes;
    reel_lane *rows = data->lanes.items + lanes.first;
    qsort(rows, lanes.count, sizeof *rows, timelines_compare_depths);
    for (uint32_t i = 1; i < lanes.count; i++) {
        if (rows[i].depth != rows[i - 1].depth) continue;
        reel_fields_fail(fields, lines, REEL_DUPLICATE_NAME, "depth %u is there twice", (unsigned)rows[i].depth);
    }
    return lanes;
}

/* The frame of item `index` in a list that is in order of time. REEL_NONE past the end of the list, or on failure. */
static uint32_t timelines_frame_of(reel_fields *fields, const reel_json *list, uint32_t index, uint32_t frame_count) {
    if (index >= reel_fields_count(list)) return REEL_NONE;
    const reel_json *value = reel_fields_need(fields, &list->items[index], "frame");
    uint32_t frame = reel_fields_integer(fields, value, frame_count > 0 ? frame_count - 1 : 0, 0);
    if (!fields->failed && index > 0 && frame < reel_json_get(&list->items[index - 1], "frame")->number) {
        reel_fields_fail(fields, value, REEL_BAD_VALUE, "it is earlier than the one before it");
    }
    return fields->failed ? REEL_NONE : frame;
}

static void timelines_add_label(reel_json_reader *reader, const reel_json *item, uint32_t frame, const char *prefix) {
    reel_fields *fields = &reader->fields;
    reel_buffer name = {.allocator = *reader->allocator};
    reel_buffer_text(&name, prefix);
    reel_buffer_text(&name, reel_fields_string(fields, reel_fields_need(fields, item, "name"), ""));
    if (reel_fields_allocated(fields, !name.failed)) {
        const reel_json *playback = reel_fields_as(fields, reel_json_get(item, "playback"), REEL_JSON_OBJECT);
        const char *text = name.data ? name.data : "";
        reel_label label = {frame,
                            playback ? reel_read_playback(reader, playback, text) : reel_reader_string(reader, text)};
        REEL_READER_PUSH(reader, labels, label);
    }
    reel_buffer_free(&name);
}

/* Merges the file's labels and events by frame, since the movie keeps them in one table. */
static reel_range timelines_read_labels(reel_json_reader *reader, const reel_json *timeline, uint32_t frame_count) {
    reel_fields *fields = &reader->fields;
    const reel_json *labels = reel_fields_as(fields, reel_json_get(timeline, "labels"), REEL_JSON_ARRAY);
    const reel_json *events = reel_fields_as(fields, reel_json_get(timeline, "events"), REEL_JSON_ARRAY);
    uint32_t first = reader->builder.data.labels.count;
    for (uint32_t label = 0, event = 0;;) {
        uint32_t label_frame = timelines_frame_of(fields, labels, label, frame_count);
        uint32_t event_frame = timelines_frame_of(fields, events, event, frame_count);
        if (fields->failed || (label_frame == REEL_NONE && event_frame == REEL_NONE)) break;
        if (label_frame <= event_frame) {
            timelines_add_label(reader, &labels->items[label++], label_frame, "");
        } else {
            timelines_add_label(reader, &events->items[event++], event_frame, REEL_EVENT_PREFIX);
        }
    }
    return (reel_range){first, reader->builder.data.labels.count - first};
}

static reel_range timelines_read_actions(reel_json_reader *reader, const reel_json *timeline, uint32_t frame_count) {
    reel_fields *fields = &reader->fields;
    const reel_json *list = reel_fields_as(fields, reel_json_get(timeline, "actions"), REEL_JSON_ARRAY);
    uint32_t first = reader->builder.data.actions.count;
    bool leaves = false;
    for (uint32_t i = 0; i < reel_fields_count(list) && !fields->failed; i++) {
        const reel_json *item = &list->items[i];
        reel_action action = {.frame = timelines_frame_of(fields, list, i, frame_count)};
        action.type = reel_fields_choice(fields, reel_fields_need(fields, item, "type"), reel_action_names);
        if (action.type == REEL_ACTION_LEAVE) {
            action.target = reel_reader_animation(reader, reel_fields_need(fields, item, "target"));
            leaves = true;
        } else if (action.type != REEL_ACTION_STOP && action.type != REEL_ACTION_PLAY) {
            action.target = reel_fields_integer(fields, reel_fields_need(fields, item, "target"), frame_count - 1, 0);
        }
        REEL_READER_PUSH(reader, actions, action);
    }
    const reel_json *next = reel_fields_as(fields, reel_json_get(timeline, "next"), REEL_JSON_STRING);
    if (next && !leaves && frame_count > 0) {
        reel_action action = {frame_count - 1, REEL_ACTION_LEAVE, reel_reader_animation(reader, next)};
        REEL_READER_PUSH(reader, actions, action);
    }
    return (reel_range){first, reader->builder.data.actions.count - first};
}

uint32_t reel_read_timeline(reel_json_reader *reader, const reel_json *timeline, const reel_json *total_frames) {
    reel_fields *fields = &reader->fields;
    reel_movie_data *data = &reader->builder.data;
    const reel_json *lines = reel_json_get(timeline, "timelines");
    if (!lines) lines = reel_fields_need(fields, timeline, "time_lines");
    const reel_json *own_length = reel_json_get(timeline, "total_frames");
    uint32_t length = reel_fields_integer(fields, own_length ? own_length : total_frames, REEL_MAX_FRAMES, REEL_NONE);

    uint32_t first_key = data->keys.count;
    reel_timeline row = {.frame_count = length == REEL_NONE ? 0 : length};
    row.lanes = timelines_read_lanes(reader, reel_fields_as(fields, lines, REEL_JSON_OBJECT), length);
    for (uint32_t i = first_key; length == REEL_NONE && i < data->keys.count; i++) {
        uint32_t end = data->keys.items[i].start + data->keys.items[i].duration;
        if (end > row.frame_count) row.frame_count = end;
    }
    row.labels = timelines_read_labels(reader, timeline, row.frame_count);
    row.actions = timelines_read_actions(reader, timeline, row.frame_count);
    row.scale_grid = reel_reader_rect(reader, reel_json_get(timeline, "scale_grid"));
    REEL_READER_PUSH(reader, timelines, row);
    return data->timelines.count - 1;
}
