/* Plays a timeline's place and remove tags, one depth at a time, and records what is there as keys. */
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "convert/timeline_context.h"

enum { MAX_TOGGLED_KEYS = 1000000 };
/* Flash Player clamps a wider blur to this. */
static const float MAX_BLUR = 255;

/* The object at one depth. */
typedef struct depth_slot {
    bool occupied; /* True even if the object cannot be shown, and so has no symbol. */
    bool is_morph, is_clip, is_cached;
    bool survives_rewind;
    bool style_changed;
    bool in_hidden_clip; /* A script of this timeline has hidden the whole clip. */
    uint16_t character, ratio;
    reel_style style; /* As authored. */
    reel_key key;     /* Its `start` and `duration` are not used. */
} depth_slot;

static reel_matrix to_matrix(swf_matrix m) {
    return (reel_matrix){m.a, m.b, m.c, m.d, (float)m.tx / SWF_TWIPS, (float)m.ty / SWF_TWIPS};
}

static reel_color_transform to_color(const swf_color_transform *color) {
    reel_color_transform result;
    for (int i = 0; i < 4; i++) {
        result.multiply[i] = (float)color->multiply[i] / 256;
        result.add[i] = (float)color->add[i] / 255;
    }
    return result;
}

static reel_movie_filter to_filter(const swf_filter *filter, uint32_t first_value) {
    swf_color color = filter->color, highlight = filter->highlight;
    reel_movie_filter row = {.angle = filter->angle, .distance = filter->distance, .swf_flags = filter->flags};
    row.filter = (reel_filter){
        .type = (uint8_t)filter->type,
        .color = {color.r, color.g, color.b, color.a},
        .highlight = {highlight.r, highlight.g, highlight.b, highlight.a},
        .blur_x = fminf(filter->blur_x, MAX_BLUR),
        .blur_y = fminf(filter->blur_y, MAX_BLUR),
        .strength = filter->strength,
        .first_value = first_value,
        .value_count = filter->value_count,
    };
    return row;
}

static bool add_filters(timeline_context *context, const swf_change *change, reel_range *range) {
    reel_movie_filter filters[UINT8_MAX];
    uint32_t value_count = 0;
    for (uint32_t i = 0; i < change->filter_count; i++) {
        filters[i] = to_filter(&change->filters[i], value_count);
        value_count += change->filters[i].value_count;
    }
    float *values = reel_allocate(context->allocator, value_count, sizeof *values);
    for (uint32_t i = 0; values && i < change->filter_count; i++) {
        const reel_filter *filter = &filters[i].filter;
        if (filter->value_count == 0) continue;
        memcpy(values + filter->first_value, change->filters[i].values, filter->value_count * sizeof *values);
    }
    bool ok = values && reel_builder_filters(context->builder, filters, change->filter_count, values, range);
    reel_free(context->allocator, values);
    return ok || timeline_no_memory(context);
}

static void note_unshown(timeline_context *context, const swf_change *change, const swf_character *character) {
    timeline_skip *skip = &context->undefined;
    if (character && character->kind == SWF_DAMAGED) return;
    if (character && character->kind == SWF_VIDEO) skip = &context->video;
    if (character && character->kind == SWF_IMPORT) skip = &context->imported;
    timeline_note_skip(context, skip, change->frame, change->character, character ? character->name : "");
}

/* A new character starts a new instance, even if it inherits the old one's matrix and colour. */
static void set_character(timeline_context *context, depth_slot *slot, const swf_change *change) {
    const swf_character *character = swf_find(context->swf, change->character);
    uint32_t symbol = context->symbol_of_id[change->character];
    slot->character = change->character;
    slot->is_morph = character && character->kind == SWF_MORPH;
    slot->is_clip = character && timeline_is_clip(character);
    slot->key.symbol = symbol ? symbol - 1 : REEL_NONE;
    slot->key.placed = change->frame;
    slot->style_changed = true;
    if (!symbol) note_unshown(context, change, character);
}

/* An instance gets its name and its clip depth when it is placed. Flash Player ignores them in a later move. */
static bool start_instance(timeline_context *context, depth_slot *slot, const swf_change *change) {
    *slot = (depth_slot){.occupied = true, .style.color = reel_color_identity(), .key.matrix = reel_matrix_identity()};
    set_character(context, slot, change);
    if (change->flags & SWF_HAS_CLIP_DEPTH) slot->style.clip_depth = change->clip_depth;
    return !(change->flags & SWF_HAS_NAME) || reel_builder_string(context->builder, change->name, &slot->style.name) ||
           timeline_no_memory(context);
}

