/* Small questions about a timeline in a movie's tables. */
#ifndef REEL_MOVIE_TIMELINES_H
#define REEL_MOVIE_TIMELINES_H

#include <string.h>

#include "movie/data.h"

/* What follows `prefix` in `text`, or NULL if it starts otherwise. */
static inline const char *reel_after_prefix(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static inline bool reel_label_starts(const reel_movie_data *data, reel_label label, const char *prefix) {
    return reel_after_prefix(reel_movie_string(data, label.name), prefix) != NULL;
}

/* A skin slot is a clip whose frames are alternatives to choose from, not steps in time. */
static inline bool reel_timeline_is_skin_slot(const reel_movie_data *data, const reel_timeline *timeline) {
    for (uint32_t i = 0; i < timeline->labels.count; i++) {
        if (reel_label_starts(data, data->labels.items[timeline->labels.first + i], REEL_SKIN_PREFIX)) return true;
    }
    return false;
}

/* Whether it has a label that is neither an event nor `skin_X`, and so can be played by its labels. */
static inline bool reel_timeline_is_labelled(const reel_movie_data *data, const reel_timeline *timeline) {
    for (uint32_t i = 0; i < timeline->labels.count; i++) {
        reel_label label = data->labels.items[timeline->labels.first + i];
        if (!reel_label_starts(data, label, REEL_EVENT_PREFIX) && !reel_label_starts(data, label, REEL_SKIN_PREFIX))
            return true;
    }
    return false;
}

static inline bool reel_symbol_plays_by_name(const reel_movie_data *data, const reel_symbol *symbol) {
    if (symbol->original) return false;
    return symbol->name ||
           (symbol->timeline != REEL_NONE && reel_timeline_is_labelled(data, &data->timelines.items[symbol->timeline]));
}

/* Whether all its frames are alike. The clips in it may still move. */
static inline bool reel_timeline_never_changes(const reel_movie_data *data, const reel_timeline *timeline) {
    for (uint32_t i = 0; i < timeline->lanes.count; i++) {
        reel_range keys = data->lanes.items[timeline->lanes.first + i].keys;
        if (keys.count > 0 && data->keys.items[keys.first].duration != timeline->frame_count) return false;
    }
    return true;
}

#endif
