/* Rasterises the planned pictures on the host's threads. They are drawn in batches, so that only the bitmaps of one
 * batch are held decoded at a time. */
#include <stdlib.h>

#include "base/error.h"
#include "base/jobs.h"
#include "convert/converter.h"
#include "convert/raster/raster.h"
#include "convert/tiles.h"

/* Bounds that reach less than this share of a texel into a row or column do not get it. */
static const double GRID_SLACK = 0.01;
/* As multiples of `max_bytes`: the decoded bitmaps after which a batch is full, and the total over all batches. */
static const double BATCH_BITMAPS = 0.25, ALL_BITMAPS = 8;
/* Pictures drawn at once share this many texels, so that more threads do not take more memory. */
static const double TEXELS_AT_ONCE = 1 << 24;
/* A symbol may be tiled once its pictures together have this many texels, which is 1 MiB. */
static const double TILED_FROM_TEXELS = 1 << 18;

typedef struct bitmap_job {
    uint32_t character;
    reel_error *failure; /* Why it failed or is incomplete. NULL if it is whole, or if memory ran out. */
    bool ok;
} bitmap_job;

typedef struct task {
    double texels;
    reel_error *failure; /* Why it failed. NULL if it did not, or if memory ran out. */
    uint32_t picture;
    bool ok;
} task;

typedef struct drawing_batch {
    reel_converter *converter;
    reel_jobs jobs;
    double factor;
    reel_bitmap *bitmaps;  /* For each character. */
    bool *wanted, *warned; /* For each character: this batch decodes it; a warning has called it incomplete. */
    REEL_ARRAY(bitmap_job) decodings;
    REEL_ARRAY(task) tasks;
    task *running;
    double bytes, all_bytes; /* The size of the decoded bitmaps, in this batch and in all so far. */
} drawing_batch;

static reel_error *copy_of(const reel_error *err) {
    reel_error *copy = malloc(sizeof *copy);
    if (copy) *copy = *err;
    return copy;
}

static void decode_task(void *context, uint32_t index) {
    drawing_batch *b = context;
    const swf_file *swf = b->converter->swf;
    bitmap_job *d = &b->decodings.items[index];
    reel_error err;
    d->ok = reel_bitmap_decode(swf, &swf->characters[d->character].bitmap, &b->bitmaps[d->character], &err);
    if (!d->ok || err.status != REEL_OK) d->failure = copy_of(&err);
}

/* Moves `low` and `high` outwards onto the grid of texels, and returns how many texels lie between them. */
static uint32_t snap(double *low, double *high, double corner, double density) {
    corner = fmod(corner, 1 / density);
    double first = floor((*low - corner) * density + GRID_SLACK);
    double count = fmax(ceil((*high - corner) * density - GRID_SLACK) - first, 1);
    *low = corner + first / density;
    *high = corner + (first + count) / density;
    return (uint32_t)count;
}

static reel_rastered draw_graphic(const drawing_batch *b, const reel_atlas_picture *picture, cairo_matrix_t matrix,
                                  uint32_t width, uint32_t height) {
    const swf_file *swf = b->converter->swf;
    reel_raster_desc desc = {.swf = swf,
                             .bitmaps = b->bitmaps,
                             .matrix = matrix,
                             .width = width,
                             .height = height,
                             .stroke_scale = picture->stroke_scale,
                             .is_mask = picture->is_mask,
                             .is_layered = picture->is_layered,
                             .fixed_strokes = b->converter->desc.fixed_strokes,
                             .opacity = picture->opacity};
    reel_drawing drawing;
    bool made = reel_picture_drawing(b->converter, picture, &drawing);
    reel_rastered drawn = made ? reel_raster(&drawing, &desc) : (reel_rastered){0};
    reel_drawing_free(&drawing);
    return drawn;
}

static bool draw_picture(const drawing_batch *b, reel_atlas_picture *picture, reel_error *err) {
    double x = picture->density_x * b->factor, y = picture->density_y * b->factor;
    reel_extent rect = picture->bounds;
    uint32_t width = snap(&rect.left, &rect.right, picture->corner_x, x);
    uint32_t height = snap(&rect.top, &rect.bottom, picture->corner_y, y);
    cairo_matrix_t from_twips = {x / SWF_TWIPS, 0, 0, y / SWF_TWIPS, -rect.left * x, -rect.top * y};
    reel_matrix camera = reel_matrix_at((float)from_twips.x0, (float)from_twips.y0, (float)x);
    reel_rastered drawn = {0};
    if (picture->character) {
        drawn = draw_graphic(b, picture, from_twips, width, height);
    } else {
        drawn.texels = reel_bake_draw(b->converter, picture->recipe, camera, width, height, err);
    }
    reel_drawn image = {drawn.texels, (int32_t)width, (int32_t)height, rect}, underlay = image;
    underlay.texels = drawn.underlay;
    bool ok = image.texels && (!picture->may_be_tiled || reel_cut_into_tiles(picture, &image)) &&
              (picture->tiles.count > 0 || reel_cutout_make(&picture->image, &image)) &&
              (!underlay.texels || reel_cutout_make(&picture->underlay, &underlay));
    if (ok) picture->holes = reel_drawn_holes(&image);
    picture->underlay_layers = drawn.underlay_layers;
    free(drawn.texels);
    free(drawn.underlay);
    return ok;
}

