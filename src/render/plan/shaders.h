/* What the shaders' two files and the steps that use them share. */
#ifndef REEL_RENDER_PLAN_SHADERS_H
#define REEL_RENDER_PLAN_SHADERS_H

/* Makes a string of GLSL, without its comments and indentation. */
#define REEL_GLSL(...) #__VA_ARGS__ "\n"

/* The modes of REEL_SHADER_EFFECT. */
typedef enum reel_effect_mode {
    REEL_MODE_BEVEL,
    REEL_MODE_RAYS,
    REEL_MODE_BRIGHT,
    REEL_MODE_BLOOM,
    REEL_MODE_OLD_FILM,
    REEL_MODE_DOTS,
    REEL_MODE_SPLIT,
    REEL_MODE_SHOCKWAVE,
    REEL_MODE_DISC,
    REEL_MODE_MOVE_ROWS,
} reel_effect_mode;

enum { REEL_EFFECT_PIECES = 3 };

extern const char *const reel_effect_code[REEL_EFFECT_PIECES];

#endif
