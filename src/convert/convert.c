/* reel_convert(): checks the options, and runs the steps of a conversion in order. */
#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "convert/converter.h"
#include "convert/timeline.h"
#include "movie/check.h"

enum { DEFAULT_PAGE_SIZE = 4096, MIN_PAGE_SIZE = 32, MAX_SIDE = 32767, MAX_BUDGET_ROUNDS = 16, MAX_PADDING = 64 };
static const double MIN_SCALE = 1.0 / 4096, MAX_SCALE = 4096;
/* Below this factor, a budget would only be met by making the images vanish. */
static const double MIN_BUDGET_SCALE = 1.0 / 128;

/* Counts the warnings on their way to the host. When strict, it keeps the first as the error instead. */
typedef struct warning_counter {
    reel_warnings host;
    uint32_t count;
    bool strict;
    reel_error first;
} warning_counter;

static void count_warning(void *user, const reel_error *warning) {
    warning_counter *w = user;
    if (w->count++ == 0) w->first = *warning;
    if (!w->strict && w->host.report) w->host.report(w->host.user, warning);
}

/* With `strict`, turns the first warning into an error and returns false. */
static bool may_go_on(const reel_converter *c) {
    const warning_counter *w = c->desc.warnings.user;
    if (!w->strict || w->count == 0) return true;
    reel_fail(c->err, w->first.status, "%s (a warning, which --strict makes an error)", w->first.message);
    if (c->err) c->err->offset = w->first.offset;
    return false;
}

enum { WEBP_MAX_SIDE = 16383 };

static bool resolve_options(reel_convert_desc *desc, reel_error *err) {
    if (!desc->file) desc->file = "movie";
    desc->limits = reel_limits_resolve(&desc->limits);
    if (desc->limits.max_image_side > MAX_SIDE) desc->limits.max_image_side = MAX_SIDE; /* Cairo's own limit. */
    uint32_t side = desc->limits.max_image_side;
    if (desc->scale == 0) desc->scale = 1;
    if (desc->page_size == 0) desc->page_size = side < DEFAULT_PAGE_SIZE ? side : DEFAULT_PAGE_SIZE;
    if (desc->fit == REEL_FIT_DEFAULT) {
        desc->fit = desc->loose_images || desc->form == REEL_BUNDLE_GODOT ? REEL_FIT_NONE : REEL_FIT_AUTO;
    }
    if (!(desc->scale >= MIN_SCALE && desc->scale <= MAX_SCALE)) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: the scale must be from 1/4096 to 4096", desc->file);
    }
    if (desc->page_size < MIN_PAGE_SIZE || desc->page_size > side) {
        return reel_fail(err, desc->page_size > side ? REEL_OVER_LIMIT : REEL_BAD_VALUE,
                         "%s: the page size is %u, and must be from %d to %u, the limit on an image's side", desc->file,
                         desc->page_size, MIN_PAGE_SIZE, side);
    }
    if (desc->padding == 0 || desc->loose_images) desc->padding = REEL_RING;
    if (desc->padding > MAX_PADDING || 4 * desc->padding > desc->page_size) {
        return reel_fail(err, REEL_BAD_VALUE,
                         "%s: the padding is %u, and must be at most %d and a quarter of the page size", desc->file,
                         desc->padding, MAX_PADDING);
    }
    if (desc->webp && desc->page_size > WEBP_MAX_SIDE) {
        return reel_fail(err, REEL_OVER_LIMIT, "%s: the page size is %u, and WebP's limit is %d", desc->file,
                         desc->page_size, WEBP_MAX_SIDE);
    }
    if (desc->anchor == REEL_ANCHOR_POINT && !(isfinite(desc->anchor_point.x) && isfinite(desc->anchor_point.y))) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: the anchor is not a finite point", desc->file);
    }
    return true;
}

/* Names the movie after the file's stem. The name is decoded first, because in some code pages the second byte of a
 * character can be a backslash. */
static bool name_movie(reel_converter *c) {
    const char *slash = strrchr(c->desc.file, '/');
    char *file = swf_decode_name(slash ? slash + 1 : c->desc.file, c->desc.encoding);
    if (!file) return false;
    const char *name = reel_path_name(file);
    char *dot = strrchr(file, '.');
    if (dot && dot > name) *dot = '\0';
    bool ok = reel_builder_string(&c->builder, name, &c->builder.data.name);
    free(file);
    return ok;
}

static bool read_timelines(reel_converter *c, reel_bytes bytes) {
    const reel_convert_desc *desc = &c->desc;
    swf_read_desc read = {.file = desc->file,
                          .encoding = desc->encoding,
                          .no_scripts = desc->no_scripts,
                          .warnings = desc->warnings,
                          .limits = desc->limits};
    c->swf = swf_read(bytes, &read, c->err);
    if (!c->swf) return false;
    if (!reel_builder_init(&c->builder, NULL) || !name_movie(c)) return reel_fail_memory(c->err, desc->file);
    return reel_convert_timelines(&c->builder, &c->sounds, c->swf, desc, c->err) &&
           reel_movie_check(&c->builder.data, desc->file, &desc->limits, NULL, c->err);
}

