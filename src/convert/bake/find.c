/* Searches the timelines for filters and masks that never change, and replaces their keys with baked sprites. */
#include <stdlib.h>
#include <string.h>

#include "convert/bake/baker.h"
#include "draw/blend.h"
#include "movie/timelines.h"

/* Flags for what a symbol holds, at any depth. */
enum {
    KNOWN = 1,
    DYNAMIC = 2, /* Something moves, or a game may need it unbaked: it has a name, a label or a 9-slice grid. */
    BLENDS = 4,  /* Something blends with the backdrop. */
    ERASES = 8,  /* Something erases from an enclosing layer. */
    FILTERED = 16,
    VISITED = 32,
};

typedef struct finder {
    reel_baker *baker;
    reel_movie_data *data; /* Beginning a recipe can reallocate its keys, so they are referred to by index. */
    reel_conversion_summary *summary;
    uint8_t *holds; /* The flags of each of the source's symbols. */
    REEL_ARRAY(uint32_t) waiting;
} finder;

/* How a timeline is usually shown. */
typedef struct placement {
    reel_matrix world;
    double enlargement;
    bool is_mask;
} placement;

static unsigned symbol_holds(finder *f, uint32_t symbol);

static unsigned key_holds(finder *f, const reel_key *key) {
    const reel_style *style = &f->baker->source.styles.items[key->style];
    unsigned holds = symbol_holds(f, key->symbol);
    if (style->name) holds |= DYNAMIC;
    if (style->filters.count) holds = (holds & ~BLENDS) | FILTERED;
    if (style->blend == REEL_BLEND_LAYER) return holds & ~(BLENDS | ERASES);
    if (reel_blend_cuts(style->blend)) return holds | ERASES;
    return style->blend == REEL_BLEND_NORMAL ? holds : holds | BLENDS;
}

/* Works out a symbol's flags once, and remembers them. The limit on nesting bounds the recursion. */
static unsigned symbol_holds(finder *f, uint32_t symbol) {
    const reel_movie_data *source = &f->baker->source;
    uint32_t index = source->symbols.items[symbol].timeline;
    if (!(f->holds[symbol] & KNOWN) && index != REEL_NONE) {
        const reel_timeline *timeline = &source->timelines.items[index];
        unsigned holds = timeline->labels.count > 0 || !reel_rect_is_empty(timeline->scale_grid) ? DYNAMIC : 0;
        for (uint32_t i = 0; i < timeline->lanes.count && !(holds & DYNAMIC); i++) {
            reel_range keys = reel_lane_at(source, timeline, i)->keys;
            if (keys.count == 0) continue;
            const reel_key *key = &source->keys.items[keys.first];
            holds |= key->duration == timeline->frame_count ? key_holds(f, key) : DYNAMIC;
        }
        f->holds[symbol] |= holds | KNOWN;
    }
    return f->holds[symbol] & ~(KNOWN | VISITED);
}

/* Whether key `i` shows the same instance as the key before it. */
static bool continues(const reel_movie_data *data, reel_range keys, uint32_t i) {
    if (i <= keys.first || i >= keys.first + keys.count) return false;
    const reel_key *key = &data->keys.items[i];
    return key[-1].start + key[-1].duration == key->start && key[-1].placed == key->placed;
}

static reel_matrix linear_part(reel_matrix m) {
    return (reel_matrix){m.a, m.b, m.c, m.d, 0, 0};
}

static bool is_invertible(reel_matrix world) {
    reel_matrix inverse;
    double scale = reel_shown_scale(world);
    return scale > 1e-4 && scale < 1e4 && reel_matrix_invert(world, &inverse) && reel_shown_scale(inverse) < 1e4;
}

/* Filters */

static bool has_direction(const reel_movie_data *data, reel_range filters) {
    for (uint32_t i = 0; i < filters.count; i++) {
        const reel_filter *filter = &data->filters.items[filters.first + i].filter;
        if (filter->offset_x != 0 || filter->offset_y != 0 || filter->blur_x != filter->blur_y) return true;
        if (filter->type == REEL_FILTER_CONVOLUTION) return true;
    }
    return false;
}

