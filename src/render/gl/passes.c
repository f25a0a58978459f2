/* Draw calls that fill a box from other pictures, and blending a picture onto a canvas. */
#include <string.h>

#include "render/gl/renderer.h"

static void set_blending(reel_gl_frame *frame, reel_gl_blending blending) {
    /* For colour, then for alpha: the source's factor and the target's. */
    static const uint16_t factors[][4] = {
        [REEL_GL_OVER] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [REEL_GL_ADD] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [REEL_GL_SUBTRACT] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [REEL_GL_SCREEN] = {GL_ONE, GL_ONE_MINUS_SRC_COLOR, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [REEL_GL_MULTIPLY_UNDER] = {GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE},
        [REEL_GL_MULTIPLY_BESIDE] = {GL_ONE_MINUS_DST_ALPHA, GL_ONE, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
        [REEL_GL_ERASE] = {GL_ZERO, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE_MINUS_SRC_ALPHA},
        [REEL_GL_SUM] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
    };
    const reel_gl_api *gl = frame->gl;
    if (frame->blending == blending) return;
    frame->blending = blending;
    if (blending == REEL_GL_REPLACE) {
        gl->Disable(GL_BLEND);
        return;
    }
    gl->Enable(GL_BLEND);
    gl->BlendEquationSeparate(blending == REEL_GL_SUBTRACT ? GL_FUNC_REVERSE_SUBTRACT : GL_FUNC_ADD, GL_FUNC_ADD);
    gl->BlendFuncSeparate(factors[blending][0], factors[blending][1], factors[blending][2], factors[blending][3]);
}

reel_gl_blending reel_gl_blending_for(reel_blend blend) {
    switch (blend) {
    case REEL_BLEND_MULTIPLY:
    case REEL_BLEND_LIGHTEN:
    case REEL_BLEND_DARKEN:
    case REEL_BLEND_DIFFERENCE:
    case REEL_BLEND_INVERT:
    case REEL_BLEND_OVERLAY:
    case REEL_BLEND_HARD_LIGHT: return 0;
    case REEL_BLEND_ADD: return REEL_GL_ADD;
    case REEL_BLEND_SUBTRACT: return REEL_GL_SUBTRACT;
    case REEL_BLEND_SCREEN: return REEL_GL_SCREEN;
    case REEL_BLEND_ALPHA:
    case REEL_BLEND_ERASE: return REEL_GL_ERASE;
    default: return REEL_GL_OVER;
    }
}

const reel_gl_program *reel_gl_prepare(reel_gl_frame *frame, reel_gl_shader shader, reel_gl_blending blending,
                                       const reel_gl_canvas *canvas, reel_box box) {
    box = reel_box_intersect(box, canvas->box);
    if (reel_box_is_empty(box) || !reel_gl_canvas_bind(frame, canvas)) return NULL;
    const reel_gl_program *program = reel_gl_use_program(frame, shader);
    if (!program) return NULL;
    set_blending(frame, blending);
    bool has_quads = shader == REEL_GL_QUADS || shader == REEL_GL_QUADS_ON_PAGES;
    GLuint vertex_array = has_quads ? frame->renderer->quad_array : frame->renderer->empty_array;
    if (frame->vertex_array != vertex_array) frame->gl->BindVertexArray(vertex_array);
    frame->vertex_array = vertex_array;

    const GLint *viewport = canvas->viewport;
    reel_point origin = canvas->origin;
    float direction = canvas->upward ? -1 : 1;
    float scale_x = 2 / (float)viewport[2], scale_y = 2 * direction / (float)viewport[3];
    float mapping[3][4] = {
        {scale_x, scale_y, -1 - origin.x * scale_x, -1 - origin.y * scale_y},
        {1, direction, origin.x - (float)viewport[0], origin.y - direction * (float)viewport[1]},
    };
    reel_gl_store_box(mapping[2], box);
    frame->gl->Uniform4fv(program->canvas, 3, mapping[0]);
    return program;
}

void reel_gl_run_pass(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, const reel_gl_pass *pass) {
    reel_gl_blending blending = pass->blending ? pass->blending : REEL_GL_REPLACE;
    const reel_gl_program *program = reel_gl_prepare(frame, pass->shader, blending, canvas, box);
    if (!program) return;
    float boxes[REEL_GL_SOURCES][4] = {{0}};
    for (uint32_t i = 0; i < REEL_GL_SOURCES; i++) {
        const reel_gl_canvas *source = pass->sources[i];
        /* WebGL refuses to draw while any of the program's units has the target's texture, read or not. */
        reel_gl_bind_texture(&frame->state, i,
                             source && source->texture ? source->texture : frame->renderer->table_texture);
        if (source) reel_gl_store_box(boxes[i], source->box);
    }
    frame->gl->Uniform4fv(program->boxes, REEL_COUNT(boxes), boxes[0]);
    frame->gl->Uniform4fv(program->values, (GLsizei)pass->vectors, pass->values);
    frame->gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    frame->renderer->stats.draw_calls++;
}

reel_gl_canvas reel_gl_take_pass(reel_gl_frame *frame, reel_box box, const reel_gl_pass *pass) {
    reel_gl_canvas canvas = reel_gl_canvas_take(frame, box);
    reel_gl_run_pass(frame, &canvas, box, pass);
    return canvas;
}

void reel_gl_paint_on(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, reel_gl_paint paint) {
    const float values[3][4] = {{1, 1, 1, 1}, {0}, {paint.mask != NULL}};
    reel_gl_pass pass = {REEL_GL_COMPOSITE, paint.blending, {paint.picture, paint.mask}, values[0], 3};
    reel_gl_run_pass(frame, canvas, box, &pass);
}

void reel_gl_blend_onto(reel_gl_frame *frame, const reel_gl_canvas *canvas, reel_box box, const reel_gl_canvas *picture,
                        reel_blend blend, const reel_color_transform *color) {
    box = reel_box_intersect(reel_box_intersect(box, picture->box), canvas->box);
    float values[3][4] = {{0}, {0}, {0, blend == REEL_BLEND_ALPHA}};
    memcpy(values[0], color->multiply, sizeof values[0]);
    memcpy(values[1], color->add, sizeof values[1]);
    reel_gl_pass pass = {REEL_GL_COMPOSITE, reel_gl_blending_for(blend), {picture}, values[0], 3};
    if (pass.blending) {
        reel_gl_run_pass(frame, canvas, box, &pass);
    } else if (blend == REEL_BLEND_MULTIPLY) {
        pass.blending = REEL_GL_MULTIPLY_UNDER;
        reel_gl_run_pass(frame, canvas, box, &pass);
        pass.blending = REEL_GL_MULTIPLY_BESIDE;
        reel_gl_run_pass(frame, canvas, box, &pass);
    } else {
        reel_gl_canvas backdrop = reel_gl_canvas_take_copy(frame, canvas, box);
        values[2][0] = (float)blend;
        reel_gl_run_pass(frame, canvas, box, &(reel_gl_pass){REEL_GL_BLEND, 0, {picture, &backdrop}, values[0], 3});
        reel_gl_canvas_return(frame, &backdrop);
    }
}
