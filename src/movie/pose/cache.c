/* Filling the row cache: choosing the clips that are worth it, and recording what the builder gives for them. */
#include "movie/pose/cache.h"

#include "base/error.h"
#include "movie/pose/build.h"
#include "reel/player.h"

/* Recording stops after looking at one key for every so many bytes of its budget, whatever came of it. */
enum { ROWS_BYTES_PER_KEY = 16 };
/* A colour is shared if it is one of the last so many. */
enum { ROWS_RECENT_COLORS = 16 };
/* The cache itself, the identity colour, and the spare item that each array is trimmed to. */
enum {
    ROWS_FIXED_BYTES = sizeof(reel_row_cache) + sizeof(reel_cached_row) + 2 * sizeof(reel_cached_node) +
                       sizeof(reel_baked_quad) + 2 * sizeof(reel_color_transform)
};

typedef struct rows_job {
    reel_movie *movie;
    reel_row_cache *cache;
    reel_repeats repeats;
    bool *visited;     /* By timeline: as a sprite. */
    bool *claimed;     /* By symbol. */
    uint32_t *root_of; /* By timeline: an animation that was recorded from it, plus 1. */
    size_t max_bytes;
    uint64_t keys_left;
    reel_cached_row row;                 /* The one being recorded. */
    uint32_t top_level;                  /* That of its instances on the clip's own timeline. */
    REEL_ARRAY(uint32_t) open;           /* The nodes that began the open scopes, in the cache's `tree`. */
    uint32_t latest[REEL_CACHED_LEVELS]; /* By level, the last node in the cache's `tree`. */
    bool failed;
} rows_job;

static size_t rows_size(const reel_row_cache *cache) {
    return cache->rows.count * sizeof *cache->rows.items +
           ((size_t)cache->tree.count + cache->flat.count) * sizeof(reel_cached_node) +
           cache->quads.count * sizeof *cache->quads.items + (cache->colors.count - 1) * sizeof *cache->colors.items;
}

/* Whether a symbol is a slot with nothing inside it that changes. */
static bool rows_is_still_slot(const reel_symbol_index *symbol) {
    return (symbol->traits & (REEL_TRAIT_SKINS | REEL_TRAIT_GRID)) == REEL_TRAIT_SKINS &&
           !(symbol->inner_traits & (REEL_TRAIT_CHANGES | REEL_TRAIT_GRID | REEL_TRAIT_SKINS));
}

static uint32_t rows_add_color(rows_job *job, const reel_color_transform *color) {
    reel_row_cache *cache = job->cache;
    uint32_t count = cache->colors.count;
    if (reel_colors_equal(cache->colors.items, color)) return 0;
    for (uint32_t i = 1; i < count && i <= ROWS_RECENT_COLORS; i++) {
        if (reel_colors_equal(&cache->colors.items[count - i], color)) return count - i;
    }
    job->failed |= !REEL_PUSH(&job->movie->allocator, &cache->colors, *color);
    return count;
}

