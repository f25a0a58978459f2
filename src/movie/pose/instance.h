/* The tree of a pose, one step at a time: from a clip to the instances on its present frame, and from an instance to
 * its clip. Clocks, `smooth` and overrides are settled here, so that everything that walks the tree agrees. */
#ifndef REEL_MOVIE_POSE_INSTANCE_H
#define REEL_MOVIE_POSE_INSTANCE_H

#include "movie/pose/affine.h"
#include "movie/pose/filters.h"
#include "movie/pose/index.h"
#include "movie/pose/overrides.h"
#include "reel/pose.h"

/* What stays the same throughout one pose. */
typedef struct reel_moment {
    const reel_movie_data *data;
    const reel_pose_index *index;
    const reel_overrides *overrides;
    reel_path_filter overridden;
    reel_playhead root;
    int64_t tick;
    float fraction;    /* Of the way to the next tick; 0 unless the pose is smooth. */
    reel_point origin; /* The point of the root timeline that is the movie's origin. */
    bool looks_ahead;  /* Whether instances are told their next keys: with a fraction, and for the row cache. */
    bool scripts, drops_root, stretched;
} reel_moment;

typedef struct reel_instance {
    const struct reel_instance *parent; /* NULL on the root timeline. */
    const reel_style *style;
    const reel_color_transform *color;
    const reel_matrix *matrix; /* These two point into the movie, or to the copies below. */
    uint32_t key, symbol;
    uint32_t level;    /* 0 on the root timeline. */
    uint32_t next_key; /* That `smooth` moves it towards, or REEL_NONE. */
    uint32_t frame;    /* That an override holds it on, or REEL_NONE. Once its clip is open, the frame of that. */
    const reel_rule *swapped_by;
    uint32_t slot_rule, matrix_rule; /* The rules that give it a slot and a colour matrix, from 1; or 0. */
    bool hidden;                     /* By the artist or by an override. */
    bool hidden_by_rule;
    reel_color_transform own_color;
    reel_matrix own_matrix;
} reel_instance;

typedef struct reel_clip {
    const reel_instance *owner;    /* NULL for the root. */
    const reel_playhead *playhead; /* NULL while it is held. */
    reel_position position;
    const uint32_t *keys, *keys_end; /* By depth. Those that reel_clip_shows() are on its frame. */
    uint32_t timeline;
    uint32_t next_frame; /* On the next tick, if the moment looks ahead. */
    bool repeats;        /* Clips in it that have stopped start again when the animation loops. */
    reel_playhead plain; /* What `playhead` points to without scripts. */
} reel_clip;

/* Return false if the pose has no such animation. The second is at a whole tick, whatever the pose's time. */
bool reel_moment_begin(reel_moment *moment, const reel_pose *pose, reel_clip *root);
bool reel_moment_begin_at(reel_moment *moment, const reel_pose *pose, int64_t tick, reel_clip *root);

/* For a pose whose animation exists. */
reel_playhead reel_pose_playhead(const reel_pose *pose);

static inline bool reel_pose_is_empty(const reel_pose *pose) {
    const reel_movie_data *data = &pose->movie->data;
    return data->timelines.items[data->animations.items[pose->animation].timeline].frame_count == 0;
}

static inline bool reel_clip_shows(const reel_clip *clip, const reel_key *key) {
    return clip->position.frame - key->start < key->duration;
}

static inline uint32_t reel_key_depth(const reel_moment *moment, uint32_t key) {
    return moment->data->lanes.items[moment->index->keys[key].lane].depth;
}

/* The traits of which a key on that level has one, if one of the paths can mean it. */
static inline uint32_t reel_path_filter_at(reel_path_filter filter, uint32_t level) {
    return filter.depth_levels >> (level < 31 ? level : 31) & 1 ? filter.traits : filter.traits & ~REEL_TRAIT_DEPTHS;
}

/* An instance just as its key has it. */
static inline void reel_instance_begin(const reel_moment *moment, const reel_instance *parent, uint32_t key_index,
                                       reel_instance *instance) {
    const reel_key *key = &moment->data->keys.items[key_index];
    instance->parent = parent;
    instance->style = &moment->data->styles.items[key->style];
    instance->color = &instance->style->color;
    instance->matrix = &key->matrix;
    instance->key = key_index;
    instance->symbol = key->symbol;
    instance->level = parent ? parent->level + 1 : 0;
    instance->next_key = instance->frame = REEL_NONE;
    instance->swapped_by = NULL;
    instance->slot_rule = instance->matrix_rule = 0;
    instance->hidden = instance->style->hidden;
    instance->hidden_by_rule = false;
}

/* smooth.c. The key that takes the place of one that ends with the clip's frame, or REEL_NONE if the change is a cut.
 */
uint32_t reel_smooth_next_key(const reel_moment *moment, const reel_clip *clip, uint32_t key);
/* Whether a matrix is interpolated on its way to another. One that is mirrored, say, is not. */
bool reel_smooth_moves(const reel_matrix *from, const reel_matrix *to);

