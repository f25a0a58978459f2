/* Finds an animation by its name: the root's, an exported symbol's, SYMBOL/LABEL, a bare label, or an id. */
#include "base/error.h"
#include "movie/name_list.h"
#include "movie/playable.h"
#include "movie/timelines.h"

#define FIND_PREFIX "anim_"

static const char *find_name(const reel_movie_data *data, uint32_t animation) {
    return reel_movie_string(data, data->animations.items[animation].name);
}

/* `anim_X` hashes as `X`, so that one lookup finds both. */
static uint64_t find_hash(const char *name) {
    for (const char *rest; (rest = reel_after_prefix(name, FIND_PREFIX)) != NULL;) name = rest;
    return reel_hash(name, strlen(name), 0);
}

typedef enum find_match { FIND_NO_MATCH, FIND_PREFIXED, FIND_EXACT } find_match;

static find_match find_compare(const char *known, const char *name) {
    if (strcmp(known, name) == 0) return FIND_EXACT;
    const char *rest = reel_after_prefix(known, FIND_PREFIX);
    return rest && strcmp(rest, name) == 0 ? FIND_PREFIXED : FIND_NO_MATCH;
}

uint32_t reel_animation_named(const reel_movie *movie, const reel_movie_data *data, const char *name) {
    uint32_t best = REEL_NONE, cursor = 0, row;
    unsigned best_score = 0;
    uint64_t hash = find_hash(name);
    while ((row = reel_hash_index_next(&movie->names, hash, &cursor)) != REEL_NONE) {
        /* The index may still hold a row that was removed when a limit was reached. */
        unsigned score = row < data->animations.count ? find_compare(find_name(data, row), name) : FIND_NO_MATCH;
        if (score > 0 && row < movie->root_animation_count) score += FIND_EXACT;
        if (score <= best_score) continue;
        best_score = score;
        best = row;
    }
    return best;
}

bool reel_index_animation_name(reel_movie *movie, const reel_movie_data *data, uint32_t animation) {
    const char *name = find_name(data, animation);
    if (!reel_name_is_short(name)) return true;
    uint32_t owner = reel_animation_named(movie, data, name);
    return (owner != REEL_NONE && strcmp(find_name(data, owner), name) == 0) ||
           reel_hash_index_add(&movie->names, &movie->allocator, find_hash(name), animation);
}

