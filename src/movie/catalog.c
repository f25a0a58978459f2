/* Answers the questions of reel/catalog.h from a movie's tables: its labels, symbols, images and names. */
#include "reel/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "movie/movie.h"
#include "movie/pose/playhead.h"
#include "movie/timelines.h"

static reel_label_info catalog_label(const reel_movie_data *data, reel_range labels, uint32_t index) {
    if (index >= labels.count) return (reel_label_info){0};
    const reel_label *label = &data->labels.items[labels.first + index];
    const char *name = reel_movie_string(data, label->name), *event = reel_after_prefix(name, REEL_EVENT_PREFIX);
    return (reel_label_info){.name = event ? event : name, .frame = label->frame, .is_event = event != NULL};
}

static reel_range catalog_animation_labels(const reel_movie_data *data, uint32_t animation) {
    if (animation >= data->animations.count) return (reel_range){0};
    return data->timelines.items[data->animations.items[animation].timeline].labels;
}

static reel_range catalog_symbol_labels(const reel_movie_data *data, uint32_t symbol) {
    if (symbol >= data->symbols.count || data->symbols.items[symbol].timeline == REEL_NONE) return (reel_range){0};
    return data->timelines.items[data->symbols.items[symbol].timeline].labels;
}

static bool catalog_has_skin(const reel_movie_data *data, reel_range labels) {
    for (uint32_t i = labels.first; i < labels.first + labels.count; i++) {
        if (reel_after_prefix(reel_movie_string(data, data->labels.items[i].name), REEL_SKIN_PREFIX)) return true;
    }
    return false;
}

uint32_t reel_movie_suggested_count(const reel_movie *movie) {
    return movie->suggested.count;
}

uint32_t reel_movie_suggested_animation(const reel_movie *movie, uint32_t index) {
    return index < movie->suggested.count ? movie->suggested.items[index] : REEL_NONE;
}

uint32_t reel_movie_playable_count(const reel_movie *movie) {
    return movie->data.animations.count;
}

uint32_t reel_movie_animation_symbol(const reel_movie *movie, uint32_t animation) {
    uint32_t row = animation - movie->root_animation_count;
    return row < movie->symbol_animations.count ? movie->symbol_animations.items[row].symbol : REEL_NONE;
}

uint32_t reel_movie_early_stop(const reel_movie *movie, uint32_t animation) {
    const reel_movie_data *data = &movie->data;
    if (animation >= data->animations.count) return REEL_NONE;
    const reel_timeline *timeline = &data->timelines.items[data->animations.items[animation].timeline];
    uint32_t stop = reel_timeline_plain_stop(data, timeline);
    for (uint32_t i = 0; i < timeline->lanes.count && stop != REEL_NONE; i++) {
        reel_range keys = data->lanes.items[timeline->lanes.first + i].keys;
        if (keys.count > 0 && data->keys.items[keys.first + keys.count - 1].start > stop) return stop;
    }
    return REEL_NONE;
}

uint32_t reel_movie_label_count(const reel_movie *movie, uint32_t animation) {
    return catalog_animation_labels(&movie->data, animation).count;
}

reel_label_info reel_movie_label(const reel_movie *movie, uint32_t animation, uint32_t index) {
    return catalog_label(&movie->data, catalog_animation_labels(&movie->data, animation), index);
}

uint32_t reel_movie_symbol_count(const reel_movie *movie) {
    return movie->data.symbols.count;
}

reel_symbol_info reel_movie_symbol(const reel_movie *movie, uint32_t symbol) {
    const reel_movie_data *data = &movie->data;
    if (symbol >= data->symbols.count) return (reel_symbol_info){0};
    const reel_symbol *row = &data->symbols.items[symbol];
    reel_range labels = catalog_symbol_labels(data, symbol);
    bool is_sprite = row->timeline != REEL_NONE;
    return (reel_symbol_info){.name = reel_movie_string(data, row->name),
                              .id = row->id,
                              .frame_count = is_sprite ? data->timelines.items[row->timeline].frame_count : 0,
                              .label_count = labels.count,
                              .is_sprite = is_sprite,
                              .is_skin_slot = catalog_has_skin(data, labels)};
}