/* The two passes over an instance, in order. The first moves one that has a `next_key` towards it by the moment's
 * fraction. The second applies the rules that mean it, and returns whether there were any. */
void reel_smooth_pass(const reel_moment *moment, reel_instance *instance);
bool reel_override_pass(const reel_moment *moment, reel_instance *instance);

/* An instance as the pose shows it. */
static inline void reel_instance_read(const reel_moment *moment, const reel_clip *clip, uint32_t key_index,
                                      reel_instance *instance) {
    const reel_key *key = &moment->data->keys.items[key_index];
    reel_instance_begin(moment, clip->owner, key_index, instance);
    if (clip->next_frame - key->start >= key->duration) {
        instance->next_key = reel_smooth_next_key(moment, clip, key_index);
        if (instance->next_key != REEL_NONE && moment->fraction > 0) reel_smooth_pass(moment, instance);
    }
    if (moment->drops_root && !clip->owner) {
        instance->own_matrix = *instance->matrix;
        instance->own_matrix.tx = instance->own_matrix.ty = 0;
        instance->matrix = &instance->own_matrix;
    }
    if (moment->index->keys[key_index].traits & reel_path_filter_at(moment->overridden, instance->level))
        reel_override_pass(moment, instance);
}

REEL_INLINE void reel_clip_list_keys(const reel_moment *moment, const reel_timeline_index *timeline, reel_clip *clip) {
    reel_index_slice(moment->index, timeline, clip->position.frame, &clip->keys, &clip->keys_end);
    clip->next_frame = clip->position.frame;
    if (moment->looks_ahead && clip->playhead) {
        clip->next_frame = reel_playhead_next_frame(clip->playhead, moment->index->runs.items, &clip->position);
    }
}

/* The frame that a slot is held on, or REEL_NONE if it plays. */
static inline uint32_t reel_skin_frame(const reel_moment *moment, uint32_t timeline) {
    const uint32_t *chosen = moment->overrides ? moment->overrides->skin_frames : NULL;
    if (chosen && chosen[timeline] != REEL_NONE) return chosen[timeline];
    return moment->scripts ? moment->index->timelines[timeline].skin_frame : REEL_NONE;
}

/* The part of reel_clip_open() for a clip that has frame actions or skins, or is `held` by an override. */
void reel_clip_follow_script(const reel_moment *moment, const reel_clip *parent, uint32_t held, reel_clip *clip);

/* The age of a clip that came `age` ticks ago, counting that of the clip that it carries on from, if any. */
int64_t reel_clip_age_over_rewind(const reel_moment *moment, const reel_clip *parent, uint32_t key, int64_t age);

/* `instance`, which `parent` shows, is of a symbol that has a timeline. */
REEL_INLINE void reel_clip_open(const reel_moment *moment, const reel_clip *parent, reel_instance *instance,
                                reel_clip *clip) {
    const reel_pose_index *index = moment->index;
    uint32_t timeline_index = index->symbols[instance->symbol].timeline, held = instance->frame;
    const reel_timeline_index *timeline = &index->timelines[timeline_index];
    uint32_t frame_count = timeline->playhead.frame_count;
    int64_t age = parent->position.age;
    if (parent->playhead) {
        age = reel_playhead_child_age(parent->playhead, index->runs.items, &parent->position,
                                      moment->data->keys.items[instance->key].placed, index->keys[instance->key].end);
        if (parent->playhead->keeps_clips) age = reel_clip_age_over_rewind(moment, parent, instance->key, age);
    }
    clip->owner = instance;
    clip->playhead = &timeline->playhead;
    clip->timeline = timeline_index;
    clip->position = (reel_position){.age = age};
    /* A clip that never moves only wraps the action, so the rule passes through it to the clips inside. */
    clip->repeats = parent->repeats && timeline->never_changes && moment->stretched;
    if (timeline->content.traits & REEL_TRAIT_SCRIPTED || held != REEL_NONE) {
        reel_clip_follow_script(moment, parent, held, clip);
    } else {
        clip->position.frame = reel_wrap_ticks(age, frame_count);
    }
    instance->frame = clip->position.frame;
    reel_clip_list_keys(moment, timeline, clip);
}

/* Whether an instance is a clip with nothing on its present frame. As a mask, Flash then lets everything through. */
bool reel_instance_is_vacant(const reel_moment *moment, const reel_clip *parent, const reel_instance *instance);

bool reel_part_means(const reel_moment *moment, const reel_part *part, const reel_instance *instance);
/* The rules that mean an instance, one a call and in order, then NULL. `cursor` starts at 0. */
const reel_rule *reel_next_rule(const reel_moment *moment, const reel_instance *instance, uint32_t *cursor);
/* The path to an instance from the root. */
reel_part reel_instance_part(const reel_moment *moment, const reel_instance *instance);

#endif
