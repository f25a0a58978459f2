/* Loads animation.reel, the binary bundle. Its large tables are used in place, and all are checked like those of any
 * other movie. */
#include <string.h>

#include "movie/format.h"
#include "movie/load/source.h"
#include "movie/movie.h"

typedef struct binary_reader {
    const reel_bundle_source *source;
    const char *bytes;
    reel_binary_header header;
    bool borrow, failed;
} binary_reader;

bool reel_is_binary_bundle(reel_bytes bytes) {
    const size_t size = sizeof REEL_BINARY_MAGIC - 1;
    return bytes.size > 0 && memcmp(bytes.data, REEL_BINARY_MAGIC, bytes.size < size ? bytes.size : size) == 0;
}

static bool binary_read_header(binary_reader *reader, size_t size) {
    const reel_bundle_source *source = reader->source;
    reel_binary_header *header = &reader->header;
    if (!reel_is_little_endian()) {
        return reel_fail(source->err, REEL_UNSUPPORTED, "%s: a binary bundle needs a little-endian machine",
                         source->file);
    }
    if (size < sizeof *header) {
        return reel_fail(source->err, REEL_TRUNCATED, "%s: it is cut short inside its header", source->file);
    }
    memcpy(header, reader->bytes, sizeof *header);
    if (header->version > REEL_BINARY_VERSION) {
        return reel_fail(source->err, REEL_UNSUPPORTED,
                         "%s: it is a binary bundle of version %u, and reel %s reads up to %d; update reel",
                         source->file, (unsigned)header->version, reel_version(), REEL_BINARY_VERSION);
    }
    if (size < header->file_size) {
        return reel_fail(source->err, REEL_TRUNCATED, "%s: it is cut short, at %u of %u bytes", source->file,
                         (unsigned)size, (unsigned)header->file_size);
    }
    if (header->version == 0 ||
        sizeof *header + (uint64_t)header->table_count * sizeof(reel_binary_entry) > header->file_size) {
        return reel_fail(source->err, REEL_BAD_FORMAT, "%s: its header is damaged", source->file);
    }
    return true;
}

/* A table that the file lacks is empty, and one that this version does not know is never asked for. */
static reel_binary_entry binary_find_table(binary_reader *reader, const char *name, size_t row_size) {
    const char *entries = reader->bytes + sizeof reader->header;
    for (uint32_t i = 0; i < reader->header.table_count && !reader->failed; i++) {
        reel_binary_entry entry;
        memcpy(&entry, entries + i * sizeof entry, sizeof entry);
        if (strncmp(entry.name, name, sizeof entry.name) != 0) continue;
        /* Packed rows grow when they are unpacked, so their size in memory is limited too. */
        if (entry.row_size > 0 &&
            entry.offset + (uint64_t)entry.row_count * entry.row_size <= reader->header.file_size &&
            (uint64_t)entry.row_count * row_size <= reader->source->limits.max_bytes) {
            return entry;
        }
        reader->failed = true;
        reel_set_error(reader->source->err, REEL_BAD_FORMAT, "%s: offset 0x%x: table \"%s\" does not fit in the file",
                       reader->source->file, (unsigned)(sizeof reader->header + i * sizeof entry), name);
        reader->source->err->offset = sizeof reader->header + i * sizeof entry;
    }
    return (reel_binary_entry){0};
}

static bool binary_is_plain(const reel_binary_entry *entry, size_t row_size) {
    return entry->packing == 0 && entry->row_size == row_size;
}

/* Unpacks rows into the zeroed `rows`, a word at a time. Fields that a later version added are dropped, and those that
 * an earlier one lacks stay zero. */
static void binary_unpack_rows(const binary_reader *reader, const reel_binary_entry *entry, char *rows,
                               size_t row_size) {
    const size_t count = entry->row_count, stride = entry->row_size;
    for (uint32_t word = 0, at = 0; word < row_size / 4; word++) {
        uint32_t size = reel_packed_size(entry->packing, word);
        if (size > stride - at) return;
        const char *from = reader->bytes + entry->offset + at;
        char *to = rows + word * 4;
        if (size == 4) {
            for (size_t i = 0; i < count; i++) memcpy(to + i * row_size, from + i * stride, 4);
        } else if (size == 2) {
            for (size_t i = 0; i < count; i++) memcpy(to + i * row_size, from + i * stride, 2);
        }
        at += size;
    }
}

static void *binary_read_table(binary_reader *reader, const char *name, size_t row_size, uint32_t *count,
                               uint32_t *capacity) {
    reel_binary_entry entry = binary_find_table(reader, name, row_size);
    if (entry.row_count == 0) return NULL;
    const char *in_file = reader->bytes + entry.offset;
    bool is_plain = binary_is_plain(&entry, row_size);
    if (reader->borrow && is_plain && (uintptr_t)in_file % sizeof(uint32_t) == 0) {
        *count = entry.row_count;
        return (void *)in_file;
    }
    const reel_allocator *allocator = &reader->source->desc->allocator;
    void *rows = is_plain ? reel_resize(allocator, NULL, entry.row_count, row_size)
                          : reel_allocate(allocator, entry.row_count, row_size);
    if (!rows) {
        reader->failed = true;
        reel_fail_memory(reader->source->err, reader->source->file);
        return NULL;
    }
    if (is_plain) {
        memcpy(rows, in_file, entry.row_count * row_size);
    } else {
        binary_unpack_rows(reader, &entry, rows, row_size);
    }
    *count = *capacity = entry.row_count;
    return rows;
}

reel_movie *reel_load_binary(const reel_bundle_source *source, reel_bytes bytes, bool borrow) {
    binary_reader reader = {.source = source, .bytes = bytes.data, .borrow = borrow};
    if (!binary_read_header(&reader, bytes.size)) return NULL;
    reel_binary_movie movie = {0};
    reel_binary_entry entry = binary_find_table(&reader, "movie", sizeof movie);
    if (entry.row_count == 1) binary_unpack_rows(&reader, &entry, (char *)&movie, sizeof movie);

    reel_movie_data data = {.name = movie.name,
                            .frame_rate = movie.frame_rate,
                            .stage = movie.stage,
                            .anchor = movie.anchor,
                            .label_lengths = movie.label_lengths != 0};
#define BINARY_READ_TABLE(type, table) \
    data.table.items = binary_read_table(&reader, #table, sizeof(type), &data.table.count, &data.table.capacity);
    REEL_MOVIE_TABLES(BINARY_READ_TABLE)
#undef BINARY_READ_TABLE
    if (!reader.failed) return reel_movie_from_data(&data, source->file, source->desc, source->err);
    reel_movie_release_data(&data, &source->desc->allocator);
    return NULL;
}
