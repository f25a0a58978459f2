/* Decides which pictures each graphic needs, and at what resolution, from the scales at which the movie shows it. */
#include <stdlib.h>

#include "base/error.h"
#include "convert/converter.h"
#include "convert/usage.h"

/* Fitting enlarges no image past this side. */
static const double MAX_FITTED_SIDE = 2048;
/* Flash draws no stroke thinner than a pixel, so thin strokes look different at each scale. One picture still serves
 * scales that differ by up to this ratio. */
static const double STROKE_RANGE = 1.5;
/* Graphics shown no larger than this side use the finer ratio: strokes are much of them, and their pictures are
 * cheap. */
static const double FINE_STROKED_SIDE = 96, FINE_STROKE_RANGE = 1.15;
/* Scales at which a graphic is smaller than this many pixels get no extra picture for their strokes. */
static const double MIN_STROKED_SIDE = 3;
/* Resampling blurs, so a bitmap shown at more than this share of its resolution keeps all of it. */
static const double KEEP_BITMAP = 0.6;
/* An unsmoothed bitmap counts as pixel art if it is no larger than this side, and is shown enlarged by at least this
 * scale. */
static const double PIXEL_ART_SIDE = 256, PIXEL_ART_SCALE = 2;
/* Strokes are never drawn for a scale below this, at which a one-pixel line would be too wide to draw. */
static const double MIN_STROKE_SCALE = 1.0 / 64;

/* A SWF's matrices are rounded, so scales that differ by less than this share count as equal. */
static const double SAME_SCALE = 3e-4;
/* How much finer an image may be along one axis than along the other. */
static const double MAX_STRETCH = 256;
/* A graphic's resting place is a placement in which it spends at least this share of its time. */
static const double RESTING_SHARE = 0.3;

/* A moving graphic with strokes of up to THIN_STROKE pixels gets extra resolution, to keep them crisp. A small one gets
 * as much as bilinear sampling can reduce without shimmer. A tiny one gets more, as it is mostly outline and costs next
 * to nothing. */
static const double THIN_STROKE = 1.5;
static const double SMALL_SIDE = 256, SMALL_SHARPENING = 1.12, TINY_SIDE = 32, TINY_SHARPENING = 1.5;

/* Two ratios of a morph share a picture if no edge moves by more than ALIKE_PIXELS as shown, and no colour by more than
 * ALIKE_COLOR levels. */
static const double ALIKE_PIXELS = 0.25, ALIKE_COLOR = 2;

/* A file may have one edge for every this many bytes of `max_bytes`. */
enum { BYTES_PER_EDGE = 16 };

typedef struct planner {
    reel_converter *converter;
    REEL_ARRAY(reel_use) uses;             /* Those of the symbol being planned. */
    uint32_t lacking_count, first_lacking; /* How many texts lack glyphs, and the id of the first. */
    /* The id of the first graphic whose non-scaling strokes get scaled, or REEL_NONE. */
    uint32_t first_scaled;
    /* A morph's edges count once for each ratio, and a glyph's each time it is used. */
    uint64_t edges, max_edges;
} planner;

/* A graphic at one morph ratio, with what was measured of it. */
typedef struct measured_graphic {
    reel_atlas_picture picture; /* What all its pictures have in common. */
    reel_traits traits;
} measured_graphic;

/* Fitting may raise the resolution above `asked` only until the image's side reaches MAX_FITTED_SIDE. */
static double cap_enlargement(double wanted, double asked, double side) {
    return fmin(wanted, fmax(asked, MAX_FITTED_SIDE / side));
}

/* Limits a resolution by the bitmap's `own`, past which more texels add no detail. */
static double cap_to_bitmap(double wanted, double own, bool upright) {
    if (upright && wanted >= own * KEEP_BITMAP && wanted <= own) return own;
    /* A rotated bitmap needs up to twice its own resolution, and the shape's outline needs a texel for each pixel. */
    return fmin(wanted, fmax(upright ? own : 2 * own, 1));
}

/* The matrix of the graphic's resting place. NULL if it has none, or is rotated or skewed there. */
static const reel_matrix *resting_place(const reel_use *uses, uint32_t count) {
    const reel_use *heaviest = NULL;
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += uses[i].weight;
        if (!heaviest || uses[i].heaviest > heaviest->heaviest) heaviest = &uses[i];
    }
    if (!heaviest || heaviest->heaviest < total * RESTING_SHARE) return NULL;
    const reel_matrix *m = &heaviest->typical;
    return m->b == 0 && m->c == 0 && isfinite(m->tx) && isfinite(m->ty) ? m : NULL;
}

