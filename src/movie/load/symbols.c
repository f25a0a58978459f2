/* Reads the symbols of animation.json, and the variants and images of those that are graphics. */
#include <stdio.h>
#include <stdlib.h>

#include "movie/load/sheets.h"

/* Adds an image. `whole` is the rectangle of the untrimmed image, of which the packer may have kept only a part. */
static void symbols_add_image(reel_json_reader *reader, const char *file, const reel_sheet_frame *frame,
                              reel_rect whole) {
    if (!frame->width || !frame->height || frame->full_width < 1e-3f || frame->full_height < 1e-3f) return;
    double across = (double)whole.width / frame->full_width, down = (double)whole.height / frame->full_height;
    reel_image image = {
        .rect = {(float)(whole.x + frame->left * across), (float)(whole.y + frame->top * down),
                 (float)(frame->width * across), (float)(frame->height * down)},
        .name = reel_reader_string(reader, file),
        .page = frame->page,
        .x = frame->x,
        .y = frame->y,
        .width = frame->width,
        .height = frame->height,
        .rotated = frame->rotated,
    };
    REEL_READER_PUSH(reader, images, image);
}

/* Reads `texels_per_pixel` in double precision, which the writer relies on for the rectangle to come back exactly. */
static void symbols_read_density(reel_fields *fields, const reel_json *entry, double density[2]) {
    const reel_json *value = reel_json_get(entry, "texels_per_pixel");
    float rounded[2];
    density[0] = density[1] = 1;
    if (!reel_fields_floats(fields, value, rounded, 2) || fields->failed) return;
    for (int i = 0; i < 2; i++) {
        if (rounded[i] > 1e-20f) {
            density[i] = value->items[i].number;
        } else {
            reel_fields_fail(fields, &value->items[i], REEL_BAD_VALUE, "expected a number above 0");
        }
    }
}

/* Reads and adds one image, and returns its horizontal texels per pixel. */
static float symbols_read_image(reel_sheets *sheets, const reel_json *entry) {
    reel_fields *fields = &sheets->reader->fields;
    const reel_json *name = reel_fields_need(fields, entry, "file"), *extent = reel_fields_need(fields, entry, "size");
    const char *file = reel_fields_string(fields, name, "");
    if (!reel_path_is_inside(file)) {
        reel_fields_fail(fields, name, REEL_BAD_REFERENCE, "\"%s\" is not a path inside the bundle's folder", file);
    }
    float size[2], origin[2] = {0};
    double density[2];
    reel_fields_floats(fields, reel_json_get(entry, "origin"), origin, 2);
    symbols_read_density(fields, entry, density);
    if (!reel_fields_floats(fields, extent, size, 2)) return 1;
    uint32_t width = reel_fields_integer(fields, &extent->items[0], UINT16_MAX, 0);
    uint32_t height = reel_fields_integer(fields, &extent->items[1], UINT16_MAX, 0);
    const reel_sheet_frame *frame = fields->failed ? NULL : reel_sheets_find(sheets, file, width, height);
    if (!frame) {
        reel_fields_fail(fields, name, REEL_BAD_REFERENCE,
                         "\"%s\" is in no atlas, and not in images/; name your packer's files in \"atlases\"", file);
        return 1;
    }
    reel_rect whole = {origin[0], origin[1], (float)(width / density[0]), (float)(height / density[1])};
    symbols_add_image(sheets->reader, file, frame, whole);
    return (float)density[0];
}

