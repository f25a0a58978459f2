/* Adds strings, filter lists and styles to a movie's tables, storing equal ones once, and copies and frees the
 * tables. */
#include "movie/builder.h"

#include <math.h>
#include <string.h>

bool reel_builder_init(reel_movie_builder *builder, const reel_allocator *allocator) {
    *builder = (reel_movie_builder){.allocator = allocator ? *allocator : (reel_allocator){0}};
    reel_string empty;
    uint32_t plain;
    if (reel_builder_string(builder, "", &empty) &&
        reel_builder_style(builder, &(reel_style){.color = reel_color_identity()}, &plain)) {
        return true;
    }
    reel_builder_free(builder);
    return false;
}

void reel_builder_free(reel_movie_builder *builder) {
    reel_movie_data_free(&builder->data, &builder->allocator);
    reel_hash_index_free(&builder->strings, &builder->allocator);
    reel_hash_index_free(&builder->filter_lists, &builder->allocator);
    reel_hash_index_free(&builder->styles, &builder->allocator);
}

static bool builder_copy_string(reel_movie_builder *builder, const char *text, reel_string *string) {
    reel_movie_data *data = &builder->data;
    size_t size = strlen(text) + 1;
    if (!REEL_RESERVE(&builder->allocator, &data->strings, size)) return false;
    *string = data->strings.count;
    memcpy(data->strings.items + *string, text, size);
    data->strings.count += (uint32_t)size;
    return true;
}

bool reel_builder_playback(reel_movie_builder *builder, const char *label, reel_playback *playback) {
    return builder_copy_string(builder, label, &playback->label) &&
           REEL_PUSH(&builder->allocator, &builder->data.playbacks, *playback);
}

bool reel_builder_string(reel_movie_builder *builder, const char *text, reel_string *string) {
    uint64_t hash = reel_hash(text, strlen(text), 0);
    for (uint32_t cursor = 0; (*string = reel_hash_index_next(&builder->strings, hash, &cursor)) != REEL_NONE;) {
        if (strcmp(reel_movie_string(&builder->data, *string), text) == 0) return true;
    }
    return builder_copy_string(builder, text, string) &&
           reel_hash_index_add(&builder->strings, &builder->allocator, hash, *string);
}

/* Unpacks what the SWF stores in a filter's last byte, and in its angle and distance. */
static reel_movie_filter builder_complete_filter(reel_movie_filter authored) {
    reel_filter *filter = &authored.filter;
    uint32_t bits = authored.swf_flags;
    filter->flags = filter->passes = filter->reserved = 0;
    filter->offset_x = cosf(authored.angle) * authored.distance;
    filter->offset_y = sinf(authored.angle) * authored.distance;
    if (filter->type == REEL_FILTER_BLUR) {
        filter->passes = (uint8_t)(bits >> 3 & 31);
    } else if (filter->type == REEL_FILTER_CONVOLUTION) {
        filter->flags = (bits & 2 ? REEL_FILTER_CLAMP : 0) | (bits & 1 ? REEL_FILTER_PRESERVE_ALPHA : 0);
    } else if (filter->type != REEL_FILTER_COLOR_MATRIX) {
        bool has_on_top = filter->type != REEL_FILTER_DROP_SHADOW && filter->type != REEL_FILTER_GLOW;
        filter->passes = (uint8_t)(bits & (has_on_top ? 15 : 31));
        filter->flags = (bits & 0x80 ? REEL_FILTER_INNER : 0) | (bits & 0x40 ? REEL_FILTER_KNOCKOUT : 0) |
                        (bits & 0x20 ? 0 : REEL_FILTER_HIDE_OBJECT) |
                        (has_on_top && bits & 0x10 ? REEL_FILTER_ON_TOP : 0);
    }
    return authored;
}

