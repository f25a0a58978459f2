/* An animator's state, and the steps that its files share. docs/controller.md has the rules that they follow.
 *
 * An update moves from one *instant* to the next. An instant is a time at which a fade ends or a playhead reaches a
 * *mark*: the position of an event, of an exit time, or of its state's end. A *switch* is a play, cross-fade,
 * transition or stop. To *fold* a track is to end it and keep its last pose, in the layer's *held pose*. */
#ifndef REEL_ANIMATOR_MACHINE_H
#define REEL_ANIMATOR_MACHINE_H

#include <math.h>

#include "animator/tables.h"
#include "base/error.h"
#include "keyframes/tween.h"
#include "movie/blend/blend.h"
#include "movie/pose/overrides.h"
#include "reel/animator.h"

/* A playhead or a fade this many milliseconds from a mark has reached it. */
#define REEL_MARK_TOLERANCE 1e-6

struct reel_handle {
    const reel_state *state;
    double speed;
    reel_wrap wrap;
};

/* A state that an animator without a controller made for a sprite, or for a label inside one. */
typedef struct reel_sprite_state {
    reel_handle handle;
    reel_state state;
    reel_state_clip clip;
} reel_sprite_state;

/* Each state is allocated by itself, so that a handle which the host holds stays valid as the list grows. */
typedef struct reel_sprite_entry {
    reel_sprite_state *state;
} reel_sprite_entry;

/* A linear fade. It is running while `duration` is not 0. */
typedef struct reel_fade {
    double elapsed, duration;
} reel_fade;

/* How a track of a movie is blended with the others. Only a switch writes it; see pairing.c. */
typedef struct reel_pairing {
    uint8_t mode;          /* The reel_fade_mode of its blend with the older tracks of its layer. */
    uint8_t below_mode;    /* That of its blend with the layers below. */
    reel_fade_start start; /* The poses from which its parts are paired with those tracks'. */
    reel_fade_start below; /* The same for the layers below. Its count is 0 until they have a track. */
} reel_pairing;

/* All the playback state of one play of one state. Tracks share nothing that changes but their handle. */
typedef struct reel_track {
    reel_track_id id;
    const reel_handle *handle;
    double playhead;
    double speed;          /* Its own, besides its handle's. */
    double loops;          /* Wraps so far; backward ones count as -1. */
    double distance;       /* How far the playhead has travelled in all, for exit times above 1. */
    double share;          /* FADING: its weight at the last switch. SPAWNED: its weight before `stop` began. */
    reel_fade stop;        /* SPAWNED: its fade out. */
    double mark;           /* The next one, in `mark_direction`. */
    double came_from;      /* The playhead before it `arrived`, so that an event there does not fire twice. */
    reel_matrix transform; /* SPAWNED: inside the character's, if `has_transform`. */
    int8_t mark_direction; /* 0 if `mark` is out of date. */
    uint8_t role;          /* A reel_track_role. */
    bool has_transform;
    bool blends; /* SPAWNED: it joins its layer's pose, instead of being drawn over it. */
    bool started, finished;
    bool backward; /* The way that it last moved, which a pause does not change. */
    bool arrived;  /* In this instant, it started or came to a mark. */
    bool ending;   /* reel_layer_remove_ended() will remove it. */
    reel_pairing pairing;
} reel_track;

/* A folded track of a movie: the time at which it froze, and its weight at the last switch. */
typedef struct reel_held_track {
    reel_track_id id;
    double time, share;
    reel_pairing pairing;
    uint32_t animation;
    bool once;
} reel_held_track;

enum { REEL_MAX_HELD_TRACKS = 16 };

/* What a layer's folded tracks still add to its fade, with their weights at the last switch. */
typedef struct reel_held_pose {
    reel_channels channels;
    /* Of keyframe clips, by channel: the sum of weight times value, and of the weights. NULL with no such clips. */
    double *sums, *shares;
    REEL_ARRAY(reel_held_track) tracks;
} reel_held_pose;

/* A switch that waits for the current track to finish or loop. */
typedef struct reel_waiting_switch {
    const reel_state *state;
    double offset;
    reel_fade_spec fade;
} reel_waiting_switch;

enum { REEL_MAX_WAITING = 1024 };

typedef struct reel_layer_run {
    const reel_layer *def;
    REEL_ARRAY(reel_track) tracks; /* By id. It always has room for `max_tracks` besides the spawned ones. */
    uint32_t spawn_count;
    double weight, speed;
    reel_fade fade;
    reel_held_pose held;
    REEL_ARRAY(reel_waiting_switch) waiting; /* The next one first. */
    bool must_decide;                        /* Something has happened that may let a transition pass. */
    bool halted; /* It was stopped, and takes no transition until the next play or cross-fade. */
} reel_layer_run;

typedef REEL_ARRAY(reel_animator_event) reel_event_queue;

