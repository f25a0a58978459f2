/* The frame labels that mean something to the runtime. */
#ifndef REEL_MOVIE_POSE_LABELS_H
#define REEL_MOVIE_POSE_LABELS_H

#include <string.h>

enum { REEL_EVENT_PREFIX_SIZE = 6 };

/* The X of `event_X`, or NULL. */
static inline const char *reel_label_event(const char *label) {
    return strncmp(label, "event_", REEL_EVENT_PREFIX_SIZE) == 0 ? label + REEL_EVENT_PREFIX_SIZE : NULL;
}

/* The X of `skin_X`, or NULL. */
static inline const char *reel_label_skin(const char *label) {
    return strncmp(label, "skin_", 5) == 0 ? label + 5 : NULL;
}

#endif
