/* Checks that no sprite contains itself, and that nesting and the parts in one frame are within the limits. Its time
 * grows with the number of keys, never with the number of parts. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "movie/check.h"

/* What a symbol or a timeline adds to a frame. `parts` is 0 until it has been measured. */
typedef struct nesting_size {
    uint32_t parts; /* How many parts it shows, itself included. */
    /* How deeply sprites are nested in it, itself included. REEL_NONE while it is being measured, which reveals a
     * cycle. */
    uint32_t depth;
} nesting_size;

typedef struct nesting_change {
    uint32_t frame;
    int64_t parts;
} nesting_change;

typedef struct nesting_checker {
    const reel_movie_data *data;
    const char *file;
    const reel_limits *limits;
    const reel_allocator *allocator;
    reel_error *err;
    nesting_size *symbols, *timelines;
    bool by_frame;   /* Count what is shown together, instead of the largest key of every lane. */
    bool over_parts; /* The check failed on the limit on parts. */
    REEL_ARRAY(nesting_change) changes;
} nesting_checker;

static bool nesting_measure_symbol(nesting_checker *checker, uint32_t index, uint32_t level);

static int nesting_compare_changes(const void *left, const void *right) {
    const nesting_change *a = left, *b = right;
    if (a->frame != b->frame) return a->frame < b->frame ? -1 : 1;
    return (a->parts > b->parts) - (a->parts < b->parts); /* Removals first. */
}

/* The most parts on any one frame, with each child at its own busiest. */
static bool nesting_busiest_frame(nesting_checker *checker, reel_range lanes, uint64_t *most) {
    const reel_movie_data *data = checker->data;
    checker->changes.count = 0;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        reel_range keys = data->lanes.items[lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            const reel_key *key = &data->keys.items[i];
            int64_t parts = checker->symbols[key->symbol].parts;
            if (!REEL_PUSH(checker->allocator, &checker->changes, (nesting_change){key->start, parts}) ||
                !REEL_PUSH(checker->allocator, &checker->changes,
                           (nesting_change){key->start + key->duration, -parts})) {
                return reel_fail_memory(checker->err, checker->file);
            }
        }
    }
    if (checker->changes.count > 0) {
        qsort(checker->changes.items, checker->changes.count, sizeof(nesting_change), nesting_compare_changes);
    }
    int64_t shown = 0;
    *most = 0;
    for (uint32_t i = 0; i < checker->changes.count; i++) {
        shown += checker->changes.items[i].parts;
        if ((uint64_t)shown > *most) *most = (uint64_t)shown;
    }
    return true;
}

/* Measures a timeline. `level` is the number of sprites around its keys, and its limit bounds the recursion. */
static bool nesting_measure_timeline(nesting_checker *checker, uint32_t index, uint32_t level) {
    const reel_movie_data *data = checker->data;
    if (checker->timelines[index].parts > 0) return true;
    checker->timelines[index].depth = REEL_NONE;
    reel_range lanes = data->timelines.items[index].lanes;
    uint64_t parts = 0;
    uint32_t depth = 0;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        reel_range keys = data->lanes.items[lane].keys;
        uint32_t largest = 0;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            uint32_t symbol = data->keys.items[i].symbol;
            const nesting_size *child = &checker->symbols[symbol];
            if (child->parts == 0 && !nesting_measure_symbol(checker, symbol, level)) return false;
            if (child->parts > largest) largest = child->parts;
            if (child->depth > depth) depth = child->depth;
        }
        parts += largest;
    }
    if (checker->by_frame && !nesting_busiest_frame(checker, lanes, &parts)) return false;
    checker->timelines[index] = (nesting_size){parts < UINT32_MAX ? (uint32_t)parts + 1 : UINT32_MAX, depth + 1};
    return true;
}

