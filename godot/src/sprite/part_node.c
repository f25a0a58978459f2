/* The class ReelPart2D. */
#include <string.h>

#include "sprite/sprite.h"

enum { INTERPOLATION_OFF = 2 };

static void create(void *instance) {
    part_node *self = instance;
    gd_keep(&self->path, gd_string(""));
    /* It moves in process frames; the sprite's own movement is still interpolated. */
    GD_CALL(gd_self(self), "set_physics_interpolation_mode", gd_int(INTERPOLATION_OFF));
}

static void destroy(void *instance) {
    gd_keep(&((part_node *)instance)->path, GD_NULL);
}

/* Why its path means nothing in the sprite's movie, or NULL. */
static const char *path_problem(const part_node *self) {
    const char *path = gd_to_text(self->path);
    if (!self->parent || !self->parent->animator || !*path) return NULL;
    reel_error err;
    bool found = reel_movie_find_part(self->parent->loaded->movie, path, &err).length > 0;
    return found ? NULL : gd_format("%s", err.message);
}

/* Gives it a holder if it is drawn among the sprite's parts, and takes that away if not. */
static void arrange(part_node *self, bool is_held) {
    gd_var item = gd_from_rid(self->item), sprite_item = gd_call(gd_self(self->parent), "get_canvas_item");
    if (is_held && !self->holder) {
        self->holder = gd_server_create("canvas_item_create");
        self->tint = (gd_color){1, 1, 1, 1};
        GD_SERVER("canvas_item_set_parent", gd_from_rid(self->holder), sprite_item);
        GD_SERVER("canvas_item_set_visibility_layer", gd_from_rid(self->holder), gd_int(UINT32_MAX));
        GD_SERVER("canvas_item_set_use_parent_material", gd_from_rid(self->holder), gd_bool(true));
        GD_SERVER("canvas_item_set_parent", item, gd_from_rid(self->holder));
    } else if (!is_held && self->holder) {
        GD_SERVER("canvas_item_set_parent", item, sprite_item);
        gd_server_free(&self->holder);
    }
}

static gd_var refresh(part_node *self) {
    if (!self->parent) return GD_NULL;
    arrange(self, self->order != PART_AS_CHILD);
    overrides_apply(self->parent);
    part_show(self);
    gd_call(gd_self(self), "update_configuration_warnings");
    const char *problem = path_problem(self);
    if (problem) gd_error(gd_format("%s: %s", gd_to_text(gd_call(gd_self(self), "get_name")), problem));
    return GD_NULL;
}

static void attach(part_node *self) {
    gd_var node = gd_self(self);
    if (gd_to_bool(gd_call(node, "is_set_as_top_level"))) return;
    self->parent = gd_instance_of(gd_call(node, "get_parent"), &sprite_class);
    self->item = gd_to_rid(gd_call(node, "get_canvas_item"));
    if (self->parent) GD_PUSH(&self->parent->parts, self);
    refresh(self);
}

static void detach(part_node *self) {
    sprite *parent = self->parent;
    if (!parent) return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < parent->parts.count; i++) {
        if (parent->parts.items[i] != self) parent->parts.items[kept++] = parent->parts.items[i];
    }
    parent->parts.count = kept;
    arrange(self, false);
    self->parent = NULL;
    self->part.length = 0;
    self->following = false;
    part_show(self);
    overrides_apply(parent);
}

static void notify(void *instance, int what) {
    part_node *self = instance;
    if (what == GD_ENTER_CANVAS) attach(self);
    if (what == GD_EXIT_CANVAS) detach(self);
    if (what == GD_VISIBILITY_CHANGED && self->parent) part_show(self);
}