/* Comparing bytes is enough: rows have no padding, and treating 0 and -0 as different only costs a row. */
static bool builder_same_bytes(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

static bool builder_same_filters(const reel_movie_data *data, uint32_t first, uint32_t other, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        reel_movie_filter a = data->filters.items[first + i], b = data->filters.items[other + i];
        uint32_t a_first = a.filter.first_value, b_first = b.filter.first_value, values = a.filter.value_count;
        a.filter.first_value = b.filter.first_value = 0;
        if (!builder_same_bytes(&a, &b, sizeof a)) return false;
        if (values > 0 &&
            !builder_same_bytes(data->values.items + a_first, data->values.items + b_first, values * sizeof(float))) {
            return false;
        }
    }
    return true;
}

bool reel_builder_filters(reel_movie_builder *builder, const reel_movie_filter *filters, uint32_t count,
                          const float *values, reel_range *range) {
    reel_movie_data *data = &builder->data;
    uint32_t first = data->filters.count, first_value = data->values.count;
    *range = (reel_range){count ? first : 0, count};
    if (count == 0) return true;
    uint64_t hash = 0;
    for (uint32_t i = 0; i < count; i++) {
        reel_movie_filter row = builder_complete_filter(filters[i]);
        row.filter.first_value = 0;
        hash = reel_hash(&row, sizeof row, hash);
        if (!REEL_RESERVE(&builder->allocator, &data->values, row.filter.value_count)) return false;
        if (row.filter.value_count > 0) {
            const float *own = values + filters[i].filter.first_value;
            row.filter.first_value = data->values.count;
            memcpy(data->values.items + data->values.count, own, row.filter.value_count * sizeof *own);
            data->values.count += row.filter.value_count;
            hash = reel_hash(own, row.filter.value_count * sizeof *own, hash);
        }
        if (!REEL_PUSH(&builder->allocator, &data->filters, row)) return false;
    }
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&builder->filter_lists, hash, &cursor)) != REEL_NONE;) {
        if (!builder_same_filters(data, row, first, count) || row + count > first) continue;
        data->filters.count = first;
        data->values.count = first_value;
        range->first = row;
        return true;
    }
    return reel_hash_index_add(&builder->filter_lists, &builder->allocator, hash, first);
}

bool reel_builder_style(reel_movie_builder *builder, const reel_style *style, uint32_t *index) {
    reel_movie_data *data = &builder->data;
    reel_style row = *style;
    uint64_t hash = reel_hash(&row, sizeof row, 0);
    for (uint32_t cursor = 0; (*index = reel_hash_index_next(&builder->styles, hash, &cursor)) != REEL_NONE;) {
        if (builder_same_bytes(&data->styles.items[*index], &row, sizeof row)) return true;
    }
    *index = data->styles.count;
    return REEL_PUSH(&builder->allocator, &data->styles, row) &&
           reel_hash_index_add(&builder->styles, &builder->allocator, hash, *index);
}

void reel_movie_data_free(reel_movie_data *data, const reel_allocator *allocator) {
#define BUILDER_FREE_TABLE(type, table) REEL_ARRAY_FREE(allocator, &data->table);
    REEL_MOVIE_TABLES(BUILDER_FREE_TABLE)
#undef BUILDER_FREE_TABLE
}

static void *builder_copy_rows(const reel_allocator *allocator, const void *rows, size_t count, size_t size, bool *ok) {
    if (count == 0) return NULL;
    void *copy = reel_resize(allocator, NULL, count, size);
    *ok &= copy != NULL;
    return copy ? memcpy(copy, rows, count * size) : NULL;
}

bool reel_movie_data_copy(reel_movie_data *copy, const reel_movie_data *data, const reel_allocator *allocator) {
    bool ok = true;
    *copy = *data;
#define BUILDER_COPY_TABLE(type, table) \
    copy->table.items = builder_copy_rows(allocator, data->table.items, data->table.count, sizeof(type), &ok); \
    copy->table.capacity = data->table.count;
    REEL_MOVIE_TABLES(BUILDER_COPY_TABLE)
#undef BUILDER_COPY_TABLE
    if (!ok) reel_movie_data_free(copy, allocator);
    return ok;
}
