/* The SWF writer's numbers, rectangles, matrices and tags. */
#include <libdeflate.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/swf_writer_state.h"

void writer_die(const char *cause) {
    fprintf(stderr, "SWF writer: %s\n", cause);
    abort();
}

void put_bytes(bit_writer *out, const void *data, size_t size) {
    out->free_bits = 0;
    if (size > 0) reel_buffer_append(&out->bytes, data, size);
    if (out->bytes.failed) writer_die("out of memory");
}

void put_u8(bit_writer *out, uint32_t value) {
    put_bytes(out, &(uint8_t){(uint8_t)value}, 1);
}

void put_u16(bit_writer *out, uint32_t value) {
    put_bytes(out, (uint8_t[]){(uint8_t)value, (uint8_t)(value >> 8)}, 2);
}

void put_u32(bit_writer *out, uint32_t value) {
    put_u16(out, value);
    put_u16(out, value >> 16);
}

void put_varint(bit_writer *out, uint32_t value) {
    for (; value >= 0x80; value >>= 7) put_u8(out, value | 0x80);
    put_u8(out, value);
}

void put_string(bit_writer *out, const char *text) {
    put_bytes(out, text, strlen(text) + 1);
}

void put_bits(bit_writer *out, int64_t value, uint32_t count) {
    while (count-- > 0) {
        if (out->free_bits == 0) {
            put_u8(out, 0);
            out->free_bits = 8;
        }
        out->free_bits--;
        ((uint8_t *)out->bytes.data)[out->bytes.size - 1] |=
            (uint8_t)(((uint64_t)value >> count & 1) << out->free_bits);
    }
}

void put_part(bit_writer *out, bit_writer *part) {
    put_bytes(out, part->bytes.data, part->bytes.size);
    reel_buffer_free(&part->bytes);
    *part = (bit_writer){0};
}

void put_zlib(bit_writer *out, reel_bytes data) {
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(6);
    size_t room = libdeflate_zlib_compress_bound(deflater, data.size);
    void *packed = malloc(room);
    if (!deflater || !packed) writer_die("out of memory");
    put_bytes(out, packed, libdeflate_zlib_compress(deflater, data.data, data.size, packed, room));
    libdeflate_free_compressor(deflater);
    free(packed);
}

void put_color(bit_writer *out, uint32_t color, bool has_alpha) {
    uint8_t bytes[] = {(uint8_t)(color >> 24), (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color};
    put_bytes(out, bytes, has_alpha ? 4 : 3);
}

int32_t to_twips(double pixels) {
    return (int32_t)lround(pixels * SWF_TWIPS);
}

uint32_t signed_bits(const int32_t *values, size_t count) {
    uint32_t bits = 1;
    for (size_t i = 0; i < count; i++) {
        while (values[i] < -((int64_t)1 << (bits - 1)) || values[i] >= (int64_t)1 << (bits - 1)) bits++;
    }
    if (bits > 31) writer_die("a number is too large for a SWF");
    return bits;
}

static void put_sized(bit_writer *out, const int32_t *values, size_t count) {
    uint32_t bits = signed_bits(values, count);
    put_bits(out, bits, 5);
    for (size_t i = 0; i < count; i++) put_bits(out, values[i], bits);
}

void put_rect(bit_writer *out, reel_rect rect) {
    out->free_bits = 0;
    int32_t sides[] = {to_twips(rect.x), to_twips(rect.x + rect.width), to_twips(rect.y),
                       to_twips(rect.y + rect.height)};
    put_sized(out, sides, 4);
    out->free_bits = 0;
}

bool is_zero_matrix(reel_matrix m) {
    return m.a == 0 && m.b == 0 && m.c == 0 && m.d == 0 && m.tx == 0 && m.ty == 0;
}

static void put_fixed_pair(bit_writer *out, float first, float second, float plain) {
    bool needed = first != plain || second != plain;
    put_bits(out, needed, 1);
    if (needed) put_sized(out, (int32_t[]){(int32_t)lround(first * 65536.0), (int32_t)lround(second * 65536.0)}, 2);
}

void put_matrix(bit_writer *out, reel_matrix matrix) {
    if (is_zero_matrix(matrix)) matrix = reel_matrix_identity();
    out->free_bits = 0;
    put_fixed_pair(out, matrix.a, matrix.d, 1);
    put_fixed_pair(out, matrix.b, matrix.c, 0);
    put_sized(out, (int32_t[]){to_twips(matrix.tx), to_twips(matrix.ty)}, 2);
    out->free_bits = 0;
}

void put_tag(bit_writer *out, int code, bit_writer *contents) {
    size_t size = contents->bytes.size;
    /* The player wants bitmaps in the long form, however small. */
    bool is_long = size >= 63 || code == SWF_TAG_LOSSLESS || code == SWF_TAG_LOSSLESS2;
    put_u16(out, (uint32_t)code << 6 | (is_long ? 63 : (uint32_t)size));
    if (is_long) put_u32(out, (uint32_t)size);
    put_part(out, contents);
}
