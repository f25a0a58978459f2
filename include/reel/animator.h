/* The animator: a layered state machine that plays clips and cross-fades any state to any state, itself included.
 * Every play, fade and spawn makes a new track with a playhead of its own; a state's handle holds the overrides that
 * outlive them. Calls act at once, and one that is refused changes nothing. See docs/animator.md. */
#ifndef REEL_ANIMATOR_H
#define REEL_ANIMATOR_H

#include "reel/controller.h"
#include "reel/player.h"
#include "reel/tween.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time; animators are independent. */
typedef struct reel_animator reel_animator;
/* One for each state of each layer. It belongs to the animator and lasts as long. */
typedef struct reel_handle reel_handle;
/* Counts from 1 in each animator; 0 is no track. An id is reused only after a restore to before it was given out. */
typedef uint64_t reel_track_id;

/* Has a controller or a movie, which must outlive the animator. */
typedef struct reel_animator_desc {
    const reel_controller *controller;
    const reel_movie *movie; /* Without a controller: there is a looping state for each of its animations. */
    reel_root root;
    bool smooth;     /* Interpolate between frames instead of stepping as Flash does. */
    bool no_scripts; /* Ignore frame actions, and hold no skins. */
    reel_allocator allocator;
} reel_animator_desc;

/* Layers are empty until the first update takes their entry or default state, or until a call fills them. */
REEL_API reel_animator *reel_animator_create(const reel_animator_desc *desc, reel_error *err);
REEL_API void reel_animator_destroy(reel_animator *animator);
/* The controller that it was given, or the one that it made for its movie. */
REEL_API const reel_controller *reel_animator_controller(const reel_animator *animator);

/* Advances by `ms`, which may be 0, and replaces the events. Pools keep their largest size, so a steady state allocates
 * nothing. For a negative or non-finite `ms` it returns false and no time passes, but the events are still replaced. If
 * memory runs out, the time passes but events may be lost. */
REEL_API bool reel_animator_update(reel_animator *animator, double ms, reel_error *err);

/* Each starts a new track of `state`, on the first layer that has it, and returns its id or 0. A cross-fade is never
 * ignored: to the state that is playing, it is a smooth restart. */
REEL_API reel_track_id reel_animator_play(reel_animator *animator, const char *state, reel_error *err);
REEL_API reel_track_id reel_animator_cross_fade(reel_animator *animator, const char *state, double ms, reel_error *err);

typedef struct reel_switch_desc {
    const char *state;
    const char *layer;          /* Default: the first that has the state. */
    const reel_handle *handle;  /* Instead of both names, which saves looking them up. */
    double offset;              /* Where to start, as a fraction of the state's length. */
    double duration;            /* Of the fade. */
    double normalized_duration; /* Instead: a fraction of one pass of the state. */
    reel_fade_mode mode;
} reel_switch_desc;

/* A play or cross-fade with every option. */
REEL_API reel_track_id reel_animator_switch(reel_animator *animator, const reel_switch_desc *desc, reel_error *err);

/* Makes the switch when the layer's current track finishes or comes to the end of a loop, ahead of any transition that
 * is due then. Until then, transitions that have an exit time and no conditions are not taken, so the track does get
 * there. On an empty layer the switch is made in the next update. Up to 1,024 may wait, and each follows the one
 * before. A play, a cross-fade, a stop or an any-state transition on the layer drops them. */
REEL_API bool reel_animator_queue(reel_animator *animator, const reel_switch_desc *desc, reel_error *err);
/* How many are waiting. Layers are numbered as in the controller. */
REEL_API uint32_t reel_animator_queued_count(const reel_animator *animator, uint32_t layer);

/* Shows what playing the track for `ms` at speed 1 would, however many loops that is, so the clips inside it agree.
 * A track that plays once stops at its ends. The events on the way are skipped, and a fade is not moved. */
REEL_API bool reel_animator_seek(reel_animator *animator, reel_track_id track, double ms, reel_error *err);
/* The track's time over all its loops, as reel_animator_seek() takes it. 0 if it has ended. */
REEL_API double reel_animator_track_time(const reel_animator *animator, reel_track_id track);

