/* Drawing batches. The list's quads go to the GPU as they are, an instance each, and a draw call spans the batches of
 * up to eight textures. */
#include "draw/texture.h"
#include "render/gl/renderer.h"

enum { QUAD_VECTORS = sizeof(reel_quad) / sizeof(float[4]), PAGE_ATTRIBUTE = QUAD_VECTORS };

_Static_assert(sizeof(reel_quad) == 5 * sizeof(float[4]), "the vertex shader reads a quad as five vectors");

/* Consecutive quads for one draw call, with their textures by unit. */
typedef struct quad_run {
    uint32_t first, count, page_count;
    GLuint names[REEL_GL_UNITS], any_name;
    float values[REEL_GL_UNITS][4];
} quad_run;

static void create_objects(reel_gl_frame *frame) {
    reel_gl_renderer *renderer = frame->renderer;
    const reel_gl_api *gl = frame->gl;
    renderer->table_texture = reel_gl_fill_texture(&frame->state, 0, GL_RGBA8, 1, 1, (const uint8_t[4]){0});
    gl->GenBuffers(1, &renderer->quad_buffer);
    gl->GenBuffers(1, &renderer->page_buffer);
    gl->GenVertexArrays(1, &renderer->empty_array);
    gl->GenVertexArrays(1, &renderer->quad_array);
    gl->BindVertexArray(renderer->quad_array);
    for (GLuint attribute = 0; attribute <= PAGE_ATTRIBUTE; attribute++) {
        gl->EnableVertexAttribArray(attribute);
        gl->VertexAttribDivisor(attribute, 1);
    }
}

/* Textures take the units in turn, and keep them until the turn comes round again. */
static void assign_units(reel_gl_quad_page *quads, const reel_batch *batches, uint32_t count) {
    const reel_texture *holders[REEL_GL_UNITS] = {0};
    uint32_t turn = 0;
    for (uint32_t i = 0; i < count; i++) {
        const reel_batch *batch = &batches[i];
        uint32_t unit = 0;
        while (unit < REEL_GL_UNITS && holders[unit] != batch->texture) unit++;
        if (unit == REEL_GL_UNITS) unit = turn++ % REEL_GL_UNITS;
        holders[unit] = batch->texture;
        reel_gl_quad_page page = {.unit = (uint8_t)unit, .tiled = (batch->flags & REEL_BATCH_TILED) != 0};
        for (uint32_t quad = 0; quad < batch->quad_count; quad++) quads[batch->first_quad + quad] = page;
    }
}

void reel_gl_quads_upload(reel_gl_frame *frame) {
    reel_gl_renderer *renderer = frame->renderer;
    const reel_gl_api *gl = frame->gl;
    const reel_draw_data *data = &frame->data;
    if (!REEL_RESERVE(&renderer->desc.allocator, &renderer->quad_pages, data->quad_count)) {
        frame->failed = !reel_fail_memory(frame->err, NULL);
        return;
    }
    reel_gl_quad_page *pages = renderer->quad_pages.items;
    assign_units(pages, data->batches, data->batch_count);
    assign_units(pages, data->mask_batches, data->mask_batch_count);

    if (!renderer->quad_array) create_objects(frame);
    gl->BindBuffer(GL_ARRAY_BUFFER, renderer->quad_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (intptr_t)(data->quad_count * sizeof *data->quads), data->quads, GL_STREAM_DRAW);
    gl->BindBuffer(GL_ARRAY_BUFFER, renderer->page_buffer);
    gl->BufferData(GL_ARRAY_BUFFER, (intptr_t)(data->quad_count * sizeof *pages), pages, GL_STREAM_DRAW);
}

/* Returns false if the batch needs a draw call of its own. One without pixels is taken only to be left out. */
static bool extend_run(reel_gl_frame *frame, quad_run *run, const reel_batch *batch, bool is_mask) {
    GLuint name = batch->quad_count ? reel_gl_page_name(frame, batch->texture) : 0;
    if (!name) return true;
    uint32_t unit = frame->renderer->quad_pages.items[batch->first_quad].unit;
    if (run->count == 0) run->first = batch->first_quad;
    if (batch->first_quad != run->first + run->count || (run->names[unit] && run->names[unit] != name)) return false;
    run->page_count += !run->names[unit];
    run->names[unit] = run->any_name = name;
    run->values[unit][0] = (float)batch->texture->pixels.width;
    run->values[unit][1] = (float)batch->texture->pixels.height;
    run->values[unit][2] = is_mask;
    run->count += batch->quad_count;
    return true;
}

