/* Finds and reads a bundle's sprite sheets: TexturePacker's JSON and .tpsheet, and Phaser's. */
#include "movie/load/sheets.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "base/text.h"
#include "movie/format.h"
#include "movie/load/listing.h"

#define SHEETS_GODOT_EXTENSION ".tpsheet"

/* The path of a file that a sheet names, which is relative to the sheet's folder. The result belongs to `sheets`. */
static const char *sheets_beside(reel_sheets *sheets, const char *sheet, const char *name) {
    size_t folder = (size_t)(reel_path_name(sheet) - sheet), size = strlen(name) + 1;
    char *path = reel_arena_allocate(&sheets->arena, folder + size, 1);
    reel_fields_allocated(&sheets->reader->fields, path != NULL);
    if (!path) return "";
    memcpy(path, sheet, folder);
    memcpy(path + folder, name, size);
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));) *backslash = '/';
    return path;
}

/* Adds a sheet to those to be read, unless it is among them. */
static void sheets_name_file(reel_sheets *sheets, const char *file) {
    const reel_allocator *allocator = sheets->reader->allocator;
    uint64_t hash = reel_hash(file, strlen(file), 0);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&sheets->files_by_name, hash, &cursor)) != REEL_NONE;) {
        if (strcmp(sheets->files.items[row], file) == 0) return;
    }
    const char *copy = reel_arena_string(&sheets->arena, file, strlen(file));
    reel_fields_allocated(&sheets->reader->fields,
                          copy && REEL_PUSH(allocator, &sheets->files, copy) &&
                              reel_hash_index_add(&sheets->files_by_name, allocator, hash, sheets->files.count - 1));
}

static uint16_t sheets_texels(reel_fields *fields, const reel_json *box, const char *key, uint16_t fallback) {
    return (uint16_t)reel_fields_integer(fields, reel_fields_need(fields, box, key), UINT16_MAX, fallback);
}

/* A packer that scales a sheet scales its numbers too, so they may have fractions. */
static double sheets_length(reel_fields *fields, const reel_json *box, const char *key, double fallback) {
    const reel_json *value = reel_fields_as(fields, reel_fields_need(fields, box, key), REEL_JSON_NUMBER);
    if (!value) return fallback;
    if (value->number >= 0 && value->number <= UINT16_MAX) return value->number;
    reel_fields_fail(fields, value, REEL_BAD_VALUE, "expected a number from 0 to %u", (unsigned)UINT16_MAX);
    return fallback;
}

/* A frame's extent along one side of its page, widened to whole texels. */
typedef struct sheets_span {
    uint16_t start, length;
    double before, after; /* What the widening added. */
} sheets_span;

static sheets_span sheets_widen(double start, double length, uint32_t page_side) {
    const double noise = 1e-6, end = start + length;
    double first = floor(start + noise), last = ceil(end - noise);
    /* A scaled page is rounded to the nearest texel, which can cut a fraction off. */
    if (last > page_side && end < page_side + 1 - noise) last = page_side;
    last = fmin(fmax(last, first), first + UINT16_MAX);
    return (sheets_span){(uint16_t)first, (uint16_t)(last - first), start - first, last - end};
}

