/* Guesses which of a movie's animations its artist meant to be played, and in what order to offer them.
 *
 * A file may export every clip that it has, and label its buttons and its signs in four languages. So this goes by
 * what is inside what, by size, by whether anything moves, and by the names that Flash itself makes up. */
#include <stdlib.h>

#include "movie/playable.h"
#include "movie/timelines.h"

/* Best first. */
typedef enum suggest_rank {
    SUGGEST_ROOT_LABEL,
    SUGGEST_CHARACTER,       /* A large sprite whose labels are its actions. */
    SUGGEST_ROOT_DEFAULT,    /* A root without labels. */
    SUGGEST_ACTION,          /* An exported sprite that moves. */
    SUGGEST_MINOR_CHARACTER, /* A labelled sprite in a larger scene. */
    SUGGEST_STILL,           /* An exported symbol that does not move. */
    SUGGEST_LAST_RESORT,     /* Offered only if nothing else is. */
    SUGGEST_NEVER,
} suggest_rank;

/* What a timeline shows, at any depth. */
typedef struct suggest_content {
    uint32_t parts; /* How many graphics, counting the largest object of each depth. */
    bool moves, known;
} suggest_content;

/* The root or a sprite, seen as something that other sprites may be just parts of. */
typedef struct suggest_container {
    uint32_t parts;
    reel_range actions; /* The animations of its labels. */
    bool exists;
} suggest_container;

typedef struct suggest_symbol {
    reel_range labels;           /* The animations of its labels. */
    uint32_t whole;              /* Its own animation, plus 1; or 0. */
    suggest_container container; /* The largest container that it is inside. */
    bool is_shown;               /* The root shows it, or a sprite that was exported by hand does. */
} suggest_symbol;

/* A run of animations, to be sorted. */
typedef struct suggest_entry {
    suggest_rank rank;
    uint32_t weight;
    reel_range animations;
} suggest_entry;

typedef struct suggest_job {
    reel_movie *movie;
    const reel_movie_data *data;
    suggest_content *timelines;
    suggest_symbol *symbols;
    suggest_entry *entries;
    uint32_t root_parts;
} suggest_job;

static bool suggest_starts(const char *text, const char *lower_case) {
    for (; *lower_case; text++, lower_case++) {
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *lower_case) return false;
    }
    return true;
}

static bool suggest_mentions(const char *text, const char *const *words, size_t count) {
    for (; *text; text++) {
        for (size_t i = 0; i < count; i++) {
            if (suggest_starts(text, words[i])) return true;
        }
    }
    return false;
}

/* Whether the artist chose to export the symbol. Flash itself exports any clip that has a script, as FILE_fla.NAME_N,
 * and its own components. Artists mark private clips with an underscore. */
static bool suggest_was_exported_by_hand(const suggest_job *job, uint32_t symbol) {
    static const char *const starts[] = {"_", "fl.", "mx."};
    static const char *const marks[] = {"_fla.", "upskin", "overskin", "downskin", "disabledskin", "focusrect"};
    const char *name = reel_movie_string(job->data, job->data->symbols.items[symbol].name);
    for (size_t i = 0; i < REEL_COUNT(starts); i++) {
        if (reel_after_prefix(name, starts[i])) return false;
    }
    return *name && reel_name_is_short(name) && !suggest_mentions(name, marks, REEL_COUNT(marks));
}

static const char *suggest_label(const suggest_job *job, uint32_t animation) {
    const reel_movie *movie = job->movie;
    const char *name = reel_movie_string(job->data, job->data->animations.items[animation].name);
    if (animation < movie->root_animation_count) return name;
    return name + movie->symbol_animations.items[animation - movie->root_animation_count].label_start;
}

/* Whether a label is a language or the state of a button. `up` and `down` could be directions, so they are not. */
static bool suggest_is_switch(const char *label) {
    static const char *const words[] = {"_up", "_over", "over",  "rollover", "hover",  "mouseover", "english",
                                        "en",  "eng",   "en_us", "en-us",    "french", "spanish",   "chinese"};
    for (size_t i = 0; i < REEL_COUNT(words); i++) {
        if (suggest_starts(label, words[i]) && !label[strlen(words[i])]) return true;
    }
    return false;
}

