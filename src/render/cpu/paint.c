/* Chooses the cheapest way to apply a colour transform. */
#include "render/cpu/paint.h"

#include "draw/box.h"

static uint32_t paint_pack_scales(float low, float high) {
    return (uint32_t)(low * 256 + 0.5f) | (uint32_t)(high * 256 + 0.5f) << 16;
}

bool reel_span_paint_make(reel_span_paint *paint, const reel_color_transform *color, reel_blend blend) {
    *paint = (reel_span_paint){.blend = blend > REEL_BLEND_LAYER && blend <= REEL_BLEND_HARD_LIGHT ? blend
                                                                                                   : REEL_BLEND_NORMAL};
    const float *multiply = color->multiply, *add = color->add;
    if (!(multiply[3] + add[3] > 0 || add[3] > 0)) return false;
    bool scales = true, changes = false;
    for (int i = 0; i < 4; i++) {
        scales = scales && add[i] == 0 && multiply[i] >= 0 && multiply[i] <= 1;
        changes = changes || multiply[i] != 1;
    }
    if (!scales) {
        paint->tint = REEL_TINT_ANY;
        for (int i = 0; i < 4; i++) {
            paint->color.multiply[i] = reel_clamp(multiply[i], -65536, 65536);
            paint->color.add[i] = reel_clamp(add[i], -65536, 65536);
        }
    } else if (changes) {
        paint->tint = REEL_TINT_SCALE;
        paint->even_scale = paint_pack_scales(multiply[0] * multiply[3], multiply[2] * multiply[3]);
        paint->odd_scale = paint_pack_scales(multiply[1] * multiply[3], multiply[3]);
    }
    return true;
}