/* Reads one frame. `frame` comes filled with what all frames of the page share. */
static void sheets_read_frame(reel_sheets *sheets, reel_fields *fields, const reel_json *value, reel_page page,
                              reel_sheet_frame frame) {
    frame.name = value->key ? value->key : reel_fields_string(fields, reel_fields_need(fields, value, "filename"), "");
    frame.rotated = reel_fields_bool(fields, reel_json_get(value, "rotated"), false);
    /* A .tpsheet has a `region`, and a `margin` whose size is all that was trimmed off. */
    const reel_json *box = reel_fields_need(fields, value, reel_json_get(value, "region") ? "region" : "frame");
    const reel_json *margin = reel_fields_as(fields, reel_json_get(value, "margin"), REEL_JSON_OBJECT);
    const reel_json *kept = reel_fields_as(fields, reel_json_get(value, "spriteSourceSize"), REEL_JSON_OBJECT);
    const reel_json *full = reel_fields_as(fields, reel_json_get(value, "sourceSize"), REEL_JSON_OBJECT);
    double x = sheets_length(fields, box, "x", 0), y = sheets_length(fields, box, "y", 0);
    double width = sheets_length(fields, box, "w", 0), height = sheets_length(fields, box, "h", 0);
    sheets_span across = sheets_widen(x, frame.rotated ? height : width, page.width);
    sheets_span down = sheets_widen(y, frame.rotated ? width : height, page.height);
    frame.x = across.start;
    frame.y = down.start;
    frame.width = frame.rotated ? down.length : across.length;
    frame.height = frame.rotated ? across.length : down.length;
    /* Turned clockwise, an image has its left at the page's top, and its top at the page's right. */
    frame.left = (float)(sheets_length(fields, kept ? kept : margin, "x", 0) - (frame.rotated ? down : across).before);
    frame.top =
        (float)(sheets_length(fields, kept ? kept : margin, "y", 0) - (frame.rotated ? across.after : down.before));
    frame.full_width = (float)sheets_length(fields, full, "w", width + sheets_length(fields, margin, "w", 0));
    frame.full_height = (float)sheets_length(fields, full, "h", height + sheets_length(fields, margin, "h", 0));
    if (!fields->failed) reel_sheets_add_frame(sheets, frame);
}

/* Reads the packer's scale, which TexturePacker writes as a string. Returns 0 if it is missing or absurd. */
static float sheets_read_scale(const reel_json *meta) {
    const reel_json *value = reel_json_get(meta, "scale");
    double scale = reel_json_is(value, REEL_JSON_NUMBER) ? value->number : 0;
    if (reel_json_is(value, REEL_JSON_STRING)) reel_parse_number(value->string, strlen(value->string), &scale);
    return scale >= 1e-3 && scale <= 1e3 ? (float)scale : 0;
}

/* `meta` has the page's image and size. */
static void sheets_read_page(reel_sheets *sheets, reel_fields *fields, const char *sheet, const reel_json *meta,
                             const reel_json *frames) {
    reel_json_reader *reader = sheets->reader;
    const reel_json *image = reel_fields_need(fields, meta, "image");
    const char *name = reel_fields_string(fields, image, "");
    if (!reel_path_is_inside(name)) {
        reel_fields_fail(fields, image, REEL_BAD_REFERENCE, "\"%s\" is not a path inside the bundle's folder", name);
    }
    const reel_json *size = reel_fields_as(fields, reel_json_get(meta, "size"), REEL_JSON_OBJECT);
    reel_page page = {.width = sheets_texels(fields, size, "w", 0)};
    page.height = sheets_texels(fields, size, "h", 0);
    /* Only reel's own `padding` is read, since other packers may mean something else by it. */
    const reel_json *app = reel_json_get(meta, "app");
    if (reel_json_is(app, REEL_JSON_STRING) && strcmp(app->string, "reel") == 0) {
        page.padding = reel_fields_integer(fields, reel_json_get(meta, "padding"), UINT16_MAX, 0);
    }
    if (frames && frames->type != REEL_JSON_OBJECT) frames = reel_fields_as(fields, frames, REEL_JSON_ARRAY);
    if (fields->failed || !frames) return;

    const char *file = sheets_beside(sheets, sheet, name);
    if (!size && !reader->fields.failed)
        reader->fields.failed = !reel_source_measure(reader->source, file, &page.width, &page.height, NULL);
    page.file = reel_reader_string(reader, file);
    reel_sheet_frame shared = {
        .sheet = sheet, .page = reader->builder.data.pages.count, .scale = sheets_read_scale(meta)};
    REEL_READER_PUSH(reader, pages, page);
    for (uint32_t i = 0; i < frames->count && !fields->failed && !reader->fields.failed; i++) {
        sheets_read_frame(sheets, fields, &frames->items[i], page, shared);
    }
}