/* Measures a timeline's content once, and remembers it. The limit on nesting bounds the recursion, here and below. */
static suggest_content suggest_measure(const suggest_job *job, uint32_t row) {
    const reel_movie_data *data = job->data;
    if (row == REEL_NONE) return (suggest_content){.parts = 1};
    if (job->timelines[row].known) return job->timelines[row];
    const reel_timeline *timeline = &data->timelines.items[row];
    bool moves = !reel_timeline_never_changes(data, timeline) && !reel_timeline_is_skin_slot(data, timeline);
    uint64_t parts = 0;
    for (uint32_t lane = 0; lane < timeline->lanes.count; lane++) {
        reel_range keys = data->lanes.items[timeline->lanes.first + lane].keys;
        uint32_t largest = 0;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            suggest_content child = suggest_measure(job, data->symbols.items[data->keys.items[i].symbol].timeline);
            if (child.parts > largest) largest = child.parts;
            moves |= child.moves;
        }
        parts += largest;
    }
    return job->timelines[row] = (suggest_content){parts < 1 << 24 ? (uint32_t)parts : 1 << 24, moves, true};
}

static suggest_content suggest_animation_content(const suggest_job *job, uint32_t animation) {
    return suggest_measure(job, job->data->animations.items[animation].timeline);
}

/* Marks every symbol inside a timeline with its container, and with whether it is shown. Each symbol is entered at most
 * twice, once for each mark. */
static void suggest_mark(const suggest_job *job, uint32_t row, const suggest_container *container, bool is_shown) {
    const reel_movie_data *data = job->data;
    reel_range lanes = row == REEL_NONE ? (reel_range){0} : data->timelines.items[row].lanes;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        reel_range keys = data->lanes.items[lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            uint32_t child = data->keys.items[i].symbol;
            suggest_symbol *symbol = &job->symbols[child];
            if ((symbol->container.exists || !container->exists) && (symbol->is_shown || !is_shown)) continue;
            if (!symbol->container.exists) symbol->container = *container;
            symbol->is_shown |= is_shown;
            suggest_mark(job, data->symbols.items[child].timeline, container, is_shown);
        }
    }
}

static int suggest_compare(const void *left, const void *right) {
    const suggest_entry *a = left, *b = right;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    if (a->weight != b->weight) return a->weight > b->weight ? -1 : 1;
    return (a->animations.first > b->animations.first) - (a->animations.first < b->animations.first);
}

/* Finds each symbol's container. The largest are marked first, so that a hand belongs to the character and not to the
 * arm. */
static void suggest_find_containers(suggest_job *job, bool root_has_labels) {
    const reel_movie *movie = job->movie;
    const reel_movie_data *data = job->data;
    suggest_container root = {job->root_parts, {0, movie->root_animation_count}, root_has_labels};
    for (uint32_t i = 0; i < movie->root_animation_count; i++) {
        if (i == 0 || data->animations.items[i].timeline != data->animations.items[i - 1].timeline)
            suggest_mark(job, data->animations.items[i].timeline, &root, true);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        if (!job->symbols[i].whole) continue;
        uint32_t parts = suggest_measure(job, data->symbols.items[i].timeline).parts;
        job->entries[count++] = (suggest_entry){.weight = parts, .animations.first = i};
    }
    qsort(job->entries, count, sizeof *job->entries, suggest_compare);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t symbol = job->entries[i].animations.first;
        suggest_container container = {job->entries[i].weight, job->symbols[symbol].labels, true};
        bool by_hand = suggest_was_exported_by_hand(job, symbol);
        if (by_hand || container.actions.count > 1)
            suggest_mark(job, data->symbols.items[symbol].timeline, &container, by_hand);
    }
}

/* Whether a sprite repeats its container's labels, as a body part often does to stay in step with its character. */
static bool suggest_mirrors_container(const suggest_job *job, const suggest_symbol *symbol) {
    enum { MOST_COMPARED = 64 };
    const char *last = suggest_label(job, symbol->labels.first + symbol->labels.count - 1);
    for (uint32_t i = 0; i < symbol->container.actions.count && i < MOST_COMPARED; i++) {
        if (strcmp(suggest_label(job, symbol->container.actions.first + i), last) == 0) return true;
    }
    return false;
}