static bool nesting_check_parts(nesting_checker *checker, uint32_t timeline, const char *kind, const char *name) {
    uint32_t parts = checker->timelines[timeline].parts;
    if (parts < UINT32_MAX && parts - 1 <= checker->limits->max_parts) return true;
    checker->over_parts = true;
    if (!checker->by_frame) return false;
    return reel_fail(checker->err, REEL_OVER_LIMIT, "%s: %s %s shows more than the limit of %u parts in one frame",
                     checker->file, kind, name, (unsigned)checker->limits->max_parts);
}

static bool nesting_refuse_depth(const nesting_checker *checker, const reel_symbol *symbol) {
    return reel_fail(checker->err, REEL_OVER_LIMIT, "%s: sprite %u: sprites are nested deeper than the limit of %u",
                     checker->file, (unsigned)symbol->id, (unsigned)checker->limits->max_nesting);
}

static bool nesting_measure_symbol(nesting_checker *checker, uint32_t index, uint32_t level) {
    const reel_symbol *symbol = &checker->data->symbols.items[index];
    if (symbol->timeline == REEL_NONE) {
        uint32_t tiles = 1;
        for (uint32_t i = 0; i < symbol->variants.count; i++) {
            uint32_t count = checker->data->variants.items[symbol->variants.first + i].images.count;
            if (count > tiles) tiles = count;
        }
        checker->symbols[index] = (nesting_size){tiles, 0};
        return true;
    }
    const nesting_size *size = &checker->timelines[symbol->timeline];
    if (size->depth == REEL_NONE) {
        return reel_fail(checker->err, REEL_OVER_LIMIT, "%s: sprite %u contains itself, which no nesting limit allows",
                         checker->file, (unsigned)symbol->id);
    }
    if (level >= checker->limits->max_nesting) return nesting_refuse_depth(checker, symbol);
    if (!nesting_measure_timeline(checker, symbol->timeline, level + 1)) return false;
    if (size->depth > checker->limits->max_nesting) return nesting_refuse_depth(checker, symbol);
    checker->symbols[index] = *size;
    if (size->parts <= checker->limits->max_parts) return true;
    char id[16];
    snprintf(id, sizeof id, "%u", (unsigned)symbol->id);
    return nesting_check_parts(checker, symbol->timeline, "sprite", id);
}

/* Sprites that no animation shows count too: a player can swap any of them in. */
static bool nesting_measure_all(nesting_checker *checker) {
    const reel_movie_data *data = checker->data;
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        if (checker->symbols[i].parts == 0 && !nesting_measure_symbol(checker, i, 0)) return false;
    }
    for (uint32_t i = 0; i < data->animations.count; i++) {
        const reel_animation *animation = &data->animations.items[i];
        if (!nesting_measure_timeline(checker, animation->timeline, 0) ||
            !nesting_check_parts(checker, animation->timeline, "animation", reel_movie_string(data, animation->name))) {
            return false;
        }
    }
    return true;
}

bool reel_movie_check_nesting(const reel_movie_data *data, const char *file, const reel_limits *limits,
                              const reel_allocator *allocator, reel_error *err) {
    size_t count = (size_t)data->symbols.count + data->timelines.count;
    nesting_size *sizes = reel_allocate(allocator, count, sizeof *sizes);
    if (!sizes) return reel_fail_memory(err, file);
    nesting_checker checker = {.data = data,
                               .file = file,
                               .limits = limits,
                               .allocator = allocator,
                               .err = err,
                               .symbols = sizes,
                               .timelines = sizes + data->symbols.count};
    /* The rough count needs no sorting and is never too low, so only a movie that fails it is counted by frame. */
    bool ok = nesting_measure_all(&checker);
    if (!ok && checker.over_parts) {
        memset(sizes, 0, count * sizeof *sizes);
        checker.by_frame = true;
        ok = nesting_measure_all(&checker);
    }
    REEL_ARRAY_FREE(allocator, &checker.changes);
    reel_free(allocator, sizes);
    return ok;
}
