/* A pose as a flat array, for blending, and the way from such an array to a draw list. */
#ifndef REEL_MOVIE_POSE_ENTRIES_H
#define REEL_MOVIE_POSE_ENTRIES_H

#include "base/array.h"
#include "reel/pose.h"

/* Entries nest as GROUP ... END and as MASK, the shapes of the mask, MASKED ... END. */
typedef enum reel_entry_type {
    REEL_ENTRY_SHAPE,
    REEL_ENTRY_GROUP,
    REEL_ENTRY_MASK,
    REEL_ENTRY_MASKED,
    REEL_ENTRY_END,
} reel_entry_type;

/* A group's filters are those of one style, moved by `fraction` towards another's if they are of the same kinds. */
typedef struct reel_entry_filters {
    uint32_t style, toward;
    float fraction;
} reel_entry_filters;

/* It refers to the movie and to nothing else, so it may be copied, edited and kept. */
typedef struct reel_entry {
    /* SHAPE: its colour inside the innermost group that has filters. GROUP: applied to the whole, after the filters.
     * Scaling `multiply[3]` and `add[3]` fades either. */
    reel_color_transform color;
    reel_matrix matrix; /* SHAPE: to the movie's space, after the root option and the anchor. */
    uint8_t type;       /* A reel_entry_type. */
    uint8_t blend;      /* GROUP: a reel_blend. */
    uint16_t ratio;     /* SHAPE: of a morph. */
    uint32_t symbol;    /* What the instance shows. A SHAPE's images are chosen when it is drawn. */
    uint32_t name;      /* A hash of the authored instance names on its path, or 0 if there are none. */
    uint32_t instance;  /* A hash of the lanes and placements on its path: the same for as long as it lives. */
    uint32_t watched;   /* Bit i: it is, or is inside, an instance that the i-th watched part means. */
    union {
        reel_rect crop;             /* SHAPE: one piece of a 9-slice, in the symbol's space; empty for all of it. */
        reel_entry_filters filters; /* GROUP. */
    };
} reel_entry;

typedef REEL_ARRAY(reel_entry) reel_entries;

enum { REEL_MAX_WATCHED = 32 };

typedef struct reel_watch {
    const reel_part *parts;
    uint32_t count;
    uint32_t found; /* Result: a bit for each part that is in the pose, and not inside a hidden one. */
    reel_matrix matrices[REEL_MAX_WATCHED]; /* Result: of the first instance of each found, in the movie's space. */
} reel_watch;

/* Appends the pose, leaving out its `transform`. Transparent shapes are kept; hidden ones are not. `watch` may be NULL.
 * Returns false if memory ran out, with nothing appended. */
bool reel_pose_sample(const reel_pose *pose, reel_watch *watch, reel_entries *entries, const reel_allocator *allocator);

/* Appends well-nested entries, placed in the world by `transform`. Returns false if memory ran out. */
bool reel_entries_draw(const reel_movie *movie, const reel_entry *entries, uint32_t count, reel_matrix transform,
                       reel_draw_list *list);
/* Around them in the world, filters included. */
reel_rect reel_entries_bounds(const reel_movie *movie, const reel_entry *entries, uint32_t count,
                              reel_matrix transform);

/* Around a shape's images, in its own space. */
reel_rect reel_entry_rect(const reel_movie *movie, const reel_entry *shape);

#endif
