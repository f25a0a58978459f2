/* Opens a GL context through EGL, and draws with it into pixels in memory. */
#include "render/gl/headless/headless.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/process.h"
#include "render/gl/api.h"

enum {
    EGL_OPENGL_BIT = 0x0008,
    EGL_OPENGL_ES3_BIT = 0x0040,
    EGL_SURFACE_TYPE = 0x3033,
    EGL_NONE = 0x3038,
    EGL_RENDERABLE_TYPE = 0x3040,
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_OPENGL_ES_API = 0x30A0,
    EGL_OPENGL_API = 0x30A2,
    EGL_CONTEXT_MINOR_VERSION = 0x30FB,
    EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
    EGL_PLATFORM_SURFACELESS_MESA = 0x31DD,
    GL_PACK_ROW_LENGTH = 0x0D02,
};

/* Displays, configurations, contexts and surfaces are all pointers. */
typedef struct egl_api {
    reel_gl_loader GetProcAddress;
    void *(*GetDisplay)(void *native);
    void *(*GetPlatformDisplay)(unsigned platform, void *native, const intptr_t *attributes);
    unsigned (*Initialize)(void *display, int32_t *major, int32_t *minor);
    unsigned (*BindAPI)(unsigned api);
    unsigned (*ChooseConfig)(void *display, const int32_t *attributes, void **configs, int32_t size, int32_t *count);
    void *(*CreateContext)(void *display, void *config, void *share, const int32_t *attributes);
    unsigned (*DestroyContext)(void *display, void *context);
    unsigned (*MakeCurrent)(void *display, void *draw, void *read, void *context);
} egl_api;

struct reel_headless {
    egl_api egl;
    void *display, *context;
    reel_gl_api gl;
    void (*ReadPixels)(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type, void *pixels);
    reel_gl_renderer *renderer;
    GLuint framebuffer, texture;
};

static bool fail_without_gl(reel_error *err, const char *cause) {
    return reel_fail(err, REEL_UNSUPPORTED,
                     "there is no OpenGL to draw with: %s. Install Mesa (on Debian, libegl1 and libgl1-mesa-dri), or "
                     "use the CPU renderer",
                     cause);
}

