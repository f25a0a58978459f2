/* Reads a SWF's bytes and bits. Bounds are checked here and nowhere else. Reading past the end marks the stream
 * `failed` and gives zeros, so test that once for each record, and in every loop whose length the file controls. */
#ifndef REEL_SWF_STREAM_H
#define REEL_SWF_STREAM_H

#include "swf/timeline.h"

typedef struct swf_stream {
    const uint8_t *at, *end;
    uint64_t bits; /* The low `bit_count` are unread. Reading whole bytes drops them. */
    uint32_t bit_count;
    bool failed;
} swf_stream;

static inline swf_stream swf_stream_over(const uint8_t *data, size_t size) {
    return (swf_stream){.at = data, .end = data + size};
}

static inline size_t swf_left(const swf_stream *in) {
    return (size_t)(in->end - in->at);
}

static inline void swf_align_byte(swf_stream *in) {
    in->bit_count = 0;
}

static inline void swf_stream_fail(swf_stream *in) {
    in->failed = true;
    in->at = in->end;
}

/* Takes `count` bytes. If there are not that many, the stream fails and the result is NULL. */
static inline const uint8_t *swf_take(swf_stream *in, size_t count) {
    swf_align_byte(in);
    if (!in->at || count > swf_left(in)) {
        swf_stream_fail(in);
        return NULL;
    }
    in->at += count;
    return in->at - count;
}

static inline reel_bytes swf_take_rest(swf_stream *in) {
    reel_bytes rest = {in->at, swf_left(in)};
    swf_take(in, rest.size);
    return rest;
}

static inline uint8_t swf_u8(swf_stream *in) {
    const uint8_t *p = swf_take(in, 1);
    return p ? p[0] : 0;
}

static inline uint16_t swf_u16(swf_stream *in) {
    const uint8_t *p = swf_take(in, 2);
    return p ? (uint16_t)(p[0] | p[1] << 8) : 0;
}

static inline int16_t swf_s16(swf_stream *in) {
    return (int16_t)swf_u16(in);
}

static inline uint32_t swf_u32(swf_stream *in) {
    const uint8_t *p = swf_take(in, 4);
    return p ? p[0] | (uint32_t)p[1] << 8 | (uint32_t)p[2] << 16 | (uint32_t)p[3] << 24 : 0;
}

/* Reads `count` bits, at most 32. */
static inline uint32_t swf_bits(swf_stream *in, uint32_t count) {
    while (in->bit_count < count) {
        if (in->at == in->end) {
            in->failed = true;
            in->bit_count = 0;
            return 0;
        }
        in->bits = in->bits << 8 | *in->at++;
        in->bit_count += 8;
    }
    in->bit_count -= count;
    return (uint32_t)(in->bits >> in->bit_count & (((uint64_t)1 << count) - 1));
}

static inline int32_t swf_signed_bits(swf_stream *in, uint32_t count) {
    int64_t sign = ((int64_t)1 << count) >> 1;
    return (int32_t)((swf_bits(in, count) ^ sign) - sign);
}

/* The next `count` bytes as a stream of their own. If there are not that many, both streams fail. */
swf_stream swf_substream(swf_stream *in, size_t count);
/* Seven bits a byte, lowest first. */
uint32_t swf_varint(swf_stream *in);
float swf_fixed8(swf_stream *in);
float swf_fixed16(swf_stream *in);
/* Gives 0 for an infinity or a NaN. */
float swf_float(swf_stream *in);
/* The bytes up to a NUL or the stream's end, in the file's own encoding. */
reel_bytes swf_raw_string(swf_stream *in);

swf_rect swf_read_rect(swf_stream *in);
swf_matrix swf_read_matrix(swf_stream *in);
swf_color swf_read_color(swf_stream *in, bool has_alpha);
swf_color_transform swf_read_color_transform(swf_stream *in, bool has_alpha);

static inline int32_t swf_clamp_coordinate(int64_t value) {
    if (value > SWF_MAX_COORDINATE) return SWF_MAX_COORDINATE;
    return value < -SWF_MAX_COORDINATE ? -SWF_MAX_COORDINATE : (int32_t)value;
}

#endif