/* There is room for one more flat node. A shape that is one quad joins the QUADS before it if it can. */
static void rows_add_flat(rows_job *job, const reel_node *node, const reel_cached_node *cached) {
    reel_row_cache *cache = job->cache;
    bool is_art = node->type == REEL_NODE_SHAPE && !(node->flags & REEL_NODE_IN_MASK);
    reel_tint tint = reel_tint_from(&node->color);
    if (node->type == REEL_NODE_CLIP || (is_art && reel_tint_is_clear(&tint))) return;
    uint32_t color = rows_add_color(job, &node->color);
    uint8_t how = node->flags & REEL_NODE_FILTERED ? REEL_CACHED_OWN_COLOR : cached->how & REEL_CACHED_OWN_COLOR;
    const reel_symbol_index *symbol = is_art ? &job->movie->index->symbols[node->shape] : NULL;
    reel_cached_node *flat = &cache->flat.items[cache->flat.count];
    if (!symbol || !(node->color.multiply[3] > symbol->least_alpha)) {
        *flat = *cached;
        flat->matrix = node->world, flat->color = color, flat->how = how;
        cache->flat.count++;
        return;
    }
    if (cache->flat.count > job->row.flat && flat[-1].type == REEL_NODE_QUADS && flat[-1].blend == node->blend &&
        flat[-1].how == how && flat[-1].texture == symbol->cell.texture) {
        flat[-1].id++;
    } else {
        *flat = (reel_cached_node){.texture = symbol->cell.texture,
                                   .shape = cache->quads.count - job->row.quads,
                                   .id = 1,
                                   .type = REEL_NODE_QUADS,
                                   .blend = node->blend,
                                   .how = how};
        cache->flat.count++;
    }
    reel_baked_quad quad = {.cell = &symbol->cell, .color = color * sizeof(reel_color_transform)};
    for (int i = 0; i < 4; i += 2)
        reel_float4_store(quad.corners + i, reel_affine_apply_two(reel_affine_from(&node->world),
                                                                  reel_float4_load(symbol->cell.corners + i)));
    job->failed |= !REEL_PUSH(&job->movie->allocator, &cache->quads, quad);
}

static void rows_describe(rows_job *job, reel_cached_node *cached, const reel_node *node, const reel_moment *moment,
                          const reel_instance *instance) {
    const reel_key_index *notes = moment->index->keys;
    bool is_mask = node->type == REEL_NODE_MASK, is_group = node->type == REEL_NODE_GROUP;
    bool wraps = !is_mask && instance->key != node->key;
    uint32_t shape_traits = wraps ? notes[instance->key].traits : 0;
    if (wraps) instance = instance->parent;
    const reel_key *key = &moment->data->keys.items[instance->key];
    *cached = (reel_cached_node){.matrix = key->matrix,
                                 .key = instance->key,
                                 .shape = is_group ? key->style : node->shape,
                                 .next_key = instance->next_key,
                                 .id = reel_key_id(moment, instance->key),
                                 .traits = notes[instance->key].traits | shape_traits,
                                 .shape_traits = shape_traits,
                                 .type = node->type,
                                 .blend = node->blend,
                                 .flags = node->flags,
                                 .level = (uint8_t)(instance->level - job->top_level)};
    if (node->type == REEL_NODE_LINK) cached->traits |= REEL_TRAIT_LINK;
    job->row.links_a_mask |= node->type == REEL_NODE_LINK && cached->traits & REEL_TRAIT_MASK;
    if (reel_node_is_instance(node)) job->row.parts += 1 + wraps;

    /* Of a group and its instance, the group has the colour if it has filters, and otherwise the instance has. */
    const reel_cached_nodes *tree = &job->cache->tree;
    reel_cached_node *before = tree->count > job->row.tree ? &tree->items[tree->count - 1] : NULL;
    bool is_grouped = before && before->type == REEL_NODE_GROUP, filtered = instance->style->filters.count > 0;
    /* What builds the instance again must take its group too. */
    if (is_grouped) before->traits |= before->shape_traits = shape_traits;
    bool is_colored = is_group ? filtered : !(is_grouped && filtered);
    cached->how |= is_colored ? REEL_CACHED_COLORED : REEL_CACHED_OWN_COLOR;
    if (is_colored) cached->color = rows_add_color(job, instance->color);
    if (!is_mask && !(node->flags & (REEL_NODE_FILTERED | REEL_NODE_IN_MASK)) && !cached->color &&
        reel_colors_equal(&node->color, job->cache->colors.items) && (!is_group || filtered))
        cached->how |= REEL_CACHED_PLAIN;
    if (cached->color || is_group) cached->how |= REEL_CACHED_TINTS;
    if (rows_is_still_slot(&moment->index->symbols[key->symbol]) && reel_node_is_instance(node) && !is_grouped &&
        !node->blend && !instance->hidden) {
        cached->how |= REEL_CACHED_SLOT;
        job->row.slots++;
    }
    if (instance->next_key == REEL_NONE) return;
    const reel_key *next = &moment->data->keys.items[instance->next_key];
    if (!is_group && reel_smooth_moves(&key->matrix, &next->matrix)) cached->how |= REEL_CACHED_MOVES;
    if (is_colored && !reel_colors_equal(instance->color, &moment->data->styles.items[next->style].color))
        cached->how |= REEL_CACHED_RECOLORS;
    if (node->type != REEL_NODE_LINK) job->row.is_still &= !is_group && cached->how < REEL_CACHED_MOVES;
}

