/* Flash's way of playing, for comparison: a tree of live clips that steps one frame at a time, and draws every mask and
 * group whether it is needed or not. It reads the movie's tables and nothing of the pose. */
#ifndef REEL_TEST_SIMULATOR_H
#define REEL_TEST_SIMULATOR_H

#include "draw/draw_list.h"
#include "random_movie.h"

typedef struct sim_clip {
    const reel_timeline *timeline;
    uint32_t frame;
    bool started, playing, held, stopped_at_once;
    const reel_key *keys[RANDOM_MAX_LANES];
    struct sim_clip *children[RANDOM_MAX_LANES];
} sim_clip;

typedef struct simulator {
    const reel_movie *movie;
    bool scripts;
    sim_clip *root;
    uint32_t pass_ticks;
    char events[1 << 16]; /* Of the last tick, each followed by a space. */
} simulator;

static inline sim_clip *sim_create_clip(const simulator *sim, uint32_t timeline) {
    sim_clip *clip = calloc(1, sizeof *clip);
    CHECK("memory", clip);
    clip->timeline = &sim->movie->data.timelines.items[timeline];
    return clip;
}

static inline void sim_free_clip(sim_clip *clip) {
    for (int lane = 0; clip && lane < RANDOM_MAX_LANES; lane++) sim_free_clip(clip->children[lane]);
    free(clip);
}

static inline const char *sim_label(const simulator *sim, const sim_clip *clip, uint32_t i, uint32_t *frame) {
    const reel_label *label = &sim->movie->data.labels.items[clip->timeline->labels.first + i];
    *frame = label->frame;
    return reel_movie_string(&sim->movie->data, label->name);
}

/* Keeps the instances that the frame has too, and replaces the others. */
static inline void sim_show_frame(simulator *sim, sim_clip *clip, uint32_t frame) {
    const reel_movie_data *data = &sim->movie->data;
    clip->frame = frame;
    for (uint32_t lane = 0; lane < clip->timeline->lanes.count; lane++) {
        reel_range keys = data->lanes.items[clip->timeline->lanes.first + lane].keys;
        const reel_key *shown = NULL;
        for (uint32_t i = keys.first; i < keys.first + keys.count; i++) {
            const reel_key *key = &data->keys.items[i];
            if (key->start <= frame && frame < key->start + key->duration) shown = key;
        }
        if (!shown || !clip->keys[lane] || shown->placed != clip->keys[lane]->placed) {
            sim_free_clip(clip->children[lane]);
            uint32_t timeline = shown ? data->symbols.items[shown->symbol].timeline : REEL_NONE;
            clip->children[lane] = timeline == REEL_NONE ? NULL : sim_create_clip(sim, timeline);
        }
        clip->keys[lane] = shown;
    }
    for (uint32_t i = 0, at; i < clip->timeline->labels.count; i++) {
        const char *label = sim_label(sim, clip, i, &at);
        size_t used = strlen(sim->events);
        if (at == frame && label[0] == 'e') snprintf(sim->events + used, sizeof sim->events - used, "%s ", label + 6);
    }
}

static inline void sim_enter_frame(simulator *sim, sim_clip *clip, uint32_t frame) {
    bool entered[RANDOM_MAX_FRAMES] = {false};
    for (;;) {
        sim_show_frame(sim, clip, frame);
        entered[frame] = true;
        uint32_t target = frame;
        for (uint32_t i = 0; sim->scripts && i < clip->timeline->actions.count; i++) {
            const reel_action *action = &sim->movie->data.actions.items[clip->timeline->actions.first + i];
            if (action->frame != frame) continue;
            clip->playing = action->type == REEL_ACTION_PLAY || action->type == REEL_ACTION_GOTO_AND_PLAY;
            if (action->type >= REEL_ACTION_GOTO_AND_STOP) target = action->target;
        }
        if (target != frame && entered[target]) clip->playing = false;
        if (entered[target]) return;
        frame = target;
    }
}

static inline void sim_start(simulator *sim, sim_clip *clip) {
    clip->started = clip->playing = true;
    for (uint32_t i = 0, frame; sim->scripts && clip != sim->root && i < clip->timeline->labels.count; i++) {
        if (sim_label(sim, clip, i, &frame)[0] != 's') continue;
        clip->held = true;
        clip->playing = false;
        sim_show_frame(sim, clip, frame);
        return;
    }
    sim_enter_frame(sim, clip, 0);
    clip->stopped_at_once = !clip->playing;
}

static inline void sim_step_children(simulator *sim, sim_clip *clip, bool looped) {
    for (int lane = 0; lane < RANDOM_MAX_LANES; lane++) {
        sim_clip *child = clip->children[lane];
        if (!child) continue;
        if (looped && child->started && !child->playing && !child->held && !child->stopped_at_once) {
            uint32_t timeline = (uint32_t)(child->timeline - sim->movie->data.timelines.items);
            sim_free_clip(child);
            child = clip->children[lane] = sim_create_clip(sim, timeline);
        }
        if (!child->started) {
            sim_start(sim, child);
        } else if (child->playing && child->timeline->frame_count > 1) {
            sim_enter_frame(sim, child, (child->frame + 1) % child->timeline->frame_count);
        }
        sim_step_children(sim, child, looped && child->stopped_at_once);
    }
}

