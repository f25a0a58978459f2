/* Animated image files, made a frame at a time. Only a few frames are held uncompressed. */
#ifndef REEL_IMAGE_SEQUENCE_H
#define REEL_IMAGE_SEQUENCE_H

#include "base/buffer.h"
#include "image/pixels.h"

/* A run of equal frames, compressed. */
typedef struct reel_encoded_frame {
    reel_area area; /* The part of the picture that it redraws. */
    double start, end;
    bool clears; /* GIF: its area is made transparent before the next frame. */
    reel_buffer data;
} reel_encoded_frame;

typedef struct reel_sequence_format {
    uint32_t max_side;
    /* Fills `area`, `clears` and `data`, on any thread. The pixels are straight; a neighbour is NULL at either end. */
    void (*encode)(const reel_pixels *previous, const reel_pixels *frame, const reel_pixels *next,
                   reel_encoded_frame *encoded);
    /* Appends the file, which loops for ever. */
    void (*assemble)(const reel_encoded_frame *frames, uint32_t count, uint32_t width, uint32_t height,
                     reel_buffer *out);
} reel_sequence_format;

extern const reel_sequence_format reel_gif_format, reel_apng_format, reel_webp_format;

typedef struct reel_sequence reel_sequence;

/* These return NULL or false if memory ran out. */
reel_sequence *reel_sequence_create(const reel_sequence_format *format, const reel_jobs *jobs);
/* Copies a frame, which lasts `ms`. All frames have one size. */
bool reel_sequence_add(reel_sequence *sequence, const reel_pixels *frame, double ms);
bool reel_sequence_finish(reel_sequence *sequence, reel_buffer *out);
void reel_sequence_destroy(reel_sequence *sequence);
/* Shows the last frame for `ms` more. Returns false if there is none, or if it would last too long for a format. */
bool reel_sequence_prolong(reel_sequence *sequence, double ms);

/* Around the pixels that differ; at least one pixel. All of the frame if `previous` is NULL. */
reel_area reel_changed_area(const reel_pixels *previous, const reel_pixels *frame);
/* A frame's duration in whole ticks of `tick_ms`, rounded so that the error does not add up. */
uint32_t reel_frame_ticks(const reel_encoded_frame *frame, double tick_ms);

#endif
