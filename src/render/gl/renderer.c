#include "render/gl/renderer.h"

#include <string.h>

static const size_t default_texture_budget = (size_t)512 << 20;

static bool begin_frame(reel_gl_frame *frame, reel_gl_renderer *renderer, reel_error *err) {
    if (!renderer->has_context && !reel_gl_api_load(&renderer->gl, renderer->desc.load, err)) return false;
    renderer->has_context = true;
    *frame = (reel_gl_frame){.renderer = renderer, .gl = &renderer->gl, .err = err};
    reel_gl_state_borrow(&frame->state, frame->gl, !renderer->desc.skip_restore);
    return true;
}

static bool end_frame(reel_gl_frame *frame) {
    reel_gl_state_return(&frame->state);
    return !frame->failed;
}

reel_gl_renderer *reel_gl_create(const reel_gl_desc *desc, reel_error *err) {
    if (!desc || !desc->load) {
        reel_fail(err, REEL_BAD_VALUE, "reel_gl_create: `load` must be the function that finds GL's functions");
        return NULL;
    }
    reel_gl_api gl = {0};
    if (!reel_gl_api_load(&gl, desc->load, err)) return NULL;
    reel_gl_renderer *renderer = reel_allocate(&desc->allocator, 1, sizeof *renderer);
    if (!renderer) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    *renderer = (reel_gl_renderer){.desc = *desc, .gl = gl, .has_context = true};
    if (!desc->texture_budget) renderer->desc.texture_budget = default_texture_budget;
    return renderer;
}

/* GL ignores the names that are still 0. */
static void delete_objects(reel_gl_renderer *renderer) {
    const reel_gl_api *gl = &renderer->gl;
    for (int i = 0; i < REEL_GL_SHADER_COUNT; i++) gl->DeleteProgram(renderer->programs[i].name);
    for (uint32_t i = 0; i < renderer->pages.count; i++) gl->DeleteTextures(1, &renderer->pages.items[i].name);
    for (uint32_t i = 0; i < renderer->surfaces.count; i++) {
        gl->DeleteFramebuffers(1, &renderer->surfaces.items[i].framebuffer);
        gl->DeleteTextures(1, &renderer->surfaces.items[i].texture);
    }
    gl->DeleteVertexArrays(1, &renderer->quad_array);
    gl->DeleteVertexArrays(1, &renderer->empty_array);
    gl->DeleteBuffers(1, &renderer->quad_buffer);
    gl->DeleteBuffers(1, &renderer->page_buffer);
    gl->DeleteTextures(1, &renderer->table_texture);
}

void reel_gl_destroy(reel_gl_renderer *renderer) {
    if (!renderer) return;
    if (renderer->has_context) delete_objects(renderer);
    reel_allocator allocator = renderer->desc.allocator;
    reel_scopes_free(&renderer->scopes, &allocator);
    REEL_ARRAY_FREE(&allocator, &renderer->quad_pages);
    REEL_ARRAY_FREE(&allocator, &renderer->table);
    REEL_ARRAY_FREE(&allocator, &renderer->pages);
    REEL_ARRAY_FREE(&allocator, &renderer->surfaces);
    reel_free(&allocator, renderer);
}

void reel_gl_context_lost(reel_gl_renderer *renderer) {
    renderer->has_context = false;
    memset(renderer->programs, 0, sizeof renderer->programs);
    renderer->quad_array = renderer->empty_array = renderer->quad_buffer = renderer->page_buffer =
        renderer->table_texture = 0;
    renderer->pages.count = renderer->surfaces.count = 0;
    renderer->stats = (reel_gl_stats){0};
}

static reel_gl_canvas host_canvas(const reel_gl_state *state, bool top_down) {
    const GLint *viewport = state->viewport, *scissor = state->scissor;
    reel_gl_canvas host = {
        .box = {0, 0, viewport[2], viewport[3]},
        .framebuffer = (GLuint)state->draw_framebuffer,
        .viewport = {viewport[0], viewport[1], viewport[2], viewport[3]},
        .origin = {0, top_down ? 0 : (float)viewport[3]},
        .upward = !top_down,
    };
    if (!state->scissor_test) return host;
    reel_box window = reel_box_around((reel_rect){scissor[0], scissor[1], scissor[2], scissor[3]});
    reel_box allowed = {window.x0 - viewport[0], window.y0 - viewport[1], window.x1 - viewport[0],
                        window.y1 - viewport[1]};
    if (host.upward) allowed = (reel_box){allowed.x0, viewport[3] - allowed.y1, allowed.x1, viewport[3] - allowed.y0};
    host.box = reel_box_intersect(host.box, allowed);
    return host;
}

bool reel_gl_draw(reel_gl_renderer *renderer, const reel_draw_list *list, const reel_gl_target *target,
                  reel_error *err) {
    reel_gl_frame frame;
    if (!begin_frame(&frame, renderer, err)) return false;
    renderer->frame_number++;
    renderer->stats.draw_calls = renderer->stats.uploads = 0;
    frame.data = reel_draw_list_data(list);
    reel_gl_canvas host = host_canvas(&frame.state, target && target->top_down);
    reel_box whole = {0, 0, host.viewport[2], host.viewport[3]};
    frame.failed = !reel_scopes_build(&renderer->scopes, &renderer->desc.allocator, &frame.data, whole, host.box, err);
    if (!frame.failed && !reel_box_is_empty(renderer->scopes.tree.items[0].bounds)) {
        reel_gl_quads_upload(&frame);
        reel_gl_draw_scopes(&frame, &host);
    }
    reel_gl_pages_trim(&frame);
    reel_gl_surfaces_trim(&frame);
    return end_frame(&frame);
}

bool reel_gl_upload(reel_gl_renderer *renderer, const reel_texture *texture, reel_error *err) {
    reel_gl_frame frame;
    if (!begin_frame(&frame, renderer, err)) return false;
    reel_gl_page_name(&frame, texture);
    return end_frame(&frame);
}

bool reel_gl_warm_up(reel_gl_renderer *renderer, reel_error *err) {
    reel_gl_frame frame;
    if (!begin_frame(&frame, renderer, err)) return false;
    for (int shader = 0; shader < REEL_GL_SHADER_COUNT; shader++) reel_gl_use_program(&frame, shader);
    return end_frame(&frame);
}

void reel_gl_release(reel_gl_renderer *renderer, const reel_texture *texture) {
    /* Deleting changes none of the host's state, so there is none to save. */
    reel_gl_frame frame = {.renderer = renderer, .gl = &renderer->gl, .state.gl = &renderer->gl};
    reel_gl_page_delete(&frame, texture);
}

reel_gl_stats reel_gl_last_stats(const reel_gl_renderer *renderer) {
    return renderer->stats;
}
