/* Finds the events that an animation and the clips inside it pass between two times. */
#include "movie/pose/events.h"

#include "movie/pose/instance.h"
#include "movie/timelines.h"

/* Steps, each about one key, after which a search gives up. */
enum { EVENTS_BUDGET = 1 << 24 };

typedef struct events_search {
    reel_moment moment;
    bool (*report)(void *user, const reel_player_event *event);
    void *user;
    double time;
    int64_t budget;
    bool looks_everywhere; /* A swap can put events where the index has none. */
} events_search;

static const char *events_part_name(const reel_moment *moment, const reel_instance *instance) {
    while (instance && !instance->style->name) instance = instance->parent;
    return reel_movie_string(moment->data, instance ? instance->style->name : 0);
}

static bool events_on_frame(events_search *search, const reel_clip *clip, uint32_t frame) {
    const reel_movie_data *data = search->moment.data;
    reel_range range = data->timelines.items[clip->timeline].labels;
    const reel_label *label = data->labels.items + range.first, *end = label + range.count;
    for (const reel_label *high = end; label < high;) {
        const reel_label *middle = label + (high - label) / 2;
        if (middle->frame < frame) {
            label = middle + 1;
        } else {
            high = middle;
        }
    }
    for (search->budget--; label < end && label->frame == frame; label++, search->budget--) {
        if (!search->moment.index->label_is_event[label - data->labels.items]) continue;
        reel_player_event event = {reel_movie_string(data, label->name) + strlen(REEL_EVENT_PREFIX),
                                   events_part_name(&search->moment, clip->owner), search->time};
        if (!search->report(search->user, &event)) return false;
    }
    return true;
}

/* Those of the frames that the clip's playhead came to on this tick, the ones that a goto left at once included. */
static bool events_of_clip(events_search *search, const reel_clip *clip) {
    const reel_playhead *playhead = clip->playhead;
    const reel_position *position = &clip->position;
    if (!playhead || playhead->runs.count == 0) {
        bool moves = playhead && (playhead->frame_count > 1 || !clip->owner);
        return !(moves || position->age == 0) || events_on_frame(search, clip, position->frame);
    }
    const reel_run *run = &search->moment.index->runs.items[playhead->runs.first + position->run];
    bool has_stopped = playhead->cycle == 0 && position->age != position->tick;
    if (has_stopped || position->tick - run->tick > run->last - run->frame) return true;
    if (position->tick > run->tick) return events_on_frame(search, clip, position->frame);
    const reel_timeline *timeline = &search->moment.data->timelines.items[clip->timeline];
    uint32_t frame = run->entry;
    for (uint32_t jump = 0; jump < run->jumps; jump++) {
        if (!events_on_frame(search, clip, frame)) return false;
        frame = reel_timeline_cue(search->moment.data, timeline, frame).target;
    }
    return events_on_frame(search, clip, frame);
}

static bool events_below(events_search *search, const reel_clip *clip) {
    const reel_moment *moment = &search->moment;
    const reel_timeline_index *timeline = &moment->index->timelines[clip->timeline];
    if (timeline->has_events && !events_of_clip(search, clip)) return false;
    if (!(timeline->content.inner_traits & REEL_TRAIT_EVENTS) && !search->looks_everywhere) return true;
    search->budget -= clip->keys_end - clip->keys;
    if (search->budget < -(int64_t)moment->index->max_parts) return false;
    for (const uint32_t *at = clip->keys; at < clip->keys_end; at++) {
        const reel_key *key = &moment->data->keys.items[*at];
        bool may_have = moment->index->symbols[key->symbol].traits & REEL_TRAIT_EVENTS || search->looks_everywhere;
        if (!may_have || !reel_clip_shows(clip, key)) continue;
        reel_instance instance;
        reel_instance_read(moment, clip, *at, &instance);
        if (moment->index->symbols[instance.symbol].timeline == REEL_NONE) continue;
        reel_clip inner;
        reel_clip_open(moment, clip, &instance, &inner);
        if (!events_below(search, &inner)) return false;
    }
    return true;
}

bool reel_pose_has_events(const reel_pose *pose) {
    const reel_movie *movie = pose->movie;
    if (pose->animation >= movie->data.animations.count) return false;
    if (pose->overrides) return movie->index->has_events;
    uint32_t timeline = movie->data.animations.items[pose->animation].timeline;
    return movie->index->timelines[timeline].content.traits & REEL_TRAIT_EVENTS;
}

bool reel_pose_events(const reel_pose *pose, int64_t first, int64_t last,
                      bool (*report)(void *user, const reel_player_event *event), void *user) {
    if (!reel_pose_has_events(pose)) return true;
    int64_t step = last >= first ? 1 : -1;
    if (pose->once || reel_pose_is_empty(pose)) {
        int64_t end = reel_pose_playhead(pose).pass - 1;
        if ((first < 0 && last < 0) || (first > end && last > end)) return true;
        first = first < 0 ? 0 : first < end ? first : end;
        last = last < 0 ? 0 : last < end ? last : end;
    }
    events_search search = {.report = report, .user = user, .budget = EVENTS_BUDGET};
    search.looks_everywhere = pose->overrides && pose->overrides->swaps;
    for (int64_t tick = first; search.budget > 0; tick += step, search.budget -= 4) {
        reel_clip root;
        reel_moment_begin_at(&search.moment, pose, tick, &root);
        search.time = reel_movie_tick_time(pose->movie, tick);
        if (!events_below(&search, &root)) return false;
        if (tick == last) return true;
    }
    return false;
}
