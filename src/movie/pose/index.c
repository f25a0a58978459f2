/* Works out, when a movie is loaded, what each of its symbols holds and how large it is, and each timeline's playhead.
 */
#include "movie/pose/index.h"

#include <float.h>
#include <math.h>

#include "movie/pose/affine.h"
#include "movie/pose/filters.h"
#include "movie/pose/variants.h"
#include "movie/timelines.h"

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
        builder->movie->index->has_names |= style->name != 0;
        if (style->filters.count == 0) continue;
        reel_spread spread = reel_filters_spread(data, (reel_group_filters){i, i, 0});
        float across = spread.left > spread.right ? spread.left : spread.right;
        float down = spread.top > spread.bottom ? spread.top : spread.bottom;
        builder->style_margins[i] = across > down ? across : down;
    }
}

static void index_set_rect(reel_symbol_index *symbol, reel_float4 box) {
    float left = REEL_FLOAT4_AT(box, 0), top = REEL_FLOAT4_AT(box, 1);
    float right = -REEL_FLOAT4_AT(box, 2), bottom = -REEL_FLOAT4_AT(box, 3);
    if (left > right) return;
    reel_float4 rect = REEL_FLOAT4(left + right, top + bottom, right - left, bottom - top);
    reel_float4_store(symbol->rect, reel_float4_mul(rect, reel_float4_all(0.5f)));
}

static void index_graphic(reel_movie *movie, uint32_t symbol_index) {
    const reel_movie_data *data = &movie->data;
    reel_pose_index *index = movie->index;
    reel_symbol_index *symbol = &index->symbols[symbol_index];
    reel_range all = data->symbols.items[symbol_index].variants;
    *symbol = (reel_symbol_index){.least_alpha = FLT_MAX, .timeline = REEL_NONE};
    if (all.count == 0) return;

    const reel_variant *variants = data->variants.items + all.first;
    reel_float4 box = reel_float4_all(INFINITY);
    for (uint32_t i = 0; i < all.count; i++) {
        symbol->is_morph |= variants[i].ratio != variants[0].ratio;
        reel_rect rect = reel_variant_rect(data, &variants[i], variants[i].images);
        if (reel_rect_is_empty(rect)) continue;
        box = reel_float4_min(REEL_FLOAT4(rect.x, rect.y, -(rect.x + rect.width), -(rect.y + rect.height)), box);
    }
    index_set_rect(symbol, box);
    float across = fabsf(symbol->rect[0]) + symbol->rect[2], down = fabsf(symbol->rect[1]) + symbol->rect[3];
    symbol->radius = sqrtf(across * across + down * down);
    symbol->variants = reel_variants_that_fit(data, symbol_index, variants[0].ratio, false);
    if (symbol->is_morph || symbol->variants.count != 1 || reel_variant_tiles(variants).count != 1) return;
    symbol->cell = index->cells[variants[0].images.first];
    symbol->least_alpha = variants[0].underlay_layers > 0 ? REEL_FADED_ALPHA : 0;
}

static void index_labels(reel_movie *movie, const reel_timeline *timeline, reel_timeline_index *notes) {
    const reel_movie_data *data = &movie->data;
    uint32_t first_skin = REEL_NONE;
    bool is_slot = false;
    for (uint32_t i = 0; i < timeline->labels.count; i++) {
        const reel_label *label = &data->labels.items[timeline->labels.first + i];
        bool is_event = reel_label_starts(data, *label, REEL_EVENT_PREFIX);
        movie->index->label_is_event[timeline->labels.first + i] = is_event;
        movie->index->has_events |= is_event;
        notes->has_events |= is_event;
        is_slot |= reel_label_starts(data, *label, REEL_SKIN_PREFIX);
        if (!is_event && first_skin == REEL_NONE) first_skin = label->frame;
    }
    notes->skin_frame = is_slot ? first_skin : REEL_NONE;
}

static bool index_symbol(const index_builder *builder, uint32_t symbol_index);