/* The first call shows frame 0. */
static inline void sim_step(simulator *sim) {
    const reel_animation *animation = &sim->movie->data.animations.items[0];
    if (!sim->root) sim->root = sim_create_clip(sim, animation->timeline);
    sim_clip *root = sim->root;
    uint32_t frames = root->timeline->frame_count;
    bool looped = root->started &&
                  (root->playing ? root->frame + 1 == frames : !animation->whole_movie && sim->pass_ticks >= frames);
    sim->events[0] = '\0';
    sim->pass_ticks = looped ? 1 : sim->pass_ticks + 1;
    if (!root->started || looped) {
        sim_start(sim, root);
    } else if (root->playing) {
        sim_enter_frame(sim, root, root->frame + 1);
    }
    sim_step_children(sim, root, looped && !animation->whole_movie);
}

typedef struct sim_place {
    reel_matrix matrix;
    reel_color_transform color;
    bool in_layer;
} sim_place;

static inline void sim_draw_clip(const simulator *sim, const sim_clip *clip, sim_place place, reel_draw_list *list);

static inline void sim_draw_content(const simulator *sim, const sim_clip *clip, uint32_t lane, sim_place place,
                                    reel_draw_list *list) {
    if (clip->children[lane]) {
        sim_draw_clip(sim, clip->children[lane], place, list);
        return;
    }
    if (!list->in_mask_shape && place.color.multiply[3] == 0) return;
    const reel_image *image = &sim->movie->data.images.items[clip->keys[lane]->symbol];
    reel_rect r = image->rect;
    float u = (float)image->x / TEST_PAGE_SIDE, size = (float)TEST_CELL_SIDE / TEST_PAGE_SIDE;
    reel_quad *quad = reel_draw_quads(list, sim->movie->pages[0], REEL_BLEND_NORMAL, 0, 1);
    CHECK("memory", quad);
    *quad = (reel_quad){{{r.x, r.y}, {r.x + r.width, r.y}, {r.x + r.width, r.y + r.height}, {r.x, r.y + r.height}},
                        u,
                        0,
                        u + size,
                        size,
                        place.color};
    for (int i = 0; i < 4; i++) quad->corners[i] = reel_matrix_apply(place.matrix, quad->corners[i]);
}

static inline void sim_draw_group(const simulator *sim, const sim_clip *clip, uint32_t lane, const reel_style *style,
                                  sim_place place, reel_draw_list *list) {
    if ((style->blend == REEL_BLEND_ALPHA || style->blend == REEL_BLEND_ERASE) && !place.in_layer) return;
    reel_draw_begin_group(list, (reel_blend)style->blend, style->filters.count ? &place.color : NULL);
    if (style->filters.count) {
        reel_draw_filter(list, &sim->movie->data.filters.items[style->filters.first].filter, NULL);
        place.color = reel_color_identity();
    }
    place.in_layer |= style->blend == REEL_BLEND_LAYER;
    sim_draw_content(sim, clip, lane, place, list);
    reel_draw_end(list);
}

static inline bool sim_is_vacant(const sim_clip *clip) {
    for (int lane = 0; clip && lane < RANDOM_MAX_LANES; lane++) {
        if (clip->keys[lane]) return false;
    }
    return clip != NULL;
}

static inline void sim_draw_clip(const simulator *sim, const sim_clip *clip, sim_place place, reel_draw_list *list) {
    const reel_movie_data *data = &sim->movie->data;
    uint32_t masks[RANDOM_MAX_LANES], open = 0;
    for (uint32_t lane = 0; lane < clip->timeline->lanes.count; lane++) {
        const reel_key *key = clip->keys[lane];
        if (!key) continue;
        for (; open > 0 && data->lanes.items[clip->timeline->lanes.first + lane].depth > masks[open - 1]; open--) {
            reel_draw_end(list);
        }
        const reel_style *style = &data->styles.items[key->style];
        sim_place own = {reel_matrix_multiply(place.matrix, key->matrix),
                         reel_color_multiply(place.color, style->color), place.in_layer};
        if (list->in_mask_shape) {
            if (!style->clip_depth) sim_draw_content(sim, clip, lane, own, list);
        } else if (style->clip_depth) {
            if (sim_is_vacant(clip->children[lane])) continue;
            reel_draw_begin_mask_shape(list);
            sim_draw_content(sim, clip, lane, own, list);
            reel_draw_begin_masked(list);
            masks[open++] = style->clip_depth;
        } else if (!style->hidden && (style->blend || style->filters.count)) {
            sim_draw_group(sim, clip, lane, style, own, list);
        } else if (!style->hidden) {
            sim_draw_content(sim, clip, lane, own, list);
        }
    }
    for (; open > 0; open--) reel_draw_end(list);
}

static inline void sim_draw(const simulator *sim, reel_matrix transform, reel_draw_list *list) {
    reel_draw_list_begin(list, NULL);
    sim_draw_clip(sim, sim->root, (sim_place){transform, reel_color_identity(), false}, list);
}

#endif
