/* Keeps the changes that a game makes to parts, such as hiding, tinting, holding, swapping and skins, as rules found by
 * path. */
#include "movie/pose/overrides.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "movie/name_list.h"
#include "movie/playable.h"
#include "movie/pose/index.h"
#include "movie/timelines.h"

reel_overrides *reel_overrides_create(const reel_movie *movie, const reel_overrides_desc *desc, reel_error *err) {
    if (!movie) {
        reel_fail(err, REEL_BAD_VALUE, "overrides need a movie");
        return NULL;
    }
    reel_allocator allocator = desc ? desc->allocator : (reel_allocator){0};
    reel_overrides *overrides = reel_allocate(&allocator, 1, sizeof *overrides);
    if (!overrides) {
        reel_fail_memory(err, reel_movie_name(movie));
        return NULL;
    }
    *overrides = (reel_overrides){.movie = movie, .allocator = allocator};
    return overrides;
}

void reel_overrides_destroy(reel_overrides *overrides) {
    if (!overrides) return;
    reel_allocator allocator = overrides->allocator;
    reel_free(&allocator, overrides->rules.items);
    reel_free(&allocator, overrides->skin_frames);
    reel_hash_index_free(&overrides->paths, &allocator);
    reel_free(&allocator, overrides);
}

static const char *overrides_file(const reel_overrides *overrides) {
    return reel_movie_name(overrides->movie);
}

static uint64_t overrides_hash_from(const reel_part *part, uint32_t first) {
    uint64_t hash = 0;
    for (uint32_t step = part->length; step-- > first;)
        hash = reel_path_hash(hash, part->steps[step], part->kinds >> step & 1);
    return hash;
}

static reel_rule *overrides_find_rule(const reel_overrides *overrides, const reel_part *part) {
    if (part->length > REEL_MAX_PART_STEPS) return NULL;
    uint64_t hash = overrides_hash_from(part, 0);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&overrides->paths, hash, &cursor)) != REEL_NONE;) {
        if (row == REEL_PATH_TAIL) continue;
        reel_rule *rule = &overrides->rules.items[row];
        if (rule->part.length == part->length && rule->part.kinds == part->kinds &&
            memcmp(rule->part.steps, part->steps, part->length * sizeof *part->steps) == 0) {
            return rule;
        }
    }
    return NULL;
}

static bool overrides_index_path(reel_overrides *overrides, const reel_part *part, uint32_t rule) {
    reel_path_filter_add(&overrides->filter, part);
    for (uint32_t first = 1; first < part->length; first++) {
        uint64_t hash = overrides_hash_from(part, first);
        uint32_t cursor = 0, row = 0;
        while (row < REEL_PATH_TAIL) row = reel_hash_index_next(&overrides->paths, hash, &cursor);
        if (row == REEL_NONE && !reel_hash_index_add(&overrides->paths, &overrides->allocator, hash, REEL_PATH_TAIL))
            return false;
    }
    return reel_hash_index_add(&overrides->paths, &overrides->allocator, overrides_hash_from(part, 0), rule);
}

static void overrides_note_swap(reel_overrides *overrides, uint32_t symbol) {
    if (symbol == REEL_NONE) return;
    overrides->swaps = true;
    if (overrides->movie->index->symbols[symbol].inner_traits & REEL_TRAIT_BLEND) overrides->swaps_blends = true;
}

/* After rules were removed. The index keeps its room, so this cannot fail. */
static void overrides_reindex(reel_overrides *overrides) {
    overrides->filter = (reel_path_filter){0};
    overrides->swaps = overrides->swaps_blends = overrides->moves = overrides->dresses = false;
    reel_hash_index_clear(&overrides->paths);
    for (uint32_t i = 0; i < overrides->rules.count; i++) {
        const reel_rule *rule = &overrides->rules.items[i];
        overrides_index_path(overrides, &rule->part, i);
        overrides_note_swap(overrides, rule->symbol);
        overrides->moves |= rule->transforms;
        overrides->dresses |= rule->has_slot || rule->has_color_matrix;
    }
}

reel_overrides *reel_overrides_copy(const reel_overrides *overrides, const reel_allocator *allocator) {
    reel_overrides *copy = reel_allocate(allocator, 1, sizeof *copy);
    if (!copy) return NULL;
    *copy = *overrides;
    copy->allocator = *allocator;
    copy->paths = (reel_hash_index){0};
    uint32_t rules = copy->rules.capacity = overrides->rules.count, timelines = overrides->movie->data.timelines.count;
    copy->rules.items = reel_allocate(allocator, rules, sizeof *copy->rules.items);
    if (overrides->skin_frames) copy->skin_frames = reel_allocate(allocator, timelines, sizeof *copy->skin_frames);
    bool ok = copy->rules.items && (!overrides->skin_frames || copy->skin_frames);
    for (uint32_t i = 0; ok && i < rules; i++) ok = overrides_index_path(copy, &overrides->rules.items[i].part, i);
    if (!ok) {
        reel_overrides_destroy(copy);
        return NULL;
    }
    for (uint32_t i = 0; i < rules; i++) copy->rules.items[i] = overrides->rules.items[i];
    for (uint32_t i = 0; overrides->skin_frames && i < timelines; i++) copy->skin_frames[i] = overrides->skin_frames[i];
    return copy;
}

