/* Choosing the clips that are worth a tape, and recording them. */
#include "base/error.h"
#include "movie/pose/rhythm.h"
#include "movie/pose/tape.h"
#include "movie/pose/walk.h"
#include "reel/player.h"

/* Recording stops after looking at one key for every so many bytes of its budget, whatever came of it. */
enum { PRECOMPUTE_BYTES_PER_KEY = 16 };
/* A quad shares its colour if it is one of the last so many. */
enum { PRECOMPUTE_RECENT_COLORS = 16 };
/* The arrays themselves, and the spare item that each is trimmed to. */
enum {
    PRECOMPUTE_FIXED_BYTES = sizeof(reel_tapes) + sizeof(uint32_t) + sizeof(reel_tape_step) + sizeof(reel_tape_quad) +
                             sizeof(reel_color_transform) + sizeof(reel_entry)
};

typedef struct precompute_job {
    reel_movie *movie;
    reel_tapes *tapes;
    reel_rhythms rhythms;
    bool *visited; /* For each timeline. */
    size_t max_bytes;
    uint64_t keys_left;
    uint32_t first_step; /* Of the frame being recorded. */
    uint32_t skipped;    /* How many masks and groups are open inside a transparent group, itself included. */
    bool in_mask_shape, failed;
} precompute_job;

static size_t precompute_size(const reel_tapes *tapes) {
    return tapes->frames.count * sizeof *tapes->frames.items + tapes->steps.count * sizeof *tapes->steps.items +
           tapes->quads.count * sizeof *tapes->quads.items + tapes->colors.count * sizeof *tapes->colors.items +
           tapes->entries.count * sizeof *tapes->entries.items;
}

/* The step `back` places before the next, if this frame has one there of this type. */
static reel_tape_step *precompute_step(const precompute_job *job, uint32_t back, reel_tape_step_type type) {
    if (job->tapes->steps.count - job->first_step < back) return NULL;
    reel_tape_step *step = &job->tapes->steps.items[job->tapes->steps.count - back];
    return step->type == type ? step : NULL;
}

/* Likewise, the group that such a step begins. */
static const reel_entry *precompute_group(const precompute_job *job, uint32_t back) {
    const reel_tape_step *step = precompute_step(job, back, REEL_TAPE_GROUP);
    return step ? &job->tapes->entries.items[step->first] : NULL;
}

static void precompute_add_step(precompute_job *job, reel_tape_step step) {
    reel_tape_step *last = step.type == REEL_TAPE_QUADS ? precompute_step(job, 1, REEL_TAPE_QUADS) : NULL;
    if (last && last->texture == step.texture && last->blend == step.blend && last->count <= UINT16_MAX - step.count) {
        last->count += step.count;
    } else {
        job->failed |= !REEL_PUSH(&job->movie->allocator, &job->tapes->steps, step);
    }
}

static void precompute_add_entry(precompute_job *job, const reel_entry *entry) {
    precompute_add_step(
        job, (reel_tape_step){.first = job->tapes->entries.count, .type = entry->type, .blend = entry->blend});
    job->failed |= !REEL_PUSH(&job->movie->allocator, &job->tapes->entries, *entry);
}

static bool precompute_same_colors(const reel_color_transform *a, const reel_color_transform *b) {
    bool same = true;
    for (int i = 0; i < 4; i++) same &= a->multiply[i] == b->multiply[i] && a->add[i] == b->add[i];
    return same;
}

static uint32_t precompute_add_color(precompute_job *job, const reel_color_transform *color) {
    reel_tapes *tapes = job->tapes;
    uint32_t count = tapes->colors.count;
    for (uint32_t i = 0; i < count && i < PRECOMPUTE_RECENT_COLORS; i++) {
        if (precompute_same_colors(&tapes->colors.items[count - 1 - i], color)) return count - 1 - i;
    }
    job->failed |= !REEL_PUSH(&job->movie->allocator, &tapes->colors, *color);
    return count;
}

