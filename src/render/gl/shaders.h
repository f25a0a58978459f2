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
    REEL_GL_BLEND,
    REEL_GL_BLOCK_SUMS,
    REEL_GL_BLUR,
    REEL_GL_LIGHT,
    REEL_GL_COLOR_MATRIX,
    REEL_GL_CONVOLUTION,
    REEL_GL_SHADER_COUNT,
} reel_gl_shader;

enum { REEL_GL_SHADER_PIECES = 2 };

/* Each stage is the version line, the common part, then its pieces, of which the unused are NULL. */
typedef struct reel_gl_source {
    const char *vertex[REEL_GL_SHADER_PIECES], *fragment[REEL_GL_SHADER_PIECES];
} reel_gl_source;

/* What every stage starts with. */
extern const char reel_gl_common_glsl[];

reel_gl_source reel_gl_shader_source(reel_gl_shader shader);

#endif
