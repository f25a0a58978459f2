/* Carries out a render plan with canvas items and viewports. */
#include "draw/canvas.h"

#include <string.h>

enum {
    VIEWPORT_UPDATE_DISABLED = 0,
    VIEWPORT_UPDATE_ONCE = 1,
    FIRST_INDEX = -(1 << 30), /* Before the node's children, whose indices start at 0. */
    COPY_MARGIN = 2,          /* Pixels around a backdrop's copy, for when Godot snaps the node to whole pixels. */
    FLAT_STEP = 32,           /* The flat picture grows by this many pixels at a time. */
};

/* A canvas item, with what it was last given. */
typedef struct draw_item {
    gd_rid item, material, shader, mesh, textures[UNIFORM_TEXTURE_COUNT];
    gd_rid shown_material; /* Its own `material`, or a cached frame's. */
    float items_drawn[4];
    reel_matrix transform;
    reel_rect bounds, backdrop; /* In the plan's pixels. */
    gd_rid copier;              /* A child, drawn just before it, that copies the backdrop. */
    int32_t index;
} draw_item;

typedef GD_LIST(draw_item) draw_items;

typedef struct offscreen {
    gd_rid viewport, canvas, texture;
    reel_render_surface size;
    gd_rid base, base_texture; /* An item under the draws that shows another viewport, and the texture that it has. */
    draw_items draws;
} offscreen;

struct canvas {
    draw_items draws; /* Children of the node. */
    data_texture items, table;
    canvas_style style;
    /* One for each offscreen pass. Godot renders viewports of one parent in the order that they were made, and before
     * that parent. */
    GD_LIST(offscreen) passes;
    uint32_t passes_used;     /* By the present plan. */
    GD_LIST(gd_rid) surfaces; /* The texture that holds each of the plan's surfaces. */
    uint32_t idle_plans;      /* How many in a row have had no offscreen pass. */
    struct {
        offscreen pass; /* Turns the finished picture to straight alpha. */
        gd_rid item;    /* The node's. */
        reel_rect box;  /* In the plan's pixels. It only grows, so that a shader's UV stays put. */
        reel_matrix transform;
    } flat;
};

static reel_rect rect_of(reel_box box) {
    return (reel_rect){(float)box.x0, (float)box.y0, (float)(box.x1 - box.x0), (float)(box.y1 - box.y0)};
}

/* Stores `value`, and returns whether that changed it. */
static bool update(void *stored, const void *value, size_t size) {
    if (memcmp(stored, value, size) == 0) return false;
    memcpy(stored, value, size);
    return true;
}

#define UPDATE(stored, value) update(&(stored), &(value), sizeof(stored))

static void release_draws(draw_items *draws) {
    for (uint32_t i = 0; i < draws->count; i++) {
        gd_server_free(&draws->items[i].copier);
        gd_server_free(&draws->items[i].item);
        gd_server_free(&draws->items[i].material);
    }
    gd_free(draws->items);
    *draws = (draw_items){0};
}

static void release_offscreen(offscreen *pass) {
    release_draws(&pass->draws);
    gd_server_free(&pass->base);
    gd_server_free(&pass->viewport);
    gd_server_free(&pass->canvas);
    *pass = (offscreen){0};
}

static void release_flat(canvas *self) {
    release_offscreen(&self->flat.pass);
    memset(&self->flat, 0, sizeof self->flat);
}

static void release_passes(canvas *self) {
    while (self->passes.count > 0) release_offscreen(&self->passes.items[--self->passes.count]);
}

canvas *canvas_create(void) {
    canvas *self = gd_allocate(sizeof *self);
    self->style = (canvas_style){{1, 1, 1, 1}, 1};
    return self;
}

void canvas_destroy(canvas *self) {
    if (!self) return;
    release_draws(&self->draws);
    release_flat(self);
    release_passes(self);
    data_texture_release(&self->items);
    data_texture_release(&self->table);
    gd_free(self->passes.items);
    gd_free(self->surfaces.items);
    gd_free(self);
}