/* Sums up a filtered object as its symbol, its filters and its coarsely rounded matrix. Rotation is left out if the
 * filters look the same in every direction. */
static void make_signature(finder *f, const reel_key *key, const reel_style *style, reel_matrix m,
                           int32_t signature[9]) {
    double scale = reel_shown_scale(m), parts[4] = {m.a / scale, m.b / scale, m.c / scale, m.d / scale};
    if (!has_direction(f->data, style->filters) && !(symbol_holds(f, key->symbol) & FILTERED)) {
        double across = hypot(parts[0], parts[1]), down = hypot(parts[2], parts[3]);
        memcpy(parts, (double[4]){across, down, parts[0] * parts[2] + parts[1] * parts[3], 0}, sizeof parts);
    }
    signature[0] = (int32_t)key->symbol;
    signature[1] = (int32_t)style->filters.first;
    signature[2] = (int32_t)style->filters.count;
    signature[3] = style->ratio * 2 + (style->blend == REEL_BLEND_LAYER);
    signature[4] = (int32_t)lround(4 * log2(scale));
    for (int i = 0; i < 4; i++) signature[5 + i] = (int32_t)lround(8 * parts[i]);
}

static bool filter_recipe(finder *f, reel_key key, reel_matrix world, double enlargement, uint32_t *sprite) {
    reel_baker *b = f->baker;
    reel_style style = f->data->styles.items[key.style];
    int32_t signature[9];
    make_signature(f, &key, &style, world, signature);
    uint64_t hash = reel_hash(signature, sizeof signature, 0);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&b->index, hash, &cursor)) != REEL_NONE;) {
        reel_recipe *recipe = &b->recipes.items[row];
        if (memcmp(recipe->signature, signature, sizeof signature) != 0) continue;
        recipe->enlargement = fmax(recipe->enlargement, enlargement);
        *sprite = recipe->sprite_symbol;
        return true;
    }
    /* The colour transform and the blend mode act after the filters, so they stay on the key. */
    reel_style filtered = {.color = reel_color_identity(), .filters = style.filters, .ratio = style.ratio};
    if (style.blend == REEL_BLEND_LAYER) filtered.blend = REEL_BLEND_LAYER;
    if (!reel_recipe_begin(b, world, enlargement, sprite) || !reel_recipe_add(b, 1, key.symbol, world, filtered))
        return false;
    memcpy(b->recipes.items[b->recipes.count - 1].signature, signature, sizeof signature);
    return reel_hash_index_add(&b->index, NULL, hash, b->recipes.count - 1);
}

static bool same_object(const reel_movie_data *data, const reel_key *a, const reel_key *b) {
    return a->symbol == b->symbol && data->styles.items[a->style].ratio == data->styles.items[b->style].ratio;
}