static void sheets_read_document(reel_sheets *sheets, const reel_json_document *document, const char *sheet) {
    reel_fields fields = {.document = document, .err = sheets->reader->source->err};
    const reel_json *root = &document->root;
    /* Phaser's form and a .tpsheet have all of their pages in one file. */
    const reel_json *pages = reel_fields_as(&fields, reel_json_get(root, "textures"), REEL_JSON_ARRAY);
    for (uint32_t i = 0; i < reel_fields_count(pages) && !fields.failed && !sheets->reader->fields.failed; i++) {
        const reel_json *page = &pages->items[i];
        const char *list = reel_json_get(page, "sprites") ? "sprites" : "frames";
        sheets_read_page(sheets, &fields, sheet, page, reel_fields_need(&fields, page, list));
    }
    if (!pages) {
        const reel_json *frames = reel_fields_need(&fields, root, "frames");
        const reel_json *meta = reel_fields_need(&fields, root, "meta");
        sheets_read_page(sheets, &fields, sheet, meta, frames);
        const reel_json *related = reel_fields_as(&fields, reel_json_get(meta, "related_multi_packs"), REEL_JSON_ARRAY);
        for (uint32_t i = 0; i < reel_fields_count(related) && !fields.failed; i++) {
            sheets_name_file(sheets, sheets_beside(sheets, sheet, reel_fields_string(&fields, &related->items[i], "")));
        }
    }
    sheets->reader->fields.failed |= fields.failed;
}

static bool sheets_parse(const reel_bundle_source *source, const reel_bundle_entry *entry,
                         reel_json_document *document) {
    reel_json_desc desc = {.file = entry->path,
                           .lenient = true,
                           .max_depth = source->limits.max_json_depth,
                           .allocator = source->desc->allocator};
    return reel_json_parse(document, entry->file.contents, &desc, source->err);
}

static void sheets_read_file(reel_sheets *sheets, const char *file) {
    const reel_bundle_source *source = sheets->reader->source;
    reel_bundle_entry entry;
    if (!reel_source_open(source, file, &entry)) {
        sheets->reader->fields.failed = true;
        return;
    }
    reel_json_document document;
    /* Different paths can name one file, which is then read again, so the total is limited. */
    sheets->bytes_read += entry.file.contents.size;
    if (sheets->bytes_read > source->limits.max_bytes) {
        reel_set_error(source->err, REEL_OVER_LIMIT, "%s: its atlas files together are over the limit of %llu bytes",
                       source->file, (unsigned long long)source->limits.max_bytes);
        sheets->reader->fields.failed = true;
    } else if (sheets_parse(source, &entry, &document)) {
        sheets_read_document(sheets, &document, file);
        reel_json_free(&document);
    } else {
        sheets->reader->fields.failed = true;
    }
    reel_source_close(source, &entry);
}

static bool sheets_name_if_there(reel_sheets *sheets, const char *file) {
    const reel_bundle_source *source = sheets->reader->source;
    reel_bundle_entry entry;
    if (sheets->reader->fields.failed) return false;
    if (!reel_source_open(source, file, &entry)) {
        sheets->reader->fields.failed = !entry.file.missing;
        return false;
    }
    reel_source_close(source, &entry);
    sheets_name_file(sheets, file);
    return true;
}

static void sheets_try_tpsheet(reel_sheets *sheets, const char *stem, size_t length) {
    reel_buffer file = {.allocator = *sheets->reader->allocator};
    reel_buffer_printf(&file, "%.*s" SHEETS_GODOT_EXTENSION, (int)length, stem);
    if (reel_fields_allocated(&sheets->reader->fields, !file.failed) && reel_path_is_inside(file.data)) {
        sheets_name_if_there(sheets, file.data);
    }
    reel_buffer_free(&file);
}

/* A host's files cannot be listed, so this tries a .tpsheet named after the animation file or the movie, and then the
 * names that packers use, each alone and numbered from 0 or 1. */
