/* Saves and restores the host's GL state, and tracks which textures are bound meanwhile. */
#include "render/gl/state.h"

#include "base/memory.h"

const reel_gl_format reel_gl_rgba8 = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};

/* The capabilities that would alter the picture. Those of ES come first, then those that desktop GL adds, then those of
 * its compatibility profile. */
enum { ES_CAPABILITIES = 8 };
/* clang-format off */
static const GLenum capabilities[] = {
    GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_DITHER, GL_RASTERIZER_DISCARD, GL_SAMPLE_COVERAGE,
    GL_SAMPLE_ALPHA_TO_COVERAGE,

    GL_FRAMEBUFFER_SRGB, GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_SAMPLE_ALPHA_TO_ONE,
    GL_CLIP_DISTANCE0, GL_CLIP_DISTANCE0 + 1, GL_CLIP_DISTANCE0 + 2, GL_CLIP_DISTANCE0 + 3,
    GL_CLIP_DISTANCE0 + 4, GL_CLIP_DISTANCE0 + 5, GL_CLIP_DISTANCE0 + 6, GL_CLIP_DISTANCE0 + 7,

    GL_ALPHA_TEST,
};
/* clang-format on */

static const struct {
    GLenum name;
    GLint ours;
} unpack_settings[REEL_GL_UNPACK_SETTINGS] = {
    {GL_UNPACK_ALIGNMENT, 4},
    {GL_UNPACK_ROW_LENGTH, 0},
    {GL_UNPACK_SKIP_ROWS, 0},
    {GL_UNPACK_SKIP_PIXELS, 0},
};

static size_t capability_count(const reel_gl_api *gl) {
    return gl->desktop ? REEL_COUNT(capabilities) - !gl->compatibility : ES_CAPABILITIES;
}

static void set_enabled(const reel_gl_api *gl, GLenum capability, bool enabled) {
    (enabled ? gl->Enable : gl->Disable)(capability);
}

static void save_the_rest(reel_gl_state *state) {
    const reel_gl_api *gl = state->gl;
    for (size_t i = 0; i < capability_count(gl); i++) {
        if (gl->IsEnabled(capabilities[i])) state->enabled |= 1u << i;
    }
    for (size_t i = 0; i < REEL_GL_UNPACK_SETTINGS; i++) gl->GetIntegerv(unpack_settings[i].name, &state->unpack[i]);
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    gl->GetIntegerv(GL_ARRAY_BUFFER_BINDING, &state->array_buffer);
    gl->GetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &state->unpack_buffer);
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &state->active_texture);
    gl->GetIntegerv(GL_COLOR_WRITEMASK, state->color_mask);
    gl->GetIntegerv(GL_BLEND_SRC_RGB, &state->blend_factors[0]);
    gl->GetIntegerv(GL_BLEND_DST_RGB, &state->blend_factors[1]);
    gl->GetIntegerv(GL_BLEND_SRC_ALPHA, &state->blend_factors[2]);
    gl->GetIntegerv(GL_BLEND_DST_ALPHA, &state->blend_factors[3]);
    gl->GetIntegerv(GL_BLEND_EQUATION_RGB, &state->blend_equations[0]);
    gl->GetIntegerv(GL_BLEND_EQUATION_ALPHA, &state->blend_equations[1]);
    if (gl->desktop) gl->GetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
}

static void restore_the_rest(const reel_gl_state *state) {
    const reel_gl_api *gl = state->gl;
    for (size_t i = 0; i < capability_count(gl); i++) set_enabled(gl, capabilities[i], state->enabled >> i & 1);
    for (size_t i = 0; i < REEL_GL_UNPACK_SETTINGS; i++) gl->PixelStorei(unpack_settings[i].name, state->unpack[i]);
    for (uint32_t unit = 0; unit < REEL_GL_UNITS; unit++) {
        if (!(state->used_units >> unit & 1)) continue;
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(GL_TEXTURE_2D, state->textures[unit]);
        gl->BindSampler(unit, state->samplers[unit]);
    }
    gl->ActiveTexture(state->active_texture);
    gl->UseProgram(state->program);
    gl->BindVertexArray(state->vertex_array);
    gl->BindBuffer(GL_ARRAY_BUFFER, state->array_buffer);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, state->unpack_buffer);
    const GLint *mask = state->color_mask, *factors = state->blend_factors;
    gl->ColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    gl->BlendEquationSeparate(state->blend_equations[0], state->blend_equations[1]);
    if (gl->desktop) gl->PolygonMode(GL_FRONT_AND_BACK, state->polygon_mode[0]);
}

void reel_gl_state_borrow(reel_gl_state *state, const reel_gl_api *gl, bool restore_all) {
    *state = (reel_gl_state){.gl = gl, .restore_all = restore_all};
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
    gl->GetIntegerv(GL_VIEWPORT, state->viewport);
    gl->GetIntegerv(GL_SCISSOR_BOX, state->scissor);
    state->scissor_test = gl->IsEnabled(GL_SCISSOR_TEST);
    if (restore_all) save_the_rest(state);

    for (size_t i = 0; i < capability_count(gl); i++) gl->Disable(capabilities[i]);
    for (size_t i = 0; i < REEL_GL_UNPACK_SETTINGS; i++) {
        gl->PixelStorei(unpack_settings[i].name, unpack_settings[i].ours);
    }
    gl->Enable(GL_SCISSOR_TEST);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    gl->ColorMask(true, true, true, true);
    if (gl->desktop) gl->PolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void reel_gl_state_return(reel_gl_state *state) {
    const reel_gl_api *gl = state->gl;
    if (state->restore_all) restore_the_rest(state);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, state->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, state->read_framebuffer);
    gl->Viewport(state->viewport[0], state->viewport[1], state->viewport[2], state->viewport[3]);
    gl->Scissor(state->scissor[0], state->scissor[1], state->scissor[2], state->scissor[3]);
    set_enabled(gl, GL_SCISSOR_TEST, state->scissor_test);
}

/* Always makes the unit active. */
static void bind_and_activate(reel_gl_state *state, uint32_t unit, GLuint texture) {
    const reel_gl_api *gl = state->gl;
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    if (!(state->used_units >> unit & 1)) {
        state->used_units |= 1u << unit;
        if (state->restore_all) {
            gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &state->textures[unit]);
            gl->GetIntegerv(GL_SAMPLER_BINDING, &state->samplers[unit]);
        }
        gl->BindSampler(unit, 0);
    }
    gl->BindTexture(GL_TEXTURE_2D, texture);
    state->bound[unit] = texture;
}

void reel_gl_bind_texture(reel_gl_state *state, uint32_t unit, GLuint texture) {
    if (state->used_units >> unit & 1 && state->bound[unit] == texture) return;
    bind_and_activate(state, unit, texture);
}

GLuint reel_gl_fill_texture(reel_gl_state *state, GLuint texture, const reel_gl_format *format, GLsizei width,
                            GLsizei height, const void *pixels) {
    const reel_gl_api *gl = state->gl;
    if (!texture) gl->GenTextures(1, &texture);
    bind_and_activate(state, 0, texture);
    gl->TexImage2D(GL_TEXTURE_2D, 0, format->internal, width, height, 0, format->layout, format->type, pixels);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

void reel_gl_delete_texture(reel_gl_state *state, GLuint texture) {
    state->gl->DeleteTextures(1, &texture);
    /* GL has unbound it, and may give its name to the next texture. */
    for (uint32_t unit = 0; unit < REEL_GL_UNITS; unit++) {
        if (state->bound[unit] == texture) state->bound[unit] = 0;
    }
}
