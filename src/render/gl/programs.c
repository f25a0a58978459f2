/* Compiling the shaders, each when it is first needed. */
#include "render/gl/renderer.h"

enum { LOG_SIZE = 400 };

static GLuint compile(const reel_gl_api *gl, GLenum stage, const char *const pieces[REEL_GL_SHADER_PIECES]) {
    const char *all[2 + REEL_GL_SHADER_PIECES] = {gl->desktop ? "#version 330 core\n" : "#version 300 es\n",
                                                  reel_gl_common_glsl};
    GLsizei count = 2;
    for (int i = 0; i < REEL_GL_SHADER_PIECES && pieces[i]; i++) all[count++] = pieces[i];
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, count, all, NULL);
    gl->CompileShader(shader);
    return shader;
}

static void report_failure(reel_gl_frame *frame, GLuint program, const GLuint stages[2]) {
    char log[LOG_SIZE] = "";
    for (int i = 0; i < 2 && !log[0]; i++) frame->gl->GetShaderInfoLog(stages[i], sizeof log, NULL, log);
    if (!log[0]) frame->gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    frame->failed = !reel_fail(frame->err, REEL_UNSUPPORTED, "OpenGL: the driver refused a shader: %s",
                               log[0] ? log : "it gave no reason; the context may be lost");
}

static GLuint link_program(reel_gl_frame *frame, reel_gl_shader shader) {
    const reel_gl_api *gl = frame->gl;
    reel_gl_source source = reel_gl_shader_source(shader);
    GLuint stages[2] = {compile(gl, GL_VERTEX_SHADER, source.vertex), compile(gl, GL_FRAGMENT_SHADER, source.fragment)};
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
    program->canvas = gl->GetUniformLocation(program->name, "canvas");
    program->boxes = gl->GetUniformLocation(program->name, "boxes");
    program->values = gl->GetUniformLocation(program->name, "values");
    for (int unit = 0; unit < REEL_GL_UNITS; unit++) {
        char name[] = "source0";
        name[sizeof name - 2] = (char)('0' + unit);
        gl->Uniform1i(gl->GetUniformLocation(program->name, name), unit);
    }
}

const reel_gl_program *reel_gl_use_program(reel_gl_frame *frame, reel_gl_shader shader) {
    reel_gl_program *program = &frame->renderer->programs[shader];
    bool is_new = !program->name;
    if (is_new && !frame->failed) program->name = link_program(frame, shader);
    if (frame->failed) return NULL;
    if (frame->program != program->name) frame->gl->UseProgram(program->name);
    frame->program = program->name;
    if (is_new) find_uniforms(frame->gl, program);
    return program;
}
