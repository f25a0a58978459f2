/* An actions file: calls on an animator, as one JSON object a line. docs/controller.md describes it. */
#ifndef REEL_ANIMATOR_ACTIONS_H
#define REEL_ANIMATOR_ACTIONS_H

#include "reel/animator.h"

typedef struct reel_actions {
    const char *file; /* For messages, and for finding the files that it names; borrowed. */
    char *text;
    size_t size;
    size_t position;
    uint32_t line;                  /* Of the action that ran last. Set this and `position` to 0 to start again. */
    reel_warnings warnings;         /* About the keyframes of an `animate`. */
    struct reel_named_saves *saves; /* NULL until the first. */
    reel_allocator allocator;
} reel_actions;

bool reel_actions_open(reel_actions *actions, reel_bytes contents, const char *file, const reel_allocator *allocator,
                       reel_error *err);
void reel_actions_close(reel_actions *actions);

/* `err` is filled for REFUSED, REFUSED_UPDATE and FATAL. */
typedef enum reel_actions_result {
    REEL_ACTIONS_END,
    REEL_ACTIONS_CALLED,
    REEL_ACTIONS_REFUSED,
    REEL_ACTIONS_UPDATE, /* The caller is to advance the animator by `dt`, in as many steps as it likes. */
    REEL_ACTIONS_REFUSED_UPDATE,
    REEL_ACTIONS_FATAL,
} reel_actions_result;

/* Runs the next action. `err` must not be NULL. */
reel_actions_result reel_actions_next(reel_actions *actions, reel_animator *animator, double *dt, reel_error *err);

#endif
