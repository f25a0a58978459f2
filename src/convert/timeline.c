/* Chooses the symbols of a movie, and converts the timeline of each sprite and then the root's. */
#include <stdio.h>
#include <string.h>

#include "convert/timeline_context.h"
#include "movie/check.h"

enum { ID_COUNT = 65536, DEPTH_COUNT = 65536 };

static bool can_be_shown(const swf_character *character) {
    return character->kind != SWF_FONT && character->kind < SWF_SOUND;
}

/* A queue of the kept clips, whose children must be kept too. */
typedef struct clip_queue {
    const swf_character **clips;
    uint32_t count, done;
    bool any_kept;
} clip_queue;

static void keep_symbol(timeline_context *context, const swf_character *character, clip_queue *queue) {
    if (!character || !can_be_shown(character) || context->symbol_of_id[character->id]) return;
    context->symbol_of_id[character->id] = 1;
    queue->any_kept = true;
    if (timeline_is_clip(character)) queue->clips[queue->count++] = character;
}

static void keep_placed(timeline_context *context, const swf_timeline *timeline, clip_queue *queue) {
    for (uint32_t i = 0; i < timeline->change_count; i++) {
        const swf_change *change = &timeline->changes[i];
        if ((change->flags & SWF_HAS_CHARACTER) && !context->symbol_of_id[change->character])
            keep_symbol(context, swf_find(context->swf, change->character), queue);
    }
}

static bool is_name(const char *known, const char *name) {
    return strcmp(known, name) == 0 || (timeline_has_prefix(known, "anim_") && strcmp(known + 5, name) == 0);
}

/* Whether `name` is `symbol`, alone or before a slash. */
static bool starts_with_symbol(const char *name, const char *symbol) {
    return symbol[0] && timeline_has_prefix(name, symbol) && (!name[strlen(symbol)] || name[strlen(symbol)] == '/');
}

/* Whether reel_movie_find_animation() could mean this symbol, or would find the name ambiguous because of it. */
static bool may_be_meant(const swf_character *character, const char *name) {
    char id[8];
    snprintf(id, sizeof id, "%u", character->id);
    if (is_name(character->name, name) || starts_with_symbol(name, character->name) || starts_with_symbol(name, id))
        return true;
    for (uint32_t i = 0; timeline_is_clip(character) && i < character->timeline.label_count; i++) {
        if (is_name(character->timeline.labels[i].name, name)) return true;
    }
    return false;
}

/* Sets `symbol_of_id` to 1 for each symbol that the movie will have. */
static bool mark_symbols(timeline_context *context, const swf_timeline *root) {
    const swf_file *swf = context->swf;
    const reel_convert_desc *desc = context->desc;
    clip_queue queue = {
        .clips = (const swf_character **)reel_allocate(context->allocator, swf->character_count, sizeof(void *))};
    if (!queue.clips) return timeline_no_memory(context);
    keep_placed(context, root, &queue);
    for (uint32_t i = 0; i < swf->character_count; i++) {
        const swf_character *character = &swf->characters[i];
        bool is_wanted = desc->prune ? desc->keep_animation && may_be_meant(character, desc->keep_animation)
                                     : character->kind != SWF_BITMAP || character->name[0];
        if (is_wanted) keep_symbol(context, character, &queue);
    }
    if (desc->prune && desc->keep_animation) keep_symbol(context, swf_find_export(swf, desc->keep_animation), &queue);
    /* A library's root is empty, so pruning would leave nothing. It keeps its exported and labelled symbols instead. */
    bool is_library = !queue.any_kept && !desc->symbol;
    for (uint32_t i = 0; is_library && i < swf->character_count; i++) {
        const swf_character *character = &swf->characters[i];
        if (character->name[0] || (timeline_is_clip(character) && character->timeline.label_count > 0))
            keep_symbol(context, character, &queue);
    }
    while (queue.done < queue.count) keep_placed(context, &queue.clips[queue.done++]->timeline, &queue);
    reel_free(context->allocator, (void *)queue.clips);
    return true;
}

