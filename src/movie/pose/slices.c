/* The lists of the keys that each frame shows. */
#include <string.h>

#include "movie/pose/index.h"

/* A timeline's lists may have this many items for each of its keys, and a few besides. */
enum { SLICES_PER_KEY = 12, SLICES_SPARE = 64 };

static uint32_t slices_first(const reel_key *key, uint32_t shift) {
    return key->start >> shift;
}

static uint32_t slices_end(const reel_key *key, uint32_t shift) {
    return ((key->start + key->duration - 1) >> shift) + 1;
}

/* Notes each key's lane and where its instance ends, and picks the finest slices that the budget allows. */
static void slices_measure(reel_movie *movie, uint32_t timeline_index, uint64_t *slice_total, uint64_t *item_total) {
    const reel_movie_data *data = &movie->data;
    const reel_timeline *timeline = &data->timelines.items[timeline_index];
    const reel_key *keys = data->keys.items;
    reel_key_index *notes = movie->index->keys;
    uint64_t key_count = 0, frames = 0;
    for (uint32_t lane = timeline->lanes.first; lane < timeline->lanes.first + timeline->lanes.count; lane++) {
        reel_range range = data->lanes.items[lane].keys;
        uint32_t end = 0, later_start = REEL_NONE, later_placed = 0;
        for (uint32_t i = range.first + range.count; i-- > range.first;) {
            uint32_t own_end = keys[i].start + keys[i].duration;
            end = ((own_end == later_start) & (keys[i].placed == later_placed)) ? end : own_end;
            notes[i] = (reel_key_index){.lane = lane, .end = end};
            later_start = keys[i].start;
            later_placed = keys[i].placed;
            frames += keys[i].duration;
        }
        key_count += range.count;
    }
    uint32_t shift = 0;
    while ((frames + timeline->frame_count) >> shift > key_count * SLICES_PER_KEY + SLICES_SPARE) shift++;
    movie->index->timelines[timeline_index].shift = shift;
    *slice_total += (timeline->frame_count >> shift) + 3;
    *item_total += shift == 0 ? frames : (frames >> shift) + 2 * key_count;
}

static void slices_fill(reel_movie *movie, uint32_t timeline_index) {
    const reel_movie_data *data = &movie->data;
    reel_pose_index *index = movie->index;
    const reel_timeline *timeline = &data->timelines.items[timeline_index];
    const reel_lane *lanes = data->lanes.items;
    const reel_key *keys = data->keys.items;
    uint32_t lanes_end = timeline->lanes.first + timeline->lanes.count;
    uint32_t shift = index->timelines[timeline_index].shift, count = (timeline->frame_count >> shift) + 1;

    /* `cursors[s]` holds in turn the change in the number of keys at slice s, its start, and so the next one's start.
     */
    uint32_t *starts = index->slice_start.items + index->slice_start.count, *cursors = starts + 1;
    index->timelines[timeline_index].first_slice = index->slice_start.count;
    index->slice_start.count += count + 2;
    memset(cursors, 0, ((size_t)count + 1) * sizeof *cursors);
    for (uint32_t lane = timeline->lanes.first; lane < lanes_end; lane++) {
        for (uint32_t i = lanes[lane].keys.first, end = i + lanes[lane].keys.count; i < end; i++) {
            uint32_t first = slices_first(&keys[i], shift), last = slices_end(&keys[i], shift);
            cursors[first]++;
            cursors[last]--;
        }
    }
    uint32_t total = starts[0] = index->slice_keys.count;
    for (uint32_t slice = 0, shown = 0; slice < count; slice++) {
        shown += cursors[slice];
        cursors[slice] = total;
        total += shown;
    }
    index->slice_keys.count = total;

    uint32_t *items = index->slice_keys.items;
    for (uint32_t lane = timeline->lanes.first; lane < lanes_end; lane++) {
        for (uint32_t i = lanes[lane].keys.first, end = i + lanes[lane].keys.count; i < end; i++) {
            uint32_t last = slices_end(&keys[i], shift);
            for (uint32_t slice = slices_first(&keys[i], shift); slice < last; slice++) items[cursors[slice]++] = i;
        }
    }
}

bool reel_pose_index_slices(reel_movie *movie) {
    reel_pose_index *index = movie->index;
    uint64_t slices = 1, items = 1;
    for (uint32_t i = 0; i < movie->data.timelines.count; i++) slices_measure(movie, i, &slices, &items);
    if (slices >= INT32_MAX || items >= INT32_MAX) return false;
    if (!REEL_RESERVE(&movie->allocator, &index->slice_start, slices) ||
        !REEL_RESERVE(&movie->allocator, &index->slice_keys, items)) {
        return false;
    }
    for (uint32_t i = 0; i < movie->data.timelines.count; i++) slices_fill(movie, i);
    return true;
}
