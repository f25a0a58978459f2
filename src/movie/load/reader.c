/* Loads animation.json: reads its top level, and has the other files here read the timelines, images and sounds. */
#include "movie/load/reader.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "movie/format.h"
#include "movie/movie.h"

reel_string reel_reader_string(reel_json_reader *reader, const char *text) {
    reel_string string;
    if (!text[0]) return 0;
    return reel_fields_allocated(&reader->fields, reel_builder_string(&reader->builder, text, &string)) ? string : 0;
}

reel_rect reel_reader_rect(reel_json_reader *reader, const reel_json *value) {
    float numbers[4] = {0};
    reel_fields_floats(&reader->fields, value, numbers, 4);
    return (reel_rect){numbers[0], numbers[1], numbers[2], numbers[3]};
}

uint32_t reel_reader_symbol(reel_json_reader *reader, uint32_t id) {
    uint64_t hash = reel_hash(&id, sizeof id, 0);
    uint32_t row;
    for (uint32_t cursor = 0; (row = reel_hash_index_next(&reader->symbols_by_id, hash, &cursor)) != REEL_NONE;) {
        if (reader->symbols.items[row].id == id) return row;
    }
    row = reader->symbols.count;
    reel_json_symbol symbol = {.id = id, .timeline = REEL_NONE, .position = row};
    bool ok = REEL_PUSH(reader->allocator, &reader->symbols, symbol) &&
              reel_hash_index_add(&reader->symbols_by_id, reader->allocator, hash, row);
    return reel_fields_allocated(&reader->fields, ok) ? row : REEL_NONE;
}

static uint32_t reader_find_animation(const reel_json_reader *reader, const char *name) {
    const reel_movie_data *data = &reader->builder.data;
    uint64_t hash = reel_hash(name, strlen(name), 0);
    uint32_t row;
    for (uint32_t cursor = 0; (row = reel_hash_index_next(&reader->animations_by_name, hash, &cursor)) != REEL_NONE;) {
        if (strcmp(reel_movie_string(data, data->animations.items[row].name), name) == 0) break;
    }
    return row;
}

uint32_t reel_reader_animation(reel_json_reader *reader, const reel_json *name) {
    const char *text = reel_fields_string(&reader->fields, name, NULL);
    uint32_t row = text ? reader_find_animation(reader, text) : 0;
    if (row == REEL_NONE)
        reel_fields_fail(&reader->fields, name, REEL_BAD_REFERENCE, "there is no animation \"%s\"", text);
    return row;
}

static const reel_json *reader_root_object(reel_json_reader *reader, const char *key) {
    return reel_fields_as(&reader->fields, reel_json_get(&reader->fields.document->root, key), REEL_JSON_OBJECT);
}

static void reader_read_header(reel_json_reader *reader) {
    reel_fields *fields = &reader->fields;
    const reel_json *root = &fields->document->root;
    reel_movie_data *data = &reader->builder.data;
    const reel_json *version = reel_fields_as(fields, reel_json_get(root, "format_version"), REEL_JSON_NUMBER);
    reader->versioned = version != NULL;
    uint32_t number = reel_fields_integer(fields, version, UINT32_MAX, 0);
    if (number > REEL_JSON_VERSION) {
        reel_fields_fail(fields, version, REEL_UNSUPPORTED, "it is version %u, and reel %s reads up to %d; update reel",
                         (unsigned)number, reel_version(), REEL_JSON_VERSION);
    }
    if (reel_json_get(root, "meta") && reel_json_get(root, "root") && reel_json_get(root, "children")) {
        reel_fields_fail(fields, root, REEL_UNSUPPORTED,
                         "this is swf_animation's later format, with \"meta\", \"root\" and \"children\", which reel "
                         "does not read; convert the SWF with `reel convert`");
    }
    if (!reel_json_get(root, "animations") && !reel_json_get(root, "base_animations")) {
        reel_fields_fail(fields, root, REEL_BAD_FORMAT,
                         "it has no \"animations\", so it is not a bundle's animation file");
    }
    data->name = reel_reader_string(reader, reel_fields_string(fields, reel_json_get(root, "name"), "movie"));
    const reel_json *rate = reel_fields_need(fields, root, "frame_rate");
    data->frame_rate = reel_fields_float(fields, rate, 1);
    if (data->frame_rate < 1.0f / 256 || data->frame_rate > 10000) {
        reel_fields_fail(fields, rate, REEL_BAD_VALUE, "expected a number from 1/256 to 10000");
    }
    data->stage = reel_reader_rect(reader, reel_json_get(root, "stage"));
    float anchor[2] = {0};
    reel_fields_floats(fields, reel_json_get(root, "anchor"), anchor, 2);
    data->anchor = (reel_point){anchor[0], anchor[1]};
    data->label_lengths = reel_fields_bool(fields, reel_json_get(root, "label_lengths"), false);
}

