/* The animations that every game has. */
#ifndef REEL_KEYFRAMES_BUILTINS_H
#define REEL_KEYFRAMES_BUILTINS_H

/* Also finds NAME as NAME-v2. NULL if there is none. */
const char *reel_builtin_json(const char *name);

#endif
