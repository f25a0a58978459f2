/* The built-in animations, such as "shake". */
#ifndef REEL_KEYFRAMES_BUILTINS_H
#define REEL_KEYFRAMES_BUILTINS_H

/* Also finds NAME as NAME-v2. NULL if there is none. */
const char *reel_builtin_json(const char *name);

#endif
