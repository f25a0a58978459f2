/* Computes a shape's underlay (see underlay.h) from the difference between fading it layer by layer and fading it
 * whole. */
#include "convert/raster/underlay.h"

#include "convert/raster/texel.h"
#include "movie/data.h"

/* Levels of alpha that the image, faded whole, may lack. Less than NOISE is rounding, and VISIBLE or more can be
 * seen. */
enum { NOISE = 2, VISIBLE = 10 };
/* Every outline overlaps its fill a little, which is not worth an underlay. One is made only if this many texels lack
 * alpha along with all their eight neighbours. */
enum { MIN_PATCH = 12 };

/* How much alpha the image lacks when it is faded whole and drawn over an underlay of opacity `beneath`, in 0..255. */
static int missing_alpha(const reel_canvas *canvas, size_t at, uint32_t beneath) {
    uint32_t own = reel_texel_scale(canvas->texels[at] >> 24, canvas->opacity);
    return (int)(canvas->faded[at] >> 24) - (int)(own + reel_texel_scale(beneath, 255 - own));
}

static bool is_in_patch(const reel_canvas *canvas, size_t at, uint32_t beneath) {
    if (canvas->faded[at] >> 24 <= beneath || missing_alpha(canvas, at, beneath) < VISIBLE) return false;
    for (size_t row = at - canvas->width; row <= at + canvas->width; row += canvas->width) {
        for (size_t i = row - 1; i <= row + 1; i++) {
            if (missing_alpha(canvas, i, beneath) < VISIBLE) return false;
        }
    }
    return true;
}

static bool falls_short(const reel_canvas *canvas, uint32_t beneath) {
    int found = 0;
    for (int y = 1; y + 1 < canvas->height && found < MIN_PATCH; y++) {
        for (int x = 1; x + 1 < canvas->width; x++)
            found += is_in_patch(canvas, (size_t)y * canvas->width + x, beneath);
    }
    return found >= MIN_PATCH;
}

/* Solves faded = opacity * whole + (1 - opacity * whole.alpha) * beneath * underlay, for one texel of the underlay. */
static uint32_t solve(uint32_t faded, uint32_t whole, float opacity, float beneath) {
    float channels[4], factor = 1 / (beneath * (1 - opacity * (float)(whole >> 24) / 255));
    for (int i = 0; i < 4; i++)
        channels[i] = ((float)(faded >> 8 * i & 255) - opacity * (float)(whole >> 8 * i & 255)) * factor;
    float fit = channels[3] > 255 ? 255 / channels[3] : 1;
    uint32_t texel = 0;
    for (int i = 0; i < 4; i++) texel |= (uint32_t)(reel_clamp(channels[i], 0, channels[3]) * fit + 0.5f) << 8 * i;
    return texel;
}

uint8_t reel_underlay_solve(reel_canvas *canvas) {
    float opacity = (float)canvas->opacity / 255, beneath = 0;
    uint8_t layers = 0;
    for (; layers < REEL_MAX_UNDERLAY_LAYERS && falls_short(canvas, (uint32_t)(255 * beneath)); layers++) {
        beneath += opacity * (1 - beneath);
    }
    for (size_t i = 0; layers > 0 && i < (size_t)canvas->width * canvas->height; i++) {
        bool lacks = canvas->faded[i] && missing_alpha(canvas, i, 0) >= NOISE;
        canvas->faded[i] = lacks ? solve(canvas->faded[i], canvas->texels[i], opacity, beneath) : 0;
    }
    return layers;
}
