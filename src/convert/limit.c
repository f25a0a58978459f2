/* Keeps a conversion's memory and time bounded, whatever sizes the file asks for. */
#include "base/error.h"
#include "convert/converter.h"

/* Texels allowed for each byte of `max_bytes`, in all pictures and in one. One picture gets less because drawing it
 * takes up to 14 bytes a texel. */
static const double ALL_TEXELS = 0.75 / 4, ONE_PICTURE = 1.0 / 16;
/* The drawing cost allowed for each texel of the budget. A heavy game character needs a fiftieth of it. */
static const double COST_PER_TEXEL = 64;

static double texels_across(const reel_atlas_picture *picture) {
    return fmax(picture->bounds.right - picture->bounds.left, 0) * picture->density_x;
}

static double texels_down(const reel_atlas_picture *picture) {
    return fmax(picture->bounds.bottom - picture->bounds.top, 0) * picture->density_y;
}

static double texels_of(const reel_atlas_picture *picture) {
    return (texels_across(picture) + 2) * (texels_down(picture) + 2);
}

/* The factor on a picture's resolution that keeps its longer side within the limit. */
static double side_factor(const reel_convert_desc *desc, const reel_atlas_picture *picture) {
    uint32_t room = desc->form == REEL_BUNDLE_GODOT ? reel_page_room(desc) : desc->limits.max_image_side;
    double side = fmax(texels_across(picture), texels_down(picture));
    /* Snapping to the grid of texels can add one at each end. */
    return side > room - 2.0 ? fmax(room - 2.0, 1) / side : 1;
}

/* The factor on the resolution that brings texels_of() down to `most`. It is the root of a quadratic, since the margin
 * does not shrink. */
static double area_factor(const reel_atlas_picture *picture, double most) {
    double across = texels_across(picture), down = texels_down(picture), half = across + down;
    return texels_of(picture) <= most ? 1 : (most - 4) / (half + sqrt(half * half + across * down * (most - 4)));
}

/* The texels of all pictures and their underlays, if none may have more than `most`. */
static double total_under(const reel_converter *c, double most) {
    double total = 0;
    for (uint32_t i = 0; i < c->pictures.count; i++) {
        const reel_atlas_picture *picture = &c->pictures.items[i];
        double factor = side_factor(&c->desc, picture);
        total += fmin(texels_of(picture) * factor * factor, most) * (picture->opacity ? 2 : 1);
    }
    return total;
}

static double texel_budget(const reel_convert_desc *desc) {
    return fmax((double)desc->limits.max_bytes * ALL_TEXELS, (double)desc->max_texels);
}

/* The most texels that any one picture may have. Capping the largest pictures first keeps small parts sharp. */
static double largest_picture(const reel_converter *c) {
    double budget = texel_budget(&c->desc), most = fmax(budget * (ONE_PICTURE / ALL_TEXELS), 16);
    while (most > 16 && total_under(c, most) > budget) most *= 0.9;
    return most;
}

static bool check_draw_cost(const reel_converter *c) {
    double total = 0, most = 0, allowed = COST_PER_TEXEL * texel_budget(&c->desc);
    uint32_t costliest = 0;
    for (uint32_t i = 0; i < c->pictures.count; i++) {
        const reel_atlas_picture *picture = &c->pictures.items[i];
        double cost = reel_draw_cost_at(picture->cost, picture->density_x, picture->density_y);
        total += cost;
        if (cost <= most) continue;
        most = cost;
        costliest = c->builder.data.symbols.items[picture->symbol].id;
    }
    return total <= allowed || reel_fail(c->err, REEL_OVER_LIMIT,
                                         "%s: drawing its graphics would take %.1f times the limit on work, id %u the "
                                         "most; try a smaller --scale, or a larger --max-texels to allow more",
                                         c->desc.file, total / allowed, costliest);
}

bool reel_limit_pictures(reel_converter *c) {
    double most = largest_picture(c), least_factor = 1;
    uint32_t last = REEL_NONE, worst = 0, count = 0;
    for (uint32_t i = 0; i < c->pictures.count; i++) {
        reel_atlas_picture *picture = &c->pictures.items[i];
        double factor = fmin(side_factor(&c->desc, picture), area_factor(picture, most));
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
    if (!check_draw_cost(c)) return false;
    if (count == 0) return true;
    c->summary.reduced += count;
    reel_warn(
        &c->desc.warnings, REEL_OVER_LIMIT,
        "%s: %u %s too large for the limits on an image's side and on texture memory, and reduced: id %u to %.3g of "
        "its resolution; a larger --max-texels allows more memory",
        c->desc.file, count, count == 1 ? "graphic is" : "graphics are", worst, least_factor);
    return true;
}