/* The godot_flash_animation plug-in allows one image for each id, so each further ratio of a morph becomes a symbol. */
static bool give_ratios_symbols(reel_converter *c) {
    reel_movie_data *data = &c->builder.data;
    reel_atlas_picture *pictures = c->pictures.items;
    uint32_t *first = reel_allocate(NULL, data->symbols.count, sizeof *first);
    uint32_t *counts = reel_allocate(NULL, data->symbols.count, sizeof *counts);
    bool ok = first && counts;
    for (uint32_t i = 0; ok && i < c->pictures.count; i++) {
        uint32_t symbol = pictures[i].symbol;
        if (counts[symbol]++ == 0) {
            first[symbol] = i;
        } else {
            ok = reel_add_symbol(c, REEL_NONE, &pictures[i].symbol);
        }
    }
    for (uint32_t i = 0; ok && i < data->keys.count; i++) {
        reel_key *key = &data->keys.items[i];
        uint32_t low = first[key->symbol], count = counts[key->symbol];
        for (; count > 1; count -= count / 2) {
            if (pictures[low + count / 2].ratio <= data->styles.items[key->style].ratio) low += count / 2;
        }
        if (count > 0) key->symbol = pictures[low].symbol;
    }
    free(first);
    free(counts);
    return ok || reel_fail_memory(c->err, c->desc.file);
}

/* The size of the pages depends on trimming, repeats and packing, and cannot be predicted. So this draws and packs at
 * lower and lower resolutions until they meet the budget. */
static bool draw_within_budget(reel_converter *c) {
    double factor = 1, budget = (double)c->desc.max_texels;
    for (int round = 0;; round++) {
        if (!reel_draw_pictures(c, factor) || !may_go_on(c) || !reel_make_atlas(c)) return false;
        double texels = (double)c->summary.texture_bytes / 4;
        c->summary.budget_scale = factor;
        if (budget == 0 || texels <= budget) return true;
        if (round == MAX_BUDGET_ROUNDS || factor == MIN_BUDGET_SCALE) {
            return reel_fail(c->err, REEL_OVER_LIMIT,
                             "%s: %u images need %.0f texels even at their smallest, and the budget is %.0f",
                             c->desc.file, c->summary.images, texels, budget);
        }
        factor = fmax(factor * sqrt(budget / texels) * pow(0.985, 1 + round * round), MIN_BUDGET_SCALE);
    }
}

/* Baking draws from the ordinary pictures, so those are first drawn and packed into a temporary atlas. */
static bool bake(reel_converter *c) {
    return may_go_on(c) && reel_draw_pictures(c, 1) && reel_make_atlas(c) && reel_bake(c) && reel_limit_pictures(c);
}

static bool run_steps(reel_converter *c, reel_bytes swf) {
    c->fonts = reel_device_fonts_open(c->desc.font, c->err);
    if (!c->fonts) return false;
    if (!resolve_options(&c->desc, c->err) || !read_timelines(c, swf) || !may_go_on(c) || !reel_add_color_variants(c) ||
        !reel_plan_pictures(c) || !reel_limit_pictures(c))
        return false;
    if (c->desc.bake && !bake(c)) return false;
    if (c->desc.form == REEL_BUNDLE_GODOT && !give_ratios_symbols(c)) return false;
    return may_go_on(c) && draw_within_budget(c) && reel_warn_of_size(c) && may_go_on(c) && reel_place_anchor(c);
}

/* Moves the results out of the converter. */
static reel_conversion *finish(reel_converter *c, uint32_t warnings) {
    reel_conversion *conversion = malloc(sizeof *conversion);
    char *file = reel_copy_string(NULL, c->desc.file);
    if (!conversion || !file) {
        free(conversion);
        free(file);
        reel_fail_memory(c->err, c->desc.file);
        return NULL;
    }
    c->summary.animations = c->builder.data.animations.count;
    c->summary.warnings = warnings;
    *conversion = (reel_conversion){.data = c->builder.data,
                                    .pages = c->pages,
                                    .sounds = c->sounds,
                                    .fonts = g_strdup(reel_device_fonts_used(c->fonts)),
                                    .file = file,
                                    .form = c->desc.form,
                                    .loose_images = c->desc.loose_images,
                                    .webp = c->desc.webp,
                                    .limits = c->desc.limits,
                                    .summary = c->summary};
    c->builder.data = (reel_movie_data){0};
    c->sounds = (reel_sound_files){0};
    c->pages = NULL;
    c->page_count = 0;
    return conversion;
}

reel_conversion *reel_convert(reel_bytes swf, const reel_convert_desc *desc, reel_error *err) {
    reel_converter c = {.err = err};
    if (desc) c.desc = *desc;
    warning_counter warnings = {.host = c.desc.warnings, .strict = c.desc.strict};
    c.desc.warnings = (reel_warnings){count_warning, &warnings};
    reel_conversion *conversion = run_steps(&c, swf) ? finish(&c, warnings.count) : NULL;

    for (uint32_t i = 0; i < c.pictures.count; i++) reel_atlas_picture_clear(&c.pictures.items[i]);
    REEL_ARRAY_FREE(NULL, &c.pictures);
    REEL_ARRAY_FREE(NULL, &c.bitmaps);
    REEL_ARRAY_FREE(NULL, &c.drawn_colors);
    free(c.unreadable);
    reel_movie_destroy(c.bake_source);
    reel_free_pages(&c);
    reel_builder_free(&c.builder);
    reel_sound_files_free(&c.sounds);
    reel_device_fonts_close(c.fonts);
    swf_free(c.swf);
    return conversion;
}