static void draw_task(void *context, uint32_t index) {
    drawing_batch *b = context;
    task *t = &b->running[index];
    reel_error err = {.status = REEL_NO_MEMORY};
    t->ok = draw_picture(b, &b->converter->pictures.items[t->picture], &err);
    if (!t->ok && err.status != REEL_NO_MEMORY) t->failure = copy_of(&err);
}

static bool want_bitmap(drawing_batch *b, const reel_atlas_picture *picture, uint32_t id) {
    reel_converter *c = b->converter;
    const swf_character *character = swf_find(c->swf, id);
    if (!character || character->kind != SWF_BITMAP) {
        uint32_t user = (uint32_t)(picture->character - c->swf->characters);
        if (!c->unreadable[user] && (!character || character->kind != SWF_DAMAGED)) {
            reel_warn(&c->desc.warnings, REEL_BAD_REFERENCE,
                      "%s: offset 0x%zx: shape %u is filled with bitmap %u, which is not defined", c->desc.file,
                      picture->character->offset, picture->character->id, id);
        }
        c->unreadable[user] = true;
        return true;
    }
    uint32_t index = (uint32_t)(character - c->swf->characters), width, height;
    if (b->wanted[index] || c->unreadable[index]) return true;
    reel_bitmap_size(&character->bitmap, &width, &height);
    const reel_limits *limits = &c->desc.limits;
    if (width > limits->max_image_side || height > limits->max_image_side) {
        return reel_fail(c->err, REEL_OVER_LIMIT,
                         "%s: offset 0x%zx: bitmap %u is %ux%u, past the limit of %u on an image's side", c->desc.file,
                         character->offset, id, width, height, limits->max_image_side);
    }
    b->bytes += 4.0 * width * height;
    b->all_bytes += 4.0 * width * height;
    bool too_large = b->bytes > (double)limits->max_bytes;
    if (too_large || b->all_bytes > ALL_BITMAPS * (double)limits->max_bytes) {
        return reel_fail(
            c->err, REEL_OVER_LIMIT,
            "%s: offset 0x%zx: bitmap %u, of %ux%u, takes the bitmaps past the limit of %.0f MiB decompressed",
            c->desc.file, character->offset, id, width, height,
            (too_large ? 1 : ALL_BITMAPS) * (double)(limits->max_bytes >> 20));
    }
    b->wanted[index] = true;
    return REEL_PUSH(NULL, &b->decodings, (bitmap_job){.character = index}) || reel_fail_memory(c->err, c->desc.file);
}

static double planned_texels(const reel_atlas_picture *picture, double factor) {
    reel_extent box = picture->bounds;
    if (reel_extent_is_none(box)) return 0;
    return (box.right - box.left) * (box.bottom - box.top) * picture->density_x * picture->density_y * factor * factor;
}

static bool add_task(drawing_batch *b, uint32_t index) {
    reel_converter *c = b->converter;
    reel_atlas_picture *picture = &c->pictures.items[index];

    reel_atlas_picture_clear(picture);
    for (uint32_t i = 0; !picture->is_mask && i < picture->bitmaps.count; i++) {
        if (!want_bitmap(b, picture, c->bitmaps.items[picture->bitmaps.first + i])) return false;
    }
    if (reel_extent_is_none(picture->bounds)) return true;
    return REEL_PUSH(NULL, &b->tasks, (task){planned_texels(picture, b->factor), .picture = index}) ||
           reel_fail_memory(c->err, c->desc.file);
}

static bool decode_bitmaps(drawing_batch *b) {
    reel_converter *c = b->converter;
    reel_jobs_run(&b->jobs, decode_task, b, b->decodings.count);
    for (uint32_t i = 0; i < b->decodings.count; i++) {
        const bitmap_job *d = &b->decodings.items[i];
        if (d->ok && (!d->failure || b->warned[d->character])) continue;
        if (!d->failure || d->failure->status == REEL_NO_MEMORY) return reel_fail_memory(c->err, c->desc.file);
        const swf_character *character = &c->swf->characters[d->character];
        reel_warn(&c->desc.warnings, d->failure->status, "%s: offset 0x%zx: bitmap %u is %s: %s", c->desc.file,
                  character->offset, character->id, d->ok ? "incomplete" : "left out", d->failure->message);
        (d->ok ? b->warned : c->unreadable)[d->character] = true;
    }
    return true;
}

static int largest_first(const void *left, const void *right) {
    const task *a = left, *b = right;
    return (a->texels < b->texels) - (a->texels > b->texels);
}

