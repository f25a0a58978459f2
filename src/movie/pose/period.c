/* How soon a clip, with all that is inside it, repeats itself.
 *
 * Instances that are placed anew on each lap repeat with their parent. Those that outlive the lap have periods of their
 * own, and a few of those make the whole very long: clips of 8, 9 and 25 frames meet every 1,800. The lanes of such
 * instances are linked: they are left out of the parent's rows, and have rows of their own. */
#include "movie/pose/cache.h"

/* In frames: the longest period of all, and the longest that instances may stretch their parent's to. */
enum { PERIOD_LONGEST = 4096, PERIOD_LONGEST_STRETCH = 128 };

/* One timeline whose period is being found. */
typedef struct period_search {
    const reel_repeats *repeats;
    const reel_playhead *playhead; /* NULL if it is held. */
    reel_position late;            /* Well into its cycle. */
    bool is_root, wraps;           /* Either way, the animation's loops restart the clips in it that stop. */
    reel_repeat found;
} period_search;

static uint32_t period_common_multiple(uint32_t a, uint32_t b) {
    uint32_t divisor = a;
    for (uint32_t rest = b; rest > 0;) {
        uint32_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / divisor * b;
}

/* The age at which a key's instance came for good, or -1 if it does not outlive a lap. */
static int64_t period_birth(const period_search *search, uint32_t key_index) {
    const reel_movie *movie = search->repeats->movie;
    uint32_t placed = movie->data.keys.items[key_index].placed, end = movie->index->keys[key_index].end;
    if (search->late.frame < placed || search->late.frame >= end) return -1;
    if (!search->playhead) return 0;
    int64_t age = reel_playhead_child_age(search->playhead, movie->index->runs.items, &search->late, placed, end);
    return search->late.age - age <= search->playhead->prefix ? search->late.age - age : -1;
}

/* Takes in the period of what a key shows. Returns false if it has to be linked. */
static bool period_add_key(period_search *search, uint32_t key_index) {
    const reel_movie *movie = search->repeats->movie;
    const reel_symbol_index *symbol = &movie->index->symbols[movie->data.keys.items[key_index].symbol];
    if (symbol->timeline == REEL_NONE) return true;
    /* How a 9-slice is cut depends on its matrix, which `smooth` and overrides can change. */
    if ((symbol->traits | symbol->inner_traits) & REEL_TRAIT_GRID) return false;
    if (reel_key_may_survive_rewind(movie, key_index)) return false; /* Its first lap differs from the later ones. */
    reel_repeat inner = reel_sprite_repeat(search->repeats, symbol->timeline), *found = &search->found;
    int64_t birth = period_birth(search, key_index);
    if (inner.stops && (search->is_root || (search->wraps && birth >= 0))) {
        found->stops = true;
        return false;
    }
    if (birth < 0) return true;
    if (inner.period == 0 || inner.has_links || found->period == 0) return false;
    uint32_t period = period_common_multiple(found->period, inner.period);
    uint32_t prefix = birth + inner.prefix > found->prefix ? (uint32_t)birth + inner.prefix : found->prefix;
    if (prefix + period > found->prefix + found->period && prefix + period > PERIOD_LONGEST_STRETCH) return false;
    found->prefix = prefix;
    found->period = period;
    return true;
}

static reel_repeat period_find(period_search search, uint32_t timeline) {
    const reel_movie *movie = search.repeats->movie;
    const reel_playhead *playhead = search.playhead;
    search.found = (reel_repeat){.period = 1, .known = true};
    if (playhead) {
        /* After a goto, the first lap can have instances of another age than the later ones. */
        uint64_t prefix = playhead->runs.count > 0 ? (uint64_t)playhead->prefix + playhead->cycle : 0;
        search.found.prefix = (uint32_t)prefix;
        search.found.period = prefix + playhead->cycle > PERIOD_LONGEST ? 0 : playhead->cycle + !playhead->cycle;
        search.found.stops = playhead->cycle == 0 && playhead->prefix > 0;
        search.wraps =
            movie->index->timelines[timeline].never_changes || (playhead->cycle == 0 && playhead->prefix == 0);
        reel_playhead_at(playhead, movie->index->runs.items, playhead->prefix + 2 * (int64_t)playhead->cycle,
                         &search.late);
    }
    reel_range lanes = movie->data.timelines.items[timeline].lanes;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        reel_range keys = movie->data.lanes.items[lane].keys;
        bool linked = false;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) linked |= !period_add_key(&search, i);
        search.repeats->lane_is_linked[lane] |= linked;
        search.found.has_links |= linked;
    }
    return search.found;
}

reel_repeat reel_sprite_repeat(const reel_repeats *repeats, uint32_t timeline) {
    reel_repeat *repeat = &repeats->timelines[timeline];
    if (repeat->known) return *repeat;
    const reel_timeline_index *notes = &repeats->movie->index->timelines[timeline];
    if (!((notes->content.traits | notes->content.inner_traits) & (REEL_TRAIT_CHANGES | REEL_TRAIT_GRID)))
        return *repeat = (reel_repeat){.period = 1, .known = true};
    bool held = notes->skin_frame != REEL_NONE;
    period_search search = {repeats, held ? NULL : &notes->playhead, .late.frame = notes->skin_frame};
    return *repeat = period_find(search, timeline);
}

reel_repeat reel_animation_repeat(const reel_repeats *repeats, uint32_t animation) {
    period_search search = {repeats, &repeats->movie->index->animations[animation].playhead, .is_root = true};
    return period_find(search, repeats->movie->data.animations.items[animation].timeline);
}