typedef struct reel_spawn_desc {
    const char *state;
    const char *layer;         /* Default: the first that has the state. */
    const reel_handle *handle; /* Instead of both names. */
    double offset;             /* Where to start, as a fraction of the state's length. */
    double weight;             /* Up to 1. Default: 1. See REEL_ZERO. */
} reel_spawn_desc;

/* Adds a track outside the state machine, drawn over the layer's others. It ends when it finishes or is stopped. */
REEL_API reel_track_id reel_animator_spawn(reel_animator *animator, const reel_spawn_desc *desc, reel_error *err);
/* Places a spawned track's picture inside the character, as for a projectile. It may change on every frame. */
REEL_API bool reel_animator_set_track_transform(reel_animator *animator, reel_track_id track, reel_matrix transform,
                                                reel_error *err);
/* Makes a spawned track join its layer's pose instead of being drawn over it, so that a swing moves the arm that is
 * there. An additive layer adds its motion; any other moves towards its pose, by its weight. */
REEL_API bool reel_animator_set_track_blend(reel_animator *animator, reel_track_id track, bool blend, reel_error *err);

/* A spawned track fades out over `ms`. A fading one freezes into the held pose. The current one fades to nothing, and
 * its layer takes no transition until the next play or cross-fade. */
REEL_API bool reel_animator_stop_track(reel_animator *animator, reel_track_id track, double ms, reel_error *err);
/* Stops the layer's current and spawned tracks. A NULL `layer` is the first. */
REEL_API bool reel_animator_stop_layer(reel_animator *animator, const char *layer, double ms, reel_error *err);

/* Parameters by name. Each refuses a parameter of another type. */
REEL_API bool reel_animator_set_number(reel_animator *animator, const char *name, double value, reel_error *err);
REEL_API bool reel_animator_set_bool(reel_animator *animator, const char *name, bool value, reel_error *err);
REEL_API bool reel_animator_trigger(reel_animator *animator, const char *name, reel_error *err);
REEL_API bool reel_animator_reset_trigger(reel_animator *animator, const char *name, reel_error *err);
/* Parameters of any type by index, from reel_controller_find_parameter(). Bools and triggers are 0 or 1. */
REEL_API bool reel_animator_set_parameter(reel_animator *animator, uint32_t parameter, double value, reel_error *err);
REEL_API double reel_animator_parameter(const reel_animator *animator, uint32_t parameter);

/* Multiplies the speed of every track, and of fades. It may be 0 or negative. At first it is 1. */
REEL_API bool reel_animator_set_speed(reel_animator *animator, double speed, reel_error *err);
REEL_API double reel_animator_speed(const reel_animator *animator);
/* The same for one layer's tracks and fades. 0 is a hit-stop: the other layers run on. A NULL `layer` is the first. */
REEL_API bool reel_animator_set_layer_speed(reel_animator *animator, const char *layer, double speed, reel_error *err);
REEL_API double reel_animator_layer_speed(const reel_animator *animator, uint32_t layer);
/* The same for one track's playhead, but not for its fade. */
REEL_API bool reel_animator_set_track_speed(reel_animator *animator, reel_track_id track, double speed,
                                            reel_error *err);
REEL_API double reel_animator_track_speed(const reel_animator *animator, reel_track_id track);
/* `weight` is 0 to 1. A NULL `layer` is the first. */
REEL_API bool reel_animator_set_layer_weight(reel_animator *animator, const char *layer, double weight,
                                             reel_error *err);

/* `layer` may be NULL for the first that has the state. */
REEL_API reel_handle *reel_animator_handle(reel_animator *animator, const char *layer, const char *state,
                                           reel_error *err);
/* An override replaces the state's value for all of its tracks, live or future. REEL_WRAP_DEFAULT clears that one. */
REEL_API bool reel_handle_set_speed(reel_handle *handle, double speed, reel_error *err);
REEL_API void reel_handle_clear_speed(reel_handle *handle);
REEL_API void reel_handle_set_wrap(reel_handle *handle, reel_wrap wrap);
/* The override, or else the state's value. */
REEL_API double reel_handle_speed(const reel_handle *handle);
REEL_API reel_wrap reel_handle_wrap(const reel_handle *handle);

