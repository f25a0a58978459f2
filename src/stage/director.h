/* The director runs through a script once and writes the scene's timetable. Once memory runs out or a file cannot be
 * read it has `failed`; functions then go on harmlessly, giving NULL or REEL_NONE, until the statement is over. */
#ifndef REEL_STAGE_DIRECTOR_H
#define REEL_STAGE_DIRECTOR_H

#include "base/hash.h"
#include "keyframes/keyframes.h"
#include "stage/scene.h"
#include "stage/script.h"

/* Each kind of name has rows of its own. */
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
    uint32_t index;                  /* Of an id's present actor, or of a picture. At first REEL_NONE. */
    uint64_t holds_from;             /* An id's holds with a lower serial are cancelled. */
    const reel_keyframes *keyframes; /* An animation, once looked up. */
    reel_status fault;               /* Why it is empty instead, and the message. */
    const char *fault_message;
} reel_director_name;

/* What the director remembers of an actor. */
typedef struct reel_role {
    uint64_t group;                       /* That created it. */
    uint32_t entrance_cue, entrance_hold; /* The hold is of that group. */
    uint32_t picture_cue;                 /* That gave it its present picture. */
    bool targeted;                        /* By an animation command. */
    bool touched;                         /* It is in the director's `touched`. */
    double busy_until, kept_until;        /* When its layers end. */
    double exit_ms, z_index;
    reel_blend blend;
    const reel_keyframes *exit;
} reel_role;

typedef struct reel_hold {
    double length;
    uint32_t owner; /* A name, or REEL_NONE. */
    bool continues;
} reel_hold;

typedef struct reel_director {
    reel_scene *scene;
    const reel_scene_desc *desc;
    reel_statement statement;
    const reel_keyframes *empty;
    REEL_ARRAY(reel_director_name) names;
    reel_hash_index name_index;
    REEL_ARRAY(reel_role) roles; /* One for each of the scene's actors. */

    /* The present group. */
    uint64_t group;
    double now;
    double wait;                  /* Negative if it has none. */
    REEL_ARRAY(reel_hold) holds;  /* The first has the serial `past_holds`. */
    REEL_ARRAY(uint32_t) touched; /* The actors that it started a layer on. */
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
/* The row of `names`, added if it is new. */
uint32_t reel_director_find_name(reel_director *director, reel_director_name_kind kind, const char *text);
/* Fills in the time and the line. */
void reel_director_cue(reel_director *director, reel_scene_cue cue);

/* clock.c */
void reel_director_hold(reel_director *director, double length, uint32_t owner, bool continues);
void reel_director_cancel_holds(reel_director *director, uint32_t owner);
/* Notes a layer that the end of the group may have to cut. */
void reel_director_occupy(reel_director *director, uint32_t actor, double length);
void reel_director_end_group(reel_director *director);
void reel_director_end_scene(reel_director *director);

/* arguments.c: each reads the present statement, and gives the default, after a warning, for what does not fit. */
void reel_director_check_arguments(reel_director *director);
/* The same for dialogue and the commands that are stepped over, where only -next counts. */
void reel_director_check_next(reel_director *director);
double reel_director_number(reel_director *director, const char *name, double fallback);
double reel_director_duration(reel_director *director, const char *name, double fallback);
reel_ease reel_director_ease(reel_director *director);
reel_blend reel_director_blend(reel_director *director, reel_blend fallback);
reel_start_desc reel_director_start(reel_director *director);
/* The id of the figure that a statement is about, and its place. */
const char *reel_statement_figure(const reel_statement *statement, reel_place *place);

/* animations.c: each gives the empty animation, after a warning, for what is faulty. The scene owns the results. */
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