reel_label_info reel_movie_symbol_label(const reel_movie *movie, uint32_t symbol, uint32_t index) {
    return catalog_label(&movie->data, catalog_symbol_labels(&movie->data, symbol), index);
}

uint32_t reel_movie_image_count(const reel_movie *movie) {
    return movie->data.images.count;
}

reel_image_info reel_movie_image(const reel_movie *movie, uint32_t index) {
    if (index >= movie->data.images.count) return (reel_image_info){0};
    const reel_image *image = &movie->data.images.items[index];
    return (reel_image_info){.name = reel_movie_string(&movie->data, image->name),
                             .page = image->page,
                             .x = image->x,
                             .y = image->y,
                             .width = image->rotated ? image->height : image->width,
                             .height = image->rotated ? image->width : image->height,
                             .rotated = image->rotated};
}

typedef struct catalog_names {
    reel_names names; /* First, so that the caller's pointer is this one. */
    REEL_ARRAY(const char *) found;
    reel_allocator allocator;
} catalog_names;

static bool catalog_add(catalog_names *list, const char *name) {
    bool repeats = list->found.count > 0 && list->found.items[list->found.count - 1] == name;
    return repeats || REEL_PUSH(&list->allocator, &list->found, name);
}

static bool catalog_add_instances(catalog_names *list, const reel_movie_data *data, uint32_t symbol) {
    for (uint32_t i = 0; i < data->keys.count; i++) {
        const reel_key *key = &data->keys.items[i];
        if (symbol != REEL_NONE && key->symbol != symbol) continue;
        reel_string name = data->styles.items[key->style].name;
        if (name && !catalog_add(list, reel_movie_string(data, name))) return false;
    }
    return true;
}

static bool catalog_add_labels(catalog_names *list, const reel_movie_data *data, reel_range labels, bool events) {
    for (uint32_t i = 0; i < labels.count; i++) {
        reel_label_info label = catalog_label(data, labels, i);
        const char *skin = events ? NULL : reel_after_prefix(label.name, REEL_SKIN_PREFIX);
        if (label.is_event == events && !catalog_add(list, skin ? skin : label.name)) return false;
    }
    return true;
}

static bool catalog_collect(catalog_names *list, const reel_movie_data *data, reel_name_kind kind, uint32_t symbol) {
    if (kind == REEL_NAMES_INSTANCES) return catalog_add_instances(list, data, symbol);
    if (kind == REEL_NAMES_EVENTS) {
        reel_range all = {0, data->labels.count};
        return catalog_add_labels(list, data, symbol == REEL_NONE ? all : catalog_symbol_labels(data, symbol), true);
    }
    uint32_t first = symbol == REEL_NONE ? 0 : symbol, end = symbol == REEL_NONE ? data->symbols.count : symbol + 1;
    for (uint32_t i = first; kind == REEL_NAMES_SKINS && i < end; i++) {
        reel_range labels = catalog_symbol_labels(data, i);
        if (catalog_has_skin(data, labels) && !catalog_add_labels(list, data, labels, false)) return false;
    }
    return true;
}

static int catalog_compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

reel_names *reel_movie_names(const reel_movie *movie, reel_name_kind kind, uint32_t symbol, reel_error *err) {
    catalog_names *list = reel_allocate(&movie->allocator, 1, sizeof *list);
    if (list) list->allocator = movie->allocator;
    if (!list || !catalog_collect(list, &movie->data, kind, symbol)) {
        if (list) reel_names_destroy(&list->names);
        reel_fail_memory(err, reel_movie_name(movie));
        return NULL;
    }
    const char **items = list->found.items;
    if (list->found.count > 1) qsort(items, list->found.count, sizeof *items, catalog_compare_names);
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->found.count; i++) {
        if (count == 0 || strcmp(items[count - 1], items[i]) != 0) items[count++] = items[i];
    }
    list->names = (reel_names){items, count};
    return &list->names;
}

void reel_names_destroy(reel_names *names) {
    if (!names) return;
    catalog_names *list = (catalog_names *)names;
    reel_allocator allocator = list->allocator;
    REEL_ARRAY_FREE(&allocator, &list->found);
    reel_free(&allocator, list);
}
