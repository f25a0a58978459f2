/* Cuts the pictures into images, stores equal ones once, and copies them onto pages. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/jobs.h"
#include "convert/converter.h"
#include "convert/pack.h"

enum { STRIP_WIDTH = 64, LONGEST_STRIP = 320 };

/* The texels of one image, with its ring. */
typedef struct cell {
    const uint8_t *texels;
    size_t stride;
    uint32_t width, height;
    uint64_t hash;
    uint32_t slot;
    bool is_repeat; /* An earlier cell has the same texels. */
} cell;

typedef struct atlas {
    reel_converter *converter;
    REEL_ARRAY(cell) cells; /* One for each of the movie's images. */
    REEL_ARRAY(reel_packed_rect) slots;
    reel_page_sizes sizes;
    uint32_t numbered; /* How many images the current symbol has so far, which numbers their names. */
    uint32_t last_split;
} atlas;

static bool cell_is_clear(const cell *c) {
    for (size_t y = 0; y < c->height; y++) {
        for (size_t x = 0; x < c->width; x++) {
            if (c->texels[y * c->stride + 4 * x + 3]) return false;
        }
    }
    return true;
}

static bool add_image(atlas *a, uint32_t symbol, cell texels, reel_rect rect) {
    reel_converter *c = a->converter;
    reel_movie_data *data = &c->builder.data;
    const char *extension = c->desc.loose_images && c->desc.webp ? "webp" : "png";
    uint32_t id = data->symbols.items[symbol].id;
    char name[64];
    if (a->numbered == 0) {
        snprintf(name, sizeof name, "%u.%s", id, extension);
    } else {
        snprintf(name, sizeof name, "%u_%u.%s", id, a->numbered, extension);
    }
    a->numbered++;
    reel_image image = {.rect = rect,
                        .width = (uint16_t)(texels.width - 2 * REEL_RING),
                        .height = (uint16_t)(texels.height - 2 * REEL_RING)};
    return reel_builder_string(&c->builder, name, &image.name) && REEL_PUSH(NULL, &data->images, image) &&
           REEL_PUSH(NULL, &a->cells, texels);
}

/* Where piece `index` of `pieces` starts. Equal pieces pack better than full ones and a sliver. */
static uint32_t cut_at(uint32_t size, uint32_t index, uint32_t pieces) {
    return (uint32_t)((uint64_t)size * index / pieces);
}

/* Adds a cutout as one image, or as a grid of images if a side is longer than `longest` or than a page allows. */
static bool add_tiles(atlas *a, uint32_t symbol, const reel_cutout *cutout, uint32_t longest) {
    uint32_t room = reel_page_room(&a->converter->desc);
    if ((cutout->width > room || cutout->height > room) && a->last_split != symbol) {
        a->last_split = symbol;
        a->converter->summary.split++;
    }
    if (longest < room) room = longest;
    uint32_t columns = (cutout->width + room - 1) / room, rows = (cutout->height + room - 1) / room;
    reel_extent whole = cutout->rect;
    double texel_x = (whole.right - whole.left) / cutout->width, texel_y = (whole.bottom - whole.top) / cutout->height;
    size_t stride = reel_cutout_stride(cutout);
    for (uint32_t i = 0; i < columns * rows; i++) {
        uint32_t x = cut_at(cutout->width, i % columns, columns), y = cut_at(cutout->height, i / columns, rows);
        uint32_t width = cut_at(cutout->width, i % columns + 1, columns) - x;
        uint32_t height = cut_at(cutout->height, i / columns + 1, rows) - y;
        cell tile = {.texels = cutout->texels + y * stride + 4 * (size_t)x,
                     .stride = stride,
                     .width = width + 2 * REEL_RING,
                     .height = height + 2 * REEL_RING};
        reel_rect rect = {(float)(whole.left + x * texel_x), (float)(whole.top + y * texel_y), (float)(width * texel_x),
                          (float)(height * texel_y)};
        if (!cell_is_clear(&tile) && !add_image(a, symbol, tile, rect)) return false;
    }
    return true;
}

/* Gives an empty graphic one transparent texel, in the forms whose readers expect an image for every id. */
static bool add_blank(atlas *a, const reel_atlas_picture *picture) {
    enum { SIDE = 1 + 2 * REEL_RING };
    static const uint8_t blank[4 * SIDE * SIDE];
    const reel_convert_desc *desc = &a->converter->desc;
    if (a->numbered > 0 || (!desc->loose_images && desc->form != REEL_BUNDLE_GODOT)) return true;
    float side = (float)(1 / desc->scale);
    return add_image(a, picture->symbol, (cell){.texels = blank, .stride = 4 * SIDE, .width = SIDE, .height = SIDE},
                     (reel_rect){0, 0, side, side});
}