static gd_rid create_item(gd_rid parent, gd_rid material) {
    gd_rid item = gd_server_create("canvas_item_create");
    GD_SERVER("canvas_item_set_parent", gd_from_rid(item), gd_from_rid(parent));
    GD_SERVER("canvas_item_set_material", gd_from_rid(item), gd_from_rid(material));
    GD_SERVER("canvas_item_set_interpolated", gd_from_rid(item), gd_bool(false));
    /* The parent's layers decide. */
    GD_SERVER("canvas_item_set_visibility_layer", gd_from_rid(item), gd_int(UINT32_MAX));
    return item;
}

static void apply_style(const draw_item *draw, const canvas_style *style, bool light_mask_too) {
    GD_DO(engine.rendering_server, canvas_item_set_self_modulate, &draw->item, &style->self_modulate);
    if (light_mask_too) GD_SERVER("canvas_item_set_light_mask", gd_from_rid(draw->item), gd_int(style->light_mask));
}

void canvas_set_style(canvas *self, canvas_style style) {
    bool new_mask = style.light_mask != self->style.light_mask;
    if (!UPDATE(self->style, style)) return;
    for (uint32_t i = 0; i < self->draws.count; i++) apply_style(&self->draws.items[i], &style, new_mask);
}

/* Godot 4.6 reads a back-buffer copy's rectangle as viewport pixels, though its manual says local coordinates. So the
 * copy is made by a child whose transform undoes all those above it, which is right under either reading. */
static void place_copy(draw_item *draw, const reel_matrix *screen, float margin) {
    bool copies = !reel_rect_is_empty(draw->backdrop);
    if (!copies && !draw->copier) return;
    if (!draw->copier) {
        draw->copier = create_item(draw->item, 0);
        GD_SERVER("canvas_item_set_draw_behind_parent", gd_from_rid(draw->copier), gd_bool(true));
    }
    reel_rect box = {0}; /* To Godot, an empty one is the whole viewport. */
    reel_matrix inverse;
    if (copies && screen && reel_matrix_invert(reel_matrix_multiply(*screen, draw->transform), &inverse)) {
        box = reel_rect_transform(draw->backdrop, reel_matrix_multiply(*screen, draw->transform));
        box = (reel_rect){box.x - margin, box.y - margin, box.width + 2 * margin, box.height + 2 * margin};
        GD_DO(engine.rendering_server, canvas_item_set_transform, &draw->copier, &inverse);
    }
    GD_DO(engine.rendering_server, canvas_item_set_copy_to_backbuffer, &draw->copier, &(uint8_t){copies}, &box);
}

void canvas_place_copies(canvas *self, const reel_matrix *screen) {
    for (uint32_t i = 0; i < self->draws.count; i++) place_copy(&self->draws.items[i], screen, COPY_MARGIN);
}

bool canvas_reads_backdrop(const canvas *self) {
    for (uint32_t i = 0; i < self->draws.count; i++) {
        if (!reel_rect_is_empty(self->draws.items[i].backdrop)) return true;
    }
    return false;
}

static void set_mesh(draw_item *draw, gd_rid mesh) {
    if (!UPDATE(draw->mesh, mesh)) return;
    GD_SERVER("canvas_item_clear", gd_from_rid(draw->item));
    if (mesh) GD_SERVER("canvas_item_add_mesh", gd_from_rid(draw->item), gd_from_rid(mesh));
}

