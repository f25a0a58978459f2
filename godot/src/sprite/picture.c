/* Draws the sprites that have changed, just before Godot renders a frame. By then scripts, AnimationPlayers and cameras
 * have had their turn, so a picture is never a frame late, and is made once however often the sprite was changed.
 *
 * A sprite is drawn in its own coordinates at the scale of the screen, so moving and turning it cost nothing. */
#include <math.h>
#include <string.h>

#include "sprite/sprite.h"

enum {
    MAX_EXTENT = 16384,        /* Pixels from a sprite's origin. */
    MAX_UNCLIPPED_SIDE = 2048, /* A picture larger than this is cut to the screen before it gets offscreen passes. */
    /* Fading a sprite as one picture takes an offscreen pass. Past this many at once, the parts fade separately. */
    MAX_GROUP_FADES = 32,
    /* How much of each to prefetch. These are estimates: a wrong one only costs time. */
    NODE_BYTES = 1280,
    ANIMATOR_BYTES = 768,
    CANVAS_BYTES = 256,
};

#define SAME_BYTES(a, b) (memcmp((const char *)&(a), (const char *)&(b), sizeof(a)) == 0)

static struct {
    GD_LIST(sprite *) sprites;
    GD_LIST(uint32_t) splits;
    GD_LIST(gd_rid) inserts;
    reel_draw_list *list;
    reel_planner *planner; /* For lists without marks, which need no surfaces. */
    gd_var callback;
    uint32_t group_fades;
    bool uses_rendering_device; /* Forward+ or Mobile. The Compatibility renderer keeps sRGB values even with HDR 2D. */
} shared;

/* What a sprite inherits from above. It is read once for a run of siblings. */
typedef struct inherited_state {
    gd_object *parent;
    reel_matrix screen;  /* From the canvas to the viewport's pixels. */
    float alpha;         /* The product of the ancestors' `modulate.a`. */
    bool opaque, linear; /* The viewport has no transparent background; it has HDR 2D. */
} inherited_state;

static reel_planner *create_planner(void) {
    reel_planner_desc desc = {.max_side = 8192,
                              .max_pages = 1,
                              .no_cache = true,
                              .basic_blending = true,
                              .single_pass = true,
                              .allocator = gd_allocator};
    return reel_planner_create(&desc, NULL);
}

static bool ask_bool(gd_object *object, const void *method) {
    uint8_t answer = false;
    gd.object_method_bind_ptrcall(method, object, NULL, &answer);
    return answer;
}

static void tint_holder(part_node *node, const reel_slot *slot) {
    gd_color tint = {0};
    if (slot) memcpy(&tint, slot->color.multiply, sizeof tint);
    if (slot) tint.a *= slot->flat_alpha;
    if (SAME_BYTES(tint, node->tint)) return;
    node->tint = tint;
    GD_SERVER("canvas_item_set_modulate", gd_from_rid(node->holder), gd_wrap(GD_COLOR, &tint));
}

/* Fills `shared.splits` and `shared.inserts` with the places of the part nodes. */
static void place_parts(sprite *self) {
    shared.splits.count = shared.inserts.count = 0;
    uint32_t slot_count = 0;
    const reel_slot *slots = self->parts.count > 0 ? reel_draw_list_slots(shared.list, &slot_count) : NULL;
    for (uint32_t i = 0; i < self->parts.count; i++) {
        part_node *node = self->parts.items[i];
        if (!node->holder) continue;
        /* A dissolve has the slot once in each picture. The node takes the place in the stronger, at their sum. */
        reel_slot best = {.flat_alpha = -1};
        float alpha = 0;
        for (const reel_slot *slot = slots; node->part.length > 0 && slot < slots + slot_count; slot++) {
            if (slot->id != node->slot) continue;
            alpha += slot->flat_alpha;
            if (slot->flat_alpha > best.flat_alpha) best = *slot;
        }
        bool is_placed = best.flat_alpha >= 0;
        best.flat_alpha = fminf(alpha, 1);
        if (node->part.length == 0) best = (reel_slot){.color = reel_color_identity(), .flat_alpha = 1};
        tint_holder(node, is_placed || node->part.length == 0 ? &best : NULL);
        uint32_t split = is_placed ? best.batch : reel_draw_list_data(shared.list).batch_count,
                 at = shared.splits.count;
        GD_PUSH(&shared.splits, 0);
        GD_PUSH(&shared.inserts, 0);
        for (; at > 0 && shared.splits.items[at - 1] > split; at--) {
            shared.splits.items[at] = shared.splits.items[at - 1];
            shared.inserts.items[at] = shared.inserts.items[at - 1];
        }
        shared.splits.items[at] = split;
        shared.inserts.items[at] = node->holder;
    }
}