static bool load_egl(egl_api *egl, const char *path, reel_error *err) {
#define ENTRY(name) \
    { "egl" #name, &egl->name }
    const struct {
        const char *name;
        void *member;
    } functions[] = {
        ENTRY(GetProcAddress), ENTRY(GetDisplay),    ENTRY(GetPlatformDisplay), ENTRY(Initialize),  ENTRY(BindAPI),
        ENTRY(ChooseConfig),   ENTRY(CreateContext), ENTRY(DestroyContext),     ENTRY(MakeCurrent),
    };
#undef ENTRY
    for (size_t i = 0; i < REEL_COUNT(functions); i++) {
        const char *cause = NULL;
        void *function = reel_library_function(path, functions[i].name, &cause);
        if (!function) return fail_without_gl(err, cause);
        memcpy(functions[i].member, &function, sizeof function);
    }
    return true;
}

/* The display is shared by the whole process, so it is never terminated. */
static void *open_display(const egl_api *egl) {
    void *display = egl->GetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (display && egl->Initialize(display, NULL, NULL)) return display;
    display = egl->GetDisplay(NULL);
    return display && egl->Initialize(display, NULL, NULL) ? display : NULL;
}

static bool open_context(reel_headless *headless, reel_gl_profile profile, reel_error *err) {
    static const int32_t es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const int32_t gl[] = {
        EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK, profile, EGL_NONE};
    bool desktop = profile != REEL_GL_ES;
    const int32_t wanted[] = {EGL_RENDERABLE_TYPE, desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES3_BIT, EGL_SURFACE_TYPE, 0,
                              EGL_NONE};
    const egl_api *egl = &headless->egl;
    void *display = headless->display = open_display(egl);
    if (!display) return fail_without_gl(err, "EGL has no driver that works without a window");

    void *config = NULL;
    int32_t count = 0;
    if (egl->BindAPI(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API) &&
        egl->ChooseConfig(display, wanted, &config, 1, &count) && count == 1) {
        headless->context = egl->CreateContext(display, config, NULL, desktop ? gl : es);
    }
    if (headless->context && egl->MakeCurrent(display, NULL, NULL, headless->context)) return true;
    return fail_without_gl(err, desktop ? "the driver lacks OpenGL 3.3" : "the driver lacks OpenGL ES 3.0");
}

static bool open_renderer(reel_headless *headless, reel_error *err) {
    reel_gl_loader load = headless->egl.GetProcAddress;
    if (!reel_gl_api_load(&headless->gl, load, err)) return false;
    void *read_pixels = load("glReadPixels");
    memcpy(&headless->ReadPixels, &read_pixels, sizeof read_pixels);
    headless->gl.GenFramebuffers(1, &headless->framebuffer);
    headless->gl.GenTextures(1, &headless->texture);
    headless->renderer = reel_gl_create(&(reel_gl_desc){.load = load}, err);
    return headless->renderer != NULL;
}

reel_headless *reel_headless_open(const reel_headless_desc *desc, reel_error *err) {
    reel_headless_desc options = desc ? *desc : (reel_headless_desc){0};
    if (!options.library) options.library = getenv("REEL_EGL_LIBRARY");
    if (!options.library || !*options.library) options.library = "libEGL.so.1";
    reel_headless *headless = reel_allocate(NULL, 1, sizeof *headless);
    if (!headless) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    if (load_egl(&headless->egl, options.library, err) && open_context(headless, options.profile, err) &&
        open_renderer(headless, err)) {
        return headless;
    }
    reel_headless_close(headless);
    return NULL;
}

void reel_headless_close(reel_headless *headless) {
    if (!headless) return;
    reel_gl_destroy(headless->renderer);
    if (headless->context) {
        headless->egl.MakeCurrent(headless->display, NULL, NULL, NULL);
        headless->egl.DestroyContext(headless->display, headless->context);
    }
    reel_free(NULL, headless);
}

reel_gl_loader reel_headless_loader(const reel_headless *headless) {
    return headless->egl.GetProcAddress;
}

reel_gl_renderer *reel_headless_renderer(const reel_headless *headless) {
    return headless->renderer;
}

/* Binds a framebuffer that holds the premultiplied `pixels`. */
static bool bind_copy(const reel_headless *headless, const reel_pixels *pixels, GLint row_length, reel_error *err) {
    const reel_gl_api *gl = &headless->gl;
    GLsizei width = (GLsizei)pixels->width, height = (GLsizei)pixels->height;
    gl->BindTexture(GL_TEXTURE_2D, headless->texture);
    gl->PixelStorei(GL_UNPACK_ROW_LENGTH, row_length);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels->data);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, headless->framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, headless->framebuffer);
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, headless->texture, 0);
    gl->Viewport(0, 0, width, height);
    if (gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return true;
    return reel_fail(err, REEL_NO_MEMORY, "OpenGL: no memory for a picture of %d x %d", width, height);
}

bool reel_headless_draw(reel_headless *headless, const reel_draw_list *list, const reel_pixels *target,
                        reel_error *err) {
    const reel_gl_api *gl = &headless->gl;
    uint32_t largest = (uint32_t)gl->max_texture_size;
    if (target->width == 0 || target->height == 0) return true;
    if (target->width > largest || target->height > largest) {
        return reel_fail(err, REEL_OVER_LIMIT, "OpenGL: the picture is %u x %u, and this driver allows %u a side",
                         target->width, target->height, largest);
    }
    reel_pixels pixels = *target;
    GLint row_length = (GLint)(pixels.stride / 4);
    reel_pixels_premultiply(&pixels);
    bool drawn = bind_copy(headless, &pixels, row_length, err) &&
                 reel_gl_draw(headless->renderer, list, &(reel_gl_target){.top_down = true}, err);
    if (drawn) {
        gl->PixelStorei(GL_PACK_ROW_LENGTH, row_length);
        headless->ReadPixels(0, 0, (GLsizei)pixels.width, (GLsizei)pixels.height, GL_RGBA, GL_UNSIGNED_BYTE,
                             pixels.data);
    }
    if (!target->premultiplied) reel_pixels_unpremultiply(&pixels);
    return drawn;
}
