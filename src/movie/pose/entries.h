/* A pose as a flat sequence of shapes, masks and groups in drawing order, which is how it is measured. */
#ifndef REEL_MOVIE_POSE_ENTRIES_H
#define REEL_MOVIE_POSE_ENTRIES_H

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

typedef struct reel_entry {
    /* SHAPE: its colour inside the innermost group that has filters. GROUP: applied after the filters. */
    reel_color_transform color;
    reel_matrix matrix; /* SHAPE: to the movie's space, after the root option and the anchor. */
    uint8_t type;       /* A reel_entry_type. */
    uint8_t blend;      /* GROUP: a reel_blend. */
    uint16_t ratio;     /* SHAPE: of a morph. */
    uint32_t symbol;    /* SHAPE. */
    union {
        reel_rect crop;             /* SHAPE: one piece of a 9-slice, in the symbol's space; empty for all of it. */
        reel_entry_filters filters; /* GROUP. */
    };
} reel_entry;

/* Around well-nested entries in the world, filters included. */
reel_rect reel_entries_bounds(const reel_movie *movie, const reel_entry *entries, uint32_t count,
                              reel_matrix transform);

#endif
