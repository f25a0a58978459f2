/* The GL renderer's public functions. */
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
    for (int i = 0; i < REEL_SHADER_COUNT; i++) gl->DeleteProgram(renderer->programs[i].name);
    for (uint32_t i = 0; i < renderer->pages.count; i++) gl->DeleteTextures(1, &renderer->pages.items[i].name);
    reel_gl_surfaces_delete(&(reel_gl_frame){.renderer = renderer, .gl = gl, .state.gl = gl});
    gl->DeleteVertexArrays(1, &renderer->item_array);
    gl->DeleteBuffers(1, &renderer->item_buffer);
    gl->DeleteTextures(1, &renderer->table_texture);
    gl->DeleteTextures(1, &renderer->empty_texture);
}

void reel_gl_destroy(reel_gl_renderer *renderer) {
    if (!renderer) return;
    if (renderer->has_context) delete_objects(renderer);
    reel_allocator allocator = renderer->desc.allocator;
    reel_planner_destroy(renderer->planner);
    REEL_ARRAY_FREE(&allocator, &renderer->pages);
    REEL_ARRAY_FREE(&allocator, &renderer->surfaces);
    reel_free(&allocator, renderer);
}

void reel_gl_context_lost(reel_gl_renderer *renderer) {
    renderer->has_context = false;
    /* The next context may have other limits. */
    reel_planner_destroy(renderer->planner);
    renderer->planner = NULL;
    memset(renderer->programs, 0, sizeof renderer->programs);
    renderer->item_array = renderer->item_buffer = renderer->table_texture = renderer->empty_texture = 0;
    renderer->pages.count = renderer->surfaces.count = 0;
    renderer->backdrop = renderer->resolved = (reel_gl_surface){0};
    renderer->stats = (reel_gl_stats){0};
    renderer->work = (reel_gl_work){0};
}

static bool make_plan(reel_gl_frame *frame, const reel_draw_list *list, bool top_down, reel_render_plan *plan) {
    reel_gl_renderer *renderer = frame->renderer;
    reel_render_target target = reel_gl_find_target(frame, top_down);
    if (!frame->failed && !renderer->planner) {
        reel_planner_desc desc = {
            .max_side = (uint32_t)frame->gl->max_texture_size, .mipmaps = true, .allocator = renderer->desc.allocator};
        renderer->planner = reel_planner_create(&desc, frame->err);
    }
    return !frame->failed && renderer->planner && reel_planner_plan(renderer->planner, list, &target, plan, frame->err);
}

bool reel_gl_draw(reel_gl_renderer *renderer, const reel_draw_list *list, const reel_gl_target *target,
                  reel_error *err) {
    reel_gl_frame frame;
    if (!begin_frame(&frame, renderer, err)) return false;
    renderer->frame_number++;
    renderer->stats.draw_calls = renderer->stats.uploads = 0;
    reel_render_plan plan = {0};
    frame.failed = !make_plan(&frame, list, target && target->top_down, &plan);
    renderer->work = (reel_gl_work){.cache_hits = plan.cache_hits, .pixels = plan.pixels};
    if (!frame.failed) reel_gl_run_plan(&frame, &plan);
    if (frame.failed) {
        reel_gl_surfaces_delete(&frame);
        if (renderer->planner) reel_planner_forget(renderer->planner);
    }
    reel_gl_pages_trim(&frame);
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
    for (int shader = 0; shader < REEL_SHADER_COUNT; shader++) reel_gl_use_program(&frame, shader);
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

reel_gl_work reel_gl_last_work(const reel_gl_renderer *renderer) {
    return renderer->work;
}