static void draw_run(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, const quad_run *run,
                     reel_gl_blending blending) {
    const reel_gl_api *gl = frame->gl;
    if (run->count == 0) return;
    bool one_page = run->page_count == 1;
    reel_gl_shader shader = one_page ? REEL_GL_QUADS : REEL_GL_QUADS_ON_PAGES;
    const reel_gl_program *program = reel_gl_prepare(frame, shader, blending, canvas, box);
    if (!program) return;
    for (uint32_t unit = 0; unit < (one_page ? 1 : REEL_GL_UNITS); unit++) {
        reel_gl_bind_texture(&frame->state, unit, run->names[unit] ? run->names[unit] : run->any_name);
    }
    gl->Uniform4fv(program->values, REEL_GL_UNITS, run->values[0]);

    /* OpenGL ES 3.0 cannot start at a later instance, so the attributes do. */
    gl->BindBuffer(GL_ARRAY_BUFFER, frame->renderer->quad_buffer);
    for (GLuint i = 0; i < QUAD_VECTORS; i++) {
        uintptr_t offset = run->first * sizeof(reel_quad) + i * sizeof(float[4]);
        gl->VertexAttribPointer(i, 4, GL_FLOAT, false, sizeof(reel_quad), offset);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, frame->renderer->page_buffer);
    gl->VertexAttribPointer(PAGE_ATTRIBUTE, 2, GL_UNSIGNED_BYTE, false, sizeof(reel_gl_quad_page),
                            run->first * sizeof(reel_gl_quad_page));
    gl->DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)run->count);
    frame->renderer->stats.draw_calls++;
}

/* For the modes that GL cannot do in one step. Quads that overlap must then be blended one after the other. */
static void draw_run_in_steps(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, const quad_run *run,
                              reel_blend blend) {
    const reel_box *boxes = frame->renderer->scopes.quad_boxes.items;
    const reel_color_transform unchanged = reel_color_identity();
    quad_run part = *run;
    for (uint32_t end = run->first + run->count; part.first < end; part.first += part.count) {
        reel_box covered = {0};
        for (part.count = 0; part.first + part.count < end; part.count++) {
            reel_box next = reel_box_intersect(boxes[part.first + part.count], box);
            if (!reel_box_is_empty(reel_box_intersect(next, covered))) break;
            covered = reel_box_union(covered, next);
        }
        if (blend == REEL_BLEND_MULTIPLY) {
            draw_run(frame, canvas, covered, &part, REEL_GL_MULTIPLY_UNDER);
            draw_run(frame, canvas, covered, &part, REEL_GL_MULTIPLY_BESIDE);
            continue;
        }
        reel_gl_canvas picture = reel_gl_canvas_take_clear(frame, covered);
        draw_run(frame, &picture, covered, &part, REEL_GL_OVER);
        reel_gl_blend_onto(frame, canvas, covered, &picture, blend, &unchanged);
        reel_gl_canvas_return(frame, &picture);
    }
}

void reel_gl_draw_batches(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, const reel_batch *batches,
                          uint32_t count) {
    for (uint32_t i = 0; i < count;) {
        reel_blend blend = batches[i].blend;
        quad_run run = {0};
        while (i < count && batches[i].blend == blend && extend_run(frame, &run, &batches[i], false)) i++;
        reel_gl_blending blending = reel_gl_blending_for(blend);
        if (blending) {
            draw_run(frame, canvas, box, &run, blending);
        } else {
            draw_run_in_steps(frame, canvas, box, &run, blend);
        }
    }
}

void reel_gl_draw_mask_batches(reel_gl_frame *frame, const reel_gl_canvas *canvas, const reel_batch *batches,
                               uint32_t count) {
    for (uint32_t i = 0; i < count;) {
        quad_run run = {0};
        while (i < count && extend_run(frame, &run, &batches[i], true)) i++;
        draw_run(frame, canvas, canvas->box, &run, REEL_GL_SUM);
    }
}
