/* Writes animation.reel, the binary bundle: a directory, and then the movie's tables. */
#include <string.h>

#include "convert/write/write.h"

enum { TABLE_ALIGNMENT = 8 };

typedef struct binary_table {
    const char *name;
    const void *rows;
    uint32_t row_count, row_size;
} binary_table;

static uint32_t word_at(const binary_table *table, uint32_t row, uint32_t word) {
    uint32_t value;
    memcpy(&value, (const char *)table->rows + (size_t)row * table->row_size + word * sizeof value, sizeof value);
    return value;
}

/* The tables that playback reads for every key are stored as they lie in memory, to be used in place. Those named here
 * hold mostly small numbers, so they are packed, and unpacked once at loading. */
static bool is_worth_packing(const binary_table *table) {
    static const char *const names[] = {"labels", "timelines", "images", "variants", "symbols"};
    for (size_t i = 0; i < REEL_COUNT(names); i++) {
        if (strcmp(table->name, names[i]) == 0) return table->row_count > 0;
    }
    return false;
}

static reel_binary_entry describe(const binary_table *table, uint32_t offset) {
    reel_binary_entry entry = {.offset = offset, .row_count = table->row_count, .row_size = table->row_size};
    memcpy(entry.name, table->name, strlen(table->name) + 1);
    if (!is_worth_packing(table)) return entry;
    for (uint32_t word = 0; word < table->row_size / 4 && word < REEL_PACKED_WORDS; word++) {
        uint32_t bits = 0;
        for (uint32_t row = 0; row < table->row_count; row++) bits |= word_at(table, row, word);
        /* The first word is always stored, so that no row is empty. */
        uint32_t packing = bits > UINT16_MAX       ? REEL_WORD_WHOLE
                           : bits > 0 || word == 0 ? REEL_WORD_HALF
                                                   : REEL_WORD_ZERO;
        entry.packing |= packing << 2 * word;
        entry.row_size -= 4 - reel_packed_size(entry.packing, word);
    }
    return entry;
}

static uint64_t padded_size(const reel_binary_entry *entry) {
    return ((uint64_t)entry->row_count * entry->row_size + TABLE_ALIGNMENT - 1) / TABLE_ALIGNMENT * TABLE_ALIGNMENT;
}

static void write_table(reel_buffer *out, const binary_table *table, const reel_binary_entry *entry) {
    char *at = entry->row_count > 0 ? reel_buffer_extend(out, padded_size(entry)) : NULL;
    if (!at) return;
    memset(at, 0, padded_size(entry));
    if (entry->packing == 0) {
        memcpy(at, table->rows, (size_t)table->row_count * table->row_size);
        return;
    }
    for (uint32_t row = 0; row < table->row_count; row++) {
        for (uint32_t word = 0; word < table->row_size / 4; word++) {
            uint32_t value = word_at(table, row, word), size = reel_packed_size(entry->packing, word);
            memcpy(at, &value, size);
            at += size;
        }
    }
}

bool reel_write_binary(reel_buffer *out, const reel_movie_data *data, size_t max_bytes) {
    reel_binary_movie movie = {data->name, data->frame_rate, data->stage, data->anchor, data->label_lengths};
#define DESCRIBE_TABLE(type, table) {#table, data->table.items, data->table.count, sizeof(type)},
    const binary_table tables[] = {{"movie", &movie, 1, sizeof movie}, REEL_MOVIE_TABLES(DESCRIBE_TABLE)};
#undef DESCRIBE_TABLE

    reel_binary_entry entries[REEL_COUNT(tables)];
    uint64_t size = sizeof(reel_binary_header) + sizeof entries;
    for (size_t i = 0; i < REEL_COUNT(tables); i++) {
        entries[i] = describe(&tables[i], (uint32_t)size);
        size += padded_size(&entries[i]);
    }
    if (size > max_bytes || size > UINT32_MAX) return false;

    reel_binary_header header = {{0}, REEL_BINARY_VERSION, (uint32_t)size, REEL_COUNT(tables), 0};
    memcpy(header.magic, REEL_BINARY_MAGIC, sizeof header.magic);
    reel_buffer_append(out, &header, sizeof header);
    reel_buffer_append(out, entries, sizeof entries);
    for (size_t i = 0; i < REEL_COUNT(tables); i++) write_table(out, &tables[i], &entries[i]);
    return true;
}
