/* Chooses the lengths of animations. Artists often put a whole action in one clip and give its label only a few frames,
 * so an animation that only shows a clip is stretched to last as long as that clip. */
#include "movie/check.h"
#include "movie/cut.h"
#include "movie/pose/playhead.h"
#include "movie/timelines.h"

bool reel_stretcher_init(reel_stretcher *stretcher, reel_movie_data *data, const reel_allocator *allocator) {
    *stretcher =
        (reel_stretcher){data, allocator, reel_allocate(allocator, data->timelines.count, sizeof(reel_clip_length))};
    return stretcher->clips != NULL;
}

void reel_stretcher_free(reel_stretcher *stretcher) {
    reel_free(stretcher->allocator, stretcher->clips);
    stretcher->clips = NULL;
}

static reel_clip_length stretch_longest_clip(const reel_stretcher *stretcher, const reel_timeline *timeline);

/* The length of the clip that a key shows. A clip that never changes counts as the longest clip inside it. The limit on
 * nesting bounds the recursion. */
static reel_clip_length stretch_key_length(const reel_stretcher *stretcher, const reel_key *key) {
    const reel_movie_data *data = stretcher->data;
    uint32_t row = data->symbols.items[key->symbol].timeline;
    if (row == REEL_NONE || data->styles.items[key->style].hidden) return (reel_clip_length){1, 1};
    reel_clip_length *length = &stretcher->clips[row];
    if (length->frames > 0) return *length;
    const reel_timeline *clip = &data->timelines.items[row];
    if (reel_timeline_never_changes(data, clip) || reel_timeline_is_skin_slot(data, clip))
        return *length = stretch_longest_clip(stretcher, clip);
    /* A clip that stops on its first frame waits there for a script to play it. */
    uint32_t stop = reel_timeline_plain_stop(data, clip);
    return *length =
               (reel_clip_length){clip->frame_count, stop > 0 && stop != REEL_NONE ? stop + 1 : clip->frame_count};
}

static reel_clip_length stretch_longest_clip(const reel_stretcher *stretcher, const reel_timeline *timeline) {
    const reel_movie_data *data = stretcher->data;
    reel_clip_length longest = {1, 1};
    for (uint32_t lane = 0; lane < timeline->lanes.count; lane++) {
        reel_range keys = data->lanes.items[timeline->lanes.first + lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            reel_clip_length length = stretch_key_length(stretcher, &data->keys.items[i]);
            if (length.frames > longest.frames) longest.frames = length.frames;
            if (length.played > longest.played) longest.played = length.played;
        }
    }
    return longest;
}

/* The length for a timeline that stops on `frame` after `ticks`: long enough for the clips that it placed after its
 * first frame to play once. */
static uint32_t stretch_to_late_clips(const reel_stretcher *stretcher, const reel_timeline *timeline, uint32_t frame,
                                      uint32_t ticks) {
    const reel_movie_data *data = stretcher->data;
    uint32_t late_end = 0, needed = (ticks > frame ? ticks : frame) + 1;
    for (uint32_t lane = 0; lane < timeline->lanes.count; lane++) {
        reel_range keys = data->lanes.items[timeline->lanes.first + lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            const reel_key *key = &data->keys.items[i];
            if (key->start >= needed) needed = key->start + 1;
            if (frame - key->start >= key->duration) continue;
            uint32_t length = stretch_key_length(stretcher, key).played, age = frame - key->placed;
            uint32_t born = ticks > age ? ticks - age : 0;
            if (key->placed > 0 && length > 1 && born + length > late_end) late_end = born + length;
            /* A clip that was there from the start does not lengthen the animation, but it keeps the frames that the
             * label gave it. */
            if (length > timeline->frame_count) length = timeline->frame_count;
            if (length > needed) needed = length;
        }
    }
    if (late_end == 0) return timeline->frame_count;
    if (needed > timeline->frame_count) needed = timeline->frame_count;
    return late_end > needed ? late_end : needed;
}

bool reel_stretched_length(const reel_stretcher *stretcher, uint32_t row, uint32_t *frames) {
    const reel_timeline *timeline = &stretcher->data->timelines.items[row];
    reel_playhead playhead;
    reel_runs runs = {0};
    bool ok = reel_playhead_build(&playhead, stretcher->data, timeline, NULL, &runs, stretcher->allocator);
    bool leaves = ok && playhead.next != REEL_NONE;
    *frames = timeline->frame_count;
    if (ok && reel_timeline_never_changes(stretcher->data, timeline)) {
        uint32_t longest = stretch_longest_clip(stretcher, timeline).frames;
        if (longest > 1 && !(leaves && longest > playhead.pass)) *frames = longest;
    } else if (ok && playhead.cycle == 0 && !leaves) {
        reel_position rest;
        reel_playhead_at(&playhead, runs.items, playhead.prefix, &rest);
        *frames = stretch_to_late_clips(stretcher, timeline, rest.frame, playhead.prefix);
        if (*frames > REEL_MAX_FRAMES) *frames = REEL_MAX_FRAMES;
    }
    REEL_ARRAY_FREE(stretcher->allocator, &runs);
    return ok;
}

/* Sets a timeline's length. If that shortens it, labels and actions past the new end move to the last frame. */
static void stretch_timeline(reel_movie_data *data, reel_timeline *timeline, uint32_t frames) {
    for (uint32_t i = 0; i < timeline->lanes.count; i++) {
        reel_range keys = data->lanes.items[timeline->lanes.first + i].keys;
        reel_key *last = &data->keys.items[keys.first + keys.count - 1];
        uint32_t end = last->start + last->duration;
        if (end == timeline->frame_count || end > frames) last->duration = frames - last->start;
    }
    timeline->frame_count = frames;
    for (uint32_t i = 0; i < timeline->labels.count; i++) {
        reel_label *label = &data->labels.items[timeline->labels.first + i];
        if (label->frame >= frames) label->frame = frames - 1;
    }
    for (uint32_t i = 0; i < timeline->actions.count; i++) {
        reel_action *action = &data->actions.items[timeline->actions.first + i];
        if (action->frame >= frames) action->frame = frames - 1;
        if (action->type != REEL_ACTION_LEAVE && action->target >= frames) action->target = frames - 1;
    }
}

bool reel_stretch_animations(const reel_stretcher *stretcher, uint32_t first) {
    reel_movie_data *data = stretcher->data;
    for (uint32_t i = first; i < data->animations.count; i++) {
        reel_animation *animation = &data->animations.items[i];
        reel_timeline *timeline = &data->timelines.items[animation->timeline];
        if (i > first && animation[-1].timeline == animation->timeline) {
            animation->label_frames = animation[-1].label_frames;
            continue;
        }
        uint32_t frames;
        if (!reel_stretched_length(stretcher, animation->timeline, &frames)) return false;
        if (frames == timeline->frame_count) continue;
        animation->label_frames = timeline->frame_count;
        stretch_timeline(data, timeline, frames);
    }
    return true;
}
