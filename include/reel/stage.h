/* The stage of a visual novel: backgrounds and figures that enter, move and leave. Drive it from C, or give it a scene
 * to play. It measures 2560 by 1440 world units, from the origin.
 *
 * Objects scale and turn about their centres. A movie is fitted once, by the bounds of all its animations, and `alpha`
 * fades it as one picture. Under an effect or a blend mode, the blend modes inside a movie see only the movie. */
#ifndef REEL_STAGE_H
#define REEL_STAGE_H

#include "reel/animator.h"
#include "reel/scene.h"
#include "reel/tween.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { REEL_STAGE_WIDTH = 2560, REEL_STAGE_HEIGHT = 1440 };

/* One thread at a time; stages are independent. */
typedef struct reel_stage reel_stage;

/* What an object shows: a texture, a movie or nothing. Borrowed until the object is gone. */
typedef struct reel_picture {
    const reel_texture *texture;
    const reel_movie *movie;
    reel_rect bounds; /* What is fitted to the stage. Default: the texture's size, or reel_stage_movie_bounds(). */
    bool smooth;      /* A movie interpolates between its frames instead of stepping as Flash does. */
} reel_picture;

/* Gives a scene its pictures; the runtime neither decodes nor converts. Default: objects show nothing. */
typedef struct reel_pictures {
    /* Called as each object enters or changes its picture, so keep what is loaded, by `file->index`. It must last
     * until that object is gone. If the file cannot be loaded, report that yourself, and return zeros. */
    reel_picture (*get)(void *user, const reel_scene_picture *file);
    void *user;
} reel_pictures;

typedef struct reel_stage_desc {
    const reel_scene *scene; /* Borrowed. It plays as the stage's clock runs. Default: none. */
    reel_pictures pictures;
    reel_warnings warnings; /* About a scene's -motion or -skin that its movie lacks. */
    reel_allocator allocator;
} reel_stage_desc;

/* A scene's first statements run in the first update or seek. */
REEL_API reel_stage *reel_stage_create(const reel_stage_desc *desc, reel_error *err);
REEL_API void reel_stage_destroy(reel_stage *stage);

/* Advances by `ms`, which is from 0 to 1e15. It allocates only when a scene's statement runs. If memory runs
 * out, the clock stops at that statement, and a later call tries it again. */
REEL_API bool reel_stage_update(reel_stage *stage, double ms, reel_error *err);
/* Gives the state that playing to `ms` would. Going back replays the scene, and so forgets what was done from C;
 * without a scene it is refused. */
REEL_API bool reel_stage_seek(reel_stage *stage, double ms, reel_error *err);
/* What a reader's click does. In a scene the clock moves to the end of the present group of statements. Otherwise all
 * but the kept animations are cut to their ends. It counts as an update. */
REEL_API bool reel_stage_skip(reel_stage *stage, reel_error *err);
REEL_API double reel_stage_time(const reel_stage *stage);

/* Names an object until it is gone, and never another. 0 is no object. */
typedef uint64_t reel_object;
/* "stage-main", which always exists: its channels apply to the whole picture. */
#define REEL_STAGE_MAIN ((reel_object)1)

typedef enum reel_place {
    REEL_PLACE_CENTER, /* A figure is fitted inside the stage, and stands on its lower edge. */
    REEL_PLACE_LEFT,
    REEL_PLACE_RIGHT,
    REEL_PLACE_BACKGROUND, /* Covers the stage, behind all figures. */
    REEL_PLACE_LEFT13,     /* These four are centred on a third or a quarter of the width, from that side. */
    REEL_PLACE_RIGHT13,
    REEL_PLACE_LEFT14,
    REEL_PLACE_RIGHT14,
} reel_place;

typedef struct reel_object_desc {
    const char *id; /* Copied. Default: "". */
    reel_picture picture;
    reel_place place;
    double z_index;     /* Higher is in front; among equals, the newer. */
    reel_blend blend;   /* Onto what is behind it. */
    const char *motion; /* A movie's animation to begin with. Default: its first. */
    /* Borrowed, as by reel_stage_play(). Default: it fades in over `enter_ms`, which may be 0. */
    const reel_keyframes *entrance;
    double enter_ms;
    uint64_t tag; /* Of the entrance. */
} reel_object_desc;

/* Adds an object in the default state and starts its entrance. Returns 0 on failure. */
REEL_API reel_object reel_stage_enter(reel_stage *stage, const reel_object_desc *desc, reel_error *err);

