/* A player: one instance of a movie, playing one animation at a time. */
#ifndef REEL_PLAYER_H
#define REEL_PLAYER_H

#include "reel/pose.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One thread at a time; players are independent. */
typedef struct reel_player reel_player;

typedef struct reel_player_desc {
    const char *animation; /* Default: the first. */
    reel_root root;
    bool once;           /* Hold the last frame instead of looping. */
    bool smooth;         /* Interpolate between frames instead of stepping as Flash does. */
    bool no_scripts;     /* Ignore frame actions, and hold no skin that was not chosen. */
    uint32_t max_events; /* Kept from one update. Default: 32. */
    reel_allocator allocator;
} reel_player_desc;

/* Borrows `movie`, which must outlive the player. It starts out playing. */
REEL_API reel_player *reel_player_create(const reel_movie *movie, const reel_player_desc *desc, reel_error *err);
REEL_API void reel_player_destroy(reel_player *player);

/* Start an animation, and end a pause. It starts from its first frame, or at a negative speed from its last. */
REEL_API bool reel_player_play(reel_player *player, const char *animation, reel_error *err);
REEL_API bool reel_player_play_index(reel_player *player, uint32_t animation, reel_error *err);
/* Advances by `ms` times the speed, without allocating. Here and below, a number that is not finite is ignored. */
REEL_API void reel_player_update(reel_player *player, double ms);
/* Show what playing for this long would, however many loops that is. The events on the way are skipped. */
REEL_API void reel_player_seek(reel_player *player, double ms);
REEL_API void reel_player_seek_frame(reel_player *player, uint32_t frame);

REEL_API void reel_player_set_paused(reel_player *player, bool paused);
/* Turning it off lets the present loop play to its end, and counts the time from that loop's start. */
REEL_API void reel_player_set_looping(reel_player *player, bool looping);
/* Below 0 it plays backwards. */
REEL_API void reel_player_set_speed(reel_player *player, double speed);
REEL_API void reel_player_set_smooth(reel_player *player, bool smooth);
REEL_API bool reel_player_paused(const reel_player *player);
REEL_API bool reel_player_looping(const reel_player *player);
REEL_API double reel_player_speed(const reel_player *player);

/* The present animation's index, or REEL_NONE if the movie has none. */
REEL_API uint32_t reel_player_animation(const reel_player *player);
/* Of one pass through the animation. A goto can make it differ from the length of its frames. */
REEL_API double reel_player_length(const reel_player *player);
/* Since the animation began, over all its loops. */
REEL_API double reel_player_time(const reel_player *player);
/* The frame that the animation's own playhead is on, and how many loops it has finished. */
REEL_API uint32_t reel_player_frame(const reel_player *player);
REEL_API int64_t reel_player_loops(const reel_player *player);
/* Whether it has come to the end that it plays towards: it does not loop, or a frame action left the animation. */
REEL_API bool reel_player_finished(const reel_player *player);
/* Once a frame action has left the animation, the one that it asked for; otherwise NULL. Playing it is up to you. */
REEL_API const char *reel_player_next(const reel_player *player);

/* An `event_X` label that a playhead crossed. Its strings belong to the movie. */
typedef struct reel_player_event {
    const char *name; /* X. */
    const char *part; /* The innermost named instance that is or holds its timeline, or "". */
    double time;      /* As reel_player_time(). */
} reel_player_event;

typedef struct reel_player_event_list {
    const reel_player_event *items; /* In the order they were crossed. */
    uint32_t count;
    bool overflowed; /* The update crossed more than could be kept; the later ones are lost. */
} reel_player_event_list;

/* The events of the last update, valid until the next. Those of a first frame come with the first update. */
REEL_API reel_player_event_list reel_player_events(const reel_player *player);

/* Places the movie in the world. */
REEL_API void reel_player_set_transform(reel_player *player, reel_matrix transform);
/* Fades the character as one picture, over the real backdrop. */
REEL_API void reel_player_set_alpha(reel_player *player, float alpha);
/* Borrows `overrides` until others, or NULL, are set. Returns false if they are another movie's. */
REEL_API bool reel_player_set_overrides(reel_player *player, const reel_overrides *overrides, reel_error *err);

/* The present pose, for attachments, hit tests and the other questions of reel/pose.h. It points into the player. */
REEL_API reel_pose reel_player_pose(const reel_player *player);
/* Appends the present pose. Returns false if memory ran out. */
REEL_API bool reel_player_draw(const reel_player *player, reel_draw_list *list);
/* Around the present pose in the world, filters included. */
REEL_API reel_rect reel_player_bounds(const reel_player *player);
/* Around every frame of the present animation, in the world. */
REEL_API reel_rect reel_player_animation_bounds(const reel_player *player);

enum { REEL_DEFAULT_PRECOMPUTE_BYTES = 4 << 20 };

/* Trades at most `max_bytes` of memory for speed: clips are recorded frame by frame, so that drawing them is little
 * more than a copy. It replaces what was recorded before, so 0 frees that. Call it while nothing else uses the movie.
 * Every movie is loaded with the default amount. If memory runs out it returns false, and the movie plays without. */
REEL_API bool reel_movie_precompute(reel_movie *movie, size_t max_bytes, reel_error *err);

/* Updates each of `count` different players by `ms` and appends it to `list`, in order, as a loop over them would.
 * `list` may be NULL to update only. With `jobs`, which may be NULL, the work is split across threads, and the list's
 * allocator must be thread-safe. Returns false if memory ran out; the players are updated even then. */
REEL_API bool reel_players_step(reel_player *const *players, size_t count, double ms, reel_draw_list *list,
                                const reel_jobs *jobs);

#ifdef __cplusplus
}
#endif
#endif
