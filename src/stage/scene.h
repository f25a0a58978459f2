/* A scene as a timetable. Nothing in a script depends on the value of a channel, so groups, holds and the rest of
 * WebGAL's rules are worked out at load, and a stage only has to carry out cues. */
#ifndef REEL_STAGE_SCENE_H
#define REEL_STAGE_SCENE_H

#include "base/array.h"
#include "reel/stage.h"

/* One object, from its entrance to its exit. The first is stage-main. */
typedef struct reel_actor {
    const char *id;
    reel_place place;
    double gone_at; /* Infinite if it stays. */
} reel_actor;

/* How long changeFigureDiff blends its two pictures. */
enum { REEL_SWAP_MS = 200 };

typedef enum reel_cue_type {
    REEL_CUE_ENTER,  /* With `keyframes` and `picture`. */
    REEL_CUE_SWAP,   /* To `picture`. */
    REEL_CUE_SKIN,   /* `name`. */
    REEL_CUE_LEAVE,  /* With `keyframes`. */
    REEL_CUE_PLAY,   /* `keyframes`, started as `start` says. */
    REEL_CUE_MOTION, /* `name`, over `fade_ms`. */
    REEL_CUE_ORDER,  /* `z_index` and `blend`. */
    REEL_CUE_SKIP,
} reel_cue_type;

typedef struct reel_scene_cue {
    double time;
    reel_cue_type type;
    uint32_t line, actor, picture;
    double picture_until; /* When a later picture has replaced this one; infinite if none does. */
    reel_blend blend;
    const reel_keyframes *keyframes;
    reel_start_desc start;
    const char *name;
    double fade_ms, z_index;
} reel_scene_cue;

/* An instant at which groups start, or the last one ends. */
typedef struct reel_beat {
    double time;
    uint32_t last_line;
} reel_beat;

struct reel_scene {
    const char *file;
    REEL_ARRAY(reel_scene_cue) cues; /* By time. */
    REEL_ARRAY(reel_beat) beats;     /* By time, each later than the one before. */
    REEL_ARRAY(reel_actor) actors;
    REEL_ARRAY(reel_scene_picture) pictures;
    REEL_ARRAY(reel_skipped_command) skipped;
    REEL_ARRAY(reel_keyframes *) animations;
    double length;
    reel_arena strings;
    reel_allocator allocator;
};

/* How many beats are at or before `ms`. */
uint32_t reel_scene_beats_passed(const reel_scene *scene, double ms);

#endif
