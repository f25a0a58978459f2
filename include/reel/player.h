/* A player: one instance of a movie, playing one animation at a time. */
#ifndef REEL_PLAYER_H
#define REEL_PLAYER_H

#include "reel/draw.h"
#include "reel/movie.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What becomes of the translation of the objects on the root timeline. */
typedef enum reel_root {
    REEL_ROOT_AUTO, /* If every animation opens on one object, that object opens at the origin. Otherwise KEEP. */
    REEL_ROOT_DROP, /* It is ignored. */
    REEL_ROOT_KEEP, /* Stage coordinates. */
} reel_root;

/* One thread at a time; players are independent. */
typedef struct reel_player reel_player;

typedef struct reel_player_desc {
    const char *animation; /* Default: the first. */
    reel_root root;
    bool once;       /* Hold the last frame instead of looping. */
    bool smooth;     /* Interpolate between frames instead of stepping as Flash does. */
    bool no_scripts; /* Ignore frame actions, and hold no skins. */
    reel_allocator allocator;
} reel_player_desc;

/* Borrows `movie`, which must outlive the player. It starts out playing. */
REEL_API reel_player *reel_player_create(const reel_movie *movie, const reel_player_desc *desc, reel_error *err);
REEL_API void reel_player_destroy(reel_player *player);

/* Starts an animation from its first frame. */
REEL_API bool reel_player_play(reel_player *player, const char *animation, reel_error *err);
REEL_API void reel_player_set_paused(reel_player *player, bool paused);
REEL_API void reel_player_set_looping(reel_player *player, bool looping);
REEL_API void reel_player_set_speed(reel_player *player, double speed);
/* Advances by `ms` without allocating. */
REEL_API void reel_player_update(reel_player *player, double ms);
/* Shows what playing for this long would, however many loops that is. */
REEL_API void reel_player_seek(reel_player *player, double ms);
REEL_API void reel_player_seek_frame(reel_player *player, uint32_t frame);

/* Places the movie in the world. */
REEL_API void reel_player_set_transform(reel_player *player, reel_matrix transform);
/* Fades the character as one picture, over the real backdrop. */
REEL_API void reel_player_set_alpha(reel_player *player, float alpha);

/* Appends the present pose. Returns false if memory ran out. */
REEL_API bool reel_player_draw(const reel_player *player, reel_draw_list *list);
/* Around the present pose in the world, filters included. */
REEL_API reel_rect reel_player_bounds(const reel_player *player);
/* Around every frame of the present animation, in the world. */
REEL_API reel_rect reel_player_animation_bounds(const reel_player *player);

#ifdef __cplusplus
}
#endif
#endif
