/* The SWF reader's allocator, which keeps to a memory budget, and its errors, warnings and strings. */
#include "swf/reader.h"

#include <stdalign.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum { MAX_STRING_SIZE = 1 << 20 };

/* A few bytes of SWF can expand into many bytes of records. So every block counts against a budget, and stores its size
 * in order to give that back. */
static void *resize_within_budget(void *user, void *block, size_t size) {
    enum { PREFIX = alignof(max_align_t) };
    swf_storage *storage = user;
    size_t *header = block ? (size_t *)((char *)block - PREFIX) : NULL;
    size_t available = storage->budget + (header ? *header : 0);
    if (size == 0) {
        reel_free(&storage->host, header);
        storage->budget = available;
        return NULL;
    }
    if (size > available) {
        storage->over_budget = true;
        return NULL;
    }
    header = reel_resize(&storage->host, header, 1, size + PREFIX);
    if (!header) return NULL;
    *header = size;
    storage->budget = available - size;
    return (char *)header + PREFIX;
}

swf_storage *swf_storage_create(const reel_allocator *host) {
    swf_storage *storage = reel_allocate(host, 1, sizeof *storage);
    if (!storage) return NULL;
    storage->host = *host;
    storage->allocator = (reel_allocator){resize_within_budget, storage};
    storage->arena.allocator = storage->allocator;
    return storage;
}

void swf_free(swf_file *file) {
    if (!file) return;
    swf_storage *storage = (swf_storage *)file;
    reel_arena_free(&storage->arena);
    REEL_ARRAY_FREE(&storage->allocator, &storage->characters);
    REEL_ARRAY_FREE(&storage->allocator, &storage->exports);
    REEL_ARRAY_FREE(&storage->allocator, &storage->scenes);
    REEL_ARRAY_FREE(&storage->allocator, &storage->changes);
    REEL_ARRAY_FREE(&storage->allocator, &storage->labels);
    REEL_ARRAY_FREE(&storage->allocator, &storage->sounds);
    REEL_ARRAY_FREE(&storage->allocator, &storage->actions);
    reel_allocator host = storage->host;
    reel_free(&host, storage->inflated);
    reel_free(&host, storage);
}

static void describe(const swf_reader *reader, reel_error *err, reel_status status, size_t offset, const char *cause) {
    if (!err) return;
    if (offset) {
        reel_set_error(err, status, "%s: offset 0x%zx: %s", reader->file->file, offset, cause);
    } else {
        reel_set_error(err, status, "%s: %s", reader->file->file, cause);
    }
    err->offset = offset;
}

bool swf_refuse(swf_reader *reader, reel_status status, const char *format, ...) {
    if (reader->failed) return false; /* Later failures are only symptoms. */
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    describe(reader, reader->err, status, reader->offset, cause);
    reader->failed = true;
    return false;
}

bool swf_out_of_memory(swf_reader *reader) {
    if (reader->storage->over_budget) {
        return swf_refuse(reader, REEL_OVER_LIMIT, "its shapes and frames unpack to more than the limit of %zu bytes",
                          reader->limits.max_bytes);
    }
    if (!reader->failed) reel_fail_memory(reader->err, reader->file->file);
    reader->failed = true;
    return false;
}

bool swf_charge(swf_reader *reader, size_t bytes) {
    swf_storage *storage = reader->storage;
    storage->over_budget |= bytes > storage->budget;
    if (storage->over_budget) return swf_out_of_memory(reader);
    storage->budget -= bytes;
    return true;
}

void swf_damaged(swf_reader *reader, swf_damage kind, reel_status status, const char *format, ...) {
    swf_note *note = &reader->notes[kind];
    if (note->count++ > 0) return;
    note->status = status;
    note->offset = reader->offset;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note->text, sizeof note->text, format, arguments);
    va_end(arguments);
}

void swf_other_script(swf_reader *reader) {
    if (reader->other_scripts++ == 0) reader->first_other_script = reader->offset;
}

static void warn_at(const swf_reader *reader, reel_status status, size_t offset, const char *cause) {
    reel_error warning;
    describe(reader, &warning, status, offset, cause);
    reader->desc->warnings.report(reader->desc->warnings.user, &warning);
}

void swf_report_damage(const swf_reader *reader) {
    if (!reader->desc->warnings.report) return;
    char cause[256];
    for (const swf_note *note = reader->notes; note < reader->notes + SWF_DAMAGE_KINDS; note++) {
        if (note->count == 0) continue;
        snprintf(cause, sizeof cause, "%s (and %u more like it)", note->text, note->count - 1);
        warn_at(reader, note->status, note->offset, note->count > 1 ? cause : note->text);
    }
    if (reader->other_scripts > 0 && !reader->desc->no_scripts) {
        snprintf(cause, sizeof cause,
                 "%u %s code that is not run: reel keeps only a clip's own unconditional stop, play, gotoAndPlay and "
                 "gotoAndStop, and a constant visible",
                 reader->other_scripts, reader->other_scripts == 1 ? "script has" : "scripts have");
        warn_at(reader, REEL_UNSUPPORTED, reader->first_other_script, cause);
    }
}

void *swf_allocate(swf_reader *reader, size_t count, size_t size) {
    void *block = reader->failed ? NULL : reel_arena_allocate(&reader->storage->arena, count, size);
    if (!block) swf_out_of_memory(reader);
    return block;
}

void *swf_keep(swf_reader *reader, const void *items, size_t first, size_t count, size_t size) {
    void *copy = count ? swf_allocate(reader, count, size) : NULL;
    if (copy) memcpy(copy, (const char *)items + first * size, count * size);
    return copy;
}

static bool is_ascii(reel_bytes text) {
    const uint8_t *bytes = text.data;
    for (size_t i = 0; i < text.size; i++) {
        if (bytes[i] >= 0x80) return false;
    }
    return true;
}

const char *swf_keep_string(swf_reader *reader, reel_bytes text) {
    if (text.size == 0) return "";
    text.size = strnlen(text.data, text.size);
    if (text.size > MAX_STRING_SIZE) {
        swf_refuse(reader, REEL_OVER_LIMIT, "a name or text is longer than the limit of %d bytes", MAX_STRING_SIZE);
        return "";
    }
    bool legacy = !is_ascii(text) && (reader->file->version < 6 || !reel_utf8_is_valid(text.data, text.size));
    char *copy = swf_allocate(reader, text.size + 1, legacy ? SWF_UTF8_GROWTH : 1);
    if (!copy) return "";
    memcpy(copy, text.data, text.size);
    if (legacy && !SWF_PUSH(reader, &reader->legacy_strings, copy)) return "";
    return copy;
}

const char *swf_read_string(swf_reader *reader, swf_stream *in) {
    return swf_keep_string(reader, swf_raw_string(in));
}

swf_character *swf_defined(swf_reader *reader, uint16_t id) {
    uint32_t row = reader->row_of_id[id];
    return row ? &reader->storage->characters.items[row - 1] : NULL;
}
