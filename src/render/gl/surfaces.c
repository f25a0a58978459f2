/* The pool of offscreen buffers, and directing GL at a canvas. */
#include <string.h>

#include "render/gl/renderer.h"

enum {
    SIZE_STEP = 64, /* Sizes are rounded up, so that a group that changes a little keeps its surface. */
    IDLE_FRAMES = 300,
    MAX_OFFSCREEN_MIB = 1024,
};

static size_t surface_bytes(const reel_gl_surface *surface) {
    return (size_t)surface->width * (size_t)surface->height * 4;
}

static void delete_surface(reel_gl_frame *frame, reel_gl_surface *surface) {
    reel_gl_renderer *renderer = frame->renderer;
    frame->gl->DeleteFramebuffers(1, &surface->framebuffer);
    reel_gl_delete_texture(&frame->state, surface->texture);
    frame->has_framebuffer = false;
    renderer->stats.offscreen_bytes -= surface_bytes(surface);
    *surface = renderer->surfaces.items[--renderer->surfaces.count];
}

static bool create_surface(reel_gl_frame *frame, reel_gl_surface surface) {
    reel_gl_renderer *renderer = frame->renderer;
    const reel_gl_api *gl = frame->gl;
    if (surface_bytes(&surface) > ((size_t)MAX_OFFSCREEN_MIB << 20) - renderer->stats.offscreen_bytes) {
        return reel_fail(frame->err, REEL_OVER_LIMIT, "masks, groups and mixes need more than the limit of %d MiB",
                         MAX_OFFSCREEN_MIB);
    }
    if (!REEL_RESERVE(&renderer->desc.allocator, &renderer->surfaces, 1)) return reel_fail_memory(frame->err, NULL);

    surface.texture = reel_gl_fill_texture(&frame->state, 0, surface.format, surface.width, surface.height, NULL);
    gl->GenFramebuffers(1, &surface.framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, surface.framebuffer);
    gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, surface.texture, 0);
    frame->has_framebuffer = false;
    renderer->surfaces.items[renderer->surfaces.count++] = surface;
    renderer->stats.offscreen_bytes += surface_bytes(&surface);
    if (gl->CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return true;
    delete_surface(frame, &renderer->surfaces.items[renderer->surfaces.count - 1]);
    return reel_fail(frame->err, REEL_NO_MEMORY, "OpenGL: no memory for an offscreen picture of %d x %d",
                     (int)surface.width, (int)surface.height);
}

static int32_t round_size(const reel_gl_frame *frame, int32_t size) {
    return reel_most(size, reel_least((size + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP, frame->gl->max_texture_size));
}

/* The smallest free one that fits. Failing that a free one is enlarged, so that there are never more surfaces than were
 * in use at once. */
static reel_gl_surface *find_surface(reel_gl_frame *frame, int32_t width, int32_t height, GLint format) {
    reel_gl_renderer *renderer = frame->renderer;
    reel_gl_surface *best = NULL, *too_small = NULL;
    for (uint32_t i = 0; i < renderer->surfaces.count; i++) {
        reel_gl_surface *surface = &renderer->surfaces.items[i];
        if (surface->in_use || surface->format != format) continue;
        if (surface->width < width || surface->height < height) {
            if (!too_small || surface_bytes(surface) > surface_bytes(too_small)) too_small = surface;
        } else if (!best || surface_bytes(surface) < surface_bytes(best)) {
            best = surface;
        }
    }
    if (best) return best;

    reel_gl_surface wanted = {.format = format, .width = round_size(frame, width), .height = round_size(frame, height)};
    if (too_small) {
        wanted.width = reel_most(wanted.width, too_small->width);
        wanted.height = reel_most(wanted.height, too_small->height);
        delete_surface(frame, too_small);
    }
    frame->failed = !create_surface(frame, wanted);
    return frame->failed ? NULL : &renderer->surfaces.items[renderer->surfaces.count - 1];
}

static reel_gl_canvas take_canvas(reel_gl_frame *frame, reel_box box, GLint format) {
    if (frame->failed || reel_box_is_empty(box)) return (reel_gl_canvas){0};
    reel_gl_surface *surface = find_surface(frame, reel_box_width(box), reel_box_height(box), format);
    if (!surface) return (reel_gl_canvas){0};
    surface->in_use = true;
    surface->last_frame = frame->renderer->frame_number;
    return (reel_gl_canvas){
        .box = box,
        .framebuffer = surface->framebuffer,
        .texture = surface->texture,
        .viewport = {0, 0, surface->width, surface->height},
        .origin = {(float)box.x0, (float)box.y0},
    };
}

reel_gl_canvas reel_gl_canvas_take(reel_gl_frame *frame, reel_box box) {
    return take_canvas(frame, box, GL_RGBA8);
}

void reel_gl_canvas_return(reel_gl_frame *frame, const reel_gl_canvas *canvas) {
    for (uint32_t i = 0; i < frame->renderer->surfaces.count; i++) {
        reel_gl_surface *surface = &frame->renderer->surfaces.items[i];
        if (surface->texture == canvas->texture) surface->in_use = false;
    }
}

/* Where pixels are in the framebuffer. */
static reel_box window_box(const reel_gl_canvas *canvas, reel_box box) {
    int32_t x = canvas->viewport[0] - (int32_t)canvas->origin.x, y = (int32_t)canvas->origin.y;
    int32_t first_row = canvas->viewport[1] + (canvas->upward ? y - box.y1 : box.y0 - y);
    return (reel_box){box.x0 + x, first_row, box.x1 + x, first_row + reel_box_height(box)};
}

bool reel_gl_canvas_bind(reel_gl_frame *frame, const reel_gl_canvas *canvas) {
    const reel_gl_api *gl = frame->gl;
    if (frame->failed || reel_box_is_empty(canvas->box)) return false;
    if (!frame->has_framebuffer || frame->framebuffer != canvas->framebuffer) {
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, canvas->framebuffer);
        gl->Viewport(canvas->viewport[0], canvas->viewport[1], canvas->viewport[2], canvas->viewport[3]);
        frame->framebuffer = canvas->framebuffer;
        frame->has_framebuffer = true;
    }
    reel_box window = window_box(canvas, canvas->box);
    if (memcmp(&window, &frame->scissor, sizeof window) != 0) {
        gl->Scissor(window.x0, window.y0, reel_box_width(window), reel_box_height(window));
        frame->scissor = window;
    }
    return true;
}

