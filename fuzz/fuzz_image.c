/* A still image, as a SWF or a scene may hold one. reel reads GIF itself. */
#include <stdlib.h>

#include "image/codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    reel_pixels pixels;
    if (reel_image_decode("image", (reel_bytes){data, size}, 256, &pixels, NULL)) free(pixels.data);
    return 0;
}
