/* Offscreen buffers: making them, directing GL at one, and copying into one. */
#include "render/gl/renderer.h"

enum {
    SIZE_STEP = 64,    /* A copy's size is rounded up, so that a box that changes a little keeps its surface. */
    IDLE_FRAMES = 300, /* A copy's surface is deleted when it has been unused for this long. */
};

static size_t surface_bytes(const reel_gl_surface *surface) {
    return surface->texture ? (size_t)surface->width * (size_t)surface->height * surface->format->bytes : 0;
}

static void delete_surface(reel_gl_frame *frame, reel_gl_surface *surface) {
    if (!surface->texture) return;
    frame->gl->DeleteFramebuffers(1, &surface->framebuffer);
    reel_gl_delete_texture(&frame->state, surface->texture);
    frame->renderer->stats.offscreen_bytes -= surface_bytes(surface);
    *surface = (reel_gl_surface){0};
}

static void resize_surface(reel_gl_frame *frame, reel_gl_surface *surface, const reel_gl_format *format, int32_t width,
                           int32_t height) {
    const reel_gl_api *gl = frame->gl;
    if (surface->width == width && surface->height == height && surface->format == format) return;
    delete_surface(frame, surface);
    if (width == 0 || frame->failed) return;
    *surface = (reel_gl_surface){.format = format, .width = width, .height = height};
    surface->texture = reel_gl_fill_texture(&frame->state, 0, format, width, height, NULL);
    frame->renderer->stats.offscreen_bytes += surface_bytes(surface);
    gl->GenFramebuffers(1, &surface->framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, surface->framebuffer);
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, surface->texture, 0);
    if (gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return;
    delete_surface(frame, surface);
    frame->failed = !reel_fail(frame->err, REEL_NO_MEMORY, "OpenGL: no memory for an offscreen picture of %d x %d",
                               (int)width, (int)height);
}

void reel_gl_surfaces_update(reel_gl_frame *frame, const reel_render_plan *plan) {
    reel_gl_renderer *renderer = frame->renderer;
    while (renderer->surfaces.count < plan->surface_count) {
        if (REEL_PUSH(&renderer->desc.allocator, &renderer->surfaces, (reel_gl_surface){0})) continue;
        frame->failed = !reel_fail_memory(frame->err, NULL);
        return;
    }
    for (uint32_t i = 0; i < renderer->surfaces.count; i++) {
        reel_render_surface size = i < plan->surface_count ? plan->surfaces[i] : (reel_render_surface){0};
        resize_surface(frame, &renderer->surfaces.items[i], &reel_gl_rgba8, (int32_t)size.width, (int32_t)size.height);
    }
    if (renderer->frame_number - renderer->backdrop.last_frame > IDLE_FRAMES)
        delete_surface(frame, &renderer->backdrop);
    if (renderer->frame_number - renderer->resolved.last_frame > IDLE_FRAMES)
        delete_surface(frame, &renderer->resolved);
}

void reel_gl_surfaces_delete(reel_gl_frame *frame) {
    reel_gl_renderer *renderer = frame->renderer;
    for (uint32_t i = 0; i < renderer->surfaces.count; i++) delete_surface(frame, &renderer->surfaces.items[i]);
    delete_surface(frame, &renderer->backdrop);
    delete_surface(frame, &renderer->resolved);
}

reel_gl_canvas reel_gl_surface_canvas(const reel_gl_surface *surface) {
    return (reel_gl_canvas){surface->framebuffer, {0, 0, surface->width, surface->height}, false};
}

/* Where pixels are in the framebuffer. */
static reel_box window_box(const reel_gl_canvas *canvas, reel_box box) {
    const GLint *viewport = canvas->viewport;
    int32_t first_row = viewport[1] + (canvas->bottom_up ? viewport[3] - box.y1 : box.y0);
    return (reel_box){box.x0 + viewport[0], first_row, box.x1 + viewport[0], first_row + reel_box_height(box)};
}

void reel_gl_canvas_bind(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box) {
    const reel_gl_api *gl = frame->gl;
    reel_box window = window_box(canvas, box);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->framebuffer);
    gl->Viewport(canvas->viewport[0], canvas->viewport[1], canvas->viewport[2], canvas->viewport[3]);
    gl->Scissor(window.x0, window.y0, reel_box_width(window), reel_box_height(window));
}

static int32_t grown_side(const reel_gl_frame *frame, int32_t side, int32_t needed) {
    if (side >= needed) return side;
    return reel_max(needed, reel_min((needed + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP, frame->gl->max_texture_size));
}

/* Copies `source`, in window coordinates, to `box` of a surface. At equal sizes the filter changes no pixel, but with
 * GL_NEAREST the llvmpipe of Mesa 22 copies memory without waiting for its own drawing threads. */
static void blit(reel_gl_frame *frame, GLuint from, reel_box source, bool flip, reel_gl_surface *to,
                 const reel_gl_format *format, reel_box box) {
    resize_surface(frame, to, format, grown_side(frame, to->width, box.x1), grown_side(frame, to->height, box.y1));
    if (frame->failed) return;
    to->last_frame = frame->renderer->frame_number;
    reel_gl_canvas canvas = reel_gl_surface_canvas(to);
    reel_gl_canvas_bind(frame, &canvas, box);
    frame->gl->BindFramebuffer(GL_READ_FRAMEBUFFER, from);
    frame->gl->BlitFramebuffer(source.x0, source.y0, source.x1, source.y1, box.x0, flip ? box.y1 : box.y0, box.x1,
                               flip ? box.y0 : box.y1, GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

void reel_gl_copy(reel_gl_frame *frame, const reel_gl_canvas *from, reel_box box, reel_gl_surface *to) {
    reel_gl_renderer *renderer = frame->renderer;
    reel_box window = window_box(from, box);
    GLuint framebuffer = from->framebuffer;
    /* A multisampled framebuffer can only be copied to the same place in one of the same format. */
    const reel_gl_format *format = from == &frame->host ? reel_gl_resolve_format(frame) : NULL;
    if (format) {
        blit(frame, framebuffer, window, false, &renderer->resolved, format, window);
        framebuffer = renderer->resolved.framebuffer;
    }
    reel_box corner = {0, 0, reel_box_width(box), reel_box_height(box)};
    if (!frame->failed) blit(frame, framebuffer, window, from->bottom_up, to, &reel_gl_rgba8, corner);
    renderer->work.copies++;
}
