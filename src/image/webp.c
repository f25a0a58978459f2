/* Lossless WebP stills. */
#include <stdlib.h>
#include <string.h>

#include <webp/encode.h>

#include "image/codec.h"
#include "image/pixels.h"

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
