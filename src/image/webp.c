/* Lossless WebP, still and animated. */
#include <stdlib.h>
#include <string.h>

#include <webp/encode.h>
#include <webp/mux.h>

#include "image/codec.h"
#include "image/sequence.h"

static int collect(const uint8_t *data, size_t size, const WebPPicture *picture) {
    reel_buffer *out = picture->custom_ptr;
    reel_buffer_append(out, data, size);
    return !out->failed;
}

static bool encode_straight(const reel_pixels *pixels, reel_buffer *out) {
    WebPConfig config;
    WebPPicture picture;
    /* Higher levels cost much more time than they save bytes. */
    if (!WebPConfigInit(&config) || !WebPConfigLosslessPreset(&config, 1) || !WebPPictureInit(&picture)) return false;
    config.exact = 1;
    picture.use_argb = 1;
    picture.width = (int)pixels->width;
    picture.height = (int)pixels->height;
    picture.writer = collect;
    picture.custom_ptr = out;
    bool ok =
        WebPPictureImportRGBA(&picture, pixels->data, (int)reel_pixels_stride(pixels)) && WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    return ok;
}

bool reel_webp_encode(const reel_pixels *pixels, reel_buffer *out) {
    if (!pixels->premultiplied) return encode_straight(pixels, out);
    reel_pixels copy = {malloc((size_t)pixels->width * pixels->height * 4), pixels->width, pixels->height, 0, true};
    if (!copy.data) return false;
    reel_pixels_copy(&copy, pixels);
    reel_pixels_unpremultiply(&copy);
    bool ok = encode_straight(&copy, out);
    free(copy.data);
    return ok;
}

static void encode_frame(const reel_pixels *previous, const reel_pixels *frame, const reel_pixels *next,
                         reel_encoded_frame *encoded) {
    (void)next;
    reel_area area = reel_changed_area(previous, frame);
    /* The format stores offsets halved. */
    encoded->area = (reel_area){area.x & ~1u, area.y & ~1u, area.width + area.x % 2, area.height + area.y % 2};
    reel_pixels changed = reel_pixels_crop(frame, encoded->area);
    if (!encode_straight(&changed, &encoded->data)) encoded->data.failed = true;
}

static void assemble(const reel_encoded_frame *frames, uint32_t count, uint32_t width, uint32_t height,
                     reel_buffer *out) {
    WebPMux *mux = WebPMuxNew();
    bool ok = mux && WebPMuxSetCanvasSize(mux, (int)width, (int)height) == WEBP_MUX_OK &&
              WebPMuxSetAnimationParams(mux, &(WebPMuxAnimParams){0}) == WEBP_MUX_OK;
    for (uint32_t i = 0; ok && i < count; i++) {
        WebPMuxFrameInfo info = {.bitstream = {(const uint8_t *)frames[i].data.data, frames[i].data.size},
                                 .x_offset = (int)frames[i].area.x,
                                 .y_offset = (int)frames[i].area.y,
                                 .duration = (int)reel_frame_ticks(&frames[i], 1),
                                 .id = WEBP_CHUNK_ANMF,
                                 .dispose_method = WEBP_MUX_DISPOSE_NONE,
                                 .blend_method = WEBP_MUX_NO_BLEND};
        ok = WebPMuxPushFrame(mux, &info, 0) == WEBP_MUX_OK;
    }
    WebPData file = {0};
    out->failed |= !ok || WebPMuxAssemble(mux, &file) != WEBP_MUX_OK;
    reel_buffer_append(out, file.bytes, file.size);
    WebPDataClear(&file);
    WebPMuxDelete(mux);
}

const reel_sequence_format reel_webp_format = {WEBP_MAX_DIMENSION, encode_frame, assemble};
