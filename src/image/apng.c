/* Animated PNG: each frame replaces the rectangle that changed. */
#include "image/png.h"
#include "image/sequence.h"

static void encode(const reel_pixels *previous, const reel_pixels *frame, const reel_pixels *next,
                   reel_encoded_frame *encoded) {
    (void)next;
    encoded->area = reel_changed_area(previous, frame);
    reel_pixels changed = reel_pixels_crop(frame, encoded->area);
    reel_png_compress(&changed, NULL, &encoded->data);
}

static void write_frame_control(const reel_encoded_frame *frame, uint32_t number, reel_buffer *out) {
    size_t chunk = reel_png_begin_chunk(out, "fcTL");
    uint32_t delay = reel_frame_ticks(frame, 1) << 16 | 1000; /* A fraction of a second. */
    const uint32_t fields[] = {number, frame->area.width, frame->area.height, frame->area.x, frame->area.y, delay};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) reel_png_u32(out, fields[i]);
    reel_buffer_append(out, (uint8_t[]){0, 0}, 2); /* No disposal, and no blending. */
    reel_png_end_chunk(out, chunk);
}

static void assemble(const reel_encoded_frame *frames, uint32_t count, uint32_t width, uint32_t height,
                     reel_buffer *out) {
    reel_png_header(out, width, height);
    size_t chunk = reel_png_begin_chunk(out, "acTL");
    reel_png_u32(out, count);
    reel_png_u32(out, 0);
    reel_png_end_chunk(out, chunk);
    for (uint32_t i = 0, number = 0; i < count; i++) {
        write_frame_control(&frames[i], number++, out);
        chunk = reel_png_begin_chunk(out, i == 0 ? "IDAT" : "fdAT");
        if (i > 0) reel_png_u32(out, number++);
        reel_buffer_append(out, frames[i].data.data, frames[i].data.size);
        reel_png_end_chunk(out, chunk);
    }
    reel_png_end_chunk(out, reel_png_begin_chunk(out, "IEND"));
}

const reel_sequence_format reel_apng_format = {INT32_MAX, encode, assemble};