static void set_material(const canvas *self, draw_item *draw, const reel_render_draw *planned, bool linear,
                         gd_rid backdrop) {
    gd_rid shader = resources_shader(planned->shader, planned->blending, backdrop != 0);
    if (UPDATE(draw->shader, shader))
        GD_SERVER("material_set_shader", gd_from_rid(draw->material), gd_from_rid(shader));

    /* A texture that is not read is taken off: it may have been freed, or be the one that is drawn on. */
    gd_rid textures[UNIFORM_TEXTURE_COUNT] = {[UNIFORM_ITEMS] = self->items.rid, [UNIFORM_TABLE] = self->table.rid};
    textures[UNIFORM_BACKDROP] = backdrop;
    if (planned->pages[0]) textures[UNIFORM_PAGE] = *(const gd_rid *)reel_texture_user(planned->pages[0]);
    for (uint32_t i = 0; i < REEL_PLAN_SOURCES; i++) {
        if (planned->surfaces[i] != REEL_NONE)
            textures[UNIFORM_SURFACE + i] = self->surfaces.items[planned->surfaces[i]];
    }
    for (uniform i = 0; i < UNIFORM_TEXTURE_COUNT; i++) {
        if (!UPDATE(draw->textures[i], textures[i])) continue;
        resources_set_uniform(draw->material, i, textures[i] ? gd_from_rid(textures[i]) : GD_NULL);
    }
    const float items_drawn[4] = {(float)planned->first_item, (float)planned->item_count, linear};
    if (UPDATE(draw->items_drawn, items_drawn)) {
        resources_set_uniform(draw->material, UNIFORM_ITEMS_DRAWN, gd_wrap(GD_VECTOR4, items_drawn));
    }
}

static void set_index(gd_rid item, int32_t index) {
    GD_SERVER("canvas_item_set_draw_index", gd_from_rid(item), gd_int(index));
}

/* Makes `draws`, the children of `target->item`, show one pass. Its blend modes read the texture `backdrop`, or a
 * copy of the screen if that is 0. */
static void show_pass(canvas *self, draw_items *draws, const reel_render_plan *plan, const reel_render_pass *pass,
                      const canvas_target *target, gd_rid backdrop) {
    int32_t index = FIRST_INDEX;
    uint32_t inserted = 0;
    reel_rect bounds = rect_of(pass->box);
    for (uint32_t i = 0; i < pass->draw_count; i++) {
        const reel_render_draw *planned = &plan->draws[pass->first_draw + i];
        if (i == draws->count) {
            gd_rid material = gd_server_create("material_create");
            GD_PUSH(draws, ((draw_item){.item = create_item(target->item, 0), .material = material}));
            if (draws == &self->draws) apply_style(&draws->items[i], &self->style, true);
        }
        draw_item *draw = &draws->items[i];
        while (inserted < target->insert_count && inserted < planned->section)
            set_index(target->inserts[inserted++], index++);
        if (UPDATE(draw->index, index)) set_index(draw->item, index);
        index++;
        bool blends = planned->shader == REEL_SHADER_BLEND;
        if (!target->material) set_material(self, draw, planned, target->linear, blends ? backdrop : 0);
        gd_rid material = target->material ? target->material : draw->material;
        if (UPDATE(draw->shown_material, material)) {
            GD_DO(engine.rendering_server, canvas_item_set_material, &draw->item, &material);
        }
        set_mesh(draw, resources_mesh(planned->item_count));
        draw->backdrop = blends && !backdrop ? rect_of(planned->backdrop) : (reel_rect){0};
        if (UPDATE(draw->transform, target->transform)) {
            GD_DO(engine.rendering_server, canvas_item_set_transform, &draw->item, &draw->transform);
        }
        if (UPDATE(draw->bounds, bounds)) {
            GD_DO(engine.rendering_server, canvas_item_set_custom_rect, &draw->item, &(uint8_t){true}, &bounds);
        }
    }
    while (inserted < target->insert_count) set_index(target->inserts[inserted++], index++);
    for (uint32_t i = pass->draw_count; i < draws->count; i++) {
        set_mesh(&draws->items[i], 0);
        draws->items[i].backdrop = (reel_rect){0};
    }
    if (draws == &self->draws) return; /* Their copies depend on where the node is: see canvas_place_copies(). */
    reel_matrix identity = reel_matrix_identity();
    for (uint32_t i = 0; i < draws->count; i++) place_copy(&draws->items[i], &identity, 0);
}