/* The keyframe animations that are stacked on what the layers give. */
typedef struct reel_animations {
    reel_tween tween;
    reel_transform base_factors; /* What the tween's field of that name points to. */
} reel_animations;

/* How the whole character is coloured. */
typedef struct reel_coloring {
    bool has_color, has_matrix;
    reel_color_transform color;
    float matrix[REEL_COLOR_MATRIX_SIZE];
} reel_coloring;

typedef struct reel_handle_override {
    uint32_t number;
    reel_wrap wrap;
    double speed;
} reel_handle_override;

/* A second set of an animator's arrays. A restore fills it and then swaps, so a refusal changes nothing. */
typedef struct reel_staging {
    reel_layer_run *layers;
    double *parameters;
    REEL_ARRAY(reel_handle_override) overrides;
    reel_event_queue queued;
} reel_staging;

struct reel_animator {
    const reel_controller *controller;
    reel_layer_run *layers;
    reel_handle *handles;
    reel_pair_cache pairs;
    const reel_track *last_tracks; /* The first layer's, so that they can be prefetched without it; or NULL. */
    double *parameters;
    uint8_t *transitions_taken;  /* By transition number, in the present instant: to detect a cycle. */
    reel_animations *animations; /* NULL until the first is played. */
    reel_channels channels;      /* Those that its keyframe clips and animations can have changed. */
    double time, speed;
    double tween_time; /* It passes at the animator's speed, and always forwards. */
    reel_track_id last_id;
    reel_event_queue queued, reported; /* Since the last update; and in it, for the host to read. */
    uint64_t event_total;              /* Events ever queued, with any that were lost for lack of memory. */
    bool has_animated;                 /* The tween has been played since it was made or cleared. */
    bool out_of_memory;                /* Since the last update ended. The next one reports it. */

    reel_pose pose; /* The movie, options and overrides, which every track's pose has. */
    reel_matrix transform;
    reel_matrix to_world; /* What the result of reel_animator_pose() points to. */
    float alpha;

    reel_coloring coloring;

    /* What follows is not needed in every frame. */
    reel_scratch scratch;                  /* For bounds and hit tests. Drawing uses the draw list's. */
    struct reel_staging *staging;          /* Where saved state is read into. NULL until the first restore. */
    REEL_ARRAY(reel_sprite_entry) sprites; /* Their states are numbered on from the controller's. */
    reel_hash_index sprite_index;          /* By animation. */
    reel_overrides *own_overrides;         /* Those that an actions file has changed, or NULL. */
    reel_controller *own_controller;
    reel_allocator allocator;
};

static inline uint32_t reel_handle_count(const reel_animator *animator) {
    return animator->controller->state_count + animator->sprites.count;
}

/* By its state's number. */
static inline reel_handle *reel_handle_at(const reel_animator *animator, uint32_t number) {
    uint32_t count = animator->controller->state_count;
    return number < count ? &animator->handles[number] : &animator->sprites.items[number - count].state->handle;
}

static inline bool reel_check_speed(double speed, reel_error *err) {
    return fabs(speed) <= REEL_MAX_SPEED || reel_fail(err, REEL_BAD_VALUE, "a speed must be from -1000000 to 1000000");
}

static inline bool reel_is_near(double a, double b) {
    return fabs(a - b) <= REEL_MARK_TOLERANCE;
}

static inline double reel_fade_progress(reel_fade fade) {
    return fade.duration > 0 ? fade.elapsed / fade.duration : 1;
}

static inline bool reel_fade_is_over(reel_fade fade) {
    return fade.duration > 0 && fade.elapsed == fade.duration;
}

static inline double reel_track_rate(const reel_animator *animator, const reel_track *track) {
    return track->handle->speed * animator->speed * track->speed * animator->layers[track->handle->state->layer].speed;
}

/* How fast a layer's fades run. */
static inline double reel_layer_fade_rate(const reel_animator *animator, const reel_layer_run *layer) {
    return fabs(animator->speed * layer->speed);
}

static inline bool reel_track_at_far_end(const reel_track *track, double rate) {
    return rate != 0 && reel_is_near(track->playhead, rate > 0 ? track->handle->state->length : 0);
}

/* Whether it started on `position`, or came to it, in this instant. */
static inline bool reel_track_reached(const reel_track *track, double position) {
    return track->arrived && reel_is_near(track->playhead, position) && !reel_is_near(track->came_from, position);
}

static inline double reel_track_clip_time(const reel_track *track) {
    return track->handle->state->start + track->playhead;
}

static inline double reel_track_weight(const reel_layer_run *layer, const reel_track *track) {
    if (track->role == REEL_TRACK_CURRENT) return reel_fade_progress(layer->fade);
    if (track->role == REEL_TRACK_FADING) return track->share * (1 - reel_fade_progress(layer->fade));
    return track->stop.duration > 0 ? track->share * (1 - reel_fade_progress(track->stop)) : track->share;
}

