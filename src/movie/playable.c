/* Appends an animation for each exported or labelled symbol, and one for each of its labels. */
#include "movie/playable.h"

#include <stdio.h>

#include "base/error.h"
#include "movie/cut.h"
#include "movie/timelines.h"

typedef struct playable_job {
    reel_movie *movie;
    reel_movie_builder builder; /* Holds the movie's tables while they grow. */
    reel_draft draft;
    reel_cutter cutter;
    reel_stretcher stretcher;
} playable_job;

/* A table with no capacity lies in a binary bundle, and must be copied before it can grow. */
static bool playable_own(const reel_allocator *allocator, void *items, uint32_t *capacity, uint32_t count,
                         size_t row_size) {
    if (*capacity > 0) return true;
    void *borrowed, *rows = reel_resize(allocator, NULL, (size_t)count + 1, row_size);
    if (!rows) return false;
    memcpy(&borrowed, items, sizeof borrowed);
    memcpy(rows, borrowed, count * row_size);
    memcpy(items, &rows, sizeof rows);
    *capacity = count + 1;
    return true;
}

#define PLAYABLE_OWN(job, table) \
    playable_own(&(job)->builder.allocator, &(job)->builder.data.table.items, &(job)->builder.data.table.capacity, \
                 (job)->builder.data.table.count, sizeof *(job)->builder.data.table.items)

static bool playable_no_memory(const playable_job *job) {
    return reel_fail_memory(job->cutter.err, job->cutter.file);
}

static bool playable_own_keys(playable_job *job) {
    return PLAYABLE_OWN(job, keys) && PLAYABLE_OWN(job, lanes) && PLAYABLE_OWN(job, labels) &&
           PLAYABLE_OWN(job, actions);
}

static bool playable_draft(playable_job *job, reel_timeline timeline) {
    const reel_movie_data *data = &job->builder.data;
    const reel_allocator *allocator = &job->builder.allocator;
    reel_draft *draft = &job->draft;
    draft->frame_count = timeline.frame_count;
    draft->first_shown = REEL_NONE;
    draft->lanes.count = draft->keys.count = draft->labels.count = draft->actions.count = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < timeline.lanes.count; i++) {
        reel_lane lane = data->lanes.items[timeline.lanes.first + i];
        if (lane.keys.count == 0) continue;
        const reel_key *keys = data->keys.items + lane.keys.first;
        if (keys->start < draft->first_shown) draft->first_shown = keys->start;
        lane.keys.first = draft->keys.count;
        ok = REEL_PUSH(allocator, &draft->lanes, lane) && REEL_RESERVE(allocator, &draft->keys, lane.keys.count);
        for (uint32_t k = 0; ok && k < lane.keys.count; k++) draft->keys.items[draft->keys.count++] = keys[k];
    }
    for (uint32_t i = 0; ok && i < timeline.labels.count; i++)
        ok = REEL_PUSH(allocator, &draft->labels, data->labels.items[timeline.labels.first + i]);
    for (uint32_t i = 0; ok && i < timeline.actions.count; i++)
        ok = REEL_PUSH(allocator, &draft->actions, data->actions.items[timeline.actions.first + i]);
    return ok;
}

static bool playable_cut(playable_job *job, uint32_t timeline, const char *prefix, bool whole) {
    uint32_t first = job->builder.data.animations.count;
    if (!playable_own_keys(job) || !playable_draft(job, job->builder.data.timelines.items[timeline]))
        return playable_no_memory(job);
    return reel_cut_animations(&job->cutter, prefix, whole) &&
           (job->builder.data.label_lengths || reel_stretch_animations(&job->stretcher, first) ||
            playable_no_memory(job));
}

/* A graphic, such as an exported bitmap, gets a timeline of one frame that shows it. */
static bool playable_add_graphic(playable_job *job, uint32_t symbol) {
    reel_movie_data *data = &job->builder.data;
    const reel_allocator *allocator = &job->builder.allocator;
    reel_animation animation = {.timeline = data->timelines.count, .whole_movie = 1};
    reel_timeline timeline = {.frame_count = 1, .lanes = {data->lanes.count, 1}};
    reel_lane lane = {.depth = 1, .keys = {data->keys.count, 1}};
    reel_key key = {.matrix = reel_matrix_identity(), .symbol = symbol, .duration = 1};
    return (playable_own_keys(job) && REEL_PUSH(allocator, &data->keys, key) &&
            REEL_PUSH(allocator, &data->lanes, lane) && REEL_PUSH(allocator, &data->timelines, timeline) &&
            REEL_PUSH(allocator, &data->animations, animation)) ||
           playable_no_memory(job);
}

/* Adds an animation of a whole sprite. It shares the sprite's timeline, unless it must be stretched, which needs a
 * copy. */
static bool playable_add_sprite(playable_job *job, uint32_t timeline) {
    reel_movie_data *data = &job->builder.data;
    uint32_t frames;
    if (!reel_stretched_length(&job->stretcher, timeline, &frames)) return playable_no_memory(job);
    if (!data->label_lengths && frames != data->timelines.items[timeline].frame_count)
        return playable_cut(job, timeline, "", true);
    reel_animation animation = {.timeline = timeline, .whole_movie = 1};
    return REEL_PUSH(&job->builder.allocator, &data->animations, animation) || playable_no_memory(job);
}

