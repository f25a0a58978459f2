/* The GL renderer as a guest in a host's context. It uses Khronos's header, and so checks our copies of its numbers. */
#define GL_GLES_PROTOTYPES 0
#include <GLES3/gl3.h>
#include <stdio.h>

#include "draw/box.h"
#include "gl/rig.h"
#include "support/check.h"

#define GL(TYPE, name) ((PFNGL##TYPE##PROC)real_load("gl" #name))

enum { WIDTH = 96, HEIGHT = 64, PAGES = 11 };

static const reel_color_transform faded = {{1, 1, 1, 0.8f}, {0}};

static gl_rig rig;
static reel_gl_loader real_load;
static uint32_t draw_calls;
static const char *fake_version, *missing_function;
static void (*shader_watcher)(GLuint shader, const char *source);

static void counted_instances(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    draw_calls++;
    GL(DRAWARRAYSINSTANCED, DrawArraysInstanced)(mode, first, count, instances);
}

static void watched_source(GLuint shader, GLsizei count, const char *const *pieces, const GLint *lengths) {
    char source[16384] = "";
    for (GLsizei i = 0; i < count; i++) strncat(source, pieces[i], sizeof source - strlen(source) - 1);
    shader_watcher(shader, source);
    GL(SHADERSOURCE, ShaderSource)(shader, count, pieces, lengths);
}

static const GLubyte *faked_string(GLenum name) {
    return name == GL_VERSION && *fake_version ? (const GLubyte *)fake_version : NULL;
}

static void *watching_load(const char *name) {
    if (missing_function && strcmp(name, missing_function) == 0) return NULL;
    if (fake_version && strcmp(name, "glGetString") == 0) return (void *)faked_string;
    if (shader_watcher && strcmp(name, "glShaderSource") == 0) return (void *)watched_source;
    if (strcmp(name, "glDrawArraysInstanced") == 0) return (void *)counted_instances;
    return real_load(name);
}

static reel_gl_renderer *create(reel_gl_desc desc) {
    reel_error err;
    desc.load = watching_load;
    reel_gl_renderer *renderer = reel_gl_create(&desc, &err);
    CHECK_OK(renderer, err);
    return renderer;
}

static void draw(reel_gl_renderer *renderer, bool top_down) {
    reel_error err;
    draw_calls = 0;
    CHECK_OK(reel_gl_draw(renderer, rig.list, &(reel_gl_target){.top_down = top_down}, &err), err);
    CHECK_INT("after a draw", GL(GETERROR, GetError)(), GL_NO_ERROR);
}

/* Makes and binds a framebuffer of one colour. The context's end deletes it. */
static GLuint bind_new_framebuffer(GLenum format, GLsizei samples) {
    GLuint framebuffer, storage;
    GL(GENFRAMEBUFFERS, GenFramebuffers)(1, &framebuffer);
    GL(GENRENDERBUFFERS, GenRenderbuffers)(1, &storage);
    GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_FRAMEBUFFER, framebuffer);
    GL(BINDRENDERBUFFER, BindRenderbuffer)(GL_RENDERBUFFER, storage);
    GL(RENDERBUFFERSTORAGEMULTISAMPLE, RenderbufferStorageMultisample)(GL_RENDERBUFFER, samples, format, WIDTH, HEIGHT);
    GL(FRAMEBUFFERRENDERBUFFER, FramebufferRenderbuffer)
    (GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, storage);
    GL(CLEARBUFFERFV, ClearBufferfv)(GL_COLOR, 0, (const float[]){0.2f, 0.4f, 0.6f, 1});
    GL(VIEWPORT, Viewport)(0, 0, WIDTH, HEIGHT);
    return framebuffer;
}

static reel_pixels plain_pixels(void) {
    reel_pixels pixels = gl_backdrop(WIDTH, HEIGHT);
    for (size_t i = 0; i < (size_t)WIDTH * HEIGHT; i++) memcpy(pixels.data + 4 * i, (uint8_t[]){51, 102, 153, 255}, 4);
    return pixels;
}

/* Compares the read framebuffer with the CPU's picture of the list, placed at `viewport` and cut to `shown`. Both are
 * counted from the picture's top. */