static bool run_tasks(drawing_batch *b) {
    reel_converter *c = b->converter;
    task *tasks = b->tasks.items;
    uint32_t count = b->tasks.count, threads = reel_jobs_threads(&b->jobs);
    if (count > 1) qsort(tasks, count, sizeof *tasks, largest_first);
    for (uint32_t done = 0, running_count; done < count; done += running_count) {
        double at_once = fmax(TEXELS_AT_ONCE / (tasks[done].texels + 1), 1);
        running_count = at_once < threads && at_once < count - done ? (uint32_t)at_once : count - done;
        b->running = tasks + done;
        reel_jobs_run(&b->jobs, draw_task, b, running_count);
    }
    for (uint32_t i = 0; i < count; i++) {
        const reel_error *failure = tasks[i].failure;
        if (failure) return reel_fail(c->err, failure->status, "%s: cannot bake: %s", c->desc.file, failure->message);
        if (!tasks[i].ok) return reel_fail_memory(c->err, c->desc.file);
    }
    return true;
}

static void end_batch(drawing_batch *b) {
    for (uint32_t i = 0; i < b->decodings.count; i++) {
        const bitmap_job *d = &b->decodings.items[i];
        free(d->failure);
        free(b->bitmaps[d->character].texels);
        b->bitmaps[d->character].texels = NULL;
        b->wanted[d->character] = false;
    }
    for (uint32_t i = 0; i < b->tasks.count; i++) free(b->tasks.items[i].failure);
    b->decodings.count = b->tasks.count = 0;
    b->bytes = 0;
}

/* Whether the picture needs a bitmap that the batch does not have yet. */
static bool needs_new_bitmap(const drawing_batch *b, const reel_atlas_picture *picture) {
    const reel_converter *c = b->converter;
    for (uint32_t i = 0; i < picture->bitmaps.count; i++) {
        const swf_character *character = swf_find(c->swf, c->bitmaps.items[picture->bitmaps.first + i]);
        if (character && !b->wanted[character - c->swf->characters]) return true;
    }
    return false;
}

static bool run_batches(drawing_batch *b, bool draw) {
    const reel_converter *c = b->converter;
    double full = BATCH_BITMAPS * (double)c->desc.limits.max_bytes;
    bool ok = true;
    b->all_bytes = 0;
    for (uint32_t next = 0; ok && next < c->pictures.count;) {
        while (ok && next < c->pictures.count && (b->bytes <= full || !needs_new_bitmap(b, &c->pictures.items[next]))) {
            ok = add_task(b, next++);
        }
        ok = ok && (!draw || (decode_bitmaps(b) && run_tasks(b)));
        end_batch(b);
    }
    return ok;
}

/* Only large symbols may be tiled, because each tile costs a quad. None may in the forms whose readers expect one image
 * for each graphic. */
static bool choose_pictures_to_tile(reel_converter *c, double factor) {
    const reel_movie_data *data = &c->builder.data;
    if (c->desc.fit != REEL_FIT_AUTO || c->desc.loose_images || c->desc.form == REEL_BUNDLE_GODOT) return true;
    double *texels = reel_allocate(NULL, data->symbols.count, sizeof *texels);
    if (!texels) return reel_fail_memory(c->err, c->desc.file);
    for (uint32_t i = 0; i < c->pictures.count; i++) {
        texels[c->pictures.items[i].symbol] += planned_texels(&c->pictures.items[i], factor);
    }
    /* What a 9-slice grid stretches is never tiled: a slice could cover too small a part of a texel to be sampled
     * correctly. */
    for (uint32_t row = 0; row < data->timelines.count; row++) {
        const reel_timeline *timeline = &data->timelines.items[row];
        for (uint32_t i = 0; i < timeline->lanes.count && !reel_rect_is_empty(timeline->scale_grid); i++) {
            reel_range keys = data->lanes.items[timeline->lanes.first + i].keys;
            for (uint32_t key = keys.first; key < keys.first + keys.count; key++)
                texels[data->keys.items[key].symbol] = 0;
        }
    }
    for (uint32_t i = 0; i < c->pictures.count; i++) {
        c->pictures.items[i].may_be_tiled = texels[c->pictures.items[i].symbol] >= TILED_FROM_TEXELS;
    }
    free(texels);
    return true;
}

bool reel_draw_pictures(reel_converter *c, double factor) {
    uint32_t characters = c->swf->character_count;
    drawing_batch b = {.converter = c, .jobs = c->desc.jobs, .factor = factor};
    b.bitmaps = reel_allocate(NULL, characters, sizeof *b.bitmaps);
    b.wanted = reel_allocate(NULL, characters, sizeof *b.wanted);
    b.warned = reel_allocate(NULL, characters, sizeof *b.warned);
    if (!c->unreadable) c->unreadable = reel_allocate(NULL, characters, sizeof *c->unreadable);
    bool ok = (b.bitmaps && b.wanted && b.warned && c->unreadable) || reel_fail_memory(c->err, c->desc.file);
    /* A first pass draws nothing, so that a file with too many bitmaps is refused before any is decoded. */
    ok = ok && choose_pictures_to_tile(c, factor) && run_batches(&b, false) && run_batches(&b, true);
    REEL_ARRAY_FREE(NULL, &b.decodings);
    REEL_ARRAY_FREE(NULL, &b.tasks);
    free(b.bitmaps);
    free(b.wanted);
    free(b.warned);
    return ok;
}
