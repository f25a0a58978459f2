/* Where a sprite's parts are: for its ReelPart2D children, and for scripts that ask. */
#include <string.h>

#include "sprite/sprite.h"

void part_show(part_node *node) {
    bool shows =
        (node->following || node->part.length == 0) && gd_to_bool(gd_call(gd_self(node), "is_visible_in_tree"));
    GD_SERVER("canvas_item_set_visible", gd_from_rid(node->item), gd_bool(shows));
}

void parts_follow(sprite *self) {
    for (uint32_t i = 0; i < self->parts.count; i++) {
        part_node *node = self->parts.items[i];
        reel_matrix matrix;
        bool found =
            self->animator && node->part.length > 0 && reel_animator_find_part(self->animator, node->part, &matrix);
        if (found != node->following) {
            node->following = found;
            part_show(node);
        }
        if (!found) continue;
        matrix = reel_matrix_multiply(sprite_flip(self), matrix);
        GD_DO(node->instance.object, set_transform, &matrix);
    }
}

void parts_resolve(sprite *self) {
    for (uint32_t i = 0; i < self->parts.count; i++) {
        part_node *node = self->parts.items[i];
        const char *path = gd_to_text(node->path);
        node->part = self->animator && *path ? reel_movie_find_part(self->loaded->movie, path, NULL) : (reel_part){0};
        if (node->part.length == 0 || node->order == PART_AS_CHILD) continue;
        /* A part has one slot, so nodes that follow the same part share the first one's. */
        node->slot = i;
        for (uint32_t earlier = i; earlier-- > 0;) {
            const part_node *other = self->parts.items[earlier];
            if (other->order == node->order && strcmp(gd_to_text(other->path), path) == 0) node->slot = earlier;
        }
        reel_slot_side side = node->order == PART_BEHIND ? REEL_SLOT_BEHIND : REEL_SLOT_IN_FRONT;
        reel_overrides_slot(self->overrides, node->part, node->slot, side, NULL);
    }
}

reel_part sprite_find_part(const sprite *self, gd_var path) {
    if (!sprite_can_play(self)) return (reel_part){0};
    reel_error err;
    reel_part part = reel_movie_find_part(self->loaded->movie, gd_to_text(path), &err);
    if (part.length == 0) sprite_error(self, err.message);
    return part;
}

static gd_var flipped_rect(const sprite *self, reel_rect rect) {
    rect = reel_rect_is_empty(rect) ? (reel_rect){0} : reel_rect_transform(rect, sprite_flip(self));
    return gd_wrap(GD_RECT2, &rect);
}

static gd_var get_rect(void *instance, const gd_var *args) {
    (void)args;
    sprite *self = instance;
    return flipped_rect(self, self->animator ? reel_animator_bounds(self->animator) : (reel_rect){0});
}

static gd_var get_part_bounds(void *instance, const gd_var *args) {
    sprite *self = instance;
    reel_part part = sprite_find_part(self, args[0]);
    if (part.length == 0) return gd_empty(GD_RECT2);
    reel_pose pose = reel_animator_pose(self->animator);
    return flipped_rect(self, reel_pose_part_bounds(&pose, part));
}

static gd_var get_part_transform(void *instance, const gd_var *args) {
    sprite *self = instance;
    reel_part part = sprite_find_part(self, args[0]);
    reel_matrix matrix;
    if (part.length == 0 || !reel_animator_find_part(self->animator, part, &matrix)) return gd_empty(GD_TRANSFORM2D);
    matrix = reel_matrix_multiply(sprite_flip(self), matrix);
    return gd_wrap(GD_TRANSFORM2D, &matrix);
}

static gd_var has_part(void *instance, const gd_var *args) {
    sprite *self = instance;
    if (!self->animator) return gd_bool(false);
    reel_part part = reel_movie_find_part(self->loaded->movie, gd_to_text(args[0]), NULL);
    return gd_bool(part.length > 0 && reel_animator_find_part(self->animator, part, &(reel_matrix){0}));
}

static bool find_hit(sprite *self, gd_var position, reel_hit *hit) {
    if (!self->animator) return false;
    reel_point point;
    gd_unwrap(position, GD_VECTOR2, &point);
    return reel_animator_hit(self->animator, reel_matrix_apply(sprite_flip(self), point), hit);
}

static gd_var hit_test(void *self, const gd_var *args) {
    return gd_bool(find_hit(self, args[0], NULL));
}

static gd_var get_part_at(void *instance, const gd_var *args) {
    sprite *self = instance;
    reel_hit hit;
    if (!find_hit(self, args[0], &hit)) return gd_string("");
    if (*hit.named.name) return gd_string(hit.named.name);
    char path[1024];
    reel_movie_part_path(self->loaded->movie, hit.shape.part, path, sizeof path);
    return gd_string(path);
}

/* clang-format off */
const gd_method query_methods[] = {
    {"get_rect", get_rect, .result = GD_RECT2, .help = "Around all that shows now, in local coordinates."},
    {"has_part", has_part, {{"part", GD_STRING, NULL}}, "Whether the present pose has the part.", .result = GD_BOOL},
    {"get_part_bounds", get_part_bounds, {{"part", GD_STRING, NULL}},
     "Around what a part shows now, in local coordinates. In a fade it goes by the heavier animation.", .result = GD_RECT2},
    {"get_part_transform", get_part_transform, {{"part", GD_STRING, NULL}},
     "From a part to local coordinates, or the identity if the present pose does not have it. See also [ReelPart2D].",
     .result = GD_TRANSFORM2D},
    {"hit_test", hit_test, {{"position", GD_VECTOR2, NULL}},
     "Whether something shows at a local position. It goes by the alpha of the pixels, and masks count.", .result = GD_BOOL},
    {"get_part_at", get_part_at, {{"position", GD_VECTOR2, NULL}},
     "The innermost named part at a local position, or the path of a shape that is in none. It is empty where nothing "
     "shows.", .result = GD_STRING},
    {0},
};
/* clang-format on */
