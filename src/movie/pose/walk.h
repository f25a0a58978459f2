/* A pose's entries one at a time, for the questions that need no array of them. */
#ifndef REEL_MOVIE_POSE_WALK_H
#define REEL_MOVIE_POSE_WALK_H

#include "movie/pose/instance.h"

/* Masks nested deeper than this inside each other are left out, which bounds the stack. */
enum { REEL_MAX_MASK_NESTING = 256 };

typedef struct reel_entry_reader {
    /* `instance` is the one that shows a SHAPE if `wants_instances`, which is slower. Both last for the call only. */
    void (*read)(void *user, const reel_moment *moment, const reel_entry *entry, const reel_instance *instance);
    void *user;
    bool wants_instances;
} reel_entry_reader;

/* Whether a shape or a group adds anything to the picture. */
static inline bool reel_entry_shows(const reel_entry *entry) {
    bool cuts =
        entry->type == REEL_ENTRY_GROUP && (entry->blend == REEL_BLEND_ALPHA || entry->blend == REEL_BLEND_ERASE);
    return !cuts && (entry->color.multiply[3] > 0 || entry->color.add[3] > 0);
}

/* As reel_pose_sample(). Returns the work done, as about the number of keys looked at. */
uint64_t reel_pose_read(const reel_pose *pose, reel_watch *watch, const reel_entry_reader *reader);

#endif
