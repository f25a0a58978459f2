/* Compiling the plan's shaders, each when it is first needed. */
#include "render/gl/renderer.h"

enum { LOG_SIZE = 400, MAX_PIECES = 12 };

/* Only ES has a precision for samplers: under desktop GLSL 3.30 it is an error, and AMD's drivers refuse it. */
static const char es_header[] =
    "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n";
static const char desktop_header[] = "#version 330 core\n";

/* `mapping` takes pixels to clip space as scale and offset, and window coordinates to pixels likewise; then comes the
 * corner of the backdrop's copy. The values are the same at every corner, but are not declared as such: ANGLE copies
 * all vertices on the CPU to give that qualifier GL's meaning on Metal and Direct3D. */
static const char vertex_code[] =
    "uniform vec4 mapping[3];"
    "layout(location = 0) in vec4 corners01; layout(location = 1) in vec4 corners23;"
    "layout(location = 2) in vec4 a0; layout(location = 3) in vec4 a1; layout(location = 4) in vec4 a2;"
    "layout(location = 5) in vec4 a3; layout(location = 6) in vec4 a4; layout(location = 7) in vec4 a5;"
    "layout(location = 8) in vec4 a6;"
    "out vec4 w0, w1, w2, w3, w4, w5, w6;"
    "void main() {"
    "  vec4 side = gl_VertexID < 2 ? corners01 : corners23.zwxy;"
    "  gl_Position = vec4(((gl_VertexID & 1) == 0 ? side.xy : side.zw) * mapping[0].xy + mapping[0].zw, 0.0, 1.0);"
    "  w0 = a0; w1 = a1; w2 = a2; w3 = a3; w4 = a4; w5 = a5; w6 = a6;"
    "}\n";

static const char fragment_start[] = "uniform vec4 mapping[3];"
                                     "uniform sampler2D page0, page1, page2, page3, page4, page5, page6, page7, "
                                     "surface0, surface1, surface2, table, copy;"
                                     "in vec4 w0, w1, w2, w3, w4, w5, w6;"
                                     "out vec4 fragment_color;\n";
static const char fragment_main[] = "void main() {"
                                    "  vec2 pixel = gl_FragCoord.xy * mapping[1].xy + mapping[1].zw;"
                                    "  fragment_color = shade(pixel, ";
/* An item's transparent fringe may lie outside the copy. */
static const char with_backdrop[] =
    "texelFetch(copy, clamp(ivec2(pixel - mapping[2].xy), ivec2(0), textureSize(copy, 0) - 1), 0)";
static const char fragment_end[] = ", w0, w1, w2, w3, w4, w5, w6);}\n";

static const char sampler_names[REEL_GL_SAMPLERS][sizeof "surface0"] = {
    "page0", "page1",    "page2",    "page3",    "page4", "page5", "page6",
    "page7", "surface0", "surface1", "surface2", "table", "copy"};

static GLuint compile(const reel_gl_api *gl, GLenum stage, reel_render_shader shader) {
    const char *pieces[MAX_PIECES] = {gl->desktop ? desktop_header : es_header, vertex_code};
    GLsizei count = 2;
    if (stage == GL_FRAGMENT_SHADER) {
        pieces[1] = fragment_start;
        while ((pieces[count] = reel_render_shader_code(shader, (uint32_t)count - 2))) count++;
        pieces[count++] = fragment_main;
        pieces[count++] = shader == REEL_SHADER_BLEND ? with_backdrop : "vec4(0.0)";
        pieces[count++] = fragment_end;
    }
    GLuint name = gl->CreateShader(stage);
    gl->ShaderSource(name, count, pieces, NULL);
    gl->CompileShader(name);
    return name;
}

static void report_failure(reel_gl_frame *frame, GLuint program, const GLuint stages[2]) {
    char log[LOG_SIZE] = "";
    for (int i = 0; i < 2 && !log[0]; i++) frame->gl->GetShaderInfoLog(stages[i], sizeof log, NULL, log);
    if (!log[0]) frame->gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    frame->failed = !reel_fail(frame->err, REEL_UNSUPPORTED, "OpenGL: the driver refused a shader: %s",
                               log[0] ? log : "it gave no reason; the context may be lost");
}

static GLuint link_program(reel_gl_frame *frame, reel_render_shader shader) {
    const reel_gl_api *gl = frame->gl;
    GLuint stages[2] = {compile(gl, GL_VERTEX_SHADER, shader), compile(gl, GL_FRAGMENT_SHADER, shader)};
    GLuint program = gl->CreateProgram();
    gl->AttachShader(program, stages[0]);
    gl->AttachShader(program, stages[1]);
    gl->LinkProgram(program);
    GLint linked = 0;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        report_failure(frame, program, stages);
        gl->DeleteProgram(program);
    }
    gl->DeleteShader(stages[0]);
    gl->DeleteShader(stages[1]);
    return linked ? program : 0;
}

/* The program is current. */
static void find_uniforms(const reel_gl_api *gl, reel_gl_program *program) {
    program->mapping = gl->GetUniformLocation(program->name, "mapping");
    GLint unit = 0;
    for (int i = 0; i < REEL_GL_SAMPLERS; i++) {
        GLint location = gl->GetUniformLocation(program->name, sampler_names[i]);
        if (location < 0) continue;
        program->samplers |= 1u << i;
        gl->Uniform1i(location, unit++);
    }
}

const reel_gl_program *reel_gl_use_program(reel_gl_frame *frame, reel_render_shader shader) {
    reel_gl_program *program = &frame->renderer->programs[shader];
    bool is_new = !program->name;
    if (is_new && !frame->failed) program->name = link_program(frame, shader);
    if (frame->failed) return NULL;
    if (frame->program != program->name) frame->gl->UseProgram(program->name);
    frame->program = program->name;
    if (is_new) find_uniforms(frame->gl, program);
    return program;
}