static void check_framebuffer(const char *row, bool top_down, reel_box viewport, reel_box shown) {
    reel_pixels gl = plain_pixels(), drawn = plain_pixels(), expected = plain_pixels();
    for (int y = 0; y < HEIGHT; y++) {
        uint8_t *line = gl.data + y * gl.stride;
        GL(READPIXELS, ReadPixels)(0, top_down ? y : HEIGHT - 1 - y, WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE, line);
    }
    reel_pixels window = {drawn.data + viewport.y0 * drawn.stride + (size_t)viewport.x0 * 4, reel_box_width(viewport),
                          reel_box_height(viewport), drawn.stride, true};
    CHECK(row, reel_cpu_draw(rig.cpu, rig.list, &window, NULL));
    for (int y = shown.y0; y < shown.y1; y++) {
        size_t start = y * drawn.stride + (size_t)shown.x0 * 4;
        memcpy(expected.data + start, drawn.data + start, (size_t)reel_box_width(shown) * 4);
    }
    gl_check_pixels(row, &gl, &expected, gl_close);
    free(gl.data);
    free(drawn.data);
    free(expected.data);
}

static void check_whole_framebuffer(const char *row) {
    const reel_box all = {0, 0, WIDTH, HEIGHT};
    check_framebuffer(row, false, all, all);
}

/* Two pages in one call, a gradient, offscreen passes, and every way of reading the host's pixels. */
static void build_busy_frame(void) {
    static const float stops[] = {0, 255, 0, 0, 0, 255, 255, 255, 0, 255};
    reel_draw_list *list = rig.list;
    reel_draw_list_begin(list, NULL);
    gl_add_quad(list, rig.art, reel_matrix_at(-3, -2, 1.5f), REEL_BLEND_NORMAL, NULL);
    gl_add_quad(list, rig.disc, reel_matrix_at(60, 30, 1.2f), REEL_BLEND_NORMAL, NULL);
    gl_add_quad(list, rig.disc, reel_matrix_at(10, 20, 1), REEL_BLEND_DIFFERENCE, NULL);
    reel_draw_begin_mix(list);
    reel_draw_branch(list, 0.6f);
    reel_draw_begin_group(list, REEL_BLEND_ADD, &faded);
    reel_filter glow = {REEL_FILTER_GRADIENT_GLOW, .passes = 1, .blur_x = 9, .blur_y = 9, .strength = 1,
                        .value_count = 10};
    reel_draw_filter(list, &glow, stops);
    gl_add_quad(list, rig.disc, reel_matrix_at(40, 5, 1), REEL_BLEND_NORMAL, NULL);
    reel_draw_end(list);
    reel_draw_end(list);
}

static void test_a_character_is_one_draw_call(void **state) {
    (void)state;
    static const struct {
        const char *name;
        uint32_t pages, parts_a_batch, calls;
    } cases[] = {
        {"one-page", 1, 1, 1},
        {"parts-that-alternate-between-two-pages", 2, 1, 1},
        {"parts-that-alternate-between-eight-pages", 8, 1, 1},
        {"eleven-pages-in-turn", PAGES, 8, 2},
    };
    reel_texture *pages[PAGES];
    for (uint32_t i = 0; i < PAGES; i++) pages[i] = gl_solid_texture(4 + i, 23 * i, 255 - 20 * i, 100 * (i % 3));
    reel_gl_renderer *renderer = create((reel_gl_desc){0});
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_draw_list_begin(rig.list, NULL);
        for (uint32_t part = 0; part < 88; part++) {
            reel_matrix place = reel_matrix_at(part % 11 * 8, part - part % 11 - 4.0f, 1);
            gl_add_quad(rig.list, pages[part / cases[i].parts_a_batch % cases[i].pages], place, REEL_BLEND_NORMAL,
                        &faded);
        }
        bind_new_framebuffer(GL_RGBA8, 0);
        GL(VIEWPORT, Viewport)(0, HEIGHT - 100, WIDTH, 100);
        draw(renderer, false);
        CHECK_INT(cases[i].name, draw_calls, cases[i].calls);
        CHECK_INT(cases[i].name, reel_gl_last_stats(renderer).draw_calls, cases[i].calls);
        CHECK_INT(cases[i].name, reel_gl_last_stats(renderer).offscreen_bytes, 0);
        check_whole_framebuffer(cases[i].name);
    }
    reel_gl_destroy(renderer);
    for (uint32_t i = 0; i < PAGES; i++) reel_texture_destroy(pages[i]);
}

