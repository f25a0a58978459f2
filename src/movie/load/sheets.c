#include "movie/load/sheets.h"

#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "movie/format.h"
#include "movie/load/listing.h"

static size_t sheets_stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

static const reel_sheet_frame *sheets_lookup(const reel_sheets *sheets, const char *file) {
    const char *name = reel_path_name(file);
    size_t length = sheets_stem_length(name);
    uint64_t hash = reel_hash(name, length, 0);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&sheets->frames_by_stem, hash, &cursor)) != REEL_NONE;) {
        const reel_sheet_frame *frame = &sheets->frames.items[row];
        if (strncmp(frame->stem, name, length) == 0 && frame->stem[length] == '\0') return frame;
    }
    return NULL;
}

static void sheets_add_frame(reel_sheets *sheets, const char *file, reel_sheet_frame frame) {
    const reel_allocator *allocator = sheets->reader->allocator;
    if (sheets_lookup(sheets, file)) return;
    const char *name = reel_path_name(file);
    size_t length = sheets_stem_length(name);
    frame.stem = reel_arena_string(&sheets->arena, name, length);
    reel_fields_allocated(&sheets->reader->fields,
                          frame.stem && REEL_PUSH(allocator, &sheets->frames, frame) &&
                              reel_hash_index_add(&sheets->frames_by_stem, allocator, reel_hash(name, length, 0),
                                                  sheets->frames.count - 1));
}

/* A file that a sheet names lies beside the sheet. The result belongs to `sheets`. */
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

/* Reads a page's size from its file. If `missing` is not NULL, a file that is not there sets it and is no failure. */
static void sheets_measure(reel_sheets *sheets, const char *file, reel_page *page, bool *missing) {
    const reel_bundle_source *source = sheets->reader->source;
    reel_bundle_entry entry;
    if (!reel_source_open(source, file, &entry)) {
        *(missing && entry.file.missing ? missing : &sheets->reader->fields.failed) = true;
        return;
    }
    if (!reel_source_image_size(&entry, &page->width, &page->height) && page->width == 0) {
        reel_set_error(source->err, REEL_BAD_FORMAT, "%s: it is neither a PNG nor a lossless WebP", entry.path);
        sheets->reader->fields.failed = true;
    }
    reel_source_close(source, &entry);
}

static uint16_t sheets_texels(reel_fields *fields, const reel_json *box, const char *key, uint16_t fallback) {
    return (uint16_t)reel_fields_integer(fields, reel_fields_need(fields, box, key), UINT16_MAX, fallback);
}

static void sheets_read_frame(reel_sheets *sheets, reel_fields *fields, const reel_json *value, uint32_t page) {
    const char *file =
        value->key ? value->key : reel_fields_string(fields, reel_fields_need(fields, value, "filename"), "");
    const reel_json *box = reel_fields_need(fields, value, "frame");
    const reel_json *kept = reel_fields_as(fields, reel_json_get(value, "spriteSourceSize"), REEL_JSON_OBJECT);
    const reel_json *full = reel_fields_as(fields, reel_json_get(value, "sourceSize"), REEL_JSON_OBJECT);
    reel_sheet_frame frame = {.page = page,
                              .rotated = reel_fields_bool(fields, reel_json_get(value, "rotated"), false)};
    frame.x = sheets_texels(fields, box, "x", 0);
    frame.y = sheets_texels(fields, box, "y", 0);
    frame.width = sheets_texels(fields, box, "w", 0);
    frame.height = sheets_texels(fields, box, "h", 0);
    frame.left = sheets_texels(fields, kept, "x", 0);
    frame.top = sheets_texels(fields, kept, "y", 0);
    frame.full_width = sheets_texels(fields, full, "w", frame.width);
    frame.full_height = sheets_texels(fields, full, "h", frame.height);
    if (!fields->failed) sheets_add_frame(sheets, file, frame);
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
    if (frames && frames->type != REEL_JSON_OBJECT) frames = reel_fields_as(fields, frames, REEL_JSON_ARRAY);
    if (fields->failed || !frames) return;

    const char *file = sheets_beside(sheets, sheet, name);
    if (!size && !reader->fields.failed) sheets_measure(sheets, file, &page, NULL);
    page.file = reel_reader_string(reader, file);
    REEL_READER_PUSH(reader, pages, page);
    for (uint32_t i = 0; i < frames->count && !fields->failed && !reader->fields.failed; i++) {
        sheets_read_frame(sheets, fields, &frames->items[i], reader->builder.data.pages.count - 1);
    }
}