static void rows_visit(void *user, reel_node *node, const reel_moment *moment, const reel_instance *instance) {
    rows_job *job = user;
    reel_row_cache *cache = job->cache;
    if (job->failed || rows_size(cache) > job->max_bytes) return;
    if ((job->failed = !REEL_RESERVE(&job->movie->allocator, &cache->tree, 1) ||
                       !REEL_RESERVE(&job->movie->allocator, &cache->flat, 1)))
        return;
    reel_cached_node *cached = &cache->tree.items[cache->tree.count];
    if (instance) {
        rows_describe(job, cached, node, moment, instance);
    } else {
        /* A scope's later marks go with its first, so that they are passed over together. */
        const reel_cached_node *first = &cache->tree.items[job->open.items[job->open.count - 1]];
        *cached = (reel_cached_node){.key = first->key, .type = node->type, .level = first->level};
        job->open.count -= node->type == REEL_NODE_END;
    }
    job->row.structure = reel_structure_add_node(job->row.structure, moment->data, node);
    job->latest[cached->level] = cache->tree.count;
    if (cached->level > 0) cached->up = (uint16_t)(cache->tree.count - job->latest[cached->level - 1]);
    cached->place = (reel_flat_place){(uint16_t)(cache->flat.count - job->row.flat),
                                      (uint16_t)(cache->quads.count - job->row.quads)};
    if (reel_node_opens(node) > 0) job->failed |= !REEL_PUSH(&job->movie->allocator, &job->open, cache->tree.count);
    cache->tree.count++;
    rows_add_flat(job, node, cached);
}

/* What rows are of: a sprite, or if `symbol` is REEL_NONE, an animation. */
typedef struct rows_subject {
    uint32_t symbol, animation;
} rows_subject;

static void rows_record_one(rows_job *job, rows_subject subject, uint32_t age) {
    reel_row_cache *cache = job->cache;
    reel_pose pose = {.movie = job->movie, .animation = subject.animation, .root = REEL_ROOT_KEEP};
    reel_instance sprite = {.style = job->movie->data.styles.items, .symbol = subject.symbol, .frame = REEL_NONE};
    reel_moment moment;
    reel_clip clip;
    reel_moment_begin_at(&moment, &pose, age, &clip);
    moment.looks_ahead = true;
    reel_clip_list_keys(&moment, &moment.index->timelines[clip.timeline], &clip);
    if (subject.symbol != REEL_NONE) {
        if (rows_is_still_slot(&moment.index->symbols[subject.symbol])) sprite.frame = age;
        reel_clip_open(&moment, &(reel_clip){.position.age = age}, &sprite, &clip);
    }
    job->top_level = subject.symbol != REEL_NONE;
    job->row = (reel_cached_row){cache->tree.count, cache->flat.count, cache->quads.count, .is_still = true};
    job->open.count = 0;
    reel_build_desc desc = {.visit = rows_visit, .user = job, .lane_is_linked = job->repeats.lane_is_linked};
    uint64_t keys = reel_build_clip(job->movie, &moment, &clip, &desc);
    job->keys_left -= keys < job->keys_left ? keys : job->keys_left;
    cache->rows.items[cache->rows.count++] = job->row;
}

