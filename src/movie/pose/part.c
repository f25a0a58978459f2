/* Paths to instances: reading them, writing them and matching them. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "movie/name_list.h"
#include "movie/playable.h"
#include "movie/pose/instance.h"

enum { PART_FEW_RULES = 6 };

static bool part_step_is_depth(const reel_part *part, uint32_t step) {
    return part->kinds >> step & 1;
}

static bool part_step_means(const reel_moment *moment, const reel_part *part, uint32_t step,
                            const reel_instance *instance) {
    if (part_step_is_depth(part, step)) return part->steps[step] == reel_key_depth(moment, instance->key);
    return part->steps[step] == instance->style->name ||
           part->steps[step] ==
               (reel_symbol_origin(moment->data, moment->data->keys.items[instance->key].symbol) | REEL_STEP_SYMBOL);
}

bool reel_part_means(const reel_moment *moment, const reel_part *part, const reel_instance *instance) {
    if (part->length - 1 >= REEL_MAX_PART_STEPS) return false;
    for (uint32_t step = part->length; step-- > 0;) {
        if (!instance || !part_step_means(moment, part, step, instance)) return false;
        instance = instance->parent;
        if (part_step_is_depth(part, step) || (step > 0 && part_step_is_depth(part, step - 1))) continue;
        /* Any clips may come after a symbol, but only those without a name after a name. */
        if (step > 0 && reel_part_step_is_symbol(part, step - 1)) {
            while (instance && !part_step_means(moment, part, step - 1, instance)) instance = instance->parent;
        } else {
            while (instance && !instance->style->name) instance = instance->parent;
        }
    }
    return !instance || !(part->kinds & REEL_PART_FROM_ROOT);
}

bool reel_rules_may_mean(const reel_moment *moment, uint32_t key) {
    const reel_overrides *all = moment->overrides;
    reel_instance instance;
    instance.key = key;
    instance.style = &moment->data->styles.items[moment->data->keys.items[key].style];
    for (uint32_t i = 0; all && i < all->rules.count; i++) {
        const reel_part *part = &all->rules.items[i].part;
        if (all->rules.count > PART_FEW_RULES || part_step_means(moment, part, part->length - 1, &instance))
            return true;
    }
    return false;
}

void reel_path_filter_add(reel_path_filter *filter, const reel_part *part) {
    if (part->length - 1 >= REEL_MAX_PART_STEPS) return;
    uint32_t last = part->steps[part->length - 1];
    if (!reel_part_ends_in_depth(part)) {
        filter->traits |= last & REEL_STEP_SYMBOL ? reel_symbol_trait(last & ~REEL_STEP_SYMBOL) : reel_name_trait(last);
        return;
    }
    /* A path of nothing but depths from the root skips no level. */
    bool is_exact = part->kinds == (REEL_PART_FROM_ROOT | ((1u << part->length) - 1));
    filter->traits |= reel_depth_trait(last);
    filter->depth_levels |= (is_exact ? 1u : UINT32_MAX) << (part->length - 1);
}

/* A search for the first rule from `first` on that means an instance. */
typedef struct part_search {
    const reel_moment *moment;
    const reel_instance *instance;
    uint32_t first, found;
    bool has_more;
} part_search;

static void part_search_above(part_search *search, uint64_t later_steps, const reel_instance *at, bool may_skip);

static void part_search_step(part_search *search, uint64_t later_steps, const reel_instance *at, uint32_t step,
                             bool is_depth) {
    const reel_overrides *overrides = search->moment->overrides;
    uint64_t hash = reel_path_hash(later_steps, step, is_depth);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&overrides->paths, hash, &cursor)) != REEL_NONE;) {
        if (row == REEL_PATH_TAIL) {
            part_search_above(search, hash, at->parent, !is_depth);
        } else if (row >= search->first &&
                   reel_part_means(search->moment, &overrides->rules.items[row].part, search->instance)) {
            search->has_more |= search->found != REEL_NONE;
            if (row < search->found) search->found = row;
        }
    }
}