static bool add_symbols(timeline_context *context) {
    for (uint32_t i = 0; i < context->swf->character_count; i++) {
        const swf_character *character = &context->swf->characters[i];
        if (!context->symbol_of_id[character->id]) continue;
        reel_symbol symbol = {.id = character->id, .timeline = REEL_NONE};
        if (!reel_builder_string(context->builder, character->name, &symbol.name)) return timeline_no_memory(context);
        if (!TIMELINE_PUSH(context, &context->data->symbols, symbol)) return false;
        context->symbol_of_id[character->id] = context->data->symbols.count;
        context->starts_hidden[character->id] = character->kind == SWF_SPRITE && !context->desc->no_scripts &&
                                                reel_clip_starts_hidden(&character->timeline);
    }
    return true;
}

static bool draft_timeline(timeline_context *context, const swf_timeline *timeline, uint32_t owner) {
    reel_draft *draft = &context->draft;
    context->draft_owner = owner;
    draft->frame_count = timeline->frame_count;
    draft->first_shown = REEL_NONE;
    draft->lanes.count = draft->keys.count = draft->labels.count = draft->actions.count = 0;
    return reel_draft_toggles(context, timeline) && reel_draft_keys(context, timeline) &&
           reel_draft_labels(context, timeline) &&
           (context->desc->no_scripts || reel_draft_actions(context, timeline)) && reel_draft_sounds(context, timeline);
}

static bool store_sprite(timeline_context *context, const swf_character *sprite) {
    const reel_draft *draft = &context->draft;
    reel_movie_data *data = context->data;
    reel_timeline timeline = {.labels.first = data->labels.count,
                              .actions = {data->actions.count, draft->actions.count}};
    reel_rect grid = timeline_rect(sprite->scale_grid);
    if (!reel_rect_is_empty(grid)) timeline.scale_grid = grid;
    for (uint32_t i = 0; i < draft->labels.count; i++) {
        const char *name = reel_movie_string(data, draft->labels.items[i].name);
        if (context->desc->no_scripts && timeline_has_prefix(name, REEL_SKIN_PREFIX)) continue;
        if (!TIMELINE_PUSH(context, &data->labels, draft->labels.items[i])) return false;
        timeline.labels.count++;
    }
    for (uint32_t i = 0; i < draft->actions.count; i++) {
        if (!TIMELINE_PUSH(context, &data->actions, draft->actions.items[i])) return false;
    }
    return reel_cut_keys(&context->cutter, 0, draft->frame_count, &timeline) &&
           TIMELINE_PUSH(context, &data->timelines, timeline);
}

static bool add_sprites(timeline_context *context) {
    reel_movie_data *data = context->data;
    for (uint32_t i = 0; i < data->symbols.count; i++) {
        const swf_character *character = swf_find(context->swf, data->symbols.items[i].id);
        if (!timeline_is_clip(character)) continue;
        data->symbols.items[i].timeline = data->timelines.count;
        if (!draft_timeline(context, &character->timeline, character->id)) return false;
        if (!store_sprite(context, character)) return false;
    }
    return true;
}

/* A symbol has only one name, so each further name that it is exported under becomes a sprite that shows it. */
static bool add_aliases(timeline_context *context) {
    reel_movie_data *data = context->data;
    for (uint32_t i = 0, id = ID_COUNT; i < context->swf->export_count; i++) {
        const swf_export *export = &context->swf->exports[i];
        uint32_t row = context->symbol_of_id[export->id];
        if (!row || !export->name[0] || strcmp(export->name, swf_find(context->swf, export->id)->name) == 0) continue;
        reel_symbol alias = {.id = id++, .timeline = data->timelines.count};
        reel_timeline timeline = {.frame_count = 1, .lanes = {data->lanes.count, 1}};
        reel_key key = {.matrix = reel_matrix_identity(), .symbol = row - 1, .duration = 1};
        if (!reel_builder_string(context->builder, export->name, &alias.name)) return timeline_no_memory(context);
        if (!TIMELINE_PUSH(context, &data->lanes, (reel_lane){1, {data->keys.count, 1}}) ||
            !TIMELINE_PUSH(context, &data->keys, key) || !TIMELINE_PUSH(context, &data->timelines, timeline) ||
            !TIMELINE_PUSH(context, &data->symbols, alias))
            return false;
    }
    return true;
}