typedef enum reader_table { READER_SPRITES, READER_IMAGES, READER_CENTRES } reader_table;

static void reader_declare_symbols(reel_json_reader *reader, const char *key, reader_table kind) {
    reel_fields *fields = &reader->fields;
    const reel_json *table = reader_root_object(reader, key);
    for (uint32_t i = 0; i < reel_fields_count(table) && !fields->failed; i++) {
        const reel_json *member = &table->items[i];
        uint32_t row = reel_reader_symbol(reader, reel_fields_key_number(fields, member, "an id"));
        if (row == REEL_NONE) return;
        reel_json_symbol *symbol = &reader->symbols.items[row];
        if (kind == READER_CENTRES) {
            symbol->centre = member;
        } else if (symbol->sprite || symbol->image) {
            reel_fields_fail(fields, member, REEL_DUPLICATE_NAME, "id %u is defined twice", (unsigned)symbol->id);
        } else {
            *(kind == READER_SPRITES ? &symbol->sprite : &symbol->image) =
                reel_fields_as(fields, member, REEL_JSON_OBJECT);
        }
    }
}

/* The example published with the swf_animation format has `total_frames` among the animations, and not inside one. */
static bool reader_is_stray_length(const reel_json *member) {
    return member->type == REEL_JSON_NUMBER && strcmp(member->key, "total_frames") == 0;
}

static void reader_read_animations(reel_json_reader *reader) {
    reel_fields *fields = &reader->fields;
    reel_movie_data *data = &reader->builder.data;
    const reel_json *table = reader_root_object(reader, "animations"), *stray_length = NULL;
    /* All names are read first, since an action may lead to an animation that comes later. */
    for (uint32_t i = 0; i < reel_fields_count(table) && !fields->failed; i++) {
        const reel_json *member = &table->items[i];
        if (reader_is_stray_length(member)) {
            stray_length = member;
            continue;
        }
        if (reader_find_animation(reader, member->key) != REEL_NONE) {
            reel_fields_fail(fields, member, REEL_DUPLICATE_NAME, "two animations have this name");
        }
        reel_animation animation = {
            .name = reel_reader_string(reader, member->key),
            .label_frames = reel_fields_integer(fields, reel_json_get(member, "label_frames"), UINT32_MAX, 0),
            .whole_movie = reel_fields_bool(fields, reel_json_get(member, "whole_movie"), false),
        };
        uint64_t hash = reel_hash(member->key, strlen(member->key), 0);
        if (!REEL_READER_PUSH(reader, animations, animation)) return;
        reel_fields_allocated(fields, reel_hash_index_add(&reader->animations_by_name, reader->allocator, hash,
                                                          data->animations.count - 1));
    }
    for (uint32_t i = 0, row = 0; i < reel_fields_count(table) && !fields->failed; i++) {
        if (reader_is_stray_length(&table->items[i])) continue;
        data->animations.items[row++].timeline = reel_read_timeline(reader, &table->items[i], stray_length);
    }
}