static void test_framebuffers_of_the_host(void **state) {
    (void)state;
    static const struct {
        const char *name;
        GLenum format;
        GLsizei samples;
        bool top_down, scissor;
    } cases[] = {
        {"upward", GL_RGBA8, 0, false, false},
        {"top-down", GL_RGBA8, 0, true, false},
        {"scissor", GL_RGBA8, 0, false, true},
        {"scissor-top-down", GL_RGBA8, 0, true, true},
        {"no-alpha", GL_RGB8, 0, false, false},
        {"multisampled", GL_RGBA8, 4, false, false},
        {"multisampled-no-alpha", GL_RGB8, 4, true, false},
    };
    const reel_box whole = {0, 0, WIDTH, HEIGHT}, inset = {7, 3, 90, 55}, scissor = {20, 0, 80, 41};
    reel_gl_renderer *renderer = create((reel_gl_desc){0});
    build_busy_frame();
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        bool top_down = cases[i].top_down;
        /* llvmpipe cuts samples half a pixel off at the edge of a viewport. */
        reel_box viewport = cases[i].samples ? whole : inset;
        GLuint resolved = bind_new_framebuffer(cases[i].format, 0);
        bind_new_framebuffer(cases[i].format, cases[i].samples);
        GL(VIEWPORT, Viewport)
        (viewport.x0, top_down ? viewport.y0 : HEIGHT - viewport.y1, reel_box_width(viewport),
         reel_box_height(viewport));
        GL(SCISSOR, Scissor)(20, top_down ? 0 : HEIGHT - 41, reel_box_width(scissor), reel_box_height(scissor));
        if (cases[i].scissor) GL(ENABLE, Enable)(GL_SCISSOR_TEST);
        draw(renderer, top_down);
        GL(DISABLE, Disable)(GL_SCISSOR_TEST);
        GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_DRAW_FRAMEBUFFER, resolved);
        GL(BLITFRAMEBUFFER, BlitFramebuffer)(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_FRAMEBUFFER, resolved);
        check_framebuffer(cases[i].name, top_down, viewport, cases[i].scissor ? scissor : viewport);
    }
    reel_gl_destroy(renderer);
}

static void read_corner(GLenum format, GLsizei samples, float color[4]) {
    GLint drawn = 0;
    GL(GETINTEGERV, GetIntegerv)(GL_DRAW_FRAMEBUFFER_BINDING, &drawn);
    /* By way of the same format, which is all that a multisampled one can be copied to. */
    for (int step = samples > 0 ? 0 : 1; step < 2; step++) {
        GLuint next = bind_new_framebuffer(step == 0 ? format : GL_RGBA8, 0);
        GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_READ_FRAMEBUFFER, (GLuint)drawn);
        GL(BLITFRAMEBUFFER, BlitFramebuffer)(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT, GL_LINEAR);
        drawn = (GLint)next;
    }
    uint8_t bytes[4];
    GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_READ_FRAMEBUFFER, (GLuint)drawn);
    GL(READPIXELS, ReadPixels)(5, 5, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes);
    for (int i = 0; i < 4; i++) color[i] = bytes[i];
}

