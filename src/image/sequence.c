/* Collects the frames of an animated file, merges equal ones, and encodes a few at a time in parallel. */
#include "image/sequence.h"

#include <math.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/jobs.h"

/* Longer runs are split, since every format stores a frame's delay in few bits. */
#define LONGEST_FRAME_MS 60000.0

enum { WINDOW_BYTES = 128 << 20 };

struct reel_sequence {
    const reel_sequence_format *format;
    reel_jobs jobs;
    REEL_ARRAY(reel_encoded_frame) frames;
    REEL_ARRAY(reel_pixels) window; /* The pixels of the last frames: those not yet encoded, and the one before. */
    uint32_t encoded;
};

reel_sequence *reel_sequence_create(const reel_sequence_format *format, const reel_jobs *jobs) {
    reel_sequence *sequence = calloc(1, sizeof *sequence);
    if (sequence) *sequence = (reel_sequence){.format = format, .jobs = jobs ? *jobs : (reel_jobs){0}};
    return sequence;
}

void reel_sequence_destroy(reel_sequence *sequence) {
    if (!sequence) return;
    for (uint32_t i = 0; i < sequence->frames.count; i++) reel_buffer_free(&sequence->frames.items[i].data);
    for (uint32_t i = 0; i < sequence->window.count; i++) free(sequence->window.items[i].data);
    REEL_ARRAY_FREE(NULL, &sequence->frames);
    REEL_ARRAY_FREE(NULL, &sequence->window);
    free(sequence);
}

static void encode_frame(void *context, uint32_t task) {
    reel_sequence *sequence = context;
    uint32_t index = sequence->encoded + task;
    const reel_pixels *frame = &sequence->window.items[index - (sequence->frames.count - sequence->window.count)];
    sequence->format->encode(index > 0 ? frame - 1 : NULL, frame, index + 1 < sequence->frames.count ? frame + 1 : NULL,
                             &sequence->frames.items[index]);
}

static bool encode_until(reel_sequence *sequence, uint32_t end) {
    reel_jobs_run(&sequence->jobs, encode_frame, sequence, end - sequence->encoded);
    bool ok = true;
    for (; sequence->encoded < end; sequence->encoded++) ok &= !sequence->frames.items[sequence->encoded].data.failed;
    return ok;
}

/* Encodes all but the newest frame, whose successor is not known yet. */
static bool slide_window(reel_sequence *sequence) {
    bool ok = encode_until(sequence, sequence->frames.count - 1);
    uint32_t done = sequence->window.count - 2;
    for (uint32_t i = 0; i < done; i++) free(sequence->window.items[i].data);
    memmove(sequence->window.items, sequence->window.items + done, 2 * sizeof *sequence->window.items);
    sequence->window.count = 2;
    return ok;
}

bool reel_sequence_prolong(reel_sequence *sequence, double ms) {
    reel_encoded_frame *last = sequence->frames.count ? &sequence->frames.items[sequence->frames.count - 1] : NULL;
    if (!last || last->end + ms - last->start > LONGEST_FRAME_MS) return false;
    last->end += ms;
    return true;
}

bool reel_sequence_add(reel_sequence *sequence, const reel_pixels *frame, double ms) {
    size_t size = (size_t)frame->width * frame->height * 4;
    reel_pixels copy = {malloc(size), frame->width, frame->height, 0, frame->premultiplied};
    if (!copy.data || !REEL_RESERVE(NULL, &sequence->window, 1) || !REEL_RESERVE(NULL, &sequence->frames, 1)) {
        free(copy.data);
        return false;
    }
    reel_pixels_copy(&copy, frame);
    reel_pixels_unpremultiply(&copy);
    double start = 0;
    if (sequence->frames.count > 0) {
        start = sequence->frames.items[sequence->frames.count - 1].end;
        if (memcmp(copy.data, sequence->window.items[sequence->window.count - 1].data, size) == 0 &&
            reel_sequence_prolong(sequence, ms)) {
            free(copy.data);
            return true;
        }
    }
    sequence->window.items[sequence->window.count++] = copy;
    sequence->frames.items[sequence->frames.count++] = (reel_encoded_frame){.start = start, .end = start + ms};
    uint32_t held = sequence->window.count, threads = reel_jobs_threads(&sequence->jobs);
    return held < 4 || (held < 2 + 4 * threads && held * size < WINDOW_BYTES) || slide_window(sequence);
}

bool reel_sequence_finish(reel_sequence *sequence, reel_buffer *out) {
    if (sequence->frames.count == 0 || !encode_until(sequence, sequence->frames.count)) return false;
    const reel_pixels *any = sequence->window.items;
    sequence->format->assemble(sequence->frames.items, sequence->frames.count, any->width, any->height, out);
    return !out->failed;
}

reel_area reel_changed_area(const reel_pixels *previous, const reel_pixels *frame) {
    if (!previous) return (reel_area){0, 0, frame->width, frame->height};
    uint32_t left = frame->width, right = 0, top = frame->height, bottom = 0;
    for (uint32_t y = 0; y < frame->height; y++) {
        const uint8_t *before = reel_pixel_at(previous, 0, y), *now = reel_pixel_at(frame, 0, y);
        if (memcmp(before, now, (size_t)frame->width * 4) == 0) continue;
        uint32_t first = 0, end = frame->width;
        while (first < left && memcmp(before + first * 4, now + first * 4, 4) == 0) first++;
        while (end > right && memcmp(before + (end - 1) * 4, now + (end - 1) * 4, 4) == 0) end--;
        left = first;
        right = end;
        if (bottom == 0) top = y;
        bottom = y + 1;
    }
    return bottom == 0 ? (reel_area){0, 0, 1, 1} : (reel_area){left, top, right - left, bottom - top};
}

uint32_t reel_frame_ticks(const reel_encoded_frame *frame, double tick_ms) {
    return (uint32_t)fmin(fmax(round(frame->end / tick_ms) - round(frame->start / tick_ms), 1), UINT16_MAX);
}