static void set_update_mode(const offscreen *pass, int64_t mode) {
    GD_DO(engine.rendering_server, viewport_set_update_mode, &pass->viewport, &mode);
}

/* Has the viewport rendered in this frame, and kept after that. It starts as a copy of the texture `base`, which is of
 * the same size, or transparent if that is 0. */
static void prepare_offscreen(offscreen *pass, gd_rid parent, reel_render_surface size, gd_rid base,
                              bool unpremultiply) {
    if (!pass->viewport) {
        pass->viewport = gd_server_create("viewport_create");
        pass->canvas = gd_server_create("canvas_create");
        gd_var viewport = gd_from_rid(pass->viewport);
        GD_SERVER("viewport_set_disable_3d", viewport, gd_bool(true));
        GD_SERVER("viewport_set_transparent_background", viewport, gd_bool(true));
        GD_SERVER("viewport_attach_canvas", viewport, gd_from_rid(pass->canvas));
        GD_SERVER("viewport_set_parent_viewport", viewport, gd_from_rid(parent));
        GD_SERVER("viewport_set_active", viewport, gd_bool(true));
        pass->texture = gd_to_rid(GD_SERVER("viewport_get_texture", viewport));
    }
    bool resized = UPDATE(pass->size, size);
    if (resized) GD_SERVER("viewport_set_size", gd_from_rid(pass->viewport), gd_int(size.width), gd_int(size.height));
    set_update_mode(pass, VIEWPORT_UPDATE_ONCE);

    if (!UPDATE(pass->base_texture, base) && !resized) return;
    gd_server_free(&pass->base);
    if (!base) return;
    pass->base = create_item(pass->canvas, resources_copy_material(unpremultiply));
    set_index(pass->base, FIRST_INDEX - 1);
    reel_rect all = {0, 0, (float)size.width, (float)size.height};
    GD_SERVER("canvas_item_add_texture_rect", gd_from_rid(pass->base), gd_wrap(GD_RECT2, &all), gd_from_rid(base));
}

/* Draws a pass on the next free viewport, and returns the texture that has the result.
 *
 * A blend mode needs the backdrop's alpha. Where a back-buffer copy drops that, each blend mode starts another
 * viewport, which reads the one before as a texture. */
static gd_rid show_offscreen(canvas *self, const reel_render_plan *plan, reel_render_pass pass,
                             reel_render_surface size, reel_matrix transform, const canvas_target *target) {
    uint32_t end = pass.first_draw + pass.draw_count;
    gd_rid drawn = 0;
    do {
        uint32_t next = pass.first_draw + (drawn ? 1 : 0);
        while (next < end && !(target->copy_drops_alpha && plan->draws[next].shader == REEL_SHADER_BLEND)) next++;
        pass.draw_count = next - pass.first_draw;
        if (self->passes_used == self->passes.count) {
            GD_PUSH(&self->passes, (offscreen){0});
            release_offscreen(&self->flat.pass); /* It has to be made after the viewports that it reads. */
        }
        offscreen *onto = &self->passes.items[self->passes_used++];
        prepare_offscreen(onto, target->viewport, size, drawn, false);
        show_pass(self, &onto->draws, plan, &pass, &(canvas_target){.item = onto->canvas, .transform = transform},
                  drawn);
        drawn = onto->texture;
        pass.first_draw = next;
    } while (pass.first_draw < end);
    return drawn;
}

static float step_down(float value) {
    int32_t whole = (int32_t)value;
    return (float)(whole - (whole % FLAT_STEP + FLAT_STEP) % FLAT_STEP);
}

