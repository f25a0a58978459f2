/* Reads the SWF format's compound values: numbers, strings, rectangles, matrices and colours. */
#include "swf/stream.h"

#include <math.h>
#include <string.h>

swf_stream swf_substream(swf_stream *in, size_t count) {
    const uint8_t *data = swf_take(in, count);
    return data ? swf_stream_over(data, count) : *in;
}

uint32_t swf_varint(swf_stream *in) {
    uint32_t value = 0;
    for (uint32_t shift = 0; shift < 35; shift += 7) {
        uint8_t byte = swf_u8(in);
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (!(byte & 0x80)) break;
    }
    return value;
}

float swf_fixed8(swf_stream *in) {
    return (float)swf_s16(in) / 256;
}

float swf_fixed16(swf_stream *in) {
    return (float)(int32_t)swf_u32(in) / 65536;
}

float swf_float(swf_stream *in) {
    uint32_t bits = swf_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return isfinite(value) ? value : 0;
}

reel_bytes swf_raw_string(swf_stream *in) {
    const uint8_t *nul = memchr(in->at, 0, swf_left(in));
    reel_bytes text = {in->at, nul ? (size_t)(nul - in->at) : swf_left(in)};
    swf_take(in, text.size + (nul ? 1 : 0));
    return text;
}

swf_rect swf_read_rect(swf_stream *in) {
    swf_rect rect;
    swf_align_byte(in);
    uint32_t bits = swf_bits(in, 5);
    rect.x_min = swf_signed_bits(in, bits);
    rect.x_max = swf_signed_bits(in, bits);
    rect.y_min = swf_signed_bits(in, bits);
    rect.y_max = swf_signed_bits(in, bits);
    swf_align_byte(in);
    return rect;
}

static void read_fixed_pair(swf_stream *in, float *first, float *second) {
    uint32_t bits = swf_bits(in, 5);
    *first = (float)swf_signed_bits(in, bits) / 65536;
    *second = (float)swf_signed_bits(in, bits) / 65536;
}

swf_matrix swf_read_matrix(swf_stream *in) {
    swf_matrix matrix = {.a = 1, .d = 1};
    swf_align_byte(in);
    if (swf_bits(in, 1)) read_fixed_pair(in, &matrix.a, &matrix.d);
    if (swf_bits(in, 1)) read_fixed_pair(in, &matrix.b, &matrix.c);
    uint32_t bits = swf_bits(in, 5);
    matrix.tx = swf_signed_bits(in, bits);
    matrix.ty = swf_signed_bits(in, bits);
    swf_align_byte(in);
    return matrix;
}

swf_color swf_read_color(swf_stream *in, bool has_alpha) {
    const uint8_t *p = swf_take(in, has_alpha ? 4 : 3);
    if (!p) return (swf_color){0};
    return (swf_color){p[0], p[1], p[2], has_alpha ? p[3] : 255};
}

swf_color_transform swf_read_color_transform(swf_stream *in, bool has_alpha) {
    swf_color_transform color = {.multiply = {256, 256, 256, 256}};
    swf_align_byte(in);
    bool has_add = swf_bits(in, 1);
    bool has_multiply = swf_bits(in, 1);
    uint32_t bits = swf_bits(in, 4);
    int channels = has_alpha ? 4 : 3;
    for (int i = 0; has_multiply && i < channels; i++) color.multiply[i] = (int16_t)swf_signed_bits(in, bits);
    for (int i = 0; has_add && i < channels; i++) color.add[i] = (int16_t)swf_signed_bits(in, bits);
    swf_align_byte(in);
    return color;
}
