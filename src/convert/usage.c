/* Finds the scales at which each symbol is shown, by passing uses down from the animations. A symbol is visited once,
 * after every sprite that places it. */
#include "convert/usage.h"

#include <math.h>
#include <stdlib.h>

#include "base/hash.h"
#include "movie/timelines.h"

static const double MIN_SCALE = 1.0 / 1024, MAX_SCALE = 4096;
/* An opacity this near to 0 or 1 hardly lets anything show through. */
static const double MIN_FADE = 0.04;
static const double NEARLY_OWN_SIZE = 0.95;

typedef struct usage_search {
    reel_usage *usage;
    const reel_movie_data *data;
    reel_hash_index index;
    uint32_t *waiting; /* For each symbol, how many keys that place it have not been followed yet. */
    uint32_t *ready;   /* The symbols that wait for no more keys, in the order in which to visit them. */
    uint32_t ready_count;
} usage_search;

double reel_shown_scale(reel_matrix m) {
    return sqrt(((double)m.a * m.a + (double)m.b * m.b + (double)m.c * m.c + (double)m.d * m.d) / 2);
}

static reel_use own_size(uint32_t symbol, double weight, bool assumed) {
    return (reel_use){.xx = 1,
                      .yy = 1,
                      .scale = 1,
                      .typical_scale = 1,
                      .typical = reel_matrix_identity(),
                      .weight = weight,
                      .heaviest = weight,
                      .symbol = symbol,
                      .assumed = assumed};
}

/* Widens the stretch of `use` to bound that of `other` too, by adding the positive part of the difference of their
 * quadratic forms. */
static void widen_stretch(reel_use *use, const reel_use *other) {
    double xx = other->xx - use->xx, xy = other->xy - use->xy, yy = other->yy - use->yy;
    double mean = (xx + yy) / 2, spread = sqrt((xx - yy) * (xx - yy) / 4 + xy * xy);
    double high = mean + spread, low = mean - spread;
    if (high <= 0) return;
    double share = low >= 0 ? 1 : high / (high - low), shift = fmin(low, 0);
    use->xx += share * (xx - shift);
    use->xy += share * xy;
    use->yy += share * (yy - shift);
}

static void merge(reel_use *use, const reel_use *other) {
    widen_stretch(use, other);
    use->scale = fmax(use->scale, other->scale);
    use->weight += other->weight;
    use->faded += other->faded;
    use->faded_opacity += other->faded_opacity;
    if (other->heaviest > use->heaviest) {
        use->heaviest = other->heaviest;
        use->typical = other->typical;
        use->typical_scale = other->typical_scale;
    }
}

static bool add_use(usage_search *s, reel_use use) {
    reel_usage *usage = s->usage;
    use.step = (int16_t)lround(4 * log2(use.scale));
    uint32_t key[] = {use.symbol, use.ratio, (uint32_t)use.step, 2u * use.is_mask + use.assumed};
    uint64_t hash = reel_hash(key, sizeof key, 0);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&s->index, hash, &cursor)) != REEL_NONE;) {
        reel_use *known = &usage->uses.items[row];
        if (known->symbol == use.symbol && known->ratio == use.ratio && known->step == use.step &&
            known->is_mask == use.is_mask && known->assumed == use.assumed) {
            merge(known, &use);
            return true;
        }
    }
    use.next = usage->first[use.symbol];
    if (!REEL_PUSH(NULL, &usage->uses, use)) return false;
    usage->first[use.symbol] = usage->uses.count - 1;
    return reel_hash_index_add(&s->index, NULL, hash, usage->uses.count - 1);
}

/* Returns the use of a child that is placed with the matrix `m`, given its parent's. */
static reel_use placed_by(reel_use use, reel_matrix m) {
    double xx = use.xx, xy = use.xy, yy = use.yy, a = m.a, b = m.b, c = m.c, d = m.d;
    use.xx = xx * a * a + 2 * xy * a * b + yy * b * b;
    use.xy = xx * a * c + xy * (a * d + b * c) + yy * b * d;
    use.yy = xx * c * c + 2 * xy * c * d + yy * d * d;
    use.scale *= sqrt(fmax(use.xx + use.yy, 0) / (xx + yy));
    use.typical = reel_matrix_multiply(use.typical, m);
    use.typical_scale = reel_shown_scale(use.typical);
    if (!(use.scale >= MIN_SCALE && use.scale <= MAX_SCALE)) {
        use.scale = use.scale > MAX_SCALE ? MAX_SCALE : MIN_SCALE;
        use.xx = use.yy = use.scale * use.scale;
        use.xy = 0;
    }
    if (!(use.typical_scale >= MIN_SCALE && use.typical_scale <= MAX_SCALE)) {
        use.typical_scale = use.scale;
        use.typical = reel_matrix_at(0, 0, (float)use.scale);
    }
    return use;
}