/* The path's rule, which is added if it has none. */
static reel_rule *overrides_rule(reel_overrides *overrides, const reel_part *part, reel_error *err) {
    if (part->length - 1 >= REEL_MAX_PART_STEPS) {
        reel_fail(err, REEL_UNKNOWN_PART, "%s: the part to change was not found", overrides_file(overrides));
        return NULL;
    }
    reel_rule *rule = overrides_find_rule(overrides, part);
    if (rule) return rule;
    if (!REEL_RESERVE(&overrides->allocator, &overrides->rules, 1) ||
        !overrides_index_path(overrides, part, overrides->rules.count)) {
        reel_fail_memory(err, overrides_file(overrides));
        return NULL;
    }
    rule = &overrides->rules.items[overrides->rules.count++];
    *rule = (reel_rule){.part = *part, .frame = REEL_NONE, .symbol = REEL_NONE};
    return rule;
}

bool reel_overrides_hide(reel_overrides *overrides, reel_part part, bool hidden, reel_error *err) {
    reel_rule *rule = overrides_rule(overrides, &part, err);
    if (!rule) return false;
    rule->sets_hidden = true;
    rule->hidden = hidden;
    return true;
}

bool reel_overrides_tint(reel_overrides *overrides, reel_part part, reel_color_transform tint, reel_error *err) {
    for (int i = 0; i < 4; i++) {
        if (isfinite(tint.multiply[i]) && isfinite(tint.add[i])) continue;
        return reel_fail(err, REEL_BAD_VALUE, "%s: a tint must be finite", overrides_file(overrides));
    }
    reel_rule *rule = overrides_rule(overrides, &part, err);
    if (!rule) return false;
    rule->tints = true;
    rule->tint = tint;
    return true;
}

bool reel_overrides_transform(reel_overrides *overrides, reel_part part, reel_matrix transform, reel_error *err) {
    if (!reel_matrix_is_finite(&transform)) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: a transform must be finite", overrides_file(overrides));
    }
    reel_rule *rule = overrides_rule(overrides, &part, err);
    if (!rule) return false;
    rule->transforms = overrides->moves = true;
    rule->transform = transform;
    return true;
}

bool reel_overrides_color_matrix(reel_overrides *overrides, reel_part part, const float *matrix, reel_error *err) {
    if (matrix && !reel_floats_are_finite(matrix, REEL_COLOR_MATRIX_SIZE)) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: a colour matrix must be finite", overrides_file(overrides));
    }
    reel_rule *rule = overrides_rule(overrides, &part, err);
    if (!rule) return false;
    bool had_one = rule->has_color_matrix;
    rule->has_color_matrix = matrix != NULL;
    overrides->dresses |= rule->has_color_matrix;
    if (had_one && !matrix) overrides_reindex(overrides);
    if (matrix) memcpy(rule->color_matrix, matrix, sizeof rule->color_matrix);
    return true;
}

bool reel_overrides_slot(reel_overrides *overrides, reel_part part, uint32_t id, reel_slot_side side, reel_error *err) {
    if ((unsigned)side > REEL_SLOT_IN_FRONT) {
        return reel_fail(err, REEL_BAD_VALUE, "%s: a slot has no such side", overrides_file(overrides));
    }
    reel_rule *rule = overrides_rule(overrides, &part, err);
    if (!rule) return false;
    bool had_one = rule->has_slot;
    rule->has_slot = id != REEL_NONE;
    rule->slot = id;
    rule->slot_in_front = side == REEL_SLOT_IN_FRONT;
    overrides->dresses |= rule->has_slot;
    if (had_one && !rule->has_slot) overrides_reindex(overrides);
    return true;
}

static bool overrides_hold(reel_overrides *overrides, const reel_part *part, uint32_t frame, reel_label_choice label,
                           reel_error *err) {
    reel_rule *rule = overrides_rule(overrides, part, err);
    if (!rule) return false;
    rule->frame = frame;
    rule->label = label;
    return true;
}

bool reel_overrides_hold_frame(reel_overrides *overrides, reel_part part, uint32_t frame, reel_error *err) {
    return overrides_hold(overrides, &part, frame, (reel_label_choice){{0}}, err);
}