typedef enum reel_animator_event_type {
    REEL_ANIMATOR_EVENT,    /* A playhead crossed an event of its state, or an `event_` label of the movie. */
    REEL_ANIMATOR_ENTER,    /* A track was created. */
    REEL_ANIMATOR_EXIT,     /* A track ended. */
    REEL_ANIMATOR_FINISH,   /* A track that plays once reached its far end. */
    REEL_ANIMATOR_LOOP,     /* A track wrapped. */
    REEL_ANIMATOR_CYCLE,    /* Transitions led round in a circle in no time. */
    REEL_ANIMATOR_OVERFLOW, /* The update queued `max_events` entries, and dropped the rest of its time. */
} reel_animator_event_type;

/* As a trace spells it, such as "enter". NULL if there is no such type. */
REEL_API const char *reel_animator_event_name(reel_animator_event_type type);

typedef enum reel_track_role {
    REEL_TRACK_CURRENT,
    REEL_TRACK_FADING,
    REEL_TRACK_SPAWNED,
} reel_track_role;

/* Strings belong to the controller or the movie. */
typedef struct reel_animator_event {
    reel_animator_event_type type;
    double time;         /* On the animator's clock. */
    const char *layer;   /* NULL for OVERFLOW. */
    reel_track_id track; /* 0 for OVERFLOW, and for a CYCLE on an empty layer. */
    const char *state;   /* Of the track, or NULL. */
    const char *name;    /* Of an EVENT, otherwise NULL. */
    const char *data;    /* Of an EVENT that has any, otherwise NULL. */
    const char *part;    /* Of a movie's EVENT: the innermost named instance around its label, or "". Otherwise NULL. */
    /* What the track was at `time`, which does not depend on the frame rate. Test these, and not the layer's current
     * track: that may have changed later in the same update. Zeros if there is no track. */
    reel_track_role role;
    double weight; /* Without the layer's. */
} reel_animator_event;

typedef struct reel_animator_event_list {
    const reel_animator_event *items;
    uint32_t count;
} reel_animator_event_list;

/* What the last update and the calls before it queued, in order. The list is valid until the next update, so the
 * animator may be called while reading it. */
REEL_API reel_animator_event_list reel_animator_events(const reel_animator *animator);
/* The sum of the updates, unscaled, less any time dropped. */
REEL_API double reel_animator_time(const reel_animator *animator);

typedef struct reel_track_info {
    reel_track_id id;
    const char *state;
    reel_track_role role;
    double clip_time;
    double length;   /* Of its state. */
    double progress; /* The playhead as a fraction of the state's length. */
    double weight;   /* Without the layer's. */
    bool finished;
} reel_track_info;

typedef struct reel_layer_info {
    const char *name;
    double weight;
    double rest; /* 1 less the weights of the current and fading tracks. The held pose and the layers below share it. */
    uint32_t track_count;
    reel_track_info current; /* Zeros if there is no current track. */
    bool fading;
} reel_layer_info;

/* Layers are numbered as in the controller, and a layer's tracks by rising id. Out of range gives zeros. */
REEL_API reel_layer_info reel_animator_layer(const reel_animator *animator, uint32_t layer);
REEL_API reel_track_info reel_animator_track(const reel_animator *animator, uint32_t layer, uint32_t index);
/* Gives zeros if the track has ended. */
REEL_API reel_track_info reel_animator_find_track(const reel_animator *animator, reel_track_id track);

/* Plays a copy of `keyframes` on the animator's own tween, over the result of its layers. They stack as on any tween:
 * results stay, and parallel ones add up. The tween runs at the animator's speed, and always forwards; a layer's speed
 * does not slow it. It allocates only for keyframes that it has not played lately. */
REEL_API bool reel_animator_animate(reel_animator *animator, const reel_keyframes *keyframes,
                                    const reel_start_desc *desc, reel_error *err);
/* Cuts those animations to their ends: all of them, or all but the kept ones. */
REEL_API void reel_animator_skip_animations(reel_animator *animator, bool kept_too);
/* Removes them without reporting them as finished, and undoes their results. */
REEL_API void reel_animator_clear_animations(reel_animator *animator);
/* For reel_tween_is_idle() and reel_tween_finished(). It is valid until the animator changes. */
REEL_API const reel_tween *reel_animator_tween(const reel_animator *animator);