static bool add_picture(atlas *a, const reel_atlas_picture *picture) {
    for (uint32_t i = 0; i < picture->tiles.count; i++) {
        /* Long thin tiles are cut shorter, or they would force the page to be as large as the whole shape. */
        const reel_cutout *tile = &picture->tiles.items[i];
        bool is_strip = tile->width < STRIP_WIDTH || tile->height < STRIP_WIDTH;
        if (!add_tiles(a, picture->symbol, tile, is_strip ? LONGEST_STRIP : UINT32_MAX)) return false;
    }
    if (picture->tiles.count > 0) return true;
    return picture->image.texels ? add_tiles(a, picture->symbol, &picture->image, UINT32_MAX) : add_blank(a, picture);
}

static bool add_variants(atlas *a) {
    reel_converter *c = a->converter;
    reel_movie_data *data = &c->builder.data;
    for (uint32_t i = 0; i < c->pictures.count; i++) {
        const reel_atlas_picture *picture = &c->pictures.items[i];
        reel_range *variants = &data->symbols.items[picture->symbol].variants;
        if (variants->count++ == 0) {
            variants->first = data->variants.count;
            a->numbered = 0;
        }
        reel_variant variant = {.images.first = data->images.count,
                                .scale = picture->scale,
                                .ratio = picture->ratio,
                                .is_mask = picture->is_mask,
                                .holes = {(uint32_t)picture->holes, (uint32_t)(picture->holes >> 32)}};
        const reel_cutout *underlay = &picture->underlay;
        uint32_t room = reel_page_room(&c->desc);
        bool shows = picture->image.texels || picture->tiles.count > 0;
        if (shows && underlay->texels && underlay->width <= room && underlay->height <= room) {
            variant.underlay_layers = picture->underlay_layers;
        }
        if (picture->tiles.count > 0) {
            reel_extent inked = picture->inked;
            variant.bounds = (reel_rect){(float)inked.left, (float)inked.top, (float)(inked.right - inked.left),
                                         (float)(inked.bottom - inked.top)};
        }
        if (!add_picture(a, picture)) return false;
        if (variant.underlay_layers && !add_tiles(a, picture->symbol, underlay, UINT32_MAX)) return false;
        variant.images.count = data->images.count - variant.images.first;
        if (!REEL_PUSH(NULL, &data->variants, variant)) return false;
    }
    return true;
}

static void hash_task(void *context, uint32_t index) {
    cell *c = &((atlas *)context)->cells.items[index];
    c->hash = c->width;
    for (size_t y = 0; y < c->height; y++)
        c->hash = reel_hash(c->texels + y * c->stride, 4 * (size_t)c->width, c->hash);
}

static bool cells_are_equal(const cell *a, const cell *b) {
    if (a->hash != b->hash || a->width != b->width || a->height != b->height) return false;
    for (size_t y = 0; y < a->height; y++) {
        if (memcmp(a->texels + y * a->stride, b->texels + y * b->stride, 4 * (size_t)a->width) != 0) return false;
    }
    return true;
}

static bool place_on_pages(atlas *a) {
    const reel_convert_desc *desc = &a->converter->desc;
    reel_jobs_run(&desc->jobs, hash_task, a, a->cells.count);
    reel_hash_index index = {0};
    uint32_t spare = desc->padding - REEL_RING;
    bool ok = true;
    for (uint32_t i = 0; ok && i < a->cells.count; i++) {
        cell *c = &a->cells.items[i];
        uint32_t cursor = 0, same = reel_hash_index_next(&index, c->hash, &cursor);
        while (same != REEL_NONE && !cells_are_equal(c, &a->cells.items[same]))
            same = reel_hash_index_next(&index, c->hash, &cursor);
        c->is_repeat = same != REEL_NONE;
        c->slot = c->is_repeat ? a->cells.items[same].slot : a->slots.count;
        if (c->is_repeat) continue;
        ok = reel_hash_index_add(&index, NULL, c->hash, i) &&
             REEL_PUSH(NULL, &a->slots,
                       (reel_packed_rect){.width = c->width + 2 * spare, .height = c->height + 2 * spare});
    }
    reel_hash_index_free(&index, NULL);
    return ok && reel_pack(a->slots.items, a->slots.count, desc->page_size, &a->sizes);
}

/* Makes each image a page of its own, without its ring. */
static bool place_loosely(atlas *a) {
    for (uint32_t i = 0; i < a->cells.count; i++) {
        cell *c = &a->cells.items[i];
        *c = (cell){.texels = c->texels + REEL_RING * (c->stride + 4),
                    .stride = c->stride,
                    .width = c->width - 2 * REEL_RING,
                    .height = c->height - 2 * REEL_RING,
                    .slot = i};
        if (!REEL_PUSH(NULL, &a->slots, (reel_packed_rect){c->width, c->height, i, 0, 0})) return false;
        if (!REEL_PUSH(NULL, &a->sizes, (reel_page_size){c->width, c->height})) return false;
    }
    return true;
}