bool reel_overrides_hold_label(reel_overrides *overrides, reel_part part, const char *label, reel_error *err) {
    if (!label) return reel_overrides_hold_frame(overrides, part, REEL_NONE, err);
    const reel_movie_data *data = &overrides->movie->data;
    reel_name_list known = {0};
    for (uint32_t i = 0; i < data->labels.count; i++) {
        reel_string name = data->labels.items[i].name;
        if (name && strcmp(reel_movie_string(data, name), label) == 0) {
            return overrides_hold(overrides, &part, REEL_NONE, (reel_label_choice){{name}}, err);
        }
        reel_name_list_add(&known, reel_movie_string(data, name));
    }
    return reel_fail(err, REEL_BAD_REFERENCE, "%s: no timeline has the label \"%.200s\"; it has %s",
                     overrides_file(overrides), label, reel_name_list_text(&known));
}

uint32_t reel_label_frame(const reel_movie_data *data, uint32_t timeline, reel_label_choice choice) {
    reel_range labels = data->timelines.items[timeline].labels;
    for (uint32_t i = labels.first; i < labels.first + labels.count; i++) {
        reel_string name = data->labels.items[i].name;
        if (name && (name == choice.names[0] || name == choice.names[1])) return data->labels.items[i].frame;
    }
    return REEL_NONE;
}

bool reel_overrides_swap(reel_overrides *overrides, reel_part part, const char *symbol, reel_error *err) {
    const reel_movie_data *data = &overrides->movie->data;
    uint32_t found = symbol ? reel_find_symbol(data, symbol, strlen(symbol)) : REEL_NONE;
    if (symbol && found == REEL_NONE) {
        reel_name_list known = {0};
        for (uint32_t i = 0; i < data->symbols.count; i++) {
            reel_name_list_add(&known, reel_movie_string(data, data->symbols.items[i].name));
        }
        return reel_fail(err, REEL_BAD_REFERENCE, "%s: no symbol has the name or id \"%.200s\"; it exports %s",
                         overrides_file(overrides), symbol, reel_name_list_text(&known));
    }
    reel_rule *rule = overrides_rule(overrides, &part, err);
    if (!rule) return false;
    bool drops_one = rule->symbol != REEL_NONE && rule->symbol != found;
    rule->symbol = found;
    overrides_note_swap(overrides, found);
    if (drops_one && overrides->swaps_blends) overrides_reindex(overrides);
    return true;
}

/* A search through some slots for a skin. */
typedef struct overrides_skin_search {
    const reel_movie *movie;
    const char *skin;
    reel_label_choice found;
    reel_name_list known;
    uint32_t last_timeline;
} overrides_skin_search;

static void overrides_search_slot(overrides_skin_search *search, uint32_t timeline) {
    const reel_movie_data *data = &search->movie->data;
    if (timeline == REEL_NONE || timeline == search->last_timeline) return;
    if (search->movie->index->timelines[timeline].skin_frame == REEL_NONE) return;
    search->last_timeline = timeline;
    reel_range labels = data->timelines.items[timeline].labels;
    for (uint32_t i = labels.first; i < labels.first + labels.count; i++) {
        reel_string name = data->labels.items[i].name;
        const char *label = reel_movie_string(data, name), *skin = reel_after_prefix(label, REEL_SKIN_PREFIX);
        if (!name || reel_after_prefix(label, REEL_EVENT_PREFIX)) continue;
        reel_name_list_add(&search->known, skin ? skin : label);
        if (strcmp(label, search->skin) != 0 && !(skin && strcmp(skin, search->skin) == 0)) continue;
        if (search->found.names[0] != name) search->found = (reel_label_choice){{name, search->found.names[0]}};
    }
}

/* Looks in every slot that the last step of the path can mean, which a swap may have put there. */
static void overrides_search_part(overrides_skin_search *search, const reel_overrides *overrides,
                                  const reel_part *part) {
    const reel_movie_data *data = &search->movie->data;
    uint32_t last = part->steps[part->length - 1];
    for (uint32_t lane = 0; lane < data->lanes.count; lane++) {
        reel_range keys = data->lanes.items[lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            const reel_key *key = &data->keys.items[i];
            uint32_t step =
                reel_part_ends_in_depth(part) ? data->lanes.items[lane].depth : data->styles.items[key->style].name;
            if (reel_part_step_is_symbol(part, part->length - 1))
                step = reel_symbol_origin(data, key->symbol) | REEL_STEP_SYMBOL;
            if (step == last) overrides_search_slot(search, data->symbols.items[key->symbol].timeline);
        }
    }
    const reel_rule *rule = overrides_find_rule(overrides, part);
    if (rule && rule->symbol != REEL_NONE) overrides_search_slot(search, data->symbols.items[rule->symbol].timeline);
}

