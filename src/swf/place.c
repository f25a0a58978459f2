/* Reads place and remove tags with their filters, and buttons, whose states are lists of placements too. */
#include "swf/reader.h"

enum {
    PLACE_CLIP_ACTIONS = 0x80,
    PLACE_FILTERS = 0x01, /* From here on, PlaceObject3's second byte. */
    PLACE_BLEND = 0x02,
    PLACE_CACHE = 0x04,
    PLACE_CLASS = 0x08,
    PLACE_IMAGE = 0x10,
    PLACE_VISIBLE = 0x20,
    PLACE_BACKGROUND = 0x40,
    BUTTON_UP = 0x01,
    BUTTON_FILTERS = 0x10,
    BUTTON_BLEND = 0x20,
    EVENT_LOAD = 0x01, /* From here on, the events of a clip action. */
    EVENT_ENTER_FRAME = 0x02,
    EVENT_INITIALIZE = 0x4000,
    EVENT_KEY_PRESS = 0x20000,
    EVENT_CONSTRUCT = 0x40000,
    FIRST_WIDE_EVENTS_VERSION = 6,
    FIRST_VISIBLE_VERSION = 11,
    STOP_VALUES = 5,
    COLOR_MATRIX_VALUES = 20,
};

static float *allocate_values(swf_reader *reader, swf_filter *filter, uint32_t count) {
    float *values = swf_allocate(reader, count, sizeof *values);
    filter->values = values;
    filter->value_count = values ? count : 0;
    return values;
}

static void read_gradient_stops(swf_reader *reader, swf_stream *in, swf_filter *filter) {
    uint32_t count = swf_u8(in);
    const uint8_t *colors = swf_take(in, 4 * count);
    const uint8_t *ratios = swf_take(in, count);
    float *values = colors && ratios ? allocate_values(reader, filter, STOP_VALUES * count) : NULL;
    for (uint32_t i = 0; values && i < count; i++) {
        values[STOP_VALUES * i] = ratios[i];
        for (uint32_t channel = 0; channel < 4; channel++)
            values[STOP_VALUES * i + 1 + channel] = colors[4 * i + channel];
    }
}

static void read_convolution(swf_reader *reader, swf_stream *in, swf_filter *filter) {
    uint32_t columns = swf_u8(in);
    uint32_t rows = swf_u8(in);
    uint32_t count = 4 + columns * rows;
    swf_stream numbers = swf_substream(in, (count - 2) * sizeof(float));
    float *values = in->failed ? NULL : allocate_values(reader, filter, count);
    if (!values) return;
    values[0] = (float)columns;
    values[1] = (float)rows;
    for (uint32_t i = 2; i < count; i++) values[i] = swf_float(&numbers);
    filter->color = swf_read_color(in, true);
    filter->flags = swf_u8(in);
}

static void read_color_matrix(swf_reader *reader, swf_stream *in, swf_filter *filter) {
    float *values = allocate_values(reader, filter, COLOR_MATRIX_VALUES);
    for (uint32_t i = 0; i < filter->value_count; i++) values[i] = swf_float(in);
}

static void read_filter(swf_reader *reader, swf_stream *in, swf_filter *filter) {
    filter->type = (reel_filter_type)swf_u8(in);
    switch (filter->type) {
    case REEL_FILTER_CONVOLUTION: read_convolution(reader, in, filter); return;
    case REEL_FILTER_COLOR_MATRIX: read_color_matrix(reader, in, filter); return;
    case REEL_FILTER_BLUR: break;
    case REEL_FILTER_BEVEL: /* The specification lists the shadow colour first, but Flash writes the highlight first. */
        filter->highlight = swf_read_color(in, true);
        filter->color = swf_read_color(in, true);
        break;
    case REEL_FILTER_DROP_SHADOW:
    case REEL_FILTER_GLOW: filter->color = swf_read_color(in, true); break;
    case REEL_FILTER_GRADIENT_GLOW:
    case REEL_FILTER_GRADIENT_BEVEL: read_gradient_stops(reader, in, filter); break;
    default: swf_stream_fail(in); return;
    }
    filter->blur_x = swf_fixed16(in);
    filter->blur_y = swf_fixed16(in);
    if (filter->type != REEL_FILTER_BLUR && filter->type != REEL_FILTER_GLOW) {
        filter->angle = swf_fixed16(in);
        filter->distance = swf_fixed16(in);
    }
    if (filter->type != REEL_FILTER_BLUR) filter->strength = (float)swf_u16(in) / 256;
    filter->flags = swf_u8(in);
}