/* Bakes the filters of the instance whose keys run from `first` to `end`, at the scale of its largest key. */
static bool bake_filters(finder *f, const placement *s, uint32_t first, uint32_t end) {
    const reel_movie_data *source = &f->baker->source;
    const reel_key *keys = source->keys.items, *largest = &keys[first];
    const reel_style *style = &source->styles.items[largest->style];
    bool any = false, same = true;
    for (uint32_t i = first; i < end; i++) {
        const reel_style *other = &source->styles.items[keys[i].style];
        any |= other->filters.count > 0 && f->data->keys.items[i].symbol == keys[i].symbol;
        same &= other->filters.first == style->filters.first && other->filters.count == style->filters.count &&
                same_object(source, &keys[i], largest) && !other->clip_depth;
        if (reel_shown_scale(keys[i].matrix) > 1.001 * reel_shown_scale(largest->matrix)) largest = &keys[i];
    }
    if (!any) return true;
    unsigned obstacles = style->blend == REEL_BLEND_LAYER ? DYNAMIC : DYNAMIC | ERASES;
    reel_matrix world = reel_matrix_multiply(s->world, linear_part(largest->matrix));
    if (!same || s->is_mask || symbol_holds(f, largest->symbol) & obstacles || !is_invertible(world)) {
        f->summary->filters_left++;
        return true;
    }
    uint32_t sprite;
    if (!filter_recipe(f, *largest, world, s->enlargement, &sprite)) return false;
    for (uint32_t i = first; i < end; i++) {
        reel_key *key = &f->data->keys.items[i];
        if (key->symbol == REEL_NONE) continue;
        reel_style plain = source->styles.items[key->style];
        plain.filters = (reel_range){0, 0};
        plain.ratio = 0;
        if (plain.blend == REEL_BLEND_LAYER) plain.blend = REEL_BLEND_NORMAL;
        key->symbol = sprite;
        if (!reel_builder_style(&f->baker->converter->builder, &plain, &key->style)) return false;
    }
    f->summary->filters_baked++;
    return true;
}

/* Masks */

/* The first of the lane's keys that shares a frame with `span`, or REEL_NONE. */
static uint32_t key_during(const reel_movie_data *data, reel_range keys, const reel_key *span) {
    uint32_t low = keys.first, high = keys.first + keys.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (data->keys.items[middle].start + data->keys.items[middle].duration <= span->start) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < keys.first + keys.count && data->keys.items[low].start < span->start + span->duration ? low
                                                                                                       : REEL_NONE;
}

/* Whether the mask and all that it clips are still, and come and go together. */
static bool group_is_still(finder *f, const reel_timeline *timeline, uint32_t lane, const reel_key *mask) {
    const reel_movie_data *source = &f->baker->source;
    uint32_t last = source->styles.items[mask->style].clip_depth;
    for (uint32_t i = lane; i < timeline->lanes.count && reel_lane_at(source, timeline, i)->depth <= last; i++) {
        uint32_t index = key_during(source, reel_lane_at(source, timeline, i)->keys, mask);
        if (index == REEL_NONE) continue;
        const reel_key *key = &source->keys.items[index];
        if (key->start != mask->start || key->duration != mask->duration ||
            source->styles.items[key->style].clip_depth > last || key_holds(f, key) & (DYNAMIC | BLENDS | ERASES)) {
            return false;
        }
    }
    return true;
}

static bool bake_mask(finder *f, const placement *s, const reel_timeline *timeline, uint32_t lane, uint32_t first,
                      uint32_t end) {
    const reel_movie_data *source = &f->baker->source;
    reel_key mask = source->keys.items[first];
    uint32_t last = source->styles.items[mask.style].clip_depth, sprite;
    if (last <= reel_lane_at(source, timeline, lane)->depth) return true;
    if (end > first + 1 || s->is_mask || !is_invertible(s->world) || !group_is_still(f, timeline, lane, &mask)) {
        f->summary->masks_left++;
        return true;
    }
    if (!reel_recipe_begin(f->baker, s->world, s->enlargement, &sprite)) return false;
    for (uint32_t i = lane; i < timeline->lanes.count && reel_lane_at(source, timeline, i)->depth <= last; i++) {
        reel_lane clipped = *reel_lane_at(source, timeline, i);
        uint32_t index = key_during(source, clipped.keys, &mask);
        if (index == REEL_NONE) continue;
        reel_key key = source->keys.items[index];
        reel_matrix matrix = reel_matrix_multiply(s->world, key.matrix);
        if (!reel_recipe_add(f->baker, clipped.depth, key.symbol, matrix, source->styles.items[key.style]))
            return false;
        f->data->keys.items[index].symbol = REEL_NONE;
    }
    f->data->keys.items[first] = (reel_key){reel_matrix_identity(), sprite, 0, mask.start, mask.duration, mask.placed};
    f->summary->masks_baked++;
    return true;
}

/* Visiting the timelines */

