/* The check that every decoder makes before it allocates. */
#ifndef REEL_IMAGE_SIZE_H
#define REEL_IMAGE_SIZE_H

#include "base/error.h"

/* A `max_side` of 0 is the default limit. */
static inline bool reel_check_image_size(const char *name, uint32_t width, uint32_t height, uint32_t max_side,
                                         reel_error *err) {
    max_side = reel_limits_resolve(&(reel_limits){.max_image_side = max_side}).max_image_side;
    if (width == 0 || height == 0) return reel_fail(err, REEL_BAD_FORMAT, "%s: the image has no size", name);
    if (width <= max_side && height <= max_side) return true;
    return reel_fail(err, REEL_OVER_LIMIT, "%s: the image is %ux%u, over the limit max_image_side of %u", name,
                     (unsigned)width, (unsigned)height, (unsigned)max_side);
}

#endif
