#include "convert/raster/underlay.h"

#include "convert/raster/texel.h"

/* Levels of alpha that the faded image may lack: below the first is rounding, and above the second shows. */
enum { NOISE = 2, VISIBLE = 10 };
/* Every outline overlaps its fill, so only patches count: this many texels with all eight neighbours visible. */
enum { MIN_PATCH = 12 };

static int missing_alpha(const reel_canvas *canvas, size_t at) {
    return (int)(canvas->faded[at] >> 24) - (int)reel_texel_scale(canvas->texels[at] >> 24, canvas->opacity);
}

static bool is_in_patch(const reel_canvas *canvas, size_t at) {
    if (missing_alpha(canvas, at) < VISIBLE) return false;
    for (size_t row = at - canvas->width; row <= at + canvas->width; row += canvas->width) {
        for (size_t i = row - 1; i <= row + 1; i++) {
            if (missing_alpha(canvas, i) < VISIBLE) return false;
        }
    }
    return true;
}

static bool is_noticed(const reel_canvas *canvas) {
    int found = 0;
    for (int y = 1; y + 1 < canvas->height && found < MIN_PATCH; y++) {
        for (int x = 1; x + 1 < canvas->width; x++) found += is_in_patch(canvas, (size_t)y * canvas->width + x);
    }
    return found >= MIN_PATCH;
}

/* With opacity o, `faded` = o `whole` + (1 - o `whole`.alpha) o `underlay`. */
static uint32_t solve(uint32_t faded, uint32_t whole, float opacity) {
    float channels[4], factor = 1 / (opacity * (1 - opacity * (float)(whole >> 24) / 255));
    for (int i = 0; i < 4; i++)
        channels[i] = ((float)(faded >> 8 * i & 255) - opacity * (float)(whole >> 8 * i & 255)) * factor;
    float fit = channels[3] > 255 ? 255 / channels[3] : 1;
    uint32_t texel = 0;
    for (int i = 0; i < 4; i++) texel |= (uint32_t)(reel_within(channels[i], 0, channels[3]) * fit + 0.5f) << 8 * i;
    return texel;
}

bool reel_underlay_solve(reel_canvas *canvas) {
    if (!is_noticed(canvas)) return false;
    for (size_t i = 0; i < (size_t)canvas->width * canvas->height; i++) {
        bool lacks = canvas->faded[i] && missing_alpha(canvas, i) >= NOISE;
        canvas->faded[i] = lacks ? solve(canvas->faded[i], canvas->texels[i], (float)canvas->opacity / 255) : 0;
    }
    return true;
}
