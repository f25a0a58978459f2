/* ReelSprite2D's state, and the functions that the files of this folder share. Each file calls only those that are
 * listed before it. sprite.c and part_node.c, the two classes, come last. */
#ifndef REEL_GODOT_SPRITE_H
#define REEL_GODOT_SPRITE_H

#include <stdatomic.h>

#include "draw/canvas.h"
#include "movie.h"
#include "reel/animator.h"

typedef struct sprite sprite;

typedef enum part_order { PART_IN_FRONT, PART_BEHIND, PART_AS_CHILD } part_order;

/* A ReelPart2D. */
typedef struct part_node {
    gd_instance instance;
    gd_var path;
    part_order order;
    sprite *parent; /* While it is in the tree under one. */
    reel_part part; /* What `path` means in the parent's movie. */
    uint32_t slot;  /* The id of its slot in the draw list. */
    gd_rid item;    /* The node's canvas item. */
    gd_rid holder;  /* Stands between the sprite's canvas item and `item`, to put that among the sprite's draws. */
    gd_color tint;  /* Of `holder`. */
    bool following; /* The part is in the present pose. */
} part_node;

/* A sound that is playing, on an AudioStreamPlayer2D that the sprite has as an internal child. */
typedef struct voice {
    gd_var player;
    bool in_use;
    uint32_t sound;
    reel_track_id track;      /* The one that a streamed sound follows. 0 for other sounds. */
    double duration, elapsed; /* Seconds, over all its repeats. */
} voice;

/* Identifies the movie frame that a sprite shows. While the key stays the same, the sprite needs no redraw. */
typedef struct picture_key {
    reel_track_id track; /* 0 if the picture can change at any time. */
    int64_t ticks;       /* Goes up at each frame boundary. */
    double phase;        /* How far through its frame the track is, from 0 to 1. */
} picture_key;

/* A sprite's place on a canvas, and what it last drew there. */
typedef struct sprite_view {
    bool visible;
    bool stale;          /* It has to be drawn again. */
    bool flat;           /* See canvas_target. */
    bool clipped;        /* Only the part on the screen was drawn, so moving it needs a redraw. */
    bool has_marks;      /* Its draw list had masks or groups. */
    bool reads_backdrop; /* One of its blend modes needs a copy of the screen. */
    bool in_parallax;    /* An ancestor may repeat it across the screen. */
    bool failed;         /* An error in drawing has been logged. */
    float fade;          /* How much of its alpha is applied to it as one picture. */
    reel_point scale;    /* On the screen, when it was last drawn. */
    canvas_style style;
    gd_object *parent; /* The first of `ancestors`. */
    canvas *canvas;
    cached_frame *cached;  /* What the canvas shows, if that is from the movie's cache. */
    reel_planner *planner; /* Its own, once it has needed offscreen passes. */
    uint32_t number;       /* In the list of sprites that are on a canvas, from 1. */
    gd_rid item, viewport_rid;
    gd_object *viewport;
    reel_matrix screen;             /* From the node to its viewport's pixels. */
    GD_LIST(gd_object *) ancestors; /* Those whose `modulate` it inherits, nearest first. */
} sprite_view;

/* What every frame reads comes first, since a crowd's time goes mostly on cache misses. */
struct sprite {
    gd_instance instance;
    movie_resource *resource; /* Of `movie`. */
    loaded_movie *loaded;
    reel_animator *animator; /* NULL without a movie. */
    double pending_time;     /* Seconds that have passed but that the animator has not been told of. */
    double sleep_time;       /* How large `pending_time` may grow before the picture would change. */
    GD_LIST(voice) voices;
    GD_LIST(part_node *) parts;
    bool paused, finished, loop, smooth, flip_h, flip_v, play_sounds;
    bool animating;         /* Keyframes are running. */
    bool frame_is_pinned;   /* No time has passed since `frame` was set, so it keeps that value, even past the end. */
    bool has_played;        /* It has had a movie. A later one may lack its `animation` or `skin` without an error. */
    bool has_unsent_events; /* From a controller's first states, entered before any script could connect. */
    sprite_view view;       /* Zeros while it is on no canvas. */