static void sheets_guess_files(reel_sheets *sheets) {
    const reel_movie_data *data = &sheets->reader->builder.data;
    const char *own = reel_path_name(sheets->reader->source->file), *name = reel_movie_string(data, data->name);
    sheets_try_tpsheet(sheets, own, reel_path_stem_length(own));
    if (sheets->files.count == 0) sheets_try_tpsheet(sheets, name, strlen(name));
    static const char *const stems[] = {"atlas", "texture", "spritesheet", "pack-result"};
    for (size_t i = 0; i < REEL_COUNT(stems) && sheets->files.count == 0; i++) {
        char file[40];
        snprintf(file, sizeof file, "%s.json", stems[i]);
        sheets_name_if_there(sheets, file);
        for (unsigned number = 0; number <= UINT16_MAX; number++) {
            snprintf(file, sizeof file, "%s-%u.json", stems[i], number);
            if (!sheets_name_if_there(sheets, file) && number > 0) break;
        }
    }
}

static bool sheets_is_sheet(reel_sheets *sheets, const char *file) {
    const reel_bundle_source *source = sheets->reader->source;
    reel_bundle_entry entry;
    reel_json_document document;
    bool parsed = reel_source_open(source, file, &entry);
    if (parsed) {
        parsed = sheets_parse(source, &entry, &document);
        reel_source_close(source, &entry);
    }
    if (!parsed) {
        sheets->reader->fields.failed |= source->err->status == REEL_NO_MEMORY;
        return false;
    }
    const reel_json *root = &document.root;
    bool is_sheet = reel_json_get(root, "meta") && (reel_json_get(root, "frames") || reel_json_get(root, "textures"));
    reel_json_free(&document);
    return is_sheet;
}

/* Uses every sheet in the folder of animation.json. If the animation file has another name, the sheets beside it may be
 * another movie's, so none is used. */
static void sheets_search_folder(reel_sheets *sheets) {
    const reel_bundle_source *source = sheets->reader->source;
    if (!source->folder || source->desc->files.read || strcmp(reel_path_name(source->file), REEL_JSON_FILE) != 0)
        return;
    reel_file_names names = {0};
    reel_fields_allocated(&sheets->reader->fields,
                          reel_list_files(source->folder, ".json", &sheets->arena, &names) &&
                              reel_list_files(source->folder, SHEETS_GODOT_EXTENSION, &sheets->arena, &names));
    for (uint32_t i = 0; i < names.count && !sheets->reader->fields.failed; i++) {
        const char *name = names.items[i];
        if (strcmp(name, REEL_JSON_FILE) != 0 && sheets_is_sheet(sheets, name)) sheets_name_file(sheets, name);
    }
    REEL_ARRAY_FREE(&sheets->arena.allocator, &names);
}

static void sheets_read_files(reel_sheets *sheets) {
    for (uint32_t i = 0; i < sheets->files.count && !sheets->reader->fields.failed; i++)
        sheets_read_file(sheets, sheets->files.items[i]);
}

void reel_sheets_search(reel_sheets *sheets) {
    sheets->needs_search = false;
    sheets_guess_files(sheets);
    if (sheets->files.count == 0 && !sheets->reader->fields.failed) sheets_search_folder(sheets);
    sheets_read_files(sheets);
}

void reel_sheets_read(reel_sheets *sheets, reel_json_reader *reader) {
    reel_fields *fields = &reader->fields;
    *sheets = (reel_sheets){.reader = reader, .arena.allocator = *reader->allocator};
    const reel_json *listed =
        reel_fields_as(fields, reel_json_get(&fields->document->root, "atlases"), REEL_JSON_ARRAY);
    const char *const *given = reader->source->desc->atlases;
    if (listed) {
        for (uint32_t i = 0; i < listed->count; i++)
            sheets_name_file(sheets, reel_fields_string(fields, &listed->items[i], ""));
    } else if (given) {
        for (; *given; given++) sheets_name_file(sheets, *given);
    } else {
        sheets->needs_search = true;
    }
    sheets_read_files(sheets);
}

void reel_sheets_free(reel_sheets *sheets) {
    const reel_allocator *allocator = sheets->reader->allocator;
    REEL_ARRAY_FREE(allocator, &sheets->frames);
    REEL_ARRAY_FREE(allocator, &sheets->files);
    reel_hash_index_free(&sheets->frames_by_stem, allocator);
    reel_hash_index_free(&sheets->files_by_name, allocator);
    reel_arena_free(&sheets->arena);
}