static void read_filters(swf_reader *reader, swf_stream *in, swf_change *change) {
    uint8_t count = swf_u8(in);
    if (count > swf_left(in)) swf_stream_fail(in);
    swf_filter *filters = in->failed ? NULL : swf_allocate(reader, count, sizeof *filters);
    if (!filters) return;
    for (uint32_t i = 0; i < count && !in->failed; i++) read_filter(reader, in, &filters[i]);
    change->flags |= SWF_HAS_FILTERS;
    change->filters = filters;
    change->filter_count = count;
}

static void read_blend(swf_stream *in, swf_change *change) {
    uint8_t mode = swf_u8(in);
    change->flags |= SWF_HAS_BLEND;
    change->blend = mode >= 1 && mode <= REEL_BLEND_HARD_LIGHT + 1 ? (uint8_t)(mode - 1) : REEL_BLEND_NORMAL;
}

static uint32_t read_events(const swf_reader *reader, swf_stream *in) {
    return reader->file->version >= FIRST_WIDE_EVENTS_VERSION ? swf_u32(in) : swf_u16(in);
}

/* Reads an instance's own scripts. The only effect that is kept is setting its visibility, as in `onClipEvent(load) {
 * _visible = false }`. */
static void read_clip_actions(swf_reader *reader, swf_stream in, swf_change *change) {
    swf_storage *storage = reader->storage;
    uint32_t first = storage->actions.count, other_scripts = reader->other_scripts;
    bool has_other_code = reader->desc->no_scripts || reader->is_as3;
    swf_u16(&in);
    read_events(reader, &in); /* The union of the events that follow. */
    for (uint32_t events; !reader->desc->no_scripts && !reader->is_as3 && (events = read_events(reader, &in)) != 0;) {
        swf_stream code = swf_substream(&in, swf_u32(&in));
        if (events & EVENT_KEY_PRESS) swf_u8(&code);
        bool always_runs = events & (EVENT_LOAD | EVENT_ENTER_FRAME | EVENT_INITIALIZE | EVENT_CONSTRUCT);
        has_other_code |= !always_runs || code.failed;
        reader->nesting++; /* Here `_root` is never the clip itself. */
        if (always_runs && !code.failed) swf_read_frame_script(reader, code, 0);
        reader->nesting--;
    }
    for (uint32_t i = first; i < storage->actions.count; i++) {
        const swf_action *action = &storage->actions.items[i];
        if (action->type >= SWF_ACTION_HIDE && !action->label) {
            change->flags |= SWF_HAS_VISIBLE;
            change->visible = action->type == SWF_ACTION_SHOW;
        } else {
            has_other_code = true;
        }
    }
    storage->actions.count = first;
    if (has_other_code && reader->other_scripts == other_scripts) swf_other_script(reader);
}

static swf_change read_first_place(swf_stream *in) {
    swf_change change = {.flags = SWF_OVERWRITE | SWF_HAS_CHARACTER | SWF_HAS_MATRIX};
    change.character = swf_u16(in);
    change.depth = swf_u16(in);
    change.matrix = swf_read_matrix(in);
    if (swf_left(in) > 0) {
        change.flags |= SWF_HAS_COLOR;
        change.color = swf_read_color_transform(in, false);
    }
    return change;
}