typedef struct reel_exit_desc {
    const reel_keyframes *exit; /* Borrowed until it is gone. Default: it fades out over `exit_ms`, which may be 0. */
    double exit_ms;
    uint64_t tag;
} reel_exit_desc;

/* Stops the object's animations where they are and starts its exit, after which it is gone. A leaving object cannot be
 * animated or skipped. */
REEL_API bool reel_stage_leave(reel_stage *stage, reel_object object, const reel_exit_desc *desc, reel_error *err);

/* As reel_tween_play(), reel_tween_to() and reel_tween_set(). They fail with REEL_UNKNOWN_TARGET if the object is
 * leaving or gone. What they do shows after the next update, even one of 0. */
REEL_API bool reel_stage_play(reel_stage *stage, reel_object object, const reel_keyframes *keyframes,
                              const reel_start_desc *desc, reel_error *err);
REEL_API bool reel_stage_to(reel_stage *stage, reel_object object, const reel_goal *goal, const reel_start_desc *desc,
                            reel_error *err);
REEL_API bool reel_stage_set(reel_stage *stage, reel_object object, reel_channel channel, double value,
                             reel_error *err);
/* Cuts one object's animations to their ends, the kept ones too. It fails as reel_stage_play() does, and likewise shows
 * after the next update. */
REEL_API bool reel_stage_finish(reel_stage *stage, reel_object object, reel_error *err);
/* Cross-fades a movie figure to the start of one of its animations, even the one that is playing. */
REEL_API bool reel_stage_set_motion(reel_stage *stage, reel_object object, const char *motion, double fade_ms,
                                    reel_error *err);
/* What plays a movie figure, for its skins, parts and speed; NULL for any other object. It belongs to the stage, which
 * updates, places and draws it. A scene's -skin and overrides of your own replace each other. */
REEL_API reel_animator *reel_stage_animator(reel_stage *stage, reel_object object);
/* Changes what reel_object_desc first set. */
REEL_API bool reel_stage_set_order(reel_stage *stage, reel_object object, double z_index, reel_blend blend,
                                   reel_error *err);

/* Pointers are valid until the next call that changes the stage. */
typedef struct reel_object_info {
    reel_object object;
    const char *id;
    const reel_transform *transform; /* As of the last update. */
    const reel_transform *settled; /* Where its animations will leave it: the base of the next that is not parallel. */
    reel_picture picture;
    bool leaving;
    bool idle; /* Every animation has been reported finished. */
} reel_object_info;

/* The objects, oldest first, so that "stage-main" has index 0. An index out of range gives zeros. */
REEL_API uint32_t reel_stage_object_count(const reel_stage *stage);
REEL_API reel_object_info reel_stage_object_at(const reel_stage *stage, uint32_t index);
/* Zeros if the object is gone. */
REEL_API reel_object_info reel_stage_object(const reel_stage *stage, reel_object object);
/* For 200 ms after a scene's changeFigureDiff, the texture that is fading out, which is still borrowed. Else NULL. */
REEL_API const reel_texture *reel_stage_fading_texture(const reel_stage *stage, reel_object object);
/* Searches for the newest object with this id that is not leaving; 0 if there is none. */
REEL_API reel_object reel_stage_find(const reel_stage *stage, const char *id);

/* An animation, an entrance or an exit that has finished. */
typedef struct reel_stage_event {
    reel_object object;
    uint64_t tag; /* For a scene's statement, its line. */
    double time;
    bool cut;  /* Before its end. */
    bool gone; /* It was the exit. */
} reel_stage_event;

/* What finished in the last update, seek or skip, in order of time. Valid until the next call that changes the stage.
 */
REEL_API const reel_stage_event *reel_stage_events(const reel_stage *stage, uint32_t *count);

/* Appends the picture as of the last update, through the list's camera. Returns false if memory ran out. */
REEL_API bool reel_stage_draw(reel_stage *stage, reel_draw_list *list);

/* The rectangle by which the stage fits a movie. It encloses all of the root's animations or, if the root draws
 * nothing, the exported symbols that make up the character. It is empty if those draw nothing either. */
REEL_API reel_rect reel_stage_movie_bounds(const reel_movie *movie);
/* The scale at which the stage shows a picture of this size: convert a SWF at that, and it is sharp. */
REEL_API double reel_stage_fit(reel_rect bounds, reel_place place);

#ifdef __cplusplus
}
#endif
#endif
