/* Works out which frame each clip is on at a given time, with skins and overrides applied. */
#include "movie/pose/instance.h"

#include <math.h>

#include "movie/pose/events.h"

/* Ticks stay whole numbers as doubles, with room for sums. */
#define INSTANCE_MAX_TICKS 1e15

/* Returns the ticks, and gives their floor in `tick`. */
static inline double instance_ticks(const reel_movie *movie, double ms, int64_t *tick) {
    double ticks = ms * (movie->data.frame_rate * 0.001);
    if (!(fabs(ticks) < INSTANCE_MAX_TICKS)) ticks = isnan(ticks) ? 0 : copysign(INSTANCE_MAX_TICKS, ticks);
    /* A time that rounding left just short of a tick counts as that tick. */
    double late = ticks + 1e-5;
    *tick = (int64_t)late;
    if (REEL_UNLIKELY(late < 0)) *tick = reel_ticks_floor(late);
    return ticks - (double)*tick < 1e-5 ? (double)*tick : ticks;
}

double reel_movie_ticks(const reel_movie *movie, double ms) {
    int64_t tick;
    return instance_ticks(movie, ms, &tick);
}

double reel_movie_tick_time(const reel_movie *movie, int64_t tick) {
    return (double)tick * 1000.0 / movie->data.frame_rate;
}

reel_playhead reel_pose_playhead(const reel_pose *pose) {
    const reel_playhead *scripted = &pose->movie->index->animations[pose->animation].playhead;
    return pose->no_scripts ? reel_playhead_without_scripts(scripted) : *scripted;
}

static bool instance_begin(reel_moment *moment, const reel_pose *pose, int64_t tick, float fraction, reel_clip *root) {
    const reel_movie *movie = pose->movie;
    if (pose->animation >= movie->data.animations.count) return false;
    const reel_animation *animation = &movie->data.animations.items[pose->animation];
    const reel_overrides *overrides = pose->overrides && pose->overrides->movie == movie ? pose->overrides : NULL;
    moment->data = &movie->data;
    moment->index = movie->index;
    moment->overrides = overrides;
    moment->overridden = overrides ? overrides->filter : (reel_path_filter){0};
    moment->root = movie->index->animations[pose->animation].playhead;
    if (pose->no_scripts) moment->root = reel_pose_playhead(pose);
    moment->scripts = !pose->no_scripts;
    moment->drops_root = pose->root == REEL_ROOT_DROP;
    moment->stretched = animation->label_frames > 0;
    moment->origin = movie->data.anchor;
    if (pose->root == REEL_ROOT_AUTO) {
        moment->origin.x += movie->index->animations[pose->animation].opening.x;
        moment->origin.y += movie->index->animations[pose->animation].opening.y;
    }
    if (pose->once && (uint64_t)tick >= moment->root.pass - 1) {
        tick = tick < 0 ? 0 : moment->root.pass - 1;
        fraction = 0;
    }
    moment->tick = tick;
    moment->fraction = fraction;
    moment->looks_ahead = fraction > 0;

    root->owner = NULL;
    root->playhead = &moment->root;
    reel_playhead_at(&moment->root, movie->index->runs.items, tick, &root->position);
    root->timeline = animation->timeline;
    root->repeats = moment->scripts && !animation->whole_movie && moment->root.cycle > 0;
    reel_clip_list_keys(moment, &movie->index->timelines[animation->timeline], root);
    return true;
}

bool reel_moment_begin(reel_moment *moment, const reel_pose *pose, reel_clip *root) {
    int64_t tick;
    double ticks = instance_ticks(pose->movie, pose->time, &tick);
    return instance_begin(moment, pose, tick, pose->smooth ? (float)(ticks - (double)tick) : 0, root);
}

bool reel_moment_begin_at(reel_moment *moment, const reel_pose *pose, int64_t tick, reel_clip *root) {
    return instance_begin(moment, pose, tick, 0, root);
}

uint32_t reel_pose_frame(const reel_pose *pose) {
    reel_moment moment;
    reel_clip root;
    return reel_moment_begin(&moment, pose, &root) ? root.position.frame : 0;
}

void reel_clip_follow_script(const reel_moment *moment, const reel_clip *parent, uint32_t held, reel_clip *clip) {
    const reel_timeline_index *timeline = &moment->index->timelines[clip->timeline];
    const reel_playhead *playhead = &timeline->playhead;
    if (timeline->skin_frame != REEL_NONE && held == REEL_NONE) held = reel_skin_frame(moment, clip->timeline);
    if (held != REEL_NONE) {
        clip->playhead = NULL;
        clip->repeats = false;
        clip->position.frame = held < playhead->frame_count ? held : playhead->frame_count - 1;
        return;
    }
    int64_t age = clip->position.age;
    if (!moment->scripts) {
        clip->plain = reel_playhead_without_scripts(playhead);
        clip->playhead = playhead = &clip->plain;
    } else if (parent->repeats && playhead->cycle == 0) {
        clip->repeats = playhead->prefix == 0;
        if (!clip->repeats) age = reel_playhead_repeat(&moment->root, moment->tick, age, playhead->prefix);
    }
    reel_playhead_at(playhead, moment->index->runs.items, age, &clip->position);
}

