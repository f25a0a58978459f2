/* swf_read(): reads the header and the tags, and then links up what needs all of them, such as names and scripts. */
#include <stdlib.h>
#include <string.h>

#include "swf/reader.h"

enum { LEAST_BUDGET = 32 << 20, SCRIPT_STEPS = 20000000, FALLBACK_FRAME_RATE = 24 };

/* The memory allowed for records. They and the decompressed file together may take a quarter more than `max_bytes`. */
static size_t record_budget(const swf_reader *reader) {
    size_t limit = reader->limits.max_bytes < SIZE_MAX / 2 ? reader->limits.max_bytes : SIZE_MAX / 2;
    size_t budget = limit + limit / 4 - reader->body_size;
    return budget > LEAST_BUDGET ? budget : LEAST_BUDGET;
}

static bool read_body(swf_reader *reader) {
    swf_stream in = swf_stream_over(reader->body, reader->body_size);
    reader->file->stage = swf_read_rect(&in);
    reader->file->frame_rate = (float)swf_u16(&in) / 256;
    uint32_t declared_frames = swf_u16(&in);
    if (in.failed)
        return swf_refuse(reader, REEL_TRUNCATED, "the file is truncated inside its header; download it again");
    if (reader->file->frame_rate == 0) {
        reader->file->frame_rate = FALLBACK_FRAME_RATE;
        swf_damaged(reader, SWF_DAMAGE_FRAME_RATE, REEL_BAD_VALUE, "its frame rate is 0; %d is used",
                    FALLBACK_FRAME_RATE);
    }

    reader->storage->budget = record_budget(reader);
    reader->row_of_id = reel_allocate(reader->allocator, SWF_ID_COUNT, sizeof *reader->row_of_id);
    if (!reader->row_of_id) return swf_out_of_memory(reader);
    swf_read_root(reader, &in, declared_frames);
    if (!reader->failed && !reader->desc->no_scripts) swf_read_class_scripts(reader);
    reader->offset = 0;
    return !reader->failed;
}

static int compare_ids(const void *a, const void *b) {
    return ((const swf_character *)a)->id - ((const swf_character *)b)->id;
}

static void finish_characters(swf_reader *reader) {
    swf_storage *storage = reader->storage;
    for (uint32_t i = 0; i < storage->exports.count; i++) {
        swf_character *character = swf_defined(reader, storage->exports.items[i].id);
        if (character && !character->name[0]) character->name = storage->exports.items[i].name;
    }
    for (uint32_t i = 0; i < reader->grids.count; i++) {
        swf_character *character = swf_defined(reader, reader->grids.items[i].id);
        if (character) character->scale_grid = reader->grids.items[i].rect;
    }
    if (storage->characters.count > 1) {
        qsort(storage->characters.items, storage->characters.count, sizeof(swf_character), compare_ids);
    }
    swf_file *file = reader->file;
    file->characters = storage->characters.items;
    file->character_count = storage->characters.count;
    file->exports = storage->exports.items;
    file->export_count = storage->exports.count;
    file->scenes = storage->scenes.items;
    file->scene_count = storage->scenes.count;
}

static void free_scratch(swf_reader *reader) {
    reel_free(reader->allocator, reader->row_of_id);
    REEL_ARRAY_FREE(reader->allocator, &reader->grids);
    REEL_ARRAY_FREE(reader->allocator, &reader->scene_labels);
    REEL_ARRAY_FREE(reader->allocator, &reader->classes);
    REEL_ARRAY_FREE(reader->allocator, &reader->abc_blocks);
    REEL_ARRAY_FREE(reader->allocator, &reader->legacy_strings);
    REEL_ARRAY_FREE(reader->allocator, &reader->legacy_codes);
    REEL_ARRAY_FREE(reader->allocator, &reader->edges);
    REEL_ARRAY_FREE(reader->allocator, &reader->paths);
    REEL_ARRAY_FREE(reader->allocator, &reader->layers);
}

swf_file *swf_read(reel_bytes bytes, const swf_read_desc *desc, reel_error *err) {
    static const swf_read_desc defaults = {0};
    if (!desc) desc = &defaults;
    const char *name = desc->file ? desc->file : "movie";
    swf_storage *storage = swf_storage_create(&desc->allocator);
    if (!storage) {
        reel_fail_memory(err, name);
        return NULL;
    }
    swf_reader reader = {
        .storage = storage,
        .file = &storage->file,
        .allocator = &storage->allocator,
        .desc = desc,
        .limits = reel_limits_resolve(&desc->limits),
        .err = err,
        .script_steps = SCRIPT_STEPS,
    };
    reader.file->file = name;
    if (swf_open_container(&reader, bytes) && read_body(&reader)) {
        reader.file->file = swf_keep(&reader, name, 0, strlen(name) + 1, 1);
    }
    if (!reader.failed && swf_decode_text(&reader)) {
        finish_characters(&reader);
        swf_report_damage(&reader);
    }
    free_scratch(&reader);
    if (!reader.failed) return reader.file;
    swf_free(reader.file);
    return NULL;
}

const swf_character *swf_find(const swf_file *file, uint32_t id) {
    if (id >= SWF_ID_COUNT || file->character_count == 0) return NULL;
    swf_character key = {.id = (uint16_t)id};
    return bsearch(&key, file->characters, file->character_count, sizeof key, compare_ids);
}

const swf_character *swf_find_export(const swf_file *file, const char *name) {
    for (uint32_t i = 0; i < file->export_count; i++) {
        if (strcmp(file->exports[i].name, name) == 0) return swf_find(file, file->exports[i].id);
    }
    return NULL;
}