static void symbols_read_variant(reel_sheets *sheets, const reel_json *entry) {
    reel_json_reader *reader = sheets->reader;
    reel_fields *fields = &reader->fields;
    reel_variant variant = {.images.first = reader->builder.data.images.count, .scale = 1};
    if (reel_json_get(entry, "file")) variant.scale = symbols_read_image(sheets, entry);
    const reel_json *tiles = reel_fields_as(fields, reel_json_get(entry, "tiles"), REEL_JSON_ARRAY);
    for (uint32_t i = 0; i < reel_fields_count(tiles) && !fields->failed; i++)
        symbols_read_image(sheets, &tiles->items[i]);
    uint32_t own = reader->builder.data.images.count - variant.images.first;
    const reel_json *underlay = reel_fields_as(fields, reel_json_get(entry, "underlay"), REEL_JSON_OBJECT);
    if (underlay && own > 0) symbols_read_image(sheets, underlay);
    variant.images.count = reader->builder.data.images.count - variant.images.first;
    uint32_t layers = reel_fields_integer(fields, reel_json_get(underlay, "layers"), REEL_MAX_UNDERLAY_LAYERS, 1);
    if (variant.images.count > own) variant.underlay_layers = (uint8_t)(layers ? layers : 1);

    const reel_json *scale = reel_json_get(entry, "scale");
    variant.scale = reel_fields_float(fields, scale, variant.scale);
    if (variant.scale <= 0) reel_fields_fail(fields, scale, REEL_BAD_VALUE, "expected a number above 0");
    variant.ratio = (uint16_t)reel_fields_integer(fields, reel_json_get(entry, "ratio"), UINT16_MAX, 0);
    float bounds[4];
    if (reel_fields_floats(fields, reel_json_get(entry, "bounds"), bounds, 4)) {
        variant.bounds = (reel_rect){bounds[0], bounds[1], bounds[2], bounds[3]};
    }
    const reel_json *holes = reel_fields_as(fields, reel_json_get(entry, "holes"), REEL_JSON_ARRAY);
    for (uint32_t i = 0; i < reel_fields_count(holes) && i < REEL_COUNT(variant.holes); i++)
        variant.holes[i] = reel_fields_integer(fields, &holes->items[i], UINT32_MAX, 0);
    variant.is_mask = reel_fields_bool(fields, reel_json_get(entry, "mask"), false);
    REEL_READER_PUSH(reader, variants, variant);
}

static int symbols_compare_variants(const void *left, const void *right) {
    const reel_variant *a = left, *b = right;
    if (a->is_mask != b->is_mask) return a->is_mask - b->is_mask;
    if (a->ratio != b->ratio) return a->ratio - b->ratio;
    if (a->scale != b->scale) return a->scale > b->scale ? -1 : 1;
    return (a->images.first > b->images.first) - (a->images.first < b->images.first);
}

static void symbols_read_graphic(reel_sheets *sheets, const reel_json *entry) {
    reel_fields *fields = &sheets->reader->fields;
    const reel_movie_data *data = &sheets->reader->builder.data;
    uint32_t first = data->variants.count;
    if (reel_json_get(entry, "file") || reel_json_get(entry, "scale")) symbols_read_variant(sheets, entry);
    const reel_json *others = reel_fields_as(fields, reel_json_get(entry, "variants"), REEL_JSON_ARRAY);
    for (uint32_t i = 0; i < reel_fields_count(others) && !fields->failed; i++) {
        symbols_read_variant(sheets, reel_fields_as(fields, &others->items[i], REEL_JSON_OBJECT));
    }
    if (fields->failed || data->variants.count - first < 2) return;
    qsort(data->variants.items + first, data->variants.count - first, sizeof(reel_variant), symbols_compare_variants);
}

/* Finds the image of a graphic that the file does not describe, as other writers' files do not. It is "ID.png" at one
 * texel per pixel, placed by its centre if that is given, and otherwise with its corner at the origin. Returns whether
 * it exists. */
