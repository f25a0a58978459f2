/* A pose: what a movie looks like at one time. It is a plain value, so any time can be drawn or asked about at the same
 * cost, on any thread, with or without a player. Nothing here allocates, except that a draw list may grow. */
#ifndef REEL_POSE_H
#define REEL_POSE_H

#include "reel/draw.h"
#include "reel/overrides.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What becomes of the translation of the objects on the root timeline. */
typedef enum reel_root {
    REEL_ROOT_AUTO, /* If every animation opens on one object, that object opens at the origin. Otherwise KEEP. */
    REEL_ROOT_DROP, /* It is ignored. */
    REEL_ROOT_KEEP, /* Stage coordinates. */
} reel_root;

/* Only `movie` is needed; a zero field selects its default. It borrows what it points to. */
typedef struct reel_pose {
    const reel_movie *movie;
    uint32_t animation; /* An index. One out of range shows nothing. */
    reel_root root;
    double time;                     /* Since the animation began, over any number of loops. It may be negative. */
    const reel_matrix *transform;    /* Movie to world. Default: the identity. */
    const reel_overrides *overrides; /* Of the same movie. */
    bool once;                       /* Hold the first and last frames outside the animation instead of looping. */
    bool smooth;                     /* Interpolate between frames instead of stepping as Flash does. */
    bool no_scripts;                 /* Ignore frame actions, and hold no skin that was not chosen. */
} reel_pose;

/* Appends the pose, faded by `alpha` as one picture over the real backdrop. Returns false if memory ran out. */
REEL_API bool reel_pose_draw(const reel_pose *pose, float alpha, reel_draw_list *list);

/* The frame that the animation's own playhead is on. */
REEL_API uint32_t reel_pose_frame(const reel_pose *pose);

/* Around what shows, in the world, filters included. */
REEL_API reel_rect reel_pose_bounds(const reel_pose *pose);
/* The same around every frame of one pass through the animation; `time` is ignored. A few stray frames, which are
 * over 16,384 stage pixels across and a hundred times the rest, are left out. */
REEL_API reel_rect reel_pose_animation_bounds(const reel_pose *pose);

/* One instance in a pose. Its strings belong to the movie. */
typedef struct reel_part_info {
    reel_part part;          /* This instance alone; past REEL_MAX_PART_STEPS levels, its ancestor on that level. */
    const char *name;        /* Of the instance, or "". */
    const char *symbol_name; /* The exported name of what it shows, or "". */
    uint32_t symbol_id;
    uint32_t level;              /* 0 on the root timeline. */
    uint32_t depth;              /* In its parent's timeline. */
    uint32_t frame, frame_count; /* Of a clip. A shape has no frames. */
    reel_matrix matrix;          /* To the world. */
    reel_blend blend;
    uint32_t filter_count;
    bool is_mask;
    bool hidden; /* Itself, or with an ancestor. */
} reel_part_info;

/* The first instance in drawing order that `part` means, hidden or not. Its matrix is where to attach things. Returns
 * false if there is none at this time. */
REEL_API bool reel_pose_find(const reel_pose *pose, reel_part part, reel_part_info *info);
/* Around what the instances that `part` means show, in the world, before their ancestors' masks and filters. */
REEL_API reel_rect reel_pose_part_bounds(const reel_pose *pose, reel_part part);

/* Calls `visit` for every instance, parents first and in drawing order, until it returns false. */
REEL_API void reel_pose_visit(const reel_pose *pose, bool (*visit)(void *user, const reel_part_info *info), void *user);

typedef struct reel_hit {
    reel_part_info shape; /* The topmost shape under the point. */
    reel_part_info named; /* The innermost named instance around it, or the shape again if there is none. */
} reel_hit;

/* Whether something shows at a point of the world. It goes by the alpha of the texels, or by their rectangles on a page
 * without pixels. Masks count, and filters do not. `hit` may be NULL. */
REEL_API bool reel_pose_hit(const reel_pose *pose, reel_point point, reel_hit *hit);

#ifdef __cplusplus
}
#endif
#endif