/* Writes what the keyframe clips and the tween add up to, over the defaults. */
REEL_API void reel_animator_values(const reel_animator *animator, reel_transform *values);
/* The values that can differ from the defaults: the controller's channels, and those that have been animated. */
REEL_API reel_channels reel_animator_channels(const reel_animator *animator);

/* Writes the animator's whole state and returns its size. As with snprintf, call it again with more room if that is
 * above `capacity`; `out` may be NULL. It leaves out the overrides, which are shared, and the options of
 * reel_animator_desc. Every later release and every platform reads these bytes: see docs/saved-state.md. */
REEL_API size_t reel_animator_save(const reel_animator *animator, void *out, size_t capacity);
/* Makes this animator the one that was saved: from here on they give the same events, ids and pictures. The last
 * update's events are dropped, so none is read twice. Layers, states and parameters are found by name, so the movie and
 * the controller may have been reloaded; a refusal names the one that is missing. Handles stay valid. */
REEL_API bool reel_animator_restore(reel_animator *animator, reel_bytes saved, reel_error *err);

/* Places the movie in the world. Keyframe clips move, turn and scale it about its origin, inside this transform. */
REEL_API void reel_animator_set_transform(reel_animator *animator, reel_matrix transform);
REEL_API reel_matrix reel_animator_transform(const reel_animator *animator);
/* Fades the character as one picture, so its parts do not show through each other. */
REEL_API void reel_animator_set_alpha(reel_animator *animator, float alpha);
REEL_API float reel_animator_alpha(const reel_animator *animator);
/* Tints the whole character, as for a hit flash. It needs no offscreen pass. One that is not finite is ignored. */
REEL_API void reel_animator_set_color(reel_animator *animator, reel_color_transform color);
REEL_API reel_color_transform reel_animator_color(const reel_animator *animator);
/* Draws it as one picture through a colour matrix, before that tint. `matrix` is as for
 * reel_overrides_color_matrix(), and NULL is none. As under a filter in Flash, a part with a blend mode then blends
 * only with the character: an additive glow no longer lightens the backdrop, but is drawn over it. */
REEL_API bool reel_animator_set_color_matrix(reel_animator *animator, const float *matrix, reel_error *err);
REEL_API const float *reel_animator_color_matrix(const reel_animator *animator);
REEL_API void reel_animator_set_smooth(reel_animator *animator, bool smooth);
/* Hides, tints, skins and the like, for every track. A symbol that is swapped in sends its events. It borrows
 * `overrides` until others, or NULL, are set. Returns false if they are another movie's. */
REEL_API bool reel_animator_set_overrides(reel_animator *animator, const reel_overrides *overrides, reel_error *err);

/* Appends the blend of the movie's tracks, with the keyframe values applied to the whole. Returns false if memory ran
 * out. It is not const because the animator caches which parts pair up in a fade. Neither drawing nor the queries
 * below change a later picture. */
REEL_API bool reel_animator_draw(reel_animator *animator, reel_draw_list *list);
/* The box around what reel_animator_draw() would draw, in the world: with the movie's filters, but before keyframe
 * effects. */
REEL_API reel_rect reel_animator_bounds(reel_animator *animator);
/* Gives the world matrix of the first instance that `part` means, as it is drawn: to attach things to, through fades
 * and layers. Returns false if no track shows one. */
REEL_API bool reel_animator_find_part(reel_animator *animator, reel_part part, reel_matrix *matrix);
/* As reel_pose_hit(), on the picture that reel_animator_draw() would draw. Spawned tracks are on top, and of two
 * pictures in a dissolve the stronger comes first. `hit` may be NULL. */
REEL_API bool reel_animator_hit(reel_animator *animator, reel_point point, reel_hit *hit);
/* As reel_pose_visit(), with each instance where it is drawn. A pair of a fade is visited once, and each picture of a
 * dissolve in turn. While poses are blended, what is inside a hidden clip is left out. `visit` must not change the
 * animator. Returns false if memory ran out. */
REEL_API bool reel_animator_visit(reel_animator *animator, bool (*visit)(void *user, const reel_part_info *info),
                                  void *user);
/* The pose of the heaviest track of the lowest layer that has one, by itself and not blended, for the queries of
 * reel/pose.h. It points into the animator. With no such track it shows nothing. */
REEL_API reel_pose reel_animator_pose(reel_animator *animator);

#ifdef __cplusplus
}
#endif
#endif