    picture_key key;
    const char *state; /* The current one's name, as the animator has it. */
    int64_t frame, signalled_frame;
    double speed_scale, custom_speed;
    reel_controller *controller;
    reel_overrides *overrides;
    gd_color color_offset;
    reel_root root;
    gd_var movie, animation, controller_path, skin, sound_bus;
    gd_var problem; /* Why it does not show what was asked for, or null. */
    gd_var changes; /* The overrides that scripts made, to be made again on a new movie. */
};

extern const gd_class sprite_class, part_class;

/* common.c */
/* Some sprite has changed since the last frame was rendered. */
extern atomic_bool redraw_requested;
/* Logs an error that names the node. Returns null, as a method does. */
gd_var sprite_error(const sprite *self, const char *message);
/* The same, and shows it as a configuration warning too. NULL takes that away. */
void sprite_set_problem(sprite *self, const char *message);
/* Logs an error if there is no animator. */
bool sprite_can_play(const sprite *self);
/* Asks for a redraw before the next frame is rendered. */
void sprite_invalidate(sprite *self);
/* From the movie to the node. */
reel_matrix sprite_flip(const sprite *self);

/* sounds.c */
/* If the event is a sound's, plays or stops that, describes it in `details`, and returns the signal's name. */
const char *sounds_handle(sprite *self, const reel_animator_event *event, gd_var details);
void sounds_update(sprite *self, double seconds);
void sounds_stop(sprite *self);
/* Stops the sounds that follow the playhead, for when that jumps. */
void sounds_stop_streamed(sprite *self);
void sounds_release(sprite *self);

/* parts.c */
/* Moves the sprite's ReelPart2D children to the present pose. */
void parts_follow(sprite *self);
/* Looks their paths up, and marks their slots in the overrides. */
void parts_resolve(sprite *self);
void part_show(part_node *node);
/* Logs an error if it gives no part. */
reel_part sprite_find_part(const sprite *self, gd_var path);
extern const gd_method query_methods[];

/* overrides.c */
/* Makes the overrides anew from the skin, the scripts' changes and the part nodes. */
void overrides_apply(sprite *self);
/* Adds a `skin` value to the overrides. */
bool overrides_choose_skin(const sprite *self, gd_var skin, reel_error *err);
extern const gd_method overrides_methods[];

/* picture.c */
void picture_enter(sprite *self);
void picture_exit(sprite *self);
/* Gives back all that the sprite holds in the RenderingServer. */
void picture_clear(sprite *self);
void pictures_release(void);

/* clock.c. Listeners to its signals may free the sprite, so each call has to be the last use of that. */
/* Shows what calls on the animator have changed. */
void clock_show(sprite *self);
void clock_advance(sprite *self, double seconds);
/* Advances by a process frame. Between two of the movie's frames it only adds to `pending_time`. */
void clock_process(sprite *self, double seconds);
/* Gives the animator the time that clock_process() held back. It sends no signal. */
void clock_catch_up(void *instance);
void clocks_release(void);

/* setup.c */
/* Makes the animator anew, then calls clock_show(). With `keep_playback`, it goes on from where the old one was if it
 * can.
 */
void setup_rebuild(sprite *self, bool keep_playback);
void setup_release(sprite *self);
/* Passes on the properties that the animator has too. */
void setup_properties(sprite *self);
/* Finds a state, and has it follow `loop`. */
reel_handle *setup_state(sprite *self, const char *name, reel_error *err);
void setup_seek_frame(sprite *self);
gd_var setup_save(const sprite *self);
bool setup_restore(sprite *self, gd_var bytes, reel_error *err);
/* Gives the bytes of JSON that is text, a JSON resource, a Dictionary, an Array or a file, or else null. `name` is set
 * to the file's path, whether or not that exists, or to NULL. */
gd_var read_json(gd_var source, const char **name);

/* playback.c */
void playback_play(sprite *self, const char *name, double custom_speed, bool from_end);
extern const gd_method playback_methods[];

/* properties.c */
const char *sprite_describe(void *instance, const char *property, uint32_t *usage);
extern const gd_property sprite_properties[];

#endif