/* How far from the origin a lane can show anything. An axis is never longer between two keys than in both. */
static float index_lane_radius(const reel_movie *movie, reel_range keys) {
    reel_float4 axes = reel_float4_all(0), others = reel_float4_all(0);
    for (const reel_key *key = movie->data.keys.items + keys.first; keys.count-- > 0; key++) {
        reel_float4 own = reel_float4_load(&key->matrix);
        own = reel_float4_mul(own, own);
        axes = reel_float4_max(reel_float4_add(own, REEL_FLOAT4_PICK(own, 1, 0, 3, 2)), axes);
        float distance_squared = key->matrix.tx * key->matrix.tx + key->matrix.ty * key->matrix.ty;
        others =
            reel_float4_max(REEL_FLOAT4(distance_squared, movie->index->symbols[key->symbol].radius, 0, 0), others);
    }
    return sqrtf(REEL_FLOAT4_AT(others, 0)) +
           sqrtf(REEL_FLOAT4_AT(axes, 0) + REEL_FLOAT4_AT(axes, 2)) * REEL_FLOAT4_AT(others, 1);
}

static uint32_t index_key_traits(const reel_movie *movie, const reel_key *key, uint32_t depth) {
    const reel_style *style = &movie->data.styles.items[key->style];
    return movie->index->symbols[key->symbol].traits | (style->clip_depth ? REEL_TRAIT_MASK : 0) |
           (style->blend ? REEL_TRAIT_BLEND : 0) | reel_depth_trait(depth) | reel_name_trait(style->name) |
           reel_symbol_trait(reel_symbol_origin(&movie->data, key->symbol));
}

static bool index_key_is_bare_shape(const reel_movie *movie, const reel_key *key) {
    const reel_symbol_index *symbol = &movie->index->symbols[key->symbol];
    const reel_style *style = &movie->data.styles.items[key->style];
    reel_color_transform plain = reel_color_identity();
    return symbol->timeline == REEL_NONE && !symbol->is_morph && key->matrix.tx == 0 && key->matrix.ty == 0 &&
           reel_float4_equal(reel_float4_load(&key->matrix), REEL_FLOAT4(1, 0, 0, 1)) &&
           !(style->name | style->clip_depth | style->filters.count | style->blend | style->hidden) &&
           reel_colors_equal(&style->color, &plain);
}

/* Gathers the traits and the extent of all that a timeline's keys show, indexing those symbols first. */
static bool index_content(const index_builder *builder, reel_range lanes, reel_timeline_index *notes) {
    const reel_movie_data *data = &builder->movie->data;
    const reel_pose_index *index = builder->movie->index;
    reel_symbol_index *content = &notes->content;
    reel_float4 box = reel_float4_all(INFINITY);
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        reel_range keys = data->lanes.items[lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            const reel_key *key = &data->keys.items[i];
            if (!builder->symbol_done[key->symbol] && !index_symbol(builder, key->symbol)) return false;
            const reel_symbol_index *child = &index->symbols[key->symbol];
            box = reel_float4_min(reel_affine_box(reel_affine_from(&key->matrix), reel_float4_load(child->rect)), box);
            index->keys[i].traits = index_key_traits(builder->movie, key, data->lanes.items[lane].depth);
            notes->wraps_shapes = notes->wraps_shapes && index_key_is_bare_shape(builder->movie, key);
            content->inner_traits |= index->keys[i].traits | child->inner_traits;
            if (child->nesting >= content->nesting) content->nesting = child->nesting + 1;
            float reach = child->margin + builder->style_margins[key->style];
            if (reach > content->margin) content->margin = reach;
        }
        float radius = index_lane_radius(builder->movie, keys);
        if (!(radius <= content->radius)) content->radius = radius < INFINITY ? radius : INFINITY;
    }
    index_set_rect(content, box);
    return true;
}

