/* A SWF through the whole conversion. Its version byte also chooses the options. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "reel/convert.h"

static void check_message(void *user, const reel_error *message) {
    (void)user;
    if (!message->message[0] || !reel_utf8_is_valid(message->message, strlen(message->message))) abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint8_t options = size > 3 ? data[3] : 0;
    /* Small limits keep each run short. */
    reel_convert_desc desc = {
        .page_size = 256,
        .max_texels = 1 << 16,
        .whole_movie = options & 0x10,
        .prune = options & 0x20,
        .symbol = options & 0x40 ? "Clip" : NULL,
        .bake = options & 0x80,
        .warnings.report = check_message,
        .limits = {.max_bytes = 1 << 20, .max_parts = 2000, .max_image_side = 512},
    };
    reel_error err = {0};
    reel_conversion *conversion = reel_convert((reel_bytes){data, size}, &desc, &err);
    if (!conversion) {
        check_message(NULL, &err);
        return 0;
    }
    /* What the converter makes, the loader must take. */
    reel_movie *movie = reel_conversion_movie(conversion, &err);
    if (!movie && err.status != REEL_OVER_LIMIT) abort();
    reel_movie_destroy(movie);
    reel_conversion_destroy(conversion);
    return 0;
}