/* Consecutive keys of one lane that differ at most in translation and colour. The numbers are shares of the timeline's
 * length. */
typedef struct key_run {
    const reel_key *longest;
    double share, faded, faded_opacity;
} key_run;

static bool follow_run(usage_search *s, const reel_use *parent, key_run run, double frames) {
    const reel_movie_data *data = s->data;
    const reel_key *key = run.longest;
    const reel_style *style = &data->styles.items[key->style];
    reel_use use = *parent;
    use.symbol = key->symbol;
    use.ratio = style->ratio;
    use.is_mask |= style->clip_depth != 0;
    use.weight *= run.share;
    use.heaviest *= key->duration / frames;
    double opaque = fmax(parent->weight - parent->faded, 0);
    use.faded = parent->faded * run.share + opaque * run.faded;
    use.faded_opacity =
        parent->faded_opacity * (run.share - run.faded + run.faded_opacity) + opaque * run.faded_opacity;
    /* A filtered object is faded as one picture, so its graphics need no underlay. */
    if (style->filters.count > 0) use.faded = use.faded_opacity = 0;
    reel_use placed = placed_by(use, key->matrix);
    /* The corners of a 9-slice grid keep their parent's scale. */
    uint32_t timeline = data->symbols.items[key->symbol].timeline;
    bool sliced = timeline != REEL_NONE && !reel_rect_is_empty(data->timelines.items[timeline].scale_grid);
    if (sliced && placed.scale * 1.5 < use.scale && !add_use(s, use)) return false;
    if (sliced) widen_stretch(&placed, &use);
    return add_use(s, placed);
}

static bool shown_alike(const reel_movie_data *data, const reel_key *a, const reel_key *b) {
    const reel_style *first = &data->styles.items[a->style], *second = &data->styles.items[b->style];
    return a->symbol == b->symbol && a->matrix.a == b->matrix.a && a->matrix.b == b->matrix.b &&
           a->matrix.c == b->matrix.c && a->matrix.d == b->matrix.d && first->ratio == second->ratio &&
           !first->clip_depth == !second->clip_depth && !first->filters.count == !second->filters.count;
}

static void extend_run(key_run *run, const reel_movie_data *data, const reel_key *key, double frames) {
    double share = key->duration / frames, opacity = data->styles.items[key->style].color.multiply[3];
    if (key->duration > run->longest->duration) run->longest = key;
    run->share += share;
    if (opacity < MIN_FADE || opacity > 1 - MIN_FADE) return;
    run->faded += share;
    run->faded_opacity += share * opacity;
}

static bool follow_timeline(usage_search *s, const reel_timeline *timeline, reel_use parent) {
    const reel_movie_data *data = s->data;
    for (uint32_t lane = 0; lane < timeline->lanes.count; lane++) {
        reel_range keys = data->lanes.items[timeline->lanes.first + lane].keys;
        for (uint32_t i = keys.first, end = keys.first + keys.count; i < end;) {
            const reel_key *key = &data->keys.items[i];
            key_run run = {.longest = key};
            for (; i < end && shown_alike(data, key, &data->keys.items[i]); i++) {
                extend_run(&run, data, &data->keys.items[i], timeline->frame_count);
            }
            if (!follow_run(s, &parent, run, timeline->frame_count)) return false;
        }
    }
    return true;
}

/* Adds `change` to `waiting` for each key of the sprite, and queues the symbols that reach 0. */
static void count_placements(usage_search *s, const reel_symbol *symbol, int change) {
    if (symbol->timeline == REEL_NONE) return;
    const reel_movie_data *data = s->data;
    reel_range lanes = data->timelines.items[symbol->timeline].lanes;
    for (uint32_t lane = 0; lane < lanes.count; lane++) {
        reel_range keys = data->lanes.items[lanes.first + lane].keys;
        for (uint32_t i = 0; i < keys.count; i++) {
            uint32_t child = data->keys.items[keys.first + i].symbol;
            s->waiting[child] += change;
            if (s->waiting[child] == 0) s->ready[s->ready_count++] = child;
        }
    }
}