/* The pixels to plan: all of them, unless offscreen passes would then be huge. */
static reel_box box_to_plan(sprite *self, reel_matrix to_node) {
    reel_box all = {-MAX_EXTENT, -MAX_EXTENT, MAX_EXTENT, MAX_EXTENT};
    if (!self->view.has_marks && !self->view.flat && fmaxf(self->view.scale.x, self->view.scale.y) <= 1) return all;
    reel_rect bounds = reel_rect_transform(reel_animator_bounds(self->animator),
                                           (reel_matrix){self->view.scale.x, 0, 0, self->view.scale.y, 0, 0});
    bool is_near = fabsf(bounds.x) + bounds.width < MAX_EXTENT && fabsf(bounds.y) + bounds.height < MAX_EXTENT;
    bool is_cheap =
        (!self->view.has_marks && !self->view.flat) || fmaxf(bounds.width, bounds.height) <= MAX_UNCLIPPED_SIDE;
    reel_matrix from_screen;
    if ((is_near && is_cheap) || !reel_matrix_invert(reel_matrix_multiply(self->view.screen, to_node), &from_screen)) {
        return all;
    }
    gd_var viewport = gd_from_object(self->view.viewport);
    reel_point size;
    gd_unwrap(gd_call(viewport, "get_size"), GD_VECTOR2, &size);
    reel_rect seen = reel_rect_transform((reel_rect){-1, -1, size.x + 2, size.y + 2}, from_screen);
    self->view.clipped = true;
    if (!(fabsf(seen.x) + seen.width < 1e7f && fabsf(seen.y) + seen.height < 1e7f)) return (reel_box){0};
    return (reel_box){(int32_t)floorf(seen.x), (int32_t)floorf(seen.y), (int32_t)ceilf(seen.x + seen.width),
                      (int32_t)ceilf(seen.y + seen.height)};
}

static reel_render_plan plan_picture(sprite *self, reel_matrix to_node, bool opaque) {
    reel_render_target wanted = {
        .box = box_to_plan(self, to_node),
        .opaque = opaque,
        .splits = shared.splits.items,
        .split_count = shared.splits.count,
    };
    reel_render_plan plan = {0};
    reel_error err;
    reel_planner *planner = self->view.planner ? self->view.planner : shared.planner;
    bool failed = !reel_planner_plan(planner, shared.list, &wanted, &plan, &err);
    if (failed && !self->view.failed) sprite_error(self, err.message);
    self->view.failed |= failed;
    return plan;
}

static void use_cached(sprite *self, cached_frame *frame) {
    if (self->view.cached) self->view.cached->users--;
    self->view.cached = frame;
    if (frame) frame->users++;
}

static void redraw(sprite *self, const inherited_state *inherited) {
    reel_point scale = self->view.scale;
    reel_draw_list_begin(shared.list, &(reel_view){.camera = &(reel_matrix){scale.x, 0, 0, scale.y, 0, 0}});
    if (self->view.fade < 1) reel_animator_set_alpha(self->animator, self->view.fade);
    reel_animator_draw(self->animator, shared.list);
    if (self->view.fade < 1) reel_animator_set_alpha(self->animator, 1);
    reel_draw_data list = reel_draw_list_data(shared.list);
    self->view.has_marks = list.mark_count > 0;
    if (self->view.has_marks && !self->view.planner) self->view.planner = create_planner();
    place_parts(self);

    reel_matrix flip = sprite_flip(self), to_node = {flip.a / scale.x, 0, 0, flip.d / scale.y, 0, 0};
    bool opaque = inherited->opaque && !self->view.flat;
    /* Only a sprite that steps by whole frames is likely to show a picture twice. */
    bool may_cache = self->key.track && !self->view.flat && shared.splits.count == 0;
    frame_key key = may_cache ? frame_key_of(&list, opaque, inherited->linear) : (frame_key){0};
    cached_frame *frame = frame_cache_find(self->loaded->frames, &key);
    reel_render_plan plan;
    self->view.clipped = false;
    if (!frame) plan = plan_picture(self, to_node, opaque);
    if (!frame && !self->view.clipped) frame = frame_cache_add(self->loaded->frames, &key, &plan);
    if (frame)
        plan = (reel_render_plan){.passes = &frame->pass, .draws = &frame->draw, .pass_count = 1, .draw_count = 1};
    use_cached(self, frame);

    canvas_target target = {
        .item = self->view.item,
        .viewport = self->view.viewport_rid,
        .transform = to_node,
        .linear = inherited->linear,
        .copy_drops_alpha = shared.uses_rendering_device,
        .flat = self->view.flat,
        .inserts = shared.inserts.items,
        .insert_count = shared.inserts.count,
        .material = frame ? frame->material : 0,
    };
    if (!canvas_show(self->view.canvas, &plan, &target)) return;
    /* The flat picture has to move in this frame. What a script draws comes back with the redraw, in the next. */
    GD_SERVER("canvas_item_clear", gd_from_rid(self->view.item));
    canvas_draw_flat(self->view.canvas);
    gd_call(gd_self(self), "queue_redraw");
}

