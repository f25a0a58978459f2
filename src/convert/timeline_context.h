/* The state and functions that the timeline*.c files share. They convert one timeline at a time into a draft (see
 * movie/cut.h), which is then stored as a sprite or cut into animations. */
#ifndef REEL_CONVERT_TIMELINE_CONTEXT_H
#define REEL_CONVERT_TIMELINE_CONTEXT_H

#include "base/error.h"
#include "convert/timeline.h"
#include "movie/cut.h"

/* Counts one kind of skipped content, and remembers the first case for the warning. */
typedef struct timeline_skip {
    uint32_t count;
    uint32_t owner; /* A sprite's id, or REEL_NONE for the root. */
    uint32_t frame;
    uint32_t id;
    const char *name;
} timeline_skip;

/* A frame on which a script sets `visible`: for the child called `name`, or for the clip itself if that is 0. */
typedef struct timeline_toggle {
    reel_string name;
    uint32_t frame;
    bool hidden;
} timeline_toggle;

typedef struct timeline_context {
    reel_movie_builder *builder;
    reel_movie_data *data;
    const reel_allocator *allocator;
    const swf_file *swf;
    const reel_convert_desc *desc;
    reel_limits limits;
    reel_error *err;
    reel_sound_files *sounds;
    uint64_t sound_bytes;

    uint32_t *symbol_of_id;              /* 1 + a row of `symbols`, or 0. */
    uint32_t *sound_of_id;               /* 1 + a row of `sounds`; 0 if it has none yet, and REEL_NONE if it cannot. */
    bool *starts_hidden;                 /* By id: the clip's script hides it on its first frame, and never shows it. */
    uint32_t *last_at_depth;             /* Scratch for reel_draft_keys(), which leaves it all 0. */
    reel_draft draft;                    /* The timeline being converted. */
    uint32_t draft_owner;                /* The id of the draft's sprite, or REEL_NONE for the root. */
    REEL_ARRAY(timeline_toggle) toggles; /* The draft's, sorted by name and then by frame. */
    uint32_t toggled_keys;               /* How many keys the toggles of all timelines have added. */
    reel_cutter cutter;
    timeline_skip undefined, imported, video, opaque, unknown_label, other_codec, other_stream_codec;
} timeline_context;

static inline bool timeline_no_memory(const timeline_context *context) {
    return reel_fail_memory(context->err, context->swf->file);
}

#define TIMELINE_PUSH(context, array, ...) \
    (REEL_PUSH((context)->allocator, array, __VA_ARGS__) || timeline_no_memory(context))

static inline void timeline_note_skip(const timeline_context *context, timeline_skip *skip, uint32_t frame, uint32_t id,
                                      const char *name) {
    if (skip->count++ == 0) *skip = (timeline_skip){1, context->draft_owner, frame, id, name};
}

static inline bool timeline_has_prefix(const char *name, const char *prefix) {
    while (*prefix && *name == *prefix) name++, prefix++;
    return !*prefix;
}

static inline bool timeline_is_clip(const swf_character *character) {
    return character->kind == SWF_SPRITE || character->kind == SWF_BUTTON;
}

static inline reel_rect timeline_rect(swf_rect rect) {
    return (reel_rect){(float)rect.x_min / SWF_TWIPS, (float)rect.y_min / SWF_TWIPS,
                       (float)(rect.x_max - rect.x_min) / SWF_TWIPS, (float)(rect.y_max - rect.y_min) / SWF_TWIPS};
}

/* timeline_keys.c: fills the draft's lanes and keys. */
bool reel_draft_keys(timeline_context *context, const swf_timeline *timeline);

/* timeline_actions.c: these fill the draft's labels and its actions. */
bool reel_draft_labels(timeline_context *context, const swf_timeline *timeline);
bool reel_draft_actions(timeline_context *context, const swf_timeline *timeline);

/* timeline_sounds.c: adds sound events to the draft's labels. The labels and actions must be drafted first. */
bool reel_draft_sounds(timeline_context *context, const swf_timeline *timeline);
/* Adds every sound of the file, even those that no timeline starts, since a game may play them itself. */
bool reel_keep_all_sounds(timeline_context *context);

/* timeline_visibility.c: fills `toggles`, which must be done before the keys are drafted. */
bool reel_draft_toggles(timeline_context *context, const swf_timeline *timeline);
bool reel_clip_starts_hidden(const swf_timeline *timeline);
/* Sets `last` to the latest toggle of `name` at or before `frame`, or to NULL. Returns the frame of the next toggle, or
 * REEL_NONE. */
uint32_t reel_toggle_around(const timeline_context *context, reel_string name, uint32_t frame,
                            const timeline_toggle **last);

/* timeline_advice.c: fails, with advice, for a SWF that only loads other SWFs or only holds fonts. */
bool reel_check_has_art(const timeline_context *context);
/* The sprite that `desc->symbol` names, or NULL with the error filled. */
const swf_character *reel_find_root_symbol(const timeline_context *context);
void reel_warn_of_timelines(const timeline_context *context);

#endif
