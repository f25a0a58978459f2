/* Finding out about the framebuffer that the host has bound. */
#include <string.h>

#include "render/gl/renderer.h"

/* The host's framebuffer is bound for drawing. */
static GLint attachment_value(const reel_gl_frame *frame, GLenum name) {
    GLint value = 0;
    frame->gl->GetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, frame->host_attachment, name, &value);
    return value;
}

static void find_attachment(reel_gl_frame *frame) {
    GLint buffer = 0;
    frame->gl->GetIntegerv(GL_DRAW_BUFFER0, &buffer);
    /* A desktop window's buffers are asked about by side. */
    if (frame->gl->desktop && buffer == GL_BACK) buffer = GL_BACK_LEFT;
    if (frame->gl->desktop && (buffer == GL_FRONT || buffer == GL_FRONT_AND_BACK)) buffer = GL_FRONT_LEFT;
    frame->host_attachment = (GLenum)buffer;
    if (buffer && !attachment_value(frame, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)) frame->host_attachment = 0;
}

static bool is_srgb(const reel_gl_frame *frame) {
    return attachment_value(frame, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
}

reel_render_target reel_gl_find_target(reel_gl_frame *frame, bool top_down) {
    const GLint *viewport = frame->state.viewport, *scissor = frame->state.scissor;
    frame->host = (reel_gl_canvas){(GLuint)frame->state.draw_framebuffer, .bottom_up = !top_down};
    memcpy(frame->host.viewport, viewport, sizeof frame->host.viewport);
    reel_render_target target = {.box = {0, 0, viewport[2], viewport[3]}};
    if (frame->state.scissor_test) {
        reel_box window = reel_box_around((reel_rect){scissor[0], scissor[1], scissor[2], scissor[3]});
        reel_box allowed = {window.x0 - viewport[0], window.y0 - viewport[1], window.x1 - viewport[0],
                            window.y1 - viewport[1]};
        if (!top_down) allowed = (reel_box){allowed.x0, viewport[3] - allowed.y1, allowed.x1, viewport[3] - allowed.y0};
        target.box = reel_box_intersect(target.box, allowed);
    }
    find_attachment(frame);
    if (!frame->host_attachment) return target;
    target.opaque = attachment_value(frame, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE) == 0;
    /* On the desktop the conversion is switched off, with GL_FRAMEBUFFER_SRGB. */
    if (!frame->gl->desktop && is_srgb(frame)) {
        frame->failed =
            !reel_fail(frame->err, REEL_UNSUPPORTED,
                       "OpenGL: the target has an sRGB format, in which OpenGL ES would brighten every colour "
                       "and blend in linear light; draw into an RGBA8 texture instead");
    }
    return target;
}

const reel_gl_format *reel_gl_resolve_format(reel_gl_frame *frame) {
    /* By the bits of blue and alpha, and whether they are floating point. */
    static const struct {
        uint8_t blue, alpha;
        bool is_float;
        reel_gl_format format;
    } formats[] = {
        {8, 8, false, {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}},
        {8, 0, false, {GL_RGB8, GL_RGB, GL_UNSIGNED_BYTE, 4}},
        {5, 0, false, {GL_RGB565, GL_RGB, GL_UNSIGNED_BYTE, 2}},
        {5, 1, false, {GL_RGB5_A1, GL_RGBA, GL_UNSIGNED_BYTE, 2}},
        {4, 4, false, {GL_RGBA4, GL_RGBA, GL_UNSIGNED_BYTE, 2}},
        {10, 2, false, {GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV, 4}},
        {16, 16, false, {GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT, 8}},
        {10, 0, true, {GL_R11F_G11F_B10F, GL_RGB, GL_FLOAT, 4}},
        {16, 0, true, {GL_RGB16F, GL_RGB, GL_FLOAT, 8}},
        {16, 16, true, {GL_RGBA16F, GL_RGBA, GL_FLOAT, 8}},
        {32, 32, true, {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16}},
    };
    static const reel_gl_format srgb = {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, 4};
    GLint sample_buffers = 0;
    frame->gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, frame->host.framebuffer);
    frame->gl->GetIntegerv(GL_SAMPLE_BUFFERS, &sample_buffers);
    if (sample_buffers == 0 || !frame->host_attachment) return NULL;
    if (is_srgb(frame)) return &srgb;
    GLint blue = attachment_value(frame, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE);
    GLint alpha = attachment_value(frame, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE);
    bool is_float = attachment_value(frame, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
    for (size_t i = 0; i < REEL_COUNT(formats); i++) {
        if (formats[i].blue == blue && formats[i].alpha == alpha && formats[i].is_float == is_float)
            return &formats[i].format;
    }
    frame->failed = !reel_fail(frame->err, REEL_UNSUPPORTED,
                               "OpenGL: a blend mode needs a copy of the target, which is multisampled in an unknown "
                               "format, with %d bits of blue and %d of alpha",
                               (int)blue, (int)alpha);
    return NULL;
}
