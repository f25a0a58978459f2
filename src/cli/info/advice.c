/* Works out the hints about a movie: a better --symbol, a stop() that hides frames, and what --prune saves. */
#include "cli/info/advice.h"

#include <glib.h>
#include <stdio.h>

#include "cli/report.h"
#include "movie/movie.h"

enum { MOST_FROZEN = 8 };

static bool is_label_of_symbol(const reel_movie *movie, uint32_t animation) {
    uint32_t symbol = reel_movie_animation_symbol(movie, animation);
    return symbol != REEL_NONE && reel_movie_animation_symbol(movie, animation - 1) == symbol;
}

uint32_t cli_better_root(const reel_movie *movie) {
    /* If the best suggestion is a sprite's label, the root has no labels, and that sprite is the character. */
    uint32_t best = reel_movie_suggested_animation(movie, 0);
    if (is_label_of_symbol(movie, best)) return reel_movie_animation_symbol(movie, best);
    /* With nothing else to play, any sprite that has labels will do. */
    uint32_t symbol = reel_movie_animation_symbol(movie, best == REEL_NONE ? 1 : best);
    return symbol != REEL_NONE && !reel_movie_symbol(movie, symbol).name[0] ? symbol : REEL_NONE;
}

static void mark_reached(const reel_movie_data *data, uint32_t timeline, bool *reached) {
    reel_range lanes = timeline == REEL_NONE ? (reel_range){0} : data->timelines.items[timeline].lanes;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        reel_range keys = data->lanes.items[lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            uint32_t symbol = data->keys.items[i].symbol;
            if (reached[symbol]) continue;
            reached[symbol] = true;
            mark_reached(data, data->symbols.items[symbol].timeline, reached);
        }
    }
}

/* These two estimate bytes in a bundle: a texel of flat art compresses to about a byte, and a key is a line of JSON. */
static double timeline_bytes(const reel_movie_data *data, uint32_t timeline) {
    enum { KEY_BYTES = 220 };
    double keys = 0;
    reel_range lanes = timeline == REEL_NONE ? (reel_range){0} : data->timelines.items[timeline].lanes;
    for (uint32_t i = 0; i < lanes.count; i++) keys += data->lanes.items[lanes.first + i].keys.count;
    return keys * KEY_BYTES;
}

static double symbol_bytes(const reel_movie_data *data, const reel_symbol *symbol) {
    double bytes = timeline_bytes(data, symbol->timeline);
    for (uint32_t i = 0; i < symbol->variants.count; i++) {
        reel_range images = data->variants.items[symbol->variants.first + i].images;
        for (uint32_t j = images.first; j < images.first + images.count; j++)
            bytes += (double)data->images.items[j].width * data->images.items[j].height;
    }
    return bytes;
}

/* The share of the bundle that the root's animations never show. */
static double unreached_share(const reel_movie *movie) {
    const reel_movie_data *data = &movie->data;
    bool *reached = g_new0(bool, data->symbols.count + 1);
    double total = 0, unreached = 0;
    for (uint32_t i = 0; i < movie->root_animation_count; i++) {
        uint32_t timeline = data->animations.items[i].timeline;
        if (i > 0 && timeline == data->animations.items[i - 1].timeline) continue;
        mark_reached(data, timeline, reached);
        total += timeline_bytes(data, timeline);
    }
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        double bytes = symbol_bytes(data, &data->symbols.items[i]);
        total += bytes;
        if (!reached[i]) unreached += bytes;
    }
    g_free(reached);
    return total > 0 ? unreached / total : 0;
}

static void begin_line(const char **heading) {
    if (*heading) printf("\n%s\n", *heading);
    *heading = NULL;
}

static void advise_of_stops(const reel_movie *movie, const char **heading) {
    uint32_t frozen = 0;
    for (uint32_t i = 0; i < reel_movie_suggested_count(movie); i++) {
        uint32_t index = reel_movie_suggested_animation(movie, i), stop = reel_movie_early_stop(movie, index);
        /* A symbol that stops at once is a set of stills for a script to choose from. */
        bool is_whole_symbol = index > reel_movie_animation_count(movie) && !is_label_of_symbol(movie, index);
        if (stop == REEL_NONE || (stop == 0 && is_whole_symbol) || frozen++ >= MOST_FROZEN) continue;
        reel_animation_info animation = reel_movie_animation(movie, index);
        begin_line(heading);
        cli_print("  frozen      %s, by a stop() on frame %u of %u; --no-scripts plays it through", animation.name,
                  stop, animation.frame_count);
    }
    if (frozen > MOST_FROZEN) cli_print("  frozen      %u more", frozen - MOST_FROZEN);
}

void cli_print_advice(const reel_movie *movie, const char *heading) {
    advise_of_stops(movie, &heading);
    uint32_t better = cli_better_root(movie);
    bool is_library = reel_movie_animation_count(movie) == 0;
    if (better != REEL_NONE) {
        reel_symbol_info sprite = reel_movie_symbol(movie, better);
        g_autofree char *id = g_strdup_printf("%u", sprite.id);
        begin_line(&heading);
        cli_print("  hint        --symbol %s makes that sprite the root, and its labels the animations",
                  sprite.name[0] ? sprite.name : id);
    } else if (is_library && reel_movie_suggested_count(movie) > 0) {
        begin_line(&heading);
        cli_print("  hint        the root is empty: play a symbol by its name, or make it the root with --symbol");
    }
    double unused = is_library ? 0 : unreached_share(movie);
    if (unused <= 0.5) return;
    begin_line(&heading);
    cli_print("  hint        --prune would save about %.0f%%, by leaving out the symbols that the root never shows",
              unused < 0.99 ? unused * 100 : 99);
}