/* The rank of a sprite's labels. */
static suggest_rank suggest_rank_labels(const suggest_job *job, uint32_t index, uint32_t parts) {
    const suggest_symbol *symbol = &job->symbols[index];
    const reel_timeline *timeline = &job->data->timelines.items[job->data->symbols.items[index].timeline];
    if (reel_timeline_is_skin_slot(job->data, timeline) || suggest_mirrors_container(job, symbol)) return SUGGEST_NEVER;
    uint32_t moving = 0,
             authored = symbol->labels.count - (strcmp(suggest_label(job, symbol->labels.first), "default") == 0);
    for (uint32_t i = symbol->labels.first; i < symbol->labels.first + symbol->labels.count; i++) {
        if (suggest_is_switch(suggest_label(job, i))) return SUGGEST_NEVER;
        moving += suggest_animation_content(job, i).moves;
    }
    bool in_character = symbol->container.actions.count > 1;
    if (authored < 2) return SUGGEST_NEVER;
    if (suggest_was_exported_by_hand(job, index)) {
        return moving == 0 ? SUGGEST_STILL : in_character ? SUGGEST_MINOR_CHARACTER : SUGGEST_CHARACTER;
    }
    bool is_large = 2 * parts >= (symbol->container.exists ? symbol->container.parts : job->root_parts);
    bool is_numbered =
        suggest_label(job, symbol->labels.first)[0] >= '0' && suggest_label(job, symbol->labels.first)[0] <= '9';
    if (!symbol->is_shown || (moving == 0 && (symbol->container.exists || !is_large || is_numbered)))
        return SUGGEST_LAST_RESORT;
    if (!symbol->container.exists) return is_large ? SUGGEST_CHARACTER : SUGGEST_MINOR_CHARACTER;
    /* A large sprite may be the real character inside an exported wrapper. But with only two labels it is more often
     * one action. */
    if (is_large && !in_character) return authored >= 3 ? SUGGEST_CHARACTER : SUGGEST_MINOR_CHARACTER;
    return moving >= 3 ? SUGGEST_MINOR_CHARACTER : SUGGEST_NEVER;
}

/* Whether two animations are as long, and open with the same symbols. */
static bool suggest_look_alike(const reel_movie_data *data, uint32_t first, uint32_t second) {
    const reel_timeline *a = &data->timelines.items[data->animations.items[first].timeline];
    const reel_timeline *b = &data->timelines.items[data->animations.items[second].timeline];
    bool alike = a->frame_count == b->frame_count && a->lanes.count == b->lanes.count;
    for (uint32_t i = 0; alike && i < a->lanes.count; i++) {
        reel_range left = data->lanes.items[a->lanes.first + i].keys,
                   right = data->lanes.items[b->lanes.first + i].keys;
        alike = left.count == right.count &&
                (left.count == 0 || data->keys.items[left.first].symbol == data->keys.items[right.first].symbol);
    }
    return alike;
}

/* The sprite that `--symbol` made the root is still in the movie, and would offer each action a second time. */
static bool suggest_repeats_root(const suggest_job *job, reel_range labels) {
    bool repeats = labels.count > 0 && labels.count == job->movie->root_animation_count;
    for (uint32_t i = 0; repeats && i < labels.count; i++) {
        repeats = strcmp(suggest_label(job, i), suggest_label(job, labels.first + i)) == 0 &&
                  suggest_look_alike(job->data, i, labels.first + i);
    }
    return repeats;
}