static bool apply_change(timeline_context *context, depth_slot *slot, const swf_change *change) {
    uint32_t flags = change->flags;
    if (flags & (SWF_REMOVE | SWF_OVERWRITE)) slot->occupied = false;
    if ((flags & (SWF_HAS_CLASS | SWF_HAS_CHARACTER | SWF_MOVE)) == SWF_HAS_CLASS) {
        timeline_note_skip(context, &context->imported, change->frame, 0, change->class_name);
    }
    /* Flash ignores a move at an empty depth, and a placement at an occupied one. */
    if (!(flags & (SWF_MOVE | SWF_HAS_CHARACTER)) || ((flags & SWF_MOVE) != 0) != slot->occupied) return true;
    if (!slot->occupied) {
        if (!start_instance(context, slot, change)) return false;
    } else if ((flags & SWF_HAS_CHARACTER) && change->character != slot->character && !slot->is_clip) {
        set_character(context, slot, change); /* Flash replaces a graphic, but never a clip. */
    }

    if (flags & SWF_HAS_MATRIX) slot->key.matrix = to_matrix(change->matrix);
    if (flags & SWF_HAS_COLOR) slot->style.color = to_color(&change->color);
    if (flags & SWF_HAS_RATIO) slot->ratio = change->ratio;
    if (flags & SWF_HAS_BLEND) slot->style.blend = change->blend;
    if (flags & SWF_HAS_VISIBLE) slot->style.hidden = !change->visible;
    if (slot->key.placed == change->frame && context->starts_hidden[slot->character]) slot->style.hidden = true;
    if (flags & SWF_HAS_CACHED) slot->is_cached = change->cached;
    if (flags & SWF_OPAQUE) timeline_note_skip(context, &context->opaque, change->frame, slot->character, "");
    slot->style_changed |= flags & ~(SWF_MOVE | SWF_HAS_MATRIX);
    return !(flags & SWF_HAS_FILTERS) || add_filters(context, change, &slot->style.filters);
}

static bool looks_the_same(const reel_key *a, const reel_key *b) {
    reel_matrix m = a->matrix, n = b->matrix;
    return a->symbol == b->symbol && a->style == b->style && a->placed == b->placed && m.a == n.a && m.b == n.b &&
           m.c == n.c && m.d == n.d && m.tx == n.tx && m.ty == n.ty;
}

/* A clip with cacheAsBitmap is drawn as one picture, just as a filtered one is, so it gets a filter that does
 * nothing. */
static bool store_style(timeline_context *context, depth_slot *slot) {
    static const swf_filter no_blur = {.type = REEL_FILTER_BLUR};
    reel_style style = slot->style;
    style.ratio = slot->is_morph ? slot->ratio : 0;
    if (slot->survives_rewind) style.ratio = (uint16_t)MIN(slot->ratio + 1, UINT16_MAX);
    style.hidden |= slot->in_hidden_clip;
    slot->style_changed = false;
    if (slot->is_cached && slot->is_clip && !style.clip_depth && style.filters.count == 0 &&
        !add_filters(context, &(swf_change){.filters = &no_blur, .filter_count = 1}, &style.filters)) {
        return false;
    }
    return reel_builder_style(context->builder, &style, &slot->key.style) || timeline_no_memory(context);
}

/* Records that the slot is shown from `start` up to `end`. */
static bool show_slot(timeline_context *context, depth_slot *slot, uint32_t start, uint32_t end, reel_lane *lane) {
    reel_draft *draft = &context->draft;
    if (!slot->occupied || start == end) return true;
    if (start < draft->first_shown) draft->first_shown = start;
    if (slot->key.symbol == REEL_NONE) return true;
    if (slot->style_changed && !store_style(context, slot)) return false;
    reel_key *last = lane->keys.count ? &draft->keys.items[draft->keys.count - 1] : NULL;
    if (last && last->start + last->duration == start && looks_the_same(last, &slot->key)) {
        last->duration = end - last->start;
        return true;
    }
    slot->key.start = start;
    slot->key.duration = end - start;
    lane->keys.count++;
    return TIMELINE_PUSH(context, &draft->keys, slot->key);
}

