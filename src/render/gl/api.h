/* The part of OpenGL ES 3.0 that the renderer uses, all of which WebGL 2 and OpenGL 3.3 have too. It is declared here
 * so that reel-gl builds where no GL headers are installed. */
#ifndef REEL_RENDER_GL_API_H
#define REEL_RENDER_GL_API_H

#include "reel/gl.h"

#ifdef _WIN32
#define REEL_GL_CALL __stdcall
#else
#define REEL_GL_CALL
#endif

typedef unsigned int GLenum, GLuint;
typedef int GLint, GLsizei;
typedef unsigned char GLboolean;

enum {
    GL_ZERO = 0,
    GL_ONE = 1,
    GL_CONTEXT_COMPATIBILITY_PROFILE_BIT = 2,
    GL_TRIANGLE_STRIP = 0x0005,
    GL_ONE_MINUS_SRC_COLOR = 0x0301,
    GL_ONE_MINUS_SRC_ALPHA = 0x0303,
    GL_ONE_MINUS_DST_ALPHA = 0x0305,
    GL_DST_COLOR = 0x0306,
    GL_FRONT_LEFT = 0x0400,
    GL_BACK_LEFT = 0x0402,
    GL_FRONT = 0x0404,
    GL_BACK = 0x0405,
    GL_FRONT_AND_BACK = 0x0408,
    GL_POLYGON_MODE = 0x0B40,
    GL_POLYGON_SMOOTH = 0x0B41,
    GL_CULL_FACE = 0x0B44,
    GL_DEPTH_TEST = 0x0B71,
    GL_STENCIL_TEST = 0x0B90,
    GL_VIEWPORT = 0x0BA2,
    GL_ALPHA_TEST = 0x0BC0,
    GL_DITHER = 0x0BD0,
    GL_BLEND = 0x0BE2,
    GL_COLOR_LOGIC_OP = 0x0BF2,
    GL_SCISSOR_BOX = 0x0C10,
    GL_SCISSOR_TEST = 0x0C11,
    GL_COLOR_WRITEMASK = 0x0C23,
    GL_UNPACK_ROW_LENGTH = 0x0CF2,
    GL_UNPACK_SKIP_ROWS = 0x0CF3,
    GL_UNPACK_SKIP_PIXELS = 0x0CF4,
    GL_UNPACK_ALIGNMENT = 0x0CF5,
    GL_MAX_TEXTURE_SIZE = 0x0D33,
    GL_TEXTURE_2D = 0x0DE1,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_UNSIGNED_SHORT = 0x1403,
    GL_FLOAT = 0x1406,
    GL_COLOR = 0x1800,
    GL_RGB = 0x1907,
    GL_RGBA = 0x1908,
    GL_FILL = 0x1B02,
    GL_VERSION = 0x1F02,
    GL_LINEAR = 0x2601,
    GL_LINEAR_MIPMAP_NEAREST = 0x2701,
    GL_TEXTURE_MAG_FILTER = 0x2800,
    GL_TEXTURE_MIN_FILTER = 0x2801,
    GL_TEXTURE_WRAP_S = 0x2802,
    GL_TEXTURE_WRAP_T = 0x2803,
    GL_CLIP_DISTANCE0 = 0x3000,
    GL_COLOR_BUFFER_BIT = 0x4000,
    GL_FUNC_ADD = 0x8006,
    GL_BLEND_EQUATION_RGB = 0x8009,
    GL_FUNC_REVERSE_SUBTRACT = 0x800B,
    GL_RGB8 = 0x8051,
    GL_RGBA4 = 0x8056,
    GL_RGB5_A1 = 0x8057,
    GL_RGBA8 = 0x8058,
    GL_RGB10_A2 = 0x8059,
    GL_RGBA16 = 0x805B,
    GL_TEXTURE_BINDING_2D = 0x8069,
    GL_SAMPLE_ALPHA_TO_COVERAGE = 0x809E,
    GL_SAMPLE_ALPHA_TO_ONE = 0x809F,
    GL_SAMPLE_COVERAGE = 0x80A0,
    GL_SAMPLE_BUFFERS = 0x80A8,
    GL_BLEND_DST_RGB = 0x80C8,
    GL_BLEND_SRC_RGB = 0x80C9,
    GL_BLEND_DST_ALPHA = 0x80CA,
    GL_BLEND_SRC_ALPHA = 0x80CB,
    GL_CLAMP_TO_EDGE = 0x812F,
    GL_TEXTURE_MAX_LEVEL = 0x813D,
    GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING = 0x8210,
    GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE = 0x8211,
    GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE = 0x8214,
    GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE = 0x8215,
    GL_UNSIGNED_INT_2_10_10_10_REV = 0x8368,
    GL_TEXTURE0 = 0x84C0,
    GL_ACTIVE_TEXTURE = 0x84E0,
    GL_VERTEX_ARRAY_BINDING = 0x85B5,
    GL_RGBA32F = 0x8814,
    GL_RGBA16F = 0x881A,
    GL_RGB16F = 0x881B,
    GL_DRAW_BUFFER0 = 0x8825,
    GL_BLEND_EQUATION_ALPHA = 0x883D,
    GL_ARRAY_BUFFER = 0x8892,
    GL_ARRAY_BUFFER_BINDING = 0x8894,
    GL_STREAM_DRAW = 0x88E0,
    GL_PIXEL_UNPACK_BUFFER = 0x88EC,
    GL_PIXEL_UNPACK_BUFFER_BINDING = 0x88EF,
    GL_SAMPLER_BINDING = 0x8919,
    GL_FRAGMENT_SHADER = 0x8B30,
    GL_VERTEX_SHADER = 0x8B31,
    GL_LINK_STATUS = 0x8B82,
    GL_CURRENT_PROGRAM = 0x8B8D,
    GL_R11F_G11F_B10F = 0x8C3A,
    GL_SRGB = 0x8C40,
    GL_SRGB8_ALPHA8 = 0x8C43,
    GL_RASTERIZER_DISCARD = 0x8C89,
    GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_READ_FRAMEBUFFER_BINDING = 0x8CAA,
    GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE = 0x8CD0,
    GL_FRAMEBUFFER_COMPLETE = 0x8CD5,
    GL_COLOR_ATTACHMENT0 = 0x8CE0,
    GL_RGB565 = 0x8D62,
    GL_FRAMEBUFFER_SRGB = 0x8DB9,
    GL_CONTEXT_PROFILE_MASK = 0x9126,
};