/* Red with Lighten over green is yellow, and grey stays grey. */
static void test_formats_of_the_target(void **state) {
    (void)state;
    static const struct {
        const char *name;
        GLenum format;
        GLsizei samples;
    } cases[] = {
        {"RGB10_A2", GL_RGB10_A2, 4},     {"RGB565", GL_RGB565, 4},           {"RGBA4", GL_RGBA4, 4},
        {"RGB5_A1", GL_RGB5_A1, 4},       {"RGBA16F", GL_RGBA16F, 4},         {"R11F_G11F_B10F", GL_R11F_G11F_B10F, 4},
        {"plain RGBA16F", GL_RGBA16F, 0}, {"plain sRGB", GL_SRGB8_ALPHA8, 0}, {"sRGB", GL_SRGB8_ALPHA8, 4},
    };
    for (reel_gl_profile profile = REEL_GL_ES; profile <= REEL_GL_CORE; profile++) {
        gl_rig_close(&rig);
        rig = gl_rig_open(profile);
        reel_texture *under = gl_solid_texture(4, 0, 255, 128), *red = gl_solid_texture(4, 255, 0, 0);
        gl_add_quad(rig.list, under, reel_matrix_at(0, 0, 24), REEL_BLEND_NORMAL, NULL);
        gl_add_quad(rig.list, red, reel_matrix_at(0, 0, 24), REEL_BLEND_LIGHTEN, NULL);
        reel_gl_renderer *renderer = create((reel_gl_desc){0});
        for (size_t i = 0; i < REEL_COUNT(cases); i++) {
            bind_new_framebuffer(cases[i].format, cases[i].samples);
            reel_error err;
            bool drawn = reel_gl_draw(renderer, rig.list, NULL, &err);
            CHECK_INT(cases[i].name, GL(GETERROR, GetError)(), GL_NO_ERROR);
            CHECK_INT(cases[i].name, drawn, profile != REEL_GL_ES || cases[i].format != GL_SRGB8_ALPHA8);
            if (!drawn) {
                CHECK_CONTAINS(cases[i].name, err.message, "the target has an sRGB format");
                continue;
            }
            float color[4];
            read_corner(cases[i].format, cases[i].samples, color);
            for (int c = 0; c < 4; c++) CHECK_NEAR(cases[i].name, color[c], c == 2 ? 128 : 255, c == 2 ? 9 : 0);
        }
        reel_gl_destroy(renderer);
        reel_texture_destroy(red);
        reel_texture_destroy(under);
    }
}

static char glslang_command[16384];

static void check_shader(GLuint shader, const char *source) {
    CHECK("flat varyings take ANGLE's slow path", !strstr(source, "flat "));
    /* GLSL 3.30 gives a precision only to int and float. Mesa and glslang let more pass; AMD's drivers do not. */
    bool is_desktop = strstr(source, "#version 330 core") == source;
    CHECK("precision", is_desktop ? !strstr(source, "precision") : strstr(source, "precision highp sampler2D") != NULL);
    GLint stage = 0;
    GL(GETSHADERIV, GetShaderiv)(shader, GL_SHADER_TYPE, &stage);
    size_t length = strlen(glslang_command);
    char name[32];
    snprintf(name, sizeof name, "%zu.%s", length, stage == GL_VERTEX_SHADER ? "vert" : "frag");
    test_path path = test_scratch_path(name);
    test_write_file(path.text, test_text(source));
    snprintf(glslang_command + length, sizeof glslang_command - length, " '%s'", path.text);
}

static void test_shaders_suit_strict_drivers(void **state) {
    (void)state;
    strcpy(glslang_command, "glslangValidator --quiet");
    shader_watcher = check_shader;
    for (reel_gl_profile profile = REEL_GL_ES; profile <= REEL_GL_CORE; profile++) {
        gl_rig_close(&rig);
        rig = gl_rig_open(profile);
        reel_gl_renderer *renderer = create((reel_gl_desc){0});
        CHECK("warming up", reel_gl_warm_up(renderer, NULL));
        reel_gl_destroy(renderer);
    }
    shader_watcher = NULL;
    CHECK_CONTAINS("shaders were seen", glslang_command, ".frag");
    if (system("command -v glslangValidator > /dev/null") != 0) skip();
    CHECK_INT("glslang", system(glslang_command), 0);
}

/* clang-format off */
static const GLenum context_state[] = {
    GL_ACTIVE_TEXTURE, GL_ARRAY_BUFFER_BINDING, GL_BLEND, GL_BLEND_COLOR, GL_BLEND_DST_ALPHA, GL_BLEND_DST_RGB,
    GL_BLEND_EQUATION_ALPHA, GL_BLEND_EQUATION_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_SRC_RGB, GL_COLOR_CLEAR_VALUE,
    GL_COLOR_WRITEMASK, GL_CULL_FACE, GL_CULL_FACE_MODE, GL_CURRENT_PROGRAM, GL_DEPTH_TEST, GL_DEPTH_WRITEMASK,
    GL_DITHER, GL_DRAW_FRAMEBUFFER_BINDING, GL_ELEMENT_ARRAY_BUFFER_BINDING, GL_FRONT_FACE, GL_PACK_ALIGNMENT,
    GL_PIXEL_UNPACK_BUFFER_BINDING, GL_RASTERIZER_DISCARD, GL_READ_BUFFER, GL_READ_FRAMEBUFFER_BINDING,
    GL_RENDERBUFFER_BINDING, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE, GL_SCISSOR_BOX, GL_SCISSOR_TEST,
    GL_STENCIL_TEST, GL_UNIFORM_BUFFER_BINDING, GL_UNPACK_ALIGNMENT, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_SKIP_ROWS, GL_VERTEX_ARRAY_BINDING, GL_VIEWPORT,
};
static const GLenum hostile_capabilities[] = {
    GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_RASTERIZER_DISCARD, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_SAMPLE_COVERAGE,
    GL_STENCIL_TEST,
};
/* clang-format on */