/* `symbol` is REEL_NONE for every slot. */
static bool overrides_choose_skin(reel_overrides *overrides, uint32_t symbol, reel_label_choice skin, bool remove,
                                  reel_error *err) {
    const reel_movie *movie = overrides->movie;
    uint32_t count = movie->data.timelines.count;
    if (!overrides->skin_frames) {
        overrides->skin_frames = reel_allocate(&overrides->allocator, count, sizeof *overrides->skin_frames);
        if (!overrides->skin_frames) return reel_fail_memory(err, overrides_file(overrides));
        memset(overrides->skin_frames, 0xff, count * sizeof *overrides->skin_frames);
    }
    for (uint32_t timeline = 0; timeline < count; timeline++) {
        if (symbol != REEL_NONE && timeline != movie->data.symbols.items[symbol].timeline) continue;
        uint32_t frame = reel_label_frame(&movie->data, timeline, skin);
        uint32_t *chosen = &overrides->skin_frames[timeline];
        if (!remove && frame != REEL_NONE) *chosen = frame;
        if (remove && *chosen == frame) *chosen = REEL_NONE;
    }
    return true;
}

static bool overrides_refuse_slot(const reel_movie *movie, const char *slot, reel_error *err) {
    const reel_movie_data *data = &movie->data;
    reel_name_list known = {0};
    for (uint32_t i = 0; i < data->keys.count; i++) {
        const reel_symbol *symbol = &data->symbols.items[data->keys.items[i].symbol];
        if (symbol->timeline == REEL_NONE || movie->index->timelines[symbol->timeline].skin_frame == REEL_NONE)
            continue;
        reel_string name = data->styles.items[data->keys.items[i].style].name;
        reel_name_list_add(&known, reel_movie_string(data, name ? name : symbol->name));
    }
    return reel_fail(err, REEL_UNKNOWN_PART, "%s: there is no skin slot \"%.200s\"; its named slots are %s",
                     reel_movie_name(movie), slot, reel_name_list_text(&known));
}

static bool overrides_change_skin(reel_overrides *overrides, const char *slot, const char *skin, bool remove,
                                  reel_error *err) {
    const reel_movie *movie = overrides->movie;
    const reel_movie_data *data = &movie->data;
    overrides_skin_search search = {.movie = movie, .skin = skin ? skin : "", .last_timeline = REEL_NONE};
    reel_part part = slot ? reel_movie_find_part(movie, slot, NULL) : (reel_part){0};
    if (part.length > 0) overrides_search_part(&search, overrides, &part);
    bool by_path = search.last_timeline != REEL_NONE;
    uint32_t symbol = slot && !by_path ? reel_find_symbol(data, slot, strlen(slot)) : REEL_NONE;
    if (symbol != REEL_NONE) overrides_search_slot(&search, data->symbols.items[symbol].timeline);
    for (uint32_t i = 0; !slot && i < data->symbols.count; i++) {
        overrides_search_slot(&search, data->symbols.items[i].timeline);
    }
    if (slot && search.last_timeline == REEL_NONE) return overrides_refuse_slot(movie, slot, err);
    if (!search.found.names[0]) {
        return reel_fail(err, REEL_BAD_REFERENCE, "%s: there is no skin \"%.200s\"%s%.200s; it has %s",
                         reel_movie_name(movie), search.skin, slot ? " for " : "", slot ? slot : "",
                         reel_name_list_text(&search.known));
    }
    if (!by_path) return overrides_choose_skin(overrides, symbol, search.found, remove, err);
    reel_rule *rule = overrides_rule(overrides, &part, err);
    if (!rule) return false;
    if (!remove) rule->skin = search.found;
    if (remove && rule->skin.names[0] == search.found.names[0]) rule->skin = (reel_label_choice){{0}};
    return true;
}

bool reel_overrides_skin(reel_overrides *overrides, const char *slot, const char *skin, reel_error *err) {
    return overrides_change_skin(overrides, slot, skin, false, err);
}

bool reel_overrides_remove_skin(reel_overrides *overrides, const char *slot, const char *skin, reel_error *err) {
    return overrides_change_skin(overrides, slot, skin, true, err);
}

void reel_overrides_clear(reel_overrides *overrides, reel_part part) {
    reel_rule *rule = overrides_find_rule(overrides, &part);
    if (!rule) return;
    reel_rule *end = overrides->rules.items + --overrides->rules.count;
    memmove(rule, rule + 1, (size_t)(end - rule) * sizeof *rule);
    overrides_reindex(overrides);
}

void reel_overrides_reset(reel_overrides *overrides) {
    overrides->rules.count = 0;
    overrides_reindex(overrides);
    size_t size = overrides->movie->data.timelines.count * sizeof *overrides->skin_frames;
    if (overrides->skin_frames) memset(overrides->skin_frames, 0xff, size);
}