static bool symbols_find_graphic(reel_sheets *sheets, const reel_json_symbol *symbol) {
    reel_json_reader *reader = sheets->reader;
    char file[16];
    snprintf(file, sizeof file, "%u.png", (unsigned)symbol->id);
    float centre[2];
    bool centred = reel_fields_floats(&reader->fields, symbol->centre, centre, 2);
    const reel_sheet_frame *frame = reader->fields.failed ? NULL : reel_sheets_find(sheets, file, 0, 0);
    if (!frame) return false;
    float scale = frame->scale > 0 ? frame->scale : 1;
    reel_rect whole = {0, 0, frame->full_width / scale, frame->full_height / scale};
    if (centred) {
        whole.x = centre[0] - whole.width / 2;
        whole.y = centre[1] - whole.height / 2;
    }
    reel_variant variant = {.images.first = reader->builder.data.images.count, .scale = 1};
    symbols_add_image(reader, file, frame, whole);
    variant.images.count = reader->builder.data.images.count - variant.images.first;
    REEL_READER_PUSH(reader, variants, variant);
    return true;
}

/* Adds every symbol, and returns how many have neither a timeline nor an image. */
static uint32_t symbols_read_all(reel_sheets *sheets, uint32_t *first_missing) {
    reel_json_reader *reader = sheets->reader;
    reel_fields *fields = &reader->fields;
    reel_movie_data *data = &reader->builder.data;
    data->symbols.count = data->variants.count = data->images.count = 0;
    uint32_t missing = 0;
    for (uint32_t i = 0; i < reader->symbols.count && !fields->failed; i++) {
        const reel_json_symbol *symbol = &reader->symbols.items[i];
        const reel_json *name = reel_json_get(symbol->sprite ? symbol->sprite : symbol->image, "name");
        reel_symbol row = {.id = symbol->id,
                           .name = reel_reader_string(reader, reel_fields_string(fields, name, "")),
                           .timeline = symbol->timeline,
                           .variants.first = reader->builder.data.variants.count};
        if (symbol->image) {
            symbols_read_graphic(sheets, symbol->image);
        } else if (!symbol->sprite && !symbols_find_graphic(sheets, symbol) && missing++ == 0) {
            *first_missing = symbol->id;
        }
        row.variants.count = reader->builder.data.variants.count - row.variants.first;
        REEL_READER_PUSH(reader, symbols, row);
    }
    return missing;
}

/* A copy of a symbol names the original by its id. */
static void symbols_read_originals(reel_json_reader *reader) {
    reel_symbol *rows = reader->builder.data.symbols.items;
    for (uint32_t i = 0; i < reader->symbols.count && !reader->fields.failed; i++) {
        const reel_json_symbol *symbol = &reader->symbols.items[i];
        const reel_json *value =
            reel_fields_as(&reader->fields, reel_json_get(symbol->sprite ? symbol->sprite : symbol->image, "original"),
                           REEL_JSON_NUMBER);
        if (!value) continue;
        uint32_t id = reel_fields_integer(&reader->fields, value, UINT32_MAX, 0), low = 0;
        for (uint32_t count = i; count > 1; count -= count / 2) {
            if (rows[low + count / 2].id <= id) low += count / 2;
        }
        if (low == i || rows[low].id != id)
            reel_fields_fail(&reader->fields, value, REEL_BAD_REFERENCE, "expected the id of an earlier symbol");
        rows[i].original = low + 1;
    }
}

void reel_read_symbols(reel_json_reader *reader) {
    const reel_fields *fields = &reader->fields;
    reel_sheets sheets;
    reel_sheets_read(&sheets, reader);
    uint32_t first_missing = 0, missing = symbols_read_all(&sheets, &first_missing);
    /* If the sheet proved out of date, even frames of the right size may be old. So read again, preferring loose
     * files. */
    if (sheets.stale) missing = symbols_read_all(&sheets, &first_missing);
    reel_sheets_free(&sheets);
    symbols_read_originals(reader);
    if (fields->failed || missing == 0) return;
    reel_warn(&reader->source->desc->warnings, REEL_BAD_REFERENCE,
              "%s: id %u is no sprite, and %u.png is in no atlas, not in images/ and not beside this file, so it shows "
              "nothing (%u such in all)",
              reader->source->file, (unsigned)first_missing, (unsigned)first_missing, (unsigned)missing);
}