reel_gl_canvas reel_gl_canvas_take_clear(reel_gl_frame *frame, reel_box box) {
    static const float transparent[4] = {0};
    reel_gl_canvas canvas = reel_gl_canvas_take(frame, box);
    if (reel_gl_canvas_bind(frame, &canvas)) frame->gl->ClearBufferfv(GL_COLOR, 0, transparent);
    return canvas;
}

/* Copies `source`, in window coordinates, to `box` of the canvas. At equal sizes the filter changes no pixel, but with
 * GL_NEAREST the llvmpipe of Mesa 22 copies memory without waiting for its own drawing threads. */
static void blit(reel_gl_frame *frame, GLuint from, reel_box source, bool flip, const reel_gl_canvas *to,
                 reel_box box) {
    if (!reel_gl_canvas_bind(frame, to)) return;
    reel_box target = window_box(to, box);
    frame->gl->BindFramebuffer(GL_READ_FRAMEBUFFER, from);
    frame->gl->BlitFramebuffer(source.x0, source.y0, source.x1, source.y1, target.x0, flip ? target.y1 : target.y0,
                               target.x1, flip ? target.y0 : target.y1, GL_COLOR_BUFFER_BIT, GL_LINEAR);
}

/* A multisampled framebuffer can only be copied to the same place in one of the same format. Gives an empty canvas if
 * the host's is not such a one. */
static reel_gl_canvas take_resolved(reel_gl_frame *frame, const reel_gl_canvas *host, reel_box box) {
    const reel_gl_api *gl = frame->gl;
    if (!reel_gl_canvas_bind(frame, host)) return (reel_gl_canvas){0};
    if (!frame->knows_host) {
        GLint sample_buffers = 0, alpha_bits = 8;
        gl->GetIntegerv(GL_SAMPLE_BUFFERS, &sample_buffers);
        if (sample_buffers > 0 && !gl->desktop) gl->GetIntegerv(GL_ALPHA_BITS, &alpha_bits);
        frame->resolve_format = sample_buffers == 0 ? 0 : alpha_bits > 0 ? GL_RGBA8 : GL_RGB8;
        frame->knows_host = true;
    }
    if (!frame->resolve_format) return (reel_gl_canvas){0};
    reel_box window = window_box(host, box);
    reel_gl_canvas resolved = take_canvas(frame, (reel_box){0, 0, window.x1, window.y1}, frame->resolve_format);
    blit(frame, host->framebuffer, window, false, &resolved, window);
    return resolved;
}

reel_gl_canvas reel_gl_canvas_take_copy(reel_gl_frame *frame, const reel_gl_canvas *from, reel_box box) {
    reel_gl_canvas resolved = from->texture ? (reel_gl_canvas){0} : take_resolved(frame, from, box);
    reel_gl_canvas copy = reel_gl_canvas_take(frame, box);
    GLuint framebuffer = resolved.texture ? resolved.framebuffer : from->framebuffer;
    blit(frame, framebuffer, window_box(from, box), from->upward, &copy, box);
    reel_gl_canvas_return(frame, &resolved);
    return copy;
}

void reel_gl_surfaces_trim(reel_gl_frame *frame) {
    reel_gl_renderer *renderer = frame->renderer;
    for (uint32_t i = renderer->surfaces.count; i-- > 0;) {
        reel_gl_surface *surface = &renderer->surfaces.items[i];
        if (frame->failed || renderer->frame_number - surface->last_frame > IDLE_FRAMES) delete_surface(frame, surface);
    }
}