/* Keeps nothing, and gives a period of 0, if it does not fit. */
static reel_cached_clip rows_record(rows_job *job, rows_subject subject, uint32_t timeline, reel_repeat repeat) {
    if (repeat.period == 0 || job->keys_left == 0 ||
        job->movie->index->timelines[timeline].content.nesting > REEL_CACHED_LEVELS)
        return (reel_cached_clip){0};
    reel_row_cache *cache = job->cache, before = *cache;
    uint32_t count = repeat.prefix + repeat.period;
    /* No one clip may take all the room, nor spend long on finding that it would. */
    size_t used = rows_size(cache), room = (job->max_bytes - used) / 4 * 3;
    job->failed |= !REEL_RESERVE(&job->movie->allocator, &cache->rows, count + 1);
    bool fits = !job->failed;
    for (uint32_t age = 0; fits && age < count; age++) {
        rows_record_one(job, subject, age);
        uint64_t size = rows_size(cache) - used + sizeof *cache->rows.items;
        fits = !job->failed && job->keys_left > 0 && size <= room && size * count / (age + 16) / 2 <= room &&
               cache->tree.count - job->row.tree <= UINT16_MAX;
    }
    if (fits) {
        cache->rows.items[cache->rows.count++] =
            (reel_cached_row){cache->tree.count, cache->flat.count, cache->quads.count, .is_still = true};
        return (reel_cached_clip){before.rows.count, repeat.prefix, repeat.period, false};
    }
    cache->rows.count = before.rows.count;
    cache->tree.count = before.tree.count;
    cache->flat.count = before.flat.count;
    cache->quads.count = before.quads.count;
    cache->colors.count = before.colors.count;
    return (reel_cached_clip){0};
}

/* Records the sprites in a timeline that its own rows, if it has any, do not hold. */
static void rows_inside(rows_job *job, uint32_t timeline, bool has_rows) {
    const reel_movie_data *data = &job->movie->data;
    reel_pose_index *index = job->movie->index;
    reel_range lanes = data->timelines.items[timeline].lanes;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        if (has_rows && !job->repeats.lane_is_linked[lane]) continue;
        reel_range keys = data->lanes.items[lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count && !job->failed && job->keys_left > 0; i++) {
            uint32_t symbol = data->keys.items[i].symbol, inner = index->symbols[symbol].timeline;
            if (inner == REEL_NONE || job->visited[inner] || rows_is_still_slot(&index->symbols[symbol])) continue;
            job->visited[inner] = true;
            reel_timeline_index *notes = &index->timelines[inner];
            bool is_one_node = notes->wraps_shapes && data->timelines.items[inner].lanes.count <= 1;
            if (!notes->has_grid && !is_one_node)
                notes->cached =
                    rows_record(job, (rows_subject){symbol, 0}, inner, reel_sprite_repeat(&job->repeats, inner));
            rows_inside(job, inner, notes->cached.period > 0);
        }
    }
}

/* Only the first animation that shows a clip alone has it in its own rows. The others share the clip's. */
static bool rows_claim_lone_clip(rows_job *job, uint32_t timeline) {
    const reel_movie_data *data = &job->movie->data;
    reel_range lanes = data->timelines.items[timeline].lanes;
    if (lanes.count == 0 || data->lanes.items[lanes.first].keys.count == 0) return false;
    bool *claimed = &job->claimed[data->keys.items[data->lanes.items[lanes.first].keys.first].symbol];
    bool was_claimed = *claimed;
    *claimed = true;
    return !was_claimed;
}

static void rows_animation(rows_job *job, uint32_t animation) {
    uint32_t timeline = job->movie->data.animations.items[animation].timeline;
    reel_animation_index *notes = job->movie->index->animations;
    if (job->root_of[timeline] > 0) {
        notes[animation].cached = notes[job->root_of[timeline] - 1].cached;
        return;
    }
    job->root_of[timeline] = animation + 1;
    reel_repeat repeat = reel_animation_repeat(&job->repeats, animation);
    if (job->movie->data.timelines.items[timeline].lanes.count > 1 ||
        (!repeat.has_links && rows_claim_lone_clip(job, timeline)))
        notes[animation].cached = rows_record(job, (rows_subject){REEL_NONE, animation}, timeline, repeat);
    rows_inside(job, timeline, notes[animation].cached.period > 0);
}

