/* Loads GL's functions through the host's loader, and checks the context's version. */
#include "render/gl/api.h"

#include <string.h>

#include "base/error.h"
#include "base/memory.h"

/* ISO C cannot convert an object pointer to a function pointer, but every system that has GL stores them alike. */
static bool load_function(reel_gl_loader load, const char *name, void *member) {
    void *function = load(name);
    memcpy(member, &function, sizeof function);
    return function != NULL;
}

/* "OpenGL ES 3.2 Mesa" and "4.5 (Core Profile)" give 32 and 45. */
static int version_number(const char *version) {
    const char *digits = version + strcspn(version, "0123456789");
    if (!digits[0] || digits[1] != '.' || !digits[2]) return 0;
    return (digits[0] - '0') * 10 + (digits[2] - '0');
}

static bool check_version(reel_gl_api *gl, reel_error *err) {
    const char *version = gl->GetString(GL_VERSION);
    if (!version) return reel_fail(err, REEL_UNSUPPORTED, "OpenGL: no context is current");
    gl->desktop = strncmp(version, "OpenGL ES", strlen("OpenGL ES")) != 0;
    if (version_number(version) >= (gl->desktop ? 33 : 30)) return true;
    return reel_fail(err, REEL_UNSUPPORTED, "OpenGL: the context is \"%s\", but OpenGL ES 3.0 or OpenGL 3.3 is needed",
                     version);
}

static bool fail_missing(const char *name, reel_error *err) {
    return reel_fail(err, REEL_UNSUPPORTED, "OpenGL: the loader did not find %s", name);
}

bool reel_gl_api_load(reel_gl_api *gl, reel_gl_loader load, reel_error *err) {
#define ENTRY(result, name, parameters) {"gl" #name, offsetof(reel_gl_api, name)},
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {REEL_GL_FUNCTIONS(ENTRY)};
#undef ENTRY

    /* The version first: an old context is the likely reason for a missing function. */
    if (!load_function(load, "glGetString", &gl->GetString)) return fail_missing("glGetString", err);
    if (!check_version(gl, err)) return false;
    for (size_t i = 0; i < REEL_COUNT(functions); i++) {
        const char *name = functions[i].name;
        if (!load_function(load, name, (char *)gl + functions[i].offset)) return fail_missing(name, err);
    }
    if (gl->desktop && !load_function(load, "glPolygonMode", &gl->PolygonMode)) {
        return fail_missing("glPolygonMode", err);
    }
    GLint profile = 0;
    if (gl->desktop) gl->GetIntegerv(GL_CONTEXT_PROFILE_MASK, &profile);
    gl->compatibility = profile & GL_CONTEXT_COMPATIBILITY_PROFILE_BIT;
    gl->GetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_texture_size);
    return true;
}