static swf_change read_place(swf_reader *reader, swf_stream *in, bool has_more_flags) {
    uint8_t flags = swf_u8(in); /* The low seven bits match swf_change_flag. */
    uint8_t more = has_more_flags ? swf_u8(in) : 0;
    swf_change change = {.flags = flags & ~PLACE_CLIP_ACTIONS, .depth = swf_u16(in)};
    if ((more & PLACE_CLASS) || ((more & PLACE_IMAGE) && !(flags & (SWF_HAS_CHARACTER | SWF_MOVE)))) {
        change.flags |= SWF_HAS_CLASS;
        change.class_name = swf_read_string(reader, in);
    }
    if (flags & SWF_HAS_CHARACTER) change.character = swf_u16(in);
    if (flags & SWF_HAS_MATRIX) change.matrix = swf_read_matrix(in);
    if (flags & SWF_HAS_COLOR) change.color = swf_read_color_transform(in, true);
    if (flags & SWF_HAS_RATIO) change.ratio = swf_u16(in);
    if (flags & SWF_HAS_NAME) change.name = swf_read_string(reader, in);
    if (flags & SWF_HAS_CLIP_DEPTH) change.clip_depth = swf_u16(in);
    if (more & PLACE_FILTERS) read_filters(reader, in, &change);
    if (more & PLACE_BLEND) read_blend(in, &change);
    /* Some tools set these flags and leave out the bytes. */
    if (more & PLACE_CACHE) {
        change.flags |= SWF_HAS_CACHED;
        change.cached = swf_left(in) == 0 || swf_u8(in) != 0;
    }
    if ((more & PLACE_VISIBLE) && swf_left(in) > 0) {
        if (reader->file->version >= FIRST_VISIBLE_VERSION) change.flags |= SWF_HAS_VISIBLE;
        change.visible = swf_u8(in) != 0;
    }
    if ((more & PLACE_BACKGROUND) && swf_left(in) >= 4 && swf_read_color(in, true).a > 0) change.flags |= SWF_OPAQUE;
    if (flags & PLACE_CLIP_ACTIONS) read_clip_actions(reader, *in, &change);
    return change;
}

swf_change swf_read_change(swf_reader *reader, swf_stream *in, swf_tag_code code) {
    if (code == SWF_TAG_PLACE) return read_first_place(in);
    if (code != SWF_TAG_REMOVE && code != SWF_TAG_REMOVE2) return read_place(reader, in, code != SWF_TAG_PLACE2);
    if (code == SWF_TAG_REMOVE) swf_u16(in); /* The character, which the depth implies. */
    return (swf_change){.flags = SWF_REMOVE, .depth = swf_u16(in)};
}

static swf_change read_button_record(swf_reader *reader, swf_stream *in, int version, uint8_t flags) {
    swf_change change = {.flags = SWF_OVERWRITE | SWF_HAS_CHARACTER | SWF_HAS_MATRIX};
    change.character = swf_u16(in);
    change.depth = swf_u16(in);
    change.matrix = swf_read_matrix(in);
    if (version == 1) return change;
    change.flags |= SWF_HAS_COLOR;
    change.color = swf_read_color_transform(in, true);
    if (flags & BUTTON_FILTERS) read_filters(reader, in, &change);
    if (flags & BUTTON_BLEND) read_blend(in, &change);
    return change;
}

void swf_read_button(swf_reader *reader, swf_stream *in, int version, swf_timeline *timeline) {
    swf_storage *storage = reader->storage;
    uint32_t first = storage->changes.count;
    if (version == 2) swf_take(in, 3); /* The menu flag, and where the actions start. */
    uint16_t record = 0;
    for (uint8_t flags; !reader->failed && (flags = swf_u8(in)) != 0;) {
        swf_change change = read_button_record(reader, in, version, flags);
        change.record = record++;
        if ((flags & BUTTON_UP) && !in->failed && !SWF_PUSH(reader, &storage->changes, change)) break;
    }
    if (swf_left(in) > 1) swf_other_script(reader);
    timeline->frame_count = 1;
    timeline->change_count = storage->changes.count - first;
    timeline->changes = swf_keep(reader, storage->changes.items, first, timeline->change_count, sizeof(swf_change));
    storage->changes.count = first;
}