/* Calls show_slot() for each span of frames between the scripts that hide or show the object. */
static bool show_toggled(timeline_context *context, depth_slot *slot, uint32_t start, uint32_t end, reel_lane *lane) {
    if (context->toggles.count == 0 || !slot->occupied) return show_slot(context, slot, start, end, lane);
    for (uint32_t until; start < end; start = until) {
        const timeline_toggle *clip, *own = NULL;
        until = MIN(end, reel_toggle_around(context, 0, start, &clip));
        uint32_t next = slot->style.name ? reel_toggle_around(context, slot->style.name, start, &own) : REEL_NONE;
        if (next < until) until = next;
        if (own && own->frame == start) slot->style.hidden = own->hidden;
        slot->in_hidden_clip = clip && clip->hidden;
        slot->style_changed = true;
        if (!show_slot(context, slot, start, until, lane)) return false;
        /* A few scripts can cut every lane into many keys. */
        if (until < end && ++context->toggled_keys > MAX_TOGGLED_KEYS) {
            return reel_fail(context->err, REEL_OVER_LIMIT,
                             "%s: its scripts hide and show things more often than the limit of %d times",
                             context->swf->file, MAX_TOGGLED_KEYS);
        }
    }
    return true;
}

/* When a timeline jumps back, Flash keeps a clip that has the same character and ratio there. Animate gives each
 * placement a ratio of its own, but other tools do not. */
static gpointer clip_identity(uint16_t character, uint16_t ratio) {
    return GUINT_TO_POINTER((guint)character << 16 | ratio);
}

/* Counts the placements of each clip_identity() at one depth. Returns NULL if no clip is placed, or the depth has only
 * one change. */
static GHashTable *count_clips(const timeline_context *context, const swf_timeline *timeline, uint32_t first,
                               const uint32_t *next) {
    if (next[first] == REEL_NONE) return NULL; /* One change cannot place a clip twice. */
    GHashTable *counts = NULL;
    for (uint32_t i = first; i != REEL_NONE; i = next[i]) {
        const swf_change *change = &timeline->changes[i];
        if ((change->flags & (SWF_MOVE | SWF_HAS_CHARACTER)) != SWF_HAS_CHARACTER) continue;
        const swf_character *character = swf_find(context->swf, change->character);
        if (!character || character->kind != SWF_SPRITE) continue;
        if (!counts) counts = g_hash_table_new(NULL, NULL);
        gpointer identity = clip_identity(change->character, change->flags & SWF_HAS_RATIO ? change->ratio : 0);
        g_hash_table_insert(counts, identity,
                            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(counts, identity)) + 1));
    }
    return counts;
}

/* Makes the lane of one depth. `next` links that depth's changes, from `first` to REEL_NONE. */
static bool draft_lane(timeline_context *context, const swf_timeline *timeline, uint32_t first, const uint32_t *next) {
    reel_lane lane = {.depth = timeline->changes[first].depth, .keys.first = context->draft.keys.count};
    depth_slot slot = {0};
    GHashTable *clips = count_clips(context, timeline, first, next);
    bool ok = true;
    for (uint32_t i = first; ok && i != REEL_NONE; i = next[i]) {
        uint32_t until = next[i] == REEL_NONE ? timeline->frame_count : timeline->changes[next[i]].frame;
        ok = apply_change(context, &slot, &timeline->changes[i]);
        slot.survives_rewind =
            clips && GPOINTER_TO_UINT(g_hash_table_lookup(clips, clip_identity(slot.character, slot.ratio))) > 1;
        ok = ok && show_toggled(context, &slot, timeline->changes[i].frame, until, &lane);
    }
    if (clips) g_hash_table_destroy(clips);
    return ok && (lane.keys.count == 0 || TIMELINE_PUSH(context, &context->draft.lanes, lane));
}

static int compare_u64(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

bool reel_draft_keys(timeline_context *context, const swf_timeline *timeline) {
    uint32_t *next = reel_resize(context->allocator, NULL, timeline->change_count + 1, sizeof *next);
    REEL_ARRAY(uint64_t) firsts = {0}; /* A depth in the high half, and its first change in the low. */
    bool ok = next || timeline_no_memory(context);
    for (uint32_t i = 0; ok && i < timeline->change_count; i++) {
        uint64_t depth = timeline->changes[i].depth;
        uint32_t *last = &context->last_at_depth[depth];
        if (*last) next[*last - 1] = i;
        if (!*last) ok = TIMELINE_PUSH(context, &firsts, depth << 32 | i);
        next[i] = REEL_NONE;
        *last = i + 1;
    }
    if (firsts.count > 1) qsort(firsts.items, firsts.count, sizeof *firsts.items, compare_u64);
    for (uint32_t i = 0; ok && i < firsts.count; i++) {
        context->last_at_depth[firsts.items[i] >> 32] = 0;
        ok = draft_lane(context, timeline, (uint32_t)firsts.items[i], next);
    }
    REEL_ARRAY_FREE(context->allocator, &firsts);
    reel_free(context->allocator, next);
    return ok;
}
