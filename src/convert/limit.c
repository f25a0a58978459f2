/* Keeps a conversion's memory and time bounded, whatever sizes the file asks for. */
#include "base/error.h"
#include "convert/converter.h"

/* Shares of `max_bytes`. Pictures are held twice for a while, and drawing one takes up to 14 bytes for each texel. */
static const double ALL_TEXELS = 0.75 / 4, ONE_PICTURE = 1.0 / 16;
/* Texels that one picture's styles may paint in all. */
static const double MAX_PAINTED = 1 << 30;

static double texels_across(const reel_picture *picture) {
    return fmax(picture->bounds.right - picture->bounds.left, 0) * picture->density_x;
}

static double texels_down(const reel_picture *picture) {
    return fmax(picture->bounds.bottom - picture->bounds.top, 0) * picture->density_y;
}

static double texels_of(const reel_picture *picture) {
    return (texels_across(picture) + 2) * (texels_down(picture) + 2);
}

/* What one picture's resolution must be multiplied by. */
static double own_factor(const reel_convert_desc *desc, const reel_picture *picture) {
    uint32_t room = desc->form == REEL_BUNDLE_GODOT ? reel_page_room(desc) : desc->limits.max_image_side;
    double side = fmax(texels_across(picture), texels_down(picture));
    /* The grid can add a texel at each end. */
    double factor = side > room - 2.0 ? fmax(room - 2.0, 1) / side : 1;
    double painted = picture->painted_area * picture->density_x * picture->density_y;
    return painted > MAX_PAINTED ? fmin(factor, sqrt(MAX_PAINTED / painted)) : factor;
}

/* What brings texels_of() down to `most`: the root of a quadratic, since the margin does not shrink. */
static double area_factor(const reel_picture *picture, double most) {
    double across = texels_across(picture), down = texels_down(picture), half = across + down;
    return texels_of(picture) <= most ? 1 : (most - 4) / (half + sqrt(half * half + across * down * (most - 4)));
}

static double total_under(const reel_converter *c, double most) {
    double total = 0;
    for (uint32_t i = 0; i < c->pictures.count; i++) {
        const reel_picture *picture = &c->pictures.items[i];
        double factor = own_factor(&c->desc, picture);
        total += fmin(texels_of(picture) * factor * factor, most) * (picture->opacity ? 2 : 1);
    }
    return total;
}

/* The most texels that a picture may have. The largest give way first, so that small parts stay sharp. */
static double largest_picture(const reel_converter *c) {
    double bytes = (double)c->desc.limits.max_bytes;
    double budget = fmax(bytes * ALL_TEXELS, (double)c->desc.max_texels);
    double most = fmax(budget * (ONE_PICTURE / ALL_TEXELS), 16);
    while (most > 16 && total_under(c, most) > budget) most *= 0.9;
    return most;
}

void reel_limit_pictures(reel_converter *c) {
    double most = largest_picture(c), least_factor = 1;
    uint32_t last = REEL_NONE, worst = 0, count = 0;
    for (uint32_t i = 0; i < c->pictures.count; i++) {
        reel_picture *picture = &c->pictures.items[i];
        double factor = fmin(own_factor(&c->desc, picture), area_factor(picture, most));
        if (factor > 1 - 1e-6) continue;
        picture->density_x *= factor;
        picture->density_y *= factor;
        count += picture->symbol != last;
        last = picture->symbol;
        if (factor < least_factor) {
            least_factor = factor;
            worst = c->builder.data.symbols.items[picture->symbol].id;
        }
    }
    if (count == 0) return;
    c->summary.reduced += count;
    reel_warn(
        &c->desc.warnings, REEL_OVER_LIMIT,
        "%s: %u %s too large for the limits on an image's side and on texture memory, and reduced: id %u to %.3g of "
        "its resolution; a larger --max-texels allows more memory",
        c->desc.file, count, count == 1 ? "graphic is" : "graphics are", worst, least_factor);
}
