/* The SWF writer's frames, sprites, buttons and names. */
#include <math.h>
#include <string.h>

#include "support/swf_writer_state.h"

static void put_fixed16(bit_writer *out, float value) {
    put_u32(out, (uint32_t)lround(value * 65536.0));
}

static void put_floats(bit_writer *out, const float *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        put_u32(out, bits);
    }
}

static void put_gradient_stops(bit_writer *out, const test_filter *filter) {
    put_u8(out, filter->value_count / 5);
    for (uint32_t i = 0; i < filter->value_count; i++) {
        if (i % 5 != 0) put_u8(out, (uint32_t)filter->values[i]);
    }
    for (uint32_t i = 0; i < filter->value_count; i += 5) put_u8(out, (uint32_t)filter->values[i]);
}

static void put_convolution(bit_writer *out, const test_filter *filter) {
    put_u8(out, (uint32_t)filter->values[0]);
    put_u8(out, (uint32_t)filter->values[1]);
    put_floats(out, filter->values + 2, filter->value_count - 2);
    put_color(out, filter->color, true);
    put_u8(out, (filter->flags & REEL_FILTER_CLAMP ? 2 : 0) | (filter->flags & REEL_FILTER_PRESERVE_ALPHA ? 1 : 0));
}

static void put_filter(bit_writer *out, const test_filter *filter) {
    uint32_t passes = filter->passes ? filter->passes : 1, flags = filter->flags;
    put_u8(out, filter->type);
    switch (filter->type) {
    case REEL_FILTER_CONVOLUTION: put_convolution(out, filter); return;
    case REEL_FILTER_COLOR_MATRIX: put_floats(out, filter->values, 20); return;
    case REEL_FILTER_BLUR: break;
    case REEL_FILTER_GRADIENT_GLOW:
    case REEL_FILTER_GRADIENT_BEVEL: put_gradient_stops(out, filter); break;
    default:
        if (filter->type == REEL_FILTER_BEVEL) put_color(out, filter->highlight, true);
        put_color(out, filter->color, true);
    }
    put_fixed16(out, filter->blur_x);
    put_fixed16(out, filter->blur_y);
    if (filter->type == REEL_FILTER_BLUR) {
        put_u8(out, passes << 3);
        return;
    }
    if (filter->type != REEL_FILTER_GLOW) {
        put_fixed16(out, filter->angle);
        put_fixed16(out, filter->distance);
    }
    put_u16(out, filter->strength != 0 ? (uint32_t)lroundf(filter->strength * 256) : 256);
    put_u8(out, passes | (flags & REEL_FILTER_INNER ? 0x80 : 0) | (flags & REEL_FILTER_KNOCKOUT ? 0x40 : 0) |
                    (flags & REEL_FILTER_HIDE_OBJECT ? 0 : 0x20) | (flags & REEL_FILTER_ON_TOP ? 0x10 : 0));
}

static bool has_color(const test_place *place) {
    for (int i = 0; i < 4; i++) {
        if (place->color.multiply[i] != 0 || place->color.add[i] != 0) return true;
    }
    return false;
}

static bool has_blend(const test_place *place) {
    return place->blend != REEL_BLEND_NORMAL || place->set_blend;
}

static void put_color_transform(bit_writer *out, const test_place *place, int channels) {
    reel_color_transform color = has_color(place) ? place->color : reel_color_identity();
    int32_t terms[8] = {0};
    for (int i = 0; i < channels; i++) {
        terms[i] = (int32_t)lroundf(color.multiply[i] * 256);
        terms[channels + i] = (int32_t)lroundf(color.add[i] * 255);
    }
    uint32_t bits = signed_bits(terms, 2 * (size_t)channels);
    out->free_bits = 0;
    put_bits(out, 0x30 | bits, 6);
    for (int i = 0; i < 2 * channels; i++) put_bits(out, terms[i], bits);
}

static void put_effects(bit_writer *out, const test_place *place) {
    if (place->filters) put_u8(out, place->filter_count);
    for (uint32_t i = 0; place->filters && i < place->filter_count; i++) put_filter(out, &place->filters[i]);
    if (has_blend(place)) put_u8(out, place->blend + 1);
}

static void put_first_place(bit_writer *out, const test_place *place) {
    put_u16(out, place->id);
    put_u16(out, place->depth);
    put_matrix(out, place->matrix);
}

