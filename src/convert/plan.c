/* From the scales at which a graphic is shown to the pictures that it needs. */
#include <stdlib.h>

#include "base/error.h"
#include "convert/converter.h"
#include "convert/usage.h"

/* Fitting enlarges no image past this side. */
static const double MAX_FITTED_SIDE = 2048;
/* One picture serves scales that are this far apart, as a ratio, although its thinnest strokes differ between them. */
static const double STROKE_RANGE = 1.5;
/* A graphic shown smaller than this, in pixels, gets no picture of its own for its strokes. */
static const double MIN_STROKED_SIDE = 3;
/* Resampling blurs, so a bitmap shown at more than this share of its resolution keeps all of it. */
static const double KEEP_BITMAP = 0.6;
/* Of the strokes' scale, so that the least width stays a number that can be drawn. */
static const double MIN_STROKE_SCALE = 1.0 / 64;

typedef struct planner {
    reel_converter *converter;
    REEL_ARRAY(reel_use) uses; /* Of one symbol. */
    uint32_t lacking_count, first_lacking;
} planner;

/* A graphic at one ratio. */
typedef struct subject {
    reel_picture picture; /* What all its pictures have in common. */
    reel_traits traits;
} subject;

static double limited(double wanted, double asked, double side) {
    return fmin(wanted, fmax(asked, MAX_FITTED_SIDE / side));
}

static double bitmap_limited(double wanted, double own, bool upright) {
    if (upright && wanted >= own * KEEP_BITMAP && wanted <= own) return own;
    /* A turned bitmap needs more texels than it has, and the outline needs one for each pixel. */
    return fmin(wanted, fmax(upright ? own : 2 * own, 1));
}

/* The picture's densities hold the largest scales at which it is shown. */
static void fit_density(const reel_convert_desc *desc, const reel_traits *traits, reel_picture *picture) {
    double x = picture->density_x, y = picture->density_y;
    double width = picture->bounds.right - picture->bounds.left, height = picture->bounds.bottom - picture->bounds.top;
    bool even = desc->form == REEL_BUNDLE_GODOT || (x < y * 1.1 && y < x * 1.1);
    if (even) {
        x = y = fmax(x, y);
        width = height = fmax(width, height);
    }
    /* Rotation leaves scales a hair from what the artist typed. */
    x = fabs(x - round(x)) < 0.002 * x ? round(x) : x;
    y = fabs(y - round(y)) < 0.002 * y ? round(y) : y;
    x = limited(x * desc->scale, fmin(x, 1) * desc->scale, width);
    y = limited(y * desc->scale, fmin(y, 1) * desc->scale, height);
    if (traits->bitmap_density_x > 0) {
        x = bitmap_limited(x, traits->bitmap_density_x, traits->bitmap_upright);
        y = bitmap_limited(y, traits->bitmap_density_y, traits->bitmap_upright);
        if (desc->form == REEL_BUNDLE_GODOT) x = y = fmax(x, y);
    }
    picture->density_x = x;
    picture->density_y = y;
}

static void finish_picture(const reel_convert_desc *desc, const reel_traits *traits, reel_picture *picture) {
    bool fitted = desc->fit == REEL_FIT_AUTO;
    picture->stroke_scale = fmax(fitted ? picture->scale : fmin(picture->scale, desc->scale), MIN_STROKE_SCALE);
    picture->bounds = picture->is_mask ? reel_extent_intersect(traits->edges, traits->clip)
                                       : reel_traits_bounds(traits, picture->stroke_scale);
    if (fitted) {
        fit_density(desc, traits, picture);
    } else {
        picture->density_x = picture->density_y = desc->scale;
    }
    if (traits->bitmap_upright) {
        picture->corner_x = traits->bitmap_x;
        picture->corner_y = traits->bitmap_y;
    }
}

/* Above the scale at which the thinnest stroke is a pixel wide, all scales look alike. */
static double stroke_scale_of(const reel_convert_desc *desc, const reel_traits *traits, double shown) {
    return traits->thinnest > 0 ? fmin(shown * desc->scale, 1 / traits->thinnest) : shown * desc->scale;
}

/* Adds a picture for each run of uses, which are by falling scale, in which strokes look alike. */
static bool add_stroke_scales(reel_converter *c, const subject *s, const reel_use *uses, uint32_t count) {
    const reel_convert_desc *desc = &c->desc;
    reel_extent edges = s->traits.edges;
    double side = fmax(edges.right - edges.left, edges.bottom - edges.top), last = INFINITY;
    bool one = desc->fit == REEL_FIT_NONE || desc->form == REEL_BUNDLE_GODOT;
    for (uint32_t i = 0; i < count;) {
        double top = stroke_scale_of(desc, &s->traits, uses[i].scale), sum = 0, weights = 0;
        for (; i < count && stroke_scale_of(desc, &s->traits, uses[i].scale) * STROKE_RANGE > top; i++) {
            double weight = fmax(uses[i].weight, 1e-30), shown = uses[i].scale;
            sum +=
                weight * log(stroke_scale_of(desc, &s->traits, fmin(fmax(uses[i].typical_scale, shown / 1.2), shown)));
            weights += weight;
        }
        reel_picture picture = s->picture;
        picture.scale = (float)(isfinite(weights) ? exp(sum / weights) : top);
        if (!(picture.scale < last)) continue;
        if (!REEL_PUSH(NULL, &c->pictures, picture)) return false;
        last = picture.scale;
        if (one || i == count || side * uses[i].scale * desc->scale < MIN_STROKED_SIDE || last < MIN_STROKE_SCALE)
            break;
    }
    return true;
}