/* Tries every step that can come before those hashed so far, so the cost does not grow with the number of rules. */
static void part_search_above(part_search *search, uint64_t later_steps, const reel_instance *at, bool may_skip) {
    if (at) part_search_step(search, later_steps, at, reel_key_depth(search->moment, at->key), true);
    for (bool named = false; at; at = may_skip ? at->parent : NULL) {
        uint32_t symbol = reel_symbol_origin(search->moment->data, search->moment->data->keys.items[at->key].symbol);
        part_search_step(search, later_steps, at, symbol | REEL_STEP_SYMBOL, false);
        if (at->style->name && !named) part_search_step(search, later_steps, at, at->style->name, false);
        named |= at->style->name != 0;
    }
}

const reel_rule *reel_next_rule(const reel_moment *moment, const reel_instance *instance, uint32_t *cursor) {
    if (*cursor == REEL_NONE) return NULL;
    /* A few rules are quicker to try than to look up. */
    for (const reel_overrides *all = moment->overrides; all->rules.count <= PART_FEW_RULES;) {
        if (*cursor == all->rules.count) return NULL;
        const reel_rule *rule = &all->rules.items[(*cursor)++];
        if (reel_part_means(moment, &rule->part, instance)) return rule;
    }
    part_search search = {moment, instance, *cursor, REEL_NONE, false};
    part_search_above(&search, 0, instance, false);
    *cursor = search.has_more ? search.found + 1 : REEL_NONE;
    return search.found == REEL_NONE ? NULL : &moment->overrides->rules.items[search.found];
}

reel_part reel_instance_part(const reel_moment *moment, const reel_instance *instance) {
    uint32_t level = instance->level + 1;
    reel_part part = {.length = level < REEL_MAX_PART_STEPS ? level : REEL_MAX_PART_STEPS,
                      .kinds = REEL_PART_FROM_ROOT};
    for (; instance; instance = instance->parent) {
        if (--level >= REEL_MAX_PART_STEPS) continue;
        part.steps[level] = instance->style->name ? instance->style->name : reel_key_depth(moment, instance->key);
        if (!instance->style->name) part.kinds |= 1u << level;
    }
    return part;
}

/* The end of the step that starts at `text`. */
static const char *part_step_end(const char *text) {
    while (*text && *text != '/') text += text[0] == '\\' && text[1] ? 2 : 1;
    return text;
}

static bool part_step_spells(const char *text, const char *end, const char *name) {
    for (; text < end; text++, name++) {
        if (*text == '\\' && text + 1 < end) text++;
        if (*text != *name) return false;
    }
    return *name == '\0';
}

static reel_string part_find_name(const reel_movie_data *data, const char *text, const char *end) {
    for (uint32_t i = 0; i < data->styles.count; i++) {
        reel_string name = data->styles.items[i].name;
        if (name && part_step_spells(text, end, reel_movie_string(data, name))) return name;
    }
    return 0;
}

static bool part_read_depth(const char *text, const char *end, uint32_t *depth) {
    if (*text++ != '#' || text >= end) return false;
    uint64_t value = 0;
    for (; text < end; text++) {
        if (*text < '0' || *text > '9' || (value = value * 10 + (uint64_t)(*text - '0')) > UINT32_MAX) return false;
    }
    *depth = (uint32_t)value;
    return true;
}

/* The step for `@SYMBOL`, or 0. */
static uint32_t part_find_symbol(const reel_movie_data *data, const char *text, const char *end) {
    if (*text++ != '@' || text >= end) return 0;
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        if (part_step_spells(text, end, reel_movie_string(data, data->symbols.items[i].name)))
            return i | REEL_STEP_SYMBOL;
    }
    uint32_t symbol = reel_find_symbol(data, text, (size_t)(end - text));
    return symbol == REEL_NONE ? 0 : reel_symbol_origin(data, symbol) | REEL_STEP_SYMBOL;
}

static reel_part part_refuse_step(const reel_movie *movie, const char *text, const char *end, reel_error *err) {
    const reel_movie_data *data = &movie->data;
    reel_name_list known = {0};
    int size = (int)(end - text < 200 ? end - text : 200);
    if (*text == '@') {
        for (uint32_t i = 0; i < data->symbols.count; i++)
            reel_name_list_add(&known, reel_movie_string(data, data->symbols.items[i].name));
        reel_fail(err, REEL_UNKNOWN_PART, "%s: no symbol has the name or id \"%.*s\"; it exports %s",
                  reel_movie_name(movie), size - 1, text + 1, reel_name_list_text(&known));
        return (reel_part){0};
    }
    for (uint32_t i = 0; i < data->styles.count; i++)
        reel_name_list_add(&known, reel_movie_string(data, data->styles.items[i].name));
    bool is_symbol = reel_find_symbol(data, text, (size_t)(end - text)) != REEL_NONE;
    reel_fail(err, REEL_UNKNOWN_PART, "%s: no instance is named \"%.*s\"%s; it has %s", reel_movie_name(movie), size,
              text, is_symbol ? " (for the symbol, put @ before it)" : "", reel_name_list_text(&known));
    return (reel_part){0};
}