static suggest_entry suggest_rank_symbol(const suggest_job *job, uint32_t index) {
    static const char *const resting[] = {"idle", "static", "stand"};
    const suggest_symbol *symbol = &job->symbols[index];
    const reel_symbol *row = &job->data->symbols.items[index];
    suggest_content content = suggest_measure(job, row->timeline);
    suggest_entry entry = {SUGGEST_NEVER, content.parts, symbol->labels};
    if (content.parts == 0 || suggest_repeats_root(job, symbol->labels)) return entry;
    if (symbol->labels.count > 0) entry.rank = suggest_rank_labels(job, index, content.parts);
    if (entry.rank != SUGGEST_NEVER) return entry;

    entry.animations = (reel_range){symbol->whole - 1, 1};
    entry.rank = SUGGEST_LAST_RESORT;
    bool is_part = symbol->container.exists && (!content.moves || 4 * content.parts < symbol->container.parts);
    if (!suggest_was_exported_by_hand(job, index) || is_part) return entry;
    /* The first suggestion plays when no name is given, so an idle pose goes first, even if it does not move. */
    const char *name = reel_movie_string(job->data, row->name);
    entry.weight = content.moves && suggest_mentions(name, resting, REEL_COUNT(resting));
    for (size_t i = 0; i < REEL_COUNT(resting); i++) entry.weight |= suggest_starts(name, resting[i]);
    entry.rank = content.moves || entry.weight ? SUGGEST_ACTION : SUGGEST_STILL;
    return entry;
}

static bool suggest_list(suggest_job *job) {
    reel_movie *movie = job->movie;
    uint32_t roots = movie->root_animation_count, count = 0;
    for (uint32_t i = 1; i < movie->symbol_animations.count; i++) {
        suggest_symbol *symbol = &job->symbols[movie->symbol_animations.items[i].symbol];
        if (symbol->whole) symbol->labels.count++;
        if (!symbol->whole) symbol->whole = symbol->labels.first = roots + i + 1;
    }
    for (uint32_t i = 0; i < roots; i++) {
        uint32_t parts = suggest_animation_content(job, i).parts;
        if (parts > job->root_parts) job->root_parts = parts;
    }
    bool root_has_labels = roots > 1 || (roots == 1 && strcmp(suggest_label(job, 0), "default") != 0);
    suggest_find_containers(job, root_has_labels);
    if (roots > 0) {
        job->entries[count++] =
            (suggest_entry){root_has_labels ? SUGGEST_ROOT_LABEL : SUGGEST_ROOT_DEFAULT, 0, {0, roots}};
    }
    for (uint32_t i = 0; i < job->data->symbols.count; i++) {
        if (job->symbols[i].whole) job->entries[count++] = suggest_rank_symbol(job, i);
    }
    qsort(job->entries, count, sizeof *job->entries, suggest_compare);
    suggest_rank end = job->entries[0].rank < SUGGEST_LAST_RESORT ? SUGGEST_LAST_RESORT : SUGGEST_NEVER;
    if (root_has_labels) end = SUGGEST_STILL; /* If the root has the actions, stills are only spare parts. */
    for (const suggest_entry *entry = job->entries; entry < job->entries + count && entry->rank < end; entry++) {
        for (uint32_t i = entry->animations.first; i < entry->animations.first + entry->animations.count; i++) {
            bool shows = i < roots || suggest_animation_content(job, i).parts > 0;
            if (shows && !REEL_PUSH(&movie->allocator, &movie->suggested, i)) return false;
        }
    }
    return true;
}

bool reel_suggest_animations(reel_movie *movie) {
    const reel_movie_data *data = &movie->data;
    const reel_allocator *allocator = &movie->allocator;
    bool ok = true;
    if (movie->symbol_animations.count <= 1) {
        for (uint32_t i = 0; ok && i < movie->root_animation_count; i++)
            ok = REEL_PUSH(allocator, &movie->suggested, i);
        return ok;
    }
    suggest_job job = {.movie = movie,
                       .data = data,
                       .timelines = reel_allocate(allocator, data->timelines.count, sizeof *job.timelines),
                       .symbols = reel_allocate(allocator, data->symbols.count, sizeof *job.symbols),
                       .entries = reel_allocate(allocator, (size_t)data->symbols.count + 1, sizeof *job.entries)};
    ok = job.timelines && job.symbols && job.entries && suggest_list(&job);
    reel_free(allocator, job.timelines);
    reel_free(allocator, job.symbols);
    reel_free(allocator, job.entries);
    return ok;
}
