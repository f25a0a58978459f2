/* WebP to pixels, for both reel-image and reel-convert, neither of which links the other. */
#ifndef REEL_IMAGE_WEBP_DECODE_H
#define REEL_IMAGE_WEBP_DECODE_H

#include <stdlib.h>
#include <webp/decode.h>

#include "image/size.h"
#include "reel/texture.h"

static inline bool reel_webp_decode(const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels,
                                    reel_error *err) {
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(file.data, file.size, &features) != VP8_STATUS_OK) {
        return reel_fail(err, REEL_BAD_FORMAT, "%s: damaged WebP header", name);
    }
    if (features.has_animation) return reel_fail(err, REEL_UNSUPPORTED, "%s: an animated WebP, not a still", name);
    uint32_t width = (uint32_t)features.width, height = (uint32_t)features.height;
    if (!reel_check_image_size(name, width, height, max_side, err)) return false;
    size_t stride = (size_t)width * 4;
    uint8_t *data = malloc(stride * height);
    if (!data) return reel_fail_memory(err, name);
    if (!WebPDecodeRGBAInto(file.data, file.size, data, stride * height, (int)stride)) {
        free(data);
        return reel_fail(err, REEL_BAD_FORMAT, "%s: damaged WebP", name);
    }
    *pixels = (reel_pixels){data, width, height, stride, false};
    return true;
}

#endif