enum { UNITS = 16, ATTRIBUTES = 10 };

typedef struct snapshot {
    float context[REEL_COUNT(context_state)][4];
    GLint textures[UNITS], samplers[UNITS], attributes[ATTRIBUTES][3];
} snapshot;

static snapshot take_snapshot(void) {
    snapshot shot = {0};
    for (size_t i = 0; i < REEL_COUNT(context_state); i++) GL(GETFLOATV, GetFloatv)(context_state[i], shot.context[i]);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        GL(ACTIVETEXTURE, ActiveTexture)(GL_TEXTURE0 + unit);
        GL(GETINTEGERV, GetIntegerv)(GL_TEXTURE_BINDING_2D, &shot.textures[unit]);
        GL(GETINTEGERV, GetIntegerv)(GL_SAMPLER_BINDING, &shot.samplers[unit]);
    }
    GL(ACTIVETEXTURE, ActiveTexture)((GLenum)shot.context[0][0]);
    const GLenum properties[] = {GL_VERTEX_ATTRIB_ARRAY_ENABLED, GL_VERTEX_ATTRIB_ARRAY_DIVISOR,
                                 GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING};
    for (GLuint i = 0; i < ATTRIBUTES * 3; i++) {
        GL(GETVERTEXATTRIBIV, GetVertexAttribiv)(i / 3, properties[i % 3], &shot.attributes[i / 3][i % 3]);
    }
    return shot;
}

static void check_unchanged(const char *after, const snapshot *before) {
    snapshot now = take_snapshot();
    for (size_t i = 0; i < REEL_COUNT(context_state) * 4; i++) {
        if (now.context[i / 4][i % 4] == before->context[i / 4][i % 4]) continue;
        FAIL("%s changed the state 0x%04x", after, context_state[i / 4]);
    }
    CHECK(after, memcmp(now.textures, before->textures, sizeof now.textures) == 0);
    CHECK(after, memcmp(now.samplers, before->samplers, sizeof now.samplers) == 0);
    CHECK(after, memcmp(now.attributes, before->attributes, sizeof now.attributes) == 0);
    CHECK_INT(after, GL(GETERROR, GetError)(), GL_NO_ERROR);
}

