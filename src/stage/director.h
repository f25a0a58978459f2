/* The director compiles a script: it reads each statement once, and writes the scene's timetable (stage/scene.h). If
 * memory runs out or a file cannot be read, it sets `failed`. Its functions then give NULL or REEL_NONE and do no harm,
 * so a command need not check each call. */
#ifndef REEL_STAGE_DIRECTOR_H
#define REEL_STAGE_DIRECTOR_H

#include "base/hash.h"
#include "keyframes/keyframes.h"
#include "stage/scene.h"
#include "stage/script.h"

/* The same text may be a name of several kinds, and then has a row for each. */
typedef enum reel_director_name_kind {
    REEL_NAME_ID,
    REEL_NAME_ANIMATION,
    REEL_NAME_LISTED, /* The `index` is 0 if animationTable.json has the name. */
    REEL_NAME_FIGURE,
    REEL_NAME_BACKGROUND,
} reel_director_name_kind;

typedef struct reel_director_name {
    const char *text; /* Belongs to the scene. */
    reel_director_name_kind kind;
    uint32_t index;                  /* The actor that has this id now, or this file's picture; else REEL_NONE. */
    uint64_t holds_from;             /* This id's holds count from this serial number on; earlier ones are cancelled. */
    const reel_keyframes *keyframes; /* An animation, once it has been looked up. It is empty if that failed. */
    reel_status fault;               /* Why it failed. Each later use repeats the warning. */
    const char *fault_message;
} reel_director_name;

/* What the director needs to know of an actor while it reads the script. */
typedef struct reel_actor_state {
    uint64_t group;                       /* The group in which it entered. */
    uint32_t entrance_cue, entrance_hold; /* For a setTransition in that group to change. */
    uint32_t picture_cue;                 /* The cue that gave it its present picture. */
    bool targeted;                        /* An animation command has named it, so its entrance can no longer change. */
    bool animated_in_group;               /* It is in the director's `animated`. */
    double busy_until, kept_until;        /* When its animations end: those without -keep, and those with it. */
    double exit_ms, z_index;
    reel_blend blend;
    const reel_keyframes *exit;
} reel_actor_state;

/* The time that one statement asks its group to last. Holds are numbered serially through the whole script. */
typedef struct reel_hold {
    double length;
    uint32_t owner; /* The row of the id that it animates, whose next animation may cancel it; or REEL_NONE. */
    bool continues; /* The statement has -continue. */
} reel_hold;

typedef struct reel_director {
    reel_scene *scene;
    const reel_scene_desc *desc;
    reel_statement statement;
    const reel_keyframes *empty; /* An animation that does nothing, to stand in for faulty ones. */
    REEL_ARRAY(reel_director_name) names;
    reel_hash_index name_index;
    REEL_ARRAY(reel_actor_state) states; /* One for each of the scene's actors. */

    /* The present group: the statements that -next has joined, which start together. */
    uint64_t group;
    double now;
    double wait;                   /* Its longest `wait`; negative if it has none. */
    REEL_ARRAY(reel_hold) holds;   /* The first has the serial number `past_holds`. */
    REEL_ARRAY(uint32_t) animated; /* The actors whose animations its end may have to cut. */
    uint64_t past_holds;

    bool looked_for_table, has_table;
    bool failed;
    reel_error *err;
} reel_director;

/* director.c */
bool reel_director_write(reel_scene *scene, reel_bytes script, const reel_scene_desc *desc, reel_error *err);
/* Whether it is one of the commands that move pictures. */
bool reel_director_runs(const reel_statement *statement);
/* Fails for lack of memory unless `ok`. Returns whether the director can go on. */
bool reel_director_check(reel_director *director, bool ok);
/* Warns about the present statement. */
void reel_director_warn(reel_director *director, reel_status status, const char *format, ...) REEL_PRINTF(3);
/* Gives the name's row in `names`, adding one if it is new. */
uint32_t reel_director_find_name(reel_director *director, reel_director_name_kind kind, const char *text);
/* Adds a cue to the timetable, with the present time and line. */
void reel_director_cue(reel_director *director, reel_scene_cue cue);

/* clock.c */
void reel_director_hold(reel_director *director, double length, uint32_t owner, bool continues);
void reel_director_cancel_holds(reel_director *director, uint32_t owner);
/* Notes that the actor has begun an animation, which is cut if it outlasts the group. */
void reel_director_note_running(reel_director *director, uint32_t actor, double length);
void reel_director_end_group(reel_director *director);
void reel_director_end_scene(reel_director *director);

/* arguments.c: each reads the present statement, and gives the default, after a warning, for what does not fit. */
void reel_director_check_arguments(reel_director *director);
/* Checks only -next, for dialogue and the commands that are stepped over. */
void reel_director_check_next(reel_director *director);
double reel_director_number(reel_director *director, const char *name, double fallback);
double reel_director_duration(reel_director *director, const char *name, double fallback);
reel_ease reel_director_ease(reel_director *director);
reel_blend reel_director_blend(reel_director *director, reel_blend fallback);
reel_start_desc reel_director_start(reel_director *director);
/* The id of the figure that a statement is about, and its place. */
const char *reel_statement_figure(const reel_statement *statement, reel_place *place);

/* animations.c. The scene owns the results. A faulty animation gives a warning and the director's `empty`. */
/* Hands `keyframes` to the scene. NULL counts as a lack of memory. */
const reel_keyframes *reel_director_own(reel_director *director, reel_keyframes *keyframes);
const reel_keyframes *reel_director_named_animation(reel_director *director, const char *text);
const reel_keyframes *reel_director_inline_animation(reel_director *director);
/* Returns false, after a warning, if the piece is no JSON object. */
bool reel_director_transform(reel_director *director, const reel_script_piece *piece, reel_named_values *values);

/* commands.c */
void reel_director_set_animation(reel_director *director);
void reel_director_set_temp_animation(reel_director *director);
void reel_director_set_transform(reel_director *director);
void reel_director_set_complex_animation(reel_director *director);
void reel_director_set_transition(reel_director *director);
void reel_director_change_figure_diff(reel_director *director);
void reel_director_change_figure(reel_director *director);
void reel_director_change_background(reel_director *director);
void reel_director_wait(reel_director *director);

#endif