/* Gives a still slot a row for each of its frames. */
static void rows_skins(rows_job *job, uint32_t symbol) {
    uint32_t timeline = job->movie->index->symbols[symbol].timeline;
    if (!rows_is_still_slot(&job->movie->index->symbols[symbol]) || job->visited[timeline]) return;
    job->visited[timeline] = true;
    reel_timeline_index *notes = &job->movie->index->timelines[timeline];
    notes->cached =
        rows_record(job, (rows_subject){symbol, 0}, timeline, (reel_repeat){.period = notes->playhead.frame_count});
    notes->cached.by_frame = true;
}

void reel_row_cache_free(reel_movie *movie) {
    reel_row_cache *cache = movie->index ? movie->index->cache : NULL;
    if (!cache) return;
    void *blocks[] = {cache->rows.items,  cache->tree.items,   cache->flat.items,
                      cache->quads.items, cache->colors.items, cache};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(&movie->allocator, blocks[i]);
    movie->index->cache = NULL;
    for (uint32_t i = 0; i < movie->data.timelines.count; i++) movie->index->timelines[i].cached.period = 0;
    for (uint32_t i = 0; i < movie->data.animations.count; i++) movie->index->animations[i].cached.period = 0;
}

/* Gives back the room that an array grew into and did not fill. Returns the array, which is then never NULL. */
static void *rows_trim(rows_job *job, void *items, uint32_t count, size_t item_size) {
    void *trimmed = job->failed ? NULL : reel_resize(&job->movie->allocator, items, (size_t)count + 1, item_size);
    job->failed = !trimmed;
    return trimmed ? trimmed : items;
}

#define ROWS_TRIM(job, array) ((array).items = rows_trim(job, (array).items, (array).count, sizeof *(array).items))

static void rows_fill(rows_job *job) {
    const reel_movie *movie = job->movie;
    job->failed = !REEL_PUSH(&movie->allocator, &job->cache->colors, reel_color_identity());
    for (uint32_t i = 0; i < movie->root_animation_count && !job->failed; i++) rows_animation(job, i);
    for (uint32_t i = 0; i < movie->suggested.count && !job->failed; i++)
        rows_animation(job, movie->suggested.items[i]);
    for (uint32_t i = 0; i < movie->data.symbols.count && !job->failed; i++) rows_skins(job, i);
    ROWS_TRIM(job, job->cache->rows);
    ROWS_TRIM(job, job->cache->tree);
    ROWS_TRIM(job, job->cache->flat);
    ROWS_TRIM(job, job->cache->quads);
    ROWS_TRIM(job, job->cache->colors);
}

bool reel_movie_precompute(reel_movie *movie, size_t max_bytes, reel_error *err) {
    reel_row_cache_free(movie);
    if (max_bytes <= ROWS_FIXED_BYTES) return true;
    max_bytes -= ROWS_FIXED_BYTES;
    const reel_allocator *allocator = &movie->allocator;
    uint32_t timelines = movie->data.timelines.count;
    rows_job job = {.movie = movie, .max_bytes = max_bytes, .keys_left = max_bytes / ROWS_BYTES_PER_KEY};
    job.cache = movie->index->cache = reel_allocate(allocator, 1, sizeof *job.cache);
    job.visited = reel_allocate(allocator, (size_t)timelines + movie->data.symbols.count, sizeof *job.visited);
    job.claimed = job.visited ? job.visited + timelines : NULL;
    job.root_of = reel_allocate(allocator, timelines, sizeof *job.root_of);
    job.repeats = (reel_repeats){movie, reel_allocate(allocator, timelines, sizeof(reel_repeat)),
                                 reel_allocate(allocator, movie->data.lanes.count, sizeof(bool))};
    job.failed = !job.cache || !job.visited || !job.root_of || !job.repeats.timelines || !job.repeats.lane_is_linked;
    if (!job.failed) rows_fill(&job);
    void *blocks[] = {job.visited, job.root_of, job.repeats.timelines, job.repeats.lane_is_linked, job.open.items};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(allocator, blocks[i]);
    if (!job.failed) return true;
    reel_row_cache_free(movie);
    return reel_fail_memory(err, reel_movie_name(movie));
}