static void precompute_add_shape(precompute_job *job, const reel_entry *shape) {
    const reel_movie *movie = job->movie;
    reel_tint tint = reel_tint_from(&shape->color);
    if (!job->in_mask_shape && reel_tint_is_clear(&tint)) return;
    reel_range fitting = reel_variants_that_fit(&movie->data, shape->symbol, shape->ratio, job->in_mask_shape);
    if (fitting.count == 0) return;
    const reel_variant *variant = &movie->data.variants.items[fitting.first];
    bool shows_underlay = variant->underlay_layers > 0 && reel_tint_is_faded(&tint) && !job->in_mask_shape;
    if (fitting.count > 1 || reel_variant_tiles(variant).count != 1 || shows_underlay || shape->crop.width > 0) {
        precompute_add_entry(job, shape);
        return;
    }
    const reel_cell *cell = &movie->index->cells[variant->images.first];
    reel_tape_quad quad = {.image = variant->images.first, .color = precompute_add_color(job, &shape->color)};
    for (int i = 0; i < 4; i++) quad.corners[i] = reel_matrix_apply(shape->matrix, cell->corners[i]);
    precompute_add_step(job, (reel_tape_step){cell->texture, job->tapes->quads.count, 1, .type = REEL_TAPE_QUADS});
    job->failed |= !REEL_PUSH(&movie->allocator, &job->tapes->quads, quad);
}

/* Drops a group that is empty, or that only gives one quad its blend mode. The draw list would do so on every frame. */
static void precompute_end(precompute_job *job) {
    reel_tapes *tapes = job->tapes;
    const reel_tape_step *last = precompute_step(job, 1, REEL_TAPE_QUADS);
    const reel_entry *group = precompute_group(job, 2);
    if (precompute_group(job, 1)) {
        tapes->steps.count--;
        tapes->entries.count--;
    } else if (last && last->count == 1 && last->blend == REEL_BLEND_NORMAL && group && reel_entry_shows(group) &&
               job->movie->data.styles.items[group->filters.style].filters.count == 0) {
        reel_tape_step quad = *last;
        quad.blend = group->blend == REEL_BLEND_LAYER ? REEL_BLEND_NORMAL : group->blend;
        tapes->steps.count -= 2;
        tapes->entries.count--;
        precompute_add_step(job, quad);
    } else {
        precompute_add_step(job, (reel_tape_step){.type = REEL_TAPE_END});
    }
}

static bool precompute_must_stop(const precompute_job *job) {
    return job->failed || precompute_size(job->tapes) > job->max_bytes;
}

static void precompute_read(void *user, const reel_moment *moment, const reel_entry *entry,
                            const reel_instance *instance) {
    (void)moment;
    (void)instance;
    precompute_job *job = user;
    if (precompute_must_stop(job)) return;
    reel_tint tint = reel_tint_from(&entry->color);
    if (job->skipped > 0 || (entry->type == REEL_ENTRY_GROUP && reel_tint_is_clear(&tint))) {
        job->skipped += entry->type == REEL_ENTRY_GROUP || entry->type == REEL_ENTRY_MASK;
        job->skipped -= entry->type == REEL_ENTRY_END;
    } else if (entry->type == REEL_ENTRY_SHAPE) {
        precompute_add_shape(job, entry);
    } else if (entry->type == REEL_ENTRY_END) {
        precompute_end(job);
    } else if (entry->type == REEL_ENTRY_GROUP) {
        precompute_add_entry(job, entry);
    } else {
        job->in_mask_shape = entry->type == REEL_ENTRY_MASK;
        precompute_add_step(job, (reel_tape_step){.type = entry->type});
    }
}

static bool precompute_choose(void *user, uint32_t key) {
    precompute_job *job = user;
    if (precompute_must_stop(job)) return false;
    if (!job->rhythms.lane_is_live[job->movie->index->keys[key].lane]) return true;
    precompute_add_step(job, (reel_tape_step){.type = REEL_TAPE_LIVE, .first = key});
    return false;
}

/* What a tape is of: a sprite, or if `symbol` is REEL_NONE, an animation. */
typedef struct precompute_subject {
    uint32_t symbol, animation, timeline;
} precompute_subject;