static bool index_keeps_clips(const reel_movie *movie, reel_range lanes) {
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        reel_range keys = movie->data.lanes.items[lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            if (reel_key_may_survive_rewind(movie, i)) return true;
        }
    }
    return false;
}

static bool index_timeline(const index_builder *builder, uint32_t timeline_index) {
    if (builder->timeline_done[timeline_index]) return true;
    builder->timeline_done[timeline_index] = 1;
    reel_movie *movie = builder->movie;
    const reel_timeline *timeline = &movie->data.timelines.items[timeline_index];
    reel_timeline_index *notes = &movie->index->timelines[timeline_index];
    reel_symbol_index *content = &notes->content;
    *content = (reel_symbol_index){.least_alpha = FLT_MAX, .timeline = timeline_index, .nesting = 1};
    notes->has_grid = !reel_rect_is_empty(timeline->scale_grid);
    notes->never_changes = reel_timeline_never_changes(&movie->data, timeline);
    notes->wraps_shapes = !notes->has_grid;
    if (!index_content(builder, timeline->lanes, notes) ||
        !reel_playhead_build(&notes->playhead, &movie->data, timeline, NULL, &movie->index->runs, &movie->allocator)) {
        return false;
    }
    notes->playhead.keeps_clips = index_keeps_clips(movie, timeline->lanes);
    index_labels(movie, timeline, notes);
    bool has_skins = notes->skin_frame != REEL_NONE;
    bool is_held = has_skins || (notes->playhead.cycle == 0 && notes->playhead.prefix == 0);
    content->traits = content->inner_traits & (REEL_TRAIT_EVENTS | REEL_TRAIT_CHANGES);
    if (notes->has_events) content->traits |= REEL_TRAIT_EVENTS;
    if (notes->playhead.runs.count > 0 || has_skins) content->traits |= REEL_TRAIT_SCRIPTED;
    if (has_skins) content->traits |= REEL_TRAIT_SKINS;
    if (notes->has_grid) content->traits |= REEL_TRAIT_GRID;
    if (!is_held && !reel_timeline_never_changes(&movie->data, timeline)) content->traits |= REEL_TRAIT_CHANGES;
    return true;
}

static bool index_symbol(const index_builder *builder, uint32_t symbol_index) {
    reel_movie *movie = builder->movie;
    uint32_t timeline = movie->data.symbols.items[symbol_index].timeline;
    builder->symbol_done[symbol_index] = 1;
    if (timeline == REEL_NONE) {
        index_graphic(movie, symbol_index);
        return true;
    }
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
        notes[i].playhead.keeps_clips = movie->index->timelines[animation->timeline].playhead.keeps_clips;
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
    index->label_is_event = reel_allocate(allocator, data->labels.count, sizeof *index->label_is_event);
    index->symbols = reel_allocate(allocator, data->symbols.count, sizeof *index->symbols);
    index->timelines = reel_allocate(allocator, data->timelines.count, sizeof *index->timelines);
    index->animations = reel_allocate(allocator, data->animations.count, sizeof *index->animations);
    index->keys = reel_resize(allocator, NULL, (size_t)data->keys.count + 1, sizeof *index->keys);
    index->cells = reel_resize(allocator, NULL, (size_t)data->images.count + 1, sizeof *index->cells);
    return index->label_is_event && index->symbols && index->timelines && index->animations && index->keys &&
           index->cells;
}

bool reel_pose_index_build(reel_movie *movie, const reel_limits *limits) {
    const reel_movie_data *data = &movie->data;
    if (!index_allocate(movie) || !reel_pose_index_slices(movie)) return false;
    movie->index->max_parts = limits->max_parts;
    movie->index->max_nesting = limits->max_nesting;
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
    void *blocks[] = {index->symbols,        index->timelines,
                      index->keys,           index->animations,
                      index->cells,          index->slice_start.items,
                      index->runs.items,     index->slice_keys.items,
                      index->label_is_event, index};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(allocator, blocks[i]);
}