static bool add_pictures(reel_converter *c, const subject *s, const reel_use *uses, uint32_t count) {
    if (count == 0) return true;
    uint32_t first = c->pictures.count;
    if (isfinite(s->traits.thinnest) && !s->picture.is_mask) {
        if (!add_stroke_scales(c, s, uses, count)) return false;
    } else {
        reel_picture picture = s->picture;
        picture.scale = (float)(uses[0].scale * c->desc.scale);
        if (!REEL_PUSH(NULL, &c->pictures, picture)) return false;
    }
    /* Each must be sharp enough for the uses for which the pose will pick it. */
    reel_picture *pictures = c->pictures.items, *picked = pictures + first, *end = pictures + c->pictures.count;
    for (uint32_t i = 0; i < count; i++) {
        double shown = uses[i].scale * c->desc.scale;
        while (picked + 1 < end && shown * shown < (double)picked[0].scale * picked[1].scale) picked++;
        picked->density_x = fmax(picked->density_x, sqrt(fmax(uses[i].xx, 0)));
        picked->density_y = fmax(picked->density_y, sqrt(fmax(uses[i].yy, 0)));
    }
    for (reel_picture *picture = pictures + first; picture < end; picture++) {
        double least = picture->density_x + picture->density_y > 0 ? fmax(picture->density_x, picture->density_y) / 256
                                                                   : picture->scale / c->desc.scale;
        picture->density_x = fmax(picture->density_x, least);
        picture->density_y = fmax(picture->density_y, least);
        finish_picture(&c->desc, &s->traits, picture);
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

static bool measure(planner *p, subject *s) {
    reel_converter *c = p->converter;
    reel_drawing drawing = {0};
    s->picture.bitmaps.first = c->bitmaps.count;
    bool ok = reel_drawing_make(&drawing, c->swf, s->picture.character, s->picture.ratio) &&
              reel_traits_measure(&s->traits, &drawing, &c->bitmaps);
    s->picture.bitmaps.count = c->bitmaps.count - s->picture.bitmaps.first;
    s->picture.painted_area = s->traits.painted_area;
    if (drawing.lacks_glyphs && p->lacking_count++ == 0) p->first_lacking = s->picture.character->id;
    reel_drawing_free(&drawing);
    return ok;
}

/* `uses` all have one ratio. */
static bool plan_ratio(planner *p, const swf_character *character, reel_use *uses, uint32_t count) {
    reel_converter *c = p->converter;
    subject s = {.picture = {.symbol = uses->symbol, .ratio = uses->ratio, .character = character}};
    if (!measure(p, &s)) return false;
    uint32_t ordinary = 0;
    while (ordinary < count && !uses[ordinary].is_mask) ordinary++;
    /* A morph's other ratios might have masks of their own, which the pose would then prefer. */
    bool same = s.traits.is_coverage && character->kind != SWF_MORPH;
    if (ordinary < count && (same || c->desc.form == REEL_BUNDLE_GODOT)) {
        for (uint32_t i = ordinary; i < count; i++) uses[i].is_mask = false;
        qsort(uses, count, sizeof *uses, compare_uses);
        ordinary = count;
    }
    if (!add_pictures(c, &s, uses, ordinary)) return false;
    s.picture.is_mask = true;
    return add_pictures(c, &s, uses + ordinary, count - ordinary);
}

static int compare_pictures(const void *left, const void *right) {
    const reel_picture *a = left, *b = right;
    if (a->is_mask != b->is_mask) return a->is_mask - b->is_mask;
    if (a->ratio != b->ratio) return a->ratio - b->ratio;
    return (a->scale < b->scale) - (a->scale > b->scale);
}

static bool plan_symbol(planner *p, const reel_usage *usage, uint32_t symbol) {
    reel_converter *c = p->converter;
    const swf_character *character = swf_find(c->swf, c->builder.data.symbols.items[symbol].id);
    if (!character) return true;
    p->uses.count = 0;
    for (uint32_t i = usage->first[symbol]; i != REEL_NONE; i = usage->uses.items[i].next) {
        if (!REEL_PUSH(NULL, &p->uses, usage->uses.items[i])) return false;
    }
    reel_use *uses = p->uses.items;
    if (p->uses.count > 1) qsort(uses, p->uses.count, sizeof *uses, compare_uses);
    uint32_t first = c->pictures.count;
    for (uint32_t start = 0, end = 0; start < p->uses.count; start = end) {
        while (end < p->uses.count && uses[end].ratio == uses[start].ratio) end++;
        if (!plan_ratio(p, character, uses + start, end - start)) return false;
    }
    uint32_t added = c->pictures.count - first;
    if (added > 1) qsort(c->pictures.items + first, added, sizeof *c->pictures.items, compare_pictures);
    return true;
}

bool reel_plan_pictures(reel_converter *c) {
    const reel_movie_data *data = &c->builder.data;
    planner p = {.converter = c};
    reel_usage usage;
    bool ok = reel_usage_find(&usage, data);
    for (uint32_t i = 0; ok && i < data->symbols.count; i++) {
        if (data->symbols.items[i].timeline == REEL_NONE) ok = plan_symbol(&p, &usage, i);
    }
    reel_usage_free(&usage);
    REEL_ARRAY_FREE(NULL, &p.uses);
    if (!ok) return reel_fail_memory(c->err, c->desc.file);
    if (p.lacking_count > 0) {
        reel_warn(
            &c->desc.warnings, REEL_UNSUPPORTED,
            "%s: text in a device font is not drawn (%u %s, first id %u); embed the font, or its missing characters",
            c->desc.file, p.lacking_count, p.lacking_count == 1 ? "field" : "fields", p.first_lacking);
    }
    return true;
}