/* Flash shows enlarged pixel art as sharp squares, which would blur if it were stored at its own resolution. */
static bool is_pixel_art(const reel_traits *traits, const reel_use *uses, uint32_t count) {
    double width = (traits->edges.right - traits->edges.left) * traits->bitmap_density_x;
    double height = (traits->edges.bottom - traits->edges.top) * traits->bitmap_density_y;
    if (traits->bitmap_smoothed || fmax(width, height) > PIXEL_ART_SIDE || count == 0) return false;
    const reel_matrix *place = resting_place(uses, count);
    double shown = place ? fabsf(place->a) : uses[count - 1].typical_scale * (1 + SAME_SCALE);
    return shown >= PIXEL_ART_SCALE * traits->bitmap_density_x;
}

/* Chooses the resolution along each axis from the most that any of the uses stretches the graphic along it. */
static void fit_density(const reel_convert_desc *desc, const reel_traits *traits, reel_atlas_picture *picture,
                        const reel_use *uses, uint32_t count) {
    double x = count ? 0 : picture->scale / desc->scale, y = x;
    for (uint32_t i = 0; i < count; i++) {
        double least = uses[i].scale / MAX_STRETCH;
        x = fmax(x, sqrt(fmax(uses[i].xx, least * least)));
        y = fmax(y, sqrt(fmax(uses[i].yy, least * least)));
    }
    double width = picture->bounds.right - picture->bounds.left, height = picture->bounds.bottom - picture->bounds.top;
    bool even = desc->form == REEL_BUNDLE_GODOT || (x < y * 1.1 && y < x * 1.1);
    if (even) {
        x = y = fmax(x, y);
        width = height = fmax(width, height);
    }

    x = fabs(x - round(x)) < SAME_SCALE * x ? round(x) : x;
    y = fabs(y - round(y)) < SAME_SCALE * y ? round(y) : y;
    x = cap_enlargement(x * desc->scale, fmin(x, 1) * desc->scale, width);
    y = cap_enlargement(y * desc->scale, fmin(y, 1) * desc->scale, height);
    if (traits->bitmap_density_x > 0 && !is_pixel_art(traits, uses, count)) {
        x = cap_to_bitmap(x, traits->bitmap_density_x, traits->bitmap_upright);
        y = cap_to_bitmap(y, traits->bitmap_density_y, traits->bitmap_upright);
        if (desc->form == REEL_BUNDLE_GODOT) x = y = fmax(x, y);
    }
    picture->density_x = x;
    picture->density_y = y;
}

/* Lines the texels up with the stage's pixels under the matrix `m`, so that the graphic is not blurred there. Returns
 * false if a texel and a pixel differ in size. */
static bool align_to_stage(const reel_convert_desc *desc, reel_atlas_picture *picture, const reel_matrix *m) {
    bool across = fabs(fabsf(m->a) * desc->scale / picture->density_x - 1) < SAME_SCALE;
    bool down = fabs(fabsf(m->d) * desc->scale / picture->density_y - 1) < SAME_SCALE;
    if (across) picture->corner_x = -(double)m->tx / m->a;
    if (down) picture->corner_y = -(double)m->ty / m->d;
    return across && down;
}

/* Sampling between texels blurs a line that is only one texel wide. */
static void sharpen_thin_strokes(const reel_traits *traits, reel_atlas_picture *picture) {
    reel_extent box = picture->bounds;
    double side = fmax((box.right - box.left) * picture->density_x, (box.bottom - box.top) * picture->density_y);
    if (picture->is_mask || traits->thinnest * picture->stroke_scale > THIN_STROKE || side > SMALL_SIDE) return;
    double factor = side > TINY_SIDE ? SMALL_SHARPENING : TINY_SHARPENING;
    picture->density_x *= factor;
    picture->density_y *= factor;
}

/* The mean opacity of the faded uses, or 0 if there are none. It is kept from 0.3 to 0.7, because an underlay solved
 * nearer to 0 or 1 would be mostly rounding error. */
