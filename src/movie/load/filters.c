/* Reads a key's filters from animation.json. */
#include <string.h>

#include "movie/format.h"
#include "movie/load/reader.h"

static void filters_set_value(reel_json_reader *reader, reel_filter *filter, uint32_t at, float value) {
    for (; filter->value_count <= at; filter->value_count++) {
        if (!reel_fields_allocated(&reader->fields, REEL_PUSH(reader->allocator, &reader->values, 0))) return;
    }
    reader->values.items[filter->first_value + at] = value;
}

static void filters_read_color(reel_fields *fields, const reel_json *value, uint8_t *color) {
    float numbers[4];
    if (!reel_fields_floats(fields, value, numbers, 4)) return;
    for (int i = 0; i < 4; i++) color[i] = (uint8_t)reel_fields_integer(fields, &value->items[i], 255, 0);
}

static void filters_read_stops(reel_json_reader *reader, const reel_json *value, reel_filter *filter) {
    reel_fields *fields = &reader->fields;
    const reel_json *stops = reel_fields_as(fields, value, REEL_JSON_ARRAY);
    if (reel_fields_count(stops) > 255) reel_fields_fail(fields, stops, REEL_OVER_LIMIT, "over the limit of 255 stops");
    for (uint32_t i = 0; i < reel_fields_count(stops) && !fields->failed; i++) {
        uint8_t stop[5] = {
            (uint8_t)reel_fields_integer(fields, reel_fields_need(fields, &stops->items[i], "ratio"), 255, 0)};
        filters_read_color(fields, reel_fields_need(fields, &stops->items[i], "color"), stop + 1);
        for (uint32_t part = 0; part < 5; part++) filters_set_value(reader, filter, i * 5 + part, stop[part]);
    }
}

/* A convolution's size has been read by now, as its first two values. */
static void filters_read_matrix(reel_json_reader *reader, const reel_json *value, reel_filter *filter, uint32_t first) {
    uint32_t count = 20;
    if (filter->type == REEL_FILTER_CONVOLUTION) {
        const float *size = reader->values.items + filter->first_value;
        count = (uint32_t)(size[0] * size[1]);
    }
    filters_set_value(reader, filter, first + count - 1, 0);
    if (reader->fields.failed) return;
    reel_fields_floats(&reader->fields, value, reader->values.items + filter->first_value + first, count);
}

static void filters_read_field(reel_json_reader *reader, const reel_json *value, const reel_filter_field *field,
                               reel_movie_filter *row) {
    reel_fields *fields = &reader->fields;
    uint8_t *member = (uint8_t *)row + field->at;
    switch (field->kind) {
    case REEL_FIELD_NUMBER: *(float *)(void *)member = reel_fields_float(fields, value, 0); break;
    case REEL_FIELD_COLOR: filters_read_color(fields, value, member); break;
    case REEL_FIELD_FLAGS: row->swf_flags = reel_fields_integer(fields, value, 255, 0); break;
    case REEL_FIELD_VALUE: {
        bool is_size = field->at < 2;
        float number =
            is_size ? (float)reel_fields_integer(fields, value, 255, 0) : reel_fields_float(fields, value, 0);
        filters_set_value(reader, &row->filter, field->at, number);
        break;
    }
    case REEL_FIELD_VALUES_FROM: filters_read_matrix(reader, value, &row->filter, field->at); break;
    case REEL_FIELD_STOPS: filters_read_stops(reader, value, &row->filter); break;
    }
}

static void filters_read_one(reel_json_reader *reader, const reel_json *wrapper) {
    reel_fields *fields = &reader->fields;
    if (wrapper->type != REEL_JSON_OBJECT || wrapper->count != 1) {
        reel_fields_fail(fields, wrapper, REEL_BAD_FORMAT,
                         "expected an object with one member, such as \"BlurFilter\"");
        return;
    }
    const reel_json *body = wrapper->items;
    reel_movie_filter row = {.filter.first_value = reader->values.count};
    while (strcmp(reel_filter_formats[row.filter.type].name, body->key) != 0) {
        if (++row.filter.type < REEL_FLASH_FILTER_COUNT) continue;
        reel_fields_fail(fields, body, REEL_BAD_VALUE, "there is no such filter");
        return;
    }
    for (const reel_filter_field *field = reel_filter_formats[row.filter.type].fields; field->name; field++) {
        const reel_json *value = reel_fields_need(fields, body, field->name);
        if (fields->failed) return;
        filters_read_field(reader, value, field, &row);
    }
    reel_fields_allocated(fields, REEL_PUSH(reader->allocator, &reader->filters, row));
}

reel_range reel_read_filters(reel_json_reader *reader, const reel_json *list) {
    reel_fields *fields = &reader->fields;
    reel_range range = {0};
    list = reel_fields_as(fields, list, REEL_JSON_ARRAY);
    if (reel_fields_count(list) == 0) return range;
    if (list->count > 255) reel_fields_fail(fields, list, REEL_OVER_LIMIT, "over the limit of 255 filters");
    reader->filters.count = reader->values.count = 0;
    for (uint32_t i = 0; i < list->count && !fields->failed; i++) filters_read_one(reader, &list->items[i]);
    if (fields->failed) return range;
    reel_fields_allocated(fields, reel_builder_filters(&reader->builder, reader->filters.items, reader->filters.count,
                                                       reader->values.items, &range));
    return range;
}