reel_part reel_movie_symbol_part(const reel_movie *movie, uint32_t symbol_id) {
    uint32_t symbol = reel_symbol_with_id(&movie->data, symbol_id);
    if (symbol == REEL_NONE) return (reel_part){0};
    return (reel_part){.length = 1, .steps = {reel_symbol_origin(&movie->data, symbol) | REEL_STEP_SYMBOL}};
}

reel_part reel_movie_find_part(const reel_movie *movie, const char *path, reel_error *err) {
    const char *text = path ? path : "";
    reel_part part = {.kinds = *text == '/' ? REEL_PART_FROM_ROOT : 0};
    if (*text == '/') text++;
    for (; part.length < REEL_MAX_PART_STEPS; text++) {
        const char *end = part_step_end(text);
        uint32_t *step = &part.steps[part.length];
        if (part_read_depth(text, end, step)) {
            part.kinds |= 1u << part.length;
        } else if ((*step = part_find_name(&movie->data, text, end)) == 0 &&
                   (*step = part_find_symbol(&movie->data, text, end)) == 0) {
            return part_refuse_step(movie, text, end, err);
        }
        part.length++;
        if (!*end) return part;
        text = end;
    }
    reel_fail(err, REEL_OVER_LIMIT, "%s: the path \"%.200s\" is longer than the limit of %d steps",
              reel_movie_name(movie), path, REEL_MAX_PART_STEPS);
    return (reel_part){0};
}

typedef struct part_writer {
    char *text;
    size_t capacity, length;
} part_writer;

static void part_write(part_writer *writer, char character) {
    if (writer->length + 1 < writer->capacity) writer->text[writer->length] = character;
    writer->length++;
}

/* A `#` or `@` is escaped where it would start a step. */
static void part_write_name(part_writer *writer, const char *name, bool starts_step) {
    for (const char *at = name; *at; at++) {
        if (*at == '/' || *at == '\\' || (starts_step && at == name && (*at == '#' || *at == '@')))
            part_write(writer, '\\');
        part_write(writer, *at);
    }
}

static void part_write_number(part_writer *writer, char sign, uint32_t number) {
    char text[16];
    snprintf(text, sizeof text, "%c%u", sign, (unsigned)number);
    for (const char *at = text; *at; at++) part_write(writer, *at);
}

/* By its exported name, unless it has none or an earlier symbol has the same. */
static void part_write_symbol(part_writer *writer, const reel_movie_data *data, uint32_t symbol) {
    if (symbol >= data->symbols.count) return;
    const char *name = reel_movie_string(data, data->symbols.items[symbol].name);
    if (reel_find_symbol(data, name, strlen(name)) == symbol) {
        part_write(writer, '@');
        part_write_name(writer, name, false);
    } else {
        part_write_number(writer, '@', data->symbols.items[symbol].id);
    }
}

size_t reel_movie_part_path(const reel_movie *movie, reel_part part, char *text, size_t capacity) {
    part_writer writer = {text, capacity, 0};
    for (uint32_t step = 0; step < part.length && step < REEL_MAX_PART_STEPS; step++) {
        if (step > 0 || part.kinds & REEL_PART_FROM_ROOT) part_write(&writer, '/');
        if (part_step_is_depth(&part, step)) {
            part_write_number(&writer, '#', part.steps[step]);
        } else if (reel_part_step_is_symbol(&part, step)) {
            part_write_symbol(&writer, &movie->data, part.steps[step] & ~REEL_STEP_SYMBOL);
        } else if (part.steps[step] < movie->data.strings.count) {
            part_write_name(&writer, reel_movie_string(&movie->data, part.steps[step]), true);
        }
    }
    if (capacity > 0) text[writer.length < capacity ? writer.length : capacity - 1] = '\0';
    return writer.length;
}
