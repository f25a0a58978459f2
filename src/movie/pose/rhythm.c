#include "movie/pose/rhythm.h"

/* In frames: the longest rhythm of all, and the longest that instances may stretch their parent's to. */
enum { RHYTHM_LONGEST = 4096, RHYTHM_LONGEST_STRETCH = 128 };

/* One timeline whose rhythm is being found. */
typedef struct rhythm_search {
    const reel_rhythms *rhythms;
    const reel_playhead *playhead; /* NULL if it is held. */
    reel_position late;            /* Well into its cycle. */
    bool is_root, wraps;           /* Either way, the animation's loops restart the clips in it that stop. */
    reel_rhythm found;
} rhythm_search;

static uint32_t rhythm_common_multiple(uint32_t a, uint32_t b) {
    uint32_t divisor = a;
    for (uint32_t rest = b; rest > 0;) {
        uint32_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

/* The age at which a key's instance came for good, or -1 if it does not outlive a lap. */
static int64_t rhythm_birth(const rhythm_search *search, uint32_t key_index) {
    const reel_movie *movie = search->rhythms->movie;
    uint32_t placed = movie->data.keys.items[key_index].placed, end = movie->index->keys[key_index].end;
    if (search->late.frame < placed || search->late.frame >= end) return -1;
    if (!search->playhead) return 0;
    int64_t age = reel_playhead_child_age(search->playhead, movie->index->runs.items, &search->late, placed, end);
    return search->late.age - age <= search->playhead->prefix ? search->late.age - age : -1;
}

/* Takes in the rhythm of what a key shows. Returns false if it has to be left live. */
static bool rhythm_add_key(rhythm_search *search, uint32_t key_index) {
    const reel_movie *movie = search->rhythms->movie;
    uint32_t timeline = movie->index->symbols[movie->data.keys.items[key_index].symbol].timeline;
    if (timeline == REEL_NONE) return true;
    reel_rhythm inner = reel_sprite_rhythm(search->rhythms, timeline), *found = &search->found;
    int64_t birth = rhythm_birth(search, key_index);
    if (inner.stops && (search->is_root || (search->wraps && birth >= 0))) {
        found->stops = true;
        return false;
    }
    if (birth < 0) return true;
    if (inner.period == 0 || inner.has_live_lanes || found->period == 0) return false;
    uint32_t period = rhythm_common_multiple(found->period, inner.period);
    uint32_t prefix = birth + inner.prefix > found->prefix ? (uint32_t)birth + inner.prefix : found->prefix;
    if (prefix + period > found->prefix + found->period && prefix + period > RHYTHM_LONGEST_STRETCH) return false;
    found->prefix = prefix;
    found->period = period;
    return true;
}

static reel_rhythm rhythm_find(rhythm_search search, uint32_t timeline) {
    const reel_movie *movie = search.rhythms->movie;
    const reel_playhead *playhead = search.playhead;
    search.found = (reel_rhythm){.period = 1, .known = true};
    if (playhead) {
        /* After a goto, the first lap can have instances of another age than the later ones. */
        uint64_t prefix = playhead->runs.count > 0 ? (uint64_t)playhead->prefix + playhead->cycle : 0;
        search.found.prefix = (uint32_t)prefix;
        search.found.period = prefix + playhead->cycle > RHYTHM_LONGEST ? 0 : playhead->cycle + !playhead->cycle;
        search.found.stops = playhead->cycle == 0 && playhead->prefix > 0;
        search.wraps = playhead->frame_count == 1 || (playhead->cycle == 0 && playhead->prefix == 0);
        reel_playhead_at(playhead, movie->index->runs.items, playhead->prefix + 2 * (int64_t)playhead->cycle,
                         &search.late);
    }
    bool mask_is_live = false;
    reel_range lanes = movie->data.timelines.items[timeline].lanes;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        reel_range keys = movie->data.lanes.items[lane].keys;
        bool live = false, masks = false;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            live |= !rhythm_add_key(&search, i);
            masks |= movie->index->style_traits[movie->data.keys.items[i].style] & REEL_TRAIT_MASK;
        }
        search.rhythms->lane_is_live[lane] |= live;
        search.found.has_live_lanes |= live;
        mask_is_live |= masks && search.rhythms->lane_is_live[lane];
    }
    /* A mask cannot be walked apart from what it clips. */
    if (mask_is_live) search.found.period = 0;
    return search.found;
}

reel_rhythm reel_sprite_rhythm(const reel_rhythms *rhythms, uint32_t timeline) {
    reel_rhythm *rhythm = &rhythms->timelines[timeline];
    if (rhythm->known) return *rhythm;
    const reel_timeline_index *notes = &rhythms->movie->index->timelines[timeline];
    if (!(notes->content.still_traits & REEL_TRAIT_LIVE)) return *rhythm = (reel_rhythm){.period = 1, .known = true};
    bool held = notes->skin_frame != REEL_NONE;
    rhythm_search search = {rhythms, held ? NULL : &notes->playhead, .late.frame = notes->skin_frame};
    return *rhythm = rhythm_find(search, timeline);
}

reel_rhythm reel_animation_rhythm(const reel_rhythms *rhythms, uint32_t animation) {
    rhythm_search search = {rhythms, &rhythms->movie->index->animations[animation].playhead, .is_root = true};
    return rhythm_find(search, rhythms->movie->data.animations.items[animation].timeline);
}