static inline reel_track *reel_layer_current(const reel_layer_run *layer) {
    for (uint32_t i = layer->tracks.count; i-- > 0;) {
        if (layer->tracks.items[i].role == REEL_TRACK_CURRENT) return &layer->tracks.items[i];
    }
    return NULL;
}

/* events.c */

/* `layer` and `track` may be NULL. Returns the entry, or NULL if memory ran out. */
reel_animator_event *reel_animator_emit(reel_animator *animator, reel_animator_event_type type,
                                        const reel_layer_run *layer, const reel_track *track);

/* animator.c */

/* Empty layers for the animator's controller, or NULL if memory ran out. */
reel_layer_run *reel_layers_create(const reel_animator *animator);
/* NULL if no layer has it. */
reel_track *reel_animator_locate(const reel_animator *animator, reel_track_id id, reel_layer_run **layer);

/* animate.c: the tween over the layers. */

/* Makes the tween if there is none, and room in it for one more animation. */
bool reel_animations_reserve(reel_animator *animator);
/* Call reel_animations_reserve() first. With `owned`, the tween keeps `keyframes`; otherwise they must outlive the
 * animator. */
void reel_animations_start(reel_animator *animator, const reel_keyframes *keyframes, bool owned,
                           const reel_start_desc *desc);

/* coloring.c */

/* Replaces the host's overrides with a copy that belongs to the animator, for an action to change. */
reel_overrides *reel_animator_own_overrides(reel_animator *animator, reel_error *err);

/* values.c */

/* What the keyframe clips add up to, before the tween. */
void reel_layer_values(const reel_animator *animator, reel_transform *values);

/* track.c: one playhead. */

/* Starts the track if it is new, and queues its events and its finish. Returns whether it finished just now. */
bool reel_track_arrive(reel_animator *animator, const reel_layer_run *layer, reel_track *track);
/* Wraps it if it loops and is at its far end. Call it last in each instant. */
void reel_track_wrap(reel_animator *animator, const reel_layer_run *layer, reel_track *track);
/* Animator time until its next mark; infinite if it is not moving. The movie's events are looked for only `most`
 * milliseconds ahead. */
double reel_track_time_to_mark(const reel_animator *animator, const reel_layer_run *layer, reel_track *track,
                               double most);
/* `ms` must not exceed the result of reel_track_time_to_mark(), nor its `most`. */
void reel_track_advance(const reel_animator *animator, reel_layer_run *layer, reel_track *track, double ms);
/* Puts the playhead at an unwrapped time, and passes over the events on the way. */
void reel_track_seek(const reel_animator *animator, reel_layer_run *layer, reel_track *track, double ms);

/* movie_track.c: what a playhead means in a movie. */

reel_pose reel_track_pose(const reel_animator *animator, const reel_track *track);
/* The first position past the playhead, and before `limit`, at which the movie has an event; or else `limit`. */
double reel_track_next_movie_event(const reel_animator *animator, const reel_track *track, int direction, double limit);
void reel_track_queue_movie_events(reel_animator *animator, const reel_layer_run *layer, const reel_track *track);

/* fade.c: switches and the held pose. */

/* Adds a track, for which there must be room, and queues its `enter`. */
reel_track *reel_layer_add_track(reel_animator *animator, reel_layer_run *layer, const reel_state *state, double offset,
                                 reel_track_role role, double share);
/* Removes the tracks that are `ending`, and queues their `exit`. */
void reel_layer_remove_ended(reel_animator *animator, reel_layer_run *layer);
/* Makes a new track of `state` current and returns it. With no `state` the layer fades out, and the result is NULL. */
reel_track *reel_layer_switch(reel_animator *animator, reel_layer_run *layer, const reel_state *state, double offset,
                              reel_fade_spec fade);
/* Moves a fading track into the held pose, and marks it `ending`. */
void reel_layer_fold(reel_animator *animator, reel_layer_run *layer, reel_track *track);
/* Marks every fading track `ending`, and clears the held pose. */
void reel_layer_end_fade(reel_layer_run *layer);

/* decide.c: transitions. */

/* Whether the current track has come to an exit time of 1 or less in this instant. */
bool reel_layer_at_exit_time(const reel_animator *animator, const reel_layer_run *layer, const reel_track *current);
/* Makes the next queued switch if the current track has finished or is about to loop. */
void reel_layer_take_waiting(reel_animator *animator, reel_layer_run *layer);
/* Takes transitions until none passes. */
void reel_layer_decide(reel_animator *animator, reel_layer_run *layer);

/* pairing.c */

/* Call it after each switch, with the new track or NULL. */
void reel_pairing_record_switch(reel_animator *animator, reel_layer_run *fading, reel_track *track,
                                reel_fade_mode mode);

#endif