static uint8_t usual_opacity(const reel_use *uses, uint32_t count) {
    double faded = 0, opacity = 0;
    for (uint32_t i = 0; i < count; i++) {
        faded += uses[i].faded;
        opacity += uses[i].faded_opacity;
    }
    return faded > 0 ? (uint8_t)(255 * fmin(fmax(opacity / faded, 0.3), 0.7)) : 0;
}

static void finish_picture(const reel_convert_desc *desc, const reel_traits *traits, reel_atlas_picture *picture,
                           const reel_use *uses, uint32_t count) {
    bool fitted = desc->fit == REEL_FIT_AUTO;
    picture->stroke_scale = fmax(fitted ? picture->scale : fmin(picture->scale, desc->scale), MIN_STROKE_SCALE);
    picture->bounds = picture->is_mask ? reel_extent_intersect(traits->edges, traits->clip)
                                       : reel_traits_bounds(traits, picture->stroke_scale);
    picture->density_x = picture->density_y = desc->scale;
    if (fitted) fit_density(desc, traits, picture, uses, count);
    if (traits->bitmap_upright) {
        picture->corner_x = traits->bitmap_x;
        picture->corner_y = traits->bitmap_y;
    } else if (fitted) {
        const reel_matrix *place = resting_place(uses, count);
        if (!place || !align_to_stage(desc, picture, place)) sharpen_thin_strokes(traits, picture);
    }
    if (fitted && desc->form != REEL_BUNDLE_GODOT && !picture->is_mask && traits->styles > 1)
        picture->opacity = usual_opacity(uses, count);
}

/* The scale to draw strokes for. It stops where the thinnest stroke is a pixel wide, since all larger scales look
 * alike. */
static double stroke_scale_of(const reel_convert_desc *desc, const reel_traits *traits, double shown) {
    return traits->thinnest > 0 ? fmin(shown * desc->scale, 1 / traits->thinnest) : shown * desc->scale;
}

/* Adds a picture for each run of uses in which the strokes look alike. `uses` are sorted by falling scale. */
static bool add_stroke_scales(reel_converter *c, const measured_graphic *g, const reel_use *uses, uint32_t count) {
    const reel_convert_desc *desc = &c->desc;
    reel_extent edges = g->traits.edges;
    double side = fmax(edges.right - edges.left, edges.bottom - edges.top), last = INFINITY;
    bool one = desc->fit == REEL_FIT_NONE || desc->form == REEL_BUNDLE_GODOT;
    for (uint32_t i = 0; i < count;) {
        double top = stroke_scale_of(desc, &g->traits, uses[i].scale), sum = 0, weights = 0;
        double range =
            !one && side * uses[i].scale * desc->scale <= FINE_STROKED_SIDE ? FINE_STROKE_RANGE : STROKE_RANGE;
        for (; i < count && stroke_scale_of(desc, &g->traits, uses[i].scale) * range > top; i++) {
            double weight = fmax(uses[i].weight, 1e-30), shown = uses[i].scale;
            sum +=
                weight * log(stroke_scale_of(desc, &g->traits, fmin(fmax(uses[i].typical_scale, shown / 1.2), shown)));
            weights += weight;
        }
        reel_atlas_picture picture = g->picture;
        picture.scale = (float)(isfinite(weights) ? exp(sum / weights) : top);
        if (!(picture.scale < last)) continue;
        if (!REEL_PUSH(NULL, &c->pictures, picture)) return false;
        last = picture.scale;
        if (one || i == count || side * uses[i].scale * desc->scale < MIN_STROKED_SIDE || last < MIN_STROKE_SCALE)
            break;
    }
    return true;
}

static bool add_pictures(reel_converter *c, const measured_graphic *g, const reel_use *uses, uint32_t count) {
    if (count == 0) return true;
    uint32_t first = c->pictures.count;
    if (isfinite(g->traits.thinnest) && !g->picture.is_mask) {
        if (!add_stroke_scales(c, g, uses, count)) return false;
    } else {
        reel_atlas_picture picture = g->picture;
        picture.scale = (float)(uses[0].scale * c->desc.scale);
        if (!REEL_PUSH(NULL, &c->pictures, picture)) return false;
    }
    /* The pose picks the variant that is nearest in scale, so each picture is sized for the uses that are nearest to
     * it. */
    reel_atlas_picture *end = c->pictures.items + c->pictures.count;
    for (reel_atlas_picture *picture = c->pictures.items + first; picture < end; picture++) {
        double least_square = picture + 1 < end ? (double)picture[0].scale * picture[1].scale : 0;
        uint32_t served = 0;
        while (served < count && pow(uses[served].scale * c->desc.scale, 2) >= least_square) served++;
        finish_picture(&c->desc, &g->traits, picture, uses, served);
        uses += served;
        count -= served;
    }
    return true;
}