static bool stretch_animations(const timeline_context *context) {
    reel_stretcher stretcher;
    bool ok =
        reel_stretcher_init(&stretcher, context->data, context->allocator) && reel_stretch_animations(&stretcher, 0);
    reel_stretcher_free(&stretcher);
    return ok || timeline_no_memory(context);
}

static bool convert_timelines(timeline_context *context) {
    const swf_file *swf = context->swf;
    const swf_character *chosen = NULL;
    if (!reel_check_has_art(context)) return false;
    if (context->desc->symbol && !(chosen = reel_find_root_symbol(context))) return false;
    const swf_timeline *root = chosen ? &chosen->timeline : &swf->root;
    context->data->frame_rate = swf->frame_rate;
    context->data->label_lengths = context->desc->label_lengths;
    context->data->stage = timeline_rect(swf->stage);

    if (!context->desc->prune && !reel_keep_all_sounds(context)) return false;
    if (!mark_symbols(context, root) || !add_symbols(context) || !add_sprites(context) || !add_aliases(context))
        return false;
    if (!draft_timeline(context, root, chosen ? chosen->id : REEL_NONE) ||
        !reel_cut_animations(&context->cutter, "", context->desc->whole_movie))
        return false;
    if (!reel_movie_check_nesting(context->data, swf->file, &context->limits, context->allocator, context->err)) {
        return false;
    }
    if (!context->desc->label_lengths && !stretch_animations(context)) return false;
    reel_warn_of_timelines(context);
    return true;
}

bool reel_convert_timelines(reel_movie_builder *builder, reel_sound_files *sounds, const swf_file *swf,
                            const reel_convert_desc *desc, reel_error *err) {
    static const reel_convert_desc defaults = {0};
    reel_sound_files unwanted = {0};
    timeline_context context = {
        .builder = builder,
        .data = &builder->data,
        .allocator = &builder->allocator,
        .swf = swf,
        .desc = desc ? desc : &defaults,
        .limits = reel_limits_resolve(desc ? &desc->limits : NULL),
        .err = err,
        .symbol_of_id = reel_allocate(&builder->allocator, ID_COUNT, sizeof(uint32_t)),
        .sounds = sounds ? sounds : &unwanted,
        .sound_of_id = reel_allocate(&builder->allocator, ID_COUNT, sizeof(uint32_t)),
        .starts_hidden = reel_allocate(&builder->allocator, ID_COUNT, sizeof(bool)),
        .last_at_depth = reel_allocate(&builder->allocator, DEPTH_COUNT, sizeof(uint32_t)),
    };
    context.cutter = (reel_cutter){builder, &context.draft, &context.limits, swf->file, err, 0};
    bool ok = context.symbol_of_id && context.sound_of_id && context.starts_hidden && context.last_at_depth
                  ? convert_timelines(&context)
                  : timeline_no_memory(&context);
    reel_free(context.allocator, context.symbol_of_id);
    reel_free(context.allocator, context.sound_of_id);
    reel_free(context.allocator, context.starts_hidden);
    reel_free(context.allocator, context.last_at_depth);
    REEL_ARRAY_FREE(context.allocator, &context.toggles);
    reel_sound_files_free(&unwanted);
    reel_draft_free(&context.draft, context.allocator);
    return ok;
}