static const char *describe(void *instance, const char *property, uint32_t *usage) {
    const part_node *self = instance;
    static const char *const followed[] = {"position", "rotation", "scale", "skew"};
    for (size_t i = 0; i < GD_COUNT(followed) && self->part.length > 0; i++) {
        if (strcmp(property, followed[i]) == 0) *usage = GD_USAGE_EDITOR | GD_USAGE_READ_ONLY;
    }
    if (strcmp(property, "part") != 0 || !self->parent || !self->parent->loaded) return NULL;
    return gd_hint_list(movie_names(self->parent->loaded->movie, REEL_NAMES_INSTANCES));
}

static gd_var set_part(void *instance, const gd_var *args) {
    gd_keep(&((part_node *)instance)->path, args[0]);
    return refresh(instance);
}

static gd_var get_part(void *instance, const gd_var *args) {
    (void)args;
    return ((part_node *)instance)->path;
}

static gd_var set_draw_order(void *instance, const gd_var *args) {
    int64_t order = gd_to_int(args[0]);
    if (order < PART_IN_FRONT || order > PART_AS_CHILD) {
        gd_error("ReelPart2D: draw_order is 0, 1 or 2");
        return GD_NULL;
    }
    ((part_node *)instance)->order = (part_order)order;
    return refresh(instance);
}

static gd_var get_draw_order(void *instance, const gd_var *args) {
    (void)args;
    return gd_int(((part_node *)instance)->order);
}

static gd_var is_following(void *instance, const gd_var *args) {
    (void)args;
    return gd_bool(((part_node *)instance)->following);
}

static gd_var get_warnings(void *instance, const gd_var *args) {
    (void)args;
    const part_node *self = instance;
    const char *problem = path_problem(self);
    if (!*gd_to_text(self->path)) problem = "Choose the part to follow under Part.";
    if (!self->parent) problem = "It has to be a child of a ReelSprite2D, and not top level.";
    gd_var warnings = gd_empty(GD_STRING_ARRAY);
    if (problem) gd_append(warnings, gd_string(problem));
    return warnings;
}

/* clang-format off */
static const gd_method methods[] = {
    {"_get_configuration_warnings", get_warnings, .result = GD_STRING_ARRAY},
    {"is_following", is_following, .result = GD_BOOL,
     .help = "Whether the present pose has the part. While it does not, the node stays where it was and is not drawn."},
    {0},
};

static const gd_property properties[] = {
    {"part", GD_STRING, set_part, get_part, "\"\"",
     "The part's path, such as [code]hand[/code], [code]near_arm/hand[/code] or [code]@sword[/code]. Of several instances, "
     "it follows the one furthest back.", .hint = GD_HINT_SUGGESTION},
    {"draw_order", GD_INT, set_draw_order, get_draw_order, "0", "Where its children are drawn: a [enum DrawOrder].",
     GD_HINT_ENUM, .hint_text = "In Front of Part,Behind Part,As a Child"},
    {0},
};

static const gd_constant constants[] = {
    {"DrawOrder", "ORDER_IN_FRONT", PART_IN_FRONT, "Just in front of the part, and behind the parts that cover it."},
    {"DrawOrder", "ORDER_BEHIND", PART_BEHIND, "Just behind the part: a sword between hand and body."},
    {"DrawOrder", "ORDER_AS_CHILD", PART_AS_CHILD,
     "As any child is, over the whole character. It costs no draw call, so choose it for hit boxes."},
    {0},
};
/* clang-format on */

const gd_class part_class = {
    .name = "ReelPart2D",
    .parent = "Node2D",
    .summary = "Follows a part of a ReelSprite2D, and draws its children at that part's depth.",
    .help =
        "Make it a child of a [ReelSprite2D], choose the [member part], and put a weapon, a hit box or particles "
        "under it. It follows through fades and flips. Children that are drawn among the parts take the part's tint "
        "and alpha, but not the masks and filters around it. They still show when "
        "[method ReelSprite2D.set_part_visible] hides the part, so they can take its place.",
    .size = sizeof(part_node),
    .create = create,
    .destroy = destroy,
    .notify = notify,
    .describe = describe,
    .methods = {methods},
    .properties = properties,
    .constants = constants,
};
