/* Declares every C function that the TypeScript may call. The bindings are generated from this file. */
#ifndef REEL_WEB_GLUE_H
#define REEL_WEB_GLUE_H

#include "animator/actions.h"
#include "reel/animator.h"
#include "reel/catalog.h"
#include "reel/gl.h"
#include "reel/player.h"
#include "reel/sound.h"
#include "reel/stage.h"

/* Callbacks for the descs. Each calls the `Host` that native.ts has set with withHost(). */
typedef struct reel_web_hooks {
    reel_files files;
    reel_warnings warnings;
    reel_pictures pictures;
} reel_web_hooks;

reel_web_hooks reel_web_get_hooks(void);
/* Calls the host's `visit` for each part of the pose. */
void reel_web_visit(const reel_pose *pose);

/* Keeps its own copy of `file`. */
reel_actions *reel_web_actions_create(reel_bytes contents, const char *file, reel_error *err);
void reel_web_actions_destroy(reel_actions *actions);

/* reel_movie_sound_cue() for one of the last update's events. It needs the address of the event's name, which is lost
 * when the name becomes a JavaScript string. */
bool reel_web_player_cue(const reel_movie *movie, const reel_player *player, uint32_t event, reel_sound_cue *cue);
bool reel_web_animator_cue(const reel_movie *movie, const reel_animator *animator, uint32_t event, reel_sound_cue *cue);

/* reel_player_set_transform(), for every player in every frame: JavaScript passes six numbers faster than a struct. */
void reel_web_place(reel_player *player, float a, float b, float c, float d, float tx, float ty);

/* A hash of all that a renderer would read, so that an unchanged picture need not be drawn again. */
double reel_web_list_hash(const reel_draw_list *list);

/* A renderer on the WebGL context that the TypeScript has made current. */
reel_gl_renderer *reel_web_gl_create(bool skip_restore, size_t texture_budget, reel_error *err);

#endif
