/* A scene as a timetable of cues, each of which tells the stage to do one thing to one actor at a given time. Nothing
 * in a script depends on the value of a channel, so all of WebGAL's rules of timing are worked out at load. */
#ifndef REEL_STAGE_SCENE_H
#define REEL_STAGE_SCENE_H

#include "base/array.h"
#include "reel/stage.h"

/* One object of the script, from its entrance to its exit. An id that enters twice is two actors. Actor 0 is
 * stage-main. */
typedef struct reel_actor {
    const char *id;
    reel_place place;
    double gone_at; /* Infinite if it stays. */
} reel_actor;

/* How long changeFigureDiff blends its two pictures. */
enum { REEL_SWAP_MS = 200 };

typedef enum reel_cue_type {
    REEL_CUE_ENTER,  /* Shows `picture`, with `keyframes` as its entrance. */
    REEL_CUE_SWAP,   /* Blends to `picture`. */
    REEL_CUE_SKIN,   /* Puts on the skins in `name`. */
    REEL_CUE_LEAVE,  /* With `keyframes` as its exit. */
    REEL_CUE_PLAY,   /* Plays `keyframes`, started as `start` says. */
    REEL_CUE_MOTION, /* Cross-fades to the animation `name` over `fade_ms`. */
    REEL_CUE_ORDER,  /* Sets `z_index` and `blend`. */
    REEL_CUE_CUT,    /* Cuts its animations to their ends, except the kept ones. */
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

/* An instant at which groups of statements start, or the last one ends. A reader's click skips to the next. */
typedef struct reel_group_start {
    double time;
    uint32_t last_line, end_line; /* Where the last statement that runs then starts and ends. */
} reel_group_start;

struct reel_scene {
    const char *file;
    REEL_ARRAY(reel_scene_cue) cues;           /* By time. */
    REEL_ARRAY(reel_group_start) group_starts; /* By time, each later than the one before. */
    REEL_ARRAY(reel_actor) actors;
    REEL_ARRAY(reel_scene_picture) pictures;
    REEL_ARRAY(reel_skipped_command) skipped;
    REEL_ARRAY(reel_keyframes *) animations;
    double length;
    reel_arena strings;
    reel_allocator allocator;
};

/* How many of `group_starts` are at or before `ms`. */
uint32_t reel_scene_groups_started(const reel_scene *scene, double ms);

#endif
