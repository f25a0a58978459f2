/* The inside of the SWF writer. */
#ifndef REEL_TEST_SWF_WRITER_STATE_H
#define REEL_TEST_SWF_WRITER_STATE_H

#include "base/array.h"
#include "base/buffer.h"
#include "support/swf_writer.h"

/* Starts zeroed. Writing whole bytes first pads the last one. */
typedef struct bit_writer {
    reel_buffer bytes;
    uint32_t free_bits; /* In the last byte. */
} bit_writer;

_Noreturn void writer_die(const char *cause);
#define WRITER_PUSH(array, ...) (REEL_PUSH(NULL, array, __VA_ARGS__) ? (void)0 : writer_die("out of memory"))

void put_bytes(bit_writer *out, const void *data, size_t size);
void put_u8(bit_writer *out, uint32_t value);
void put_u16(bit_writer *out, uint32_t value);
void put_u32(bit_writer *out, uint32_t value);
void put_varint(bit_writer *out, uint32_t value);
void put_string(bit_writer *out, const char *text);
void put_bits(bit_writer *out, int64_t value, uint32_t count);
/* Appends `part`, and empties it. */
void put_part(bit_writer *out, bit_writer *part);
void put_zlib(bit_writer *out, reel_bytes data);
void put_color(bit_writer *out, uint32_t color, bool has_alpha);
void put_rect(bit_writer *out, reel_rect rect);
/* All 0 is the identity. */
void put_matrix(bit_writer *out, reel_matrix matrix);
/* Empties `contents`. */
void put_tag(bit_writer *out, int code, bit_writer *contents);

int32_t to_twips(double pixels);
/* The bits that the largest of these takes, with its sign. */
uint32_t signed_bits(const int32_t *values, size_t count);
bool is_zero_matrix(reel_matrix matrix);

/* Writes a path's records. */
typedef struct path_writer {
    bit_writer records;
    double scale; /* Twips to a unit of the path. */
    uint32_t fill_bits, stroke_bits;
    swf_point pen;
    swf_rect bounds; /* In twips; set once `has_bounds`. */
    bool has_bounds;
} path_writer;

/* `margin` is added around the path in the bounds, in twips. */
void put_path(path_writer *writer, uint16_t fill0, uint16_t fill1, uint16_t stroke, int32_t margin, const char *path);

typedef struct shape_writer {
    test_shape desc;
    bit_writer layers, fills, strokes;
    uint16_t fill_count, stroke_count;
    int32_t margin;
    path_writer paths;
} shape_writer;

typedef struct frame_script {
    uint32_t frame;
    bit_writer code;
} frame_script;

typedef struct script_class {
    uint16_t id; /* 0 for the root. */
    bit_writer constructor;
    REEL_ARRAY(frame_script) scripts;
} script_class;

typedef struct timeline_writer {
    uint16_t id;
    uint32_t frames;
    uint32_t class; /* 1 + its row in `classes`, or 0. */
    bit_writer tags;
} timeline_writer;

typedef struct glyph_metrics {
    uint16_t font, index, code;
    float advance;
} glyph_metrics;

struct test_swf {
    test_swf_desc desc;
    uint32_t next_id;
    REEL_ARRAY(timeline_writer) timelines; /* The root, then the open sprites. */
    size_t first_frame_end;                /* In the root's tags. */
    shape_writer shape;
    REEL_ARRAY(glyph_metrics) glyphs;
    REEL_ARRAY(script_class) classes;
    REEL_ARRAY(char *) abc_strings;
    bit_writer file;
};

timeline_writer *open_timeline_of(test_swf *swf);
/* Both empty `contents`. A definition goes to the root, after its new id, which is returned. */
void add_tag(test_swf *swf, int code, bit_writer *contents);
uint16_t add_definition(test_swf *swf, int code, bit_writer *contents);
/* The DoABC and SymbolClass tags, if there are classes. */
void put_classes(test_swf *swf, bit_writer *out);
void free_classes(test_swf *swf);

#endif