/* Each is X(result, name without "gl", parameters). The web player makes its imports from the same list. */
/* clang-format off */
#define REEL_GL_FUNCTIONS(X) \
    X(void, ActiveTexture, (GLenum unit)) \
    X(void, AttachShader, (GLuint program, GLuint shader)) \
    X(void, BindBuffer, (GLenum target, GLuint buffer)) \
    X(void, BindFramebuffer, (GLenum target, GLuint framebuffer)) \
    X(void, BindSampler, (GLuint unit, GLuint sampler)) \
    X(void, BindTexture, (GLenum target, GLuint texture)) \
    X(void, BindVertexArray, (GLuint array)) \
    X(void, BlendEquationSeparate, (GLenum color, GLenum alpha)) \
    X(void, BlendFuncSeparate, (GLenum source, GLenum target, GLenum source_alpha, GLenum target_alpha)) \
    X(void, BlitFramebuffer, (GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0, GLint to_x1, \
                              GLint to_y1, GLenum mask, GLenum filter)) \
    X(void, BufferData, (GLenum target, intptr_t size, const void *data, GLenum usage)) \
    X(void, ClearBufferfv, (GLenum buffer, GLint index, const float *value)) \
    X(GLenum, CheckFramebufferStatus, (GLenum target)) \
    X(void, ColorMask, (GLboolean red, GLboolean green, GLboolean blue, GLboolean alpha)) \
    X(void, CompileShader, (GLuint shader)) \
    X(GLuint, CreateProgram, (void)) \
    X(GLuint, CreateShader, (GLenum type)) \
    X(void, DeleteBuffers, (GLsizei count, const GLuint *names)) \
    X(void, DeleteFramebuffers, (GLsizei count, const GLuint *names)) \
    X(void, DeleteProgram, (GLuint program)) \
    X(void, DeleteShader, (GLuint shader)) \
    X(void, DeleteTextures, (GLsizei count, const GLuint *names)) \
    X(void, DeleteVertexArrays, (GLsizei count, const GLuint *names)) \
    X(void, Disable, (GLenum capability)) \
    X(void, DrawArraysInstanced, (GLenum mode, GLint first, GLsizei count, GLsizei instances)) \
    X(void, Enable, (GLenum capability)) \
    X(void, EnableVertexAttribArray, (GLuint index)) \
    X(void, FramebufferTexture2D, (GLenum target, GLenum attachment, GLenum kind, GLuint texture, GLint level)) \
    X(void, GenBuffers, (GLsizei count, GLuint *names)) \
    X(void, GenFramebuffers, (GLsizei count, GLuint *names)) \
    X(void, GenTextures, (GLsizei count, GLuint *names)) \
    X(void, GenVertexArrays, (GLsizei count, GLuint *names)) \
    X(void, GenerateMipmap, (GLenum target)) \
    X(void, GetFramebufferAttachmentParameteriv, (GLenum target, GLenum attachment, GLenum name, GLint *value)) \
    X(void, GetIntegerv, (GLenum name, GLint *values)) \
    X(void, GetProgramInfoLog, (GLuint program, GLsizei size, GLsizei *length, char *log)) \
    X(void, GetProgramiv, (GLuint program, GLenum name, GLint *value)) \
    X(void, GetShaderInfoLog, (GLuint shader, GLsizei size, GLsizei *length, char *log)) \
    X(const char *, GetString, (GLenum name)) \
    X(GLint, GetUniformLocation, (GLuint program, const char *name)) \
    X(GLboolean, IsEnabled, (GLenum capability)) \
    X(void, LinkProgram, (GLuint program)) \
    X(void, PixelStorei, (GLenum name, GLint value)) \
    X(void, Scissor, (GLint x, GLint y, GLsizei width, GLsizei height)) \
    X(void, ShaderSource, (GLuint shader, GLsizei count, const char *const *pieces, const GLint *lengths)) \
    X(void, TexImage2D, (GLenum target, GLint level, GLint internal_format, GLsizei width, GLsizei height, \
                         GLint border, GLenum format, GLenum type, const void *pixels)) \
    X(void, TexParameteri, (GLenum target, GLenum name, GLint value)) \
    X(void, Uniform1i, (GLint location, GLint value)) \
    X(void, Uniform4fv, (GLint location, GLsizei count, const float *values)) \
    X(void, UseProgram, (GLuint program)) \
    X(void, VertexAttribDivisor, (GLuint index, GLuint divisor)) \
    X(void, VertexAttribPointer, (GLuint index, GLint size, GLenum type, GLboolean normalized, GLsizei stride, \
                                  uintptr_t offset)) \
    X(void, Viewport, (GLint x, GLint y, GLsizei width, GLsizei height))
/* clang-format on */

typedef struct reel_gl_api {
#define REEL_GL_MEMBER(result, name, parameters) result(REEL_GL_CALL *name) parameters;
    REEL_GL_FUNCTIONS(REEL_GL_MEMBER)
#undef REEL_GL_MEMBER
    void(REEL_GL_CALL *PolygonMode)(GLenum face, GLenum mode); /* Desktop only. */
    bool desktop;                                              /* OpenGL, as opposed to ES or WebGL. */
    bool compatibility; /* The compatibility profile, which still has the fixed-function pipeline. */
    GLint max_texture_size;
} reel_gl_api;

/* Loads the functions for the current context, and checks its version. */
bool reel_gl_api_load(reel_gl_api *gl, reel_gl_loader load, reel_error *err);

#endif
