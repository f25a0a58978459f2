/* A pose's entries, one at a time. */
#ifndef REEL_MOVIE_POSE_WALK_H
#define REEL_MOVIE_POSE_WALK_H

#include "movie/pose/instance.h"

/* Masks nested deeper than this inside each other are left out, which bounds the stack. */
enum { REEL_MAX_MASK_NESTING = 256 };

/* `instance` is the shape, the group or the mask itself. The arguments last for the call only. */
typedef void reel_entry_reader(void *user, const reel_moment *moment, const reel_entry *entry,
                               const reel_instance *instance);

/* Whether a shape or a group adds anything to the picture. */
static inline bool reel_entry_shows(const reel_entry *entry) {
    bool cuts =
        entry->type == REEL_ENTRY_GROUP && (entry->blend == REEL_BLEND_ALPHA || entry->blend == REEL_BLEND_ERASE);
    return !cuts && (entry->color.multiply[3] > 0 || entry->color.add[3] > 0);
}

/* Reads the entries, leaving out the pose's `transform`. Transparent shapes are among them; hidden ones are not.
 * Returns the number of keys that it looked at. */
uint64_t reel_pose_read(const reel_pose *pose, reel_entry_reader *read, void *user);

/* Told of each key that a clip shows, before its entries; returns whether to read them. */
typedef bool reel_key_chooser(void *user, uint32_t key);

/* The same for one clip by itself, in its own space and as if it had no 9-slice grid. */
uint64_t reel_clip_read(const reel_moment *moment, const reel_clip *clip, reel_key_chooser *choose,
                        reel_entry_reader *read, void *user);

#endif
