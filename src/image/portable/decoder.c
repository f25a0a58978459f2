/* stb_image is compiled in, for PNG alone and with no symbol visible, so that reel-image needs nothing installed and
 * cannot clash with a host's own copy. */
#include "reel/image.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "image/size.h"

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_ONLY_PNG
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_FAILURE_USERMSG
#define STBI_ASSERT(condition) ((void)0)
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#endif
#include <stb_image.h>

#ifdef REEL_IMAGE_WEBP
#include "image/webp_decode.h"
#endif

static bool portable_decode(void *user, const char *name, reel_bytes file, uint32_t max_side, reel_pixels *pixels,
                            reel_error *err) {
    (void)user;
    if (file.size >= 12 && memcmp((const char *)file.data + 8, "WEBP", 4) == 0) {
#ifdef REEL_IMAGE_WEBP
        return reel_webp_decode(name, file, max_side, pixels, err);
#else
        return reel_fail(err, REEL_UNSUPPORTED, "%s: this reel-image has no WebP; build it with REEL_IMAGE_WEBP", name);
#endif
    }
    int width, height, channels;
    if (file.size > INT_MAX || !stbi_info_from_memory(file.data, (int)file.size, &width, &height, &channels)) {
        return reel_fail(err, REEL_BAD_FORMAT, "%s: not a PNG image", name);
    }
    if (!reel_check_image_size(name, (uint32_t)width, (uint32_t)height, max_side, err)) return false;
    uint8_t *data = stbi_load_from_memory(file.data, (int)file.size, &width, &height, &channels, 4);
    if (!data) {
        const char *cause = stbi_failure_reason();
        return reel_fail(err, REEL_BAD_FORMAT, "%s: damaged PNG: %s", name, cause ? cause : "unknown fault");
    }
    *pixels = (reel_pixels){data, (uint32_t)width, (uint32_t)height, (size_t)width * 4, false};
    return true;
}

static void portable_release(void *user, reel_pixels *pixels) {
    (void)user;
    free(pixels->data);
}

reel_decoder reel_image_decoder(void) {
    return (reel_decoder){portable_decode, portable_release, NULL};
}