/* Draws the target's pass on a viewport. Returns whether the viewport's place changed. */
static bool show_flat(canvas *self, const reel_render_plan *plan, const reel_render_pass *pass,
                      const canvas_target *target) {
    bool rescaled = UPDATE(self->flat.transform, target->transform);
    reel_rect needed = rect_of(pass->box);
    float left = step_down(needed.x - 1), top = step_down(needed.y - 1);
    needed = (reel_rect){left, top, -step_down(-needed.x - needed.width - 1) - left,
                         -step_down(-needed.y - needed.height - 1) - top};
    reel_rect box = reel_rect_union(self->flat.box, needed);
    if (rescaled || box.width * box.height > 4 * needed.width * needed.height) box = needed;
    bool moved = UPDATE(self->flat.box, box);

    reel_render_surface size = {(uint32_t)box.width, (uint32_t)box.height};
    gd_rid picture = show_offscreen(self, plan, *pass, size, reel_matrix_at(-box.x, -box.y, 1), target);
    bool is_new = !self->flat.pass.viewport;
    prepare_offscreen(&self->flat.pass, target->viewport, size, picture, true);
    self->flat.item = target->item;
    return rescaled || moved || is_new;
}

void canvas_draw_flat(const canvas *self) {
    if (!self->flat.pass.viewport) return;
    gd_var item = gd_from_rid(self->flat.item);
    GD_SERVER("canvas_item_add_set_transform", item, gd_wrap(GD_TRANSFORM2D, &self->flat.transform));
    GD_SERVER("canvas_item_add_texture_rect", item, gd_wrap(GD_RECT2, &self->flat.box),
              gd_from_rid(self->flat.pass.texture));
    GD_SERVER("canvas_item_add_set_transform", item, gd_empty(GD_TRANSFORM2D));
}

/* Returns the target's pass, which is the last. */
static reel_render_pass show_surfaces(canvas *self, const reel_render_plan *plan, const canvas_target *target) {
    GD_RESERVE(&self->surfaces, plan->surface_count);
    for (uint32_t i = 0; i < plan->surface_count; i++) self->surfaces.items[i] = 0;
    for (uint32_t i = 0; i < plan->pass_count; i++) {
        reel_render_pass pass = plan->passes[i];
        if (pass.surface == REEL_NONE) return pass;
        self->surfaces.items[pass.surface] =
            show_offscreen(self, plan, pass, plan->surfaces[pass.surface], reel_matrix_identity(), target);
    }
    return (reel_render_pass){0};
}

static void stop_unused_passes(canvas *self) {
    enum { IDLE_LIMIT = 120 }; /* Viewports that a fade needed are given back after this many plans without them. */
    for (uint32_t i = self->passes_used; i < self->passes.count; i++) {
        set_update_mode(&self->passes.items[i], VIEWPORT_UPDATE_DISABLED);
    }
    self->idle_plans = self->passes_used > 0 ? 0 : self->idle_plans + 1;
    if (self->idle_plans == IDLE_LIMIT) release_passes(self);
}

bool canvas_show(canvas *self, const reel_render_plan *plan, const canvas_target *target) {
    bool was_flat = self->flat.pass.viewport != 0;
    data_texture_fill(&self->items, IMAGE_RGBA_FLOAT, ITEMS_PER_ROW * ITEM_TEXELS,
                      (reel_bytes){plan->items, plan->item_count * sizeof *plan->items});
    data_texture_fill(&self->table, IMAGE_RGBA8, REEL_PLAN_TABLE_WIDTH,
                      (reel_bytes){plan->table, (size_t)plan->table_rows * REEL_PLAN_TABLE_WIDTH * 4});
    self->passes_used = 0;
    reel_render_pass pass = show_surfaces(self, plan, target);
    show_pass(self, &self->draws, plan, target->flat ? &(reel_render_pass){0} : &pass, target, 0);
    bool flat_changed = target->flat ? show_flat(self, plan, &pass, target) : was_flat;
    if (was_flat && !target->flat) release_flat(self);
    stop_unused_passes(self);
    return flat_changed;
}
