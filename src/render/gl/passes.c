/* Running a plan's passes. Each of its draws is one instanced call, with an instance for each item. */
#include "render/gl/renderer.h"

enum { ITEM_VECTORS = 2 + REEL_PLAN_VALUES, MULTIPLY_SECOND_CALL = REEL_BLENDING_MULTIPLY + 1 };

_Static_assert(sizeof(reel_render_item) == ITEM_VECTORS * sizeof(float[4]),
               "the vertex shader reads an item as vectors");

/* For colour, then for alpha: the source's factor and the target's. Multiplying takes two calls: one for where the
 * target has alpha, and one for where it lacks it. */
static const uint16_t blend_factors[][4] = {
    [REEL_BLENDING_OVER] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    [REEL_BLENDING_ADD] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    [REEL_BLENDING_SUBTRACT] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    [REEL_BLENDING_SCREEN] = {GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
    [REEL_BLENDING_ERASE] = {GL_ZERO, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA},
    [REEL_BLENDING_MULTIPLY] = {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
    [MULTIPLY_SECOND_CALL] = {GL_ONE_MINUS_DST_ALPHA, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
};

static void draw_items(reel_gl_frame *frame, uint32_t blending, uint32_t count) {
    const reel_gl_api *gl = frame->gl;
    const uint16_t *factors = blend_factors[blending];
    if (frame->blend_factors != factors && blending == REEL_BLENDING_REPLACE) {
        gl->Disable(GL_BLEND);
    } else if (frame->blend_factors != factors) {
        gl->Enable(GL_BLEND);
        gl->BlendEquationSeparate(blending == REEL_BLENDING_SUBTRACT ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD,
                                  GL_FUNC_ADD);
        gl->BlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    }
    frame->blend_factors = factors;
    gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    frame->renderer->stats.draw_calls++;
}

static void bind_textures(reel_gl_frame *frame, const reel_gl_program *program, const reel_render_draw *draw) {
    const reel_gl_renderer *renderer = frame->renderer;
    /* An upload takes a unit, so all come before any is bound. */
    GLuint names[REEL_GL_SAMPLERS] = {[REEL_GL_TABLE] = renderer->table_texture, renderer->backdrop.texture};
    for (int i = 0; i < REEL_PLAN_PAGES; i++) names[i] = reel_gl_page_name(frame, draw->pages[i]);
    for (int i = 0; i < REEL_PLAN_SOURCES; i++) {
        if (draw->surfaces[i] != REEL_NONE)
            names[REEL_PLAN_PAGES + i] = renderer->surfaces.items[draw->surfaces[i]].texture;
    }
    /* WebGL refuses to draw while any of the program's units has the target's texture, read or not. */
    for (uint32_t i = 0, unit = 0; i < REEL_GL_SAMPLERS; i++) {
        if (program->samplers >> i & 1)
            reel_gl_bind_texture(&frame->state, unit++, names[i] ? names[i] : renderer->empty_texture);
    }
}

static void run_draw(reel_gl_frame *frame, const reel_gl_canvas *canvas, const reel_render_draw *draw) {
    const reel_gl_api *gl = frame->gl;
    const reel_gl_program *program = reel_gl_use_program(frame, draw->shader);
    if (program) bind_textures(frame, program, draw);
    if (!program || frame->failed) return;

    const GLint *viewport = canvas->viewport;
    float direction = canvas->bottom_up ? -1 : 1, first_row = canvas->bottom_up ? (float)viewport[3] : 0;
    const float mapping[3][4] = {
        {2 / (float)viewport[2], 2 * direction / (float)viewport[3], -1, -direction},
        {1, direction, -(float)viewport[0], first_row - direction * (float)viewport[1]},
        {(float)draw->backdrop.x0, (float)draw->backdrop.y0},
    };
    gl->Uniform4fv(program->mapping, 3, mapping[0]);
    /* OpenGL ES 3.0 cannot start at a later instance, so the attributes do. */
    for (GLuint i = 0; i < ITEM_VECTORS; i++) {
        uintptr_t offset = draw->first_item * sizeof(reel_render_item) + i * sizeof(float[4]);
        gl->VertexAttribPointer(i, 4, GL_FLOAT, false, sizeof(reel_render_item), offset);
    }
    draw_items(frame, draw->blending, draw->item_count);
    if (draw->blending == REEL_BLENDING_MULTIPLY) draw_items(frame, MULTIPLY_SECOND_CALL, draw->item_count);
}

static void run_pass(reel_gl_frame *frame, const reel_render_plan *plan, const reel_render_pass *pass) {
    static const float transparent[4] = {0};
    reel_gl_renderer *renderer = frame->renderer;
    if (pass->start == REEL_START_COPY) {
        reel_gl_copy(frame, &frame->host, pass->box, &renderer->surfaces.items[pass->surface]);
        return;
    }
    bool is_target = pass->surface == REEL_NONE;
    reel_gl_canvas offscreen =
        is_target ? (reel_gl_canvas){0} : reel_gl_surface_canvas(&renderer->surfaces.items[pass->surface]);
    const reel_gl_canvas *canvas = is_target ? &frame->host : &offscreen;
    reel_gl_canvas_bind(frame, canvas, pass->box);
    if (pass->start == REEL_START_CLEAR) frame->gl->ClearBufferfv(GL_COLOR, 0, transparent);
    renderer->work.offscreen_passes += !is_target;
    for (uint32_t i = 0; i < pass->draw_count && !frame->failed; i++) {
        const reel_render_draw *draw = &plan->draws[pass->first_draw + i];
        if (draw->shader == REEL_SHADER_BLEND) {
            reel_gl_copy(frame, canvas, draw->backdrop, &renderer->backdrop);
            reel_gl_canvas_bind(frame, canvas, pass->box);
        }
        run_draw(frame, canvas, draw);
    }
}

static void upload_items(reel_gl_frame *frame, const reel_render_plan *plan) {
    reel_gl_renderer *renderer = frame->renderer;
    const reel_gl_api *gl = frame->gl;
    bool is_new = !renderer->item_array;
    if (is_new) {
        renderer->empty_texture = reel_gl_fill_texture(&frame->state, 0, &reel_gl_rgba8, 1, 1, (const uint8_t[4]){0});
        gl->GenBuffers(1, &renderer->item_buffer);
        gl->GenVertexArrays(1, &renderer->item_array);
    }
    gl->BindVertexArray(renderer->item_array);
    for (GLuint attribute = 0; is_new && attribute < ITEM_VECTORS; attribute++) {
        gl->EnableVertexAttribArray(attribute);
        gl->VertexAttribDivisor(attribute, 1);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, renderer->item_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (intptr_t)(plan->item_count * sizeof *plan->items), plan->items, GL_STREAM_DRAW);
    if (plan->table_rows == 0) return;
    renderer->table_texture = reel_gl_fill_texture(&frame->state, renderer->table_texture, &reel_gl_rgba8,
                                                   REEL_PLAN_TABLE_WIDTH, (GLsizei)plan->table_rows, plan->table);
}

void reel_gl_run_plan(reel_gl_frame *frame, const reel_render_plan *plan) {
    reel_gl_surfaces_update(frame, plan);
    if (frame->failed || plan->item_count == 0) return;
    upload_items(frame, plan);
    for (uint32_t i = 0; i < plan->pass_count && !frame->failed; i++) run_pass(frame, plan, &plan->passes[i]);
}