void test_swf_place(test_swf *swf, test_place place) {
    bit_writer tag = {0};
    if (place.version == 1) {
        put_first_place(&tag, &place);
        if (has_color(&place)) put_color_transform(&tag, &place, 3);
        add_tag(swf, SWF_TAG_PLACE, &tag);
        return;
    }
    uint32_t flags = (!place.id || place.replace ? SWF_MOVE : 0) | (place.id ? SWF_HAS_CHARACTER : 0) |
                     (is_zero_matrix(place.matrix) ? 0 : SWF_HAS_MATRIX) | (has_color(&place) ? SWF_HAS_COLOR : 0) |
                     (place.ratio || place.set_ratio ? SWF_HAS_RATIO : 0) | (place.name ? SWF_HAS_NAME : 0) |
                     (place.clip_depth ? SWF_HAS_CLIP_DEPTH : 0);
    uint32_t more = (place.filters ? 1 : 0) | (has_blend(&place) ? 2 : 0) | (place.cached ? 4 : 0) |
                    (place.hide || place.show ? 0x20 : 0) | (place.background ? 0x40 : 0);
    bool is_third = more || place.version == 3;
    put_u8(&tag, flags);
    if (is_third) put_u8(&tag, more);
    put_u16(&tag, place.depth);
    if (place.id) put_u16(&tag, place.id);
    if (flags & SWF_HAS_MATRIX) put_matrix(&tag, place.matrix);
    if (flags & SWF_HAS_COLOR) put_color_transform(&tag, &place, 4);
    if (flags & SWF_HAS_RATIO) put_u16(&tag, place.ratio);
    if (place.name) put_string(&tag, place.name);
    if (place.clip_depth) put_u16(&tag, place.clip_depth);
    put_effects(&tag, &place);
    if (place.cached) put_u8(&tag, 1);
    if (place.hide || place.show) put_u8(&tag, place.show);
    if (place.background) put_color(&tag, place.background, true);
    add_tag(swf, is_third ? SWF_TAG_PLACE3 : SWF_TAG_PLACE2, &tag);
}

void test_swf_remove(test_swf *swf, uint16_t depth) {
    test_swf_tag(swf, SWF_TAG_REMOVE2, TEST_BYTES((uint8_t)depth, (uint8_t)(depth >> 8)));
}

void test_swf_label(test_swf *swf, const char *name) {
    test_swf_tag(swf, SWF_TAG_LABEL, (reel_bytes){name, strlen(name) + 1});
}

void test_swf_start_sound(test_swf *swf, uint16_t sound) {
    test_swf_tag(swf, SWF_TAG_START_SOUND, TEST_BYTES((uint8_t)sound, (uint8_t)(sound >> 8), 0));
}

void test_swf_show(test_swf *swf, uint32_t frames) {
    timeline_writer *timeline = open_timeline_of(swf);
    if (swf->timelines.count == 1 && timeline->frames == 0) swf->first_frame_end = timeline->tags.bytes.size;
    for (uint32_t i = 0; i < frames; i++) put_u16(&timeline->tags, SWF_TAG_SHOW_FRAME << 6);
    timeline->frames += frames;
}

uint16_t test_swf_begin_sprite(test_swf *swf) {
    WRITER_PUSH(&swf->timelines, (timeline_writer){.id = (uint16_t)swf->next_id});
    return (uint16_t)swf->next_id++;
}

uint16_t test_swf_end_sprite(test_swf *swf) {
    if (swf->timelines.count < 2) writer_die("no sprite is open");
    if (open_timeline_of(swf)->frames == 0) test_swf_show(swf, 1);
    timeline_writer *sprite = &swf->timelines.items[--swf->timelines.count];
    bit_writer tag = {0};
    put_u16(&tag, sprite->id);
    put_u16(&tag, sprite->frames);
    put_part(&tag, &sprite->tags);
    put_u16(&tag, SWF_TAG_END);
    put_tag(&swf->timelines.items[0].tags, SWF_TAG_SPRITE, &tag);
    return sprite->id;
}

static void put_button_record(bit_writer *out, int version, uint32_t states, const test_place *place) {
    if (!place->id) return;
    put_u8(out, states | (place->filters ? 0x10 : 0) | (has_blend(place) ? 0x20 : 0));
    put_first_place(out, place);
    if (version == 1) return;
    put_color_transform(out, place, 4);
    put_effects(out, place);
}

uint16_t test_swf_button(test_swf *swf, int version, test_place up, test_place over) {
    bit_writer tag = {0};
    if (version != 1) put_bytes(&tag, (uint8_t[3]){0}, 3);
    put_button_record(&tag, version, 0x0e, &over);
    put_button_record(&tag, version, 0x01, &up);
    put_u8(&tag, 0);
    if (version == 1) put_u8(&tag, 0);
    return add_definition(swf, version == 1 ? SWF_TAG_BUTTON : SWF_TAG_BUTTON2, &tag);
}

void test_swf_export(test_swf *swf, uint16_t id, const char *name) {
    bit_writer tag = {0};
    put_u16(&tag, 1);
    put_u16(&tag, id);
    put_string(&tag, name);
    put_tag(&swf->timelines.items[0].tags, SWF_TAG_EXPORT, &tag);
}

void test_swf_scaling_grid(test_swf *swf, uint16_t id, reel_rect grid) {
    bit_writer tag = {0};
    put_u16(&tag, id);
    put_rect(&tag, grid);
    put_tag(&swf->timelines.items[0].tags, SWF_TAG_SCALING_GRID, &tag);
}

static void put_labels(bit_writer *out, const swf_label *labels, uint32_t count) {
    put_varint(out, count);
    for (uint32_t i = 0; i < count; i++) {
        put_varint(out, labels[i].frame);
        put_string(out, labels[i].name);
    }
}

void test_swf_scenes(test_swf *swf, const swf_label *scenes, uint32_t scene_count, const swf_label *labels,
                     uint32_t label_count) {
    bit_writer tag = {0};
    put_labels(&tag, scenes, scene_count);
    put_labels(&tag, labels, label_count);
    add_tag(swf, SWF_TAG_SCENES, &tag);
}