/* Whether the movie already shows the symbol at about its own size or more, in every direction. */
static bool is_shown_large(const reel_usage *usage, uint32_t symbol) {
    for (uint32_t i = usage->first[symbol]; i != REEL_NONE; i = usage->uses.items[i].next) {
        const reel_use *use = &usage->uses.items[i];
        double least = (use->xx + use->yy) / 2 - hypot((use->xx - use->yy) / 2, use->xy);
        if (!use->assumed && !use->is_mask && least >= NEARLY_OWN_SIZE * NEARLY_OWN_SIZE) return true;
    }
    return false;
}

/* Completes a symbol's uses. An exported or labelled symbol can be played by name, so it gets a use at its own size.
 * One that nothing shows gets that size as a guess, and guesses are dropped wherever there is a real use. */
static bool settle_uses(usage_search *s, uint32_t symbol) {
    reel_usage *usage = s->usage;
    const reel_symbol *row = &s->data->symbols.items[symbol];
    bool plays = reel_symbol_plays_by_name(s->data, row);
    if (usage->first[symbol] == REEL_NONE) return add_use(s, own_size(symbol, 1, !plays));
    /* This use gets a tiny weight, so that images stay aligned to the pixels on which the movie shows them. */
    if (plays && !is_shown_large(usage, symbol) && !add_use(s, own_size(symbol, 1e-6, false))) return false;
    bool shown = false;
    for (uint32_t i = usage->first[symbol]; i != REEL_NONE; i = usage->uses.items[i].next) {
        shown |= !usage->uses.items[i].assumed;
    }
    for (uint32_t *link = &usage->first[symbol]; shown && *link != REEL_NONE;) {
        reel_use *use = &usage->uses.items[*link];
        if (use->assumed) {
            *link = use->next;
        } else {
            link = &use->next;
        }
    }
    return true;
}

/* The use of an animation's timeline. If it opens on a single object, a player by default moves that to the origin. */
static reel_use root_use(const reel_movie_data *data, const reel_animation *animation) {
    const reel_timeline *timeline = &data->timelines.items[animation->timeline];
    reel_use use = own_size(REEL_NONE, timeline->frame_count, false);
    uint32_t objects = 0;
    for (uint32_t i = 0; i < timeline->lanes.count && !animation->whole_movie; i++) {
        reel_range keys = data->lanes.items[timeline->lanes.first + i].keys;
        if (keys.count == 0 || data->keys.items[keys.first].start > 0) continue;
        reel_matrix opening = data->keys.items[keys.first].matrix;
        use.typical = objects++ == 0 ? reel_matrix_at(-opening.tx, -opening.ty, 1) : reel_matrix_identity();
    }
    return use;
}

static bool search(usage_search *s) {
    const reel_movie_data *data = s->data;
    reel_usage *usage = s->usage;
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        usage->first[i] = REEL_NONE;
        count_placements(s, &data->symbols.items[i], 1);
    }
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        if (s->waiting[i] == 0) s->ready[s->ready_count++] = i;
    }
    for (uint32_t i = 0; i < data->animations.count; i++) {
        uint32_t index = data->animations.items[i].timeline;
        if (i > 0 && index == data->animations.items[i - 1].timeline) continue;
        if (!follow_timeline(s, &data->timelines.items[index], root_use(data, &data->animations.items[i])))
            return false;
    }
    for (uint32_t done = 0; done < s->ready_count; done++) {
        const reel_symbol *symbol = &data->symbols.items[s->ready[done]];
        if (!settle_uses(s, s->ready[done])) return false;
        if (symbol->timeline == REEL_NONE) continue;
        for (uint32_t i = usage->first[s->ready[done]]; i != REEL_NONE; i = usage->uses.items[i].next) {
            if (!follow_timeline(s, &data->timelines.items[symbol->timeline], usage->uses.items[i])) return false;
        }
        count_placements(s, symbol, -1);
    }
    return true;
}

bool reel_usage_find(reel_usage *usage, const reel_movie_data *data) {
    *usage = (reel_usage){.first = reel_allocate(NULL, data->symbols.count, sizeof *usage->first)};
    usage_search s = {.usage = usage, .data = data};
    s.waiting = reel_allocate(NULL, data->symbols.count, sizeof *s.waiting);
    s.ready = reel_allocate(NULL, data->symbols.count, sizeof *s.ready);
    bool ok = usage->first && s.waiting && s.ready && search(&s);
    reel_hash_index_free(&s.index, NULL);
    free(s.waiting);
    free(s.ready);
    return ok;
}

void reel_usage_free(reel_usage *usage) {
    REEL_ARRAY_FREE(NULL, &usage->uses);
    free(usage->first);
    usage->first = NULL;
}