static bool add_pages(atlas *a) {
    reel_converter *c = a->converter;
    reel_movie_data *data = &c->builder.data;
    c->pages = reel_allocate(NULL, a->sizes.count, sizeof *c->pages);
    if (!c->pages) return false;
    for (uint32_t i = 0; i < a->sizes.count; i++) {
        reel_page page = {0, a->sizes.items[i].width, a->sizes.items[i].height,
                          c->desc.padding > REEL_RING ? c->desc.padding : 0};
        char file[80];
        if (c->desc.loose_images) {
            snprintf(file, sizeof file, "images/%s", reel_movie_string(data, data->images.items[i].name));
        } else {
            snprintf(file, sizeof file, "atlas-%u.%s", i, c->desc.webp ? "webp" : "png");
        }
        size_t stride = 4 * (size_t)page.width;
        c->pages[c->page_count++] =
            (reel_pixels){reel_allocate(NULL, page.height, stride), page.width, page.height, stride, false};
        if (!c->pages[i].data || !reel_builder_string(&c->builder, file, &page.file) ||
            !REEL_PUSH(NULL, &data->pages, page))
            return false;
        c->summary.texture_bytes += stride * page.height;
    }
    return true;
}

static void copy_task(void *context, uint32_t index) {
    atlas *a = context;
    const cell *c = &a->cells.items[index];
    const reel_packed_rect *slot = &a->slots.items[c->slot];
    uint32_t padding = a->converter->desc.loose_images ? 0 : a->converter->desc.padding;
    reel_image *image = &a->converter->builder.data.images.items[index];
    image->page = slot->page;
    image->x = (uint16_t)(slot->x + padding);
    image->y = (uint16_t)(slot->y + padding);
    const reel_pixels *page = &a->converter->pages[slot->page];
    /* The padding beyond the ring repeats the ring. */
    int32_t spare = (int32_t)(slot->width - c->width) / 2;
    for (int32_t y = 0; !c->is_repeat && y < (int32_t)slot->height; y++) {
        const uint8_t *from = c->texels + (size_t)reel_max(reel_min(y - spare, (int32_t)c->height - 1), 0) * c->stride;
        uint8_t *to = page->data + (size_t)(slot->y + y) * page->stride + 4 * ((size_t)slot->x + spare);
        size_t bytes = 4 * (size_t)c->width;
        memcpy(to, from, bytes);
        for (size_t x = 0; x < (size_t)spare; x++) {
            memcpy(to - 4 * (x + 1), from, 4);
            memcpy(to + bytes + 4 * x, from + bytes - 4, 4);
        }
    }
}

static void summarize(const atlas *a) {
    reel_converter *c = a->converter;
    double bytes = 0;
    for (uint32_t i = 0; i < a->cells.count; i++) {
        const reel_image *image = &c->builder.data.images.items[i];
        if (!a->cells.items[i].is_repeat) bytes += 4.0 * image->width * image->height;
    }
    c->summary.images = a->slots.count;
    c->summary.pages = c->page_count;
    c->summary.page_use = bytes > 0 ? bytes / (double)c->summary.texture_bytes : 0;
}

void reel_free_pages(reel_converter *c) {
    for (uint32_t i = 0; i < c->page_count; i++) free(c->pages[i].data);
    free(c->pages);
    c->pages = NULL;
    c->page_count = 0;
}

bool reel_make_atlas(reel_converter *c) {
    reel_movie_data *data = &c->builder.data;
    reel_free_pages(c);
    data->images.count = data->variants.count = data->pages.count = 0;
    for (uint32_t i = 0; i < data->symbols.count; i++) data->symbols.items[i].variants = (reel_range){0, 0};
    c->summary.texture_bytes = c->summary.split = 0;

    atlas a = {.converter = c, .last_split = REEL_NONE};
    bool ok = add_variants(&a) && (c->desc.loose_images ? place_loosely(&a) : place_on_pages(&a)) && add_pages(&a);
    if (ok) {
        reel_jobs_run(&c->desc.jobs, copy_task, &a, a.cells.count);
        summarize(&a);
    }
    REEL_ARRAY_FREE(NULL, &a.cells);
    REEL_ARRAY_FREE(NULL, &a.slots);
    REEL_ARRAY_FREE(NULL, &a.sizes);
    return ok || reel_fail_memory(c->err, c->desc.file);
}
