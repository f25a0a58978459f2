/* animation.reel: a directory, then the movie's tables as they lie in memory. */
#include <string.h>

#include "convert/write/write.h"

enum { TABLE_ALIGNMENT = 8 };

typedef struct binary_table {
    const char *name;
    const void *rows;
    uint32_t row_count, row_size;
} binary_table;

static uint64_t table_size(const binary_table *table) {
    return (uint64_t)table->row_count * table->row_size;
}

static uint64_t padded_size(const binary_table *table) {
    return (table_size(table) + TABLE_ALIGNMENT - 1) / TABLE_ALIGNMENT * TABLE_ALIGNMENT;
}

bool reel_write_binary(reel_buffer *out, const reel_movie_data *data, size_t max_bytes) {
    reel_binary_movie movie = {data->name, data->frame_rate, data->stage, data->anchor};
#define DESCRIBE_TABLE(type, table) {#table, data->table.items, data->table.count, sizeof(type)},
    const binary_table tables[] = {{"movie", &movie, 1, sizeof movie}, REEL_MOVIE_TABLES(DESCRIBE_TABLE)};
#undef DESCRIBE_TABLE

    reel_binary_entry entries[REEL_COUNT(tables)];
    uint64_t size = sizeof(reel_binary_header) + sizeof entries;
    for (size_t i = 0; i < REEL_COUNT(tables); i++) {
        entries[i] = (reel_binary_entry){{0}, (uint32_t)size, tables[i].row_count, tables[i].row_size};
        memcpy(entries[i].name, tables[i].name, strlen(tables[i].name) + 1);
        size += padded_size(&tables[i]);
    }
    if (size > max_bytes || size > UINT32_MAX) return false;

    reel_binary_header header = {{0}, REEL_BINARY_VERSION, (uint32_t)size, REEL_COUNT(tables), 0};
    memcpy(header.magic, REEL_BINARY_MAGIC, sizeof header.magic);
    reel_buffer_append(out, &header, sizeof header);
    reel_buffer_append(out, entries, sizeof entries);
    for (size_t i = 0; i < REEL_COUNT(tables); i++) {
        static const char padding[TABLE_ALIGNMENT] = {0};
        if (tables[i].row_count == 0) continue;
        reel_buffer_append(out, tables[i].rows, table_size(&tables[i]));
        reel_buffer_append(out, padding, padded_size(&tables[i]) - table_size(&tables[i]));
    }
    return true;
}
