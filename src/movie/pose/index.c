#include "movie/pose/index.h"

#include <math.h>

#include "movie/pose/filters.h"
#include "movie/pose/labels.h"
#include "movie/pose/tape.h"
#include "movie/pose/variants.h"
#include "movie/pose/wide.h"

/* Sprites may add this many leaves for each of their keys, and a few besides. */
enum { INDEX_LEAVES_PER_KEY = 4, INDEX_SPARE_LEAVES = 8, INDEX_MAX_LEAVES = 1024 };

typedef struct index_builder {
    reel_movie *movie;
    float *style_margins;
    uint8_t *symbol_done, *timeline_done;
} index_builder;

static reel_cell index_cell(const reel_movie *movie, const reel_image *image) {
    const reel_page *page = &movie->data.pages.items[image->page];
    float left = image->rect.x, right = left + image->rect.width;
    float top = image->rect.y, bottom = top + image->rect.height;
    reel_cell cell = {.corners = {{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
    uint32_t across = image->width, down = image->height;
    if (image->rotated) {
        cell = (reel_cell){.corners = {{left, bottom}, {left, top}, {right, top}, {right, bottom}}};
        across = image->height;
        down = image->width;
    }
    cell.uv[0] = (float)image->x / (float)page->width;
    cell.uv[1] = (float)image->y / (float)page->height;
    cell.uv[2] = (float)(image->x + across) / (float)page->width;
    cell.uv[3] = (float)(image->y + down) / (float)page->height;
    cell.texture = movie->pages[image->page];
    return cell;
}

static void index_styles(const index_builder *builder) {
    const reel_movie_data *data = &builder->movie->data;
    for (uint32_t i = 0; i < data->styles.count; i++) {
        const reel_style *style = &data->styles.items[i];
        builder->movie->index->style_traits[i] =
            REEL_TRAIT_ANY | (style->name ? REEL_TRAIT_NAMED : 0) | (style->hidden ? REEL_TRAIT_HIDDEN : 0) |
            (style->clip_depth ? REEL_TRAIT_MASK : 0) | (style->blend ? REEL_TRAIT_BLEND : 0) |
            (style->filters.count ? REEL_TRAIT_FILTERS : 0) | reel_name_trait(style->name);
        if (style->filters.count == 0) continue;
        reel_spread spread = reel_filters_spread(data, (reel_entry_filters){i, i, 0});
        float across = spread.left > spread.right ? spread.left : spread.right;
        float down = spread.top > spread.bottom ? spread.top : spread.bottom;
        builder->style_margins[i] = across > down ? across : down;
    }
}

static void index_set_rect(reel_symbol_index *symbol, reel_wide box) {
    float left = REEL_WIDE_AT(box, 0), top = REEL_WIDE_AT(box, 1);
    float right = -REEL_WIDE_AT(box, 2), bottom = -REEL_WIDE_AT(box, 3);
    if (left > right) return;
    reel_wide rect = REEL_WIDE(left + right, top + bottom, right - left, bottom - top);
    reel_wide_store(symbol->rect, reel_wide_mul(rect, reel_wide_all(0.5f)));
}

static bool index_graphic(reel_movie *movie, uint32_t symbol_index) {
    const reel_movie_data *data = &movie->data;
    reel_pose_index *index = movie->index;
    reel_symbol_index *symbol = &index->symbols[symbol_index];
    reel_range all = data->symbols.items[symbol_index].variants;
    *symbol = (reel_symbol_index){.first_leaf = index->leaves.count, .timeline = REEL_NONE};
    if (all.count == 0) return true;

    const reel_variant *variants = data->variants.items + all.first;
    reel_wide box = reel_wide_all(INFINITY);
    for (uint32_t i = 0; i < all.count; i++) {
        if (variants[i].ratio != variants[0].ratio) symbol->traits = REEL_TRAIT_LIVE | REEL_TRAIT_ODD;
        for (uint32_t image = 0; image < variants[i].images.count; image++) {
            const reel_point *corners = index->cells[variants[i].images.first + image].corners;
            box = reel_wide_min(reel_wide_box(reel_wide_load(corners), reel_wide_load(corners + 2)), box);
        }
    }
    index_set_rect(symbol, box);
    float across = fabsf(symbol->rect[0]) + symbol->rect[2], down = fabsf(symbol->rect[1]) + symbol->rect[3];
    symbol->radius = sqrtf(across * across + down * down);
    symbol->still_traits = symbol->traits;
    if (symbol->traits & REEL_TRAIT_LIVE) return true;

    reel_leaf leaf = {.color = reel_color_identity(), .matrix = reel_matrix_identity(), .symbol = symbol_index};
    leaf.variants = reel_variants_that_fit(data, symbol_index, variants[0].ratio, false);
    leaf.least_alpha = INFINITY;
    for (uint32_t i = 0; i < all.count; i++) leaf.has_underlay |= variants[i].underlay_layers > 0;
    if (leaf.variants.count == 1 && reel_variant_tiles(variants).count == 1) {
        leaf.cell = index->cells[variants[0].images.first];
        leaf.least_alpha = leaf.has_underlay ? REEL_FADED_ALPHA : -INFINITY;
    }
    symbol->leaf_count = symbol->still_count = 1;
    return REEL_PUSH(&movie->allocator, &index->leaves, leaf);
}

static void index_labels(reel_movie *movie, const reel_timeline *timeline, reel_timeline_index *notes) {
    const reel_movie_data *data = &movie->data;
    uint32_t first_skin = REEL_NONE;
    bool is_slot = false;
    for (uint32_t i = 0; i < timeline->labels.count; i++) {
        const reel_label *label = &data->labels.items[timeline->labels.first + i];
        const char *name = reel_movie_string(data, label->name);
        bool is_event = reel_label_event(name) != NULL;
        movie->index->label_is_event[timeline->labels.first + i] = is_event;
        movie->index->has_events |= is_event;
        notes->has_events |= is_event;
        is_slot |= reel_label_skin(name) != NULL;
        if (!is_event && first_skin == REEL_NONE) first_skin = label->frame;
    }
    notes->skin_frame = is_slot ? first_skin : REEL_NONE;
}

/* Appends the leaves of a key's symbol as its timeline shows them, for which there is room. */
static void index_place_leaves(reel_movie *movie, const reel_key *key) {
    reel_pose_index *index = movie->index;
    const reel_symbol_index *child = &index->symbols[key->symbol];
    reel_affine matrix = reel_affine_from(&key->matrix);
    reel_tint tint = reel_tint_from(&movie->data.styles.items[key->style].color);
    for (uint32_t i = 0; i < child->still_count; i++) {
        const reel_leaf *from = &index->leaves.items[child->first_leaf + i];
        reel_leaf *leaf = &index->leaves.items[index->leaves.count++];
        *leaf = *from;
        reel_wide_store(leaf->cell.corners, reel_affine_apply(&matrix, reel_wide_load(from->cell.corners)));
        reel_wide_store(leaf->cell.corners + 2, reel_affine_apply(&matrix, reel_wide_load(from->cell.corners + 2)));
        reel_affine placed = reel_affine_multiply(&matrix, &from->matrix);
        reel_tint tinted = reel_tint_multiply(&tint, &from->color);
        leaf->matrix = reel_affine_matrix(&placed);
        reel_tint_store(&leaf->color, &tinted);
    }
}

/* The frame that a sprite shows at every age, or REEL_NONE. `traits` gains what that depends on. */
static uint32_t index_still_frame(const reel_movie *movie, uint32_t timeline_index, uint32_t *traits) {
    const reel_movie_data *data = &movie->data;
    const reel_timeline *timeline = &data->timelines.items[timeline_index];
    uint32_t lane = timeline->lanes.first, end = lane + timeline->lanes.count;
    for (; lane < end; lane++) {
        reel_range keys = data->lanes.items[lane].keys;
        if (keys.count != 1 || data->keys.items[keys.first].duration != timeline->frame_count) break;
    }
    if (lane == end) return 0;
    *traits |= REEL_TRAIT_DIRECTED;
    const reel_timeline_index *notes = &movie->index->timelines[timeline_index];
    if (notes->skin_frame != REEL_NONE) return notes->skin_frame;
    if (notes->playhead.cycle > 0 || notes->playhead.prefix > 0) return REEL_NONE;
    return movie->index->runs.items[notes->playhead.runs.first].frame;
}

/* Gives a timeline leaves if it never changes and has nothing inside that needs a look of its own. */
static bool index_flatten(reel_movie *movie, uint32_t timeline_index) {
    const reel_movie_data *data = &movie->data;
    reel_pose_index *index = movie->index;
    uint32_t traits = 0, frame = index_still_frame(movie, timeline_index, &traits);
    if (frame == REEL_NONE) return true;
    const uint32_t *first, *end;
    reel_index_slice(index, &index->timelines[timeline_index], frame, &first, &end);
    uint64_t count = 0;
    for (const uint32_t *at = first; at < end; at++) {
        const reel_key *key = &data->keys.items[*at];
        /* A transparent leaf would be drawn, where a transparent instance is skipped. */
        if (frame - key->start >= key->duration || data->styles.items[key->style].color.multiply[3] == 0) return true;
        traits |= index->style_traits[key->style] | index->symbols[key->symbol].still_traits;
        count += index->symbols[key->symbol].still_count;
    }
    traits &= ~(uint32_t)REEL_TRAIT_ANY;
    uint64_t budget = (uint64_t)(end - first) * INDEX_LEAVES_PER_KEY + INDEX_SPARE_LEAVES;
    if (traits & ~(uint32_t)REEL_TRAITS_OF_OPTIONS || count > budget || count > INDEX_MAX_LEAVES) return true;
    if (!REEL_RESERVE(&movie->allocator, &index->leaves, count)) return false;

    reel_symbol_index *content = &index->timelines[timeline_index].content;
    content->first_leaf = index->leaves.count;
    content->still_count = (uint16_t)count;
    content->still_traits = traits;
    if (traits == 0) {
        content->traits &= ~REEL_TRAIT_LIVE;
        content->leaf_count = content->still_count;
    }
    for (const uint32_t *at = first; at < end; at++) index_place_leaves(movie, &data->keys.items[*at]);
    return true;
}

static bool index_symbol(const index_builder *builder, uint32_t symbol_index);

/* How far from the origin a lane can show anything. An axis is never longer between two keys than in both. */
static float index_lane_radius(const reel_movie *movie, reel_range keys) {
    reel_wide axes = reel_wide_all(0), others = reel_wide_all(0);
    for (const reel_key *key = movie->data.keys.items + keys.first; keys.count-- > 0; key++) {
        reel_wide own = reel_wide_load(&key->matrix);
        own = reel_wide_mul(own, own);
        axes = reel_wide_max(reel_wide_add(own, REEL_WIDE_PICK(own, 1, 0, 3, 2)), axes);
        float distance_squared = key->matrix.tx * key->matrix.tx + key->matrix.ty * key->matrix.ty;
        others = reel_wide_max(REEL_WIDE(distance_squared, movie->index->symbols[key->symbol].radius, 0, 0), others);
    }
    return sqrtf(REEL_WIDE_AT(others, 0)) +
           sqrtf(REEL_WIDE_AT(axes, 0) + REEL_WIDE_AT(axes, 2)) * REEL_WIDE_AT(others, 1);
}

/* Gathers the traits and the extent of all that a timeline's keys show, indexing those symbols first. */
static bool index_content(const index_builder *builder, reel_range lanes, reel_symbol_index *content) {
    const reel_movie_data *data = &builder->movie->data;
    const reel_pose_index *index = builder->movie->index;
    reel_wide box = reel_wide_all(INFINITY);
    uint32_t traits = 0;
    float margin = 0;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        reel_range keys = data->lanes.items[lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            const reel_key *key = &data->keys.items[i];
            if (!builder->symbol_done[key->symbol] && !index_symbol(builder, key->symbol)) return false;
            const reel_symbol_index *child = &index->symbols[key->symbol];
            reel_affine matrix = reel_affine_from(&key->matrix);
            box = reel_wide_min(reel_affine_box(&matrix, reel_wide_load(child->rect)), box);
            traits |= index->style_traits[key->style] | child->traits | child->inner_traits;
            float reach = child->margin + builder->style_margins[key->style];
            margin = reach > margin ? reach : margin;
        }
        float radius = index_lane_radius(builder->movie, keys);
        if (!(radius <= content->radius)) content->radius = radius < INFINITY ? radius : INFINITY;
    }
    index_set_rect(content, box);
    content->inner_traits = traits;
    content->margin = margin;
    return true;
}

static bool index_timeline(const index_builder *builder, uint32_t timeline_index) {
    if (builder->timeline_done[timeline_index]) return true;
    builder->timeline_done[timeline_index] = 1;
    reel_movie *movie = builder->movie;
    const reel_timeline *timeline = &movie->data.timelines.items[timeline_index];
    reel_timeline_index *notes = &movie->index->timelines[timeline_index];
    reel_symbol_index *content = &notes->content;
    if (!index_content(builder, timeline->lanes, content) ||
        !reel_playhead_build(&notes->playhead, &movie->data, timeline, NULL, &movie->index->runs, &movie->allocator)) {
        return false;
    }
    index_labels(movie, timeline, notes);
    notes->has_grid = !reel_rect_is_empty(timeline->scale_grid);
    notes->is_directed = notes->playhead.runs.count > 0 || notes->skin_frame != REEL_NONE;
    content->timeline = timeline_index;
    content->traits = REEL_TRAIT_LIVE | (content->inner_traits & REEL_TRAIT_EVENTS);
    if (notes->has_events) content->traits |= REEL_TRAIT_EVENTS;
    if (notes->is_directed) content->traits |= REEL_TRAIT_DIRECTED;
    if (notes->has_grid) content->traits |= REEL_TRAIT_ODD;
    content->still_traits = REEL_TRAIT_LIVE;
    return notes->has_grid || index_flatten(movie, timeline_index);
}

static bool index_symbol(const index_builder *builder, uint32_t symbol_index) {
    reel_movie *movie = builder->movie;
    uint32_t timeline = movie->data.symbols.items[symbol_index].timeline;
    builder->symbol_done[symbol_index] = 1;
    if (timeline == REEL_NONE) return index_graphic(movie, symbol_index);
    if (!index_timeline(builder, timeline)) return false;
    movie->index->symbols[symbol_index] = movie->index->timelines[timeline].content;
    return true;
}

/* Returns how many objects are on the first frame that has any, and the translation of one of them. */
static uint32_t index_opening(const reel_movie_data *data, reel_range lanes, reel_point *opening) {
    uint32_t objects = 0, start = UINT32_MAX;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        if (data->lanes.items[lane].keys.count == 0) continue;
        const reel_key *key = &data->keys.items[data->lanes.items[lane].keys.first];
        if (key->start > start) continue;
        objects = key->start < start ? 1 : objects + 1;
        start = key->start;
        *opening = (reel_point){key->matrix.tx, key->matrix.ty};
    }
    return objects;
}

static bool index_animations(const index_builder *builder, uint32_t *first_animation) {
    reel_movie *movie = builder->movie;
    const reel_movie_data *data = &movie->data;
    reel_animation_index *notes = movie->index->animations;
    bool anchored = true;
    for (uint32_t i = 0; i < data->animations.count; i++) {
        const reel_animation *animation = &data->animations.items[i];
        const reel_timeline *timeline = &data->timelines.items[animation->timeline];
        if (first_animation[animation->timeline] > 0) {
            notes[i] = notes[first_animation[animation->timeline] - 1];
            continue;
        }
        first_animation[animation->timeline] = i + 1;
        if (!index_timeline(builder, animation->timeline) ||
            !reel_playhead_build(&notes[i].playhead, data, timeline, animation, &movie->index->runs,
                                 &movie->allocator)) {
            return false;
        }
        if (i >= movie->root_animation_count) continue; /* A symbol keeps the origin that its artist gave it. */
        anchored &= index_opening(data, timeline->lanes, &notes[i].opening) <= 1;
    }
    for (uint32_t i = 0; !anchored && i < data->animations.count; i++) notes[i].opening = (reel_point){0, 0};
    return true;
}

static bool index_allocate(reel_movie *movie) {
    const reel_movie_data *data = &movie->data;
    const reel_allocator *allocator = &movie->allocator;
    reel_pose_index *index = movie->index = reel_allocate(allocator, 1, sizeof *index);
    if (!index) return false;
    index->style_traits = reel_allocate(allocator, data->styles.count, sizeof *index->style_traits);
    index->label_is_event = reel_allocate(allocator, data->labels.count, sizeof *index->label_is_event);
    index->symbols = reel_allocate(allocator, data->symbols.count, sizeof *index->symbols);
    index->timelines = reel_allocate(allocator, data->timelines.count, sizeof *index->timelines);
    index->animations = reel_allocate(allocator, data->animations.count, sizeof *index->animations);
    index->keys = reel_resize(allocator, NULL, (size_t)data->keys.count + 1, sizeof *index->keys);
    index->cells = reel_resize(allocator, NULL, (size_t)data->images.count + 1, sizeof *index->cells);
    return index->style_traits && index->label_is_event && index->symbols && index->timelines && index->animations &&
           index->keys && index->cells &&
           REEL_RESERVE(allocator, &index->leaves, data->symbols.count + data->symbols.count / 2 + 1);
}

bool reel_pose_index_build(reel_movie *movie) {
    const reel_movie_data *data = &movie->data;
    if (!index_allocate(movie) || !reel_pose_index_slices(movie)) return false;
    for (uint32_t i = 0; i < data->images.count; i++)
        movie->index->cells[i] = index_cell(movie, &data->images.items[i]);

    index_builder builder = {.movie = movie};
    builder.style_margins = reel_allocate(&movie->allocator, data->styles.count, sizeof(float));
    builder.symbol_done = reel_allocate(&movie->allocator, (size_t)data->symbols.count + data->timelines.count, 1);
    uint32_t *first_animation = reel_allocate(&movie->allocator, data->timelines.count, sizeof(uint32_t));
    bool ok = builder.style_margins && builder.symbol_done && first_animation;
    if (ok) {
        builder.timeline_done = builder.symbol_done + data->symbols.count;
        index_styles(&builder);
    }
    for (uint32_t i = 0; ok && i < data->symbols.count; i++) ok = builder.symbol_done[i] || index_symbol(&builder, i);
    ok = ok && index_animations(&builder, first_animation);
    reel_free(&movie->allocator, builder.style_margins);
    reel_free(&movie->allocator, builder.symbol_done);
    reel_free(&movie->allocator, first_animation);
    return ok;
}

void reel_pose_index_destroy(reel_pose_index *index, const reel_allocator *allocator) {
    if (!index) return;
    reel_tapes_destroy(index->tapes, allocator);
    void *blocks[] = {index->style_traits,      index->symbols,
                      index->timelines,         index->keys,
                      index->animations,        index->cells,
                      index->slice_start.items, index->runs.items,
                      index->leaves.items,      index->slice_keys.items,
                      index->label_is_event,    index};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(allocator, blocks[i]);
}
