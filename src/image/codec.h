/* Still images in the formats that the tools read and write. Pixels come from libc's allocator. */
#ifndef REEL_IMAGE_CODEC_H
#define REEL_IMAGE_CODEC_H

#include "base/buffer.h"
#include "reel/texture.h"

typedef enum reel_image_format {
    REEL_IMAGE_UNKNOWN,
    REEL_IMAGE_PNG,
    REEL_IMAGE_JPEG,
    REEL_IMAGE_GIF,
    REEL_IMAGE_WEBP,
} reel_image_format;

/* By content, not by name. */
reel_image_format reel_image_sniff(reel_bytes file);

/* A zero field selects its default. */
typedef struct reel_image_request {
    uint32_t max_side;
    uint64_t max_texels; /* Default: no limit but that on the sides. */
    /* Filled if a JPEG is cut short or corrupt but gives a picture, and otherwise left alone. Default: that is an
     * error. A missing end marker is no flaw. */
    reel_error *flaw;
    /* For reel_image_decode_as_shown(): a huge picture may come at half its size, if that is still as large as this. */
    uint32_t least_width, least_height;
} reel_image_request;

/* Any of the formats, or a GIF's first frame, as straight colour. `name` starts any message. The caller frees
 * `pixels->data`. */
bool reel_image_decode_with(const char *name, reel_bytes file, const reel_image_request *request, reel_pixels *pixels,
                            reel_error *err);
bool reel_image_decode(const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels, reel_error *err);
/* The same, as a browser shows it: a JPEG is turned as its Exif data says, and an animated WebP is its first frame. */
bool reel_image_decode_as_shown(const char *name, reel_bytes file, const reel_image_request *request,
                                reel_pixels *pixels, reel_error *err);
/* Fails with REEL_OVER_LIMIT if an image of that size is more than the request allows. */
bool reel_image_check_size(const char *name, uint32_t width, uint32_t height, const reel_image_request *request,
                           reel_error *err);
/* reel_image_decode() as a hook. */
reel_decoder reel_image_any_decoder(void);

/* Append a lossless file to `out`; false if memory ran out. Straight pixels keep the colour of transparent texels. The
 * bytes do not depend on `jobs`, which may be NULL. */
bool reel_png_encode(const reel_pixels *pixels, const reel_jobs *jobs, reel_buffer *out);
bool reel_webp_encode(const reel_pixels *pixels, reel_buffer *out);

#endif