static int compare_uses(const void *left, const void *right) {
    const reel_use *a = left, *b = right;
    if (a->ratio != b->ratio) return a->ratio - b->ratio;
    if (a->is_mask != b->is_mask) return a->is_mask - b->is_mask;
    if (a->scale != b->scale) return a->scale < b->scale ? 1 : -1;
    return (a->next > b->next) - (a->next < b->next);
}

static bool measure(planner *p, measured_graphic *g) {
    reel_converter *c = p->converter;
    reel_drawing drawing;
    g->picture.bitmaps.first = c->bitmaps.count;
    bool ok = reel_picture_drawing(c, &g->picture, &drawing);
    p->edges += reel_drawing_size(&drawing, p->max_edges);
    ok =
        ok && p->edges <= p->max_edges && reel_traits_measure(&g->traits, &drawing, c->desc.fixed_strokes, &c->bitmaps);
    g->picture.bitmaps.count = c->bitmaps.count - g->picture.bitmaps.first;
    g->picture.cost = g->traits.cost;
    g->picture.is_layered = g->traits.is_layered;
    if (drawing.lacks_glyphs && p->lacking_count++ == 0) p->first_lacking = g->picture.character->id;
    reel_drawing_free(&drawing);
    return ok;
}

/* Plans the pictures and masks of one morph ratio, which all of `uses` have. */
static bool plan_ratio(planner *p, const swf_character *character, reel_use *uses, uint32_t count) {
    reel_converter *c = p->converter;
    measured_graphic g = {.picture = {.symbol = uses->symbol, .ratio = uses->ratio, .character = character}};
    uint32_t first_copy = c->builder.data.symbols.count - c->drawn_colors.count;
    if (uses->symbol >= first_copy) g.picture.color = &c->drawn_colors.items[uses->symbol - first_copy];
    if (!measure(p, &g)) return false;
    uint32_t ordinary = 0;
    while (ordinary < count && !uses[ordinary].is_mask) ordinary++;
    /* An opaque graphic can serve as its own mask. A morph cannot: another of its ratios may have a mask picture, which
     * the pose would then pick instead. */
    bool same = g.traits.is_coverage && character->kind != SWF_MORPH;
    if (ordinary < count && (same || c->desc.form == REEL_BUNDLE_GODOT)) {
        for (uint32_t i = ordinary; i < count; i++) uses[i].is_mask = false;
        qsort(uses, count, sizeof *uses, compare_uses);
        ordinary = count;
    }
    bool rescaled = ordinary > 0 && (uses[0].scale > STROKE_RANGE || uses[ordinary - 1].scale < 1 / STROKE_RANGE);
    if (g.traits.has_fixed_strokes && !c->desc.fixed_strokes && rescaled && p->first_scaled == REEL_NONE)
        p->first_scaled = character->id;
    if (!add_pictures(c, &g, uses, ordinary)) return false;
    g.picture.is_mask = true;
    return add_pictures(c, &g, uses + ordinary, count - ordinary);
}

static int compare_pictures(const void *left, const void *right) {
    const reel_atlas_picture *a = left, *b = right;
    if (a->is_mask != b->is_mask) return a->is_mask - b->is_mask;
    if (a->ratio != b->ratio) return a->ratio - b->ratio;
    return (a->scale < b->scale) - (a->scale > b->scale);
}

/* Lets a morph ratio share the picture of an earlier one that looks alike. The pose picks the nearest ratio that has a
 * picture, which is at least as close. `uses` are sorted by rising ratio, before and after. */