static bool queue_sprite(finder *f, uint32_t symbol) {
    const reel_movie_data *source = &f->baker->source;
    if (symbol >= source->symbols.count || f->holds[symbol] & VISITED ||
        source->symbols.items[symbol].timeline == REEL_NONE)
        return true;
    f->holds[symbol] |= VISITED;
    return REEL_PUSH(NULL, &f->waiting, symbol);
}

static bool bake_instance(finder *f, const placement *s, const reel_timeline *timeline, uint32_t lane, uint32_t first,
                          uint32_t end) {
    if (f->data->keys.items[first].symbol == REEL_NONE && end == first + 1) return true;
    bool is_mask = f->data->styles.items[f->data->keys.items[first].style].clip_depth != 0;
    if (!(is_mask ? bake_mask(f, s, timeline, lane, first, end) : bake_filters(f, s, first, end))) return false;
    bool blends = false;
    for (uint32_t i = first; i < end; i++) {
        const reel_key *key = &f->data->keys.items[i];
        blends |= f->data->styles.items[key->style].blend > REEL_BLEND_LAYER;
        if (!queue_sprite(f, key->symbol)) return false;
    }
    f->summary->blends_left += blends;
    return true;
}

static bool bake_timeline(finder *f, reel_timeline timeline, const placement *s) {
    const reel_movie_data *source = &f->baker->source;
    for (uint32_t lane = 0; lane < timeline.lanes.count; lane++) {
        reel_range keys = reel_lane_at(source, &timeline, lane)->keys;
        for (uint32_t first = keys.first, end; first < keys.first + keys.count; first = end) {
            end = first + 1;
            while (continues(source, keys, end) && source->keys.items[end].symbol == source->keys.items[first].symbol)
                end++;
            if (!bake_instance(f, s, &timeline, lane, first, end)) return false;
        }
    }
    return true;
}

static placement usual_placement(const reel_usage *usage, uint32_t symbol) {
    const reel_use *heaviest = &usage->uses.items[usage->first[symbol]];
    double largest = 0;
    bool is_mask = false;
    for (uint32_t i = usage->first[symbol]; i != REEL_NONE; i = usage->uses.items[i].next) {
        const reel_use *use = &usage->uses.items[i];
        if (use->weight > heaviest->weight) heaviest = use;
        largest = fmax(largest, use->scale);
        is_mask |= use->is_mask;
    }
    return (placement){linear_part(heaviest->typical), fmax(largest / heaviest->typical_scale, 1), is_mask};
}

bool reel_bake_keys(reel_baker *baker) {
    reel_converter *c = baker->converter;
    const reel_movie_data *source = &baker->source;
    finder f = {baker, &c->builder.data, &c->summary, .holds = reel_allocate(NULL, source->symbols.count, 1)};
    bool *done = reel_allocate(NULL, source->timelines.count, sizeof *done);
    bool ok = f.holds && done;
    for (uint32_t i = 0; ok && i < f.data->animations.count; i++) {
        uint32_t timeline = f.data->animations.items[i].timeline;
        if (done[timeline]) continue;
        done[timeline] = true;
        ok = bake_timeline(&f, source->timelines.items[timeline], &(placement){reel_matrix_identity(), 1, false});
    }
    for (uint32_t i = 0; ok && i < source->symbols.count; i++) {
        if (reel_symbol_plays_by_name(source, &source->symbols.items[i])) ok = queue_sprite(&f, i);
    }
    for (uint32_t i = 0; ok && i < f.waiting.count; i++) {
        uint32_t symbol = f.waiting.items[i], timeline = source->symbols.items[symbol].timeline;
        placement s = usual_placement(&baker->usage, symbol);
        if (!done[timeline]) ok = bake_timeline(&f, source->timelines.items[timeline], &s);
        done[timeline] = true;
    }
    REEL_ARRAY_FREE(NULL, &f.waiting);
    free(f.holds);
    free(done);
    return ok;
}
