/* The private structure of a stage, shared by the files that change, play and draw it. */
#ifndef REEL_STAGE_STAGE_H
#define REEL_STAGE_STAGE_H

#include "keyframes/tween.h"
#include "stage/scene.h"

/* What an object shows, and where it stands before its channels move it. */
typedef struct reel_figure {
    reel_picture picture; /* With the default for its `bounds` filled in. */
    double movie_time;    /* On the stage's clock: how far the animator has run. */
    reel_picture fading;  /* A still picture that this one replaces, until `fading_until`. */
    double fading_until;
    reel_overrides *skins; /* NULL until a scene gives it a -skin. */
    reel_place place;
    reel_animator *animator; /* NULL unless the picture is a movie. */
} reel_figure;

/* One object. The members that every update reads are kept next to each other, for the cache: the last of `figure`,
 * `leaving`, and the first of `tween`. */
typedef struct reel_stage_item {
    reel_object object;
    double z_index;
    reel_figure figure;
    reel_blend blend;
    bool leaving;
    reel_tween tween; /* Its clock is set to the stage's before each use. */
    char id[];
} reel_stage_item;

struct reel_stage {
    REEL_ARRAY(reel_stage_item *) items;      /* Oldest first, and so by rising `object`. */
    REEL_ARRAY(reel_stage_item *) draw_order; /* Has room for all items; empty when it has to be sorted again. */
    REEL_ARRAY(reel_stage_event) events;      /* Has room for `unreported` more. */
    size_t unreported;                        /* Animations that have started, and have yet to give their event. */
    reel_object last_object;
    double now;

    const reel_scene *scene;
    reel_object *actor_objects; /* The object of each of the scene's actors. */
    uint32_t next_cue;

    reel_pictures pictures;
    reel_warnings warnings;
    reel_allocator allocator;
};

/* stage.c */
/* Finds an object that is to be changed. Gives NULL, with REEL_UNKNOWN_TARGET, if the object is leaving or gone. */
reel_stage_item *reel_stage_target(reel_stage *stage, reel_object object, reel_error *err);
/* Brings every object to the stage's time, adds what has finished to the events, and removes what is gone. */
void reel_stage_sweep(reel_stage *stage);
/* Back to time 0, with nothing but stage-main in its default state. */
void reel_stage_clear(reel_stage *stage);

/* figure.c */
bool reel_figure_init(reel_figure *figure, const reel_object_desc *desc, double now, const reel_allocator *allocator,
                      reel_error *err);
void reel_figure_release(reel_figure *figure);
/* Plays the movie up to `now`. The figure must have one. */
void reel_figure_advance(reel_figure *figure, double now);
bool reel_figure_set_motion(reel_figure *figure, double now, const char *motion, double fade_ms, reel_error *err);
/* `skins` is a script's -skin: "none", or choices such as "crown" and "hat=crown" with spaces or commas between. After
 * a failure the choices before the faulty one hold. */
bool reel_choose_skins(reel_overrides *overrides, const char *skins, const reel_allocator *allocator, reel_error *err);
/* Replaces the skins of the figure's movie. It must have one. */
bool reel_figure_set_skins(reel_figure *figure, const char *skins, const reel_allocator *allocator, reel_error *err);
/* Blends from one still picture to another. It does nothing if either is a movie. */
void reel_figure_swap(reel_figure *figure, reel_picture picture, double now);
/* From the picture's own units to the stage. */
reel_matrix reel_figure_matrix(const reel_figure *figure, const reel_transform *transform);

#endif