static void sheets_read_document(reel_sheets *sheets, const reel_json_document *document, const char *sheet) {
    reel_fields fields = {.document = document, .err = sheets->reader->source->err};
    const reel_json *root = &document->root;
    /* Phaser's form has all of its pages in one file. */
    const reel_json *pages = reel_fields_as(&fields, reel_json_get(root, "textures"), REEL_JSON_ARRAY);
    for (uint32_t i = 0; i < reel_fields_count(pages) && !fields.failed && !sheets->reader->fields.failed; i++) {
        sheets_read_page(sheets, &fields, sheet, &pages->items[i],
                         reel_fields_need(&fields, &pages->items[i], "frames"));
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
    /* One file can be named in any number of spellings. */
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

/* A host's files cannot be listed, so this tries the names that packers use, each alone and numbered from 0 or 1. */
static void sheets_guess_files(reel_sheets *sheets) {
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

/* Takes whatever sheets lie beside animation.json. Beside a file of another name they may be another movie's. */
static void sheets_search_folder(reel_sheets *sheets) {
    const reel_bundle_source *source = sheets->reader->source;
    if (!source->folder || source->desc->files.read || strcmp(reel_path_name(source->file), REEL_JSON_FILE) != 0)
        return;
    reel_file_names names = {0};
    reel_fields_allocated(&sheets->reader->fields, reel_list_files(source->folder, ".json", &sheets->arena, &names));
    for (uint32_t i = 0; i < names.count && !sheets->reader->fields.failed; i++) {
        const char *name = names.items[i];
        if (strcmp(name, REEL_JSON_FILE) != 0 && sheets_is_sheet(sheets, name)) sheets_name_file(sheets, name);
    }
    REEL_ARRAY_FREE(&sheets->arena.allocator, &names);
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
        sheets_guess_files(sheets);
        if (sheets->files.count == 0 && !fields->failed) sheets_search_folder(sheets);
    }
    for (uint32_t i = 0; i < sheets->files.count && !fields->failed; i++)
        sheets_read_file(sheets, sheets->files.items[i]);
}

void reel_sheets_free(reel_sheets *sheets) {
    const reel_allocator *allocator = sheets->reader->allocator;
    REEL_ARRAY_FREE(allocator, &sheets->frames);
    REEL_ARRAY_FREE(allocator, &sheets->files);
    reel_hash_index_free(&sheets->frames_by_stem, allocator);
    reel_hash_index_free(&sheets->files_by_name, allocator);
    reel_arena_free(&sheets->arena);
}

/* Makes a page of the loose file in the folder `prefix` `suffix`, if it is there. */
static void sheets_add_loose(reel_sheets *sheets, const char *prefix, const char *suffix, const char *file,
                             reel_page page) {
    reel_json_reader *reader = sheets->reader;
    reel_buffer path = {.allocator = *reader->allocator};
    reel_buffer_printf(&path, "%s%s/%s", prefix, suffix, file);
    /* With no files to look at, a host that draws for itself can still be told what to load. */
    bool missing = false, take_on_trust = !reader->source->folder && page.width > 0;
    if (reel_fields_allocated(&reader->fields, !path.failed) && !take_on_trust) {
        sheets_measure(sheets, path.data, &page, &missing);
    }
    if (!missing && !reader->fields.failed) {
        page.file = reel_reader_string(reader, path.data);
        /* A side that does not fit is over the limit, for which the page is refused. */
        uint16_t width = (uint16_t)page.width, height = (uint16_t)page.height;
        reel_sheet_frame frame = {.page = reader->builder.data.pages.count,
                                  .width = width,
                                  .height = height,
                                  .full_width = width,
                                  .full_height = height};
        if (REEL_READER_PUSH(reader, pages, page)) sheets_add_frame(sheets, file, frame);
    }
    reel_buffer_free(&path);
}

const reel_sheet_frame *reel_sheets_find(reel_sheets *sheets, const char *file, uint32_t width, uint32_t height) {
    const reel_json_reader *reader = sheets->reader;
    const reel_sheet_frame *frame = sheets_lookup(sheets, file);
    if (frame) return frame;
    reel_page page = {.width = width, .height = height};
    sheets_add_loose(sheets, "images", "", file, page);
    const char *name = reel_movie_string(&reader->builder.data, reader->builder.data.name);
    if (!reader->fields.failed && !sheets_lookup(sheets, file) && reel_path_is_inside(name)) {
        sheets_add_loose(sheets, name, REEL_GODOT_SUFFIX, file, page);
    }
    return reader->fields.failed ? NULL : sheets_lookup(sheets, file);
}