/* The last key of a lane that starts on `frame` or before it. */
static uint32_t instance_key_by(const reel_movie_data *data, reel_range keys, uint32_t frame) {
    uint32_t at = keys.first;
    for (uint32_t count = keys.count; count > 1; count -= count / 2) {
        if (data->keys.items[at + count / 2].start <= frame) at += count / 2;
    }
    return at;
}

int64_t reel_clip_age_over_rewind(const reel_moment *moment, const reel_clip *parent, uint32_t key, int64_t age) {
    const reel_movie_data *data = moment->data;
    const reel_pose_index *index = moment->index;
    const reel_key *own = &data->keys.items[key];
    uint32_t ratio = data->styles.items[own->style].ratio;
    int64_t came = parent->position.age - age;
    if (ratio == 0 || came == 0) return age;

    reel_position before;
    reel_playhead_at(parent->playhead, index->runs.items, came - 1, &before);
    if (before.frame < index->keys[key].end) return age;
    uint32_t at = instance_key_by(data, data->lanes.items[index->keys[key].lane].keys, before.frame);
    const reel_key *later = &data->keys.items[at];
    if (before.frame - later->start >= later->duration || data->styles.items[later->style].ratio != ratio ||
        reel_symbol_origin(data, later->symbol) != reel_symbol_origin(data, own->symbol)) {
        return age;
    }
    return age + 1 +
           reel_playhead_child_age(parent->playhead, index->runs.items, &before, later->placed, index->keys[at].end);
}

bool reel_instance_is_vacant(const reel_moment *moment, const reel_clip *parent, const reel_instance *instance) {
    if (moment->index->symbols[instance->symbol].timeline == REEL_NONE) return false;
    reel_instance opened = *instance;
    reel_clip clip;
    reel_clip_open(moment, parent, &opened, &clip);
    for (const uint32_t *at = clip.keys; at < clip.keys_end; at++) {
        if (reel_clip_shows(&clip, &moment->data->keys.items[*at])) return false;
    }
    return true;
}

/* Not inside its own swap, where a symbol that holds the instance that it replaces would hold itself, and not past the
 * limit of nesting. */
static bool instance_may_swap(const reel_moment *moment, const reel_instance *instance, const reel_rule *rule) {
    for (const reel_instance *above = instance->parent; above; above = above->parent) {
        if (above->swapped_by == rule) return false;
    }
    return instance->level + moment->index->symbols[rule->symbol].nesting <= moment->index->max_nesting;
}

bool reel_override_pass(const reel_moment *moment, reel_instance *instance) {
    reel_label_choice label = {{0}}, skin = {{0}};
    uint32_t cursor = 0;
    const reel_rule *rule = reel_next_rule(moment, instance, &cursor);
    if (!rule) return false;
    for (; rule; rule = reel_next_rule(moment, instance, &cursor)) {
        if (rule->sets_hidden) instance->hidden = instance->hidden_by_rule = rule->hidden;
        if (rule->tints) {
            instance->own_color = reel_color_multiply(*instance->color, rule->tint);
            instance->color = &instance->own_color;
        }
        if (rule->transforms) {
            instance->own_matrix = reel_matrix_multiply(*instance->matrix, rule->transform);
            instance->matrix = &instance->own_matrix;
        }
        if (rule->symbol != REEL_NONE && instance_may_swap(moment, instance, rule)) {
            instance->symbol = rule->symbol;
            instance->swapped_by = rule;
        }
        if (rule->frame != REEL_NONE || rule->label.names[0]) {
            instance->frame = rule->frame;
            label = rule->label;
        }
        if (rule->skin.names[0]) skin = rule->skin;
        if (rule->has_slot) instance->slot_rule = (uint32_t)(rule - moment->overrides->rules.items) + 1;
        if (rule->has_color_matrix) instance->matrix_rule = (uint32_t)(rule - moment->overrides->rules.items) + 1;
    }
    uint32_t timeline = moment->index->symbols[instance->symbol].timeline;
    if (timeline == REEL_NONE) return true;
    if (label.names[0]) instance->frame = reel_label_frame(moment->data, timeline, label);
    if (skin.names[0] && instance->frame == REEL_NONE) {
        instance->frame = reel_label_frame(moment->data, timeline, skin);
    }
    return true;
}
