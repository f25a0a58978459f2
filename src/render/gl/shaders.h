/* The GLSL of every program. */
#ifndef REEL_RENDER_GL_SHADERS_H
#define REEL_RENDER_GL_SHADERS_H

/* Makes a string of GLSL, without its comments and indentation. */
#define GLSL(...) #__VA_ARGS__ "\n"

typedef enum reel_gl_shader {
    REEL_GL_QUADS,
    REEL_GL_QUADS_ON_PAGES, /* Each quad picks one of several textures. */
    /* The rest are passes: each fills a box from up to three pictures. */
    REEL_GL_COMPOSITE,
    REEL_GL_MIX,
    REEL_GL_BLEND,
    REEL_GL_BLOCK_SUMS,
    REEL_GL_BLUR,
    REEL_GL_LIGHT,
    REEL_GL_COLOR_MATRIX,
    REEL_GL_CONVOLUTION,
    REEL_GL_EFFECT,
    REEL_GL_SHADER_COUNT,
} reel_gl_shader;

/* The modes of REEL_GL_EFFECT. */
typedef enum reel_gl_effect {
    REEL_GL_BEVEL,
    REEL_GL_RAYS,
    REEL_GL_BRIGHT,
    REEL_GL_BLOOM,
    REEL_GL_OLD_FILM,
    REEL_GL_DOTS,
    REEL_GL_SPLIT,
    REEL_GL_SHOCKWAVE,
    REEL_GL_DISC,
    REEL_GL_MOVE_ROWS,
} reel_gl_effect;

enum { REEL_GL_SHADER_PIECES = 4 };

/* Each stage is the version line, the common part, then its pieces, of which the unused are NULL. */
typedef struct reel_gl_source {
    const char *vertex[REEL_GL_SHADER_PIECES], *fragment[REEL_GL_SHADER_PIECES];
} reel_gl_source;

/* What every stage starts with. */
extern const char reel_gl_common_glsl[];
extern const char *const reel_gl_effect_glsl[3];

reel_gl_source reel_gl_shader_source(reel_gl_shader shader);

#endif