static void share_ratios(planner *p, const swf_morph *morph, reel_use *uses, uint32_t count) {
    const reel_convert_desc *desc = &p->converter->desc;
    double scale = 0;
    for (uint32_t i = 0; i < count; i++) scale = fmax(scale, sqrt(uses[i].xx + uses[i].yy) * desc->scale);
    swf_morph_change change = swf_morph_measure(morph);
    double steps = fmax(change.twips / SWF_TWIPS * scale / ALIKE_PIXELS, change.color / ALIKE_COLOR);
    /* The last ratio is where a morph comes to rest, so it stays exact, as the first does. */
    for (uint32_t i = 1, before = uses->ratio; i < count && uses[i].ratio != uses[count - 1].ratio; i++) {
        bool is_new = uses[i].ratio != before;
        before = uses[i].ratio;
        if ((uses[i].ratio - uses[i - 1].ratio) * steps >= UINT16_MAX) continue;
        uses[i].ratio = uses[i - 1].ratio;
        /* The limit on edges counts each ratio in the file, so that it does not depend on the scale. */
        if (is_new) p->edges += change.edges;
    }
    qsort(uses, count, sizeof *uses, compare_uses);
}

static bool plan_symbol(planner *p, const reel_usage *usage, uint32_t symbol) {
    reel_converter *c = p->converter;
    const swf_character *character =
        swf_find(c->swf, c->builder.data.symbols.items[reel_symbol_origin(&c->builder.data, symbol)].id);
    if (!character) return true;
    p->uses.count = 0;
    for (uint32_t i = usage->first[symbol]; i != REEL_NONE; i = usage->uses.items[i].next) {
        if (!REEL_PUSH(NULL, &p->uses, usage->uses.items[i])) return false;
    }
    reel_use *uses = p->uses.items;
    if (p->uses.count > 1) qsort(uses, p->uses.count, sizeof *uses, compare_uses);
    if (p->uses.count > 1 && character->kind == SWF_MORPH && c->desc.fit == REEL_FIT_AUTO) {
        share_ratios(p, &character->morph, uses, p->uses.count);
    }
    uint32_t first = c->pictures.count;
    for (uint32_t start = 0, end = 0; start < p->uses.count; start = end) {
        while (end < p->uses.count && uses[end].ratio == uses[start].ratio) end++;
        if (!plan_ratio(p, character, uses + start, end - start)) return false;
    }
    uint32_t added = c->pictures.count - first;
    if (added > 1) qsort(c->pictures.items + first, added, sizeof *c->pictures.items, compare_pictures);
    return true;
}

static void warn_of_fonts(const planner *p) {
    const reel_convert_desc *desc = &p->converter->desc;
    const char *faces = reel_device_fonts_used(p->converter->fonts);
    if (faces && !desc->font) {
        reel_warn(&desc->warnings, REEL_UNSUPPORTED,
                  "%s: text in a device font is drawn in this machine's %.300s; --font FILE chooses the face",
                  desc->file, faces);
    }
    if (p->lacking_count > 0) {
        reel_warn(&desc->warnings, REEL_UNSUPPORTED,
                  "%s: some characters are not drawn, as their font lacks them (%u %s, first id %u); embed them, or "
                  "for a device font give --font FILE",
                  desc->file, p->lacking_count, p->lacking_count == 1 ? "field" : "fields", p->first_lacking);
    }
}

bool reel_plan_pictures(reel_converter *c) {
    const reel_movie_data *data = &c->builder.data;
    planner p = {.converter = c, .first_scaled = REEL_NONE, .max_edges = c->desc.limits.max_bytes / BYTES_PER_EDGE};
    reel_usage usage;
    bool ok = reel_usage_find(&usage, data);
    for (uint32_t i = 0; ok && i < data->symbols.count; i++) {
        if (data->symbols.items[i].timeline == REEL_NONE) ok = plan_symbol(&p, &usage, i);
    }
    reel_usage_free(&usage);
    REEL_ARRAY_FREE(NULL, &p.uses);
    if (p.edges > p.max_edges) {
        return reel_fail(c->err, REEL_OVER_LIMIT,
                         "%s: its shapes, morph ratios and text have more than the limit of %llu edges", c->desc.file,
                         (unsigned long long)p.max_edges);
    }
    if (!ok) return reel_fail_memory(c->err, c->desc.file);
    if (p.first_scaled != REEL_NONE) {
        reel_warn(&c->desc.warnings, REEL_UNSUPPORTED,
                  "%s: strokes marked as not scaling (first in id %u) scale with their shapes; --fixed-strokes keeps "
                  "their width",
                  c->desc.file, p.first_scaled);
    }
    warn_of_fonts(&p);
    return true;
}