static void precompute_frame(precompute_job *job, precompute_subject subject, uint32_t age) {
    reel_pose pose = {.movie = job->movie, .animation = subject.animation, .root = REEL_ROOT_KEEP};
    reel_instance sprite = {.style = job->movie->data.styles.items, .symbol = subject.symbol, .frame = REEL_NONE};
    reel_moment moment;
    reel_clip clip;
    reel_moment_begin_at(&moment, &pose, age, &clip);
    if (subject.symbol != REEL_NONE) reel_clip_open(&moment, &(reel_clip){.position.age = age}, &sprite, &clip);
    job->first_step = job->tapes->frames.items[job->tapes->frames.count++] = job->tapes->steps.count;
    job->skipped = 0;
    job->in_mask_shape = false;
    uint64_t keys = reel_clip_read(&moment, &clip, precompute_choose, precompute_read, job);
    job->keys_left -= keys < job->keys_left ? keys : job->keys_left;
}

/* Keeps nothing, and gives a tape without a period, if it does not fit. */
static reel_tape precompute_record(precompute_job *job, precompute_subject subject, reel_rhythm rhythm) {
    if (rhythm.period == 0) return (reel_tape){0};
    reel_tapes *tapes = job->tapes, before = *tapes;
    uint32_t frames = rhythm.prefix + rhythm.period;
    /* No one clip may take all the room, nor spend long on finding that it would. */
    size_t used = precompute_size(tapes), room = (job->max_bytes - used) / 4 * 3;
    job->failed |= !REEL_RESERVE(&job->movie->allocator, &tapes->frames, frames + 1);
    bool fits = !job->failed;
    for (uint32_t age = 0; fits && age < frames; age++) {
        precompute_frame(job, subject, age);
        uint64_t size = precompute_size(tapes) - used + sizeof *tapes->frames.items;
        fits = !job->failed && job->keys_left > 0 && size <= room && size * frames / (age + 16) / 2 <= room;
    }
    if (!fits) {
        tapes->frames.count = before.frames.count;
        tapes->steps.count = before.steps.count;
        tapes->quads.count = before.quads.count;
        tapes->colors.count = before.colors.count;
        tapes->entries.count = before.entries.count;
        return (reel_tape){0};
    }
    tapes->frames.items[tapes->frames.count++] = tapes->steps.count;
    const reel_symbol_index *content = &job->movie->index->timelines[subject.timeline].content;
    uint32_t traits = (content->traits | content->inner_traits) & REEL_TRAITS_OF_OPTIONS;
    return (reel_tape){before.frames.count, rhythm.prefix, rhythm.period, REEL_TRAIT_ANY | traits};
}

/* Records the sprites in a timeline that its own tape, which may have no period, does not hold. */
static void precompute_inside(precompute_job *job, uint32_t timeline, const reel_tape *tape) {
    const reel_movie_data *data = &job->movie->data;
    reel_pose_index *index = job->movie->index;
    reel_range lanes = data->timelines.items[timeline].lanes;
    for (uint32_t lane = lanes.first; lane < lanes.first + lanes.count; lane++) {
        if (tape->period > 0 && !job->rhythms.lane_is_live[lane]) continue;
        reel_range keys = data->lanes.items[lane].keys;
        for (uint32_t i = keys.first; i < keys.first + keys.count && !job->failed && job->keys_left > 0; i++) {
            const reel_symbol_index *symbol = &index->symbols[data->keys.items[i].symbol];
            if (symbol->timeline == REEL_NONE || job->visited[symbol->timeline]) continue;
            job->visited[symbol->timeline] = true;
            if (!(symbol->still_traits & REEL_TRAIT_LIVE)) continue;
            precompute_subject sprite = {.symbol = data->keys.items[i].symbol, .timeline = symbol->timeline};
            reel_timeline_index *notes = &index->timelines[symbol->timeline];
            if (!notes->has_grid) {
                notes->tape = precompute_record(job, sprite, reel_sprite_rhythm(&job->rhythms, symbol->timeline));
            }
            precompute_inside(job, symbol->timeline, &notes->tape);
        }
    }
}