static void use_a_program_of_the_host(void) {
    const char *source = "#version 300 es\nvoid main() {}";
    GLuint program = GL(CREATEPROGRAM, CreateProgram)();
    for (int i = 0; i < 2; i++) {
        GLuint shader = GL(CREATESHADER, CreateShader)(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        GL(SHADERSOURCE, ShaderSource)(shader, 1, &source, NULL);
        GL(COMPILESHADER, CompileShader)(shader);
        GL(ATTACHSHADER, AttachShader)(program, shader);
    }
    GL(LINKPROGRAM, LinkProgram)(program);
    GL(USEPROGRAM, UseProgram)(program);
}

/* Each of these would spoil the picture if the renderer left it in force. */
static void set_hostile_state(void) {
    GLuint buffers[3], array, textures[UNITS], sampler;
    GL(GENBUFFERS, GenBuffers)(3, buffers);
    GL(GENVERTEXARRAYS, GenVertexArrays)(1, &array);
    GL(GENTEXTURES, GenTextures)(UNITS, textures);
    GL(GENSAMPLERS, GenSamplers)(1, &sampler);
    GL(BINDVERTEXARRAY, BindVertexArray)(array);
    GL(BINDBUFFER, BindBuffer)(GL_ARRAY_BUFFER, buffers[0]);
    GL(BINDBUFFER, BindBuffer)(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    GL(BINDBUFFER, BindBuffer)(GL_PIXEL_UNPACK_BUFFER, buffers[2]);
    for (GLuint unit = 0; unit < UNITS; unit++) {
        GL(ACTIVETEXTURE, ActiveTexture)(GL_TEXTURE0 + unit);
        GL(BINDTEXTURE, BindTexture)(GL_TEXTURE_2D, textures[unit]);
        GL(BINDSAMPLER, BindSampler)(unit, sampler);
    }
    for (size_t i = 0; i < REEL_COUNT(hostile_capabilities); i++) GL(ENABLE, Enable)(hostile_capabilities[i]);
    GL(CULLFACE, CullFace)(GL_FRONT_AND_BACK);
    GL(COLORMASK, ColorMask)(false, true, false, true);
    GL(BLENDCOLOR, BlendColor)(0.125f, 0.25f, 0.5f, 0.75f);
    GL(BLENDEQUATIONSEPARATE, BlendEquationSeparate)(GL_MIN, GL_FUNC_SUBTRACT);
    GL(BLENDFUNCSEPARATE, BlendFuncSeparate)(GL_DST_ALPHA, GL_SRC_COLOR, GL_CONSTANT_COLOR, GL_SRC_ALPHA);
    GL(SCISSOR, Scissor)(1, 2, 3, 4);
    GL(PIXELSTOREI, PixelStorei)(GL_UNPACK_ALIGNMENT, 8);
    GL(PIXELSTOREI, PixelStorei)(GL_UNPACK_ROW_LENGTH, 77);
    GL(PIXELSTOREI, PixelStorei)(GL_UNPACK_SKIP_PIXELS, 3);
    GL(PIXELSTOREI, PixelStorei)(GL_UNPACK_SKIP_ROWS, 5);
    use_a_program_of_the_host();
}

static void test_the_hosts_state_is_kept(void **state) {
    (void)state;
    build_busy_frame();
    GLuint other = bind_new_framebuffer(GL_RGBA8, 0), target = bind_new_framebuffer(GL_RGBA8, 0);
    GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_READ_FRAMEBUFFER, other);
    set_hostile_state();
    snapshot before = take_snapshot();

    reel_gl_renderer *renderer = create((reel_gl_desc){0});
    check_unchanged("creating", &before);
    CHECK("uploading", reel_gl_upload(renderer, rig.art, NULL));
    check_unchanged("uploading", &before);
    draw(renderer, false);
    check_unchanged("drawing", &before);
    CHECK("warming up", reel_gl_warm_up(renderer, NULL));
    check_unchanged("warming up", &before);
    reel_gl_release(renderer, rig.art);
    check_unchanged("releasing", &before);
    reel_gl_destroy(renderer);
    check_unchanged("destroying", &before);

    GL(BINDFRAMEBUFFER, BindFramebuffer)(GL_READ_FRAMEBUFFER, target);
    check_whole_framebuffer("hostile-state");
}

static void test_the_state_of_a_desktop_host(void **state) {
    (void)state;
    enum { GL_ALPHA_TEST = 0x0BC0, GL_COLOR_LOGIC_OP = 0x0BF2, GL_POLYGON_SMOOTH = 0x0B41, GL_CLIP_PLANE5 = 0x3005 };
    static const GLenum capabilities[] = {GL_ALPHA_TEST, GL_COLOR_LOGIC_OP, GL_POLYGON_SMOOTH, GL_CLIP_PLANE5};
    gl_rig_close(&rig);
    rig = gl_rig_open(REEL_GL_COMPATIBILITY);
    build_busy_frame();
    bind_new_framebuffer(GL_RGBA8, 0);
    ((void (*)(GLenum, float))real_load("glAlphaFunc"))(GL_GREATER, 0.5f);
    for (size_t i = 0; i < REEL_COUNT(capabilities); i++) GL(ENABLE, Enable)(capabilities[i]);

    reel_gl_renderer *renderer = create((reel_gl_desc){0});
    draw(renderer, false);
    reel_gl_destroy(renderer);
    for (size_t i = 0; i < REEL_COUNT(capabilities); i++) CHECK("put back", GL(ISENABLED, IsEnabled)(capabilities[i]));
    check_whole_framebuffer("desktop-state");
}

static void test_a_lost_context(void **state) {
    (void)state;
    reel_gl_renderer *renderer = create((reel_gl_desc){.skip_restore = true});
    for (int context = 0; context < 3; context++) {
        bind_new_framebuffer(GL_RGBA8, 0);
        build_busy_frame();
        draw(renderer, false);
        CHECK_INT("in each context", reel_gl_last_stats(renderer).uploads, 2);
        check_whole_framebuffer("after-a-lost-context");

        gl_rig_close(&rig);
        reel_gl_context_lost(renderer);
        reel_error err;
        reel_draw_list *empty = reel_draw_list_create(NULL, NULL);
        CHECK("without a context", !reel_gl_draw(renderer, empty, NULL, &err));
        CHECK_CONTAINS("without a context", err.message, "no context is current");
        reel_draw_list_destroy(empty);
        rig = gl_rig_open(REEL_GL_ES);
    }
    reel_gl_destroy(renderer);
}

static void test_textures_are_cached_by_content_within_a_budget(void **state) {
    (void)state;
    enum { BYTES = 16 * 16 * 4 };
    static const struct {
        const char *name;
        uint8_t red;
        uint32_t uploads, held;
    } frames[] = {
        {"first", 10, 1, 1},
        {"the same pixels in a new texture", 10, 0, 1},
        {"second", 20, 1, 2},
        {"first again", 10, 0, 2},
        {"third, over budget", 30, 1, 2},
        {"the more recent stayed", 10, 0, 2},
        {"the other went", 20, 1, 2},
    };
    reel_gl_renderer *renderer = create((reel_gl_desc){.texture_budget = (size_t)2 * BYTES});
    for (size_t i = 0; i < REEL_COUNT(frames); i++) {
        reel_texture *texture = gl_solid_texture(16, frames[i].red, 0, 0);
        reel_draw_list_begin(rig.list, NULL);
        gl_add_quad(rig.list, texture, reel_matrix_at(0, 0, 4), REEL_BLEND_NORMAL, NULL);
        bind_new_framebuffer(GL_RGBA8, 0);
        draw(renderer, false);
        check_whole_framebuffer("cached-texture");
        CHECK_INT(frames[i].name, reel_gl_last_stats(renderer).uploads, frames[i].uploads);
        CHECK_INT(frames[i].name, reel_gl_last_stats(renderer).texture_bytes, frames[i].held * BYTES);
        if (i + 1 == REEL_COUNT(frames)) reel_gl_release(renderer, texture);
        reel_texture_destroy(texture);
    }
    CHECK_INT("released", reel_gl_last_stats(renderer).texture_bytes, BYTES);
    reel_gl_destroy(renderer);
}

static void test_memory(void **state) {
    (void)state;
    build_busy_frame();
    test_heap heap = {0};
    reel_gl_renderer *renderer = create((reel_gl_desc){.allocator = test_heap_allocator(&heap)});
    bind_new_framebuffer(GL_RGBA8, 0);
    draw(renderer, false);
    size_t calls = heap.calls, offscreen = reel_gl_last_stats(renderer).offscreen_bytes;
    draw(renderer, false);
    CHECK_INT("a second frame", heap.calls, calls);
    CHECK_INT("a second frame", reel_gl_last_stats(renderer).offscreen_bytes, offscreen);
    reel_draw_list_begin(rig.list, NULL);
    for (int frame = 0; frame < 400; frame++) draw(renderer, false);
    CHECK_INT("long unused", reel_gl_last_stats(renderer).offscreen_bytes, 0);
    reel_gl_destroy(renderer);

    build_busy_frame();
    for (size_t fail_at = 1; fail_at <= calls; fail_at++) {
        heap = (test_heap){.fail_at = fail_at};
        reel_error err = {0};
        renderer = reel_gl_create(&(reel_gl_desc){.load = real_load, .allocator = test_heap_allocator(&heap)}, &err);
        CHECK("a refused allocation", !renderer || !reel_gl_draw(renderer, rig.list, NULL, &err));
        CHECK_INT("a refused allocation", err.status, REEL_NO_MEMORY);
        if (renderer) {
            bind_new_framebuffer(GL_RGBA8, 0);
            draw(renderer, false);
            check_whole_framebuffer("after-a-refused-allocation");
        }
        reel_gl_destroy(renderer);
        CHECK_INT("a refused allocation", heap.blocks, 0);
    }
}

static void test_refusals(void **state) {
    (void)state;
    static const struct {
        const char *version, *missing, *message;
    } cases[] = {
        {"OpenGL ES 2.0 Old", NULL, "the context is \"OpenGL ES 2.0 Old\", but OpenGL ES 3.0 or OpenGL 3.3 is needed"},
        {"3.2.0 Old", "glBindSampler", "the context is \"3.2.0 Old\""},
        {"", NULL, "no context is current"},
        {NULL, "glBindSampler", "the loader did not find glBindSampler"},
    };
    reel_error err;
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        fake_version = cases[i].version;
        missing_function = cases[i].missing;
        CHECK(cases[i].message, !reel_gl_create(&(reel_gl_desc){.load = watching_load}, &err));
        CHECK_CONTAINS("a refusal", err.message, cases[i].message);
    }
    fake_version = missing_function = NULL;
    CHECK("no loader", !reel_gl_create(NULL, &err) && err.status == REEL_BAD_VALUE);
    CHECK("no EGL", !reel_headless_open(&(reel_headless_desc){.library = "libreel-no-such-egl.so"}, &err));
    CHECK_CONTAINS("no EGL", err.message, "there is no OpenGL to draw with: libreel-no-such-egl.so");
}