static void read_inherited(const sprite *self, inherited_state *inherited) {
    gd_object *parent = self->view.parent;
    if (parent && parent == inherited->parent) return;
    *inherited = (inherited_state){.parent = parent, .alpha = 1};
    /* Not get_viewport_transform(), which goes on from the rendered pixels to the window's. */
    reel_matrix stretch, global, own;
    GD_ASK(self->view.viewport, get_stretch_transform, &stretch);
    GD_ASK(self->view.viewport, get_global_canvas_transform, &global);
    GD_ASK(self->instance.object, get_canvas_transform, &own);
    inherited->screen = reel_matrix_multiply(reel_matrix_multiply(stretch, global), own);
    inherited->opaque = !ask_bool(self->view.viewport, engine.has_transparent_background);
    inherited->linear = shared.uses_rendering_device && ask_bool(self->view.viewport, engine.is_using_hdr_2d);
    for (uint32_t i = 0; i < self->view.ancestors.count; i++) {
        gd_color modulate;
        GD_ASK(self->view.ancestors.items[i], get_modulate, &modulate);
        inherited->alpha *= modulate.a;
    }
}

/* A material or Clip Children works on the node's own drawing, which must then be one picture. */
static bool needs_flat_picture(gd_object *node) {
    gd_object *material = NULL;
    int64_t clip_children = 0;
    GD_ASK(node, get_material, &material);
    if (material) {
        gd.ref_set_object(&material, NULL);
        return true;
    }
    GD_ASK(node, get_clip_children_mode, &clip_children);
    return clip_children != 0 || ask_bool(node, engine.get_use_parent_material);
}

static bool differs(float a, float b, float tolerance) {
    return fabsf(a - b) > tolerance * b;
}

/* Whether Godot may draw the sprite somewhere other than its transform says: repeated by a parallax layer, between two
 * physics steps, or in a second viewport, as in a split screen. */
static bool may_be_drawn_elsewhere(const sprite *self) {
    enum { OWN_REFERENCES = 2 }; /* To the world: its viewport's, and the one taken here. */
    if (self->view.in_parallax) return true;
    if (gd_to_bool(gd_call(gd_call(gd_self(self), "get_tree"), "is_physics_interpolation_enabled"))) return true;
    gd_var world = gd_call(gd_from_object(self->view.viewport), "find_world_2d");
    return gd_to_int(gd_call(world, "get_reference_count")) > OWN_REFERENCES;
}

/* Godot has no notification for most of what matters here, so it is read in every frame. */
static void update_picture(sprite *self, const inherited_state *inherited) {
    gd_object *node = self->instance.object;
    reel_matrix screen;
    gd_color modulate;
    canvas_style style;
    GD_ASK(node, get_global_transform, &screen);
    GD_ASK(node, get_modulate, &modulate);
    GD_ASK(node, get_self_modulate, &style.self_modulate);
    GD_ASK(node, get_light_mask, &style.light_mask);
    screen = reel_matrix_multiply(inherited->screen, screen);
    reel_point scale = {sqrtf(screen.a * screen.a + screen.b * screen.b),
                        sqrtf(screen.c * screen.c + screen.d * screen.d)};
    if (!(scale.x > 1e-4f && scale.y > 1e-4f && scale.x + scale.y < 1e6f)) return;

    bool flat = needs_flat_picture(node);
    float fade = inherited->alpha * modulate.a * style.self_modulate.a;
    bool fades_as_group = fade > 0 && fade < 1 && !flat && self->parts.count == 0;
    if (!fades_as_group || shared.group_fades++ >= MAX_GROUP_FADES) fade = 1;
    style.self_modulate.a /= fade;
    if (!self->view.canvas || !SAME_BYTES(style, self->view.style)) {
        if (!self->view.canvas) self->view.canvas = canvas_create();
        self->view.style = style;
        canvas_set_style(self->view.canvas, style);
    }

    bool rescaled = differs(self->view.scale.x, scale.x, 1e-4f) || differs(self->view.scale.y, scale.y, 1e-4f);
    bool moved = self->view.clipped && !SAME_BYTES(screen, self->view.screen);
    bool had_copies = self->view.reads_backdrop;
    if (self->view.stale || rescaled || moved || flat != self->view.flat || fade != self->view.fade) {
        if (rescaled) self->view.scale = scale;
        self->view.screen = screen;
        self->view.flat = flat;
        self->view.fade = fade;
        self->view.stale = false;
        redraw(self, inherited);
        self->view.reads_backdrop = canvas_reads_backdrop(self->view.canvas);
    }
    if (had_copies || self->view.reads_backdrop) {
        canvas_place_copies(self->view.canvas, may_be_drawn_elsewhere(self) ? NULL : &screen);
    }
}