uint32_t reel_symbol_with_id(const reel_movie_data *data, uint64_t id) {
    uint32_t low = 0;
    for (uint32_t high = data->symbols.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (data->symbols.items[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < data->symbols.count && data->symbols.items[low].id == id ? low : REEL_NONE;
}

uint32_t reel_find_symbol(const reel_movie_data *data, const char *text, size_t size) {
    if (size == 0) return REEL_NONE;
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        const char *name = reel_movie_string(data, data->symbols.items[i].name);
        if (strncmp(name, text, size) == 0 && name[size] == '\0') return i;
    }
    uint64_t id = 0;
    for (size_t i = 0; i < size; i++) {
        if (text[i] < '0' || text[i] > '9' || id > UINT32_MAX) return REEL_NONE;
        id = id * 10 + (uint64_t)(text[i] - '0');
    }
    return reel_symbol_with_id(data, id);
}

/* How well the best labels match a name, the first of them, and how many there are. */
typedef struct find_result {
    find_match match;
    uint32_t first, count;
} find_result;

/* Searches the labels of one symbol, or of all if `symbol` is REEL_NONE. Matches are added to `names` unless it is
 * NULL. */
static find_result find_label(const reel_movie *movie, uint32_t symbol, const char *label, reel_name_list *names) {
    find_result result = {FIND_NO_MATCH, REEL_NONE, 0};
    for (uint32_t i = 0; i < movie->symbol_animations.count; i++) {
        reel_symbol_animation row = movie->symbol_animations.items[i];
        if (row.label_start == 0 || (symbol != REEL_NONE && row.symbol != symbol)) continue;
        const char *name = find_name(&movie->data, movie->root_animation_count + i);
        find_match match = label ? find_compare(name + row.label_start, label) : FIND_EXACT;
        if (match == FIND_NO_MATCH || match < result.match) continue;
        if (match > result.match) result = (find_result){match, movie->root_animation_count + i, 0};
        result.count++;
        if (names) reel_name_list_add(names, name);
    }
    return result;
}

/* The frames before a sprite's first label are named SYMBOL/default. A bare "default" finds them only if the artist
 * really wrote that label. */
static bool find_is_authored(const reel_movie *movie, uint32_t animation, const char *name) {
    const reel_movie_data *data = &movie->data;
    if (strcmp(name, "default") != 0) return true;
    uint32_t symbol = movie->symbol_animations.items[animation - movie->root_animation_count].symbol;
    reel_range labels = data->timelines.items[data->symbols.items[symbol].timeline].labels;
    for (uint32_t i = labels.first; i < labels.first + labels.count; i++) {
        if (find_compare(reel_movie_string(data, data->labels.items[i].name), name)) return true;
    }
    return false;
}

static uint32_t find_whole_symbol(const reel_movie *movie, uint32_t symbol) {
    for (uint32_t i = 0; i < movie->symbol_animations.count; i++) {
        if (movie->symbol_animations.items[i].symbol == symbol) return movie->root_animation_count + i;
    }
    return REEL_NONE;
}

/* Searches the root's animations one by one, because long names are not in the hash index. */
static uint32_t find_in_root(const reel_movie *movie, const char *name) {
    uint32_t prefixed = REEL_NONE;
    for (uint32_t i = 0; i < movie->root_animation_count; i++) {
        find_match match = find_compare(find_name(&movie->data, i), name);
        if (match == FIND_EXACT) return i;
        if (match == FIND_PREFIXED && prefixed == REEL_NONE) prefixed = i;
    }
    return prefixed;
}

static void find_refuse(const reel_movie *movie, const char *name, uint32_t symbol, reel_error *err) {
    reel_name_list known = {0};
    if (symbol != REEL_NONE) find_label(movie, symbol, NULL, &known);
    if (known.size == 0) {
        for (uint32_t i = 0; i < movie->root_animation_count && !known.full; i++)
            reel_name_list_add(&known, find_name(&movie->data, i));
        for (uint32_t i = 0; i < movie->suggested.count && !known.full; i++)
            reel_name_list_add(&known, find_name(&movie->data, movie->suggested.items[i]));
    }
    reel_set_error(err, REEL_UNKNOWN_ANIMATION, "%s: there is no animation \"%.200s\"%s it has %s",
                   reel_movie_string(&movie->data, movie->data.name), name, known.size > 0 ? ";" : ":",
                   reel_name_list_text(&known));
}

uint32_t reel_movie_find_animation(const reel_movie *movie, const char *name, reel_error *err) {
    const reel_movie_data *data = &movie->data;
    if (!name) name = "";
    uint32_t found = reel_animation_named(movie, data, name), sprite = REEL_NONE;
    if (found == REEL_NONE) found = find_in_root(movie, name);
    /* Either half of SYMBOL/LABEL may hold a slash itself. */
    for (const char *slash = name; found == REEL_NONE && (slash = strchr(slash, '/')) != NULL; slash++) {
        uint32_t symbol = reel_find_symbol(data, name, (size_t)(slash - name));
        if (symbol == REEL_NONE) continue;
        sprite = symbol;
        found = find_label(movie, symbol, slash + 1, NULL).first;
    }
    if (found != REEL_NONE) return found;

    /* An exported name wins over a bare label, and a bare label over an id. */
    uint32_t symbol = reel_find_symbol(data, name, strlen(name));
    uint32_t whole = symbol == REEL_NONE ? REEL_NONE : find_whole_symbol(movie, symbol);
    if (whole != REEL_NONE && strcmp(reel_movie_string(data, data->symbols.items[symbol].name), name) == 0)
        return whole;
    reel_name_list owners = {0};
    find_result bare = find_label(movie, REEL_NONE, name, &owners);
    if (bare.count == 1 && find_is_authored(movie, bare.first, name)) return bare.first;
    if (whole != REEL_NONE) return whole;
    if (bare.count > 1) {
        reel_set_error(err, REEL_UNKNOWN_ANIMATION, "%s: %u sprites have the label \"%.200s\"; name one of %s",
                       reel_movie_string(&movie->data, movie->data.name), (unsigned)bare.count, name,
                       reel_name_list_text(&owners));
    } else if (err) {
        find_refuse(movie, name, sprite, err);
    }
    return REEL_NONE;
}