/* Nothing in a list may hang the GPU or raise an error, and what cannot be drawn must not spoil the rest. */
static void test_wild_numbers(void **state) {
    (void)state;
    const float wild[] = {NAN, INFINITY, -1e30f, 1e9f, 1e-30f, 0};
    reel_texture *placeholder = reel_texture_create(&(reel_texture_desc){.pixels = {.width = 8, .height = 8}}, NULL);
    reel_gl_renderer *renderer = create((reel_gl_desc){0});
    bind_new_framebuffer(GL_RGBA8, 0);
    for (size_t i = 0; i < REEL_COUNT(wild); i++) {
        float value = wild[i];
        reel_draw_list_begin(rig.list, NULL);
        gl_add_quad(rig.list, rig.art, reel_matrix_at(5, 5, value), REEL_BLEND_NORMAL, NULL);
        gl_add_quad(rig.list, rig.art, reel_matrix_at(5, 5, 1), REEL_BLEND_DARKEN, NULL)->u1 = value;
        reel_draw_begin_group(rig.list, REEL_BLEND_NORMAL, &faded);
        reel_filter bevel = {REEL_FILTER_BEVEL, .passes = 2, .blur_x = value, .offset_y = value, .strength = value};
        reel_draw_filter(rig.list, &bevel, NULL);
        gl_add_quad(rig.list, rig.disc, reel_matrix_at(5, 5, 1), REEL_BLEND_NORMAL, NULL);
        reel_draw_end(rig.list);
        gl_add_quad(rig.list, rig.disc, reel_matrix_at(-300, -300, 20), REEL_BLEND_NORMAL, NULL);
        gl_add_quad(rig.list, placeholder, reel_matrix_at(0, 0, 4), REEL_BLEND_NORMAL, NULL);
        draw(renderer, false);
        check_whole_framebuffer("wild-numbers");
    }
    reel_gl_destroy(renderer);
    reel_texture_destroy(placeholder);
}

static int open_context(void **state) {
    (void)state;
    rig = gl_rig_open(REEL_GL_ES);
    real_load = reel_headless_loader(rig.headless);
    return 0;
}

static int close_context(void **state) {
    (void)state;
    gl_rig_close(&rig);
    return 0;
}

#define IN_A_NEW_CONTEXT(test) cmocka_unit_test_setup_teardown(test, open_context, close_context)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_NEW_CONTEXT(test_a_character_is_one_draw_call),
        IN_A_NEW_CONTEXT(test_framebuffers_of_the_host),
        IN_A_NEW_CONTEXT(test_formats_of_the_target),
        IN_A_NEW_CONTEXT(test_shaders_suit_strict_drivers),
        IN_A_NEW_CONTEXT(test_the_hosts_state_is_kept),
        IN_A_NEW_CONTEXT(test_the_state_of_a_desktop_host),
        IN_A_NEW_CONTEXT(test_a_lost_context),
        IN_A_NEW_CONTEXT(test_textures_are_cached_by_content_within_a_budget),
        IN_A_NEW_CONTEXT(test_memory),
        IN_A_NEW_CONTEXT(test_refusals),
        IN_A_NEW_CONTEXT(test_wild_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