static void prefetch(const void *block, size_t size) {
    for (size_t at = 0; block && at < size; at += 64) __builtin_prefetch((const char *)block + at);
}

/* A crowd's time goes mostly on cache misses, so the next sprites are fetched while this one is drawn. */
static void prefetch_next(uint32_t index) {
    if (index + 2 >= shared.sprites.count) return;
    const sprite *next = shared.sprites.items[index + 1];
    prefetch(shared.sprites.items[index + 2], offsetof(sprite, key));
    prefetch(next->instance.object, NODE_BYTES);
    if (!next->view.stale) return;
    prefetch(next->animator, ANIMATOR_BYTES);
    prefetch(next->view.canvas, CANVAS_BYTES);
}

static void update_pictures(void) {
    inherited_state inherited = {0};
    shared.group_fades = 0;
    for (uint32_t i = 0; i < shared.sprites.count; i++) {
        sprite *self = shared.sprites.items[i];
        prefetch_next(i);
        if (!self->view.visible || !self->animator) continue;
        gd_temporary *scope = gd_begin_scope();
        read_inherited(self, &inherited);
        update_picture(self, &inherited);
        gd_end_scope(scope);
    }
    redraw_requested = false;
}

void picture_enter(sprite *self) {
    if (!shared.list) {
        shared.list = reel_draw_list_create(&(reel_draw_list_desc){.allocator = gd_allocator}, NULL);
        shared.planner = create_planner();
        shared.uses_rendering_device =
            strcmp(gd_to_text(gd_call(gd_server(), "get_current_rendering_method")), "gl_compatibility") != 0;
        gd_keep(&shared.callback, gd_callable(update_pictures));
        GD_SERVER("connect", gd_name("frame_pre_draw"), shared.callback);
    }
    GD_PUSH(&shared.sprites, self);
    gd_var node = gd_self(self), viewport = gd_call(node, "get_viewport");
    self->view.number = shared.sprites.count;
    self->view.item = gd_to_rid(gd_call(node, "get_canvas_item"));
    self->view.viewport = gd_to_object(viewport);
    self->view.viewport_rid = gd_to_rid(gd_call(viewport, "get_viewport_rid"));
    self->view.visible = gd_to_bool(gd_call(node, "is_visible_in_tree"));
    while (!gd_to_bool(gd_call(node, "is_set_as_top_level"))) {
        node = gd_call(node, "get_parent");
        if (!gd_is_class(node, "CanvasItem")) break;
        GD_PUSH(&self->view.ancestors, gd_to_object(node));
        self->view.in_parallax |= gd_is_class(node, "Parallax2D") || gd_is_class(node, "ParallaxLayer");
    }
    self->view.parent = self->view.ancestors.count > 0 ? self->view.ancestors.items[0] : NULL;
    sprite_invalidate(self);
}

void picture_clear(sprite *self) {
    if (self->view.flat) GD_SERVER("canvas_item_clear", gd_from_rid(self->view.item));
    canvas_destroy(self->view.canvas);
    use_cached(self, NULL);
    reel_planner_destroy(self->view.planner);
    self->view.canvas = NULL;
    self->view.planner = NULL;
    self->view.flat = self->view.failed = false;
    self->view.stale = true;
}

void picture_exit(sprite *self) {
    if (!self->view.number) return;
    picture_clear(self);
    sprite *last = shared.sprites.items[--shared.sprites.count];
    shared.sprites.items[self->view.number - 1] = last;
    last->view.number = self->view.number;
    gd_free(self->view.ancestors.items);
    memset(&self->view, 0, sizeof self->view);
}

void pictures_release(void) {
    if (shared.list) GD_SERVER("disconnect", gd_name("frame_pre_draw"), shared.callback);
    gd_keep(&shared.callback, GD_NULL);
    reel_draw_list_destroy(shared.list);
    reel_planner_destroy(shared.planner);
    gd_free(shared.sprites.items);
    gd_free(shared.splits.items);
    gd_free(shared.inserts.items);
    memset(&shared, 0, sizeof shared);
    resources_release();
}