/* Adds an animation for the whole symbol, then one for each of its labels. If its exported name is taken or too long,
 * it is named by its id. */
static bool playable_add_symbol(playable_job *job, uint32_t index) {
    reel_movie *movie = job->movie;
    reel_movie_data *data = &job->builder.data;
    reel_symbol symbol = data->symbols.items[index];
    uint32_t whole = data->animations.count;
    if (!(symbol.timeline == REEL_NONE ? playable_add_graphic(job, index) : playable_add_sprite(job, symbol.timeline)))
        return false;

    char id[16], prefix[REEL_LONG_NAME + 1];
    snprintf(id, sizeof id, "%u", (unsigned)symbol.id);
    const char *name = reel_movie_string(data, symbol.name);
    bool fits = symbol.name && reel_name_is_short(name);
    uint32_t owner = fits ? reel_animation_named(movie, data, name) : REEL_NONE;
    bool is_repeat = owner != REEL_NONE && owner >= movie->root_animation_count;
    uint32_t prefix_size = (uint32_t)snprintf(prefix, sizeof prefix, "%s/", fits && !is_repeat ? name : id);
    if (fits && owner == REEL_NONE) {
        data->animations.items[whole].name = symbol.name;
        if (!reel_index_animation_name(movie, data, whole)) return playable_no_memory(job);
    } else if (!reel_builder_string(&job->builder, id, &data->animations.items[whole].name)) {
        return playable_no_memory(job);
    }

    bool is_labelled =
        symbol.timeline != REEL_NONE && reel_timeline_is_labelled(data, &data->timelines.items[symbol.timeline]);
    if (is_labelled && !playable_cut(job, symbol.timeline, prefix, false)) return false;
    for (uint32_t i = whole; i < data->animations.count; i++) {
        reel_symbol_animation row = {index, i > whole ? prefix_size : 0};
        if (!REEL_PUSH(&movie->allocator, &movie->symbol_animations, row)) return playable_no_memory(job);
    }
    return true;
}

/* The index just past the root's is left unused, so that a program that counts up to a NULL name still ends there. */
static bool playable_add_gap(playable_job *job) {
    reel_movie_data *data = &job->builder.data;
    const reel_allocator *allocator = &job->builder.allocator;
    return (PLAYABLE_OWN(job, strings) && PLAYABLE_OWN(job, animations) && PLAYABLE_OWN(job, timelines) &&
            REEL_PUSH(allocator, &data->animations, (reel_animation){.timeline = data->timelines.count}) &&
            REEL_PUSH(allocator, &data->timelines, (reel_timeline){0}) &&
            REEL_PUSH(allocator, &job->movie->symbol_animations, (reel_symbol_animation){.symbol = REEL_NONE})) ||
           playable_no_memory(job);
}

/* Adds the animations of every symbol. Passing a limit here is only a warning, so that a bundle that is itself within
 * the limits always opens. */
static bool playable_add_symbols(playable_job *job, const reel_warnings *warnings) {
    reel_movie_data *data = &job->builder.data;
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        reel_symbol symbol = data->symbols.items[i];
        if (!reel_symbol_plays_by_name(data, &symbol)) continue;
        if (job->movie->symbol_animations.count == 0 && !playable_add_gap(job)) return false;
        reel_movie_data before = *data;
        if (playable_add_symbol(job, i)) continue;
        if (job->cutter.err->status != REEL_OVER_LIMIT) return false;
#define PLAYABLE_UNDO(type, table) data->table.count = before.table.count;
        REEL_MOVIE_TABLES(PLAYABLE_UNDO)
#undef PLAYABLE_UNDO
        reel_warn(warnings, REEL_OVER_LIMIT, "%s, so sprite %u and those after it cannot be played by name",
                  job->cutter.err->message, (unsigned)symbol.id);
        break;
    }
    return true;
}

bool reel_add_symbol_animations(reel_movie *movie, const char *file, const reel_movie_desc *desc, reel_error *err) {
    reel_error cause = {0};
    reel_limits limits = reel_limits_resolve(desc ? &desc->limits : NULL);
    playable_job job = {.movie = movie, .builder = {.data = movie->data, .allocator = movie->allocator}};
    job.cutter = (reel_cutter){&job.builder, &job.draft, &limits, file, &cause, 0};
#define PLAYABLE_COUNT_ROWS(type, table) movie->bundle_rows.table = movie->data.table.count;
    REEL_MOVIE_TABLES(PLAYABLE_COUNT_ROWS)
#undef PLAYABLE_COUNT_ROWS
    movie->root_animation_count = movie->data.animations.count;
    bool ok = reel_stretcher_init(&job.stretcher, &job.builder.data, &movie->allocator);
    for (uint32_t i = 0; ok && i < movie->root_animation_count; i++)
        ok = reel_index_animation_name(movie, &movie->data, i);
    ok = ok && playable_add_symbols(&job, desc ? &desc->warnings : NULL);
    movie->data = job.builder.data;
    job.builder.data = (reel_movie_data){0};
    reel_builder_free(&job.builder);
    reel_draft_free(&job.draft, &movie->allocator);
    reel_stretcher_free(&job.stretcher);
    return ok || reel_fail_memory(err, file);
}