static int reader_compare_ids(const void *left, const void *right) {
    uint32_t a = ((const reel_json_symbol *)left)->id, b = ((const reel_json_symbol *)right)->id;
    return (a > b) - (a < b);
}

static void reader_sort_symbols(reel_json_reader *reader) {
    reel_movie_data *data = &reader->builder.data;
    if (reader->symbols.count == 0) return;
    uint32_t *rows = reel_allocate(reader->allocator, reader->symbols.count, sizeof *rows);
    reel_fields_allocated(&reader->fields, rows != NULL);
    if (!rows) return;
    qsort(reader->symbols.items, reader->symbols.count, sizeof(reel_json_symbol), reader_compare_ids);
    for (uint32_t i = 0; i < reader->symbols.count; i++) rows[reader->symbols.items[i].position] = i;
    for (uint32_t i = 0; i < data->keys.count; i++) data->keys.items[i].symbol = rows[data->keys.items[i].symbol];
    reel_free(reader->allocator, rows);
}

static void reader_read_movie(reel_json_reader *reader) {
    reel_fields *fields = &reader->fields;
    reader_read_header(reader);
    reader_declare_symbols(reader, "base_animations", READER_SPRITES);
    reader_declare_symbols(reader, "images", READER_IMAGES);
    reader_declare_symbols(reader, "shape_transform", READER_CENTRES);
    reel_read_sounds(reader);
    reader_read_animations(reader);
    for (uint32_t i = 0; i < reader->symbols.count && !fields->failed; i++) {
        if (!reader->symbols.items[i].sprite) continue;
        uint32_t timeline = reel_read_timeline(reader, reader->symbols.items[i].sprite, NULL); /* May move `symbols`. */
        reader->symbols.items[i].timeline = timeline;
    }
    if (!fields->failed) reader_sort_symbols(reader);
    if (!fields->failed) reel_read_symbols(reader);
}

/* Warns of a file that is not UTF-8. Notepad's "ANSI" is the code page of the user's Windows, and nothing in the file
 * says which that is. */
static void reader_warn_of_code_page(const reel_bundle_source *source, const reel_json_document *document,
                                     reel_bytes text) {
    const char *lost = strstr(document->text, "\xef\xbf\xbd");
    if (!lost || reel_utf8_is_valid(text.data, text.size)) return;
    reel_error warning;
    reel_json_fail_at(document, (size_t)(lost - document->text), &warning, REEL_BAD_VALUE,
                      "this is not UTF-8, so some names are garbled; save the file as UTF-8");
    reel_warn(&source->desc->warnings, warning.status, "%s", warning.message);
}

reel_movie *reel_load_json(const reel_bundle_source *source, reel_bytes text) {
    const reel_allocator *allocator = &source->desc->allocator;
    reel_json_desc desc = {
        .file = source->file, .lenient = true, .max_depth = source->limits.max_json_depth, .allocator = *allocator};
    reel_json_document document;
    if (!reel_json_parse(&document, text, &desc, source->err)) return NULL;
    reader_warn_of_code_page(source, &document, text);
    reel_json_reader reader = {
        .source = source, .allocator = allocator, .fields = {.document = &document, .err = source->err}};
    if (reel_fields_allocated(&reader.fields, reel_builder_init(&reader.builder, allocator)))
        reader_read_movie(&reader);

    reel_json_free(&document);
    REEL_ARRAY_FREE(allocator, &reader.symbols);
    REEL_ARRAY_FREE(allocator, &reader.filters);
    REEL_ARRAY_FREE(allocator, &reader.values);
    reel_hash_index_free(&reader.symbols_by_id, allocator);
    reel_hash_index_free(&reader.animations_by_name, allocator);
    reel_movie *movie = reader.fields.failed
                            ? NULL
                            : reel_movie_from_data(&reader.builder.data, source->file, source->desc, source->err);
    reel_builder_free(&reader.builder);
    return movie;
}