static void precompute_animation(precompute_job *job, uint32_t animation) {
    uint32_t timeline = job->movie->data.animations.items[animation].timeline;
    if (job->visited[timeline]) return;
    job->visited[timeline] = true;
    reel_animation_index *notes = &job->movie->index->animations[animation];
    reel_tape *tape = &notes->tape;
    reel_rhythm rhythm = reel_animation_rhythm(&job->rhythms, animation);
    notes->prefix = rhythm.prefix;
    notes->period = rhythm.has_live_lanes ? 0 : rhythm.period;
    /* A lone clip is better recorded by itself, for every animation and root option that shows it. */
    if (job->movie->data.timelines.items[timeline].lanes.count > 1) {
        precompute_subject subject = {REEL_NONE, animation, timeline};
        *tape = precompute_record(job, subject, rhythm);
    }
    precompute_inside(job, timeline, tape);
}

static void precompute_forget(reel_movie *movie) {
    reel_tapes_destroy(movie->index->tapes, &movie->allocator);
    movie->index->tapes = NULL;
    for (uint32_t i = 0; i < movie->data.timelines.count; i++) movie->index->timelines[i].tape = (reel_tape){0};
    for (uint32_t i = 0; i < movie->data.animations.count; i++) movie->index->animations[i].tape = (reel_tape){0};
}

/* Gives back the room that an array grew into and did not fill. Returns the array, which is then never NULL. */
static void *precompute_trim(precompute_job *job, void *items, uint32_t count, size_t item_size) {
    void *trimmed = job->failed ? NULL : reel_resize(&job->movie->allocator, items, (size_t)count + 1, item_size);
    job->failed = !trimmed;
    return trimmed ? trimmed : items;
}

#define PRECOMPUTE_TRIM(job, array) \
    ((array).items = precompute_trim(job, (array).items, (array).count, sizeof *(array).items))

bool reel_movie_precompute(reel_movie *movie, size_t max_bytes, reel_error *err) {
    precompute_forget(movie);
    if (max_bytes <= PRECOMPUTE_FIXED_BYTES) return true;
    max_bytes -= PRECOMPUTE_FIXED_BYTES;
    const reel_allocator *allocator = &movie->allocator;
    precompute_job job = {.movie = movie, .max_bytes = max_bytes, .keys_left = max_bytes / PRECOMPUTE_BYTES_PER_KEY};
    job.tapes = movie->index->tapes = reel_allocate(allocator, 1, sizeof *job.tapes);
    job.visited = reel_allocate(allocator, movie->data.timelines.count, sizeof(bool));
    job.rhythms = (reel_rhythms){movie, reel_allocate(allocator, movie->data.timelines.count, sizeof(reel_rhythm)),
                                 reel_allocate(allocator, movie->data.lanes.count, sizeof(bool))};
    job.failed = !job.tapes || !job.visited || !job.rhythms.timelines || !job.rhythms.lane_is_live;
    for (uint32_t i = 0; i < movie->root_animation_count && !job.failed; i++) precompute_animation(&job, i);
    for (uint32_t i = 0; i < movie->suggested.count && !job.failed; i++)
        precompute_animation(&job, movie->suggested.items[i]);
    if (!job.failed) {
        PRECOMPUTE_TRIM(&job, job.tapes->frames);
        PRECOMPUTE_TRIM(&job, job.tapes->steps);
        PRECOMPUTE_TRIM(&job, job.tapes->quads);
        PRECOMPUTE_TRIM(&job, job.tapes->colors);
        PRECOMPUTE_TRIM(&job, job.tapes->entries);
    }
    reel_free(allocator, job.visited);
    reel_free(allocator, job.rhythms.timelines);
    reel_free(allocator, job.rhythms.lane_is_live);
    if (!job.failed) return true;
    precompute_forget(movie);
    return reel_fail_memory(err, reel_movie_name(movie));
}
